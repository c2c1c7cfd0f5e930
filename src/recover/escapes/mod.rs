//! Escape layers: the notations in which URLs, string literals, HTML, mail and other tools spell text.
//!
//! Each kind finds its escapes and judges whether the text is escaped at all. [`resolve`] then turns
//! them into text, so that every kind treats charsets, surrogates and malformed escapes alike.

mod backslash;
mod bare;
mod encoded_words;
mod entities;
mod escape;
mod numbered;
mod parameters;
mod percent;
mod punycode;
mod quoted_printable;
mod resolve;
mod shifts;
mod utf7;

use crate::detect::Hints;
pub(super) use backslash::has_lone_surrogate;
pub(super) use escape::Peeled;

/// Takes off the outermost layer, if there is one that is not among the `finished`.
pub(super) fn peel(text: &str, finished: &[&str], hints: &Hints) -> Option<Peeled> {
    // Those that can be told by their frame go first, since they hold `=XX`, `%` and `&`, which the others would misread.
    [
        encoded_words::peel,
        parameters::peel,
        backslash::peel_literal,
        shifts::peel,
        shifts::peel_hz,
        bare::peel,
        quoted_printable::peel_shifted,
        entities::peel,
        backslash::peel,
        percent::peel,
        quoted_printable::peel,
        numbered::peel_brackets,
        numbered::peel_meta,
        numbered::peel_names,
        punycode::peel,
        utf7::peel,
    ]
    .into_iter()
    .find_map(|peel| {
        peel(text, hints).filter(|peeled| peeled.text != text && !finished.contains(&peeled.layer))
    })
}

/// Apart from [`peel`], since in a URL that was peeled already a `+` came from `%2B` and is meant.
pub(super) use percent::peel_plus_signs;
