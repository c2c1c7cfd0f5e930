//! The one job that the user waits for.

use std::time::Instant;

use super::overlay::Topic;
use crate::{
    findings::Finding,
    layout::Reading,
    span::{Offset, Span},
    tui::job::Job,
};

#[derive(Default)]
pub struct Task {
    /// What is being done, such as "Searching".
    pub label: &'static str,
    pub job: Option<Job<TaskResult>>,
    /// A write runs to its end, and the file that it changes is reloaded only then.
    pub is_write: bool,
    /// Until then, the next frame is held back for the result.
    pub awaited_until: Option<Instant>,
}

pub enum TaskResult {
    Arrived(Offset),
    Reached(Finding),
    /// `reading` is set where the match is not in the focused one.
    Matched {
        span: Span,
        reading: Option<Reading>,
        has_wrapped: bool,
    },
    Opened(Topic),
    Written(String),
    Missed(String),
}

impl Task {
    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn is_writing(&self) -> bool {
        self.is_write && self.is_running()
    }
}
