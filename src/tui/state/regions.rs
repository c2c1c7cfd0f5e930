//! How the screen is shared out, and which rows of the file it holds.

use super::{
    context::Screen,
    inspector::{Inspector, View},
};
use crate::{
    layout::{Grid, TextRows},
    scan::search::Direction,
    span::{Offset, Span},
};

/// From this width on, the details stand beside the rows.
const WIDE: usize = 134;
const SIDE_WIDTH: usize = 52;

/// From the top: the title, the verdict, the headings, the rows, the details and the footer.
pub struct Regions {
    pub verdict_height: usize,
    pub heading_height: usize,
    pub body_height: usize,
    /// With its rule. Zero when the details are at the side.
    pub details_height: usize,
    /// Zero when the details are below.
    pub side_width: usize,
    /// The text view gives each row a line for each reading.
    pub lines_per_row: usize,
    pub rows: usize,
    pub grid: Grid,
    pub number_width: usize,
    pub name_width: usize,
    rows_width: usize,
}

impl Regions {
    pub fn of(inspector: &Inspector) -> Self {
        let Screen { width, height, .. } = inspector.screen();
        let (readings, len) = (&inspector.columns.readings, inspector.bytes().len());
        let is_narrow = width < 70;
        let side_width = if width >= WIDE && height >= 16 { SIDE_WIDTH } else { 0 };
        let verdict_height = if height < 10 { 1 } else { 2 + usize::from(is_narrow && height >= 20) };
        let heading_height = if height >= 20 && inspector.view == View::Hex { 2 } else { 1 };
        let details_height = match height {
            _ if side_width > 0 => 0,
            ..13 => 2,
            13..18 => 4,
            18..24 => 5,
            30.. if is_narrow => 11,
            _ => 7,
        };
        let body_height = height.saturating_sub(2 + verdict_height + heading_height + details_height).max(1);
        let lines_per_row = if inspector.view == View::Text { readings.len() } else { 1 };

        // A margin on the left, and the overview strip on the right.
        let room = width.saturating_sub(2 + side_width + if side_width > 0 { 2 } else { 0 }).max(1);
        let grid = Grid::fitting(room, readings.len(), len);
        let hugs_grid = side_width > 0 && inspector.view == View::Hex;
        let rows_width = if hugs_grid { (grid.width() + 2).min(room) } else { room };
        let longest_name = readings.iter().map(|reading| reading.name().len()).max().unwrap_or(0);
        Self {
            verdict_height,
            heading_height,
            body_height,
            details_height,
            side_width: if side_width > 0 { width - rows_width - 5 } else { 0 },
            lines_per_row,
            rows: (body_height / lines_per_row).max(1),
            grid,
            number_width: (len.max(1).ilog10() as usize + 1).max(3),
            name_width: if readings.len() > 1 { longest_name + 1 } else { 0 },
            rows_width,
        }
    }

    pub fn first_row_y(&self) -> usize {
        1 + self.verdict_height + self.heading_height
    }

    pub fn overview_x(&self) -> usize {
        1 + self.rows_width
    }

    /// What stands left of the text in the text view.
    pub fn gutter_width(&self) -> usize {
        self.number_width + 2 + self.name_width
    }

    pub fn text_width(&self) -> usize {
        self.rows_width.saturating_sub(self.gutter_width() + 1).max(8)
    }
}

impl Inspector {
    fn text_rows(&self, regions: &Regions) -> TextRows<'_> {
        TextRows {
            bytes: self.bytes(),
            readings: &self.columns.readings,
            focus: self.columns.focus,
            width: regions.text_width(),
            symbols: self.screen().symbols,
        }
    }

    /// The row that holds `offset`, and those after it.
    pub fn rows_from(&self, regions: &Regions, offset: Offset) -> Box<dyn Iterator<Item = Span> + '_> {
        let (len, per_row) = (self.bytes().len(), regions.grid.bytes_per_row);
        match self.view {
            View::Text => Box::new(self.text_rows(regions).from(offset)),
            View::Hex => {
                let starts = (offset.0 - offset.0 % per_row..len).step_by(per_row);
                Box::new(starts.map(move |start| Span::at(Offset(start), per_row.min(len - start))))
            }
        }
    }

    /// The row `count` rows from the one that holds `offset`, or the first or last row.
    pub fn row_away(&self, regions: &Regions, offset: Offset, count: usize, direction: Direction) -> Span {
        let (from, ahead) = match (direction, self.view) {
            (Direction::Forward, _) => (offset, count),
            (Direction::Backward, View::Text) => (self.text_rows(regions).above(offset, count), 0),
            (Direction::Backward, View::Hex) => (offset.back(count * regions.grid.bytes_per_row), 0),
        };
        self.rows_from(regions, from).take(ahead + 1).last().unwrap_or_default()
    }

    pub fn visible(&self, regions: &Regions) -> Span {
        Span::new(
            self.top,
            self.row_away(regions, self.top, regions.rows - 1, Direction::Forward).end.max(self.top),
        )
    }

    /// The place in the file that a row of the overview strip stands for.
    pub fn overview_offset(&self, regions: &Regions, row: usize) -> Offset {
        Offset((self.bytes().len() as u128 * row as u128 / regions.body_height as u128) as usize)
    }
}
