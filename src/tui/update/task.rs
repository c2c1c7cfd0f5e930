//! Starting the job that the user waits for, and acting on its result.

use std::time::{Duration, Instant};

use super::copy::text_of;
use crate::{
    detect::Hints,
    progress::Progress,
    recover,
    span::{Offset, Span},
    tui::{
        job::Job,
        state::{Inspector, Overlay, Task, TaskResult, Topic},
    },
};

/// The next frame waits this long for a task, so that a quick one shows no progress line.
const PATIENCE: Duration = Duration::from_millis(8);
/// How much of a long line `m` takes on each side of the cursor.
const LINE_REACH: usize = 2 << 10;

impl Inspector {
    /// Replaces any task but a write.
    pub(super) fn start_task(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&[u8], &Progress) -> TaskResult + Send + 'static,
    ) {
        if !self.task.is_writing() {
            let source = self.document.source.clone();
            let job = Job::spawn(&self.context.waker, move |progress, _| work(source.bytes(), progress));
            self.task = Task {
                label,
                job: Some(job),
                is_write: false,
                awaited_until: Some(Instant::now() + PATIENCE),
            };
        }
    }

    pub(super) fn cancel_task(&mut self) {
        if !self.task.is_writing() {
            self.task = Task::default();
            self.say("Cancelled.");
        }
    }

    pub(super) fn collect_task(&mut self) {
        let deadline = self.task.awaited_until.unwrap_or_else(Instant::now);
        if let Some(result) = Job::collect(&mut self.task.job, deadline).pop() {
            self.task = Task::default();
            self.finish(result);
        }
    }

    pub(super) fn finish(&mut self, result: TaskResult) {
        match result {
            TaskResult::Arrived(offset) => self.jump(offset),
            TaskResult::Reached(finding) => {
                self.jump(finding.span.start);
                self.visited = Some(finding);
            }
            TaskResult::Matched { span, reading, has_wrapped } => {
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
            TaskResult::Opened(topic) => _ = self.overlay.get_or_insert(Overlay::Sheet(topic, 0)),
            TaskResult::Written(message) => {
                self.reload();
                self.say(message);
            }
            TaskResult::Missed(message) => self.warn(message),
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
        let hints = Hints { encoding: None, ..self.context.options.settings.hints.clone() };
        self.start_task("Explaining", move |bytes, _| {
            let explained = if is_sound {
                recover::explain(&shown, &hints)
            } else {
                recover::explain_bytes(span.of(bytes), &hints)
            };
            match explained {
                Ok(explanation) => TaskResult::Opened(Topic::Explanation(shown, explanation.into())),
                Err(refusal) => TaskResult::Missed(refusal.to_string()),
            }
        });
    }
}
