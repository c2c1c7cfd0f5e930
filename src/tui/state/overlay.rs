//! What has the keys, when the rows do not.

use std::path::PathBuf;

use tui_input::Input;

use super::list::List;
use crate::{codec::Requested, layout::Reading, recover::Explanation, source::replace::Stamp, span::Offset};

pub enum Overlay {
    Prompt(Prompt),
    CopyMenu,
    FilterMenu,
    Picker(Picker),
    Findings(List),
    Strings,
    Worklist,
    /// A page to read, and how far it is scrolled.
    Sheet(Topic, usize),
}

pub enum Topic {
    Report,
    Character,
    /// The text that was explained, and the result.
    Explanation(String, Box<Explanation>),
    Overwrite(Overwrite),
}

pub struct Prompt {
    pub kind: PromptKind,
    pub input: Input,
    /// The text was offered, so typing replaces it.
    pub is_offered: bool,
    /// How many searches back Up has gone.
    pub recalled: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PromptKind {
    GoTo,
    Search,
    SearchEverywhere,
    Filter,
    RowWidth,
    Replace,
    Save(Requested),
}

impl Overlay {
    pub fn prompt(kind: PromptKind, offer: String) -> Self {
        Self::Prompt(Prompt { kind, is_offered: !offer.is_empty(), input: offer.into(), recalled: 0 })
    }
}

pub struct Picker {
    pub purpose: PickFor,
    pub filter: Input,
    pub choices: Vec<Reading>,
    pub list: List,
    pub preview_from: Offset,
}

pub enum PickFor {
    Reading,
    NewColumn,
    /// The encoding to save in, for this prompt to go on with.
    Saving(Prompt),
}

/// A save that waits for a yes, because the file exists.
pub struct Overwrite {
    pub path: PathBuf,
    pub to: Requested,
    /// The file as it was when the user was asked.
    pub stamp: Stamp,
    pub len: usize,
    pub is_own_file: bool,
}
