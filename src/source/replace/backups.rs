//! Private copies of files that are about to be overwritten.
//!
//! They never go beside the original: `login.php.bak` in a web root would leak the source.

use std::{
    fs::{DirBuilder, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
    time::SystemTime,
};

use etcetera::BaseStrategy;

use super::{
    durable,
    manifest::{self, Deed, Heading, StoredPath},
    nameless::Nameless,
};

/// Where the folders of all runs are, under the user's state folder.
const ROOT: &str = "mojiscope/backups";

/// The copies of one run, each under its own full path in a folder that is made when first needed.
#[derive(Debug, Default)]
pub struct Backups {
    command: &'static str,
    folder: OnceLock<PathBuf>,
    manifest: Mutex<Option<File>>,
    /// In place of the user's own.
    state_folder: Option<PathBuf>,
}

impl Backups {
    /// Whether `path` is a copy from this run or any other.
    pub fn holds(path: &Path) -> bool {
        std::path::absolute(path).is_ok_and(|path| path.ancestors().any(|folder| folder.ends_with(ROOT)))
    }

    pub fn new(command: &'static str, state_folder: Option<PathBuf>) -> Self {
        Self { command, state_folder, ..Self::default() }
    }

    pub fn root(&self) -> io::Result<PathBuf> {
        if let Some(state_folder) = &self.state_folder {
            return Ok(state_folder.join(ROOT));
        }
        let places = etcetera::choose_base_strategy().map_err(io::Error::other)?;
        Ok(places.state_dir().unwrap_or_else(|| places.data_dir()).join(ROOT))
    }

    /// The folder of this run's copies, if it has made any.
    pub fn made(&self) -> Option<&Path> {
        self.folder.get().map(PathBuf::as_path)
    }

    /// Copies the content of the file whose absolute path is `path`. The copy is not yet sure to be on disk.
    pub(super) fn keep(&self, content: &[u8], path: &Path) -> io::Result<(PathBuf, File)> {
        let copy = manifest::copy_of(self.folder()?, path);
        let folder = copy.with_file_name("");
        private_folder(&folder)?;
        // It gets its name only when whole, so a copy that exists can be trusted.
        let mut draft = Nameless::create(&folder, 0o600)?;
        draft.file.write_all(content)?;
        draft.name(&copy)?;
        Ok((copy, draft.file))
    }

    /// Records changes that are about to be made, and waits until they and their `copies` are on disk.
    pub(super) fn note(&self, changes: &[&Deed], copies: &[&(PathBuf, File)]) -> io::Result<()> {
        let folder = self.folder()?;
        let mut guard = self.manifest.lock().expect("writing does not panic");
        let file = guard.as_mut().expect("the folder has its manifest");
        file.write_all(&changes.iter().flat_map(manifest::line).collect::<Vec<_>>())?;
        let files: Vec<_> = copies.iter().map(|(_, file)| file).chain([&*file]).collect();
        let above = copies
            .iter()
            .flat_map(|(path, _)| path.ancestors().skip(1).take_while(|it| it.starts_with(folder)));
        durable::sync(&files, above.chain([folder]))
    }

    /// Call it before renaming, with absolute paths.
    pub fn note_rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.note(&[&Deed::Renamed { from: StoredPath::of(from), to: StoredPath::of(to) }], &[])
    }

    fn folder(&self) -> io::Result<&Path> {
        let mut guard = self.manifest.lock().expect("making a folder does not panic");
        if let Some(folder) = self.made() {
            return Ok(folder);
        }
        let (root, now) = (self.root()?, SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        private_folder(&root)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(&format!("{}-", now.as_secs())).tempdir_in(&root)?.keep();
        let mut draft = Nameless::create(&folder, 0o600)?;
        draft.file.write_all(&manifest::line(&Heading::new(self.command, now.as_nanos() as u64)))?;
        draft.name(&folder.join(manifest::NAME))?;
        durable::sync(&[], [root.as_path()].into_iter())?;
        *guard = Some(draft.file);
        Ok(self.folder.get_or_init(|| folder))
    }
}

fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
