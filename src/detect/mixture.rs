//! Learning from a sample which legacy encodings a file holds.

use super::{
    ascii_words::AsciiWords,
    candidate::{Candidate, DOUBTFUL, ESTABLISHED, SURE},
    damage::Leads,
    fragment::{Fragment, non_ascii_len, spread},
    judge::{Learnt, LineJudge},
    priors::Priors,
    rank::{rank, rank_lines},
    shortlist::{FAR_BEHIND, GLIMPSED, RoughCosts},
    wide::SCORED,
};
use crate::{codec::Encoding, language::encoding_prior};

/// How many lines are looked at for no special reason.
pub const LINES: usize = 64;
/// In this many, and in those with new byte values, words are scored even if their letters are common.
const CLOSELY_READ: usize = 8;
/// An encoding with no greater share of all files than this, in nats, is not sought as a legacy file's second.
const NEVER_SECOND: f32 = -7.0;

/// Judges some of the `lines` of a UTF-8 file, and adds each encoding that one is surely in to `others`.
pub fn learn(lines: &[Fragment<'_>], priors: &Priors, others: &mut Vec<Encoding>) -> Learnt {
    let (valid, invalid): (Vec<Fragment<'_>>, Vec<_>) = lines.iter().partition(|line| line.is_utf8());
    let leads = Leads::of(spread(&valid).take(LINES));
    let learnt = Learnt { leads, lines: [valid.len(), invalid.len()], is_noisy: false };
    let (mut judge, mut surprises) = (LineJudge::new(priors, Encoding::UTF_8, others, learnt), 0);
    for line in spread(&invalid).take(LINES) {
        let (mut encoding, mut chance) = judge.weigh(line)[0];
        if encoding == Encoding::UTF_8
            && let Some(&run) = judge.legacy_runs(line).first()
        {
            (_, encoding, chance) = run;
        }
        let is_new = encoding != Encoding::UTF_8 && !others.contains(&encoding);
        surprises += usize::from(is_new || chance < DOUBTFUL);
        if is_new && chance >= ESTABLISHED {
            others.push(encoding);
            judge = LineJudge::new(priors, Encoding::UTF_8, others, learnt);
        }
    }
    // A line that is valid by chance must not vouch for itself.
    judge = LineJudge::new(priors, Encoding::UTF_8, others, Learnt { leads: Leads::default(), ..learnt });
    let is_utf8 = |&line: &_| matches!(judge.weigh(line)[0], (Encoding::UTF_8, SURE..));
    Learnt {
        leads: Leads::of(spread(&valid).take(LINES).filter(is_utf8)),
        is_noisy: 4 * surprises > LINES,
        ..learnt
    }
}

/// Given the ranking of all the lines of a legacy file: that of the main encoding's lines, and the other encodings.
pub fn untangle(
    lines: &[Fragment<'_>],
    mut ranking: Vec<Candidate>,
    priors: &Priors,
) -> (Vec<Candidate>, Vec<Encoding>) {
    // Two pages in one file often make a close call, and either may show the other's lines.
    let close =
        ranking.iter().enumerate().take_while(|(place, one)| *place == 0 || one.confidence > 1.0 - SURE);
    let mut splits = close.take(2).map(|(_, main)| split(lines, main.encoding, priors));
    let Some((own, mut others)) = splits.find(|(_, others)| !others.is_empty()) else {
        return (ranking, Vec::new());
    };
    // The words of the other stretches would cast doubt on the main encoding.
    let of_own = rank_lines(&own, priors);
    if of_own[0].confidence >= SURE && !own.is_empty() {
        others.retain(|&other| other != of_own[0].encoding);
        return (of_own, others);
    }
    ranking[0].confidence = ranking[0].confidence.min(DOUBTFUL);
    (ranking, Vec::new())
}

/// The lines that may be in the `main` encoding, and the encodings of the rest.
fn split<'a>(lines: &[Fragment<'a>], main: Encoding, priors: &Priors) -> (Vec<Fragment<'a>>, Vec<Encoding>) {
    let priors = &priors
        .select(|one, prior| (one == main || priors.share(one, prior) > NEVER_SECOND).then_some(prior));
    let (mut own, mut others) = (Vec::new(), Vec::new());
    let mut seen = [false; 256];
    for (index, line) in spread(lines).enumerate().take_while(|_| lines.len() > 1) {
        // Another page has other letters, so its lines bring byte values of their own.
        let is_new = |&byte: &u8| !std::mem::replace(&mut seen[usize::from(byte)], true);
        let has_new_bytes = main.is_single_byte() && line.non_ascii().filter(is_new).count() > 0;
        if index < LINES || has_new_bytes {
            match second_encoding(line, main, priors, has_new_bytes || index < CLOSELY_READ) {
                Some(other) => others.extend((!others.contains(&other)).then_some(other)),
                None => own.push(line),
            }
        }
    }
    (own, others)
}

/// An encoding that a line is beyond doubt in, rather than the main one.
fn second_encoding(
    line: Fragment<'_>,
    main: Encoding,
    priors: &Priors,
    is_read_closely: bool,
) -> Option<Encoding> {
    // A table of characters has one or two letters in each cell.
    let words =
        |most| line.first_words(most).into_iter().filter(|word| word.bytes.len() > 2).collect::<Vec<_>>();
    let glimpse = words(if is_read_closely { SCORED } else { GLIMPSED });
    let len: usize = glimpse.iter().map(|word| word.bytes.len()).sum();
    let is_latin = main.is_single_byte() && 2 * non_ascii_len(&glimpse) <= len;
    let costs = RoughCosts::of(&glimpse);
    // Latin pages swap common letters for common letters, as č for è.
    let allowance = if is_latin { FAR_BEHIND / 2.0 } else { 0.0 };
    let limit = costs.under(main, f32::MAX) + allowance - if is_read_closely { 0.0 } else { FAR_BEHIND };
    // A rare page may have won only as a compromise between two common ones.
    let head_start = priors.weights.compromise * encoding_prior(main).min(0.0)
        - if is_latin { priors.weights.second_latin_page } else { priors.weights.second_encoding };
    let mut priors = priors.select(|one, prior| {
        if one == main {
            Some(head_start)
        } else {
            (costs.under(one, limit + prior) < limit + prior).then_some(prior)
        }
    });
    if len == 0 || priors.encodings.len() == 1 {
        return None;
    }
    priors.unknown = head_start / 3.0;
    let mut rivals = rank(&words(SCORED), &priors, &AsciiWords::NONE);
    rivals.retain(|one| one.encoding != main && !one.alike.contains(&main));
    // A line may be plainly in another encoding and yet leave open which.
    let against: f32 = rivals.iter().map(|one| one.confidence).sum();
    rivals.first().filter(|best| best.faults == 0 && against > ESTABLISHED).map(|best| best.encoding)
}
