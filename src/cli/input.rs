//! The input that an argument names.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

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
