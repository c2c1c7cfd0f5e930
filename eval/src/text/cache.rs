//! The folder that holds the packages, and their text as `text-*/LANGUAGE/GENRE.PART`.

use std::{
    collections::{BTreeMap, HashSet},
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::{
    corpus::{Corpus, Part},
    documents::{self, Document},
    packages::{self, Package},
};

/// Whatever decides the text. A change to any of it makes the text anew.
const RECIPE: [&str; 4] =
    [packages::LIST, include_str!("documents.rs"), include_str!("cache.rs"), include_str!("../languages.rs")];

pub struct Cache {
    text: PathBuf,
}

impl Cache {
    /// Opens `$MOJISCOPE_EVAL_CACHE`, or else `target/eval`, and fetches what it lacks.
    pub fn open() -> Result<Self> {
        let root = env::var_os("MOJISCOPE_EVAL_CACHE")
            .map_or_else(|| crate::docs::repository().join("target/eval"), PathBuf::from);
        let text = root.join(format!("text-{}", hex::encode(&Sha256::digest(RECIPE.concat())[..4])));
        if !text.exists() {
            let documents = fetch(&root.join("packages"))?;
            // An interrupted run must not leave half of the text to be taken for all of it.
            let unfinished = tempfile::tempdir_in(&root)?;
            for (name, lines) in sort_into_files(documents) {
                let path = unfinished.path().join(name);
                fs::create_dir_all(path.parent().context("no folder")?)?;
                fs::write(path, lines)?;
            }
            fs::rename(unfinished.path(), &text)?;
        }
        Ok(Self { text })
    }

    pub fn corpus(&self, part: Part) -> Result<Corpus> {
        let mut corpus = Corpus::default();
        for folder in list(&self.text)? {
            let language = folder.file_name().unwrap_or_default().to_string_lossy();
            for file in list(&folder)?.iter().filter(|file| file.extension() == Some(part.name().as_ref())) {
                corpus.add(&language, fs::read_to_string(file)?);
            }
        }
        Ok(corpus)
    }

    /// Everything in a language, from both parts, with its markup and its flaws. No line occurs twice.
    pub fn all_text(&self, language: &str) -> Result<String> {
        list(&self.text.join(language))?.iter().map(|file| Ok(fs::read_to_string(file)?)).collect()
    }
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn fetch(folder: &Path) -> Result<Vec<Document>> {
    fs::create_dir_all(folder)?;
    let packages = Package::all();
    let files = packages.iter().map(|package| package.fetch(folder)).collect::<Result<Vec<_>>>()?;
    eprintln!("unpacking {} packages", packages.len());
    let read = packages.par_iter().zip(files).map(|(package, file)| {
        let unpacked = tempfile::tempdir_in(folder)?;
        packages::unpack(&file, unpacked.path())?;
        documents::read(package.name, unpacked.path())
    });
    Ok(read.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The contents of each file. A line is kept where it is first seen, so the parts share none, and a line that was
/// left untranslated counts only as English.
fn sort_into_files(mut documents: Vec<Document>) -> BTreeMap<String, String> {
    documents.sort_by_key(|document| document.language != "en");
    let mut files = BTreeMap::<_, String>::new();
    let mut seen = HashSet::new();
    for Document { genre, name, language, text } in &documents {
        let part = if Sha256::digest(name)[1] % 2 == 0 { Part::Fit } else { Part::Report };
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if !seen.contains(&("en", line)) && seen.insert((language.as_str(), line)) {
                files.entry(format!("{language}/{genre}.{}", part.name())).or_default().extend([line, "\n"]);
            }
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translations_share_a_part_and_the_parts_share_no_line() {
        let documents = [("de", "d", "Ja\nOK"), ("de", "a", "Ja\nNein"), ("en", "d", "Yes\nOK")].map(
            |(language, name, text)| Document {
                genre: "help",
                name: name.into(),
                language: language.into(),
                text: text.into(),
            },
        );
        let files: Vec<_> =
            sort_into_files(documents.into()).into_iter().map(|(name, text)| name + ": " + &text).collect();
        assert_eq!(files, ["de/help.fit: Ja\n", "de/help.report: Nein\n", "en/help.fit: Yes\nOK\n"]);
    }
}
