//! Starting the job that the user waits for, and acting on its result.

use crate::{
    progress::Progress,
    scan::search::Direction,
    tui::state::{Inspector, Overlay, Task, TaskResult, View, first_wrong_byte},
};

impl Inspector {
    pub(super) fn start_task(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&[u8], &Progress) -> TaskResult + Send + 'static,
    ) {
        let source = self.document.source.clone();
        self.task.start(label, &self.context.waker, move |progress| work(source.bytes(), progress));
    }

    pub(super) fn cancel_task(&mut self) {
        if !self.task.is_writing() {
            self.task = Task::default();
            self.say("Cancelled.");
        }
    }

    pub(super) fn collect_task(&mut self) {
        if let Some(result) = self.task.collect() {
            self.finish(result);
        }
    }

    pub(super) fn finish(&mut self, result: TaskResult) {
        match result {
            TaskResult::Arrived(offset) => self.jump(offset),
            TaskResult::Reached(finding) => {
                self.jump(first_wrong_byte(self.bytes(), &finding));
                self.visited = Some(finding);
            }
            TaskResult::Matched { span, reading } => {
                if let Some(reading) = reading {
                    self.say(format!("Found in {}, which is now on show.", reading.name()));
                    self.columns.bring_forward(reading);
                }
                self.align_with(span.start);
                self.jump(span.start);
            }
            TaskResult::Wrapped(result) => {
                self.say("Went on from the other end of the file.");
                self.finish(*result);
            }
            // What the user opened in the meantime keeps the keys: a `y` typed for a prompt must not confirm a fix.
            TaskResult::Opened(_) | TaskResult::Listed(_) if self.overlay.is_some() => {}
            TaskResult::Opened(topic) => self.overlay = Some(Overlay::Sheet(topic, 0)),
            TaskResult::Listed(worklist) => {
                (self.worklist, self.overlay) = (worklist, Some(Overlay::Worklist));
            }
            TaskResult::Filtered(filter) => {
                self.cursor = filter.nearest(self.cursor, Direction::Forward);
                (self.view, self.filter) = (View::Text, Some(filter));
            }
            TaskResult::Written(message, is_whole) => {
                self.columns.forget_choice();
                self.reload();
                if is_whole { self.say(message) } else { self.warn(message) }
            }
            TaskResult::Converted(message) => {
                // `-e` named the encoding that the file had.
                let settings = &mut self.context.options.settings;
                (settings.encoding, settings.hints.encoding) = (None, None);
                self.finish(TaskResult::Written(message, true));
            }
            TaskResult::Saved(message) => self.say(message),
            TaskResult::Missed(message) => self.warn(message),
        }
    }
}
