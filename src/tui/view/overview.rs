//! The strip beside the rows: where in the file the faults and the non-ASCII text lie, and where the view is.

use super::words::tone;
use crate::{
    findings::Severity,
    layout::{Highlight, Line, Tone},
    scan::Mark,
    span::{Offset, Span},
    tui::state::{Inspector, Regions},
};

pub fn symbol(mark: Mark) -> (&'static str, Tone) {
    match mark {
        Mark::Plain => ("│", Tone::Muted),
        Mark::NonAscii | Mark::Finding(Severity::Note) => ("▪", Tone::Note),
        Mark::Finding(severity) => ("×", tone(severity)),
    }
}

/// One cell for each line of the body. When the whole file is on screen, each cell stands for its own row.
pub fn strip(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    let visible = inspector.visible(regions);
    let is_all_visible = visible.len() == inspector.bytes().len();
    let parts: Vec<Span> = if is_all_visible {
        inspector
            .rows_from(regions, Offset::START)
            .flat_map(|row| std::iter::repeat_n(row, regions.lines_per_row))
            .collect()
    } else {
        let edge = |row| inspector.overview_offset(regions, row);
        (0..regions.body_height).map(|row| Span::new(edge(row), edge(row + 1))).collect()
    };
    let cell = |part: Span| {
        let mark =
            inspector.knowledge.report.as_ref().map_or(Mark::Plain, |report| report.overview.mark(part));
        let is_in_view = !is_all_visible && part.start < visible.end && visible.start < part.end;
        let (symbol, tone) = symbol(mark);
        Line::new().label(symbol, tone.under(if is_in_view { Highlight::Thumb } else { Highlight::None }))
    };
    let mut cells: Vec<Line> = parts.into_iter().map(cell).collect();
    cells.resize(regions.body_height, Line::new());
    cells
}
