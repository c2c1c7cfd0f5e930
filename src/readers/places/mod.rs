//! Telling code from strings, comments and sentences.

mod code;
mod keys;
mod place;

pub use code::Lexer;
pub use place::{CLOSERS, FALSE_SPACES, OPENERS, Place, ZERO_WIDTH, is_invisible, is_quoted_alone};

use super::reader::Syntax;

/// Says what each place in the text is. Places must come in rising order.
pub fn places(text: &str, syntax: Syntax) -> Box<dyn FnMut(usize) -> Place + '_> {
    if matches!(syntax, Syntax::Yaml | Syntax::Keys | Syntax::Patterns) {
        return Box::new(keys::places(text, syntax));
    }
    let mut lexer = code::Lexer::new(text.as_bytes(), syntax);
    Box::new(move |at| lexer.place_at(at))
}
