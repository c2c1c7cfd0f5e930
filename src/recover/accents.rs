//! Suspects one Latin page of having been read as another, from the letters that a file uses.
//!
//! No line of such a file need look odd: `õ` is a sound letter, but not among Hungarian words.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{
    chain::{Misreading, all_misreadings},
    coincidence::has_latin_word,
    fields::next_high,
    misreader::ReadFrom,
    propose::is_distinct,
};
use crate::{
    detect::Hints,
    language::{Language, Languages, Tally, letter_cost},
};

/// A letter that costs more than this, in nats, is not one of a language's own.
const OWN_LETTER: f32 = 9.0;
/// How many bytes of text tell its language, and how far behind the best another is still tried, in nats.
const TELLING: (usize, f32) = (800, 20.0);
/// How many misreadings get their words looked at, and how many of those a trial.
const SHORTLIST: (usize, usize) = (12, 3);
/// What it costs in the ranking that a reader cannot have given every letter, in nats.
const ONLY_SOME_ROWS: f32 = 6.0;
/// How many words of each letter are looked at.
const EXAMPLES: usize = 4;

/// The misreadings that would turn letters which are foreign to the cells' language into letters of better words.
pub(super) fn suspected(cells: &[&str], hints: &Hints) -> Vec<Misreading> {
    let accented =
        cells.iter().flat_map(|&cell| accented_words(cell).map(move |word| (cell, word))).collect_vec();
    let mut letters: Vec<(char, Vec<&str>)> = Vec::new();
    for &(_, word) in &accented {
        for c in word.chars().filter(|c| !c.is_ascii()) {
            let place = letters.binary_search_by_key(&c, |&(letter, _)| letter);
            let place = place.unwrap_or_else(|place| {
                letters.insert(place, (c, Vec::new()));
                place
            });
            let examples = &mut letters[place].1;
            if examples.len() < EXAMPLES && !examples.contains(&word) {
                examples.push(word);
            }
        }
    }
    if letters.iter().flat_map(|(_, examples)| examples).all_equal() {
        return Vec::new();
    }
    let (all_letters, mut ranked) = (letters.iter().map(|&(c, _)| c).collect::<String>(), Vec::new());
    for language in likely_languages(accented.iter().map(|&(cell, _)| cell).dedup()) {
        let foreign = letters.iter().filter(|&&(c, _)| is_foreign(c, language)).collect_vec();
        if foreign.iter().flat_map(|(_, examples)| examples).all_equal() {
            continue;
        }
        let has_language = |one: &Misreading| Languages::of(one.writer.encoding()).contains(language);
        let wanted = all_misreadings()
            .filter(|one| one.is_of_latin_page() && one.is_allowed(hints))
            .filter(has_language);
        for misreading in wanted.filter(|one| is_distinct(one.reader, &all_letters)) {
            let is_own = |&new: &char| !is_foreign(new, language);
            let mended =
                foreign.iter().filter_map(|(c, words)| Some((undone(*c, misreading).filter(is_own)?, words)));
            let (new, words): (String, Vec<_>) = mended.unzip();
            let words = words.into_iter().flatten().copied().unique().collect_vec();
            if words.len() > 1 {
                ranked.push((misreading, language, new, words));
            }
        }
    }
    // A reader that cannot have given `ł` does not explain a whole file that has it.
    let cost = |one: Misreading| {
        let gives_all = all_letters.chars().all(|c| !c.is_alphabetic() || undone(c, one).is_some());
        one.cost() + if gives_all { 0.0 } else { ONLY_SOME_ROWS }
    };
    ranked.sort_by_cached_key(|(one, .., words)| (Reverse(words.len()), (10.0 * cost(*one)) as u32));
    let shortlist = ranked
        .into_iter()
        .unique_by(|(one, language, new, _)| (*language, new.clone(), cost(*one) > one.cost()))
        .take(SHORTLIST.0);
    let gains = shortlist.map(|(misreading, language, _, words)| {
        let gains = words.iter().filter_map(|word| {
            let mended: String = word.chars().map(|c| undone(c, misreading)).collect::<Option<_>>()?;
            let mut tallies = [Tally::new(Languages::ALL), Tally::new(Languages::ALL)];
            tallies.iter_mut().zip([word, mended.as_str()]).for_each(|(tally, text)| tally.add(text.chars()));
            Some((tallies[1].log_prob(language) - tallies[0].log_prob(language)).max(0.0))
        });
        (gains.sum::<f32>(), misreading)
    });
    let promising = gains.filter(|&(gain, one)| gain > one.cost());
    let promising = promising.sorted_by(|a, b| (b.0 - cost(b.1)).total_cmp(&(a.0 - cost(a.1))));
    promising.map(|(_, misreading)| misreading).unique().take(SHORTLIST.1).collect()
}

/// The words that mix ASCII letters with others.
fn accented_words(cell: &str) -> impl Iterator<Item = &str> {
    let (is_gap, mut end) = (|byte: &u8| byte.is_ascii() && !byte.is_ascii_alphabetic(), 0);
    let has_letters = cell.bytes().any(|byte| byte.is_ascii_alphabetic());
    let words = std::iter::from_fn(move || {
        let high = next_high(cell, end).filter(|_| has_letters)?;
        let start = cell.as_bytes()[..high].iter().rposition(is_gap).map_or(0, |gap| gap + 1);
        end = cell.as_bytes()[high..].iter().position(is_gap).map_or(cell.len(), |gap| high + gap);
        Some(&cell[start..end])
    });
    // Three bytes for each character is Chinese, or the like, around a Latin name.
    words.filter(|word| !word.bytes().any(|byte| matches!(byte, 0xE3..=0xED)) && has_latin_word(word))
}

/// Up to four. English wins wherever markup and keywords abound, so the others are measured against the next best.
fn likely_languages<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<Language> {
    let (mut tallies, mut len) = ([Tally::new(Languages::ALL), Tally::new(Languages::ALL)], 0);
    for cell in cells {
        let part = &cell[..cell.floor_char_boundary(TELLING.0 / 4)];
        part.split(' ').for_each(|word| tallies[usize::from(word.is_ascii())].add(word.chars()));
        len += part.len();
        if len > TELLING.0 {
            break;
        }
    }
    let by_ascii = |language: Language| tallies[1].log_prob(language) + language.prior();
    let score = |language: Language| tallies[0].log_prob(language) + by_ascii(language);
    let modelled = || Languages::ALL.iter().filter(|&language| language != Language::OTHER);
    let ranked = modelled().sorted_by(|&a, &b| score(b).total_cmp(&score(a))).take(3).collect_vec();
    let best = score(ranked[usize::from(ranked[0] == Language::ENGLISH)]);
    // The wrong letters may mislead: Turkish with `ý` and `ð` reads best as Faroese.
    let unmisled = modelled()
        .max_by(|&a, &b| by_ascii(a).total_cmp(&by_ascii(b)))
        .filter(|&one| one != Language::ENGLISH);
    ranked
        .into_iter()
        .filter(|&language| score(language) > best - TELLING.1)
        .chain(unmisled)
        .unique()
        .collect()
}

/// Whether a character is a letter that the language lacks, or a sign that is seldom in a word.
pub(super) fn is_foreign(c: char, language: Language) -> bool {
    letter_cost(c, language) > OWN_LETTER
}

fn undone(c: char, misreading: Misreading) -> Option<char> {
    if c.is_ascii() {
        return Some(c);
    }
    let ReadFrom::One(byte) = misreading.reader.code(c) else { return None };
    misreading.writer.encoding().units(&[byte]).next()?.char()
}
