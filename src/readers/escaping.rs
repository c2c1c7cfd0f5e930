//! The escapes in a reader's strings, so that a repair can work on their values.

/// Stands for a backslash that is left as it is, so that no repair takes it for half of a character.
const KEPT: char = '\x1F';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escaping {
    /// Prose, where any character may go anywhere.
    None,
    /// Quotes and backslashes have a meaning that is not followed here, so a repair must leave them all in place.
    Opaque,
    /// JSON and Java's `.properties`.
    Unicode,
    MySql,
}

impl Escaping {
    pub fn has_backslashes(self) -> bool {
        matches!(self, Self::Unicode | Self::MySql)
    }

    /// What the backslash at the start of `text` stands for, and the length of its escape.
    pub fn value(self, text: &str) -> (char, usize) {
        match text.as_bytes().get(1) {
            Some(&sign @ (b'\\' | b'"' | b'\'')) => (sign.into(), 2),
            Some(b'n') => ('\n', 2),
            Some(b'r') => ('\r', 2),
            Some(b't') => ('\t', 2),
            Some(b'u') if self == Self::Unicode => {
                let units = (0..2).map_while(|index| code_unit(text.as_bytes().get(6 * index..)?));
                // An escaped BOM was typed on purpose.
                let value = char::decode_utf16(units).next().and_then(Result::ok);
                value.filter(|&c| c != '\u{FEFF}').map_or((KEPT, 1), |c| (c, 6 * c.len_utf16()))
            }
            _ => (KEPT, 1),
        }
    }

    /// Whether a character may be syntax, so that a repair must keep it as it is spelt.
    pub fn is_syntax(self, c: char) -> bool {
        self != Self::None && (matches!(c, '"' | '\'' | '\0'..='\x1F') || (c == '\\' && self == Self::Opaque))
    }

    /// Appends a character that is no syntax. `old` is the spelling that it replaces, whose style it follows.
    pub fn spell(self, c: char, old: &str, out: &mut String) {
        use std::fmt::Write;
        match c {
            '\\' if self.has_backslashes() => out.push_str(r"\\"),
            '\u{80}'.. if self == Self::Unicode && old.is_ascii() => {
                let is_upper = old
                    .split(r"\u")
                    .skip(1)
                    .any(|rest| rest.bytes().take(4).any(|digit| digit.is_ascii_uppercase()));
                for unit in c.encode_utf16(&mut [0; 2]) {
                    _ = if is_upper { write!(out, "\\u{unit:04X}") } else { write!(out, "\\u{unit:04x}") };
                }
            }
            _ => out.push(c),
        }
    }
}

/// The value of the `\uXXXX` at the start of `bytes`.
pub fn code_unit(bytes: &[u8]) -> Option<u16> {
    hex_digits(bytes.strip_prefix(br"\u")?)
}

pub fn hex_digits(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.first_chunk::<4>()?;
    digits.iter().try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)? as u16))
}
