//! Applying the edits that findings carry.

mod editor;
mod plan;
mod rounds;

pub use plan::{Fate, FixError, Item, Plan};
pub use rounds::{apply, plan};
