//! The quick path: undoing a chain that was already found nearby.
//!
//! A file that is garbled is mostly garbled in one way. So a line that the same chain turns from odd to
//! ordinary needs no rivals, and far less of the language model.

use std::ops::Range;

use itertools::Itertools;

use super::{
    chain::{Misreading, Writer},
    coincidence::{independent_share, is_lone_pair, list_cost, reads_as_words},
    gate::is_odd,
    judge::{Judge, scored},
    propose::{Repair, cut_out, shaky_ends},
    undo::{HOLE, Unread},
};
use crate::{
    detect::Hints,
    language::{self, Languages},
};

/// The evidence, in nats, at which a repair is taken with its rivals untried.
pub(super) const CONVINCING: f32 = 12.0;
/// A letter or two fit many misreadings by chance, and this many hardly ever do.
const BEYOND_CHANCE: usize = 5;
/// Ideographs that cost less than this each as a list are in an encoding's order, which may be UTF-8's too.
const OUT_OF_ORDER: f32 = 8.0;
/// Each space that may be A0 takes the language model, so a line that is full of them is not quick.
const BYTES_PER_SPACE: usize = 24;

/// The runs of `text` that `chain` plainly repairs, if they are all that is odd in it.
pub(super) fn replay(text: &str, chain: &[Misreading], hints: &Hints) -> Option<Vec<Repair>> {
    let mut repairs = runs(text, chain[0], hints);
    repairs.retain_mut(|repair| {
        let garbled = &text[repair.span.clone()];
        // The edges of a run are clear only where the pattern of UTF-8 marks them.
        (chain[0].is_utf8_as_page() || is_all(text, &repair.span))
            && is_odd(garbled)
            && !is_lone_pair(garbled)
            && !reads_as_words(text, &repair.span)
            && chain[1..].iter().all(|&inner| undo_beneath(repair, inner, hints))
            && is_plain(garbled, repair)
    });
    let edges = repairs.iter().flat_map(|repair| [repair.span.start, repair.span.end]);
    let mut between =
        [0].into_iter().chain(edges).chain([text.len()]).tuples().map(|(start, end)| &text[start..end]);
    (!repairs.is_empty() && between.all(|rest| rest.is_ascii() || !is_odd(rest))).then_some(repairs)
}

fn runs(text: &str, misreading: Misreading, hints: &Hints) -> Vec<Repair> {
    let Some(unread) = Unread::new(text, misreading.reader) else { return Vec::new() };
    let undone = unread.undo(text, misreading.writer);
    let runs = undone.clusters.chunk_by(|_, next| !next.after_obstacle);
    let settled = |mut repair: Repair| {
        let is_quick = repair.open_spaces.len() <= repair.span.len() / BYTES_PER_SPACE;
        is_quick.then(|| {
            Judge::new(text, hints).settle_spaces(&mut repair);
            repair
        })
    };
    runs
        // A healthy word at an edge takes the search to cut off.
        .filter(|clusters| !misreading.is_utf8_as_page() || shaky_ends(text, clusters) == [false; 2])
        .filter_map(|clusters| settled(cut_out(text, &undone.text, clusters, misreading)))
        .collect()
}

fn is_all(text: &str, span: &Range<usize>) -> bool {
    text[..span.start].is_ascii() && text[span.end..].is_ascii()
}

/// Undoes an inner layer, if it takes all of the repair's text.
fn undo_beneath(repair: &mut Repair, misreading: Misreading, hints: &Hints) -> bool {
    let found = runs(&repair.text, misreading, hints);
    let [inner] = &found[..] else { return false };
    let fits = is_all(&repair.text, &inner.span);
    repair.text.replace_range(inner.span.clone(), &inner.text);
    repair.chain.push(misreading);
    repair.is_doubtful |= inner.is_doubtful;
    fits
}

/// Whether the repaired text is plainly text.
fn is_plain(garbled: &str, repair: &Repair) -> bool {
    let last = repair.chain[repair.chain.len() - 1];
    let has_more_layers = || {
        Unread::new(&repair.text, last.reader)
            .is_some_and(|unread| !unread.undo(&repair.text, last.writer).clusters.is_empty())
    };
    if is_odd(&scored(["", &repair.text, ""])) && (!last.is_utf8_as_page() || has_more_layers()) {
        return false;
    }
    let changed = || repair.text.chars().filter(|&c| !c.is_ascii() && c != HOLE);
    if last.is_utf8_as_page() {
        // Drawings pair up as UTF-8 too, but not into letters of words.
        return !garbled.contains(|c| matches!(c, '─'..='▓'))
            || repair
                .text
                .split(' ')
                .any(|word| word.chars().filter(|c| c.is_alphabetic()).nth(3).is_some());
    }
    if changed().filter(|c| c.is_alphabetic()).nth(BEYOND_CHANCE - 1).is_none()
        && last.writer.encoding().is_single_byte()
    {
        return false;
    }
    let as_list = -list_cost(garbled, repair.chain[0].reader, |c| c.is_ascii() || repair.shared.contains(c));
    let count = changed().count();
    if last.writer == Writer::UTF_8 && count >= BEYOND_CHANCE && -as_list > OUT_OF_ORDER * count as f32 {
        return true;
    }
    let words: String =
        repair.text.split_inclusive(|c: char| c.is_ascii()).filter(|word| !word.is_ascii()).collect();
    let as_text = language::score(&scored(["", &words, ""]), Languages::of(last.writer.encoding())).log_prob;
    (as_text - as_list) * independent_share(&repair.text, |c| c.is_ascii() || c == HOLE) >= CONVINCING
}

/// The offsets in `text` at which a character ends in every layer of the chain.
pub(super) fn cluster_ends(text: &str, chain: &[Misreading]) -> Vec<usize> {
    let Some((outer, inner)) = chain.split_first() else { return Vec::new() };
    let Some(unread) = Unread::new(text, outer.reader) else { return Vec::new() };
    let undone = unread.undo(text, outer.writer);
    let inner_ends = cluster_ends(&undone.text, inner);
    let clusters = undone
        .clusters
        .iter()
        .filter(|cluster| inner.is_empty() || inner_ends.binary_search(&cluster.undone.end).is_ok());
    clusters.map(|cluster| cluster.garbled.end).collect()
}
