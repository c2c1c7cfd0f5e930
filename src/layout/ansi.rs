//! Styled cells as bytes for a terminal or a pipe.

use std::io::{self, Write};

use super::{Canvas, Cell, Line, Style, Symbols, Theme, Tone};

/// Prints one line with its colours. Give it an `anstream` stream, which drops them where they are not wanted.
pub fn write_ansi(out: &mut impl Write, line: &Line) -> io::Result<()> {
    let mut ansi = Ansi::<true>::new(Vec::new(), Symbols::Unicode);
    ansi.put_line(line);
    out.write_all(&ansi.into_bytes())
}

/// A buffer of lines. Without `COLOUR` it is plain text, and styles cost nothing.
pub struct Ansi<const COLOUR: bool> {
    bytes: Vec<u8>,
    symbols: Symbols,
    current: Style,
    /// Whether the current style would show on a blank.
    marks_blanks: bool,
    /// The few styles met so far.
    pens: Vec<Pen>,
}

struct Pen {
    style: Style,
    escape: String,
    marks_blanks: bool,
}

impl Pen {
    fn new(style: Style) -> Self {
        let resolved = Theme::Colour.resolve(style);
        Self {
            style,
            escape: format!("{}{resolved}", anstyle::Reset),
            marks_blanks: resolved.get_bg_color().is_some() || style.tone == Tone::Invalid,
        }
    }
}

impl<const COLOUR: bool> Ansi<COLOUR> {
    pub fn new(bytes: Vec<u8>, symbols: Symbols) -> Self {
        Self { bytes, symbols, current: Style::default(), marks_blanks: false, pens: Vec::new() }
    }

    pub fn put_line(&mut self, line: &Line) {
        line.cells().iter().for_each(|&cell| self.put(cell));
        self.end_line();
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.switch_to(Style::default());
        self.bytes.push(b'\n');
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    #[inline]
    fn switch_to(&mut self, style: Style) {
        if !COLOUR || style == self.current {
            return;
        }
        let known = self.pens.iter().position(|pen| pen.style == style).unwrap_or_else(|| {
            self.pens.push(Pen::new(style));
            self.pens.len() - 1
        });
        let pen = &self.pens[known];
        self.bytes.extend_from_slice(pen.escape.as_bytes());
        (self.current, self.marks_blanks) = (style, pen.marks_blanks);
    }
}

impl<const COLOUR: bool> Canvas for Ansi<COLOUR> {
    #[inline]
    fn put(&mut self, cell: Cell) {
        self.switch_to(cell.style);
        let symbol = cell.symbol(self.symbols);
        // A copy of fixed length is several times faster than one of the character's own.
        let mut utf8 = [0; 4];
        let end = self.bytes.len() + symbol.encode_utf8(&mut utf8).len();
        self.bytes.extend_from_slice(&utf8);
        self.bytes.truncate(end);
    }

    #[inline]
    fn put_ascii(&mut self, text: &[u8], style: Style) {
        if COLOUR && (text != b" " || self.marks_blanks) {
            self.switch_to(style);
        }
        self.bytes.extend_from_slice(text);
    }
}
