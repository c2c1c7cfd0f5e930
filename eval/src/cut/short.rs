//! A few bytes whose encoding is to be detected.

use super::cutter::{Cutter, Pool};
use crate::{
    charset,
    languages::{Language, Script},
    sample::Sample,
};

/// Where a name turns up among ASCII.
const SURROUNDINGS: [(&str, &str); 5] = [
    ("DSC_0417 ", ".png"),
    ("title=", "\n"),
    ("17,", ",2.50\r\n"),
    ("<td>", "</td>"),
    ("/home/pub/", "/index.txt"),
];

/// A sample of `text` in `encoding`, unless its bytes are plain ASCII.
pub(super) fn encoded(language: &str, encoding: &'static str, text: &str) -> Option<Sample> {
    let text = charset::typed_in(text, encoding).filter(|text| !text.is_ascii())?;
    Some(Sample::new(language, &[encoding], charset::encode(&text, encoding)?, text))
}

fn is_cjk_letter(c: char) -> bool {
    c >= '\u{3040}' && c.is_alphabetic()
}

pub fn cjk(cutter: &mut Cutter, count: usize) -> Option<Sample> {
    let language = cutter.language(|language| language.script == Script::Cjk)?;
    let text = cutter.characters(language.tag, count, is_cjk_letter)?;
    encoded(language.tag, cutter.pick(language.usual_encodings)?, &text)
}

pub fn cjk_in_ascii(cutter: &mut Cutter) -> Option<Sample> {
    let (bare, (before, after)) = (cjk(cutter, 2)?, cutter.pick(&SURROUNDINGS)?);
    encoded(&bare.language, bare.encodings[0], &format!("{before}{}{after}", bare.text))
}

/// Japanese with no kana to give it away.
pub fn kanji(cutter: &mut Cutter, count: usize) -> Option<Sample> {
    let text = cutter.characters("ja", count, |c| matches!(c, '一'..='鿿'))?;
    encoded("ja", cutter.pick(&["Shift_JIS", "EUC-JP"])?, &text)
}

pub fn words(
    cutter: &mut Cutter,
    count: usize,
    encodings: fn(&Language) -> &'static [&'static str],
) -> Option<Sample> {
    let language = cutter.language(|language| language.script != Script::Cjk)?;
    let text = cutter.words(language.tag, count)?;
    encoded(language.tag, cutter.pick(encodings(language))?, &text)
}

/// One or two words, which may be valid in a legacy encoding too.
pub fn utf8(cutter: &mut Cutter, languages: Pool) -> Option<Sample> {
    let (language, count) = (cutter.tag(languages)?, cutter.rng.usize(1..=2));
    encoded(language, "UTF-8", &cutter.words(language, count)?)
}
