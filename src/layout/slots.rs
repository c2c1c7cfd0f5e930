//! How a unit looks: one cell for each of its bytes, so that text lines up with hex.

use super::{Cell, Reading, Shade, Shape, Symbols, Tone};
use crate::{
    codec::{Unit, UnitKind},
    span::Span,
    unicode::Look,
};

/// The longest unit of any encoding.
const LONGEST: usize = 4;

/// Fills the bytes of a character that its symbol does not need.
pub(super) const FILLER: char = '·';

/// A cell for each byte of `span`.
pub(super) fn read(bytes: &[u8], reading: &Reading, span: Span, symbols: Symbols) -> Vec<Cell> {
    // Units hang over both ends of the span.
    let mut slots = Vec::with_capacity(span.len() + 2 * LONGEST);
    let mut overhang = 0;
    let mut shades = Shades::default();
    for stretch in reading.stretches(bytes, span) {
        for unit in reading.units_of(bytes, stretch, span.start) {
            if unit.span.start >= span.end {
                break;
            }
            overhang = overhang.max(span.start.saturating_sub(unit.span.start));
            let end = slots.len() + unit.span.len();
            slots.extend_from_slice(&aligned(unit, shades.next(unit), symbols));
            slots.truncate(end);
        }
    }
    slots.drain(..overhang);
    // The length is short only if the file changed as it was read.
    slots.resize(span.len(), Cell::sign(FILLER, Tone::Muted));
    slots
}

/// Gives neighbouring characters different shades, which stay the same as the view scrolls.
#[derive(Default)]
struct Shades(Option<Shade>);

impl Shades {
    #[inline]
    fn next(&mut self, unit: Unit) -> Shade {
        if unit.char().is_none_or(|c| c.is_ascii()) {
            self.0 = None;
            return Shade::Even;
        }
        *self.0.insert(match self.0 {
            Some(Shade::Even) => Shade::Odd,
            None if (unit.span.start / unit.span.len()) % 2 == 1 => Shade::Odd,
            _ => Shade::Even,
        })
    }
}

#[inline]
fn aligned(unit: Unit, shade: Shade, symbols: Symbols) -> [Cell; LONGEST] {
    let mut cells = cells(unit, shade);
    if symbols == Symbols::Ascii && cells[0].shape == Shape::Narrow && cells[0].width(symbols) == 2 {
        // One byte has no room for a character that this terminal draws wide.
        cells[0].shape = if unit.span.len() == 1 { Shape::Sign } else { Shape::Wide };
        cells[0].symbol = if unit.span.len() == 1 { '▯' } else { cells[0].symbol };
        cells[1].shape = Shape::Covered;
    }
    cells
}

/// Only as many of these count as the unit has bytes.
#[inline]
pub(super) fn cells(unit: Unit, shade: Shade) -> [Cell; LONGEST] {
    let filler = Cell::sign(FILLER, Tone::Continuation(shade));
    let letter = |c, shape| Cell::new(c, shape, Tone::Lead(shade));
    let ascii = |cell| {
        let filler = Cell::sign(FILLER, Tone::Muted);
        [cell, filler, filler, filler]
    };
    let c = match unit.kind {
        UnitKind::Char(c @ ' '..='~') => {
            return ascii(Cell::sign(c, if c == ' ' { Tone::Whitespace } else { Tone::Plain }));
        }
        UnitKind::Char(c) => c,
        UnitKind::Pair(base, accent) => {
            return [letter(base, Shape::Narrow), letter(accent, Shape::Accent), filler, filler];
        }
        UnitKind::Shift(_) => return [Cell::sign('»', Tone::Control); LONGEST],
        UnitKind::Fault(_) => return [Cell::sign('×', Tone::Invalid); LONGEST],
    };
    let first = match Look::of(c) {
        Look::Wide if unit.span.len() > 1 => {
            return [letter(c, Shape::Wide), Cell { shape: Shape::Covered, ..filler }, filler, filler];
        }
        Look::Narrow => letter(c, Shape::Narrow),
        Look::Combining => letter(c, Shape::Accent),
        Look::Wide | Look::Unknown => letter('▯', Shape::Sign),
        Look::Blank => Cell::sign('␣', Tone::Whitespace),
        Look::Control => return ascii(control(c)),
        Look::Hidden => return hidden(c, unit.span.len()).map(|symbol| Cell::sign(symbol, Tone::Hidden)),
    };
    [first, filler, filler, filler]
}

fn control(c: char) -> Cell {
    match c {
        '\n' => Cell::sign('↵', Tone::Whitespace),
        '\r' => Cell::sign('←', Tone::Whitespace),
        '\t' => Cell::sign('→', Tone::Whitespace),
        '\0' => Cell::sign('⋄', Tone::Control),
        _ => Cell::sign('•', Tone::Control),
    }
}

/// A hidden character's initials, where its bytes leave room for them.
fn hidden(c: char, len: usize) -> [char; LONGEST] {
    let initials = match c {
        '\u{FEFF}' if len == 2 => b"BM ",
        _ if len < 3 => return ['◊', FILLER, FILLER, FILLER],
        '\u{FEFF}' => b"BOM",
        '\u{200B}' => b"ZWS",
        '\u{200C}' => b"ZWN",
        '\u{200D}' => b"ZWJ",
        '\u{200E}' => b"LRM",
        '\u{200F}' => b"RLM",
        '\u{202A}' => b"LRE",
        '\u{202B}' => b"RLE",
        '\u{202C}' => b"PDF",
        '\u{202D}' => b"LRO",
        '\u{202E}' => b"RLO",
        '\u{2066}' => b"LRI",
        '\u{2067}' => b"RLI",
        '\u{2068}' => b"FSI",
        '\u{2069}' => b"PDI",
        '\u{FE0E}' => b"V15",
        '\u{FE0F}' => b"V16",
        _ => return ['◊', FILLER, FILLER, FILLER],
    };
    let [first, second, third] = initials.map(char::from);
    [first, second, third, FILLER]
}
