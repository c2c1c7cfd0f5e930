//! Where the cursor is, and everything about the character under it.

use super::{findings, hex, page::rule};
use crate::{
    analysis::lines::count_columns,
    layout::{Details, Line, Tone},
    span::{Offset, Span},
    tui::state::{GLANCE, Inspector, Regions, View},
    typed::{counted, grouped},
};

/// The longest line whose columns are counted on every key.
const COLUMN_REACH: usize = 64 << 10;

pub fn below(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    if regions.side_width > 0 {
        Vec::new()
    } else {
        lines(inspector, regions, inspector.screen().inner_width())
    }
}

/// On a wide screen the findings get the room that the details leave.
pub fn beside(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    if regions.side_width == 0 {
        return Vec::new();
    }
    [lines(inspector, regions, regions.side_width), findings::beside(inspector, regions)].concat()
}

pub fn of_cursor(inspector: &Inspector) -> Details {
    let (columns, mended) = (&inspector.columns, inspector.knowledge.mended());
    let mend = mended.mends_over(Span::at(inspector.cursor, 1)).next();
    Details::at(inspector.bytes(), inspector.cursor, &columns.readings, columns.focus, mend)
}

fn lines(inspector: &Inspector, regions: &Regions, width: usize) -> Vec<Line> {
    let (screen, height, place) = (inspector.screen(), regions.details_height, place(inspector));
    let room = width.saturating_sub(place.width(screen.symbols) + 7);
    let mut lines = vec![rule(place, status(inspector, regions, room), width, screen)];
    let rows = if regions.side_width > 0 { Details::spaced_rows } else { Details::rows };
    lines.extend(rows(&of_cursor(inspector), width, height - 1, screen.symbols));
    if lines.len() > height && height > 2 {
        let more = Line::new().label("  ", Tone::Plain).label("Enter", Tone::Key).label(" more", Tone::Muted);
        lines[height - 1] = lines[height - 1]
            .clone()
            .fitted(width.saturating_sub(more.width(screen.symbols)), screen.symbols)
            .append(more);
    }
    lines.resize(height, Line::new());
    lines
}

fn place(inspector: &Inspector) -> Line {
    let offset = Line::new().text(format!("0x{:X}", inspector.cursor), Tone::Strong);
    match position(inspector, inspector.cursor) {
        _ if inspector.bytes().is_empty() => Line::new(),
        _ if inspector.columns.focused().is_of_strings() => offset,
        (Some(line), Some(column)) => {
            offset.item(format!("line {}, column {}", grouped(line), grouped(column)), Tone::Plain)
        }
        (Some(line), None) => offset.item(format!("line {}", grouped(line)), Tone::Plain),
        (None, _) => offset,
    }
}

/// The hex view's legend stands here where the headings have no row for it.
fn status(inspector: &Inspector, regions: &Regions, room: usize) -> Line {
    match inspector.selection() {
        _ if inspector.bytes().is_empty() => Line::new(),
        _ if inspector.is_provisional() => Line::new().text("provisional", Tone::Warning),
        Some(span) => Line::new().text(format!("{} selected", counted(span.len(), "byte")), Tone::Accent),
        None if inspector.view == View::Hex && regions.heading_height == 1 => hex::legend(inspector, room),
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
    let (bytes, reading) = (inspector.bytes(), inspector.columns.focused().unmended());
    let column = || {
        let stretch = reading.stretch_at(bytes, offset);
        let (part, inside) =
            (stretch.span.of(bytes), Offset(reading.unit_at(bytes, offset)?.span.start - stretch.span.start));
        let start = stretch.encoding.line_start(part, inside, COLUMN_REACH)?;
        Some(1 + count_columns(part, stretch.encoding, Span::new(start, inside)))
    };
    (line_number(inspector, offset), column().filter(|_| reading.is_settled(bytes, offset)))
}
