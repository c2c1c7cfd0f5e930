//! Text in a file that a misreading only seems to explain: data, a list of characters, or an example of mojibake.

use std::ops::Range;

use itertools::Itertools;

use super::propose::Repair;

const QUOTATION_MARKS: [char; 9] = ['“', '”', '„', '‘', '’', '«', '»', '「', '」'];

/// Whether the part of `field` that the repair would change was written as it stands.
pub(super) fn is_deliberate(field: &str, repair: &Repair, lists_characters: bool) -> bool {
    let garbled = &field[repair.span.clone()];
    // Katakana in Shift_JIS are a C1 byte and an ASCII one each, which no test strings together by chance.
    let is_of_c1 = garbled.chars().all(|c| c <= '\u{9F}')
        && repair.text.chars().filter(|&c| c >= '\u{3000}').nth(1).is_none();
    // Nobody writes in the last two planes, which are for private use.
    repair.text.contains(|c| c >= '\u{F0000}')
        || (is_raw_data(garbled) && !repair.chain[0].is_utf8_as_page())
        || (is_of_c1 && has_controls_on_purpose(field, &repair.text))
        || is_example(field, repair)
        || (lists_characters && is_of_lone_characters(field, repair.span.clone()))
}

/// A table may have a control or two as separators, but no text has many kinds.
fn is_raw_data(text: &str) -> bool {
    text.bytes().filter(|&byte| byte < b' ' && byte != b'\t').unique().nth(2).is_some()
}

/// C1 controls in test data or a terminal's output are no misread punctuation.
fn has_controls_on_purpose(field: &str, repaired: &str) -> bool {
    let has_words = field.trim().contains(' ') && field.bytes().any(|byte| byte.is_ascii_lowercase());
    let is_in_word = repaired.chars().tuple_windows().any(|(a, c)| a.is_ascii_alphabetic() && c == '’');
    let is_quoted_alone = repaired.chars().filter(|c| !c.is_ascii()).nth(1).is_none() && field.contains('"');
    field.contains(|c: char| c.is_ascii_control() && c != '\t')
        || !(is_in_word || (has_words && !is_quoted_alone))
}

/// One garbled letter beside a sound quotation mark, as in `text that shows “Ã©” is UTF-8`. A misreading would have
/// garbled the mark too.
fn is_example(field: &str, repair: &Repair) -> bool {
    let is_padding = |c: char| c.is_whitespace() || c == '\u{200E}';
    let (before, after) = (&field[..repair.span.start], &field[repair.span.end..]);
    let mut shown = repair.text.chars().filter(|&c| !is_padding(c) && !QUOTATION_MARKS.contains(&c));
    shown.next().is_some_and(char::is_alphabetic)
        && shown.next().is_none()
        && (before.trim_end_matches(is_padding).ends_with(QUOTATION_MARKS)
            || after.trim_start_matches(is_padding).starts_with(QUOTATION_MARKS))
}

/// Whether a sample of a file shows a keymap, a sorting order or the like: many characters, most of which stand alone.
/// A rare one is no surprise there.
pub(super) fn lists_characters<'a>(fields: impl Iterator<Item = &'a str>) -> bool {
    const MANY: usize = 32;
    let all = fields.flat_map(|field| characters(field, 0..field.len()));
    let (mut alone, mut in_words) = (Vec::new(), 0);
    for (c, is_alone) in all {
        if is_alone { alone.push(c) } else { in_words += 1 }
    }
    alone.len() > in_words && alone.into_iter().unique().nth(MANY).is_some()
}

pub(super) fn is_of_lone_characters(field: &str, span: Range<usize>) -> bool {
    characters(field, span).all(|(_, is_alone)| is_alone)
}

/// The characters of a span that are not ASCII, each with whether it touches no letter and no other such character.
fn characters(field: &str, span: Range<usize>) -> impl Iterator<Item = (char, bool)> {
    let is_apart = |byte: Option<&u8>| byte.is_none_or(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    field[span.clone()].char_indices().filter(|(_, c)| !c.is_ascii()).map(move |(at, c)| {
        let (before, rest) = field.as_bytes().split_at(span.start + at);
        (c, is_apart(before.last()) && is_apart(rest.get(c.len_utf8())))
    })
}
