//! The encodings in which a shift sets the meaning of the bytes after it.

use super::{
    Boundary, CharBytes, Mode, UnitKind,
    family::Shifting,
    iso2022_jp::{self, ESCAPE},
    seven_bit::{self, SHIFT_IN, SHIFT_OUT},
    unit::KindAndLen,
    utf7,
};
use crate::span::Offset;

impl Shifting {
    /// The next unit, and the mode after it.
    #[inline]
    pub fn step(self, bytes: &[u8], mode: Mode) -> (KindAndLen, Mode) {
        match self {
            Self::Iso2022Jp => {
                let step = iso2022_jp::step(bytes, mode);
                (step, if let UnitKind::Shift(to) = step.0 { to } else { mode })
            }
            Self::Iso2022Kr => seven_bit::step_korean(bytes, mode),
            Self::Hz => seven_bit::step_hz(bytes, mode),
            Self::Utf7 => utf7::step(bytes, mode),
        }
    }

    /// The mode after `c` is written in `mode`, and its bytes without any shift.
    pub fn encode(self, c: char, mode: Mode) -> Option<(Mode, CharBytes)> {
        match self {
            Self::Iso2022Jp => iso2022_jp::encode(c),
            Self::Iso2022Kr => seven_bit::encode_korean(c),
            Self::Hz => seven_bit::encode_hz(c),
            Self::Utf7 => Some(utf7::encode(c, mode)),
        }
    }

    /// How many bytes at the start are ASCII and start no shift.
    pub fn ascii_len(self, bytes: &[u8]) -> usize {
        let first_shift = |block: &[u8]| match self {
            Self::Iso2022Jp | Self::Iso2022Kr => memchr::memchr3(ESCAPE, SHIFT_OUT, SHIFT_IN, block),
            Self::Hz => memchr::memchr(b'~', block),
            Self::Utf7 => memchr::memchr(b'+', block),
        };
        // Block by block, so that neither search runs far past the other's answer.
        let mut len = 0;
        for block in bytes.chunks(1 << 10) {
            let plain = &block[..first_shift(block).unwrap_or(block.len())];
            let plain = encoding_rs::Encoding::ascii_valid_up_to(plain);
            len += plain;
            if plain < block.len() {
                break;
            }
        }
        len
    }

    /// A boundary at or before `offset`, if the bytes from `floor` on settle one.
    pub fn restart_point(self, bytes: &[u8], offset: usize, floor: usize) -> Option<Boundary> {
        let is_line_end =
            |at: usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let mode_after = |at: usize| match self {
            Self::Iso2022Kr if bytes[at] == SHIFT_OUT => Some(Mode::KOREAN),
            Self::Iso2022Kr => (bytes[at] == SHIFT_IN || is_line_end(at)).then_some(Mode::INITIAL),
            Self::Hz => (bytes[..=at].ends_with(b"~}") || is_line_end(at)).then_some(Mode::INITIAL),
            _ => utf7::digit(bytes[at]).is_none().then_some(Mode::INITIAL),
        };
        if self == Self::Iso2022Jp {
            return iso2022_jp::restart_point(bytes, offset, floor);
        }
        let mut places = (floor..offset).rev();
        let found = places.find_map(|at| Some(Boundary { mode: mode_after(at)?, offset: Offset(at + 1) }));
        found.or((floor == 0).then_some(Boundary::START))
    }
}
