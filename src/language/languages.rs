//! The modelled languages, and sets of them.

use std::{
    fmt,
    ops::{BitAnd, BitOr},
    str::FromStr,
};

/// Tag, English name, and how common the language is, as a log-probability relative to English.
///
/// The model file numbers languages by their place here, so a change needs a new training run.
const LANGUAGES: &[(&str, &str, f32)] = &[
    ("en", "English", 0.0),
    ("und", "an unmodelled language", -3.0),
    ("af", "Afrikaans", -4.5),
    ("ar", "Arabic", -1.5),
    ("be", "Belarusian", -4.0),
    ("bg", "Bulgarian", -2.5),
    ("bn", "Bengali", -3.0),
    ("br", "Breton", -5.5),
    ("ca", "Catalan", -3.0),
    ("cs", "Czech", -1.7),
    ("cy", "Welsh", -4.5),
    ("da", "Danish", -2.5),
    ("de", "German", -0.7),
    ("el", "Greek", -1.8),
    ("eo", "Esperanto", -5.0),
    ("es", "Spanish", -0.7),
    ("et", "Estonian", -3.3),
    ("eu", "Basque", -4.5),
    ("fa", "Persian", -2.5),
    ("fi", "Finnish", -2.5),
    ("fo", "Faroese", -5.5),
    ("fr", "French", -0.7),
    ("ga", "Irish", -4.5),
    ("gd", "Scottish Gaelic", -5.5),
    ("gl", "Galician", -4.5),
    ("he", "Hebrew", -2.0),
    ("he-x-visual", "Hebrew in visual order", -5.0),
    ("hi", "Hindi", -2.5),
    ("hr", "Croatian, Bosnian or Serbian", -2.5),
    ("hu", "Hungarian", -2.0),
    ("id", "Indonesian", -2.5),
    ("is", "Icelandic", -4.0),
    ("it", "Italian", -1.5),
    ("ja", "Japanese", -0.5),
    ("ka", "Georgian", -4.0),
    ("kk", "Kazakh", -4.0),
    ("ko", "Korean", -1.0),
    ("lt", "Lithuanian", -2.5),
    ("lv", "Latvian", -2.7),
    ("mk", "Macedonian", -4.0),
    ("mt", "Maltese", -5.0),
    ("nb", "Norwegian", -2.5),
    ("nl", "Dutch", -2.0),
    ("pl", "Polish", -1.3),
    ("pt", "Portuguese", -1.2),
    ("ro", "Romanian", -2.5),
    ("ru", "Russian", -0.5),
    ("se", "Northern Sami", -6.5),
    ("sk", "Slovak", -2.7),
    ("sl", "Slovenian", -3.0),
    ("sq", "Albanian", -4.0),
    ("sr", "Serbian", -3.5),
    ("sv", "Swedish", -2.0),
    ("ta", "Tamil", -3.5),
    ("tg", "Tajik", -5.0),
    ("th", "Thai", -2.0),
    ("tr", "Turkish", -1.5),
    ("uk", "Ukrainian", -2.0),
    ("ur", "Urdu", -4.0),
    ("vi", "Vietnamese", -2.5),
    ("zh-Hans", "Simplified Chinese", -0.3),
    ("zh-Hant", "Traditional Chinese", -1.0),
];

/// Other tags that people use, in lower case.
const ALIASES: &[(&str, &str)] = &[
    ("zh-cn", "zh-hans"),
    ("zh-sg", "zh-hans"),
    ("zh-tw", "zh-hant"),
    ("zh-hk", "zh-hant"),
    ("zh-mo", "zh-hant"),
    ("no", "nb"),
    ("nn", "nb"),
    ("bs", "hr"),
    ("sr-latn", "hr"),
    ("ms", "id"),
    ("iw", "he"),
];

/// A language that the model knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Language(u8);

impl Language {
    pub const ENGLISH: Self = Self(0);
    /// Every language of CLDR pooled into one, for text that no other model fits.
    pub const OTHER: Self = Self(1);

    /// The BCP 47 tag, such as `zh-Hant`.
    pub fn tag(self) -> &'static str {
        LANGUAGES[self.index()].0
    }

    pub fn name(self) -> &'static str {
        LANGUAGES[self.index()].1
    }

    /// How common the language is, in nats relative to English.
    pub fn prior(self) -> f32 {
        LANGUAGES[self.index()].2
    }

    /// The number that the model file knows it by.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of languages. The default is the empty set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Languages(u64);

impl Languages {
    pub const ALL: Self = Self(u64::MAX >> (64 - LANGUAGES.len()));

    pub fn contains(self, language: Language) -> bool {
        self.0 >> language.0 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Language> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            (rest != 0).then(|| {
                let lowest = rest.trailing_zeros();
                rest &= rest - 1;
                Language(lowest as u8)
            })
        })
    }

    /// The languages with these exact tags, separated by spaces. A wrong tag fails the build.
    pub(super) const fn tagged(tags: &str) -> Self {
        let (mut set, mut rest) = (0, tags.as_bytes());
        while !rest.is_empty() {
            let mut len = 0;
            while len < rest.len() && rest[len] != b' ' {
                len += 1;
            }
            let mut index = 0;
            while !LANGUAGES[index].0.as_bytes().eq_ignore_ascii_case(rest.split_at(len).0) {
                index += 1;
            }
            set |= 1 << index;
            rest = rest.split_at(if len < rest.len() { len + 1 } else { len }).1;
        }
        Self(set)
    }

    /// The languages that a tag, a locale or an English name stands for: `zh` is both kinds of Chinese.
    fn named(name: &str) -> Option<Self> {
        let tag = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, tag)| tag);
        let fits = |language: &Language| {
            let family = language.tag().split('-').next().unwrap_or_default();
            let noun = language.name().rsplit(' ').next().unwrap_or_default();
            [language.tag(), family, language.name(), noun]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(tag))
        };
        let found = Self::ALL.iter().filter(fits).fold(Self::default(), |set, one| set | one.into());
        if found.is_empty() { Self::named(name.rsplit_once(['-', '.'])?.0) } else { Some(found) }
    }
}

impl From<Language> for Languages {
    fn from(language: Language) -> Self {
        Self(1 << language.0)
    }
}

impl BitOr for Languages {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Languages {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("no model for the language {0:?}; the languages are {tags}", tags = known_tags())]
pub struct UnknownLanguage(String);

fn known_tags() -> String {
    let named = Languages::ALL.iter().filter(|&language| language != Language::OTHER);
    itertools::join(named.map(Language::tag), ", ")
}

/// Reads a list such as `ja,zh` or `pt_BR.UTF-8`.
impl FromStr for Languages {
    type Err = UnknownLanguage;

    fn from_str(list: &str) -> Result<Self, Self::Err> {
        list.split(',').try_fold(Self::default(), |set, name| {
            let found = Self::named(&name.trim().to_ascii_lowercase().replace('_', "-"));
            found.map(|found| set | found).ok_or_else(|| UnknownLanguage(name.to_owned()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(list: &str) -> Vec<&'static str> {
        list.parse::<Languages>().unwrap().iter().map(Language::tag).collect()
    }

    #[test]
    fn tags_locales_and_names_are_read() {
        assert_eq!(tags("ja,zh"), ["ja", "zh-Hans", "zh-Hant"]);
        assert_eq!(tags("zh_TW.Big5"), ["zh-Hant"]);
        assert_eq!(tags("pt-BR, Russian"), ["pt", "ru"]);
        assert_eq!(tags("chinese"), tags("zh"));
    }

    #[test]
    fn an_unknown_language_lists_the_known_ones() {
        let message = "ja,xx".parse::<Languages>().unwrap_err().to_string();
        assert!(
            message.starts_with("no model for the language \"xx\"; the languages are en, af, "),
            "{message}"
        );
    }
}
