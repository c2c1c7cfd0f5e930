//! Files with no BOM in an encoding that does not extend ASCII: UTF-16, UTF-32 and EBCDIC.

use itertools::Itertools;

use super::{
    ascii_words::AsciiWords,
    candidate::{Candidate, ESTABLISHED, with_first},
    fragment::{Fragment, page},
    priors::{Priors, is_legacy},
    rank::rank,
    wide::{self, SCORED, Texture},
};
use crate::codec::{Encoding, is_idle_control};

/// How much of the file's start is looked at.
const OPENING: usize = 1024;

/// The ranking, if the file starts as text in one of these encodings.
pub fn ranking(bytes: &[u8], candidates: &Priors) -> Option<Vec<Candidate>> {
    let opening = &bytes[..bytes.len().min(OPENING)];
    let fitting = fitting(bytes, opening, candidates);
    if fitting.is_empty() {
        return None;
    }
    let priors = candidates.select(|one, prior| match one {
        Encoding::UTF_8 => Some(0.0),
        _ => (is_legacy(one) || fitting.contains(&one)).then_some(prior),
    });
    let mut ranking = rank(&[Fragment::whole(bytes).cut_to(SCORED)], &priors, &AsciiWords::NONE);
    let best = ranking[0].encoding;
    if best.is_ascii_compatible() {
        return None;
    }
    if best.is_ebcdic() {
        let share: f32 =
            ranking.extract_if(.., |one| one.encoding.is_ebcdic()).map(|one| one.confidence).sum();
        ranking.splice(0..0, rank_ebcdic(bytes, &priors, share));
        return (share > 0.5).then_some(ranking);
    }
    // In a script that has no model, controls in step with the units are proof enough.
    let is_unrivalled = ranking[1..].iter().all(|other| other.confidence < 1.0 - ESTABLISHED);
    let has_controls = opening.iter().any(|&byte| is_idle_control(byte));
    if is_unrivalled && has_controls && opening.len() >= 16 && Texture::of(opening, best).is_clean() {
        return Some(with_first(best, ranking));
    }
    let is_too_short = opening.len() < 6 && opening.contains(&0) && !best.decode_lossy(opening).is_ascii();
    (ranking[0].confidence > 0.5 && !is_too_short).then_some(ranking)
}

/// The candidates in which the opening may be text.
fn fitting(bytes: &[u8], opening: &[u8], candidates: &Priors) -> Vec<Encoding> {
    let is_utf8 = Fragment { bytes: opening, is_cut: true }.is_utf8();
    // UTF-16 in most alphabets has no byte above 7F, but every other byte is a control.
    let has_controls = opening.iter().fold(false, |any, &byte| any | is_idle_control(byte));
    if is_utf8 && !has_controls && !candidates.is_chosen {
        return Vec::new();
    }
    let count = |byte| memchr::memchr_iter(byte, opening).count();
    let fits = |encoding: Encoding| match encoding.code_unit_len() {
        // EBCDIC's space is ASCII's @.
        1 => encoding.is_ebcdic() && !is_utf8 && count(b'@') >= count(b' '),
        // Only CJK text can go without controls, and only until its first space or line end.
        2 => {
            (has_controls || count(b'\n') + count(b' ') <= 1 + opening.len() / 32)
                && !wide::starts_narrow(bytes, encoding)
                && !wide::has_narrow_lead_in(bytes, encoding)
        }
        // A table of small numbers can pass for UTF-32, but seldom for a whole file.
        _ => {
            let is_text =
                |quarter| Texture::of(&bytes[bytes.len() / 16 * 4 * quarter..], encoding).may_be_text();
            has_controls && (bytes.len() <= OPENING || (1..4).all(is_text))
        }
    };
    let all = candidates.encodings.iter().map(|&(encoding, _)| encoding);
    all.filter(|&one| fits(one) && Texture::of(opening, one).may_be_text()).collect()
}

/// Divides a share of confidence between the EBCDIC pages, by the few signs in which they differ.
fn rank_ebcdic(bytes: &[u8], candidates: &Priors, share: f32) -> Vec<Candidate> {
    let priors =
        Priors { unknown: f32::MIN, ..candidates.select(|one, prior| one.is_ebcdic().then_some(prior)) };
    let pages: Vec<_> = priors.encodings.iter().filter_map(|&(encoding, _)| page(encoding)).collect();
    let head = &bytes[..bytes.len().min(32 << 10)];
    let disputed =
        head.iter().positions(|&byte| !pages.iter().map(|page| page[usize::from(byte)]).all_equal());
    let around = |at: usize| Fragment::whole(&head[at.saturating_sub(3)..head.len().min(at + 3)]);
    let mut ranking =
        rank(&disputed.take(64).chain([0]).map(around).collect_vec(), &priors, &AsciiWords::NONE);
    for page in &mut ranking {
        page.confidence *= share;
    }
    ranking
}
