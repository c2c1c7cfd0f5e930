//! Seeded draws of languages, lines and words.

use std::ops::RangeInclusive;

use fastrand::Rng;
use sha2::{Digest, Sha256};

use crate::{
    languages::{self, Language, MODELLED},
    text::{Corpus, PLACES, soundness},
};

/// What a language is drawn from.
#[derive(Clone, Copy)]
pub enum Pool {
    Modelled,
    Unmodelled,
    Places,
}

pub struct Cutter<'a> {
    corpus: &'a Corpus,
    pub(super) rng: Rng,
    /// Each as many times as its weight.
    modelled: Vec<&'static Language>,
    unmodelled: Vec<&'a str>,
}

impl<'a> Cutter<'a> {
    pub fn new(corpus: &'a Corpus, seed: &str) -> Self {
        let present = MODELLED.iter().filter(|language| corpus.languages().any(|tag| tag == language.tag));
        Self {
            corpus,
            rng: Rng::with_seed(
                Sha256::digest(seed).iter().take(8).fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
            ),
            modelled: present.flat_map(|language| vec![language; language.weight]).collect(),
            unmodelled: corpus
                .languages()
                .filter(|&tag| tag != PLACES && languages::modelled(tag).is_none())
                .collect(),
        }
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        self.rng.choice(choices).copied()
    }

    pub(super) fn language(&mut self, is_wanted: impl Fn(&Language) -> bool) -> Option<&'static Language> {
        let wanted: Vec<_> = self.modelled.iter().copied().filter(|language| is_wanted(language)).collect();
        self.pick(&wanted)
    }

    pub(super) fn tag(&mut self, pool: Pool) -> Option<&'a str> {
        match pool {
            Pool::Modelled => self.language(|_| true).map(|language| language.tag),
            Pool::Unmodelled => self.rng.choice(&self.unmodelled).copied(),
            Pool::Places => Some(PLACES),
        }
    }

    /// Consecutive sound lines, with whatever markup they have.
    pub(super) fn sound_lines(&mut self, language: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.corpus.lines(language, &mut self.rng).filter(move |line| soundness::is_sound(line, language))
    }

    /// Consecutive lines of plain words.
    pub(super) fn prose(&mut self, language: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.corpus.lines(language, &mut self.rng).filter(move |line| soundness::is_prose(line, language))
    }

    /// `count` words in a row that are not all ASCII. One word comes without its punctuation.
    pub(super) fn words(&mut self, language: &'a str, count: usize) -> Option<String> {
        self.prose(language).take(50).find_map(|line| {
            let words = words_of(line, language);
            let runs = words.windows(count).map(<[_]>::concat).map(|run| {
                run.trim_matches(|c: char| c == ' ' || (count == 1 && is_punctuation(c))).to_owned()
            });
            self.rng.choice(runs.filter(|run| !run.is_ascii()).collect::<Vec<_>>())
        })
    }

    /// A few words, as someone would paste them.
    pub(super) fn phrase(&mut self, language: &'a str) -> Option<String> {
        let count = self.rng.usize(3..=7);
        self.words(language, count)
    }

    /// `count` characters in a row that are all of one `kind`.
    pub(super) fn characters(
        &mut self,
        language: &'a str,
        count: usize,
        kind: fn(char) -> bool,
    ) -> Option<String> {
        self.prose(language).take(50).find_map(|line| {
            // Korean has few words of eight syllables, so a long run may hold spaces.
            let places: Vec<_> = line.char_indices().filter(|&(_, c)| c != ' ' || count < 4).collect();
            let runs: Vec<_> =
                places.windows(count).filter(|run| run.iter().all(|&(_, c)| kind(c))).collect();
            let run = self.rng.choice(runs)?;
            let (last, c) = run[count - 1];
            Some(line[run[0].0..last + c.len_utf8()].to_owned())
        })
    }

    /// Consecutive lines of prose, each cut to a number of words in `lengths`, as in a subtitle or a table.
    pub(super) fn rows(
        &mut self,
        language: &'a str,
        lengths: RangeInclusive<usize>,
    ) -> impl Iterator<Item = String> + use<'a> {
        let mut rng = self.rng.fork();
        self.prose(language).map(move |line| {
            let words = words_of(line, language).into_iter().take(rng.usize(lengths.clone()));
            words.collect::<String>().trim_end().to_owned()
        })
    }
}

fn is_punctuation(c: char) -> bool {
    c.is_ascii_punctuation() || "«»„“”‘’…–—¿¡،؟。、，：；！？（）「」\u{A0}".contains(c)
}

/// The words of a line, each with the space after it. A script with no spaces is cut at a word's usual length.
fn words_of<'a>(line: &'a str, language: &str) -> Vec<&'a str> {
    let longest = match language {
        "ja" | "zh-Hans" | "zh-Hant" => 2,
        "th" => 6,
        _ => usize::MAX,
    };
    let mut len = 0;
    let ends_word = |c: char| {
        len += usize::from(!c.is_ascii());
        let is_end = c == ' ' || len == longest;
        if is_end {
            len = 0;
        }
        is_end
    };
    line.split_inclusive(ends_word).collect()
}
