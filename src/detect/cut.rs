//! Telling UTF-8 that was cut in mid-character from a legacy letter at the end of a word.
//!
//! `R C3` is what a length limit leaves of `Rémy`, and `caf E9` is Latin-1. Both end in a lead byte.

use super::{
    pieces,
    sample::{Excerpt, ascii_len},
    utf8,
};
use crate::{
    codec::Encoding,
    language::{Languages, score},
};

/// A last letter belongs to its word if it makes the word no less likely than this, in nats.
const LAST_LETTER: f32 = 5.0;
/// Two bytes with less text than this before them may well be a short word.
const SOME_TEXT: usize = 8;

/// How many words may be scored for a file of any size.
pub const WORDS: usize = 1024;

/// The lead bytes that a file's sound UTF-8 uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Leads(u64);

impl Leads {
    pub(super) fn of(excerpts: &[Excerpt<'_>]) -> Self {
        let sound = pieces::spread(excerpts).take(64).filter(|&&line| utf8::is_sound(line));
        let text = sound.flat_map(|line| line.bytes[ascii_len(line.bytes)..].iter().take(128));
        let leads = text.filter_map(|byte| byte.checked_sub(0xC0));
        Self(leads.fold(0, |set, lead| set | 1 << lead))
    }

    fn contains(self, lead: u8) -> bool {
        self.0 >> (lead - 0xC0) & 1 == 1
    }

    /// Whether every fault of a line is the stump of a character, at the end of the line or of a field.
    /// Each word that has to be scored is taken from `words_left`.
    pub(super) fn explain(self, line: &[u8], words_left: &mut usize) -> bool {
        let mut end = 0;
        line.utf8_chunks().all(|chunk| {
            let stump = chunk.invalid();
            let start = end + chunk.valid().len();
            end = start + stump.len();
            stump.is_empty()
                || (matches!(stump[0], 0xC2..=0xF4)
                    && ends_field(&line[end..])
                    && self.is_stump(&line[..start], stump, words_left))
        })
    }

    fn is_stump(self, before: &[u8], stump: &[u8], words_left: &mut usize) -> bool {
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
                let may_score = *words_left > 0;
                *words_left -= usize::from(may_score);
                may_score && !completes(stem, lead)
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
fn completes(stem: &[u8], last: u8) -> bool {
    let log_prob = |word: &[u8], page: Encoding| score(&page.decode_lossy(word), Languages::ALL).log_prob;
    let pages = const { [Encoding::WINDOWS_1252, Encoding::named("windows-1257")] };
    let word = [stem, &[last]].concat();
    let floor = log_prob(stem, pages[0]) - LAST_LETTER;
    pages.into_iter().any(|page| log_prob(&word, page) > floor)
}
