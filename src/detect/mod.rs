//! Ranked encodings, declarations and segments.
