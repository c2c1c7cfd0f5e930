//! Ruling out most candidates by their characters alone, which costs far less than scoring words.

use std::sync::LazyLock;

use unicode_normalization::char::is_combining_mark;

use super::{
    fragment::{Fragment, non_ascii_len, page},
    priors::Priors,
    spelling::Oddity,
};
use crate::{
    codec::{Encoding, ascii_len},
    language::char_cost,
};

/// How many bytes of a line's words are looked at.
pub const GLIMPSED: usize = 16;
/// A candidate this many nats behind the best is ruled out.
pub const FAR_BEHIND: f32 = 12.0;

/// The characters of text cost less than this for each byte.
pub const LIKE_TEXT: f32 = 6.0;

/// Each byte's cost in each single-byte page, in half nats: alone, and beside an ASCII letter.
static PAGE_COSTS: LazyLock<Vec<[[u8; Encoding::COUNT]; 2]>> = LazyLock::new(|| {
    let mut costs = vec![[[0; Encoding::COUNT]; 2]; 0x80];
    let pages = Encoding::all().filter(|one| !one.is_ebcdic());
    for (index, page) in pages.filter_map(|one| Some((one.index(), page(one)?))) {
        for ([alone, in_latin], &c) in costs.iter_mut().zip(&page[0x80..]) {
            alone[index] = (2.0 * rough_cost(c)) as u8;
            in_latin[index] = alone[index] + if is_other_script(c) { FAR_BEHIND as u8 } else { 0 };
        }
    }
    costs
});

fn is_other_script(c: char) -> bool {
    matches!(c, 'Ά'..='๛' | 'ა'..='ჶ')
}

/// A combining mark is dear when alone, but in Thai it is a letter like any other.
pub fn rough_cost(c: char) -> f32 {
    char_cost(if c < '\u{1000}' && is_combining_mark(c) { 'é' } else { c })
}

/// The candidates, less those that are seldom met and have far rarer characters than another in the first `words`.
pub fn without_hopeless(words: &[Fragment<'_>], priors: &Priors) -> Priors {
    const SELDOM: f32 = -4.5;
    const WORDS: usize = 8;
    // A row of one sign reads as common letters in some other page.
    let varied = words.iter().filter(|word| !matches!(Oddity::of(**word), Some(Oddity::Row)));
    let glimpse: Vec<_> =
        varied.take(WORDS).map(|word| word.cut_to(ascii_len(word.bytes) + GLIMPSED / 2)).collect();
    let (costs, len) = (RoughCosts::of(&glimpse), non_ascii_len(&glimpse));
    let is_seldom = |one: Encoding, prior| priors.share(one, prior) < SELDOM && one.older_edition().is_none();
    // The pages go first, since they cost nothing to ask and set a limit for the rest.
    let common = priors.encodings.iter().rev().filter(|&&(one, prior)| !is_seldom(one, prior));
    let least = common.fold(f32::INFINITY, |least, &(one, _)| least.min(costs.under(one, least)));
    let limit = least + FAR_BEHIND + len as f32;
    // A Latin page's own letters may be rare ones, as Welsh ŵ is.
    let is_latin = 2 * len <= glimpse.iter().map(|word| word.bytes.len()).sum();
    let has_latin_letters = |page: &[char; 256]| {
        let mut chars = glimpse.iter().flat_map(|word| word.non_ascii()).map(|byte| page[usize::from(byte)]);
        is_latin && chars.all(|c| !is_other_script(c) && (c.is_alphabetic() || rough_cost(c) < FAR_BEHIND))
    };
    priors.select(|one, prior| {
        let has_hope = || costs.under(one, limit) <= limit || page(one).is_some_and(has_latin_letters);
        (!is_seldom(one, prior) || has_hope()).then_some(prior)
    })
}

/// What the non-ASCII characters of some words cost out of context.
pub struct RoughCosts<'a> {
    words: &'a [Fragment<'a>],
    pages: [u16; Encoding::COUNT],
}

impl<'a> RoughCosts<'a> {
    pub fn of(words: &'a [Fragment<'a>]) -> Self {
        let (table, mut pages) = (&*PAGE_COSTS, [0; Encoding::COUNT]);
        for word in words {
            let is_letter = |at: usize| word.bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
            for (at, &byte) in word.bytes.iter().enumerate().filter(|(_, byte)| !byte.is_ascii()) {
                let in_latin = is_letter(at.wrapping_sub(1)) || is_letter(at + 1);
                for (sum, &cost) in
                    pages.iter_mut().zip(&table[usize::from(byte - 0x80)][usize::from(in_latin)])
                {
                    *sum += u16::from(cost);
                }
            }
        }
        Self { words, pages }
    }

    /// In nats. It may stop adding once past `limit`.
    pub fn under(&self, encoding: Encoding, limit: f32) -> f32 {
        if encoding.is_single_byte() {
            return f32::from(self.pages[encoding.index()]) / 2.0;
        }
        let mut chars = self.words.iter().flat_map(|word| word.chars(encoding)).filter(|c| !c.is_ascii());
        let mut sum = 0.0;
        while let Some(c) = chars.next().filter(|_| sum <= limit) {
            // A lone Latin accent stays dear: GBK's 同 is one in UTF-8.
            sum += if c < 'Ά' { char_cost(c) } else { rough_cost(c) };
        }
        sum
    }

    /// The candidates that are not far behind, and the best one's cost. It is quickest with the likeliest first.
    pub fn shortlist(&self, priors: &Priors) -> (Priors, f32) {
        let (mut least, mut costs) = (f32::INFINITY, [0.0; Encoding::COUNT]);
        for &(encoding, prior) in &priors.encodings {
            costs[encoding.index()] = self.under(encoding, least + FAR_BEHIND + prior) - prior;
            least = least.min(costs[encoding.index()]);
        }
        (priors.select(|one, prior| (costs[one.index()] <= least + FAR_BEHIND).then_some(prior)), least)
    }
}
