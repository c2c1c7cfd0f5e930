//! The places at which the search for stretches starts afresh.
//!
//! Where UTF-16 ends depends on where it began, and a line may be endless. So the search restarts at the first
//! line end after each multiple of [`INTERVAL`]. Any part of a file can then be judged alone, with the same answer.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::detection::Detection;
use crate::{
    codec::{Encoding, is_gap},
    span::{Offset, Span},
};

const INTERVAL: usize = 32 << 10;
/// A longer line may be judged in parts.
const LONGEST_WHOLE: usize = 64 << 10;
/// A line end with a NUL this near may be half of a UTF-16 character.
const NEAR: usize = 256;

/// The bytes between the two restarts that `offset` lies between.
pub fn around(bytes: &[u8], offset: usize, detection: &Detection) -> Range<usize> {
    let place = |index: usize| restart(bytes, Offset::START.ahead(index * INTERVAL, bytes), detection);
    let (index, own) = (offset / INTERVAL, place(offset / INTERVAL));
    if own > offset {
        (0..index).rev().map(place).find(|&start| start <= offset).unwrap_or(0)..own
    } else {
        own..place(index + 1)
    }
}

fn restart(bytes: &[u8], from: Offset, detection: &Detection) -> usize {
    let (main, window) = (detection.reading(), Span::new(from, from.ahead(INTERVAL, bytes)));
    if from == Offset::START {
        return 0;
    }
    let line_end =
        main.line_ends(bytes, Span::new(from, from.ahead(LONGEST_WHOLE, bytes))).next().map(|end| end.end);
    let is_near_nul =
        |end: Offset| memchr(0, Span::new(end.back(NEAR), end.ahead(NEAR, bytes)).of(bytes)).is_some();
    // A narrow line of odd length puts the UTF-16 after it out of step, so its line feed is sought at any offset.
    // A long line of ideographs has no NUL, so UTF-16 that is known to be in the file is always sought.
    let known = detection.others.iter().copied().find(|other| other.code_unit_len() == 2);
    let wide = match main.code_unit_len() {
        1 => known.or(line_end.is_some_and(is_near_nul).then_some(Encoding::UTF_16LE)),
        _ => Some(main).filter(|_| main.code_unit_len() > 1 && line_end.is_none()),
    };
    let after_wide_feed = wide.and_then(|wide| {
        let feed = wide.encode_char('\n')?;
        memmem::find(window.of(bytes), &feed).map(|at| from + at + feed.len())
    });
    let in_long_line = || match window.of(bytes).iter().position(|&byte| is_gap(byte)) {
        _ if from.rest(bytes).len() <= LONGEST_WHOLE => Offset::end_of(bytes),
        Some(gap) if main.is_ascii_compatible() => from + gap + 1,
        _ => main.boundary_near(bytes, window.end, INTERVAL).map_or(window.end, |boundary| boundary.offset),
    };
    after_wide_feed.or(line_end).unwrap_or_else(in_long_line).0
}
