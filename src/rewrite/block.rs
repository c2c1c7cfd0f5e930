//! Finding the characters in 64 bytes at once, and the key of each in a transcoding table.

use wide::u8x16;

/// Input is taken this many bytes at a time, one for each bit of a mask.
pub const BLOCK: usize = 64;

/// A block and as much again, so that a read of fixed length may start anywhere in it.
pub type Block = [u8; 2 * BLOCK];

/// The key of every character above the BMP. It is a surrogate, so no entry ever has it.
pub const NO_KEY: u16 = 0xD800;

/// Where the characters of a block start. The caller knows how many there are.
pub trait Starts: Copy {
    fn take(&mut self) -> usize;
}

#[derive(Clone, Copy)]
pub struct EveryNth<const N: usize>(pub usize);

impl<const N: usize> Starts for EveryNth<N> {
    fn take(&mut self) -> usize {
        self.0 += N;
        (self.0 - N) % BLOCK
    }
}

#[derive(Clone, Copy)]
pub struct SetBits(pub u64);

impl Starts for SetBits {
    fn take(&mut self) -> usize {
        let at = self.0.trailing_zeros() as usize;
        self.0 &= self.0.wrapping_sub(1);
        at
    }
}

pub fn padded(bytes: &[u8]) -> Block {
    let mut block = [0; _];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

/// A bit for each byte of the block that passes `test`, the first byte's lowest.
pub fn mask(block: &Block, test: impl Fn(u8) -> bool) -> u64 {
    let lanes = block[..BLOCK].as_chunks::<16>().0.iter().rev();
    lanes.fold(0, |bits, lane| {
        let marks = std::array::from_fn(|index| if test(lane[index]) { 0xFF } else { 0 });
        bits << 16 | u64::from(u8x16::from_array(marks).to_bitmask())
    })
}

pub const fn is_lead(byte: u8, kana: bool) -> bool {
    byte >= 0x80 && !(kana && matches!(byte, 0xA0..=0xDF))
}

/// The character starts, and the length up to the next block's first, given the bytes that look like leads.
///
/// In a run of such bytes every second one is a trail. A subtraction carries the parity of each run's
/// start along the run, as simdjson does to find escaped backslashes.
pub const fn after_leads(seeming: u64) -> (u64, usize) {
    const ODD: u64 = 0xAAAA_AAAA_AAAA_AAAA;
    let leads = ((seeming << 1 | ODD).wrapping_sub(seeming) ^ ODD) & seeming;
    (!(leads << 1), BLOCK + (leads >> 63) as usize)
}

/// A one-byte character's key includes the byte after it, which is cheaper than masking that off.
pub fn pair_key(block: &Block, at: usize) -> u16 {
    u16::from_be_bytes([block[at], block[at + 1]])
}

pub fn swapped_pair_key(block: &Block, at: usize) -> u16 {
    pair_key(block, at).swap_bytes()
}

pub fn utf32_key(block: &Block, at: usize, big_endian: bool) -> u16 {
    let unit = [block[at], block[at + 1], block[at + 2], block[at + 3]];
    u16::try_from(if big_endian { u32::from_be_bytes(unit) } else { u32::from_le_bytes(unit) })
        .unwrap_or(NO_KEY)
}

/// The code point.
pub fn utf8_key(block: &Block, at: usize) -> u16 {
    /// For each lead byte: its own bits in place, and how many of the next twelve are not its character's.
    static LEADS: [(u16, u16); 256] = {
        let mut leads = [(NO_KEY, 12); 256];
        let mut byte = 0;
        while byte < 0xF0 {
            leads[byte as usize] = match byte {
                ..0x80 => (byte, 12),
                0x80..0xE0 => ((byte & 0x1F) << 6, 6),
                _ => ((byte & 0x0F) << 12, 0),
            };
            byte += 1;
        }
        leads
    };
    let (high, unused) = LEADS[usize::from(block[at])];
    let low = u32::from(block[at + 1] & 0x3F) << 6 | u32::from(block[at + 2] & 0x3F);
    high | (low >> unused) as u16
}
