//! What happens without a key: the first cursor, results that arrive, and a file that changes.

use std::time::Instant;

use super::{Errand, Inspector, Overlay};
use crate::{
    findings::Severity,
    span::Offset,
    tui::{
        document::Change,
        survey::{GLANCE, Survey, first_non_ascii},
    },
};

impl Inspector {
    pub(super) fn place_first_cursor(&mut self) {
        let gravest = || {
            let mut findings = self.survey.findings().iter().map(|found| &found.finding);
            findings
                .find(|finding| finding.code.severity() > Severity::Note)
                .map(|finding| finding.span.start)
        };
        let start = self.opening.start.or_else(gravest).or_else(|| self.first_non_ascii_character());
        self.reveal(start.unwrap_or_default());
        self.follow_cursor();
    }

    fn first_non_ascii_character(&self) -> Option<Offset> {
        let reading = self.columns.focused();
        if !self.survey.is_text() {
            None
        } else if reading.encoding.is_ascii_compatible() {
            first_non_ascii(self.bytes(), Offset::START)
        } else {
            let mut units =
                reading.units(self.bytes(), Offset::START).take_while(|unit| unit.span.start.0 < GLANCE / 4);
            units.find(|unit| unit.chars().any(|c| !c.is_ascii())).map(|unit| unit.span.start)
        }
    }

    pub fn is_busy(&self) -> bool {
        self.survey.is_running()
            || self.errand.is_running()
            || self.settling.is_some()
            || self.measuring.is_some()
            || self.document.is_behind()
    }

    /// Returns whether anything may have changed.
    pub fn poll(&mut self) -> bool {
        let was_busy = self.is_busy();
        let (was_empty, now) = (self.bytes().is_empty(), Instant::now());
        let change = if self.errand.is_writing() { None } else { self.document.poll(&self.context.waker) };
        if !was_busy && change.is_none() {
            return false;
        }
        if let Some(change) = change {
            self.absorb(&change, was_empty);
        }
        if self.survey.poll(now) {
            self.measuring = None;
            self.columns.follow(&self.survey.best);
        }
        if !self.survey.is_running() && self.survey.len != self.bytes().len() {
            self.measuring = None;
            self.survey.renew(&self.document, &self.context);
        }
        self.collect_sizes(now);
        self.collect_errand();
        self.refresh_report();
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

    /// Where bytes were only added, the survey goes on: starting again each time, it might never end.
    fn absorb(&mut self, change: &Change, was_empty: bool) {
        // A preview was made from the old bytes.
        self.overlay.take_if(|overlay| matches!(overlay, Overlay::Fix(..)));
        if was_empty || matches!(change, Change::Shrank | Change::Rewritten) {
            self.survey = Survey::start(&self.document, &self.context);
            self.columns.follow(&self.survey.best);
            (self.errand, self.settling, self.measuring) = (Errand::NONE, None, None);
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
