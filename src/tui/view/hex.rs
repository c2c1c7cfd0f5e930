//! The rows of hex and aligned text, with their headings.

use super::{
    marks::{Marks, encoding_of_row},
    words::{heading, standing},
};
use crate::{
    codec::Encoding,
    layout::{Highlight, Line, Pane, Reading, RowBlock, Theme, Tone, hidden_legend},
    span::{Offset, Span},
    tui::state::{Inspector, Regions},
};

/// The hex is coloured by the focused column, or after `u` by UTF-8.
fn colouring(inspector: &Inspector) -> Reading {
    if inspector.colours_as_utf8 { Encoding::UTF_8.into() } else { inspector.columns.focused().unmended() }
}

pub fn lines(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    let (bytes, columns, visible) = (inspector.bytes(), &inspector.columns, inspector.visible());
    let symbols = inspector.screen().symbols;
    let block =
        RowBlock::read(bytes, visible, regions.grid, &columns.readings, Some(&colouring(inspector)), symbols);

    let under_cursor = |reading: &Reading| {
        reading.unit_at(bytes, inspector.cursor).map(|unit| unit.span).unwrap_or_default()
    };
    let units: Vec<Span> = columns.readings.iter().map(under_cursor).collect();
    let marks = Marks::of(inspector, visible);
    let highlight = |pane, offset: Offset| {
        let column = if let Pane::Text(column) = pane { column } else { columns.focus };
        let mark = match marks.columns[column].over(Span::at(offset, 1)) {
            // The bytes stay garbled, whichever column has the focus.
            Highlight::Mended if pane == Pane::Hex => Highlight::Warning,
            mark => mark,
        };
        match pane {
            Pane::Hex if offset == inspector.cursor => Highlight::Cursor,
            Pane::Text(_) if column == columns.focus && units[column].contains(offset) => Highlight::Cursor,
            _ if units[column].contains(offset) && mark != Highlight::Mended => mark.max(Highlight::Echo),
            _ => mark,
        }
    };

    let mut lines = headings(inspector, regions);
    lines.extend(inspector.rows_from(regions, visible.start).zip(0..block.row_count()).map(
        |(row, index)| {
            let mut line =
                marks.sign(row.span, regions).append(encoding_of_row(inspector, regions, row.span));
            block.draw_row(index, &mut line, highlight);
            line
        },
    ));
    lines
}

/// With two rows, the legend and the names stand over the ruler and the standings.
fn headings(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    let (grid, gutter, symbols) = (regions.grid, regions.gutter_width(), inspector.screen().symbols);
    let across = |left: Line, heading: &dyn Fn(usize) -> Line| {
        (0..inspector.columns.readings.len()).fold(left, |line, column| {
            line.fitted(gutter + grid.column_x(column), symbols)
                .append(heading(column).clipped(grid.column_width(), symbols))
        })
    };
    let ruler =
        Line::new().fitted(gutter, symbols).append(grid.ruler(Some(inspector.cursor.0 % grid.bytes_per_row)));
    if regions.heading_height == 1 {
        return vec![across(ruler, &|column| heading(inspector, column, grid.column_width(), true))];
    }
    let legend = legend(inspector, gutter + grid.column_x(0) - 2);
    vec![
        across(legend, &|column| heading(inspector, column, grid.column_width(), false)),
        across(ruler, &|column| standing(inspector, &inspector.columns.readings[column])),
    ]
}

/// Says whose roles colour the hex, and explains what fits of the colours and marks that are on screen.
pub fn legend(inspector: &Inspector, width: usize) -> Line {
    let colouring = colouring(inspector);
    let units = || colouring.units_over(inspector.bytes(), inspector.visible());
    let has_colour = inspector.context.options.theme == Theme::Colour;
    let swatch = |[one, other]: [Tone; 2], meaning| {
        Line::new().label("■", one).label("■", other).label(meaning, Tone::Muted)
    };
    let has_long = units().any(|unit| unit.span.len() > 1 && unit.chars().any(|c| !c.is_ascii()));
    let has_letters = units().any(|unit| unit.chars().any(|c| !c.is_ascii()));
    let first = if has_long { " first byte" } else { " not ASCII" };
    let first = if has_colour {
        swatch([Tone::Lead, Tone::OtherLead], first)
    } else {
        Line::new().label(first.trim_start(), Tone::Lead)
    };
    let items = [
        (units().any(|unit| unit.fault().is_some()) && !colouring.is_of_strings()).then(|| {
            Line::new().label(if inspector.shows_faults() { "invalid" } else { "× not text" }, Tone::Invalid)
        }),
        units().find_map(hidden_legend),
        has_letters.then_some(first),
        (has_long && has_colour).then(|| swatch([Tone::Continuation, Tone::OtherContinuation], " rest")),
    ];
    let name = if colouring.is_plain() { colouring.name() } else { "own" };
    let fits = |line: &Line| line.width(inspector.screen().symbols) <= width;
    let start = Line::new().label(format!("{name} colours"), Tone::Muted);
    let longer = items.into_iter().flatten().scan(start.clone(), |line, item| {
        *line = line.clone().label("  ", Tone::Plain).append(item);
        Some(line.clone())
    });
    let line = [start].into_iter().chain(longer).take_while(fits).last().unwrap_or_default();
    if inspector.shows_faults() { line } else { line.without_alarm() }
}
