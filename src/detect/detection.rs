//! What is learnt about a file.

use super::{binary::BinaryKind, candidate::Candidate, fitted::FITTED, judge::Learnt, weights::Weights};
use crate::{codec::Encoding, language::Language, readers::declarations::Declaration, span::Offset};

/// A file's encodings, with the reasons.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detection {
    /// The main encoding, which is UTF-8 where any text is. `None` for binary data.
    pub encoding: Option<Encoding>,
    /// The chance that the main encoding gives the right text, from 0 to 1.
    pub confidence: f32,
    /// The language, if one stands out.
    pub language: Option<Language>,
    /// Each distinct reading, the best first.
    pub candidates: Vec<Candidate>,
    /// The bytes cannot decide between readings that differ, or no reading is much like text.
    pub ambiguous: bool,
    /// Why, in whole sentences that are safe to print.
    pub evidence: Vec<String>,
    /// What the file and its HTTP header claim.
    pub declarations: Vec<Declaration>,
    /// The encodings of the other stretches that the sample held.
    pub others: Vec<Encoding>,
    /// The first non-ASCII text in the sample, where the readings can be seen to differ.
    pub first_non_ascii: Option<Offset>,
    /// The format of binary data, if it is a known one.
    pub binary_kind: Option<BinaryKind>,
    pub(super) learnt: Learnt,
    pub(super) weights: &'static Weights,
    pub(super) overruled: Option<Box<Self>>,
}

impl Default for &Weights {
    fn default() -> Self {
        &FITTED
    }
}

impl Detection {
    /// The encoding to show and scan the bytes in: the main one, but UTF-8 for ASCII and for binary data.
    pub fn reading(&self) -> Encoding {
        self.encoding.filter(|&main| main != Encoding::US_ASCII).unwrap_or(Encoding::UTF_8)
    }

    /// What the bytes themselves say, even if the hints named an encoding. `identify` does not ask them then.
    pub fn guessed(&self) -> &Self {
        self.overruled.as_deref().unwrap_or(self)
    }
}
