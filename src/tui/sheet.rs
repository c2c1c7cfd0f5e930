//! A page of text to read and scroll: the help, the report, an explanation or a fix.

use super::{app::Command, list::stepped, panes::Screen};
use crate::layout::{Line, Symbols, Tone};

const LABEL_WIDTH: usize = 14;

pub struct Sheet {
    pub title: &'static str,
    /// Each line, and how far its later rows are indented. A line with no indent is clipped instead.
    lines: Vec<(Line, Option<usize>)>,
    pub scroll: usize,
}

impl Sheet {
    pub fn new(title: &'static str) -> Self {
        Self { title, lines: Vec::new(), scroll: 0 }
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

    pub fn obey(&mut self, command: Command, screen: Screen) {
        let height = screen.page_height();
        let last = self.rows(screen).len().saturating_sub(height);
        for (step, direction) in command.steps() {
            self.scroll = stepped(self.scroll.min(last), step, direction, height).min(last);
        }
    }
}
