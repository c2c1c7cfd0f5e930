//! The strip beside the rows: where in the file the faults and the non-ASCII text lie, and where the view is.

use super::{Regions, words::tone};
use crate::{
    findings::Severity,
    layout::{Highlight, Line, Tone},
    scan::Mark,
    span::{Offset, Span},
    tui::inspector::Inspector,
};

pub fn symbol(mark: Mark) -> (&'static str, Tone) {
    match mark {
        Mark::Plain => ("│", Tone::Muted),
        Mark::NonAscii | Mark::Finding(Severity::Note) => ("▪", Tone::Note),
        Mark::Finding(severity) => ("×", tone(severity)),
    }
}

pub fn offset_at(inspector: &Inspector, regions: &Regions, row: usize) -> Offset {
    Offset((inspector.bytes().len() as u128 * row as u128 / regions.body_height as u128) as usize)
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
        let edge = |row| offset_at(inspector, regions, row);
        (0..regions.body_height).map(|row| Span::new(edge(row), edge(row + 1))).collect()
    };
    let cell = |part: Span| {
        let mark = inspector.survey.report.as_ref().map_or(Mark::Plain, |report| report.overview.mark(part));
        let is_in_view = !is_all_visible && part.start < visible.end && visible.start < part.end;
        let (symbol, tone) = symbol(mark);
        Line::new().label(symbol, tone.under(if is_in_view { Highlight::Thumb } else { Highlight::None }))
    };
    let mut cells: Vec<Line> = parts.into_iter().map(cell).collect();
    cells.resize(regions.body_height, Line::new());
    cells
}
