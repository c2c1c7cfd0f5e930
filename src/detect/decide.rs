//! The order of the questions: a BOM, then UTF-16, UTF-32 and EBCDIC, then binary data, then narrow text.

use super::{
    binary::{self, BinaryKind, Nature},
    candidate::{SURE, with_first},
    detection::Detection,
    evidence, file_language,
    fitted::FITTED,
    hints::Hints,
    mixture, narrow,
    priors::{Priors, is_legacy},
    sample::{Reach, Sample},
    verdict::{Basis, Question, Verdict},
    weights::Weights,
    wide::{self, Texture},
    wide_or_ebcdic,
};
use crate::{codec::Encoding, progress::Progress, readers::declarations};

/// Detects from a few places in the file, at a cost that does not grow with its size.
pub fn glance(bytes: &[u8], hints: &Hints) -> Detection {
    answer(bytes, hints, Reach::Glance, true, &FITTED)
}

/// Detects from non-ASCII bytes wherever they are.
pub fn detect(bytes: &[u8], hints: &Hints, progress: &Progress) -> Detection {
    answer(bytes, hints, Reach::Everywhere(progress), true, &FITTED)
}

/// The answer of [`detect`] without the evidence, and without the language and the runners-up where
/// the bytes leave no doubt. Sound UTF-8 then costs no more than validating it.
pub fn identify(bytes: &[u8], hints: &Hints, progress: &Progress) -> Detection {
    answer(bytes, hints, Reach::Everywhere(progress), false, &FITTED)
}

/// [`identify`] with other weights.
pub fn identify_with(bytes: &[u8], weights: &'static Weights) -> Detection {
    answer(bytes, &Hints::default(), Reach::Everywhere(&Progress::default()), false, weights)
}

fn answer(
    bytes: &[u8],
    hints: &Hints,
    reach: Reach<'_>,
    in_full: bool,
    weights: &'static Weights,
) -> Detection {
    let declarations = declarations::read(bytes, hints.declares_by, hints.content_type.as_deref());
    let question =
        Question { bytes, priors: Priors::of(hints, &declarations, weights), declarations, reach, in_full };
    let mut sample = Sample::empty(bytes);
    let guessed = (in_full || hints.encoding.is_none()).then(|| {
        let verdict = question.guess(&mut sample);
        question.conclude(&sample, verdict)
    });
    let Some(named) = hints.encoding else { return guessed.unwrap_or_default() };
    let runners_up = guessed.as_ref().map(|guessed| guessed.candidates.clone()).unwrap_or_default();
    let verdict = Verdict::new(with_first(named, runners_up), Basis::Named);
    Detection { overruled: guessed.map(Box::new), ..question.conclude(&sample, verdict) }
}

impl<'a> Question<'a> {
    fn guess(&self, sample: &mut Sample<'a>) -> Verdict {
        let bom = Encoding::for_bom(self.bytes).filter(|&encoding| self.priors.has(encoding));
        let mut start = bom.map_or(0, |encoding| encoding.bom_len(self.bytes));
        let body = &self.bytes[start..];
        match bom {
            Some(Encoding::UTF_8) => {}
            Some(wide) if wide.code_unit_len() == 2 && wide::starts_narrow(body, wide) => {}
            Some(wide) if wide.code_unit_len() > 1 && Texture::of(body, wide).is_noise() => start = 0,
            Some(encoding) => return Verdict::certain(encoding, Basis::Bom),
            None => {
                if let Some(candidates) = wide_or_ebcdic::ranking(self.bytes, &self.priors, self.reach) {
                    return Verdict::new(candidates, Basis::WideOrEbcdic);
                }
            }
        }
        let appended = match binary::nature(&self.bytes[start..]) {
            Nature::Narrow { appended } => appended,
            Nature::Binary(sign) => return Verdict::new(Vec::new(), Basis::Binary(sign)),
        };
        if !self.in_full && self.priors.has(Encoding::UTF_8) && narrow::is_plainly_utf8(self.bytes) {
            return Verdict::certain(Encoding::UTF_8, Basis::Valid);
        }
        *sample = Sample::draw(self.bytes, start, self.reach);
        if appended.is_some() {
            sample.drop_near_nuls();
        }
        let mut verdict = self.judge_narrow(sample);
        let of_bom = bom.filter(|&bom| start > 0 && bom != verdict.candidates[0].encoding);
        verdict.others.extend(appended.filter(|&wide| self.priors.has(wide)).or(of_bom));
        verdict
    }

    fn conclude(&self, sample: &Sample<'_>, Verdict { candidates, mut basis, others }: Verdict) -> Detection {
        let confidence = candidates.first().map_or(1.0, |best| best.confidence);
        let mut detection = Detection {
            encoding: candidates.first().map(|best| best.encoding),
            confidence,
            ambiguous: confidence < SURE,
            binary_kind: candidates.is_empty().then(|| BinaryKind::of(self.bytes)).flatten(),
            candidates,
            declarations: self.declarations.clone(),
            others,
            first_non_ascii: sample.first_non_ascii(),
            weights: self.priors.weights,
            ..Detection::default()
        };
        // The language helps to place the other stretches of a file that has some, or that was not all sampled.
        let may_be_mixed = sample.is_partial
            || !detection.others.is_empty()
            || !matches!(basis, Basis::Ascii | Basis::Valid | Basis::Bom | Basis::Named);
        if self.in_full || may_be_mixed {
            detection.language =
                detection.encoding.and_then(|main| file_language::of(sample, main, &self.priors));
        }
        if may_be_mixed && detection.encoding == Some(Encoding::UTF_8) {
            let priors = Priors { file_language: detection.language, ..self.priors.clone() };
            detection.learnt = mixture::learn(&sample.lines, &priors, &mut detection.others);
            if basis == Basis::Damaged && detection.others.iter().any(|&other| is_legacy(other)) {
                basis = Basis::Mixed;
            }
        }
        if self.in_full {
            detection.evidence = evidence::explain(sample, basis, &detection);
        }
        detection
    }
}
