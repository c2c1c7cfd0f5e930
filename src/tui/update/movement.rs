//! Moving the cursor by keys and by the mouse, and keeping it in view.

use std::time::Instant;

use crate::{
    layout::{Highlight, Line, Pane, Reading, flow},
    scan::search::Direction,
    span::{Offset, Span},
    tui::{
        job::Job,
        keymap::{Motion, WHEEL_ROWS},
        state::{Inspector, Regions, View},
    },
};

impl Inspector {
    pub(super) fn step(&mut self, step: Motion, direction: Direction) {
        let regions = Regions::of(self);
        match step {
            Motion::Byte if self.view == View::Hex => {
                self.cursor = Offset(direction.advance(self.cursor.0, 1));
            }
            Motion::Byte | Motion::Character => self.cursor = self.next_character(direction),
            Motion::Row => self.move_rows(&regions, 1, direction),
            Motion::HalfPage => self.scroll(&regions, regions.rows.div_ceil(2), direction),
            Motion::Page => self.scroll(&regions, regions.rows, direction),
            Motion::RowEnd => {
                let row = self.row_away(&regions, self.cursor, 0, Direction::Forward);
                self.cursor = if direction == Direction::Forward { row.end.back(1) } else { row.start };
            }
            Motion::FileEnd => self.jump(Offset(direction.advance(0, usize::MAX))),
        }
    }

    fn next_character(&self, direction: Direction) -> Offset {
        let unit_at = |offset| self.columns.focused().unit_at(self.bytes(), offset);
        let target = match direction {
            Direction::Forward => unit_at(self.cursor).and_then(|unit| unit_at(unit.span.end)),
            Direction::Backward => unit_at(self.cursor.back(1)),
        };
        target.map_or(self.cursor, |unit| unit.span.start)
    }

    fn move_rows(&mut self, regions: &Regions, count: usize, direction: Direction) {
        let here = self.row_away(regions, self.cursor, 0, Direction::Forward);
        let there = self.row_away(regions, self.cursor, count, direction);
        let x =
            self.places(here, self.columns.focused()).take_while(|&(offset, _)| offset <= self.cursor).last();
        self.cursor = self.offset_at(there, self.columns.focused(), x.map_or(0, |(_, x)| x));
    }

    /// Each place that the cursor can take in a row, with its distance from the row's left edge.
    fn places<'a>(
        &'a self,
        row: Span,
        reading: &'a Reading,
    ) -> Box<dyn Iterator<Item = (Offset, usize)> + 'a> {
        if self.view == View::Hex {
            return Box::new(row.range().map(Offset).zip(0..));
        }
        let mut line = Line::new();
        Box::new(reading.units_over(self.bytes(), row).filter(move |unit| unit.span.start >= row.start).map(
            move |unit| {
                let x = line.width(self.screen().symbols);
                flow(&mut line, unit, Highlight::None);
                (unit.span.start, x)
            },
        ))
    }

    fn offset_at(&self, row: Span, reading: &Reading, x: usize) -> Offset {
        self.places(row, reading)
            .take_while(|&(_, left)| left <= x)
            .last()
            .map_or(row.start, |(offset, _)| offset)
    }

    /// Moves the view and the cursor together.
    fn scroll(&mut self, regions: &Regions, count: usize, direction: Direction) {
        self.top = self.row_away(regions, self.top, count, direction).start;
        self.move_rows(regions, count, direction);
    }

    /// Moves the view, and the cursor only if it would be left behind.
    pub(super) fn scroll_by_wheel(&mut self, direction: Direction) {
        let regions = Regions::of(self);
        self.top =
            self.row_away(&regions, self.top, WHEEL_ROWS, direction).start.min(self.lowest_top(&regions));
        for _ in 0..WHEEL_ROWS {
            if !self.visible(&regions).contains(self.cursor) {
                self.move_rows(&regions, 1, direction);
            }
        }
    }

    fn lowest_top(&self, regions: &Regions) -> Offset {
        self.row_away(regions, self.last_offset(), regions.rows - 1, Direction::Backward).start
    }

    /// Puts a cursor that is off screen a third of the way down, so that what leads up to it shows.
    pub(super) fn reveal(&mut self, offset: Offset) {
        self.cursor = offset.min(self.last_offset());
        self.top = self.top.min(self.last_offset());
        let regions = Regions::of(self);
        if !self.visible(&regions).contains(self.cursor) {
            self.top = self.row_away(&regions, self.cursor, regions.rows / 3, Direction::Backward).start;
        }
    }

    /// The one step after every change that makes the cursor and the view valid again.
    pub(super) fn follow_cursor(&mut self) {
        let regions = Regions::of(self);
        self.cursor = self.cursor.min(self.last_offset());
        self.top = self.row_away(&regions, self.top.min(self.cursor), 0, Direction::Forward).start;
        let visible = self.visible(&regions);
        if visible.end == Offset::end_of(self.bytes()) {
            if self.rows_from(&regions, self.top).nth(regions.rows - 1).is_none() {
                self.top = self.lowest_top(&regions);
            }
        } else if self.cursor >= visible.end {
            self.top = self.row_away(&regions, self.cursor, regions.rows - 1, Direction::Backward).start;
        }
        self.settle();
    }

    fn settle(&mut self) {
        for settled in Job::collect(&mut self.settling, Instant::now()).concat() {
            self.columns.readings.iter_mut().for_each(|reading| reading.learn_from(&settled));
        }
        if self.settling.is_none() && self.is_provisional() {
            let (source, mut readings) = (self.document.source.clone(), self.columns.readings.clone());
            let (top, cursor) = (self.top, self.cursor);
            self.settling = Some(Job::spawn(&self.context.waker, move |_, _| {
                for reading in &mut readings {
                    let is_top_settled = reading.is_settled(source.bytes(), top);
                    reading.settle_around(source.bytes(), if is_top_settled { cursor } else { top });
                }
                readings
            }));
        }
    }

    pub(super) fn press(&mut self, x: usize, y: usize) {
        let regions = Regions::of(self);
        let Some(row) = y.checked_sub(regions.first_row_y()).filter(|&row| row < regions.body_height) else {
            return;
        };
        self.anchor = None;
        if x == regions.overview_x() {
            return self.jump(self.overview_offset(&regions, row));
        }
        if let Some((column, offset)) = self.point_at(&regions, x, y) {
            self.columns.focus = column;
            self.cursor = offset;
        }
    }

    pub(super) fn drag(&mut self, x: usize, y: usize) {
        let regions = Regions::of(self);
        if x == regions.overview_x() && self.anchor.is_none() {
            let row = y.saturating_sub(regions.first_row_y()).min(regions.body_height - 1);
            return self.reveal(self.overview_offset(&regions, row));
        }
        if let Some((_, offset)) = self.point_at(&regions, x, y) {
            self.anchor.get_or_insert(self.cursor);
            self.cursor = offset;
        }
    }

    /// The column and the byte at a point. Above or below the rows it is one row off screen, so a drag scrolls.
    fn point_at(&self, regions: &Regions, x: usize, y: usize) -> Option<(usize, Offset)> {
        let x = x.checked_sub(1).filter(|&x| x < regions.overview_x())?;
        let (row, line) = match y.checked_sub(regions.first_row_y()) {
            None => (self.row_away(regions, self.top, 1, Direction::Backward), 0),
            Some(y) => {
                let count = (y / regions.lines_per_row).min(regions.rows);
                (self.row_away(regions, self.top, count, Direction::Forward), y % regions.lines_per_row)
            }
        };
        let (column, x) = match (self.view, regions.grid.locate(x)) {
            (View::Text, _) => (line, x.saturating_sub(regions.gutter_width())),
            (View::Hex, (Pane::Text(column), byte)) => (column, byte),
            (View::Hex, (Pane::Hex, byte)) => (self.columns.focus, byte),
        };
        Some((column, self.offset_at(row, &self.columns.readings[column], x)))
    }
}
