//! Facts about a code point, its safe visible form, and what it can be taken for.

mod confusable;
mod emoji;
mod facts;
mod mixed_name;
mod oddity;
mod visible;

pub use confusable::{passes_for, push_outline};
pub use emoji::emoji_name;
pub use facts::{Facts, Width, name};
pub use oddity::{Disguise, OddText, first_cluster, is_invisible, is_right_to_left, named, noun, oddities};
pub use visible::{Look, visible, visible_bytes, visible_path};
