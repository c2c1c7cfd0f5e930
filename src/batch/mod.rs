//! The one driver for many files: walk, open, analyse, guard, verify and back up.

mod check;
mod convert;
mod driver;
mod fix;
mod ignored;
mod names;
mod neighbours;
mod privacy;
mod repository;
mod sighting;
mod team;
mod walk;

pub use check::{Checked, Inspected};
pub use convert::{Converting, Prospect};
pub use driver::Batch;
pub use fix::Fixed;
pub use names::{NamesError, NamesMet, ZipFixed};
pub use walk::{Entry, is_stdin};
