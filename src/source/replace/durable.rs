//! Waiting until what was written is on disk.

use std::{fs::File, io, path::Path};

use itertools::Itertools;

/// Waits for the content of `files` and the entries of `folders`, among which are the files' own.
pub fn sync<'a>(files: &[&File], folders: impl Iterator<Item = &'a Path>) -> io::Result<()> {
    let folders: Vec<_> = folders.unique().collect();
    // One wait for a whole file system is far quicker than one for each of many files.
    #[cfg(target_os = "linux")]
    if files.len() + folders.len() > 16 {
        use std::os::unix::fs::MetadataExt;
        let mut on_each_device = folders.iter().unique_by(|folder| folder.metadata().map(|it| it.dev()).ok());
        return on_each_device.try_for_each(|folder| Ok(rustix::fs::syncfs(File::open(folder)?)?));
    }
    files.iter().try_for_each(|file| file.sync_all())?;
    // Windows cannot open a folder, and needs no such step.
    folders.iter().filter(|_| cfg!(unix)).try_for_each(|folder| File::open(folder)?.sync_all())
}
