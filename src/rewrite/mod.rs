//! Converting a file, and applying edits to it.
