//! What every screen has: a title bar, rules, a body and a footer; and the lists and sheets that fill a body.

use super::{Frame, Screen};
use crate::{
    layout::{Canvas, Highlight, Line, Tone},
    tui::{app::Command, keymap::Action, list::List, sheet::Sheet},
};

/// A list starts under the title bar and its own rule.
const FIRST_ROW_Y: usize = 2;

pub fn frame(title: Line, mut body: Vec<Line>, footer: Line, screen: Screen) -> Frame {
    body.resize(screen.height - 2, Line::new());
    let with_margin = |line| Line::new().label(" ", Tone::Plain).append(line);
    let lines =
        body.into_iter().chain([footer.clipped(screen.inner_width() + 1, screen.symbols)]).map(with_margin);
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

pub fn sheet(sheet: &Sheet, screen: Screen) -> Vec<Line> {
    let (rows, height) = (sheet.rows(screen), screen.page_height());
    let first = sheet.scroll.min(rows.len().saturating_sub(height));
    let more = match (first > 0, first + height < rows.len()) {
        (false, false) => "",
        (false, true) => "↓ more",
        (true, false) => "↑ more",
        (true, true) => "↑↓ more",
    };
    let title = Line::new().text(sheet.title, Tone::Strong);
    let rule = rule(title, Line::new().label(more, Tone::Accent), screen.inner_width(), screen);
    let rows = rows
        .into_iter()
        .skip(first)
        .take(height)
        .map(|row| row.clipped(screen.inner_width(), screen.symbols));
    std::iter::once(rule).chain(rows).collect()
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
    let place = if len == 0 { String::new() } else { format!("{} of {len}", (list.selected + 1).min(len)) };
    let mut lines = vec![rule(title, Line::new().label(place, Tone::Muted), screen.inner_width(), screen)];
    lines.extend(list.visible(len, height).map(|index| {
        let mut line = Line::new();
        if index == list.selected {
            let line = line.label("› ", Tone::Strong).append(row(index));
            return line.fitted(screen.inner_width(), screen.symbols).highlighted(Highlight::Selection);
        }
        line.put_blanks(2);
        line.append(row(index)).clipped(screen.inner_width(), screen.symbols)
    }));
    lines
}

/// Returns whether the selected row was chosen, by Enter or by a second click.
pub fn obey_list(list: &mut List, command: Command, len: usize, height: usize) -> bool {
    command.steps().for_each(|(step, direction)| list.step(step, direction, len, height));
    match command {
        Command::Press { y, .. } => y.checked_sub(FIRST_ROW_Y).is_some_and(|y| list.click(y, len, height)),
        other => matches!(other, Command::Do(Action::Accept)),
    }
}
