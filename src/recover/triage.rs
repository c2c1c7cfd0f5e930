//! The search through every misreading, which each gist gets only once.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use itertools::Itertools;

use super::{
    chain::Misreading,
    fields,
    gate::is_odd,
    gist::Gist,
    search::{NEARLY, Search},
};
use crate::detect::Hints;

/// A reading with less confidence than this changes no verdict.
const NEGLIGIBLE: f32 = 0.01;
/// How many gists may be searched before it is known that they must be.
const AHEAD: usize = 32;

pub(super) struct Triage {
    hints: Hints,
    caution: f32,
    /// By the rank of the gist.
    known: Mutex<HashMap<u64, Arc<[Misreading]>>>,
    begun_ahead: AtomicUsize,
}

impl Triage {
    pub fn new(hints: &Hints, caution: f32) -> Self {
        Self { hints: hints.clone(), caution, known: Mutex::default(), begun_ahead: 0.into() }
    }

    /// Lets the threads that read a file share the first searches. It changes no answer.
    pub fn work_ahead(&self, gist: &Gist) {
        if self.begun_ahead.fetch_add(1, Relaxed) < AHEAD {
            self.in_question(gist);
        }
    }

    /// The misreadings that may have given a field with this gist, grouped by reader.
    pub fn in_question(&self, gist: &Gist) -> Arc<[Misreading]> {
        let known = || self.known.lock().expect("no holder panics");
        if let Some(known) = known().get(&gist.rank) {
            return known.clone();
        }
        let wanted = gist.promising(&self.hints, self.caution);
        let search = Search { hints: &self.hints, wanted: &wanted, seen: &[], caution: 0.0 };
        let text = gist.odd_part();
        let windows = fields::windows(text).map(|window| &text[window]);
        let readings =
            windows.filter(|window| window.len() == text.len() || is_odd(window)).flat_map(|window| {
                let searched = search.run(window);
                let found = searched
                    .found
                    .into_iter()
                    .flat_map(|found| found.rivals.into_iter().chain([(found.repair, 1.0)]));
                let rejected = searched.rejected.filter(|&(_, confidence)| confidence >= NEARLY);
                found.filter(|&(_, confidence)| confidence >= NEGLIGIBLE).chain(rejected)
            });
        let misreadings: Arc<[_]> = readings.flat_map(|(repair, _)| repair.chain).sorted().dedup().collect();
        known().insert(gist.rank, misreadings.clone());
        misreadings
    }
}
