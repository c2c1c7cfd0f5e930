//! Places in the input. A place in decoded text is a plain `usize`, so the two cannot be mixed up.

use std::{
    fmt,
    ops::{Add, AddAssign, Index, Range, Sub},
};

/// A count of bytes from the start of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Offset(pub usize);

impl Offset {
    pub const START: Self = Self(0);

    pub const fn end_of(bytes: &[u8]) -> Self {
        Self(bytes.len())
    }

    /// The bytes in front of this place.
    pub fn before(self, bytes: &[u8]) -> &[u8] {
        &bytes[..self.0]
    }

    /// The bytes from this place on.
    pub fn rest(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.0..]
    }

    /// `len` bytes earlier, or the start.
    #[must_use]
    pub const fn back(self, len: usize) -> Self {
        Self(self.0.saturating_sub(len))
    }

    /// `len` bytes later, or the end of `bytes`.
    #[must_use]
    pub fn ahead(self, len: usize, bytes: &[u8]) -> Self {
        Self(self.0.saturating_add(len).min(bytes.len()))
    }
}

impl Add<usize> for Offset {
    type Output = Self;
    fn add(self, len: usize) -> Self {
        Self(self.0 + len)
    }
}

impl AddAssign<usize> for Offset {
    fn add_assign(&mut self, len: usize) {
        self.0 += len;
    }
}

impl Sub<usize> for Offset {
    type Output = Self;
    fn sub(self, len: usize) -> Self {
        Self(self.0 - len)
    }
}

impl Sub for Offset {
    type Output = usize;
    fn sub(self, earlier: Self) -> usize {
        self.0 - earlier.0
    }
}

impl Index<Offset> for [u8] {
    type Output = u8;
    fn index(&self, offset: Offset) -> &u8 {
        &self[offset.0]
    }
}

impl fmt::UpperHex for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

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
        Self { start, end: Offset(start.0 + len) }
    }

    pub const fn all(bytes: &[u8]) -> Self {
        Self::first(bytes.len())
    }

    pub const fn first(len: usize) -> Self {
        Self::at(Offset::START, len)
    }

    pub const fn len(self) -> usize {
        self.end.0 - self.start.0
    }

    pub const fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn contains(self, offset: Offset) -> bool {
        self.start <= offset && offset < self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub const fn range(self) -> Range<usize> {
        self.start.0..self.end.0
    }

    /// The bytes that the span covers.
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.range()]
    }

    /// The span of a `range` in a slice of the input that begins at `base`.
    pub fn within(base: Offset, range: Range<usize>) -> Self {
        Self::new(base + range.start, base + range.end)
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}
