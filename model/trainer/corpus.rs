//! Which sources each language is trained on, and in what shares.

use std::collections::BTreeMap;

use anyhow::Result;
use icu_properties::props::Script;
use mojiscope::language::{Language, table::ORDER, words};

use crate::{
    sources::{Phrases, Sources},
    spelling::{respell, traditional},
};

/// Frequencies are raised to this power, since titles, names and cells hold rarer words than prose does.
const FLATTENING: f64 = 0.75;
/// Rarer words than this add little to an alphabet's n-grams.
const MOST_WORDS: usize = 150_000;

/// Words, with counts scaled so that the rarest counts for about one.
type Words = BTreeMap<Vec<u16>, f64>;

pub struct Corpus {
    pub words: Words,
    /// The longest n-gram to count.
    pub order: usize,
    /// In a script that runs its words together, how many runs end for each letter.
    pub run_ends: Option<f64>,
    /// How much of the file the language deserves.
    pub importance: f64,
}

impl Corpus {
    pub fn of(language: Language, sources: &Sources) -> Result<Self> {
        let tag = language.tag();
        let listed = |code| anyhow::Ok(count(&respell(tag, sources.wordfreq(code, MOST_WORDS)?)));
        let whole_list = |code| sources.wordfreq(code, usize::MAX);
        let office = |code| anyhow::Ok(count(&sources.libreoffice(code)?));
        let cldr = |code| anyhow::Ok(count(&sources.cldr(code)?));

        let words = match tag {
            "und" => {
                let locales = sources.cldr_languages()?;
                let locales = locales.iter().map(|code| Ok((count(&sources.cldr(code)?), 1.0)));
                blend(locales.collect::<Result<_>>()?)
            }
            "af" | "be" | "br" | "cy" | "eo" | "et" | "eu" | "ga" | "gd" | "gl" | "ka" | "kk" | "sr"
            | "tg" => blend(vec![(office(tag)?, 1.0), (cldr(tag)?, 0.7)]),
            "fo" | "mt" | "se" | "sq" => cldr(tag)?,
            "he-x-visual" => listed("he")?,
            "hr" => listed("sh")?,
            "th" => blend(vec![(count(&sources.thai()?), 1.0), (office("th")?, 0.15), (cldr("th")?, 0.1)]),
            "ja" => blend(vec![(count(&whole_list("ja")?), 1.0), (office("ja")?, 0.08)]),
            "ko" => blend(vec![(count(&whole_list("ko")?), 1.0), (office("ko")?, 0.15), (cldr("ko")?, 0.1)]),
            "zh-Hans" => blend(vec![(count(&whole_list("zh")?), 1.0), (office("zh-cn")?, 0.05)]),
            "zh-Hant" => {
                let simplified = whole_list("zh")?;
                blend(vec![
                    (count(&traditional(&simplified, "s2twp.json")?), 1.0),
                    (count(&traditional(&simplified, "s2hk.json")?), 0.2),
                    (office("zh-tw")?, 0.06),
                    (cldr("zh_Hant")?, 0.04),
                ])
            }
            _ => listed(tag)?,
        };
        let (order, run_ends, importance) = match tag {
            "ja" | "zh-Hans" | "zh-Hant" => (2, Some(0.12), 8.0),
            "ko" => (2, Some(0.35), 6.0),
            "th" => (3, Some(0.06), 3.0),
            "und" => (3, None, 0.7),
            "ka" | "kk" | "tg" => (3, None, 0.3),
            "en" => (ORDER, None, 4.0),
            // No legacy encoding needs these; they are only to be named.
            "bn" | "hi" | "ta" => (2, None, 0.1),
            _ => (ORDER, None, f64::from(language.prior() + 2.0).min(0.0).exp().powf(0.6)),
        };
        Ok(Self { words, order, run_ends, importance })
    }
}

/// Counts the words that are in the source's main script, leaving out the English that any source has.
fn count(phrases: &Phrases) -> Words {
    let mut scripts = BTreeMap::<Script, Words>::new();
    for (phrase, frequency) in phrases {
        words::split(phrase.chars(), |word| {
            *scripts.entry(word.script).or_default().entry(word.letters.to_vec()).or_default() += frequency;
        });
    }
    let mut words = scripts.into_values().max_by_key(Words::len).unwrap_or_default();
    let rarest = phrases.iter().map(|(_, frequency)| *frequency).rev().take(100).fold(0.0, f64::max);
    for count in words.values_mut() {
        *count = (*count / rarest).powf(FLATTENING);
    }
    words
}

/// Mixes sources. Each has as many letters as its share of the first.
fn blend(parts: Vec<(Words, f64)>) -> Words {
    let letters = |words: &Words| words.iter().map(|(word, count)| word.len() as f64 * count).sum::<f64>();
    let whole = letters(&parts[0].0);
    let mut blended = Words::new();
    for (words, share) in parts {
        let scale = share * whole / letters(&words);
        for (word, count) in words {
            *blended.entry(word).or_default() += count * scale;
        }
    }
    blended
}
