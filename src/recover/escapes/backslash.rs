//! The escapes of string literals: `\uXXXX`, `\UXXXXXXXX`, `\u{X}`, `\xNN`, and octal as git writes paths.

use super::{
    escape::{Escape, Peeled, Value, digits, has_byte_pair, scan},
    resolve::resolve,
};
use crate::detect::Hints;

/// The length of `\n` and its like.
const SHORT: usize = 2;

pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    let (mut escapes, strays) = scan(text, b'\\', |at| read(text, at));
    // `C:\x64\new` is a path. There only escapes that cannot be chance count.
    let is_literal = strays == 0 && !has_drive(text);
    if !is_literal {
        escapes.retain(|escape| escape.span.len() > SHORT);
    }
    let is_code = |escape: &Escape| matches!(escape.value, Value::Code(_));
    let is_octal = |escape: &Escape| text.as_bytes()[escape.span.start + 1].is_ascii_digit();
    let is_telling = |escape: &Escape| match escape.byte() {
        _ if escape.span.len() == SHORT => false,
        Some(byte) if byte.is_ascii() => is_literal && !is_octal(escape),
        Some(_) => is_literal || (!is_octal(escape) && !has_drive(text)),
        None => false,
    };
    // In `C:\u1234\new`, what looks like a code is a folder named after a user's number.
    let is_folder = |escape: &Escape| {
        let after = &text[escape.span.end..];
        let is_number =
            text[escape.span.start + SHORT..escape.span.end].bytes().all(|byte| byte.is_ascii_digit());
        is_number && has_drive(text) && (after.is_empty() || after.starts_with('\\'))
    };
    if matches!(&escapes[..], [only] if is_folder(only)) {
        return None;
    }
    let layer = if escapes.iter().any(is_code) {
        "\\u escapes"
    } else if has_byte_pair(&escapes) || escapes.iter().any(is_telling) {
        let is_git = escapes.iter().filter(|escape| escape.span.len() > SHORT).all(is_octal);
        if is_git { "octal escapes, as git quotes paths" } else { "\\x escapes" }
    } else if is_literal && hides_escapes(text, &escapes) {
        "doubled backslashes"
    } else {
        return None;
    };
    Some(resolve(layer, text, &escapes, hints))
}

fn read(text: &str, at: usize) -> Option<(usize, Value)> {
    let short = |c: char| Some((SHORT, Value::Text(c.into())));
    match text.as_bytes()[at + 1..] {
        [b'u' | b'x', b'{', ref rest @ ..] => {
            let count = rest.iter().take(9).position(|&byte| byte == b'}')?;
            Some((count + 4, Value::Code(digits(text, at + 3, count, 16)?)))
        }
        [b'u', ..] => Some((6, Value::Code(digits(text, at + 2, 4, 16)?))),
        [b'U', ..] => Some((10, Value::Code(digits(text, at + 2, 8, 16)?))),
        [b'x', ..] => Some((4, Value::Byte(digits(text, at + 2, 2, 16)? as u8))),
        [b'0'..=b'3', ..] => Some((4, Value::Byte(digits(text, at + 1, 3, 8)? as u8))),
        [b'n', ..] => short('\n'),
        [b'r', ..] => short('\r'),
        [b't', ..] => short('\t'),
        // A byte, since it may be the trail byte of a Shift_JIS or Big5 character.
        [b'\\', ..] => Some((SHORT, Value::Byte(b'\\'))),
        [quoted @ (b'"' | b'\'' | b'/'), ..] => short(quoted.into()),
        _ => None,
    }
}

/// Whether the text holds `C:\` followed by something other than a second backslash.
fn has_drive(text: &str) -> bool {
    text.match_indices(":\\").any(|(at, _)| {
        let mut before = text[..at].chars().rev();
        before.next().is_some_and(|c| c.is_ascii_alphabetic())
            && !before.next().is_some_and(char::is_alphanumeric)
            && !text[at + 2..].starts_with('\\')
    })
}

/// Whether halving the backslashes would show escapes, as in `\\u4e2d` from JSON inside JSON.
fn hides_escapes(text: &str, escapes: &[Escape]) -> bool {
    let halves = escapes.iter().filter(|escape| escape.span.len() == SHORT && escape.byte().is_some());
    let inner: Vec<Escape> = halves
        .filter_map(|half| {
            let (len, value) = read(text, half.span.start + 1).filter(|(len, _)| *len > SHORT)?;
            Some(Escape { span: half.span.start..half.span.start + len + 1, value })
        })
        .collect();
    has_byte_pair(&inner) || inner.iter().any(|escape| matches!(escape.value, Value::Code(_)))
}
