//! How the screen is shared out.

use std::ops::Range;

use super::{
    context::Screen,
    inspector::{Inspector, View},
};
use crate::{
    layout::{Grid, Reading},
    span::Offset,
};

/// From this width on, the details stand beside the rows.
const WIDE: usize = 110;
/// Room for the pointer before a column's name, and a standing such as " invalid" after it.
const STANDING_WIDTH: usize = 9;

/// From the top: the title, the verdict, the headings, the rows, the details and the footer.
pub struct Regions {
    pub verdict_height: usize,
    pub heading_height: usize,
    pub body_height: usize,
    /// With its rule.
    pub details_height: usize,
    /// Zero when the details are below.
    pub side_width: usize,
    pub grid: Grid,
    /// For a row's `!` and the blank after it. A narrow screen has only the tints.
    pub mark_width: usize,
    pub number_width: usize,
    /// For the name of each row's encoding, where rows differ in it.
    pub name_width: usize,
    view: View,
    rows_width: usize,
}

impl Regions {
    pub fn of(inspector: &Inspector) -> Self {
        let Screen { width, height, .. } = inspector.screen();
        let (columns, len, view) = (&inspector.columns, inspector.bytes().len(), inspector.view);
        let readings = &columns.readings;
        let least_side = match width {
            _ if height < 16 || width < WIDE => 0,
            _ if view == View::Text => (width / 3).min(52),
            ..134 => 33,
            _ => 46,
        };
        let names_rows = view == View::Text && readings.len() > 1;
        let names = readings.iter().filter(|_| names_rows).map(|reading| reading.name().len());
        let longest_name = names
            .chain(readings.iter().any(Reading::is_mixed).then_some(inspector.knowledge.longest_name))
            .max();
        let name_width = longest_name.filter(|_| width >= 60 || names_rows).map_or(0, |longest| longest + 1);

        // A margin on the left and the scroll bar on the right; then a gap, the side and its margin.
        let room = width.saturating_sub(2 + if least_side > 0 { least_side + 2 } else { 0 }).max(1);
        let heading_width = |reading: &Reading| {
            STANDING_WIDTH
                + if reading.is_mixed() { inspector.knowledge.longest_name } else { reading.name().len() }
        };
        let mark_width = if width < 50 { 0 } else { 2 };
        let grid_room = room.saturating_sub(mark_width + name_width);
        let grid = Grid::fitting(
            grid_room,
            &readings.iter().map(heading_width).collect::<Vec<_>>(),
            len,
            inspector.bytes_per_row,
        );
        let hugs_grid = least_side > 0 && view == View::Hex;
        let rows_width = if hugs_grid { (mark_width + name_width + grid.width()).min(room) } else { room };

        let has_story = inspector.knowledge.faults().next().is_some() || inspector.knowledge.forced.is_some();
        let verdict_height = match (height, width) {
            (..10, _) => 1,
            (20.., ..70) => 2 + usize::from(has_story),
            _ => 1 + usize::from(has_story || width < 70),
        };
        let is_cramped = |reading: &Reading| heading_width(reading) > grid.column_width();
        let wants_two = least_side > 0 || (columns.is_comparing() && readings.iter().any(is_cramped));
        let heading_height = 1 + usize::from(height >= 20 && view == View::Hex && wants_two);
        let details_height = match height {
            ..13 => 2,
            13..20 => 4,
            20..30 => 5,
            _ if width < 70 => 11,
            _ => 7,
        };
        let below = if least_side > 0 { 0 } else { details_height };
        let body_height = height.saturating_sub(2 + verdict_height + heading_height + below).max(1);
        let side_height = heading_height + body_height;
        let findings_height = inspector.knowledge.findings_worth_listing().then(|| (side_height / 3).max(3));
        Self {
            verdict_height,
            heading_height,
            body_height,
            details_height: if least_side > 0 {
                (side_height - findings_height.unwrap_or(0)).min(if findings_height.is_some() {
                    20
                } else {
                    24
                })
            } else {
                below
            },
            side_width: if least_side > 0 { width - rows_width - 4 } else { 0 },
            grid,
            number_width: (len.max(1).ilog10() as usize + 1).max(4),
            mark_width,
            name_width,
            view,
            rows_width,
        }
    }

    pub fn heading_y(&self) -> usize {
        1 + self.verdict_height
    }

    pub fn first_row_y(&self) -> usize {
        self.heading_y() + self.heading_height
    }

    pub fn scroll_bar_x(&self) -> usize {
        1 + self.rows_width
    }

    /// What stands left of the text, or of the hex view's offsets.
    pub fn gutter_width(&self) -> usize {
        self.mark_width + self.name_width + if self.view == View::Text { self.number_width + 1 } else { 0 }
    }

    pub fn text_width(&self) -> usize {
        self.rows_width.saturating_sub(self.gutter_width() + 1).max(8)
    }

    /// How far apart the text view's headings stand.
    pub fn heading_width(&self, columns: usize) -> usize {
        (self.text_width() / columns).clamp(1, 24)
    }

    /// The scroll bar has an arrow at each end.
    pub fn track_height(&self) -> usize {
        self.body_height.saturating_sub(2).max(1)
    }

    /// The place in a file of `len` bytes that a cell of the scroll bar's track stands for.
    pub fn track_offset(&self, cell: usize, len: usize) -> Offset {
        Offset((len as u128 * cell as u128 / self.track_height() as u128) as usize)
    }

    /// The first row of the findings at the side.
    pub fn side_findings_y(&self) -> usize {
        self.heading_y() + self.details_height + 1
    }

    /// Which findings stand at the side: the page of them that has the current one.
    pub fn side_findings(&self, inspector: &Inspector) -> Range<usize> {
        let height = (self.first_row_y() + self.body_height).saturating_sub(self.side_findings_y());
        if self.side_width == 0 || height == 0 || !inspector.knowledge.findings_worth_listing() {
            return 0..0;
        }
        let first = inspector.nearest_listed() / height * height;
        first..(first + height).min(inspector.knowledge.findings().len())
    }
}
