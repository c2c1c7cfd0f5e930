//! Places in a file.

use std::ops::Range;

/// A count of bytes from the start of the input.
pub type Offset = usize;

/// The bytes from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: Offset,
    pub end: Offset,
}

impl Span {
    pub const fn new(start: Offset, end: Offset) -> Self {
        Self { start, end }
    }

    pub const fn at(start: Offset, len: usize) -> Self {
        Self { start, end: start + len }
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub const fn contains(self, offset: Offset) -> bool {
        self.start <= offset && offset < self.end
    }

    pub const fn range(self) -> Range<Offset> {
        self.start..self.end
    }

    /// The bytes that the span covers.
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.range()]
    }

    /// The same span in an input that has `base` more bytes in front.
    #[must_use]
    pub const fn shifted(self, base: Offset) -> Self {
        Self { start: self.start + base, end: self.end + base }
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}
