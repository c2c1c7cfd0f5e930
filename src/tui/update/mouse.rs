//! Clicks and drags on the rows and what surrounds them.

use crate::{
    findings::Finding,
    layout::Pane,
    scan::search::Direction,
    span::Offset,
    tui::state::{Inspector, Regions, TaskResult, View},
};

impl Inspector {
    pub(super) fn press(&mut self, x: usize, y: usize) {
        let regions = Regions::of(self);
        let row = y.checked_sub(regions.first_row_y());
        if y == 0 {
            // The counts of findings stand at the right of the title, and what the file is at the left.
            if x * 3 > self.screen().width * 2 { self.list_findings() } else { self.open_report() }
        } else if y < regions.heading_y() {
            self.reach(self.current_finding().cloned());
        } else if x > regions.scroll_bar_x() {
            let index =
                y.checked_sub(regions.side_findings_y()).and_then(|row| regions.side_findings(self).nth(row));
            self.reach(index.map(|index| self.knowledge.findings()[index].finding.clone()));
        } else if row.is_none() {
            self.columns.focus = self.heading_at(&regions, x);
        } else if let Some(row) = row.filter(|&row| row < regions.body_height) {
            self.anchor = None;
            match row {
                _ if x < regions.scroll_bar_x() => {
                    (self.columns.focus, self.cursor) =
                        self.point_at(&regions, x, y).unwrap_or((self.columns.focus, self.cursor));
                }
                0 => self.scroll_by_wheel(Direction::Backward),
                _ if row + 1 == regions.body_height => self.scroll_by_wheel(Direction::Forward),
                _ => self.jump(self.track_place(&regions, row)),
            }
        }
    }

    pub(super) fn drag(&mut self, x: usize, y: usize) {
        let regions = Regions::of(self);
        if x == regions.scroll_bar_x() && self.anchor.is_none() {
            return self.reveal(self.track_place(&regions, y.saturating_sub(regions.first_row_y())));
        }
        if let Some((_, offset)) = self.point_at(&regions, x, y) {
            self.anchor.get_or_insert(self.cursor);
            self.cursor = offset;
        }
    }

    fn reach(&mut self, finding: Option<Finding>) {
        if let Some(finding) = finding {
            self.finish(TaskResult::Reached(finding));
        }
    }

    /// The place that a row of the scroll bar stands for.
    fn track_place(&self, regions: &Regions, row: usize) -> Offset {
        let offset = regions.track_offset(row.saturating_sub(1), self.bytes().len());
        self.filter.as_ref().map_or(offset, |filter| filter.nearest(offset, Direction::Forward))
    }

    fn heading_at(&self, regions: &Regions, x: usize) -> usize {
        let (x, count) = (x.saturating_sub(1 + regions.gutter_width()), self.columns.readings.len());
        match (self.view, regions.grid.locate(x).0) {
            (View::Text, _) => (x / regions.heading_width(count)).min(count - 1),
            (View::Hex, Pane::Text(column)) => column,
            (View::Hex, Pane::Hex) => self.columns.focus,
        }
    }

    /// The column and the byte at a point. Above or below the rows it is one row off screen, so a drag scrolls.
    fn point_at(&self, regions: &Regions, x: usize, y: usize) -> Option<(usize, Offset)> {
        let x = Some(x).filter(|&x| x < regions.scroll_bar_x())?.saturating_sub(1 + regions.gutter_width());
        let (row, column) = match y.checked_sub(regions.first_row_y()) {
            None => (self.row_away(regions, self.top, 1, Direction::Backward)?, self.columns.focus),
            Some(y) => {
                let lines = self.rows_from(regions, self.top).flat_map(|row| {
                    let start = row.span.start;
                    self.lines_of(&row).into_iter().map(move |column| (start, column))
                });
                let (start, column) = lines.take(y.min(regions.body_height) + 1).last()?;
                (self.rows_from(regions, start).next()?, column)
            }
        };
        let (column, x) = match (self.view, regions.grid.locate(x)) {
            (View::Text, _) => (column, x),
            (View::Hex, (Pane::Text(column), byte)) => (column, byte),
            (View::Hex, (Pane::Hex, byte)) => (column, byte),
        };
        Some((column, self.offset_at(&row, column, x)))
    }
}
