//! What steers a guess.

use crate::{codec::Encoding, language::Languages};

/// What the user knows that the bytes do not say.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Overrides the guess.
    pub encoding: Option<Encoding>,
    /// Languages to favour.
    pub languages: Languages,
    /// The only candidates, unless empty.
    pub only: Vec<Encoding>,
    /// The HTTP `Content-Type` header.
    pub content_type: Option<String>,
}
