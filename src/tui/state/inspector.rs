//! The state of one open file.

use super::{
    columns::Columns,
    context::{Context, Effect, Screen},
    document::Document,
    knowledge::{Knowledge, first_non_ascii},
    overlay::Overlay,
    seek::LastSearch,
    sizes::Sizes,
    task::Task,
};
use crate::{
    findings::Finding,
    layout::{Line, Reading},
    span::{Offset, Span},
    tui::job::Job,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Hex,
    Text,
}

pub struct Inspector {
    pub context: Context,
    /// Where the first cursor goes. Without it, to the first thing worth a look.
    pub start: Option<Offset>,
    pub is_from_folder: bool,
    pub document: Document,
    pub knowledge: Knowledge,
    pub columns: Columns,
    pub view: View,
    pub colours_by_focus: bool,
    pub cursor: Offset,
    /// Where the first row on screen starts.
    pub top: Offset,
    /// The selection's other end.
    pub anchor: Option<Offset>,
    /// The last match, lit until the next key.
    pub found: Option<Span>,
    /// The finding last jumped to, which is the verdict while the cursor stays there.
    pub visited: Option<Finding>,
    pub jumps: Vec<Offset>,
    pub search: Option<LastSearch>,
    pub overlay: Option<Overlay>,
    /// Shown in place of the key hints until the next key.
    pub notice: Option<Line>,
    pub effect: Option<Effect>,
    /// The one job that the user is waiting for.
    pub task: Task,
    pub settling: Option<Job<Vec<Reading>>>,
    pub measuring: Option<Job<Sizes>>,
}

impl Inspector {
    pub fn bytes(&self) -> &[u8] {
        self.document.bytes()
    }

    pub fn screen(&self) -> Screen {
        self.context.screen
    }

    /// The bytes from the anchor to the cursor, both included.
    pub fn selection(&self) -> Option<Span> {
        let anchor = self.anchor?;
        let (start, last) = (anchor.min(self.cursor), anchor.max(self.cursor));
        (last.0 < self.bytes().len()).then(|| Span::new(start, last + 1))
    }

    /// What is lit: the selection, or else the match just found.
    pub fn marked(&self) -> Option<Span> {
        self.selection().or(self.found)
    }

    pub fn has_something_to_close(&self) -> bool {
        self.overlay.is_some() || self.anchor.is_some() || self.task.is_running()
    }

    pub fn is_busy(&self) -> bool {
        self.knowledge.is_running()
            || self.task.is_running()
            || self.settling.is_some()
            || self.measuring.is_some()
            || self.document.is_behind()
    }

    pub fn last_offset(&self) -> Offset {
        Offset::end_of(self.bytes()).back(1)
    }

    /// Whether the rows on screen rest on a guess at where characters start.
    pub fn is_provisional(&self) -> bool {
        let is_settled = |reading: &Reading| {
            [self.top, self.cursor].iter().all(|&at| reading.is_settled(self.bytes(), at))
        };
        !self.columns.readings.iter().all(is_settled)
    }

    /// Encodings differ only on non-ASCII bytes, so previews start just before the nearest.
    pub fn preview_start(&self) -> Offset {
        const LEAD_IN: usize = 8;
        let (bytes, encoding) = (self.bytes(), self.columns.focused().encoding);
        let nearby =
            [self.cursor, self.top, Offset::START].into_iter().find_map(|from| first_non_ascii(bytes, from));
        let nearby = nearby.or(self.knowledge.detection().first_non_ascii);
        let sight = nearby.filter(|_| encoding.is_ascii_compatible()).unwrap_or(self.cursor);
        encoding.line_start(bytes, sight, LEAD_IN).unwrap_or(sight.back(LEAD_IN))
    }
}
