//! How plausible a piece of text is.
//!
//! [`words`] cuts text into lower-cased words and prices what lies between them. [`table`] holds an
//! n-gram model of words for each language. A [`Tally`] adds the two up, for every language at once.

mod fluency;
mod languages;
mod symbols;
pub mod table;
mod tally;
mod usage;
pub mod words;

pub(crate) use fluency::{Fluency, fluency, letter_cost};
pub use languages::{Language, Languages, UnknownLanguage};
pub use tally::{Borrowing, Score, Tally, generous, score};
pub use usage::{commonest_language_prior, encoding_prior, legacy_encodings};

/// What a character costs out of context, in nats, in the language that likes it best.
#[inline]
pub fn char_cost(c: char) -> f32 {
    table::nats(table::least_cost(c))
}
