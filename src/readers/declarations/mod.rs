//! What a file and its HTTP header claim its encoding to be, which claim is obeyed, and how to spell a new one.

mod comment;
mod declaration;
mod dialects;
mod directive;
mod head;
mod html;
mod kind;
mod label;
mod message;
mod prolog;
mod ruling;
mod search;

pub use declaration::Declaration;
pub use dialects::Label;
pub use kind::Kind;
pub use label::options as labels_for;
pub use ruling::{Ruling, obeyed, obeyed_by_html4};
pub use search::{Declared, PRESCAN_LEN, is_html_document, read};
