//! What a character can be taken for, by Unicode's confusables data and its compatibility forms.

use std::{ops::Range, sync::LazyLock};

use icu_properties::props::{EnumeratedProperty, Script};
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// Signs that the data gives no ASCII for, or two apostrophes for one double quote.
const ALIKE: [(&str, &str); 2] = [("“”„‟″〝〞＂", "\""), ("—―－", "-")];

/// What a keyboard layout, an input method or a typesetter puts in place of an ASCII sign. They look otherwise.
const STAND_INS: [(&str, &str); 12] = [
    ("«»「」『』", "\""),
    ("、", ","),
    ("。｡", "."),
    ("ー", "-"),
    ("【", "["),
    ("】", "]"),
    ("《〈", "<"),
    ("》〉", ">"),
    ("×", "*"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
];

fn look_up(table: &[(&str, &'static str)], c: char) -> Option<&'static str> {
    table.iter().find(|(signs, _)| signs.contains(c)).map(|&(_, ascii)| ascii)
}

/// The ASCII sign that `c` is typed in place of, as `【` is for `[`.
pub fn stands_in_for(c: char) -> Option<&'static str> {
    look_up(&STAND_INS, c)
}

/// What a character is a mere form of, and what such forms are called. `²` and `½` mean something else, and are none.
pub fn form_of(c: char) -> Option<(String, &'static str)> {
    let kind = match c {
        '０'..='９' => "full-width digit",
        'Ａ'..='Ｚ' | 'ａ'..='ｚ' => "full-width letter",
        'ﬀ'..='ﬆ' => "ligature",
        '\u{2E80}'..='\u{2FD5}' => "radical",
        '\u{FB50}'..='\u{FDC7}' | '\u{FE80}'..='\u{FEFC}' => "Arabic presentation form",
        '\u{1D400}'..='\u{1D7FF}' | 'ℎ' => "mathematical letter",
        _ => return None,
    };
    let mut plain: String = c.nfkc().collect();
    // The supplementary radicals, such as ⻄ for 西, have no compatibility form.
    if plain.starts_with(c) {
        plain = skeleton(&plain).collect();
    }
    (!plain.starts_with(c)).then_some((plain, kind))
}

/// The ASCII that a character outside it passes for.
pub fn passes_for(c: char) -> Option<String> {
    if let Some(ascii) = look_up(&ALIKE, c) {
        return Some(ascii.to_owned());
    }
    if let '！'..='～' = c {
        return Some(c.nfkc().collect());
    }
    let outline: String = skeleton(c.encode_utf8(&mut [0; 4])).collect();
    // The data has one outline for I, l and 1, and another for m and rn.
    match outline.as_str() {
        "l" if c.is_uppercase() => Some("I".into()),
        "rn" => Some("m".into()),
        _ => (!c.is_ascii() && !outline.is_empty() && outline.is_ascii()).then_some(outline),
    }
}

/// The Latin letter that a letter of another script passes for.
pub fn latin_twin(c: char) -> Option<char> {
    /// Each letter of a mixed name is asked about many times.
    const GREEK_AND_CYRILLIC: Range<char> = '\u{370}'..'\u{460}';
    static TWINS: LazyLock<Vec<Option<char>>> = LazyLock::new(|| GREEK_AND_CYRILLIC.map(look_up).collect());
    fn look_up(c: char) -> Option<char> {
        let twin = passes_for(c).filter(|_| c.is_alphabetic() && !is_latin(c))?;
        twin.parse().ok().filter(char::is_ascii_alphabetic)
    }
    if GREEK_AND_CYRILLIC.contains(&c) {
        TWINS[c as usize - GREEK_AND_CYRILLIC.start as usize]
    } else {
        look_up(c)
    }
}

/// The Cyrillic or Greek letter, as `kin` is, that a Latin one passes for.
pub fn twin_beside(latin: char, kin: char) -> Option<char> {
    let alphabet = match Script::for_char(kin) {
        Script::Cyrillic => "АВЕКМНОРСТХаеорсухІі",
        Script::Greek => "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧον",
        _ => return None,
    };
    alphabet.chars().find(|&c| latin_twin(c) == Some(latin))
}

pub fn is_latin(c: char) -> bool {
    Script::for_char(c) == Script::Latin
}

/// Appends a spelling that is the same for all characters that look the same. ASCII stands for itself.
pub fn push_outline(c: char, out: &mut String) {
    match c {
        '\0'..='\x7F' => out.push(c),
        _ if let Some((plain, _)) = form_of(c) => plain.chars().for_each(|c| push_outline(c, out)),
        '\u{FF61}'..='\u{FFDC}' | '\u{FFE0}'..='\u{FFE6}' => c.nfkd().for_each(|c| push_outline(c, out)),
        _ => {
            for part in c.nfd() {
                match passes_for(part) {
                    _ if part.is_ascii() => out.push(part),
                    Some(ascii) => out.push_str(&ascii),
                    None => out.extend(skeleton(part.encode_utf8(&mut [0; 4]))),
                }
            }
        }
    }
}
