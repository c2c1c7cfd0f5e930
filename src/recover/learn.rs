//! Learns which chains a file suffered, and in what share of its text, from a sample of its cells.

use itertools::Itertools;

use super::{
    accents::is_foreign,
    chain::{Chain, Misreading, Writer, all_misreadings},
    fields::words_beyond_ascii,
    fitted::weights,
    judge::scored,
    lesson::{Lesson, Replayed},
    replay::replay,
};
use crate::{
    detect::Hints,
    language::{self, Fluency, Language, Languages, Tally},
};

/// The most chains that are learnt. Text that suffered others is still searched line by line.
const MOST_LESSONS: usize = 6;
/// So many cells are no accident, and fewer will do for a chain that the gate may miss.
const FEW: usize = 2;
const MANY: usize = 8;
/// What a cell must gain more under a chain that hardly any other has suffered. It falls to nothing at [`MANY`].
/// It is not fitted, since it guards source code and data, and the evaluation's text is prose.
const NEWNESS: f32 = 14.0;

/// Less text than this cannot show what language it is in.
const FEWEST_LETTERS: usize = 24;

/// A chain that is worth a trial.
pub(super) struct Suspicion {
    pub chain: Chain,
    /// Whether a search found it in one field alone.
    pub was_found: bool,
}

/// How a chain fares on the sample.
struct Trial {
    lesson: Lesson,
    /// The log of how much likelier it makes the sample, less its cost.
    evidence: f32,
    /// The cells that it mends, with their new text where the language model had a say.
    mended: Vec<(usize, Option<String>)>,
    /// The cells that it cannot have given.
    impossible: Vec<usize>,
}

pub(super) fn lessons(mut cells: Vec<&str>, mut suspicions: Vec<Suspicion>, hints: &Hints) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    while lessons.len() < MOST_LESSONS {
        let mut best: Option<Trial> = None;
        suspicions.retain(|suspicion| {
            let trial = Trial::of(&suspicion.chain, &cells, hints).map(|trial| trial.or_twin(&cells, hints));
            let Some(trial) = trial.filter(|trial| trial.is_proof(suspicion.was_found, &cells)) else {
                return false;
            };
            best = best.take().into_iter().chain([trial]).reduce(Trial::or_better);
            true
        });
        let Some(Trial { mut lesson, mended, .. }) = best else { break };
        if !lessons.is_empty() && lesson.is_whole {
            (lesson.is_whole, lesson.odds) = (false, weights().temperature * (mended.len() as f32).ln());
        }
        suspicions.retain(|suspicion| suspicion.chain != lesson.chain && !lesson.is_whole);
        // Where a reader has two codes for a character, each cell may need either.
        let sibling = lesson.chain[0].reader.sibling().map(|reader| {
            let mut chain = lesson.chain.clone();
            chain[0].reader = reader;
            Lesson { chain, ..lesson }
        });
        lessons.push(lesson);
        lessons.extend(sibling);
        for (index, _) in mended.into_iter().rev() {
            cells.remove(index);
        }
    }
    lessons
}

/// The chains with another writer or reader that mend some cell just as this one does. ISO-8859-2 and windows-1250
/// both turn `è` into `č`, and only the rest of the file tells them apart.
fn twins<'a>(trial: &'a Trial, cells: &'a [&str], hints: &'a Hints) -> impl Iterator<Item = Chain> {
    let (&last, outer) = trial.lesson.chain.split_last().expect("a chain has a layer");
    let shortest =
        trial.mended.iter().map(|&(index, _)| cells[index]).sorted_by_key(|cell| cell.len()).take(4);
    let text = move |cell: &str, chain: &Chain| replay(cell, chain, hints).map(|(repair, _)| repair.text);
    let examples = shortest.map(|cell| (cell, text(cell, &trial.lesson.chain))).collect_vec();
    let is_near = move |other: &Misreading| (other.writer == last.writer) != (other.reader == last.reader);
    let chains = all_misreadings()
        .filter(is_near)
        .filter(|other| other.is_allowed(hints) && other.reader.story().is_none());
    // To do better, a twin must fit more cells or mend one differently.
    let fits = move |chain: &Chain| {
        trial.impossible.iter().take(MANY).any(|&index| text(cells[index], chain).is_some())
    };
    let differs = move |chain: &Chain| {
        trial.mended.iter().any(|&(index, _)| {
            text(cells[index], chain).is_some_and(|new| Some(new) != text(cells[index], &trial.lesson.chain))
        })
    };
    let chains = chains.map(|other| outer.iter().copied().chain([other]).collect());
    let chains =
        chains.filter(move |chain| examples.iter().any(|(cell, mended)| text(cell, chain) == *mended));
    chains.filter(move |chain| fits(chain) || differs(chain))
}

impl Trial {
    fn of(chain: &Chain, cells: &[&str], hints: &Hints) -> Option<Self> {
        let mut changed = Vec::new();
        let mut impossible = Vec::new();
        for (index, cell) in cells.iter().enumerate() {
            match Replayed::new(cell, chain, hints) {
                Some(replayed) if replayed.changes(cell) => changed.push((index, replayed)),
                Some(_) => {}
                None => impossible.push(index),
            }
        }
        let language = language_of(changed.iter().map(|(_, replayed)| replayed), chain);
        let gains =
            changed.iter().map(|(index, replayed)| replayed.gain(cells[*index], language)).collect_vec();
        let (share, as_rows) = likeliest_share(&gains);
        // The share had to be picked from about as many as there are cells.
        let as_rows = as_rows - (gains.len() as f32).ln_1p();
        // That many cells all have the pattern of UTF-8 outweighs whatever a few of them say.
        let is_patterned = chain[chain.len() - 1].writer == Writer::UTF_8 && gains.len() >= MANY;
        let floor = if is_patterned { 0.0 } else { f32::MIN };
        let as_whole = gains.iter().map(|gain| gain.max(floor)).sum::<f32>() / weights().temperature
            + weights().whole_is_usual;
        // The commonest chain of all needs only one plain cell, if no other speaks against it.
        let is_usual = chain[0].is_utf8_as_page()
            && chain[0].reader.is_western()
            && gains.len() > 1
            && gains.iter().all(|&gain| gain > 0.0);
        let is_clear =
            is_usual || gains.len() >= MANY || gains.iter().filter(|&&gain| gain > NEWNESS).count() >= FEW;
        let is_enough = gains.len() > FEW || chain[0].is_utf8_as_page();
        let is_whole = impossible.is_empty() && as_whole >= as_rows && is_clear && is_enough;
        let odds = match (is_whole, is_patterned) {
            (true, true) => f32::from(u16::MAX),
            (true, false) => weights().whole,
            (false, _) => {
                weights().temperature * (share / (1.0 - share)).ln()
                    - NEWNESS * (1.0 - share * gains.len() as f32 / MANY as f32).max(0.0)
            }
        };
        let mended = changed.into_iter().zip(gains).filter(|(_, gain)| gain + odds > 0.0);
        let mended = mended.map(|((index, replayed), _)| (index, replayed.mended)).collect_vec();
        let cost = chain.iter().unique().map(|layer| layer.cost()).sum::<f32>() / weights().temperature;
        (!mended.is_empty()).then(|| Self {
            lesson: Lesson {
                chain: chain.clone(),
                language,
                odds,
                is_whole,
                is_common: is_whole || mended.len() >= if chain[0].is_conspicuous() { MANY } else { FEW },
            },
            evidence: if is_whole { as_whole } else { as_rows } - cost,
            mended,
            impossible,
        })
    }

    fn or_twin(self, cells: &[&str], hints: &Hints) -> Self {
        let is_promising =
            self.evidence > 0.0 && self.mended.len() > 1 && !self.lesson.chain[0].is_of_controls();
        let twins = is_promising.then(|| twins(&self, cells, hints)).into_iter().flatten().collect_vec();
        twins.iter().filter_map(|chain| Self::of(chain, cells, hints)).fold(self, Self::or_better)
    }

    fn or_better(self, other: Self) -> Self {
        if other.evidence > self.evidence { other } else { self }
    }

    /// Being the best reading is not enough: healthy Khasi reads best as Estonian in IBM775. Unless the pattern of UTF-8 or
    /// a change of script shows the chain, the result must read as its language.
    fn is_proof(&self, was_found: bool, cells: &[&str]) -> bool {
        let Lesson { chain, language, .. } = &self.lesson;
        let last = chain[chain.len() - 1];
        if was_found && (last.writer == Writer::UTF_8 || last.is_of_controls()) {
            return true;
        }
        let mended = self.mended.iter().filter_map(|(index, text)| Some((cells[*index], text.as_deref()?)));
        let (garbled, mended): (Vec<_>, Vec<_>) = mended.unzip();
        let distinct_words =
            |texts: &[&str]| texts.iter().flat_map(|text| text.split(' ')).unique().join(" ");
        let (garbled, mended) = (scored(["", &distinct_words(&garbled), ""]), distinct_words(&mended));
        let gain = language::score(&mended, (*language).into()).log_prob - language::generous(&garbled);
        let Fluency { accented, plain } = language::fluency(&mended, *language);
        let is_fluent = (accented.letters == 0 || accented.mean() > weights().fluent)
            && accented.nats + plain.nats > weights().fluent * (accented.letters + plain.letters) as f32;
        if was_found && !last.is_of_latin_page() && !last.is_valid_by_chance() {
            // Lone signs in test data come out as lone letters, and some of those are words.
            let is_letter = |c: char| !c.is_ascii() && c.is_alphabetic();
            return accented.nats > 0.0
                && mended.chars().tuple_windows().any(|(a, b)| is_letter(a) && is_letter(b));
        }
        // Code that has `aπ`, `bπ` and `cπ` has no words to speak for the chain.
        let words = words_beyond_ascii(&mended);
        let has_words = words.filter(|word| word.chars().nth(3).is_some()).unique().nth(FEW - 1).is_some();
        let is_long =
            accented.letters + plain.letters >= FEWEST_LETTERS && (has_words || !last.is_of_latin_page());
        self.evidence > weights().proof
            && gain > weights().proof + last.cost()
            && is_fluent
            && is_long
            && self.leaves_little(cells)
    }

    /// Whether the letters that it takes for wrong are all but gone afterwards. Silesian has `ů` beside `ł`, and mending
    /// it where it stands alone would only make Polish of a few lines.
    fn leaves_little(&self, cells: &[&str]) -> bool {
        const MENDED_FOR_EACH_LEFT: usize = 4;
        let taken = self.mended.iter().flat_map(|(index, text)| {
            cells[*index]
                .chars()
                .filter(|&c| !c.is_ascii() && text.as_ref().is_some_and(|text| !text.contains(c)))
        });
        let wrong = taken
            .unique()
            .filter(|&c| c.is_alphabetic() && is_foreign(c, self.lesson.language))
            .collect_vec();
        let left = (0..cells.len())
            .filter(|index| self.mended.binary_search_by_key(index, |mended| mended.0).is_err());
        left.filter(|&index| cells[index].contains(&wrong[..])).skip(1).count() * MENDED_FOR_EACH_LEFT
            <= self.mended.len()
    }
}

/// The language that the mended cells are in, among those of the chain's writer.
fn language_of<'a>(cells: impl Iterator<Item = &'a Replayed>, chain: &Chain) -> Language {
    const ENOUGH: usize = 48;
    let mut tally = Tally::new(Languages::of(chain[chain.len() - 1].writer.encoding()));
    for cell in cells.take(ENOUGH) {
        tally.add(cell.mended.as_deref().unwrap_or(&cell.repair.text).chars());
    }
    tally.best().language
}

/// The share of garbled cells that explains these gains best, and the log of how much better than none.
fn likeliest_share(gains: &[f32]) -> (f32, f32) {
    const ROUNDS: usize = 12;
    // The log of the chance of each cell, and the part of that for its being garbled.
    let split = |gain: f32, share: f32| {
        let (garbled, healthy) = (gain / weights().temperature + share.ln(), (1.0 - share).ln());
        let both = garbled.max(healthy) + (-(garbled - healthy).abs()).exp().ln_1p();
        (both, (garbled - both).exp())
    };
    let mut share = 0.5;
    for _ in 0..ROUNDS {
        // One healthy cell more is assumed, so that a few garbled ones do not condemn the rest.
        share = (gains.iter().map(|&gain| split(gain, share).1).sum::<f32>() / (gains.len() + 1) as f32)
            .max(1e-4);
    }
    (share, gains.iter().map(|&gain| split(gain, share).0).sum())
}
