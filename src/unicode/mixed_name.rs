//! Letters of one script that hide in a name of another, as the Cyrillic с does in `сount`.

use super::confusable::{is_latin, latin_twin, twin_beside};

/// How many characters on each side are taken for the name.
const REACH: usize = 32;
/// Science puts these before a Latin word on purpose, as in `σmax`.
const SYMBOLS: &str = "αγινρσυ";

/// If the letter at `at` is an intruder: the length from there to the name's last one, and what that passes for.
pub fn intruders(text: &str, at: usize) -> Option<(usize, String)> {
    let is_ascii = text.as_bytes()[at].is_ascii();
    if text[..at].ends_with(|c: char| c.is_alphabetic() && c.is_ascii() == is_ascii) {
        return None;
    }
    let in_name = |c: &char| c.is_alphanumeric() || *c == '_';
    let len = |chars: &mut dyn Iterator<Item = char>| -> usize {
        chars.take_while(in_name).take(REACH).map(char::len_utf8).sum()
    };
    let (start, end) = (at - len(&mut text[..at].chars().rev()), at + len(&mut text[at..].chars()));
    let name = &text[start..end];
    let latin = name.bytes().filter(u8::is_ascii_alphabetic).count();
    if latin == 0 || name.is_ascii() {
        return None;
    }
    let is_foreign = |c: char| c.is_alphabetic() && !c.is_ascii() && !is_latin(c);
    let foreign: Vec<char> = name.chars().filter(|&c| is_foreign(c)).collect();
    // Small к, м and т are small capitals, which pass only where they stand alone.
    let as_latin = |c: char| {
        let small_capital = || Some(latin_twin(c.to_uppercase().next()?)?.to_ascii_lowercase());
        latin_twin(c).or_else(|| (foreign.len() == 1 && "кмт".contains(c)).then(small_capital)?)
    };
    let kin = *foreign.first()?;
    let as_foreign = |c: char| twin_beside(c, kin);
    let is_foreign_name = foreign.len() > latin
        && name.chars().filter(char::is_ascii_alphabetic).all(|c| as_foreign(c).is_some());
    if !is_foreign_name && !foreign.iter().all(|&c| as_latin(c).is_some()) {
        return None;
    }

    let intrudes = |c: char| if is_foreign_name { c.is_ascii_alphabetic() } else { is_foreign(c) };
    let after = text[at..end].trim_start_matches(intrudes);
    let (before, run) = (&text[start..at], &text[at..end - after.len()]);
    let (previous, next) = (before.chars().next_back(), after.chars().next());
    let (first, last) = (run.chars().next()?, run.chars().next_back()?);
    let (joins_left, joins_right) =
        (previous.is_some_and(|c| is_one_word(c, first)), next.is_some_and(|c| is_one_word(last, c)));
    let is_meant = if run.chars().all(|c| SYMBOLS.contains(c)) {
        let word = after.bytes().take_while(u8::is_ascii_lowercase).count()
            + before.bytes().rev().take_while(u8::is_ascii_alphabetic).count();
        !(joins_left && joins_right) && (word < 4 || run.contains(['γ', 'σ']))
    } else if is_foreign_name && run.len() > 1 && next.is_some_and(char::is_uppercase) {
        // `HTTPСервер`
        true
    } else {
        // `getСорт` and `nСтрок` are two words. One letter after a Latin word, as in `axis_х`, is a slip.
        let is_capitalised = first.is_uppercase() && run.chars().nth(1).is_some_and(char::is_lowercase);
        !joins_right && (!joins_left || is_capitalised) && (is_foreign_name || foreign.len() > 1)
    };
    let found = Some(text[at..end].trim_end_matches(|c| !intrudes(c))).filter(|_| !is_meant)?;
    let twin = |c| if is_foreign_name { as_foreign(c) } else { as_latin(c) };
    let plain = found.chars().map(|c| if intrudes(c) { twin(c) } else { Some(c) });
    Some((found.len(), plain.collect::<Option<_>>()?))
}

/// Whether no `_`, digit or capital starts another word between two characters of a name.
fn is_one_word(left: char, right: char) -> bool {
    left.is_alphabetic() && right.is_alphabetic() && !(left.is_lowercase() && right.is_uppercase())
}
