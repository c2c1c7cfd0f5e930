//! How the screen is shared out.

use crate::{
    layout::{Grid, Symbols},
    tui::inspector::{Inspector, View},
};

/// From this width on, the details stand beside the rows.
const WIDE: usize = 134;
const SIDE_WIDTH: usize = 52;

#[derive(Clone, Copy)]
pub struct Screen {
    pub width: usize,
    pub height: usize,
    pub symbols: Symbols,
}

impl Screen {
    pub fn is_too_small(self) -> bool {
        self.width < 24 || self.height < 7
    }

    /// Less a margin on each side.
    pub fn inner_width(self) -> usize {
        self.width.saturating_sub(2).max(1)
    }

    /// Less the title, the page's rule and the footer.
    pub fn page_height(self) -> usize {
        self.height.saturating_sub(3).max(1)
    }
}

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
