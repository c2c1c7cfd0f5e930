//! Opening a path or standard input, and choosing how to get at its bytes.

use std::{
    fs::{File, FileType},
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use super::{Source, Stream, storage::READ_LIMIT};

/// An input whose bytes are all there, or one that is still arriving.
#[derive(Debug)]
pub enum Input {
    Whole(Source),
    Stream(Stream),
}

impl Source {
    /// Reads a small file, maps a large one, and reads a pipe to its end.
    pub fn open(path: &Path) -> io::Result<Self> {
        Input::open(path)?.into_source()
    }

    pub fn stdin() -> io::Result<Self> {
        Input::stdin()?.into_source()
    }
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::of(File::open(path)?)
    }

    /// Like [`Self::open`], but refuses a pipe or an endless device, which could keep the caller waiting.
    pub fn open_whole(path: &Path) -> io::Result<Source> {
        match Inode::of(path.metadata()?.file_type()) {
            Inode::Pipe | Inode::EndlessDevice => Err(io::Error::other("it is no longer a regular file")),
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
        let len = match Inode::of(metadata.file_type()) {
            Inode::Folder => return Err(io::ErrorKind::IsADirectory.into()),
            Inode::Pipe => return Ok(Self::Stream(Stream::pipe(file))),
            Inode::EndlessDevice => return Ok(Self::Stream(Stream::device(file))),
            Inode::Disk => file.seek(SeekFrom::End(0))?,
            // Files in /proc claim to be empty.
            Inode::File if metadata.len() == 0 => {
                return Stream::pipe(file).collect(usize::MAX).map(Self::Whole);
            }
            Inode::File if metadata.len() <= READ_LIMIT as u64 => {
                let mut bytes = Vec::with_capacity(metadata.len() as usize);
                // Through `take`, which makes it one system call.
                file.take(metadata.len()).read_to_end(&mut bytes)?;
                return Ok(Self::Whole(Source::from_bytes(bytes)));
            }
            Inode::File => metadata.len(),
        };
        Source::mapped(file, len).map(Self::Whole)
    }
}

#[cfg_attr(not(unix), allow(dead_code))]
enum Inode {
    File,
    Folder,
    Disk,
    EndlessDevice,
    Pipe,
}

impl Inode {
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
