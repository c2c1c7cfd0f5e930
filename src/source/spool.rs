//! Pipes and devices, copied to a private temporary file so that they can be mapped like any other.

use std::{
    fs::File,
    io::{self, Read, Write},
};

use tempfile::{SpooledData, SpooledTempFile};

use super::{Source, storage::READ_LIMIT};

const PIPE_LIMIT: Limit =
    Limit { bytes: 8 << 30, refusal: "a pipe may give at most 8 GiB; save it to a file first" };
/// Devices such as /dev/zero never end, so they are given up on early.
const DEVICE_LIMIT: Limit =
    Limit { bytes: 64 << 20, refusal: "a device that does not end is read up to 64 MiB" };
const BLOCK: usize = 256 << 10;

#[derive(Clone, Copy, Debug)]
struct Limit {
    bytes: u64,
    refusal: &'static str,
}

/// Bytes that can be read only once, in order.
#[derive(Debug)]
pub struct Stream {
    file: File,
    limit: Limit,
}

impl Stream {
    pub(super) fn pipe(file: File) -> Self {
        Self { file, limit: PIPE_LIMIT }
    }

    pub(super) fn device(file: File) -> Self {
        Self { file, limit: DEVICE_LIMIT }
    }

    /// Reads to the end, or to `wanted` bytes. A short stream never touches the disk.
    pub(super) fn collect(self, wanted: usize) -> io::Result<Source> {
        let mut reader = self.file.take(wanted as u64);
        let mut head = Vec::new();
        if reader.by_ref().take(READ_LIMIT as u64).read_to_end(&mut head)? < READ_LIMIT {
            return Ok(Source::from_bytes(head));
        }
        let spool = Spool::new()?;
        spool.copy(head.chain(reader), self.limit, || ())?;
        spool.snapshot()
    }
}

/// A nameless temporary file that one thread fills while another looks at it.
#[derive(Debug)]
pub struct Spool(File);

impl Spool {
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(Self).map_err(|error| cannot_spool(&error))
    }

    /// Copies `stream` to its end, and calls `on_growth` whenever there is more to see.
    pub fn fill(&self, stream: Stream, on_growth: impl FnMut()) -> io::Result<()> {
        self.copy(stream.file, stream.limit, on_growth)
    }

    /// The bytes that have arrived so far.
    pub fn snapshot(&self) -> io::Result<Source> {
        Source::mapped(self.0.try_clone()?, self.0.metadata()?.len())
    }

    fn copy(&self, mut reader: impl Read, limit: Limit, mut on_growth: impl FnMut()) -> io::Result<()> {
        let mut block = vec![0; BLOCK];
        let mut room = limit.bytes;
        loop {
            let len = match reader.read(&mut block) {
                Ok(0) => return Ok(()),
                Ok(len) => len as u64,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            (&self.0).write_all(&block[..len.min(room) as usize]).map_err(|error| cannot_spool(&error))?;
            on_growth();
            room = room
                .checked_sub(len)
                .ok_or_else(|| io::Error::new(io::ErrorKind::FileTooLarge, limit.refusal))?;
        }
    }
}

impl Source {
    /// A place to write bytes that may be too many to hold.
    pub fn scratch() -> SpooledTempFile {
        tempfile::spooled_tempfile(READ_LIMIT)
    }

    pub fn from_scratch(written: SpooledTempFile) -> io::Result<Self> {
        match written.into_inner() {
            SpooledData::InMemory(held) => Ok(Self::from_bytes(held.into_inner())),
            SpooledData::OnDisk(file) => Spool(file).snapshot(),
        }
    }
}

fn cannot_spool(error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot keep the input in a temporary file (TMPDIR): {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spool_shows_what_has_arrived_and_stops_at_its_limit() {
        let spool = Spool::new().unwrap();
        assert_eq!(spool.snapshot().unwrap().bytes(), b"");
        let mut seen = Vec::new();
        let result = spool.copy(b"ab".chain(&b"cdef"[..]), Limit { bytes: 5, refusal: "full" }, || {
            seen.push(spool.snapshot().unwrap().bytes().to_vec());
        });
        assert_eq!(seen, [&b"ab"[..], b"abcde"]);
        assert_eq!(result.unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}
