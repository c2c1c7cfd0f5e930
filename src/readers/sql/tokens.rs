//! Cutting SQL into words, strings and signs, as the server does.

use memchr::{memchr2, memmem};

use crate::{
    codec::Encoding,
    readers::databases::SqlDialect,
    span::{Offset, Span},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme {
    /// A keyword, a number or a name, without its backticks.
    Word(Span),
    /// What stands between the quotes, or the rows after `COPY … FROM stdin;`.
    Quoted(Span),
    Sign(u8),
}

#[derive(Clone, Copy)]
pub struct Tokens {
    pub at: Offset,
    pub dialect: SqlDialect,
    /// The connection's encoding, if a character of it may end in a backslash.
    pub double_byte: Option<Encoding>,
}

impl Tokens {
    /// The next token. Comments are passed over, but not `/*!40101 … */`, whose inside is run.
    pub fn next(&mut self, bytes: &[u8]) -> Option<Lexeme> {
        loop {
            let (start, rest) = (self.at, self.at.rest(bytes));
            let until = |closer: &[u8]| {
                memmem::find(&rest[1..], closer).map_or(rest.len(), |at| 1 + at + closer.len())
            };
            let line = || memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let (len, token) = match *rest {
                [] => return None,
                [b' ' | b'\t' | b'\r' | b'\n', ..] => (1, None),
                [quote @ (b'\'' | b'"'), ..] => {
                    let len = self.quoted_len(&rest[1..], quote);
                    (rest.len().min(len + 2), Some(Lexeme::Quoted(Span::at(start + 1, len))))
                }
                [b'`', ..] => {
                    (until(b"`"), Some(Lexeme::Word(Span::at(start + 1, until(b"`").saturating_sub(2)))))
                }
                [b'/', b'*', b'!', ..] | [b'/', b'*', b'M', b'!', ..] => (
                    2 + rest[2..].iter().take_while(|byte| matches!(byte, b'M' | b'!' | b'0'..=b'9')).count(),
                    None,
                ),
                [b'*', b'/', ..] | [0xEF, 0xBB, 0xBF, ..] => (if rest[0] == b'*' { 2 } else { 3 }, None),
                [b'/', b'*', ..] => (until(b"*/"), None),
                [b'-', b'-', ..] => (line(), None),
                [b'#', ..] if self.dialect == SqlDialect::MySql => (line(), None),
                [b's', ..] if rest.starts_with(b"stdin;") => {
                    (until(b"\n\\."), Some(Lexeme::Quoted(Span::at(start, until(b"\n\\.")))))
                }
                [first, ..] if is_in_word(first) => {
                    let len = rest.iter().take_while(|&&byte| is_in_word(byte)).count();
                    (len, Some(Lexeme::Word(Span::at(start, len))))
                }
                [sign, ..] => (1, Some(Lexeme::Sign(sign))),
            };
            self.at += len;
            if token.is_some() {
                return token;
            }
        }
    }

    /// How many bytes lie before the closing quote.
    fn quoted_len(self, rest: &[u8], quote: u8) -> usize {
        let escape = if self.dialect == SqlDialect::MySql { b'\\' } else { quote };
        let mut at = 0;
        while let Some(hit) = rest.get(at..).and_then(|rest| memchr2(quote, escape, rest)).map(|hit| at + hit)
        {
            let is_trail = |encoding: Encoding| {
                encoding.units(&rest[at..=hit]).last().is_some_and(|unit| unit.span.len() > 1)
            };
            at = match rest[hit] {
                b'\\' if self.double_byte.is_some_and(is_trail) => hit + 1,
                b'\\' => hit + 2,
                _ if rest.get(hit + 1) == Some(&quote) => hit + 2,
                _ => return hit,
            };
        }
        rest.len()
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'@' | b'$' | 0x80..)
}
