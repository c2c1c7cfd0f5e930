//! `mojiscope.toml`.

use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Path, PathBuf},
    str::FromStr,
};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use crate::{code::Code, language::Languages, settings::Settings, unicode::visible};

pub const FILE_NAME: &str = "mojiscope.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    exclude: Vec<String>,
    ignore: Vec<Parsed<Code>>,
    lang: Vec<Parsed<Languages>>,
    paths: BTreeMap<String, PathRules>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PathRules {
    ignore: Vec<Parsed<Code>>,
    lang: Vec<Parsed<Languages>>,
}

/// A value that is spelt as on the command line.
struct Parsed<T>(T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

pub struct Config {
    exclude: Gitignore,
    everywhere: PathRules,
    /// Of two patterns that start alike, the longer comes last.
    paths: Vec<(Gitignore, PathRules)>,
}

/// A file that makes no sense, and what is wrong with it.
#[derive(Clone)]
pub struct BadConfig {
    pub file: PathBuf,
    pub reason: String,
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self, BadConfig> {
        let file = folder.join(FILE_NAME);
        let bad = |reason: &dyn Display| BadConfig {
            file: file.clone(),
            reason: visible(&reason.to_string()).into(),
        };
        let text = std::fs::read_to_string(&file).map_err(|error| bad(&error))?;
        let ConfigFile { exclude, ignore, lang, paths } = toml::from_str(&text).map_err(|error| {
            let before = error.span().map_or("", |span| &text[..span.start]);
            bad(&format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
        })?;
        let matcher = |globs: &[String]| {
            let mut builder = GitignoreBuilder::new(folder);
            let added = globs.iter().try_for_each(|glob| {
                builder.add_line(None, &glob.replacen("./", "/", glob.starts_with("./").into())).map(drop)
            });
            added.and_then(|()| builder.build()).map_err(|error| bad(&error))
        };
        let paths = paths
            .into_iter()
            .map(|(glob, rules)| Ok((matcher(&[glob])?, rules)))
            .collect::<Result<_, _>>()?;
        Ok(Self { exclude: matcher(&exclude)?, everywhere: PathRules { ignore, lang }, paths })
    }

    /// `path` is real, and lies under the file's folder. `with_parents` is for one that no walk has led to.
    pub fn excludes(&self, path: &Path, is_folder: bool, with_parents: bool) -> bool {
        let matched = if with_parents { Gitignore::matched_path_or_any_parents } else { Gitignore::matched };
        matched(&self.exclude, path, is_folder).is_ignore()
    }

    /// Flags win: `--select` over `ignore`, and `--lang` over `lang`.
    pub fn apply(&self, file: &Path, settings: &mut Settings) {
        let has_lang_flag = settings.hints.languages != Languages::default();
        let own =
            self.paths.iter().filter(|(glob, _)| glob.matched_path_or_any_parents(file, false).is_ignore());
        for PathRules { ignore, lang } in [&self.everywhere].into_iter().chain(own.map(|(_, rules)| rules)) {
            if !settings.codes_are_named {
                settings.codes.retain(|code| ignore.iter().all(|ignored| ignored.0 != *code));
            }
            if !has_lang_flag && !lang.is_empty() {
                settings.hints.languages = lang.iter().fold(Languages::default(), |all, more| all | more.0);
            }
        }
    }
}
