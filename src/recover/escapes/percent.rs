//! Percent-encoding: `%XX` bytes, JavaScript's `%uXXXX`, and `+` in a query.

use super::{
    escape::{Escape, Peeled, Value, digits, has_byte_pair, neighbours, opens_shift, scan, widen_bytes},
    resolve::resolve,
};
use crate::detect::Hints;

pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    let (mut escapes, _) = scan(text, b'%', |at| match text.as_bytes().get(at + 1)? {
        b'u' => Some((6, Value::Code(digits(text, at + 2, 4, 16)?))),
        _ => Some((3, Value::Byte(digits(text, at + 1, 2, 16)? as u8))),
    });
    let is_doubtful = || escapes.iter().any(|escape| is_padded_format(text, escape));
    if !has_byte_pair(&escapes) && (is_doubtful() || !escapes.iter().any(|escape| is_telling(text, escape))) {
        return None;
    }
    let from_escape_function = escapes.iter().any(|escape| matches!(escape.value, Value::Code(_)));
    if from_escape_function {
        widen_bytes(&mut escapes);
    }
    escapes.extend(plus_signs(text, true));
    escapes.sort_by_key(|escape| escape.span.start);
    let layer = if from_escape_function { "JavaScript %u escapes" } else { "percent-encoding" };
    Some(Peeled { is_of_url: true, ..resolve(layer, text, &escapes, hints) })
}

pub(in crate::recover) fn peel_plus_signs(text: &str, hints: &Hints) -> Option<Peeled> {
    let escapes = plus_signs(text, false);
    (!escapes.is_empty())
        .then(|| Peeled { is_of_url: true, ..resolve("+ for a space in a query", text, &escapes, hints) })
}

/// `%02d` and `%04x`, which would be control characters. Beside them, `%20s` is a format too.
fn is_padded_format(text: &str, escape: &Escape) -> bool {
    matches!(escape.byte(), Some(1..=8))
        && text[escape.span.end..].starts_with(['d', 'i', 'u', 'x', 'X', 'l'])
}

/// Whether an escape that stands alone shows the text to be percent-encoded.
fn is_telling(text: &str, escape: &Escape) -> bool {
    let Some(byte) = escape.byte() else { return true };
    let typed = &text[escape.span.clone()];
    let (before, after) = neighbours(text, &escape.span);
    let is_lower_case = typed.bytes().any(|digit| digit.is_ascii_lowercase());
    let in_word = before.is_some_and(char::is_alphabetic) || after.is_some_and(char::is_alphanumeric);

    // `%CD%`, `%DATE%`
    let name = &text[escape.span.start + 1..];
    let past_name = name.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    let is_variable = name.len() - past_name.len() >= 2
        && past_name.starts_with('%')
        && digits(past_name, 1, 2, 16).is_none();
    // `%5d`, `%2f`
    let is_format = byte.is_ascii() && is_lower_case && !in_word && before != Some('=');
    // `100%effective`, `7%20`
    let is_arithmetic = before.is_some_and(|c| c.is_ascii_digit())
        && if byte.is_ascii() {
            after.is_none_or(char::is_whitespace) && byte != b'%'
        } else {
            is_lower_case
        };
    // Encoders leave letters and digits alone, and `%02x` is a format.
    let is_needed = !byte.is_ascii_alphanumeric() && (byte >= b' ' || b"\t\n\r".contains(&byte));
    opens_shift(text, escape) || is_needed && !is_variable && !is_format && !is_arithmetic
}

/// Each `+` in a query: after a `?`, or in `key=value&key=value` when the text is known to be encoded.
fn plus_signs(text: &str, is_encoded: bool) -> Vec<Escape> {
    let mut escapes = Vec::new();
    let mut start = 0;
    for word in text.split_inclusive(|c: char| c.is_whitespace() || matches!(c, '"' | '<' | '>')) {
        let address = word.split('#').next().unwrap_or(word);
        let query = match address.find('?') {
            // In mail addresses a plus sign is itself (RFC 6068).
            _ if address.starts_with("mailto:") => None,
            Some(mark)
                if is_encoded || (address[..mark].contains('/') && opens_field(&address[mark + 1..])) =>
            {
                Some(mark)
            }
            None if is_encoded && address.contains('%') && opens_field(address) => Some(0),
            _ => None,
        };
        if let Some(query) = query {
            escapes.extend(address[query..].match_indices('+').map(|(at, _)| Escape {
                span: start + query + at..start + query + at + 1,
                value: Value::Byte(b' '),
            }));
        }
        start += word.len();
    }
    escapes
}

fn opens_field(text: &str) -> bool {
    text.split_once('=').is_some_and(|(key, _)| {
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-.[]%".contains(c))
    })
}
