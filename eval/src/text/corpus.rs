//! Lines of text in many languages, held in memory.

use std::collections::BTreeMap;

use fastrand::Rng;

/// Stands where a language would, for names of places from all over the world.
pub const PLACES: &str = "places";

/// A genre with more bytes than this is drawn no more often, so that manual pages do not drown the rest.
const AMPLE: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    /// For fitting weights and reading misses
    Fit,
    /// For the figures in the docs
    Report,
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fit => "fit",
            Self::Report => "report",
        }
    }
}

/// For each language, the lines of each genre.
#[derive(Default)]
pub struct Corpus(BTreeMap<String, Vec<String>>);

impl Corpus {
    /// The text that was written for the project's tests.
    pub fn quick() -> Self {
        let mut corpus = Self::default();
        for section in include_str!("../../quick.txt").split("\n\n") {
            let (language, lines) = section.split_once('\n').expect("a tag, then lines");
            corpus.add(language, format!("{}\n", lines.trim_end()));
        }
        corpus
    }

    pub(super) fn add(&mut self, language: &str, lines: String) {
        self.0.entry(language.to_owned()).or_default().push(lines);
    }

    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Every line of a language once, in order, from a random line of a random genre.
    pub fn lines<'a>(&'a self, language: &str, rng: &mut Rng) -> impl Iterator<Item = &'a str> + use<'a> {
        let genres = self.0.get(language).map_or(&[][..], Vec::as_slice);
        let first = weighted(rng, genres.iter().map(|text| text.len().min(AMPLE))).unwrap_or_default();
        let text = genres.get(first).map_or("", String::as_str);
        let byte = rng.u64(..=text.len() as u64) as usize;
        let start =
            text.as_bytes()[byte..].iter().position(|&byte| byte == b'\n').map_or(0, |at| byte + at + 1);
        let others = genres.iter().cycle().skip(first + 1).take(genres.len().saturating_sub(1));
        [&text[start..], &text[..start]].into_iter().chain(others.map(String::as_str)).flat_map(str::lines)
    }
}

/// An index, drawn in proportion to its weight.
fn weighted(rng: &mut Rng, mut weights: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let mut left = rng.choice(0..weights.clone().sum())?;
    weights.position(|weight| left.checked_sub(weight).map(|rest| left = rest).is_none())
}
