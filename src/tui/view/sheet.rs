//! A page of text to read and scroll: the help, the report, a character, an explanation or a question.

use super::{
    details,
    page::rule,
    words::{size, target_name},
};
use crate::{
    layout::{self, Highlight, Line, Symbols, TextRows, Tone, flowed},
    recover::Explanation,
    span::{Offset, Span},
    tui::state::{Inspector, Overwrite, Screen},
    typed::{counted, grouped},
    unicode::visible_path,
};

const LABEL_WIDTH: usize = 14;

pub struct Sheet {
    title: &'static str,
    /// Each line, and how far its later rows are indented. A line with no indent is clipped instead.
    lines: Vec<(Line, Option<usize>)>,
}

impl Sheet {
    pub fn new(title: &'static str) -> Self {
        Self { title, lines: Vec::new() }
    }

    pub fn row(&mut self, line: Line) {
        self.lines.push((line, None));
    }

    pub fn paragraph(&mut self, line: Line, indent: usize) {
        self.lines.push((line, Some(indent)));
    }

    pub fn field(&mut self, label: &str, value: Line) {
        let label = Line::new().text(label, Tone::Muted).fitted(LABEL_WIDTH, Symbols::Unicode);
        self.paragraph(label.append(value), LABEL_WIDTH);
    }

    pub fn gap(&mut self) {
        if !self.lines.is_empty() {
            self.row(Line::new());
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.row(Line::new().text(text, Tone::Strong));
    }

    pub fn rows(&self, screen: Screen) -> Vec<Line> {
        let rows = |(line, indent): &(Line, Option<usize>)| match indent {
            Some(indent) => line.wrapped(screen.inner_width(), *indent, screen.symbols),
            None => vec![line.clone()],
        };
        self.lines.iter().flat_map(rows).collect()
    }

    pub fn lines(&self, scroll: usize, screen: Screen) -> Vec<Line> {
        let (rows, height) = (self.rows(screen), screen.page_height());
        let first = scroll.min(rows.len().saturating_sub(height));
        let more = match (first > 0, first + height < rows.len()) {
            (false, false) => "",
            (false, true) => "↓ more",
            (true, false) => "↑ more",
            (true, true) => "↑↓ more",
        };
        let title = Line::new().text(self.title, Tone::Strong);
        let rule = rule(title, Line::new().label(more, Tone::Accent), screen.inner_width(), screen);
        let rows = rows
            .into_iter()
            .skip(first)
            .take(height)
            .map(|row| row.clipped(screen.inner_width(), screen.symbols));
        std::iter::once(rule).chain(rows).collect()
    }
}

pub fn character(inspector: &Inspector) -> Sheet {
    let (screen, mut sheet) = (inspector.screen(), Sheet::new("Character"));
    sheet.row(
        Line::new()
            .text(format!("0x{:X}", inspector.cursor), Tone::Strong)
            .item(format!("offset {}", grouped(inspector.cursor.0)), Tone::Plain),
    );
    details::of_cursor(inspector)
        .rows(screen.inner_width(), usize::MAX, screen.symbols)
        .into_iter()
        .for_each(|row| sheet.row(row));
    sheet
}

/// The question, and how the text that would be saved reads from its first non-ASCII line on.
pub fn overwrite(inspector: &Inspector, asked: &Overwrite) -> Sheet {
    let (screen, bytes, reading) = (inspector.screen(), inspector.bytes(), inspector.columns.focused());
    let mut sheet = Sheet::new("Overwrite");
    let what = if asked.is_own_file {
        "the file on show".to_owned()
    } else {
        format!("which exists and has {}", size(asked.len))
    };
    let question = Line::new().text(format!("Overwrite {}", visible_path(&asked.path)), Tone::Warning);
    sheet.paragraph(question.text(format!(", {what}? A backup is kept first."), Tone::Plain), 0);
    let part = inspector
        .selection()
        .map_or("It".into(), |span| format!("Only the selection of {}", counted(span.len(), "byte")));
    sheet.heading(&format!("{part} is read as {}, and saved as {}:", reading.name(), target_name(asked.to)));
    let span = inspector.selection().unwrap_or(Span::new(inspector.preview_start(), Offset::end_of(bytes)));
    let readings = std::slice::from_ref(reading);
    let rows = TextRows {
        bytes,
        readings,
        focus: 0,
        width: screen.inner_width(),
        symbols: screen.symbols,
        top: span.start,
    };
    for mut row in rows
        .from(span.start)
        .take_while(|row| row.span.start < span.end)
        .take(screen.page_height().saturating_sub(4))
    {
        row.units[0].retain(|unit| inspector.selection().is_none_or(|span| span.contains(unit.span.start)));
        sheet.row(flowed(&row.units[0], screen.symbols, |_| Highlight::None));
    }
    sheet
}

/// The reading, which comes first, is wrapped so that all of it can be read.
pub fn explanation(input: &str, explanation: &Explanation, screen: Screen) -> Sheet {
    let mut sheet = Sheet::new("Best reading");
    let mut lines = layout::explanation::lines(input, explanation, &[], screen.inner_width()).into_iter();
    lines.by_ref().take(explanation.text.lines().count()).for_each(|line| sheet.paragraph(line, 0));
    lines.for_each(|line| sheet.row(line));
    sheet
}
