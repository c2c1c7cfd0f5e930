//! Whole-file and whole-tree work.

pub mod search;
