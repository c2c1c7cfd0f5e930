//! Files with no BOM in an encoding that does not extend ASCII: UTF-16, UTF-32 and EBCDIC.

use super::{
    Candidate, Hints,
    narrow::with_first,
    pieces::{Context, Piece},
    priors::Priors,
    rank::rank,
    utf8,
    wide::{self, Texture},
};
use crate::{codec::Encoding, language::encoding_prior};

/// The Unicode forms, with their priors in nats when they have no BOM.
const WIDE: [(Encoding, f32); 4] = [
    (Encoding::UTF_16LE, -9.0),
    (Encoding::UTF_16BE, -10.0),
    (Encoding::UTF_32LE, -10.0),
    (Encoding::UTF_32BE, -10.0),
];
const EBCDIC: [Encoding; 2] = [Encoding::named("IBM037"), Encoding::named("IBM500")];

/// How much of the file's start is looked at, and how much of that is scored every way.
const OPENING: usize = 1024;
const SCORED: usize = 96;

/// The ranking, if the file starts as text in one of these encodings.
pub fn ranking(bytes: &[u8], hints: &Hints, narrow: impl FnOnce() -> Priors) -> Option<Vec<Candidate>> {
    let opening = &bytes[..bytes.len().min(OPENING)];
    let contenders = contenders(bytes, opening, hints);
    if contenders.is_empty() {
        return None;
    }
    let narrow = narrow();
    let utf8 = hints.allow(Encoding::UTF_8).then_some((Encoding::UTF_8, 0.0));
    let everything = narrow.with(contenders.iter().copied().chain(utf8));
    let start = Piece { bytes: &bytes[..bytes.len().min(SCORED)], is_cut: bytes.len() > SCORED };
    let mut ranking = rank(&[start], &everything, &Context::NONE);
    let best = ranking[0].encoding;
    if best.is_ascii_compatible() {
        return None;
    }
    if best.is_single_byte() {
        let is_ebcdic = |one: &Candidate| EBCDIC.contains(&one.encoding);
        let share: f32 = ranking.iter().filter(|one| is_ebcdic(one)).map(|one| one.confidence).sum();
        ranking.retain(|one| !is_ebcdic(one));
        let pages = narrow.among(contenders.into_iter().filter(|(page, _)| EBCDIC.contains(page)));
        ranking.splice(0..0, rank_ebcdic(bytes, &pages, share));
        return (share > 0.5).then_some(ranking);
    }
    // In a script that has no model, controls in step with the units are proof enough.
    let is_unrivalled = ranking[1..].iter().all(|other| other.confidence < 0.01);
    if is_unrivalled && opening.len() >= 16 && Texture::of(opening, best).is_clean() {
        return Some(with_first(best, ranking));
    }
    let is_too_short = opening.len() < 6 && opening.contains(&0) && !best.decode_lossy(opening).is_ascii();
    (ranking[0].confidence > 0.5 && !is_too_short).then_some(ranking)
}

fn contenders(bytes: &[u8], opening: &[u8], hints: &Hints) -> Vec<(Encoding, f32)> {
    let is_utf8 = utf8::is_sound_so_far(opening);
    // UTF-16 in most alphabets has no byte above 7F, but every other byte is a control.
    let is_control = |byte: u8| matches!(byte, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F);
    let has_controls = opening.iter().fold(false, |any, &byte| any | is_control(byte));
    if is_utf8 && !has_controls && hints.only.is_empty() {
        return Vec::new();
    }
    let count = |byte| memchr::memchr_iter(byte, opening).count();
    let fits = |encoding: Encoding| match encoding.code_unit_len() {
        // EBCDIC's space is ASCII's @.
        1 => !is_utf8 && count(b'@') >= count(b' '),
        // Only CJK text can go without controls, and only until its first space or line end.
        2 => {
            (has_controls || count(b'\n') + count(b' ') <= 1 + opening.len() / 32)
                && !wide::starts_narrow(bytes, encoding)
                && !wide::has_narrow_lead_in(bytes, encoding)
        }
        // A table of small numbers can pass for UTF-32, but seldom for a whole file.
        _ => {
            has_controls
                && [1, 2, 3].iter().all(|quarter| {
                    let rest = &bytes[bytes.len() / 16 * 4 * quarter..];
                    bytes.len() <= OPENING || Texture::of(rest, encoding).may_be_text()
                })
        }
    };
    let all = WIDE.into_iter().chain(EBCDIC.map(|page| (page, encoding_prior(page))));
    all.filter(|&(one, _)| hints.allow(one) && fits(one) && Texture::of(opening, one).may_be_text()).collect()
}

/// Divides a share of confidence between the EBCDIC pages, by the few signs in which they differ.
fn rank_ebcdic(bytes: &[u8], pages: &Priors, share: f32) -> Vec<Candidate> {
    let head = &bytes[..bytes.len().min(32 << 10)];
    let [first, second] = EBCDIC.map(|page| page.units(head));
    let disputed = first.zip(second).filter(|(ours, theirs)| ours != theirs).take(64);
    let around = |at: usize| &head[at.saturating_sub(3)..head.len().min(at + 3)];
    let places = disputed.map(|(unit, _)| around(unit.span.start.0)).chain([around(0)]);
    let pieces: Vec<_> = places.map(|bytes| Piece { bytes, is_cut: false }).collect();
    let mut ranking = rank(&pieces, &Priors { unknown: f32::MIN, ..pages.clone() }, &Context::NONE);
    for page in &mut ranking {
        page.confidence *= share;
    }
    ranking
}
