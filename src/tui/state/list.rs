//! The chosen row of a list, and the scrolled part of a sheet.

use std::ops::Range;

use crate::tui::keymap::{Action, Intent, Motion, WHEEL_ROWS};

/// A list starts under the title bar and its own rule.
const FIRST_ROW_Y: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    pub selected: usize,
    top: usize,
}

impl List {
    pub fn at(selected: usize) -> Self {
        Self { selected, top: 0 }
    }

    /// The rows on screen, which always hold the selected one.
    pub fn visible(self, len: usize, height: usize) -> Range<usize> {
        let top = self.top.clamp((self.selected + 1).saturating_sub(height.max(1)), self.selected);
        let top = top.min(len.saturating_sub(height));
        top..(top + height).min(len)
    }

    pub fn row_at(self, y: usize, len: usize, height: usize) -> Option<usize> {
        self.visible(len, height).nth(y.checked_sub(FIRST_ROW_Y)?)
    }

    /// Returns whether the selected row was chosen, by Enter or by a second click.
    pub fn handle(&mut self, intent: Intent, len: usize, height: usize) -> bool {
        self.selected = scrolled(self.selected, intent, height).min(len.saturating_sub(1));
        self.top = self.visible(len, height).start;
        let Intent::Press { y, .. } = intent else { return intent == Intent::Do(Action::Accept) };
        self.row_at(y, len, height).is_some_and(|row| std::mem::replace(&mut self.selected, row) == row)
    }
}

/// Where an intent leads from `row`. The caller stops it at the last.
pub fn scrolled(row: usize, intent: Intent, height: usize) -> usize {
    match intent {
        Intent::Scroll(direction) => direction.advance(row, WHEEL_ROWS),
        Intent::Do(Action::Move(motion, direction)) => direction.advance(
            row,
            match motion {
                Motion::Byte | Motion::Character => 0,
                Motion::Row => 1,
                Motion::HalfPage => height.div_ceil(2),
                Motion::Page => height,
                Motion::RowEnd | Motion::FileEnd => usize::MAX,
            },
        ),
        _ => row,
    }
}
