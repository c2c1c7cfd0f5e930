//! The languages that mojiscope models, and the legacy encodings that each was written in.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Latin,
    /// Any other that fits in a single-byte page.
    Alphabet,
    Cjk,
}

#[derive(Debug)]
pub struct Language {
    pub tag: &'static str,
    pub script: Script,
    /// How often it is drawn, from 1 for a small language to 4 for a large one.
    pub weight: usize,
    pub usual_encodings: &'static [&'static str],
    pub rare_encodings: &'static [&'static str],
}

const fn row(
    tag: &'static str,
    script: Script,
    weight: usize,
    [usual_encodings, rare_encodings]: Encodings,
) -> Language {
    Language { tag, script, weight, usual_encodings, rare_encodings }
}

/// The usual ones, then the rare ones.
type Encodings = [&'static [&'static str]; 2];

const WESTERN: Encodings = [&["windows-1252"], &["ISO-8859-15", "IBM850", "macintosh"]];
const CENTRAL: Encodings = [&["windows-1250", "ISO-8859-2"], &["IBM852"]];
const BALTIC: Encodings = [&["windows-1257"], &["ISO-8859-13", "ISO-8859-4", "IBM775"]];
const CYRILLIC: Encodings = [&["windows-1251"], &["ISO-8859-5", "IBM855", "x-mac-cyrillic"]];
const UNICODE_ONLY: Encodings = [&[], &[]];

use Script::{Alphabet, Cjk, Latin};

pub const MODELLED: &[Language] = &[
    row("af", Latin, 1, WESTERN),
    row("ar", Alphabet, 4, [&["windows-1256", "ISO-8859-6"], &["IBM720"]]),
    row("be", Alphabet, 1, CYRILLIC),
    row("bg", Alphabet, 3, CYRILLIC),
    row("bn", Alphabet, 1, UNICODE_ONLY),
    row("br", Latin, 1, WESTERN),
    row("ca", Latin, 2, WESTERN),
    row("cs", Latin, 4, CENTRAL),
    row("cy", Latin, 1, [&[], &["ISO-8859-14"]]),
    row("da", Latin, 2, [&["windows-1252"], &["IBM865", "macintosh"]]),
    row("de", Latin, 4, [&["windows-1252"], &["IBM437", "IBM850", "macintosh"]]),
    row("el", Alphabet, 4, [&["windows-1253", "ISO-8859-7"], &["IBM737", "IBM869"]]),
    row("en", Latin, 2, WESTERN),
    row("eo", Latin, 1, [&[], &["ISO-8859-3"]]),
    row("es", Latin, 4, WESTERN),
    row("et", Latin, 2, BALTIC),
    row("eu", Latin, 1, WESTERN),
    row("fa", Alphabet, 2, [&["windows-1256"], &[]]),
    row("fi", Latin, 2, WESTERN),
    row("fo", Latin, 1, WESTERN),
    row("fr", Latin, 4, WESTERN),
    row("ga", Latin, 1, WESTERN),
    row("gd", Latin, 1, WESTERN),
    row("gl", Latin, 1, WESTERN),
    row("he", Alphabet, 4, [&["windows-1255"], &["IBM862"]]),
    row("hi", Alphabet, 2, UNICODE_ONLY),
    row("hr", Latin, 3, CENTRAL),
    row("hu", Latin, 4, CENTRAL),
    row("id", Latin, 1, UNICODE_ONLY),
    row("is", Latin, 1, [&["windows-1252"], &["IBM861", "ISO-8859-10"]]),
    row("it", Latin, 3, WESTERN),
    row("ja", Cjk, 4, [&["Shift_JIS", "EUC-JP"], &["ISO-2022-JP"]]),
    row("ka", Alphabet, 1, UNICODE_ONLY),
    row("kk", Alphabet, 1, UNICODE_ONLY),
    row("ko", Cjk, 3, [&["EUC-KR"], &[]]),
    row("lt", Latin, 3, BALTIC),
    row("lv", Latin, 2, BALTIC),
    row("mk", Alphabet, 1, CYRILLIC),
    row("mt", Latin, 1, [&[], &["ISO-8859-3"]]),
    row("nb", Latin, 2, [&["windows-1252"], &["IBM865", "macintosh"]]),
    row("nl", Latin, 2, WESTERN),
    row("pl", Latin, 4, CENTRAL),
    row("pt", Latin, 4, [&["windows-1252"], &["IBM860", "IBM850", "macintosh"]]),
    row("ro", Latin, 3, [&["windows-1250", "ISO-8859-2"], &["ISO-8859-16", "IBM852"]]),
    row("ru", Alphabet, 4, [&["windows-1251", "KOI8-R", "IBM866", "ISO-8859-5"], &["x-mac-cyrillic"]]),
    row("se", Latin, 1, [&[], &["ISO-8859-10"]]),
    row("sk", Latin, 2, CENTRAL),
    row("sl", Latin, 2, CENTRAL),
    row("sq", Latin, 1, WESTERN),
    row("sr", Alphabet, 2, CYRILLIC),
    row("sv", Latin, 3, WESTERN),
    row("ta", Alphabet, 1, UNICODE_ONLY),
    row("tg", Alphabet, 1, UNICODE_ONLY),
    row("th", Alphabet, 3, [&["windows-874"], &[]]),
    row("tr", Latin, 4, [&["windows-1254"], &["IBM857", "ISO-8859-3"]]),
    row("uk", Alphabet, 4, [&["windows-1251", "KOI8-U"], &["x-mac-cyrillic"]]),
    row("ur", Alphabet, 1, [&[], &["windows-1256"]]),
    row("vi", Latin, 3, [&[], &["windows-1258"]]),
    row("zh-Hans", Cjk, 4, [&["GBK"], &["gb18030"]]),
    row("zh-Hant", Cjk, 4, [&["Big5"], &[]]),
];

const LOCALES: [(&str, &str); 9] = [
    ("c", "en"),
    ("kk-cyrl", "kk"),
    ("pt-br", "pt"),
    ("sr-ec", "sr"),
    ("tg-cyrl", "tg"),
    ("zh-cn", "zh-Hans"),
    ("zh-hans", "zh-Hans"),
    ("zh-hant", "zh-Hant"),
    ("zh-tw", "zh-Hant"),
];

/// Neither modelled nor unmodelled: a close relative's model serves these, and `qqq` is notes for translators.
const LEFT_OUT: [&str; 8] = ["bs", "mo", "ms", "nn", "no", "qqq", "sh", "zh"];

pub fn modelled(tag: &str) -> Option<&'static Language> {
    MODELLED.iter().find(|language| language.tag == tag)
}

/// The tag for a package's locale. A variant of a modelled language, such as `sr@latin`, has none.
pub fn tag_of(locale: &str) -> Option<String> {
    let lower = locale.to_lowercase().replace('_', "-");
    if let Some((_, tag)) = LOCALES.iter().find(|(name, _)| *name == lower) {
        return Some((*tag).to_owned());
    }
    let (base, variant) = locale.split_once(['-', '_', '@']).unwrap_or((locale, ""));
    if modelled(base).is_some() {
        variant.chars().all(|c| c.is_ascii_uppercase()).then(|| base.to_owned())
    } else {
        (!LEFT_OUT.contains(&base)).then_some(lower)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_join_their_language_and_other_variants_are_left_out() {
        let tags = ["zh_TW", "de-DE", "sr@latin", "kk-arab", "nn", "yo"].map(tag_of);
        assert_eq!(
            tags.each_ref().map(Option::as_deref),
            [Some("zh-Hant"), Some("de"), None, None, None, Some("yo")]
        );
    }
}
