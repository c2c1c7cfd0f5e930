//! Cutting a file into the rows of the text view.

use std::iter::Peekable;

use itertools::Itertools;

use super::{
    Reading, Symbols,
    flow::{joins, span_of, width_of},
};
use crate::{
    codec::Unit,
    span::{Offset, Span},
};

/// A line is wrapped from its start if that is this near. Deeper in, it is wrapped from the top of the screen.
const NEAR: usize = 4 << 10;
/// More bytes than a screen holds.
const SCREENFUL: usize = 64 << 10;
/// Kept free for `←↵`, so that a line end never has a row to itself.
const LINE_END_WIDTH: usize = 2;

/// Cuts at the focused reading's line ends, and wherever any reading fills the width.
#[derive(Clone, Copy)]
pub struct TextRows<'a> {
    pub bytes: &'a [u8],
    pub readings: &'a [Reading],
    pub focus: usize,
    pub width: usize,
    pub symbols: Symbols,
    /// Where the first row on screen starts.
    pub top: Offset,
}

pub struct TextRow {
    pub span: Span,
    /// For each reading, its units that start in the row.
    pub units: Vec<Vec<Unit>>,
}

impl TextRow {
    /// The readings that need a line: of those that read alike, only the focused one or else the first.
    pub fn distinct(&self, focus: usize) -> Vec<usize> {
        let text = |column: usize| self.units[column].iter().map(|unit| unit.kind);
        let is_repeat = |column: usize| (0..column).chain([focus]).any(|other| text(other).eq(text(column)));
        (0..self.units.len()).filter(|&column| column == focus || !is_repeat(column)).collect()
    }
}

impl<'a> TextRows<'a> {
    /// The row that holds `offset`, and those after it.
    pub fn from(self, offset: Offset) -> impl Iterator<Item = TextRow> + 'a {
        self.wrap(self.origin(offset).unwrap_or(offset)).skip_while(move |row| row.span.end <= offset)
    }

    /// The start of the row that lies `count` rows above the one that holds `offset`, or of the first.
    pub fn above(self, offset: Offset, mut count: usize) -> Offset {
        let mut start = self.from(offset).next().map_or(offset, |row| row.span.start);
        while count > 0 && start > Offset::START {
            let starts = match self.origin(start - 1) {
                Some(origin) => {
                    self.wrap(origin).map(|row| row.span.start).take_while(|&at| at < start).collect()
                }
                None => vec![self.row_ending_at(start)],
            };
            let climbed = count.min(starts.len()).max(1);
            start = starts.get(starts.len().saturating_sub(climbed)).copied().unwrap_or_default();
            count -= climbed;
        }
        start
    }

    /// A place at or before `offset` that is known to start a row.
    fn origin(self, offset: Offset) -> Option<Offset> {
        let line_start = |offset| self.readings[self.focus].encoding.line_start(self.bytes, offset, NEAR);
        let is_on_screen = Span::at(self.top, SCREENFUL).contains(offset);
        line_start(offset).or_else(|| is_on_screen.then(|| line_start(self.top).unwrap_or(self.top)))
    }

    /// Fills a row backwards, so that scrolling up in a very long line leaves the rows below where they were.
    fn row_ending_at(self, end: Offset) -> Offset {
        let start_in = |reading: &Reading| {
            let units =
                reading.units_over(self.bytes, Span::new(end.back(4 * self.width), end)).collect_vec();
            let mut width = LINE_END_WIDTH;
            let fitting = units.iter().rev().take_while(|&&unit| {
                width += width_of(&[unit], self.symbols);
                width <= self.width
            });
            fitting.last().map_or(end - 1, |unit| unit.span.start)
        };
        let start = self.readings.iter().map(start_in).max().unwrap_or_default();
        self.readings[self.focus].unit_at(self.bytes, start).map_or(start, |unit| unit.span.start)
    }

    fn wrap(self, start: Offset) -> impl Iterator<Item = TextRow> + 'a {
        let mut streams =
            self.readings.iter().map(|reading| reading.units(self.bytes, start).peekable()).collect_vec();
        // The cluster that did not fit in the row before.
        let mut carried = vec![Vec::new(); streams.len()];
        std::iter::from_fn(move || {
            let mut units = std::mem::replace(&mut carried, vec![Vec::new(); streams.len()]);
            let mut widths = units.iter().map(|units| width_of(units, self.symbols)).collect_vec();
            let mut lens = Vec::new();
            loop {
                lens.splice(.., units.iter().map(Vec::len));
                if !self.take_cluster(&mut streams, &mut units) {
                    break;
                }
                let last = units[self.focus].last().and_then(|unit| unit.char());
                let is_feed_next = streams[self.focus].peek().is_some_and(|unit| unit.char() == Some('\n'));
                match last {
                    Some('\r') if is_feed_next => continue,
                    Some('\r' | '\n') => break,
                    Some('\u{85}') if self.readings[self.focus].encoding.is_ebcdic() => break,
                    _ => {}
                }
                for ((width, units), &len) in widths.iter_mut().zip(&units).zip(&lens) {
                    *width += width_of(&units[len..], self.symbols);
                }
                if lens[self.focus] > 0 && widths.iter().any(|width| width + LINE_END_WIDTH > self.width) {
                    carried = units.iter_mut().zip(&lens).map(|(units, &len)| units.split_off(len)).collect();
                    break;
                }
            }
            (!units[self.focus].is_empty()).then(|| TextRow { span: span_of(&units[self.focus]), units })
        })
    }

    /// Moves the focused reading's next cluster, and what the others make of its bytes. Returns whether there was one.
    fn take_cluster(
        self,
        streams: &mut [Peekable<impl Iterator<Item = Unit>>],
        units: &mut [Vec<Unit>],
    ) -> bool {
        let (stream, own) = (&mut streams[self.focus], &mut units[self.focus]);
        let (first, Some(unit)) = (own.len(), stream.next()) else { return false };
        own.push(unit);
        while let Some(unit) = stream.next_if(|&next| joins(&own[first..], next)) {
            own.push(unit);
        }
        let end = span_of(own).end;
        for (stream, units) in streams.iter_mut().zip(units) {
            units.extend(stream.peeking_take_while(|unit| unit.span.start < end));
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::Encoding;

    fn rows<'a>(text: &'a str, readings: &'a [Reading], top: usize) -> TextRows<'a> {
        TextRows {
            bytes: text.as_bytes(),
            readings,
            focus: 0,
            width: 50,
            symbols: Symbols::Unicode,
            top: Offset(top),
        }
    }

    #[test]
    fn the_rows_of_ordinary_lines_do_not_depend_on_where_the_view_starts() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut text = String::new();
        while text.len() < 20 * NEAR {
            let len = if random.u8(..8) == 0 { random.usize(..NEAR / 3) } else { random.usize(..30) };
            text.extend((0..len).map(|_| random.choice(['a', '中', '\u{301}', '\t']).unwrap()));
            text += random.choice(["\n", "\r\n", "\r"]).unwrap();
        }
        let readings = [Encoding::UTF_8.into(), Encoding::GBK.into()];
        let all = rows(&text, &readings, 0).from(Offset::START).map(|row| row.span).collect_vec();
        assert!(all.windows(2).all(|pair| pair[0].end == pair[1].start));
        assert_eq!(all.last().unwrap().end.0, text.len());
        for (index, row) in all.iter().enumerate().step_by(7) {
            let (rows, offset) =
                (rows(&text, &readings, random.usize(..text.len())), Offset(random.usize(row.range())));
            assert_eq!(rows.from(offset).next().unwrap().span, *row);
            assert_eq!(rows.above(offset, 9), all[index.saturating_sub(9)].start);
        }
    }

    #[test]
    fn every_row_of_an_endless_line_is_full() {
        let (text, readings) = ("中".repeat(100_000), [Encoding::UTF_8.into()]);
        let rows = rows(&text, &readings, 150_000);
        assert!(rows.from(rows.top).take(200).all(|row| row.units[0].len() == 24));
        assert_eq!(rows.top - rows.above(rows.top, 5), 5 * 24 * 3);
    }
}
