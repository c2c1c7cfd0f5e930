//! One of the two inputs, as lines of text. A line is decoded only when its bytes differ from the other side's.

use std::{borrow::Cow, fmt::Write};

use super::comparison::LineRun;
use crate::{
    analysis::Analysis,
    codec::{Encoding, LineEnd, ascii_len},
    detect,
    span::{Offset, Span},
};

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub file: &'a Analysis,
    pub encoding: Encoding,
}

#[derive(Clone, Copy)]
pub struct SideLine {
    pub number: usize,
    /// Without the line end.
    pub span: Span,
    /// Where the next line starts.
    pub next: Offset,
}

impl<'a> Side<'a> {
    /// Where detection is in doubt, the other side settles it: `caf\xE9` beside `café` is in windows-1252.
    pub fn pair(files: [&'a Analysis; 2]) -> [Self; 2] {
        let [a, b] = files.map(|file| Self { file, encoding: file.encoding });
        let b = b.read_like(a);
        [a.read_like(b), b]
    }

    fn read_like(self, other: Self) -> Self {
        let is_guessed = self.file.hints.encoding.is_none() && detect::is_legacy(self.encoding);
        let agreeing = || {
            let (own, theirs) =
                (self.first_beyond_ascii()?.span.of(self.bytes()), other.first_beyond_ascii()?);
            let (text, _) = other.text(theirs);
            (own != theirs.span.of(other.bytes())).then_some(())?;
            let ranked = self.file.detection.candidates.iter().map(|candidate| candidate.encoding);
            let mut plausible =
                ranked.chain(Encoding::all()).filter(|encoding| encoding.is_ascii_compatible());
            plausible.find(|encoding| encoding.decode(own).is_some_and(|read| read == text))
        };
        let encoding = (is_guessed && self.file.detection.confidence < 0.999).then(agreeing).flatten();
        Self { encoding: encoding.unwrap_or(self.encoding), ..self }
    }

    fn first_beyond_ascii(self) -> Option<SideLine> {
        const REACH: usize = 1 << 10;
        let start = self.start().start;
        let first =
            self.encoding.is_ascii_compatible().then(|| start + ascii_len(start.rest(self.bytes())))?;
        let span = (first < Offset::end_of(self.bytes()))
            .then(|| self.encoding.line_around(self.bytes(), first, REACH))?;
        Some(SideLine { number: 0, span: Span::new(span.start.max(start), span.end), next: span.end })
    }

    pub fn bytes(self) -> &'a [u8] {
        self.file.source.bytes()
    }

    pub fn has_bom(self) -> bool {
        self.encoding.bom_len(self.bytes()) > 0
    }

    /// The empty run before the first line.
    pub(super) fn start(self) -> LineRun {
        LineRun { first: 1, count: 0, start: Offset(self.encoding.bom_len(self.bytes())) }
    }

    /// The lines from the start of a run to the end of the input.
    pub(super) fn lines_from(self, run: LineRun) -> impl Iterator<Item = SideLine> {
        let (bytes, mut start) = (self.bytes(), run.start);
        let mut ends = self.encoding.line_ends(bytes, Span::new(start, Offset::end_of(bytes)));
        (run.first..).map_while(move |number| {
            let end = (start < Offset::end_of(bytes))
                .then(|| ends.next().unwrap_or(Span::at(Offset::end_of(bytes), 0)))?;
            let start = std::mem::replace(&mut start, end.end);
            Some(SideLine { number, span: Span::new(start, end.start.max(start)), next: end.end })
        })
    }

    /// The text of each line of a run.
    pub fn texts(self, run: LineRun) -> impl Iterator<Item = Cow<'a, str>> {
        self.lines_from(run).take(run.count).map(move |line| self.text(line).0)
    }

    pub(super) fn line_end(self, line: SideLine) -> Option<LineEnd> {
        match Span::new(line.span.end, line.next).of(self.bytes()) {
            [] => None,
            b"\n" => Some(LineEnd::Lf),
            b"\r\n" => Some(LineEnd::CrLf),
            end => Some(self.encoding.line_end_kind(end)),
        }
    }

    /// The text, and the line's encoding if that is not the file's. A byte that is no character is `\xNN`.
    pub(super) fn text(self, line: SideLine) -> (Cow<'a, str>, Option<Encoding>) {
        let own = line.span.of(self.bytes());
        if (self.encoding == Encoding::UTF_8 || self.encoding.ascii_len(own) == own.len())
            && let Ok(text) = simdutf8::basic::from_utf8(own)
        {
            return (text.into(), None);
        }
        if let Some(text) = self.encoding.decode(own) {
            return (text.into(), None);
        }
        let (mut text, mut other) = (String::new(), None);
        for stretch in detect::stretches(self.bytes(), line.span, &self.file.detection, &self.file.hints) {
            other = other.or((!self.file.is_main(&stretch)).then_some(stretch.encoding));
            let bytes = stretch.span.of(self.bytes());
            for unit in stretch.encoding.units(bytes) {
                match unit.fault() {
                    Some(_) => unit.span.of(bytes).iter().for_each(|byte| _ = write!(text, "\\x{byte:02X}")),
                    None => text.extend(unit.chars()),
                }
            }
        }
        (text.into(), other)
    }
}
