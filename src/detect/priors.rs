//! The candidates, and what each has in its favour before any byte is read.

use super::{hints::Hints, weights::Weights};
use crate::{
    codec::Encoding,
    language::{self, Language, Languages},
    readers::declarations::Declaration,
};

/// What a declaration is worth, in nats. Templates and servers declare wrongly too often for more.
const DECLARED: f32 = 8.0;
/// What naming a language with `--lang` is worth.
const FAVOURED: f32 = 7.0;

/// Log-probabilities in nats, where a common legacy encoding has about 0.
#[derive(Clone)]
pub struct Priors {
    pub encodings: Vec<(Encoding, f32)>,
    /// That none of them is right: the bytes are in an encoding that we lack, or are no text.
    pub unknown: f32,
    /// The user chose the candidates.
    pub is_chosen: bool,
    pub favoured: Languages,
    pub usual_languages: Languages,
    /// When one line is judged, the language of the rest of the file.
    pub file_language: Option<Language>,
    pub weights: &'static Weights,
}

impl Priors {
    /// Every encoding that may be named. Each later list is drawn from this one, so `--only` binds them all.
    pub fn of(hints: &Hints, declarations: &[Declaration], weights: &'static Weights) -> Self {
        let wide = [Encoding::UTF_16LE, Encoding::UTF_16BE, Encoding::UTF_32LE, Encoding::UTF_32BE];
        let unicode = [Encoding::US_ASCII, Encoding::UTF_8, Encoding::UTF_7].into_iter().chain(wide);
        let is_chosen = !hints.only.is_empty();
        let usual = unicode.chain(language::legacy_encodings()).filter(|_| !is_chosen);
        let declared: Vec<_> = declared(declarations).collect();
        let prior = |encoding: Encoding| match language::encoding_prior(encoding) {
            _ if encoding == Encoding::UTF_16LE => weights.utf16le,
            _ if encoding.code_unit_len() > 1 => weights.other_wide,
            // A declaration of a rare encoding is all the more likely to be meant.
            usual if declared.contains(&encoding) && (is_legacy(encoding) || encoding.has_shifts()) => {
                DECLARED + usual / 8.0
            }
            usual => usual,
        };
        let prior = |encoding| match hints.usual_encodings.iter().find(|usual| usual.0 == encoding) {
            // The temperature is for the model's odds, so these are made to come through it whole.
            Some((_, odds)) => prior(encoding) + weights.temperature * (odds / prior(encoding).exp()).ln_1p(),
            None => prior(encoding),
        };
        Self {
            encodings: usual.chain(hints.only.iter().copied()).map(|one| (one, prior(one))).collect(),
            // `--only utf-8,cp1251` says that what is not UTF-8 is cp1251, however it reads.
            unknown: if hints.only.contains(&Encoding::UTF_8) { f32::MIN } else { weights.unknown },
            is_chosen,
            favoured: hints.languages,
            usual_languages: hints.usual_languages,
            file_language: None,
            weights,
        }
    }

    pub fn has(&self, encoding: Encoding) -> bool {
        self.encodings.iter().any(|&(one, _)| one == encoding)
    }

    /// Whether the files around this one, or a declaration, speak for an encoding.
    pub fn is_usual(&self, encoding: Encoding) -> bool {
        self.encodings.iter().any(|&(one, prior)| one == encoding && prior > DECLARED / 2.0)
    }

    /// The log of a candidate's share of all legacy files: its `prior`, with that of its commonest language.
    pub fn share(&self, encoding: Encoding, prior: f32) -> f32 {
        let (usual, hinted) = (Languages::of(encoding), self.favoured | self.usual_languages);
        let is_expected = self.is_chosen || !(usual & hinted).is_empty();
        if is_expected { 0.0 } else { prior + language::commonest_language_prior(encoding) }
    }

    /// The candidates to which `prior` gives a new prior, given their old one.
    pub fn select(&self, prior: impl Fn(Encoding, f32) -> Option<f32>) -> Self {
        let encodings = self.encodings.iter().filter_map(|&(one, old)| Some((one, prior(one, old)?)));
        Self { encodings: encodings.collect(), ..*self }
    }

    /// The legacy candidates that extend ASCII, and UTF-8 if it is given a prior.
    pub fn narrow(&self, utf8: Option<f32>) -> Self {
        self.select(|one, prior| if one == Encoding::UTF_8 { utf8 } else { is_legacy(one).then_some(prior) })
    }

    pub fn favour(&self, language: Language) -> f32 {
        if self.favoured.contains(language) {
            FAVOURED
        } else if self.file_language == Some(language) || self.usual_languages.contains(language) {
            self.weights.file_language
        } else {
            0.0
        }
    }
}

/// The encodings that the first few declarations name, and the wider ones that are often meant by those names.
pub fn declared(declarations: &[Declaration]) -> impl Iterator<Item = Encoding> {
    declarations.iter().take(8).filter_map(|one| one.named.or(one.encoding)).flat_map(and_wider)
}

pub fn and_wider(encoding: Encoding) -> impl Iterator<Item = Encoding> {
    std::iter::successors(Some(encoding), |narrow| narrow.wider())
}

/// Whether an encoding extends ASCII and is not UTF-8.
pub fn is_legacy(encoding: Encoding) -> bool {
    encoding.is_ascii_compatible() && encoding != Encoding::UTF_8 && encoding != Encoding::US_ASCII
}
