//! The ways in which healthy text passes for mojibake by chance, priced in nats.

use std::ops::Range;

use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory, Script},
};
use itertools::Itertools;

use super::{
    chain::{Misreading, Writer},
    fitted::weights,
    misreader::{Misreader, ReadFrom},
    undo::HOLE,
};

/// What each continuation byte adds to [`structure`]. It is not fitted: lists that are drawn at random have them far
/// more often than those that people write.
const EACH_CONTINUATION: f32 = 5.0;
/// With this much [`structure`] the text is UTF-8 whatever it says, and it too may be a list or a drawing.
pub(super) const PROVEN: f32 = 2.0 * EACH_CONTINUATION;

/// The cost of the characters that a repair changes, as a list, a table or a drawing.
///
/// Such text is so unlikely as language that nearly any change improves it. A repair must beat this too.
pub(super) fn list_cost(text: &str, reader: Misreader, is_kept: impl Fn(char) -> bool) -> f32 {
    let sort = |c: char| {
        (CodePointMapData::<Script>::new().get(c), c.is_lowercase(), c.is_uppercase(), matches!(c, '─'..='▓'))
    };
    let mut previous = ' ';
    let costs = text.char_indices().filter(|&(_, c)| !is_kept(c) && c != HOLE).map(|(at, c)| {
        let previous = std::mem::replace(&mut previous, c);
        let is_same_class = previous == ' ' || sort(previous) == sort(c);
        match c {
            ..='\u{9F}' => 1.5 * weights().never_listed,
            _ if c == previous => weights().listed_again,
            _ if follows(previous, c, reader) => weights().listed_in_order,
            '─'..='▓' if text[..at].contains(c) => weights().drawn_again,
            '\u{E000}'..='\u{F8FF}' => weights().never_listed,
            'ぁ'..='ㆎ' if is_same_class => weights().listed_from_page,
            '\u{3000}'..='\u{FAFF}' | '！'..='～' => weights().listed_from_thousands,
            '\u{370}'..
                if CodePointMapData::<GeneralCategory>::new().get(c) == GeneralCategory::Unassigned =>
            {
                2.0 * weights().never_listed
            }
            '\u{10000}'.. => weights().listed_from_thousands,
            _ if is_same_class => weights().listed_from_page,
            _ if c.is_alphabetic() && previous.is_alphabetic() && sort(previous).0 != sort(c).0 => {
                weights().listed_from_page + 2.0 * weights().listed_kind
            }
            _ => weights().listed_from_page + weights().listed_kind,
        }
    });
    let touches = |&(a, b): &(char, char)| {
        (a.is_ascii_lowercase() && !is_kept(b)) || (b.is_ascii_lowercase() && !is_kept(a))
    };
    weights().list
        + costs.sum::<f32>()
        + weights().listed_in_word * text.chars().tuple_windows().filter(touches).unique().count() as f32
}

/// Whether `c` comes next in Unicode's order or in the reader's, or is the capital of the letter before.
fn follows(previous: char, c: char, reader: Misreader) -> bool {
    let is_near = |first: u32, second: u32| second.wrapping_sub(first) <= 2;
    is_near(previous.into(), c.into())
        || (c.is_uppercase() && c.to_lowercase().eq([previous]))
        || (c >= '\u{3000}'
            && matches!((reader.code(previous), reader.code(c)), (ReadFrom::Two(first), ReadFrom::Two(second))
                if is_near(u16::from_be_bytes(first).into(), u16::from_be_bytes(second).into())))
}

/// What it would cost a list to be valid UTF-8 by chance, beyond the one sequence that any list may hold.
///
/// A drawing pays nothing, since its corners often are UTF-8: `├┤` in IBM437 is the bytes of ô.
pub(super) fn structure(garbled: &str, repaired: &str, chain: &[Misreading]) -> f32 {
    if !chain.iter().all(|layer| layer.is_utf8_as_page()) || garbled.contains(|c| matches!(c, '─'..='▓'))
    {
        return 0.0;
    }
    let mut recovered: Vec<char> = repaired.chars().filter(|&c| !c.is_ascii() && c != HOLE).collect();
    // Two letters may be a word, such as кБ, and a word may well come again.
    if garbled.chars().all(|c| c.is_ascii() || c.is_alphabetic()) {
        recovered.sort_unstable();
        recovered.dedup();
    }
    // Beside a whole character, a lead byte before a lost one is the same pattern.
    let holes = if recovered.is_empty() { 0 } else { repaired.matches(HOLE).count() };
    let continuations = holes + recovered.iter().map(|c| c.len_utf8() - 1).sum::<usize>();
    EACH_CONTINUATION * continuations.saturating_sub(1) as f32
        + if garbled.contains(['Â', 'Ã']) { weights().telltale_lead } else { 0.0 }
}

/// The share of the changed letters' evidence that is independent.
///
/// A letter that the model does not know gains from the same wrong repair each time that it occurs, and
/// that proves little more than once. A word that comes again proves nothing more.
pub(super) fn independent_share(text: &str, is_kept: impl Fn(char) -> bool) -> f32 {
    let is_kept = |c: char| c == HOLE || is_kept(c);
    let all = text.chars().filter(|&c| !is_kept(c)).count();
    let words = text.split([' ', ',', '.']).filter(|word| !word.is_ascii()).sorted_unstable().dedup();
    let letters = words.flat_map(str::chars).filter(|&c| !is_kept(c)).sorted_unstable();
    let counts = letters.dedup_with_count().map(|(count, _)| (count as f32).powf(weights().independence));
    if all == 0 { 1.0 } else { counts.sum::<f32>() / all as f32 }
}

/// Whether all that is outside ASCII is a sign or two, and no word is broken by one: `°C`, `¤ 0.00`.
fn is_lone_sign(text: &str) -> bool {
    let signs = text.chars().filter(|c| !c.is_ascii());
    signs.clone().all(|c| !c.is_alphabetic() && !c.is_control())
        && signs.unique().nth(2).is_none()
        && !text
            .chars()
            .tuple_windows()
            .any(|(a, c, b)| a.is_ascii_alphabetic() && !c.is_ascii() && b.is_ascii_lowercase())
}

/// Whether the text is two characters that touch no word, as in an emoticon or a formula: `¬ó`, `√π`.
fn is_lone_pair(text: &str) -> bool {
    text.chars().count() == 2 && !text.contains(|c: char| c.is_ascii() || matches!(c, 'Â' | 'Ã'))
}

/// Whether the text is words in a sound letter case, some with a closing mark after them, or a product like `2×½`.
///
/// An accented letter and such a mark are often valid UTF-8 by chance.
pub(super) fn reads_as_words(line: &str, span: &Range<usize>) -> bool {
    let text = &line[span.clone()];
    let joins = |c: char| "\u{A0}’´–—".contains(c);
    let closes = |c: char| joins(c) || "…”“»«›™®©°²³".contains(c);
    let (before, after) = (line[..span.start].chars().next_back(), line[span.end..].chars().next());
    let padded = [before.unwrap_or(' ')].into_iter().chain(text.chars()).chain([after.unwrap_or(' ')]);
    text.contains(|c| closes(c) || c == '×')
        && padded.tuple_windows().all(|(previous, c, next)| match c {
            _ if c.is_ascii() || previous == '×' => true,
            '×' => previous.is_ascii_digit(),
            // No word ends in these, short of shouted Portuguese.
            'Â' | 'Ã' | 'â' if !previous.is_uppercase() && next != '’' => false,
            _ if closes(c) => previous != ' ' && (joins(c) || !next.is_alphabetic()),
            _ => c.is_lowercase() || (c.is_uppercase() && !previous.is_lowercase()),
        })
}

/// The further evidence that is asked for when the text makes sense as it stands.
pub(super) fn innocence(text: &str, span: &Range<usize>, misreading: Misreading) -> f32 {
    let garbled = &text[span.clone()];
    match reads_as_words(text, span) {
        true if garbled.contains('Ã') => weights().sound_words_in_a_tilde,
        true => weights().sound_words,
        false if misreading.writer != Writer::UTF_8 && is_lone_sign(garbled) => weights().lone_sign,
        false if misreading.reader.encoding().is_single_byte() && is_lone_pair(garbled) => {
            weights().lone_pair
        }
        false => 0.0,
    }
}

/// Whether the text lists characters in their order, as the table of a code page does.
pub(super) fn is_table(text: &str) -> bool {
    const IN_A_ROW: usize = 12;
    let steps = text.chars().tuple_windows().map(|(a, b)| !a.is_ascii() && u32::from(a) + 1 == u32::from(b));
    steps.dedup_with_count().any(|(count, is_next)| is_next && count >= IN_A_ROW)
}

/// Whether an ASCII letter touches a character of some code page, as in the accented words of the Latin script.
pub(super) fn has_latin_word(text: &str) -> bool {
    let touches = |a: char, b: char| a.is_ascii_alphabetic() && matches!(b, '\u{80}'..'\u{2E80}');
    text.chars().tuple_windows().any(|(a, b)| touches(a, b) || touches(b, a))
}

/// Whether a garbled run may well end beside this character: it is ASCII, or punctuation that touches healthy words.
pub(super) fn is_clean_edge(c: char) -> bool {
    matches!(c, '\0'..='\x7F' | '\u{3000}'..='〕' | '！'..='～') || "\u{A0}¡«\u{AD}·»¿–—‘’“”„•…‹›".contains(c)
}
