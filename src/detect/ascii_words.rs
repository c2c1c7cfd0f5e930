//! What the ASCII words of some lines say about their language. They read the same in every encoding.

use super::{
    fragment::{Fragment, spread},
    weights::Weights,
};
use crate::language::{Language, Languages, Tally, table::LANES};

const SCORED: usize = 12;
const LONGEST: usize = 24;

/// The log-odds of each language, and of a list of names.
pub struct AsciiWords(Option<([f32; LANES], f32)>);

impl AsciiWords {
    pub const NONE: Self = Self(None);

    pub fn of(lines: &[Fragment<'_>], weights: &'static Weights) -> Self {
        let (mut tally, mut count) = (Tally::new(Languages::ALL), 0.0);
        tally.allow_names(&weights.borrowing);
        for word in spread(lines).take(32).flat_map(|line| plain_words(line.bytes)).take(SCORED) {
            tally.add(word.iter().map(|&byte| char::from(byte)));
            count += 1.0;
        }
        if count == 0.0 {
            // Markup has no plain words, and yet a lone letter in it is not the whole text.
            let is_markup = lines.first().is_some_and(|line| line.bytes.len() > LONGEST);
            return Self(is_markup.then_some(([0.0; LANES], 0.0)));
        }
        let best = Languages::ALL.iter().map(|language| tally.log_prob(language)).fold(f32::MIN, f32::max);
        let as_english = tally.log_prob(Language::ENGLISH) + weights.ascii_word * (count + 1.0);
        let mut odds = [0.0; LANES];
        for language in Languages::ALL.iter() {
            odds[language.index()] =
                (tally.log_prob(language).max(as_english) - best).max(weights.ascii_words);
        }
        Self(Some((odds, (tally.log_prob_as_names() - best).max(weights.ascii_words))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// How much less likely the words are in a language than in the one that suits them best, in nats.
    pub fn log_odds(&self, language: Language) -> f32 {
        self.0.as_ref().map_or(0.0, |(odds, _)| odds[language.index()])
    }

    pub fn log_odds_as_names(&self) -> f32 {
        self.0.as_ref().map_or(0.0, |&(_, odds)| odds)
    }
}

/// The words that stand between spaces, as in prose. `user_id` and `caf\u00e9` are in no language.
pub fn plain_words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = bytes.split(u8::is_ascii_whitespace).map(|token| match token {
        [word @ .., b'.' | b',' | b':' | b'!' | b'?'] | word => word,
    });
    words.filter(|word| (1..LONGEST).contains(&word.len()) && word.iter().all(u8::is_ascii_alphabetic))
}
