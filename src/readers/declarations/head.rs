//! The start of a file as one byte a character, so that one ASCII parser also serves UTF-16, UTF-32
//! and EBCDIC.

use std::{borrow::Cow, ops::Range};

use crate::{
    codec::{Encoding, UnitKind},
    span::{Offset, Span},
};

/// Stands for any character outside ASCII.
const OTHER: u8 = 0x80;

pub struct Head<'a> {
    text: Cow<'a, [u8]>,
    /// The file offset of the first character.
    base: Offset,
    wide: Option<Encoding>,
}

impl<'a> Head<'a> {
    /// Up to `reach` characters after the BOM.
    pub fn new(bytes: &'a [u8], reach: usize) -> Self {
        let marked = Encoding::for_bom(bytes);
        let base = marked.and_then(Encoding::bom).map_or(0, <[u8]>::len);
        let wide = marked.or_else(|| by_first_characters(bytes)).filter(|known| !known.is_ascii_compatible());
        let step = wide.map_or(1, Encoding::code_unit_len);
        let body = &bytes[base..bytes.len().min(reach.saturating_mul(step).saturating_add(base))];
        Self::of(body, Offset(base), wide)
    }

    /// The last `reach` characters of the file that has this `head`.
    pub fn tail(bytes: &'a [u8], reach: usize, head: &Self) -> Self {
        let step = head.wide.map_or(1, Encoding::code_unit_len);
        let base = Offset((bytes.len() / step).saturating_sub(reach) * step).max(head.base);
        Self::of(base.rest(bytes), base, head.wide)
    }

    fn of(body: &'a [u8], base: Offset, wide: Option<Encoding>) -> Self {
        let text = wide.map_or(Cow::Borrowed(body), |encoding| Cow::Owned(narrow(body, encoding)));
        Self { text, base, wide }
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The encoding that had to be assumed to read the text at all.
    pub fn wide_encoding(&self) -> Option<Encoding> {
        self.wide
    }

    pub fn in_file(&self, range: &Range<usize>) -> Span {
        let step = self.wide.map_or(1, Encoding::code_unit_len);
        Span::within(self.base, range.start * step..range.end * step)
    }
}

/// Anything that can hold a declaration opens with two ASCII characters, which show their own width.
fn by_first_characters(bytes: &[u8]) -> Option<Encoding> {
    match bytes {
        [1..0x80, 0, 0, 0, 1..0x80, 0, 0, 0, ..] => Some(Encoding::UTF_32LE),
        [0, 0, 0, 1..0x80, 0, 0, 0, 1..0x80, ..] => Some(Encoding::UTF_32BE),
        [1..0x80, 0, 1..0x80, 0, ..] => Some(Encoding::UTF_16LE),
        [0, 1..0x80, 0, 1..0x80, ..] => Some(Encoding::UTF_16BE),
        // `<?xm`, which is the same in every EBCDIC page.
        [0x4C, 0x6F, 0xA7, 0x94, ..] => Encoding::all().find(|page| page.is_ebcdic()),
        _ => None,
    }
}

fn narrow(body: &[u8], encoding: Encoding) -> Vec<u8> {
    let step = encoding.code_unit_len();
    let mut text = vec![OTHER; body.len() / step];
    for unit in encoding.units(body) {
        if let UnitKind::Char(c @ '\0'..='\x7F') = unit.kind {
            text[unit.span.start.0 / step] = c as u8;
        }
    }
    text
}

pub fn starts_with_any_case(text: &[u8], prefix: &[u8]) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// The first position from `from` whose byte `skips` rejects, or the end.
pub fn skip_while(text: &[u8], from: usize, skips: impl Fn(u8) -> bool) -> usize {
    text[from..].iter().position(|&byte| !skips(byte)).map_or(text.len(), |len| from + len)
}

pub fn skip_blanks(text: &[u8], from: usize) -> usize {
    skip_while(text, from, |byte| byte.is_ascii_whitespace())
}

/// The position just past the first `needle` from `from`.
pub fn past(text: &[u8], from: usize, needle: &[u8]) -> Option<usize> {
    memchr::memmem::find(text.get(from..)?, needle).map(|at| from + at + needle.len())
}

pub fn find_any_case(text: &[u8], needle: &[u8]) -> Option<usize> {
    text.windows(needle.len()).position(|window| window.eq_ignore_ascii_case(needle))
}

/// Each line, without its line end.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let line_at = |start: usize| {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        Some(start..start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
    };
    let end_len = |line: &Range<usize>| 1 + usize::from(text[line.end..].starts_with(b"\r\n"));
    std::iter::successors(line_at(0), move |line| line_at(line.end + end_len(line)))
}

/// The word at `start` that could be an encoding's name.
pub fn name_at(text: &[u8], start: usize) -> Option<Range<usize>> {
    let end = skip_while(text, start, |byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    (end > start).then_some(start..end)
}

/// The value of the first `name="value"` in a tag.
pub fn quoted_value(text: &[u8], tag: Range<usize>, name: &[u8]) -> Option<Range<usize>> {
    let text = &text[..tag.end];
    let equals = skip_blanks(text, past(text, tag.start, name)?);
    text.get(equals).filter(|&&byte| byte == b'=')?;
    let open = skip_blanks(text, equals + 1);
    let quote = text.get(open).filter(|byte| b"\"'".contains(byte))?;
    Some(open + 1..past(text, open + 1, &[*quote])? - 1)
}
