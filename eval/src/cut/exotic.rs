//! Files in the encodings that only iconv or Python can write.

use itertools::Itertools;

use super::cutter::Cutter;
use crate::{outside, sample::Sample};

/// Encodings, each with the languages that are drawn for it.
pub type Uses = &'static [(&'static str, &'static str)];

pub const SEVEN_BIT: Uses =
    &[("UTF-7", "de el fr ja pl ru zh-Hans"), ("HZ-GB-2312", "zh-Hans"), ("ISO-2022-KR", "ko")];

pub const MULTI_BYTE: Uses =
    &[("EUC-TW", "zh-Hant"), ("Johab", "ko"), ("Shift_JIS-2004", "ja"), ("EUC-JIS-2004", "ja")];

pub const PAGES: Uses = &[
    ("x-mac-ce", "cs et hu lt lv pl sk"),
    ("x-mac-greek", "el"),
    ("x-mac-turkish", "tr"),
    ("x-mac-icelandic", "is"),
    ("KOI8-T", "tg"),
    ("KZ-1048", "kk"),
    ("PTCP154", "kk tg"),
    ("CP1125", "uk"),
    ("VISCII", "vi"),
    ("TCVN-5712", "vi"),
    ("Georgian-Academy", "ka"),
    ("Georgian-PS", "ka"),
    ("hp-roman8", "de es fr sv"),
];

pub const EBCDIC: Uses = &[
    ("IBM037", "en nl pt"),
    ("IBM273", "de"),
    ("IBM277", "da nb"),
    ("IBM278", "fi sv"),
    ("IBM280", "it"),
    ("IBM284", "ca es"),
    ("IBM285", "en"),
    ("IBM297", "fr"),
    ("IBM424", "he"),
    ("IBM500", "de en es fr is it"),
    ("IBM875", "el"),
    ("IBM1026", "tr"),
    ("IBM1047", "en"),
    ("IBM01140", "en fr pt"),
    ("IBM870", "cs hu pl"),
    ("IBM871", "is"),
    ("IBM1025", "ru"),
    ("IBM1112", "lt lv"),
];

/// Real encodings that mojiscope lacks. Some differ from one that it has in a few letters only.
pub const UNSUPPORTED: Uses = &[
    ("ARMSCII-8", "hy"),
    ("CWI", "hu"),
    ("IBM1122", "et"),
    ("IBM1123", "uk"),
    ("ISO_6937", "cs de fr"),
    ("TSCII", "ta"),
];

/// A document of 5 to 100 lines, less the characters that its encoding lacks.
pub fn document(cutter: &mut Cutter, uses: Uses) -> Option<Sample> {
    let (encoding, languages) = cutter.pick(uses)?;
    let (language, count) = (cutter.pick(&languages.split(' ').collect_vec())?, cutter.pick(&[5, 20, 100])?);
    let lines: String = cutter.sound_lines(language).take(count).flat_map(|line| [line, "\n"]).collect();
    let bytes = outside::encode(&lines, encoding)?;
    let text = outside::decode(&bytes, encoding).filter(|text| text.as_bytes() != bytes)?;
    Some(Sample::new(language, &[encoding], bytes, text))
}
