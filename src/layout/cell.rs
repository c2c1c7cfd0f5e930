//! One thing to draw, and anything that can be drawn on.

use super::{Style, Tone};
use crate::unicode::Width;

/// A symbol that is known to be safe for a terminal, with its style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub symbol: char,
    pub shape: Shape,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Narrow,
    Wide,
    /// Drawn on the cell before it.
    Accent,
    /// One of our own marks, which has an ASCII stand-in.
    Sign,
    /// The dot between two items.
    Separator,
    /// In an aligned column, the byte under the second half of a wide character.
    Covered,
}

/// Which marks the terminal can be trusted with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symbols {
    #[default]
    Unicode,
    /// The same, and an emoji sequence is drawn as one picture.
    Joined,
    /// Our own marks are ASCII.
    Ascii,
    /// For terminals that draw ambiguous-width characters wide: our marks are ASCII, and such text gets two cells.
    CjkWidths,
}

impl Cell {
    pub(super) fn new(symbol: char, shape: Shape, style: impl Into<Style>) -> Self {
        Self { symbol, shape, style: style.into() }
    }

    pub(super) fn sign(symbol: char, tone: Tone) -> Self {
        Self::new(symbol, Shape::Sign, tone)
    }

    #[inline]
    pub fn symbol(self, symbols: Symbols) -> char {
        match (symbols, self.shape) {
            (Symbols::Ascii | Symbols::CjkWidths, Shape::Sign) => stand_in(self.symbol),
            (Symbols::Ascii | Symbols::CjkWidths, Shape::Separator) => '|',
            _ => self.symbol,
        }
    }

    #[inline]
    pub fn width(self, symbols: Symbols) -> usize {
        match self.shape {
            Shape::Accent | Shape::Covered => 0,
            Shape::Wide => 2,
            Shape::Narrow if symbols == Symbols::CjkWidths && Width::of(self.symbol) == Width::Ambiguous => 2,
            Shape::Narrow | Shape::Sign | Shape::Separator => 1,
        }
    }
}

fn stand_in(sign: char) -> char {
    match sign {
        ..='\x7F' => sign,
        '↵' => '$',
        '←' | '‹' => '<',
        '→' | '›' | '»' => '>',
        '↑' | '•' | '▲' => '^',
        '↓' | '▼' => 'v',
        '×' => '!',
        '⋄' => '0',
        '␣' => '_',
        '◌' => 'o',
        '◊' => '*',
        '✓' => 'x',
        '─' => '-',
        '░' => '|',
        '■' => '#',
        '·' => '.',
        '…' => '~',
        _ => '?',
    }
}

/// A line being built, or a stream being printed.
pub trait Canvas {
    fn put(&mut self, cell: Cell);

    /// Printable ASCII of our own.
    fn put_ascii(&mut self, text: &[u8], style: Style) {
        for &byte in text {
            self.put(Cell::new(byte.into(), Shape::Narrow, style));
        }
    }

    #[inline]
    fn put_blanks(&mut self, count: usize) {
        for _ in 0..count {
            self.put_ascii(b" ", Style::default());
        }
    }
}
