//! Which encoding one line of a mixed file is in.
//!
//! A full ranking for each line would be too slow for a large file. Once the first lines have had one, the
//! encodings found so far are tried first, and the rest only when none of them fits.

use arrayvec::ArrayVec;

use super::{
    Candidate, DOUBTFUL, ESTABLISHED, Hints, SURE,
    cut::{self, Leads},
    pieces::{self, Context, rough_cost},
    priors::{Priors, is_legacy},
    rank::rank,
    sample::Excerpt,
    utf8::{self, Census},
};
use crate::{codec::Encoding, language::Language};

/// How many lines are ranked in full whatever is known.
const THOROUGH_LINES: usize = 24;
/// After those, one line in this many bytes may be.
const BYTES_FOR_A_RANKING: usize = 16 << 10;
/// How much of a line is scored: in full, and against the known encodings.
const SCORED: usize = 96;
const SCORED_QUICKLY: usize = 16;
/// How many known encodings are scored, once their characters' costs have put them in order.
const SHORTLIST: usize = 5;
const FAR_BEHIND: f32 = 14.0;
const MOST_KNOWN: usize = 20;
const RECENT: usize = 1021;

/// Priors in nats, where an encoding that the file is known to hold has 0.
const DAMAGE: f32 = 3.0;
const NEWCOMER: f32 = -5.0;
/// The prior of all the other encodings together, set high while they can still be tried.
const WORTH_A_RANKING: f32 = 8.0;
/// A line that is not UTF-8 must be in something, but one in a legacy file may be merely odd.
const NEWCOMER_TO_LEGACY: f32 = -30.0;

/// A line's encoding, and the confidence in it.
pub type Ruling = (Encoding, f32);

pub struct LineJudge<'a> {
    main: Encoding,
    hints: &'a Hints,
    /// The language of the rest of the file.
    company: Option<Language>,
    /// The legacy encodings that the file is known to hold.
    known: Vec<Encoding>,
    leads: Leads,
    thorough_left: usize,
    /// How many more valid lines may be tried in every legacy encoding.
    doubts_left: usize,
    /// How many more words may be scored to tell a last letter from a cut character.
    words_left: usize,
    rankings_left: usize,
    /// How many more bytes may be scored against known encodings. Past that, their characters' costs decide.
    scoring_left: usize,
    /// Recent rulings on lines of a few bytes, which come by the million and in few kinds.
    recent: Vec<Option<(u64, Ruling)>>,
}

impl<'a> LineJudge<'a> {
    /// A judge for `len` bytes of a file.
    pub fn new(
        main: Encoding,
        others: &[Encoding],
        company: Option<Language>,
        leads: Leads,
        hints: &'a Hints,
        len: usize,
    ) -> Self {
        let known = [main]
            .iter()
            .chain(others)
            .copied()
            .filter(|&one| is_legacy(one) && one != Encoding::US_ASCII)
            .collect();
        Self {
            main,
            hints,
            company,
            known,
            leads,
            thorough_left: THOROUGH_LINES,
            doubts_left: THOROUGH_LINES + len / BYTES_FOR_A_RANKING,
            words_left: cut::WORDS + len / 256,
            rankings_left: 100 + len / BYTES_FOR_A_RANKING,
            scoring_left: (128 << 10) + len / 3,
            recent: Vec::new(),
        }
    }

    pub fn knows_legacy(&self) -> usize {
        self.known.len()
    }

    /// Judges a line that has non-ASCII bytes. Damage is in the main encoding.
    pub fn judge(&mut self, bytes: &[u8]) -> Ruling {
        if bytes.len() > 7 {
            return self.judge_afresh(bytes);
        }
        let key = bytes.iter().fold(1, |key, &byte| key << 8 | u64::from(byte));
        self.recent.resize(RECENT, None);
        let slot = (key % RECENT as u64) as usize;
        let ruling = self.recent[slot].filter(|recent| recent.0 == key).map(|recent| recent.1);
        let ruling = ruling.unwrap_or_else(|| self.judge_afresh(bytes));
        // A close call may go another way once more of the file's encodings are known.
        self.recent[slot] = Some((key, ruling)).filter(|_| self.thorough_left == 0);
        ruling
    }

    fn judge_afresh(&mut self, bytes: &[u8]) -> Ruling {
        let line = Excerpt::whole(bytes);
        if utf8::is_sound_start(bytes) && utf8::is_sound(line) {
            return self.judge_valid(line);
        }
        let census = Census::of(bytes);
        let is_utf8_file = self.main == Encoding::UTF_8;
        if is_utf8_file && (census.is_plainly_damage() || self.known.is_empty() && census.is_likely_damage())
        {
            return (self.main, 1.0);
        }
        if is_utf8_file && self.leads.explain(bytes, &mut self.words_left) {
            return (self.main, DOUBTFUL);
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
        if confidence >= ESTABLISHED && self.known.len() < MOST_KNOWN && !self.known.contains(&encoding) {
            self.known.push(encoding);
        }
        // The model is too sure of a single CJK character, which is a common one in most of their encodings.
        let is_thin = !encoding.is_single_byte()
            && !self.known.contains(&encoding)
            && bytes.iter().filter(|byte| !byte.is_ascii()).count() <= 2;
        (encoding, if is_thin { confidence.min(DOUBTFUL) } else { confidence })
    }

    /// A valid line is UTF-8, unless it is short and reads far better as the legacy text around it.
    fn judge_valid(&mut self, line: Excerpt<'_>) -> Ruling {
        if self.main != Encoding::UTF_8 {
            return if utf8::is_convincing(line, self.main) {
                self.unless_implausible(line)
            } else {
                (self.main, 1.0)
            };
        }
        let pieces = pieces::first(line, SCORED_QUICKLY);
        let len = pieces::non_ascii_len(&pieces);
        if len <= utf8::BY_CHANCE && !self.known.is_empty() {
            let as_utf8 = rough_cost(&pieces, Encoding::UTF_8, f32::MAX);
            let is_odd = as_utf8 > 3.5 * len as f32;
            let rivals = self
                .known
                .iter()
                .filter(|&&rival| is_odd && rough_cost(&pieces, rival, as_utf8) < as_utf8 - 3.0);
            let best = rivals
                .take(2)
                .map(|&rival| (rival, utf8::advantage(line, rival)))
                .min_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((rival, advantage)) = best.filter(|&(_, advantage)| advantage < -5.0) {
                return (rival, 1.0 / (1.0 + (advantage + 5.0).exp()));
            }
            if is_odd {
                return self.unless_implausible(line);
            }
        }
        (Encoding::UTF_8, 1.0)
    }

    /// UTF-8, or a close call if the line reads better in an encoding that the file is not known to hold.
    fn unless_implausible(&mut self, line: Excerpt<'_>) -> Ruling {
        let is_short = line.bytes.iter().filter(|byte| !byte.is_ascii()).nth(utf8::BY_CHANCE).is_none();
        if !is_short || self.doubts_left == 0 {
            return (Encoding::UTF_8, 1.0);
        }
        self.doubts_left -= 1;
        utf8::better_reading(line, self.hints).map_or((Encoding::UTF_8, 1.0), |rival| (rival, DOUBTFUL))
    }

    fn best_reading(&mut self, line: Excerpt<'_>) -> Option<Ruling> {
        if self.thorough_left > 0 {
            self.thorough_left -= 1;
        } else {
            let quick = self.best_known(line);
            if self.rankings_left == 0 || quick.is_some_and(|(_, confidence)| confidence >= SURE) {
                return quick;
            }
            self.rankings_left -= 1;
        }
        let mut priors = Priors { company: self.company, ..Priors::legacy(self.hints, &[]) };
        if !self.known.is_empty() {
            let newcomer = if self.main == Encoding::UTF_8 { NEWCOMER } else { NEWCOMER_TO_LEGACY };
            for (encoding, prior) in &mut priors.encodings {
                *prior = if self.known.contains(encoding) { 0.0 } else { *prior + newcomer };
            }
        }
        let priors = priors.with([(Encoding::UTF_8, DAMAGE)]);
        self.best_of(&rank(&pieces::first(line, SCORED), &priors, &Context::of(&[line])))
    }

    fn best_known(&mut self, line: Excerpt<'_>) -> Option<Ruling> {
        let pieces = pieces::first(line, SCORED_QUICKLY);
        let mut shortlist = ArrayVec::<(Encoding, f32), { SHORTLIST + 1 }>::new();
        for &encoding in self.known.iter().chain(&[Encoding::UTF_8]) {
            let limit = shortlist.first().map_or(f32::MAX, |best| best.1 + FAR_BEHIND);
            let cost = rough_cost(&pieces, encoding, limit);
            if cost < limit {
                shortlist.insert(shortlist.partition_point(|other| other.1 <= cost), (encoding, cost));
                shortlist.truncate(SHORTLIST);
            }
        }
        let (leader, least) = shortlist[0];
        shortlist.retain(|other| other.1 < least + FAR_BEHIND);
        let len = pieces::non_ascii_len(&pieces) as f32;
        let work = shortlist.len() * pieces.iter().map(|piece| piece.bytes.len() + 8).sum::<usize>();
        let Some(left) = self.scoring_left.checked_sub(work) else {
            // The common characters of a CJK encoding are too few among its codes to turn up by chance.
            if shortlist.len() == 1
                && !leader.is_single_byte()
                && least < 4.0 * len
                && leader != Encoding::UTF_8
            {
                return Some((leader, 0.999));
            }
            // Characters out of context tell little, so they count for half.
            let rivals = shortlist[1..].iter().map(|other| other.1).chain([10.0 + 5.6 * len]);
            return Some((
                leader,
                1.0 / (1.0 + rivals.map(|cost| ((least - cost) / 2.0).exp()).sum::<f32>()),
            ));
        };
        self.scoring_left = left;
        let prior = |encoding| if encoding == Encoding::UTF_8 { DAMAGE } else { 0.0 };
        let mut priors = Priors { company: self.company, ..Priors::none(self.hints) };
        if self.rankings_left > 0 {
            priors.unknown = WORTH_A_RANKING;
        }
        let priors = priors.among(shortlist.iter().map(|&(one, _)| (one, prior(one))));
        self.best_of(&rank(&pieces, &priors, &Context::NONE))
    }

    fn best_of(&self, ranking: &[Candidate]) -> Option<Ruling> {
        match ranking {
            // Only a stretch can be ambiguous, so a close call between a file's legacy encodings goes to the other.
            [best, next, ..]
                if self.main != Encoding::UTF_8
                    && best.encoding == self.main
                    && next.confidence > 1.0 - SURE
                    && self.known.contains(&next.encoding) =>
            {
                Some((next.encoding, 0.5))
            }
            _ => ranking.first().map(|best| (best.encoding, best.confidence)),
        }
    }
}
