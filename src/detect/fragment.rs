//! Undecoded lines and words, and the choice of those that tell the encodings apart.

use std::{ops::Range, sync::OnceLock};

use arrayvec::ArrayVec;
use itertools::{Either, Itertools};

use crate::codec::{Boundary, Encoding, Fault, Unit, ascii_len, is_gap};

/// A longer word is cut, so that one word cannot use up the allowance.
const LONGEST_WORD: usize = 48;
/// How many ASCII letters are kept before a word's first non-ASCII byte.
const LEAD_IN: usize = 16;
/// This many distinct words are taken as they come; later ones must bring a byte value that is still scarce.
const TAKEN_FREELY: usize = 16;
const SCARCE_BELOW: u8 = 3;
/// Letters that stand alone come from tables more than from prose, so only a few are taken.
const LONE_LETTERS: usize = 4;
const MOST_BYTES: usize = 1200;

/// Bytes that start a character in any encoding: a line, a word or the start of either.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fragment<'a> {
    pub bytes: &'a [u8],
    /// It may end inside a character.
    pub is_cut: bool,
}

impl<'a> Fragment<'a> {
    pub fn whole(bytes: &'a [u8]) -> Self {
        Self { bytes, is_cut: false }
    }

    /// No more than the first `len` bytes.
    pub fn cut_to(self, len: usize) -> Self {
        if len < self.bytes.len() { Self { bytes: &self.bytes[..len], is_cut: true } } else { self }
    }

    /// Where it lies in the bytes that it was taken from.
    pub fn place_in(self, bytes: &[u8]) -> Range<usize> {
        let start = self.bytes.as_ptr().addr() - bytes.as_ptr().addr();
        start..start + self.bytes.len()
    }

    pub fn units(self, encoding: Encoding) -> impl Iterator<Item = Unit> + 'a {
        let is_our_cut = move |unit: &Unit| {
            self.is_cut
                && unit.span.end.0 == self.bytes.len()
                && matches!(unit.fault(), Some(Fault::CutShort { .. }))
        };
        encoding.units(self.bytes).filter(move |unit| !is_our_cut(unit))
    }

    /// The text, with U+FFFD for each fault.
    pub fn chars(self, encoding: Encoding) -> impl Iterator<Item = char> + 'a {
        match page(encoding) {
            Some(page) => Either::Left(self.bytes.iter().map(|&byte| page[usize::from(byte)])),
            None => Either::Right(self.units(encoding).filter_map(char_of)),
        }
    }

    pub fn is_utf8(self) -> bool {
        let is_only_cut = |error_len: Option<usize>| self.is_cut && error_len.is_none();
        // Legacy text fails in its first bytes, before the SIMD validator has started.
        let start = &self.bytes[..self.bytes.len().min(8)];
        str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none())
            && simdutf8::compat::from_utf8(self.bytes)
                .err()
                .is_none_or(|error| is_only_cut(error.error_len()))
    }

    pub fn non_ascii(self) -> impl Iterator<Item = u8> + 'a {
        self.bytes.iter().copied().filter(|byte| !byte.is_ascii())
    }

    /// Each run between two gaps that has non-ASCII bytes.
    pub fn whole_words(self) -> impl Iterator<Item = Self> {
        let mut rest = self.bytes;
        std::iter::from_fn(move || {
            let hit = Some(ascii_len(rest)).filter(|&hit| hit < rest.len())?;
            let start =
                hit - rest[..hit].iter().rev().take(LEAD_IN).take_while(|&&byte| !is_gap(byte)).count();
            let end = rest[hit..].iter().position(|&byte| is_gap(byte)).map_or(rest.len(), |len| hit + len);
            let word = Self { bytes: &rest[start..end], is_cut: self.is_cut && end == rest.len() };
            rest = &rest[end..];
            Some(word)
        })
    }

    /// The same, with long words cut. One byte by itself keeps a digit beside it, as in `3 × 4`.
    pub fn words(self) -> impl Iterator<Item = Self> {
        self.whole_words().map(move |word| {
            let Range { start, end } = word.place_in(self.bytes);
            if end - start > 1 {
                return word.cut_to(LONGEST_WORD);
            }
            let start =
                if matches!(self.bytes[..start], [.., b'0'..=b'9', b' ']) { start - 2 } else { start };
            let end = if matches!(self.bytes[end..], [b' ', b'0'..=b'9', ..]) { end + 2 } else { end };
            Self { bytes: &self.bytes[start..end], ..word }
        })
    }

    /// The first distinct words, up to about `most` bytes of them.
    pub fn first_words(self, most: usize) -> ArrayVec<Self, TAKEN_FREELY> {
        let (mut words, mut left) = (ArrayVec::new(), most);
        for word in self.words().take(words.capacity()) {
            if !words.iter().any(|&taken| word.is_like(taken)) {
                words.push(word.cut_to(left.max(ascii_len(word.bytes) + 8)));
                left = left.saturating_sub(word.bytes.len());
            }
            if left == 0 {
                break;
            }
        }
        words
    }

    /// Whether two words differ in their numbers at most, as the prices in a list do.
    fn is_like(self, other: Self) -> bool {
        let shape = |word: Self| {
            let bytes = word.bytes.iter().map(|&byte| if byte.is_ascii_digit() { b'0' } else { byte });
            bytes.dedup_by(|&a, &b| a == b'0' && b == b'0')
        };
        shape(self).eq(shape(other))
    }
}

fn char_of(unit: Unit) -> Option<char> {
    unit.char().or(unit.fault().map(|_| char::REPLACEMENT_CHARACTER))
}

/// A single-byte encoding as a flat table, since ranking decodes the same bytes dozens of ways.
pub fn page(encoding: Encoding) -> Option<&'static [char; 256]> {
    static PAGES: [OnceLock<Box<[char; 256]>>; Encoding::COUNT] =
        [const { OnceLock::new() }; Encoding::COUNT];
    let build = || {
        let every_byte: [u8; 256] = std::array::from_fn(|byte| byte as u8);
        let mut chars = encoding.lined_units_from(&every_byte, Boundary::START).filter_map(char_of);
        Box::new(std::array::from_fn(|_| chars.next().unwrap_or_default()))
    };
    encoding.is_single_byte().then(|| &**PAGES[encoding.index()].get_or_init(build))
}

pub fn non_ascii_len(words: &[Fragment<'_>]) -> usize {
    words.iter().map(|word| word.non_ascii().count()).sum()
}

/// Distinct words that between them hold every non-ASCII byte value a few times. A word that recurs is
/// taken once, since its second use is no new evidence.
pub fn telling_words<'a>(lines: &[Fragment<'a>]) -> Vec<Fragment<'a>> {
    let mut uses = [0_u8; 256];
    uses[..0x80].fill(SCARCE_BELOW);
    let (mut chosen, mut len, mut lone) = (Vec::new(), 0, 0);
    for word in spread(lines).flat_map(Fragment::words) {
        let is_wanted = chosen.len() < TAKEN_FREELY
            || word.bytes.iter().any(|&byte| uses[usize::from(byte)] < SCARCE_BELOW);
        let is_lone = matches!(word.bytes, [0xC0..=0xFF]);
        if is_wanted && !(is_lone && lone == LONE_LETTERS) && !chosen.iter().any(|&taken| word.is_like(taken))
        {
            lone += usize::from(is_lone);
            for &byte in word.bytes {
                uses[usize::from(byte)] = uses[usize::from(byte)].saturating_add(1);
            }
            chosen.push(word);
            len += word.bytes.len();
            if len >= MOST_BYTES {
                break;
            }
        }
    }
    let mut chosen: Vec<_> = spread(&chosen).collect();
    // Most candidates are dropped after the first few bytes, which should not all come from one odd word.
    let opening = if chosen.len() > 4 { 3 } else { 0 };
    for word in &mut chosen[..opening] {
        *word = word.cut_to(ascii_len(word.bytes) + 12);
    }
    chosen
}

/// Every item, in an order whose first few come from all over. A file's opening is often unlike the rest.
pub fn spread<T: Copy>(items: &[T]) -> impl Iterator<Item = T> {
    let stride = items.len().div_ceil(8).max(1);
    (0..stride).flat_map(move |first| items.iter().skip(first).step_by(stride)).copied()
}
