//! The keys that a footer offers, fitted to its width.

use super::words::share;
use crate::{
    layout::{Line, Tone},
    tui::state::{Screen, Task},
};

/// A key and what it does.
pub type Hint = (&'static str, &'static str);

pub const CLOSE: Hint = ("Esc", "close");
pub const CANCEL: Hint = ("Esc", "cancel");
pub const ALWAYS: [Hint; 2] = [("?", "help"), ("q", "quit")];

pub fn joined<'a>(hints: impl IntoIterator<Item = &'a Hint>) -> Line {
    hints.into_iter().fold(Line::new(), |line, (key, meaning)| {
        let gap = if line.is_empty() { "" } else { "  " };
        line.label(gap, Tone::Plain).label(key, Tone::Key).label(format!(" {meaning}"), Tone::Muted)
    })
}

/// Those of `optional` that fit, the earlier ones first, and then all of `always`.
pub fn hints(optional: &[Hint], always: &[Hint], screen: Screen) -> Line {
    after(Line::new(), optional, always, screen)
}

/// The same, after the words that `start` the line.
pub fn after(start: Line, optional: &[Hint], always: &[Hint], screen: Screen) -> Line {
    let room = screen.inner_width().saturating_sub(start.width(screen.symbols));
    let mut kept = Vec::new();
    for hint in optional {
        if joined(kept.iter().chain([hint]).chain(always)).width(screen.symbols) <= room {
            kept.push(*hint);
        }
    }
    start.append(joined(kept.iter().chain(always))).clipped(screen.inner_width() + 1, screen.symbols)
}

/// `len` is the number of bytes to work through, or 0 if that is unknown.
pub fn progress(task: &Task, len: usize, screen: Screen) -> Option<Line> {
    let done = task.job.as_ref()?.done();
    let share = if done > 0 && len > 0 { share(done, len) } else { String::new() };
    let line = Line::new().label(format!("{}… {share}  ", task.label), Tone::Strong);
    Some(after(line, &[], if task.is_write { &[] } else { &[CANCEL] }, screen))
}
