//! Cutting samples from a corpus. Each function draws at random, and gives `None` when the draw will not do.

mod cutter;
pub mod documents;
pub mod exotic;
pub mod files;
pub mod misreadings;
pub mod names;
pub mod planted;
pub mod short;
pub mod strings;

pub use cutter::{Cutter, Pool};
