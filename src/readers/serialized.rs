//! The strings of PHP's `serialize()`, which state their length in bytes: `s:9:"Montréal";`.
//!
//! They turn up inside SQL, JSON, CSV and XML, where the length is that of the value with its escapes undone.

use std::sync::{
    LazyLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use aho_corasick::{AhoCorasick, MatchKind};

use super::escaping::hex_digits;
use crate::{
    codec::{Encoding, Unit},
    span::{Offset, Span},
};

/// Real data nests two or three deep.
const DEEPEST: usize = 16;
/// How many times over a file may be read for its lengths.
const PASSES: usize = 16;

/// The lengths overlap or nest so much that following them would take too long.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "its PHP-serialized strings nest more than {DEEPEST} deep or overlap, so their lengths cannot be kept right"
)]
pub struct Tangled;

/// A length that is right, and the text that it measures.
#[derive(Clone, Copy)]
pub struct Counted {
    pub digits: Span,
    pub content: Span,
    wrapping: Wrapping,
}

/// How the format around a string spells its characters.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wrapping {
    Bare,
    /// This many layers of SQL's or JSON's escapes.
    Backslashes(u8),
    /// This quote is written twice, as in standard SQL and CSV.
    Doubled(u8),
    /// Both of those, as some exports for MySQL have.
    BackslashesAndApostrophes,
    Entities,
}

/// Each spelling of a string's quotes, and the wrappings that spell them so.
const QUOTES: [(&[u8], &[Wrapping]); 5] = [
    (
        b"\"",
        &[
            Wrapping::Bare,
            Wrapping::Backslashes(1),
            Wrapping::Doubled(b'\''),
            Wrapping::BackslashesAndApostrophes,
        ],
    ),
    (br#"\""#, &[Wrapping::Backslashes(1)]),
    (br#"\\\""#, &[Wrapping::Backslashes(2)]),
    (b"\"\"", &[Wrapping::Doubled(b'"')]),
    (b"&quot;", &[Wrapping::Entities]),
];

impl Wrapping {
    /// The first character: its first byte, how many bytes spell it, and how many PHP counts.
    fn first(self, bytes: &[u8], encoding: Encoding) -> Option<(u8, usize, usize)> {
        Some(match (self, bytes) {
            (Self::Backslashes(1), &[b'\\', sign @ (b'"' | b'\'' | b'\\' | b'n'), ..]) => (sign, 2, 1),
            (Self::Backslashes(layers @ 1..), _) => {
                let outer = Self::Backslashes(layers - 1);
                let first @ (b'\\', spelt, _) = outer.first(bytes, encoding)? else {
                    return outer.first(bytes, encoding);
                };
                let Some((escaped, more, len)) = outer.first(&bytes[spelt..], encoding) else {
                    return Some(first);
                };
                match hex_digits(&bytes[spelt + more..]).filter(|_| escaped == b'u') {
                    Some(unit) => {
                        (0x80, spelt + more + 4, char::from_u32(unit.into()).map_or(2, char::len_utf8))
                    }
                    None => (escaped, spelt + more, len),
                }
            }
            (Self::Doubled(quote), &[first, second, ..]) if first == quote && second == quote => {
                (quote, 2, 1)
            }
            (Self::BackslashesAndApostrophes, [b'\'', b'\'', ..]) => (b'\'', 2, 1),
            (Self::BackslashesAndApostrophes, _) => Self::Backslashes(1).first(bytes, encoding)?,
            (Self::Entities, [b'&', ..]) => {
                let spelt = bytes.iter().take(12).position(|&byte| byte == b';').map_or(1, |end| end + 1);
                (b'&', spelt, htmlize::unescape(String::from_utf8_lossy(&bytes[..spelt])).len())
            }
            // The second byte of 表 is no backslash.
            (_, [lead @ 0x80..=0xFF, ..]) if encoding.has_ascii_trail_bytes() => {
                let len = encoding.units(bytes).next().map_or(1, |Unit { span, .. }| span.len());
                (*lead, len, len)
            }
            _ => (*bytes.first()?, 1, 1),
        })
    }

    /// Reads until PHP would have counted `most` bytes. Gives how many were read, and how many it counted.
    fn measure(self, bytes: &[u8], encoding: Encoding, most: usize) -> (usize, usize) {
        let (mut read, mut counted) = (0, 0);
        if self == Self::Bare {
            return (most.min(bytes.len()), most.min(bytes.len()));
        }
        let has_trails = encoding.has_ascii_trail_bytes();
        let is_plain =
            |byte: &&u8| !matches!(byte, b'\\' | b'\'' | b'"' | b'&') && (byte.is_ascii() || !has_trails);
        loop {
            let plain = bytes[read..].iter().take(most.saturating_sub(counted)).take_while(is_plain).count();
            (read, counted) = (read + plain, counted + plain);
            let Some((_, spelt, len)) = self.first(&bytes[read..], encoding).filter(|_| counted < most)
            else {
                break;
            };
            (read, counted) = (read + spelt, counted + len);
        }
        (read, counted)
    }
}

/// Finds the counted strings of one file. Threads may share it.
pub struct Lengths<'a> {
    bytes: &'a [u8],
    encoding: Encoding,
    work: AtomicUsize,
}

impl<'a> Lengths<'a> {
    pub fn new(bytes: &'a [u8], encoding: Encoding) -> Self {
        Self { bytes, encoding, work: AtomicUsize::new(0) }
    }

    /// The first string whose length stands in `within` and is right. Its content may run on past `within`.
    pub fn first_in(&self, within: Span) -> Result<Option<Counted>, Tangled> {
        static OPENINGS: LazyLock<AhoCorasick> = LazyLock::new(|| {
            let mut builder = AhoCorasick::builder();
            builder
                .match_kind(MatchKind::LeftmostFirst)
                .build([":\"", ":\\", ":&", ":{"])
                .expect("a few short patterns")
        });
        if self.encoding.code_unit_len() > 1 {
            return Ok(None);
        }
        for opening in
            OPENINGS.find_iter(Span::new(within.start, within.end.ahead(1, self.bytes)).of(self.bytes))
        {
            let end = within.start + opening.start();
            let len = Span::new(within.start, end)
                .of(self.bytes)
                .iter()
                .rev()
                .take(10)
                .take_while(|byte| byte.is_ascii_digit())
                .count();
            if len > 0 && (end - len).before(self.bytes).ends_with(b":") {
                let found = self.counted(Span::new(end - len, end));
                self.charge(0)?;
                if found.is_some() {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    }

    fn counted(&self, digits: Span) -> Option<Counted> {
        let (before, after) = ((digits.start - 1).before(self.bytes), (digits.end + 1).rest(self.bytes));
        let len: usize = str::from_utf8(digits.of(self.bytes))
            .ok()?
            .parse()
            .ok()
            .filter(|&len| len > 0 && len < after.len())?;
        let fit = |opening: &[u8], closing: &[&[u8]], wrapping: Wrapping| {
            let rest = after.strip_prefix(opening)?;
            let (read, counted) = wrapping.measure(rest, self.encoding, len);
            self.charge(if wrapping == Wrapping::Bare { 0 } else { read }).ok()?;
            let is_closed =
                closing.iter().try_fold(&rest[read..], |rest, part| rest.strip_prefix(*part)).is_some();
            (counted == len && is_closed).then(|| Counted {
                digits,
                content: Span::at(digits.end + 1 + opening.len(), read),
                wrapping,
            })
        };
        QUOTES.iter().find_map(|&(quote, wrappings)| {
            wrappings.iter().find_map(|&wrapping| match before.last()? {
                b's' | b'E' => fit(quote, &[quote, b";"], wrapping),
                b'O' | b'C' => fit(quote, &[quote, b":"], wrapping),
                // The data of a class that serializes itself: `C:5:"Cache":12:{…}`.
                _ if is_own_data(before.strip_suffix(quote)?) => fit(b"{", &[b"}"], wrapping),
                _ => None,
            })
        })
    }

    /// The new lengths that a string and those inside it need, in order, once `rewrite` has put each of its
    /// parts into `to`. Lengths that stay are left out.
    pub fn recount(
        &self,
        counted: Counted,
        to: Encoding,
        rewrite: &mut impl FnMut(Span, &mut Vec<u8>),
    ) -> Result<Vec<(Span, String)>, Tangled> {
        let mut changes = Vec::new();
        self.render(counted, to, rewrite, &mut changes, DEEPEST)?;
        changes.sort_unstable();
        Ok(changes)
    }

    /// Gives a string's new length and content.
    fn render(
        &self,
        counted: Counted,
        to: Encoding,
        rewrite: &mut impl FnMut(Span, &mut Vec<u8>),
        changes: &mut Vec<(Span, String)>,
        levels_left: usize,
    ) -> Result<(String, Vec<u8>), Tangled> {
        let (mut rest, mut new) = (counted.content, Vec::new());
        self.charge(rest.len())?;
        let mut from = rest.start;
        while let Some(inner) = self.first_in(Span::new(from, rest.end))? {
            from = inner.digits.end;
            if inner.content.end <= rest.end {
                let (len, content) =
                    self.render(inner, to, rewrite, changes, levels_left.checked_sub(1).ok_or(Tangled)?)?;
                rewrite(Span::new(rest.start, inner.digits.start), &mut new);
                new.extend(len.bytes());
                rewrite(Span::new(inner.digits.end, inner.content.start), &mut new);
                new.extend(content);
                (from, rest.start) = (inner.content.end, inner.content.end);
            }
        }
        rewrite(rest, &mut new);
        let len = counted.wrapping.measure(&new, to, usize::MAX).1.to_string();
        changes
            .extend((len.as_bytes() != counted.digits.of(self.bytes)).then(|| (counted.digits, len.clone())));
        Ok((len, new))
    }

    fn charge(&self, len: usize) -> Result<(), Tangled> {
        let done = if len == 0 { self.work.load(Relaxed) } else { self.work.fetch_add(len, Relaxed) + len };
        if done > PASSES * self.bytes.len() + (1 << 20) { Err(Tangled) } else { Ok(()) }
    }
}

/// Whether a class's name, which `before` ends in, follows `C:` and not `O:`, where the number counts members.
fn is_own_data(before: &[u8]) -> bool {
    let mut fields = before[Offset::end_of(before).back(512).0..].rsplit(|&byte| byte == b':');
    fields.nth(2).is_some_and(|tag| tag.ends_with(b"C"))
}
