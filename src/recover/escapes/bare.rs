//! A whole input that spells bytes, in base64, in hex or as a list of numbers. It is read only if they are plainly text.

use base64::Engine;

use super::{encoded_words::BASE64, escape::Peeled, resolve::of_bytes};
use crate::{codec::Encoding, detect::Hints, recover::judge::plausibility, typed::parse_hex, unicode::Look};

/// What a random byte costs, in nats.
const RANDOM_BYTE: f32 = 5.55;
/// How much likelier than random bytes the text must be, in nats. Hashes and keys far outnumber spelt texts.
const MARGIN: f32 = 10.0;
/// The same where the spelling says that it is bytes, as `C3 A9` and `w6k=` do.
const MARGIN_IF_MARKED: f32 = 4.0;

/// What it is worth to be the best of all legacy encodings.
const CHOICE_OF_ENCODING: f32 = 5.0;

pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    // LDIF, HTTP's basic authentication, and a data URL.
    let start = [":: ", "Basic ", ";base64,"].iter().find_map(|mark| Some(text.find(mark)? + mark.len()));
    let (label, spelling) = text.split_at(start.unwrap_or(0));
    let spelling = Some(spelling.trim()).filter(|spelling| spelling.is_ascii())?;
    let readings =
        [("a list of numbers", numbers(spelling)), ("hex", hex(spelling)), ("base64", base64(spelling))];
    let peeled = readings.into_iter().find_map(|(layer, bytes)| {
        let bytes = bytes.filter(|bytes| bytes.len() > 1)?;
        of_bytes(layer, bytes, hints).filter(|peeled| is_plainly_text(peeled, spelling, hints))
    })?;
    Some(Peeled { text: format!("{label}{}", peeled.text), ..peeled })
}

fn is_plainly_text(Peeled { text, bytes, charset, .. }: &Peeled, spelling: &str, hints: &Hints) -> bool {
    if text
        .contains(|c: char| matches!(Look::of(c), Look::Control | Look::Unknown) && !c.is_ascii_whitespace())
    {
        return false;
    }
    // Chance seldom gives printable ASCII or valid UTF-8, even where they are no words. Decimal digits often do.
    let has_letters = spelling.contains(|c: char| c.is_ascii_alphabetic());
    let rarity = |c: char| match c {
        ..='\x7F' if has_letters => 0.8,
        ..='\x7F' => 0.3,
        ..='ÿ' => 5.0,
        _ => 1.7 * c.len_utf8() as f32,
    };
    let is_utf8 = charset.is_none_or(|charset| charset == Encoding::UTF_8);
    let by_form: f32 = text.chars().filter(|_| is_utf8).map(rarity).sum();
    let as_text = plausibility(text, hints);
    let evidence = (as_text + RANDOM_BYTE * bytes.len() as f32).max(by_form);
    let is_marked = (spelling.starts_with("0x") && (bytes.len() > 2 || (is_utf8 && !text.is_ascii())))
        || spelling.contains([' ', ',', '=', '\\', '\'']);
    if is_marked && (has_letters || !text.is_ascii()) {
        evidence >= MARGIN_IF_MARKED
    } else {
        // A few signs, such as the `" (1` of 22202831, are no text.
        let is_words =
            bytes.len() >= 8 || !text.contains(|c: char| c.is_ascii_punctuation() || c.is_control());
        is_words
            && evidence >= MARGIN + if is_utf8 { 0.0 } else { CHOICE_OF_ENCODING }
            && (as_text > plausibility(spelling, hints) || by_form >= 1.5 * MARGIN)
    }
}

/// `[228, 184, 173]`, or Java's signed `[-28, -72, -83]`.
fn numbers(text: &str) -> Option<Vec<u8>> {
    let list = text.strip_prefix(['[', '{'])?.strip_suffix([']', '}'])?;
    let numbers = list.split([',', ' ', '\r', '\n']).filter(|number| !number.is_empty());
    numbers.map(|number| number.parse().or_else(|_| number.parse().map(i8::cast_unsigned)).ok()).collect()
}

/// As `--hex` takes it, or inside SQL's `X'…'`, Node's `<Buffer …>` or brackets.
fn hex(text: &str) -> Option<Vec<u8>> {
    let wrappers = [("X'", "'"), ("x'", "'"), ("<Buffer ", ">"), ("[", "]"), ("{", "}")];
    let inner = wrappers.iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    // One `\x` before them all is PostgreSQL's bytea. One before each is a string's escapes.
    parse_hex(inner.unwrap_or(text))
        .ok()
        .filter(|bytes| text.matches("\\x").count() <= usize::from(bytes.len() > 2))
}

fn base64(text: &str) -> Option<Vec<u8>> {
    let digits: String = text.lines().map(str::trim).collect();
    BASE64.decode(digits.replace('-', "+").replace('_', "/")).ok()
}
