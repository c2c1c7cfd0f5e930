//! Ranked encodings, declarations and segments.
//!
//! A verdict rests on a bounded sample, drawn from where the non-ASCII bytes are. [`stretches`] then
//! reads every byte, and finds the stretches that the verdict does not fit.

mod binary;
mod cut;
mod evidence;
mod judge;
mod lines;
mod narrow;
mod pieces;
mod priors;
mod prose;
mod rank;
mod sample;
mod stretches;
mod survey;
mod unlike_ascii;
mod utf8;
mod verdict;
mod wide;

pub use lines::{LineVerdict, lines};
pub use stretches::{Stretch, as_plain_utf8, stretches};

use crate::readers::declarations::Declaration;
use crate::{
    codec::Encoding,
    language::{Language, Languages},
    progress::Progress,
};
use sample::Reach;
use verdict::Question;

/// An answer less sure than this is ambiguous.
pub const SURE: f32 = 0.9;
/// The most that an answer gets when something that the scores leave out speaks against it.
const DOUBTFUL: f32 = 0.85;

/// An encoding gets a head start on other lines only from an answer this sure, lest a guess confirm itself.
const ESTABLISHED: f32 = 0.99;

/// What the user knows that the bytes do not say.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Overrides the verdict.
    pub encoding: Option<Encoding>,
    /// Languages to favour.
    pub languages: Languages,
    /// The only candidates, unless empty.
    pub only: Vec<Encoding>,
    /// The HTTP `Content-Type` header.
    pub content_type: Option<String>,
}

impl Hints {
    fn allow(&self, encoding: Encoding) -> bool {
        self.only.is_empty() || self.only.contains(&encoding)
    }
}

/// One way to read the bytes.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Candidate {
    /// The likeliest of the encodings that give this text.
    pub encoding: Encoding,
    /// The chance that this text is the right one, from 0 to 1.
    pub confidence: f32,
    /// How many faults it has in the words that were compared.
    pub faults: usize,
    /// The other encodings that give the same text, the likeliest first.
    pub alike: Vec<Encoding>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detection {
    /// The main encoding, which is UTF-8 where any text is. `None` for binary data.
    pub encoding: Option<Encoding>,
    pub confidence: f32,
    pub language: Option<Language>,
    /// Each distinct reading, the best first.
    pub candidates: Vec<Candidate>,
    /// The bytes cannot decide between readings that differ, or no reading is much like text.
    pub ambiguous: bool,
    /// Why, in whole sentences that are safe to print.
    pub evidence: Vec<String>,
    pub declarations: Vec<Declaration>,
    /// The encodings of the other stretches that the sample held.
    pub others: Vec<Encoding>,
    /// The first non-ASCII text in the sample, where the readings can be seen to differ.
    pub first_non_ascii: Option<crate::span::Offset>,
    /// What a character that was cut short would start with.
    pub leads: cut::Leads,
}

impl Detection {
    /// The encoding to show and scan the bytes in: the main one, but UTF-8 for ASCII and for binary data.
    pub fn reading(&self) -> Encoding {
        self.encoding.filter(|&main| main != Encoding::US_ASCII).unwrap_or(Encoding::UTF_8)
    }
}

/// A confidence as people read it. Only a certainty is 100%.
pub fn percent(confidence: f32) -> String {
    match confidence {
        1.0.. => "100%".into(),
        0.995.. => ">99%".into(),
        0.005.. => format!("{:.0}%", confidence * 100.0),
        _ => "<1%".into(),
    }
}

/// Detects from a few places in the file, at a cost that does not grow with its size.
pub fn glance(bytes: &[u8], hints: &Hints) -> Detection {
    Question { bytes, hints, reach: Reach::Glance, in_full: true }.answer()
}

/// Detects from non-ASCII bytes wherever they are.
pub fn detect(bytes: &[u8], hints: &Hints, progress: &Progress) -> Detection {
    Question { bytes, hints, reach: Reach::Everywhere(progress), in_full: true }.answer()
}

/// The verdict of [`detect`] without the evidence, and without the language and the runners-up where
/// the bytes leave no doubt. Sound UTF-8 then costs no more than validating it.
pub fn identify(bytes: &[u8], hints: &Hints, progress: &Progress) -> Detection {
    Question { bytes, hints, reach: Reach::Everywhere(progress), in_full: false }.answer()
}
