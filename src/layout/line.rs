//! A line of styled cells. Text gets into one only in its safe visible form.

use super::{Canvas, Cell, Highlight, Shape, Style, Symbols, Tone};
use crate::unicode::{Look, visible};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    cells: Vec<Cell>,
}

impl Canvas for Line {
    fn put(&mut self, cell: Cell) {
        self.cells.push(cell);
    }
}

impl Line {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds text that may come from a file, a name or a user.
    #[must_use]
    pub fn text(mut self, text: impl AsRef<str>, style: impl Into<Style>) -> Self {
        let style = style.into();
        self.cells.extend(visible(text.as_ref()).chars().map(|symbol| {
            let shape = match Look::of(symbol) {
                Look::Combining => Shape::Accent,
                Look::Wide | Look::Blank => Shape::Wide,
                _ => Shape::Narrow,
            };
            Cell { symbol, shape, style }
        }));
        self
    }

    /// Adds words and marks of our own. The marks turn to ASCII under [`Symbols::Ascii`].
    #[must_use]
    pub fn label(mut self, label: impl AsRef<str>, style: impl Into<Style>) -> Self {
        let style = style.into();
        self.cells.extend(label.as_ref().chars().map(|symbol| Cell::new(symbol, Shape::Sign, style)));
        self
    }

    #[must_use]
    pub fn append(mut self, other: Self) -> Self {
        self.cells.extend(other.cells);
        self
    }

    /// Adds a dot, unless the line is empty, and then `text`.
    #[must_use]
    pub fn item(self, text: impl AsRef<str>, tone: Tone) -> Self {
        self.separated(if tone == Tone::Bar { tone } else { Tone::Muted }).text(text, tone)
    }

    #[must_use]
    pub fn separated(mut self, tone: Tone) -> Self {
        if !self.is_empty() {
            let blank = Cell::sign(' ', tone);
            self.cells.extend([blank, Cell::new('·', Shape::Separator, tone), blank]);
        }
        self
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn width(&self, symbols: Symbols) -> usize {
        self.cells.iter().map(|cell| cell.width(symbols)).sum()
    }

    #[must_use]
    pub fn highlighted(mut self, highlight: Highlight) -> Self {
        for cell in &mut self.cells {
            cell.style.highlight = highlight;
        }
        self
    }

    #[must_use]
    pub fn toned(mut self, tone: Tone) -> Self {
        for cell in &mut self.cells {
            cell.style.tone = tone;
        }
        self
    }

    /// For binary data, where controls and bytes that are no text are no fault.
    #[must_use]
    pub fn without_alarm(mut self) -> Self {
        for cell in
            self.cells.iter_mut().filter(|cell| matches!(cell.style.tone, Tone::Invalid | Tone::Control))
        {
            cell.style.tone = Tone::Muted;
        }
        self
    }

    /// Ends the line with an ellipsis if it is wider than `width`.
    #[must_use]
    pub fn clipped(mut self, width: usize, symbols: Symbols) -> Self {
        if fitting(&self.cells, width, symbols) < self.cells.len() {
            let kept = fitting(&self.cells, width.saturating_sub(1), symbols);
            let style = self.cells[kept].style;
            self.cells.truncate(kept);
            self.cells.extend((width > 0).then(|| Cell::new('…', Shape::Sign, style)));
        }
        self
    }

    /// Like [`Self::clipped`], but keeps the end.
    #[must_use]
    pub fn clipped_at_start(mut self, width: usize, symbols: Symbols) -> Self {
        self.cells.reverse();
        self = self.clipped(width, symbols);
        self.cells.reverse();
        self
    }

    /// Clips or pads the line to exactly `width`.
    #[must_use]
    pub fn fitted(self, width: usize, symbols: Symbols) -> Self {
        let mut line = self.clipped(width, symbols);
        line.put_blanks(width - line.width(symbols));
        line
    }

    /// Breaks the line at spaces, or anywhere in a word that fills most of a row. Later rows start with `indent` blanks.
    pub fn wrapped(&self, width: usize, indent: usize, symbols: Symbols) -> Vec<Self> {
        let indent = indent.min(width / 2);
        let mut rows = Vec::new();
        let mut rest = self.cells();
        let is_break = |cell: &&Cell| cell.symbol == ' ' || cell.shape == Shape::Separator;
        loop {
            let mut row = Self::new();
            row.put_blanks(if rows.is_empty() { 0 } else { indent });
            let mut end = fitting(rest, width - row.cells.len(), symbols).max(1).min(rest.len());
            if end < rest.len() {
                end = (end / 3 + 1..=end).rfind(|&at| rest[at].symbol == ' ').unwrap_or(end);
            }
            row.cells.extend(&rest[..end]);
            row.cells.pop_if(|last| last.shape == Shape::Separator);
            rows.push(row);
            rest = &rest[end + rest[end..].iter().take_while(is_break).count()..];
            if rest.is_empty() {
                return rows;
            }
        }
    }
}

/// How many of the first cells fit in `width`.
fn fitting(cells: &[Cell], width: usize, symbols: Symbols) -> usize {
    let mut used = 0;
    let fits = |cell: &&Cell| {
        used += cell.width(symbols);
        used <= width
    };
    cells.iter().take_while(fits).count()
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.cells.iter().try_for_each(|cell| std::fmt::Write::write_char(f, cell.symbol))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(text: &str) -> Line {
        Line::new().text(text, Tone::Plain)
    }

    #[test]
    fn clipping_never_halves_a_wide_character() {
        let clipped = |width| plain("a中文b").fitted(width, Symbols::Unicode).to_string();
        assert_eq!([0, 3, 4, 5, 6, 7].map(clipped), ["", "a… ", "a中…", "a中… ", "a中文b", "a中文b "]);
    }

    #[test]
    fn wrapping_prefers_spaces_and_loses_nothing() {
        let rows = plain("one two 三四五六七八九").wrapped(9, 2, Symbols::Unicode);
        assert_eq!(
            rows.iter().map(Line::to_string).collect::<Vec<_>>(),
            ["one two", "  三四五", "  六七八", "  九"]
        );
    }

    #[test]
    fn ambiguous_text_is_wide_where_the_terminal_draws_it_so() {
        let line = plain("да").label("·", Tone::Muted);
        assert_eq!((line.width(Symbols::Unicode), line.width(Symbols::CjkWidths)), (3, 5));
    }
}
