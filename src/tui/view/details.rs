//! Where the cursor is, and everything about the character under it.

use super::{findings, page::rule};
use crate::{
    analysis::lines::count_columns,
    layout::{Details, Line, Tone},
    span::{Offset, Span},
    tui::state::{GLANCE, Inspector, Regions},
    typed::{counted, grouped},
};

/// The longest line whose columns are counted on every key.
const COLUMN_REACH: usize = 64 << 10;

pub fn below(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    lines(inspector, inspector.screen().inner_width(), regions.details_height)
}

/// On a wide screen the findings get the room that the details leave.
pub fn beside(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    const DETAILS_HEIGHT: usize = 13;
    if regions.side_width == 0 {
        return Vec::new();
    }
    let height = regions.heading_height + regions.body_height;
    let mut lines = lines(inspector, regions.side_width, DETAILS_HEIGHT);
    lines.extend(findings::beside(inspector, regions.side_width, height.saturating_sub(DETAILS_HEIGHT)));
    lines
}

fn lines(inspector: &Inspector, width: usize, height: usize) -> Vec<Line> {
    let (screen, columns) = (inspector.screen(), &inspector.columns);
    let details = Details::at(inspector.bytes(), inspector.cursor, &columns.readings, columns.focus);
    let mut lines = vec![rule(place(inspector), status(inspector), width, screen)];
    lines.extend(details.rows(width, height.saturating_sub(1), screen.symbols));
    lines.resize(height, Line::new());
    lines
}

fn place(inspector: &Inspector) -> Line {
    let offset = Line::new().text(format!("0x{:X}", inspector.cursor), Tone::Strong);
    match position(inspector, inspector.cursor) {
        _ if inspector.bytes().is_empty() => Line::new(),
        (Some(line), Some(column)) => {
            offset.item(format!("line {}, column {}", grouped(line), grouped(column)), Tone::Plain)
        }
        (Some(line), None) => offset.item(format!("line {}", grouped(line)), Tone::Plain),
        (None, _) => offset,
    }
}

fn status(inspector: &Inspector) -> Line {
    match inspector.selection() {
        _ if inspector.bytes().is_empty() => Line::new(),
        _ if inspector.is_provisional() => Line::new().text("provisional", Tone::Warning),
        Some(span) => Line::new().text(format!("{} selected", counted(span.len(), "byte")), Tone::Accent),
        None => Line::new().text(format!("offset {}", grouped(inspector.cursor.0)), Tone::Muted),
    }
}

/// Far into a file, this is known only once the lines have been counted.
pub fn line_number(inspector: &Inspector, offset: Offset) -> Option<usize> {
    let (bytes, encoding) = (inspector.bytes(), inspector.columns.focused().encoding);
    match inspector.knowledge.lines(encoding, offset) {
        Some(index) => Some(index.line_at(bytes, offset)),
        None => (offset.0 <= GLANCE).then(|| 1 + encoding.count_line_ends(bytes, Span::first(offset.0))),
    }
}

/// The line and the column, each if it can be told at once.
pub fn position(inspector: &Inspector, offset: Offset) -> (Option<usize>, Option<usize>) {
    let (bytes, reading) = (inspector.bytes(), inspector.columns.focused());
    let column = || {
        let stretch = reading.stretch_at(bytes, offset);
        let (part, inside) =
            (stretch.span.of(bytes), Offset(reading.unit_at(bytes, offset)?.span.start - stretch.span.start));
        let start = stretch.encoding.line_start(part, inside, COLUMN_REACH)?;
        Some(1 + count_columns(part, stretch.encoding, Span::new(start, inside)))
    };
    (line_number(inspector, offset), column().filter(|_| reading.is_settled(bytes, offset)))
}
