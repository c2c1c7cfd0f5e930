//! HTML's `<meta>` charsets.
//!
//! Tags and attributes are read as the WHATWG prescan reads them. Unlike the prescan, this goes on past
//! the first find and the first kilobyte, and skips what a parser would not take for a tag: scripts,
//! styles and server-side code.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::{
    head::{past, skip_blanks, skip_while, starts_with_any_case},
    kind::{Claim, Kind},
    label,
};

/// More than any real page has; it bounds the list on a file of nothing else.
const MAX_METAS: usize = 64;

/// Elements whose content is text, whatever it looks like.
const RAW_TEXT: [&[u8]; 6] = [b"script", b"style", b"textarea", b"title", b"xmp", b"noframes"];

/// Stretches that hold no tags, by their opening and their close. The first that fits applies.
const OPAQUE: [(&[u8], &[u8]); 8] = [
    (b"<!--", b"-->"),
    (b"<![CDATA[", b"]]>"),
    (b"<?php", b"?>"),
    (b"<?=", b"?>"),
    (b"<%", b"%>"),
    (b"<?", b">"),
    (b"<!", b">"),
    (b"</", b">"),
];

/// What template engines and site generators put in front of the markup.
const PREAMBLES: [(&[u8], &[u8]); 4] = [(b"{%", b"%}"), (b"{{", b"}}"), (b"{#", b"#}"), (b"---", b"\n---")];

pub fn opens_like_markup(text: &[u8]) -> bool {
    let mut at = skip_blanks(text, 0);
    while let Some((open, close)) = PREAMBLES.iter().find(|(open, _)| text[at..].starts_with(open)) {
        let Some(end) = past(text, at + open.len(), close) else { return false };
        at = skip_blanks(text, end);
    }
    matches!(text[at..], [b'<', next, ..] if next.is_ascii_alphabetic() || b"!?%".contains(&next))
}

/// A page may have anything in front, such as a server's warning. A program or a manual that quotes a
/// page goes on after it, or indents it.
pub fn ends_like_a_page(bytes: &[u8]) -> bool {
    const CLOSE: &[u8] = b"</html>";
    let tail = bytes[bytes.len().saturating_sub(64)..].trim_ascii_end();
    let (before, last) = tail.split_at(tail.len().saturating_sub(CLOSE.len()));
    last.eq_ignore_ascii_case(CLOSE) && !before.ends_with(b"  ") && !before.ends_with(b"\t")
}

pub fn is_finished_page(text: &[u8]) -> bool {
    let mut at = skip_blanks(text, 0);
    for (open, close) in [(&b"<?xml"[..], &b">"[..]), OPAQUE[0]] {
        while let Some(end) = past(text, at, close).filter(|_| text[at..].starts_with(open)) {
            at = skip_blanks(text, end);
        }
    }
    let head = &text[at..past(text, at, b"</head>").unwrap_or(text.len())];
    let has_code = [&b"<?"[..], b"<%", b"{{", b"{%", b"${", b"<!--#"]
        .iter()
        .any(|code| memmem::find(head, code).is_some());
    !has_code && (starts_with_any_case(head, b"<!doctype html") || starts_with_any_case(head, b"<html"))
}

/// Every `<meta>` that names a charset.
pub fn metas(text: &[u8]) -> Vec<Claim> {
    let mut found = Vec::new();
    let Some(last) = last_meta(text) else { return found };
    let is_xml = text.trim_ascii_start().starts_with(b"<?xml");
    let (mut at, mut in_page) = (0, false);
    while at <= last && found.len() < MAX_METAS {
        let Some(start) = memchr(b'<', &text[at..]).map(|len| at + len) else { break };
        if !in_page && at > 0 && is_markdown(&text[at..start]) {
            break;
        }
        let next = if let Some((_, close)) = OPAQUE.iter().find(|(open, _)| text[start..].starts_with(open)) {
            // From the second byte, since `<!-->` is a whole comment.
            past(text, start + 2, close)
        } else if text.get(start + 1).is_some_and(u8::is_ascii_alphabetic) {
            let mut tag = Tag::at(text, start);
            in_page |= tag.is(b"html") || tag.is(b"head");
            // Another XML vocabulary, such as XSLT, whose `<meta>` describes some other file.
            if !in_page && (is_xml || tag.name.starts_with(b"xsl:")) {
                break;
            }
            let label = if tag.is(b"meta") { tag.charset() } else { None };
            let Some(end) = tag.end() else { break };
            found.extend(label.map(|label| Claim::new(Kind::Meta, start..end, label)));
            tag.past_content(end)
        } else {
            Some(start + 1)
        };
        let Some(next) = next else { break };
        at = next;
    }
    found
}

/// Most of a page lies after its last `<meta`, and a byte search is far cheaper than reading tags.
fn last_meta(text: &[u8]) -> Option<usize> {
    [b"<me", b"<Me", b"<ME"]
        .into_iter()
        .flat_map(|opening| memmem::find_iter(text, opening))
        .filter(|&at| starts_with_any_case(&text[at..], b"<meta"))
        .max()
}

/// A README often opens with a tag or two, and only its code spans, fences and headings give it away.
fn is_markdown(between_tags: &[u8]) -> bool {
    between_tags.contains(&b'`')
        || between_tags.windows(3).any(|three| matches!(three, b"~~~" | b"\n# " | b"\n##"))
}

/// The value of `charset` in a `Content-Type`, by HTML's lenient rule.
pub fn charset_parameter(text: &[u8], within: Range<usize>) -> Option<Range<usize>> {
    const WORD: &[u8] = b"charset";
    let value = &text[..within.end];
    let start = within.into_iter().filter(|&at| starts_with_any_case(&value[at..], WORD)).find_map(|at| {
        let equals = skip_blanks(value, at + WORD.len());
        (value.get(equals) == Some(&b'=')).then(|| skip_blanks(value, equals + 1))
    })?;
    Some(match *value.get(start)? {
        quote @ (b'"' | b'\'') => start + 1..past(value, start + 1, &[quote])? - 1,
        _ => start..skip_while(value, start, |byte| !byte.is_ascii_whitespace() && byte != b';'),
    })
}

/// A start tag, read one attribute at a time.
struct Tag<'a> {
    text: &'a [u8],
    name: &'a [u8],
    at: usize,
}

impl<'a> Tag<'a> {
    fn at(text: &'a [u8], start: usize) -> Self {
        let at = skip_while(text, start + 1, |byte| !ends_name(byte));
        Self { text, name: &text[start + 1..at], at }
    }

    fn is(&self, name: &[u8]) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The next attribute's name and value.
    fn attribute(&mut self) -> Option<(&'a [u8], Range<usize>)> {
        let text = self.text;
        self.at = skip_while(text, self.at, |byte| byte.is_ascii_whitespace() || byte == b'/');
        text.get(self.at).filter(|&&byte| byte != b'>')?;
        let name = &text[self.at..skip_while(text, self.at + 1, |byte| !ends_name(byte) && byte != b'=')];
        self.at = skip_blanks(text, self.at + name.len());
        if text.get(self.at) != Some(&b'=') {
            return Some((name, self.at..self.at));
        }
        let start = skip_blanks(text, self.at + 1);
        if let Some(&quote @ (b'"' | b'\'')) = text.get(start) {
            let close = skip_while(text, start + 1, |byte| byte != quote);
            self.at = text.len().min(close + 1);
            return Some((name, start + 1..close));
        }
        self.at = skip_while(text, start, |byte| !byte.is_ascii_whitespace() && byte != b'>');
        Some((name, start..self.at))
    }

    /// The label of a `<meta>`. Of attributes with one name, the first counts.
    fn charset(&mut self) -> Option<Range<usize>> {
        let names = [&b"charset"[..], b"content", b"http-equiv"];
        let mut values = [const { None }; 3];
        while let Some((name, value)) = self.attribute() {
            if let Some(index) = names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
                values[index].get_or_insert(value);
            }
        }
        let label = match values {
            [Some(label), ..] => label,
            [None, Some(content), Some(pragma)]
                if self.text[pragma.clone()].eq_ignore_ascii_case(b"content-type") =>
            {
                charset_parameter(self.text, content)?
            }
            _ => return None,
        };
        let written = &self.text[label.clone()];
        let start = label.end - written.trim_ascii_start().len();
        (!label::is_computed(written)).then_some(start..start + written.trim_ascii().len())
    }

    /// Just past the `>`, if there is one.
    fn end(&mut self) -> Option<usize> {
        while self.attribute().is_some() {}
        (self.at < self.text.len()).then_some(self.at + 1)
    }

    /// Where tags may stand again, given the end of this one.
    fn past_content(&self, end: usize) -> Option<usize> {
        if !RAW_TEXT.iter().any(|name| self.is(name)) || self.text[..end].ends_with(b"/>") {
            return Some(end);
        }
        memmem::find_iter(&self.text[end..], b"</")
            .map(|at| end + at)
            .find(|&at| starts_with_any_case(&self.text[at + 2..], self.name))
    }
}

fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'/' || byte == b'>'
}
