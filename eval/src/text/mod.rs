//! The text that samples are cut from: fetching it, keeping it, and telling which lines can be trusted.

mod cache;
mod corpus;
mod documents;
mod packages;
pub mod soundness;

pub use cache::Cache;
pub use corpus::{Corpus, PLACES, Part};

/// Lines that look like mojibake and are not. They were written for this project by a language model.
pub const ODD_BUT_HEALTHY: &str = include_str!("../../healthy.txt");
