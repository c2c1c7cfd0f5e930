//! Bidi controls that make a line of code read otherwise than it runs.

use icu_properties::props::{BidiClass, EnumeratedProperty};

use crate::readers::places::{CLOSERS, OPENERS, is_quoted_alone};

/// Says whether the character at an offset reorders code. Offsets must come in rising order.
pub fn reorderings(text: &str) -> impl FnMut(usize, char) -> bool {
    let (mut start, mut end, mut open) = (0, 0, Vec::new());
    move |at, c| {
        if !OPENERS.contains(c) {
            return false;
        }
        if at >= end {
            start = text[..at].rfind(['\r', '\n']).map_or(0, |line_end| line_end + 1);
            end = text[at..].find(['\r', '\n']).map_or(text.len(), |len| at + len);
            open = left_open(&text[start..end]);
        }
        open.binary_search(&(at - start)).is_ok()
    }
}

/// The openers that stay open over ASCII letters, on a line with no right-to-left text to explain them.
fn left_open(line: &str) -> Vec<usize> {
    let mut open = Vec::new();
    for (at, c) in line.char_indices().filter(|(_, c)| !c.is_ascii()) {
        if matches!(BidiClass::for_char(c), BidiClass::RightToLeft | BidiClass::ArabicLetter) {
            return Vec::new();
        }
        let stands_alone = is_quoted_alone(&line[..at], &line[at + c.len_utf8()..]);
        if OPENERS.contains(c) && !stands_alone {
            open.push(at);
        } else if CLOSERS.contains(c) {
            open.pop();
        }
    }
    let last_letter = line.rfind(|c: char| c.is_ascii_alphabetic()).unwrap_or(0);
    open.retain(|&at| at < last_letter);
    open
}
