//! What every screen has: a title bar, rules, a body and a footer; and the lists that fill a body.

use crate::{
    layout::{Highlight, Line, Tone},
    tui::state::{List, Screen},
    typed::grouped,
};

/// A whole screen.
pub struct Frame {
    pub lines: Vec<Line>,
    pub caret: Option<(usize, usize)>,
}

pub fn frame(title: Line, mut body: Vec<Line>, footer: &Line, screen: Screen) -> Frame {
    // A long notice, such as the reason for a refusal, covers the last rows.
    let mut footer = footer.wrapped(screen.inner_width() + 1, 0, screen.symbols);
    footer.truncate(screen.height / 3);
    body.resize(screen.height - 1 - footer.len(), Line::new());
    let with_margin = |line| Line::new().label(" ", Tone::Plain).append(line);
    let lines = body.into_iter().chain(footer).map(with_margin);
    Frame { lines: std::iter::once(title).chain(lines).collect(), caret: None }
}

/// `─ left ──────── right ─`. The right part goes if there is no room.
pub fn rule(left: Line, right: Line, width: usize, screen: Screen) -> Line {
    let set_off = |line: Line| {
        if line.is_empty() {
            line
        } else {
            Line::new().label(" ", Tone::Plain).append(line).label(" ", Tone::Plain)
        }
    };
    let (left, right) = (set_off(left.clipped(width.saturating_sub(4), screen.symbols)), set_off(right));
    let free = width.saturating_sub(2 + left.width(screen.symbols));
    let right = if right.width(screen.symbols) < free { right } else { Line::new() };
    let dashes = "─".repeat(free - right.width(screen.symbols));
    Line::new()
        .label("─", Tone::Muted)
        .append(left)
        .label(dashes, Tone::Muted)
        .append(right)
        .label("─", Tone::Muted)
}

/// A rule, then at most `height` rows.
pub fn list(
    title: Line,
    list: List,
    len: usize,
    height: usize,
    screen: Screen,
    row: impl Fn(usize) -> Line,
) -> Vec<Line> {
    let place = if len == 0 {
        String::new()
    } else {
        format!("{} of {}", grouped((list.selected + 1).min(len)), grouped(len))
    };
    let mut lines = vec![rule(title, Line::new().label(place, Tone::Muted), screen.inner_width(), screen)];
    let rows = list
        .visible(len, height)
        .map(|index| self::row(row(index), index == list.selected, screen.inner_width(), screen));
    lines.extend(rows);
    lines
}

pub fn row(content: Line, is_selected: bool, width: usize, screen: Screen) -> Line {
    let line = Line::new().label(if is_selected { "› " } else { "  " }, Tone::Strong).append(content);
    if is_selected {
        line.fitted(width, screen.symbols).highlighted(Highlight::Selection)
    } else {
        line.clipped(width, screen.symbols)
    }
}
