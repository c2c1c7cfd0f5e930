//! Garbled bytes with the text that they should be, matched up character by character.

use std::sync::OnceLock;

use crate::{
    codec::{Boundary, Encoding, Mode, Unit, UnitKind},
    span::{Offset, Span},
};

/// The most characters that a misreading runs together. UTF-8 read as GBK makes three of every two.
const LONGEST_GROUP: usize = 6;

#[derive(Debug)]
pub struct Mend {
    pub span: Span,
    pub text: String,
    /// What the text was written in and then read as, in the order that it happened.
    pub misreadings: Vec<(Encoding, Encoding)>,
    /// The encoding that the garbled text was saved in.
    encoding: Encoding,
    /// Worked out only for what comes on screen.
    alignment: OnceLock<Alignment>,
}

#[derive(Debug, Default)]
struct Alignment {
    units: Vec<Unit>,
    /// The spans whose garbled text is exactly what the misreadings make of their units.
    groups: Vec<Span>,
}

/// One misreading, as it befell a few characters.
pub struct Mishap {
    pub writer: Encoding,
    pub bytes: Vec<u8>,
    pub reader: Encoding,
    pub text: String,
}

impl Mend {
    pub fn new(span: Span, encoding: Encoding, text: String, misreadings: Vec<(Encoding, Encoding)>) -> Self {
        Self { span, text, misreadings, encoding, alignment: OnceLock::new() }
    }

    /// The mended characters, each over the bytes that it became. Together they cover the span.
    pub fn units(&self, bytes: &[u8]) -> &[Unit] {
        &self.alignment(bytes).units
    }

    /// The bytes around `offset` that came from the same few characters, and those characters.
    pub fn group_at(&self, bytes: &[u8], offset: Offset) -> Option<(Span, String)> {
        let Alignment { units, groups } = self.alignment(bytes);
        let group = *groups.iter().find(|group| group.contains(offset))?;
        let inside = units.iter().filter(|unit| group.contains(unit.span.start));
        Some((group, inside.filter_map(|unit| unit.char()).collect()))
    }

    /// What the misreadings do to `text`. A byte that a code page lacks is taken to have passed as a control.
    pub fn replay(&self, text: &str) -> Option<Vec<Mishap>> {
        let mut mishaps: Vec<Mishap> = Vec::new();
        for &(writer, reader) in &self.misreadings {
            let bytes = writer.encode(mishaps.last().map_or(text, |last| &last.text)).ok()?;
            let passed = |unit: Unit| match unit.span.of(&bytes) {
                &[byte] if reader.is_single_byte() => char::from(byte),
                _ => char::REPLACEMENT_CHARACTER,
            };
            let text = reader.units(&bytes).map(|unit| unit.char().unwrap_or_else(|| passed(unit))).collect();
            mishaps.push(Mishap { writer, bytes, reader, text });
        }
        Some(mishaps)
    }

    fn alignment(&self, bytes: &[u8]) -> &Alignment {
        self.alignment.get_or_init(|| self.align(bytes))
    }

    fn align(&self, bytes: &[u8]) -> Alignment {
        let Span { start, end } = self.span;
        let from = if self.encoding.has_shifts() {
            self.encoding.boundary_at(bytes, start)
        } else {
            Boundary::at(start)
        };
        let garbled: Vec<Unit> =
            self.encoding.units_from(end.before(bytes), from).filter(|unit| unit.char().is_some()).collect();
        let garbled = if self.text.contains('\\') { garbled } else { unescaped(&garbled) };
        let mended: Vec<char> = self.text.chars().collect();
        let (mut garbled, mut mended, mut at) = (&garbled[..], &mended[..], start);
        let mut alignment = Alignment::default();
        while !mended.is_empty() {
            let (count, garbled_count, is_exact) = self.next_group(mended, garbled);
            let (group, rest) = mended.split_at(count);
            (mended, garbled) = (rest, &garbled[garbled_count.min(garbled.len())..]);
            let next = garbled.first().filter(|_| !mended.is_empty()).map_or(end, |unit| unit.span.start);
            let edge = |index: usize| at + (next - at) * index / count;
            let units = (group.iter().enumerate()).map(|(index, &c)| Unit {
                span: Span::new(edge(index), edge(index + 1)),
                kind: UnitKind::Char(c),
            });
            alignment.units.extend(units.filter(|unit| !unit.span.is_empty()));
            alignment.groups.extend(is_exact.then_some(Span::new(at, next)));
            at = next;
        }
        if alignment.units.is_empty() {
            // What is only removed, as ï»¿ is, reads like a shift: bytes with no text.
            alignment.units.push(Unit { span: self.span, kind: UnitKind::Shift(Mode::INITIAL) });
        }
        alignment
    }

    /// How many mended and garbled characters belong together, and whether the replay confirms it.
    fn next_group(&self, mended: &[char], garbled: &[Unit]) -> (usize, usize, bool) {
        let replayed = |count: usize| Some(self.replay(&String::from_iter(&mended[..count]))?.pop()?.text);
        let exact = (1..=LONGEST_GROUP.min(mended.len())).find_map(|count| {
            let text = replayed(count)?;
            let len = text.chars().count();
            text.chars()
                .eq(garbled.iter().take(len).filter_map(|unit| unit.char()))
                .then_some((count, len, true))
        });
        exact.unwrap_or_else(|| (1, replayed(1).map_or(1, |text| text.chars().count()), false))
    }
}

/// In a JSON or SQL string, `\u00C3` and `\'` are each one character.
fn unescaped(mut units: &[Unit]) -> Vec<Unit> {
    std::iter::from_fn(|| {
        let text = |range| {
            units.get(range).into_iter().flatten().filter_map(|unit: &Unit| unit.char()).collect::<String>()
        };
        let (len, kind) = match units {
            [first, second, ..] if first.char() == Some('\\') => {
                let code = u32::from_str_radix(&text(2..6), 16).ok().filter(|_| second.char() == Some('u'));
                code.and_then(char::from_u32).map_or((2, second.kind), |c| (6, UnitKind::Char(c)))
            }
            _ => (1, units.first()?.kind),
        };
        let escape = units.split_off(..len)?;
        Some(Unit { span: Span::new(escape[0].span.start, escape[len - 1].span.end), kind })
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(garbled: &str, text: &str, misreadings: &[(Encoding, Encoding)]) -> Vec<usize> {
        let mend = Mend::new(Span::first(garbled.len()), Encoding::UTF_8, text.into(), misreadings.to_vec());
        mend.units(garbled.as_bytes()).iter().map(|unit| unit.span.len()).collect()
    }

    #[test]
    fn each_character_lies_over_the_bytes_that_it_became() {
        let western = (Encoding::UTF_8, Encoding::WINDOWS_1252);
        assert_eq!(lengths("Ã§aâ‚¬", "ça€", &[western]), [4, 1, 7]);
        assert_eq!(lengths("ÃƒÂ©a", "éa", &[western, western]), [8, 1]);
        assert_eq!(lengths("Ã b", "àb", &[western]), [3, 1], "its A0 became a space");
        assert_eq!(lengths("浣犲ソa", "你好a", &[(Encoding::UTF_8, Encoding::GBK)]), [4, 5, 1]);
        assert_eq!(lengths(r"l\'\u00c3\u00a9t", "l'ét", &[western]), [1, 2, 12, 1]);
        assert_eq!(lengths("ï»¿", "", &[western]), [6]);
    }
}
