//! Bidi controls that make a line of code read otherwise than it runs.

use memchr::{memchr_iter, memchr2, memrchr2};

use crate::{readers::places::is_quoted_alone, unicode::is_right_to_left};

/// The places of the controls that stay open on a line with no right-to-left text to explain them.
pub fn left_open(text: &str) -> Vec<usize> {
    let (bytes, mut found, mut end) = (text.as_bytes(), Vec::new(), 0);
    for at in memchr_iter(0xE2, bytes) {
        if at >= end && matches!(bytes[at + 1..], [0x80, 0xAA..=0xAE, ..] | [0x81, 0xA6..=0xA8, ..]) {
            let start = memrchr2(b'\n', b'\r', &bytes[..at]).map_or(0, |line_end| line_end + 1);
            end = memchr2(b'\n', b'\r', &bytes[at..]).map_or(text.len(), |len| at + len);
            found.extend(left_open_in(&text[start..end]).into_iter().map(|at| start + at));
        }
    }
    found
}

/// By the bidi algorithm's rules: U+202C closes an embedding or override, and U+2069 an isolate with all inside it.
fn left_open_in(line: &str) -> Vec<usize> {
    let (mut open, mut isolates) = (Vec::new(), Vec::new());
    for (at, c) in line.char_indices().filter(|(_, c)| !c.is_ascii()) {
        match c {
            _ if is_right_to_left(c) => return Vec::new(),
            _ if is_quoted_alone(&line[..at], &line[at + c.len_utf8()..]) => {}
            '\u{202A}' | '\u{202B}' | '\u{202D}' | '\u{202E}' => open.push(at),
            '\u{2066}'..='\u{2068}' => {
                isolates.push(open.len());
                open.push(at);
            }
            '\u{202C}' if isolates.last().is_none_or(|&depth| depth + 1 < open.len()) => _ = open.pop(),
            '\u{2069}' => open.truncate(isolates.pop().unwrap_or(open.len())),
            _ => {}
        }
    }
    open
}
