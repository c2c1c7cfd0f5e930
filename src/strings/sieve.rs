//! The cheap pass in front of the language model: where pairs of bytes are like those of text.
//!
//! Each lane adds up the weights of pairs at even offsets, and apart from those the pairs at odd ones. No sum
//! falls below zero, so a few characters stand out from any amount of machine code.

use std::ops::Range;

use arrayvec::ArrayVec;
use wide::i8x16;

use super::weights::{self, Lane, PER_NAT};

/// The sum at which bytes are worth a look if a terminator stands at each end of them.
const FAINT: i32 = (6.0 * PER_NAT) as i32;
/// The sum at which they are worth one anyway.
const STRONG: i32 = (12.0 * PER_NAT) as i32;
/// Beyond this many pairs on each side, a hit says no more.
const LONGEST: usize = 32;
const BLOCK: usize = 16;
const WIDE_TRACKS: u32 = 0b0011_0011;

pub struct Hit {
    pub lane: Lane,
    /// From where the sum left zero to where it was highest.
    pub range: Range<usize>,
    /// The text may go on after it.
    pub is_cut: bool,
    pub is_strong: bool,
}

/// `visit` says how far it has dealt with the bytes in the hit's lane.
pub fn sift(bytes: &[u8], mut visit: impl FnMut(Hit) -> usize) {
    // With the least value standing for zero, one saturating addition also keeps a sum from falling below it.
    let below = |sum: i32| i8x16::splat(i8::MIN + sum as i8 - 1);
    // A track is a lane at even or at odd offsets.
    let (mut sums, mut done, mut was_ascii) = (i8x16::splat(i8::MIN), [0; 8], true);
    let mut padded;
    for base in (0..bytes.len()).step_by(BLOCK) {
        let block: &[u8; BLOCK + 4] = if let Some(block) = bytes[base..].first_chunk() {
            block
        } else {
            padded = [0; BLOCK + 4];
            padded[..bytes.len() - base].copy_from_slice(&bytes[base..]);
            &padded
        };
        let steps: [i8x16; BLOCK / 2] = std::array::from_fn(|step| {
            let at = |place: usize| weights::lanes(bytemuck::pod_read_unaligned(&block[place..place + 2]));
            sums = sums.saturating_add(bytemuck::cast([at(2 * step), at(2 * step + 1), [0; 4], [0; 4]]));
            sums
        });
        let passed = |sums: i8x16, bar| sums.simd_gt(below(bar)).to_bitmask();
        // ASCII is text in the narrow lanes too, but by itself it needs no look.
        let is_ascii = block[..BLOCK].is_ascii();
        let open =
            if std::mem::replace(&mut was_ascii, is_ascii) && is_ascii { WIDE_TRACKS } else { u32::MAX };
        let any = steps.iter().fold(i8x16::splat(0), |any, sums| any | sums.simd_gt(below(FAINT)));
        if any.to_bitmask() & open == 0 {
            continue;
        }
        for (step, sums) in steps.into_iter().enumerate() {
            let may_end = block[2 * step + 2..2 * step + 5].iter().min() <= Some(&b'\r');
            let mut tracks = passed(sums, if may_end { FAINT } else { STRONG }) & open;
            while tracks != 0 {
                let track = tracks.trailing_zeros() as usize % 8;
                tracks &= tracks - 1;
                let at = base + 2 * step + track / 4;
                if at >= done[track] && at + 2 <= bytes.len() {
                    let (hit, end) = hit_at(bytes, Lane::ALL[track % 4], done[track], at);
                    done[track] = end.max(hit.map_or(0, &mut visit));
                }
            }
        }
    }
}

/// The lane of a hit at the start of `bytes`, and the other narrow one unless it finds little there; the likelier first.
pub fn narrow_lanes(bytes: &[u8], of_hit: Lane) -> ArrayVec<Lane, 2> {
    let highest = |lane: Lane| {
        let (mut sums, mut highest) = ([0; 2], 0);
        for (at, &pair) in
            bytes.array_windows().enumerate().filter(|(_, pair)| !pair.is_ascii()).take(LONGEST)
        {
            sums[at % 2] = (sums[at % 2] + i32::from(weights::lanes(pair)[lane as usize])).max(0);
            highest = highest.max(sums[at % 2]);
        }
        highest
    };
    let mut lanes = [Lane::MultiByte, Lane::SingleByte].map(|lane| (highest(lane), lane));
    lanes.sort_by_key(|lane| -lane.0);
    let best = lanes[0].0;
    lanes
        .into_iter()
        .filter(move |&(sum, lane)| lane == of_hit || sum >= best.min(FAINT) / 2)
        .map(|lane| lane.1)
        .collect()
}

/// The best run of pairs through `at` that starts no earlier than `floor`, if it is worth a look; and where it ends.
fn hit_at(bytes: &[u8], lane: Lane, floor: usize, at: usize) -> (Option<Hit>, usize) {
    let (before, pairs_before) = peak(lane, bytes[floor..at + 2].as_rchunks().1.iter().rev());
    let (after, pairs_after) = peak(lane, bytes[at + 2..].as_chunks().0.iter());
    let range = at + 2 - 2 * pairs_before..at + 2 + 2 * pairs_after;
    let (end, sum) = (range.end, before + after);
    (
        (sum >= FAINT).then_some(Hit {
            lane,
            range,
            is_cut: pairs_after + 2 > LONGEST,
            is_strong: sum >= STRONG,
        }),
        end,
    )
}

/// The highest sum of the first pairs, and how many make it.
#[inline]
fn peak<'a>(lane: Lane, pairs: impl Iterator<Item = &'a [u8; 2]>) -> (i32, usize) {
    let (mut sum, mut best) = (0, (0, 0));
    for (index, &pair) in pairs.take(LONGEST).enumerate() {
        sum += i32::from(weights::lanes(pair)[lane as usize]);
        if sum > best.0 {
            best = (sum, index + 1);
        } else if sum < best.0 - FAINT {
            break;
        }
    }
    best
}
