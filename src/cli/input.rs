//! The input that an argument names.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use same_file::Handle;

use crate::batch::is_stdin;

/// Whether bytes come on standard input. Hooks and CI often give a command an empty pipe that nobody meant.
#[cfg(unix)]
pub fn is_stdin_fed() -> bool {
    use rustix::{
        event::{PollFd, PollFlags, poll},
        fs::FileType,
    };
    let stdin = io::stdin();
    match rustix::fs::fstat(&stdin).map(|stat| FileType::from_raw_mode(stat.st_mode)) {
        Ok(FileType::RegularFile) => true,
        Ok(FileType::Fifo) => {
            poll(&mut [PollFd::new(&stdin, PollFlags::IN)], None).is_ok()
                && rustix::io::ioctl_fionread(&stdin) != Ok(0)
        }
        _ => false,
    }
}

#[cfg(not(unix))]
pub fn is_stdin_fed() -> bool {
    !io::stdin().is_terminal()
}

/// The path given, or `-` where there is none and standard input is not the keyboard.
pub fn path_or_stdin(path: Option<&Path>) -> anyhow::Result<&Path> {
    match path {
        Some(path) => Ok(path),
        None if io::stdin().is_terminal() => {
            anyhow::bail!("name a file or pipe one in; --help has the options")
        }
        None => Ok(Path::new("-")),
    }
}

/// The input, if it is a regular file, named or redirected.
pub fn regular_file(path: &Path) -> Option<Handle> {
    // Opening a FIFO would wait, and take its bytes from the real reader.
    let handle =
        if is_stdin(path) { Handle::stdin() } else { path.is_file().then(|| Handle::from_path(path))? };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// Fails for `a >> a` and `a 1<> a`, which would spoil the input, and for `a > a`, where the shell already has.
pub fn ensure_apart(input: &Path, output: io::Result<Handle>) -> anyhow::Result<()> {
    let Some(input) = regular_file(input).filter(|input| output.is_ok_and(|output| output == *input)) else {
        return Ok(());
    };
    let harm = if input.as_file().metadata()?.len() == 0 {
        ", which `>` empties before any program starts"
    } else {
        ""
    };
    anyhow::bail!(
        "it is the input file{harm}; nothing was written. Only `convert -o FILE` can replace its input"
    )
}
