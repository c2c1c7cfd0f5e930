//! Writing, reading and misreading text in an encoding that is given by name.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use oem_cp::code_table::{DECODING_TABLE_CP_MAP, ENCODING_TABLE_CP_MAP};
use unicode_normalization::UnicodeNormalization;

/// What people typed where their encoding lacked a character.
const STAND_INS: [(&str, &str); 13] = [
    ("‘’‚", "'"),
    ("“”„«»", "\""),
    ("–—‑", "-"),
    ("…", "..."),
    ("\u{A0}\u{202F}", " "),
    ("œ", "oe"),
    ("ș", "ş"),
    ("Ș", "Ş"),
    ("ț", "ţ"),
    ("Ț", "Ţ"),
    ("ی", "ي"),
    ("〜", "～"),
    ("·", "・"),
];

#[derive(Clone, Copy)]
enum Charset {
    Web(&'static Encoding),
    Dos(u16),
    /// The web takes this name for windows-1252.
    Latin1,
}

impl Charset {
    fn named(name: &str) -> Option<Self> {
        if name == "ISO-8859-1" {
            return Some(Self::Latin1);
        }
        let number = name.strip_prefix("IBM").and_then(|number| number.parse().ok());
        let dos = || number.filter(|number| DECODING_TABLE_CP_MAP.contains_key(number)).map(Self::Dos);
        Encoding::for_label_no_replacement(name.as_bytes()).map(Self::Web).or_else(dos)
    }
}

/// The text of `bytes`, with U+FFFD for each fault. `None` for an encoding that is unknown here.
pub fn decode(bytes: &[u8], encoding: &str) -> Option<String> {
    Some(match Charset::named(encoding)? {
        Charset::Web(encoding) => encoding.decode_without_bom_handling(bytes).0.into(),
        Charset::Dos(page) => DECODING_TABLE_CP_MAP.get(&page)?.decode_string_lossy(bytes),
        Charset::Latin1 => encoding_rs::mem::decode_latin1(bytes).into(),
    })
}

/// The bytes of `text`, if they read back as the same text.
pub fn encode(text: &str, encoding: &str) -> Option<Vec<u8>> {
    let bytes = match Charset::named(encoding)? {
        Charset::Web(wide) if wide == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Charset::Web(wide) if wide == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        Charset::Web(encoding) => encoding.encode(text).0.into(),
        Charset::Dos(page) => oem_cp::encode_string_checked(text, ENCODING_TABLE_CP_MAP.get(&page)?)?,
        Charset::Latin1 => text.chars().map(|c| u8::try_from(c).ok()).collect::<Option<_>>()?,
    };
    (decode(&bytes, encoding)? == text).then_some(bytes)
}

/// `text` as a user of `encoding` would have typed it: straight quotes in KOI8-R, say.
pub fn typed_in(text: &str, encoding: &str) -> Option<String> {
    let fits = |text: &String| encode(text, encoding).is_some();
    let typed = |c: char| {
        let stand_ins = STAND_INS.iter().filter(|(all, _)| all.contains(c)).map(|&(_, plain)| plain.into());
        let tone_apart = (encoding == "windows-1258").then(|| with_tone_apart(c)).flatten();
        [c.to_string()].into_iter().chain(stand_ins).chain(tone_apart).find(fits)
    };
    Some(text.to_owned()).filter(fits).or_else(|| text.chars().map(typed).collect())
}

/// windows-1258 writes ế as ê and a combining acute.
fn with_tone_apart(letter: char) -> Option<String> {
    let tone = letter.nfd().find(|&mark| "\u{300}\u{301}\u{303}\u{309}\u{323}".contains(mark))?;
    Some(letter.nfd().filter(|&part| part != tone).nfc().chain([tone]).collect())
}

/// `text` written in the first encoding of `chain`, then read in each of the others and saved as UTF-8.
pub fn misread(text: &str, chain: &[&str]) -> Option<String> {
    let (writer, readers) = chain.split_first()?;
    let bytes = readers
        .iter()
        .try_fold(encode(text, writer)?, |bytes, reader| decode(&bytes, reader).map(String::into_bytes))?;
    String::from_utf8(bytes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_change_is_no_encoding() {
        assert_eq!(encode("¥", "Shift_JIS"), None);
        assert_eq!(encode("€", "ISO-8859-1"), None);
        assert_eq!(encode("é", "IBM00858"), Some(vec![0x82]));
    }

    #[test]
    fn only_what_the_encoding_lacks_is_typed_otherwise() {
        assert_eq!(typed_in("„și”", "windows-1250").unwrap(), "„şi”");
        assert_eq!(typed_in("„și”", "ISO-8859-2").unwrap(), "\"şi\"");
        assert_eq!(typed_in("Việt", "windows-1258").unwrap(), "Viê\u{323}t");
        assert_eq!(typed_in("中", "KOI8-R"), None);
    }

    #[test]
    fn each_reader_adds_a_layer() {
        assert_eq!(misread("adı", &["windows-1254", "windows-1252"]).unwrap(), "adý");
        assert_eq!(misread("é", &["UTF-8", "windows-1252", "windows-1252"]).unwrap(), "ÃƒÂ©");
    }
}
