//! The cheap test in front of the search: which lines look odd enough to be garbled.
//!
//! It keeps a running sum of the weights of neighbouring characters that never falls below zero, so that a few odd
//! characters close together stand out from any amount of healthy text. ASCII is skipped by the block,
//! and so is dense text whose characters are too common to add up to anything.

use std::{
    ops::{Range, RangeInclusive},
    sync::atomic::Ordering::Relaxed,
};

use wide::i8x16;

use super::{
    class::{self, Class},
    weight::{ALARMING, ALARMS, Alarm, MOST_CLASSES, ODD, WEIGHTS},
};

const BLOCK: usize = 64;
/// A block, and enough beyond it for the rest of a character that begins in it.
const REACH: usize = BLOCK + 3;

/// The lines of `utf8` that may hold mojibake or lost text, without their line ends.
///
/// Invalid UTF-8 is tolerated, but says nothing.
pub fn suspects(utf8: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let rest = utf8.get(from..)?;
        // The line feed after an odd character may be what tips the sum.
        let odd = first_odd(rest)?;
        let start = memchr::memrchr2(b'\n', b'\r', &rest[..odd]).map_or(0, |feed| feed + 1);
        let end = memchr::memchr2(b'\n', b'\r', &rest[odd..]).map_or(rest.len(), |feed| odd + feed);
        let line = from + start..from + end;
        from = line.end + 1;
        Some(line)
    })
}

pub(super) fn is_odd(text: &str) -> bool {
    first_odd(text.as_bytes()).is_some()
}

/// The offset of the character at which the sum first reaches [`ODD`].
pub(super) fn first_odd(bytes: &[u8]) -> Option<usize> {
    let alarms = &*ALARMS;
    let alarm_at = |base: usize| alarm(bytes[base..].first_chunk()?, alarms);
    // The sum reaches up to `summed`. What follows was passed on its alarm, or as ASCII.
    let (mut sum, mut summed) = (Sum::NOTHING, 0);
    let (mut last_alarm, mut alarmed) = (0, 0);
    for base in (0..bytes.len()).step_by(BLOCK) {
        if base > 0 && bytes[base..].first_chunk().is_some_and(is_ascii) && bytes[base - 1].is_ascii() {
            continue;
        }
        let before = match base {
            _ if summed == base => sum.total,
            _ if alarmed == base => last_alarm,
            _ => 0,
        };
        if let Some(alarm) = alarm_at(base).filter(|alarm| alarm + before < ALARMING) {
            (last_alarm, alarmed) = (alarm, base + BLOCK);
            continue;
        }
        if summed != base {
            sum = Sum::NOTHING;
        }
        let from = if summed != base && before > 0 { base - BLOCK } else { base };
        if let Some(odd) = (from..=base).step_by(BLOCK).find_map(|base| sum.add_block(bytes, base)) {
            return Some(odd);
        }
        summed = base + BLOCK;
    }
    None
}

/// Whether the block and the byte after it are ASCII.
#[inline]
fn is_ascii(block: &[u8; REACH]) -> bool {
    let [a, b, c, d] = lanes(block);
    (a | b | c | d).to_bitmask() == 0 && block[BLOCK].is_ascii()
}

/// Where `lead` is followed by a continuation byte in the range.
#[inline]
fn pairs(block: &[u8; REACH], lead: u8, next: RangeInclusive<u8>) -> u64 {
    let splat = |byte: u8| i8x16::splat(byte.cast_signed());
    let (firsts, seconds): (_, [i8x16; 4]) = (lanes(block), bytemuck::pod_read_unaligned(&block[1..=BLOCK]));
    bits(std::array::from_fn(|lane| {
        let is_outside =
            seconds[lane].simd_lt(splat(*next.start())) | seconds[lane].simd_gt(splat(*next.end()));
        firsts[lane].simd_eq(splat(lead)) & !is_outside
    }))
}

/// ASCII letters, and the few signs among them.
#[inline]
fn is_letter(lane: i8x16) -> i8x16 {
    lane.simd_gt(i8x16::splat(b'@'.cast_signed()))
}

/// The most that a block of dense text may add to the sum, or `None` if only its pairs can tell.
///
/// It takes half the time of the sum itself, since no character waits for the one before.
#[inline]
fn alarm(block: &[u8; REACH], alarms: &[Alarm; 256]) -> Option<i32> {
    /// Two rounds take a block of Chinese, so the loop's end is predicted.
    const ROUND: usize = 11;
    let lanes = lanes(block);
    let high = bits(lanes);
    let letters = bits(lanes.map(is_letter));
    if high == 0 || letters & (high << 1 | high >> 1) != 0 {
        return None;
    }
    // The first letter of a Cyrillic word is left out, since it may be a capital.
    let cyrillic =
        bits(lanes.map(|lane| (lane & i8x16::splat(!3)).simd_eq(i8x16::splat(0xD0u8.cast_signed()))));
    let mut starts = high & !continuations(lanes) & (!cyrillic | high << 1 | 1);
    if cyrillic != 0 {
        // Small letters raise no alarm, so most of Russian needs no look-up.
        starts &= !(pairs(block, 0xD0, 0xB0..=0xBF) | pairs(block, 0xD1, 0x80..=0x9F));
    }
    let mut total = 0;
    while starts != 0 {
        for _ in 0..ROUND {
            // With no start left this reads the next block's first byte, which does no harm.
            let at = starts.trailing_zeros() as usize;
            starts &= starts.wrapping_sub(1);
            total += alarms[usize::from(class_number(block, at))].0;
        }
    }
    // Korean keeps its spaces when it is read as Chinese.
    let spaces =
        || (bits(lanes.map(|lane| lane.simd_eq(i8x16::splat(b' '.cast_signed())))) & high << 1).count_ones();
    let total = Alarm(total);
    Some(total.weight() + if total.has_han() { 4 * spaces().cast_signed() } else { 0 })
}

/// The running sum, and the class number of the last character in it.
#[derive(Clone, Copy)]
struct Sum {
    total: i32,
    previous: u8,
}

impl Sum {
    const NOTHING: Self = Self { total: 0, previous: Class::Space as u8 };

    /// Adds the block at `base`, and stops at the character that makes the sum odd.
    fn add_block(&mut self, bytes: &[u8], base: usize) -> Option<usize> {
        let weights = &*WEIGHTS;
        let mut padded = [b' '; REACH];
        let block = bytes[base..].first_chunk().unwrap_or_else(|| {
            padded[..bytes.len() - base].copy_from_slice(&bytes[base..]);
            &padded
        });
        let high = bits(lanes(block));
        let after_high = u64::from(base > 0 && !bytes[base - 1].is_ascii());
        let before_high = u64::from(!block[BLOCK].is_ascii()) << (BLOCK - 1);
        // Every character outside ASCII, and the ASCII on either side of it.
        let mut starts =
            (high | high << 1 | high >> 1 | after_high | before_high) & !continuations(lanes(block));
        let Self { mut total, mut previous } = *self;
        while starts != 0 {
            let at = starts.trailing_zeros() as usize;
            starts &= starts - 1;
            let row = &weights[usize::from(previous) % MOST_CLASSES];
            let with = |class: u8| total + i32::from(row[usize::from(class) % MOST_CLASSES]);
            previous = class_number(block, at);
            if with(previous) >= ODD.into() {
                previous = class_at(&block[at..]) as u8;
                if with(previous) >= ODD.into() {
                    return Some((base + at).min(bytes.len() - 1));
                }
            }
            total = with(previous).max(0);
        }
        *self = Self { total, previous };
        None
    }
}

#[inline]
fn class_number(block: &[u8; REACH], at: usize) -> u8 {
    class::slot(block[at], [block[at + 1], block[at + 2]]).load(Relaxed)
}

#[cold]
fn class_at(bytes: &[u8]) -> Class {
    let first = bytes[..4].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    first.map_or(Class::Neutral, Class::of)
}

#[inline]
fn lanes(block: &[u8; REACH]) -> [i8x16; 4] {
    bytemuck::pod_read_unaligned(&block[..BLOCK])
}

/// The top bit of each byte.
#[inline]
fn bits(lanes: [i8x16; 4]) -> u64 {
    lanes.iter().rev().fold(0, |bits, lane| bits << 16 | u64::from(lane.to_bitmask()))
}

#[inline]
fn continuations(lanes: [i8x16; 4]) -> u64 {
    bits(lanes.map(|lane| lane.simd_lt(i8x16::splat(0xC0u8.cast_signed()))))
}
