//! UTF-7 (RFC 2152): ASCII, and after a `+`, UTF-16 in base64.
//!
//! A byte of base64 has six bits and a character sixteen, so two characters may share a byte. It goes to the unit
//! of the first, and the [`Mode`] carries its last bits over to the second. Units still tile the input.

use super::{
    CharBytes, Fault, Mode, UnitKind,
    unit::{KindAndLen, cut_short, fault, scalar},
};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub fn digit(byte: u8) -> Option<u8> {
    Some(match byte {
        b'A'..=b'Z' => byte - b'A',
        b'a'..=b'z' => byte - b'a' + 26,
        b'0'..=b'9' => byte - b'0' + 52,
        b'+' => 62,
        b'/' => 63,
        _ => return None,
    })
}

pub fn step(bytes: &[u8], mode: Mode) -> (KindAndLen, Mode) {
    let is_shifted = mode != Mode::INITIAL;
    let step = match *bytes {
        [first, ..] if is_shifted && digit(first).is_some() => return step_base64(bytes, mode),
        [b'-', ..] if is_shifted => (UnitKind::Shift(Mode::INITIAL), 1),
        [b'+', b'-', ..] => (UnitKind::Char('+'), 2),
        [b'+', next, ..] if digit(next).is_none() => fault(Fault::UnknownEscape, 1),
        [b'+', ..] => return ((UnitKind::Shift(Mode::BASE64), 1), Mode::BASE64),
        [byte @ ..0x80, ..] => (UnitKind::Char(byte.into()), 1),
        _ => fault(Fault::BadLead, 1),
    };
    (step, Mode::INITIAL)
}

fn step_base64(bytes: &[u8], mode: Mode) -> (KindAndLen, Mode) {
    let (first, len, after) = match code_unit(bytes, mode) {
        Ok(read) => read,
        Err(have) => return (cut_short(have, have + 1), Mode::BASE64),
    };
    let pair = (first & 0xFC00 == 0xD800).then(|| code_unit(&bytes[len..], after).ok()).flatten();
    let pair = pair.and_then(|(second, more, after)| {
        Some((char::decode_utf16([first, second]).next()?.ok()?.into(), len + more, after))
    });
    let (value, len, after) = pair.unwrap_or((first.into(), len, after));
    // Bits that no character takes up must be zeros.
    let drops_bits = after.carry.1 != 0 && bytes.get(len).is_some_and(|&next| digit(next).is_none());
    (if drops_bits { fault(Fault::SpareBits, len) } else { scalar(value, len) }, after)
}

/// The next sixteen bits, how many bytes complete them, and the mode after those. Else how many bytes there were.
fn code_unit(bytes: &[u8], mode: Mode) -> Result<(u16, usize, Mode), usize> {
    let (mut count, mut bits, mut len) = (mode.carry.0, u32::from(mode.carry.1), 0);
    while count < 16 {
        bits = bits << 6 | u32::from(bytes.get(len).copied().and_then(digit).ok_or(len)?);
        (count, len) = (count + 6, len + 1);
    }
    Ok(((bits >> (count - 16)) as u16, len, carrying(count - 16, bits)))
}

/// Base64 with the last `count` of `bits` left over.
fn carrying(count: u8, bits: u32) -> Mode {
    let mut mode = Mode::BASE64;
    mode.carry = (count, (bits & ((1 << count) - 1)) as u8);
    mode
}

/// The byte that holds the bits which a writer in `mode` still owes, if it does.
pub fn flush(mode: Mode) -> Option<u8> {
    let (count, bits) = mode.carry;
    (count > 0).then(|| DIGITS[usize::from(bits << (6 - count))])
}

/// The mode after `c`, and the bytes that it completes. Like Python, this leaves all the ASCII plain that it may.
pub fn encode(c: char, mode: Mode) -> (Mode, CharBytes) {
    match c {
        '+' => return (Mode::INITIAL, b"+-".iter().copied().collect()),
        '\t' | '\n' | '\r' | ' '..='}' if c != '\\' => {
            return (Mode::INITIAL, [c as u8].into_iter().collect());
        }
        _ => {}
    }
    let (mut count, mut bits, mut code) = (mode.carry.0, u32::from(mode.carry.1), CharBytes::new());
    for &mut unit in c.encode_utf16(&mut [0; 2]) {
        (count, bits) = (count + 16, bits << 16 | u32::from(unit));
        while count >= 6 {
            count -= 6;
            code.push(DIGITS[(bits >> count) as usize % 64]);
        }
    }
    (carrying(count, bits), code)
}
