//! The search over a short text: shortlist, go deeper, judge, take the best, and look at what is left.

use std::ops::Range;

use itertools::Itertools;

use super::{
    chain::{MAX_LAYERS, Misreading, Writer, all_misreadings},
    fitted::weights,
    gate::is_odd,
    judge::{Judge, Judged, cost_of_place},
    propose::{Repair, propose},
};
use crate::{codec::Encoding, detect::Hints};

/// How many repairs of a run the language model sees.
const SHORTLIST: usize = 12;
/// It sees none whose estimate is below this share of the best one, less this many nats.
const FAR_BEHIND: (f32, f32) = (0.7, 10.0);

/// Below this confidence a run has so many rivals that it is more likely noise.
pub(super) const LIKELY: f32 = 0.3;
/// From this confidence on, a repair that fell short alone may stand with the help of its file.
pub(super) const NEARLY: f32 = LIKELY / 2.0;

/// The repair that won a run.
pub(super) struct Found {
    pub repair: Repair,
    pub confidence: f32,
    /// The other readings of the run, best first, with their confidences.
    pub rivals: Vec<(Repair, f32)>,
}

/// What a search came to.
#[derive(Default)]
pub(super) struct Searched {
    /// In the order of the text.
    pub found: Vec<Found>,
    /// The best repair that fell short, with its confidence.
    pub rejected: Option<(Repair, f32)>,
}

pub(super) struct Search<'a> {
    pub hints: &'a Hints,
    /// The misreadings to try as the outermost layer, grouped by reader.
    pub wanted: &'a [Misreading],
    /// Those that were found nearby.
    pub seen: &'a [Misreading],
    /// Evidence asked for beyond the judge's own.
    pub caution: f32,
}

impl Search<'_> {
    pub fn run(&self, text: &str) -> Searched {
        let mut judge = Judge::new(text, self.hints);
        let mut outcome = Searched::default();
        let mut seen = self.seen.to_vec();
        let mut open: Vec<_> = std::iter::once(0..text.len()).collect();
        while let Some(range) = open.pop() {
            let mut judged = self.judge_range(&mut judge, text, &range, &seen);
            let Some(best) = judged.iter().position(|judged| judged.evidence > 0.0) else {
                let nearest = judged.into_iter().max_by(|a, b| a.evidence.total_cmp(&b.evidence));
                outcome.rejected = nearest.map(|near| (near.repair, logistic(near.evidence)));
                continue;
            };
            let found = weigh_rivals(judged.remove(best), judged);
            let span = &found.repair.span;
            seen.extend(found.repair.chain.iter());
            let sides = [range.start..span.start, span.end..range.end];
            open.extend(sides.into_iter().filter(|side| !text[side.clone()].is_ascii()));
            outcome.found.push(found);
        }
        outcome.found.sort_by_key(|found| found.repair.span.start);
        outcome
    }

    /// The best first.
    fn judge_range(
        &self,
        judge: &mut Judge,
        text: &str,
        range: &Range<usize>,
        seen: &[Misreading],
    ) -> Vec<Judged> {
        let proposed = propose(text, range, self.wanted);
        // A shuffle takes every letter, so only its longest run can hide another.
        let shuffles =
            proposed.iter().filter(|repair| repair.chain[0].is_shuffle()).chunk_by(|repair| repair.chain[0]);
        let longest = shuffles.into_iter().filter_map(|(_, runs)| runs.max_by_key(|run| run.span.len()));
        let mut deeper = longest.flat_map(|outer| self.beneath(outer, Misreading::is_shuffle)).collect_vec();
        let mut repairs = shortlist(proposed);
        let first_utf8 = repairs.iter().position(|repair| repair.chain[0].writer == Writer::UTF_8);
        for (rank, repair) in repairs.iter_mut().enumerate() {
            judge.settle_spaces(repair);
            deeper.extend(self.deepen(repair, Some(rank) == first_utf8));
        }
        repairs.extend(shortlist(deeper));

        let weighed = repairs.into_iter().map(|repair| judge.weigh(repair, seen));
        let mut judged = weighed.update(|judged| judged.evidence -= self.caution).collect_vec();
        judged.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        judged
    }

    /// The repairs that undo further layers beneath this one.
    ///
    /// Only a UTF-8 layer is built on, since its byte pattern shows it to be right while the text is still garbled.
    fn deepen(&self, outer: &Repair, is_promising: bool) -> Vec<Repair> {
        let is_utf8 = |repair: &&Repair| repair.chain.iter().all(|layer| layer.writer == Writer::UTF_8);
        let mut deeper = Vec::new();
        let mut next = Some(outer).filter(is_utf8).cloned();
        while let Some(outer) = next.filter(|outer| outer.chain.len() < MAX_LAYERS) {
            let is_open = is_promising && is_odd(&outer.text);
            let beneath = self.beneath(&outer, |inner| is_open || inner.writer == Writer::UTF_8);
            next = beneath.iter().find(is_utf8).cloned();
            deeper.extend(beneath);
        }
        deeper
    }

    /// The repairs that undo one more layer, best first.
    fn beneath(&self, outer: &Repair, is_wanted: impl Fn(Misreading) -> bool) -> Vec<Repair> {
        let wanted =
            all_misreadings().filter(|&inner| is_wanted(inner) && inner.is_allowed(self.hints)).collect_vec();
        let mut inner = propose(&outer.text, &(0..outer.text.len()), &wanted);
        inner.retain(|inner| {
            inner.estimate > (-outer.estimate).max(0.0)
                && (inner.recovers_something() || outer.chain.contains(&inner.chain[0]))
        });
        let mut judge = Judge::new(&outer.text, self.hints);
        let stack = |mut inner: Repair| {
            judge.settle_spaces(&mut inner);
            // A layer must be one that would be taken off on its own, or be more of the same beneath it.
            let is_more = inner.chain[0].is_utf8_as_page()
                && outer.chain.contains(&inner.chain[0])
                && is_odd(&inner.text);
            if !is_more && judge.weigh(inner.clone(), &outer.chain).evidence <= 0.0 {
                return None;
            }
            let place = cost_of_place(&outer.text, &inner.span);
            let mut both = outer.clone();
            both.text.replace_range(inner.span.clone(), &inner.text);
            both.chain.push(inner.chain[0]);
            both.estimate += inner.estimate - place;
            both.doubt += inner.doubt + place;
            both.is_doubtful |= inner.is_doubtful;
            Some(both)
        };
        shortlist(inner).into_iter().filter_map(stack).collect()
    }
}

/// The best by their estimates, each text once.
fn shortlist(mut repairs: Vec<Repair>) -> Vec<Repair> {
    repairs.sort_by(|a, b| b.estimate.total_cmp(&a.estimate));
    let mut best: Vec<Repair> = Vec::new();
    let least = repairs.first().map_or(0.0, |first| FAR_BEHIND.0 * first.estimate - FAR_BEHIND.1);
    for repair in repairs {
        if best.len() == SHORTLIST || repair.estimate < least {
            break;
        }
        match best.iter_mut().find(|better| better.span == repair.span && better.text == repair.text) {
            // Other pages have some of its letters and signs at the same bytes, which is no reason to name them.
            Some(same)
                if repair.chain[0].writer.encoding() == Encoding::WINDOWS_1252
                    && same.chain[0].writer != Writer::UTF_8
                    && same.chain[0].writer != repair.chain[0].writer =>
            {
                *same = repair;
            }
            Some(_) => {}
            None => best.push(repair),
        }
    }
    best
}

/// Shares the belief that the run is garbled among the readings of it.
fn weigh_rivals(best: Judged, others: Vec<Judged>) -> Found {
    let span = &best.repair.span;
    let mut rivals: Vec<(Repair, f32)> = Vec::new();
    for Judged { repair, gain, cost, .. } in others {
        let is_same = |other: &Repair| other.span == repair.span && other.text == repair.text;
        let overlaps = repair.span.start < span.end && span.start < repair.span.end;
        if overlaps && !is_same(&best.repair) && !rivals.iter().any(|(rival, _)| is_same(rival)) {
            let by_model = (gain + cost - best.gain - best.cost) / weights().temperature;
            rivals.push((repair, (by_model + best.cost - cost).min(0.0).exp()));
        }
    }
    let confidence = logistic(best.evidence) / (1.0 + rivals.iter().map(|(_, odds)| odds).sum::<f32>());
    for (_, odds) in &mut rivals {
        *odds *= confidence;
    }
    Found { repair: best.repair, confidence, rivals }
}

pub(super) fn logistic(evidence: f32) -> f32 {
    // A model is never certain.
    0.999 / (1.0 + (-evidence / weights().temperature).exp())
}
