//! Text that looks like its neighbours and is spelt otherwise: decomposed letters and odd line ends.

use unicode_normalization::is_nfc;
use wide::u8x16;

use super::{Code, Finding, Quoting, passage::Passage};
use crate::{
    analysis::Analysis,
    codec::LineEnd,
    span::{Offset, Span},
    unicode::OddText,
};

const LANES: usize = 16;
const BLOCK: usize = 8 * LANES;

/// The first offset at which `test` holds for a byte and the one after it. `test` takes sixteen of each at once,
/// and `may_hold` may rule out a block before that.
fn find_pair(
    bytes: &[u8],
    may_hold: impl Fn(&[u8x16; BLOCK / LANES]) -> bool,
    test: impl Fn(u8x16, u8x16) -> u8x16,
) -> Option<usize> {
    let in_block = |block: &[u8; BLOCK + 1]| {
        let firsts: [u8x16; BLOCK / LANES] = bytemuck::pod_read_unaligned(&block[..BLOCK]);
        may_hold(&firsts).then_some(())?;
        let seconds: [u8x16; BLOCK / LANES] = bytemuck::pod_read_unaligned(&block[1..]);
        let hits = || firsts.iter().zip(&seconds).map(|(&first, &second)| test(first, second));
        (hits().fold(u8x16::ZERO, |any, hit| any | hit).to_bitmask() != 0).then_some(())?;
        hits().flat_map(wide::u8x16::to_array).position(|hit| hit != 0)
    };
    let mut start = 0;
    while let Some(block) = bytes[start..].first_chunk() {
        if let Some(at) = in_block(block) {
            return Some(start + at);
        }
        start += BLOCK;
    }
    let mut last = [b' '; BLOCK + 1];
    last[..bytes.len() - start].copy_from_slice(&bytes[start..]);
    in_block(&last).map(|at| start + at)
}

fn is(bytes: u8x16, value: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(value))
}

fn within(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    is((bytes - u8x16::splat(low)).saturating_sub(u8x16::splat(high - low)), 0)
}

/// The first place in UTF-8 that NFC might change. Most Latin, Greek, Cyrillic and CJK text has none, nor have emoji.
fn find_decomposable(utf8: &[u8]) -> Option<usize> {
    let is_beyond_latin = |block: &[u8x16; BLOCK / LANES]| {
        let most = block.iter().fold(u8x16::ZERO, |most, &bytes| most.max(bytes));
        // A character that began in the block before may end here.
        within(most, 0xCC, 0xFF).to_bitmask() != 0 || block[0].to_array()[0] == 0x82
    };
    find_pair(utf8, is_beyond_latin, |lead, next| {
        within(lead, 0xCC, 0xCD)
            | within(lead, 0xD6, 0xE1)
            | (is(lead, 0xE2) & within(next, 0x83, 0x84))
            | (is(lead, 0xEF) & within(next, 0xA4, 0xAD))
            // The last two bytes of the kana voicing marks.
            | (is(lead, 0x82) & within(next, 0x99, 0x9A))
    })
}

/// One finding for each line that is not NFC, at the first character that NFC changes.
pub fn decomposed(passage: &Passage, found: &mut Vec<Finding>) {
    let text = &*passage.text;
    let (mut place, mut from) = (passage.placer(), 0);
    while let Some(hit) = find_decomposable(&text.as_bytes()[from..]).map(|at| from + at) {
        // The letter that a mark belongs to comes just before it.
        let start = text.floor_char_boundary(text.floor_char_boundary(hit).saturating_sub(1));
        from = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[hit..]).map_or(text.len(), |at| hit + at);
        let line = &text[start..from];
        if is_nfc(line) {
            continue;
        }
        let Some(OddText { span, plain, .. }) =
            line.char_indices().find_map(|(at, _)| OddText::decomposed(text, start + at))
        else {
            continue;
        };
        let problem = move |quoting: Quoting| {
            let what = quoting.text(&plain);
            format!(
                "{what} is not in composed form (NFC): it looks the same, but fails a search or a comparison."
            )
        };
        found.push(Finding::new(
            Code::Decomposed,
            place(span),
            problem,
            "Run `mojiscope convert --normalize nfc`.",
        ));
    }
}

pub fn first_line_end(file: &Analysis) -> Option<LineEnd> {
    let (bytes, encoding) = (file.bytes(), file.encoding);
    encoding.line_ends(bytes, Span::all(bytes)).next().map(|end| encoding.line_end_kind(end.of(bytes)))
}

/// The first line end in `within` that is not of the kind that the file starts with.
pub fn odd_line_end(file: &Analysis, usual: LineEnd, within: Span) -> Option<Finding> {
    let bytes = file.bytes();
    let skipped = match usual {
        _ if !file.encoding.is_ascii_compatible() => 0,
        LineEnd::Lf => memchr::memchr(b'\r', within.of(bytes))?,
        LineEnd::CrLf if bytes[within.start] != b'\n' => {
            find_pair(within.of(bytes), |_| true, |this, next| is(this, b'\r') ^ is(next, b'\n'))
                .unwrap_or(within.len() - 1)
        }
        _ => 0,
    };
    let ends = file.encoding.line_ends(bytes, Span::new(within.start + skipped, within.end));
    let (span, odd) =
        ends.map(|end| (end, file.encoding.line_end_kind(end.of(bytes)))).find(|&(_, kind)| kind != usual)?;
    let problem = format!(
        "This line ends in {} and the first in {}: diffs and line-based tools trip on the mix.",
        odd.name(),
        usual.name()
    );
    Some(
        Finding::plain(Code::MixedLineEndings, span, problem, "Save the file with one kind.")
            .in_series(Offset::START),
    )
}
