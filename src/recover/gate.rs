//! The cheap test in front of the search: which lines look odd enough to be garbled.
//!
//! It keeps a running sum of the weights in [`shape`] that never falls below zero, so that a few odd
//! characters close together stand out from any amount of healthy text. ASCII is skipped by the block.

use std::sync::atomic::Ordering::Relaxed;

use wide::i8x16;

use super::shape::{self, Class, MOST_CLASSES, ODD, WEIGHTS};
use crate::span::{Offset, Span};

const BLOCK: usize = 64;
/// A block, and enough beyond it for the rest of a character that begins in it.
const REACH: usize = BLOCK + 3;

/// The lines of `utf8` that may hold mojibake or lost text, without their line feeds.
///
/// Invalid UTF-8 is tolerated, but says nothing.
pub fn suspects(utf8: &[u8]) -> impl Iterator<Item = Span> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let rest = utf8.get(from..)?;
        // The line feed after an odd character may be what tips the sum.
        let odd = first_odd(rest)?;
        let start = memchr::memrchr(b'\n', &rest[..odd]).map_or(0, |feed| feed + 1);
        let end = memchr::memchr(b'\n', &rest[odd..]).map_or(rest.len(), |feed| odd + feed);
        let line = Span::new(start, end).shifted(from);
        from = line.end + 1;
        Some(line)
    })
}

pub(super) fn is_odd(text: &str) -> bool {
    first_odd(text.as_bytes()).is_some()
}

/// The offset of the character at which the sum first reaches [`ODD`].
fn first_odd(bytes: &[u8]) -> Option<Offset> {
    let weights = &*WEIGHTS;
    let weight = |first: u8, second: u8| {
        i32::from(weights[usize::from(first) % MOST_CLASSES][usize::from(second) % MOST_CLASSES])
    };
    let (mut sum, mut previous, mut after_high) = (0i32, Class::Space as u8, 0);
    let mut padded = [b' '; REACH];
    for base in (0..bytes.len()).step_by(BLOCK) {
        let block = bytes[base..].first_chunk::<REACH>().unwrap_or_else(|| {
            padded = [b' '; REACH];
            padded[..bytes.len() - base].copy_from_slice(&bytes[base..]);
            &padded
        });
        let (high, continuation) = masks(block);
        // Every character outside ASCII, and the ASCII on either side of it.
        let before_high = u64::from(block[BLOCK] >> 7) << (BLOCK - 1);
        let mut starts = (high | high << 1 | high >> 1 | after_high | before_high) & !continuation;
        after_high = high >> (BLOCK - 1);
        while starts != 0 {
            let at = starts.trailing_zeros() as usize % BLOCK;
            starts &= starts - 1;
            let mut class = shape::slot(block[at], [block[at + 1], block[at + 2]]).load(Relaxed);
            let mut next = sum + weight(previous, class);
            if next >= ODD.into() {
                class = class_at(&block[at..]) as u8;
                next = sum + weight(previous, class);
                if next >= ODD.into() {
                    return Some((base + at).min(bytes.len() - 1));
                }
            }
            (sum, previous) = (next.max(0), class);
        }
    }
    None
}

/// One bit for each byte of the block that is outside ASCII, and one for each continuation byte.
#[inline]
fn masks(block: &[u8; REACH]) -> (u64, u64) {
    let lanes: [i8x16; 4] = bytemuck::pod_read_unaligned(&block[..BLOCK]);
    let bits = |lanes: [i8x16; 4]| {
        lanes.iter().rev().fold(0, |bits, lane| bits << 16 | u64::from(lane.to_bitmask()))
    };
    if (lanes[0] | lanes[1] | lanes[2] | lanes[3]).to_bitmask() == 0 {
        return (0, 0);
    }
    (bits(lanes), bits(lanes.map(|lane| lane.simd_lt(i8x16::splat(0xC0u8.cast_signed())))))
}

#[cold]
fn class_at(bytes: &[u8]) -> Class {
    let first = bytes[..4].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    first.map_or(Class::Neutral, Class::of)
}
