//! Drawing a bounded sample from where the non-ASCII bytes are.

use std::{mem::take, ops::Range};

use memchr::{memchr, memchr2, memrchr2};
use rayon::prelude::*;

use super::fragment::Fragment;
use crate::{
    codec::{Encoding, ascii_len, is_gap, shifts_out},
    progress::Progress,
    span::Offset,
};

/// A file is sampled in equal parts of at least this size, each with its own allowance.
const SMALLEST_PART: usize = 16 << 10;
const MOST_PARTS: usize = 32;
/// How many bytes of lines a whole file may give.
const ALLOWANCE: usize = 96 << 10;
const LONGEST_LINE: usize = 2 << 10;
/// How much of a line is kept before its first non-ASCII byte.
const LEAD_IN: usize = 128;
/// Two searches share a block while it is in the cache.
const BLOCK: usize = 64 << 10;
/// Below this, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8 << 20;

/// A glance reads the first block and three windows.
const GLANCE_WINDOW: usize = 8 << 10;

#[derive(Clone, Copy)]
pub enum Reach<'a> {
    Glance,
    Everywhere(&'a Progress),
}

impl Reach<'_> {
    /// The bytes that a search may read from end to end.
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        if matches!(self, Self::Glance) { &bytes[..bytes.len().min(BLOCK)] } else { bytes }
    }

    fn is_cancelled(self) -> bool {
        matches!(self, Self::Everywhere(progress) if progress.is_cancelled())
    }
}

/// The line around the non-ASCII byte at `hit`, or a part of a long one. Only ASCII lies between `floor` and it.
fn line_around(bytes: &[u8], floor: usize, hit: usize) -> Fragment<'_> {
    let floor = floor.max(hit.saturating_sub(LEAD_IN));
    let start = memrchr2(b'\n', b'\r', &bytes[floor..hit]).map_or(floor, |end| floor + end + 1);
    let ahead = &bytes[hit..bytes.len().min(hit + LONGEST_LINE)];
    let end = memchr2(b'\n', b'\r', ahead)
        .or((hit + ahead.len() == bytes.len()).then_some(ahead.len()))
        .or_else(|| ahead.iter().rposition(|&byte| is_gap(byte)));
    Fragment { bytes: &bytes[start..hit + end.unwrap_or(ahead.len())], is_cut: end.is_none() }
}

#[derive(Default)]
pub struct Sample<'a> {
    /// The whole file, and where its text starts after any BOM.
    pub bytes: &'a [u8],
    pub start: usize,
    /// Lines that have non-ASCII bytes.
    pub lines: Vec<Fragment<'a>>,
    /// The first shift out of ASCII with its encoding, and how many were seen.
    pub first_shift: Option<(usize, Encoding)>,
    pub shifts: usize,
    /// Some non-ASCII bytes may have been passed over.
    pub is_partial: bool,
}

impl<'a> Sample<'a> {
    pub fn empty(bytes: &'a [u8]) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// Samples the bytes from `start` on.
    pub fn draw(bytes: &'a [u8], start: usize, reach: Reach<'_>) -> Self {
        let len = bytes.len() - start;
        let parts: Vec<_> = if matches!(reach, Reach::Glance) && len > BLOCK + 4 * GLANCE_WINDOW {
            let starts = (1..=3).map(|third| start + BLOCK + (len - BLOCK - GLANCE_WINDOW) / 3 * third);
            std::iter::once(start..start + BLOCK).chain(starts.map(|at| at..at + GLANCE_WINDOW)).collect()
        } else {
            equal_parts(start..bytes.len())
        };
        let allowance = ALLOWANCE / parts.len();
        let covered: usize = parts.iter().map(Range::len).sum();
        let samples = map_parts(&parts, |part| Self::of_part(bytes, start, part, allowance, reach));
        let mut whole = Self { start, is_partial: covered < len, ..Self::empty(bytes) };
        for sample in samples {
            let floor = whole.lines.last().map_or(0, |last| last.place_in(bytes).end);
            whole.lines.extend(sample.lines.into_iter().filter(|line| line.place_in(bytes).end > floor));
            whole.first_shift = whole.first_shift.or(sample.first_shift);
            whole.shifts += sample.shifts;
            whole.is_partial |= sample.is_partial;
        }
        whole
    }

    fn of_part(bytes: &'a [u8], start: usize, part: Range<usize>, mut left: usize, reach: Reach<'_>) -> Self {
        let (mut sample, is_first) = (Self::empty(bytes), part.start == start);
        let mut floor = if is_first { part.start } else { char_start_near(bytes, part.start) };
        let mut at = floor;
        while at < part.end && !reach.is_cancelled() {
            let block = &bytes[at..part.end.min(at + BLOCK)];
            let plain = ascii_len(block);
            sample.note_shifts(at..at + plain);
            at += plain;
            if plain == block.len() {
                continue;
            }
            // In a run with no gap, nothing says where a character starts.
            let is_lost = at == floor && !is_first && !bytes[at - 1].is_ascii();
            if left == 0 || is_lost {
                sample.is_partial = true;
                break;
            }
            let line = line_around(bytes, floor, at);
            left = left.saturating_sub(line.bytes.len().max(32));
            // A line with a NUL is UTF-16 or data, and would only mislead.
            let has_nul = memchr(0, line.bytes).is_some();
            sample.lines.extend((!has_nul).then_some(line));
            sample.is_partial |= has_nul || line.is_cut;
            if line.is_cut {
                break;
            }
            floor = line.place_in(bytes).end;
            sample.note_shifts(at..floor);
            at = floor;
        }
        if let Reach::Everywhere(progress) = reach {
            progress.advance(part.len());
        }
        sample
    }

    fn note_shifts(&mut self, within: Range<usize>) {
        const ENOUGH: usize = 64;
        // A shift that starts inside may end outside.
        let reach = &self.bytes[within.start..self.bytes.len().min(within.end + 2)];
        for (hit, encoding) in shifts_out(reach).take(ENOUGH.saturating_sub(self.shifts)) {
            self.first_shift.get_or_insert((within.start + hit, encoding));
            self.shifts += 1;
        }
    }

    /// Whether a sampled line has a shift, perhaps in a part of it that was not kept.
    pub fn has_shift_in(&self, line: Fragment<'_>) -> bool {
        let whole = Encoding::UTF_8.line_around(self.bytes, Offset(line.place_in(self.bytes).start), BLOCK);
        shifts_out(whole.of(self.bytes)).next().is_some()
    }

    pub fn first_non_ascii(&self) -> Option<Offset> {
        let first = self.lines.first().map(|line| line.place_in(self.bytes).start + ascii_len(line.bytes));
        first.or(self.first_shift.map(|(offset, _)| offset)).map(Offset)
    }

    /// Drops the lines that a NUL soon follows. In UTF-16, any character may hold what looks like a line end.
    pub fn drop_near_nuls(&mut self) {
        let after =
            |line: Fragment<'_>| Fragment::whole(&self.bytes[line.place_in(self.bytes).end..]).cut_to(256);
        self.lines.retain(|&line| line.is_utf8() || memchr(0, after(line).bytes).is_none());
        self.is_partial = true;
    }

    /// Adds the lines, from anywhere in the file, that hold byte values which the sample lacks.
    /// Says whether there were any.
    pub fn add_unseen(&mut self, progress: &Progress) -> bool {
        let Self { bytes, start, .. } = *self;
        let mut unseen: [bool; 256] = std::array::from_fn(|byte| byte >= 0x80);
        self.lines.iter().flat_map(|line| line.bytes).for_each(|&byte| unseen[usize::from(byte)] = false);
        let found = map_parts(&equal_parts(start..bytes.len()), |part| {
            let (mut unseen, mut found) = (unseen, Vec::new());
            let blocks = bytes[part.clone()].chunks(64).zip((part.start..).step_by(64));
            for (block, at) in blocks.take_while(|_| !progress.is_cancelled()) {
                if !block.is_ascii() && block.iter().fold(false, |any, &byte| any | unseen[usize::from(byte)])
                {
                    found.extend(
                        (at..at + block.len()).filter(|&hit| take(&mut unseen[usize::from(bytes[hit])])),
                    );
                }
            }
            found
        });
        let before = self.lines.len();
        for hit in found.into_iter().flatten() {
            let line = line_around(bytes, start, hit);
            let is_new = memchr(0, line.bytes).is_none() && take(&mut unseen[usize::from(bytes[hit])]);
            self.lines.extend(is_new.then_some(line));
        }
        self.lines.len() > before
    }
}

/// Whether any four bytes are a character that gb18030 has and GBK lacks.
pub fn has_four_byte_form(bytes: &[u8], reach: Reach<'_>) -> bool {
    let bytes = reach.of(bytes);
    let in_block = |at: usize| {
        let block = &bytes[at..bytes.len().min(at + SMALLEST_PART + 3)];
        let from = |skip: usize| block.get(skip..).unwrap_or_default();
        // With no branch and no early exit, the compiler compares many places at once.
        let digit = |byte: &u8| u8::from(byte.wrapping_sub(b'0') < 10);
        let fours = block.iter().zip(from(1)).zip(from(2).iter().zip(from(3)));
        fours.fold(0, |any, ((a, b), (c, d))| any | (a & c) >> 7 & digit(b) & digit(d)) != 0
    };
    let in_part =
        |part: Range<usize>| part.step_by(SMALLEST_PART).take_while(|_| !reach.is_cancelled()).any(in_block);
    map_parts(&equal_parts(0..bytes.len()), in_part).contains(&true)
}

/// A place near `offset` where a character starts: the start of its line, or else the last gap.
fn char_start_near(bytes: &[u8], offset: usize) -> usize {
    let floor = offset.saturating_sub(LONGEST_LINE / 2);
    let behind = &bytes[floor..offset];
    let gap = memrchr2(b'\n', b'\r', behind).or_else(|| behind.iter().rposition(|&byte| is_gap(byte)));
    gap.map_or(offset, |gap| floor + gap + 1)
}

fn equal_parts(whole: Range<usize>) -> Vec<Range<usize>> {
    let count = (whole.len() / SMALLEST_PART).clamp(1, MOST_PARTS);
    let size = whole.len().div_ceil(count);
    (0..count)
        .map(|index| whole.start + index * size)
        .map(|start| start..whole.end.min(start + size))
        .collect()
}

fn map_parts<T: Send>(parts: &[Range<usize>], work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    if parts.iter().map(Range::len).sum::<usize>() < PARALLEL_FROM {
        parts.iter().map(|part| work(part.clone())).collect()
    } else {
        parts.par_iter().map(|part| work(part.clone())).collect()
    }
}
