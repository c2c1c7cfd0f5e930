//! What a file is learnt from: its oddest fields, and a fair draw of the others.
//!
//! Fields are picked by a hash of their text. So the sample is the same in whatever order the parts of a file are read,
//! and text that is repeated counts once.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use itertools::Itertools;

use super::{
    fields::{Fields, LONGEST},
    gate::{ODD, Oddness, slot, walk},
    gist::{Gist, MIX},
    triage::Triage,
};

/// How many places are drawn.
const DRAWN: usize = 256;
/// Healthy text has no more than one odd field in so many bytes.
const SPARSE: usize = 16 << 10;
/// The most work that is spent on searching, in the measure of [`Gist::work`]. It takes a second or two.
const SEARCHED: usize = 12 << 20;

#[derive(Default)]
pub(super) struct FieldSample {
    /// The gists by rank, as many as may be searched.
    pub odd: BTreeMap<u64, Gist>,
    odd_work: usize,
    /// The rank of the first gist for which there was no room.
    pub cut_off: Option<u64>,
    /// By the hash of a place in them, each with its place in the file.
    drawn: BTreeMap<u64, ((usize, usize), Arc<str>)>,
    /// The odd fields of long passages that have few, by the passage's place and length, so that the gate need not run again.
    pub odd_fields: HashMap<(usize, usize), Vec<Range<usize>>>,
}

/// Takes a sample of a text whose passages come from several threads.
pub(super) struct Sampler<'a> {
    triage: &'a Triage,
    sample: Mutex<FieldSample>,
    /// Only hashes below this can still be drawn.
    bound: AtomicU64,
}

impl<'a> Sampler<'a> {
    pub fn new(triage: &'a Triage) -> Self {
        Self { triage, sample: Mutex::default(), bound: u64::MAX.into() }
    }

    /// Adds the passage that begins at `place`, less the odd fields that are not `wanted`.
    pub fn add(&self, text: &str, place: usize, is_wanted: impl Fn(&str) -> bool) {
        let (odd, mut draws) = scan(text, self.bound.load(Relaxed));
        keep_lowest(&mut draws);
        draws.sort_unstable_by_key(|&(_, at)| at);
        let (mut fields, mut field) = (Fields::of(text), Arc::from(""));
        let picked = draws.into_iter().map(|(hash, at)| {
            if let Some(Range { start, end }) = fields.at(at) {
                field = text[start..end.min(text.floor_char_boundary(start + LONGEST))].into();
            }
            (hash, at, Arc::clone(&field))
        });
        let picked: Vec<_> = picked.collect();
        let wanted = odd.iter().map(|field| &text[field.clone()]).filter(|field| is_wanted(field));
        let gists: Vec<_> = wanted.filter_map(Gist::of).collect();

        // Where odd fields crowd, a chain that is learnt later will probably settle them.
        if gists.len() < text.len() / SPARSE {
            for gist in &gists {
                self.triage.work_ahead(gist);
            }
        }

        let mut sample = self.sample.lock().expect("no holder panics");
        for (hash, at, field) in picked {
            if sample.drawn.get(&hash).is_none_or(|(first, _)| (place, at) < *first) {
                sample.drawn.insert(hash, ((place, at), field));
            }
            if sample.drawn.len() > DRAWN {
                sample.drawn.pop_last();
            }
        }
        if let Some((&last, _)) = sample.drawn.last_key_value().filter(|_| sample.drawn.len() == DRAWN) {
            self.bound.store(last + 1, Relaxed);
        }
        for gist in gists {
            sample.add_odd(gist);
        }
        if odd.len() < text.len() / LONGEST {
            sample.odd_fields.insert((place, text.len()), odd);
        }
    }

    pub fn finish(self) -> FieldSample {
        self.sample.into_inner().expect("no holder panics")
    }
}

/// Adds a draw, and gives the new bound.
#[cold]
fn draw(draws: &mut Vec<(u64, usize)>, draw: (u64, usize), bound: u64) -> u64 {
    draws.push(draw);
    if draws.len() < 2 * DRAWN {
        return bound;
    }
    keep_lowest(draws);
    draws.get(DRAWN - 1).map_or(bound, |&(hash, _)| hash + 1)
}

fn keep_lowest(draws: &mut Vec<(u64, usize)>) {
    draws.sort_unstable();
    draws.dedup_by_key(|&mut (hash, _)| hash);
    draws.truncate(DRAWN);
}

impl FieldSample {
    /// Each once. In a small file, many places are drawn from one field.
    pub fn drawn_fields(&self) -> impl Iterator<Item = &str> {
        self.drawn.values().map(|(_, field)| &**field).unique_by(|field| field.as_ptr().addr()).unique()
    }

    fn add_odd(&mut self, gist: Gist) {
        let work = gist.work();
        if self.cut_off.is_none_or(|cut_off| gist.rank < cut_off)
            && self.odd.insert(gist.rank, gist).is_none()
        {
            self.odd_work += work;
        }
        while self.odd_work > SEARCHED
            && let Some((rank, gist)) = self.odd.pop_last()
        {
            self.odd_work -= gist.work();
            self.cut_off = Some(rank);
        }
    }
}

/// Of the eight bytes from a place on. The last four count only by kind, or a row's number would make each row look new.
#[inline]
fn hash(bytes: u64) -> u64 {
    (bytes & 0xF0F0_F0F0_FFFF_FFFF).wrapping_mul(MIX)
}

/// The fields in which the gate stops. On the way it draws the places whose hashes are the lowest, below `bound`.
fn scan(text: &str, mut bound: u64) -> (Vec<Range<usize>>, Vec<(u64, usize)>) {
    let (mut oddness, mut fields) = (Oddness::new(), Fields::of(text));
    let (mut odd, mut draws) = (Vec::new(), Vec::new());
    walk(text, |block| {
        // This loop is most of the time that a healthy file takes. It calls nothing, so that its state stays in registers.
        let (mut ahead, mut rest) = (oddness, block);
        loop {
            let stop = rest.find(|&(_, bytes)| {
                ahead.add(slot(bytes));
                ahead.sum >= ODD || hash(bytes) < bound
            });
            let Some((at, bytes)) = stop else { break };
            if ahead.sum >= ODD {
                ahead.sum = 0;
                odd.extend(fields.at(at));
            }
            if hash(bytes) < bound && !(bytes as u8).is_ascii() {
                bound = draw(&mut draws, (hash(bytes), at), bound);
            }
        }
        oddness = ahead;
    });
    (odd, draws)
}

pub(super) fn odd_fields(text: &str) -> Vec<Range<usize>> {
    scan(text, 0).0
}
