//! Writing converted chunks one after another.

use std::io::{self, Write};

use crate::codec::{Encoding, UnitKind};

/// Joins converted chunks. Each returns to ASCII at its end, and browsers reject two escapes in a row, so
/// that return is written only if the next chunk does not begin with a shift of its own.
pub struct Joint<'a> {
    out: &'a mut dyn Write,
    to: Encoding,
    owed: &'static [u8],
    /// The rest of the input, as long as the output has been the same.
    unmatched: Option<&'a [u8]>,
}

impl<'a> Joint<'a> {
    pub fn new(out: &'a mut dyn Write, to: Encoding, input: &'a [u8]) -> Self {
        Self { out, to, owed: &[], unmatched: Some(input) }
    }

    pub fn write(&mut self, chunk: &[u8]) -> io::Result<()> {
        let Some(first) = self.to.units(chunk).next() else { return Ok(()) };
        if !matches!(first.kind, UnitKind::Shift(_)) {
            self.put(self.owed)?;
        }
        self.owed = self.to.closing_shift(chunk);
        self.put(&chunk[..chunk.len() - self.owed.len()])
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unmatched = self.unmatched.and_then(|rest| rest.strip_prefix(bytes));
        self.out.write_all(bytes)
    }

    /// Says whether the output was the input over again.
    pub fn finish(mut self) -> io::Result<bool> {
        self.put(self.owed)?;
        self.out.flush().map(|()| self.unmatched.is_some_and(<[u8]>::is_empty))
    }
}
