//! What the rest of its line says of a place in code. No look goes far, since a line can be a whole file.

use memchr::{memchr2, memrchr2};

const REACH: usize = 256;

/// The line up to `at`, or its last part.
pub fn before(text: &[u8], at: usize) -> &[u8] {
    let near = &text[at.saturating_sub(REACH)..at];
    &near[memrchr2(b'\n', b'\r', near).map_or(0, |end| end + 1)..]
}

/// The line from `at` on, or its first part.
pub fn after(text: &[u8], at: usize) -> &[u8] {
    let near = &text[at..text.len().min(at + REACH)];
    &near[..memchr2(b'\n', b'\r', near).unwrap_or(near.len())]
}

pub fn is_indentation(text: &[u8], at: usize) -> bool {
    !before(text, at).iter().rev().any(u8::is_ascii_graphic)
}

/// The ASCII quote that the typographic one at the start of `text` stands for, and its length.
pub fn false_quote(text: &[u8]) -> Option<(u8, usize)> {
    let c = match *text {
        [0xC2, last @ 0x80..0xC0, ..] => char::from(last),
        [0xE2 | 0xEF, _, _, ..] => str::from_utf8(&text[..3]).ok()?.chars().next()?,
        _ => return None,
    };
    match c {
        '“' | '”' | '„' | '«' | '»' | '＂' | '″' => Some((b'"', c.len_utf8())),
        '‘' | '’' | '‚' | '´' | '＇' | '′' => Some((b'\'', c.len_utf8())),
        _ => None,
    }
}

/// Where the string that a false quote has opened ends, with either kind of quote. The ’ of `don’t` ends none.
pub fn mate(text: &[u8], from: usize, quote: u8) -> Option<usize> {
    let line = after(text, from);
    let closes = |&at: &usize| {
        let len = if line[at] == quote {
            Some(1)
        } else {
            false_quote(&line[at..]).filter(|it| it.0 == quote).map(|it| it.1)
        };
        len.is_some_and(|len| {
            !line[..at].ends_with(b"\\")
                && (quote == b'"' || !line.get(at + len).is_some_and(u8::is_ascii_alphabetic))
        })
    };
    (0..line.len()).find(closes).map(|at| from + at)
}

/// Whether a false quote of `len` bytes at `at` ends the string that began at `body`, as in `f("a”);`.
/// It does where syntax follows, and the line's straight quotes leave none to end it.
pub fn ends_string(text: &[u8], body: usize, at: usize, quote: u8, len: usize) -> bool {
    let (earlier, rest) = (before(text, at), after(text, at + len));
    let Some(string) = earlier.len().checked_sub(at - body).map(|start| &earlier[start..]) else {
        return false;
    };
    rest.trim_ascii_start().first().is_none_or(|next| b",;:)]}".contains(next))
        && rest.len() < REACH
        && !rest.contains(&b'\\')
        && memchr::memchr_iter(quote, rest).count().is_multiple_of(2)
        && !(0..string.len()).any(|at| false_quote(&string[at..]).is_some())
}

/// What a command that only prints its words has been given before `at`, if that is the command there.
pub fn message(text: &[u8], at: usize) -> Option<&[u8]> {
    const PRINTERS: [&str; 8] =
        ["echo", "printf", "$(info", "$(warning", "$(error", "write-host", "write-output", "title"];
    let mut rest = before(text, at).rsplit(|byte| matches!(byte, b';' | b'|' | b'&' | b'>')).next()?;
    // It may follow a few words, as in `RUN echo` and `if exist a echo`.
    for _ in 0..5 {
        let (word, after) = rest.trim_ascii_start().split_at(memchr::memchr(b' ', rest.trim_ascii_start())?);
        let is = |printer: &&str| {
            word[word.len().saturating_sub(printer.len())..].eq_ignore_ascii_case(printer.as_bytes())
        };
        if PRINTERS.iter().any(is) {
            return Some(after);
        }
        rest = after;
    }
    None
}

/// The length of the brackets that `text` starts with and all between them, if they close on this line.
pub fn bracketed_len(text: &[u8], open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    let closes = |&byte: &u8| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    };
    after(text, 0).iter().position(closes).map(|at| at + 1)
}
