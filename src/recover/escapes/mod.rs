//! Escape layers: percent-encoding, backslash escapes, HTML entities and the two forms of mail.
//!
//! Each kind finds its escapes and judges whether the text is escaped at all. [`resolve`] then turns
//! them into text, so that every kind treats charsets, surrogates and malformed escapes alike.

mod backslash;
mod encoded_words;
mod entities;
mod escape;
mod percent;
mod quoted_printable;
mod resolve;

use crate::detect::Hints;
pub(super) use escape::Peeled;

/// Takes off the outermost layer, if there is one that is not among the `finished`.
pub(super) fn peel(text: &str, finished: &[&str], hints: &Hints) -> Option<Peeled> {
    // Encoded words go first since they hold `=XX` and `?`, which the other kinds would misread.
    [encoded_words::peel, entities::peel, backslash::peel, percent::peel, quoted_printable::peel]
        .into_iter()
        .find_map(|peel| {
            peel(text, hints).filter(|peeled| peeled.text != text && !finished.contains(&peeled.layer))
        })
}

/// Apart from [`peel`], since in a URL that was peeled already a `+` came from `%2B` and is meant.
pub(super) use percent::peel_plus_signs;
