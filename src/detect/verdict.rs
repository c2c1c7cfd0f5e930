//! The order in which the questions are asked: a BOM, then UTF-16, UTF-32 and EBCDIC, then binary data,
//! then narrow text.

use super::{
    Candidate, Detection, Hints, SURE,
    binary::{self, Nature, Sign},
    declarations, evidence,
    narrow::{Narrow, with_first},
    pieces::{Context, Piece},
    priors::Priors,
    prose,
    rank::rank,
    sample::{Reach, Sample},
    wide::{self, Texture},
};
use crate::{codec::Encoding, language::encoding_prior};

/// The encodings in which ASCII is not itself, with the priors of the Unicode forms when they have no BOM.
const UNLIKE_ASCII: [(Encoding, Option<f32>); 6] = [
    (Encoding::UTF_16LE, Some(-9.0)),
    (Encoding::UTF_16BE, Some(-10.0)),
    (Encoding::UTF_32LE, Some(-10.0)),
    (Encoding::UTF_32BE, Some(-10.0)),
    (Encoding::named("IBM037"), None),
    (Encoding::named("IBM500"), None),
];
/// How much of the file's start is looked at for them, and how much of that is scored every way.
const OPENING: usize = 1024;
const SCORED: usize = 96;

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub bytes: &'a [u8],
    pub hints: &'a Hints,
    pub reach: Reach<'a>,
    /// Whether the language, the evidence and every runner-up are wanted.
    pub in_full: bool,
}

/// What settled a verdict.
#[derive(Clone, Copy)]
pub enum Basis {
    Named,
    Bom,
    /// It reads as text in an encoding that does not extend ASCII.
    UnlikeAscii,
    Binary(Sign),
    Ascii,
    Shifts,
    Valid,
    /// Valid UTF-8 that reads far better another way.
    ValidByChance,
    Damaged,
    /// UTF-8 with lines in a legacy encoding.
    Mixed,
    Language,
}

pub struct Verdict {
    /// Empty for binary data.
    pub candidates: Vec<Candidate>,
    pub basis: Basis,
    pub others: Vec<Encoding>,
}

impl Verdict {
    pub fn certain(encoding: Encoding, basis: Basis) -> Self {
        Self { candidates: with_first(encoding, Vec::new()), basis, others: Vec::new() }
    }
}

impl<'a> Question<'a> {
    pub fn answer(self) -> Detection {
        let declarations = declarations::read(self.bytes, self.hints.content_type.as_deref());
        let mut sample = Sample::default();
        let verdict = match self.hints.encoding {
            Some(named) if self.in_full => {
                let guessed = self.guess(Priors::new(self.hints, &declarations), &mut sample);
                Verdict {
                    candidates: with_first(named, guessed.candidates),
                    ..Verdict::certain(named, Basis::Named)
                }
            }
            Some(named) => Verdict::certain(named, Basis::Named),
            None => self.guess(Priors::new(self.hints, &declarations), &mut sample),
        };

        let best = verdict.candidates.first();
        let confidence = best.map_or(1.0, |best| best.confidence);
        let mut detection = Detection {
            encoding: best.map(|best| best.encoding),
            confidence,
            ambiguous: confidence < SURE || matches!(verdict.basis, Basis::ValidByChance),
            candidates: verdict.candidates,
            declarations,
            others: verdict.others,
            first_non_ascii: sample
                .excerpts
                .first()
                .map(|first| first.first_non_ascii())
                .or(sample.first_shift),
            ..Detection::default()
        };
        if self.in_full {
            detection.language = detection.encoding.and_then(|main| prose::language(self, &sample, main));
            detection.evidence = evidence::explain(self.bytes, &sample, verdict.basis, &detection);
        }
        detection
    }

    fn guess(self, priors: Priors, sample: &mut Sample<'a>) -> Verdict {
        let bom = Encoding::for_bom(self.bytes).filter(|&encoding| self.hints.allow(encoding));
        let mut start = bom.map_or(0, |encoding| encoding.bom_len(self.bytes));
        let body = &self.bytes[start..];
        match bom {
            Some(Encoding::UTF_8) => {}
            Some(wide) if wide.code_unit_len() == 2 && wide::starts_narrow(body, wide) => {}
            Some(wide) if wide.code_unit_len() > 1 && Texture::of(body, wide).is_noise() => start = 0,
            Some(encoding) => return Verdict::certain(encoding, Basis::Bom),
            None => {
                if let Some(candidates) = self.unlike_ascii(&priors) {
                    return Verdict { candidates, basis: Basis::UnlikeAscii, others: Vec::new() };
                }
            }
        }
        let appended = match binary::nature(&self.bytes[start..]) {
            Nature::Narrow { appended } => appended,
            Nature::Binary(sign) => {
                return Verdict { candidates: Vec::new(), basis: Basis::Binary(sign), others: Vec::new() };
            }
        };

        *sample = Sample::draw(self.bytes, start, self.reach);
        sample.is_partial |= appended.is_some();
        let narrow = Narrow { question: self, priors, start, has_utf8_bom: bom == Some(Encoding::UTF_8) };
        let mut verdict = narrow.judge(sample);
        let of_bom = bom.filter(|&bom| start > 0 && bom != verdict.candidates[0].encoding);
        verdict.others.extend(appended.or(of_bom));
        verdict
    }

    /// The ranking, if the file starts as text in an encoding that does not extend ASCII.
    fn unlike_ascii(self, priors: &Priors) -> Option<Vec<Candidate>> {
        let opening = &self.bytes[..self.bytes.len().min(OPENING)];
        let is_utf8 =
            !matches!(simdutf8::compat::from_utf8(opening), Err(error) if error.error_len().is_some());
        // UTF-16 in most alphabets has no byte above 7F, but every other byte is a control.
        let is_plain =
            !opening.iter().fold(false, |any, &byte| any | matches!(byte, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F));
        if is_utf8 && is_plain && self.hints.only.is_empty() {
            return None;
        }
        let count = |byte| memchr::memchr_iter(byte, opening).count();
        let fits = |encoding: Encoding| match encoding.code_unit_len() {
            // EBCDIC's space is ASCII's @.
            1 => !is_utf8 && count(b'@') >= count(b' '),
            2 => !wide::starts_narrow(self.bytes, encoding),
            _ => !is_plain,
        };
        let contenders = UNLIKE_ASCII
            .into_iter()
            .filter(|&(encoding, _)| self.hints.allow(encoding) && fits(encoding))
            .filter(|&(encoding, _)| Texture::of(opening, encoding).may_be_text())
            .map(|(encoding, prior)| (encoding, prior.unwrap_or_else(|| encoding_prior(encoding))));
        let contenders = priors.emptied().with(contenders);
        if contenders.encodings.is_empty() {
            return None;
        }

        let first = |len: usize| {
            [Piece { bytes: &opening[..len.min(opening.len())], is_cut: len < self.bytes.len() }]
        };
        let rivals = priors.with(self.hints.allow(Encoding::UTF_8).then_some((Encoding::UTF_8, 0.0)));
        let mut ranking =
            rank(&first(SCORED), &rivals.with(contenders.encodings.iter().copied()), &Context::NONE);
        let best = ranking[0].encoding;
        if best.is_ascii_compatible() || ranking[0].alike.iter().any(|alike| alike.is_ascii_compatible()) {
            return None;
        }
        if best.is_single_byte() {
            // The EBCDIC pages differ only in a few signs, which may come later.
            let share: f32 = ranking
                .iter()
                .filter(|one| !one.encoding.is_ascii_compatible())
                .map(|one| one.confidence)
                .sum();
            let mut pages = rank(&first(OPENING), &contenders, &Context::NONE);
            let sum: f32 = pages.iter().map(|page| page.confidence).sum();
            for page in &mut pages {
                page.confidence *= share / sum.max(1e-6);
            }
            ranking.retain(|one| one.encoding.is_ascii_compatible());
            ranking.splice(0..0, pages);
            return (share > 0.5).then_some(ranking);
        }
        // NULs in step with the units are proof enough for a script that has no model.
        if count(0) >= 4
            && Texture::of(opening, best).is_clean()
            && ranking[1..].iter().all(|other| other.confidence < 0.01)
        {
            return Some(with_first(best, ranking));
        }
        (ranking[0].confidence > 0.5).then_some(ranking)
    }
}
