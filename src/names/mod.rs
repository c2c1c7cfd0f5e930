//! The names of files, on disk and in zips: which are garbled, what they should be, and changing them.

mod archive;
mod disk;
mod judge;
mod problem;
mod zip;

pub use archive::{ZipNames, is_zip};
pub use disk::{DiskName, judge_paths, rename};
pub use problem::{Garbled, Obstacle, collision};
pub use zip::ZipError;
