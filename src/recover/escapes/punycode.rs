//! The `xn--` labels of international domain names (RFC 3492).

use super::{
    escape::{Peeled, Value, scan},
    resolve::resolve,
};
use crate::detect::Hints;

const BASE: u32 = 36;
const LONGEST_LABEL: usize = 63;

pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    let (escapes, _) = scan(text, b'x', |at| {
        let label =
            text[at..].strip_prefix("xn--").filter(|_| !text[..at].ends_with(char::is_alphanumeric))?;
        let len = label
            .bytes()
            .take(LONGEST_LABEL)
            .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
            .count();
        Some(("xn--".len() + len, Value::Text(decode(&label[..len])?)))
    });
    (!escapes.is_empty()).then(|| resolve("Punycode", text, &escapes, hints))
}

/// After the label's ASCII, each number says where to insert which character.
fn decode(label: &str) -> Option<String> {
    let (ascii, numbers) = label.rsplit_once('-').unwrap_or(("", label));
    let (mut text, mut digits): (Vec<char>, _) = (ascii.chars().collect(), numbers.chars().peekable());
    let (mut code, mut place, mut bias) = (0x80u32, 0u32, 72);
    while digits.peek().is_some() {
        let (start, mut weight) = (place, 1u32);
        for step in (1..).map(|count| count * BASE) {
            // The letters come before the digits here.
            let digit = (digits.next()?.to_digit(BASE)? + 26) % BASE;
            place = place.checked_add(digit.checked_mul(weight)?)?;
            let least = step.saturating_sub(bias).clamp(1, 26);
            if digit < least {
                break;
            }
            weight = weight.checked_mul(BASE - least)?;
        }
        let places = text.len() as u32 + 1;
        bias = adapted((place - start) / if start == 0 { 700 } else { 2 }, places);
        code = code.checked_add(place / places)?;
        place %= places;
        text.insert(place as usize, char::from_u32(code).filter(|c| !c.is_control())?);
        place += 1;
    }
    (!numbers.is_empty()).then(|| text.into_iter().collect())
}

fn adapted(delta: u32, places: u32) -> u32 {
    let (mut delta, mut bias) = (delta + delta / places, 0);
    while delta > 455 {
        (delta, bias) = (delta / (BASE - 1), bias + BASE);
    }
    bias + BASE * delta / (delta + 38)
}
