//! The findings and the encodings of a whole tree, from which files are opened.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use super::{context::Context, list::List, task::Task, worklist::Worklist};
use crate::{
    codec::Encoding,
    findings::{Code, Quoting},
    layout::Line,
    scan::Located,
    settings::Settings,
    source::replace::Stamp,
    tui::job::Job,
};

pub struct Folder {
    pub context: Context,
    pub root: PathBuf,
    pub walked: Walked,
    pub list: List,
    /// Each of these is in place of the findings, while it is open.
    pub file_list: Option<List>,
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
    /// The text files: those that are unsure first, and those in UTF-8 or ASCII last.
    pub files: Vec<FolderFile>,
    /// How many files are surely in each encoding, listed or not.
    pub encodings: BTreeMap<Encoding, usize>,
    pub unsure: usize,
    pub checked: usize,
    /// Ignored files, which are searched only for BOM errors, and binary and special ones.
    pub skipped: usize,
    pub errors: usize,
    pub warnings: usize,
}

pub struct FolderRow {
    pub path: PathBuf,
    pub is_ignored: bool,
    /// With the team's rules for the file, and what its neighbours say.
    pub settings: Option<Arc<Settings>>,
    /// A finding, or why the file could not be read.
    pub content: Result<(Located, Quoting), String>,
}

pub struct FolderFile {
    pub path: PathBuf,
    pub settings: Arc<Settings>,
    pub encoding: Encoding,
    /// The two best readings with their confidence, if the bytes cannot decide. Otherwise empty.
    pub rivals: Vec<(Encoding, f32)>,
}

impl FolderRow {
    /// Such a finding has no place in the file, which may be a folder.
    pub fn is_about_name(&self) -> bool {
        let is_of_name = |code| matches!(code, Code::GarbledName | Code::NameCollision);
        self.content.as_ref().is_ok_and(|(located, _)| is_of_name(located.finding.code))
    }
}

impl FolderFile {
    pub fn is_utf8(&self) -> bool {
        self.rivals.is_empty() && [Encoding::UTF_8, Encoding::US_ASCII].contains(&self.encoding)
    }
}

impl Folder {
    pub fn is_busy(&self) -> bool {
        self.job.is_some() || self.task.is_running()
    }
}
