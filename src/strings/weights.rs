//! What each pair of bytes says. `eval/fit/strings` fits the weights. Their file is read in place, and holds:
//!
//! | Part | Content |
//! |---|---|
//! | [`PAIRS`] entries of 4 signed bytes | for each [`Lane`], how much likelier the pair is in its text than in programs |
//! | [`PAIRS`] bytes | what the second byte costs after the first in programs, outside their strings |
//! | 128 rows of 128 bytes | the same inside their strings, and in English |

pub const PAIRS: usize = 1 << 16;
/// Weights are counted in these parts of a nat.
pub const PER_NAT: f32 = 4.0;
/// What a byte of noise costs, in nats.
pub const RANDOM_BYTE: f32 = 8.0 * std::f32::consts::LN_2;

const CODE: usize = 4 * PAIRS;
const ASCII: usize = CODE + PAIRS;

static FILE: &[u8; ASCII + 128 * 128] = include_bytes!("../../model/strings.bin");

/// Encodings whose text is sought together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Utf16Le,
    Utf16Be,
    /// UTF-8, and the CJK encodings.
    MultiByte,
    SingleByte,
}

impl Lane {
    pub const ALL: [Self; 4] = [Self::Utf16Le, Self::Utf16Be, Self::MultiByte, Self::SingleByte];
}

#[inline]
pub fn pair_index(pair: [u8; 2]) -> usize {
    u16::from_le_bytes(pair).into()
}

/// A pair's weight in each lane.
#[inline]
pub(super) fn lanes(pair: [u8; 2]) -> [i8; 4] {
    bytemuck::pod_read_unaligned(&FILE[4 * pair_index(pair)..][..4])
}

#[inline]
pub(super) fn code_cost(pair: [u8; 2]) -> u32 {
    FILE[CODE + pair_index(pair)].into()
}

#[inline]
pub(super) fn ascii_cost([first, second]: [u8; 2]) -> u32 {
    FILE[ASCII + 128 * usize::from(first & 0x7F) + usize::from(second & 0x7F)].into()
}

#[inline]
pub(super) fn nats(parts: u32) -> f32 {
    parts as f32 / PER_NAT
}
