//! Finds the garbled runs of a file. It learns the file first, and then judges each field in that light.

use std::{
    ops::Range,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use itertools::Itertools;

use super::{
    accents,
    chain::Chain,
    coincidence::is_table,
    deliberate::{is_deliberate, is_of_lone_characters, lists_characters},
    fields::{self, Fields, LONGEST},
    fitted::weights,
    gate::is_odd,
    gist::Gist,
    judge::{plausibility, scored},
    learn::{self, Suspicion},
    lesson::{Lesson, Replayed},
    lost::{LostText, lost_text},
    propose::apply,
    run::{Flaw, Run, runs},
    sample::{FieldSample, Sampler, odd_fields},
    search::{Found, LIKELY, NEARLY, Search, logistic},
    triage::Triage,
    undo::{HOLE, shifted},
};
use crate::detect::Hints;

/// How many of the oddest fields are searched for chains to learn, and how many the chains are tried on.
const ODDEST: (usize, usize) = (16, 64);

/// Takes a passage of a file, with a number that grows with its place there. It may be called from several threads.
pub type Visit<'a> = &'a (dyn Fn(&str, usize) + Sync);

/// What is wrong in a passage. Each list is in the order of the text.
#[derive(Debug, Default)]
pub struct Garbling {
    pub runs: Vec<Run>,
    /// Text that is gone, apart from the holes in runs.
    pub losses: Vec<LostText>,
    /// Odd fields that were not searched, because the file has too many that are odder.
    pub unchecked: Vec<Range<usize>>,
}

/// What is known about one file's mojibake. Its answer for a line depends on the file alone, and not on which
/// lines it was asked about before.
pub struct Finder {
    hints: Hints,
    caution: f32,
    lessons: Vec<Lesson>,
    /// Whether no repair may be written.
    is_withheld: bool,
    sample: FieldSample,
    lists_characters: OnceLock<bool>,
    triage: Triage,
}

impl Finder {
    /// Learns a file. `read` hands over each of its passages, and is called up to three times.
    pub fn learn(hints: &Hints, read: impl Fn(Visit)) -> Self {
        Self::with_caution(hints, weights().unasked, read)
    }

    pub(super) fn with_caution(hints: &Hints, caution: f32, read: impl Fn(Visit)) -> Self {
        let triage = Triage::new(hints, caution);
        let take_sample = |triage: &Triage, is_wanted: &(dyn Fn(&str) -> bool + Sync)| {
            let sampler = Sampler::new(triage);
            read(&|text, place| sampler.add(text, place, is_wanted));
            sampler.finish()
        };
        let sample = take_sample(&triage, &|_| true);
        let mut finder = Self {
            hints: hints.clone(),
            caution,
            lessons: Vec::new(),
            is_withheld: false,
            sample,
            lists_characters: OnceLock::new(),
            triage,
        };
        finder.lessons = finder.study();
        if finder.sample.cut_off.is_some() && !finder.lessons.is_empty() {
            // The fields that the lessons settle need no search, and must not crowd out those that do.
            finder.sample = take_sample(&finder.triage, &|field| !finder.by_lessons(field).1);
        }
        // A line that still had the wrong accents would pass for healthy once the others were mended.
        if finder.lessons.iter().any(|lesson| lesson.is_whole && lesson.chain[0].is_of_latin_page()) {
            let has_flaw = AtomicBool::new(false);
            read(&|text, place| {
                has_flaw
                    .fetch_or(finder.examine(text, place).runs.iter().any(|run| run.flaw.is_some()), Relaxed);
            });
            finder.is_withheld = has_flaw.into_inner();
        }
        finder
    }

    fn study(&self) -> Vec<Lesson> {
        let clipped = |text: &str| text.floor_char_boundary(LONGEST);
        let oddest = self
            .sample
            .odd
            .values()
            .take(ODDEST.1)
            .map(|gist| &gist.text[..clipped(&gist.text)])
            .collect_vec();
        let fields = oddest.iter().copied().chain(self.sample.drawn_fields());
        let cells = fields.flat_map(|field| fields::cells(field).map(|cell| &field[cell])).collect_vec();
        let mut suspicions = self.suspicions(&oddest, cells.iter().unique().nth(ODDEST.0).is_none());
        let by_letters = accents::suspected(&cells, &self.hints).into_iter();
        suspicions
            .extend(by_letters.map(|one| Suspicion { chain: Chain::from_iter([one]), was_found: false }));
        if suspicions.is_empty() {
            return Vec::new();
        }
        let suspicions = suspicions.into_iter().unique_by(|suspicion| suspicion.chain.clone()).collect();
        // Words that come again prove nothing more.
        let words = |cell: &&str| fields::words_beyond_ascii(cell).collect::<String>();
        learn::lessons(cells.into_iter().unique_by(words).collect(), suspicions, &self.hints)
    }

    /// The chains that the search finds, or nearly, in two of the oddest fields. In a tiny file one is enough.
    fn suspicions(&self, oddest: &[&str], is_tiny: bool) -> Vec<Suspicion> {
        let mut seen: Vec<(Chain, bool)> = Vec::new();
        for &field in oddest.iter().take(ODDEST.0) {
            let is_plainly = |chain: &Chain| {
                Replayed::new(field, chain, &self.hints).is_some_and(|new| new.mended.is_none())
            };
            if let Some(known) = seen.iter().find(|(chain, _)| is_plainly(chain)) {
                seen.push(known.clone());
            } else if let Some(gist) = Gist::of(field) {
                let wanted = self.triage.in_question(&gist);
                let searched =
                    Search { hints: &self.hints, wanted: &wanted, seen: &[], caution: self.caution }
                        .run(field);
                let found =
                    searched.found.into_iter().map(|found| (found.repair.chain, found.confidence >= LIKELY));
                let near = searched.rejected.filter(|&(_, confidence)| confidence >= NEARLY);
                seen.extend(found.chain(near.map(|(repair, _)| (repair.chain, false))).unique());
            }
        }
        let is_repeated = |chain: &Chain| seen.iter().filter(|(other, _)| other == chain).nth(1).is_some();
        let repeated = seen
            .iter()
            .filter(|(chain, _)| is_tiny || is_repeated(chain))
            .sorted_by_key(|(_, was_found)| !was_found);
        repeated.map(|(chain, was_found)| Suspicion { chain: chain.clone(), was_found: *was_found }).collect()
    }

    pub(super) fn has_lessons(&self) -> bool {
        !self.lessons.is_empty()
    }

    /// Whether the file has the table of a code page, with U+FFFD for its unassigned bytes.
    pub fn has_table_with_gaps(&self) -> bool {
        self.sample.drawn_fields().any(|field| field.contains(HOLE) && is_table(field))
    }

    /// Whether the run's chain garbled all of the file.
    pub fn is_of_whole_file(&self, run: &Run) -> bool {
        self.is_whole(&run.chain)
    }

    fn is_whole(&self, chain: &Chain) -> bool {
        self.lessons.iter().any(|lesson| lesson.is_whole && lesson.chain == *chain)
    }

    /// Examines some lines of the file, from `place` on. No escapes are peeled.
    pub fn examine(&self, text: &str, place: usize) -> Garbling {
        let mut garbling = Garbling::default();
        for field in self.fields(text, place) {
            let (found, is_checked) = self.find(&text[field.clone()]);
            let runs = runs(&text[field.clone()], &found);
            for loss in lost_text(&text[field.clone()]) {
                // A hole in a garbled run has the same cause as the run.
                if runs.iter().all(|run| run.span.end < loss.span.start || loss.span.end < run.span.start) {
                    garbling.losses.push(LostText { span: shifted(&loss.span, field.start), ..loss });
                }
            }
            garbling.runs.extend(runs.into_iter().map(|run| Run {
                span: shifted(&run.span, field.start),
                flaw: run.flaw.or(self.is_withheld.then_some(Flaw::Elsewhere)),
                ..run
            }));
            garbling.unchecked.extend((!is_checked).then_some(field));
        }
        garbling
    }

    /// The fields that may have something wrong.
    pub(super) fn fields(&self, text: &str, place: usize) -> Vec<Range<usize>> {
        if self.lessons.iter().all(|lesson| !lesson.is_common) {
            self.sample.odd_fields.get(&(place, text.len())).cloned().unwrap_or_else(|| odd_fields(text))
        } else {
            Fields::of(text).all().collect()
        }
    }

    /// The repairs of a field, and whether it got the search that it needed.
    pub(super) fn find(&self, field: &str) -> (Vec<Found>, bool) {
        let is_list = || *self.lists_characters.get_or_init(|| lists_characters(self.sample.drawn_fields()));
        let is_unasked = self.caution > 0.0;
        if is_unasked && self.lessons.is_empty() && is_of_lone_characters(field, 0..field.len()) && is_list()
        {
            return (Vec::new(), true);
        }
        let (mut found, is_checked) = self.weigh(field);
        // What a chain did to all of the file, nobody did on purpose.
        let is_proven = |chain: &Chain| !chain[0].is_of_controls() && self.is_whole(chain);
        found.retain(|Found { repair, .. }| {
            !is_unasked || is_proven(&repair.chain) || !is_deliberate(field, repair, is_list())
        });
        (found, is_checked)
    }

    fn weigh(&self, field: &str) -> (Vec<Found>, bool) {
        let (learnt, is_settled) = self.by_lessons(field);
        let Some(gist) = (!is_settled).then(|| Gist::of(field)).flatten() else { return (learnt, true) };
        if self.sample.cut_off.is_some_and(|cut_off| gist.rank >= cut_off) {
            return (learnt, false);
        }
        let searched = self.search(field, &gist);
        let likelihood = |found: &[Found]| {
            let repairs = found.iter().map(|found| (&found.repair, found.repair.text.as_str()));
            let doubt: f32 = found.iter().map(|found| found.repair.doubt).sum();
            plausibility(&scored(["", &apply(field, repairs), ""]), &self.hints) - doubt
        };
        let favour = self
            .lessons
            .first()
            .filter(|lesson| lesson.is_common)
            .map_or(0.0, |lesson| lesson.odds.max(weights().same_line));
        let is_better = learnt.is_empty()
            || (!searched.is_empty() && likelihood(&searched) > likelihood(&learnt) + favour);
        (if is_better { searched } else { learnt }, true)
    }

    /// The repairs that the lessons give, and whether they leave nothing to search for.
    fn by_lessons(&self, field: &str) -> (Vec<Found>, bool) {
        if self.lessons.is_empty() {
            return (Vec::new(), false);
        }
        let cells = fields::cells(field).map(|range| {
            let cell = &field[range.clone()];
            let readings = self.lessons.iter().filter_map(|lesson| {
                let replayed =
                    Replayed::new(cell, &lesson.chain, &self.hints).filter(|new| new.changes(cell))?;
                // The odds are those of cells that come out as the file's language. Chinese 同 is UTF-8 for a lone accent.
                let is_usual = lesson.is_whole || replayed.is_fluent(lesson.language);
                let odds = if is_usual { lesson.odds } else { lesson.odds.min(-weights().same_line) };
                Some((replayed.gain(cell, lesson.language) + odds, lesson, replayed))
            });
            (readings.rev().max_by(|a, b| a.0.total_cmp(&b.0)), range)
        });
        let cells = cells.collect_vec();
        let sure = cells
            .iter()
            .filter_map(|(best, _)| best.as_ref())
            .filter(|(evidence, ..)| *evidence > weights().same_line);
        let sure = sure.map(|&(_, lesson, _)| &lesson.chain).dedup().collect_vec();
        let (mut found, mut is_settled) = (Vec::new(), true);
        for (best, cell) in cells {
            let best = best.map(|(evidence, lesson, replayed)| {
                (
                    evidence + if sure.contains(&&lesson.chain) { weights().same_line } else { 0.0 },
                    lesson,
                    replayed,
                )
            });
            match best.filter(|&(evidence, ..)| evidence > 0.0) {
                Some((evidence, lesson, replayed))
                    if replayed.repair.recovers_something() || lesson.is_whole =>
                {
                    is_settled &= replayed.is_plain(lesson.language);
                    let mut repair = replayed.repair;
                    repair.span = shifted(&repair.span, cell.start);
                    let confidence = logistic(if lesson.is_whole { lesson.odds } else { evidence });
                    found.push(Found { repair, confidence, rivals: Vec::new() });
                }
                _ => is_settled &= !is_odd(&field[cell]),
            }
        }
        (found, is_settled)
    }

    fn search(&self, field: &str, gist: &Gist) -> Vec<Found> {
        let seen = self.lessons.iter().flat_map(|lesson| lesson.chain.iter().copied()).collect_vec();
        let in_question = self.triage.in_question(gist);
        let wanted = in_question.iter().chain(&seen).copied().sorted().dedup().collect_vec();
        let search = Search { hints: &self.hints, wanted: &wanted, seen: &seen, caution: self.caution };
        let mut all = Vec::new();
        for window in fields::windows(field).filter(|_| !wanted.is_empty()) {
            for mut found in search.run(&field[window.clone()]).found {
                let Found { repair, confidence, .. } = &mut found;
                repair.span = shifted(&repair.span, window.start);
                repair.is_doubtful |= field.len() > LONGEST;
                // With nothing but holes it is lost text, and a short word is often UTF-8 by chance.
                if *confidence >= LIKELY
                    && repair.recovers_something()
                    && (self.caution == 0.0 || !repair.chain[0].is_valid_by_chance())
                {
                    let confidence = *confidence;
                    let cells = found.repair.by_cell(field).into_iter();
                    all.extend(cells.map(|repair| Found { repair, confidence, rivals: Vec::new() }));
                }
            }
        }
        all
    }
}
