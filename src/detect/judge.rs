//! Which encoding one line of a file is in.
//!
//! The answer rests on what was learnt about the file, on the line, and on the nearest line on each side that
//! has non-ASCII bytes. It never rests on which lines were judged before.

use std::{collections::HashMap, ops::Range};

use arrayvec::ArrayVec;

use super::{
    ascii_words::AsciiWords,
    candidate::{DOUBTFUL, SETTLED, SURE, credit, unexplained},
    damage::{self, Census, Leads},
    fragment::{Fragment, non_ascii_len},
    priors::{Priors, is_legacy},
    rank::rank,
    shortlist::{GLIMPSED, LIKE_TEXT, RoughCosts},
    weights::Weights,
};
use crate::{
    codec::{Encoding, ascii_len},
    language::{Languages, Tally},
    span::Offset,
};

/// With more non-ASCII bytes than this, valid UTF-8 is not valid by chance.
pub const BY_CHANCE: usize = 16;
/// How many bytes of a line's words are scored.
pub const SCORED: usize = 64;
/// How far away a neighbour may be, and how long.
const REACH: usize = 2048;
const REMEMBERED: usize = 4096;

/// A line's likeliest encodings with the chance of each, the best first. It is never empty.
type Odds = ArrayVec<(Encoding, f32), 4>;

/// What a sample shows of a UTF-8 file, besides its encodings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Learnt {
    pub leads: Leads,
    /// How many lines were valid UTF-8, and how many were not.
    pub lines: [usize; 2],
    /// Many invalid lines fit none of those encodings, so one that does not plainly fit is damage.
    pub is_noisy: bool,
}

pub struct LineJudge<'a> {
    main: Encoding,
    /// The legacy encodings that the file is known to hold.
    known: Vec<Encoding>,
    learnt: Learnt,
    /// For lines that are valid UTF-8, and for those that are not.
    if_valid: Priors,
    if_invalid: Priors,
    weighed: HashMap<&'a [u8], Odds>,
}

impl<'a> LineJudge<'a> {
    pub fn new(candidates: &Priors, main: Encoding, others: &[Encoding], learnt: Learnt) -> Self {
        let known: Vec<_> = [main].iter().chain(others).copied().filter(|&one| is_legacy(one)).collect();
        let priors = |utf8: Option<f32>, newcomer: f32| {
            let mut priors = candidates.narrow(utf8);
            for (encoding, prior) in priors.encodings.iter_mut().filter(|(one, _)| is_legacy(*one)) {
                *prior = if known.contains(encoding) { 0.0 } else { *prior + newcomer };
            }
            priors.encodings.sort_by(|a, b| b.1.total_cmp(&a.1));
            priors
        };
        let (weights, [valid, invalid]) =
            (candidates.weights, learnt.lines.map(|count| (count as f32).ln_1p()));
        let (if_valid, if_invalid) = if is_legacy(main) {
            let utf8 = weights.utf8_in_legacy;
            (
                priors(Some(utf8), utf8 - weights.utf8_line),
                priors(None, weights.second_latin_page + weights.newcomer),
            )
        } else {
            // The more lines the known encodings have explained, the less likely a new one is.
            let newcomer = if known.is_empty() { 0.0 } else { weights.newcomer - invalid };
            let utf8 = weights.utf8_line + valid - invalid;
            (priors(Some(utf8), newcomer + utf8.min(0.0)), priors(Some(weights.damaged_line), newcomer))
        };
        Self { main, known, learnt, if_valid, if_invalid, weighed: HashMap::new() }
    }

    fn weights(&self) -> &'static Weights {
        self.if_valid.weights
    }

    /// Whether the file is known to hold a legacy encoding besides its main one.
    pub fn is_mixed(&self) -> bool {
        self.known.iter().any(|&known| known != self.main)
    }

    /// The encoding of a line that has non-ASCII bytes, and the confidence. Damage is in the main encoding.
    pub fn judge(&mut self, bytes: &'a [u8], line: Range<usize>) -> (Encoding, f32) {
        let own = Fragment::whole(&bytes[line.clone()]);
        let mut odds = self.weigh(own);
        if odds[0].1 >= SETTLED || (odds.len() == 1 && odds[0].0 == self.main) {
            return odds[0];
        }
        let is_valid = own.is_utf8();
        for neighbour in neighbours(bytes, line) {
            let (theirs, mut sum) = (self.weigh(neighbour), 1.0);
            // UTF-8 next door makes no case for damage: the prior has counted on it already.
            for (encoding, chance) in odds.iter_mut().filter(|(one, _)| is_valid || *one != Encoding::UTF_8) {
                let shared = theirs.iter().find(|their| their.0 == *encoding).map_or(0.0, |their| their.1);
                let gain = *chance * shared * self.weights().neighbour.exp_m1();
                (*chance, sum) = (*chance + gain, sum + gain);
            }
            odds.iter_mut().for_each(|(_, chance)| *chance /= sum);
        }
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_like_damage = || is_legacy(self.main) || Census::of(own.bytes).faults <= 2;
        let is_rival =
            |other, chance| is_legacy(self.main) && self.known.contains(&other) && chance > 1.0 - SURE;
        match *odds {
            // Only another stretch can be ambiguous, so a close call between known encodings goes to the other.
            [(best, _), (next, chance), ..] if best == self.main && is_rival(next, chance) => (next, chance),
            [(_, chance), ..] if chance < 0.5 && !is_valid && is_like_damage() => (self.main, chance),
            _ => odds[0],
        }
    }

    /// In a line of UTF-8 that is not valid: each run of whole words that is surely in a legacy encoding.
    pub fn legacy_runs(&mut self, line: Fragment<'a>) -> Vec<(Fragment<'a>, Encoding, f32)> {
        let words: Vec<_> = line.whole_words().map(|word| (word, word.is_utf8())).collect();
        let runs: Vec<_> = words.chunk_by(|a, b| a.1 == b.1).collect();
        let judged = runs.iter().enumerate().filter(|_| runs.len() > 1).filter_map(|(index, run)| {
            // Faults that stand alone are damage, even if they could be `à`.
            run.iter().find(|(word, is_valid)| !is_valid && word.bytes.len() > 2)?;
            if run.iter().any(|(word, _)| self.learnt.leads.has_only_stumps(word.bytes, self.weights())) {
                return None;
            }
            let place = run[0].0.place_in(line.bytes).start..run[run.len() - 1].0.place_in(line.bytes).end;
            let text = Fragment::whole(&line.bytes[place]);
            let (encoding, chance) = self.weigh(text)[0];
            // A valid word at either side may belong to the run, as 图纸 does in GBK.
            let before = runs.get(index.wrapping_sub(1)).and_then(|run| run.last());
            let mut sides = before.into_iter().chain(runs.get(index + 1).map(|run| &run[0]));
            let is_sure = is_legacy(encoding) && chance >= SURE;
            (is_sure && sides.all(|&(word, _)| utf8_lead(word, encoding, self.weights()) > 0.0))
                .then_some((text, encoding, chance))
        });
        judged.collect()
    }

    /// The odds on a line by itself.
    pub fn weigh(&mut self, line: Fragment<'a>) -> Odds {
        let is_valid = line.is_utf8();
        let is_usual = || line.non_ascii().all(|byte| byte < 0xC0 || self.learnt.leads.contains(byte));
        let is_long = || line.non_ascii().nth(BY_CHANCE).is_some();
        if is_valid && self.main == Encoding::UTF_8 && (self.known.is_empty() || is_long() || is_usual()) {
            return only(self.main, 1.0);
        }
        if self.learnt.is_noisy && !is_valid && (self.known.is_empty() || !is_long()) {
            return only(self.main, 0.0);
        }
        if let Some(odds) = self.weighed.get(line.bytes) {
            return odds.clone();
        }
        let odds = match line {
            _ if !is_valid => self.weigh_invalid(line),
            _ if is_mark_of_loss(line, self.main) => only(self.main, 1.0),
            _ => self.ranked(line, true),
        };
        if self.weighed.len() == REMEMBERED {
            self.weighed.clear();
        }
        self.weighed.extend((!line.is_cut).then(|| (line.bytes, odds.clone())));
        odds
    }

    fn weigh_invalid(&self, line: Fragment<'_>) -> Odds {
        if self.main != Encoding::UTF_8 {
            return self.ranked(line, false);
        }
        let is_likely_damage = || self.known.is_empty() && Census::of(line.bytes).is_mostly_common();
        if damage::is_plainly_damaged(line) || is_likely_damage() {
            return only(self.main, 1.0);
        }
        if self.learnt.leads.has_only_stumps(line.bytes, self.weights()) {
            return only(self.main, DOUBTFUL);
        }
        let odds = self.ranked(line, false);
        // Some characters in a row can be UTF-8 with no gap around them, as after `错误：`.
        let valid_runs = line.bytes.utf8_chunks().map(|chunk| Fragment::whole(chunk.valid().as_bytes()));
        let long_runs = valid_runs.filter(|run| run.bytes.len() > BY_CHANCE / 2).flat_map(Fragment::words);
        let mut parts = line.words().chain(long_runs.filter(|word| Census::of(word.bytes).common > 2));
        let has_utf8 =
            is_legacy(odds[0].0) && parts.any(|part| utf8_lead(part, odds[0].0, self.weights()) > 0.0);
        if has_utf8 { only(self.main, odds[0].1) } else { odds }
    }

    fn ranked(&self, line: Fragment<'_>, is_valid: bool) -> Odds {
        let glimpse = line.first_words(GLIMPSED);
        let (priors, cost) =
            RoughCosts::of(&glimpse).shortlist(if is_valid { &self.if_valid } else { &self.if_invalid });
        let len = non_ascii_len(&glimpse);
        let is_expected = |encoding| encoding == Encoding::UTF_8 || self.known.contains(&encoding);
        let is_text = cost < LIKE_TEXT * len as f32;
        match *priors.encodings {
            [] => return only(self.main, 0.0),
            [(one, _)] if is_text && is_expected(one) => return only(one, SETTLED),
            _ if self.learnt.is_noisy && !is_valid => return only(self.main, 0.0),
            _ => {}
        }
        let words = line.first_words(SCORED);
        let mut ranking = rank(&words, &priors, &AsciiWords::NONE);
        if ranking[0].confidence < SETTLED || !is_expected(ranking[0].encoding) {
            ranking = rank(&words, &priors, &AsciiWords::of(&[line], self.weights()));
        }
        if is_valid {
            let share = unexplained(&ranking);
            credit(&mut ranking, self.main, share);
        }
        // The model is too sure of one CJK character, which is a common one in most of their encodings.
        let is_thin = |encoding: Encoding| is_valid || (len <= 2 && !encoding.is_single_byte());
        let most = |encoding| if !is_expected(encoding) && is_thin(encoding) { DOUBTFUL } else { 1.0 };
        let odds = ranking.iter().map(|one| (one.encoding, one.confidence.min(most(one.encoding))));
        odds.take(Odds::new().capacity()).collect()
    }
}

fn only(encoding: Encoding, chance: f32) -> Odds {
    [(encoding, chance)].into_iter().collect()
}

/// By how many nats a word among `legacy` text is likelier to be UTF-8, or 0 if it is not.
pub fn utf8_lead(word: Fragment<'_>, legacy: Encoding, weights: &Weights) -> f32 {
    let log_prob = |mut tally: Tally, encoding| {
        tally.add(word.chars(encoding));
        tally.best().log_prob
    };
    if !word.is_utf8() || is_mark_of_loss(word, legacy) {
        return 0.0;
    }
    let lead =
        log_prob(Tally::generous(), Encoding::UTF_8) - log_prob(Tally::new(Languages::of(legacy)), legacy);
    (lead + weights.utf8_in_legacy).max(0.0)
}

/// Pairs of U+FFFD are a multi-byte file's own mark of lost text: GBK's 锟斤拷.
fn is_mark_of_loss(text: Fragment<'_>, encoding: Encoding) -> bool {
    let is_loss = |run: &[u8]| run.chunks(6).all(|pair| pair == "\u{FFFD}\u{FFFD}".as_bytes());
    !encoding.is_single_byte() && text.bytes.split(u8::is_ascii).all(is_loss)
}

/// The nearest line on each side that has non-ASCII bytes.
fn neighbours(bytes: &[u8], line: Range<usize>) -> impl Iterator<Item = Fragment<'_>> {
    let (floor, ceiling) = (line.start.saturating_sub(REACH), bytes.len().min(line.end + REACH));
    let before = bytes[floor..line.start].iter().rposition(|byte| !byte.is_ascii()).map(|at| floor + at);
    let after = Some(line.end + ascii_len(&bytes[line.end..ceiling])).filter(|&hit| hit < ceiling);
    let around = |hit| Encoding::UTF_8.line_around(bytes, Offset(hit), REACH).of(bytes);
    before.into_iter().chain(after).map(around).filter(|line| line.len() < REACH / 2).map(Fragment::whole)
}
