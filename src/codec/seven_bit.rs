//! HZ (RFC 1843) and ISO-2022-KR (RFC 1557): EUC's two-byte codes without their high bits, between two shifts.
//!
//! Each line starts in ASCII, even if the one before it forgot to shift back.

use super::{
    CharBytes, Fault, Mode, UnitKind,
    family::Scheme,
    unit::{KindAndLen, cut_short, fault},
};

/// Says that SO will shift to Korean. It comes once, before any SO.
pub const KOREAN_HEADER: &[u8] = b"\x1B$)C";
pub const SHIFT_OUT: u8 = 0x0E;
pub const SHIFT_IN: u8 = 0x0F;

/// Reads a code of an EUC `scheme` whose high bits were dropped.
pub fn step_pair(bytes: &[u8], scheme: Scheme) -> KindAndLen {
    match *bytes {
        [lead @ b'!'..=b'~', trail @ b'!'..=b'~', ..] => match scheme.step(&[lead | 0x80, trail | 0x80]) {
            (UnitKind::Fault(_), _) => fault(Fault::Unmapped, 2),
            step => step,
        },
        [b'!'..=b'~', ..] => cut_short(1, 2),
        _ => fault(Fault::BadLead, 1),
    }
}

/// The code of `c` in an EUC `scheme` without its high bits, if it is in the main set.
pub fn encode_pair(c: char, scheme: Scheme) -> Option<CharBytes> {
    let code = scheme.web_code(c).filter(|code| matches!(**code, [0xA1..=0xFE, 0xA1..=0xFE]))?;
    Some(code.iter().map(|byte| byte & 0x7F).collect())
}

pub fn step_korean(bytes: &[u8], mode: Mode) -> (KindAndLen, Mode) {
    let shift = |to, len| ((UnitKind::Shift(to), len), to);
    match bytes[0] {
        SHIFT_OUT => shift(Mode::KOREAN, 1),
        SHIFT_IN => shift(Mode::INITIAL, 1),
        _ if bytes.starts_with(KOREAN_HEADER) => shift(mode, KOREAN_HEADER.len()),
        0x1B => (fault(Fault::UnknownEscape, 1), mode),
        _ => step_text(bytes, mode, Scheme::EucKr),
    }
}

pub fn step_hz(bytes: &[u8], mode: Mode) -> (KindAndLen, Mode) {
    let shift = |to, len| ((UnitKind::Shift(to), len), to);
    match (mode, bytes) {
        (Mode::INITIAL, [b'~', b'{', ..]) => shift(Mode::CHINESE, 2),
        (Mode::INITIAL, [b'~', b'~', ..]) => ((UnitKind::Char('~'), 2), mode),
        // The line goes on in the next.
        (Mode::INITIAL, [b'~', b'\n', ..]) => shift(mode, 2),
        (Mode::INITIAL, [b'~', b'\r', b'\n', ..]) => shift(mode, 3),
        (Mode::CHINESE, [b'~', b'}', ..]) => shift(Mode::INITIAL, 2),
        // Half a character took the shift's `~` for its other half.
        (Mode::CHINESE, [b'}', ..]) => (fault(Fault::BadLead, 1), Mode::INITIAL),
        (_, [b'~', ..]) => (fault(Fault::UnknownEscape, 1), mode),
        _ => step_text(bytes, mode, Scheme::Gb2312),
    }
}

fn step_text(bytes: &[u8], mode: Mode, scheme: Scheme) -> (KindAndLen, Mode) {
    let single = |byte: u8| (UnitKind::Char(byte.into()), 1);
    match (mode, bytes[0]) {
        (_, end @ (b'\n' | b'\r')) => (single(end), Mode::INITIAL),
        (Mode::INITIAL, byte @ ..0x80) | (Mode::KOREAN, byte @ b' ') => (single(byte), mode),
        (Mode::INITIAL, _) => (fault(Fault::BadLead, 1), mode),
        _ => (step_pair(bytes, scheme), mode),
    }
}

/// The mode that holds `c`, and its bytes there.
pub fn encode_korean(c: char) -> Option<(Mode, CharBytes)> {
    match c {
        '\x0E' | '\x0F' | '\x1B' => None,
        ..='\x7F' => Some((Mode::INITIAL, [c as u8].into_iter().collect())),
        _ => Some((Mode::KOREAN, encode_pair(c, Scheme::EucKr)?)),
    }
}

pub fn encode_hz(c: char) -> Option<(Mode, CharBytes)> {
    match c {
        ..='\x7F' => Some((Mode::INITIAL, std::iter::repeat_n(c as u8, 1 + usize::from(c == '~')).collect())),
        _ => Some((Mode::CHINESE, encode_pair(c, Scheme::Gb2312)?)),
    }
}
