//! The text column of a plain `dump`. It has the cells of [`slots`], each remembered as the bytes that print it.

use std::ops::Range;

use super::{Cell, Reading, Shape, Symbols, Tone, slots};
use crate::{
    codec::{Boundary, CodeShape, Encoding, Mode},
    span::{Offset, Span},
};

/// What one byte of the file prints: up to seven bytes of UTF-8, then their count and whether they fill two cells.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Glyph([u8; 8]);

impl Glyph {
    const WIDE: u8 = 8;
    /// The byte under the second half of a wide character.
    const COVERED: Self = Self([0; 8]);

    fn of(cell: Cell, symbols: Symbols) -> Self {
        if cell.shape == Shape::Covered {
            return Self::COVERED;
        }
        let base = (cell.shape == Shape::Accent).then(|| Cell::sign('◌', Tone::Plain));
        let mut bytes = [0; 8];
        let cells = base.into_iter().chain([cell]);
        let len = cells.fold(0, |len, cell| len + cell.symbol(symbols).encode_utf8(&mut bytes[len..]).len());
        bytes[7] = len as u8 | if cell.shape == Shape::Wide { Self::WIDE } else { 0 };
        Self(bytes)
    }

    #[inline]
    fn is_wide(self) -> bool {
        self.0[7] & Self::WIDE != 0
    }

    #[inline]
    fn len(self) -> usize {
        usize::from(self.0[7] & 7)
    }
}

/// For each code whose other bytes are only filled, its first glyph; or zeros until it is met.
type GlyphTable = [[u8; 8]; 1 << 16];

/// One text column. It learns each code when it first meets it.
pub struct GlyphColumn {
    symbols: Symbols,
    filler: Glyph,
    known: Vec<(Encoding, Box<GlyphTable>)>,
    glyphs: Vec<Glyph>,
}

impl GlyphColumn {
    /// More than the glyphs of the longest row take.
    pub(super) const ROOM: usize = 1024 + 8;

    pub fn new(symbols: Symbols) -> Self {
        let filler = Glyph::of(Cell::sign(slots::FILLER, Tone::Plain), symbols);
        Self { symbols, filler, known: Vec::new(), glyphs: Vec::new() }
    }

    /// Prints the glyphs of a row of the span that was last read. Returns their length and their width.
    #[inline]
    pub fn print(&self, row: Range<usize>, out: &mut [u8; Self::ROOM]) -> (usize, usize) {
        let glyphs = &self.glyphs[slots::LONGEST..][row];
        // Its character was drawn at the end of the row above.
        let orphan = if glyphs[0] == Glyph::COVERED { self.filler } else { Glyph::COVERED };
        let mut put = |len: usize, glyph: &Glyph| {
            // No row is that long. The remainder spares a check of the bounds.
            out[len % (Self::ROOM - 8)..][..8].copy_from_slice(&glyph.0);
            len + glyph.len()
        };
        let len = put(0, &orphan);
        // The usual row needs no loop.
        let len = match <&[Glyph; 16]>::try_from(glyphs) {
            Ok(glyphs) => glyphs.iter().fold(len, put),
            Err(_) => glyphs.iter().fold(len, put),
        };
        (len, glyphs.len() + usize::from(glyphs[glyphs.len() - 1].is_wide()))
    }

    pub fn read(&mut self, bytes: &[u8], reading: &Reading, span: Span) {
        // Units hang over both ends of the span.
        self.glyphs.resize(span.len() + 2 * slots::LONGEST, Glyph::COVERED);
        for stretch in reading.stretches(bytes, span) {
            let (text, encoding, base) = (stretch.span.of(bytes), stretch.encoding, stretch.span.start);
            let shown = Span::new(base.max(span.start), stretch.span.end.min(span.end));
            let place = |offset: Offset| offset + slots::LONGEST - span.start;
            if reading.is_of_strings() && stretch.ambiguous {
                let glyphs = self.glyphs[place(shown.start)..].iter_mut();
                let known = table(&mut self.known, encoding);
                for (glyph, &byte) in glyphs.zip(shown.of(bytes)) {
                    // ASCII's own codes end at FF.
                    let known = &mut known[0x100 + usize::from(byte)];
                    if *known == [0; 8] {
                        *known = Glyph::of(slots::between_strings(byte), self.symbols).0;
                    }
                    *glyph = Glyph(*known);
                }
                continue;
            }
            let start = reading.start_in(bytes, stretch, span.start);
            self.read_stretch(text, encoding, (start, shown.end - base), place(base + start.offset.0));
        }
    }

    fn read_stretch(
        &mut self,
        text: &[u8],
        encoding: Encoding,
        (mut next, end): (Boundary, usize),
        first: usize,
    ) {
        let (known, start) = (table(&mut self.known, encoding), next.offset);
        let shape = (!encoding.has_shifts()).then(|| encoding.shape(Mode::INITIAL));
        while next.offset.0 < end {
            let glyphs = &mut self.glyphs[first + (next.offset - start)..];
            let rest = &text[next.offset.0..end];
            // Each shape gets a loop of its own.
            let copied = match shape {
                Some(CodeShape::OneByte) => copy(rest, CodeShape::OneByte, known, self.filler, glyphs),
                Some(CodeShape::Utf8) => copy(rest, CodeShape::Utf8, known, self.filler, glyphs),
                Some(CodeShape::TwoBytes { big_endian }) => {
                    copy(rest, CodeShape::TwoBytes { big_endian }, known, self.filler, glyphs)
                }
                Some(shape @ CodeShape::LeadAndTrail { .. }) => copy(rest, shape, known, self.filler, glyphs),
                Some(CodeShape::FourBytes { .. }) | None => 0,
            };
            next.offset += copied;
            let mut units = encoding.lined_units_from(text, next);
            let Some(unit) = units.next().filter(|_| copied < rest.len()) else { return };
            next = units.boundary();
            let cells = slots::aligned(unit, self.symbols);
            let glyphs = &mut glyphs[copied..][..unit.span.len()];
            glyphs.iter_mut().zip(cells).for_each(|(glyph, cell)| *glyph = Glyph::of(cell, self.symbols));
            let is_filled = glyphs[1..].iter().all(|&glyph| glyph == self.filler || glyph == Glyph::COVERED);
            let code = shape.and_then(|shape| code_of(unit.span.of(text), shape));
            if let Some((code, _)) =
                code.filter(|code| code.1 == glyphs.len() && is_filled && unit.char().is_some())
            {
                known[usize::from(code)] = glyphs[0].0;
            }
        }
    }
}

fn table(known: &mut Vec<(Encoding, Box<GlyphTable>)>, encoding: Encoding) -> &mut GlyphTable {
    let index = known.iter().position(|known| known.0 == encoding).unwrap_or_else(|| {
        // The system gives zeroed pages as they are touched.
        known.push((encoding, vec![[0; 8]; 1 << 16].try_into().expect("the lengths agree")));
        known.len() - 1
    });
    &mut known[index].1
}

/// A number for the usual kind of code that `bytes` start with, and its length.
#[expect(clippy::inline_always, reason = "the shape must be known where it is called")]
#[inline(always)]
fn code_of(bytes: &[u8], shape: CodeShape) -> Option<(u16, usize)> {
    let bits = |byte: u8| u16::from(byte & 0x3F);
    Some(match (shape, bytes) {
        (CodeShape::TwoBytes { .. }, &[first, second, ..]) => (u16::from_le_bytes([first, second]), 2),
        (CodeShape::OneByte, &[byte, ..])
        | (CodeShape::Utf8 | CodeShape::LeadAndTrail { .. }, &[byte @ ..0x80, ..])
        | (CodeShape::LeadAndTrail { kana: true }, &[byte @ 0xA0..0xE0, ..]) => (byte.into(), 1),
        (CodeShape::LeadAndTrail { .. }, &[lead, trail, ..]) => (u16::from_be_bytes([lead, trail]), 2),
        (CodeShape::Utf8, &[lead @ 0xC2..0xE0, last @ 0x80..0xC0, ..]) => (bits(lead) << 6 | bits(last), 2),
        (CodeShape::Utf8, &[lead @ 0xE0..0xF0, second @ 0x80..0xC0, last @ 0x80..0xC0, ..]) => {
            let code = u16::from(lead) << 12 | bits(second) << 6 | bits(last);
            (Some(code).filter(|&code| code >= 0x800)?, 3)
        }
        _ => return None,
    })
}

/// Fills glyphs for as long as the codes are known, and returns how many.
#[expect(clippy::inline_always, reason = "the shape must be known where it is called")]
#[inline(always)]
fn copy(text: &[u8], shape: CodeShape, known: &GlyphTable, filler: Glyph, glyphs: &mut [Glyph]) -> usize {
    let mut at = 0;
    while let Some((code, len)) = code_of(&text[at..], shape)
        && let glyph = Glyph(known[usize::from(code)])
        && glyph != Glyph::COVERED
    {
        match len {
            1 => glyphs[at] = glyph,
            _ => glyphs[at..at + 3].copy_from_slice(&[
                glyph,
                if glyph.is_wide() { Glyph::COVERED } else { filler },
                filler,
            ]),
        }
        at += len;
    }
    at
}
