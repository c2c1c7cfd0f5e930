//! The escapes of string literals: `\uXXXX`, `\UXXXXXXXX`, `\u{X}`, `\xNN`, octal as git writes paths, and RTF's `\'NN`.

use super::{
    escape::{Escape, Peeled, Value, digits, has_byte_pair, scan, widen_bytes},
    resolve::{bytes_of, of_bytes, resolve},
};
use crate::detect::Hints;

/// The length of `\n` and its like.
const SHORT: usize = 2;

/// A whole input that is Python's `b'…'`, or a name as a shell and `ls` quote it: `'caf'$'\351''.txt'`.
pub(super) fn peel_literal(text: &str, hints: &Hints) -> Option<Peeled> {
    let text = text.trim();
    let literal = text.strip_prefix("bytearray(").and_then(|call| call.strip_suffix(')')).unwrap_or(text);
    let python = ['\'', '"'].into_iter().find_map(|quote| {
        let body = literal.strip_prefix('b')?.strip_prefix(quote)?.strip_suffix(quote)?;
        body.match_indices(quote).all(|(at, _)| body[..at].ends_with('\\')).then_some(body)
    });
    let (layer, body) = match python {
        Some(body) => ("a Python literal", body.to_owned()),
        None if text.starts_with(['\'', '$'])
            && text.ends_with('\'')
            && text.contains("$'\\")
            && !text.contains("' '") =>
        {
            ("a shell's quoting", text.replace("$'", "").replace('\'', ""))
        }
        None => return None,
    };
    let (escapes, _) = scan(&body, b'\\', |at| read(&body, at));
    let is_wide = body.contains(r"\x00") || body.starts_with(r"\xff\xfe") || body.starts_with(r"\xfe\xff");
    let wide = is_wide.then(|| of_bytes(layer, bytes_of(&body, &escapes), hints)).flatten();
    wide.or_else(|| Some(resolve(layer, &body, &escapes, hints)))
}

/// Whether text whose escapes have been taken off still has half of a surrogate pair.
pub(in crate::recover) fn has_lone_surrogate(text: &str) -> bool {
    scan(text, b'\\', |at| read(text, at))
        .0
        .iter()
        .any(|escape| matches!(escape.value, Value::Code(0xD800..=0xDFFF)))
}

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
    let layer = if restore_smuggled_bytes(&mut escapes) {
        "Python's surrogate escapes"
    } else if escapes.iter().any(is_code) {
        widen_bytes(&mut escapes);
        "\\u escapes"
    } else if has_byte_pair(&escapes) || escapes.iter().any(is_telling) {
        let is_git = escapes.iter().filter(|escape| escape.span.len() > SHORT).all(is_octal);
        match (is_git, text.contains("\\x")) {
            (true, _) => "octal escapes, as git quotes paths",
            (_, true) => "\\x escapes",
            _ => "RTF escapes",
        }
    } else if is_literal && hides_escapes(text, &escapes) {
        "doubled backslashes"
    } else {
        return None;
    };
    Some(resolve(layer, text, &escapes, hints))
}

/// Python's `surrogateescape` hides a byte XX that it cannot read in `\udcXX`. Says whether there was one.
fn restore_smuggled_bytes(escapes: &mut [Escape]) -> bool {
    let (mut high_end, mut any) = (None, false);
    for escape in escapes {
        match escape.value {
            Value::Code(0xD800..=0xDBFF) => high_end = Some(escape.span.end),
            Value::Code(code @ 0xDC80..=0xDCFF) if high_end != Some(escape.span.start) => {
                (escape.value, any) = (Value::Byte(code as u8), true);
            }
            _ => {}
        }
    }
    any
}

fn read(text: &str, at: usize) -> Option<(usize, Value)> {
    // Bytes, since one may be half of a character, as the backslash is in Shift_JIS and Big5.
    let short = |byte| Some((SHORT, Value::Byte(byte)));
    match text.as_bytes()[at + 1..] {
        [b'u' | b'x', b'{', ref rest @ ..] => {
            let count = rest.iter().take(9).position(|&byte| byte == b'}')?;
            Some((count + 4, Value::Code(digits(text, at + 3, count, 16)?)))
        }
        [b'u', ..] => Some((6, Value::Code(digits(text, at + 2, 4, 16)?))),
        [b'U', ..] => Some((10, Value::Code(digits(text, at + 2, 8, 16)?))),
        [b'x', ..] => Some((4, Value::Byte(digits(text, at + 2, 2, 16)? as u8))),
        [b'\'', b'8' | b'9' | b'a'..=b'f', ..]
            if is_rtf(text)
                && let Some(byte) = digits(text, at + 2, 2, 16) =>
        {
            Some((4, Value::Byte(byte as u8)))
        }
        [b'0', ref rest @ ..] if !rest.first().is_some_and(u8::is_ascii_digit) => short(0),
        [b'0'..=b'3', ..] => Some((4, Value::Byte(digits(text, at + 1, 3, 8)? as u8))),
        [quoted @ (b'\\' | b'"' | b'\'' | b'/'), ..] => short(quoted),
        // `dir\bin` is a path.
        [b'a' | b'b' | b'e' | b'v', b'a'..=b'z', ..] => None,
        [b'e', ..] => short(0x1B),
        // In the order of their codes, from 7 on.
        [letter, ..] => short(7 + b"abtnvfr".iter().position(|&known| known == letter)? as u8),
        _ => None,
    }
}

/// Whether every `\'` is followed by a byte, which the quotes in `\'ab\'` are not.
fn is_rtf(text: &str) -> bool {
    text.match_indices("\\'").take(8).all(|(at, _)| digits(text, at + 2, 2, 16).is_some())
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
    let halves = escapes.iter().filter(|escape| escape.span.len() == SHORT && escape.byte() == Some(b'\\'));
    let inner: Vec<Escape> = halves
        .filter_map(|half| {
            let (len, value) = read(text, half.span.start + 1).filter(|(len, _)| *len > SHORT)?;
            Some(Escape { span: half.span.start..half.span.start + len + 1, value })
        })
        .collect();
    has_byte_pair(&inner) || inner.iter().any(|escape| matches!(escape.value, Value::Code(_)))
}
