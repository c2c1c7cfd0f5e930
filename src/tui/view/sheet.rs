//! A page of text to read and scroll: the help, the report, an explanation or a fix.

use super::page::rule;
use crate::{
    layout::{self, Line, Symbols, Tone},
    recover::Explanation,
    tui::state::Screen,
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

/// The reading, which comes first, is wrapped so that all of it can be read.
pub fn explanation(input: &str, explanation: &Explanation, screen: Screen) -> Sheet {
    let mut sheet = Sheet::new("Best reading");
    let mut lines = layout::explanation::lines(input, explanation, screen.inner_width()).into_iter();
    lines.by_ref().take(explanation.text.lines().count()).for_each(|line| sheet.paragraph(line, 0));
    lines.for_each(|line| sheet.row(line));
    sheet
}
