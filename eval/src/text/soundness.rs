//! Real text holds some mojibake, which would make a right answer count as wrong. These plain tests keep it out
//! without asking the program that is being scored.

use itertools::Itertools;

use crate::{
    charset,
    languages::{self, Script},
};

/// Whether nothing in the line suggests damage.
pub fn is_sound(line: &str, language: &str) -> bool {
    let is_debris = |c: char| {
        (c.is_control() && c != '\t') || matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{FEFF}' | '\u{FFFD}')
    };
    !line.contains(is_debris)
        && (line.is_ascii() || !(has_misread_utf8(line) || has_misread_page(line, language)))
}

/// Whether the line is sound and is mostly words of its language, with no markup.
pub fn is_prose(line: &str, language: &str) -> bool {
    let is_half_translated = languages::modelled(language)
        .is_some_and(|language| language.script != Script::Latin)
        && line.bytes().filter(u8::is_ascii).count() * 2 > line.len();
    let letters = line.chars().filter(|c| c.is_alphabetic()).count();
    !line.contains(['{', '}', '[', ']', '<', '>', '|', '\\', '$', '=', '_', '@', '#', '*', '&', '^', '\t'])
        && !line.contains("''")
        && !line.contains("--")
        && letters * 2 > line.chars().count()
        && !is_half_translated
        && is_sound(line, language)
}

/// `Ã©`, `Ð¿`, `â€` or `√©`: the commonest lead bytes of UTF-8 and a continuation, read as a Latin page.
fn has_misread_utf8(line: &str) -> bool {
    line.chars().tuple_windows().any(|(lead, next)| {
        let is_continuation =
            |page| charset::encode(&next.to_string(), page).is_some_and(|bytes| bytes[0] >> 6 == 2);
        match lead {
            'Â' | 'Ã' | 'Ä' | 'Å' | 'Ð' | 'Ñ' | 'Ă' | 'Ĺ' => is_continuation("windows-1252"),
            'â' => next == '€',
            '√' => is_continuation("macintosh"),
            '‚' => matches!(next, 'Ä' | 'Ü'),
            _ => false,
        }
    })
}

/// Latin-1 where the language's own page was meant: `ý` in Turkish, or `ìîé` in Russian.
fn has_misread_page(line: &str, language: &str) -> bool {
    let Some(language) = languages::modelled(language) else { return false };
    let is_latin1 = |c: &char| matches!(c, '¡'..='ÿ');
    match (language.script, language.usual_encodings.first()) {
        (Script::Latin, Some(page)) => {
            line.chars().filter(is_latin1).any(|c| charset::encode(&c.to_string(), page).is_none())
        }
        (Script::Latin, None) => false,
        _ => line.chars().tuple_windows().any(|(a, b, c)| [a, b, c].iter().all(is_latin1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mojibake_is_kept_out() {
        for (line, language) in
            [("cafÃ©", "fr"), ("itâ€™s", "yo"), ("‚Üê", "kbp"), ("adý", "tr"), ("elõtt", "hu"), ("ìîé", "ru")]
        {
            assert!(!is_sound(line, language), "{line}");
        }
    }

    #[test]
    fn the_same_letters_are_sound_where_they_belong() {
        for (line, language) in [("NÃO", "pt"), ("nýr", "is"), ("põe", "pt"), ("кафе Été", "ru")] {
            assert!(is_sound(line, language), "{line}");
        }
    }
}
