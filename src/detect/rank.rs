//! Scoring the same pieces under every candidate, and turning the scores into confidences.

use super::{
    Candidate,
    pieces::{Context, Piece},
    priors::{Priors, is_legacy},
};
use crate::{
    codec::Encoding,
    language::{Languages, Tally},
};

/// A reading that falls this many nats behind the best is scored no further.
const BEAM: f32 = 35.0;
/// The beam is wider by this after one word, which may be nothing like the rest.
const ODD_WORD: f32 = 50.0;
/// No reading is dropped on fewer bytes than this.
const FIRST_CUT: usize = 16;
/// After this many, only the pieces on which the remaining readings differ are scored.
const ENOUGH: usize = 80;
/// Up to this many bytes, the texts of the multi-byte encodings are compared.
const COMPARED: usize = 64;
/// The model takes letters for more independent than they are, so raw odds run too high.
const TEMPERATURE: f32 = 1.2;

/// Text in Cyrillic, Greek or the like has words in it, and not only a letter here and there.
const NO_WORDS: f32 = 6.0;

/// A character of its own in the multi-byte encodings too, and the same in GBK as in windows-1252.
const EURO: u8 = 0x80;

/// Statistics prove nothing.
const ALL_BUT_CERTAIN: f32 = 0.999_99;

/// The rival to every reading: text in an encoding that we lack, or no text. Its costs are in nats.
const UNKNOWN_PIECE: f32 = 5.0;
const UNKNOWN_NUL: f32 = 1.5;
const UNKNOWN_ASCII_BYTE: f32 = 3.6;
const UNKNOWN_OTHER_BYTE: f32 = 5.6;

/// The encodings that give one text.
struct Reading {
    fingerprint: u64,
    decoder: Encoding,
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
    for (index, &piece) in pieces.iter().enumerate() {
        if scored >= ENOUGH && is_undisputed(piece, &readings) {
            continue;
        }
        for reading in readings.iter_mut().filter(|reading| !reading.is_dropped) {
            let count = |c: &char| reading.faults += usize::from(*c == char::REPLACEMENT_CHARACTER);
            reading.tally.add(piece.chars(reading.decoder).inspect(count));
        }
        scored += piece.bytes.len();
        unknown -= unknown_cost(piece);
        if scored >= next_cut && scored < total {
            next_cut = scored + scored / 4;
            let beam = BEAM + ODD_WORD / (index + 1).pow(2) as f32;
            cut(&mut readings, priors, context, beam, total as f32 / scored as f32);
        }
    }

    let best = cut(&mut readings, priors, context, BEAM, 1.0);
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

fn is_undisputed(piece: Piece<'_>, readings: &[Reading]) -> bool {
    let mut decoders = readings.iter().filter(|reading| !reading.is_dropped).map(|reading| reading.decoder);
    let first = decoders.next();
    first.is_some_and(|first| decoders.all(|other| piece.chars(first).eq(piece.chars(other))))
}

/// Brings the scores up to date, drops the readings that are far behind, and returns the best score.
fn cut(readings: &mut [Reading], priors: &Priors, context: &Context, beam: f32, scale: f32) -> f32 {
    let mut best = f32::MIN;
    for reading in readings.iter_mut().filter(|reading| !reading.is_dropped) {
        let chances = (0..reading.encodings.len()).flat_map(|index| reading.chances(index, priors, context));
        reading.score = log_sum(chances);
        best = best.max(reading.score);
    }
    for reading in readings.iter_mut().filter(|reading| !reading.is_dropped) {
        reading.deficit = best - reading.score;
        if reading.deficit > beam {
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
        // With no ASCII words beside it either, one letter may be the whole text.
        let has_no_words =
            context.has_words() && encoding.is_single_byte() && self.tally.has_only_lone_letters();

        let prior = prior - if has_no_words { NO_WORDS } else { 0.0 };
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
    let mut seen = [false; 256];
    let is_new = |&byte: &u8| !byte.is_ascii() && !std::mem::replace(&mut seen[usize::from(byte)], true);
    let values: Vec<u8> = pieces.iter().flat_map(|piece| piece.bytes).copied().filter(is_new).collect();
    let is_short = pieces.iter().map(|piece| piece.bytes.len()).sum::<usize>() <= COMPARED;
    let fold = |hash: u64, c: char| (hash.rotate_left(23) ^ u64::from(c)).wrapping_mul(0x9E37_79B9_7F4A_7C15);

    let mut readings: Vec<Reading> = Vec::with_capacity(priors.encodings.len());
    for &(encoding, prior) in &priors.encodings {
        let mut decoder = encoding;
        let fingerprint = if priors.encodings.len() == 1 {
            0
        } else if (encoding.is_single_byte() || values == [EURO]) && is_legacy(encoding) {
            Piece { bytes: &values, is_cut: false }.chars(encoding).fold(0, fold)
        } else if is_short || !encoding.is_ascii_compatible() {
            pieces.iter().flat_map(|piece| piece.chars(encoding)).fold(1, fold)
        } else {
            // Longer text reads alike only in a standard and its extensions.
            decoder =
                std::iter::successors(Some(encoding), |narrow| narrow.wider()).last().unwrap_or(encoding);
            decoder.index() as u64
        };
        if let Some(same) = readings.iter_mut().find(|reading| reading.fingerprint == fingerprint) {
            same.encodings.push((encoding, prior));
            same.tally.widen(Languages::of(encoding));
        } else {
            let languages = Languages::of(encoding);
            readings.push(Reading {
                fingerprint,
                decoder,
                encodings: vec![(encoding, prior)],
                faults: 0,
                tally: if languages == Languages::ALL { Tally::generous() } else { Tally::new(languages) },
                score: 0.0,
                deficit: 0.0,
                is_dropped: false,
            });
        }
    }
    readings
}

fn unknown_cost(piece: Piece<'_>) -> f32 {
    let cost = |byte: &u8| match byte {
        0 => UNKNOWN_NUL,
        b' '..=b'~' => UNKNOWN_ASCII_BYTE,
        _ => UNKNOWN_OTHER_BYTE,
    };
    UNKNOWN_PIECE + piece.bytes.iter().map(cost).sum::<f32>()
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
