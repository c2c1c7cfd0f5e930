//! Naming the language of a file whose encoding is settled.

use super::{
    ascii_words::plain_words,
    damage,
    fragment::{Fragment, spread},
    priors::Priors,
    sample::Sample,
};
use crate::{
    codec::Encoding,
    language::{Language, Languages, Tally},
};

/// How many characters are scored. With several lines, each gives a third of them at most.
const ENOUGH: usize = 180;
/// How much is read where the sample has no lines to offer.
const OPENING: usize = 2048;
/// By how many nats the best language must lead the next to be named: with letters of its own, and in ASCII.
const LEAD: f32 = 1.0;
const LEAD_IN_ASCII: f32 = 6.0;

/// The language of the lines that have non-ASCII text, or else of the file's opening.
pub fn of(sample: &Sample<'_>, encoding: Encoding, priors: &Priors) -> Option<Language> {
    let is_any = encoding == Encoding::US_ASCII || Languages::of(encoding) == Languages::ALL;
    let languages = if is_any { Languages::ALL } else { Languages::of(encoding) | Language::ENGLISH.into() };
    let mut tally = Tally::new(languages);
    let is_ascii = sample.lines.is_empty() && encoding.is_ascii_compatible();
    let first_shift =
        || sample.first_shift.map_or_else(|| encoding.ascii_len(sample.bytes), |(offset, _)| offset);
    let start = if encoding.has_shifts() { first_shift() } else { 0 };
    let opening = Fragment::whole(&sample.bytes[start..]).cut_to(OPENING);
    if is_ascii {
        let text = plain_words(opening.bytes).flat_map(|word| word.iter().chain(b" "));
        tally.add(text.map(|&byte| char::from(byte)).take(ENOUGH));
    } else if !encoding.is_ascii_compatible() {
        tally.add(outside_tags(opening, encoding).take(ENOUGH));
    }
    let is_own = |line: &Fragment<'_>| match encoding {
        Encoding::UTF_8 => line.is_utf8() || damage::is_plainly_damaged(*line),
        _ => encoding.is_ascii_compatible(),
    };
    let mut len = 0;
    for line in spread(&sample.lines).take(16).filter(is_own) {
        let most = if sample.lines.len() < 3 { ENOUGH } else { ENOUGH / 3 };
        tally.add(outside_tags(line, encoding).take(most).inspect(|_| len += 1));
        if len >= ENOUGH {
            break;
        }
    }

    let score = |language: Language| tally.log_prob(language) + language.prior() + priors.favour(language);
    let best = languages.iter().max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
    let lead = if is_ascii { LEAD_IN_ASCII } else { LEAD };
    let is_clear = tally.log_prob(best) < -1.0
        && languages.iter().all(|other| other == best || score(other) + lead < score(best));
    Some(best).filter(|&best| is_clear && best != Language::OTHER)
}

/// The text without its markup, except for the non-ASCII words in attributes.
fn outside_tags(line: Fragment<'_>, encoding: Encoding) -> impl Iterator<Item = char> {
    let first_bracket = line.bytes.iter().find(|byte| matches!(byte, b'<' | b'>'));
    let mut in_tag = encoding.is_ascii_compatible() && first_bracket == Some(&b'>');
    let mut in_word = false;
    let mut last = ' ';
    let blanked = line.chars(encoding).map(move |c| {
        in_tag = c == '<' || (in_tag && c != '>');
        in_word = !c.is_ascii() || (in_word && c.is_ascii_alphabetic());
        if (in_tag && !in_word) || (c.is_ascii() && !c.is_ascii_alphabetic()) { ' ' } else { c }
    });
    blanked.filter(move |&c| std::mem::replace(&mut last, c) != ' ' || c != ' ')
}
