//! Scoring the same words under every candidate, and turning the scores into confidences.

use super::{
    ascii_words::AsciiWords,
    candidate::{ALL_BUT_CERTAIN, Candidate, SETTLED, unexplained},
    fragment::{Fragment, non_ascii_len, telling_words},
    priors::{Priors, and_wider, is_legacy},
    shortlist::without_hopeless,
    spelling::Oddity,
    weights::Weights,
};
use crate::{
    codec::Encoding,
    language::{Language, Languages, Tally},
};

/// A reading that falls this many nats behind the best is scored no further.
const BEAM: f32 = 35.0;
/// The beam is wider by this after one word, which may be nothing like the rest.
const ODD_WORD: f32 = 50.0;
/// No reading is dropped on fewer bytes than this.
const FIRST_PRUNING: usize = 16;
/// After this many, only the words on which the remaining readings differ are scored.
const ENOUGH: usize = 80;
/// Fewer words than this are too few to tell noise from the rest.
const NOISY_FROM: usize = 8;
/// Up to this many bytes, the texts of the multi-byte encodings are compared.
const COMPARED: usize = 64;
/// A character of its own in the multi-byte encodings too, and the same in GBK as in windows-1252.
const EURO: u8 = 0x80;

/// The encodings that give one text.
struct Contender {
    fingerprint: u64,
    decoder: Encoding,
    encodings: Vec<(Encoding, f32)>,
    faults: usize,
    has_look_alike: bool,
    tally: Tally,
    /// How far it is behind the best, scaled up to all the words if it was dropped early.
    deficit: f32,
    is_dropped: bool,
}

/// The ranking of some lines together.
pub fn rank_lines(lines: &[Fragment<'_>], priors: &Priors) -> Vec<Candidate> {
    let (words, ascii) = (telling_words(lines), AsciiWords::of(lines, priors.weights));
    let priors = without_hopeless(&words, priors);
    let ranking = rank(&words, &priors, &ascii);
    if unexplained(&ranking) < 1.0 - SETTLED || words.len() < NOISY_FROM {
        return ranking;
    }
    // Garbled lines are like no language in any encoding, and must not outvote the sound ones.
    let noisy = Priors { unknown: priors.unknown - priors.weights.noisy_file, ..priors };
    let with_noise = rank_with(&words, &noisy, &ascii, Some(noisy.weights.noisy_word));
    if unexplained(&with_noise) < unexplained(&ranking) { with_noise } else { ranking }
}

/// The distinct readings of the words, the best first. The confidences fall short of 1 by the chance that
/// none is right.
pub fn rank(words: &[Fragment<'_>], priors: &Priors, ascii: &AsciiWords) -> Vec<Candidate> {
    rank_with(words, priors, ascii, None)
}

/// The same, where each word may be `noise` with that log-probability.
fn rank_with(
    words: &[Fragment<'_>],
    priors: &Priors,
    ascii: &AsciiWords,
    noise: Option<f32>,
) -> Vec<Candidate> {
    let mut contenders = group(words, priors);
    let total: usize = words.iter().map(|word| word.bytes.len()).sum();
    let (mut scored, mut next_pruning) = (0, FIRST_PRUNING);
    let mut unknown = priors.unknown;
    for (index, &word) in words.iter().enumerate() {
        if scored >= ENOUGH && noise.is_none() && is_undisputed(word, &contenders) {
            continue;
        }
        let (oddity, as_unknown) = (Oddity::of(word), as_unknown(word, priors.weights));
        for contender in contenders.iter_mut().filter(|one| !one.is_dropped) {
            let before = noise.map(|noise| (contender.tally.clone(), noise + as_unknown));
            contender.add(word, oddity.as_ref(), priors.weights);
            if let Some((before, floor)) = before {
                contender.tally.limit_fall(&before, floor);
            }
        }
        scored += word.bytes.len();
        unknown += as_unknown;
        if scored >= next_pruning && scored < total {
            next_pruning = scored + scored / 4;
            let beam = BEAM + ODD_WORD / (index + 1).pow(2) as f32;
            prune(&mut contenders, priors, ascii, beam, total as f32 / scored as f32);
        }
    }

    let best = prune(&mut contenders, priors, ascii, BEAM, 1.0);
    contenders.sort_by(|a, b| a.deficit.total_cmp(&b.deficit));
    let temperature =
        contenders.first().map_or(1.0, |first| first.temperature(best, words, priors.weights, ascii));
    let odds = |deficit: f32| (-deficit.max(-60.0) / temperature).exp();
    let sum = odds(best - unknown) + contenders.iter().map(|contender| odds(contender.deficit)).sum::<f32>();
    let candidate = |mut contender: Contender| {
        if contender.encodings.len() > 1 {
            for index in 0..contender.encodings.len() {
                contender.encodings[index].1 =
                    log_sum(contender.chances(contender.encodings[index], priors, ascii));
            }
            contender.encodings.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        Candidate {
            encoding: contender.encodings[0].0,
            confidence: (odds(contender.deficit) / sum).min(ALL_BUT_CERTAIN),
            faults: contender.faults,
            alike: contender.encodings[1..].iter().map(|&(encoding, _)| encoding).collect(),
        }
    };
    contenders.into_iter().map(candidate).collect()
}

fn is_undisputed(word: Fragment<'_>, contenders: &[Contender]) -> bool {
    let mut decoders = contenders.iter().filter(|one| !one.is_dropped).map(|one| one.decoder);
    let first = decoders.next();
    first.is_some_and(|first| decoders.all(|other| word.chars(first).eq(word.chars(other))))
}

/// Brings the scores up to date, drops the readings that are far behind, and returns the best score.
fn prune(contenders: &mut [Contender], priors: &Priors, ascii: &AsciiWords, beam: f32, scale: f32) -> f32 {
    let mut alive: Vec<_> = contenders.iter_mut().filter(|one| !one.is_dropped).collect();
    for one in &mut alive {
        one.deficit = -log_sum(one.encodings.iter().flat_map(|&named| one.chances(named, priors, ascii)));
    }
    let best = alive.iter().map(|one| -one.deficit).fold(f32::MIN, f32::max);
    for one in alive {
        one.is_dropped = best + one.deficit > beam;
        one.deficit = (best + one.deficit) * if one.is_dropped { scale } else { 1.0 };
    }
    best
}

impl Contender {
    fn add(&mut self, word: Fragment<'_>, oddity: Option<&Oddity>, weights: &Weights) {
        let count = |c: &char| self.faults += usize::from(*c == char::REPLACEMENT_CHARACTER);
        if let Some((text, log_prob)) = oddity.and_then(|oddity| oddity.respell(word, self.decoder, weights))
        {
            self.tally.add(text.into_iter().inspect(count));
            self.tally.add_log_prob(log_prob);
            self.has_look_alike |= matches!(oddity, Some(Oddity::MostlyLatin));
        } else {
            self.tally.add(word.chars(self.decoder).inspect(count));
        }
    }

    /// By how much letters overstate the odds, given that this is the best reading and has that `score`.
    fn temperature(&self, score: f32, words: &[Fragment<'_>], weights: &Weights, ascii: &AsciiWords) -> f32 {
        if !words.iter().any(|word| word.chars(self.decoder).any(char::is_alphabetic)) {
            return 1.0;
        }
        let as_names =
            log_sum(self.encodings.iter().map(|&(_, prior)| prior + self.as_names(weights, ascii)));
        let thin = if self.decoder.is_single_byte() {
            weights.heat_of_one_byte
        } else {
            2.0 * weights.heat_of_one_character
        };
        weights.temperature
            + thin / non_ascii_len(words).max(1) as f32
            + weights.heat_of_names * (as_names - score).min(0.0).exp()
    }

    fn as_names(&self, weights: &Weights, ascii: &AsciiWords) -> f32 {
        weights.names + ascii.log_odds_as_names() + self.tally.log_prob_as_names()
    }

    /// The log-probability of the text in one of its encodings, for each language of that encoding, and as names.
    fn chances(
        &self,
        one: (Encoding, f32),
        priors: &Priors,
        ascii: &AsciiWords,
    ) -> impl Iterator<Item = f32> {
        let (encoding, prior) = one;
        // With no ASCII words beside it either, one letter may be the whole text.
        let has_no_words =
            !ascii.is_empty() && encoding.is_single_byte() && self.tally.has_only_lone_letters();
        let prior = prior + if has_no_words { priors.weights.no_words } else { 0.0 };
        let in_languages = Languages::of(encoding).iter().map(move |language| {
            prior
                + language.prior_in(encoding)
                + priors.favour(language)
                + ascii.log_odds(language)
                + self.tally.log_prob(language)
        });
        // A slip of the keyboard does not make the rest of an English file Russian.
        let as_english = self.has_look_alike.then(|| {
            let english = ascii.log_odds(Language::ENGLISH) + self.tally.log_prob(Language::ENGLISH);
            prior + priors.weights.borrowing.english_word + english
        });
        in_languages
            .chain(as_english.filter(|_| is_legacy(encoding)))
            .chain([prior + self.as_names(priors.weights, ascii)])
    }
}

/// Gathers the candidates that give the same text, so that each text is scored once.
fn group(words: &[Fragment<'_>], priors: &Priors) -> Vec<Contender> {
    let mut seen = [false; 256];
    let is_new = |&byte: &u8| !byte.is_ascii() && !std::mem::replace(&mut seen[usize::from(byte)], true);
    let values: Vec<u8> = words.iter().flat_map(|word| word.bytes).copied().filter(is_new).collect();
    let is_short = words.iter().map(|word| word.bytes.len()).sum::<usize>() <= COMPARED;
    let fold = |hash: u64, c: char| (hash.rotate_left(23) ^ u64::from(c)).wrapping_mul(0x9E37_79B9_7F4A_7C15);

    let mut contenders: Vec<Contender> = Vec::with_capacity(priors.encodings.len());
    for &(encoding, prior) in &priors.encodings {
        // `narrow::settle_edition` parts the two again.
        let mut decoder = encoding.older_edition().filter(|&older| priors.has(older)).unwrap_or(encoding);
        let fingerprint = if priors.encodings.len() == 1 {
            0
        } else if (encoding.is_single_byte() || values == [EURO]) && is_legacy(encoding) {
            Fragment::whole(&values).chars(encoding).fold(0, fold)
        } else if is_short || !encoding.is_ascii_compatible() {
            words.iter().flat_map(|word| word.chars(decoder)).fold(1, fold)
        } else {
            // Longer text reads alike only in a standard and its extensions.
            decoder = and_wider(decoder).last().unwrap_or(decoder);
            decoder.index() as u64
        };
        if let Some(same) = contenders.iter_mut().find(|contender| contender.fingerprint == fingerprint) {
            same.encodings.push((encoding, prior));
            same.tally.widen(Languages::of(encoding));
        } else {
            let languages = Languages::of(encoding);
            contenders.push(Contender {
                fingerprint,
                decoder,
                encodings: vec![(encoding, prior)],
                faults: 0,
                has_look_alike: false,
                tally: if languages == Languages::ALL { Tally::generous() } else { Tally::new(languages) },
                deficit: 0.0,
                is_dropped: false,
            });
        }
    }
    for contender in &mut contenders {
        contender.tally.allow_names(&priors.weights.borrowing);
    }
    contenders
}

/// A word's log-probability if nothing is known of its encoding.
pub fn as_unknown(word: Fragment<'_>, weights: &Weights) -> f32 {
    let log_prob = |byte: &u8| match byte {
        0 => weights.unknown_nul,
        b' '..=b'~' => weights.unknown_ascii,
        _ => weights.unknown_byte,
    };
    weights.unknown_word + word.bytes.iter().map(log_prob).sum::<f32>()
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
