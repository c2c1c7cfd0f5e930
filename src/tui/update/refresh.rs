//! What happens without a key: the first cursor, results that arrive, and a file that changes.

use std::time::Instant;

use crate::{
    findings::Severity,
    span::Offset,
    tui::state::{Change, GLANCE, Inspector, Knowledge, Overlay, Task, Topic, first_non_ascii},
};

impl Inspector {
    pub(super) fn place_first_cursor(&mut self) {
        let gravest = || {
            let mut findings = self.knowledge.findings().iter().map(|found| &found.finding);
            findings
                .find(|finding| finding.code.severity() > Severity::Note)
                .map(|finding| finding.span.start)
        };
        let start = self.start.or_else(gravest).or_else(|| self.first_non_ascii_character());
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
            self.measuring = None;
            self.columns.follow(&self.knowledge.best);
        }
        if !self.knowledge.is_running() && self.knowledge.len != self.bytes().len() {
            self.measuring = None;
            self.knowledge.renew(&self.document, &self.context);
        }
        self.collect_sizes(now);
        self.collect_task();
        if matches!(self.overlay, Some(Overlay::Sheet(Topic::Report, _))) {
            self.measure();
        }
        self.follow_cursor();
        true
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
        // A preview was made from the old bytes.
        self.overlay.take_if(|overlay| matches!(overlay, Overlay::Sheet(Topic::Fix(_), _)));
        if was_empty || matches!(change, Change::Shrank | Change::Rewritten) {
            self.knowledge = Knowledge::start(&self.document, &self.context);
            self.columns.follow(&self.knowledge.best);
            (self.task, self.settling, self.measuring) = (Task::default(), None, None);
            (self.anchor, self.found, self.visited) = (None, None, None);
            self.overlay.take_if(|overlay| {
                matches!(overlay, Overlay::Findings(_) | Overlay::Picker(_) | Overlay::CopyMenu)
            });
            self.reveal(self.cursor);
        }
        if was_empty {
            self.place_first_cursor();
        }
        self.announce(change);
    }

    pub(super) fn announce(&mut self, change: &Change) {
        match change {
            Change::Filled => {}
            Change::Grew => self.say("The file grew, and was reloaded."),
            Change::Shrank => self.warn("The file shrank, and was reloaded."),
            Change::Rewritten => self.say("The file changed, and was reloaded."),
            Change::Failed(error) => self.warn(format!("Cannot read on: {error}.")),
        }
    }
}
