//! A sound part of a file as text, with the way back from places in the text to places in the file.

use std::{borrow::Cow, ops::Range};

use crate::{
    codec::{Boundary, Encoding, Mode, Units},
    span::{Offset, Span},
};

pub struct Passage<'a> {
    pub text: Cow<'a, str>,
    /// The units, where the text is not the bytes themselves.
    units: Option<Units<'a>>,
    start: Offset,
}

impl<'a> Passage<'a> {
    /// The text from `start` to the end of `bytes`, with U+FFFD for any fault.
    pub fn new(bytes: &'a [u8], encoding: Encoding, start: Boundary) -> Self {
        let own = start.offset.rest(bytes);
        let is_verbatim = encoding == Encoding::UTF_8 || (encoding.is_ascii_compatible() && own.is_ascii());
        if is_verbatim && let Ok(text) = simdutf8::basic::from_utf8(own) {
            return Self::verbatim(text, start.offset);
        }
        let units = encoding.units_from(bytes, start);
        let sound = (start.mode == Mode::INITIAL).then(|| encoding.decode(own)).flatten();
        Self {
            text: sound.unwrap_or_else(|| units.clone().into_text()).into(),
            units: Some(units),
            start: start.offset,
        }
    }

    pub fn verbatim(text: &'a str, start: Offset) -> Self {
        Self { text: text.into(), units: None, start }
    }

    /// Turns ranges of the text into spans of the file. They must come in rising order.
    pub fn placer(&self) -> impl FnMut(Range<usize>) -> Span {
        let start = self.start;
        let mut units = self.units.clone().map(Iterator::peekable);
        let (mut text_offset, mut end) = (0, start);
        move |in_text| {
            let Some(units) = &mut units else { return Span::within(start, in_text) };
            let mut placed_start = None;
            while let Some(unit) = units.next_if(|_| text_offset < in_text.end) {
                let len = if unit.fault().is_some() {
                    '\u{FFFD}'.len_utf8()
                } else {
                    unit.chars().map(char::len_utf8).sum()
                };
                if len > 0 && text_offset >= in_text.start {
                    placed_start.get_or_insert(unit.span.start);
                }
                (text_offset, end) = (text_offset + len, unit.span.end);
            }
            Span::new(placed_start.unwrap_or(end), end)
        }
    }
}
