//! Where a conversion goes, and how each kind of place is kept from holding half a result.

use std::{
    fs::File,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::{
    cli::input,
    codec::Encoding,
    source::{
        Provisional,
        replace::{Backups, Draft, ReplaceError},
    },
    unicode::visible,
};

pub enum Destination {
    /// Gets its content only on commit.
    Named(Draft),
    /// Standard output, redirected to an empty file.
    Redirected(Provisional),
    /// A pipe, a device, or a file that is being added to.
    Stream(File),
    Terminal(SafeTerminal),
}

impl Destination {
    pub fn open(input: &Path, output: Option<&Path>, to: Encoding) -> anyhow::Result<Self> {
        let file = match output {
            None => stdout()?,
            Some(path) if is_stream(path) => File::options().append(true).open(path)?,
            Some(path) => {
                let origin = input::regular_file(input).and_then(|file| file.as_file().metadata().ok());
                return Ok(Self::Named(Draft::begin_from(path, origin.as_ref())?));
            }
        };
        input::ensure_apart(input, Handle::from_file(file.try_clone()?))?;
        if file.is_terminal() {
            let is_shown = [Encoding::UTF_8, Encoding::US_ASCII].contains(&to);
            anyhow::ensure!(is_shown, "{to} would garble the terminal; give -o FILE, or redirect it");
            return Ok(Self::Terminal(SafeTerminal(file)));
        }
        let is_empty_file = file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0);
        Ok(if is_empty_file { Self::Redirected(Provisional::new(file)?) } else { Self::Stream(file) })
    }

    /// Whether what is written cannot be taken back, so that the conversion must be proved first.
    pub fn needs_rehearsal(&self) -> bool {
        match self {
            Self::Named(_) | Self::Redirected(_) => false,
            Self::Stream(file) => !discards(file),
            Self::Terminal(_) => true,
        }
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Named(draft) => draft,
            Self::Redirected(provisional) => provisional,
            Self::Stream(file) => file,
            Self::Terminal(terminal) => terminal,
        }
    }

    /// Makes what was written final. Gives the path of the backup, if one was made.
    pub fn commit(self, backups: Option<&Backups>) -> Result<Option<PathBuf>, ReplaceError> {
        match self {
            Self::Named(replacement) => return replacement.commit(backups),
            Self::Redirected(provisional) => provisional.keep(),
            Self::Stream(_) | Self::Terminal(_) => {}
        }
        Ok(None)
    }
}

/// A terminal, which is shown the control characters that it would otherwise obey. It takes whole characters.
pub struct SafeTerminal(File);

impl Write for SafeTerminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut shown = String::with_capacity(bytes.len());
        for c in String::from_utf8_lossy(bytes).replace("\r\n", "\n").chars() {
            if c.is_control() && !matches!(c, '\n' | '\t') {
                shown.push_str(&visible(c.encode_utf8(&mut [0; 4])));
            } else {
                shown.push(c);
            }
        }
        self.0.write_all(shown.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Whether `path` is something to write into, not a file to replace.
fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/stderr", "/dev/fd", "/proc"].iter().any(|root| path.starts_with(root));
    is_descriptor || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Whether this is the null device, where a partial result can mislead nobody.
#[cfg(unix)]
fn discards(file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |metadata: std::fs::Metadata| (metadata.mode(), metadata.rdev());
    file.metadata()
        .map(identity)
        .is_ok_and(|ours| std::fs::metadata("/dev/null").map(identity).ok() == Some(ours))
}

#[cfg(not(unix))]
fn discards(_: &File) -> bool {
    false
}

/// Standard output without its line buffer.
fn stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    Ok(handle.into())
}
