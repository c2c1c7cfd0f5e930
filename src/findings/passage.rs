//! A sound part of a file as text, with the way back from places in the text to places in the file.

use std::{borrow::Cow, ops::Range};

use itertools::Itertools;

use crate::{
    analysis::{Analysis, Chunk},
    codec::{Boundary, Encoding, Mode, Units},
    readers::{Escaping, sql::SqlDialect},
    span::{Offset, Span},
};

pub struct Passage<'a> {
    /// With the escapes of its strings undone, where the reader's are known.
    pub text: Cow<'a, str>,
    pub start: Offset,
    /// The units, where the text is not the bytes themselves.
    units: Option<Units<'a>>,
    escaping: Escaping,
    escaped: Option<Escaped<'a>>,
}

struct Escaped<'a> {
    /// The text as the file spells it.
    spelling: Cow<'a, str>,
    /// Where each escape ends in the passage's text, and in the spelling.
    ends: Vec<(usize, usize)>,
}

/// Shows `visit` the passages of a chunk's main encoding that are not plain ASCII.
pub fn each_in(file: &Analysis, chunk: &Chunk, mut visit: impl FnMut(&Passage)) {
    let (bytes, encoding) = (file.bytes(), file.encoding);
    let escaping = match file.reader.escaping {
        Escaping::MySql if SqlDialect::of(bytes) == SqlDialect::Standard => Escaping::Opaque,
        own => own,
    };
    let is_plain = |text: &[u8]| {
        encoding.is_ascii_compatible()
            && text.is_ascii()
            && (escaping != Escaping::Unicode || memchr::memmem::find(text, br"\u").is_none())
    };
    // A repair must not reach across raw data, or it would write the blanks.
    let blanks: Vec<_> = file.blanks(chunk.span).collect();
    if let Some(text) = chunk.plain.filter(|_| blanks.is_empty()) {
        if !is_plain(text.as_bytes()) {
            visit(&Passage::verbatim(text, chunk.span.start).unescaped(escaping));
        }
        return;
    }
    for stretch in chunk.stretches.iter().filter(|it| file.is_main(it) && !is_plain(it.span.of(bytes))) {
        let (mut from, end) = (chunk.start_of(stretch, encoding), stretch.span.end);
        let blanks = blanks[blanks.partition_point(|blank| blank.end <= from.offset)..]
            .iter()
            .take_while(|blank| blank.start < end);
        let blanks = blanks.map(|blank| Span::new(blank.start.max(stretch.span.start), blank.end.min(end)));
        let faults = encoding.units_from(end.before(bytes), from).faults();
        for gap in faults.map(|fault| fault.span).merge(blanks).chain([Span::at(end, 0)]) {
            if from.offset < gap.start && !is_plain(Span::new(from.offset, gap.start).of(bytes)) {
                visit(&Passage::new(gap.start.before(bytes), encoding, from).unescaped(escaping));
            }
            // A fault may lie inside a blank.
            from = encoding.resume(end.before(bytes), from, gap.end.max(from.offset));
        }
    }
}

impl<'a> Passage<'a> {
    /// The text from `start` to the end of `bytes`, with U+FFFD for any fault.
    pub fn new(bytes: &'a [u8], encoding: Encoding, start: Boundary) -> Self {
        let own = start.offset.rest(bytes);
        let is_verbatim = encoding == Encoding::UTF_8 || (encoding.is_ascii_compatible() && own.is_ascii());
        if is_verbatim && let Ok(text) = simdutf8::basic::from_utf8(own) {
            return Self::verbatim(text, start.offset);
        }
        let units = encoding.lined_units_from(bytes, start);
        let sound =
            (start.mode == Mode::INITIAL && !encoding.is_ebcdic()).then(|| encoding.decode(own)).flatten();
        Self {
            text: sound.unwrap_or_else(|| units.clone().into_text()).into(),
            units: Some(units),
            ..Self::verbatim("", start.offset)
        }
    }

    pub fn verbatim(text: &'a str, start: Offset) -> Self {
        Self { text: text.into(), units: None, start, escaping: Escaping::None, escaped: None }
    }

    fn unescaped(self, escaping: Escaping) -> Self {
        if !escaping.has_backslashes() || memchr::memchr(b'\\', self.text.as_bytes()).is_none() {
            return Self { escaping, ..self };
        }
        let (mut text, mut ends, mut read) = (String::with_capacity(self.text.len()), Vec::new(), 0);
        while let Some(at) = memchr::memchr(b'\\', &self.text.as_bytes()[read..]).map(|at| read + at) {
            let (value, len) = escaping.value(&self.text[at..]);
            text.push_str(&self.text[read..at]);
            text.push(value);
            read = at + len;
            ends.push((text.len(), read));
        }
        text.push_str(&self.text[read..]);
        Self { text: text.into(), escaping, escaped: Some(Escaped { spelling: self.text, ends }), ..self }
    }

    /// The range of the file's own spelling that a range of the text comes from.
    fn spelt(&self, range: Range<usize>) -> Range<usize> {
        let Some(Escaped { ends, .. }) = &self.escaped else { return range };
        let place = |at: usize| {
            ends[..ends.partition_point(|end| end.0 <= at)].last().map_or(at, |end| end.1 + at - end.0)
        };
        place(range.start)..place(range.end)
    }

    /// What to write so that `range` reads as `new`. `None` if that would move a quote or another piece of syntax.
    pub fn respell(&self, range: Range<usize>, new: &str) -> Option<String> {
        let escaping = self.escaping;
        let spelling =
            |range| &self.escaped.as_ref().map_or(&self.text, |escaped| &escaped.spelling)[self.spelt(range)];
        let (old, mut out) = (&self.text[range.clone()], String::new());
        let mut syntax = old
            .match_indices(|c| escaping.is_syntax(c))
            .map(|(at, sign)| (sign, spelling(range.start + at..range.start + at + 1)));
        // The style of the characters that are replaced, which the escapes of ASCII say nothing about.
        let style: String = old
            .match_indices(|c: char| !c.is_ascii())
            .take(8)
            .map(|(at, c)| spelling(range.start + at..range.start + at + c.len()))
            .join("");
        // An escaped quote is part of the value, and may have been a byte of a garbled character.
        let is_value = |(sign, spelt): (&str, &str)| sign != spelt && matches!(sign, "\"" | "'");
        for c in new.chars() {
            if escaping.is_syntax(c) {
                out.push_str(
                    syntax
                        .find(|&old| old.0.starts_with(c) || !is_value(old))
                        .filter(|(sign, _)| sign.starts_with(c))?
                        .1,
                );
            } else {
                escaping.spell(c, &style, &mut out);
            }
        }
        syntax.all(is_value).then_some(out)
    }

    /// Turns ranges of the text into spans of the file. They must come in rising order.
    pub fn placer(&self) -> impl FnMut(Range<usize>) -> Span {
        let start = self.start;
        let mut units = self.units.clone().map(Iterator::peekable);
        let (mut text_offset, mut end) = (0, start);
        move |in_text| {
            let in_text = self.spelt(in_text);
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
