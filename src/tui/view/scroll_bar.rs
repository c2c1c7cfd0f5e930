//! The scroll bar: where the view is, and where in the file the faults and the non-ASCII text lie.

use super::words::tone;
use crate::{
    findings::Severity,
    layout::{Highlight, Line, Style, Tone},
    scan::Mark,
    span::Span,
    tui::state::{Inspector, Regions},
};

pub fn symbol(mark: Mark, is_in_view: bool) -> (&'static str, Style) {
    let (symbol, tone) = match mark {
        Mark::Finding(severity @ (Severity::Error | Severity::Warning)) => ("■", tone(severity)),
        _ if is_in_view => (" ", Tone::Muted),
        Mark::Plain => ("░", Tone::Muted),
        _ => ("░", Tone::Note),
    };
    (symbol, tone.under(if is_in_view { Highlight::Thumb } else { Highlight::None }))
}

/// One cell for each line of the body, or none if the whole file is on screen.
pub fn cells(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    let (visible, len) = (inspector.visible(), inspector.bytes().len());
    let shows_all = inspector.filter.as_ref().map_or(visible.len() == len, |filter| {
        filter.shown_before(visible.start).is_none() && filter.from(visible.end).is_empty()
    });
    if shows_all || regions.body_height < 3 {
        return Vec::new();
    }
    let track = (0..regions.track_height()).map(|cell| {
        let part = Span::new(regions.track_offset(cell, len), regions.track_offset(cell + 1, len));
        let mark =
            inspector.knowledge.report.as_ref().map_or(Mark::Plain, |report| report.overview.mark(part));
        symbol(mark, part.start < visible.end && visible.start < part.end.max(part.start + 1))
    });
    let cells = [("▲", Tone::Muted.into())].into_iter().chain(track).chain([("▼", Tone::Muted.into())]);
    cells.map(|(symbol, style)| Line::new().label(symbol, style)).collect()
}
