//! Looking through the file for non-ASCII runs, differences between readings, and strings in binary data.

use crate::{
    codec::UnitKind,
    layout::Reading,
    progress::Progress,
    scan::search::Direction,
    span::{Offset, Span},
};

const BLOCK: usize = 128 << 10;

/// What makes a byte part of a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    NonAscii,
    Difference,
}

/// `within` in blocks, until the work is cancelled.
pub fn blocks(within: Span, direction: Direction, progress: &Progress) -> impl Iterator<Item = Span> {
    let blocks = direction.blocks(within, BLOCK).take_while(|_| !progress.is_cancelled());
    blocks.inspect(|block| progress.advance(block.len()))
}

/// The runs that start in `block`.
pub fn run_starts(bytes: &[u8], readings: &mut [Reading], run: Sought, block: Span) -> Vec<Offset> {
    let is_plain =
        |reading: &Reading| reading.stretches(bytes, block).all(|part| part.encoding.is_ascii_compatible());
    // One byte more, to tell whether the first one starts a run.
    let span = Span::new(block.start.back(1), block.end);
    if span.of(bytes).is_ascii() && readings.iter().all(is_plain) {
        return Vec::new();
    }
    for reading in &mut *readings {
        reading.settle(bytes, span.start);
    }
    let marks = marks(bytes, readings, run, span);
    let is_marked = |offset: Offset| marks[offset - span.start];
    let starts_run =
        |&offset: &Offset| is_marked(offset) && (offset == Offset::START || !is_marked(offset - 1));
    block.range().map(Offset).filter(starts_run).collect()
}

pub fn first_difference(bytes: &[u8], readings: &[Reading], within: Span) -> Option<Offset> {
    Some(
        within.start
            + marks(bytes, readings, Sought::Difference, within).iter().position(|&differs| differs)?,
    )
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

/// The bytes around `cursor` that could be one string in binary data: up to a control byte on each side, or as far
/// as letters and NULs alternate.
pub fn string_around(bytes: &[u8], cursor: Offset) -> Span {
    const REACH: usize = 512;
    let is_text = |byte: u8| !byte.is_ascii_control() || b"\t\n\r\x1B".contains(&byte);
    let run = |at: Offset, step: usize, fits: &dyn Fn(&[u8]) -> bool| {
        let before = at.before(bytes).rchunks_exact(step).take(REACH).take_while(|unit| fits(unit)).count();
        let after = at.rest(bytes).chunks_exact(step).take(REACH).take_while(|unit| fits(unit)).count();
        Span::new(at - before * step, at + after * step)
    };
    let narrow = run(cursor, 1, &|unit| is_text(unit[0]));
    // The high byte is a control in Latin, Greek, Cyrillic, Hebrew, Arabic and Thai text.
    let wide = [cursor.back(1), cursor].map(|at| {
        let high = at.rest(bytes).get(1).copied().filter(|&high| high < 0x0F);
        run(at, 2, &|unit| (unit[1] == 0 && is_text(unit[0])) || (unit[1] > 0 && Some(unit[1]) == high))
    });
    wide.into_iter().chain([narrow]).max_by_key(|span| span.len()).unwrap_or(narrow)
}
