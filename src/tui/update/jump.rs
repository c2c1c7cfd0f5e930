//! Moves that may go anywhere in the file, and the way back from them.

use crate::{
    analysis::lines::LineIndex,
    progress::Progress,
    scan::search::Direction,
    span::{Offset, Span},
    tui::state::{
        Inspector, TaskResult, first_wrong_byte, nearest_finding,
        place::{self, GoTo},
        seek::{self, Sought},
    },
    typed::counted,
};

const MOST_JUMPS: usize = 1000;

impl Inspector {
    pub(super) fn jump(&mut self, offset: Offset) {
        let from = self.cursor;
        self.reveal(offset);
        if self.cursor != from {
            self.jumps.drain(..self.jumps.len().saturating_sub(MOST_JUMPS));
            self.jumps.push(from);
            self.follows = false;
        }
    }

    pub(super) fn jump_back(&mut self) {
        match self.jumps.pop() {
            Some(offset) => self.reveal(offset),
            None => self.say("There is no jump to go back from."),
        }
    }

    pub(super) fn go_to(&mut self, input: &str) {
        let len = self.bytes().len();
        match GoTo::parse(input, self.cursor, len) {
            None if input.trim().is_empty() => {}
            None => self.warn(format!("\"{input}\" is no place. Try {}.", place::EXAMPLES)),
            Some(GoTo::Line(line)) => self.go_to_line(line),
            Some(GoTo::Offset(offset)) => {
                self.jump(offset);
                if offset > self.last_offset() {
                    self.warn(format!("That is past the end: there are {}.", counted(len, "byte")));
                }
            }
        }
    }

    fn go_to_line(&mut self, line: usize) {
        let encoding = self.columns.focused().encoding;
        let known = self.knowledge.lines(encoding, Offset::end_of(self.bytes())).cloned();
        self.start_task("Counting lines", move |bytes, progress| {
            let index = known.or_else(|| LineIndex::build(bytes, encoding, progress).map(Into::into));
            match index.and_then(|index| index.start_of(bytes, line)).filter(|&start| start.0 < bytes.len()) {
                Some(start) => TaskResult::Arrived(start),
                None => TaskResult::Missed(format!("The file ends before line {line}.")),
            }
        });
    }

    /// Looks beyond the cursor, and then goes on from the other end of the file.
    pub(super) fn seek_around(
        &mut self,
        label: &'static str,
        direction: Direction,
        includes_cursor: bool,
        miss: String,
        mut find: impl FnMut(&[u8], Span, &Progress) -> Option<TaskResult> + Send + 'static,
    ) {
        let end = Offset::end_of(self.bytes());
        let ahead =
            if includes_cursor { Span::new(self.cursor, end) } else { direction.beyond(self.cursor, end.0) };
        let rest = if direction == Direction::Forward {
            Span::first(ahead.start.0)
        } else {
            Span::new(ahead.end, end)
        };
        self.start_task(label, move |bytes, progress| {
            let found = find(bytes, ahead, progress);
            found
                .or_else(|| Some(TaskResult::Wrapped(find(bytes, rest, progress)?.into())))
                .unwrap_or(TaskResult::Missed(miss))
        });
    }

    pub(super) fn seek_run(&mut self, run: Sought, direction: Direction) {
        let (mut readings, miss) = match run {
            Sought::NonAscii => (vec![self.columns.focused().clone()], "It is all ASCII."),
            Sought::Difference => (self.columns.readings.clone(), "The columns read alike throughout."),
        };
        self.seek_around("Looking", direction, false, miss.into(), move |bytes, within, progress| {
            let first_in =
                |block| direction.first(seek::run_starts(bytes, &mut readings, run, block).into_iter());
            seek::blocks(within, direction, progress).find_map(first_in).map(TaskResult::Arrived)
        });
    }

    pub(super) fn seek_finding(&mut self, direction: Direction) {
        let Some(report) = self.knowledge.report.clone().filter(|report| !report.findings.is_empty()) else {
            return self.say_no_findings();
        };
        // The cursor stands on a finding's first wrong byte, which may not be its first.
        let here = self.finding_here().filter(|here| first_wrong_byte(self.bytes(), here) >= self.cursor);
        let (start, cursor) = (here.map_or(self.cursor, |here| here.span.start), self.cursor);
        let (analysis, unlisted) = (self.knowledge.analysis.clone(), self.knowledge.unlisted_from());
        self.seek_around("Looking", direction, false, String::new(), move |_, mut within, progress| {
            if direction == Direction::Backward && within.end == cursor {
                within.end = start;
            } else if direction == Direction::Backward {
                within.start = start;
            }
            let findings = report.findings.iter().map(|found| &found.finding);
            let listed = direction.first(findings.filter(|finding| within.contains(finding.span.start)));
            let reach = listed
                .filter(|_| direction == Direction::Forward)
                .map_or(within.end, |finding| finding.span.start);
            let is_sure = unlisted.is_none_or(|unlisted| reach <= unlisted);
            let found = if is_sure {
                listed.cloned()
            } else {
                nearest_finding(analysis.wait(), within, direction, progress)
            };
            found.map(TaskResult::Reached)
        });
    }
}
