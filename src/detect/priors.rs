//! What each encoding has in its favour before any byte is read.

use super::Hints;
use crate::readers::declarations::Declaration;
use crate::{
    codec::Encoding,
    language::{self, Language, Languages},
};

/// What a declaration is worth, in nats. Templates and servers declare wrongly too often for more.
const DECLARED: f32 = 8.0;
/// What naming a language with `--lang` is worth.
const FAVOURED: f32 = 7.0;
/// What being the language of the rest of the file is worth to a stray line.
const COMPANY: f32 = 4.0;
const UNKNOWN: f32 = -14.0;

/// Log-probabilities in nats, where a common legacy encoding has about 0.
#[derive(Clone)]
pub struct Priors {
    /// The candidates.
    pub encodings: Vec<(Encoding, f32)>,
    /// That none of them is right: the bytes are in an encoding that we lack, or are no text.
    pub unknown: f32,
    pub favoured: Languages,
    pub company: Option<Language>,
}

impl Priors {
    /// No candidates yet.
    pub fn none(hints: &Hints) -> Self {
        Self { encodings: Vec::new(), unknown: UNKNOWN, favoured: hints.languages, company: None }
    }

    /// The legacy encodings that extend ASCII, or else those of them that the user allows.
    pub fn legacy(hints: &Hints, declarations: &[Declaration]) -> Self {
        let usual = language::legacy_encodings().filter(|_| hints.only.is_empty());
        let candidates = usual.chain(hints.only.iter().copied()).filter(|&encoding| is_legacy(encoding));
        let declared: Vec<_> = declared(declarations).collect();
        let prior = |encoding| match language::encoding_prior(encoding) {
            // A declaration of a rare encoding is all the more likely to be meant.
            usual if declared.contains(&encoding) => DECLARED + usual / 8.0,
            usual => usual,
        };
        Self::none(hints).among(candidates.map(|encoding| (encoding, prior(encoding))))
    }

    /// The same, with more candidates.
    pub fn with(&self, more: impl IntoIterator<Item = (Encoding, f32)>) -> Self {
        self.among(more.into_iter().chain(self.encodings.iter().copied()))
    }

    /// The same, with other candidates.
    pub fn among(&self, encodings: impl IntoIterator<Item = (Encoding, f32)>) -> Self {
        Self { encodings: encodings.into_iter().collect(), ..*self }
    }

    pub fn favour(&self, language: Language) -> f32 {
        if self.favoured.contains(language) {
            FAVOURED
        } else if self.company == Some(language) {
            COMPANY
        } else {
            0.0
        }
    }
}

/// The encodings that the first few declarations name, and the wider ones that are often meant by those names.
pub fn declared(declarations: &[Declaration]) -> impl Iterator<Item = Encoding> {
    let named = declarations.iter().take(8).map(|one| one.named.or(one.encoding));
    named.flat_map(|named| std::iter::successors(named, |narrow| narrow.wider()))
}

/// Whether an encoding extends ASCII and is not UTF-8.
pub fn is_legacy(encoding: Encoding) -> bool {
    encoding.is_ascii_compatible() && encoding != Encoding::UTF_8
}
