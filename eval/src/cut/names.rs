//! The names in a folder or a zip, one on each line.

use itertools::Itertools;

use super::cutter::{Cutter, Pool};
use crate::{charset, sample::Sample};

/// The encodings that Windows gave the names in a zip.
pub const ASIAN_AND_RUSSIAN: &[(&str, &str)] =
    &[("zh-Hans", "GBK"), ("zh-Hant", "Big5"), ("ja", "Shift_JIS"), ("ko", "EUC-KR"), ("ru", "IBM866")];

pub const LATIN: &[(&str, &str)] = &[
    ("de", "IBM437"),
    ("fr", "IBM850"),
    ("es", "IBM850"),
    ("pl", "IBM852"),
    ("cs", "IBM852"),
    ("tr", "IBM857"),
    ("de", "windows-1252"),
    ("fr", "windows-1252"),
    ("pt", "windows-1252"),
    ("pl", "ISO-8859-2"),
];

const ENDINGS: [&str; 8] = ["", ".txt", ".doc", ".jpg", ".mp3", " (2).pdf", "_2009.xls", "01.srt"];

/// One to three words, or two to six characters of Chinese or Japanese.
fn name<'a>(cutter: &mut Cutter<'a>, language: &'a str) -> Option<String> {
    let count = cutter.pick(&[1, 1, 2, 2, 3])?;
    let stem = (0..20).find_map(|_| {
        let words = cutter.words(language, count)?;
        let is_plain =
            !words.contains(|c: char| c.is_ascii_punctuation() || "。、，：；（）「」“”".contains(c));
        Some(words).filter(|words| is_plain && words.len() <= 100 && words.chars().count() >= 2)
    })?;
    Some(stem + cutter.pick(&ENDINGS)?)
}

fn listing<'a>(cutter: &mut Cutter<'a>, language: &'a str, count: usize) -> Option<String> {
    let names: Vec<_> = (0..count).map(|_| name(cutter, language)).collect::<Option<_>>()?;
    names.iter().all_unique().then(|| names.join("\n"))
}

pub fn legacy(cutter: &mut Cutter, systems: &[(&'static str, &'static str)], count: usize) -> Option<Sample> {
    let (language, encoding) = cutter.pick(systems)?;
    let text = listing(cutter, language, count)?;
    Some(Sample::new(language, &[encoding], charset::encode(&text, encoding)?, text))
}

/// What unpacking a zip on another system leaves.
pub fn garbled(cutter: &mut Cutter, count: usize) -> Option<Sample> {
    let (language, legacy) = cutter.pick(ASIAN_AND_RUSSIAN)?;
    let chain = [cutter.pick(&[legacy, "UTF-8"])?, cutter.pick(&["IBM437", "windows-1252"])?];
    let text = listing(cutter, language, count)?;
    Some(Sample::new(language, &chain, charset::misread(&text, &chain)?, text))
}

pub fn healthy(cutter: &mut Cutter) -> Option<Sample> {
    let pool = cutter.pick(&[Pool::Modelled, Pool::Unmodelled])?;
    let (language, count) = (cutter.tag(pool)?, cutter.pick(&[1, 5])?);
    Some(Sample::healthy(language, listing(cutter, language, count)?))
}
