//! Whole-file and whole-tree work: chunks, threads, the line index, search and the walk.

pub mod chunks;
mod excerpt;
mod file;
pub mod lines;
mod overview;
mod privacy;
mod report;
pub mod search;
pub mod tree;
pub mod walk;

pub use excerpt::Excerpt;
pub use file::findings;
pub use overview::{Mark, Overview};
pub use privacy::Privacy;
pub use report::{Located, Report, Wanted, report};
