//! An escape as typed, and text with a layer of them taken off.

use std::ops::Range;

use crate::codec::{Encoding, shift_out};

/// Text with one layer of escapes taken off.
#[derive(Default)]
pub struct Peeled {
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
pub struct Escape {
    pub span: Range<usize>,
    pub value: Value,
}

pub enum Value {
    Byte(u8),
    /// A code point, or half a surrogate pair.
    Code(u32),
    Text(String),
}

impl Escape {
    pub fn byte(&self) -> Option<u8> {
        if let Value::Byte(byte) = self.value { Some(byte) } else { None }
    }
}

/// Beside escapes that name characters, two digits name one too: `\xe7` and `%E7` are U+00E7.
pub fn widen_bytes(escapes: &mut [Escape]) {
    for escape in escapes {
        if let Value::Byte(byte) = escape.value {
            escape.value = Value::Code(byte.into());
        }
    }
}

/// The value of exactly `count` digits at `at`.
pub fn digits(text: &str, at: usize, count: usize, radix: u32) -> Option<u32> {
    let digits = text.get(at..at + count).filter(|digits| !digits.is_empty())?;
    digits.chars().try_fold(0u32, |value, c| value.checked_mul(radix)?.checked_add(c.to_digit(radix)?))
}

/// Finds the escapes that open with `mark`, and counts the marks that open none.
pub fn scan(text: &str, mark: u8, read: impl Fn(usize) -> Option<(usize, Value)>) -> (Vec<Escape>, usize) {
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
pub fn has_byte_pair(escapes: &[Escape]) -> bool {
    let is_numbered = |escape: &Escape| escape.byte().is_some() && escape.span.len() > 2;
    escapes.array_windows().any(|[a, b]| a.span.end == b.span.start && is_numbered(a) && is_numbered(b))
}

/// Whether an escape is the ESC of a shift out of ASCII, whose other bytes need no escaping.
pub fn opens_shift(text: &str, escape: &Escape) -> bool {
    let shift = escape.byte().into_iter().chain(text[escape.span.end..].bytes().take(2));
    escape.byte().is_some() && shift_out(&shift.collect::<Vec<_>>()).is_some()
}

/// The characters on either side of `span`.
pub fn neighbours(text: &str, span: &Range<usize>) -> (Option<char>, Option<char>) {
    (text[..span.start].chars().next_back(), text[span.end..].chars().next())
}
