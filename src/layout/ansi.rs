//! Styled cells as bytes for a terminal or a pipe.

use std::{
    io::{self, Write},
    sync::OnceLock,
};

use anstyle::Effects;

use super::{Canvas, Cell, Line, Style, Symbols, Theme, Tone};

const LONGEST_ESCAPE: usize = 32;
const LONGEST_CHAR: usize = 4;

/// Prints one line with its colours. Give it an `anstream` stream, which drops them where they are not wanted.
pub fn write_ansi(out: &mut impl Write, line: &Line) -> io::Result<()> {
    let mut ansi = Ansi::<true>::new(Symbols::Unicode);
    ansi.put_line(line);
    out.write_all(ansi.bytes())
}

/// A buffer of lines. Without `COLOUR` it is plain text, and styles cost nothing.
pub struct Ansi<const COLOUR: bool> {
    /// Longer than `len`, so that writing needs no growing.
    buffer: Vec<u8>,
    len: usize,
    symbols: Symbols,
}

impl<const COLOUR: bool> Ansi<COLOUR> {
    pub fn new(symbols: Symbols) -> Self {
        Self { buffer: Vec::new(), len: 0, symbols }
    }

    pub fn put_line(&mut self, line: &Line) {
        self.line(line.cells().len(), |canvas| line.cells().iter().for_each(|&cell| canvas.put(cell)));
    }

    /// Adds the line that `draw` draws, which has at most `most_cells`.
    #[inline]
    pub fn line(&mut self, most_cells: usize, draw: impl FnOnce(&mut Printhead<COLOUR>)) {
        let needed = self.len + (most_cells + 1) * (LONGEST_CHAR + LONGEST_ESCAPE);
        if self.buffer.len() < needed {
            self.buffer.resize(needed, 0);
        }
        let (out, symbols) = (&mut self.buffer[self.len..], self.symbols);
        let mut head = Printhead { out, at: 0, symbols, tone: Tone::Plain, marks_blanks: false };
        draw(&mut head);
        head.put_ascii(b"\n", Style::default());
        self.len += head.at;
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }
}

/// Writes one line. It is small enough to live in registers, and every copy has a fixed length.
pub struct Printhead<'a, const COLOUR: bool> {
    out: &'a mut [u8],
    at: usize,
    symbols: Symbols,
    tone: Tone,
    marks_blanks: bool,
}

#[expect(clippy::inline_always, reason = "a call would move the printhead out of registers")]
impl<const COLOUR: bool> Printhead<'_, COLOUR> {
    /// Copies all of `bytes`, and keeps the first `len`.
    #[inline(always)]
    fn write(&mut self, bytes: &[u8], len: usize) {
        self.out[self.at..self.at + bytes.len()].copy_from_slice(bytes);
        self.at += len;
    }

    /// Lets `fill` write in the next bytes, and keeps as many as it says.
    #[inline(always)]
    pub(super) fn fill<const ROOM: usize>(&mut self, fill: impl FnOnce(&mut [u8; ROOM]) -> usize) {
        self.at += fill(self.out[self.at..].first_chunk_mut().expect("the line has room"));
    }

    #[inline(always)]
    fn switch_to(&mut self, tone: Tone) {
        if COLOUR && tone != self.tone {
            let pen = Pen::of(tone);
            self.write(&pen.escape, pen.len);
            (self.tone, self.marks_blanks) = (tone, pen.marks_blanks);
        }
    }
}

#[expect(clippy::inline_always, reason = "a call would move the printhead out of registers")]
impl<const COLOUR: bool> Canvas for Printhead<'_, COLOUR> {
    #[inline(always)]
    fn put(&mut self, cell: Cell) {
        self.switch_to(cell.style.tone);
        self.at +=
            cell.symbol(self.symbols).encode_utf8(&mut self.out[self.at..self.at + LONGEST_CHAR]).len();
    }

    #[inline(always)]
    fn put_ascii(&mut self, text: &[u8], style: Style) {
        if text != b" " || self.marks_blanks {
            self.switch_to(style.tone);
        }
        self.write(text, text.len());
    }
}

/// The escape that sets one tone.
struct Pen {
    escape: [u8; LONGEST_ESCAPE],
    len: usize,
    /// Whether the tone would show on a blank.
    marks_blanks: bool,
}

impl Pen {
    #[inline]
    fn of(tone: Tone) -> &'static Self {
        static PENS: [OnceLock<Pen>; Tone::COUNT] = [const { OnceLock::new() }; Tone::COUNT];
        PENS[tone as usize].get_or_init(|| Self::new(tone))
    }

    fn new(tone: Tone) -> Self {
        let style = Theme::Colour.resolve(tone.into());
        // One sequence in place of several: a coloured dump is mostly escapes.
        let text = format!("{}{style}", anstyle::Reset).replace("m\x1B[", ";");
        let mut escape = [0; LONGEST_ESCAPE];
        escape[..text.len()].copy_from_slice(text.as_bytes());
        let marks_blanks = style.get_bg_color().is_some() || style.get_effects().contains(Effects::UNDERLINE);
        Self { escape, len: text.len(), marks_blanks }
    }
}
