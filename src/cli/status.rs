//! Exit statuses, and the one line that an error gets.

use std::{io, process::ExitCode};

use super::output::tell;

/// How a command ended. With several files, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    /// Errors or warnings were found, or a conversion was refused.
    Found = 1,
    /// The command could not run, at least for one file.
    Failed = 2,
}

impl Status {
    /// Prints an error that need not stop the other files.
    pub fn report(error: &anyhow::Error) -> Self {
        tell(format_args!("mojiscope: {error:#}\n"));
        Self::Failed
    }

    /// This status, unless printing failed. A reader that has seen enough, like `head`, does not undo what was found.
    pub fn unless_failed(self, printed: io::Result<()>) -> anyhow::Result<Self> {
        match printed {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(self),
        }
    }

    pub fn exit_code(result: anyhow::Result<Self>) -> ExitCode {
        let status = result
            .unwrap_or_else(|error| if is_closed_pipe(&error) { Self::Fine } else { Self::report(&error) });
        ExitCode::from(status as u8)
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|e| e.kind() == io::ErrorKind::BrokenPipe)
}
