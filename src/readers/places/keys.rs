//! Files that are lines of keys and values, where a value may be a sentence.

use std::ops::Range;

use super::{code::Lexer, place::Place};
use crate::{
    readers::reader::Syntax,
    unicode::{is_invisible, passes_for},
};

/// The YAML keys under which CI services and containers take commands.
const COMMAND_KEYS: [&str; 8] =
    ["run", "script", "before_script", "after_script", "command", "commands", "entrypoint", "args"];

/// How a value is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ValueKind {
    #[default]
    Sentence,
    Token,
    Command,
    /// In quotes or brackets, which are syntax.
    Delimited,
}

/// The YAML value that deeper lines continue, and the indentation of its key.
#[derive(Clone, Copy, Debug)]
pub struct Continued(usize, ValueKind);

/// A line, and where its parts are in the text.
#[derive(Default)]
struct KeyLine {
    /// Indentation, key and separator end here.
    code_end: usize,
    /// Without the invisible characters at its ends.
    value: Range<usize>,
    /// The length of a comment after the value.
    comment_len: usize,
    kind: ValueKind,
}

pub struct KeyLexer<'a> {
    text: &'a str,
    syntax: Syntax,
    line: KeyLine,
    /// Where the next line starts.
    next: usize,
    /// Reads a value that has a syntax of its own.
    inner: Option<Lexer<'a>>,
    continued: Option<Continued>,
}

impl<'a> KeyLexer<'a> {
    pub fn resume(text: &'a str, syntax: Syntax, continued: Option<Continued>) -> Self {
        Self { text, syntax, line: KeyLine::default(), next: 0, inner: None, continued }
    }

    pub fn finish(mut self) -> Option<Continued> {
        while self.syntax == Syntax::Yaml && self.next < self.text.len() {
            self.read_line();
        }
        self.continued
    }

    /// The end of the part of a line that holds `offset`, and what it is. Offsets must come in rising order.
    pub fn token_at(&mut self, offset: usize) -> (usize, Place) {
        while self.next <= offset {
            self.read_line();
        }
        let KeyLine { code_end, ref value, comment_len, kind } = self.line;
        let (syntax, bare) = match kind {
            _ if offset < code_end => return (code_end, Place::Code),
            _ if offset + comment_len + 1 >= self.next => return (self.next, Place::Prose),
            ValueKind::Sentence => return (self.next, Place::Prose),
            _ if !value.contains(&offset) => return (offset + 1, Place::Code),
            ValueKind::Token => return (value.end, Place::Token),
            ValueKind::Command => (Syntax::Shell, Place::Argument),
            ValueKind::Delimited => (Syntax::Shell, Place::Token),
        };
        let inner = self.inner.get_or_insert_with(|| Lexer::new(self.text[value.clone()].as_bytes(), syntax));
        let (end, place) = inner.token_at(offset - value.start);
        (value.start + end, if place == Place::Code { bare } else { place })
    }

    fn read_line(&mut self) {
        let (start, rest) = (self.next, &self.text[self.next..]);
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())];
        let indent = line.len() - line.trim_start_matches(' ').len();
        self.continued = self.continued.filter(|parent| indent > parent.0 || indent == line.len());
        (self.next, self.inner) = (start + line.len() + 1, None);
        self.line = match self.continued {
            Some(Continued(_, kind)) => {
                KeyLine { code_end: 0, value: start..start + line.len(), comment_len: 0, kind }
            }
            None => self.parse(line, start).unwrap_or_default(),
        };
    }

    fn parse(&mut self, line: &str, start: usize) -> Option<KeyLine> {
        let is_yaml = self.syntax == Syntax::Yaml;
        let body = line.trim_start_matches(is_blank);
        let column = |tail: &str| line.len() - tail.len();
        let (key, padded, parent) = match self.syntax {
            _ if body.starts_with(['#', ';']) => return None,
            Syntax::Patterns => ("", body, 0),
            Syntax::Yaml => {
                let item = body.strip_prefix(['-', '–', '—', '－']).filter(|rest| rest.starts_with(is_blank));
                let entry = item.map_or(body, |item| item.trim_start_matches(is_blank));
                // An item may be a sentence with a full-width colon in it.
                let pair =
                    split(entry, ':', is_yaml).filter(|&(key, value)| match entry.as_bytes()[key.len()] {
                        b':' => value.chars().next().is_none_or(is_blank),
                        _ => item.is_none() || value.is_ascii(),
                    });
                let bare = || item.or(body.is_empty().then_some(body)).map(|item| ("", item, column(body)));
                pair.map(|(key, value)| (key, value, column(entry))).or_else(bare).or_else(|| {
                    // The first line of a long value, or a key that is no name.
                    let is_text = !body.trim_end().ends_with(':') && !body.starts_with("---");
                    self.continued = is_text.then(|| Continued(column(body), ValueKind::Sentence));
                    None
                })?
            }
            _ if body.starts_with('[') => ("", body, 0),
            _ if let Some((key, value)) = split(body, '=', is_yaml) => (key, value, 0),
            // A directive such as `listen 80;`.
            _ => {
                let is_short =
                    body.starts_with(|c: char| c.is_ascii_alphabetic()) && body.split(' ').nth(3).is_none();
                let value = start + column(body)..start + line.trim_end().len();
                return (is_short && is_plain(body) && !body.contains(':')).then_some(KeyLine {
                    code_end: 0,
                    value,
                    comment_len: 0,
                    kind: ValueKind::Command,
                });
            }
        };
        let comment_len = padded.find(" #").map_or(0, |at| padded.len() - at);
        let value = padded[..padded.len() - comment_len].trim_matches(is_blank);
        let kind = kind_of(key, value, is_yaml);
        // An anchor or a tag may stand before a mapping.
        let has_text = !value.is_empty() && !value.starts_with(['&', '!']);
        if is_yaml && (kind == ValueKind::Command || has_text) {
            let kind = if kind == ValueKind::Command { kind } else { ValueKind::Sentence };
            self.continued = Some(Continued(parent, kind));
        }
        let value_start = start + column(padded.trim_start_matches(is_blank));
        // A translation may begin with a no-break space, or be one. YAML needs a real space first.
        let code_end = match kind {
            ValueKind::Sentence => {
                start + column(padded) + usize::from(is_yaml && padded.starts_with(is_blank))
            }
            _ => value_start,
        };
        Some(KeyLine { code_end, value: value_start..value_start + value.len(), comment_len, kind })
    }
}

fn is_blank(c: char) -> bool {
    c.is_ascii_whitespace() || is_invisible(c)
}

/// Whether the text is ASCII to the eye.
fn is_plain(text: &str) -> bool {
    text.is_ascii()
        || text.chars().all(|c| c.is_ascii() || is_invisible(c) || c == '。' || passes_for(c).is_some())
}

/// The key and the value around the first `separator`, or its full-width form.
fn split(entry: &str, separator: char, is_yaml: bool) -> Option<(&str, &str)> {
    let (key, value) = entry.split_once([separator, if is_yaml { '：' } else { '＝' }])?;
    let name = key.trim_matches(is_blank);
    let name = name.strip_prefix("export").map_or(name, |name| name.trim_matches(is_blank));
    let fits = |c: char| {
        c.is_ascii_graphic() || c.is_alphanumeric() || (is_invisible(c) && !(is_yaml && c.is_whitespace()))
    };
    (name.chars().all(fits) && is_plain(name)).then_some((key, value))
}

fn kind_of(key: &str, value: &str, is_yaml: bool) -> ValueKind {
    if is_yaml && COMMAND_KEYS.contains(&key) && value.split(' ').take(1).all(is_plain) {
        return ValueKind::Command;
    }
    if !is_plain(value) || !value.contains(|c: char| c.is_ascii_alphanumeric()) {
        return ValueKind::Sentence;
    }
    let has_spaces = value.contains(char::is_whitespace);
    let is_variable =
        !key.is_empty() && !key.trim_start_matches("export").contains(|c: char| c.is_ascii_lowercase());
    // A sentence may be a quotation, and a translation a placeholder in quotes such as “{0}”.
    let is_sentence = value.split(' ').filter(|word| word.contains(char::is_alphabetic)).nth(3).is_some()
        || value.contains(['{', '%', '!', '?']);
    let is_quoted = value.starts_with(['“', '”', '‘', '"', '\''])
        && value.ends_with(['“', '”', '’'])
        && (is_variable || !(is_sentence || value.ends_with(".”")));
    if is_quoted || (is_yaml && value.starts_with('[') && value.ends_with(']')) {
        ValueKind::Delimited
    } else if !has_spaces || (is_variable && value.starts_with(['-', '–', '—'])) {
        ValueKind::Token
    } else {
        ValueKind::Sentence
    }
}
