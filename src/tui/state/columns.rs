//! The readings on show, side by side, and the one in focus.

use super::{context::ViewOptions, knowledge::Knowledge};
use crate::{layout::Reading, scan::search::Direction};

const MOST: usize = 4;
/// The Mended column opens by itself on a screen this wide.
const ROOM_FOR_MENDED: usize = 56;

pub struct ReadingColumns {
    pub readings: Vec<Reading>,
    pub focus: usize,
    /// Until the user chooses, the column follows detection.
    is_chosen: bool,
    /// Whether the Mended column has opened before, after which only the user opens it.
    has_shown_mended: bool,
    /// The last comparison, for `c` to return to.
    parked: Vec<Reading>,
}

impl ReadingColumns {
    pub fn new(knowledge: &Knowledge, options: &ViewOptions) -> Self {
        let named: Vec<Reading> = options.compare.iter().copied().map(Reading::from).collect();
        let is_chosen = !named.is_empty();
        let focus = options.compare.iter().position(|&other| Some(other) == knowledge.forced).unwrap_or(0);
        let readings = if is_chosen { named } else { vec![knowledge.best.clone()] };
        Self { readings, focus, is_chosen, has_shown_mended: false, parked: Vec::new() }
    }

    pub fn focused(&self) -> &Reading {
        &self.readings[self.focus]
    }

    /// Whether there is more than one encoding. The Mended column is none.
    pub fn is_comparing(&self) -> bool {
        self.encoding_count() > 1
    }

    pub fn is_full(&self) -> bool {
        self.encoding_count() == MOST
    }

    fn encoding_count(&self) -> usize {
        self.readings.iter().filter(|reading| !reading.is_mended()).count()
    }

    /// Catches up with a new scan, whose stretches and mends replace the old ones.
    pub fn follow(&mut self, knowledge: &Knowledge, screen_width: usize) {
        for reading in self.readings.iter_mut().chain(&mut self.parked) {
            let restart = reading.restart;
            *reading = match reading {
                _ if reading.is_mended() => knowledge.mended(),
                _ if !self.is_chosen || !reading.is_plain() => knowledge.best.clone(),
                _ => reading.encoding.into(),
            };
            reading.restart = restart;
        }
        let is_shown = self.readings.iter().any(Reading::is_mended);
        let is_wanted = !self.has_shown_mended && !self.is_comparing() && screen_width >= ROOM_FOR_MENDED;
        if if knowledge.has_mends() { is_wanted } else { is_shown } {
            self.toggle_mended(knowledge);
        }
    }

    pub fn toggle_mended(&mut self, knowledge: &Knowledge) {
        self.has_shown_mended = true;
        match self.readings.iter().position(Reading::is_mended) {
            Some(column) => self.remove(column),
            None => self.readings.push(knowledge.mended()),
        }
    }

    /// Puts a reading in the focused column. If it is on show already, the focus moves there.
    pub fn set(&mut self, reading: Reading) {
        self.is_chosen = true;
        self.leave_mended();
        self.focus = self.position(&reading).unwrap_or(self.focus);
        self.readings[self.focus] = reading;
    }

    pub fn add(&mut self, reading: Reading) {
        if self.position(&reading).is_none() {
            self.readings.insert(self.encoding_count(), reading.clone());
        }
        self.set(reading);
    }

    /// Brings a reading into focus. Only the Mended one gets a column of its own.
    pub fn bring_forward(&mut self, reading: Reading) {
        if !reading.is_mended() {
            return self.set(reading);
        }
        self.focus = self.encoding_count();
        self.readings.splice(self.focus.., [reading]);
    }

    /// After a write the file may be in another encoding, so one column follows detection again.
    pub fn forget_choice(&mut self) {
        self.readings.drain(1..self.encoding_count());
        (self.focus, self.is_chosen) = (0, false);
        self.parked.clear();
    }

    pub fn remove(&mut self, column: usize) {
        self.readings.remove(column);
        self.focus = self.focus.min(self.readings.len() - 1);
    }

    fn leave_mended(&mut self) {
        self.focus = self.focus.min(self.encoding_count() - 1);
    }

    pub fn cycle_focus(&mut self, direction: Direction) {
        self.focus = around(self.focus, direction, self.readings.len());
    }

    /// Steps the focused column through the ranking, past what the other columns show.
    pub fn cycle(&mut self, knowledge: &Knowledge, direction: Direction) {
        self.leave_mended();
        let mut ranking = knowledge.ranking();
        ranking.retain(|reading| self.position(reading).is_none_or(|column| column == self.focus));
        let place = ranking.iter().position(|reading| reading.name() == self.focused().name()).unwrap_or(0);
        self.set(ranking.swap_remove(around(place, direction, ranking.len())));
    }

    pub fn toggle_comparison(&mut self, knowledge: &Knowledge, screen_width: usize) {
        self.leave_mended();
        let mut focused = self.focused().clone();
        let mended = self.readings.pop_if(|last| last.is_mended());
        if self.is_comparing() {
            self.parked = std::mem::replace(&mut self.readings, vec![focused.clone()]);
        } else if knowledge.local.is_none()
            && self.parked.iter().any(|parked| parked.name() == focused.name())
        {
            self.readings = std::mem::take(&mut self.parked);
        } else {
            let ranking = knowledge.ranking();
            if knowledge.local.is_some() {
                focused = ranking[0].clone();
                self.readings = vec![focused.clone()];
            }
            let count = if screen_width < 70 || (mended.is_some() && screen_width < 100) { 2 } else { 3 };
            for reading in ranking {
                if self.readings.len() < count
                    && !self.readings.iter().any(|shown| knowledge.reads_alike(shown, &reading))
                {
                    self.readings.push(reading);
                }
            }
        }
        self.readings.extend(mended);
        self.set(focused);
    }

    pub fn position(&self, reading: &Reading) -> Option<usize> {
        self.readings.iter().position(|shown| shown.name() == reading.name())
    }
}

fn around(index: usize, direction: Direction, len: usize) -> usize {
    direction.advance(index + len, 1) % len
}
