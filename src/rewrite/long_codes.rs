//! A small cache for the four-byte characters that have no key in a table: emoji, and most of gb18030.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::buffer::Buffer;

const SLOT_BITS: u32 = 12;

/// Each slot holds a code in its low half, then the code's length in a byte, then a tag; 0 while empty.
pub struct LongCodes(Box<[AtomicU64]>);

impl LongCodes {
    pub fn new() -> Self {
        Self((0..1 << SLOT_BITS).map(|_| AtomicU64::new(0)).collect())
    }

    /// `code` is one to four bytes long.
    pub fn learn(&self, character: [u8; 4], code: &[u8]) {
        let (slot, tag) = self.place(character);
        let mut entry = (tag << 40).to_le_bytes();
        entry[..code.len()].copy_from_slice(code);
        entry[4] = code.len() as u8;
        slot.store(u64::from_le_bytes(entry), Relaxed);
    }

    /// Transcodes for as long as the characters are in the cache, and gives the count of bytes read.
    pub fn run(&self, input: &[u8], out: &mut Buffer) -> usize {
        let mut read = 0;
        for &character in input.as_chunks().0 {
            let (slot, tag) = self.place(character);
            let entry = slot.load(Relaxed);
            if entry == 0 || entry >> 40 != tag {
                break;
            }
            out.window()[..4].copy_from_slice(&(entry as u32).to_le_bytes());
            out.advance(usize::from((entry >> 32) as u8));
            read += 4;
        }
        read
    }

    /// Multiplying by an odd number loses nothing, so the slot and the tag together name the character.
    fn place(&self, character: [u8; 4]) -> (&AtomicU64, u64) {
        let mixed = u32::from_be_bytes(character).wrapping_mul(0x9E37_79B1);
        (&self.0[(mixed >> (u32::BITS - SLOT_BITS)) as usize], u64::from(mixed & (u32::MAX >> SLOT_BITS)))
    }
}
