//! From escapes to text: finding the charset of escaped bytes, and joining surrogate pairs.

use std::ops::Range;

use super::escape::{Escape, Peeled, Value};
use crate::{
    codec::{Encoding, UnitKind, shifts_out},
    detect::{self, Hints},
    language::char_cost,
    recover::judge::plausibility,
};

/// Stands in the byte stream for text that is no byte. No encoding takes it as a trail byte.
const GAP: u8 = b'\n';

/// The input as one stream of bytes. Bare ASCII is part of it, because encoders leave trail bytes
/// such as the `e` of Shift_JIS `%83e` unescaped.
#[derive(Default)]
struct ByteStream {
    bytes: Vec<u8>,
    cells: Vec<ByteOrigin>,
}

/// Where one byte of the stream came from.
enum ByteOrigin {
    Typed(Range<usize>),
    Text(String),
}

impl ByteStream {
    fn push(&mut self, byte: u8, cell: ByteOrigin) {
        self.bytes.push(byte);
        self.cells.push(cell);
    }

    fn push_literal(&mut self, text: &str, span: &Range<usize>) {
        for (at, c) in text[span.clone()].char_indices() {
            match u8::try_from(c) {
                Ok(byte) if byte.is_ascii() => {
                    self.push(byte, ByteOrigin::Typed(span.start + at..span.start + at + 1));
                }
                _ => self.push(GAP, ByteOrigin::Text(c.into())),
            }
        }
    }

    fn new(text: &str, escapes: &[Escape]) -> Self {
        let mut stream = Self::default();
        let mut end = 0;
        let mut escapes = escapes.iter().peekable();
        while let Some(escape) = escapes.next() {
            stream.push_literal(text, &(end..escape.span.start));
            end = escape.span.end;
            match &escape.value {
                Value::Byte(byte) => stream.push(*byte, ByteOrigin::Typed(escape.span.clone())),
                Value::Text(value) => stream.push(GAP, ByteOrigin::Text(value.clone())),
                Value::Code(code) => {
                    let pair = escapes.next_if_map(|next| match next.value {
                        Value::Code(low) if next.span.start == end => {
                            join_surrogates(*code, low).map(|c| (c, next.span.end)).ok_or(next)
                        }
                        _ => Err(next),
                    });
                    end = pair.map_or(end, |(_, end)| end);
                    let value = pair.map(|(c, _)| c).or(char::from_u32(*code));
                    let value = value.map_or_else(|| text[escape.span.clone()].into(), String::from);
                    stream.push(GAP, ByteOrigin::Text(value));
                }
            }
        }
        stream.push_literal(text, &(end..text.len()));
        stream
    }

    /// Bytes that are no character in `charset` stay as they were typed.
    fn decode(&self, text: &str, charset: Encoding) -> String {
        let mut decoded = String::new();
        for unit in charset.units(&self.bytes) {
            match (unit.kind, &self.cells[unit.span.range()]) {
                (UnitKind::Fault(_), cells) | (_, cells @ [ByteOrigin::Text(_)]) => {
                    decoded.extend(cells.iter().map(|cell| match cell {
                        ByteOrigin::Typed(span) => &text[span.clone()],
                        ByteOrigin::Text(value) => value,
                    }));
                }
                (UnitKind::Char(c), _) => decoded.push(c),
                (UnitKind::Pair(first, second), _) => decoded.extend([first, second]),
                (UnitKind::Shift(_), _) => {}
            }
        }
        decoded
    }
}

fn join_surrogates(high: u32, low: u32) -> Option<char> {
    let units = [u16::try_from(high).ok()?, u16::try_from(low).ok()?];
    char::decode_utf16(units).next()?.ok().filter(|c| c.len_utf16() == 2)
}

/// The charsets that escaped bytes may be in, with their confidences: the best first, and never none.
pub(super) fn charsets_of(bytes: &[u8], hints: &Hints) -> Vec<(Encoding, f32)> {
    if let Some(named) = hints.encoding.filter(|named| named.code_unit_len() == 1) {
        return vec![(named, 1.0)];
    }
    let is_utf8 = match str::from_utf8(bytes) {
        Ok(_) => shifts_out(bytes).next().is_none(),
        // Logs and address bars cut long URLs short, often inside a character.
        Err(error) => {
            let (whole, cut) = bytes.split_at(error.valid_up_to());
            let looks_it = whole.iter().any(|&byte| byte >= 0xE0) || (whole.is_ascii() && cut.len() > 1);
            error.error_len().is_none() && looks_it
        }
    };
    let candidates =
        if is_utf8 && hints.only.is_empty() { Vec::new() } else { detect::glance(bytes, hints).candidates };
    let mut ranked: Vec<_> =
        candidates.iter().map(|candidate| (candidate.encoding, candidate.confidence)).collect();
    ranked.retain(|(encoding, _)| encoding.is_ascii_compatible() || encoding.has_shifts());
    if ranked.is_empty() { vec![(Encoding::UTF_8, 1.0)] } else { ranked }
}

/// Whether a reading is clearly likelier than what was typed. Those that chance makes have rare characters.
pub(super) fn is_likelier(reading: &str, typed: &str, hints: &Hints) -> bool {
    /// In nats.
    const RARE: f32 = 13.0;
    const MARGIN: f32 = 5.0;
    let rarity: f32 = reading.chars().map(|c| (char_cost(c) - RARE).max(0.0)).sum();
    plausibility(reading, hints) - rarity > plausibility(typed, hints) + MARGIN
}

/// Bytes as text in any encoding, UTF-16 included. `None` if they are none.
pub(super) fn of_bytes(layer: &'static str, bytes: Vec<u8>, hints: &Hints) -> Option<Peeled> {
    let mut other_charsets = if bytes.contains(&0) || Encoding::for_bom(&bytes).is_some() {
        let detection = detect::glance(&bytes, hints);
        vec![(hints.encoding.or(detection.encoding)?, detection.confidence)]
    } else {
        charsets_of(&bytes, hints)
    };
    let (charset, confidence) = other_charsets.remove(0);
    let text = charset.decode(&bytes)?;
    let charset = (text.as_bytes() != bytes || !text.is_ascii()).then_some(charset);
    Some(Peeled { layer, text, bytes, charset, confidence, other_charsets, ..Peeled::default() })
}

/// The bytes that a text with only bytes among its escapes stands for.
pub(super) fn bytes_of(text: &str, escapes: &[Escape]) -> Vec<u8> {
    ByteStream::new(text, escapes).bytes
}

/// Replaces `escapes`, which are in order and do not overlap.
pub(super) fn resolve(layer: &'static str, text: &str, escapes: &[Escape], hints: &Hints) -> Peeled {
    let stream = ByteStream::new(text, escapes);
    let mut other_charsets = charsets_of(&stream.bytes, hints);
    let (charset, confidence) = other_charsets.remove(0);
    let mut bytes = Vec::new();
    for unit in charset.units(&stream.bytes) {
        let is_escape = |cell: &ByteOrigin| matches!(cell, ByteOrigin::Typed(span) if span.len() > 1);
        if stream.cells[unit.span.range()].iter().any(is_escape) {
            bytes.extend(unit.span.of(&stream.bytes));
        }
    }
    Peeled {
        layer,
        text: stream.decode(text, charset),
        charset: (!bytes.is_ascii() || charset.has_shifts()).then_some(charset),
        bytes,
        confidence,
        other_charsets,
        has_leftovers: charset.first_fault(&stream.bytes).is_some(),
        ..Peeled::default()
    }
}
