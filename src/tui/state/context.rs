//! What every part of the interface may need.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use crate::{
    codec::Encoding,
    layout::{Symbols, Theme},
    settings::Settings,
    source::replace::Backups,
    tui::job::Waker,
    unicode::visible_path,
};

#[derive(Clone)]
pub struct ViewOptions {
    pub settings: Settings,
    /// Encodings to compare from the start.
    pub compare: Vec<Encoding>,
    pub bytes_per_row: Option<usize>,
    /// Where backups go, if not to the user's state folder.
    pub state_folder: Option<PathBuf>,
    pub theme: Theme,
    pub symbols: Symbols,
}

/// What only the terminal can do.
#[derive(Debug, PartialEq, Eq)]
pub enum Effect {
    Quit,
    Suspend,
    Copy(String),
}

#[derive(Clone)]
pub struct Context {
    pub options: ViewOptions,
    pub screen: Screen,
    pub waker: Waker,
    /// A line for each file that was fixed, saying where its old content is.
    pub backups: Arc<Mutex<Vec<String>>>,
}

#[derive(Clone, Copy)]
pub struct Screen {
    pub width: usize,
    pub height: usize,
    pub symbols: Symbols,
}

impl Context {
    /// Each write has its own set, so that a file written twice keeps both its old versions.
    pub fn new_backups(&self) -> Backups {
        Backups::new("view", self.options.state_folder.clone())
    }

    pub fn note_backup(&self, path: &Path, backup: Option<PathBuf>) {
        let line =
            backup.map(|backup| format!("{} as it was: {}", visible_path(path), visible_path(&backup)));
        self.backups.lock().expect("a panic ends the program").extend(line);
    }
}

impl Screen {
    /// The rows of the work list, between its headline and the selected row's whole change.
    pub fn worklist_height(self) -> usize {
        self.page_height() - (self.page_height() / 2).min(if self.width < 70 { 9 } else { 6 })
    }

    pub fn is_too_small(self) -> bool {
        self.width < 24 || self.height < 7
    }

    /// Less a margin on each side.
    pub fn inner_width(self) -> usize {
        self.width.saturating_sub(2).max(1)
    }

    /// Less the title, the page's rule and the footer.
    pub fn page_height(self) -> usize {
        self.height.saturating_sub(3).max(1)
    }

    /// The rows of a list of findings, above the selected one's whole message.
    pub fn findings_height(self) -> usize {
        self.page_height() - (self.page_height() * 3 / 5).min(if self.width < 70 { 8 } else { 5 })
    }
}
