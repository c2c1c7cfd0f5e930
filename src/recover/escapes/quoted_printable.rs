//! Quoted-printable mail bodies: `=XX` bytes and soft line breaks.

use super::{
    escape::{Escape, Peeled, Value, digits, has_byte_pair, neighbours, opens_shift, scan},
    resolve::resolve,
};
use crate::{detect::Hints, recover::judge::plausibility};

const LAYER: &str = "quoted-printable";

fn escapes(text: &str) -> (Vec<Escape>, usize) {
    scan(text, b'=', |at| {
        // Transport may pad a line with blanks.
        let after = text[at + 1..].trim_start_matches([' ', '\t']);
        match after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n')) {
            Some(rest) => Some((text.len() - rest.len() - at, Value::Text(String::new()))),
            None => Some((3, Value::Byte(digits(text, at + 1, 2, 16)? as u8))),
        }
    })
}

/// Seven-bit Japanese, which needs no escape but `=1B`, and is full of `%` and `&`.
pub(super) fn peel_shifted(text: &str, hints: &Hints) -> Option<Peeled> {
    let (escapes, _) = escapes(text);
    escapes.iter().any(|escape| opens_shift(text, escape)).then(|| resolve_unbroken(text, escapes, hints))
}

pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    let (escapes, strays) = escapes(text);
    let is_high = |escape: &Escape| escape.byte().is_some_and(|byte| !byte.is_ascii());
    let is_upper_case = |escape: &Escape| !text[escape.span.clone()].bytes().any(|b| b.is_ascii_lowercase());
    // An encoder escapes every equals sign, so a bare one tells against all but the plainest evidence.
    let is_strict = strays == 0 && escapes.iter().all(is_upper_case);
    let is_sure = (has_byte_pair(&escapes) && (is_strict || escapes.iter().any(is_high)))
        || (is_strict && escapes.iter().any(|escape| is_telling(text, escape)));
    if !(is_sure || (is_strict && escapes.iter().any(is_high))) {
        return None;
    }
    let peeled = resolve_unbroken(text, escapes, hints);
    // `caf=E9` or `key=F1`? An escaped letter completes a word; a value does not.
    let without = || peeled.text.chars().filter(char::is_ascii).collect::<String>();
    (is_sure
        || (!has_long_value(text) && plausibility(&peeled.text, hints) > plausibility(&without(), hints)))
    .then_some(peeled)
}

/// Drops soft line breaks first, since one may fall inside a character.
fn resolve_unbroken(text: &str, escapes: Vec<Escape>, hints: &Hints) -> Peeled {
    let (mut unbroken, mut bytes, mut end) = (String::new(), Vec::new(), 0);
    for mut escape in escapes {
        unbroken += &text[end..escape.span.start];
        end = escape.span.end;
        if escape.byte().is_some() {
            let typed = &text[escape.span.clone()];
            escape.span = unbroken.len()..unbroken.len() + typed.len();
            unbroken += typed;
            bytes.push(escape);
        }
    }
    unbroken += &text[end..];
    resolve(LAYER, &unbroken, &bytes, hints)
}

/// Whether an escape that stands alone could hardly be an assignment.
fn is_telling(text: &str, escape: &Escape) -> bool {
    let (before, after) = neighbours(text, &escape.span);
    let is_lower = |c: Option<char>| c.is_some_and(|c| c.is_ascii_lowercase());
    match escape.byte() {
        Some(b'=') => {
            after.is_some_and(|c| !c.is_whitespace() && !c.is_ascii_hexdigit()) || before == Some(' ')
        }
        Some(b' ') => is_lower(after) && is_lower(before) && !text.contains(' '),
        Some(byte) => byte >= 0xC0 && after.is_some_and(|c| matches!(c, 'g'..='z')),
        // A soft break in running text, not the padding of a line of base64.
        None => {
            let line = text[..escape.span.start].rsplit('\n').next().unwrap_or_default();
            after.is_some() && line.len() >= 60 && line.contains(' ')
                || (is_lower(before) && is_lower(after) && line.contains(' '))
        }
    }
}

/// Whether digits run on after an escape, as in `color=FF8800`.
fn has_long_value(text: &str) -> bool {
    text.split('=').skip(1).any(|value| value.as_bytes().get(2).is_some_and(u8::is_ascii_digit))
}
