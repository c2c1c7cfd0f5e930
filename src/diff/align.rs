//! Walking two inputs in step, and finding the step again after a change.
//!
//! Equal bytes are skipped unread, and only a window of lines after a change is held, so the cost follows what differs.

use xxhash_rust::xxh3::xxh3_64;

use super::{
    blocks::{LineBlock, blocks},
    comparison::{Comparison, LineRun, Which},
    differences::{Differences, is_spelt_alike},
    side::{Side, SideLine},
    spots::common_len,
};
use crate::{
    span::{Offset, Span},
    typed::grouped,
};

/// On either side.
pub const MOST_CHANGED_LINES: usize = 250_000;
/// Of a line that is not the same bytes on both sides.
pub const LONGEST_LINE: usize = 8 << 20;
const FIRST_WINDOW: usize = 256;
/// So many telling lines show that the two are in step again, in a window of any size.
const MOST_PROOF: usize = 8192;

/// Input past a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooDifferent {
    #[error(
        "more than {} lines differ; use `mojiscope detect` on each, and a plain diff",
        grouped(MOST_CHANGED_LINES)
    )]
    ManyLines,
    #[error("line {} differs and is longer than {} MiB; `cmp` gives the first byte that differs", grouped(*.0), LONGEST_LINE >> 20)]
    LongLine(usize),
}

/// Later spots of a kind than `listed_per_kind` are only counted.
pub fn compare(sides: [Side; 2], listed_per_kind: usize) -> Result<Comparison, TooDifferent> {
    let [a, b] = sides.map(Side::bytes);
    let common = common_len(a, b);
    let first_difference = (common < a.len().max(b.len())).then_some(Offset(common));
    let is_binary = sides.iter().any(|side| !side.file.is_text());
    if first_difference.is_none() || is_binary {
        return Ok(Comparison { first_difference, is_binary, ..Comparison::default() });
    }
    let differences = Differences::new(sides, listed_per_kind);
    let mut walk = Lockstep { sides, next: sides.map(Side::start), changed: [0; 2], differences };
    walk.run(common)?;
    Ok(Comparison { first_difference, ..walk.differences.finish() })
}

struct Lockstep<'a> {
    sides: [Side<'a>; 2],
    /// Empty runs at the lines that come next.
    next: [LineRun; 2],
    changed: [usize; 2],
    differences: Differences<'a>,
}

impl Lockstep<'_> {
    /// The first `common` bytes are known to be equal.
    fn run(&mut self, common: usize) -> Result<(), TooDifferent> {
        let [a, b] = self.next.map(|next| next.start.0);
        self.skip(if a == b { common.saturating_sub(a) } else { 0 });
        loop {
            match [0, 1].map(|side| self.sides[side].lines_from(self.next[side]).next().map(within_limit)) {
                [None, None] => return Ok(()),
                [Some(Ok(a)), Some(Ok(b))] if self.pair([a, b]) => {}
                _ => self.regain_step()?,
            }
            // Where every line so far has ended differently, no whole line is equal.
            if self.differences.has_equal_ends {
                let [a, b] = [0, 1].map(|side| self.next[side].start.rest(self.sides[side].bytes()));
                self.skip(common_len(a, b));
            }
        }
    }

    /// Passes the whole lines in the next `len` bytes, which are equal.
    fn skip(&mut self, len: usize) {
        let (side, start) = (self.sides[0], self.next[0].start);
        // The last unit may be a CR that an LF follows on one side.
        let equal = Span::at(start, len.saturating_sub(2 * side.encoding.code_unit_len()));
        let Some(last) =
            side.encoding.line_ends(side.bytes(), equal).next_back().filter(|_| is_spelt_alike(self.sides))
        else {
            return;
        };
        let lines = side.encoding.count_line_ends(side.bytes(), Span::new(start, last.end));
        for next in &mut self.next {
            (next.first, next.start) = (next.first + lines, next.start + (last.end - start));
        }
        self.differences.has_equal_ends = true;
    }

    fn pair(&mut self, lines: [SideLine; 2]) -> bool {
        let is_same = self.differences.pair(lines);
        if is_same {
            self.next = lines.map(after);
        }
        is_same
    }

    fn change(&mut self, lines: [&[SideLine]; 2]) -> Result<(), TooDifferent> {
        self.differences.change([0, 1].map(|side| LineRun { count: lines[side].len(), ..self.next[side] }));
        for (side, lines) in lines.into_iter().enumerate() {
            self.next[side] = lines.last().copied().map_or(self.next[side], after);
            self.changed[side] += lines.len();
        }
        if self.changed.iter().any(|&count| count > MOST_CHANGED_LINES) {
            Err(TooDifferent::ManyLines)
        } else {
            Ok(())
        }
    }

    /// Takes ever more lines until some are equal again, and settles all up to the last such place.
    fn regain_step(&mut self) -> Result<(), TooDifferent> {
        let (mut window, mut keys) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        let mut len = FIRST_WINDOW;
        loop {
            for (side, lines) in window.iter_mut().enumerate() {
                let from = lines.last().copied().map_or(self.next[side], after);
                lines.extend(self.sides[side].lines_from(from).take(len - lines.len()));
                let known = keys[side].len();
                keys[side].extend(lines[known..].iter().map(|&line| match within_limit(line) {
                    Ok(line) => xxh3_64(self.sides[side].text(line).0.as_bytes()),
                    Err(_) => xxh3_64(line.span.of(self.sides[side].bytes())),
                }));
            }
            let mut blocks = blocks([&keys[0], &keys[1]]);
            if window.iter().any(|lines| lines.len() == len) {
                // Blank lines and boilerplate match by chance, and a false step would never be put right.
                let is_in_step =
                    blocks.iter().map(|block| block.proof).sum::<usize>() >= (len / 8).min(MOST_PROOF);
                let last = blocks.iter().rposition(|block| is_in_step && block.proof > 0);
                blocks.truncate(last.map_or(0, |last| last + 1));
            }
            if !blocks.is_empty() {
                return blocks.into_iter().try_for_each(|LineBlock { is_equal, ranges: [a, b], .. }| {
                    let lines = [&window[0][a], &window[1][b]];
                    if is_equal { self.pair_or_change(lines) } else { self.settle(lines) }
                });
            } else if len > MOST_CHANGED_LINES {
                return Err(TooDifferent::ManyLines);
            }
            len *= 4;
        }
    }

    /// Lines that are spelt differently. Some may be the same text all the same.
    fn settle(&mut self, lines: [&[SideLine]; 2]) -> Result<(), TooDifferent> {
        lines.into_iter().flatten().try_for_each(|&line| within_limit(line).map(drop))?;
        if lines.iter().any(|lines| lines.is_empty()) || lines.map(<[_]>::len) == [1, 1] {
            return self.pair_or_change(lines);
        }
        for ends in [lines.map(|lines| lines[0]), lines.map(|lines| lines[lines.len() - 1])] {
            let [a, b] = [0, 1].map(|side| self.sides[side].text(ends[side]).0);
            self.differences.learn([&a, &b]);
        }
        let keys: [Vec<_>; 2] = Which::BOTH
            .map(|side| lines[side as usize].iter().map(|&line| self.differences.key(side, line)).collect());
        blocks([&keys[0], &keys[1]]).into_iter().try_for_each(|LineBlock { ranges: [a, b], .. }| {
            self.pair_or_change([&lines[0][a], &lines[1][b]])
        })
    }

    fn pair_or_change(&mut self, [a, b]: [&[SideLine]; 2]) -> Result<(), TooDifferent> {
        if a.len() != b.len() {
            return self.change([a, b]);
        }
        a.iter()
            .zip(b)
            .try_for_each(|(&a, &b)| if self.pair([a, b]) { Ok(()) } else { self.change([&[a], &[b]]) })
    }
}

fn after(line: SideLine) -> LineRun {
    LineRun { first: line.number + 1, count: 0, start: line.next }
}

fn within_limit(line: SideLine) -> Result<SideLine, TooDifferent> {
    if line.span.len() > LONGEST_LINE { Err(TooDifferent::LongLine(line.number)) } else { Ok(line) }
}
