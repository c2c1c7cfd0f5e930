//! Cuts text into the parts that are judged.
//!
//! A *cell* is what lies between two separators, as a value in a table does. A *field* is a line, or in a long line a
//! cell, or in a long cell some of its words. Every cut depends on the text alone.

use std::ops::Range;

use crate::codec::ascii_len;

/// The longest field, but for text that has no place to cut it.
pub(super) const LONGEST: usize = 768;

/// Whether the byte may end a cell. None that does is a trail byte in any encoding.
#[inline]
pub fn may_separate(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | b'\t' | b',' | b';' | b':' | b'<' | b'>')
}

/// Whether the byte at `at` parts two cells. The comma of `a,b` and `"a", "b"` does, and that of `a, b` does not.
#[inline]
fn is_separator(bytes: &[u8], at: usize) -> bool {
    may_separate(bytes[at])
        && (!matches!(bytes[at], b',' | b';' | b':')
            || bytes.get(at + 1) != Some(&b' ')
            || matches!(bytes[..at], [.., b'"' | b'\'' | b')']))
}

/// The cells of a field that are not ASCII.
pub(super) fn cells(field: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (field.as_bytes(), 0);
    std::iter::from_fn(move || {
        let high = next_high(field, end)?;
        let cell = cell_around(bytes, high, usize::MAX);
        end = cell.end;
        Some(cell)
    })
}

/// The cell that holds `at`, up to `reach` bytes either way.
pub(super) fn cell_around(bytes: &[u8], at: usize, reach: usize) -> Range<usize> {
    let (floor, ceiling) = (at.saturating_sub(reach), at.saturating_add(reach).min(bytes.len()));
    let start = (floor..at).rfind(|&at| is_separator(bytes, at)).map_or(floor, |separator| separator + 1);
    start..(at..ceiling).find(|&at| is_separator(bytes, at)).unwrap_or(ceiling)
}

/// The first place from `from` on that is not ASCII.
pub(super) fn next_high(text: &str, from: usize) -> Option<usize> {
    let at = from + ascii_len(&text.as_bytes()[from..]);
    (at < text.len()).then_some(at)
}

/// The words that are not ASCII. Any ASCII but a letter parts two words.
pub(super) fn words_beyond_ascii(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()).filter(|word| !word.is_ascii())
}

/// Finds the fields at rising places, in time that grows with the text and no faster.
pub(super) struct Fields<'a> {
    text: &'a str,
    /// The end of the short line or the cell that holds `field`.
    limit: usize,
    field: Range<usize>,
}

impl<'a> Fields<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, limit: 0, field: 0..0 }
    }

    /// The field that holds the character at `at`, unless it was given before. A separator counts as the end of one.
    #[inline(never)]
    pub fn at(&mut self, at: usize) -> Option<Range<usize>> {
        let bytes = self.text.as_bytes();
        let at = if bytes.get(at).is_none_or(|&byte| may_separate(byte)) { at.checked_sub(1)? } else { at };
        if at < self.field.end {
            return None;
        }
        if at >= self.limit {
            let part = line_around(bytes, at).unwrap_or_else(|| cell_around(bytes, at, usize::MAX));
            (self.limit, self.field) = (part.end, part.start..part.start);
        }
        while self.field.end <= at && self.field.end < self.limit {
            self.field = self.field.end..self.field.end + first_field(&self.text[self.field.end..self.limit]);
        }
        Some(self.field.clone())
    }

    /// Every field that is not ASCII.
    pub fn all(mut self) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || self.at(next_high(self.text, self.field.end)?))
    }
}

/// `None` for a long line.
fn line_around(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let (floor, ceiling) = (at.saturating_sub(LONGEST + 1), bytes.len().min(at + LONGEST + 1));
    let start = memchr::memrchr2(b'\n', b'\r', &bytes[floor..at]).map_or(floor, |end| floor + end + 1);
    let end = memchr::memchr2(b'\n', b'\r', &bytes[at..ceiling]).map_or(ceiling, |end| at + end);
    (end - start <= LONGEST).then_some(start..end)
}

/// The length of a long cell's first field. It ends with a sentence if it can, or else with a word.
fn first_field(cell: &str) -> usize {
    if cell.len() <= LONGEST {
        return cell.len();
    }
    let (head, tail) = cell.split_at(cell.floor_char_boundary(LONGEST));
    let last = |end: &str| head.rfind(end).map(|at| at + end.len());
    let next = || tail.find([' ', '。']).map(|at| cell.ceil_char_boundary(head.len() + at + 1));
    [". ", "。", ", ", " "].into_iter().find_map(last).or_else(next).unwrap_or(cell.len())
}

/// Pieces of a field that are short enough to search. A cut may fall inside a garbled character.
pub(super) fn windows(field: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = (0..field.len()).step_by(LONGEST);
    starts.map(|start| field.floor_char_boundary(start)..field.floor_char_boundary(start + LONGEST))
}
