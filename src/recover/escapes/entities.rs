//! HTML character references: `&eacute;`, `&#233;` and `&#xE9;`.

use super::{
    escape::{Peeled, Value, digits, scan},
    resolve::resolve,
};
use crate::detect::Hints;

/// `&CounterClockwiseContourIntegral;`
const LONGEST: usize = 33;

pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    let (escapes, _) = scan(text, b'&', |at| read(&text[at..]));
    (!escapes.is_empty()).then(|| resolve("HTML entities", text, &escapes, hints))
}

/// The semicolon is required, or `?a=1&copy=2` would gain a ©.
fn read(text: &str) -> Option<(usize, Value)> {
    let len = text.bytes().take(LONGEST).position(|byte| byte == b';')? + 1;
    let (typed, name) = (&text[..len], &text[1..len - 1]);
    let code = match name.as_bytes() {
        [b'#', b'x' | b'X', hex @ ..] => digits(name, 2, hex.len(), 16)?,
        [b'#', decimal @ ..] => digits(name, 1, decimal.len(), 10)?,
        letters if letters.iter().all(u8::is_ascii_alphanumeric) => {
            let value = htmlize::unescape_attribute(typed);
            return (value != typed).then(|| (len, Value::Text(value.into_owned())));
        }
        _ => return None,
    };
    match code {
        0 => None,
        // Browsers read these as windows-1252.
        0x80..=0x9F => Some((len, Value::Text(htmlize::unescape(typed).into_owned()))),
        _ => Some((len, Value::Code(code))),
    }
}
