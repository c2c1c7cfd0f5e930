//! A garbled run, and whether its repair is fit to be written. Half a repair is a wrong one.

use std::{fmt, ops::Range};

use itertools::Itertools;
use unicode_normalization::char::is_combining_mark;

use super::{
    chain::{Chain, in_words},
    coincidence::{has_latin_word, is_clean_edge},
    fields::{LONGEST, cell_around},
    fill::{Filling, fill},
    gate::is_odd,
    judge::scored,
    misreader::{Misreader, ReadFrom},
    propose::Repair,
    search::Found,
    undo::{HOLE, Unread},
};
use crate::{codec::Encoding, language::char_cost};

/// Below this confidence a run is reported but not written.
const SURE: f32 = 0.85;
/// A sign that costs more than this, in nats, does not belong inside a word.
const RARE_SIGN: f32 = 10.75;

/// A part of a line that was misread and saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub span: Range<usize>,
    /// What it should be. U+FFFD marks each hole. A BOM that was garbled is left out.
    pub text: String,
    /// If there are holes, the text with the likeliest character in each.
    pub filled: Option<String>,
    pub chain: Chain,
    pub confidence: f32,
    /// Why the repair must not be written.
    pub flaw: Option<Flaw>,
}

/// What keeps a repair from being whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// Garbled text is left in the same cell.
    Remains,
    RareSign,
    /// A hole has more than one likely filling.
    Holes,
    /// Another reading is nearly as good.
    Rival,
    /// Byte-level tokens, which a tokeniser's own files hold on purpose.
    Tokens,
    /// Another run of the same field has a flaw.
    Neighbour,
    /// A file that was read in the wrong Latin page is mended whole or not at all, and another of its runs has a flaw.
    Elsewhere,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Remains => "garbled text is left beside what was recovered",
            Self::RareSign => "a rare sign comes out inside a word, so something more befell the text",
            Self::Holes => "bytes were lost, and more than one character fits",
            Self::Rival => "another reading is nearly as good",
            Self::Elsewhere => "another line cannot be mended, and half a repair would hide the rest",
            Self::Neighbour => "the garbled text beside it cannot be mended",
            Self::Tokens => "a tokeniser's own files spell text this way on purpose",
        })
    }
}

impl Run {
    /// The text that can replace the span, if the repair is whole.
    pub fn mended(&self) -> Option<&str> {
        self.flaw.is_none().then(|| self.filled.as_deref().unwrap_or(&self.text))
    }

    /// The encodings that it was written in and read as, in the order in which that happened.
    pub fn misreadings(&self) -> Vec<(Encoding, Encoding)> {
        self.chain.iter().rev().map(|misreading| misreading.encodings()).collect()
    }

    /// How it broke, in plain words.
    pub fn story(&self) -> String {
        in_words(&self.chain)
    }
}

/// The runs that the repairs of a field make, in order. They are mended together or not at all.
pub(super) fn runs(text: &str, found: &[Found]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::with_capacity(found.len());
    for (index, Found { repair, confidence, .. }) in found.iter().enumerate() {
        let Range { start, end } = repair.span;
        let previous = runs.last().map(|run| run.span.end);
        let next = found.get(index + 1).map_or(text.len(), |next| next.repair.span.start);
        let cell_start =
            text.ceil_char_boundary(cell_around(&text.as_bytes()[..start], start, LONGEST).start);
        let cell_end = end + cell_around(&text.as_bytes()[end..], 0, LONGEST).end;
        let before = &text[cell_start.max(previous.unwrap_or(0))..start];
        let after = &text[end..text.floor_char_boundary(cell_end).min(next)];
        let filling = repair.text.contains(HOLE).then(|| fill(text, repair));
        let flaw = match () {
            () if has_remains(repair, before, after) => Some(Flaw::Remains),
            () if has_rare_sign_in_word(&repair.text) => Some(Flaw::RareSign),
            () if filling.as_ref().is_some_and(|filling| !filling.is_sure) => Some(Flaw::Holes),
            () if *confidence < SURE || repair.is_doubtful => Some(Flaw::Rival),
            () if repair.chain[0].reader.is_tokeniser() => Some(Flaw::Tokens),
            () => None,
        };
        let without_bom = |text: &str| text.strip_prefix('\u{FEFF}').unwrap_or(text).to_owned();
        runs.push(Run {
            span: start..end,
            text: without_bom(&repair.text),
            filled: filling.map(|Filling { text, .. }| without_bom(&text)),
            chain: repair.chain.clone(),
            confidence: *confidence,
            flaw,
        });
    }
    if runs.iter().any(|run| run.flaw.is_some()) {
        for run in &mut runs {
            run.flaw = run.flaw.or(Some(Flaw::Neighbour));
        }
    }
    runs
}

/// Whether the repair, or the rest of its cell on either side, is still garbled.
fn has_remains(repair: &Repair, before: &str, after: &str) -> bool {
    let (first, last) = (repair.chain[0], repair.chain[repair.chain.len() - 1]);
    let is_misread = |c: char| !c.is_ascii() && first.reader.code(c) != ReadFrom::Foreign;
    let is_remnant = |c: char| is_misread(c) && !is_clean_edge(c);
    let is_unexplained = |c: char| !c.is_ascii() && c.is_alphabetic() && !is_misread(c);
    let undone =
        |text: &str| Unread::new(text, last.reader).map(|unread| unread.undo(text, last.writer).text);
    let changes = |text: &str| undone(text).is_some_and(|undone| undone != text);
    let is_garbled = |side: &str| {
        (side.contains(is_misread) && is_odd(side))
            // A double-byte reader turns whole characters into question marks.
            || (!first.reader.encoding().is_single_byte() && side.contains("??"))
            // Polish `¿ó³æ` may be recovered and `proszê` be left, as it looks sound. A letter that the reader lacks
 // shows that another reader gave the cell.
            || (last.is_of_latin_page() && has_latin_word(side) && (changes(side) || side.contains(is_unexplained)))
    };
    let inside = scored(["", &repair.text, ""]);
    before.ends_with(is_remnant)
        || after.starts_with(is_remnant)
        || is_garbled(before)
        || is_garbled(after)
        || (last.is_utf8_as_page() && is_odd(&inside) && (changes(&inside) || is_utf8_in_a_page(&inside)))
}

/// Whether some page gives all of the text from common characters in UTF-8, as windows-1250 gives `Ă©`.
fn is_utf8_in_a_page(text: &str) -> bool {
    let pages = Misreader::all().filter(|reader| reader.encoding().is_single_byte());
    let mut all = pages.filter_map(|reader| Unread::new(text, reader));
    let is_common = |text: &str| text.chars().all(|c| c.is_ascii() || char_cost(c) < RARE_SIGN);
    all.any(|unread| unread.surviving() == unread.bytes && str::from_utf8(&unread.bytes).is_ok_and(is_common))
}

/// As in `financi⚴le`, where two more letters were lost.
fn has_rare_sign_in_word(text: &str) -> bool {
    text.chars().tuple_windows().any(|(before, c, after)| {
        matches!(c, '\u{80}'..HOLE)
            && before.is_lowercase()
            && after.is_lowercase()
            && !c.is_alphabetic()
            && !is_combining_mark(c)
            && char_cost(c) > RARE_SIGN
    })
}
