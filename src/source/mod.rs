//! Bytes from a mapped file, a pipe or a literal, and safe replacement of a file.

pub mod replace;
