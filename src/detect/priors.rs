//! What each encoding has in its favour before any byte is read.

use super::{Hints, declarations::Declaration};
use crate::{
    codec::Encoding,
    language::{self, Language, Languages},
};

/// What a declaration is worth, in nats. Templates and servers declare wrongly too often for more.
const DECLARED: f32 = 5.0;
/// What naming a language with `--lang` is worth.
const FAVOURED: f32 = 7.0;

#[derive(Clone)]
pub struct Priors {
    /// The candidates, each with its log-probability.
    pub encodings: Vec<(Encoding, f32)>,
    pub favoured: Languages,
    pub declares_utf8: bool,
}

impl Priors {
    /// The legacy encodings that extend ASCII, or else those that the user allows.
    pub fn new(hints: &Hints, declarations: &[Declaration]) -> Self {
        let usual = language::legacy_encodings().filter(|encoding| encoding.is_ascii_compatible());
        let is_legacy = |encoding: &Encoding| encoding.is_ascii_compatible() && *encoding != Encoding::UTF_8;
        let candidates: Vec<_> = if hints.only.is_empty() {
            usual.collect()
        } else {
            hints.only.iter().copied().filter(is_legacy).collect()
        };
        let prior = |encoding| {
            let widened = |declared| std::iter::successors(declared, |narrow: &Encoding| narrow.wider());
            let is_declared = declarations.iter().any(|declaration| {
                widened(declaration.named.or(declaration.encoding)).any(|declared| declared == encoding)
            });
            let usual = language::encoding_prior(encoding);
            // A declaration of a rare encoding is all the more likely to be meant.
            if is_declared { DECLARED + usual / 8.0 } else { usual }
        };
        let encodings = candidates.into_iter().map(|encoding| (encoding, prior(encoding))).collect();
        let declares_utf8 = declarations.iter().any(|declaration| declaration.named == Some(Encoding::UTF_8));
        Self { encodings, favoured: hints.languages, declares_utf8 }
    }

    #[must_use]
    pub fn with(&self, more: impl IntoIterator<Item = (Encoding, f32)>) -> Self {
        Self { encodings: more.into_iter().chain(self.encodings.iter().copied()).collect(), ..*self }
    }

    /// The same favoured languages, with no candidates.
    #[must_use]
    pub fn emptied(&self) -> Self {
        Self { encodings: Vec::new(), ..*self }
    }

    pub fn of_language(&self, language: Language, encoding: Encoding) -> f32 {
        language.prior_in(encoding) + if self.favoured.contains(language) { FAVOURED } else { 0.0 }
    }
}
