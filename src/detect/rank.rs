//! Scoring the same pieces under every candidate, and turning the scores into confidences.

use super::{
    Candidate,
    pieces::{Context, Piece},
    priors::Priors,
};
use crate::{
    codec::Encoding,
    language::{Languages, Tally},
};

/// A reading that falls this many nats behind the best is scored no further.
const BEAM: f32 = 50.0;
/// No reading is dropped on fewer bytes than this, and a lone survivor is scored on no more than the next.
const FIRST_CUT: usize = 24;
const ENOUGH: usize = 160;
/// The model takes letters for more independent than they are, so raw odds run too high.
const TEMPERATURE: f32 = 1.2;

/// Statistics prove nothing.
const ALL_BUT_CERTAIN: f32 = 0.999_99;

/// The rival to every reading: text in an encoding that we lack, or no text. Its costs are in nats.
const UNKNOWN_PIECE: f32 = 5.0;
const UNKNOWN_ASCII_BYTE: f32 = 3.6;
const UNKNOWN_OTHER_BYTE: f32 = 5.6;

/// The encodings that give one text.
struct Reading {
    fingerprint: u64,
    encodings: Vec<(Encoding, f32)>,
    faults: usize,
    tally: Tally,
    /// The log-probability, at the last point where it was scored.
    score: f32,
    /// How far it is behind the best, scaled up to all the pieces if it was dropped early.
    deficit: f32,
    is_dropped: bool,
}

/// The distinct readings of the pieces, the best first. The confidences fall short of 1 by the chance that
/// none is right.
pub fn rank(pieces: &[Piece<'_>], priors: &Priors, context: &Context) -> Vec<Candidate> {
    let mut readings = group(pieces, priors);
    let total: usize = pieces.iter().map(|piece| piece.bytes.len()).sum();
    let (mut scored, mut next_cut) = (0, FIRST_CUT);
    let mut unknown = priors.unknown;
    let mut best = f32::MIN;
    for &piece in pieces {
        for reading in readings.iter_mut().filter(|reading| !reading.is_dropped) {
            reading.tally.add(piece.chars(reading.encodings[0].0));
        }
        scored += piece.bytes.len();
        unknown -= unknown_cost(piece);
        if scored >= next_cut || scored == total {
            next_cut = scored + scored / 2;
            best = cut(&mut readings, priors, context, total as f32 / scored as f32);
            if scored >= ENOUGH && readings.iter().filter(|reading| !reading.is_dropped).count() == 1 {
                break;
            }
        }
    }

    readings.sort_by(|a, b| a.deficit.total_cmp(&b.deficit));
    let odds = |deficit: f32| (-deficit.max(-60.0) / TEMPERATURE).exp();
    let sum = odds(best - unknown) + readings.iter().map(|reading| odds(reading.deficit)).sum::<f32>();
    let candidate = |mut reading: Reading| {
        if reading.encodings.len() > 1 {
            for index in 0..reading.encodings.len() {
                reading.encodings[index].1 = log_sum(reading.chances(index, priors, context));
            }
            reading.encodings.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        Candidate {
            encoding: reading.encodings[0].0,
            confidence: (odds(reading.deficit) / sum).min(ALL_BUT_CERTAIN),
            faults: reading.faults,
            alike: reading.encodings[1..].iter().map(|&(encoding, _)| encoding).collect(),
        }
    };
    readings.into_iter().map(candidate).collect()
}

/// Brings the scores up to date, drops the readings that are far behind, and returns the best score.
fn cut(readings: &mut [Reading], priors: &Priors, context: &Context, scale: f32) -> f32 {
    let mut best = f32::MIN;
    for reading in readings.iter_mut().filter(|reading| !reading.is_dropped) {
        let chances = (0..reading.encodings.len()).flat_map(|index| reading.chances(index, priors, context));
        reading.score = log_sum(chances);
        best = best.max(reading.score);
    }
    for reading in readings.iter_mut().filter(|reading| !reading.is_dropped) {
        reading.deficit = best - reading.score;
        if reading.deficit > BEAM {
            reading.is_dropped = true;
            reading.deficit *= scale;
        }
    }
    best
}

impl Reading {
    /// The log-probability of the text in one of its encodings, for each language of that encoding.
    fn chances(&self, index: usize, priors: &Priors, context: &Context) -> impl Iterator<Item = f32> {
        let (encoding, prior) = self.encodings[index];
        Languages::of(encoding).iter().map(move |language| {
            prior
                + language.prior_in(encoding)
                + priors.favour(language)
                + context.log_odds(language)
                + self.tally.log_prob(language)
        })
    }
}

/// Gathers the candidates that give the same text, so that each text is scored once.
fn group(pieces: &[Piece<'_>], priors: &Priors) -> Vec<Reading> {
    let mut counts = [0_u16; 256];
    let mut values = Vec::new();
    for &byte in pieces.iter().flat_map(|piece| piece.bytes).filter(|byte| !byte.is_ascii()) {
        values.extend((counts[usize::from(byte)] == 0).then_some(byte));
        counts[usize::from(byte)] += 1;
    }

    let mut readings: Vec<Reading> = Vec::with_capacity(priors.encodings.len());
    for &(encoding, prior) in &priors.encodings {
        let (mut fingerprint, mut faults) = (0_u64, 0);
        let mut add = |c: Option<char>, count: usize| {
            fingerprint =
                (fingerprint.rotate_left(23) ^ c.map_or(1, u64::from)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            faults += if c.is_none() { count } else { 0 };
        };
        if encoding.is_single_byte() && encoding.is_ascii_compatible() {
            for (unit, &byte) in encoding.units(&values).zip(&values) {
                add(unit.char(), counts[usize::from(byte)].into());
            }
        } else {
            for unit in pieces.iter().flat_map(|piece| piece.units(encoding)) {
                add(unit.char(), 1);
            }
        }
        if let Some(same) = readings.iter_mut().find(|reading| reading.fingerprint == fingerprint) {
            same.encodings.push((encoding, prior));
            same.tally.widen(Languages::of(encoding));
        } else {
            let languages = Languages::of(encoding);
            let tally = if languages == Languages::ALL { Tally::generous() } else { Tally::new(languages) };
            let encodings = vec![(encoding, prior)];
            readings.push(Reading {
                fingerprint,
                encodings,
                faults,
                tally,
                score: 0.0,
                deficit: 0.0,
                is_dropped: false,
            });
        }
    }
    readings
}

fn unknown_cost(piece: Piece<'_>) -> f32 {
    let ascii = piece.bytes.iter().filter(|byte| byte.is_ascii_graphic()).count();
    UNKNOWN_PIECE
        + UNKNOWN_ASCII_BYTE * ascii as f32
        + UNKNOWN_OTHER_BYTE * (piece.bytes.len() - ascii) as f32
}

/// The log of the sum of probabilities that are given as logs.
fn log_sum(logs: impl Iterator<Item = f32>) -> f32 {
    const NEGLIGIBLE: f32 = 6.0;
    let (mut top, mut sum) = (f32::MIN, 0.0);
    for log in logs {
        if log > top + NEGLIGIBLE {
            (top, sum) = (log, 1.0);
        } else if log > top - NEGLIGIBLE {
            sum += (log - top).exp();
        }
    }
    top + sum.ln()
}
