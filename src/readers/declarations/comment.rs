//! Declarations in comments: Python's (PEP 263), Ruby's, and those for editors.

use std::ops::Range;

use memchr::memmem;

use super::{
    head::{find_any_case, lines, name_at, past, skip_while},
    kind::{Claim, Kind},
    label,
};

/// Emacs looks this far from the end for its list of local variables.
pub const TAIL_REACH: usize = 3000;

/// Vim looks at this many lines at each end.
const MODELINES: usize = 5;

/// The `coding:` comment on line 1 or 2, as the reader of that `kind` finds it.
pub fn in_first_lines(text: &[u8], kind: Kind) -> Option<Claim> {
    let mut opening = lines(text);
    let first = opening.next()?;
    let leads_on = match kind {
        Kind::Ruby | Kind::Emacs => text.starts_with(b"#!"),
        _ => text[first.clone()].trim_ascii().first().is_none_or(|&byte| byte == b'#'),
    };
    in_line(text, first, kind).or_else(|| in_line(text, opening.next().filter(|_| leads_on)?, kind))
}

/// The `coding:` entry between `Local Variables:` and `End:`.
pub fn in_local_variables(tail: &[u8]) -> Option<Claim> {
    let list = past(tail, 0, b"Local Variables:")?;
    let end = past(tail, list, b"End:")?;
    // A list that more text follows is being quoted, by a manual for one.
    if tail[end..].trim_ascii().len() > "*/ -->".len() {
        return None;
    }
    let (word, label) = coding_in(tail, list..end, Kind::Emacs)?;
    let stands_alone = !tail[word - 1].is_ascii_alphanumeric() && tail[word - 1] != b'-';
    stands_alone.then_some(Claim::new(Kind::Emacs, word..label.end, label))
}

fn in_line(text: &[u8], line: Range<usize>, kind: Kind) -> Option<Claim> {
    let (word, label) = coding_in(text, line.clone(), kind)?;
    let (before, after) = (text[line.start..word].trim_ascii(), text[label.end..line.end].trim_ascii());
    // ERB reads one in its own kind of comment.
    let is_comment = before.starts_with(b"#") || (kind == Kind::Coding && before.starts_with(b"<%#"));
    let has_marker = |side| memmem::find(side, b"-*-").is_some();
    let is_for_emacs =
        has_marker(before) && has_marker(after) && !before.iter().any(|byte| b"`'\"".contains(byte));
    let is_found = match kind {
        Kind::Emacs => is_for_emacs,
        Kind::Coding if is_comment && !is_for_emacs => {
            // `# Transfer-Encoding: chunked` fits the pattern too, so an unknown name needs the usual form.
            let prefix = before[1..].trim_ascii();
            let is_usual =
                after.is_empty() && (prefix.is_empty() || prefix == b"en" || prefix.ends_with(b"fileen"));
            is_usual || label::resolve(kind, &label::printable(&text[label.clone()]), None).0.is_some()
        }
        _ => is_comment,
    };
    is_found.then_some(Claim::new(kind, line, label))
}

/// Where the first `coding: NAME` or `coding=NAME` starts, and the name.
fn coding_in(text: &[u8], within: Range<usize>, kind: Kind) -> Option<(usize, Range<usize>)> {
    const WORD: &[u8] = b"coding";
    let (text, is_ruby) = (&text[..within.end], kind == Kind::Ruby);
    let skip_spaces = |from| skip_while(text, from, |byte| b" \t".contains(&byte));
    let find = if is_ruby { find_any_case } else { memmem::find };
    let next = |from: usize| Some(from + find(&text[from..], WORD)?);
    std::iter::successors(next(within.start), |word| next(word + 1)).find_map(|word| {
        let sign = if is_ruby { skip_spaces(word + WORD.len()) } else { word + WORD.len() };
        text.get(sign).filter(|byte| b":=".contains(byte))?;
        let mut label = name_at(text, skip_spaces(sign + 1))?;
        label.end -= usize::from(text[label.end - 1..].starts_with(b"-*-"));
        let makes_claim = kind == Kind::Python || !label::makes_no_claim(&text[label.clone()]);
        (!label.is_empty() && makes_claim).then_some((word, label))
    })
}

/// Each `vim: set fileencoding=gbk :` among the first lines of `text`, or else among the last.
pub fn modelines(text: &[u8], is_tail: bool) -> Vec<Claim> {
    let mut feeds = memchr::memchr_iter(b'\n', text.strip_suffix(b"\n").unwrap_or(text));
    let (start, end) = if is_tail {
        (feeds.nth_back(MODELINES - 1).unwrap_or(0), text.len())
    } else {
        (0, feeds.nth(MODELINES - 1).unwrap_or(text.len()))
    };
    let in_line = |line: Range<usize>| {
        let text = &text[..line.end];
        let word_after = |from: usize, words: &[&[u8]], gaps: &[u8]| {
            let ends = words.iter().filter_map(|word| {
                let mut starts = memmem::find_iter(&text[from..], word).map(|at| from + at);
                Some(starts.find(|&at| at == line.start || gaps.contains(&text[at - 1]))? + word.len())
            });
            ends.min()
        };
        memchr::memchr(b'=', &text[line.start..])?;
        let options = word_after(line.start, &[b"vim:", b"Vim:", b"vi:", b"ex:"], b" \t")?;
        let label = name_at(text, word_after(options, &[b"fileencoding=", b"fenc="], b" \t:")?)?;
        Some(Claim::new(Kind::Vim, line, label))
    };
    lines(&text[start..end]).filter_map(|line| in_line(start + line.start..start + line.end)).collect()
}

/// `% !TEX encoding = UTF-8 Unicode`, by which TeXShop, TeXworks and TeXstudio open a file.
pub fn for_tex_editor(text: &[u8]) -> Option<Claim> {
    const WORDS: &[u8] = b"!TEX encoding";
    lines(text).take(20).filter(|line| text[line.clone()].starts_with(b"%")).find_map(|line| {
        let text = text[..line.end].trim_ascii_end();
        let sign = past(text, line.start + find_any_case(&text[line.start..], WORDS)?, b"=")?;
        let label = skip_while(text, sign, |byte| byte == b' ')..text.len();
        Some(Claim::new(Kind::TexEditor, line, label))
    })
}
