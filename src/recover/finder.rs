//! Garbled runs in text of any length, in time that grows with the length and no faster.
//!
//! Text is searched a window at a time. The misreadings that worked before are tried first, and the
//! search through all of them is rationed.

use std::{cell::Cell, ops::Range, sync::LazyLock};

use itertools::Itertools;

use super::{
    chain::{Chain, Misreading, in_words},
    class::Class,
    coincidence::is_odd_beyond_words,
    gate::is_odd,
    misreader::ReadFrom,
    propose::{Repair, all_misreadings},
    replay::{CONVINCING, cluster_ends, replay},
    search::{Found, Search, Searched},
    undo::{HOLE, shifted},
};
use crate::{codec::Encoding, detect::Hints};

/// The most bytes that are searched at once.
pub(super) const WINDOW: usize = 768;
/// How many chains are remembered.
const MEMORY: usize = 8;
/// Nobody has said of a file, as of pasted text, that something in it is garbled.
const UNASKED: f32 = 3.0;
/// Below this a run has so many rivals that it is more likely noise.
const LIKELY: f32 = 0.3;
/// Below this a run is reported but not offered as a fix.
const SURE: f32 = 0.85;
/// The confidence of a repair by a remembered chain.
const REPLAYED: f32 = 0.99;
/// The steps of search that a finder starts with, enough for a few hundred lines, and what a byte of text adds.
const RATION: isize = 32 << 20;
/// The chunks of a large file each get a share.
const SHARED_BY: usize = 128 << 10;
const LEAST_RATION: isize = 256 << 10;
const EARNED_BY_BYTE: isize = 1;
const EARNED_BY_REPAIRED_BYTE: isize = 16;
const REPLAY_BY_BYTE: isize = 8;

/// A run of a line that was misread and saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub span: Range<usize>,
    /// What it should be. U+FFFD marks each hole. A BOM that was garbled is left out.
    pub text: String,
    /// How it broke, in plain words.
    pub chain: String,
    /// The same as what it was written in and read as, in the order that it happened.
    pub misreadings: Vec<(Encoding, Encoding)>,
    /// Whether `text` can replace the span: it has no holes, no close rival and no garbled remains beside it.
    pub whole: bool,
    pub confidence: f32,
}

impl Run {
    /// The two as one, if only the end of a window parts them and `may_join` allows it.
    #[allow(clippy::result_large_err, reason = "the form that coalesce takes")]
    fn joined(
        mut self,
        next: Self,
        line: &str,
        may_join: fn(&Self, &Self) -> bool,
    ) -> Result<Self, (Self, Self)> {
        let gap = &line[self.span.end..next.span.start];
        if self.chain != next.chain || gap.len() >= WINDOW / 4 || !gap.is_ascii() || !may_join(&self, &next) {
            return Err((self, next));
        }
        self.text.extend([gap, &next.text]);
        Ok(Self {
            span: self.span.start..next.span.end,
            whole: self.whole && next.whole,
            confidence: self.confidence.min(next.confidence),
            ..self
        })
    }

    /// Whether it is worth mending apart from a flawed neighbour. Were a short part mended too, each
    /// round of `fix` would find a new one, as the windows move.
    fn stands_alone(&self) -> bool {
        self.whole && self.span.len() > 2 * WINDOW
    }
}

/// Finds garbled runs. Keep one for a file or a chunk: it learns from each line.
pub struct Finder {
    hints: Hints,
    caution: f32,
    /// The chains that worked, the latest first.
    chains: Vec<Chain>,
    credit: Cell<isize>,
    /// The credit that is kept for the likeliest misreadings.
    reserve: isize,
}

impl Finder {
    /// A finder for a file of `file_len` bytes, or for any chunk of it.
    pub fn new(hints: &Hints, file_len: usize) -> Self {
        let shares = (file_len / SHARED_BY).max(1).cast_signed();
        let ration = (RATION / shares).max(LEAST_RATION);
        Self {
            hints: hints.clone(),
            caution: UNASKED,
            chains: Vec::new(),
            credit: Cell::new(ration),
            reserve: ration / 4,
        }
    }

    /// For text that someone has asked about.
    pub(super) fn asked(hints: &Hints) -> Self {
        Self { caution: 0.0, credit: Cell::new(4 * RATION), ..Self::new(hints, 0) }
    }

    /// The garbled runs of a line, in order. No escapes are peeled.
    ///
    /// A run with nothing in it but holes is left to [`lost_text`](super::lost_text).
    #[allow(clippy::result_large_err, reason = "the form that coalesce takes")]
    pub fn garbled_runs(&mut self, line: &str) -> Vec<Run> {
        let mut previous_end = None;
        let is_shown = |found: &Found| found.confidence >= LIKELY && found.repair.recovers_something();
        let mut all = self.find(line).filter(is_shown).peekable();
        let parts = std::iter::from_fn(|| {
            let Found { repair, confidence, .. } = all.next()?;
            let Repair { span, text, chain, is_doubtful, .. } = repair;
            // A neighbour that the reader could have given may belong to the run, and then its edge is a guess.
            let is_remnant =
                |c: char| !Class::of(c).is_ordinary() && chain[0].reader.code(c) != ReadFrom::Foreign;
            let starts_clean = previous_end.replace(span.end) == Some(span.start)
                || !line[..span.start].ends_with(is_remnant);
            let ends_clean = all.peek().is_some_and(|next| next.repair.span.start == span.end)
                || !line[span.end..].starts_with(is_remnant);
            let whole =
                confidence >= SURE && !is_doubtful && !text.contains(HOLE) && starts_clean && ends_clean;
            let misreadings =
                chain.iter().rev().map(|it| (it.writer.encoding(), it.reader.encoding())).collect();
            Some(Run { span, text, chain: in_words(&chain), misreadings, whole, confidence })
        });
        parts
            .coalesce(|a, b| a.joined(b, line, |a, b| a.whole == b.whole))
            .coalesce(|a, b| a.joined(b, line, |a, b| !a.stands_alone() && !b.stands_alone()))
            .update(|run| {
                if run.text.starts_with('\u{FEFF}') {
                    run.text.remove(0);
                }
            })
            .collect()
    }

    /// The repairs of a line of any length, window by window.
    pub(super) fn find(&mut self, line: &str) -> impl Iterator<Item = Found> {
        let mut end = 0;
        let windows = std::iter::from_fn(move || {
            let start = end;
            let (len, found) = self.next_window(Some(&line[start..]).filter(|rest| !rest.is_empty())?);
            end += len;
            Some(found.into_iter().update(move |found| {
                found.repair.span = shifted(&found.repair.span, start);
                found.rivals.clear();
            }))
        });
        windows.flatten()
    }

    /// Searches the front of `text`, and says how much of it that was.
    fn next_window(&mut self, text: &str) -> (usize, Vec<Found>) {
        if let Some(len) = safe_cut(text) {
            return (len, self.search(&text[..len]));
        }
        // Where a character ends in unbroken mojibake depends on the chain, which may have to be learnt first.
        let window = &text[..text.floor_char_boundary(WINDOW)];
        let cut = |chain: &Chain| {
            cluster_ends(window, chain)
                .into_iter()
                .rfind(|&end| end + 16 < window.len())
                .filter(|&end| end > WINDOW / 2)
        };
        let assumed = self.chains.first().cloned();
        let len = assumed.as_ref().and_then(cut).unwrap_or(window.len());
        let found = self.search(&text[..len]);
        match self.chains.first().filter(|&latest| Some(latest) != assumed.as_ref()).and_then(cut) {
            Some(len) => (len, self.search(&text[..len])),
            None => (len, found),
        }
    }

    fn search(&mut self, window: &str) -> Vec<Found> {
        self.earn(window.len(), EARNED_BY_BYTE);
        let is_suspect = if self.chains.is_empty() {
            self.credit.get() > 0 && is_odd_beyond_words(window)
        } else {
            is_odd(window)
        };
        if !is_suspect {
            return Vec::new();
        }
        let found = self.recall(window).unwrap_or_else(|| match self.credit.get() {
            ..=0 => Vec::new(),
            credit if credit > self.reserve => self.search_fully(window).found,
            _ => {
                let likely =
                    self.seen().into_iter().chain([Misreading::UTF_8_AS_WESTERN]).unique().collect_vec();
                let mut found = self.search_for(window, &likely).found;
                found.retain(|found| found.evidence >= CONVINCING);
                found
            }
        });
        for Found { repair, .. } in &found {
            self.earn(repair.span.len(), EARNED_BY_REPAIRED_BYTE);
            if self.chains.first() != Some(&repair.chain) {
                self.chains.retain(|chain| *chain != repair.chain);
                self.chains.insert(0, repair.chain.clone());
                self.chains.truncate(MEMORY);
            }
        }
        found
    }

    fn earn(&self, bytes: usize, steps_each: isize) {
        self.credit.update(|credit| credit.saturating_add(bytes.cast_signed() * steps_each));
    }

    /// The repairs by a remembered chain, if they leave nothing odd.
    fn recall(&self, window: &str) -> Option<Vec<Found>> {
        // Once the credit is spent, even a try of every remembered chain is too dear for each line.
        let mut chains =
            self.chains.iter().enumerate().take_while(|&(rank, _)| rank == 0 || self.credit.get() > 0);
        let repairs = chains.find_map(|(rank, chain)| {
            if rank > 0 {
                self.earn(window.len(), -REPLAY_BY_BYTE);
            }
            replay(window, chain, &self.hints)
        })?;
        let found = |repair| Found { repair, evidence: CONVINCING, confidence: REPLAYED, rivals: Vec::new() };
        Some(repairs.into_iter().map(found).collect())
    }

    fn seen(&self) -> Vec<Misreading> {
        self.chains.iter().flatten().copied().collect()
    }

    pub(super) fn search_fully(&self, window: &str) -> Searched {
        static ALL: LazyLock<Vec<Misreading>> = LazyLock::new(|| all_misreadings().collect());
        let only = &self.hints.only;
        if only.is_empty() {
            return self.search_for(window, &ALL);
        }
        let allowed = ALL.iter().copied().filter(|misreading| only.contains(&misreading.writer.encoding()));
        self.search_for(window, &allowed.collect_vec())
    }

    fn search_for(&self, window: &str, wanted: &[Misreading]) -> Searched {
        Search { hints: &self.hints, wanted, seen: &self.seen(), caution: self.caution, credit: &self.credit }
            .run(window)
    }
}

/// The length of a window that cannot end inside a garbled character, if there is one of a useful size.
fn safe_cut(text: &str) -> Option<usize> {
    if text.len() <= WINDOW {
        return Some(text.len());
    }
    // One ASCII character may be a trail byte, a space for A0 or a ? for a lost byte.
    let is_safe = |&end: &usize| text.as_bytes()[end - 2..=end].is_ascii();
    let ends = (WINDOW / 4..WINDOW).rev().filter(is_safe);
    ends.clone().find(|&end| !text.as_bytes()[end - 1].is_ascii_alphabetic()).or(ends.clone().next())
}
