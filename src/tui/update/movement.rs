//! Moving the cursor by keys, and keeping it in view.

use std::time::Instant;

use crate::{
    layout::{Highlight, Line, TextRow, clusters, flow, span_of},
    scan::search::Direction,
    span::{Offset, Span},
    tui::{
        job::Job,
        keymap::{Motion, WHEEL_ROWS},
        state::{Inspector, Regions, View},
    },
};

impl Inspector {
    /// The row `count` rows from the one that holds `offset`, or the first or last row.
    pub(super) fn row_away(
        &self,
        regions: &Regions,
        offset: Offset,
        count: usize,
        direction: Direction,
    ) -> Option<TextRow> {
        match direction {
            Direction::Forward => self.rows_from(regions, offset).take(count + 1).last(),
            Direction::Backward => self.rows_from(regions, self.row_above(regions, offset, count)).next(),
        }
    }

    pub(super) fn step(&mut self, motion: Motion, direction: Direction) {
        let regions = Regions::of(self);
        let page = || self.screen_rows(&regions).0.len().max(1);
        match motion {
            Motion::Byte if self.view == View::Hex => {
                self.cursor = Offset(direction.advance(self.cursor.0, 1));
            }
            Motion::Byte => self.cursor = self.next_cluster(direction),
            Motion::Character => self.cursor = self.next_character(direction),
            Motion::Row => self.move_rows(&regions, 1, direction),
            Motion::HalfPage => self.scroll(&regions, page().div_ceil(2), direction),
            Motion::Page => self.scroll(&regions, page(), direction),
            Motion::RowEnd => {
                let row =
                    self.rows_from(&regions, self.cursor).next().map(|row| row.span).unwrap_or_default();
                self.cursor = if direction == Direction::Forward { row.end.back(1) } else { row.start };
            }
            Motion::FileEnd => {
                let end = Offset(direction.advance(0, self.last_offset().0));
                self.jump(self.filter.as_ref().map_or(end, |filter| filter.nearest(end, direction)));
                self.follows = direction == Direction::Forward;
            }
        }
        if let Some(filter) = &self.filter {
            self.cursor = filter.nearest(self.cursor, direction);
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

    fn next_cluster(&self, direction: Direction) -> Offset {
        const REACH: usize = 256;
        let around = Span::new(self.cursor.back(REACH), self.cursor + REACH);
        let units: Vec<_> = self.columns.focused().units_over(self.bytes(), around).collect();
        let starts = clusters(&units).map(|cluster| span_of(cluster).start);
        let beyond = direction.beyond(self.cursor, self.bytes().len());
        direction.first(starts.filter(|&start| beyond.contains(start))).unwrap_or(self.cursor)
    }

    fn move_rows(&mut self, regions: &Regions, count: usize, direction: Direction) {
        let (here, there) = (
            self.rows_from(regions, self.cursor).next(),
            self.row_away(regions, self.cursor, count, direction),
        );
        let (Some(here), Some(there), focus) = (here, there, self.columns.focus) else { return };
        let x = self.places(&here, focus).into_iter().rfind(|&(offset, _)| offset <= self.cursor);
        self.cursor = self.offset_at(&there, focus, x.map_or(0, |(_, x)| x));
    }

    /// Each place that the cursor can take in a row, with its distance from the row's left edge.
    fn places(&self, row: &TextRow, column: usize) -> Vec<(Offset, usize)> {
        if self.view == View::Hex {
            return row.span.range().map(Offset).zip(0..).collect();
        }
        let (mut line, symbols) = (Line::new(), self.screen().symbols);
        let place = |cluster| {
            let x = line.width(symbols);
            flow(&mut line, cluster, symbols, Highlight::None);
            (span_of(cluster).start, x)
        };
        clusters(&row.units[column]).map(place).collect()
    }

    pub(super) fn offset_at(&self, row: &TextRow, column: usize, x: usize) -> Offset {
        let place = self.places(row, column).into_iter().rfind(|&(_, left)| left <= x);
        place.map_or(row.span.start, |(offset, _)| offset.max(row.span.start))
    }

    /// Moves the view and the cursor together.
    fn scroll(&mut self, regions: &Regions, count: usize, direction: Direction) {
        let top = self.row_away(regions, self.top, count, direction).map_or(self.top, |row| row.span.start);
        self.move_rows(regions, count, direction);
        self.top = top;
    }

    /// Moves the view, and the cursor only if it would be left behind.
    pub(super) fn scroll_by_wheel(&mut self, direction: Direction) {
        let regions = Regions::of(self);
        self.top =
            self.row_away(&regions, self.top, WHEEL_ROWS, direction).map_or(self.top, |row| row.span.start);
        self.fill_screen(&regions);
        for _ in 0..WHEEL_ROWS {
            if !self.visible().contains(self.cursor) {
                self.move_rows(&regions, 1, direction);
            }
        }
    }

    /// A place that the filter hides ends the filter.
    pub(super) fn reveal(&mut self, offset: Offset) {
        self.cursor = offset.min(self.last_offset());
        self.filter.take_if(|filter| !filter.shows(self.cursor));
        self.bring_into_view();
    }

    /// Puts a cursor that is off screen, or on its last rows, a third of the way down.
    pub(super) fn bring_into_view(&mut self) {
        let regions = Regions::of(self);
        self.fill_screen(&regions);
        let low = self.row_above(&regions, self.bottom.back(1), regions.body_height / 8).max(self.top + 1);
        if !Span::new(self.top, low).contains(self.cursor) {
            self.top = self.top_for(&regions, self.cursor, regions.body_height / 3 + 1);
        }
    }

    /// Starts the screen at a row, leaves no lines empty that the file could fill, and notes where it ends.
    fn fill_screen(&mut self, regions: &Regions) {
        let last = self
            .filter
            .as_ref()
            .map_or(self.last_offset(), |it| it.nearest(self.last_offset(), Direction::Backward));
        self.top = self.top.min(last);
        let (mut rows, free) = self.screen_rows(regions);
        if free > 0 && self.top > Offset::START {
            self.top = self.top_for(regions, last, regions.body_height).min(self.top);
            rows = self.screen_rows(regions).0;
        }
        self.top = rows.first().map_or(self.top, |row| row.span.start);
        self.bottom = rows.last().map_or(self.top, |row| row.span.end);
    }

    /// The one step after every change that makes the cursor and the view valid again.
    pub(super) fn follow_cursor(&mut self) {
        let regions = Regions::of(self);
        self.cursor = if self.follows { self.last_offset() } else { self.cursor.min(self.last_offset()) };
        if let Some(filter) = &self.filter {
            self.cursor = filter.nearest(self.cursor, Direction::Forward);
        }
        if self.cursor < self.top {
            self.top = self.row_above(&regions, self.cursor, 0);
        }
        self.fill_screen(&regions);
        if self.cursor >= self.bottom && !self.bytes().is_empty() {
            self.top = self.top_for(&regions, self.cursor, regions.body_height);
            self.fill_screen(&regions);
        }
        self.settle();
        self.knowledge.look_around(self.visible(), &self.context);
        self.count_matches();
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
}
