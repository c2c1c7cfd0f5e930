//! How plausible a piece of text is.
