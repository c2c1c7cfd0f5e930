//! The cheap test in front of the search: how odd text looks, by its pairs of neighbouring characters.
//!
//! A pair weighs the log of how much likelier it is in mojibake than in healthy text. The running sum never
//! falls below zero, so a few odd characters together stand out from any amount of healthy text.
//!
//! `eval/fit/gate` fits the weights. Their file is read in place, and holds:
//!
//! | Part | Content |
//! |---|---|
//! | [`SLOTS`] entries of 2 bytes, little-endian | a character's class, and above those 9 bits its own weight |
//! | [`CLASSES`] squared signed bytes | what a pair of classes adds |

use std::{num::NonZero, ops::Range};

use wide::i8x16;

pub const SLOTS: usize = 1 << 16;
pub const CLASSES: usize = 1 << 9;
/// Weights are counted in these parts of a nat.
pub const PER_NAT: f32 = 4.0;
/// The sum at which text is worth a search.
pub const ODD: i32 = 52;

static FILE: &[u8; 2 * SLOTS + CLASSES * CLASSES] = include_bytes!("../../model/gate.bin");

/// Where the bits of a code point are in the first bytes of its UTF-8.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct LeadByte {
    first_slot: u32,
    mask: u32,
    /// Multiplying by this moves the bits of the mask to the top twelve.
    gather: u32,
}

static LEAD_BYTES: [LeadByte; 256] = {
    let mut leads = [LeadByte { first_slot: 0, mask: 0, gather: 0 }; 256];
    let mut byte = 0;
    while byte < 256 {
        let (first_slot, mask, gather) = match byte {
            ..0xC0 => (byte, 0, 0),
            0xC0..0xE0 => ((byte & 31) << 6, 0x3F00, 1 << 12),
            0xE0..0xF0 => ((byte & 15) << 12, 0x3F_3F00, 1 << 18 | 1 << 4),
            _ => (0xD800 + ((byte & 7) << 6), 0x3F00, 1 << 12),
        };
        leads[byte as usize] = LeadByte { first_slot, mask, gather };
        byte += 1;
    }
    leads
};

/// The code point that `bytes` begin with. Those above U+FFFF share the slots of the surrogates.
#[inline]
pub fn slot(bytes: u64) -> u16 {
    let LeadByte { first_slot, mask, gather } = LEAD_BYTES[usize::from(bytes as u8)];
    (first_slot + ((bytes as u32 & mask).wrapping_mul(gather) >> 20)) as u16
}

const BLOCK: usize = 64;

/// The characters that the gate reads in 64 bytes of text: those outside ASCII, and the ASCII on either side of them.
#[derive(Clone)]
pub struct GateBlock<'a> {
    base: usize,
    starts: u64,
    bytes: &'a [u8; BLOCK + 8],
}

impl Iterator for GateBlock<'_> {
    /// A character's place, and the eight bytes from there. Line feeds stand beyond the end of the text.
    type Item = (usize, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let at = NonZero::new(self.starts)?.trailing_zeros() as usize;
        self.starts &= self.starts - 1;
        Some((self.base + at, bytemuck::pod_read_unaligned::<u64>(&self.bytes[at..at + 8]).to_le()))
    }
}

/// Visits the blocks that are not ASCII.
#[inline]
pub fn walk(text: &str, mut visit: impl FnMut(GateBlock)) {
    let bits = |lanes: [i8x16; 4]| {
        lanes.iter().rev().fold(0, |bits, lane| bits << 16 | u64::from(lane.to_bitmask()))
    };
    let (bytes, mut after_high) = (text.as_bytes(), 0);
    let mut padded;
    for base in (0..=bytes.len()).step_by(BLOCK) {
        let block = if let Some(block) = bytes[base..].first_chunk() {
            block
        } else {
            padded = [b'\n'; BLOCK + 8];
            padded[..bytes.len() - base].copy_from_slice(&bytes[base..]);
            &padded
        };
        let lanes: [i8x16; 4] = bytemuck::pod_read_unaligned(&block[..BLOCK]);
        let at_edges = after_high | u64::from(block[BLOCK] >> 7) << (BLOCK - 1);
        if (lanes[0] | lanes[1] | lanes[2] | lanes[3]).to_bitmask() == 0 && at_edges == 0 {
            continue;
        }
        let high = bits(lanes);
        let continuations = bits(lanes.map(|lane| lane.simd_lt(i8x16::splat(0xC0u8.cast_signed()))));
        after_high = high >> (BLOCK - 1);
        visit(GateBlock {
            base,
            starts: (high | high << 1 | high >> 1 | at_edges) & !continuations,
            bytes: block,
        });
    }
}

/// The running sum. It starts as if after a line end.
#[derive(Clone, Copy)]
pub(super) struct Oddness {
    pub sum: i32,
    previous: usize,
}

impl Oddness {
    pub fn new() -> Self {
        Self { sum: 0, previous: entry(b'\n'.into()).0 }
    }

    /// What `second` weighs after `first`.
    #[inline]
    pub fn of_pair(first: char, second: char) -> i32 {
        let slot = |c: char| u16::try_from(c).unwrap_or(0xD800 + (c as u32 >> 12) as u16);
        Self { sum: 0, previous: entry(slot(first)).0 }.add(slot(second))
    }

    /// Adds the character in a slot, and gives what it weighed.
    #[inline]
    pub fn add(&mut self, slot: u16) -> i32 {
        let (class, own) = entry(slot);
        let pair = FILE[2 * SLOTS + self.previous % CLASSES * CLASSES + class].cast_signed();
        let weight = own + i32::from(pair);
        (self.sum, self.previous) = ((self.sum + weight).max(0), class);
        weight
    }
}

/// A slot's class and own weight.
#[inline]
fn entry(slot: u16) -> (usize, i32) {
    let at = 2 * usize::from(slot);
    let entry = i16::from_le(bytemuck::pod_read_unaligned(&FILE[at..at + 2]));
    (entry as usize % CLASSES, i32::from(entry) >> CLASSES.ilog2())
}

/// A part of a text over which the sum climbs from nothing to a peak.
pub(super) struct Rise {
    /// From the first character that adds to the sum up to the last.
    pub span: Range<usize>,
    pub peak: i32,
}

/// The rises that reach `height`. U+FFFD counts as `?` here, although the gate stops at each for the sake of lost text.
pub(super) fn rises(text: &str, height: i32) -> Vec<Rise> {
    let (mut oddness, mut start, mut found) = (Oddness::new(), 0, Vec::<Rise>::new());
    walk(text, |block| {
        for (at, bytes) in block {
            start = if oddness.sum == 0 { at } else { start };
            oddness.add(Some(slot(bytes)).filter(|&slot| slot != 0xFFFD).unwrap_or(b'?'.into()));
            let rise = Rise { span: start..at, peak: oddness.sum };
            match found.last_mut().filter(|last| last.span.start == start) {
                Some(last) if rise.peak > last.peak => *last = rise,
                None if rise.peak >= height => found.push(rise),
                _ => {}
            }
        }
    });
    found
}

/// Whether it would be no surprise if the text were garbled, although it may not be worth a search on its own.
pub fn is_odd(text: &str) -> bool {
    let (mut oddness, mut peak) = (Oddness::new(), 0);
    walk(text, |block| {
        for (_, bytes) in block {
            oddness.add(slot(bytes));
            peak = peak.max(oddness.sum);
        }
    });
    peak >= ODD / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_walk_visits_the_same_characters_at_any_place_in_a_block() {
        for shift in 1..140 {
            let mut slots = Vec::new();
            walk(&("-".repeat(shift) + "é中a--bя😀"), |block| {
                slots.extend(block.map(|(_, bytes)| slot(bytes)));
            });
            let expected = "-é中abя".encode_utf16().chain([0xD81F, 0x0A]);
            assert_eq!(slots, expected.collect::<Vec<_>>(), "{shift}");
        }
    }
}
