//! The runs in which two lists of lines, given as hashes, are equal or differ.

use std::{collections::HashSet, ops::Range};

use imara_diff::{Algorithm, Diff, InternedInput};
use xxhash_rust::xxh3::xxh3_64;

/// So many equal lines in a row are no accident, even where lines repeat.
const LONG_RUN: usize = 32;
/// Between longer lists that have no long run in common, a search takes seconds and finds only accidents.
const LONGEST_SEARCH: usize = 8 << 10;

pub struct LineBlock {
    pub is_equal: bool,
    pub ranges: [Range<usize>; 2],
    /// How many of its lines are telling: they are equal, and in a long run or found nowhere else.
    pub proof: usize,
}

/// The blocks tile both lists.
///
/// Lines that each list has once are matched first, lest braces and blank lines pair up across a long insertion.
pub fn blocks([a, b]: [&[u64]; 2]) -> Vec<LineBlock> {
    let input = interned(a, b);
    let mut uses = vec![[0u32; 2]; input.interner.num_tokens() as usize];
    let tokens = [&input.before, &input.after];
    (0..2).for_each(|side| tokens[side].iter().for_each(|token| uses[token.0 as usize][side] += 1));
    let is_unique = |side: usize, at: usize| uses[tokens[side][at].0 as usize] == [1, 1];
    let unique =
        [0, 1].map(|side| (0..tokens[side].len()).filter(|&at| is_unique(side, at)).collect::<Vec<_>>());
    let keys = [0, 1].map(|side| unique[side].iter().map(|&at| [a, b][side][at]).collect::<Vec<_>>());
    let order = Diff::compute(Algorithm::Myers, &interned(&keys[0], &keys[1]));
    let kept_a = (0..).zip(&unique[0]).filter(|&(index, _)| !order.is_removed(index));
    let kept_b = (0..).zip(&unique[1]).filter(|&(index, _)| !order.is_added(index));
    let anchors = kept_a.zip(kept_b).map(|((_, &in_a), (_, &in_b))| [in_a, in_b]);

    let equal = |ranges: [Range<usize>; 2]| {
        let proof = ranges[0].clone().filter(|&at| ranges[0].len() >= LONG_RUN || is_unique(0, at)).count();
        LineBlock { is_equal: true, ranges, proof }
    };
    let (mut blocks, mut done, mut from) = (Vec::new(), [0, 0], [0, 0]);
    for anchor in anchors.chain([[a.len(), b.len()]]) {
        for hunk in hunks(&a[from[0]..anchor[0]], &b[from[1]..anchor[1]]) {
            let ranges = [0, 1].map(|side| from[side] + hunk[side].start..from[side] + hunk[side].end);
            blocks.push(equal([0, 1].map(|side| done[side]..ranges[side].start)));
            done = [ranges[0].end, ranges[1].end];
            blocks.push(LineBlock { is_equal: false, ranges, proof: 0 });
        }
        from = anchor.map(|at| at + 1);
    }
    blocks.push(equal([done[0]..a.len(), done[1]..b.len()]));
    blocks
}

fn interned(a: &[u64], b: &[u64]) -> InternedInput<u64> {
    let mut input = InternedInput::default();
    input.update_before(a.iter().copied());
    input.update_after(b.iter().copied());
    input
}

fn hunks(a: &[u64], b: &[u64]) -> Vec<[Range<usize>; 2]> {
    if a == b {
        return Vec::new();
    }
    let runs = |keys: &[u64]| {
        keys.windows(LONG_RUN).map(|run| xxh3_64(bytemuck::cast_slice(run))).collect::<Vec<_>>()
    };
    let is_hopeless = || {
        let known: HashSet<_> = runs(a).into_iter().collect();
        runs(b).iter().filter(|run| known.contains(run)).count() < a.len().min(b.len()) / 256
    };
    if a.len().min(b.len()) > LONGEST_SEARCH && is_hopeless() {
        return vec![[0..a.len(), 0..b.len()]];
    }
    let input = interned(a, b);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks()
        .map(|hunk| [hunk.before, hunk.after].map(|range| range.start as usize..range.end as usize))
        .collect()
}
