//! Whole-file and whole-tree work.
