//! The chosen row of a list, and the scrolled part of a page.

use std::ops::Range;

use super::keymap::Step;
use crate::scan::search::Direction;

/// How many rows one notch of the wheel scrolls.
pub const WHEEL_ROWS: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub struct List {
    pub selected: usize,
    top: usize,
}

impl List {
    pub fn at(selected: usize) -> Self {
        Self { selected, top: 0 }
    }

    pub fn step(&mut self, step: Step, direction: Direction, len: usize, height: usize) {
        self.selected = stepped(self.selected, step, direction, height).min(len.saturating_sub(1));
        self.top = self.visible(len, height).start;
    }

    /// The rows on screen, which always hold the selected one.
    pub fn visible(self, len: usize, height: usize) -> Range<usize> {
        let top = self.top.clamp((self.selected + 1).saturating_sub(height.max(1)), self.selected);
        let top = top.min(len.saturating_sub(height));
        top..(top + height).min(len)
    }

    /// Selects the row at `y`, and says whether it was selected already.
    pub fn click(&mut self, y: usize, len: usize, height: usize) -> bool {
        let mut visible = self.visible(len, height);
        self.top = visible.start;
        visible.nth(y).is_some_and(|row| std::mem::replace(&mut self.selected, row) == row)
    }
}

/// Where a step leads from `row`. The caller stops it at the last.
pub fn stepped(row: usize, step: Step, direction: Direction, height: usize) -> usize {
    let distance = match step {
        Step::Byte | Step::Character => 0,
        Step::Row => 1,
        Step::HalfPage => height.div_ceil(2),
        Step::Page => height,
        Step::RowEnd | Step::FileEnd => usize::MAX,
    };
    direction.advance(row, distance)
}
