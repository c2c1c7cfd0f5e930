//! Reading the word lists and texts that the model is trained on.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

/// Pieces of text, each with how often it occurs.
pub type Phrases = Vec<(String, f64)>;

pub struct Sources(PathBuf);

impl Sources {
    pub fn at(folder: PathBuf) -> Result<Self> {
        ensure!(folder.is_dir(), "{} is missing: run model/fetch.sh", folder.display());
        Ok(Self(folder))
    }

    /// The commonest words of one of wordfreq's lists.
    pub fn wordfreq(&self, code: &str, most: usize) -> Result<Phrases> {
        let list = |size| self.0.join(format!("wordfreq/{size}_{code}.msgpack.gz"));
        let path = if list("large").exists() { list("large") } else { list("small") };
        let mut packed = Vec::new();
        flate2::read::GzDecoder::new(fs::File::open(path)?).read_to_end(&mut packed)?;
        let value = rmpv::decode::read_value(&mut packed.as_slice())?;
        // After a header, the nth list holds the words that are n centibels rarer than certainty.
        let bands = value.as_array().context("not a list of bands")?.iter().skip(1).zip(0..);
        let words = bands.flat_map(|(band, centibels)| {
            let words = band.as_array().into_iter().flatten().filter_map(rmpv::Value::as_str);
            words.map(move |word| (word.to_owned(), 10_f64.powf(-f64::from(centibels) / 100.0)))
        });
        Ok(words.take(most).collect())
    }

    /// Word counts from the Thai National Corpus.
    pub fn thai(&self) -> Result<Phrases> {
        let list = read(&self.0.join("pythainlp/tnc_freq.txt"))?;
        let rows = list.lines().filter_map(|line| line.split_once('\t'));
        rows.map(|(word, count)| Ok((word.to_owned(), count.trim().parse()?))).collect()
    }

    /// The distinct lines of LibreOffice's interface, without the marks for shortcut keys.
    pub fn libreoffice(&self, code: &str) -> Result<Phrases> {
        let text = read(&self.0.join(format!("libreoffice/{code}.txt")))?.replace(['~', '_'], "");
        Ok(text.lines().unique().map(|line| (line.to_owned(), 1.0)).collect())
    }

    /// A CLDR locale's names for places, languages, dates, units and emoji.
    pub fn cldr(&self, code: &str) -> Result<Phrases> {
        const PROSE: &[&str] = &[
            "annotation",
            "language",
            "territory",
            "script",
            "month",
            "day",
            "displayName",
            "relative",
            "relativeTimePattern",
            "unitPattern",
            "standard",
            "type",
            "characterLabel",
            "exemplarCharacters",
        ];
        let mut phrases = Vec::new();
        for part in ["main", "annotations"] {
            let path = self.cldr_folder().join(format!("{part}/{code}.xml"));
            if !path.exists() {
                continue;
            }
            let xml = read(&path)?;
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            let document = roxmltree::Document::parse_with_options(&xml, options)?;
            let prose = document.descendants().filter(|node| PROSE.contains(&node.tag_name().name()));
            // Of the lists of letters, only the main one says what the language is written in.
            let prose =
                prose.filter(|node| !(node.has_tag_name("exemplarCharacters") && node.has_attribute("type")));
            phrases.extend(prose.filter_map(|node| node.text()).unique().map(|text| (text.to_owned(), 1.0)));
        }
        Ok(phrases)
    }

    /// CLDR's languages, without their regional variants.
    pub fn cldr_languages(&self) -> Result<Vec<String>> {
        let mut codes = Vec::new();
        for entry in fs::read_dir(self.cldr_folder().join("main"))? {
            let name = entry?.file_name();
            let code = name.to_str().and_then(|name| name.strip_suffix(".xml"));
            codes.extend(code.filter(|code| code.len() <= 3 && !code.contains('_')).map(str::to_owned));
        }
        codes.sort();
        Ok(codes)
    }

    fn cldr_folder(&self) -> PathBuf {
        self.0.join("cldr/usr/share/unicode/cldr/common")
    }
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| path.display().to_string())
}
