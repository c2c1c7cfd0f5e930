//! UTF-8, with a reason for each fault.
//!
//! A lead byte takes the continuation bytes that it asks for before its value is judged, so `ED A0 80` is one
//! surrogate and not three bad bytes.

use super::{
    Fault, UnitKind,
    unit::{KindAndLen, cut_short, fault, scalar},
};

const SMALLEST_VALUE: [u32; 5] = [0, 0, 0x80, 0x800, 0x1_0000];

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

#[inline]
pub fn step(bytes: &[u8]) -> KindAndLen {
    let lead = bytes[0];
    let need = match lead.leading_ones() as usize {
        0 => return (UnitKind::Char(lead.into()), 1),
        1 => return fault(Fault::StrayContinuation, 1),
        need @ 2..=4 => need,
        _ => return fault(Fault::BadLead, 1),
    };
    let mut value = u32::from(lead & (0x7F >> need));
    for have in 1..need {
        match bytes.get(have) {
            Some(&byte) if is_continuation(byte) => value = value << 6 | u32::from(byte & 0x3F),
            _ if have == 1 && !(0xC2..=0xF4).contains(&lead) => return fault(Fault::BadLead, 1),
            _ => return cut_short(have, need),
        }
    }
    if value < SMALLEST_VALUE[need] { fault(Fault::Overlong(value), need) } else { scalar(value, need) }
}

/// The character at the start, if it is spelt as CESU-8 and Java do: two surrogates of three bytes each.
pub fn cesu8_pair(bytes: &[u8]) -> Option<char> {
    let half = |at: usize| match step(bytes.get(at..at + 3)?) {
        (UnitKind::Fault(Fault::Surrogate(half)), 3) => Some(half),
        _ => None,
    };
    char::decode_utf16([half(0)?, half(3)?]).next()?.ok()
}

/// How many bytes at the start are whole characters.
pub fn sound_prefix(bytes: &[u8]) -> usize {
    simdutf8::compat::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len)
}

/// A boundary at most three bytes before `offset`.
pub fn restart_point(bytes: &[u8], offset: usize) -> usize {
    (offset.saturating_sub(3)..=offset).rfind(|&at| !is_continuation(bytes[at])).unwrap_or(offset)
}
