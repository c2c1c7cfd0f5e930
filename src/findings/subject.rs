//! A file to examine, and what the user said about it.

use std::path::Path;

use crate::{codec::Encoding, detect::Hints};

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub bytes: &'a [u8],
    /// The name says who will read the file.
    pub path: Option<&'a Path>,
    pub hints: &'a Hints,
    pub expect: Option<Encoding>,
    /// Whether to spend time on notes.
    pub notes: bool,
    /// Whether binary data is a fault, as it is in a file that was named for checking.
    pub must_be_text: bool,
}

impl<'a> Subject<'a> {
    /// With notes, and with nothing expected of it.
    pub fn new(bytes: &'a [u8], path: Option<&'a Path>, hints: &'a Hints) -> Self {
        Self { bytes, path, hints, expect: None, notes: true, must_be_text: false }
    }
}
