//! A file mapped into memory, read-only.
//!
//! The risk: another process can change or truncate the file while we hold a slice of it. Changed bytes give a
//! stale answer, and truncation is caught by the shrink guard. Windows does not let a mapped file shrink.
#![allow(unsafe_code)]

use std::{
    fs::File,
    io::{self, Seek, SeekFrom},
};

use memmap2::{Mmap, MmapOptions};

#[derive(Debug)]
pub(super) struct Map {
    // Declared first, so that it stops watching the addresses before they are unmapped.
    #[cfg(unix)]
    guard: super::shrink_guard::Guard,
    memory: Mmap,
    file: File,
}

impl Map {
    pub(super) fn new(file: File, len: u64) -> io::Result<Self> {
        let len = usize::try_from(len).map_err(|_| io::ErrorKind::FileTooLarge)?;
        // SAFETY: see the risk above. The bytes are only ever read, and every value of them is valid.
        let memory = unsafe { MmapOptions::new().len(len).map(&file)? };
        Ok(Self {
            #[cfg(unix)]
            guard: super::shrink_guard::Guard::new(&memory)?,
            memory,
            file,
        })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.memory
    }

    pub(super) fn has_shrunk(&self) -> io::Result<bool> {
        #[cfg(unix)]
        if self.guard.has_fired() {
            return Ok(true);
        }
        // A cut inside the last page raises no signal. Only a device needs the seek to tell its size.
        let metadata = self.file.metadata()?;
        let len = if metadata.is_file() { metadata.len() } else { (&self.file).seek(SeekFrom::End(0))? };
        Ok(len < self.memory.len() as u64)
    }
}
