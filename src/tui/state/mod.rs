//! What the interface knows, and the questions that both `update` and `view` ask of it.

mod columns;
mod context;
mod document;
mod filter;
mod folder;
mod inspector;
mod knowledge;
mod list;
mod lookout;
mod overlay;
pub mod place;
mod regions;
mod rows;
mod search;
pub mod seek;
mod sizes;
mod string_list;
mod task;
mod worklist;

pub use self::{
    columns::*, context::*, document::*, filter::*, folder::*, inspector::*, knowledge::*, list::*,
    overlay::*, regions::*, search::*, sizes::*, string_list::*, task::*, worklist::*,
};

/// A file's inspector, a folder's findings, or the one on top of the other.
pub struct State {
    pub context: Context,
    pub folder: Option<Folder>,
    pub inspector: Option<Inspector>,
    /// How far the help is scrolled, while it is open.
    pub help: Option<usize>,
}

impl State {
    pub fn is_busy(&self) -> bool {
        self.folder.as_ref().is_some_and(Folder::is_busy)
            || self.inspector.as_ref().is_some_and(Inspector::is_busy)
    }

    /// How far the sheet on top is scrolled.
    pub fn scroll_mut(&mut self) -> Option<&mut usize> {
        match self.inspector.as_mut().and_then(|inspector| inspector.overlay.as_mut()) {
            Some(Overlay::Sheet(_, scroll)) if self.help.is_none() => Some(scroll),
            _ => self.help.as_mut(),
        }
    }
}
