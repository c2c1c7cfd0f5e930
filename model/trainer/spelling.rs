//! Spellings that the word lists fold away, or that a legacy encoding forces.

use std::{io::Write, process::Command};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;

use crate::sources::Phrases;

/// Gives each word in the spellings that files really have, sharing its frequency among them.
pub fn respell(tag: &str, phrases: Phrases) -> Phrases {
    let respelt = phrases.into_iter().flat_map(|(word, frequency)| {
        spellings(tag, word).into_iter().map(move |(word, share)| (word, frequency * share))
    });
    respelt.collect()
}

fn spellings(tag: &str, word: String) -> Vec<(String, f64)> {
    match tag {
        "de" if word.contains("ss") => {
            const LONG_VOWELS: &[&str] = &[
                "eiss", "iess", "ausse", "äuss", "gross", "gröss", "strass", "fuss", "füss", "spass",
                "massn", "mäss", "gruss", "grüss", "süss", "bloss", "stoss", "stöss", "massen", "massst",
                "buss",
            ];
            // The rest had ß before 1996 (daß, muß), and legacy files are often that old.
            let share = if LONG_VOWELS.iter().any(|stem| word.contains(stem)) { 0.8 } else { 0.03 };
            vec![(word.replacen("ss", "ß", 1), share), (word, 1.0 - share)]
        }
        "el" => {
            let as_capitals = word.nfd().filter(|&c| c != '\u{301}').nfc().collect();
            let with_final_sigma =
                word.strip_suffix('σ').map_or_else(|| word.clone(), |stem| format!("{stem}ς"));
            vec![(with_final_sigma, 0.97), (as_capitals, 0.03)]
        }
        "ro" => vec![(word.replace('ș', "ş").replace('ț', "ţ"), 0.6), (word, 0.4)],
        // A capital I is lower-cased to i, though in Turkish it stands for ı.
        "tr" if word.contains('ı') => vec![(word.replace('ı', "i"), 0.02), (word, 0.98)],
        // windows-1256 has no Persian yeh.
        "fa" | "ur" => vec![(word.replace('ی', "ي"), 0.5), (word, 0.5)],
        "he-x-visual" => vec![(word.chars().rev().collect(), 1.0)],
        _ => vec![(word, 1.0)],
    }
}

/// Turns Simplified Chinese into Traditional, by one of OpenCC's configurations.
pub fn traditional(phrases: &Phrases, configuration: &str) -> Result<Phrases> {
    let mut input = tempfile::NamedTempFile::new()?;
    input.write_all(itertools::join(phrases.iter().map(|(word, _)| word), "\n").as_bytes())?;
    let output = Command::new("opencc").args(["-c", configuration, "-i"]).arg(input.path()).output();
    let converted = String::from_utf8(output.context("running opencc")?.stdout)?;
    ensure!(converted.lines().count() == phrases.len(), "opencc did not convert every word");
    Ok(converted.lines().zip(phrases).map(|(word, (_, frequency))| (word.to_owned(), *frequency)).collect())
}
