//! The verdict on text that has one byte for each ASCII character: ASCII, UTF-8 or a legacy encoding.

use super::{
    Candidate, DOUBTFUL, ESTABLISHED, SURE,
    cut::{self, Leads},
    pieces::{self, Context, Piece},
    priors::{self, Priors},
    rank::rank,
    sample::{self, Excerpt, Reach, Sample},
    survey::{Survey, survey},
    utf8,
    verdict::{Basis, Question, Verdict},
};
use crate::codec::Encoding;
use crate::readers::declarations::Declaration;

/// Priors for UTF-8 in nats, against about 0 for a common legacy encoding.
const VALID: f32 = 5.0;
const UNMODELLED: f32 = -9.0;
const DAMAGED: f32 = -3.0;
/// With more non-ASCII bytes than this in its distinct words, valid UTF-8 is not valid by chance.
const FEW_BYTES: usize = 16;

/// Whether a small file is UTF-8 on its face, so that no sample need be drawn.
pub fn is_plainly_utf8(bytes: &[u8]) -> bool {
    const SMALL: usize = 1 << 20;
    let mut seen = 0_u128;
    let is_varied = |byte: &u8| {
        seen |= 1 << (byte & 0x7F);
        seen.count_ones() as usize > FEW_BYTES
    };
    bytes.len() <= SMALL
        && simdutf8::basic::from_utf8(bytes).is_ok()
        && memchr::memchr2(0, sample::ESCAPE, bytes).is_none()
        && bytes
            .chunks(64)
            .filter(|block| !block.is_ascii())
            .flatten()
            .filter(|byte| !byte.is_ascii())
            .any(is_varied)
}

pub struct Narrow<'a, 'd> {
    pub question: Question<'a>,
    pub declarations: &'d [Declaration],
    /// Where the text starts, after any BOM.
    pub start: usize,
    pub has_utf8_bom: bool,
}

impl<'a> Narrow<'a, '_> {
    pub fn judge(&self, sample: &mut Sample<'a>) -> Verdict {
        let hints = self.question.hints;
        let (sound, unsound): (Vec<_>, Vec<_>) =
            sample.excerpts.iter().partition(|&&excerpt| utf8::is_sound(excerpt));
        let is_shifted = sample.shifts > 0 && hints.allow(Encoding::ISO_2022_JP);
        let mut verdict =
            if is_shifted && sound.is_empty() && sample.shifts > unsound.len() && !self.has_utf8_bom {
                return Verdict::certain(Encoding::ISO_2022_JP, Basis::Shifts);
            } else if sample.excerpts.is_empty() {
                self.without_non_ascii(sample)
            } else if !hints.allow(Encoding::UTF_8) {
                self.legacy(sample, self.rank(&sample.excerpts, None))
            } else if unsound.is_empty() {
                self.valid(&sound)
            } else {
                self.invalid(sample, &sound, &unsound)
            };
        verdict.others.extend(is_shifted.then_some(Encoding::ISO_2022_JP));
        self.name_by_whole_file(&mut verdict.candidates);
        verdict
    }

    fn without_non_ascii(&self, sample: &Sample<'_>) -> Verdict {
        let is_ascii = !sample.is_partial && self.start == 0;
        let fitting = [Encoding::US_ASCII, Encoding::UTF_8].into_iter().skip(usize::from(!is_ascii));
        let hints = self.question.hints;
        let named = hints.only.iter().copied().filter(|one| one.is_ascii_compatible());
        let encoding = fitting.chain(named).find(|&one| hints.allow(one));
        Verdict::certain(encoding.unwrap_or_else(|| hints.only[0]), Basis::Ascii)
    }

    fn valid(&self, excerpts: &[Excerpt<'_>]) -> Verdict {
        let mut distinct: Vec<Piece<'_>> = Vec::new();
        let mut len = 0;
        for piece in excerpts.iter().flat_map(|&excerpt| pieces::split(excerpt)) {
            if !distinct.contains(&piece) {
                distinct.push(piece);
                len += piece.non_ascii_len();
            }
            if len > FEW_BYTES {
                break;
            }
        }
        let is_declared = self.declarations.iter().any(|one| one.named == Some(Encoding::UTF_8));
        if is_declared || len > FEW_BYTES || utf8::reads_well(&distinct) {
            return Verdict {
                candidates: self.utf8_first(excerpts),
                ..Verdict::certain(Encoding::UTF_8, Basis::Valid)
            };
        }
        // One odd character, or a few in a file of any size, are far more often UTF-8 than anything else.
        let for_size = (self.question.bytes.len() as f32 / 40.0).ln().clamp(0.0, 6.0);
        let for_one = if len <= 3 { 2.0 } else { 0.0 };
        let mut priors = self.priors().with([(Encoding::UTF_8, VALID + for_size + for_one)]);
        // Text that reads well no way is UTF-8 in a language with no model, or a drawing.
        priors.unknown = UNMODELLED + for_size + len as f32;
        let mut candidates = rank(&distinct, &priors, &Context::of(excerpts));
        let unexplained = 1.0 - candidates.iter().map(|candidate| candidate.confidence).sum::<f32>();
        for candidate in candidates.iter_mut().filter(|candidate| candidate.encoding == Encoding::UTF_8) {
            candidate.confidence += unexplained;
        }
        candidates.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        // Validity is a fact where the rest is statistics, so UTF-8 is never lower than second.
        if let Some(place @ 2..) = candidates.iter().position(|one| one.encoding == Encoding::UTF_8) {
            let (second, own) = (candidates[1].confidence, candidates[place].confidence);
            (candidates[1].confidence, candidates[place].confidence) = (own, second);
            candidates.swap(1, place);
        }
        let is_utf8 = candidates[0].encoding == Encoding::UTF_8;
        let basis = if is_utf8 { Basis::Valid } else { Basis::ValidByChance };
        Verdict { candidates, basis, others: Vec::new() }
    }

    fn invalid(&self, sample: &mut Sample<'a>, sound: &[Excerpt<'a>], unsound: &[Excerpt<'a>]) -> Verdict {
        let (damaged, foreign): (Vec<Excerpt<'_>>, Vec<_>) =
            unsound.iter().partition(|excerpt| utf8::is_plainly_damaged(**excerpt));
        let as_damaged = || Verdict {
            candidates: self.utf8_first(unsound),
            ..Verdict::certain(Encoding::UTF_8, Basis::Damaged)
        };
        let (leads, mut words_left) = (Leads::of(sound), cut::WORDS);
        if foreign.iter().all(|line| leads.explain(line.bytes, &mut words_left)) {
            return as_damaged();
        }
        let has_company = self.has_utf8_bom || !sound.is_empty() || !damaged.is_empty();
        let candidates = self.rank(&foreign, Some(if has_company { VALID } else { DAMAGED }));
        let legacy = candidates.iter().map(|one| one.encoding).find(|&encoding| encoding != Encoding::UTF_8);
        let Some(legacy) = legacy else { return as_damaged() };

        // Among many lines of noise, or of an encoding that we lack, a few pass for UTF-8 by chance.
        let hints = self.question.hints;
        let is_noisy = candidates[0].confidence < 0.5 && sound.len() * 8 < foreign.len();
        let is_utf8 = if is_noisy { utf8::is_beyond_chance } else { utf8::is_convincing };
        let has_utf8_lines = damaged.len() * 8 > foreign.len()
            || pieces::spread(sound)
                .take(64)
                .any(|&excerpt| is_utf8(excerpt, legacy) && utf8::better_reading(excerpt, hints).is_none());
        if candidates[0].encoding == Encoding::UTF_8 {
            return if has_utf8_lines || self.has_utf8_bom {
                as_damaged()
            } else {
                Verdict { candidates, basis: Basis::Damaged, others: Vec::new() }
            };
        }
        if has_utf8_lines || (self.has_utf8_bom && foreign.len() == 1 && candidates[0].confidence < SURE) {
            let mut others = survey(&foreign, legacy, &self.priors()).others;
            others.splice(0..0, (candidates[0].confidence >= ESTABLISHED).then_some(legacy));
            return Verdict {
                candidates: with_first(Encoding::UTF_8, candidates),
                basis: Basis::Mixed,
                others,
            };
        }
        let words = || pieces::spread(&foreign).flat_map(|&excerpt| pieces::split(excerpt)).take(32);
        if words().filter(|&piece| utf8::is_convincing_piece(piece, legacy)).count() * 5 >= words().count() {
            return as_damaged();
        }
        // A valid line that is neither UTF-8 nor like the rest is judged on its own later.
        sample.excerpts.retain(|&line| {
            !utf8::is_convincing(line, legacy)
                || utf8::better_reading(line, hints).is_none_or(|better| better == legacy)
        });
        let candidates =
            if has_company { self.rank(&sample.excerpts, Some(3.0 * DAMAGED)) } else { candidates };
        self.legacy(sample, candidates)
    }

    fn legacy(&self, sample: &mut Sample<'a>, mut candidates: Vec<Candidate>) -> Verdict {
        let Some(best) = candidates.first() else {
            return Verdict::certain(self.question.hints.only[0], Basis::Language);
        };
        // One byte that the sample missed may be all that tells two code pages apart.
        let is_open = best.encoding.is_single_byte() && (best.confidence < 0.999 || !best.alike.is_empty());
        if let (true, Reach::Everywhere(progress)) = (is_open && sample.is_partial, self.question.reach)
            && sample.add_unseen(self.question.bytes, self.start, progress)
        {
            let (sound, foreign): (Vec<_>, Vec<_>) =
                sample.excerpts.iter().partition(|&&excerpt| utf8::is_convincing(excerpt, best.encoding));
            candidates = self.rank(&foreign, None);
            if !sound.is_empty() && self.question.hints.allow(Encoding::UTF_8) {
                let others = vec![candidates[0].encoding];
                return Verdict {
                    candidates: with_first(Encoding::UTF_8, candidates),
                    basis: Basis::Mixed,
                    others,
                };
            }
        }
        let main = candidates[0].encoding;
        let Survey { own, mut others, casts_doubt } = survey(&sample.excerpts, main, &self.priors());
        if !others.is_empty() {
            // The words of the other stretches would cast doubt on the main encoding.
            let ranking = self.rank(&own, None);
            if ranking.first().is_some_and(|best| best.confidence >= SURE) {
                if let Some(promoted) = others.iter_mut().find(|other| **other == ranking[0].encoding) {
                    *promoted = main;
                }
                return Verdict { candidates: ranking, basis: Basis::Language, others };
            }
        }
        if casts_doubt || !others.is_empty() {
            candidates[0].confidence = candidates[0].confidence.min(DOUBTFUL);
        }
        self.fall_back_on_declaration(&mut candidates);
        Verdict { candidates, basis: Basis::Language, others: Vec::new() }
    }

    /// Bytes that are like no language, such as a table of characters, do not overrule a declaration that
    /// they are sound in. Nor do they bear it out, so it stays ambiguous.
    fn fall_back_on_declaration(&self, candidates: &mut [Candidate]) {
        let unexplained = 1.0 - candidates.iter().map(|one| one.confidence).sum::<f32>();
        let is_declared = |one: &Candidate| {
            one.faults == 0 && priors::declared(self.declarations).any(|named| named == one.encoding)
        };
        if let Some(place) = candidates.iter().position(is_declared).filter(|_| unexplained > 0.8) {
            candidates[place].confidence += unexplained / 2.0;
            candidates[..=place].rotate_right(1);
        }
    }

    /// Names GBK only if no part of the file needs gb18030.
    fn name_by_whole_file(&self, candidates: &mut [Candidate]) {
        if let Some(best) = candidates.first_mut()
            && best.encoding == Encoding::GBK
            && best.alike.contains(&Encoding::GB18030)
            && sample::has_four_byte_form(self.question.bytes, self.question.reach)
        {
            best.encoding = Encoding::GB18030;
            best.alike.clear();
        }
    }

    fn priors(&self) -> Priors {
        Priors::legacy(self.question.hints, self.declarations)
    }

    fn rank(&self, excerpts: &[Excerpt<'_>], utf8_prior: Option<f32>) -> Vec<Candidate> {
        let priors = self.priors().with(utf8_prior.map(|prior| (Encoding::UTF_8, prior)));
        rank(&pieces::choose(excerpts), &priors, &Context::of(excerpts))
    }

    /// UTF-8 as a certainty, and then the other readings if they are wanted.
    fn utf8_first(&self, excerpts: &[Excerpt<'_>]) -> Vec<Candidate> {
        let opening =
            excerpts.first().filter(|_| self.question.in_full).map(|&first| pieces::first(first, 12));
        let rivals = |opening: &[Piece<'_>]| {
            rank(opening, &self.priors().with([(Encoding::UTF_8, VALID)]), &Context::NONE)
        };
        with_first(Encoding::UTF_8, opening.as_deref().map(rivals).unwrap_or_default())
    }
}

/// Puts an encoding first as a certainty, and keeps the order of the rest.
pub fn with_first(encoding: Encoding, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let place = candidates.iter().position(|candidate| candidate.encoding == encoding);
    let faults = place.map_or(0, |place| candidates.remove(place).faults);
    for candidate in &mut candidates {
        candidate.confidence = 0.0;
    }
    candidates.insert(0, Candidate { encoding, confidence: 1.0, faults, alike: Vec::new() });
    candidates
}
