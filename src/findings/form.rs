//! Text that looks like its neighbours and is spelt otherwise: decomposed letters and odd line ends.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Code, Finding, Quoting, examiner::File, stretch::Stretch};
use crate::span::{Offset, Span};

/// The first offset at which `test` holds for a byte and the one after it.
///
/// `test` must not branch, so that a block of bytes is tested at once.
fn find_pair(bytes: &[u8], test: impl Fn(u8, u8) -> bool) -> Option<Offset> {
    const BLOCK: usize = 128;
    let has_hit =
        |block: &[u8; BLOCK + 1]| (0..BLOCK).fold(false, |hit, at| hit | test(block[at], block[at + 1]));
    let clean = (0..).step_by(BLOCK).find(|&at| bytes[at..].first_chunk().is_none_or(has_hit))?;
    bytes[clean..].windows(2).position(|pair| test(pair[0], pair[1])).map(|at| clean + at)
}

/// Whether UTF-8 with these bytes could be changed by NFC; 82 99 and 82 9A end the kana voicing marks.
/// Most Latin, Greek, Cyrillic and CJK text
/// has no such pair, and neither have emoji.
#[allow(clippy::needless_bitwise_bool)]
fn may_be_decomposed(lead: u8, next: u8) -> bool {
    let within = |byte: u8, low: u8, high: u8| byte.wrapping_sub(low) <= high - low;
    within(lead, 0xCC, 0xCD)
        | within(lead, 0xD6, 0xE1)
        | ((lead == 0xE2) & within(next, 0x83, 0x84))
        | ((lead == 0x82) & within(next, 0x99, 0x9A))
        | ((lead == 0xEF) & within(next, 0xA4, 0xAD))
        | ((lead == 0xF0) & ((next == 0x91) | (next == 0xAF)))
}

fn find_decomposable(utf8: &[u8], mut from: Offset) -> Option<Offset> {
    const STRIDE: usize = 1024;
    while from < utf8.len() {
        from += encoding_rs::Encoding::ascii_valid_up_to(&utf8[from..]);
        if let Some(at) = find_pair(&utf8[from..utf8.len().min(from + STRIDE + 1)], may_be_decomposed) {
            return Some(from + at);
        }
        from += STRIDE;
    }
    None
}

/// One finding for each line that is not NFC, at the first character that NFC changes.
pub fn decomposed(stretch: &Stretch, found: &mut Vec<Finding>) {
    let text = &*stretch.text;
    let (mut place, mut from) = (stretch.placer(), 0);
    while let Some(hit) = find_decomposable(text.as_bytes(), from) {
        // The letter that a mark belongs to comes just before it.
        let start = text.floor_char_boundary(text.floor_char_boundary(hit).saturating_sub(1));
        from = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[hit..]).map_or(text.len(), |at| hit + at);
        let line = &text[start..from];
        if is_nfc(line) {
            continue;
        }
        let Some(((at, old), new)) = line.char_indices().zip(line.nfc()).find(|&((_, old), new)| old != new)
        else {
            continue;
        };
        let marks =
            line[at..].chars().skip(1).take_while(|&c| unicode_normalization::char::is_combining_mark(c));
        let span = Span::at(start + at, old.len_utf8() + marks.map(char::len_utf8).sum::<usize>());
        let problem = move |quoting: Quoting| {
            let what = quoting.text(new.encode_utf8(&mut [0; 4]));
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LineEnd(&'static str);

impl LineEnd {
    const LF: Self = Self("LF");
    const CRLF: Self = Self("CRLF");

    fn at(file: &File, end: Span) -> Self {
        let mut units = file.encoding.units(end.of(file.subject.bytes));
        match units.next().and_then(crate::codec::Unit::char) {
            Some('\r') if units.next().is_some() => Self::CRLF,
            Some('\r') => Self("CR"),
            Some('\n') => Self::LF,
            _ => Self("NL"),
        }
    }

    pub fn first_in(file: &File) -> Option<Self> {
        let bytes = file.subject.bytes;
        file.encoding.line_ends(bytes, Span::at(0, bytes.len())).next().map(|end| Self::at(file, end))
    }
}

/// The first line end in `within` that is not of the kind that the file starts with.
pub fn odd_line_end(file: &File, usual: LineEnd, within: Span) -> Option<Finding> {
    let bytes = file.subject.bytes;
    let skipped = match usual {
        _ if !file.encoding.is_ascii_compatible() => 0,
        LineEnd::LF => memchr::memchr(b'\r', within.of(bytes))?,
        LineEnd::CRLF if bytes[within.start] != b'\n' => {
            find_pair(within.of(bytes), |this, next| (this == b'\r') != (next == b'\n'))
                .unwrap_or(within.len() - 1)
        }
        _ => 0,
    };
    let ends = file.encoding.line_ends(bytes, Span::new(within.start + skipped, within.end));
    let (span, LineEnd(odd)) =
        ends.map(|end| (end, LineEnd::at(file, end))).find(|&(_, kind)| kind != usual)?;
    let problem = format!(
        "This line ends in {odd} and the first in {}: diffs and line-based tools trip on the mix.",
        usual.0
    );
    Some(Finding::plain(Code::MixedLineEndings, span, problem, "Save the file with one kind."))
}
