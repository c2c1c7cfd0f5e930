//! Just enough of each programming language to tell code from strings and comments.
//!
//! When in doubt it says prose, since a false alarm costs more than a miss.

use memchr::{memchr_iter, memchr2, memmem};

use super::{
    json, line,
    openers::{Open, Quotes, first_bytes, is_escaped_quote, opened, stops, until},
    place::Place,
};
use crate::readers::reader::Syntax;

/// Deeper constructs are not followed.
const DEEPEST: usize = 64;

/// The end of a token, and what it is.
type PlacedToken = (usize, Place);

pub struct Lexer<'a> {
    text: &'a [u8],
    syntax: Syntax,
    /// The latest token. Everything before its end has been read.
    latest: PlacedToken,
    /// The rest of a string in false quotes, last token first.
    queued: Vec<PlacedToken>,
    /// Where the latest token that is no comment or blank ends.
    solid_end: usize,
    /// The innermost is last.
    open: Vec<Open>,
    /// Whether sound JSON is passed over as one token of prose.
    skims: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], syntax: Syntax) -> Self {
        let outermost = match syntax {
            Syntax::Php => Some(until(b"<?", Place::Output)),
            Syntax::Markup => Some(Open::Children),
            _ => None,
        };
        Self::resume(text, syntax, outermost.into_iter().collect())
    }

    /// For text that follows some whose lexer has [finished](Self::finish).
    pub(super) fn resume(text: &'a [u8], syntax: Syntax, open: Vec<Open>) -> Self {
        Self { text, syntax, latest: (0, Place::Code), queued: Vec::new(), solid_end: 0, open, skims: false }
    }

    /// For a caller that asks only about what is not ASCII.
    pub(super) fn skimming(self) -> Self {
        Self { skims: self.syntax == Syntax::Json, ..self }
    }

    /// What is still open at the end of the text.
    pub(super) fn finish(mut self) -> Vec<Open> {
        if let Some(last) = self.text.len().checked_sub(1) {
            self.token_at(last);
        }
        self.open
    }

    /// Offsets must come in rising order.
    pub fn place_at(&mut self, offset: usize) -> Place {
        self.token_at(offset).1
    }

    /// The end of the token that holds `offset`, and what it is.
    pub(super) fn token_at(&mut self, offset: usize) -> PlacedToken {
        while self.latest.0 <= offset && self.latest.0 < self.text.len() {
            let start = self.latest.0;
            self.latest = self.queued.pop().unwrap_or_else(|| self.token(start));
            let solid = self.text[start..self.latest.0].trim_ascii_end();
            if self.latest.1 != Place::Prose && !solid.is_empty() {
                self.solid_end = start + solid.len();
            }
        }
        self.latest
    }

    /// The token that starts at `at`, or the rest of one that has begun.
    fn token(&mut self, at: usize) -> PlacedToken {
        let rest = &self.text[at..];
        let (len, place) = match self.open.last() {
            None if self.skims
                && let len @ 1.. = json::sound_len(rest) =>
            {
                return (at + len, Place::Prose);
            }
            None | Some(Open::Code(_) | Open::Tag) => return self.code(at),
            Some(&Open::String(quotes)) => return self.string(at, quotes),
            Some(Open::Children) => return self.children(at),
            Some(Open::NestingComment) => return self.nesting_comment(at),
            Some(Open::Regex) => (regex_len(rest), Place::Quoted(b'/')),
            Some(Open::Line) => {
                let len = memchr2(b'\n', b'\r', rest);
                let is_php = self.syntax == Syntax::Php;
                let tag = is_php.then(|| memmem::find(&rest[..len.unwrap_or(rest.len())], b"?>")).flatten();
                (tag.or(len), Place::Prose)
            }
            Some(Open::Until(closer, place)) => {
                let mut ends = memchr_iter(closer[closer.len() - 1], rest).map(|last| last + 1);
                (ends.find(|&len| rest[..len].ends_with(closer)), *place)
            }
            Some(Open::Lines(closer, place)) => (
                memmem::find_iter(rest, closer).find(|&len| line::is_indentation(self.text, at + len)),
                *place,
            ),
        };
        (len.map_or(self.text.len(), |len| self.close(at + len)), place)
    }

    fn close(&mut self, end: usize) -> usize {
        self.open.pop();
        end
    }

    fn push(&mut self, open: Open) {
        self.open.truncate(DEEPEST);
        self.open.push(open);
    }

    fn code(&mut self, at: usize) -> PlacedToken {
        let stops = first_bytes(self.syntax);
        let rest = &self.text[at..];
        let plain = if self.open.is_empty() {
            rest.iter().position(|&byte| stops[usize::from(byte)])
        } else {
            rest.iter().position(|&byte| stops[usize::from(byte)] || b"(){}>".contains(&byte))
        };
        if plain != Some(0) {
            return (at + plain.unwrap_or(rest.len()), Place::Code);
        }
        let is_in_tag = matches!(self.open.last(), Some(Open::Tag));
        match (self.open.last(), rest[0]) {
            (_, 0x80..) => return self.false_string(at).unwrap_or((at + 1, Place::Code)),
            (Some(&Open::Code(closer)), byte) if byte == closer => _ = self.open.pop(),
            (Some(Open::Code(b')')), b'(') => self.push(Open::Code(b')')),
            (Some(Open::Code(b'}') | Open::Tag), b'{') if self.syntax != Syntax::Markup => {
                self.push(Open::Code(b'}'));
            }
            // The types in `<List<Row> />`.
            (Some(Open::Tag | Open::Code(b'>')), b'<') if self.syntax == Syntax::JavaScript => {
                self.push(Open::Code(b'>'));
            }
            (Some(Open::Tag), b'>') => {
                self.open.pop();
                if self.syntax != Syntax::Markup && !self.text[..at].ends_with(b"/") {
                    self.push(Open::Children);
                }
            }
            (_, quote @ (b'"' | b'\'')) if is_in_tag => {
                self.push(until(&[quote], Place::Quoted(quote)));
                return self.token(at + 1);
            }
            _ if is_escaped_quote(rest, self.syntax) => return (at + 2, Place::Quoted(rest[1])),
            _ if let Some((open, len)) =
                opened(self.text, at, self.syntax, || !is_in_tag && self.expects_value()) =>
            {
                self.push(open);
                return self.token(at + len);
            }
            _ => {}
        }
        (at + 1, Place::Code)
    }

    /// A string in false quotes, such as `“a”`, is followed as the string that it was meant to be.
    fn false_string(&mut self, at: usize) -> Option<PlacedToken> {
        let (quote, len) = line::false_quote(&self.text[at..])?;
        let previous = self.text[..at].last();
        let opens = match self.syntax {
            Syntax::Markup => previous == Some(&b'='),
            syntax if syntax.is_commands() => {
                let is_option = |word: &[u8]| word.is_empty() || word.starts_with(b"-");
                (previous.is_none_or(|byte| b" \t\n\r=([,".contains(byte))
                    || self.text[..at].ends_with("，".as_bytes()))
                    && line::message(self.text, at)
                        .is_none_or(|words| words.split(|&byte| byte == b' ').all(is_option))
            }
            _ => true,
        };
        let mate = line::mate(self.text, at + len, quote).filter(|_| opens)?;
        let end = line::false_quote(&self.text[mate..]).map(|(_, len)| (mate + len, Place::FalseQuote));
        self.queued.extend([end.unwrap_or((mate + 1, Place::Quoted(quote))), (mate, Place::Quoted(quote))]);
        // The JSON in `curl -d ‘{“a”: 1}’` has suffered the same.
        for inner in (at + len..mate).rev().filter(|_| quote == b'\'' && self.text[at + len] == b'{') {
            if let Some((b'"', len)) = line::false_quote(&self.text[inner..]) {
                self.queued.extend([(inner + len, Place::FalseQuote), (inner, Place::Quoted(quote))]);
            }
        }
        Some((at + len, Place::FalseQuote))
    }

    fn string(&mut self, body: usize, quotes: Quotes) -> PlacedToken {
        const STOPS: [bool; 256] = stops(b"\"'`\\\n\r${#");
        let Quotes { quote, is_triple, spans_lines, escape, is_format } = quotes;
        let (text, place, mut at) = (self.text, Place::Quoted(quote), body);
        let holds_code =
            quote != b'\'' && matches!(self.syntax, Syntax::Braces | Syntax::Php | Syntax::OtherScript);
        while let Some(len) =
            text.get(at..).and_then(|rest| rest.iter().position(|&byte| STOPS[usize::from(byte)]))
        {
            at += len;
            let rest = &text[at..];
            let past_brackets = |skip: usize, open, close| {
                line::bracketed_len(&rest[skip..], open, close).map_or(2, |len| skip + len)
            };
            at += match *rest {
                [first, ..] if first == quote && !is_triple => return (self.close(at + 1), place),
                _ if is_triple && rest.starts_with(&[quote; 3]) => return (self.close(at + 3), place),
                [b'\n' | b'\r', ..] if !spans_lines => return (self.close(at), place),
                [b'\\', b'(', ..] if self.syntax == Syntax::Braces => past_brackets(1, b'(', b')'),
                [first, b'\r', b'\n', ..] if Some(first) == escape => 3,
                [first, ..] if Some(first) == escape => 2,
                [b'$', bracket @ (b'{' | b'('), ..]
                    if let Some(closer) = self.substitution(quote, bracket) =>
                {
                    self.push(Open::Code(closer));
                    return (at + 2, place);
                }
                // Elsewhere the code in a string is short, and is passed over with the strings that it holds.
                [b'$' | b'#', b'{', ..] if holds_code => past_brackets(1, b'{', b'}'),
                [b'{', b'{', ..] => 2,
                [b'{', _, ..] if is_format => past_brackets(0, b'{', b'}'),
                [0x80..=0xFF, ..]
                    if !is_triple
                        && let Some((_, len)) = line::false_quote(rest).filter(|it| it.0 == quote)
                        && text[..body].ends_with(&[quote])
                        && line::ends_string(text, body, at, quote, len) =>
                {
                    self.queued.push((at + len, Place::FalseQuote));
                    return (self.close(at), place);
                }
                _ => 1,
            };
        }
        (text.len(), place)
    }

    /// The closer of the code that `$` and this bracket start inside a string, if they do.
    fn substitution(&self, quote: u8, bracket: u8) -> Option<u8> {
        match (self.syntax, quote, bracket) {
            (Syntax::JavaScript | Syntax::TypeScript, b'`', b'{') => Some(b'}'),
            (Syntax::Shell | Syntax::PowerShell, b'"', b'(') => Some(b')'),
            _ => None,
        }
    }

    fn nesting_comment(&mut self, at: usize) -> PlacedToken {
        let rest = &self.text[at..];
        for slash in memchr_iter(b'/', rest) {
            if rest[..slash].ends_with(b"*") {
                return (self.close(at + slash + 1), Place::Prose);
            } else if rest[slash..].starts_with(b"/*") {
                self.push(Open::NestingComment);
                return (at + slash + 2, Place::Prose);
            }
        }
        (self.text.len(), Place::Prose)
    }

    /// The text of an element, with the sign that ends it.
    fn children(&mut self, at: usize) -> PlacedToken {
        let is_jsx = self.syntax != Syntax::Markup;
        let found = memchr2(b'<', if is_jsx { b'{' } else { b'<' }, &self.text[at..]);
        let Some(sign) = found.map(|len| at + len) else { return (self.text.len(), Place::Prose) };
        let rest = &self.text[sign..];
        match rest {
            [b'{', ..] => {
                self.push(Open::Code(b'}'));
                self.solid_end = sign + 1;
            }
            [_, b'/', ..] if is_jsx => {
                self.open.pop();
                self.push(until(b">", Place::Prose));
            }
            [_, b'!', b'-', b'-', ..] => self.push(until(b"-->", Place::Prose)),
            [_, b'!', b'[', ..] => self.push(until(b"]]>", Place::Prose)),
            _ if !is_jsx && rest.starts_with(b"<script") => self.push(until(b"</script", Place::Prose)),
            [_, first, ..] if is_jsx || first.is_ascii_alphabetic() || *first == b'?' => self.push(Open::Tag),
            _ => {}
        }
        (sign + 1, Place::Prose)
    }

    /// Whether a value comes next, so that a `/` opens a regular expression and does not divide.
    fn expects_value(&self) -> bool {
        let before = &self.text[..self.solid_end];
        let keywords = ["return", "typeof", "case", "default", "yield", "split", "when", "if", "unless"];
        let is_keyword = |word: &&str| {
            before
                .strip_suffix(word.as_bytes())
                .is_some_and(|rest| !rest.last().is_some_and(u8::is_ascii_alphanumeric))
        };
        match before {
            [.., b'+', b'+'] | [.., b'-', b'-'] => false,
            [.., last] => b"(,=:[!&|?{};+-*%<>~^".contains(last) || keywords.iter().any(is_keyword),
            [] => true,
        }
    }
}

/// The length of the rest of a regular expression, in which `[/]` ends nothing. Its line's end does.
fn regex_len(rest: &[u8]) -> Option<usize> {
    let (mut at, mut is_in_class) = (0, false);
    loop {
        match rest.get(at)? {
            b'\n' | b'\r' => return Some(at),
            b'/' if !is_in_class => return Some(at + 1),
            b'\\' => at += 1,
            bracket @ (b'[' | b']') => is_in_class = *bracket == b'[',
            _ => {}
        }
        at += 1;
    }
}
