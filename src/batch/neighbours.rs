//! What is usual in a folder, as evidence for a file that has little of its own.
//!
//! Each folder's files vote. A folder expects what its own tree voted for, and as much as a fraction of one vote
//! of what the folder above it expects. So nearer files count more, and a vendored library keeps its own habits.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::Read,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::walk::{Entry, Origin};
use crate::{
    codec::Encoding,
    detect::{self, Hints},
    language::{Language, Languages, encoding_prior},
    parallel,
};

/// How many files of each folder are read, and how much of each.
const READ_FILES: usize = 48;
const READ_BYTES: u64 = 64 << 10;
/// More files than this that are sure of a legacy encoding would add little.
const SURE_FILES: usize = 12;
/// How many votes the folder above is worth.
const INHERITED: f32 = 0.5;
/// The odds never pass this, so a file with clear evidence of its own keeps its answer.
const MOST_ODDS: f32 = 3000.0;
/// How many times each file votes again, in the light of the others' votes.
const ROUNDS: usize = 4;

pub struct Neighbours {
    encodings: Poll<Encoding>,
    languages: Poll<Language>,
}

/// Choices, each with its part of one vote or more.
type Votes<T> = Vec<(T, f32)>;

struct Poll<T> {
    /// By folder: the votes of its own files, and those of its whole tree.
    folders: HashMap<PathBuf, [Votes<T>; 2]>,
    /// Each file's own, since none is its own neighbour.
    files: HashMap<PathBuf, Votes<T>>,
}

impl Neighbours {
    pub fn learn(entries: impl Iterator<Item = Entry>, hints: &Hints) -> Self {
        let files = entries.filter(|entry| entry.origin == Origin::Found).map(|entry| entry.path);
        let by_folder: BTreeMap<_, _> =
            files.into_group_map_by(|path| path.with_file_name("")).into_iter().collect();
        let mut voters = Vec::new();
        let _ = parallel::map_in_order(
            None,
            by_folder.into_values(),
            |files| voters_among(&files, hints),
            |found| {
                voters.extend(found);
                ControlFlow::<()>::Continue(())
            },
        );
        let mut encodings = Poll::of(voters.iter().map(|(path, alone, _)| (&**path, alone.clone())));
        // Twenty files that could each be Japanese or Chinese are, together, plainly one of them.
        for _ in 0..ROUNDS {
            let again =
                voters.iter().map(|(path, alone, _)| (&**path, reconsidered(alone, &encodings.odds(path))));
            encodings = Poll::of(again);
        }
        let languages = Poll::of(
            voters.iter().filter_map(|(path, _, language)| Some((&**path, vec![((*language)?, 1.0)]))),
        );
        Self { encodings, languages }
    }

    /// `hints`, with what is usual around `path`. `None` if nothing is.
    pub fn hints_for(&self, path: &Path, hints: &Hints) -> Option<Hints> {
        let usual_encodings = self.encodings.odds(path);
        let usual = self.languages.expect(path).0.into_iter().filter(|&(_, share)| share > 0.25);
        let usual_languages = usual.fold(Languages::default(), |all, (language, _)| all | language.into());
        let is_known = !usual_encodings.is_empty() || usual_languages != Languages::default();
        is_known.then(|| Hints { usual_encodings, usual_languages, ..hints.clone() })
    }
}

impl<T: Copy + PartialEq> Poll<T> {
    fn of<'a>(voters: impl Iterator<Item = (&'a Path, Votes<T>)>) -> Self {
        let mut poll = Self { folders: HashMap::new(), files: HashMap::new() };
        for (path, votes) in voters.filter(|(_, votes)| !votes.is_empty()) {
            for (height, folder) in path.ancestors().skip(1).enumerate() {
                for counts in
                    &mut poll.folders.entry(folder.to_owned()).or_default()[usize::from(height > 0)..]
                {
                    add(counts, &votes, 1.0);
                }
            }
            poll.files.insert(path.to_owned(), votes);
        }
        poll
    }

    /// The share of each choice around `path`, and the share that is left for what nobody chose.
    fn expect(&self, path: &Path) -> (Votes<T>, f32) {
        let trees: Vec<_> =
            path.ancestors().skip(1).filter_map(|folder| Some(&self.folders.get(folder)?[1])).collect();
        let beside = path.parent().and_then(|folder| Some(&self.folders.get(folder)?[0]));
        let (mut shares, mut unexpected) = (Votes::new(), 1.0);
        // A folder that holds the same voters as the one above it tells nothing new.
        for counts in trees.into_iter().rev().chain(beside).dedup() {
            let mut counts = counts.clone();
            add(&mut counts, self.files.get(path).map_or(&[], |own| own), -1.0);
            counts.retain(|count| count.1 > 0.01);
            let total = INHERITED + counts.iter().map(|count| count.1).sum::<f32>();
            for (_, share) in &mut shares {
                *share *= INHERITED / total;
            }
            unexpected *= INHERITED / total;
            add(&mut shares, &counts, 1.0 / total);
        }
        (shares, unexpected)
    }

    fn odds(&self, path: &Path) -> Votes<T> {
        let (shares, unexpected) = self.expect(path);
        shares.into_iter().map(|(choice, share)| (choice, share / unexpected.max(1.0 / MOST_ODDS))).collect()
    }
}

fn add<T: Copy + PartialEq>(counts: &mut Votes<T>, votes: &[(T, f32)], weight: f32) {
    for &(choice, more) in votes {
        match counts.iter_mut().find(|known| known.0 == choice) {
            Some(known) => known.1 += weight * more,
            None => counts.push((choice, weight * more)),
        }
    }
}

/// A file's vote once the odds are added to its encodings' priors. What it gave to none of them stays as it was.
fn reconsidered(alone: &[(Encoding, f32)], odds: &[(Encoding, f32)]) -> Votes<Encoding> {
    let gain = |one: Encoding| {
        1.0 + odds.iter().find(|it| it.0 == one).map_or(0.0, |it| it.1) / encoding_prior(one).exp()
    };
    let total = 1.0 + alone.iter().map(|&(one, share)| share * (gain(one) - 1.0)).sum::<f32>();
    alone.iter().map(|&(one, share)| (one, share * gain(one) / total)).filter(|vote| vote.1 > 0.001).collect()
}

/// Some of one folder's files, from all over it, until enough of them are sure.
fn voters_among(files: &[PathBuf], hints: &Hints) -> Vec<(PathBuf, Votes<Encoding>, Option<Language>)> {
    let stride = files.len().div_ceil(SURE_FILES);
    let spread = (0..stride).flat_map(|first| files.iter().skip(first).step_by(stride)).take(READ_FILES);
    let voters =
        spread.filter_map(|path| read(path, hints).map(|(alone, language)| (path.clone(), alone, language)));
    let mut sure = 0;
    let needs_more = |(_, alone, _): &(_, Votes<Encoding>, _)| {
        sure += usize::from(
            alone.iter().map(|vote| vote.1).sum::<f32>() > 0.999 && alone.iter().any(|vote| vote.1 > 0.9),
        );
        sure < SURE_FILES
    };
    voters.take_while_inclusive(needs_more).collect()
}

/// The chance of each legacy encoding for a file alone, and its language if that is clear.
fn read(path: &Path, hints: &Hints) -> Option<(Votes<Encoding>, Option<Language>)> {
    let mut bytes = Vec::with_capacity(READ_BYTES as usize);
    File::open(path).and_then(|file| file.take(READ_BYTES).read_to_end(&mut bytes)).ok()?;
    if bytes.len() as u64 == READ_BYTES {
        bytes.truncate(memchr::memrchr(b'\n', &bytes)?);
    }
    let detection =
        Some(&bytes).filter(|bytes| !bytes.is_ascii()).map(|bytes| detect::glance(bytes, hints))?;
    let mut votes = Votes::new();
    for candidate in detection.candidates.iter().filter(|it| it.confidence > 0.1 / MOST_ODDS) {
        // A lone © reads alike in many encodings, which share its vote by their priors.
        let alike = || std::iter::once(candidate.encoding).chain(candidate.alike.iter().copied());
        let priors: f32 = alike().map(|one| encoding_prior(one).exp()).sum();
        let legacy = alike()
            .filter(|&one| one.is_ascii_compatible() && one != Encoding::UTF_8 && one != Encoding::US_ASCII);
        votes.extend(legacy.map(|one| (one, candidate.confidence * encoding_prior(one).exp() / priors)));
    }
    Some((
        votes,
        detection.language.filter(|&language| language != Language::ENGLISH && !detection.ambiguous),
    ))
}
