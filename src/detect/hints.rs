//! What steers a guess.

use crate::{codec::Encoding, language::Languages, readers::declarations::Kind};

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
    /// The declarations that the file's reader obeys, if that is known.
    pub declares_by: Option<&'static [Kind]>,
    /// The encodings of the files around this one, each with the odds that this one shares it.
    pub usual_encodings: Vec<(Encoding, f32)>,
    /// The languages of those files.
    pub usual_languages: Languages,
}
