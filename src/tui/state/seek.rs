//! Looking through the whole file for the next match, non-ASCII run or difference.

use std::collections::HashMap;

use crate::{
    codec::{Encoding, UnitKind},
    layout::Reading,
    progress::Progress,
    scan::search::{Direction, Pattern, Query},
    span::{Offset, Span},
};

const BLOCK: usize = 32 << 10;

/// What makes a byte part of a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    NonAscii,
    Difference,
}

/// The start of the nearest run that starts after `cursor`, or before it.
pub fn next_run(
    bytes: &[u8],
    mut readings: Vec<Reading>,
    run: Sought,
    cursor: Offset,
    direction: Direction,
    progress: &Progress,
) -> Option<Offset> {
    let within = direction.beyond(cursor, bytes.len());
    direction.blocks(within, BLOCK).take_while(|_| !progress.is_cancelled()).find_map(|block| {
        progress.advance(block.len());
        let is_plain = |reading: &Reading| {
            reading.stretches(bytes, block).all(|part| part.encoding.is_ascii_compatible())
        };
        // One byte more, to tell whether the first one starts a run.
        let span = Span::new(block.start.back(1), block.end);
        if span.of(bytes).is_ascii() && readings.iter().all(is_plain) {
            return None;
        }
        for reading in &mut readings {
            reading.settle(bytes, span.start);
        }
        let marks = marks(bytes, &readings, run, span);
        let is_marked = |offset: Offset| marks[offset - span.start];
        let starts_run =
            |&offset: &Offset| is_marked(offset) && (offset == Offset::START || !is_marked(offset - 1));
        direction.first(block.range().map(Offset).filter(starts_run))
    })
}

fn marks(bytes: &[u8], readings: &[Reading], run: Sought, span: Span) -> Vec<bool> {
    let mut marks = vec![false; span.len()];
    let mut mark = |unit: Span| {
        marks[unit.start.max(span.start) - span.start..unit.end.min(span.end) - span.start].fill(true);
    };
    let units = || readings[0].units_over(bytes, span);
    if run == Sought::NonAscii {
        units()
            .filter(|unit| !matches!(unit.kind, UnitKind::Char(..='\x7F')))
            .for_each(|unit| mark(unit.span));
    }
    for other in &readings[1..] {
        let mut others = other.units_over(bytes, span).peekable();
        for unit in units() {
            while others.next_if(|other| other.span.end < unit.span.end).is_some() {}
            let is_same =
                others.peek().is_some_and(|other| other.span == unit.span && other.chars().eq(unit.chars()));
            if !is_same {
                mark(unit.span);
            }
        }
    }
    marks
}

/// A query, and the readings to try it in, best first.
#[derive(Clone)]
pub struct LastSearch {
    pub input: String,
    pub query: Query,
    pub is_everywhere: bool,
    pub readings: Vec<Reading>,
}

pub struct SearchHit {
    pub span: Span,
    /// Which of the search's readings it is in.
    pub reading: usize,
}

impl LastSearch {
    /// The first match that `direction` meets among those that start in `within`.
    pub fn find(
        &self,
        bytes: &[u8],
        within: Span,
        direction: Direction,
        progress: &Progress,
    ) -> Option<SearchHit> {
        /// A reading with no match must not hold up one that has a match close by.
        const ROUND: usize = 16 << 20;
        let mut patterns: HashMap<Encoding, Option<Pattern>> = HashMap::new();
        direction.blocks(within, ROUND).take_while(|_| !progress.is_cancelled()).find_map(|mut round| {
            progress.advance(round.len());
            let mut best = None;
            for (index, reading) in self.readings.iter().enumerate() {
                let mut parts: Vec<_> = reading.stretches(bytes, round).collect();
                if direction == Direction::Backward {
                    parts.reverse();
                }
                let found = parts.into_iter().find_map(|part| {
                    let pattern = patterns
                        .entry(part.encoding)
                        .or_insert_with(|| Pattern::new(&self.query, part.encoding));
                    let base = part.span.start;
                    let inside =
                        Span::new(round.start.back(base.0), round.end.min(part.span.end).back(base.0));
                    Some(Span::within(
                        base,
                        pattern.as_ref()?.find(part.span.of(bytes), inside, direction)?.range(),
                    ))
                });
                if let Some(span) = found {
                    best = Some(SearchHit { span, reading: index });
                    // A later reading wins only with a nearer match.
                    match direction {
                        Direction::Forward => round.end = span.start,
                        Direction::Backward => round.start = span.start + 1,
                    }
                }
            }
            best
        })
    }
}
