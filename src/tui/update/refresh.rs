//! What happens without a key: the first cursor, results that arrive, and a file that changes.

use std::time::Instant;

use crate::{
    span::Offset,
    tui::state::{
        Change, GLANCE, Inspector, Knowledge, Overlay, StringList, Task, Topic, Worklist, first_non_ascii,
        first_wrong_byte,
    },
};

impl Inspector {
    pub(super) fn place_first_cursor(&mut self) {
        let fault = self.knowledge.faults().find(|finding| {
            self.start.is_none_or(|start| self.is_from_folder && start == finding.span.start)
        });
        let start = fault
            .map(|finding| first_wrong_byte(self.bytes(), finding))
            .or(self.start)
            .or_else(|| self.first_non_ascii_character());
        self.reveal(start.unwrap_or_default());
        self.follow_cursor();
    }

    fn first_non_ascii_character(&self) -> Option<Offset> {
        let reading = self.columns.focused();
        if !self.knowledge.is_text() {
            None
        } else if reading.encoding.is_ascii_compatible() {
            first_non_ascii(self.bytes(), Offset::START)
        } else {
            let mut units =
                reading.units(self.bytes(), Offset::START).take_while(|unit| unit.span.start.0 < GLANCE / 4);
            units.find(|unit| unit.chars().any(|c| !c.is_ascii())).map(|unit| unit.span.start)
        }
    }

    /// Returns whether anything may have changed.
    pub fn poll(&mut self) -> bool {
        let was_busy = self.is_busy();
        let (was_empty, now) = (self.bytes().is_empty(), Instant::now());
        let change = if self.task.is_writing() { None } else { self.document.poll(&self.context.waker) };
        if !was_busy && change.is_none() {
            return false;
        }
        if let Some(change) = change {
            self.absorb(&change, was_empty);
        }
        if self.knowledge.poll(now) {
            self.follow_knowledge();
        }
        let is_outdated = self.filter.as_ref().filter(|filter| filter.len != self.knowledge.len);
        if let Some(filter) = is_outdated.filter(|_| !self.knowledge.is_running() && !self.task.is_running())
        {
            self.start_filter(filter.criterion.clone());
        }
        if !self.knowledge.is_running() && self.knowledge.len != self.bytes().len() {
            self.measuring = None;
            self.knowledge.renew(&self.document, &self.context);
        }
        self.strings.poll(now);
        self.collect_sizes(now);
        self.collect_task();
        if matches!(self.overlay, Some(Overlay::Sheet(Topic::Report, _))) {
            self.measure();
        }
        self.follow_cursor();
        true
    }

    pub(super) fn follow_knowledge(&mut self) {
        self.measuring = None;
        self.columns.follow(&self.knowledge, self.context.screen.width);
    }

    pub(super) fn reload(&mut self) {
        let was_empty = self.bytes().is_empty();
        match self.document.reload() {
            None => self.say("Only a file can be reloaded."),
            Some(change @ Change::Failed(_)) => self.announce(&change),
            Some(_) => {
                self.absorb(&Change::Rewritten, was_empty);
                self.say("Reloaded.");
            }
        }
    }

    /// Where bytes were only added, the scan goes on. Restarted at each new line of a busy log, it would never end.
    fn absorb(&mut self, change: &Change, was_empty: bool) {
        self.has_grown |= matches!(change, Change::Grew);
        // A longer file may also have had text put in front, and then a replacement would land elsewhere.
        let had_replacements = self.worklist.own().next().is_some();
        self.worklist.chores.retain(|chore| chore.finding().is_some());
        self.worklist.list.selected =
            self.worklist.list.selected.min(self.worklist.chores.len().saturating_sub(1));
        if was_empty || matches!(change, Change::Shrank | Change::Rewritten) {
            self.knowledge = Knowledge::start(&self.document, &self.context);
            self.knowledge.await_scan();
            self.follow_knowledge();
            (self.task, self.settling, self.measuring) = (Task::default(), None, None);
            (self.anchor, self.marking, self.visited, self.filter) = (None, None, None, None);
            (self.worklist, self.strings) = (Worklist::default(), StringList::default());
            self.overlay.take_if(|overlay| {
                !matches!(overlay, Overlay::Sheet(Topic::Report | Topic::Explanation(..), _))
            });
            self.reveal(self.cursor);
        }
        if was_empty {
            self.place_first_cursor();
        }
        self.announce(change);
        if had_replacements {
            self.warn("The file changed, so the replacements that were not written are dropped.");
        }
    }

    pub(super) fn announce(&mut self, change: &Change) {
        match change {
            // The footer offers to follow it.
            Change::Filled | Change::Grew => {}
            Change::Shrank => self.warn("The file shrank, and was reloaded."),
            Change::Rewritten => self.say("The file changed, and was reloaded."),
            Change::Failed(error) => self.warn(format!("Cannot read on: {error}.")),
        }
    }
}
