//! The rows of hex and aligned text, with their headings.

use super::words::standing;
use crate::{
    codec::Encoding,
    layout::{Highlight, Line, Pane, Reading, RowBlock, Tone},
    span::{Offset, Span},
    tui::state::{Inspector, Regions},
};

pub fn lines(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    let (bytes, columns) = (inspector.bytes(), &inspector.columns);
    let utf8 = Reading::from(Encoding::UTF_8);
    let colour_by = if inspector.colours_by_focus { columns.focused() } else { &utf8 };
    let symbols = inspector.screen().symbols;
    let page = RowBlock::read(
        bytes,
        inspector.visible(regions),
        regions.grid,
        &columns.readings,
        Some(colour_by),
        symbols,
    );

    let under_cursor = |reading: &Reading| {
        reading.unit_at(bytes, inspector.cursor).map(|unit| unit.span).unwrap_or_default()
    };
    let units: Vec<Span> = columns.readings.iter().map(under_cursor).collect();
    let marked = inspector.marked().unwrap_or_default();
    let highlight = |pane, offset: Offset| match pane {
        Pane::Hex if offset == inspector.cursor => Highlight::Cursor,
        Pane::Text(column) if column == columns.focus && units[column].contains(offset) => Highlight::Cursor,
        _ if marked.contains(offset) => Highlight::Selection,
        Pane::Hex if units[columns.focus].contains(offset) => Highlight::Echo,
        Pane::Text(column) if units[column].contains(offset) => Highlight::Echo,
        _ => Highlight::None,
    };

    let mut lines = headings(inspector, regions, colour_by);
    lines.extend((0..page.row_count()).map(|row| {
        let mut line = Line::new();
        page.draw_row(row, &mut line, highlight);
        line
    }));
    lines
}

/// With two rows, the legend and the names stand over the ruler and the standings.
fn headings(inspector: &Inspector, regions: &Regions, colour_by: &Reading) -> Vec<Line> {
    let (grid, columns, symbols) = (regions.grid, &inspector.columns, inspector.screen().symbols);
    let hex_width = grid.column_x(0);
    let name = |column: usize| {
        let reading = &columns.readings[column];
        let here = reading.stretch_at(inspector.bytes(), inspector.cursor).encoding;
        let is_focus = column == columns.focus;
        let pointer = if is_focus && columns.is_comparing() && grid.column_width() > here.name().len() {
            "›"
        } else {
            ""
        };
        Line::new()
            .label(pointer, Tone::Accent)
            .text(here.name(), if is_focus { Tone::Accent } else { Tone::Plain })
    };
    let standing = |column: usize| standing(inspector, &columns.readings[column]);
    let across = |left: Line, heading: &dyn Fn(usize) -> Line| {
        (0..columns.readings.len()).fold(left, |line, column| {
            line.fitted(grid.column_x(column), symbols)
                .append(heading(column).clipped(grid.column_width(), symbols))
        })
    };
    if regions.heading_height == 1 {
        let both = |column| {
            let both = name(column).label(" ", Tone::Plain).append(standing(column));
            if both.width(symbols) <= grid.column_width() { both } else { name(column) }
        };
        return vec![across(legend(colour_by, hex_width - 1, inspector), &both)];
    }
    let ruler = grid.ruler(Some(inspector.cursor.0 % grid.bytes_per_row));
    vec![across(legend(colour_by, hex_width - 1, inspector), &name), across(ruler, &standing)]
}

/// Says whose roles colour the hex, and as many of the colours as fit.
fn legend(colour_by: &Reading, width: usize, inspector: &Inspector) -> Line {
    let roles = [
        ("ASCII", Tone::Plain),
        ("space", Tone::Whitespace),
        ("control", Tone::Control),
        ("lead", Tone::Lead),
        ("cont", Tone::Continuation),
        ("BOM", Tone::Hidden),
        ("invalid", Tone::Invalid),
    ];
    let listing = |roles: &[(&str, Tone)]| {
        let colon = if roles.is_empty() { "" } else { ":" };
        let start = Line::new().text(format!("{} colours{colon}", colour_by.name()), Tone::Muted);
        roles.iter().fold(start, |line, &(role, tone)| line.label(" ", Tone::Plain).label(role, tone))
    };
    let choices = [listing(&roles), listing(&[roles[3], roles[4], roles[6]]), listing(&[])];
    choices.into_iter().find(|line| line.width(inspector.screen().symbols) <= width).unwrap_or_default()
}
