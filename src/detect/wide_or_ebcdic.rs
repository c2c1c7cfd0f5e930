//! Files with no BOM in an encoding that does not extend ASCII: UTF-16, UTF-32 and EBCDIC.

use super::{
    ascii_words::AsciiWords,
    candidate::{Candidate, ESTABLISHED, credit, unexplained, with_first},
    ebcdic,
    fragment::Fragment,
    priors::{Priors, is_legacy},
    rank::rank,
    sample::Reach,
    wide::{self, SCORED, Texture},
};
use crate::codec::{Encoding, is_idle_control};

/// How much of the file's start is looked at.
const OPENING: usize = 1024;

/// The ranking, if the file starts as text in one of these encodings.
pub fn ranking(bytes: &[u8], candidates: &Priors, reach: Reach<'_>) -> Option<Vec<Candidate>> {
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
        // Source code is like no language, but no other bytes give so many letters, digits and spaces.
        if ebcdic::is_mostly_plain(opening, best) {
            let unexplained = unexplained(&ranking);
            credit(&mut ranking, best, unexplained);
        }
        let share = ranking[0].confidence;
        let pages = ebcdic::rank_pages(reach.of(bytes), candidates).into_iter();
        ranking.splice(..1, pages.map(|page| Candidate { confidence: page.confidence * share, ..page }));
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
    let count = |byte| memchr::memchr_iter(byte, opening).count();
    // ASCII's spaces and line ends are controls in EBCDIC, whose Hebrew letters and space are all below 80.
    let may_be_ebcdic = if is_utf8 {
        memchr::memchr2(b' ', b'\n', opening).is_none() && count(ebcdic::SPACE) > 1 + opening.len() / 16
    } else {
        count(ebcdic::SPACE) >= count(b' ')
    };
    if is_utf8 && !has_controls && !may_be_ebcdic && !candidates.is_chosen {
        return Vec::new();
    }
    let ebcdic_page = may_be_ebcdic
        .then(|| ebcdic::likeliest_page(&opening[..opening.len().min(SCORED)], candidates))
        .flatten();
    let fits = |encoding: Encoding| match encoding.code_unit_len() {
        1 => ebcdic_page == Some(encoding),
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
