//! Fills the holes of a repair. The chain limits what each can have been, and the language model picks.

use itertools::Itertools;

use super::{
    chain::{Misreading, Writer},
    fields::LONGEST,
    fitted::weights,
    misreader::ReadFrom,
    propose::Repair,
    undo::{HOLE, LOST, Unread},
};
use crate::language::{Language, Languages, Tally, char_cost};

/// How sure every hole must be for the filled text to be written.
const SURE: f32 = 0.99;
/// How many characters the model tries in a hole.
const TRIED: usize = 40;
/// How many characters on either side of a hole it reads.
const REACH: usize = 5;
const QUOTES: [[char; 2]; 3] = [['“', '”'], ['「', '」'], ['『', '』']];

pub(super) struct Filling {
    pub text: String,
    pub is_sure: bool,
}

/// What one hole can have been.
#[derive(Default)]
struct Choices {
    /// The commonest first.
    chars: Vec<char>,
    /// Whether nothing else can have stood there.
    are_all: bool,
}

/// `repair` is one of `text`.
pub(super) fn fill(text: &str, repair: &Repair) -> Filling {
    let (before, after) = (&text[..repair.span.start], &text[repair.span.end..]);
    let (mut head, tail) = (before.chars().rev().take(REACH).collect_vec(), after.chars().take(REACH));
    head.reverse();
    let mut chars = head.iter().copied().chain(repair.text.chars()).chain(tail).collect_vec();
    let own = head.len()..head.len() + repair.text.chars().count();
    let mut all_choices = choices(text, repair).into_iter();
    let places = own.clone().filter(|&at| matches!(chars[at], HOLE | '†'));
    let holes =
        places.map(|at| (at, all_choices.next().unwrap_or_default())).filter(|&(at, _)| chars[at] == HOLE);
    let holes = holes.collect_vec();
    for (at, choices) in &holes {
        chars[*at] = choices.chars.first().copied().unwrap_or(HOLE);
    }
    let languages = Languages::of(repair.chain[repair.chain.len() - 1].writer.encoding());
    let mut is_sure = true;
    // The first guesses know no context, and may mislead about the language and about a hole's neighbours.
    for _ in 0..holes.len().min(2) {
        let mut all = tally(&chars[..chars.len().min(LONGEST)], languages);
        is_sure = true;
        for (at, choices) in &holes {
            is_sure &= pick(&mut chars, *at, &choices.chars, &mut all) >= SURE && choices.are_all;
        }
    }
    Filling { text: chars[own].iter().collect(), is_sure }
}

/// The log-probability of the text in each language. Words are borrowed only from the pooled model, or a hole could be
/// filled in another language.
fn tally(chars: &[char], languages: Languages) -> Vec<(Language, f32)> {
    let mut tally = Tally::new(Languages::from(Language::OTHER));
    tally.add(chars.iter().copied().filter(|&c| c != HOLE));
    languages.iter().map(|language| (language, tally.log_prob(language))).collect()
}

/// Puts the likeliest choice at `at`, and gives its chance. `all` is the tally of all the text, and is kept up.
fn pick(chars: &mut [char], at: usize, choices: &[char], all: &mut [(Language, f32)]) -> f32 {
    /// A language that is this far behind, in nats, is out of the running.
    const BEHIND: f32 = 25.0;
    let current = chars[at];
    let around = at.saturating_sub(REACH)..chars.len().min(at + 1 + REACH);
    let is_quote = |c: char| QUOTES.iter().any(|pair| pair.contains(&c));
    let last_quote = chars[..at].iter().rev().take(LONGEST).find(|&&c| is_quote(c));
    let closer = QUOTES.iter().find(|[open, _]| Some(open) == last_quote).map(|&[_, close]| close);
    // The model knows nothing of line ends, where a sentence ends more often than a clause.
    let closer = closer.or((at + 1 == chars.len() || chars[at + 1] == '\n').then_some('。'));
    let lead = all.iter().map(|(_, total)| *total).fold(f32::MIN, f32::max);
    let mut window = |c: char| {
        chars[at] = c;
        let mut tally = Tally::new(Languages::from(Language::OTHER));
        tally.add(chars[around.clone()].iter().copied().filter(|&c| c != HOLE));
        tally
    };
    let Some(now) = choices.first().map(|_| window(current)) else { return 0.0 };
    let running = all.iter().filter(|(_, total)| *total > lead - BEHIND);
    let rest = running.map(|&(one, total)| (one, total + one.prior() - now.log_prob(one))).collect_vec();
    let scores = choices.iter().map(|&c| {
        let tally = window(c);
        let score = rest.iter().map(|&(one, rest)| rest + tally.log_prob(one)).fold(f32::MIN, f32::max);
        (
            (score + if closer == Some(c) { weights().closing_mark } else { 0.0 })
                / weights().fill_temperature,
            c,
        )
    });
    let scores = scores.collect_vec();
    let Some(&(best, c)) = scores.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)) else { return 0.0 };
    let new = window(c);
    for (language, total) in all {
        *total += new.log_prob(*language) - now.log_prob(*language);
    }
    1.0 / scores.iter().map(|(score, _)| (score - best).exp()).sum::<f32>()
}

/// The choices for each U+FFFD of the repair, and for each †, which may have been settled as one.
fn choices(text: &str, repair: &Repair) -> Vec<Choices> {
    let (&last, outer) = repair.chain.split_last().expect("a chain has a layer");
    let undo = |text: String, layer: &Misreading| {
        Unread::new(&text, layer.reader).map(|unread| unread.undo(&text, layer.writer).text).unwrap_or(text)
    };
    let garbled = outer.iter().fold(text[repair.span.clone()].to_owned(), undo);
    let Some(unread) = Unread::new(&garbled, last.reader) else { return Vec::new() };
    let is_single_byte = last.reader.encoding().is_single_byte();
    let refused = (0x80..=0xFF).filter(|&byte| !is_single_byte || last.reader.refuses(byte)).collect_vec();
    // A column that holds only Latin-1 loses € and ™ too. That is ruled out once such a sign has survived.
    let has_kept_signs =
        !last.reader.is_western() || unread.bytes.iter().any(|byte| matches!(byte, 0x80..=0x9F));
    let missing = if has_kept_signs && !refused.is_empty() { refused } else { (0x80..=0x9F).collect() };

    let after = &text[repair.span.end..];
    let ends_line = after.is_empty() || after.starts_with(['\n', '\r']);
    let has_paired_quotes = || ['"', '\''].iter().all(|&quote| text.matches(quote).count() % 2 == 0);
    let holes = unread.undo(&garbled, last.writer).holes;
    let all = holes.into_iter().map(|hole| {
        let (is_last, bytes) = (hole.end == unread.bytes.len(), &unread.bytes[hole]);
        // A double-byte reader's `?` may have taken the ASCII after the byte too, such as a closing quote.
        let took_more = !is_single_byte
            && if bytes.ends_with(&[LOST]) { false } else { !(is_last && ends_line && has_paired_quotes()) };
        let mut choices = choices_for(bytes, last, &missing, is_last && ends_line);
        choices.are_all &= outer.is_empty() && !took_more;
        choices
    });
    all.collect()
}

/// The characters whose code agrees with the `bytes` of a hole, if each byte that is missing was among the `lost`.
fn choices_for(bytes: &[u8], misreading: Misreading, lost: &[u8], may_be_cut: bool) -> Choices {
    let (writer, is_single_byte) =
        (misreading.writer.encoding(), misreading.reader.encoding().is_single_byte());
    let is_lost = |byte: u8| matches!(byte, LOST | b'?');
    let len = match bytes[0] {
        _ if misreading.writer != Writer::UTF_8 => bytes.len().max(1 + usize::from(!writer.is_single_byte())),
        0xC0..=0xDF => 2,
        0xF0.. => 4,
        first if is_lost(first) && bytes.len() == 1 => return Choices::default(),
        _ => 3,
    };
    let curled = |quotes: &str| -> Vec<u8> {
        let byte = |c| if let ReadFrom::One(byte) = misreading.reader.code(c) { Some(byte) } else { None };
        quotes.chars().filter_map(byte).collect()
    };
    // Where a lead byte is lost, the bytes that survive are the character's last.
    let shift = if is_lost(bytes[0]) && misreading.writer == Writer::UTF_8 {
        len.saturating_sub(bytes.len())
    } else {
        0
    };
    let options = (0..len).map(|at| match bytes.get(at.saturating_sub(shift)) {
        None if may_be_cut => (0x40..=0xFF).collect(),
        Some(b' ') if at + 1 < len => vec![0xA0],
        Some(b'"') => curled("“”„"),
        Some(&byte) if !is_lost(byte) && byte != b' ' => vec![byte],
        _ if at > 0 && misreading.writer == Writer::UTF_8 => {
            lost.iter().copied().filter(|&byte| byte < 0xC0).collect()
        }
        _ if misreading.writer == Writer::UTF_8 => (0xE0..=0xEF).collect(),
        _ => lost.to_vec(),
    });
    let options: Vec<Vec<u8>> = options.collect();
    if options.iter().map(Vec::len).product::<usize>() > 1 << 12 {
        return Choices::default();
    }
    let character = |code: Vec<u8>| writer.units(&code).next().filter(|unit| unit.span.len() == len)?.char();
    let chars =
        options.into_iter().multi_cartesian_product().filter_map(character).filter(|c| !c.is_control());
    let mut chars = chars.map(|c| (char_cost(c), c)).collect_vec();
    chars.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let are_all = bytes.len() == len && (is_single_byte || (chars.len() <= 64 && !is_lost(bytes[0])));
    Choices { chars: chars.into_iter().take(TRIED).map(|(_, c)| c).collect(), are_all }
}
