//! An input's bytes, held or mapped.

use std::io;

use super::map::Map;

/// Up to this size, reading is several times faster than mapping.
pub(super) const READ_LIMIT: usize = 1 << 20;

/// All the bytes of one input, at any size.
#[derive(Debug)]
pub struct Source(Storage);

#[derive(Debug)]
enum Storage {
    Held(Vec<u8>),
    Mapped(Map),
}

impl Source {
    pub(super) fn mapped(file: std::fs::File, len: u64) -> io::Result<Self> {
        Ok(Self(Storage::Mapped(Map::new(file, len)?)))
    }

    pub const fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(Storage::Held(bytes))
    }

    /// Another process may change these under us, so never hold an unchecked `&str` over them.
    pub fn bytes(&self) -> &[u8] {
        match &self.0 {
            Storage::Held(bytes) => bytes,
            Storage::Mapped(map) => map.bytes(),
        }
    }

    /// Fails if the file shrank while it was read. Call it before trusting a result: lost bytes read as zeros.
    pub fn verify(&self) -> io::Result<()> {
        match &self.0 {
            Storage::Mapped(map) if map.has_shrunk()? => {
                Err(io::Error::other("the file shrank while it was being read"))
            }
            _ => Ok(()),
        }
    }
}
