//! Telling a page from a relative of it that we lack.
//!
//! A national EBCDIC page reads well in the international one, but for words like `v}ri`. No other candidate does better, so the
//! ranking is sure. What gives it away is that one letter, put in place of one byte, mends word after word.

use itertools::Itertools;

use super::{
    candidate::Candidate,
    fragment::{Fragment, page},
    priors::Priors,
};
use crate::language::{Languages, Tally, char_cost, letter_cost};

/// A byte is suspected only in this many distinct words, and no more of them are scored.
const WORDS: usize = 3;
/// How many of the bytes with the least usual characters are tried.
const SUSPECTS: usize = 3;
/// In nats. A suspect costs more than this in the text's language, and a letter to try costs less in some language.
const UNUSUAL: f32 = 8.0;
/// In a page that is commoner than this, an odd letter is a name's or that of a language with no model.
const RARE_PAGE: f32 = -3.0;

/// Takes from a ranking the chance that the `words` are in a relative of its best page.
pub fn allow_for_relatives<'a>(
    words: impl FnOnce() -> Vec<Fragment<'a>>,
    ranking: &mut [Candidate],
    priors: &Priors,
) {
    let Some(best) = ranking.first().map(|best| best.encoding) else { return };
    let is_rare = priors.encodings.iter().any(|&(one, prior)| one == best && prior <= RARE_PAGE);
    let Some(page) = page(best).filter(|_| is_rare && !priors.is_chosen) else { return };
    let (words, weights) = (&words(), priors.weights);
    let read = |words: &[Fragment<'_>], languages, swap: Option<(u8, char)>| {
        let mut tally = Tally::new(languages);
        let char_of =
            |&byte: &u8| swap.filter(|swap| swap.0 == byte).map_or(page[usize::from(byte)], |swap| swap.1);
        for word in words {
            tally.add(word.bytes.iter().map(char_of));
        }
        tally.best()
    };
    let language = read(words, Languages::ALL, None).language;
    // EBCDIC pages differ in some of ASCII's signs too.
    let may_differ = |byte: u8| {
        let c = page[usize::from(byte)];
        !c.is_ascii() || (best.is_ebcdic() && "!\"#$@[\\]^`{|}~".contains(c))
    };
    let values = words.iter().flat_map(|word| word.bytes).copied().unique().filter(|&byte| may_differ(byte));
    let suspects = values.filter_map(|byte| {
        // Almost any letter would mend the start of `$self`.
        let has_it = |word: &&Fragment<'_>| word.bytes.len() > 3 && word.bytes[1..].contains(&byte);
        let own = words.iter().filter(has_it).copied().take(WORDS).collect_vec();
        let cost = letter_cost(page[usize::from(byte)], language);
        (own.len() == WORDS && cost >= UNUSUAL).then_some((cost, byte, own))
    });
    let letters = ('ß'..='ӿ').filter(|&c| c.is_lowercase() && char_cost(c) < UNUSUAL).collect_vec();
    let gains = suspects.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(SUSPECTS).map(|(_, byte, own)| {
        let mended = letters.iter().map(|&letter| read(&own, Languages::ALL, Some((byte, letter))).log_prob);
        (mended.fold(f32::MIN, f32::max) - read(&own, Languages::ALL, None).log_prob + weights.other_letter)
            .max(0.0)
    });
    let odds = ((gains.sum::<f32>() + weights.relative_page) / weights.temperature).exp();
    for candidate in ranking {
        candidate.confidence /= 1.0 + odds;
    }
}
