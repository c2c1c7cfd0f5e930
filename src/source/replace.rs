//! Replacing a file so that a crash leaves the whole old one or the whole new one.
