//! Searching for text, bytes or a code point.
