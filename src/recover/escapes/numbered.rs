//! Bytes and code points as pagers and other tools number them: `<E9>`, `<U+00E9>`, `M-i`, `_x00E9_` and `#U00e9`.

use super::{
    escape::{Escape, Peeled, Value, digits, has_byte_pair, neighbours, scan},
    resolve::resolve,
};
use crate::{detect::Hints, unicode::is_invisible};

/// `<E9>` from less, git and R, and `<U+200B>` or Vim's `<200b>`.
pub(super) fn peel_brackets(text: &str, hints: &Hints) -> Option<Peeled> {
    let (escapes, _) = scan(text, b'<', |at| {
        let len = text[at..].bytes().take("<U+0001F600>".len()).position(|byte| byte == b'>')?;
        let number = |skip: usize| digits(text, at + skip, len - skip, 16);
        let value = match text.as_bytes()[at + 1..at + len] {
            [b'U', b'+', _, _, _, _, ..] => Value::Code(number(3)?),
            [_, _, _, _] => Value::Code(
                number(1).filter(|&code| char::from_u32(code).is_some_and(is_invisible) && !is_year(code))?,
            ),
            // `<dd>` is HTML.
            [_, _] if !text.contains(&format!("</{}", &text[at + 1..=at + len])) => {
                Value::Byte(number(1).filter(|&byte| byte >= 0x80)? as u8)
            }
            _ => return None,
        };
        Some((len + 1, value))
    });
    let is_telling = |escape: &Escape| {
        let (before, after) = neighbours(text, &escape.span);
        let (high, low) = (text.as_bytes()[escape.span.start + 1], text.as_bytes()[escape.span.start + 2]);
        let (follows, precedes) =
            (before.is_some_and(char::is_alphanumeric), after.is_some_and(char::is_lowercase));
        // `caf<E9>` and `M<FC>ller`, but not `List<E1>`, `Map<DB>` or `press <F5>`.
        escape.byte().is_none()
            || (follows && (precedes || matches!(low, b'0' | b'3'..=b'9')))
            || (precedes && (high.is_ascii_digit() || low.is_ascii_digit()))
    };
    let is_pair_of_high_bytes = has_byte_pair(&escapes) && !text.contains("<F1><F2>");
    (is_pair_of_high_bytes || escapes.iter().any(is_telling))
        .then(|| resolve("a pager's <XX> notation", text, &escapes, hints))
}

/// The spaces from U+2000 on read as years.
fn is_year(code: u32) -> bool {
    matches!(code, 0x2000..=0x2009 | 0x2028 | 0x2029 | 0x3000)
}

/// `M-CM-)` and `M-^@` from `cat -v`.
pub(super) fn peel_meta(text: &str, hints: &Hints) -> Option<Peeled> {
    let (escapes, _) = scan(text, b'M', |at| match text.as_bytes()[at + 1..] {
        [b'-', b'^', control @ b'?'..=b'_', ..] => Some((4, Value::Byte(control ^ 0xC0))),
        [b'-', low @ b' '..=b'~', ..] => Some((3, Value::Byte(low | 0x80))),
        _ => None,
    });
    // One alone may be a key of Emacs, or part of `PAM-x`, unless it follows a small letter.
    let is_in_word = |escape: &Escape| {
        neighbours(text, &escape.span).0.is_some_and(char::is_lowercase) && escape.byte() >= Some(0xDF)
    };
    (has_byte_pair(&escapes) || escapes.iter().any(is_in_word))
        .then(|| resolve("`cat -v` notation", text, &escapes, hints))
}

/// `_x0020_` from Excel and SharePoint, and `#U00e9` from unzip.
pub(super) fn peel_names(text: &str, hints: &Hints) -> Option<Peeled> {
    let code = |at: usize, len| Some((len, Value::Code(digits(text, at + 2, 4, 16)?)));
    let office = scan(text, b'_', |at| {
        code(at, 7).filter(|_| text[at..].starts_with("_x") && text[at + 6..].starts_with('_'))
    });
    let unzip = scan(text, b'#', |at| code(at, 6).filter(|_| text[at..].starts_with("#U")));
    let (layer, escapes) =
        [("_xXXXX_ escapes, as Office writes XML", office.0), ("#U escapes, as unzip writes names", unzip.0)]
            .into_iter()
            .find(|(_, escapes)| !escapes.is_empty())?;
    Some(resolve(layer, text, &escapes, hints))
}
