//! Just enough of each programming language to tell code from strings and comments.
//!
//! When in doubt it says prose, since a false alarm costs more than a miss.

use memchr::memmem;

use super::place::Place;
use crate::readers::reader::Syntax;

pub struct Lexer<'a> {
    text: &'a [u8],
    syntax: Syntax,
    /// Everything before this has been read.
    next: usize,
    /// What the latest token was.
    place: Place,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], syntax: Syntax) -> Self {
        let mut lexer = Self { text, syntax, next: 0, place: Place::Output };
        if syntax == Syntax::Php {
            lexer.next = lexer.past(0, b"<?");
        }
        lexer
    }

    /// Offsets must come in rising order.
    pub fn place_at(&mut self, offset: usize) -> Place {
        while self.next <= offset {
            let place = match self.text[self.next..] {
                [quote @ (b'"' | b'\''), ..] => Place::Quoted(quote),
                [b'<', b'<', ..] => Place::Heredoc,
                [b'?', b'>', ..] => Place::Output,
                _ => Place::Prose,
            };
            (self.next, self.place) =
                self.prose_end(self.next).map_or((self.next + 1, Place::Code), |end| (end, place));
        }
        // Their quoting has too many forms to follow, so only indentation is trusted.
        let is_untrusted = self.syntax == Syntax::OtherScript && !self.is_indentation(offset);
        if is_untrusted || (self.syntax == Syntax::JavaScript && self.is_between_tags(offset)) {
            Place::Prose
        } else {
            self.place
        }
    }

    /// Whether this is the text of a JSX element.
    fn is_between_tags(&self, offset: usize) -> bool {
        const REACH: usize = 256;
        let is_syntax = |byte: &&u8| b"<>{}=".contains(byte);
        let mut before = self.text[..offset].iter().rev().take(REACH).skip_while(|byte| !is_syntax(byte));
        let follows_tag = matches!((before.next(), before.next()), (Some(b'>'), Some(last)) if *last != b'=');
        follows_tag && matches!(self.text[offset..].iter().take(REACH).find(is_syntax), Some(b'<' | b'{'))
    }

    fn is_indentation(&self, offset: usize) -> bool {
        const DEEPEST: usize = 128;
        let earlier = self.text[..offset].iter().rev().take(DEEPEST);
        earlier.take_while(|&&byte| !matches!(byte, b'\r' | b'\n')).all(|byte| !byte.is_ascii_graphic())
    }

    /// The end of the string or comment that starts at `at`, if one does.
    fn prose_end(&self, at: usize) -> Option<usize> {
        use Syntax::{
            Braces, C, Css, Docker, Go, Java, JavaScript, Json, Make, OtherScript, Php, PowerShell, Python,
            Rust, Shell, Sql, Table, Toml,
        };
        let starts_word = || at == 0 || self.text[at - 1].is_ascii_whitespace();
        Some(match (self.syntax, &self.text[at..]) {
            // An address in `url(...)`.
            (Css, [b':' | b'(', b'/', b'/', ..]) => self.past(at, b")"),
            (C | Java | JavaScript | Rust | Css | Braces | Go | Php | Json, [b'/', b'/', ..])
            | (Php | Python | OtherScript | PowerShell | Make | Toml, [b'#', ..])
            | (Sql, [b'-', b'-', ..]) => self.line_end(at),
            (Shell | Docker, [b'#', ..]) if starts_word() => self.line_end(at),
            (C | Java | JavaScript | Rust | Css | Braces | Go | Php | Json | Sql, [b'/', b'*', ..]) => {
                self.past(at + 2, b"*/")
            }
            (PowerShell, [b'<', b'#', ..]) => self.past(at, b"#>"),
            (Php, [b'?', b'>', ..]) => self.past(at, b"<?"),
            (OtherScript, [b'=', b'a'..=b'z', ..]) if starts_word() => self.past(at, b"\n=cut"),
            (Sql, rest) if rest.starts_with(b"FROM stdin") => self.past(at, b"\n\\."),
            (Php, [b'<', b'<', b'<', rest @ ..])
            | (Shell | Docker | OtherScript, [b'<', b'<', rest @ ..]) => self.heredoc_end(at, rest)?,
            (JavaScript, [b'/', ..]) if self.expects_value(at) => self.quoted_end(at, b"/", false),
            (Rust, [b'r', b'#' | b'"', ..]) => {
                let hashes = self.text[at + 1..].iter().take_while(|&&byte| byte == b'#').count();
                (self.text.get(at + 1 + hashes) == Some(&b'"')).then_some(())?;
                self.past(at + 2 + hashes, &[b"\"".as_slice(), &self.text[at + 1..=at + hashes]].concat())
            }
            // A lifetime, not a character.
            (Rust, [b'\'', b'a'..=b'z' | b'A'..=b'Z' | b'_', after, ..]) if *after != b'\'' => return None,
            (C, [b'R', b'"', ..]) => self.past(self.past(at, b")"), b"\""),
            (Shell | Make | Docker, [b'\\', b'"' | b'\'', ..]) => at + 2,
            (Python | Toml | Java | Braces | Go, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
                self.quoted_end(at, &self.text[at..at + 3], true)
            }
            (Table, [b'"', ..]) => self.past(at + 1, b"\""),
            (Table, _) => return None,
            (Shell | Toml | PowerShell, [b'\'', ..]) => self.past(at + 1, b"'"),
            (Braces | Go, [b'`', ..]) => self.past(at + 1, b"`"),
            (JavaScript, [b'`', ..]) => self.quoted_end(at, b"`", true),
            (_, [b'"' | b'\'', ..]) => {
                let spans_lines = matches!(self.syntax, Rust | Php | Shell | OtherScript | PowerShell | Sql);
                self.quoted_end(at, &self.text[at..=at], spans_lines)
            }
            _ => return None,
        })
    }

    /// Just past the next `closer` from `at`, or the end of the text.
    fn past(&self, at: usize, closer: &[u8]) -> usize {
        memmem::find(&self.text[at..], closer).map_or(self.text.len(), |found| at + found + closer.len())
    }

    fn line_end(&self, at: usize) -> usize {
        memchr::memchr2(b'\n', b'\r', &self.text[at..]).map_or(self.text.len(), |found| at + found)
    }

    fn quoted_end(&self, at: usize, quote: &[u8], spans_lines: bool) -> usize {
        let mut next = at + quote.len();
        loop {
            next += match self.text.get(next..).unwrap_or_default() {
                [] => return self.text.len(),
                [b'\n' | b'\r', ..] if !spans_lines => return next,
                [b'\\', b'\r', b'\n', ..] => 3,
                [b'\\', ..] => 2,
                rest if rest.starts_with(quote) => return next + quote.len(),
                _ => 1,
            };
        }
    }

    /// `rest` follows the `<<` at `at`.
    fn heredoc_end(&self, at: usize, rest: &[u8]) -> Option<usize> {
        let rest = &rest[rest.iter().take(4).take_while(|byte| b"-~ \"'\\".contains(byte)).count()..];
        let word =
            &rest[..rest.iter().take_while(|&&byte| byte.is_ascii_alphabetic() || byte == b'_').count()];
        let body = (!word.is_empty()).then(|| self.line_end(at))?;
        let closer = memmem::find_iter(&self.text[body..], word)
            .map(|found| body + found)
            .find(|&found| self.is_indentation(found));
        Some(closer.unwrap_or(self.text.len()))
    }

    /// Whether a slash here opens a regular expression and does not divide.
    fn expects_value(&self, at: usize) -> bool {
        let before = self.text[..at].trim_ascii_end();
        before.last().is_none_or(|byte| b"(,=:[!&|?{};".contains(byte)) || before.ends_with(b"return")
    }
}
