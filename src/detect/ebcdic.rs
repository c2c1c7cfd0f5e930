//! Telling the EBCDIC pages apart. They agree on a to z, the digits and most punctuation, so a file's page shows only
//! in its national letters and in a few signs: `J}rgen` in the American page is `Jürgen` in the German one.

use itertools::Itertools;

use super::{
    ascii_words::AsciiWords,
    candidate::Candidate,
    fragment::{Fragment, page, spread},
    priors::Priors,
    rank::rank,
    relatives::allow_for_relatives,
    shortlist::FAR_BEHIND,
};
use crate::{codec::Encoding, language::char_cost};

/// The space. Every byte below it is a control.
pub const SPACE: u8 = 0x40;
/// How many distinct words are taken for each byte value on which the pages differ, and in how many tries.
const WORDS_FOR_EACH: u8 = 4;
const TRIES: u8 = 64;
/// How far a word is followed on each side of that byte.
const REACH: usize = 12;
/// How much of the start tells the language by its plain words.
const OPENING: usize = 4 << 10;
/// The log-odds on a page for each of its brackets, if they pair up and if not, and how many count.
const MATCHED: f32 = 2.0;
const UNMATCHED: f32 = -4.0;
const MOST_MATCHED: usize = 12;
const MOST_UNMATCHED: usize = 3;
/// The model knows that `£` goes before a number and comes again, and not that `$` does. This evens them out.
const NATIONAL_SIGN: f32 = -5.0;

fn pages(candidates: &Priors) -> impl Iterator<Item = (Encoding, &'static [char; 256])> {
    candidates
        .encodings
        .iter()
        .filter(|(one, _)| one.is_ebcdic())
        .filter_map(|&(one, _)| Some((one, page(one)?)))
}

/// The page in which some bytes have the commonest characters. It stands for all of them against other encodings.
pub fn likeliest_page(bytes: &[u8], candidates: &Priors) -> Option<Encoding> {
    let cost = |page: &[char; 256]| {
        let chars = bytes.iter().map(|&byte| page[usize::from(byte)]);
        // The Greek page has common letters where French has its accents.
        let is_mixed = |(a, b): &(char, char)| a.is_ascii_alphabetic() && *b >= 'Ά' && b.is_alphabetic();
        chars.clone().map(char_cost).sum::<f32>()
            + FAR_BEHIND * chars.tuple_windows().filter(is_mixed).count() as f32
    };
    let costs = pages(candidates).map(|(one, page)| (one, cost(page)));
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
}

/// Whether three quarters of some bytes, which are not too few or all alike, read as printable ASCII.
pub fn is_mostly_plain(bytes: &[u8], encoding: Encoding) -> bool {
    const VARIED: usize = 12;
    let plain = || Fragment::whole(bytes).chars(encoding).filter(|c| matches!(c, ' '..='~'));
    plain().count() * 4 >= bytes.len() * 3
        && plain().filter(char::is_ascii_alphanumeric).unique().count() >= VARIED
}

/// Ranks the pages by the words, from anywhere in `bytes`, that they read differently.
pub fn rank_pages(bytes: &[u8], candidates: &Priors) -> Vec<Candidate> {
    let is_disputed = |byte| !pages(candidates).map(|(_, page)| page[byte]).all_equal();
    let mut wanted: [_; 256] =
        std::array::from_fn(|byte| if is_disputed(byte) { (WORDS_FOR_EACH, TRIES) } else { (0, 0) });
    let (mut words, mut counts) = (Vec::new(), [0_usize; 256]);
    for (at, &byte) in bytes.iter().enumerate() {
        counts[usize::from(byte)] += 1;
        if let (left @ 1.., tries @ 1..) = &mut wanted[usize::from(byte)] {
            let word = word_around(bytes, at);
            *tries -= 1;
            if !words.contains(&word) {
                *left -= 1;
                words.push(word);
            }
        }
    }
    let words = spread(&words).collect_vec();
    let plain =
        pages(candidates).take(1).flat_map(|(any, _)| Fragment::whole(bytes).cut_to(OPENING).chars(any));
    let plain = plain.map(|c| u8::try_from(c).unwrap_or(b'?')).collect_vec();
    let lines = plain.split(|&byte| byte == b'\n').map(Fragment::whole).collect_vec();

    let mut priors = candidates.select(|one, prior| {
        let page = page(one).filter(|_| one.is_ebcdic())?;
        let is_national_sign = |c: &char| !c.is_ascii() && (*c < 'À' || !c.is_alphabetic());
        let signs = words.iter().flat_map(|word| word.chars(one)).filter(is_national_sign).count();
        Some(prior + by_brackets(page, &counts) + NATIONAL_SIGN * signs as f32)
    });
    // That the text is EBCDIC at all is settled already.
    priors.unknown = f32::MIN;
    let mut ranking = rank(&words, &priors, &AsciiWords::of(&lines, priors.weights));
    // Brackets that pair up are code, in which almost any letter would mend `args[key]`.
    if ranking
        .first()
        .and_then(|best| page(best.encoding))
        .is_some_and(|best| by_brackets(best, &counts) <= 0.0)
    {
        allow_for_relatives(|| words, &mut ranking, candidates);
    }
    ranking
}

fn word_around(bytes: &[u8], at: usize) -> Fragment<'_> {
    let is_inside = |byte: &&u8| **byte > SPACE;
    let start = at - bytes[..at].iter().rev().take(REACH).take_while(is_inside).count();
    Fragment::whole(&bytes[start..at + bytes[at..].iter().take(REACH).take_while(is_inside).count()])
}

/// What the counts of its brackets say for a page. One page has `]` where others have `|` or `!`.
fn by_brackets(page: &[char; 256], counts: &[usize; 256]) -> f32 {
    let count = |c| page.iter().position(|&own| own == c).map_or(0, |byte| counts[byte]);
    let of_pair = |(opening, closing)| {
        let (all, unmatched) = (count(opening) + count(closing), count(opening).abs_diff(count(closing)));
        if unmatched * 8 <= all {
            MATCHED * all.min(MOST_MATCHED) as f32
        } else {
            UNMATCHED * (unmatched * all.min(MOST_UNMATCHED)) as f32 / all as f32
        }
    };
    [('[', ']'), ('{', '}')].map(of_pair).iter().sum()
}
