//! Moves that may go anywhere in the file, and the way back from them.

use crate::{
    analysis::lines::LineIndex,
    findings::Finding,
    scan::search::{Direction, Pattern, Query},
    span::{Offset, Span},
    tui::state::{
        Inspector, TaskResult, nearest_finding,
        place::{self, GoTo},
        seek::{self, LastSearch, Sought},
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

    pub(super) fn seek_run(&mut self, run: Sought, direction: Direction) {
        let (readings, what) = match run {
            Sought::NonAscii => (vec![self.columns.focused().clone()], "non-ASCII run"),
            Sought::Difference => (self.columns.readings.clone(), "difference"),
        };
        let cursor = self.cursor;
        self.start_task("Looking", move |bytes, progress| {
            seek::next_run(bytes, readings, run, cursor, direction, progress)
                .map_or_else(|| nothing_beyond(what, direction), TaskResult::Arrived)
        });
    }

    pub(super) fn seek_finding(&mut self, direction: Direction) {
        if self.knowledge.findings().is_empty() {
            return self.say_no_findings();
        }
        let result = move |found: Option<Finding>| {
            found.map_or_else(|| nothing_beyond("finding", direction), TaskResult::Reached)
        };
        let within = direction.beyond(self.cursor, self.bytes().len());
        let findings = self.knowledge.findings().iter().map(|found| &found.finding);
        let listed = direction.first(findings.filter(|finding| within.contains(finding.span.start)));
        let reach = listed
            .filter(|_| direction == Direction::Forward)
            .map_or(within.end, |finding| finding.span.start);
        if self.knowledge.unlisted_from().is_none_or(|unlisted| reach <= unlisted) {
            return self.finish(result(listed.cloned()));
        }
        let analysis = self.knowledge.analysis.clone();
        self.start_task("Looking", move |_, progress| {
            result(nearest_finding(analysis.wait(), within, direction, progress))
        });
    }

    pub(super) fn start_search(&mut self, input: &str, is_everywhere: bool) {
        if !input.is_empty() {
            let query = Query::parse(input);
            let focused = self.columns.focused();
            if !is_everywhere && !focused.is_mixed() && Pattern::new(&query, focused.encoding).is_none() {
                let name = focused.name();
                return self.warn(format!(
                    "{name} cannot hold \"{input}\". Tab in the prompt tries every encoding."
                ));
            }
            self.search =
                Some(LastSearch { input: input.to_owned(), query, is_everywhere, readings: Vec::new() });
        }
        self.seek_match(Direction::Forward, !input.is_empty());
    }

    /// The search goes on from the other end of the file.
    pub(super) fn seek_match(&mut self, direction: Direction, includes_cursor: bool) {
        let Some(mut search) = self.search.clone() else {
            return self.say("Nothing was searched for yet. / searches.");
        };
        search.readings = vec![self.columns.focused().clone()];
        if search.is_everywhere && matches!(search.query, Query::Text(_)) {
            search.readings.extend(self.knowledge.ranking());
        }
        let len = self.bytes().len();
        let ahead = if includes_cursor {
            Span::new(self.cursor, Offset(len))
        } else {
            direction.beyond(self.cursor, len)
        };
        let rest = if direction == Direction::Forward {
            Span::new(Offset::START, ahead.start)
        } else {
            Span::new(ahead.end, Offset(len))
        };
        self.start_task("Searching", move |bytes, progress| {
            let hit = [(ahead, false), (rest, true)].into_iter().find_map(|(within, has_wrapped)| {
                let hit = search.find(bytes, within, direction, progress)?;
                let reading = (hit.reading > 0).then(|| search.readings[hit.reading].clone());
                Some(TaskResult::Matched { span: hit.span, reading, has_wrapped })
            });
            hit.unwrap_or_else(|| {
                let place = match (&search.query, search.is_everywhere) {
                    (Query::Bytes(_), _) => String::new(),
                    (_, true) => " in any encoding".to_owned(),
                    (_, false) => format!(" in {}", search.readings[0].name()),
                };
                TaskResult::Missed(format!("No match for \"{}\"{place}.", search.input))
            })
        });
    }
}

fn nothing_beyond(what: &str, direction: Direction) -> TaskResult {
    let side = if direction == Direction::Forward { "after" } else { "before" };
    TaskResult::Missed(format!("No {what} starts {side} the cursor."))
}
