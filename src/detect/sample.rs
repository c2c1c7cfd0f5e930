//! Drawing a bounded sample from where the non-ASCII bytes are.

use std::ops::Range;

use memchr::{memchr, memchr2, memmem, memrchr2};
use rayon::prelude::*;

use crate::progress::Progress;

/// A file is sampled in equal parts of at least this size, each with its own allowance.
const SMALLEST_PART: usize = 16 << 10;
const MOST_PARTS: usize = 32;
/// How many bytes of excerpts a whole file may give.
const ALLOWANCE: usize = 96 << 10;
const LONGEST_EXCERPT: usize = 2 << 10;
/// How much of a line is kept before its first non-ASCII byte.
const LEAD_IN: usize = 128;
/// Two searches share a block while it is in the cache.
const BLOCK: usize = 64 << 10;
/// Below this, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8 << 20;

const GLANCE_HEAD: usize = 64 << 10;
const GLANCE_WINDOW: usize = 8 << 10;

#[derive(Clone, Copy)]
pub enum Reach<'a> {
    Glance,
    Everywhere(&'a Progress),
}

impl Reach<'_> {
    fn is_cancelled(self) -> bool {
        matches!(self, Self::Everywhere(progress) if progress.is_cancelled())
    }
}

/// A line that has non-ASCII bytes, or a part of a long one. It starts a character in any encoding.
#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub offset: usize,
    pub bytes: &'a [u8],
    /// It may end inside a character.
    pub is_cut: bool,
}

impl<'a> Excerpt<'a> {
    pub fn whole(bytes: &'a [u8]) -> Self {
        Self { offset: 0, bytes, is_cut: false }
    }

    /// The excerpt around the non-ASCII byte at `hit`. Only ASCII lies between `floor` and it.
    fn around(bytes: &'a [u8], floor: usize, hit: usize) -> Self {
        let floor = floor.max(hit.saturating_sub(LEAD_IN));
        let offset = memrchr2(b'\n', b'\r', &bytes[floor..hit]).map_or(floor, |end| floor + end + 1);
        let ahead = &bytes[hit..bytes.len().min(hit + LONGEST_EXCERPT)];
        let end = memchr2(b'\n', b'\r', ahead)
            .or((hit + ahead.len() == bytes.len()).then_some(ahead.len()))
            .or_else(|| ahead.iter().rposition(|&byte| is_gap(byte)));
        Self { offset, bytes: &bytes[offset..hit + end.unwrap_or(ahead.len())], is_cut: end.is_none() }
    }

    pub fn end(self) -> usize {
        self.offset + self.bytes.len()
    }

    pub fn first_non_ascii(self) -> usize {
        self.offset + ascii_len(self.bytes)
    }
}

#[derive(Default)]
pub struct Sample<'a> {
    pub excerpts: Vec<Excerpt<'a>>,
    /// Where ISO-2022-JP first shifts out of ASCII, and how many lines were seen to.
    pub first_shift: Option<usize>,
    pub shifts: usize,
    /// Some non-ASCII bytes may have been passed over.
    pub is_partial: bool,
}

impl<'a> Sample<'a> {
    /// Samples the bytes from `start` on.
    pub fn draw(bytes: &'a [u8], start: usize, reach: Reach<'_>) -> Self {
        let len = bytes.len() - start;
        let parts: Vec<_> = match reach {
            Reach::Glance if len > GLANCE_HEAD + 4 * GLANCE_WINDOW => {
                let rest = len - GLANCE_HEAD - GLANCE_WINDOW;
                let windows = (1..=3)
                    .map(|third| start + GLANCE_HEAD + rest / 3 * third)
                    .map(|at| at..at + GLANCE_WINDOW);
                std::iter::once(start..start + GLANCE_HEAD).chain(windows).collect()
            }
            _ => equal_parts(start..bytes.len()).collect(),
        };
        let allowance = ALLOWANCE / parts.len();
        let covered: usize = parts.iter().map(Range::len).sum();
        let samples = map_parts(&parts, |part| {
            Self::of_part(bytes, part.clone(), part.start == start, allowance, reach)
        });
        let mut whole = Self { is_partial: covered < len, ..Self::default() };
        for sample in samples {
            let floor = whole.excerpts.last().map_or(0, |last| last.end());
            whole.excerpts.extend(sample.excerpts.into_iter().filter(|excerpt| excerpt.end() > floor));
            whole.first_shift = whole.first_shift.or(sample.first_shift);
            whole.shifts += sample.shifts;
            whole.is_partial |= sample.is_partial;
        }
        whole
    }

    fn of_part(
        bytes: &'a [u8],
        part: Range<usize>,
        is_first: bool,
        mut allowance: usize,
        reach: Reach<'_>,
    ) -> Self {
        let mut sample = Self::default();
        let mut floor = if is_first { part.start } else { restart(bytes, part.start) };
        let mut at = floor;
        while at < part.end {
            if reach.is_cancelled() {
                break;
            }
            let block = &bytes[at..part.end.min(at + BLOCK)];
            let plain = ascii_len(block);
            sample.note_shifts(bytes, at..at + plain);
            at += plain;
            if plain == block.len() {
                continue;
            }
            // In a run with no gap, nothing says where a character starts.
            let is_lost = at == floor && !is_first && !bytes[at - 1].is_ascii();
            if allowance == 0 || is_lost {
                sample.is_partial = true;
                break;
            }
            let excerpt = Excerpt::around(bytes, floor, at);
            allowance = allowance.saturating_sub(excerpt.bytes.len().max(32));
            // A line with a NUL is UTF-16 or data, and would only mislead.
            let has_nul = memchr(0, excerpt.bytes).is_some();
            sample.excerpts.extend((!has_nul).then_some(excerpt));
            sample.is_partial |= has_nul || excerpt.is_cut;
            if excerpt.is_cut {
                break;
            }
            (floor, at) = (excerpt.end(), excerpt.end());
        }
        if let Reach::Everywhere(progress) = reach {
            progress.advance(part.len());
        }
        sample
    }

    fn note_shifts(&mut self, bytes: &[u8], within: Range<usize>) {
        const ENOUGH: usize = 64;
        if self.shifts < ENOUGH && memchr(ESCAPE, &bytes[within.clone()]).is_some() {
            let reach = &bytes[within.start..bytes.len().min(within.end + 2)];
            for hit in memchr::memchr_iter(ESCAPE, reach).filter(|&hit| is_shift(&reach[hit..])).take(ENOUGH)
            {
                self.first_shift.get_or_insert(within.start + hit);
                self.shifts += 1;
            }
        }
    }

    /// Drops the lines that a NUL soon follows. In UTF-16, any character may hold what looks like a line end.
    pub fn drop_near_nuls(&mut self, bytes: &[u8]) {
        let after = |excerpt: &Excerpt<'_>| &bytes[excerpt.end()..bytes.len().min(excerpt.end() + 256)];
        self.excerpts
            .retain(|excerpt| super::utf8::is_sound(*excerpt) || memchr(0, after(excerpt)).is_none());
        self.is_partial = true;
    }

    /// Adds the lines, from anywhere in the file, that hold byte values which the sample lacks.
    /// Says whether there were any.
    pub fn add_unseen(&mut self, bytes: &'a [u8], start: usize, progress: &Progress) -> bool {
        let mut unseen = [false; 256];
        unseen[0x80..].fill(true);
        for &byte in self.excerpts.iter().flat_map(|excerpt| excerpt.bytes) {
            unseen[usize::from(byte)] = false;
        }
        let parts: Vec<_> = equal_parts(start..bytes.len()).collect();
        let found = map_parts(&parts, |part| {
            let (mut unseen, mut found) = (unseen, Vec::new());
            let blocks = bytes[part.clone()].chunks(64).zip((part.start..).step_by(64));
            for (block, at) in blocks.take_while(|_| !progress.is_cancelled()) {
                if block.is_ascii() || !block.iter().fold(false, |any, &byte| any | unseen[usize::from(byte)])
                {
                    continue;
                }
                for (&byte, hit) in block.iter().zip(at..) {
                    if std::mem::take(&mut unseen[usize::from(byte)]) {
                        let floor = start.max(hit.saturating_sub(LEAD_IN));
                        found.push((byte, Excerpt::around(bytes, floor, hit)));
                    }
                }
            }
            found
        });
        let before = self.excerpts.len();
        for (byte, excerpt) in found.into_iter().flatten() {
            if memchr(0, excerpt.bytes).is_none() && std::mem::take(&mut unseen[usize::from(byte)]) {
                self.excerpts.push(excerpt);
            }
        }
        self.excerpts.len() > before
    }
}

pub const ESCAPE: u8 = 0x1B;

/// Whether ISO-2022-JP leaves ASCII here. Its shift back to ASCII proves nothing: terminals use it too.
pub fn is_shift(bytes: &[u8]) -> bool {
    matches!(bytes, [ESCAPE, b'$', b'B' | b'@', ..] | [ESCAPE, b'(', b'I', ..])
}

/// Whether a byte is a character of its own in every encoding that extends ASCII.
pub fn is_gap(byte: u8) -> bool {
    matches!(byte, 0..b'0' | b':'..=b'?')
}

pub fn ascii_len(bytes: &[u8]) -> usize {
    encoding_rs::Encoding::ascii_valid_up_to(bytes)
}

/// Whether any four bytes are a character that gb18030 has and GBK lacks.
pub fn has_four_byte_form(bytes: &[u8], reach: Reach<'_>) -> bool {
    let bytes = if matches!(reach, Reach::Glance) { &bytes[..bytes.len().min(GLANCE_HEAD)] } else { bytes };
    let in_block = |at: usize| {
        let block = &bytes[at..bytes.len().min(at + SMALLEST_PART + 3)];
        let from = |skip: usize| block.get(skip..).unwrap_or_default();
        // With no branch and no early exit, the compiler compares many places at once.
        let digit = |byte: &u8| u8::from(byte.wrapping_sub(b'0') < 10);
        let fours = block.iter().zip(from(1)).zip(from(2).iter().zip(from(3)));
        fours.fold(0, |any, ((a, b), (c, d))| any | (a & c) >> 7 & digit(b) & digit(d)) != 0
    };
    let parts: Vec<_> = equal_parts(0..bytes.len()).collect();
    let in_part =
        |part: Range<usize>| part.step_by(SMALLEST_PART).take_while(|_| !reach.is_cancelled()).any(in_block);
    map_parts(&parts, in_part).contains(&true)
}

/// Whether the bytes hold ISO-2022-KR's announcement, which is ASCII to every encoding that we have.
pub fn announces_iso_2022_kr(bytes: &[u8]) -> bool {
    memmem::find(&bytes[..bytes.len().min(4096)], b"\x1B$)C").is_some()
}

/// A place near `offset` where a character starts: the start of its line, or else the last gap.
fn restart(bytes: &[u8], offset: usize) -> usize {
    let floor = offset.saturating_sub(LONGEST_EXCERPT / 2);
    let behind = &bytes[floor..offset];
    let gap = memrchr2(b'\n', b'\r', behind).or_else(|| behind.iter().rposition(|&byte| is_gap(byte)));
    gap.map_or(offset, |gap| floor + gap + 1)
}

fn equal_parts(whole: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let count = (whole.len() / SMALLEST_PART).clamp(1, MOST_PARTS);
    let size = whole.len().div_ceil(count);
    (0..count).map(move |index| whole.start + index * size..whole.end.min(whole.start + (index + 1) * size))
}

fn map_parts<T: Send>(parts: &[Range<usize>], work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    if parts.iter().map(Range::len).sum::<usize>() < PARALLEL_FROM {
        parts.iter().map(|part| work(part.clone())).collect()
    } else {
        parts.par_iter().map(|part| work(part.clone())).collect()
    }
}
