//! The state of one open file.

use std::{cmp::Reverse, sync::Arc};

use super::{
    columns::ReadingColumns,
    context::{Context, Effect, Screen},
    document::Document,
    filter::LineFilter,
    knowledge::{Knowledge, first_non_ascii},
    overlay::Overlay,
    search::{MatchCount, Searcher},
    seek,
    sizes::Sizes,
    string_list::StringList,
    task::Task,
    worklist::Worklist,
};
use crate::{
    findings::{Code, Finding, Severity},
    layout::{Line, Reading},
    span::{Offset, Span},
    tui::job::Job,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Hex,
    Text,
}

/// The matches on screen are marked while there is one of these.
pub struct Marking {
    /// The name of the reading and the length of the file that the count is for.
    pub counted_in: (&'static str, usize),
    pub count: Option<MatchCount>,
    pub job: Option<Job<MatchCount>>,
}

#[allow(clippy::struct_excessive_bools)]
pub struct Inspector {
    pub context: Context,
    /// Where the first cursor goes. Without it, to the first thing worth a look.
    pub start: Option<Offset>,
    pub is_from_folder: bool,
    pub document: Document,
    pub knowledge: Knowledge,
    pub columns: ReadingColumns,
    pub view: View,
    pub colours_as_utf8: bool,
    pub bytes_per_row: Option<usize>,
    pub filter: Option<LineFilter>,
    pub cursor: Offset,
    /// Where the first row on screen starts, and where the last one ends.
    pub top: Offset,
    pub bottom: Offset,
    /// The cursor stays at the end as the file grows.
    pub follows: bool,
    pub has_grown: bool,
    /// The selection's other end.
    pub anchor: Option<Offset>,
    /// The finding last jumped to, which is the verdict while the cursor stays there.
    pub visited: Option<Finding>,
    pub jumps: Vec<Offset>,
    pub searcher: Option<Arc<Searcher>>,
    pub marking: Option<Marking>,
    /// What was searched for, the latest last.
    pub history: Vec<String>,
    /// It keeps the user's choices while it is closed.
    pub worklist: Worklist,
    pub strings: StringList,
    pub overlay: Option<Overlay>,
    /// Shown in place of the key hints until the next key.
    pub notice: Option<Line>,
    pub effect: Option<Effect>,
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

    pub fn last_offset(&self) -> Offset {
        Offset::end_of(self.bytes()).back(1)
    }

    pub fn visible(&self) -> Span {
        Span::new(self.top, self.bottom)
    }

    /// The bytes from the anchor to the cursor, both included. The text view selects whole characters.
    pub fn selection(&self) -> Option<Span> {
        let anchor = self.anchor?;
        let (start, last) = (anchor.min(self.cursor), anchor.max(self.cursor));
        let span = (last.0 < self.bytes().len()).then(|| Span::new(start, last + 1))?;
        Some(if self.view == View::Text { self.whole_characters(span) } else { span })
    }

    /// The selection, or else the character under the cursor.
    pub fn chosen(&self) -> Span {
        self.selection().unwrap_or_else(|| self.whole_characters(Span::at(self.cursor, 1)))
    }

    /// In binary data, the string at the cursor, or else the bytes around it that could be one.
    pub fn string_here(&self) -> Span {
        let found = self.knowledge.best.string_at(self.bytes(), self.cursor).map(|string| string.span);
        // A run of ASCII may be part of a string that was too short to be sure of.
        let around = seek::string_around(self.bytes(), self.cursor);
        found.filter(|span| !span.of(self.bytes()).is_ascii() || span.len() >= around.len()).unwrap_or(around)
    }

    pub fn whole_characters(&self, span: Span) -> Span {
        let unit =
            |offset| self.columns.focused().unit_at(self.bytes(), offset).map_or(span, |unit| unit.span);
        Span::new(unit(span.start).start, unit(span.end - 1).end)
    }

    /// Binary data is not broken for being no text, so it has no red until `u` asks for it.
    pub fn shows_faults(&self) -> bool {
        self.knowledge.is_text() || self.colours_as_utf8
    }

    pub fn has_something_to_close(&self) -> bool {
        let is_narrowed = self.anchor.is_some() || self.marking.is_some() || self.filter.is_some();
        self.overlay.is_some() || is_narrowed || self.task.is_running()
    }

    pub fn is_busy(&self) -> bool {
        self.knowledge.is_busy()
            || self.task.is_running()
            || self.strings.job.is_some()
            || self.settling.is_some()
            || self.measuring.is_some()
            || self.marking.as_ref().is_some_and(|marking| marking.job.is_some())
            || self.document.is_behind()
    }

    /// Whether the rows on screen rest on a guess at where characters start.
    pub fn is_provisional(&self) -> bool {
        let is_settled = |reading: &Reading| {
            [self.top, self.cursor].iter().all(|&at| reading.is_settled(self.bytes(), at))
        };
        !self.columns.readings.iter().all(is_settled)
    }

    /// The finding that was jumped to, or else the gravest fault under the cursor.
    pub fn finding_here(&self) -> Option<&Finding> {
        let is_here =
            |finding: &&Finding| finding.span.start == self.cursor || finding.span.contains(self.cursor);
        let here = self
            .knowledge
            .findings_over(Span::at(self.cursor, 1))
            .filter(|it| it.code.severity() > Severity::Note);
        (self.visited.as_ref().filter(is_here))
            .or_else(|| here.min_by_key(|it| (Reverse(it.code.severity()), it.span.len())))
    }

    /// What the verdict speaks of: the finding here, a fault on screen, the file's first, or a note here.
    pub fn current_finding(&self) -> Option<&Finding> {
        let on_screen =
            || self.knowledge.findings_over(self.visible()).filter(|it| it.code.severity() > Severity::Note);
        (self.finding_here())
            .or_else(|| on_screen().filter(|finding| finding.span.start <= self.cursor).last())
            .or_else(|| on_screen().next())
            .or_else(|| self.knowledge.faults().next())
            .or_else(|| {
                self.knowledge.findings_over(Span::at(self.cursor, 1)).find(|it| it.code != Code::NotUtf8)
            })
    }

    /// The place in the list of the finding under the cursor, or else of the next.
    pub fn nearest_listed(&self) -> usize {
        let findings = self.knowledge.findings();
        let next = findings.partition_point(|found| found.finding.span.start < self.cursor);
        let here = self.finding_here().and_then(|here| self.knowledge.index_of(here));
        here.unwrap_or(next.min(findings.len().saturating_sub(1)))
    }

    /// Previews start just before the nearest place where the likeliest readings differ.
    pub fn preview_start(&self) -> Offset {
        const LEAD_IN: usize = 8;
        const REACH: usize = 8 << 10;
        if let Some((span, _)) = self.knowledge.local {
            return span.start;
        }
        let (bytes, encoding) = (self.bytes(), self.columns.focused().encoding);
        let nearby =
            [self.cursor, self.top, Offset::START].into_iter().find_map(|from| first_non_ascii(bytes, from));
        let nearby = nearby.or(self.knowledge.detection().first_non_ascii);
        let sight = nearby.filter(|_| encoding.is_ascii_compatible()).unwrap_or(self.cursor);
        let mut rivals = self.knowledge.ranking();
        rivals.truncate(2);
        let sight = seek::first_difference(bytes, &rivals, Span::new(sight, sight.ahead(REACH, bytes)))
            .unwrap_or(sight);
        encoding.line_start(bytes, sight, LEAD_IN).unwrap_or(sight.back(LEAD_IN))
    }
}
