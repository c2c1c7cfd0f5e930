//! The readings on show, side by side, and the one in focus.

use super::{context::ViewOptions, knowledge::Knowledge};
use crate::{layout::Reading, scan::search::Direction};

const MOST: usize = 4;

pub struct Columns {
    pub readings: Vec<Reading>,
    pub focus: usize,
    /// Until the user chooses, the column follows detection.
    is_chosen: bool,
    /// The last comparison, for `c` to return to.
    parked: Vec<Reading>,
}

impl Columns {
    pub fn new(knowledge: &Knowledge, options: &ViewOptions) -> Self {
        let named: Vec<Reading> = options.compare.iter().copied().map(Reading::from).collect();
        let is_chosen = !named.is_empty();
        let focus = options.compare.iter().position(|&other| Some(other) == knowledge.forced).unwrap_or(0);
        let readings = if is_chosen { named } else { vec![knowledge.best.clone()] };
        Self { readings, focus, is_chosen, parked: Vec::new() }
    }

    pub fn focused(&self) -> &Reading {
        &self.readings[self.focus]
    }

    pub fn is_comparing(&self) -> bool {
        self.readings.len() > 1
    }

    pub fn is_full(&self) -> bool {
        self.readings.len() == MOST
    }

    /// Catches up with a new knowledge, whose stretches replace the old ones.
    pub fn follow(&mut self, best: &Reading) {
        for reading in self.readings.iter_mut().chain(&mut self.parked) {
            *reading =
                if !self.is_chosen || reading.is_mixed() { best.clone() } else { reading.encoding.into() };
        }
    }

    /// Puts a reading in the focused column. If it is on show already, the focus moves there.
    pub fn set(&mut self, reading: Reading) {
        self.is_chosen = true;
        match self.position(&reading) {
            Some(column) => self.focus = column,
            None => self.readings[self.focus] = reading,
        }
    }

    pub fn add(&mut self, reading: Reading) {
        if self.position(&reading).is_none() {
            self.readings.push(reading.clone());
        }
        self.set(reading);
    }

    pub fn drop_focused(&mut self) {
        self.readings.remove(self.focus);
        self.focus = self.focus.min(self.readings.len() - 1);
    }

    pub fn cycle_focus(&mut self, direction: Direction) {
        self.focus = around(self.focus, direction, self.readings.len());
    }

    /// Steps the focused column through the ranking, past what the other columns show.
    pub fn cycle(&mut self, knowledge: &Knowledge, direction: Direction) {
        let mut ranking = knowledge.ranking();
        ranking.retain(|reading| self.position(reading).is_none_or(|column| column == self.focus));
        let place = ranking.iter().position(|reading| reading.name() == self.focused().name()).unwrap_or(0);
        self.set(ranking.swap_remove(around(place, direction, ranking.len())));
    }

    pub fn toggle_comparison(&mut self, knowledge: &Knowledge, screen_width: usize) {
        let focused = self.focused().clone();
        if self.is_comparing() {
            self.parked = std::mem::take(&mut self.readings);
        } else if self.parked.iter().any(|parked| parked.name() == focused.name()) {
            self.readings = std::mem::take(&mut self.parked);
        } else {
            let count = if screen_width < 70 { 2 } else { 3 };
            for reading in knowledge.ranking() {
                if self.readings.len() < count
                    && !self.readings.iter().any(|shown| knowledge.reads_alike(shown, &reading))
                {
                    self.readings.push(reading);
                }
            }
        }
        self.add(focused);
    }

    pub fn position(&self, reading: &Reading) -> Option<usize> {
        self.readings.iter().position(|shown| shown.name() == reading.name())
    }
}

fn around(index: usize, direction: Direction, len: usize) -> usize {
    direction.advance(index + len, 1) % len
}
