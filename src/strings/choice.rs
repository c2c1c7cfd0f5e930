//! Settling between the readings of the same bytes, with the strings nearby as evidence.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{
    found::FoundString,
    odds::{EXPECTED, Proposal},
};
use crate::{
    codec::Encoding,
    span::{Offset, Span},
};

/// Strings this near to each other are neighbours. So many on each side count.
pub const NEARBY: usize = 1 << 10;
const NEIGHBOURS: usize = 4;
/// A string vouches for its encoding if the log of its own odds is this high.
const VOUCHES: f32 = 5.0;
/// The model takes letters for more independent than they are, so its odds are divided by this.
const TEMPERATURE: f32 = 1.3;

/// A line of many short strings can be one place. Only so many of its proposals are weighed against each.
const MOST_RIVALS: usize = 200;

/// The strings in order. None overlaps another.
pub fn choose(proposals: &[Proposal]) -> Vec<FoundString> {
    let mut proposals = proposals.to_vec();
    proposals.sort_by(|a, b| (a.span, a.encoding).cmp(&(b.span, b.encoding)).then(b.odds.total_cmp(&a.odds)));
    proposals.dedup_by_key(|one| (one.span, one.encoding));
    let mut places = Vec::new();
    let mut rest = &mut proposals[..];
    while let Some(first) = rest.first() {
        let mut end = first.span.end;
        let is_joined =
            |one: &&Proposal| (one.span.start < end).then(|| end = end.max(one.span.end)).is_some();
        let len = rest.iter().take_while(is_joined).count();
        places.extend(rest.split_off_mut(..len));
    }

    let vouchers: Vec<_> = places.iter().filter_map(|place| Voucher::of(place)).collect();
    let mut strings = Vec::new();
    for place in places {
        let start = place[0].span.start;
        let (before, after) = vouchers.split_at(vouchers.partition_point(|one| one.span.start < start));
        let end = place.iter().map(|one| one.span.end).max().unwrap_or(start);
        let before = before.iter().rev().take(NEIGHBOURS).filter(|one| one.span.end + NEARBY > start);
        let after = after.iter().filter(|one| one.span.start >= end).take(NEIGHBOURS);
        let nearby = before.chain(after.filter(|one| one.span.start < end + NEARBY)).collect_vec();
        for one in place.iter_mut().filter(|_| !nearby.is_empty()) {
            let shares =
                nearby.iter().flat_map(|voucher| &voucher.shares).filter(|share| share.0 == one.encoding);
            one.odds +=
                (EXPECTED.exp() * shares.map(|share| share.1).sum::<f32>() / nearby.len() as f32).ln_1p();
        }
        strings.extend(best_apart(place));
    }
    strings
}

/// A string that is sure without help, and the chance that it is in each encoding.
struct Voucher {
    span: Span,
    shares: Vec<(Encoding, f32)>,
}

impl Voucher {
    fn of(place: &[Proposal]) -> Option<Self> {
        let best =
            place.iter().max_by(|a, b| a.odds.total_cmp(&b.odds)).filter(|best| best.odds > VOUCHES)?;
        Some(Self {
            span: best.span,
            shares: chances(best, place).map(|(one, chance)| (one.encoding, chance)).collect(),
        })
    }
}

/// The chance of each proposal that overlaps `best`. What is left is the chance of noise.
fn chances<'a>(best: &'a Proposal, place: &'a [Proposal]) -> impl Iterator<Item = (&'a Proposal, f32)> {
    let weight = |odds: f32| ((odds - best.odds) / TEMPERATURE).min(0.0).exp();
    let rivals =
        place.iter().filter(|one| one.span.overlaps(best.span)).map(move |one| (one, weight(one.odds)));
    let total = weight(0.0) + rivals.clone().map(|rival| rival.1).sum::<f32>();
    rivals.map(move |(one, weight)| (one, weight / total))
}

/// The likeliest proposal, then the likeliest that does not overlap it, and so on.
fn best_apart(place: &mut [Proposal]) -> impl Iterator<Item = FoundString> + use<> {
    place.sort_by(|a, b| b.odds.total_cmp(&a.odds));
    let mut taken = BTreeMap::<Offset, FoundString>::new();
    for (rank, best) in place.iter().enumerate().take_while(|(_, one)| one.odds > 0.0) {
        let Proposal { span, encoding, .. } = *best;
        if taken.range(..span.end).next_back().is_none_or(|(_, last)| !last.span.overlaps(span)) {
            let alike = chances(best, &place[rank..place.len().min(rank + MOST_RIVALS)])
                .filter(|(one, _)| one.text_hash == best.text_hash);
            let confidence = alike.map(|(_, chance)| chance).sum::<f32>().min(1.0);
            taken.insert(span.start, FoundString { span, encoding, confidence, is_ascii: false });
        }
    }
    taken.into_values()
}
