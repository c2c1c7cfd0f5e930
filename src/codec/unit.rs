//! What a run of bytes turns out to be.

use std::fmt;

use arrayvec::ArrayVec;

use super::{Encoding, Mode};
use crate::span::{Offset, Span};

/// One character's bytes. The longest are ISO-2022-JP's and UTF-7's, with a shift at each end.
pub type CharBytes = ArrayVec<u8, 8>;

/// A character, a shift or a fault, and the bytes that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub span: Span,
    pub kind: UnitKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    Char(char),
    /// A letter and its accent, which a few codes of Big5 and JIS X 0213 give together.
    Pair(char, char),
    Shift(Mode),
    Fault(Fault),
}

impl Unit {
    /// The unit's character; for a pair, its first.
    pub fn char(self) -> Option<char> {
        match self.kind {
            UnitKind::Char(c) | UnitKind::Pair(c, _) => Some(c),
            UnitKind::Shift(_) | UnitKind::Fault(_) => None,
        }
    }

    /// The unit's text: none, one or two characters.
    pub fn chars(self) -> impl Iterator<Item = char> {
        let accent = if let UnitKind::Pair(_, accent) = self.kind { Some(accent) } else { None };
        self.char().into_iter().chain(accent)
    }

    pub fn fault(self) -> Option<Fault> {
        if let UnitKind::Fault(fault) = self.kind { Some(fault) } else { None }
    }
}

/// The start of a unit, with all the state that decoding needs to go on from there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Boundary {
    pub offset: Offset,
    pub mode: Mode,
}

impl Boundary {
    pub const START: Self = Self::at(Offset::START);

    /// A boundary outside any shift.
    pub const fn at(offset: Offset) -> Self {
        Self { offset, mode: Mode::INITIAL }
    }
}

/// Why bytes are no character. `Display` gives the reason in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    CutShort {
        have: u8,
        need: u8,
    },
    /// A longer spelling of this value than UTF-8 allows.
    Overlong(u32),
    Surrogate(u16),
    StrayContinuation,
    PastUnicode(u32),
    BadTrail(u8),
    /// A byte that starts no character in this encoding or mode.
    BadLead,
    Unmapped,
    UnknownEscape,
    /// UTF-7's base64 ends in bits that are not zeros and make no character.
    SpareBits,
    /// A character that only the wider relative of this encoding has.
    Outside {
        reading: char,
        needs: Encoding,
    },
}

impl Fault {
    /// The kind of fault in two or three words.
    pub fn label(self) -> &'static str {
        match self {
            Self::CutShort { .. } => "cut short",
            Self::Overlong(_) => "overlong",
            Self::Surrogate(_) => "surrogate",
            Self::StrayContinuation => "stray continuation",
            Self::PastUnicode(_) => "past U+10FFFF",
            Self::BadTrail(_) => "bad trail byte",
            Self::BadLead => "bad lead byte",
            Self::Unmapped => "unmapped",
            Self::UnknownEscape => "unknown escape",
            Self::SpareBits => "spare bits",
            Self::Outside { .. } => "outside the set",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.label())?;
        match *self {
            Self::CutShort { have, need } => write!(f, "only {have} of the character's {need} bytes"),
            Self::Overlong(value) => write!(f, "U+{value:04X} in more bytes than it needs"),
            Self::Surrogate(half) => write!(f, "U+{half:04X} is half of a UTF-16 pair, not a character"),
            Self::StrayContinuation => f.write_str("no lead byte comes before it"),
            Self::PastUnicode(value) => write!(f, "0x{value:X} is beyond the last code point"),
            Self::BadTrail(byte) => write!(f, "{byte:02X} cannot follow this lead byte"),
            Self::BadLead => f.write_str("no character starts with this byte"),
            Self::Unmapped => f.write_str("no character has this code"),
            Self::UnknownEscape => f.write_str("the bytes after it make no known shift"),
            Self::SpareBits => f.write_str("the base64 ends inside a character"),
            Self::Outside { reading, needs } => write!(f, "U+{:04X} needs {needs}", u32::from(reading)),
        }
    }
}

/// A unit's kind and its length in bytes.
pub(super) type KindAndLen = (UnitKind, usize);

pub(super) fn fault(fault: Fault, len: usize) -> KindAndLen {
    (UnitKind::Fault(fault), len)
}

pub(super) fn cut_short(have: usize, need: usize) -> KindAndLen {
    fault(Fault::CutShort { have: have as u8, need: need as u8 }, have)
}

/// The unit for a number that a Unicode encoding form spells in `len` bytes.
#[inline]
pub(super) fn scalar(value: u32, len: usize) -> KindAndLen {
    match char::from_u32(value) {
        Some(c) => (UnitKind::Char(c), len),
        None => fault(u16::try_from(value).map_or(Fault::PastUnicode(value), Fault::Surrogate), len),
    }
}

/// The first character that encoding_rs reads in a short, whole code.
pub(super) fn with_encoding_rs(encoding: &'static encoding_rs::Encoding, code: &[u8]) -> Option<char> {
    let mut text = [0; 4];
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (result, _, len) = decoder.decode_to_utf16_without_replacement(code, &mut text, true);
    let first = char::decode_utf16(text[..len].iter().copied()).next()?.ok();
    first.filter(|_| result == encoding_rs::DecoderResult::InputEmpty)
}
