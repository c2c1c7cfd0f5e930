//! An odd field without what hardly bears on its search, so that the lines of a log that differ only in their times are
//! searched once.

use std::ops::Range;

use itertools::Itertools;

use super::{
    chain::{Misreading, all_misreadings},
    coincidence::is_table,
    fields::{cells, next_high},
    gate::{ODD, PER_NAT, Rise, rises},
    propose::promising,
    undo::{HOLE, shifted},
};
use crate::detect::Hints;

/// Multiplying by it mixes the bits of a hash.
pub(super) const MIX: u64 = 0x9E37_79B9_7F4A_7C15;
/// The highest of the levels of oddness, each of which is another [`ODD`].
const ODDEST: u64 = 7;

pub(super) struct Gist {
    /// The lower, the odder. It also tells one gist from another.
    pub rank: u64,
    pub text: String,
    /// The places that are odd within one cell. The signs in a table's row do not add up.
    spots: Vec<Rise>,
}

impl Gist {
    /// `None` if the field is not worth a search.
    pub fn of(field: &str) -> Option<Self> {
        const CONTEXT: usize = 24;
        let (first, last) = (next_high(field, 0)?, field.bytes().rposition(|byte| !byte.is_ascii())?);
        let text = &field[first.saturating_sub(CONTEXT)..field.len().min(last + 1 + CONTEXT)];
        let spots = cells(text).flat_map(|cell| {
            let rises = rises(&text[cell.clone()], ODD).into_iter();
            rises.map(move |rise| Rise { span: shifted(&rise.span, cell.start), ..rise })
        });
        let spots = spots.collect_vec();
        let level = (spots.iter().map(|spot| spot.peak).max()? / ODD) as u64;
        let is_mostly_lost = 2 * text.matches(HOLE).count() > text.chars().filter(|c| !c.is_ascii()).count();
        if is_mostly_lost || is_table(text) {
            return None;
        }
        let bytes = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
        let text = String::from_utf8(bytes.collect()).ok()?;
        let (words, rest) = text.as_bytes().as_chunks();
        let words =
            words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| byte.into()));
        let hash = words.fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(MIX));
        Some(Self { rank: ODDEST.saturating_sub(level) << 61 | hash >> 3, text, spots })
    }

    /// About what its search takes, in characters undone. The odder a spot is, the more misreadings are in reach.
    pub fn work(&self) -> usize {
        const AROUND_EACH_SPOT: usize = 6;
        let each = |Rise { span, peak }: &Rise| {
            let odd = self.text.as_bytes()[span.clone()].iter().filter(|&&byte| byte >= 0xC0).count();
            (odd + AROUND_EACH_SPOT) * (*peak).min(2 * ODD) as usize
        };
        self.spots.iter().map(each).sum()
    }

    /// The misreadings under which some odd spot comes out as commoner characters, grouped by reader.
    pub fn promising(&self, hints: &Hints, caution: f32) -> Vec<Misreading> {
        /// The gate's sum is about the evidence that a search can find, so dearer misreadings are out of reach.
        const OUT_OF_REACH: f32 = 2.0;
        /// The cheap cost knows no words, so a spot that it mildly dislikes may still be right.
        const LEAST_GAIN: f32 = -5.0;
        let all = self.spots.iter().flat_map(|Rise { span, peak }| {
            let reach = *peak as f32 / PER_NAT - caution - OUT_OF_REACH;
            let in_reach = all_misreadings().filter(|one| one.cost() <= reach && one.is_allowed(hints));
            promising(self.words_around(span, 4), &in_reach.collect_vec(), LEAST_GAIN)
        });
        all.sorted().dedup().collect()
    }

    /// The part that holds all that is odd, with a few words on either side.
    pub fn odd_part(&self) -> &str {
        self.words_around(&(self.spots[0].span.start..self.spots[self.spots.len() - 1].span.end), 20)
    }

    /// A cut between the letters of a page might part the two bytes of a character.
    fn words_around(&self, span: &Range<usize>, reach: usize) -> &str {
        let (text, is_gap) = (&self.text, |c: char| c == ' ' || c >= '\u{2E80}');
        let start = text.floor_char_boundary(span.start.saturating_sub(reach));
        let end = text.ceil_char_boundary(span.end + reach);
        &text[text[..start].rfind(is_gap).unwrap_or(0)
            ..text[end..].find(is_gap).map_or(text.len(), |gap| end + gap)]
    }
}
