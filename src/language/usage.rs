//! Which languages each legacy encoding is used for, and how much.

use super::{Language, Languages};
use crate::codec::Encoding;

/// What a language that an encoding can hold, but is seldom chosen for, costs on top.
const OCCASIONAL: f32 = -4.0;
/// The prior of an encoding with no row: one that only a declaration or the user would bring up.
const UNLISTED: f32 = -8.0;

#[derive(Clone, Copy)]
struct Usage {
    /// The log of its share of the legacy files in its usual languages, relative to the commonest choice.
    prior: f32,
    usual: Languages,
    occasional: Languages,
}

const WESTERN: &str = "en af br ca da de es eu fi fo fr ga gd gl is it nb nl pt sq sv";
const CENTRAL: &str = "cs hr hu pl ro sk sl";
const CYRILLIC: &str = "be bg mk ru sr uk";

/// Encoding, prior, usual languages, occasional languages. A standard that a wider one reads alike
/// (GB2312, ISO-8859-1, UCS-2) has no row, since bytes alone never call for it.
const ROWS: &[(&str, f32, &str, &str)] = &[
    ("GBK", 0.0, "zh-Hans", "zh-Hant"),
    ("gb18030", -3.0, "zh-Hans", "zh-Hant"),
    ("Big5", 0.0, "zh-Hant", ""),
    ("HZ-GB-2312", -5.0, "zh-Hans", ""),
    ("EUC-TW", -8.0, "zh-Hant", ""),
    ("Shift_JIS", 0.0, "ja", ""),
    ("Shift_JIS-2004", -6.0, "ja", ""),
    ("EUC-JIS-2004", -6.0, "ja", ""),
    ("EUC-JP", -0.4, "ja", ""),
    ("ISO-2022-JP", -2.0, "ja", ""),
    ("EUC-KR", 0.0, "ko", ""),
    ("Johab", -7.0, "ko", ""),
    ("ISO-2022-KR", -5.0, "ko", ""),
    ("windows-1250", 0.0, CENTRAL, "de sq"),
    ("windows-1251", 0.0, CYRILLIC, ""),
    ("windows-1252", 0.3, WESTERN, "cy et id"),
    ("windows-1253", 0.0, "el", ""),
    ("windows-1254", 0.0, "tr", ""),
    ("windows-1255", 0.0, "he", "he-x-visual"),
    ("windows-1256", 0.0, "ar fa ur", "fr"),
    ("windows-1257", 0.0, "et lt lv", "fi pl sv"),
    ("windows-1258", -1.5, "vi", ""),
    ("windows-874", 0.0, "th", ""),
    ("ISO-8859-2", -0.6, CENTRAL, "de sq"),
    ("ISO-8859-3", -0.5, "eo mt", "de it tr"),
    ("ISO-8859-4", -3.0, "et lt lv se", "da fi nb sl sv"),
    ("ISO-8859-5", -2.3, CYRILLIC, ""),
    ("ISO-8859-6", -1.8, "ar", "fa"),
    ("ISO-8859-7", -0.4, "el", ""),
    ("ISO-8859-8", -0.7, "he-x-visual", "he"),
    ("ISO-8859-8-I", -1.5, "he", ""),
    ("ISO-8859-10", -5.0, "fo is lt lv se", "da et fi nb sl sv"),
    ("ISO-8859-13", -1.7, "et lt lv", "da fi hr nb pl sl sv"),
    ("ISO-8859-14", -1.5, "cy", "br en fr ga gd"),
    ("ISO-8859-15", -2.0, WESTERN, "cy et id"),
    ("ISO-8859-16", -3.0, "ro", "cs de fi fr ga hr hu it pl sk sl sq"),
    ("KOI8-R", -1.2, "ru", "bg"),
    ("KOI8-U", -1.5, "uk", "be ru"),
    ("KOI8-RU", -1.5, "be", ""),
    ("KOI8-T", -4.0, "tg", ""),
    ("KZ-1048", -3.5, "kk", ""),
    ("PTCP154", -4.0, "kk tg", ""),
    ("Georgian-Academy", -4.0, "ka", ""),
    ("Georgian-PS", -4.0, "ka", ""),
    ("VISCII", -5.5, "vi", ""),
    ("TCVN-5712", -5.0, "vi", ""),
    ("hp-roman8", -9.0, WESTERN, ""),
    ("macintosh", -4.0, WESTERN, "cy id"),
    ("x-mac-cyrillic", -4.5, CYRILLIC, ""),
    ("x-mac-ce", -6.0, "cs et hu lt lv pl sk", "de hr sl"),
    ("x-mac-greek", -6.0, "el", ""),
    ("x-mac-turkish", -6.0, "tr", ""),
    ("x-mac-icelandic", -6.0, "is", "fo"),
    ("IBM437", -3.7, "en de es fi fr it nl sv", "ca da id nb sq"),
    ("IBM720", -5.0, "ar", ""),
    ("IBM737", -4.0, "el", ""),
    ("IBM775", -4.5, "et lt lv", "pl"),
    ("IBM850", -3.5, WESTERN, "cy et id"),
    ("IBM852", -3.5, CENTRAL, "de sq"),
    ("IBM855", -5.5, CYRILLIC, ""),
    ("IBM857", -4.0, "tr", ""),
    ("IBM00858", -6.0, WESTERN, ""),
    ("IBM860", -5.0, "pt", ""),
    ("IBM861", -4.5, "is", "fo"),
    ("IBM862", -4.0, "he he-x-visual", ""),
    ("IBM863", -6.5, "fr", ""),
    ("IBM864", -6.0, "ar", ""),
    ("IBM865", -4.5, "da nb", ""),
    ("IBM866", -1.5, "ru", "be bg mk sr uk"),
    ("IBM869", -5.5, "el", ""),
    ("CP1125", -5.0, "uk", "be ru"),
    ("IBM037", -7.0, WESTERN, "cy id"),
    ("IBM273", -7.0, "de", "en"),
    ("IBM277", -7.0, "da nb", "en fo"),
    ("IBM278", -7.0, "fi sv", "en"),
    ("IBM280", -7.5, "it", "en"),
    ("IBM284", -7.5, "ca es eu gl", "en"),
    ("IBM285", -9.0, "en", "cy ga gd"),
    ("IBM297", -7.5, "fr", "br en"),
    ("IBM424", -7.0, "he he-x-visual", ""),
    ("IBM500", -7.5, WESTERN, "cy id"),
    ("IBM870", -7.5, "cs hr hu pl", "ro sk sl"),
    ("IBM871", -8.0, "is", ""),
    ("IBM875", -7.0, "el", ""),
    ("IBM1025", -7.5, "ru", "be bg mk sr"),
    ("IBM1026", -7.0, "tr", ""),
    ("IBM1047", -8.0, "en", WESTERN),
    ("IBM1112", -8.0, "lt lv", ""),
    ("IBM01140", -8.5, WESTERN, "cy id"),
];

static USAGE: [Option<Usage>; Encoding::COUNT] = {
    let mut table = [None; Encoding::COUNT];
    let mut row = 0;
    while row < ROWS.len() {
        let (name, prior, usual, occasional) = ROWS[row];
        let (usual, occasional) = (Languages::tagged(usual), Languages::tagged(occasional));
        table[Encoding::named(name).index()] = Some(Usage { prior, usual, occasional });
        row += 1;
    }
    table
};

/// An encoding's row, or that of the wider encoding that stands for it.
fn usage(encoding: Encoding) -> Option<Usage> {
    USAGE[encoding.index()].or_else(|| usage(encoding.wider()?))
}

/// The legacy encodings that are worth trying on bytes of unknown origin.
pub fn legacy_encodings() -> impl Iterator<Item = Encoding> {
    Encoding::all().filter(|encoding| USAGE[encoding.index()].is_some())
}

/// How often a legacy encoding is chosen for its usual languages, in nats: about 0 for the commonest choice.
pub fn encoding_prior(encoding: Encoding) -> f32 {
    usage(encoding).map_or(UNLISTED, |usage| usage.prior)
}

/// The prior of the commonest language that an encoding is usually chosen for.
pub fn commonest_language_prior(encoding: Encoding) -> f32 {
    usage(encoding).map_or(0.0, |usage| usage.usual.iter().map(Language::prior).fold(f32::MIN, f32::max))
}

impl Languages {
    /// The languages that an encoding is used for. Unicode is used for all.
    pub fn of(encoding: Encoding) -> Self {
        usage(encoding).map_or(Self::ALL, |usage| usage.usual | usage.occasional)
    }
}

impl Language {
    /// The log-probability that a text is in this language, given its encoding's prior.
    pub fn prior_in(self, encoding: Encoding) -> f32 {
        let is_occasional = usage(encoding).is_some_and(|usage| !usage.usual.contains(self));
        self.prior() + if is_occasional { OCCASIONAL } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_legacy_encoding_has_its_languages() {
        for encoding in Encoding::all().filter(|&encoding| encoding.bom().is_none()) {
            assert_ne!(Languages::of(encoding), Languages::ALL, "{encoding} needs a row");
        }
    }
}
