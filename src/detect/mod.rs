//! Ranked encodings, declarations and segments.

pub mod declarations;
