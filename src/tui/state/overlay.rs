//! What has the keys, when the rows do not.

use tui_input::Input;

use super::list::List;
use crate::{
    analysis::Analysis, layout::Reading, recover::Explanation, rewrite::fix::Plan, source::replace::Stamp,
    span::Offset,
};

pub enum Overlay {
    Prompt(PromptKind, Input),
    CopyMenu,
    Picker(Picker),
    Findings(List),
    /// A page to read, and how far it is scrolled.
    Sheet(Topic, usize),
}

pub enum Topic {
    Report,
    /// The text that was explained, and the result.
    Explanation(String, Box<Explanation>),
    Fix(Box<Offer>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PromptKind {
    GoTo,
    Search,
    SearchEverywhere,
}

pub struct Picker {
    pub filter: Input,
    pub choices: Vec<Reading>,
    pub list: List,
    /// Whether the choice gets a new column.
    pub adds_column: bool,
    pub preview_from: Offset,
}

/// A fix that is planned, and what the user may do next.
pub struct Offer {
    pub plan: Plan,
    /// The file as it was previewed, if there is something to write and nothing in the way.
    pub target: Option<(Analysis, Stamp)>,
    pub takes_guesses: bool,
    /// Whether taking or leaving guesses would change the preview.
    pub has_guesses: bool,
}
