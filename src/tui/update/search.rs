//! `/`, `n`, `N` and `&`.

use std::{sync::Arc, time::Instant};

use crate::{
    layout::Reading,
    scan::search::{Direction, Query},
    span::{Offset, Span},
    tui::{
        job::Job,
        state::{Criterion, Inspector, LineFilter, Marking, Searcher, TaskResult},
    },
    typed::parse_hex,
};

impl Inspector {
    /// An empty input repeats the last search.
    pub(super) fn start_search(&mut self, input: &str, is_everywhere: bool) {
        if input.is_empty() || self.prepare_search(input, is_everywhere).is_some() {
            self.seek_match(Direction::Forward, !input.is_empty());
        }
    }

    fn prepare_search(&mut self, input: &str, is_everywhere: bool) -> Option<Arc<Searcher>> {
        self.history.retain(|earlier| earlier != input);
        self.history.push(input.to_owned());
        let searcher = Searcher::new(input, is_everywhere, self.knowledge.best.encoding);
        let searcher =
            searcher.map_err(|reason| self.warn(format!("That is no regular expression: {reason}."))).ok()?;
        let focused = self.columns.focused();
        if !is_everywhere && focused.is_plain() && searcher.pattern(focused.encoding).is_none() {
            self.warn(format!(
                "{} cannot hold \"{input}\". Tab in the prompt tries every encoding.",
                focused.name()
            ));
            return None;
        }
        (self.searcher, self.marking) = (Some(searcher.into()), None);
        self.searcher.clone()
    }

    pub(super) fn seek_match(&mut self, direction: Direction, includes_cursor: bool) {
        let Some(searcher) = self.searcher.clone() else {
            return self.say("Nothing was searched for yet. / searches.");
        };
        let mut readings = vec![self.columns.focused().clone()];
        if !matches!(searcher.query, Query::Bytes(_)) {
            let mended = self.knowledge.has_mends().then(|| self.knowledge.mended());
            let is_shown = |mended: &Reading| self.columns.position(mended).is_some();
            readings.extend(mended.filter(|mended| searcher.is_everywhere || is_shown(mended)));
            readings.extend(if searcher.is_everywhere { self.knowledge.ranking() } else { Vec::new() });
        }
        self.mark_matches();
        let cursor = self.cursor;
        self.seek_around(
            "Searching",
            direction,
            includes_cursor,
            miss(&searcher, readings[0].name()),
            move |bytes, within, progress| {
                let (span, index) =
                    searcher.nearest(bytes, &mut readings, (within, cursor), direction, progress)?;
                Some(TaskResult::Matched { span, reading: (index > 0).then(|| readings[index].clone()) })
            },
        );
    }

    fn mark_matches(&mut self) {
        self.marking.get_or_insert(Marking { counted_in: ("", 0), count: None, job: None });
    }

    /// Keeps the count true to the focused reading and to a growing file.
    pub(super) fn count_matches(&mut self) {
        let (reading, len) = (self.columns.focused(), self.document.bytes().len());
        let (Some(marking), Some(searcher)) = (&mut self.marking, self.searcher.clone()) else { return };
        marking.count = Job::collect(&mut marking.job, Instant::now()).pop().or(marking.count.take());
        let is_other_reading = marking.counted_in.0 != reading.name();
        if is_other_reading || (marking.counted_in.1 != len && marking.job.is_none()) {
            marking.count.take_if(|_| is_other_reading);
            marking.counted_in = (reading.name(), len);
            let (source, reading) = (self.document.source.clone(), reading.clone());
            marking.job = Some(Job::spawn(&self.context.waker, move |progress, _| {
                searcher.count(source.bytes(), reading, progress)
            }));
        }
    }

    /// Wide text that was found at an odd offset is decoded at odd offsets, and so is the rest of its string.
    pub(super) fn align_with(&mut self, start: Offset) {
        let (bytes, reading) = (self.bytes(), self.columns.focused());
        let is_text = self.searcher.as_ref().is_some_and(|searcher| matches!(searcher.query, Query::Text(_)));
        let whole = reading.restarted(None).stretch_at(bytes, start);
        let width = whole.encoding.code_unit_len();
        if is_text && width > 1 && self.whole_characters(Span::at(start, 1)).start != start {
            let restart = whole.span.start + (start - whole.span.start) % width;
            self.columns.readings[self.columns.focus] = reading.restarted(Some(restart));
        }
    }

    /// An empty input takes the last search.
    pub(super) fn filter_by_text(&mut self, input: &str) {
        let searcher =
            if input.is_empty() { self.searcher.clone() } else { self.prepare_search(input, false) };
        if let Some(searcher) = searcher {
            self.mark_matches();
            self.start_filter(Criterion::Matches(searcher));
        }
    }

    pub(super) fn start_filter(&mut self, criterion: Criterion) {
        let (analysis, reading) = (self.knowledge.analysis.clone(), self.columns.focused().clone());
        self.start_task("Filtering", move |_, progress| {
            TaskResult::Filtered(LineFilter::new(criterion, analysis.wait(), reading, progress))
        });
    }
}

/// What to try next.
fn miss(searcher: &Searcher, reading: &str) -> String {
    let input = &searcher.input;
    match searcher.query {
        Query::Bytes(_) => format!("No match for {input}. ?? stands for any byte."),
        Query::Text(_) if input.len() > 3 && parse_hex(input).is_ok() => {
            format!("No such text. For these bytes, search for 0x {input}")
        }
        Query::Text(_)
            if [".*", ".+", "\\d", "\\w", "\\s", "|", "[", "^"].iter().any(|sign| input.contains(sign)) =>
        {
            format!("No such text. For a regular expression, search for re:{input}")
        }
        Query::Text(_) if input.chars().any(char::is_uppercase) && !input.starts_with("U+") => {
            format!("No match for \"{input}\". All in lower case, it matches either case.")
        }
        _ if searcher.is_everywhere => {
            format!("No match for \"{input}\" in any encoding. Try a shorter part.")
        }
        _ => format!("No match for \"{input}\" in {reading}. Tab in the prompt tries every encoding."),
    }
}
