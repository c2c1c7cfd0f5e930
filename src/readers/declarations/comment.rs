//! `coding:` comments, as Python (PEP 263), Ruby and Emacs read them.

use std::ops::Range;

use memchr::memmem;

use super::{
    Claim, Kind,
    head::{past, skip_while},
    label,
};

/// Emacs looks this far from the end for its list of local variables.
pub const LOCAL_VARIABLES_REACH: usize = 3000;

/// The comment on line 1, or on line 2 under another comment or a blank line.
pub fn in_first_lines(text: &[u8]) -> Option<Claim> {
    let first = line_at(text, 0);
    in_line(text, first.clone()).or_else(|| {
        text[first.clone()].trim_ascii().first().is_none_or(|&byte| byte == b'#').then_some(())?;
        let line_end_len = if text[first.end..].starts_with(b"\r\n") { 2 } else { 1 };
        in_line(text, line_at(text, text.len().min(first.end + line_end_len)))
    })
}

/// The `coding:` entry between `Local Variables:` and `End:`.
pub fn in_local_variables(tail: &[u8]) -> Option<Claim> {
    let list = past(tail, 0, b"Local Variables:")?;
    let end = past(tail, list, b"End:")?;
    // A list that more text follows is being quoted, by a manual for one.
    if tail[end..].trim_ascii().len() > "*/ -->".len() {
        return None;
    }
    let (word, label) = coding_in(tail, list..end)?;
    let stands_alone = !tail[word - 1].is_ascii_alphanumeric() && tail[word - 1] != b'-';
    stands_alone.then_some(Claim { kind: Kind::Coding, span: word..label.end, label })
}

fn line_at(text: &[u8], start: usize) -> Range<usize> {
    start..memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |len| start + len)
}

fn in_line(text: &[u8], line: Range<usize>) -> Option<Claim> {
    let (word, label) = coding_in(text, line.clone())?;
    let (before, after) = (text[line.start..word].trim_ascii(), text[label.end..line.end].trim_ascii());
    let has_marker = |side| memmem::find(side, b"-*-").is_some();
    let is_emacs =
        has_marker(before) && has_marker(after) && !before.iter().any(|byte| b"`'\"".contains(byte));
    let is_python = before.starts_with(b"#") && {
        // `# Transfer-Encoding: chunked` fits Python's pattern too, so an unknown name needs the usual form.
        let prefix = before[1..].trim_ascii();
        let is_usual =
            after.is_empty() && (prefix.is_empty() || prefix == b"en" || prefix.ends_with(b"fileen"));
        is_usual || label::resolve(Kind::Coding, &label::printable(&text[label.clone()]), None).0.is_some()
    };
    (is_emacs || is_python).then_some(Claim { kind: Kind::Coding, span: line, label })
}

/// Where the first `coding: NAME` or `coding=NAME` starts, and the name.
fn coding_in(text: &[u8], within: Range<usize>) -> Option<(usize, Range<usize>)> {
    const WORD: &[u8] = b"coding";
    let text = &text[..within.end];
    memmem::find_iter(&text[within.clone()], WORD).find_map(|at| {
        let word = within.start + at;
        text.get(word + WORD.len()).filter(|byte| b":=".contains(byte))?;
        let start = skip_while(text, word + WORD.len() + 1, |byte| b" \t".contains(&byte));
        let mut end = skip_while(text, start, |byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        if end > start && text[end - 1..].starts_with(b"-*-") {
            end -= 1;
        }
        (end > start && !label::makes_no_claim(&text[start..end])).then_some((word, start..end))
    })
}
