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
    language::{Language, Languages},
    parallel,
};

/// How many files of each folder are read, and how much of each.
const READ_FILES: usize = 48;
const READ_BYTES: u64 = 64 << 10;
/// How sure a file must be of its encoding to vote.
const VOTES_FROM: f32 = 0.95;
/// How many votes the folder above is worth.
const INHERITED: f32 = 0.5;
/// The odds never pass this, so a file with clear evidence of its own keeps its answer.
const MOST_ODDS: f32 = 3000.0;

#[derive(Default)]
pub struct Neighbours {
    /// By folder: the votes of its own files, and those of its whole tree.
    folders: HashMap<PathBuf, [Votes; 2]>,
    /// The files that voted, since none is its own neighbour.
    voters: HashMap<PathBuf, Vote>,
}

#[derive(Clone, Copy)]
struct Vote {
    encoding: Option<Encoding>,
    language: Option<Language>,
}

#[derive(Default)]
struct Votes {
    encodings: BTreeMap<Encoding, f32>,
    languages: Vec<(Language, f32)>,
}

impl Neighbours {
    pub fn learn(entries: impl Iterator<Item = Entry>, hints: &Hints) -> Self {
        let files = entries.filter(|entry| entry.origin == Origin::Found).map(|entry| entry.path);
        let by_folder: BTreeMap<_, _> =
            files.into_group_map_by(|path| path.with_file_name("")).into_iter().collect();
        let spread = by_folder.into_values().flat_map(|files| {
            let stride = files.len().div_ceil(READ_FILES);
            files.into_iter().step_by(stride)
        });
        let mut readings = Vec::new();
        let _ = parallel::map_in_order(
            None,
            spread,
            |path| Some((read(&path, hints)?, path)),
            |reading| {
                readings.extend(reading);
                ControlFlow::<()>::Continue(())
            },
        );
        // A file that reads alike in several encodings, such as one with a lone ©, votes with the most.
        let support = readings.iter().flat_map(|((alike, _), _)| alike).copied().counts();
        let mut neighbours = Self::default();
        for ((alike, language), path) in readings {
            let vote = Vote {
                encoding: alike.iter().copied().min_by_key(|one| std::cmp::Reverse(support[one])),
                language,
            };
            for (height, folder) in path.ancestors().skip(1).enumerate() {
                let votes = neighbours.folders.entry(folder.to_owned()).or_default();
                votes[usize::from(height > 0)..].iter_mut().for_each(|votes| votes.add(vote));
            }
            neighbours.voters.insert(path, vote);
        }
        neighbours
    }

    /// `hints`, with what is usual around `path`. `None` if nothing is.
    pub fn hints_for(&self, path: &Path, hints: &Hints) -> Option<Hints> {
        let own = self.voters.get(path);
        let folders: Vec<_> =
            path.ancestors().skip(1).filter_map(|folder| self.folders.get(folder)).collect();
        let beside = path.parent().and_then(|folder| self.folders.get(folder)).map(|votes| &votes[0]);
        let circles = folders.iter().rev().map(|votes| &votes[1]).chain(beside);
        let encodings =
            circles.clone().map(|votes| votes.encodings.iter().map(|(&one, &count)| (one, count)).collect());
        let (shares, unexpected) = expect(encodings, own.and_then(|vote| vote.encoding));
        let usual_encodings: Vec<_> =
            shares.into_iter().map(|(one, share)| (one, share / unexpected.max(1.0 / MOST_ODDS))).collect();
        let (shares, _) =
            expect(circles.map(|votes| votes.languages.clone()), own.and_then(|vote| vote.language));
        let usual = shares.into_iter().filter(|&(_, share)| share > 0.25);
        let usual_languages = usual.fold(Languages::default(), |all, (language, _)| all | language.into());
        let is_known = !usual_encodings.is_empty() || usual_languages != Languages::default();
        is_known.then(|| Hints { usual_encodings, usual_languages, ..hints.clone() })
    }
}

impl Votes {
    fn add(&mut self, Vote { encoding, language }: Vote) {
        if let Some(encoding) = encoding {
            *self.encodings.entry(encoding).or_default() += 1.0;
        }
        if let Some(language) = language {
            add(&mut self.languages, language, 1.0);
        }
    }
}

fn add<T: PartialEq>(counts: &mut Vec<(T, f32)>, choice: T, more: f32) {
    match counts.iter_mut().find(|known| known.0 == choice) {
        Some(known) => known.1 += more,
        None => counts.push((choice, more)),
    }
}

/// The share of each choice, and the share left for what nobody chose, from circles that grow ever narrower.
fn expect<T: PartialEq + Copy>(
    circles: impl Iterator<Item = Vec<(T, f32)>>,
    own: Option<T>,
) -> (Vec<(T, f32)>, f32) {
    let (mut shares, mut unexpected) = (Vec::new(), 1.0);
    // A folder that holds the same voters as the one above it tells nothing new.
    for mut counts in circles.dedup() {
        own.into_iter().for_each(|own| add(&mut counts, own, -1.0));
        let total = INHERITED + counts.iter().map(|count| count.1).sum::<f32>();
        shares.iter_mut().for_each(|(_, share): &mut (T, f32)| *share *= INHERITED / total);
        unexpected *= INHERITED / total;
        counts
            .into_iter()
            .filter(|count| count.1 > 0.0)
            .for_each(|(choice, count)| add(&mut shares, choice, count / total));
    }
    (shares, unexpected)
}

/// The legacy encodings that a file is sure to read in, all alike, and its language.
fn read(path: &Path, hints: &Hints) -> Option<(Vec<Encoding>, Option<Language>)> {
    let mut bytes = Vec::with_capacity(READ_BYTES as usize);
    File::open(path).and_then(|file| file.take(READ_BYTES).read_to_end(&mut bytes)).ok()?;
    if bytes.len() as u64 == READ_BYTES {
        bytes.truncate(memchr::memrchr(b'\n', &bytes)?);
    }
    let detection =
        Some(&bytes).filter(|bytes| !bytes.is_ascii()).map(|bytes| detect::glance(bytes, hints))?;
    let best =
        detection.candidates.first().filter(|best| best.confidence >= VOTES_FROM && !detection.ambiguous)?;
    let is_legacy = |one: &Encoding| one.is_ascii_compatible() && *one != Encoding::UTF_8;
    let alike = std::iter::once(best.encoding).chain(best.alike.iter().copied()).filter(is_legacy);
    Some((alike.collect(), detection.language.filter(|&language| language != Language::ENGLISH)))
}
