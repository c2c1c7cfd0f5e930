//! Naming the language of a file whose encoding is settled.

use super::{
    pieces::{self, Piece},
    priors::Priors,
    sample::{Excerpt, Sample},
    utf8,
    verdict::Question,
};
use crate::{
    codec::Encoding,
    language::{Language, Languages, Tally},
};

/// How many characters are scored, and how many of them may come from one line.
const ENOUGH: usize = 180;
const FROM_A_LINE: usize = 60;
/// How much is read where the sample has no lines to offer.
const OPENING: usize = 2048;
/// By how many nats the best language must lead the next for it to be named.
const LEAD: f32 = 1.0;

/// The language of the lines that have non-ASCII text, or else of the file's opening.
pub fn language(question: Question<'_>, sample: &Sample<'_>, encoding: Encoding) -> Option<Language> {
    let is_any = encoding == Encoding::US_ASCII || Languages::of(encoding) == Languages::ALL;
    let languages = if is_any { Languages::ALL } else { Languages::of(encoding) | Language::ENGLISH.into() };
    let mut tally = Tally::new(languages);
    let mut len = 0;
    if sample.excerpts.is_empty() || !encoding.is_ascii_compatible() {
        let start = sample.first_shift.unwrap_or(0);
        let bytes = &question.bytes[start..question.bytes.len().min(start + OPENING)];
        // Appended UTF-16 would read as words of one letter.
        let wide = memchr::memchr(0, bytes).filter(|_| encoding.is_ascii_compatible());
        let bytes =
            &bytes[..wide.map_or(bytes.len(), |nul| memchr::memrchr(b'\n', &bytes[..nul]).unwrap_or(nul))];
        tally.add(outside_tags(Piece { bytes, is_cut: true }, encoding).take(ENOUGH));
    }
    let is_own = |excerpt: &&Excerpt<'_>| match encoding {
        Encoding::UTF_8 => utf8::is_sound(**excerpt) || utf8::is_plainly_damaged(**excerpt),
        _ => encoding.is_ascii_compatible(),
    };
    for excerpt in pieces::spread(&sample.excerpts).take(16).filter(is_own) {
        let text = outside_tags(Piece { bytes: excerpt.bytes, is_cut: excerpt.is_cut }, encoding);
        let most = if sample.excerpts.len() < 3 { ENOUGH } else { FROM_A_LINE };
        tally.add(text.take(most).inspect(|_| len += 1));
        if len >= ENOUGH {
            break;
        }
    }

    let priors = Priors::none(question.hints);
    let score = |language: Language| tally.log_prob(language) + language.prior() + priors.favour(language);
    let best = languages.iter().max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
    let is_clear = tally.log_prob(best) < -1.0
        && languages.iter().all(|other| other == best || score(other) + LEAD < score(best));
    Some(best).filter(|&best| is_clear && best != Language::OTHER)
}

/// The text without its markup, except for the non-ASCII words in attributes.
fn outside_tags(piece: Piece<'_>, encoding: Encoding) -> impl Iterator<Item = char> {
    let first_bracket = piece.bytes.iter().find(|byte| matches!(byte, b'<' | b'>'));
    let mut in_tag = encoding.is_ascii_compatible() && first_bracket == Some(&b'>');
    let mut in_word = false;
    let mut last = ' ';
    let blanked = piece.chars(encoding).map(move |c| {
        in_tag = c == '<' || (in_tag && c != '>');
        in_word = !c.is_ascii() || (in_word && c.is_ascii_alphabetic());
        if (in_tag && !in_word) || (c.is_ascii() && !c.is_ascii_alphabetic()) { ' ' } else { c }
    });
    blanked.filter(move |&c| std::mem::replace(&mut last, c) != ' ' || c != ' ')
}
