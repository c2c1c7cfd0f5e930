//! `invisible-character` and `look-alike`: which oddities harm in which places, and what they break.

use super::{Certainty, Code, Finding, Quoting};
use crate::{
    analysis::Analysis,
    readers::{Reader, Syntax, places::Place},
    span::Span,
    unicode::{Disguise, OddText, is_invisible},
};

/// Whether an oddity changes what the reader makes of a place that it reads.
pub fn harms(reader: &Reader, text: &str, oddity: &OddText, place: Place) -> bool {
    let (before, after) = (&text[..oddity.span.start], &text[oddity.span.end..]);
    let (previous, next) = (before.chars().next_back().unwrap_or(' '), after.chars().next().unwrap_or(' '));
    let is_plain = |c: char| c.is_ascii() || is_invisible(c);
    // `s/ /_/` is a pattern for the character.
    let is_among_ascii = is_plain(previous) && is_plain(next) && (previous, next) != ('/', '/');
    // SQL and CSS allow any such character in a name, as in `金额（元）`.
    let is_loose = matches!(reader.syntax, Syntax::Sql | Syntax::Css) && !is_plain(previous);
    let harms = match (oddity.disguise, place) {
        // A BOM has findings of its own.
        _ if oddity.character() == '\u{FEFF}' => false,
        (Disguise::Control | Disguise::Decomposed, _) | (Disguise::Space, Place::Token) => false,
        (Disguise::Letter | Disguise::Payload, _) | (_, Place::FalseQuote) => true,
        (Disguise::Hidden, Place::Token) => {
            is_among_ascii && oddity.character() != '\u{AD}' && !oddity.suits(text)
        }
        (Disguise::Space | Disguise::Hidden, _) => is_among_ascii || (place == Place::Code && !is_loose),
        // `変数１` is a name in another script, and `𝑥` a symbol.
        (Disguise::Form, _) => {
            let is_in_word = previous.is_ascii_alphabetic() || next.is_ascii_alphabetic();
            let is_code =
                place == Place::Code && reader.syntax != Syntax::Css && oddity.character() <= '\u{FFFF}';
            let is_foreign = |c: char| c.is_alphabetic() && !c.is_ascii();
            oddity.plain.is_ascii() && !is_foreign(previous) && !is_foreign(next) && (is_in_word || is_code)
        }
        // Swift and Scala let a program define operators such as ≤.
        (Disguise::StandIn, Place::Code) if reader.syntax == Syntax::Braces => {
            oddity.character() >= '\u{3000}'
        }
        (_, Place::Code) => !is_loose || matches!(&*oddity.plain, "," | ";"),
        _ => is_syntax_in_word(oddity, previous, after, place),
    };
    harms
        && !(reader.ignores)(before, oddity)
        && (oddity.disguise != Disguise::Space || reader.false_space.is_some())
}

/// A bare word may be text, such as `O’Brien` or `1–5`. Only the dash of an option and the signs of an input method count.
fn is_syntax_in_word(oddity: &OddText, previous: char, after: &str, place: Place) -> bool {
    let (c, next) = (oddity.character(), after.chars().next().unwrap_or(' '));
    if oddity.plain.starts_with('-') {
        let is_dash = |c: char| c == '-' || c == oddity.character();
        let mut word = after.trim_start_matches(is_dash).chars().take(32).take_while(|c| !c.is_whitespace());
        let is_option = (is_dash(previous) || " \t\n\r=[,".contains(previous))
            && word.next().is_some_and(|first| {
                first.is_ascii_alphabetic() || (first.is_ascii_digit() && place == Place::Argument)
            })
            && !word.any(|later| later == c && matches!(c, '–' | '—'));
        is_option || (place == Place::Argument && previous.is_ascii_lowercase() && next.is_ascii_lowercase())
    } else if matches!(c, '！'..='～' | '。' | '˜' | '∼' | '⁄' | '∕' | '∗') {
        let is_part = |c: char| {
            if place == Place::Token {
                c.is_ascii_alphanumeric() || "/ \"'“”‘’".contains(c)
            } else {
                c.is_ascii()
            }
        };
        is_part(previous)
            && is_part(next)
            && (place != Place::Token || after.starts_with(|c: char| !c.is_control()))
    } else {
        false
    }
}

/// `place` is `None` for what harms wherever it is: hidden text, and a bidi control that is left open.
pub fn finding(file: &Analysis, mut oddity: OddText, place: Option<Place>, span: Span) -> Finding {
    let (reader, c) = (file.reader, oddity.character());
    if place == Some(Place::FalseQuote) && reader.syntax == Syntax::Json {
        oddity.plain = "\"".into();
    }
    let (code, remedy) = match oddity.disguise {
        Disguise::Space => (Code::InvisibleCharacter, "Replace it with a space.".into()),
        Disguise::Hidden if !oddity.plain.is_empty() => {
            (Code::InvisibleCharacter, "Replace it with a line end.".into())
        }
        Disguise::Hidden | Disguise::Payload => (Code::InvisibleCharacter, "Remove it.".into()),
        Disguise::Letter | Disguise::Form => (Code::LookAlike, "Retype it.".into()),
        _ => (Code::LookAlike, format!("Type `{}` in its place.", oddity.plain)),
    };
    let consequence = match oddity.disguise {
        Disguise::Payload => "programs and language models read what people do not",
        _ if place.is_none() => "it is left open, so it can reorder the rest of the line on screen",
        Disguise::Space => reader.false_space.unwrap_or_default(),
        Disguise::Hidden => "it breaks the code, or makes this a different name or value",
        Disguise::Letter => "this is a different name from the one that it looks like",
        Disguise::Form => "the reader does not take it for that",
        _ if c.is_alphabetic() || c == '＿' => "the reader takes it for part of a name",
        _ => reader.false_sign,
    };
    let new = file.encoding.encode(&oddity.plain).ok().filter(|_| !file.encoding.has_shifts());
    let problem = move |quoting: Quoting| {
        // One character gives nothing away, but a run may spell a secret.
        let is_one = oddity.disguise != Disguise::Payload && oddity.found.chars().all(|next| next == c);
        let what = if is_one {
            oddity.to_string()
        } else {
            quoting.choose(oddity.to_string(), "Characters in disguise")
        };
        format!("{what}: {consequence}.")
    };
    let finding = Finding::new(code, span, problem, remedy);
    match new {
        Some(new) => finding.replaced_by(new, Certainty::Guess),
        None => finding,
    }
}
