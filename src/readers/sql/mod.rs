//! SQL dumps: which of their strings are raw data, and which character sets their connection and columns have.

mod dump;
mod schema;
mod tokens;
mod walker;

pub use super::databases::SqlDialect;
pub use dump::{Dump, may_hold_raw_data};
pub use walker::{Content, Literal};
