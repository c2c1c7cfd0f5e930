//! What is usual in a folder, as evidence for a file that has little of its own.
//!
//! Each folder's files vote. A folder expects what its own tree voted for, and as much as a fraction of one vote
//! of what the folder above it expects. So nearer files count more, and a vendored library keeps its own habits.
//! Files that hold the same non-ASCII bytes, as copies of one copyright line do, are one witness, and none to each other.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::Read,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use itertools::Itertools;

use super::walk::{Entry, Origin};
use crate::{
    codec::Encoding,
    detect::{self, Hints},
    language::{Language, Languages, encoding_prior, legacy_encodings},
    parallel,
};

/// How many files of each folder are read, and how much of each.
const READ_FILES: usize = 48;
const READ_BYTES: usize = 64 << 10;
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

/// A digest of a file's distinct runs of non-ASCII bytes.
type Witness = u64;

struct Voter {
    path: PathBuf,
    witness: Witness,
    /// The chance of each legacy encoding for the file alone.
    alone: Votes<Encoding>,
    /// If it is clear.
    language: Option<Language>,
}

struct Poll<T> {
    /// By folder: its own files, and its whole tree.
    folders: HashMap<PathBuf, [FolderVotes<T>; 2]>,
}

struct FolderVotes<T> {
    sum: Votes<T>,
    by_witness: HashMap<Witness, Votes<T>>,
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
        let mut encodings = Poll::of(&voters, |voter| voter.alone.clone());
        // Twenty files that could each be Japanese or Chinese are, together, plainly one of them.
        for _ in 0..ROUNDS {
            encodings = Poll::of(&voters, |voter| {
                reconsidered(&voter.alone, &encodings.odds(&voter.path, voter.witness))
            });
        }
        let languages = Poll::of(&voters, |voter| voter.language.into_iter().map(|one| (one, 1.0)).collect());
        Self { encodings, languages }
    }

    /// `hints`, with what is usual around `path`. `None` if nothing is.
    pub fn hints_for(&self, path: &Path, bytes: &[u8], hints: &Hints) -> Option<Hints> {
        let witness = witness(head(bytes));
        let usual_encodings = self.encodings.odds(path, witness);
        let usual = self.languages.expect(path, witness).0.into_iter().filter(|&(_, share)| share > 0.25);
        let usual_languages = usual.fold(Languages::default(), |all, (language, _)| all | language.into());
        let is_known = !usual_encodings.is_empty() || usual_languages != Languages::default();
        is_known.then(|| Hints { usual_encodings, usual_languages, ..hints.clone() })
    }
}

impl<T: Copy + PartialEq> Poll<T> {
    fn of(voters: &[Voter], vote: impl Fn(&Voter) -> Votes<T>) -> Self {
        let mut poll = Self { folders: HashMap::new() };
        let empty = || [(); 2].map(|()| FolderVotes { sum: Votes::new(), by_witness: HashMap::new() });
        for (voter, votes) in voters.iter().map(|voter| (voter, vote(voter))).filter(|it| !it.1.is_empty()) {
            for (height, folder) in voter.path.ancestors().skip(1).enumerate() {
                for cast in &mut poll.folders.entry(folder.to_owned()).or_insert_with(empty)
                    [usize::from(height > 0)..]
                {
                    cast.by_witness.entry(voter.witness).or_insert_with(|| {
                        add(&mut cast.sum, &votes, 1.0);
                        votes.clone()
                    });
                }
            }
        }
        poll
    }

    /// The share of each choice around `path`, and the share that is left for what nobody chose.
    fn expect(&self, path: &Path, witness: Witness) -> (Votes<T>, f32) {
        let trees: Vec<_> =
            path.ancestors().skip(1).filter_map(|folder| Some(&self.folders.get(folder)?[1])).collect();
        let beside = path.parent().and_then(|folder| Some(&self.folders.get(folder)?[0]));
        let (mut shares, mut unexpected) = (Votes::new(), 1.0);
        // A folder that holds the same voters as the one above it tells nothing new.
        for cast in trees.into_iter().rev().chain(beside).dedup_by(|above, below| above.sum == below.sum) {
            let mut counts = cast.sum.clone();
            add(&mut counts, cast.by_witness.get(&witness).map_or(&[], |own| own), -1.0);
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
}

impl Poll<Encoding> {
    /// What to add to each usual encoding's prior. The unexpected share is spread over all the priors.
    fn odds(&self, path: &Path, witness: Witness) -> Votes<Encoding> {
        static PRIORS: LazyLock<f32> =
            LazyLock::new(|| legacy_encodings().map(|one| encoding_prior(one).exp()).sum());
        let (shares, unexpected) = self.expect(path, witness);
        let odds = (*PRIORS / unexpected).min(MOST_ODDS);
        shares.into_iter().map(|(encoding, share)| (encoding, share * odds)).collect()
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
fn voters_among(files: &[PathBuf], hints: &Hints) -> Vec<Voter> {
    let stride = files.len().div_ceil(SURE_FILES);
    let spread = (0..stride).flat_map(|first| files.iter().skip(first).step_by(stride)).take(READ_FILES);
    let voters = spread.filter_map(|path| read(path, hints));
    let mut sure = 0;
    let needs_more = |Voter { alone, .. }: &Voter| {
        sure += usize::from(
            alone.iter().map(|vote| vote.1).sum::<f32>() > 0.999 && alone.iter().any(|vote| vote.1 > 0.9),
        );
        sure < SURE_FILES
    };
    voters.take_while_inclusive(needs_more).collect()
}

/// The whole lines among the bytes that a voter is judged by.
fn head(bytes: &[u8]) -> &[u8] {
    bytes.get(..READ_BYTES).map_or(bytes, |head| &head[..memchr::memrchr(b'\n', head).unwrap_or(0)])
}

fn witness(bytes: &[u8]) -> Witness {
    let runs = bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    runs.map(xxhash_rust::xxh3::xxh3_64).sorted_unstable().dedup().fold(0, Witness::wrapping_add)
}

fn read(path: &Path, hints: &Hints) -> Option<Voter> {
    let mut bytes = Vec::with_capacity(READ_BYTES);
    File::open(path).and_then(|file| file.take(READ_BYTES as u64).read_to_end(&mut bytes)).ok()?;
    let bytes = Some(head(&bytes)).filter(|bytes| !bytes.is_ascii())?;
    let detection = detect::glance(bytes, hints);
    let mut votes = Votes::new();
    for candidate in detection.candidates.iter().filter(|it| it.confidence > 0.1 / MOST_ODDS) {
        // A lone © reads alike in many encodings, which share its vote by their priors.
        let alike = || std::iter::once(candidate.encoding).chain(candidate.alike.iter().copied());
        let priors: f32 = alike().map(|one| encoding_prior(one).exp()).sum();
        let legacy = alike().filter(|&one| detect::is_legacy(one));
        votes.extend(legacy.map(|one| (one, candidate.confidence * encoding_prior(one).exp() / priors)));
    }
    let language =
        detection.language.filter(|&language| language != Language::ENGLISH && !detection.ambiguous);
    Some(Voter { path: path.to_owned(), witness: witness(bytes), alone: votes, language })
}
