//! Searching for bytes, or for text on the character boundaries of an encoding.

use memchr::memmem::Finder;

use crate::{
    codec::{Boundary, Encoding},
    span::{Offset, Span},
    typed::parse_hex,
};

/// A backward search goes forward through blocks of this size, last block first.
const BLOCK: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub fn advance(self, from: usize, distance: usize) -> usize {
        match self {
            Self::Forward => from.saturating_add(distance),
            Self::Backward => from.saturating_sub(distance),
        }
    }

    /// Everything on this side of `offset` in a file of `len` bytes.
    pub fn beyond(self, offset: Offset, len: usize) -> Span {
        match self {
            Self::Forward => Span::new((offset + 1).min(Offset(len)), Offset(len)),
            Self::Backward => Span::new(Offset::START, offset.min(Offset(len))),
        }
    }

    /// The item that this direction meets first, of some that are in the file's order.
    pub fn first<T>(self, mut items: impl Iterator<Item = T>) -> Option<T> {
        match self {
            Self::Forward => items.next(),
            Self::Backward => items.last(),
        }
    }

    /// `span` in pieces of at most `len` bytes, in the order that this direction meets them.
    pub fn blocks(self, span: Span, len: usize) -> impl Iterator<Item = Span> {
        (0..span.len()).step_by(len).map(move |done| {
            let len = len.min(span.len() - done);
            match self {
                Self::Forward => Span::at(span.start + done, len),
                Self::Backward => Span::at(span.end - done - len, len),
            }
        })
    }
}

/// What a user asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Bytes(Vec<u8>),
    Text(String),
}

impl Query {
    /// Reads `0x EF BB BF` as bytes, `U+FEFF` as a character, and anything else as it stands.
    pub fn parse(input: &str) -> Self {
        let code_point = |word: &str| {
            let digits = word.strip_prefix(['U', 'u'])?.strip_prefix('+')?;
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)
        };
        let characters: Option<String> = input.split_whitespace().map(code_point).collect();
        match input.strip_prefix("0x").and_then(|digits| parse_hex(digits).ok()) {
            Some(bytes) if !bytes.is_empty() => Self::Bytes(bytes),
            _ => Self::Text(characters.filter(|text| !text.is_empty()).unwrap_or_else(|| input.to_owned())),
        }
    }
}

/// A query made ready for one encoding.
pub struct Pattern {
    encoding: Encoding,
    method: Method,
}

enum Method {
    Bytes(Box<Finder<'static>>),
    /// The text has one spelling, so find that and check the boundary.
    Spelling(Box<Finder<'static>>, String),
    /// The text has several spellings, or depends on a shift, so decode everything.
    Decode(String),
}

impl Pattern {
    /// `None` if the encoding cannot hold the text.
    pub fn new(query: &Query, encoding: Encoding) -> Option<Self> {
        let finder = |bytes: &[u8]| Box::new(Finder::new(bytes).into_owned());
        let method = match query {
            Query::Bytes(bytes) => Method::Bytes(finder(bytes)),
            Query::Text(text) => {
                let spelling = encoding.encode(text).ok()?;
                if encoding.has_one_spelling(text) {
                    Method::Spelling(finder(&spelling), text.clone())
                } else {
                    Method::Decode(text.clone())
                }
            }
        };
        Some(Self { encoding, method })
    }

    /// The first match that `direction` meets among those that start in `within`.
    pub fn find(&self, bytes: &[u8], within: Span, direction: Direction) -> Option<Span> {
        let mut known = Boundary::START;
        direction
            .blocks(within, BLOCK)
            .find_map(|block| self.find_in_block(bytes, block, direction, &mut known))
    }

    fn find_in_block(
        &self,
        bytes: &[u8],
        block: Span,
        direction: Direction,
        known: &mut Boundary,
    ) -> Option<Span> {
        match &self.method {
            Method::Bytes(finder) => direction.first(occurrences(finder, bytes, block)),
            Method::Spelling(finder, text) => {
                direction.first(occurrences(finder, bytes, block).filter(|hit| {
                    *known = self.encoding.boundary_from(bytes, *known, hit.start);
                    known.offset == hit.start && self.match_at(bytes, *known, text).is_some()
                }))
            }
            Method::Decode(text) => {
                *known = self.encoding.boundary_from(bytes, *known, block.start);
                let first = text.chars().next();
                let mut units = self.encoding.units_from(bytes, *known);
                let starts = std::iter::from_fn(|| Some((units.boundary(), units.next()?)))
                    .take_while(|(_, unit)| unit.span.start < block.end)
                    .filter(|(_, unit)| unit.char() == first && unit.span.start >= block.start);
                direction.first(starts.filter_map(|(start, _)| self.match_at(bytes, start, text)))
            }
        }
    }

    fn match_at(&self, bytes: &[u8], start: Boundary, text: &str) -> Option<Span> {
        let mut wanted = text.chars().peekable();
        for unit in self.encoding.units_from(bytes, start) {
            if unit.fault().is_some() || !unit.chars().all(|c| wanted.next().is_none_or(|next| next == c)) {
                return None;
            }
            if wanted.peek().is_none() {
                return Some(Span::new(start.offset, unit.span.end));
            }
        }
        None
    }
}

/// Every occurrence that starts in `block`, overlapping ones too.
fn occurrences<'a>(finder: &'a Finder, bytes: &'a [u8], block: Span) -> impl Iterator<Item = Span> + 'a {
    let len = finder.needle().len();
    let end = (block.end + len - 1).min(Offset::end_of(bytes));
    let next = move |from: Offset| Some(Span::at(from + finder.find(bytes.get(from.0..end.0)?)?, len));
    std::iter::successors(next(block.start), move |last| next(last.start + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(input: &str, encoding: Encoding, bytes: &[u8], direction: Direction) -> Option<Span> {
        let pattern = Pattern::new(&Query::parse(input), encoding)?;
        pattern.find(bytes, Span::all(bytes), direction)
    }

    #[test]
    fn queries_are_bytes_code_points_or_text() {
        assert_eq!(Query::parse("0x EF bb BF"), Query::Bytes(vec![0xEF, 0xBB, 0xBF]));
        assert_eq!(Query::parse("U+FEFF u+41"), Query::Text("\u{FEFF}A".into()));
        for text in ["0x", "0xyz", "U+D800", " ", "U+41 and"] {
            assert_eq!(Query::parse(text), Query::Text(text.into()));
        }
    }

    #[test]
    fn text_is_found_only_on_character_boundaries() {
        let bytes = b"\x94\x5C\x5C";
        assert_eq!(find("\\", Encoding::SHIFT_JIS, bytes, Direction::Forward), Some(Span::at(Offset(2), 1)));
        assert_eq!(
            find("0x5C", Encoding::SHIFT_JIS, bytes, Direction::Forward),
            Some(Span::at(Offset(1), 1))
        );
        assert_eq!(find("0!", Encoding::ISO_2022_JP, b"\x1B$B0!\x1B(B", Direction::Forward), None);
        let unbroken = b"\xB0\xA1".repeat(BLOCK + 1);
        assert_eq!(find("“", Encoding::GBK, &unbroken, Direction::Backward), None, "A1 B0 straddles");
    }

    #[test]
    fn every_spelling_of_a_character_is_found() {
        for code in [b"\xED\x40", b"\xFA\x5C"] {
            assert_eq!(find("纊", Encoding::SHIFT_JIS, code, Direction::Forward), Some(Span::first(2)));
        }
        assert_eq!(find("€", Encoding::GBK, b"a\xA2\xE3", Direction::Forward), Some(Span::at(Offset(1), 2)));
        let jis = Encoding::ISO_2022_JP.encode("日本語とC").unwrap();
        assert_eq!(
            find("とC", Encoding::ISO_2022_JP, &jis, Direction::Forward),
            Some(Span::new(Offset(9), Offset(15)))
        );
    }

    #[test]
    fn a_match_across_two_blocks_is_found_from_either_side() {
        let mut bytes = vec![b' '; 2 * BLOCK];
        bytes[BLOCK - 1..BLOCK + 2].copy_from_slice("中".as_bytes());
        for direction in [Direction::Forward, Direction::Backward] {
            assert_eq!(find("中", Encoding::UTF_8, &bytes, direction), Some(Span::at(Offset(BLOCK - 1), 3)));
        }
    }
}
