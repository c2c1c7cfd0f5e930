//! Which rows of the file are on screen, in either view.

use itertools::Itertools;

use super::{
    inspector::{Inspector, View},
    regions::Regions,
};
use crate::{
    layout::{TextRow, TextRows},
    span::{Offset, Span},
};

impl Inspector {
    fn text_rows(&self, regions: &Regions) -> TextRows<'_> {
        TextRows {
            bytes: self.bytes(),
            readings: &self.columns.readings,
            focus: self.columns.focus,
            width: regions.text_width(),
            symbols: self.screen().symbols,
            top: self.top,
        }
    }

    /// The row that holds `offset`, and those after it. A row of the hex view has no units.
    pub fn rows_from(&self, regions: &Regions, offset: Offset) -> Box<dyn Iterator<Item = TextRow> + '_> {
        let (len, per_row, rows) = (self.bytes().len(), regions.grid.bytes_per_row, self.text_rows(regions));
        match (self.view, &self.filter) {
            (View::Hex, _) => {
                let starts = (offset.0 - offset.0 % per_row..len).step_by(per_row);
                Box::new(starts.map(move |start| TextRow {
                    span: Span::at(Offset(start), per_row.min(len - start)),
                    units: Vec::new(),
                }))
            }
            (View::Text, None) => Box::new(rows.from(offset)),
            (View::Text, Some(filter)) => {
                let rows_of = move |lines: &Span| {
                    let end = lines.end;
                    rows.from(lines.start.max(offset)).take_while(move |row| row.span.start < end)
                };
                Box::new(filter.from(offset).iter().flat_map(rows_of).dedup_by(|a, b| a.span == b.span))
            }
        }
    }

    /// The text view gives a row a line for each reading that differs.
    pub fn lines_of(&self, row: &TextRow) -> Vec<usize> {
        if self.view == View::Hex { vec![self.columns.focus] } else { row.distinct(self.columns.focus) }
    }

    /// As many rows as fit, and at least one; and how many lines are left over.
    pub fn screen_rows(&self, regions: &Regions) -> (Vec<TextRow>, usize) {
        let (mut rows, mut free) = (Vec::new(), regions.body_height);
        for row in self.rows_from(regions, self.top) {
            let height = self.lines_of(&row).len();
            if height > free && !rows.is_empty() {
                return (rows, 0);
            }
            free = free.saturating_sub(height);
            rows.push(row);
        }
        (rows, free)
    }

    /// The start of the row that lies `count` rows above the one that holds `offset`, or of the first.
    pub fn row_above(&self, regions: &Regions, offset: Offset, count: usize) -> Offset {
        let (per_row, rows) = (regions.grid.bytes_per_row, self.text_rows(regions));
        match (self.view, &self.filter) {
            (View::Hex, _) => offset.back(offset.0 % per_row + count * per_row),
            (View::Text, None) => rows.above(offset, count),
            (View::Text, Some(filter)) => {
                let up = |&start: &Offset| filter.shown_before(start).map(|before| rows.above(before, 0));
                std::iter::successors(Some(rows.above(offset, 0)), up)
                    .take(count + 1)
                    .last()
                    .unwrap_or(offset)
            }
        }
    }

    /// Where the screen must start for the row that holds `offset` to end within its first `height` lines.
    pub fn top_for(&self, regions: &Regions, offset: Offset, height: usize) -> Offset {
        let highest = self.row_above(regions, offset, height.saturating_sub(1));
        if self.view == View::Hex || self.columns.readings.len() == 1 {
            return highest;
        }
        let rows = self.rows_from(regions, highest).take_while(|row| row.span.start <= offset).collect_vec();
        let mut used = 0;
        let fitting = rows.iter().rev().take_while(|row| {
            used += self.lines_of(row).len();
            used <= height
        });
        fitting.last().or(rows.last()).map_or(highest, |row| row.span.start)
    }
}
