//! The findings of a whole tree, from which files are opened.

use std::path::PathBuf;

use super::{context::Context, list::List, task::Task, worklist::Worklist};
use crate::{findings::Quoting, layout::Line, scan::Located, source::replace::Stamp, tui::job::Job};

pub struct Folder {
    pub context: Context,
    pub root: PathBuf,
    pub walked: Walked,
    pub list: List,
    /// In place of the findings, while it is open.
    pub worklist: Option<Worklist>,
    pub task: Task,
    pub notice: Option<Line>,
    pub job: Option<Job<Walked>>,
    /// The state of the file that was last opened.
    pub opened: Option<Stamp>,
}

#[derive(Default)]
pub struct Walked {
    pub rows: Vec<FolderRow>,
    pub checked: usize,
    /// Ignored files, which are searched only for BOM errors, and binary and special ones.
    pub skipped: usize,
    pub errors: usize,
    pub warnings: usize,
}

pub struct FolderRow {
    pub path: PathBuf,
    pub is_ignored: bool,
    /// A finding, or why the file could not be read.
    pub content: Result<(Located, Quoting), String>,
}

impl Folder {
    pub fn is_busy(&self) -> bool {
        self.job.is_some() || self.task.is_running()
    }
}
