//! The text view: whole lines as a reader would see them, once for each reading that differs.

use super::{
    details::line_number,
    marks::{Marks, encoding_of_row},
    words::heading,
};
use crate::{
    layout::{Highlight, Line, TextRow, Tone, flowed},
    span::Span,
    tui::state::{Inspector, Regions},
};

pub fn lines(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    let mut lines = vec![headings(inspector, regions)];
    let (rows, _) = inspector.screen_rows(regions);
    // Under a filter, rows come from all over the file.
    for rows in rows.chunk_by(|row, next| row.span.end == next.span.start) {
        add_rows(&mut lines, inspector, regions, rows);
    }
    // Where not even one row fits, the focused reading is the one to show.
    if lines.len() > 1 + regions.body_height {
        let focus = inspector.lines_of(&rows[0]).iter().position(|&column| column == inspector.columns.focus);
        lines.drain(1..=(1 + focus.unwrap_or(0)).saturating_sub(regions.body_height));
    }
    lines
}

fn add_rows(lines: &mut Vec<Line>, inspector: &Inspector, regions: &Regions, rows: &[TextRow]) {
    let (bytes, columns, symbols) = (inspector.bytes(), &inspector.columns, inspector.screen().symbols);
    let (start, encoding) = (rows[0].span.start, columns.focused().encoding);
    let marks = Marks::of(inspector, Span::new(start, rows[rows.len() - 1].span.end));
    let mut number = line_number(inspector, start);
    let mut is_new_line = encoding.line_start(bytes, start, 8) == Some(start);
    for row in rows {
        let shown = inspector.lines_of(row);
        for &column in &shown {
            let (reading, is_focus) = (&columns.readings[column], column == columns.focus);
            let label = match number.filter(|_| is_new_line) {
                _ if column != shown[0] => String::new(),
                Some(number) => number.to_string(),
                None => (if is_new_line { "" } else { "·" }).to_owned(),
            };
            let name = match shown.len() {
                1 if reading.is_mixed() => encoding_of_row(inspector, regions, row.span),
                1 => Line::new(),
                _ if reading.is_mixed() && !reading.is_mended() => {
                    encoding_of_row(inspector, regions, row.span)
                }
                _ => Line::new().text(reading.name(), if is_focus { Tone::Accent } else { Tone::Muted }),
            };
            let text =
                flowed(&row.units[column], symbols, |cluster| match marks.columns[column].over(cluster) {
                    _ if cluster.contains(inspector.cursor) && is_focus => Highlight::Cursor,
                    mark if cluster.contains(inspector.cursor) && mark != Highlight::Mended => {
                        mark.max(Highlight::Echo)
                    }
                    mark => mark,
                });
            let sign = marks.sign(if column == shown[0] { row.span } else { Span::default() }, regions);
            let tone = if row.span.contains(inspector.cursor) { Tone::Accent } else { Tone::Muted };
            let gutter = sign.label(format!("{label:>0$} ", regions.number_width), tone);
            lines.push(gutter.append(name.fitted(regions.name_width, symbols)).append(text));
        }
        let line_ends = encoding.count_line_ends(bytes, row.span);
        (number, is_new_line) = (number.map(|number| number + line_ends), line_ends > 0);
    }
}

fn headings(inspector: &Inspector, regions: &Regions) -> Line {
    let (count, symbols) = (inspector.columns.readings.len(), inspector.screen().symbols);
    let width = regions.heading_width(count);
    let start =
        Line::new().label(format!("{:>1$}", "line", regions.mark_width + regions.number_width), Tone::Muted);
    (0..count).fold(start, |line, column| {
        line.fitted(regions.gutter_width() + column * width, symbols)
            .append(heading(inspector, column, width - 1, true).clipped(width - 1, symbols))
    })
}
