//! The text view: whole lines as a reader would see them, once under each reading.

use super::{details::line_number, words::standing};
use crate::{
    layout::{Highlight, Line, Tone, flow},
    span::Span,
    tui::state::{Inspector, Regions},
};

pub fn lines(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    let (bytes, columns, symbols) = (inspector.bytes(), &inspector.columns, inspector.screen().symbols);
    let rows: Vec<Span> = inspector.rows_from(regions, inspector.top).take(regions.rows).collect();
    let marked = inspector.marked().unwrap_or_default();
    let mut units: Vec<_> =
        columns.readings.iter().map(|reading| reading.units(bytes, inspector.top).peekable()).collect();
    let encoding = columns.focused().encoding;
    let mut number = line_number(inspector, inspector.top);

    let mut lines = vec![heading(inspector, regions)];
    let mut is_new_line = encoding.line_start(bytes, inspector.top, 8) == Some(inspector.top);
    for row in rows {
        for (column, units) in units.iter_mut().enumerate() {
            let is_focus = column == columns.focus;
            let label = match number.filter(|_| is_new_line) {
                _ if column > 0 => String::new(),
                Some(number) => number.to_string(),
                None => (if is_new_line { "" } else { "·" }).to_owned(),
            };
            let number_tone = if row.contains(inspector.cursor) { Tone::Accent } else { Tone::Muted };
            let name = Line::new()
                .text(columns.readings[column].name(), if is_focus { Tone::Accent } else { Tone::Muted });
            let mut text = Line::new();
            while let Some(unit) = units.next_if(|unit| unit.span.start < row.end) {
                let highlight = match unit.span.contains(inspector.cursor) {
                    true if is_focus => Highlight::Cursor,
                    _ if unit.span.start < marked.end && marked.start < unit.span.end => Highlight::Selection,
                    true => Highlight::Echo,
                    false => Highlight::None,
                };
                flow(&mut text, unit, highlight);
            }
            let gutter = Line::new().label(format!("{label:>0$}  ", regions.number_width), number_tone);
            lines.push(gutter.append(name.fitted(regions.name_width, symbols)).append(text));
        }
        let line_ends = encoding.count_line_ends(bytes, row);
        (number, is_new_line) = (number.map(|number| number + line_ends), line_ends > 0);
    }
    // Where not even one row fits, the focused reading is the one to show.
    if regions.lines_per_row > regions.body_height {
        lines.drain(1..(2 + columns.focus).saturating_sub(regions.body_height).clamp(1, lines.len()));
    }
    lines
}

fn heading(inspector: &Inspector, regions: &Regions) -> Line {
    let start = Line::new().label(format!("{:>1$} ", "line", regions.number_width), Tone::Muted);
    let start = start.fitted(regions.number_width + 2, inspector.screen().symbols);
    inspector.columns.readings.iter().enumerate().fold(start, |line, (column, reading)| {
        let tone = if column == inspector.columns.focus { Tone::Accent } else { Tone::Plain };
        let gap = if column == 0 { "" } else { "   " };
        line.text(format!("{gap}{} ", reading.name()), tone).append(standing(inspector, reading))
    })
}
