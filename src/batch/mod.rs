//! The one driver for many files: walk, open, analyse, guard, verify and back up.

mod check;
mod convert;
mod driver;
mod fix;
mod ignored;
mod neighbours;
mod privacy;
mod repository;
mod team;
mod walk;

pub use check::{Checked, Inspected};
pub use convert::{Converting, Prospect};
pub use driver::Batch;
pub use fix::Fixed;
pub use walk::{Entry, is_stdin};
