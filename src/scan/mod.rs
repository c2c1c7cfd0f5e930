//! Whole-file and whole-tree work.

pub mod chunks;
pub mod lines;
pub mod search;
