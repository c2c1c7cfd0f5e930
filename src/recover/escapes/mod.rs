//! Escape layers: percent-encoding, backslash escapes, HTML entities and the two forms of mail.
//!
//! Each kind finds its escapes and judges whether the text is escaped at all. [`resolve`] then turns
//! them into text, so that every kind treats charsets, surrogates and malformed escapes alike.

mod backslash;
mod encoded_words;
mod entities;
mod percent;
mod quoted_printable;
mod resolve;

use std::ops::Range;

use crate::{codec::Encoding, detect::Hints};

/// Text with one layer of escapes taken off.
#[derive(Default)]
pub(super) struct Peeled {
    /// What the layer is called.
    pub layer: &'static str,
    pub text: String,
    /// The bytes that the escapes stood for. Empty when they named characters.
    pub bytes: Vec<u8>,
    /// How those bytes were read, when any is outside ASCII.
    pub charset: Option<Encoding>,
    /// How sure the charset is; 1 when it was stated or is UTF-8.
    pub confidence: f32,
    /// The runners-up when the charset was a guess.
    pub other_charsets: Vec<(Encoding, f32)>,
    pub remark: Option<&'static str>,
    /// Whether bytes that made no character were left as typed.
    pub has_leftovers: bool,
    /// Whether plus signs have had their turn.
    pub is_of_url: bool,
}

/// One escape as typed, and what it stands for.
struct Escape {
    span: Range<usize>,
    value: Value,
}

enum Value {
    Byte(u8),
    /// A code point, or half a surrogate pair.
    Code(u32),
    Text(String),
}

impl Escape {
    fn byte(&self) -> Option<u8> {
        if let Value::Byte(byte) = self.value { Some(byte) } else { None }
    }
}

/// Takes off the outermost layer, if there is one that is not among the `finished`.
pub(super) fn peel(text: &str, finished: &[&str], hints: &Hints) -> Option<Peeled> {
    // Encoded words go first since they hold `=XX` and `?`, which the other kinds would misread.
    [encoded_words::peel, entities::peel, backslash::peel, percent::peel, quoted_printable::peel]
        .into_iter()
        .find_map(|peel| {
            peel(text, hints).filter(|peeled| peeled.text != text && !finished.contains(&peeled.layer))
        })
}

/// Reads `+` as a space in a query that has no other escape.
///
/// This is apart from [`peel`] because it must not run on a URL that was peeled already: there a `+`
/// came from `%2B` and is meant.
pub(super) use percent::peel_plus_signs;

/// The value of exactly `count` digits at `at`.
fn digits(text: &str, at: usize, count: usize, radix: u32) -> Option<u32> {
    let digits = text.get(at..at + count).filter(|digits| !digits.is_empty())?;
    digits.chars().try_fold(0u32, |value, c| value.checked_mul(radix)?.checked_add(c.to_digit(radix)?))
}

/// Finds the escapes that open with `mark`, and counts the marks that open none.
fn scan(text: &str, mark: u8, read: impl Fn(usize) -> Option<(usize, Value)>) -> (Vec<Escape>, usize) {
    let (mut escapes, mut strays, mut end) = (Vec::new(), 0, 0);
    for at in memchr::memchr_iter(mark, text.as_bytes()) {
        if at < end {
            continue;
        }
        match read(at) {
            Some((len, value)) => {
                escapes.push(Escape { span: at..at + len, value });
                end = at + len;
            }
            None => strays += 1,
        }
    }
    (escapes, strays)
}

/// Whether two numbered bytes touch, which ordinary text hardly ever does by chance.
fn has_byte_pair(escapes: &[Escape]) -> bool {
    let is_numbered = |escape: &Escape| escape.byte().is_some() && escape.span.len() > 2;
    escapes.array_windows().any(|[a, b]| a.span.end == b.span.start && is_numbered(a) && is_numbered(b))
}

/// The characters on either side of `span`.
fn neighbours(text: &str, span: &Range<usize>) -> (Option<char>, Option<char>) {
    (text[..span.start].chars().next_back(), text[span.end..].chars().next())
}
