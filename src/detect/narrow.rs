//! The verdict on text that has one byte for each ASCII character: ASCII, UTF-8 or a legacy encoding.

use itertools::Itertools;

use super::{
    ascii_words::AsciiWords,
    candidate::{Candidate, DOUBTFUL, ESTABLISHED, SETTLED, SURE, credit, unexplained, with_first},
    damage::{self, Census, Leads},
    fragment::{Fragment, non_ascii_len, spread, telling_words},
    judge::{BY_CHANCE, Learnt, LineJudge, utf8_lead},
    mixture::{LINES, untangle},
    priors::{self, is_legacy},
    rank::{rank, rank_lines},
    relatives::allow_for_relatives,
    sample::{self, Reach, Sample},
    seven_bit,
    verdict::{Basis, Question, Verdict},
};
use crate::{
    codec::{Encoding, first_nul_or_shift, unreadable_announced},
    language::Tally,
};

/// The prior of a reading that is listed but must not win.
const RULED_OUT: f32 = -1000.0;

/// Whether a small file is UTF-8 on its face, so that no sample need be drawn.
pub fn is_plainly_utf8(bytes: &[u8]) -> bool {
    const SMALL: usize = 1 << 20;
    let mut seen = 0_u128;
    let is_varied = |byte: &u8| {
        seen |= 1 << (byte & 0x7F);
        seen.count_ones() as usize > BY_CHANCE
    };
    let non_ascii = bytes.chunks(64).filter(|block| !block.is_ascii()).flatten();
    bytes.len() <= SMALL
        && simdutf8::basic::from_utf8(bytes).is_ok()
        && first_nul_or_shift(bytes).is_none()
        && non_ascii.filter(|byte| !byte.is_ascii()).any(is_varied)
}

impl<'a> Question<'a> {
    pub fn judge_narrow(&self, sample: &mut Sample<'a>) -> Verdict {
        let (valid, invalid): (Vec<_>, Vec<_>) = sample.lines.iter().partition(|line| line.is_utf8());
        let shifted = sample.first_shift.map(|(_, encoding)| encoding).filter(|&one| self.priors.has(one));
        let mut unshifted = invalid.iter().filter(|&&line| !sample.has_shift_in(line));
        let mut verdict = match shifted {
            Some(encoding)
                if valid.is_empty() && sample.start == 0 && unshifted.nth(sample.shifts - 1).is_none() =>
            {
                return Verdict::certain(encoding, Basis::Shifts);
            }
            // One stray byte is damage.
            _ if valid.is_empty()
                && invalid.len() <= 1
                && let Some(candidates) = seven_bit::ranking(self.bytes, &self.priors) =>
            {
                return Verdict::new(candidates, Basis::SevenBit);
            }
            _ if sample.lines.is_empty() => self.without_non_ascii(sample),
            _ if !self.priors.has(Encoding::UTF_8) => self.legacy(sample, self.rank(&sample.lines, None)),
            _ if invalid.is_empty() => self.valid(&valid),
            _ => self.invalid(sample, &valid, &invalid),
        };
        verdict.others.extend(shifted);
        // GBK is named only if no part of the file needs gb18030.
        let best = &mut verdict.candidates[0];
        if best.encoding == Encoding::GBK
            && best.alike.contains(&Encoding::GB18030)
            && sample::has_four_byte_form(self.bytes, self.reach)
        {
            (best.encoding, best.alike) = (Encoding::GB18030, Vec::new());
        }
        settle_edition(&sample.lines, &mut verdict.candidates);
        verdict
    }

    fn without_non_ascii(&self, sample: &Sample<'_>) -> Verdict {
        let is_ascii = !sample.is_partial && sample.start == 0;
        let preference = |encoding: &Encoding| match *encoding {
            Encoding::US_ASCII if is_ascii => 0,
            Encoding::UTF_8 => 1,
            other => 2 + u8::from(!other.is_ascii_compatible()),
        };
        let best = self.priors.encodings.iter().map(|&(encoding, _)| encoding).min_by_key(preference);
        let mut verdict = Verdict::certain(best.unwrap_or(Encoding::UTF_8), Basis::Ascii);
        if unreadable_announced(self.bytes).is_some() && !self.priors.is_chosen {
            verdict.candidates[0].confidence = 1.0 - ESTABLISHED;
        }
        verdict
    }

    fn valid(&self, lines: &[Fragment<'_>]) -> Verdict {
        let mut len = 0;
        let is_short = |word: &Fragment<'_>| {
            len += word.non_ascii().count();
            len <= BY_CHANCE
        };
        let distinct = lines.iter().flat_map(|line| line.words()).unique().take_while(is_short).collect_vec();
        let is_declared = self.declarations.iter().any(|one| one.named == Some(Encoding::UTF_8));
        // `°` is usual beside a number or a word, but as all that a comment says it may well be EUC-JP's 属.
        let is_alone = len == 2 && lines.iter().all(|line| is_wordless_comment(line.bytes));
        if is_declared || len > BY_CHANCE || (!is_alone && reads_well(&distinct)) {
            return Verdict::new(self.utf8_first(lines), Basis::Valid);
        }
        // One odd character, or a few in a file of any size, are far more often UTF-8 than anything else.
        let weights = self.priors.weights;
        let for_size = (self.bytes.len() as f32 / 40.0).ln().clamp(0.0, 6.0);
        let for_setting = if is_alone { 2.0 * for_size + weights.utf8_alone } else { for_size };
        let for_one = if len <= 3 { weights.utf8_character } else { 0.0 };
        let mut priors = self.priors.narrow(Some(weights.utf8 + for_setting + for_one));
        // Text that reads well no way is UTF-8 in a language with no model, or a drawing.
        priors.unknown = weights.unmodelled_utf8
            + for_setting
            + len as f32 * (weights.unmodelled_byte - weights.unknown_byte);
        let mut candidates = rank(&distinct, &priors, &AsciiWords::of(lines, weights));
        let share = unexplained(&candidates);
        credit(&mut candidates, Encoding::UTF_8, share);
        let Some(place @ 1..) = candidates.iter().position(|one| one.encoding == Encoding::UTF_8) else {
            return Verdict::new(candidates, Basis::Valid);
        };
        // Valid bytes always may be UTF-8, so it comes second. The answer is sure only for one character that is
        // nonsense in UTF-8, such as a lone accent, in the encoding of the files around it.
        candidates[1..=place].rotate_right(1);
        let is_borne_out = is_alone && self.priors.is_usual(candidates[0].encoding) && !reads_well(&distinct);
        let doubt = (candidates[0].confidence - if is_borne_out { ESTABLISHED } else { DOUBTFUL }).max(0.0);
        candidates[0].confidence -= doubt;
        candidates[1].confidence += doubt;
        let shares = candidates.iter().map(|one| one.confidence).sorted_by(|a, b| b.total_cmp(a));
        candidates.iter_mut().zip(shares).for_each(|(one, share)| one.confidence = share);
        Verdict::new(candidates, Basis::ValidByChance)
    }

    fn invalid(&self, sample: &mut Sample<'a>, valid: &[Fragment<'a>], invalid: &[Fragment<'a>]) -> Verdict {
        let (damaged, doubtful): (Vec<_>, Vec<_>) =
            invalid.iter().partition(|&&line| damage::is_plainly_damaged(line));
        let as_damaged = || Verdict::new(self.utf8_first(invalid), Basis::Damaged);
        let has_bom = self.bytes.starts_with("\u{FEFF}".as_bytes());
        let has_sign_of_utf8 = has_bom || !valid.is_empty() || !damaged.is_empty();
        // With no sign of UTF-8, a byte that could be a stump belongs to an encoding that was named or declared.
        let is_legacy_named = self.priors.is_chosen || priors::declared(&self.declarations).any(is_legacy);
        let weights = self.priors.weights;
        let may_be_utf8 = has_sign_of_utf8 || !is_legacy_named;
        let prior = if has_sign_of_utf8 { weights.utf8 } else { weights.damaged_file };
        let leads = Leads::of(spread(valid).take(LINES));
        if may_be_utf8
            && doubtful.iter().all(|line: &Fragment<'_>| leads.has_only_stumps(line.bytes, weights))
        {
            return as_damaged();
        }
        let candidates = self.rank(&doubtful, Some(if may_be_utf8 { prior } else { RULED_OUT }));
        let Some(legacy) = candidates.iter().map(|one| one.encoding).find(|&one| is_legacy(one)) else {
            return as_damaged();
        };

        // Among many lines of noise, or of an encoding that we lack, a few short ones pass for UTF-8.
        let is_noisy = candidates[0].confidence < 0.5 && valid.len() * 8 < doubtful.len();
        let mut judge = LineJudge::new(&self.priors, legacy, &[], Learnt::default());
        let is_utf8 = |line: Fragment<'a>| {
            judge.weigh(line)[0].0 == Encoding::UTF_8 && (!is_noisy || Census::of(line.bytes).common >= 4)
        };
        let has_utf8_lines = damaged.len() * 8 > doubtful.len() || spread(valid).take(LINES).any(is_utf8);
        let words = spread(&doubtful).take(LINES).flat_map(Fragment::words).collect_vec();
        let valid_words = words.iter().filter(|word| word.is_utf8()).unique().take(LINES);
        let lead: f32 = valid_words.map(|&word| utf8_lead(word, legacy, weights)).sum();
        let has_utf8_words = lead > weights.utf8_by_chance * (words.len() as f32).ln_1p();
        if candidates[0].encoding == Encoding::UTF_8 {
            return if has_utf8_lines || has_utf8_words || has_bom {
                as_damaged()
            } else {
                Verdict::new(candidates, Basis::Damaged)
            };
        }
        if has_utf8_lines || (has_bom && doubtful.len() == 1 && candidates[0].confidence < SURE) {
            return mixed(candidates);
        }
        if has_utf8_words {
            return as_damaged();
        }
        if !has_sign_of_utf8 {
            return self.legacy(sample, candidates);
        }
        // A valid line that is neither UTF-8 nor like the rest is judged on its own later.
        sample.lines.retain(|&line| !line.is_utf8() || judge.weigh(line)[0].0 == legacy);
        self.legacy(sample, self.rank(&sample.lines, None))
    }

    fn legacy(&self, sample: &mut Sample<'a>, mut candidates: Vec<Candidate>) -> Verdict {
        let Some(best) = candidates.first() else {
            return Verdict::certain(self.priors.encodings[0].0, Basis::Language);
        };
        // One byte that the sample missed may be all that tells two code pages apart.
        let is_open = best.encoding.is_single_byte() && (best.confidence < SETTLED || !best.alike.is_empty());
        if let (true, Reach::Everywhere(progress)) = (is_open && sample.is_partial, self.reach)
            && sample.add_unseen(progress)
        {
            let mut judge = LineJudge::new(&self.priors, best.encoding, &[], Learnt::default());
            let is_utf8 =
                |line: &&Fragment<'a>| line.is_utf8() && judge.weigh(**line)[0].0 == Encoding::UTF_8;
            let (utf8, rest): (Vec<_>, Vec<_>) = sample.lines.iter().partition(is_utf8);
            candidates = self.rank(&rest, None);
            if !utf8.is_empty() {
                return mixed(candidates);
            }
        }
        let (mut candidates, others) = untangle(&sample.lines, candidates, &self.priors.narrow(None));
        if others.is_empty() {
            allow_for_relatives(|| telling_words(&sample.lines), &mut candidates, &self.priors);
        }
        self.fall_back_on_declaration(&sample.lines, &mut candidates);
        Verdict { candidates, basis: Basis::Language, others }
    }

    /// A declaration that the bytes are sound in is not overruled by one byte, or by bytes that are like no
    /// language, such as a table of characters. Nor do they bear it out, so it stays ambiguous.
    fn fall_back_on_declaration(&self, lines: &[Fragment<'_>], candidates: &mut [Candidate]) {
        let is_declared = |one: &Candidate| {
            one.faults == 0 && priors::declared(&self.declarations).any(|named| named == one.encoding)
        };
        let declared = candidates.iter().find(|one| is_declared(one)).filter(|one| one.confidence < 0.5);
        let Some(&Candidate { encoding, .. }) = declared else { return };
        let words = telling_words(lines);
        let is_one_byte = non_ascii_len(&words) == 1 && !words[0].chars(encoding).any(char::is_control);
        if is_one_byte || unexplained(candidates) > 1.0 - SETTLED {
            for candidate in &mut *candidates {
                candidate.confidence /= 2.0;
            }
            credit(candidates, encoding, 0.5);
        }
    }

    fn rank(&self, lines: &[Fragment<'_>], utf8_prior: Option<f32>) -> Vec<Candidate> {
        rank_lines(lines, &self.priors.narrow(utf8_prior))
    }

    /// UTF-8 as a certainty, and then the other readings if they are wanted.
    fn utf8_first(&self, lines: &[Fragment<'_>]) -> Vec<Candidate> {
        let rivals = |first: &Fragment<'_>| {
            rank(
                &first.first_words(12),
                &self.priors.narrow(Some(self.priors.weights.utf8)),
                &AsciiWords::NONE,
            )
        };
        with_first(Encoding::UTF_8, lines.first().filter(|_| self.in_full).map(rivals).unwrap_or_default())
    }
}

/// A sign on a line of its own, or in quotes, is as usual as anywhere.
fn is_wordless_comment(line: &[u8]) -> bool {
    let is_opened = ["//", "/*", "#", "--", ";", "<!--"]
        .iter()
        .any(|mark| line.trim_ascii_start().starts_with(mark.as_bytes()));
    is_opened && !line.iter().any(u8::is_ascii_alphanumeric)
}

/// Shift_JIS-2004 is ranked as one with Shift_JIS, since the model cannot tell a rare kanji from a fault. It is named
/// if it reads every code that the older edition lacks. One such code may as well be damage.
fn settle_edition(lines: &[Fragment<'_>], candidates: &mut Vec<Candidate>) {
    let best = &mut candidates[0];
    let older = best.encoding;
    let Some(place) = best.alike.iter().position(|one| one.older_edition() == Some(older)) else { return };
    let newer = best.alike.remove(place);
    let faults = |encoding| {
        lines
            .iter()
            .filter(move |line| encoding == newer || older.first_fault(line.bytes).is_some())
            .flat_map(move |line| {
                line.units(encoding)
                    .filter(|unit| unit.fault().is_some())
                    .map(|unit| unit.span.of(line.bytes))
            })
    };
    let lacking = faults(older).unique().take(2).count();
    if lacking > 0 && faults(newer).next().is_none() {
        let confidence = best.confidence * if lacking == 1 { DOUBTFUL } else { 1.0 };
        best.confidence -= confidence;
        candidates.insert(0, Candidate { encoding: newer, confidence, faults: 0, alike: Vec::new() });
    }
}

/// UTF-8 with some lines in other encodings, for which this is the ranking.
fn mixed(candidates: Vec<Candidate>) -> Verdict {
    let others = Vec::from_iter((candidates[0].confidence >= ESTABLISHED).then_some(candidates[0].encoding));
    Verdict { candidates: with_first(Encoding::UTF_8, candidates), basis: Basis::Mixed, others }
}

/// Whether valid words read so well as UTF-8 that no other reading could be far better.
fn reads_well(words: &[Fragment<'_>]) -> bool {
    let mut tally = Tally::generous();
    for word in words {
        tally.add(word.chars(Encoding::UTF_8));
    }
    -tally.best().log_prob < words.iter().map(|word| 4.0 + 3.5 * word.bytes.len() as f32).sum()
}
