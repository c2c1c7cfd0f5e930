//! One way to read some bytes, and how sure it is.

use crate::codec::Encoding;

/// An answer less sure than this is ambiguous.
pub const SURE: f32 = 0.9;
/// The most that an answer gets when something that the scores leave out speaks against it.
pub const DOUBTFUL: f32 = 0.85;
/// Only an answer this sure counts as one of a file's encodings, lest a guess confirm itself.
pub const ESTABLISHED: f32 = 0.99;
/// More evidence is not sought for an answer this sure.
pub const SETTLED: f32 = 0.999;
/// No ranking gives 100%, which is kept for what a BOM or validity settles.
pub const ALL_BUT_CERTAIN: f32 = 0.999_99;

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

/// The chance that no candidate is right.
pub fn unexplained(candidates: &[Candidate]) -> f32 {
    1.0 - candidates.iter().map(|candidate| candidate.confidence).sum::<f32>()
}

/// Adds to the confidence in one encoding, and puts the candidates in order again.
pub fn credit(candidates: &mut [Candidate], encoding: Encoding, share: f32) {
    for candidate in candidates.iter_mut().filter(|candidate| candidate.encoding == encoding) {
        candidate.confidence += share;
    }
    candidates.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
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
