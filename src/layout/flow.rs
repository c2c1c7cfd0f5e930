//! Text as a reader would see it, not aligned with its bytes: the text view's rows, and previews.

use std::iter::Peekable;

use super::{Canvas, Cell, Highlight, Line, Reading, Shape, Symbols, Tone, slots};
use crate::{
    codec::{Unit, UnitKind},
    span::{Offset, Span},
    unicode::Look,
};

/// An endless line is cut at multiples of this, so that finding a row never means finding the line's start.
const CUT: usize = 4096;
/// The most that one more unit can add to a row.
const SLACK: usize = 4;

/// The cells of a unit, without the fillers that keep it aligned.
fn cells(unit: Unit) -> impl Iterator<Item = Cell> {
    let len = match unit.kind {
        UnitKind::Shift(_) => 0,
        _ => unit.span.len(),
    };
    let tab = Cell::sign(' ', Tone::Plain);
    slots::cells(unit)
        .into_iter()
        .take(len)
        .filter(|cell| !(cell.symbol == slots::FILLER && matches!(cell.shape, Shape::Sign | Shape::Covered)))
        .map(
            |cell| {
                if cell.style.tone == Tone::Lead { Cell { style: Tone::Plain.into(), ..cell } } else { cell }
            },
        )
        .chain(std::iter::repeat_n(tab, if unit.char() == Some('\t') { SLACK - 1 } else { 0 }))
}

/// Adds a unit to the end of a line.
pub fn flow(line: &mut Line, unit: Unit, highlight: Highlight) {
    // An accent needs a letter to sit on, and a place of its own for the cursor.
    let has_base = |line: &Line| {
        let base = line.cells().iter().rev().take(3).find(|cell| cell.shape != Shape::Accent);
        base.is_some_and(|base| base.style.tone == Tone::Plain && base.style.highlight == highlight)
    };
    if matches!(unit.kind, UnitKind::Shift(_)) && highlight == Highlight::Cursor {
        line.put(Cell::new('»', Shape::Sign, Tone::Control.under(highlight)));
    }
    for cell in cells(unit) {
        let style = cell.style.tone.under(highlight);
        if cell.shape == Shape::Accent && !has_base(line) {
            line.put(Cell::new('◌', Shape::Sign, style));
        }
        line.put(Cell { style, ..cell });
    }
}

/// How the bytes from `offset` on read, in about `width` cells or until they end.
pub fn preview(bytes: &[u8], reading: &Reading, offset: Offset, width: usize) -> Line {
    let mut line = Line::new();
    reading.units(bytes, offset).take(width + 1).for_each(|unit| flow(&mut line, unit, Highlight::None));
    line
}

/// Cuts a file into rows: at the focused reading's line ends, and wherever any reading fills the width.
#[derive(Clone, Copy)]
pub struct TextRows<'a> {
    pub bytes: &'a [u8],
    pub readings: &'a [Reading],
    pub focus: usize,
    pub width: usize,
    pub symbols: Symbols,
}

impl<'a> TextRows<'a> {
    /// The row that holds `offset`, and those after it.
    pub fn from(self, offset: Offset) -> impl Iterator<Item = Span> + 'a {
        // From here a line end or a cut comes before `offset`, and the rows after that are the true ones.
        let start = Offset(offset.back(SLACK).0 / CUT * CUT).back(CUT);
        let mut units: Vec<_> =
            self.readings.iter().map(|reading| reading.units(self.bytes, start).peekable()).collect();
        let mut next_cut = start + CUT;
        std::iter::from_fn(move || self.next_row(&mut units, &mut next_cut))
            .skip_while(move |row| row.end <= offset)
    }

    /// The start of the row that lies `count` rows above the one that holds `offset`, or of the first.
    pub fn above(self, offset: Offset, count: usize) -> Offset {
        // Enough for full rows of most text, so that one pass is the rule.
        let mut reach = (count + 1) * self.width * 3 / 2;
        loop {
            let from = offset.back(reach);
            let starts: Vec<_> =
                self.from(from).map(|row| row.start).take_while(|&start| start <= offset).collect();
            if starts.len() > count || from == Offset::START {
                return starts.get(starts.len().saturating_sub(count + 1)).copied().unwrap_or_default();
            }
            reach *= 4;
        }
    }

    fn next_row(
        self,
        units: &mut [Peekable<impl Iterator<Item = Unit>>],
        next_cut: &mut Offset,
    ) -> Option<Span> {
        let start = units[self.focus].peek()?.span.start;
        let mut widths = vec![0; units.len()];
        let mut end = start;
        while let Some(&step) = units[self.focus].peek() {
            end = step.span.end;
            for (units, width) in units.iter_mut().zip(&mut widths) {
                while let Some(unit) = units.next_if(|unit| unit.span.start < end) {
                    *width += self.width_of(unit);
                }
            }
            let mut is_feed_next = || units[self.focus].peek().is_some_and(|unit| unit.char() == Some('\n'));
            if step.char() == Some('\n') || (step.char() == Some('\r') && !is_feed_next()) {
                *next_cut = Offset((end.0 + CUT).next_multiple_of(CUT));
                break;
            }
            if end >= *next_cut {
                *next_cut += CUT;
                break;
            }
            if widths.iter().any(|width| width + SLACK > self.width) {
                break;
            }
        }
        Some(Span::new(start, end))
    }

    fn width_of(self, unit: Unit) -> usize {
        match unit.kind {
            UnitKind::Char('\t') => SLACK,
            UnitKind::Char(..='\x7F') | UnitKind::Shift(_) => 1,
            UnitKind::Fault(_) => unit.span.len(),
            UnitKind::Char(c) => match Look::of(c) {
                Look::Wide => 2,
                Look::Hidden => SLACK - 1,
                _ => Cell::new(c, Shape::Narrow, Tone::Plain).width(self.symbols),
            },
            UnitKind::Pair(..) => 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::Encoding;

    #[test]
    fn rows_do_not_depend_on_where_the_view_starts() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut text = String::new();
        while text.len() < 20 * CUT {
            let len = if random.u8(..8) == 0 { random.usize(..CUT) } else { random.usize(..30) };
            text.extend((0..len).map(|_| random.choice(['a', '中', 'é', '\t']).unwrap()));
            text += random.choice(["\n", "\r\n", "\r"]).unwrap();
        }
        let readings = [Encoding::UTF_8.into(), Encoding::GBK.into()];
        let rows = TextRows {
            bytes: text.as_bytes(),
            readings: &readings,
            focus: 0,
            width: 50,
            symbols: Symbols::Unicode,
        };
        let all: Vec<_> = rows.from(Offset::START).collect();
        assert!(all.windows(2).all(|pair| pair[0].end == pair[1].start));
        assert_eq!(all.last().unwrap().end.0, text.len());
        for (index, row) in all.iter().enumerate().step_by(3) {
            let offset = Offset(random.usize(row.range()));
            assert_eq!(rows.from(offset).next(), Some(*row));
            assert_eq!(rows.above(offset, 9), all[index.saturating_sub(9)].start);
        }
    }

    #[test]
    fn a_preview_hides_nothing() {
        let bytes = [b"\xFF", "\u{FEFF}e\u{301}·\x1B\u{301}\u{A0}\r\n".as_bytes()].concat();
        assert_eq!(
            preview(&bytes, &Encoding::UTF_8.into(), Offset::START, 40).to_string(),
            "×BOMe\u{301}·•◌\u{301}␣←↵"
        );
    }
}
