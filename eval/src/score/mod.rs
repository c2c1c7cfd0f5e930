//! Asking a program about samples, and marking its answers.

mod answer;
mod marks;
mod mojiscope;
mod names;
mod peers;
mod strings;

use std::path::Path;

use anyhow::Result;
pub use marks::{Mark, Score};
pub use peers::peer_name;

use crate::{groups::Task, sample::Sample};

/// Scores the mojiscope at `binary`.
pub fn of_mojiscope(binary: &Path, task: Task, samples: &[Sample]) -> Result<Score> {
    Ok(Score::new(task, samples, &mojiscope::ask(binary, task, samples)?))
}

/// Scores chardet or ftfy, whichever does the task.
pub fn of_peer(task: Task, samples: &[Sample]) -> Result<Score> {
    Ok(Score::new(task, samples, &peers::ask(task, samples)?))
}
