//! The one driver for many files: walk, open, analyse, guard, verify and back up.

mod check;
mod driver;
mod fix;
mod ignored;
mod privacy;
mod repository;
mod walk;

pub use check::{Checked, Inspected};
pub use driver::Batch;
pub use fix::Fixed;
pub use walk::{Entry, is_stdin};
