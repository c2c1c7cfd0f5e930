//! The headers that touch the strings of a zip or an ID3 tag, where lengths and not terminators say what ends them.

use std::{borrow::Cow, iter, ops::Range};

use crate::span::Span;

/// A part of a file with those headers zeroed, so that `notes.txt` does not run on into the `PK` after it.
pub fn blanked(bytes: &[u8], part: Span) -> Cow<'_, [u8]> {
    let mut window = Cow::Borrowed(part.of(bytes));
    for header in id3_headers(bytes).chain(zip_headers(bytes, part)) {
        let [start, end] =
            [header.start, header.end].map(|at| at.clamp(part.start.0, part.end.0) - part.start.0);
        if start < end {
            window.to_mut()[start..end].fill(0);
        }
    }
    window
}

/// Each frame's name, size, flags and first byte, which names its encoding; and the `TAG` of the old tag at the end.
fn id3_headers(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    const HEADER: usize = 10;
    const MOST_FRAMES: usize = 1000;
    const OLD_TAG: usize = 128;
    let mut at = HEADER;
    let frames = iter::from_fn(move || {
        let &[b'I', b'D', b'3', version @ (3 | 4), ..] = bytes else { return None };
        let (name, size) = bytes.get(at..at + HEADER)?[..8].split_at(4);
        name.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()).then_some(())?;
        let (start, bits) = (at, if version == 4 { 7 } else { 8 });
        at =
            (at + HEADER).saturating_add(size.iter().fold(0, |size, &byte| size << bits | usize::from(byte)));
        at = at.min(bytes.len());
        Some(start..start + HEADER + usize::from(name[0] == b'T'))
    });
    let old_tag = bytes.len().checked_sub(OLD_TAG).filter(|&at| bytes[at..].starts_with(b"TAG"));
    frames.take(MOST_FRAMES).chain(old_tag.map(|at| at..at + 3))
}

/// The fixed part of each header, and the byte after a name unless it starts a file that is stored as it is.
fn zip_headers(bytes: &[u8], part: Span) -> impl Iterator<Item = Range<usize>> {
    let searched = if bytes.starts_with(b"PK\x03\x04") { part.of(bytes) } else { &[] };
    let headers = memchr::memmem::find_iter(searched, b"PK").filter_map(move |at| {
        let at = part.start.0 + at;
        let field =
            |place: usize| Some(usize::from(u16::from_le_bytes(*bytes.get(at + place..)?.first_chunk()?)));
        let (len, name, is_followed) = match field(2)?.to_le_bytes()[..2] {
            [3, 4] => (30, field(26)?, field(8)? != 0 || field(28)? != 0),
            [1, 2] => (46, field(28)?, field(30)? != 0),
            [5, 6] => (22, 0, false),
            _ => return None,
        };
        Some([at..at + len, at + len + name..at + len + name + usize::from(is_followed)])
    });
    headers.flatten()
}
