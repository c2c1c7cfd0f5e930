//! Telling code from strings, comments and sentences.

mod code;
mod json;
mod keys;
mod line;
mod openers;
mod place;
mod walk;

pub use code::Lexer;
pub use place::{Place, is_quoted_alone};
pub use walk::{Nesting, Places};
