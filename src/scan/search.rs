//! Searching for bytes, text or a regular expression, on the character boundaries of an encoding.

use std::{cmp::Reverse, fmt::Write, ops::Range};

use itertools::Itertools;
use regex_automata::{Input, meta::Regex, util::syntax};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    codec::{Boundary, Encoding, Unit},
    span::{Offset, Span},
    typed::parse_hex,
};

/// A search starts this early, so that `\d+` does not match again in the middle of a number.
pub const LEAD_IN: usize = 256;
/// How far a match may run on past the span that is searched.
const OVERHANG: usize = 8 << 10;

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
    /// `None` is any byte.
    Bytes(Vec<Option<u8>>),
    /// The ways to write each of its characters: é is also É, and e with an accent.
    Text(Vec<Vec<String>>),
    Regex(String),
}

impl Query {
    /// Reads `0x EF ?? BF` as bytes, `U+FEFF` as exactly that character, `re:a+` as a regular expression, and
    /// anything else as text. Case counts only if there is a capital.
    pub fn parse(input: &str) -> Result<Self, String> {
        if let Some(expression) = input.strip_prefix("re:") {
            let has_capital = (" ".chars().chain(expression.chars()).tuple_windows())
                .any(|(before, c)| c.is_uppercase() && before != '\\');
            let flags = if has_capital { "" } else { "(?i)" };
            return compile(&format!("{flags}{expression}"))
                .map(|_| Self::Regex(format!("{flags}{expression}")));
        }
        if let Some(bytes) = input.strip_prefix("0x").and_then(bytes_with_holes) {
            return Ok(Self::Bytes(bytes));
        }
        if let Some(text) = code_points(input) {
            return Ok(Self::Text(vec![vec![text]]));
        }
        let ignores_case = !input.chars().any(char::is_uppercase);
        let ways = |cluster: &str| {
            let cases = [cluster.to_owned()].into_iter().chain(ignores_case.then(|| cluster.to_uppercase()));
            cases.flat_map(|case| [case.nfc().collect(), case.nfd().collect(), case]).unique().collect()
        };
        Ok(Self::Text(input.graphemes(true).map(ways).collect()))
    }

    /// As a regular expression over bytes. `None` if there is no way to write one of the characters.
    fn expression(&self, encoding: Encoding) -> Option<String> {
        let escaped = |bytes: &[Option<u8>]| {
            bytes.iter().fold(String::new(), |mut text, byte| {
                let _ = match byte {
                    Some(byte) => write!(text, "\\x{byte:02X}"),
                    None => write!(text, "."),
                };
                text
            })
        };
        let either = |ways: &Vec<String>| {
            let codes = ways.iter().filter_map(|way| encoding.encode(way).ok());
            let longest_first = codes.sorted_by_key(|code| Reverse(code.len()));
            let ways = longest_first.map(|code| escaped(&code.into_iter().map(Some).collect_vec())).join("|");
            (!ways.is_empty()).then(|| format!("(?-u:{ways})"))
        };
        match self {
            Self::Bytes(bytes) => Some(format!("(?s-u){}", escaped(bytes))),
            Self::Text(characters) => characters.iter().map(either).collect(),
            Self::Regex(expression) => Some(expression.clone()),
        }
    }
}

/// The text that `U+0041 U+0301` stands for.
pub fn code_points(input: &str) -> Option<String> {
    let code_point = |word: &str| {
        let digits = word.strip_prefix(['U', 'u'])?.strip_prefix('+')?;
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    };
    input.split_whitespace().map(code_point).collect::<Option<String>>().filter(|text| !text.is_empty())
}

fn bytes_with_holes(digits: &str) -> Option<Vec<Option<u8>>> {
    let mut bytes = Vec::new();
    for part in digits.split("??") {
        bytes.extend(parse_hex(part).ok()?.into_iter().map(Some).chain([None]));
    }
    bytes.pop();
    (!bytes.is_empty()).then_some(bytes)
}

fn compile(expression: &str) -> Result<Regex, String> {
    let syntax = syntax::Config::new().utf8(false).multi_line(true).crlf(true);
    Regex::builder().syntax(syntax).configure(Regex::config().utf8_empty(false)).build(expression).map_err(
        |error| {
            // The reason is the last line, under a copy of the expression.
            let text = error.syntax_error().map_or_else(|| error.to_string(), ToString::to_string);
            text.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
        },
    )
}

/// A query made ready for one encoding.
pub struct Pattern {
    regex: Regex,
    encoding: Encoding,
    technique: Technique,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Technique {
    /// Every match in the bytes counts.
    Anywhere,
    /// A match in the bytes counts if it starts a character: 5C is also the second byte of Shift_JIS 表.
    OnBoundaries,
    /// The text has several codes, or depends on a shift, so it is sought in the decoded text.
    Decoded,
}

impl Pattern {
    /// `None` if the encoding cannot hold the text.
    pub fn new(query: &Query, encoding: Encoding) -> Option<Self> {
        let expression = query.expression(encoding)?;
        let technique = match query {
            _ if encoding == Encoding::UTF_8 => Technique::Anywhere,
            Query::Bytes(_) => Technique::Anywhere,
            Query::Text(characters)
                if !encoding.has_shifts() && encoding.has_one_spelling(&characters.concat().concat()) =>
            {
                Technique::OnBoundaries
            }
            Query::Text(_) | Query::Regex(_) => Technique::Decoded,
        };
        let expression =
            if technique == Technique::Decoded { query.expression(Encoding::UTF_8)? } else { expression };
        Some(Self { regex: compile(&expression).ok()?, encoding, technique })
    }

    /// Also finds UTF-16 and UTF-32 text that starts at an odd offset, as it may inside a file of another kind.
    #[must_use]
    pub fn at_any_alignment(mut self) -> Self {
        if self.technique == Technique::OnBoundaries && self.encoding.code_unit_len() > 1 {
            self.technique = Technique::Anywhere;
        }
        self
    }

    /// The matches that start in `within`. `boundary` gives the start of the unit that holds an offset.
    pub fn matches(
        &self,
        bytes: &[u8],
        within: Span,
        mut boundary: impl FnMut(Offset) -> Boundary,
    ) -> Vec<Span> {
        let reach = Span::new(within.start.back(LEAD_IN), within.end.ahead(OVERHANG, bytes));
        let is_plain = || self.encoding.is_ascii_compatible() && reach.of(bytes).is_ascii();
        if self.technique == Technique::Decoded && !is_plain() {
            return self.matches_among(self.encoding.units_from(bytes, boundary(reach.start)), within);
        }
        let mut known = None;
        let counts = |start| {
            self.technique != Technique::OnBoundaries || {
                let from = known.unwrap_or_else(|| boundary(reach.start));
                known.insert(self.encoding.boundary_from(bytes, from, Offset(start))).offset.0 == start
            }
        };
        let spans = self.find(bytes, reach.range(), counts).map(|range| Span::within(Offset::START, range));
        spans.take_while(|span| span.start < within.end).filter(|span| span.start >= within.start).collect()
    }

    /// The same in text that is decoded already, for a pattern that was made for UTF-8. The `units` start
    /// [`LEAD_IN`] bytes early.
    pub fn matches_among(&self, units: impl Iterator<Item = Unit>, within: Span) -> Vec<Span> {
        let (mut text, mut places) = (String::new(), Vec::new());
        for unit in units.take_while(|unit| unit.span.start < within.end + OVERHANG) {
            places.push((text.len(), unit.span));
            text.extend(unit.chars().chain(unit.fault().map(|_| char::REPLACEMENT_CHARACTER)));
        }
        let unit_at = |at| places[places.partition_point(|&(start, _)| start <= at) - 1].1;
        let ranges = self.find(text.as_bytes(), 0..text.len(), |_| true);
        let spans = ranges.map(|range| Span::new(unit_at(range.start).start, unit_at(range.end - 1).end));
        spans.filter(|span| within.contains(span.start)).collect()
    }

    fn find(
        &self,
        haystack: &[u8],
        mut range: Range<usize>,
        mut counts: impl FnMut(usize) -> bool,
    ) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            while !range.is_empty() {
                let found = self.regex.search(&Input::new(haystack).range(range.clone()))?.range();
                if !found.is_empty() && counts(found.start) {
                    range.start = found.end;
                    return Some(found);
                }
                range.start = found.start + 1;
            }
            None
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(input: &str, encoding: Encoding) -> Pattern {
        Pattern::new(&Query::parse(input).unwrap(), encoding).unwrap()
    }

    fn find_in(pattern: &Pattern, bytes: &[u8], within: Span) -> Vec<(usize, usize)> {
        let spans = pattern.matches(bytes, within, |offset| pattern.encoding.boundary_at(bytes, offset));
        spans.into_iter().map(|span| (span.start.0, span.end.0)).collect()
    }

    fn find(input: &str, encoding: Encoding, bytes: impl AsRef<[u8]>) -> Vec<(usize, usize)> {
        find_in(&pattern(input, encoding), bytes.as_ref(), Span::all(bytes.as_ref()))
    }

    #[test]
    fn queries_are_bytes_code_points_expressions_or_text() {
        assert_eq!(Query::parse("0x EF ?? bf"), Ok(Query::Bytes(vec![Some(0xEF), None, Some(0xBF)])));
        assert_eq!(find("U+FEFF u+61", Encoding::UTF_8, "\u{FEFF}A\u{FEFF}a"), [(4, 8)]);
        assert_eq!(Query::parse("re:(a"), Err("unclosed group".into()));
        for text in ["0x", "0xyz", "U+D800", " ", "U+41 and", "a.*("] {
            assert_eq!(find(text, Encoding::UTF_8, format!("ab{text}")), [(2, 2 + text.len())]);
        }
    }

    #[test]
    fn case_counts_only_with_a_capital_and_normal_forms_never_do() {
        let text = "CAFÉ cafe\u{301} Café";
        assert_eq!(find("café", Encoding::UTF_8, text), [(0, 5), (6, 12), (13, 18)]);
        assert_eq!(find("Cafe\u{301}", Encoding::UTF_8, text), [(13, 18)]);
        assert_eq!(find("да", Encoding::WINDOWS_1251, b"\xC4\xC0 \xE4\xE0"), [(0, 2), (3, 5)]);
        assert_eq!(find(r"re:^caf\S", Encoding::UTF_8, text), [(0, 5)]);
    }

    #[test]
    fn text_is_found_only_on_character_boundaries() {
        assert_eq!(find("\\", Encoding::SHIFT_JIS, b"\x94\x5C\x5C"), [(2, 3)]);
        assert_eq!(find("0x5C", Encoding::SHIFT_JIS, b"\x94\x5C\x5C"), [(1, 2), (2, 3)]);
        assert_eq!(find("0!", Encoding::ISO_2022_JP, b"\x1B$B0!\x1B(B"), []);
        assert_eq!(find("“", Encoding::GBK, b"\xB0\xA1".repeat(1000)), [], "A1 B0 straddles");
    }

    #[test]
    fn wide_text_at_an_odd_offset_is_found_on_request() {
        let bytes = b"\x01h\0i\0";
        assert_eq!(find("hi", Encoding::UTF_16LE, bytes), []);
        assert_eq!(
            find_in(&pattern("hi", Encoding::UTF_16LE).at_any_alignment(), bytes, Span::all(bytes)),
            [(1, 5)]
        );
    }

    #[test]
    fn every_code_of_a_character_is_found() {
        assert_eq!(find("纊", Encoding::SHIFT_JIS, b"\xED\x40\xFA\x5C"), [(0, 2), (2, 4)]);
        assert_eq!(find("€", Encoding::GBK, b"a\xA2\xE3"), [(1, 3)]);
        let jis = Encoding::ISO_2022_JP.encode("日本語とC").unwrap();
        assert_eq!(find("とC", Encoding::ISO_2022_JP, jis), [(9, 15)]);
    }

    #[test]
    fn matches_are_the_same_wherever_the_file_is_cut() {
        for (input, encoding) in itertools::iproduct!(
            [r"re:\p{Han}+\d+", "中文"],
            [Encoding::UTF_8, Encoding::GBK, Encoding::UTF_16BE]
        ) {
            let (bytes, pattern) = (encoding.encode("a中文123 中文4\n").unwrap(), pattern(input, encoding));
            let whole = find_in(&pattern, &bytes, Span::all(&bytes));
            assert_eq!(whole.len(), 2);
            for len in 1..bytes.len() {
                let blocks = Direction::Forward.blocks(Span::all(&bytes), len);
                assert_eq!(blocks.flat_map(|block| find_in(&pattern, &bytes, block)).collect_vec(), whole);
            }
        }
    }
}
