//! The lines that `&` leaves in the text view.

use std::{ops::ControlFlow, sync::Arc};

use super::{search::Searcher, seek};
use crate::{
    analysis::Analysis,
    findings::Severity,
    layout::Reading,
    progress::Progress,
    scan::{self, search::Direction},
    span::{Offset, Span},
};

/// Separate runs of lines. Those after them are left out, and the screen says so.
pub const MOST_RUNS: usize = 200_000;
/// How much of a very long line is kept on each side of what was sought.
const LINE_REACH: usize = 2 << 10;

#[derive(Clone)]
pub enum Criterion {
    Findings,
    NonAscii,
    Matches(Arc<Searcher>),
}

pub struct LineFilter {
    pub criterion: Criterion,
    /// In order, and apart.
    pub lines: Vec<Span>,
    /// The length of the file that was filtered.
    pub len: usize,
}

impl LineFilter {
    /// This reads every byte.
    pub fn new(criterion: Criterion, file: &Analysis, mut reading: Reading, progress: &Progress) -> Self {
        let (bytes, encoding) = (file.source.bytes(), reading.encoding);
        let mut lines: Vec<Span> = Vec::new();
        let mut keep = |span: Span| {
            if lines.last().is_none_or(|last| last.end < span.end.max(span.start + 1)) {
                let start =
                    encoding.line_start(bytes, span.start, LINE_REACH).unwrap_or(span.start.back(LINE_REACH));
                let ahead = Span::new(
                    span.end.back(encoding.code_unit_len()).max(span.start),
                    span.end.ahead(LINE_REACH, bytes),
                );
                let end = encoding.line_ends(bytes, ahead).next().map_or(ahead.end, |line_end| line_end.end);
                match lines.last_mut() {
                    Some(last) if last.end >= start => last.end = end,
                    _ => lines.push(Span::new(start, end)),
                }
            }
            if lines.len() < MOST_RUNS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let mut blocks = seek::blocks(Span::all(bytes), Direction::Forward, progress);
        let _ = match &criterion {
            Criterion::Findings => {
                let faults = file
                    .with_settings(|settings| settings.codes.retain(|code| code.severity() > Severity::Note));
                scan::findings(&faults, progress, |finding| keep(finding.span)).map_continue(drop)
            }
            Criterion::NonAscii => blocks.try_for_each(|block| {
                let starts = seek::run_starts(
                    bytes,
                    std::slice::from_mut(&mut reading),
                    seek::Sought::NonAscii,
                    block,
                );
                starts.into_iter().try_for_each(|start| keep(Span::at(start, 1)))
            }),
            Criterion::Matches(searcher) => blocks.try_for_each(|block| {
                searcher.matches(bytes, &mut reading, block).into_iter().try_for_each(&mut keep)
            }),
        };
        Self { criterion, lines, len: bytes.len() }
    }

    /// The lines that end after `offset`.
    pub fn from(&self, offset: Offset) -> &[Span] {
        &self.lines[self.lines.partition_point(|lines| lines.end <= offset)..]
    }

    pub fn shows(&self, offset: Offset) -> bool {
        self.from(offset).first().is_some_and(|lines| lines.contains(offset))
    }

    /// The last byte on show in front of `offset`.
    pub fn shown_before(&self, offset: Offset) -> Option<Offset> {
        let lines = self.lines[..self.lines.partition_point(|lines| lines.start < offset)].last()?;
        Some(lines.end.min(offset) - 1)
    }

    /// The byte on show that is nearest to `offset` in that direction, or else in the other.
    pub fn nearest(&self, offset: Offset, direction: Direction) -> Offset {
        let after = self.from(offset).first().map(|lines| lines.start.max(offset));
        let before = self.shown_before(offset + 1);
        if direction == Direction::Forward { after.or(before) } else { before.or(after) }.unwrap_or(offset)
    }
}
