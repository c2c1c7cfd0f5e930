//! The one job that the user waits for, and what its outcome does.

use std::time::{Duration, Instant};

use super::{Inspector, Overlay, copy::text_of, fix::Offer};
use crate::{
    detect::Hints,
    findings::Finding,
    layout::{self, Reading},
    progress::Progress,
    recover::{self, Explanation},
    span::{Offset, Span},
    tui::{job::Job, sheet::Sheet},
};

/// An errand that ends within this is never seen to run.
const PATIENCE: Duration = Duration::from_millis(8);
/// How much of a long line `m` takes on each side of the cursor.
const LINE_REACH: usize = 2 << 10;

pub struct Errand {
    /// What is being done, such as "Searching".
    pub label: &'static str,
    job: Option<Job<Outcome>>,
    /// A write runs to its end, and the file that it changes is reloaded only then.
    pub is_write: bool,
    /// Until then, it is worth holding the next frame back for the outcome.
    awaited_until: Option<Instant>,
}

pub enum Outcome {
    Arrived(Offset),
    Reached(Finding),
    /// `reading` is set where the match is not in the focused one.
    Matched {
        span: Span,
        reading: Option<Reading>,
        has_wrapped: bool,
    },
    Explained(Sheet),
    Planned(Sheet, Offer),
    Written(String),
    Missed(String),
}

impl Errand {
    pub const NONE: Self = Self { label: "", job: None, is_write: false, awaited_until: None };

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// The bytes worked through, while it runs.
    pub fn done(&self) -> Option<usize> {
        self.job.as_ref().map(Job::done)
    }

    pub fn is_writing(&self) -> bool {
        self.is_write && self.is_running()
    }
}

impl Inspector {
    /// Replaces any errand but a write.
    pub(super) fn start_errand(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&[u8], &Progress) -> Outcome + Send + 'static,
    ) {
        if !self.errand.is_writing() {
            let source = self.document.source.clone();
            let job = Job::spawn(&self.context.waker, move |progress, _| work(source.bytes(), progress));
            self.errand = Errand {
                label,
                job: Some(job),
                is_write: false,
                awaited_until: Some(Instant::now() + PATIENCE),
            };
        }
    }

    pub(super) fn cancel_errand(&mut self) {
        if !self.errand.is_writing() {
            self.errand = Errand::NONE;
            self.say("Cancelled.");
        }
    }

    pub(super) fn collect_errand(&mut self) {
        let deadline = self.errand.awaited_until.unwrap_or_else(Instant::now);
        if let Some(outcome) = Job::collect(&mut self.errand.job, deadline).pop() {
            self.errand = Errand::NONE;
            self.finish(outcome);
        }
    }

    pub(super) fn finish(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Arrived(offset) => self.jump(offset),
            Outcome::Reached(finding) => {
                self.jump(finding.span.start);
                self.visited = Some(finding);
            }
            Outcome::Matched { span, reading, has_wrapped } => {
                self.jump(span.start);
                self.found = Some(span);
                if let Some(reading) = reading {
                    self.say(format!("Found in {}, which is now on show.", reading.name()));
                    self.columns.set(reading);
                } else if has_wrapped {
                    self.say("The search went on from the other end.");
                }
            }
            // What the user opened in the meantime keeps the keys: a `y` typed for a prompt must not confirm a fix.
            Outcome::Explained(_) | Outcome::Planned(..) if self.overlay.is_some() => {}
            Outcome::Explained(sheet) => self.overlay = Some(Overlay::Explanation(sheet)),
            Outcome::Planned(sheet, offer) => self.overlay = Some(Overlay::Fix(sheet, offer)),
            Outcome::Written(message) => {
                self.reload();
                self.say(message);
            }
            Outcome::Missed(message) => self.warn(message),
        }
    }

    /// Text that reads without a fault is explained as it reads. Otherwise its bytes are.
    pub(super) fn explain(&mut self) {
        let (bytes, reading) = (self.bytes(), self.columns.focused());
        let span = self.selection().unwrap_or_else(|| {
            let stretch = reading.stretch_at(bytes, self.cursor);
            let inside = Offset(self.cursor - stretch.span.start);
            let line = stretch.encoding.line_around(stretch.span.of(bytes), inside, LINE_REACH);
            Span::within(stretch.span.start, line.range())
        });
        if span.is_empty() {
            return self.say("The line is empty.");
        }
        if span.len() > recover::MAX_LEN {
            return self
                .warn(format!("m takes at most {} KiB. F mends the whole file.", recover::MAX_LEN >> 10));
        }
        let is_sound = reading.units_over(bytes, span).all(|unit| unit.fault().is_none());
        let shown = text_of(reading.units_over(bytes, span));
        let hints = Hints { encoding: None, ..self.context.settings.hints.clone() };
        let width = self.screen().inner_width();
        self.start_errand("Explaining", move |bytes, _| {
            let explained = if is_sound {
                recover::explain(&shown, &hints)
            } else {
                recover::explain_bytes(span.of(bytes), &hints)
            };
            match explained {
                Ok(explanation) => Outcome::Explained(explanation_sheet(&shown, &explanation, width)),
                Err(refusal) => Outcome::Missed(refusal.to_string()),
            }
        });
    }
}

/// The reading, which comes first, is wrapped so that all of it can be read.
fn explanation_sheet(input: &str, explanation: &Explanation, width: usize) -> Sheet {
    let mut sheet = Sheet::new("Best reading");
    let mut lines = layout::explanation::lines(input, explanation, width).into_iter();
    lines.by_ref().take(explanation.text.lines().count()).for_each(|line| sheet.paragraph(line, 0));
    lines.for_each(|line| sheet.row(line));
    sheet
}
