//! Applying the edits that findings carry.

mod editor;
mod picked;
mod plan;
mod rounds;

pub use picked::{Picked, apply_picked};
pub use plan::{Fate, FixError, Item, Plan};
pub use rounds::{apply, check_writable, plan};
