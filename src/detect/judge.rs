//! Which encoding one line of a mixed file is in.
//!
//! A full ranking for each line would be too slow for a large file. Once the first lines have had one, the
//! encodings found so far are tried first, and the rest only when none of them fits.

use arrayvec::ArrayVec;

use super::{
    Candidate, Hints, SURE,
    pieces::{self, Context, Piece},
    priors::{Priors, is_legacy},
    rank::rank,
    sample::Excerpt,
    utf8::{self, Census},
};
use crate::{codec::Encoding, language::char_cost};

/// How many lines are ranked in full whatever is known.
const THOROUGH_LINES: usize = 24;
/// After those, one line in this many bytes may be.
const BYTES_FOR_A_RANKING: usize = 4096;
/// How much of a line is scored: in full, and against the known encodings.
const SCORED: usize = 96;
const SCORED_QUICKLY: usize = 24;
/// How many known encodings are scored, once their characters' costs have put them in order.
const SHORTLIST: usize = 3;
const FAR_BEHIND: f32 = 16.0;

/// Priors in nats, where an encoding that the file is known to hold has 0.
const DAMAGE: f32 = 3.0;
const NEWCOMER: f32 = -5.0;
/// A line that is not UTF-8 must be in something, but one in a legacy file may be merely odd.
const NEWCOMER_TO_LEGACY: f32 = -30.0;

/// A line's encoding, and the confidence in it.
pub type Ruling = (Encoding, f32);

pub struct LineJudge<'a> {
    main: Encoding,
    hints: &'a Hints,
    /// The legacy encodings that the file is known to hold.
    known: Vec<Encoding>,
    thorough_left: usize,
    rankings_left: usize,
}

impl<'a> LineJudge<'a> {
    /// A judge for `len` bytes of a file.
    pub fn new(main: Encoding, others: &[Encoding], hints: &'a Hints, len: usize) -> Self {
        let known = [main]
            .iter()
            .chain(others)
            .copied()
            .filter(|&one| is_legacy(one) && one != Encoding::US_ASCII)
            .collect();
        Self {
            main,
            hints,
            known,
            thorough_left: THOROUGH_LINES,
            rankings_left: 64 + len / BYTES_FOR_A_RANKING,
        }
    }

    pub fn knows_legacy(&self) -> usize {
        self.known.len()
    }

    /// Judges a line that has non-ASCII bytes. Damage is in the main encoding.
    pub fn judge(&mut self, bytes: &[u8]) -> Ruling {
        let line = Excerpt::whole(bytes);
        if utf8::is_sound(line) {
            return self.judge_valid(line);
        }
        let census = Census::of(bytes);
        let is_utf8_file = self.main == Encoding::UTF_8;
        if is_utf8_file && (census.is_plainly_damage() || self.known.is_empty() && census.is_likely_damage())
        {
            return (self.main, 1.0);
        }
        let Some((encoding, confidence)) = self.best_reading(line) else { return (self.main, 0.0) };
        let is_damage = encoding == Encoding::UTF_8
            || (confidence < 0.5 && (census.faults <= 2 || !is_utf8_file))
            || (is_utf8_file
                && census.common > 0
                && pieces::split(line).any(|piece| utf8::is_convincing_piece(piece, encoding)));
        if is_damage {
            return (self.main, confidence);
        }
        if confidence >= SURE && !self.known.contains(&encoding) {
            self.known.push(encoding);
        }
        (encoding, confidence)
    }

    /// A valid line is UTF-8, unless it is short and reads far better as the legacy text around it.
    fn judge_valid(&self, line: Excerpt<'_>) -> Ruling {
        if self.main != Encoding::UTF_8 {
            return (if utf8::is_convincing(line, self.main) { Encoding::UTF_8 } else { self.main }, 1.0);
        }
        let pieces = first_pieces(line, SCORED_QUICKLY);
        if pieces.iter().map(|piece| piece.non_ascii_len()).sum::<usize>() <= 12 {
            let as_utf8 = rough_cost(&pieces, Encoding::UTF_8, f32::MAX);
            let rivals = self.known.iter().filter(|&&rival| rough_cost(&pieces, rival, as_utf8) < as_utf8);
            let best =
                rivals.map(|&rival| (rival, utf8::advantage(line, rival))).min_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((rival, advantage)) = best.filter(|&(_, advantage)| advantage < -5.0) {
                return (rival, 1.0 / (1.0 + (advantage + 5.0).exp()));
            }
        }
        (Encoding::UTF_8, 1.0)
    }

    fn best_reading(&mut self, line: Excerpt<'_>) -> Option<(Encoding, f32)> {
        if self.thorough_left > 0 {
            self.thorough_left -= 1;
        } else {
            let quick = self.best_known(line);
            if self.rankings_left == 0 || quick.is_some_and(|(_, confidence)| confidence >= SURE) {
                return quick;
            }
            self.rankings_left -= 1;
        }
        let mut priors = Priors::legacy(self.hints, &[]);
        if !self.known.is_empty() {
            let newcomer = if self.main == Encoding::UTF_8 { NEWCOMER } else { NEWCOMER_TO_LEGACY };
            for (encoding, prior) in &mut priors.encodings {
                *prior = if self.known.contains(encoding) { 0.0 } else { *prior + newcomer };
            }
        }
        let priors = priors.with([(Encoding::UTF_8, DAMAGE)]);
        first(&rank(&first_pieces(line, SCORED), &priors, &Context::of(&[line])))
    }

    fn best_known(&self, line: Excerpt<'_>) -> Option<(Encoding, f32)> {
        let pieces = first_pieces(line, SCORED_QUICKLY);
        let mut shortlist = ArrayVec::<(Encoding, f32), { SHORTLIST + 1 }>::new();
        for &encoding in self.known.iter().chain(&[Encoding::UTF_8]) {
            let limit = shortlist.first().map_or(f32::MAX, |best| best.1 + FAR_BEHIND);
            let cost = rough_cost(&pieces, encoding, limit);
            shortlist.insert(shortlist.partition_point(|other| other.1 <= cost), (encoding, cost));
            shortlist.truncate(SHORTLIST);
        }
        let (leader, least) = shortlist[0];
        shortlist.retain(|other| other.1 < least + FAR_BEHIND);
        // Common characters of a CJK encoding are too few among all its codes to turn up by chance.
        let len: usize = pieces.iter().map(|piece| piece.non_ascii_len()).sum();
        let is_common_cjk = !leader.is_single_byte() && len >= 8 && least < 4.0 * len as f32;
        if shortlist.len() == 1 && (is_common_cjk || leader == Encoding::UTF_8) {
            return Some((leader, if is_common_cjk { 1.0 } else { 0.0 }));
        }
        let prior = |encoding| if encoding == Encoding::UTF_8 { DAMAGE } else { 0.0 };
        let priors = Priors::none(self.hints).among(shortlist.iter().map(|&(one, _)| (one, prior(one))));
        first(&rank(&pieces, &priors, &Context::NONE))
    }
}

fn first(ranking: &[Candidate]) -> Option<(Encoding, f32)> {
    ranking.first().map(|best| (best.encoding, best.confidence))
}

/// A line's pieces, up to about `most` bytes of them.
pub fn first_pieces(line: Excerpt<'_>, most: usize) -> ArrayVec<Piece<'_>, 16> {
    let mut left = most;
    let mut pieces = ArrayVec::new();
    for piece in pieces::split(line).take(pieces.capacity()) {
        let len = piece.bytes.len().min(left.max(16) + 4);
        pieces.push(Piece { bytes: &piece.bytes[..len], is_cut: piece.is_cut || len < piece.bytes.len() });
        left = left.saturating_sub(len);
        if left == 0 {
            break;
        }
    }
    pieces
}

/// What the non-ASCII characters cost out of context. It gives up at `limit`.
fn rough_cost(pieces: &[Piece<'_>], encoding: Encoding, limit: f32) -> f32 {
    let mut cost = 0.0;
    for piece in pieces {
        for c in piece.chars(encoding).filter(|c| !c.is_ascii()) {
            cost += char_cost(c);
            if cost >= limit {
                return cost;
            }
        }
    }
    cost
}
