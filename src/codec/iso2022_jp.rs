//! ISO-2022-JP, where an escape sequence sets the meaning of the bytes after it.
//!
//! Unlike the WHATWG decoder, this one accepts two escapes in a row, so that joined files stay sound.

use super::{
    Boundary, CharBytes, Fault, Mode, UnitKind,
    family::Scheme,
    seven_bit::{encode_pair, step_pair},
    unit::{KindAndLen, fault},
};
use crate::span::Offset;

pub const ESCAPE: u8 = 0x1B;
const ESCAPE_LEN: usize = 3;
const FIRST_KATAKANA: u32 = 0xFF61;

fn is_graphic(byte: u8) -> bool {
    matches!(byte, 0x21..=0x7E)
}

pub fn shift(bytes: &[u8]) -> Option<Mode> {
    match bytes {
        [ESCAPE, b'(', b'B', ..] => Some(Mode::INITIAL),
        [ESCAPE, b'(', b'J', ..] => Some(Mode::ROMAN),
        [ESCAPE, b'(', b'I', ..] => Some(Mode::KATAKANA),
        [ESCAPE, b'$', b'@' | b'B', ..] => Some(Mode::JAPANESE),
        _ => None,
    }
}

#[inline]
pub fn step(bytes: &[u8], mode: Mode) -> KindAndLen {
    let single = |c| (UnitKind::Char(c), 1);
    match (mode, bytes[0]) {
        (_, ESCAPE) => {
            shift(bytes).map_or(fault(Fault::UnknownEscape, 1), |to| (UnitKind::Shift(to), ESCAPE_LEN))
        }
        (_, 0x0E | 0x0F | 0x80..) => fault(Fault::BadLead, 1),
        (Mode::ROMAN, b'\\') => single('¥'),
        (Mode::ROMAN, b'~') => single('‾'),
        (Mode::INITIAL | Mode::ROMAN, byte) => single(byte.into()),
        (Mode::KATAKANA, byte @ 0x21..=0x5F) => {
            super::unit::scalar(FIRST_KATAKANA + u32::from(byte - 0x21), 1)
        }
        (Mode::JAPANESE, _) => step_pair(bytes, Scheme::EucJp),
        _ => fault(Fault::BadLead, 1),
    }
}

/// A boundary at or before `offset`, if the bytes from `floor` on settle one: the last valid escape does.
pub fn restart_point(bytes: &[u8], offset: usize, floor: usize) -> Option<Boundary> {
    let escapes = memchr::memrchr_iter(ESCAPE, &bytes[floor..offset]).map(|at| floor + at);
    let Some((escape, mode)) = escapes.into_iter().find_map(|at| Some((at, shift(&bytes[at..])?))) else {
        return (floor == 0).then_some(Boundary::at(Offset(offset)));
    };
    let after = escape + ESCAPE_LEN;
    if offset < after {
        // The earlier mode may lie out of reach, and an escape reads the same in all of them.
        return Some(Boundary { offset: Offset(escape), mode });
    }
    let run = match mode {
        Mode::JAPANESE => bytes[after..offset].iter().rev().take_while(|&&byte| is_graphic(byte)).count(),
        _ => 0,
    };
    Some(Boundary { offset: Offset(offset - run % 2), mode })
}

/// The mode that holds `c`, and its bytes there.
pub fn encode(c: char) -> Option<(Mode, CharBytes)> {
    let (mode, byte) = match c {
        '\x0E' | '\x0F' | '\x1B' => return None,
        ..='\x7F' => (Mode::INITIAL, c as u8),
        '¥' => (Mode::ROMAN, b'\\'),
        '‾' => (Mode::ROMAN, b'~'),
        '\u{FF61}'..='\u{FF9F}' => (Mode::KATAKANA, (u32::from(c) - FIRST_KATAKANA) as u8 + 0x21),
        _ => return Some((Mode::JAPANESE, encode_pair(c, Scheme::EucJp)?)),
    };
    Some((mode, [byte].into_iter().collect()))
}
