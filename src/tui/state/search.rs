//! A search through the readings of a file, and the count of its matches.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use itertools::Itertools;

use super::seek;
use crate::{
    codec::{Boundary, Encoding},
    layout::Reading,
    progress::Progress,
    scan::search::{Direction, LEAD_IN, Pattern, Query},
    span::{Offset, Span},
};

/// Later matches are counted, and not numbered.
const MOST_NUMBERED: usize = 100_000;

pub struct Searcher {
    pub input: String,
    pub query: Query,
    /// Whether every encoding is tried, and not only the one in focus.
    pub is_everywhere: bool,
    /// In a UTF-16 file, what matches at an odd offset is halves of two characters. Elsewhere it may be text.
    keeps_alignment: bool,
    patterns: Mutex<HashMap<Encoding, Option<Arc<Pattern>>>>,
}

#[derive(Default)]
pub struct MatchCount {
    pub total: usize,
    pub starts: Vec<Offset>,
}

impl Searcher {
    /// `own` is the file's encoding. The error is what is wrong with a regular expression.
    pub fn new(input: &str, is_everywhere: bool, own: Encoding) -> Result<Self, String> {
        let (query, keeps_alignment) = (Query::parse(input)?, own.code_unit_len() > 1);
        Ok(Self {
            input: input.to_owned(),
            query,
            is_everywhere,
            keeps_alignment,
            patterns: Mutex::default(),
        })
    }

    /// `None` if the encoding cannot hold the text.
    pub fn pattern(&self, encoding: Encoding) -> Option<Arc<Pattern>> {
        let make = || {
            let pattern = Pattern::new(&self.query, encoding)?;
            Some(Arc::new(if self.keeps_alignment { pattern } else { pattern.at_any_alignment() }))
        };
        self.patterns.lock().expect("a panic ends the program").entry(encoding).or_insert_with(make).clone()
    }

    /// The matches that start in `within`. This may read far back, to be sure where characters start.
    pub fn matches(&self, bytes: &[u8], reading: &mut Reading, within: Span) -> Vec<Span> {
        self.matches_after(bytes, reading, within, |reading, offset| reading.settle(bytes, offset))
    }

    /// The same by the boundaries that the screen uses, which takes no longer in a large file.
    pub fn matches_on_screen(&self, bytes: &[u8], reading: &Reading, within: Span) -> Vec<Span> {
        self.matches_after(bytes, &mut reading.clone(), within, |_, _| ())
    }

    fn matches_after(
        &self,
        bytes: &[u8],
        reading: &mut Reading,
        within: Span,
        settle: impl Fn(&mut Reading, Offset),
    ) -> Vec<Span> {
        if matches!(self.query, Query::Bytes(_)) {
            return self
                .pattern(Encoding::UTF_8)
                .map_or_else(Vec::new, |it| it.matches(bytes, within, Boundary::at));
        }
        if reading.mends_over(within).next().is_some() {
            let from = within.start.back(LEAD_IN);
            settle(reading, from);
            return self
                .pattern(Encoding::UTF_8)
                .map_or_else(Vec::new, |it| it.matches_among(reading.units(bytes, from), within));
        }
        let mut stretches = reading.stretches(bytes, within).collect_vec();
        let mut found = Vec::new();
        if reading.is_of_strings() {
            // ASCII and UTF-8 are found anywhere, even where they are too short to count as a string.
            stretches.retain(|it| ![Encoding::US_ASCII, Encoding::UTF_8].contains(&it.encoding));
            found = self.matches_on_screen(bytes, &Encoding::UTF_8.into(), within);
            found.retain(|span| {
                let next = stretches.partition_point(|it| it.span.end <= span.start);
                stretches.get(next).is_none_or(|next| !next.span.contains(span.start))
            });
        }
        for stretch in stretches {
            let (Some(pattern), base) = (self.pattern(stretch.encoding), stretch.span.start) else {
                continue;
            };
            let inside = Span::new(within.start.back(base.0), within.end.min(stretch.span.end).back(base.0));
            let spans = pattern.matches(stretch.span.of(bytes), inside, |offset| {
                settle(reading, base + offset.0);
                reading.start_in(bytes, stretch, base + offset.0)
            });
            found.extend(spans.into_iter().map(|span| Span::within(base, span.range())));
        }
        found.sort();
        found
    }

    /// The first match that `direction` meets in `within`, and which of the readings it is in.
    ///
    /// UTF-16 text also matches in the other byte order, one byte off. So a later reading loses where its match
    /// overlaps an earlier one's, or the `cursor`.
    pub fn nearest(
        &self,
        bytes: &[u8],
        readings: &mut [Reading],
        (within, cursor): (Span, Offset),
        direction: Direction,
        progress: &Progress,
    ) -> Option<(Span, usize)> {
        seek::blocks(within, direction, progress).find_map(|block| {
            let mut best: Option<(Span, usize)> = None;
            for (index, reading) in readings.iter_mut().enumerate() {
                let is_nearer = |span: &Span| match (best, direction) {
                    _ if index > 0 && span.start < cursor && cursor < span.end => false,
                    (None, _) => true,
                    (Some((best, _)), Direction::Forward) => span.end <= best.start,
                    (Some((best, _)), Direction::Backward) => span.start >= best.end,
                };
                let found =
                    direction.first(self.matches(bytes, reading, block).into_iter().filter(is_nearer));
                best = found.map(|span| (span, index)).or(best);
            }
            best
        })
    }

    pub fn count(&self, bytes: &[u8], mut reading: Reading, progress: &Progress) -> MatchCount {
        let mut count = MatchCount::default();
        for block in seek::blocks(Span::all(bytes), Direction::Forward, progress) {
            let spans = self.matches(bytes, &mut reading, block);
            count
                .starts
                .extend(spans.iter().take(MOST_NUMBERED.saturating_sub(count.total)).map(|span| span.start));
            count.total += spans.len();
        }
        count
    }
}
