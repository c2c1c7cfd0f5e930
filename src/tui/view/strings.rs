//! The list of strings, each with its offset and its encoding.

use super::{page, words::share};
use crate::{
    detect::{SURE, percent},
    layout::{Grid, Line, Tone},
    tui::state::{Inspector, MOST_STRINGS},
    typed::grouped,
};

pub fn lines(inspector: &Inspector) -> Vec<Line> {
    let (strings, bytes, screen) = (&inspector.strings, inspector.bytes(), inspector.screen());
    let found = strings.found();
    let title =
        Line::new().text(if strings.only_non_ascii { "Non-ASCII strings" } else { "Strings" }, Tone::Strong);
    let title = match &strings.job {
        Some(job) => title.item(format!("searching {}", share(job.done(), bytes.len())), Tone::Plain),
        None if found.len() == MOST_STRINGS => title
            .item(format!("the first {}; a filter reaches the rest", grouped(MOST_STRINGS)), Tone::Warning),
        None => title,
    };
    let grid = Grid::new(1, 1, bytes.len());
    let name_width = if screen.width < 60 { 0 } else { "windows-1252".len() };
    let row = |index: usize| {
        let string = found[index];
        let doubt = (string.confidence < SURE && !string.is_ascii)
            .then(|| format!("  {}", percent(string.confidence)));
        Line::new()
            .text(String::from_utf8_lossy(&grid.offset_label(string.span.start)), Tone::Muted)
            .text(
                format!("  {:name_width$}  ", string.encoding),
                if string.is_plain() { Tone::Muted } else { Tone::Note },
            )
            .text(string.chars(bytes).take(screen.width).collect::<String>(), Tone::Plain)
            .text(doubt.unwrap_or_default(), Tone::Muted)
    };
    let mut lines = page::list(title, strings.list, found.len(), screen.page_height(), screen, row);
    if found.is_empty() && strings.job.is_none() {
        let words = if strings.filter.value().is_empty() {
            "  There are none."
        } else {
            "  None matches the filter."
        };
        lines.push(Line::new().text(words, Tone::Muted));
    }
    lines
}
