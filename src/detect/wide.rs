//! UTF-16 and UTF-32 without a BOM to go by, and where UTF-16 and narrower text meet in one file.

use std::ops::Range;

use memchr::{memchr2, memrchr2};

use super::fragment::Fragment;
use crate::{
    codec::{Encoding, Unit},
    language::{Tally, char_cost},
    span::Span,
};

/// How far a line is followed to see what it is.
pub const LINE_REACH: usize = 2048;
/// How much of it is scored.
pub const SCORED: usize = 96;
/// By how many nats a line must read better as narrow text to end a stretch of UTF-16.
const MARGIN: f32 = 8.0;

/// Read as UTF-16, other text costs more than this for each byte, and the real thing less than the next.
const LIKE_JUNK: f32 = 6.0;
const LIKE_TEXT: f32 = 4.4;

/// What the first units of some bytes are like in one encoding.
pub struct Texture {
    units: usize,
    ascii: usize,
    junk: usize,
    /// Characters from the same block of 256 as the one before, as an alphabet's letters are.
    steady: usize,
    cost: f32,
}

impl Texture {
    pub fn of(bytes: &[u8], encoding: Encoding) -> Self {
        const MOST: usize = 256;
        let mut texture = Self { units: 0, ascii: 0, junk: 0, steady: 0, cost: 0.0 };
        let mut last_block = None;
        for unit in (Fragment { bytes, is_cut: true }).units(encoding).take(MOST) {
            let block = unit.char().map(|c| u32::from(c) >> 8);
            texture.steady += usize::from(std::mem::replace(&mut last_block, block) == block);
            texture.units += 1;
            texture.ascii += usize::from(unit.char().is_some_and(|c| c.is_ascii()) && !is_junk(unit));
            texture.junk += usize::from(is_junk(unit));
            texture.cost += char_cost(unit.char().unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        texture
    }

    /// Whether it is worth scoring. ASCII or steadiness vouches for a script that has no model.
    pub fn may_be_text(&self) -> bool {
        let is_cheap = self.cost < 11.5 * self.units as f32
            || self.ascii * 12 >= self.units
            || self.steady * 2 > self.units;
        self.units > 0 && self.junk * 16 <= self.units && is_cheap
    }

    /// Whether it is like an alphabet's text, whatever the alphabet.
    pub fn is_clean(&self) -> bool {
        self.junk == 0 && self.steady * 2 > self.units
    }

    /// Whether it belies even a BOM.
    pub fn is_noise(&self) -> bool {
        self.units >= 16 && self.ascii * 12 < self.units && self.junk * 12 > self.units
    }
}

fn is_junk(unit: Unit) -> bool {
    match unit.char() {
        Some('\t'..='\r' | '\x1A' | '\x1B' | '\u{85}') => false,
        Some(c) => {
            c.is_control()
                || matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{FFF0}'..='\u{FFFB}' | '\u{FFFE}'..='\u{FFFF}' | '\u{40000}'..='\u{DFFFF}' | '\u{F0000}'..)
        }
        None => true,
    }
}

/// Whether the line that starts `bytes` is narrow text, where `wide` text was expected.
pub fn starts_narrow(bytes: &[u8], wide: Encoding) -> bool {
    let window = &bytes[..bytes.len().min(LINE_REACH)];
    let line = match memchr2(0, b'\n', window) {
        Some(end) if window[end] == b'\n' && (end % 2 == 1 || bytes.get(end + 1) != Some(&0)) => {
            &window[..=end]
        }
        None if window.len() == bytes.len() => window,
        _ => return false,
    };
    // The byte 0A may be half of a character such as 上, and then the text goes on in step.
    let goes_on = || {
        let rest = &bytes[(line.len() - 1) & !1..];
        let rest = &rest[..rest.len().min(24) & !1];
        line.len() < bytes.len()
            && !rest.is_empty()
            && log_prob(rest, wide) > -MARGIN / 2.0 - LIKE_JUNK * rest.len() as f32
    };
    let feed_is_low_byte = (line.len() % 2 == 1) == (wide == Encoding::UTF_16LE);
    (line.len() > 2 || line == b"\r\n")
        && reads_better_narrow(line, wide)
        && (!feed_is_low_byte || line.ends_with(b"\r\n") || !goes_on())
}

/// The same just after a narrow line, where even an empty line is likelier than not to be narrow too.
pub fn stays_narrow(bytes: &[u8], wide: Encoding) -> bool {
    let window = &bytes[..bytes.len().min(SCORED)];
    let end = memchr2(0, b'\n', window).filter(|&end| window[end] == b'\n');
    starts_narrow(bytes, wide)
        || end.map(|end| window.split_at(end + 1)).is_some_and(|(line, rest)| {
            let rest = log_prob(rest, wide).max(log_prob(rest, Encoding::UTF_8));
            log_prob(line, Encoding::UTF_8) + rest > log_prob(window, wide)
        })
}

/// Whether what comes before the first NUL is narrow text, to which `wide` text was appended in mid-line.
pub fn has_narrow_lead_in(bytes: &[u8], wide: Encoding) -> bool {
    let first_nul = memchr::memchr(0, &bytes[..bytes.len().min(LINE_REACH)]);
    // In UTF-16LE, a NUL at an odd offset is in step, and the byte before it belongs to the same character.
    let end = |nul: usize| if wide == Encoding::UTF_16LE { nul & !1 } else { nul };
    first_nul.is_some_and(|nul| nul >= 3 && reads_better_narrow(&bytes[..end(nul)], wide))
}

fn reads_better_narrow(line: &[u8], wide: Encoding) -> bool {
    let scored = &line[..line.len().min(SCORED)];
    let as_wide = || log_prob(scored, wide) - if scored.len() % 2 == 1 { MARGIN } else { 0.0 };
    if std::str::from_utf8(line).is_ok() {
        log_prob(scored, Encoding::UTF_8) > as_wide() + MARGIN
    } else {
        // Its encoding is not yet known, so it must end as a narrow line does and be no text in UTF-16.
        let has_end = line.ends_with(b"\r\n") || (line.ends_with(b"\n") && line.len() >= 6);
        has_end && as_wide() < -LIKE_JUNK * scored.len() as f32
    }
}

fn log_prob(bytes: &[u8], encoding: Encoding) -> f32 {
    let mut tally = Tally::generous();
    tally.add(Fragment { bytes, is_cut: true }.chars(encoding));
    tally.best().log_prob
}

/// Where the `wide` text that starts at `start` gives way to narrow text or ends.
pub fn stretch_end(bytes: &[u8], start: usize, wide: Encoding) -> usize {
    let stretch = &bytes[start..];
    let line_starts = wide.line_ends(stretch, Span::all(stretch)).map(|line_end| line_end.end.0);
    let mut starts = Some(wide.bom_len(stretch)).filter(|&len| len > 0).into_iter().chain(line_starts);
    start + starts.find(|&at| starts_narrow(&stretch[at..], wide)).unwrap_or(stretch.len())
}

/// The stretch of UTF-16 that explains the NUL at `nul`, if one starts after `floor` and by the line of `offset`.
pub fn stretch_around(
    bytes: &[u8],
    floor: usize,
    offset: usize,
    nul: usize,
) -> Option<(Range<usize>, Encoding)> {
    let line_start =
        |end: usize| memrchr2(b'\n', b'\r', &bytes[floor..end]).map_or(floor, |at| floor + at + 1);
    // What looks like an earlier line may be the stretch's first characters, if one of them has the byte 0A.
    let earlier = |&start: &usize| {
        let before = (start > floor).then(|| line_start(start - 1))?;
        (start - before <= 16 || std::str::from_utf8(&bytes[before..start]).is_err()).then_some(before)
    };
    let line = line_start(offset);
    let lines = std::iter::successors(Some(line), earlier).take(4);
    let at_line_starts = lines.flat_map(|start| [(start, Encoding::UTF_16LE), (start, Encoding::UTF_16BE)]);
    // Text that is appended to a file with no final newline starts in the middle of a line.
    let in_line = (nul > line + 1 && memchr2(b'\n', b'\r', &bytes[line..nul]).is_none()).then(|| {
        let bom = if bytes[line..nul - 1].ends_with(b"\xFF\xFE") { 2 } else { 0 };
        (nul - 1 - bom, Encoding::UTF_16LE)
    });
    let mut starts = at_line_starts.chain(in_line);
    let (start, wide) = starts.find(|&(start, wide)| starts_wide(&bytes[start..], nul - start, wide))?;
    // The start of a long stretch is enough to show that it is data.
    let opening = &bytes[..bytes.len().min(start + LINE_REACH)];
    let is_text = Texture::of(&opening[start..stretch_end(opening, start, wide)], wide).may_be_text();
    is_text.then(|| (start..stretch_end(bytes, start, wide), wide)).filter(|(range, _)| !range.is_empty())
}

fn starts_wide(bytes: &[u8], first_nul: usize, wide: Encoding) -> bool {
    let window = &bytes[..bytes.len().min(LINE_REACH)];
    let line_end = wide.line_ends(window, Span::all(window)).next();
    let line = &window[..line_end.map_or(window.len(), |end| end.end.0)];
    let ends_in_feed = line_end.is_some_and(|end| end.of(window).contains(&b'\n'));
    if first_nul >= line.len() || line.len() < if ends_in_feed { 4 } else { 8 } {
        return false;
    }
    let texture = Texture::of(&line[..line.len().min(SCORED)], wide);
    if texture.junk > 0 || texture.ascii == texture.units {
        return texture.junk == 0;
    }
    if line_end.is_none() && line.len() < bytes.len() && texture.ascii * 2 < texture.units {
        return false;
    }
    let is_text = |bytes: &[u8]| log_prob(bytes, wide) > -MARGIN - LIKE_TEXT * (bytes.len() + 1) as f32;
    let lead_in = &line[..first_nul];
    // Where the bytes before the NUL hold a narrow line end, they alone are in question.
    let doubtful =
        memchr::memchr(b'\n', lead_in).filter(|&end| end + 1 < first_nul).map(|end| &lead_in[..=end]);
    is_text(&line[wide.bom_len(line)..line.len().min(SCORED)])
        && doubtful.is_none_or(is_text)
        && !has_narrow_lead_in(line, wide)
}
