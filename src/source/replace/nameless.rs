//! A new file that gets its name only when it is whole.

use std::{fs::File, io, path::Path};

use tempfile::{Builder, TempPath};

/// How the name begins that a draft has on its way into place.
pub const PREFIX: &str = ".mojiscope-draft-";

#[derive(Debug)]
pub struct Nameless {
    pub file: File,
    /// A hidden name, where the file system cannot do without.
    stand_in: Option<TempPath>,
}

impl Nameless {
    #[cfg_attr(not(unix), allow(unused_variables, unused_mut))]
    pub fn create(folder: &Path, mode: u32) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{Mode, OFlags, open};
            // A kill leaves nothing of such a file behind. It takes /proc to name it.
            let opened =
                open(folder, OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC, Mode::from_raw_mode(mode));
            if let Some(file) = opened.ok().filter(|_| Path::new("/proc/self/fd").exists()) {
                return Ok(Self { file: file.into(), stand_in: None });
            }
        }
        let mut builder = Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
        let (file, stand_in) = builder.prefix(PREFIX).tempfile_in(folder)?.into_parts();
        Ok(Self { file, stand_in: Some(stand_in) })
    }

    /// Gives it its name, in one step, in place of any file that has it.
    pub fn replace(self, target: &Path) -> io::Result<()> {
        let named = match self.stand_in {
            Some(stand_in) => stand_in,
            None => Builder::new()
                .prefix(PREFIX)
                .make_in(target.with_file_name(""), |path| link(&self.file, path))?
                .into_temp_path(),
        };
        Ok(named.persist(target)?)
    }

    /// Gives it a name that no file has.
    pub fn name(&mut self, path: &Path) -> io::Result<()> {
        match self.stand_in.take() {
            Some(stand_in) => Ok(stand_in.persist_noclobber(path)?),
            None => link(&self.file, path),
        }
    }
}

#[cfg(target_os = "linux")]
fn link(file: &File, path: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};
    Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
