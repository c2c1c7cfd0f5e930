//! The one job that the user waits for.

use std::time::{Duration, Instant};

use super::{filter::LineFilter, overlay::Topic, worklist::Worklist};
use crate::{
    findings::Finding,
    layout::Reading,
    progress::Progress,
    span::{Offset, Span},
    tui::job::{Job, Waker},
};

/// The next frame waits this long for a task, so that a quick one shows no progress line.
const PATIENCE: Duration = Duration::from_millis(8);

#[derive(Default)]
pub struct Task {
    /// What is being done, such as "Searching".
    pub label: &'static str,
    pub job: Option<Job<TaskResult>>,
    /// A write runs to its end, and the file that it changes is reloaded only then.
    pub is_write: bool,
    awaited_until: Option<Instant>,
}

pub enum TaskResult {
    Arrived(Offset),
    Reached(Finding),
    /// `reading` is set where the match is not in the focused one.
    Matched {
        span: Span,
        reading: Option<Reading>,
    },
    /// The result was found by going on from the other end of the file.
    Wrapped(Box<TaskResult>),
    Opened(Topic),
    Listed(Worklist),
    Filtered(LineFilter),
    /// What is on show has been written. The flag says whether all that was asked for was done.
    Written(String, bool),
    /// What is on show has been replaced by its text in another encoding.
    Converted(String),
    /// Another file has been written.
    Saved(String),
    Missed(String),
}

impl Task {
    /// Replaces any task but a write.
    pub fn start(
        &mut self,
        label: &'static str,
        waker: &Waker,
        work: impl FnOnce(&Progress) -> TaskResult + Send + 'static,
    ) {
        if !self.is_writing() {
            let job = Some(Job::spawn(waker, move |progress, _| work(progress)));
            *self = Self { label, job, is_write: false, awaited_until: Some(Instant::now() + PATIENCE) };
        }
    }

    pub fn collect(&mut self) -> Option<TaskResult> {
        let result = Job::collect(&mut self.job, self.awaited_until.unwrap_or_else(Instant::now)).pop()?;
        *self = Self::default();
        Some(result)
    }

    /// Waits for a write that is about to end, so that its backup is named on exit. A long one is abandoned,
    /// which leaves each file whole.
    pub fn finish_write(&mut self) {
        if self.is_write {
            Job::collect(&mut self.job, Instant::now() + Duration::from_secs(3));
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn is_writing(&self) -> bool {
        self.is_write && self.is_running()
    }
}
