//! The words of a sample that tell the encodings apart.

use std::sync::OnceLock;

use arrayvec::ArrayVec;
use itertools::{Either, Itertools};

use super::sample::{Excerpt, ascii_len, is_gap};
use crate::{
    codec::{Encoding, Fault, Unit},
    language::{Language, Languages, Tally, char_cost, table::LANES},
};

/// A longer run is cut, so that one run cannot use up the allowance.
const LONGEST: usize = 48;
/// How many ASCII letters are kept before a word's first non-ASCII byte.
const LEAD_IN: usize = 16;
/// This many distinct words are taken as they come; later ones must bring a byte value that is still scarce.
const TAKEN_FREELY: usize = 16;
const SCARCE_BELOW: u8 = 3;
/// Letters that stand alone come from tables more than from prose, so only a few are taken.
const LONE_LETTERS: usize = 4;
const MOST_BYTES: usize = 1200;

const CONTEXT_WORDS: usize = 12;
/// The most that the ASCII words can count against a language, in nats.
const CONTEXT_LIMIT: f32 = 10.0;
/// Markup, code and labels are English in a file of any language, so a word that may be English counts
/// against another language by no more than this.
const ENGLISH_WORD: f32 = 0.5;

/// The bytes between two gaps, some of them not ASCII.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Piece<'a> {
    pub bytes: &'a [u8],
    /// It may end inside a character.
    pub is_cut: bool,
}

impl<'a> Piece<'a> {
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

    /// What the non-ASCII characters cost out of context, in nats. It may give up once past `limit`.
    pub fn rough_cost(self, encoding: Encoding, limit: f32) -> f32 {
        let cost = |c: char| if c.is_ascii() { 0.0 } else { char_cost(c) };
        if let Some(page) = page(encoding) {
            return self.bytes.iter().map(|&byte| cost(page[usize::from(byte)])).sum();
        }
        let mut sum = 0.0;
        for c in self.units(encoding).filter_map(char_of) {
            sum += cost(c);
            if sum > limit {
                break;
            }
        }
        sum
    }

    fn cut_to(self, len: usize) -> Self {
        self.bytes
            .get(..len)
            .filter(|_| len < self.bytes.len())
            .map_or(self, |bytes| Self { bytes, is_cut: true })
    }

    /// Whether two pieces differ in their numbers at most, as the prices in a list do.
    fn is_like(self, other: Self) -> bool {
        let shape = |piece: Self| {
            let bytes = piece.bytes.iter().map(|&byte| if byte.is_ascii_digit() { b'0' } else { byte });
            bytes.dedup_by(|&a, &b| a == b'0' && b == b'0')
        };
        shape(self).eq(shape(other))
    }

    pub fn non_ascii_len(self) -> usize {
        self.bytes.iter().filter(|byte| !byte.is_ascii()).count()
    }
}

fn char_of(unit: Unit) -> Option<char> {
    unit.char().or(unit.fault().map(|_| char::REPLACEMENT_CHARACTER))
}

/// A single-byte encoding as a flat table, since ranking decodes the same bytes dozens of ways.
fn page(encoding: Encoding) -> Option<&'static [char; 256]> {
    static PAGES: [OnceLock<[char; 256]>; Encoding::COUNT] = [const { OnceLock::new() }; Encoding::COUNT];
    let build = || {
        let every_byte: [u8; 256] = std::array::from_fn(|byte| byte as u8);
        let mut chars = encoding.units(&every_byte).filter_map(char_of);
        std::array::from_fn(|_| chars.next().unwrap_or_default())
    };
    encoding.is_single_byte().then(|| PAGES[encoding.index()].get_or_init(build))
}

/// An excerpt's first pieces, up to about `most` bytes of them.
pub fn first(excerpt: Excerpt<'_>, most: usize) -> ArrayVec<Piece<'_>, 16> {
    let (mut pieces, mut left) = (ArrayVec::new(), most);
    for piece in split(excerpt).take(pieces.capacity()) {
        if pieces.iter().any(|&taken| piece.is_like(taken)) {
            continue;
        }
        pieces.push(piece.cut_to(left.max(ascii_len(piece.bytes) + 8)));
        left = left.saturating_sub(piece.bytes.len());
        if left == 0 {
            break;
        }
    }
    pieces
}

/// The sum of [`Piece::rough_cost`].
pub fn rough_cost(pieces: &[Piece<'_>], encoding: Encoding, limit: f32) -> f32 {
    pieces
        .iter()
        .fold(0.0, |sum, piece| if sum > limit { sum } else { sum + piece.rough_cost(encoding, limit - sum) })
}

pub fn non_ascii_len(pieces: &[Piece<'_>]) -> usize {
    pieces.iter().map(|piece| piece.non_ascii_len()).sum()
}

/// Every piece of an excerpt, in order.
pub fn split(excerpt: Excerpt<'_>) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = excerpt.bytes;
    std::iter::from_fn(move || {
        let hit = Some(ascii_len(rest)).filter(|&hit| hit < rest.len())?;
        let start = hit - rest[..hit].iter().rev().take(LEAD_IN).take_while(|&&byte| !is_gap(byte)).count();
        let end = rest[hit..].iter().position(|&byte| is_gap(byte)).map_or(rest.len(), |len| hit + len);
        let is_cut = end - start > LONGEST || (excerpt.is_cut && end == rest.len());
        let bytes = &rest[start..end.min(start + LONGEST)];
        rest = &rest[end..];
        Some(Piece { bytes, is_cut })
    })
}

/// Distinct pieces that between them hold every non-ASCII byte value a few times. A word that recurs is
/// taken once, since its second use is no new evidence.
pub fn choose<'a>(excerpts: &[Excerpt<'a>]) -> Vec<Piece<'a>> {
    let mut uses = [0_u8; 256];
    uses[..0x80].fill(SCARCE_BELOW);
    let (mut chosen, mut len, mut lone) = (Vec::new(), 0, 0);
    for piece in spread(excerpts).flat_map(|&excerpt| split(excerpt)) {
        let is_wanted = chosen.len() < TAKEN_FREELY
            || piece.bytes.iter().any(|&byte| uses[usize::from(byte)] < SCARCE_BELOW);
        let is_lone = matches!(piece.bytes, [0xC0..=0xFF]);
        if is_wanted
            && !(is_lone && lone == LONE_LETTERS)
            && !chosen.iter().any(|&taken| piece.is_like(taken))
        {
            lone += usize::from(is_lone);
            for &byte in piece.bytes {
                uses[usize::from(byte)] = uses[usize::from(byte)].saturating_add(1);
            }
            chosen.push(piece);
            len += piece.bytes.len();
            if len >= MOST_BYTES {
                break;
            }
        }
    }
    let mut chosen: Vec<_> = spread(&chosen).copied().collect();
    // Most candidates are dropped after the first few bytes, which should not all come from one odd word.
    let opening = if chosen.len() > 4 { 3 } else { 0 };
    for piece in &mut chosen[..opening] {
        *piece = piece.cut_to(ascii_len(piece.bytes) + 12);
    }
    chosen
}

/// Every item, in an order whose first few come from all over. A file's opening is often unlike the rest.
pub fn spread<T>(items: &[T]) -> impl Iterator<Item = &T> {
    let stride = items.len().div_ceil(8).max(1);
    (0..stride).flat_map(move |first| items.iter().skip(first).step_by(stride))
}

/// What the ASCII words beside the pieces say about the language. They read the same in every encoding.
pub struct Context(Option<[f32; LANES]>);

impl Context {
    pub const NONE: Self = Self(None);

    pub fn of(excerpts: &[Excerpt<'_>]) -> Self {
        let tokens =
            spread(excerpts).take(32).flat_map(|excerpt| excerpt.bytes.split(u8::is_ascii_whitespace));
        let words = tokens.map(|token| match token {
            [word @ .., b'.' | b',' | b':' | b'!' | b'?'] | word => word,
        });
        let is_word =
            |word: &&[u8]| (1..24).contains(&word.len()) && word.iter().all(u8::is_ascii_alphabetic);
        let (mut tally, mut count) = (Tally::new(Languages::ALL), 0.0);
        for word in words.filter(is_word).take(CONTEXT_WORDS) {
            tally.add(word.iter().map(|&byte| char::from(byte)));
            count += 1.0;
        }
        if count == 0.0 {
            return Self::NONE;
        }
        let best = Languages::ALL.iter().map(|language| tally.log_prob(language)).fold(f32::MIN, f32::max);
        let as_english = tally.log_prob(Language::ENGLISH) - ENGLISH_WORD * (count + 1.0);
        let mut odds = [0.0; LANES];
        for language in Languages::ALL.iter() {
            odds[language.index()] = (tally.log_prob(language).max(as_english) - best).max(-CONTEXT_LIMIT);
        }
        Self(Some(odds))
    }

    pub fn has_words(&self) -> bool {
        self.0.is_some()
    }

    /// How much less likely the words are in a language than in the one that suits them best, in nats.
    pub fn log_odds(&self, language: Language) -> f32 {
        self.0.as_ref().map_or(0.0, |odds| odds[language.index()])
    }
}
