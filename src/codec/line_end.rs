//! Line ends in any encoding: LF, CRLF, a lone CR, and EBCDIC's NL.

use super::{
    Encoding, Unit,
    single_byte::{EBCDIC_LF, EBCDIC_NL},
};
use crate::span::{Offset, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    Lf,
    CrLf,
    Cr,
    Nl,
}

impl LineEnd {
    pub fn name(self) -> &'static str {
        ["LF", "CRLF", "CR", "NL"][self as usize]
    }
}

/// How an encoding spells line ends.
#[derive(Clone, Copy)]
struct LineEndBytes {
    /// The last bytes of LF and NL; the same where NL ends no line.
    feeds: [u8; 2],
    width: usize,
    /// Where in a code unit its only non-zero byte lies.
    low_byte: usize,
}

const CR: u8 = b'\r';

impl LineEndBytes {
    fn of(encoding: Encoding) -> Self {
        let width = encoding.code_unit_len();
        Self {
            feeds: if encoding.is_ebcdic() { [EBCDIC_LF, EBCDIC_NL] } else { [b'\n'; 2] },
            width,
            low_byte: if encoding.is_little_endian() { 0 } else { width - 1 },
        }
    }

    /// The value of the code unit at `start`, if it is whole and fits in a byte.
    fn value(self, bytes: &[u8], start: Offset) -> Option<u8> {
        let unit = bytes.get(Span::at(start, self.width).range())?;
        unit.iter()
            .enumerate()
            .all(|(index, &byte)| byte == 0 || index == self.low_byte)
            .then(|| unit[self.low_byte])
    }

    /// The line end whose last code unit holds the byte at `hit`.
    fn ending_at(self, bytes: &[u8], hit: Offset) -> Option<Span> {
        let start = hit - hit.0 % self.width;
        let unit = Span::at(start, self.width);
        let is_feed = |at| self.value(bytes, at).is_some_and(|value| self.feeds.contains(&value));
        if is_feed(start) {
            let after_cr = start.0 > 0 && self.value(bytes, start - self.width) == Some(CR);
            // UTF-16LE that was appended to narrower text has a NUL after its LF.
            let is_appended =
                self.width == 1 && start.0 > 0 && (start - 1).rest(bytes).starts_with(b"\0\n\0");
            let end = unit.end + usize::from(is_appended);
            return Some(Span::new(start - if after_cr { self.width } else { 0 }, end));
        }
        // CR, NUL, LF is one line end of UTF-16 that was appended to narrower text.
        let feed_follows =
            is_feed(unit.end) || (self.width == 1 && unit.end.rest(bytes).starts_with(b"\0\n"));
        (self.value(bytes, start) == Some(CR) && !feed_follows).then_some(unit)
    }

    fn ends(self, bytes: &[u8], within: Span) -> impl DoubleEndedIterator<Item = Span> {
        let whole_units = |offset: Offset| Offset(offset.0 & !(self.width - 1));
        let within = Span::new(whole_units(within.start), whole_units(within.end));
        memchr::memchr3_iter(self.feeds[0], self.feeds[1], CR, within.of(bytes))
            .filter_map(move |hit| self.ending_at(bytes, within.start + hit))
    }
}

impl Encoding {
    /// The line ends that finish inside `within`. A CRLF is one.
    pub fn line_ends(self, bytes: &[u8], within: Span) -> impl DoubleEndedIterator<Item = Span> {
        LineEndBytes::of(self).ends(bytes, within)
    }

    /// Whether a line end after these bytes is part of a shift and no text, as after HZ's `~`.
    pub fn continues_line(self, before: &[u8]) -> bool {
        self == Self::HZ && before.iter().rev().take_while(|&&byte| byte == b'~').count() % 2 == 1
    }

    /// The kind of one of [`Self::line_ends`], given its bytes.
    pub fn line_end_kind(self, end: &[u8]) -> LineEnd {
        let mut units = self.units(end);
        match units.next().and_then(Unit::char) {
            Some('\r') if units.next().is_some() => LineEnd::CrLf,
            Some('\r') => LineEnd::Cr,
            Some('\n') => LineEnd::Lf,
            _ => LineEnd::Nl,
        }
    }

    /// The same as counting [`Self::line_ends`], at memory speed where there is no CR.
    pub fn count_line_ends(self, bytes: &[u8], within: Span) -> usize {
        let spelling = LineEndBytes::of(self);
        if spelling.width > 1 || spelling.feeds[0] != b'\n' {
            return spelling.ends(bytes, within).count();
        }
        let returns = memchr::memchr_iter(CR, within.of(bytes));
        let lone_returns = returns
            .filter(|hit| !matches!(within.start.rest(bytes)[hit + 1..], [b'\n', ..] | [0, b'\n', ..]));
        memchr::memchr_iter(b'\n', within.of(bytes)).count() + lone_returns.count()
    }

    /// The start of the line that holds `offset`, unless it is more than `reach` bytes back.
    pub fn line_start(self, bytes: &[u8], offset: Offset, reach: usize) -> Option<Offset> {
        let floor = offset.back(reach);
        let last_end = self.line_ends(bytes, Span::new(floor, offset)).rfind(|end| end.end <= offset);
        last_end.map(|end| end.end).or((floor == Offset::START).then_some(floor))
    }

    /// The line that holds `offset`, without its line end. A side that runs past `reach` is cut there, at a
    /// character boundary.
    pub fn line_around(self, bytes: &[u8], offset: Offset, reach: usize) -> Span {
        let cut = |at| self.boundary_near(bytes, at, reach).map_or(at, |boundary| boundary.offset);
        let start = self.line_start(bytes, offset, reach).unwrap_or_else(|| cut(offset - reach));
        let ceiling = offset.ahead(reach, bytes);
        let end = self
            .line_ends(bytes, Span::new(offset, ceiling))
            .next()
            .map_or_else(|| cut(ceiling), |end| end.start);
        Span::new(start, end.max(start))
    }
}
