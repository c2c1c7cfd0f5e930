//! Facts about a code point, and its safe visible form.

mod facts;
mod visible;

pub use facts::{Facts, Width, name};
pub use visible::{Look, visible, visible_bytes, visible_path};
