//! The order in which the questions are asked: a BOM, then UTF-16, UTF-32 and EBCDIC, then binary data,
//! then narrow text.

use super::{
    Candidate, Detection, Hints, SURE,
    binary::{self, Nature, Sign},
    cut::Leads,
    evidence,
    narrow::{Narrow, is_plainly_utf8, with_first},
    priors::Priors,
    prose,
    sample::{Reach, Sample},
    unlike_ascii,
    wide::{self, Texture},
};
use crate::readers::declarations::{self, Declaration};
use crate::{codec::Encoding, span::Offset};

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
                let guessed = self.guess(&declarations, &mut sample);
                Verdict {
                    candidates: with_first(named, guessed.candidates),
                    ..Verdict::certain(named, Basis::Named)
                }
            }
            Some(named) => Verdict::certain(named, Basis::Named),
            None => self.guess(&declarations, &mut sample),
        };

        let best = verdict.candidates.first();
        let confidence = best.map_or(1.0, |best| best.confidence);
        let mut detection = Detection {
            encoding: best.map(|best| best.encoding),
            confidence,
            ambiguous: match verdict.basis {
                Basis::Valid => false,
                Basis::ValidByChance => true,
                _ => confidence < SURE,
            },
            candidates: verdict.candidates,
            declarations,
            others: verdict.others,
            first_non_ascii: sample
                .excerpts
                .first()
                .map(|first| first.first_non_ascii())
                .or(sample.first_shift)
                .map(Offset),
            ..Detection::default()
        };
        // The language helps to place the stray lines of a file that has some, or that was not all sampled.
        let may_be_mixed = sample.is_partial
            || !matches!(verdict.basis, Basis::Ascii | Basis::Valid | Basis::Bom | Basis::Named);
        if self.in_full || may_be_mixed {
            detection.language = detection.encoding.and_then(|main| prose::language(self, &sample, main));
        }
        if may_be_mixed && detection.encoding == Some(Encoding::UTF_8) {
            detection.leads = Leads::of(&sample.excerpts);
        }
        if self.in_full {
            detection.evidence = evidence::explain(self.bytes, &sample, verdict.basis, &detection);
        }
        detection
    }

    fn guess(self, declarations: &[Declaration], sample: &mut Sample<'a>) -> Verdict {
        let bom = Encoding::for_bom(self.bytes).filter(|&encoding| self.hints.allow(encoding));
        let mut start = bom.map_or(0, |encoding| encoding.bom_len(self.bytes));
        let body = &self.bytes[start..];
        match bom {
            Some(Encoding::UTF_8) => {}
            Some(wide) if wide.code_unit_len() == 2 && wide::starts_narrow(body, wide) => {}
            Some(wide) if wide.code_unit_len() > 1 && Texture::of(body, wide).is_noise() => start = 0,
            Some(encoding) => return Verdict::certain(encoding, Basis::Bom),
            None => {
                let narrow = || Priors::legacy(self.hints, declarations);
                if let Some(candidates) = unlike_ascii::ranking(self.bytes, self.hints, narrow) {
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

        if !self.in_full && self.hints.allow(Encoding::UTF_8) && is_plainly_utf8(self.bytes) {
            return Verdict::certain(Encoding::UTF_8, Basis::Valid);
        }
        *sample = Sample::draw(self.bytes, start, self.reach);
        if appended.is_some() {
            sample.drop_near_nuls(self.bytes);
        }
        let narrow =
            Narrow { question: self, declarations, start, has_utf8_bom: bom == Some(Encoding::UTF_8) };
        let mut verdict = narrow.judge(sample);
        let of_bom = bom.filter(|&bom| start > 0 && bom != verdict.candidates[0].encoding);
        verdict.others.extend(appended.or(of_bom));
        verdict
    }
}
