//! Private copies of files that are about to be overwritten.
//!
//! They never go beside the original: `login.php.bak` in a web root would leak the source.

use std::{
    fs::{DirBuilder, File},
    io,
    path::{Component, Path, PathBuf},
    sync::Mutex,
    time::SystemTime,
};

use etcetera::BaseStrategy;

/// Where the folders of all runs are, under the user's state folder.
const ROOT: &str = "mojiscope/backups";

/// The copies of one run, each under its own full path in a folder that is made when first needed.
#[derive(Debug, Default)]
pub struct Backups {
    folder: Mutex<Option<PathBuf>>,
    /// In place of the user's own.
    state_folder: Option<PathBuf>,
}

impl Backups {
    /// Whether `path` is a copy from this run or any other.
    pub fn holds(path: &Path) -> bool {
        std::path::absolute(path).is_ok_and(|path| path.ancestors().any(|folder| folder.ends_with(ROOT)))
    }

    pub fn under(state_folder: Option<PathBuf>) -> Self {
        Self { state_folder, ..Self::default() }
    }

    fn root(&self) -> io::Result<PathBuf> {
        if let Some(state_folder) = &self.state_folder {
            return Ok(state_folder.join(ROOT));
        }
        let places = etcetera::choose_base_strategy().map_err(io::Error::other)?;
        Ok(places.state_dir().unwrap_or_else(|| places.data_dir()).join(ROOT))
    }

    /// Copies `file`, whose absolute path is `path`, and waits until the copy is on disk.
    pub(super) fn keep(&self, mut file: &File, path: &Path) -> io::Result<PathBuf> {
        let run = self.folder()?;
        let mut copy = run.clone();
        copy.extend(path.components().filter(|part| matches!(part, Component::Normal(_))));
        let folder = copy.parent().unwrap_or(&run);
        let new_folders = folder.ancestors().take_while(|folder| !folder.exists()).count();
        private_folder(folder)?;

        // It gets its name only when whole, so a copy that exists can be trusted.
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        io::copy(&mut file, draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(&copy)?;
        folder.ancestors().take(new_folders + 1).try_for_each(sync_folder)?;
        Ok(copy)
    }

    fn folder(&self) -> io::Result<PathBuf> {
        let mut made = self.folder.lock().expect("making a folder does not panic");
        if let Some(folder) = &*made {
            return Ok(folder.clone());
        }
        let root = self.root()?;
        private_folder(&root)?;
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let folder = tempfile::Builder::new().prefix(&format!("{seconds}-")).tempdir_in(&root)?.keep();
        sync_folder(&root)?;
        Ok(made.insert(folder).clone())
    }
}

fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

pub(super) fn sync_folder(path: &Path) -> io::Result<()> {
    // Windows cannot open a folder, and needs no such step.
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}
