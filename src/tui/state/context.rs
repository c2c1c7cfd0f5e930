//! What every part of the interface may need.

use std::sync::{Arc, Mutex};

use crate::{
    codec::Encoding,
    layout::{Symbols, Theme},
    settings::Settings,
    tui::job::Waker,
};

#[derive(Clone)]
pub struct ViewOptions {
    pub settings: Settings,
    /// Encodings to compare from the start.
    pub compare: Vec<Encoding>,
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

impl Screen {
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
