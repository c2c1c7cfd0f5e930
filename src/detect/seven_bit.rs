//! Files that look like ASCII and are UTF-7, HZ or ISO-2022-KR.
//!
//! Their shifts are bytes that ASCII text has too, as in `a+foo`, so a shift proves nothing. The text must be sound,
//! and read better with the shifts obeyed than as it stands.

use itertools::Itertools;

use super::{
    candidate::{ALL_BUT_CERTAIN, Candidate, with_first},
    fragment::Fragment,
    priors::Priors,
};
use crate::{
    codec::{Encoding, Unit, UnitKind, plain_shifts},
    language::{Languages, Tally},
};

/// How much of the file's start is looked at.
const OPENING: usize = 64 << 10;
/// How many distinct words are scored, and how many bytes of each.
const WORDS: usize = 32;
const LONGEST_WORD: usize = 96;
/// A damaged file has at least this many characters between shifts for each fault.
const SOUND_FOR_EACH_FAULT: usize = 64;
/// The log-probability of each byte of a key or a hash, which is ASCII in no language.
const RANDOM_BYTE: f32 = -4.3;

/// The ranking, if one of these encodings is likelier than ASCII.
pub fn ranking(bytes: &[u8], priors: &Priors) -> Option<Vec<Candidate>> {
    let opening = Fragment::whole(bytes).cut_to(OPENING);
    plain_shifts(opening.bytes).find_map(|encoding| {
        let &(_, prior) = priors.encodings.iter().find(|(one, _)| *one == encoding)?;
        let (header, shifted) = (encoding.header(), &opening.bytes[encoding.ascii_len(opening.bytes)..]);
        if !header.is_empty() && shifted.starts_with(header) {
            return Some(with_first(encoding, Vec::new()));
        }
        let (words, faults) = shifted_words(Fragment { bytes: shifted, ..opening }, encoding, bytes)?;
        let lead: f32 = words.into_iter().map(|word| lead(word, encoding)).sum();
        let odds = ((prior + lead) / priors.weights.temperature).min(20.0).exp();
        let confidence = (odds / (1.0 + odds)).min(ALL_BUT_CERTAIN);
        let plain = Some(Encoding::US_ASCII).filter(|&ascii| priors.has(ascii));
        let readings = [(encoding, confidence, faults)].into_iter();
        let readings = readings.chain(plain.map(|ascii| (ascii, 1.0 - confidence, 0)));
        let candidate =
            |(encoding, confidence, faults)| Candidate { encoding, confidence, faults, alike: vec![] };
        (confidence > 0.5).then(|| readings.map(candidate).collect())
    })
}

/// The first distinct words that have a shift, and the count of faults. `None` if `text` is far from sound.
fn shifted_words<'a>(
    text: Fragment<'a>,
    encoding: Encoding,
    file: &'a [u8],
) -> Option<(Vec<Fragment<'a>>, usize)> {
    let (mut sound, mut faults) = (0, 0);
    for unit in text.units(encoding) {
        faults += usize::from(unit.fault().is_some());
        sound += usize::from(unit.span.len() > 1 && unit.char().is_some());
        if faults * SOUND_FOR_EACH_FAULT > sound {
            return None;
        }
    }
    // The first word may start before its shift.
    let place = text.place_in(file);
    let lead_in = file[..place.start].iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let words = file[place.start - lead_in..place.end].split(u8::is_ascii_whitespace);
    let is_shift = |unit: Unit| matches!(unit.kind, UnitKind::Shift(_));
    let shifted = words.filter(|word| sound > 0 && encoding.units(word).any(is_shift)).map(|word| {
        // Markup may run on for long before the shift.
        Fragment::whole(&word[encoding.ascii_len(word).saturating_sub(LONGEST_WORD / 4)..])
            .cut_to(LONGEST_WORD)
    });
    Some((shifted.unique().take(WORDS).collect_vec(), faults)).filter(|(words, _)| !words.is_empty())
}

/// By how many nats a word reads better in `encoding` than in ASCII.
fn lead(word: Fragment<'_>, encoding: Encoding) -> f32 {
    let log_prob = |mut tally: Tally, encoding| {
        tally.add(word.chars(encoding));
        tally.best().log_prob
    };
    let as_ascii = log_prob(Tally::generous(), Encoding::US_ASCII).max(RANDOM_BYTE * word.bytes.len() as f32);
    log_prob(Tally::new(Languages::of(encoding)), encoding) - as_ascii
}
