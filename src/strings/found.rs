//! What is sought, and what is found.

use icu_properties::props::{EnumeratedProperty, GeneralCategory as Category};

use crate::{
    codec::{Encoding, Unit, UnitKind},
    span::Span,
    unicode::Look,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FoundString {
    pub span: Span,
    pub encoding: Encoding,
    /// The chance that it is text, and this text, from 0 to 1.
    pub confidence: f32,
    pub is_ascii: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// Only this encoding is tried.
    pub encoding: Option<Encoding>,
    /// The fewest characters. By default a string must fill four cells, as two CJK characters do.
    pub min_chars: Option<usize>,
    pub only_non_ascii: bool,
    /// Runs of ASCII that are more like noise are wanted too.
    pub with_noise: bool,
}

impl Wanted {
    const MIN_CELLS: usize = 4;

    pub(super) fn min_ascii(self) -> usize {
        self.min_chars.unwrap_or(Self::MIN_CELLS).max(1)
    }

    /// Whether it is long enough, and of a wanted kind.
    #[inline]
    pub(super) fn admits(self, found: FoundString, bytes: &[u8]) -> bool {
        let least = self.min_ascii();
        let is_long_enough = || {
            let is_double = |c| self.min_chars.is_none() && Look::of(c) == Look::Wide;
            let sizes = found.chars(bytes).take(least).map(|c| 1 + usize::from(is_double(c)));
            sizes.sum::<usize>() >= least
        };
        !(self.only_non_ascii && found.is_ascii)
            && if found.is_plain() { found.span.len() >= least } else { is_long_enough() }
    }
}

impl FoundString {
    /// Whether its bytes are its text, as printable ASCII and tabs.
    pub fn is_plain(self) -> bool {
        self.is_ascii && self.encoding.is_ascii_compatible()
    }

    pub(super) fn is_noise(self) -> bool {
        self.is_ascii && self.confidence < 0.5
    }

    pub fn chars(self, bytes: &[u8]) -> impl Iterator<Item = char> {
        self.encoding.units(self.span.of(bytes)).flat_map(Unit::chars)
    }
}

#[inline]
pub(super) fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\t')
}

/// Whether a unit may be part of a string. A line end is not, nor is a BOM.
#[inline]
pub(super) fn is_textual(kind: UnitKind) -> bool {
    match kind {
        UnitKind::Char(' '..='~' | '\t') | UnitKind::Pair(..) | UnitKind::Shift(_) => true,
        UnitKind::Char('\u{FEFF}' | char::REPLACEMENT_CHARACTER) | UnitKind::Fault(_) => false,
        UnitKind::Char('\u{A0}'..='\u{377}' | '\u{3400}'..='\u{A48C}') => true,
        UnitKind::Char(c) => {
            !matches!(Category::for_char(c), Category::Control | Category::PrivateUse | Category::Unassigned)
        }
    }
}
