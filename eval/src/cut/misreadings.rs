//! The ways in which text is garbled.

use super::cutter::Cutter;
use crate::{
    charset,
    languages::{Language, Script},
    sample::Sample,
};

/// windows-1252 does most of the world's misreading, so it is drawn most.
const SINGLE_BYTE: [&str; 10] = [
    "windows-1252",
    "windows-1252",
    "windows-1252",
    "ISO-8859-1",
    "ISO-8859-1",
    "windows-1250",
    "windows-1251",
    "IBM437",
    "IBM866",
    "macintosh",
];
const LATIN: [&str; 7] =
    ["windows-1252", "windows-1252", "windows-1252", "ISO-8859-1", "windows-1250", "IBM850", "macintosh"];
const CJK: [&str; 6] = ["GBK", "GBK", "Big5", "Shift_JIS", "EUC-JP", "EUC-KR"];

#[derive(Clone, Copy)]
pub enum Kind {
    Utf8AsSingleByte,
    Utf8AsCjk,
    CjkAsSingleByte,
    CjkAsCjk,
    AlphabetMixup,
    LatinMixup,
    TwoLayers,
    /// UTF-8 read in a Windows page by a decoder that refuses its unassigned bytes.
    LostBytes,
    /// UTF-8 read as GBK or Shift_JIS, where a byte that pairs with none is lost.
    LostInCjk,
}

/// The kinds that lose nothing and change most letters.
pub const OUTSIDE_LATIN_PAGES: &[Kind] = &[
    Kind::Utf8AsSingleByte,
    Kind::Utf8AsSingleByte,
    Kind::Utf8AsCjk,
    Kind::CjkAsSingleByte,
    Kind::CjkAsCjk,
    Kind::AlphabetMixup,
    Kind::AlphabetMixup,
    Kind::TwoLayers,
];

pub struct Misreading {
    pub language: &'static str,
    chain: Vec<&'static str>,
    /// What the reader puts for a byte that it refuses, if this kind loses bytes.
    hole: Option<&'static str>,
}

impl Misreading {
    pub fn draw(cutter: &mut Cutter, kinds: &[Kind]) -> Option<Self> {
        let kind = cutter.pick(kinds)?;
        // Half of the UTF-8 that a CJK system misreads is taken to be its own language's.
        let is_local = matches!(kind, Kind::Utf8AsCjk) && cutter.rng.bool();
        let language = cutter
            .language(|language| kind.befalls(language) && (!is_local || language.script == Script::Cjk))?;
        let legacy = cutter.pick(language.usual_encodings);
        let chain = match kind {
            Kind::Utf8AsSingleByte => vec!["UTF-8", cutter.pick(&SINGLE_BYTE)?],
            Kind::Utf8AsCjk => vec!["UTF-8", cutter.pick(&CJK)?],
            Kind::CjkAsSingleByte => vec![legacy?, cutter.pick(&SINGLE_BYTE)?],
            Kind::CjkAsCjk => vec![legacy?, cutter.pick(&CJK)?],
            Kind::AlphabetMixup => {
                let readers = [&["windows-1252", "ISO-8859-1"], language.usual_encodings].concat();
                vec![legacy?, cutter.pick(&readers)?]
            }
            Kind::LatinMixup => vec![legacy?, cutter.pick(&LATIN)?],
            Kind::TwoLayers => vec!["UTF-8", cutter.pick(&SINGLE_BYTE)?, "windows-1252"],
            Kind::LostBytes => vec!["UTF-8", cutter.pick(&["windows-1252", "windows-1252", "windows-1251"])?],
            Kind::LostInCjk => vec!["UTF-8", if language.tag == "ja" { "Shift_JIS" } else { "GBK" }],
        };
        let hole =
            cutter.pick(&["?", "\u{FFFD}"]).filter(|_| matches!(kind, Kind::LostBytes | Kind::LostInCjk));
        Some(Self { language: language.tag, chain, hole })
    }

    /// The text as it was typed, and as it was misread. `None` if this kind cannot have befallen it.
    pub fn apply(&self, text: &str) -> Option<(String, String)> {
        let text = charset::typed_in(text, self.chain[0])?;
        let garbled = charset::misread(&text, &self.chain)?;
        let garbled = match self.hole {
            Some(hole) => garbled.replace(is_refused, hole),
            None if garbled.contains('\u{FFFD}') => return None,
            None => garbled,
        };
        Some((text, garbled))
    }

    /// A sample, unless the misreading changed nothing.
    pub fn sample(&self, text: String, garbled: String) -> Option<Sample> {
        (garbled != text).then(|| Sample::new(self.language, &self.chain, garbled, text))
    }

    /// How many bytes or pairs of bytes of `text` the reader loses.
    pub fn losses(&self, text: &str) -> usize {
        let garbled = charset::misread(text, &self.chain).filter(|_| self.hole.is_some());
        garbled.map_or(0, |garbled| garbled.matches(is_refused).count())
    }

    pub fn is_lossy(&self) -> bool {
        self.hole.is_some()
    }
}

/// A fault, or the C1 control that a lenient decoder makes of an unassigned byte.
fn is_refused(c: char) -> bool {
    matches!(c, '\u{FFFD}' | '\u{81}'..='\u{9F}')
}

impl Kind {
    fn befalls(self, language: &Language) -> bool {
        match self {
            Self::Utf8AsSingleByte | Self::TwoLayers | Self::LostBytes | Self::Utf8AsCjk => true,
            Self::CjkAsSingleByte | Self::CjkAsCjk => language.script == Script::Cjk,
            Self::LostInCjk => language.script == Script::Cjk && language.tag != "ko",
            Self::AlphabetMixup => language.script == Script::Alphabet,
            Self::LatinMixup => language.script == Script::Latin,
        }
    }
}
