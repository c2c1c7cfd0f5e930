//! Looking through a sample for lines in a second legacy encoding.

use std::ops::Deref;

use super::{
    pieces::{self, Context, Piece},
    priors::Priors,
    rank::rank,
    sample::Excerpt,
};
use crate::{
    codec::Encoding,
    language::{Languages, Tally, encoding_prior},
};

/// How many lines are looked at for no special reason, and how many of the worst are ranked in full.
const LINES: usize = 64;
const RANKINGS: usize = 8;
/// In this many, and in those with new byte values, words are scored even if their letters are common.
const CLOSELY_READ: usize = 12;
/// What a second encoding must overcome, in nats. Two Latin pages differ in few letters of a line, so a
/// smaller lead casts doubt, and one with the main page's chance under `HOPELESS` decides.
const SECOND_ENCODING: f32 = 50.0;
const SECOND_PAGE: f32 = 8.0;
const HOPELESS: f32 = 5e-7;
/// A page with no more than this prior may have won only as a compromise between two common ones.
const RARE: f32 = -3.0;
/// A word is odd if it costs more than this, and so much for each letter, in nats.
const ODD_WORD: f32 = 12.0;
const ODD_LETTER: f32 = 2.6;

#[derive(Default)]
pub struct Survey<'a> {
    /// Some lines that are not plainly in another legacy encoding.
    pub own: Vec<Excerpt<'a>>,
    /// The encodings of those that are.
    pub others: Vec<Encoding>,
    /// The main encoding is a rare one, and a line reads clearly better in another.
    pub casts_doubt: bool,
}

pub fn survey<'a>(excerpts: &[Excerpt<'a>], main: Encoding, priors: &Priors) -> Survey<'a> {
    let (mut found, mut suspects) = (Survey::default(), Vec::new());
    if excerpts.len() < 2 {
        return found;
    }
    let mut seen = [false; 256];
    seen[..0x80].fill(true);
    for (index, &line) in pieces::spread(excerpts).enumerate() {
        // Another page has other letters, so its lines bring byte values of their own.
        let mut is_new = |byte: u8| !std::mem::replace(&mut seen[usize::from(byte)], true);
        let has_news =
            main.is_single_byte() && line.bytes.iter().fold(false, |any, &byte| any | is_new(byte));
        if index < LINES || has_news {
            match oddity(line, main, priors, has_news || index < CLOSELY_READ) {
                Some(oddity) => suspects.push((oddity, line)),
                None => found.own.push(line),
            }
        }
    }
    suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
    for &(_, line) in suspects.iter().take(RANKINGS) {
        match second_encoding(line, main, priors) {
            Some((other, true)) => found.others.extend((!found.others.contains(&other)).then_some(other)),
            rival => {
                found.casts_doubt |= rival.is_some() && encoding_prior(main) <= RARE;
                found.own.push(line);
            }
        }
    }
    found
}

/// A line's first pieces, without the one or two letters that a table of characters has in a cell.
fn words(line: Excerpt<'_>, most: usize) -> impl Deref<Target = [Piece<'_>]> {
    let mut pieces = pieces::first(line, most);
    pieces.retain(|piece| piece.bytes.len() > 2);
    pieces
}

/// By how many nats the worst of a line's first words is odd, if it reads badly.
fn oddity(line: Excerpt<'_>, main: Encoding, priors: &Priors, is_read_closely: bool) -> Option<f32> {
    let opening = words(line, 24);
    let excess = |piece: &Piece<'_>| {
        let mut tally = Tally::new(Languages::of(main));
        tally.add(piece.chars(main));
        -tally.best().log_prob - ODD_WORD - ODD_LETTER * piece.bytes.len() as f32
    };
    let worst = || opening.iter().map(excess).fold(f32::MIN, f32::max);
    let len = pieces::non_ascii_len(&opening);
    let has_rare_letters = || len >= 6 && pieces::rough_cost(&opening, main, f32::MAX) >= 4.2 * len as f32;
    if main.is_single_byte() {
        return (is_read_closely || has_rare_letters()).then(worst).filter(|&worst| worst > 0.0);
    }
    let is_noise = has_rare_letters()
        && rank(&opening, &priors.among([(main, 0.0)]), &Context::NONE)[0].confidence < 0.999;
    is_noise.then(worst)
}

/// An encoding that a line reads clearly better in, and whether that is beyond doubt.
fn second_encoding(line: Excerpt<'_>, main: Encoding, priors: &Priors) -> Option<(Encoding, bool)> {
    let pieces = words(line, 96);
    let len: usize = pieces.iter().map(|piece| piece.bytes.len()).sum();
    let is_latin = main.is_single_byte() && 2 * pieces::non_ascii_len(&pieces) <= len;
    let (head_start, unknown) =
        if is_latin { (SECOND_PAGE, 0.0) } else { (SECOND_ENCODING, SECOND_ENCODING / 3.0) };
    let mut priors = Priors { unknown, ..priors.clone() };
    priors.encodings.retain(|&(encoding, _)| encoding != main);
    let ranking = rank(&pieces, &priors.with([(main, head_start)]), &Context::of(&[line]));
    let (own, rivals): (Vec<_>, Vec<_>) =
        ranking.iter().partition(|one| one.encoding == main || one.alike.contains(&main));
    let best = rivals.first().filter(|best| best.faults == 0)?;
    // A Latin line may be plainly in another page and yet leave open which.
    let against = if is_latin { rivals.iter().map(|one| one.confidence).sum() } else { best.confidence };
    (against > 0.99).then(|| (best.encoding, !is_latin || own.iter().all(|one| one.confidence < HOPELESS)))
}
