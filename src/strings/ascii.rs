//! Runs of printable ASCII, and how far each is like text and unlike machine code such as `AWAVAUATUSH`.

use std::ops::Range;

use wide::i8x16;

use super::{
    extent::Edge,
    noise,
    weights::{self, RANDOM_BYTE},
};
use crate::{
    codec::{Boundary, Encoding, Unit, UnitKind},
    span::Offset,
};

const BLOCK: usize = 64;
/// What a run must gain, in nats, if nothing marks its ends; and what each terminator takes off that.
const BAR: f32 = 12.0;
const TERMINATOR: f32 = 5.0;
/// What a character costs in a key or a hash, and what it costs that a string is one.
const KEY_CHAR: f32 = 4.5;
const KEY: f32 = 3.0;
/// Neither noise nor machine code stays printable for this long.
const SURELY_TEXT: usize = 24;
/// So many characters of a longer run are scored.
const SCORED: usize = 64;

/// A bit for each of the first 64 bytes that is printable or a tab.
#[inline]
fn printable(bytes: &[u8]) -> u64 {
    let mut padded = [0; BLOCK];
    let block = bytes.first_chunk().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    });
    let lanes: [i8x16; 4] = bytemuck::pod_read_unaligned(block);
    lanes.iter().rev().fold(0, |bits, &lane| {
        let [below, delete, tab] = [0x1F, 0x7F, 0x09].map(i8x16::splat);
        bits << 16 | u64::from((lane.simd_gt(below) & lane.simd_lt(delete) | lane.simd_eq(tab)).to_bitmask())
    })
}

/// The runs in `within` that have at least `least` bytes, or at least 4 if that is fewer.
pub fn runs(bytes: &[u8], within: Range<usize>, least: usize) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at, least) = (&bytes[..within.end], within.start, least.min(4));
    std::iter::from_fn(move || {
        while at < bytes.len() {
            let bits = printable(&bytes[at..]);
            let starts = (1..least).fold(bits, |starts, shift| starts & bits >> shift);
            if starts == 0 {
                at += BLOCK + 1 - least;
                continue;
            }
            let skipped = starts.trailing_zeros() as usize;
            let (start, mut len) = (at + skipped, (bits >> skipped).trailing_ones() as usize);
            let mut is_cut = skipped + len == BLOCK;
            while is_cut {
                let more = printable(&bytes[start + len..]).trailing_ones() as usize;
                (len, is_cut) = (len + more, more == BLOCK);
            }
            at = start + len;
            return Some(start..at);
        }
        None
    })
}

/// The same runs in an encoding that spells ASCII otherwise, each with the log of the odds that it is text.
pub fn respelt_runs(
    bytes: &[u8],
    within: Range<usize>,
    encoding: Encoding,
    least: usize,
    mut visit: impl FnMut(Range<usize>, f32),
) {
    /// Tables of small numbers look like UTF-16 more often than machine code looks like ASCII.
    const RESPELT: f32 = 3.0;
    let (mut text, mut run) = (Vec::new(), 0..0);
    let units = encoding.units_from(&bytes[..within.end], Boundary::at(Offset(within.start)));
    for unit in units.map(Some).chain([None]) {
        if let Some(Unit { span, kind: UnitKind::Char(c @ (' '..='~' | '\t')) }) = unit {
            run = if text.is_empty() { span.start.0 } else { run.start }..span.end.0;
            // In `abc\0H\0i\0`, the `c` ends a narrow string.
            let before = &bytes[run.start.saturating_sub(2)..run.start];
            let is_taken = span.of(bytes) == [c as u8, 0] && printable(before) == 0b11;
            text.extend((!text.is_empty() || !is_taken).then_some(c as u8));
            continue;
        }
        if text.len() >= least {
            let edges = Edge::before(bytes, run.start, encoding).share()
                + Edge::after(bytes, run.end, encoding).share();
            let places: Vec<_> = (0..text.len().min(SCORED)).collect();
            let as_text = text_cost(&text[..places.len()]);
            visit(
                run.clone(),
                noise::cost_as_numbers(&text, &places) - as_text + TERMINATOR * edges - BAR - RESPELT,
            );
        }
        text.clear();
    }
}

fn text_cost(run: &[u8]) -> f32 {
    let pairs = run.windows(2).map(|pair| weights::ascii_cost([pair[0], pair[1]]));
    weights::nats(weights::ascii_cost([0, run[0]]) + pairs.sum::<u32>())
        .min(KEY + KEY_CHAR * run.len() as f32)
}

/// By how many nats a run costs less as text than as noise or machine code.
pub fn gain(run: &[u8]) -> f32 {
    let len = run.len() as f32;
    if run.len() >= SURELY_TEXT {
        return BAR + len;
    }
    let as_code = run.windows(2).map(|pair| weights::code_cost([pair[0], pair[1]])).sum();
    (RANDOM_BYTE + weights::nats(as_code)).min(RANDOM_BYTE * len) - text_cost(run)
}

/// The log of the odds that a run is text.
#[inline]
pub fn odds(run: &[u8], edges: [Edge; 2]) -> f32 {
    let odds = gain(run) + TERMINATOR * (edges[0].share() + edges[1].share()) - BAR;
    // A program's strings need not be words: `%s:%d`, `x86_64`.
    if edges == [Edge::Terminator; 2] { odds.max(0.5) } else { odds }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_found_at_any_place_in_a_block() {
        let mut random = fastrand::Rng::with_seed(5);
        for least in (1..=4).cycle().take(400) {
            let rarity = random.u8(2..200);
            let bytes: Vec<u8> = (0..random.usize(..400))
                .map(|_| if random.u8(..rarity) == 0 { 0x7F } else { b'\t' })
                .collect();
            let expected = bytes.split(|&byte| byte == 0x7F).map(<[u8]>::len).filter(|&len| len >= least);
            assert!(runs(&bytes, 0..bytes.len(), least).map(|run| run.len()).eq(expected));
        }
    }
}
