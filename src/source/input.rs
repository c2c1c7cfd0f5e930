//! Opening a path or standard input, and choosing how to get at its bytes.

use std::{
    fs::{File, FileType},
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use super::{Map, Source, Storage, Stream};

/// Up to this size, reading is several times faster than mapping.
pub(super) const READ_LIMIT: usize = 1 << 20;

/// An input whose bytes are all there, or one that is still arriving.
#[derive(Debug)]
pub enum Input {
    Whole(Source),
    Stream(Stream),
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::of(File::open(path)?)
    }

    /// Like [`Self::open`], but refuses a pipe or an endless device, which could keep the caller waiting.
    pub fn open_whole(path: &Path) -> io::Result<Source> {
        match Kind::of(path.metadata()?.file_type()) {
            Kind::Pipe | Kind::EndlessDevice => Err(io::Error::other("it is no longer a regular file")),
            _ => Source::open(path),
        }
    }

    pub fn stdin() -> io::Result<Self> {
        #[cfg(unix)]
        let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
        #[cfg(windows)]
        let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned()?;
        let mut file = File::from(handle);
        // What an earlier command consumed of a redirected file is not ours to read.
        if file.stream_position().is_ok_and(|position| position > 0) {
            return Ok(Self::Stream(Stream::pipe(file)));
        }
        Self::of(file)
    }

    /// Waits for a stream to end.
    pub fn into_source(self) -> io::Result<Source> {
        self.into_prefix(usize::MAX)
    }

    /// Like [`Self::into_source`], but takes no more than `wanted` bytes from a stream.
    pub fn into_prefix(self, wanted: usize) -> io::Result<Source> {
        match self {
            Self::Whole(source) => Ok(source),
            Self::Stream(stream) => stream.collect(wanted),
        }
    }

    fn of(mut file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        let len = match Kind::of(metadata.file_type()) {
            Kind::Folder => return Err(io::ErrorKind::IsADirectory.into()),
            Kind::Pipe => return Ok(Self::Stream(Stream::pipe(file))),
            Kind::EndlessDevice => return Ok(Self::Stream(Stream::device(file))),
            Kind::Disk => file.seek(SeekFrom::End(0))?,
            // Files in /proc claim to be empty.
            Kind::File if metadata.len() == 0 => {
                return Stream::pipe(file).collect(usize::MAX).map(Self::Whole);
            }
            Kind::File if metadata.len() <= READ_LIMIT as u64 => {
                let mut bytes = Vec::with_capacity(metadata.len() as usize);
                // Through `take`, which makes it one system call.
                file.take(metadata.len()).read_to_end(&mut bytes)?;
                return Ok(Self::Whole(Source::from_bytes(bytes)));
            }
            Kind::File => metadata.len(),
        };
        Ok(Self::Whole(Source(Storage::Mapped(Map::new(file, len)?))))
    }
}

#[cfg_attr(not(unix), allow(dead_code))]
enum Kind {
    File,
    Folder,
    Disk,
    EndlessDevice,
    Pipe,
}

impl Kind {
    fn of(file_type: FileType) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::FileTypeExt;
        match file_type {
            _ if file_type.is_file() => Self::File,
            _ if file_type.is_dir() => Self::Folder,
            #[cfg(unix)]
            _ if file_type.is_block_device() => Self::Disk,
            #[cfg(unix)]
            _ if file_type.is_char_device() => Self::EndlessDevice,
            _ => Self::Pipe,
        }
    }
}
