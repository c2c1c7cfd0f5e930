//! Telling damaged UTF-8 from legacy text.
//!
//! `R C3` is what a length limit leaves of `Rémy`, and `caf E9` is Latin-1. Both end in a lead byte.

use super::{fragment::Fragment, weights::Weights};
use crate::{
    codec::{Encoding, ascii_len, cesu8_pair},
    language::{Languages, char_cost, score},
};

/// Two bytes with less text than this before them may well be a short word.
const SOME_TEXT: usize = 8;
/// A line whose first faults are all stumps is not read further.
const FIRST_FAULTS: usize = 8;

/// What a line that is not valid UTF-8 holds, read as UTF-8.
#[derive(Default)]
pub struct Census {
    /// Multi-byte characters that are in common use. Chance gives mostly rare ones.
    pub common: usize,
    pub faults: usize,
}

impl Census {
    pub fn of(bytes: &[u8]) -> Self {
        let mut census = Self::default();
        for chunk in bytes.utf8_chunks() {
            let is_common = |c: &char| !c.is_ascii() && char_cost(*c) < 6.0 + 2.3 * c.len_utf8() as f32;
            census.common += chunk.valid().chars().filter(is_common).count();
            census.faults += usize::from(!chunk.invalid().is_empty());
        }
        // CESU-8's surrogate pairs and Java's two-byte NUL are wrong, but only UTF-8's relatives write them.
        for rest in memchr::memchr2_iter(0xC0, 0xED, bytes).map(|hit| &bytes[hit..]) {
            if let Some(len) = cesu8_pair(rest).map(|_| 6).or(rest.starts_with(b"\xC0\x80").then_some(2)) {
                census.common += 4;
                census.faults -= len;
            }
        }
        census
    }

    /// Whether it is damaged UTF-8, given that the file is UTF-8.
    pub fn is_mostly_common(&self) -> bool {
        self.common >= self.faults
    }
}

/// Whether a line that is not valid is damaged UTF-8, even in a file with no other sign of UTF-8.
pub fn is_plainly_damaged(line: Fragment<'_>) -> bool {
    // Legacy text shows itself in its first few characters, so most lines are not read to their end.
    let text = &line.bytes[ascii_len(line.bytes)..];
    let opening = Census::of(&text[..text.len().min(24)]);
    let is_plain = |census: Census| census.common >= 2 * census.faults + 2;
    (opening.faults < FIRST_FAULTS - 1 || opening.common > 1) && is_plain(Census::of(text))
}

/// The lead bytes that a file's sound UTF-8 uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Leads(u64);

impl Leads {
    pub fn of<'a>(sound_lines: impl Iterator<Item = Fragment<'a>>) -> Self {
        let leads =
            sound_lines.flat_map(|line| line.non_ascii().take(128)).filter_map(|byte| byte.checked_sub(0xC0));
        Self(leads.fold(0, |set, lead| set | 1 << lead))
    }

    pub fn contains(self, lead: u8) -> bool {
        self.0 >> (lead - 0xC0) & 1 == 1
    }

    /// Whether each fault of a line is the stump of a character, at the end of the line or of a field.
    pub fn has_only_stumps(self, line: &[u8], weights: &Weights) -> bool {
        let mut end = 0;
        line.utf8_chunks().take(FIRST_FAULTS).all(|chunk| {
            let stump = chunk.invalid();
            let start = end + chunk.valid().len();
            end = start + stump.len();
            stump.is_empty()
                || (matches!(stump[0], 0xC2..=0xF4)
                    && ends_field(&line[end..])
                    && self.is_stump(&line[..start], stump, weights))
        })
    }

    fn is_stump(self, before: &[u8], stump: &[u8], weights: &Weights) -> bool {
        let letters = before.iter().rev().take(24).take_while(|byte| byte.is_ascii_alphabetic()).count();
        let stem = &before[before.len() - letters..];
        let (in_utf8, has_text) = (self.0 != 0, before.len() >= SOME_TEXT);
        match *stump {
            // Punctuation, symbols, emoji and the BOM, which no legacy text spells.
            [0xE2, 0x80 | 0x82 | 0x84 | 0x86 | 0x88] | [0xF0, 0x9F, ..] | [0xEF, 0xBB | 0xBF] | [_, _, _] => {
                true
            }
            [lead, _] => self.contains(lead) || (stem.is_empty() && (in_utf8 || has_text)),
            // Latin letters, whose lead bytes are capitals in the legacy pages.
            [lead @ 0xC2..=0xC5]
                if self.contains(lead) || stem.last().is_some_and(u8::is_ascii_lowercase) =>
            {
                true
            }
            [lead] => {
                let is_expected =
                    self.contains(lead) || (matches!(lead, 0xC2 | 0xC3 | 0xE2) && (in_utf8 || has_text));
                if !is_expected || stem.is_empty() {
                    return is_expected;
                }
                !completes(stem, lead, weights)
            }
            _ => false,
        }
    }
}

fn ends_field(rest: &[u8]) -> bool {
    let is_prose = matches!(rest, [b',', b' ', b'a'..=b'z', ..]);
    !is_prose
        && matches!(
            rest,
            [] | [b' ']
                | [b'\n' | b'\r' | b'\t' | b',' | b';' | b'|' | b'"' | b'\'' | b'<' | b']' | b')', ..]
                | [b' ', b' ' | b'|' | b'\n' | b'\r', ..]
                | [b'.', b'.', b'.', ..]
                | [0xE2, 0x80, 0xA6, ..]
        )
}

/// Whether a byte is the last letter of a word, in the Western or the Baltic page.
fn completes(stem: &[u8], last: u8, weights: &Weights) -> bool {
    let log_prob = |word: &[u8], page: Encoding| score(&page.decode_lossy(word), Languages::ALL).log_prob;
    let pages = const { [Encoding::WINDOWS_1252, Encoding::named("windows-1257")] };
    let word = [stem, &[last]].concat();
    let floor = log_prob(stem, pages[0]) + weights.last_letter;
    pages.into_iter().any(|page| log_prob(&word, page) > floor)
}
