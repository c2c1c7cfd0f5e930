//! What is read of a git repository: where its own ignore file is, and which files it tracks.

use std::{
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use gix_index::hash;

pub struct Repository {
    top: PathBuf,
    git_folder: PathBuf,
    /// Read only when an ignore file excludes something. `None` before the first `git add`.
    index: OnceLock<Result<Option<gix_index::File>, io::ErrorKind>>,
}

impl Repository {
    /// The repository whose work tree starts at `folder`, if there is one.
    pub fn at(folder: &Path) -> Option<Self> {
        let dot_git = folder.join(".git");
        dot_git.exists().then(|| {
            // In a submodule or a linked work tree, `.git` is a file that names the folder.
            let named =
                text_of(&dot_git).and_then(|text| Some(folder.join(text.strip_prefix("gitdir:")?.trim())));
            Self { top: folder.to_owned(), git_folder: named.unwrap_or(dot_git), index: OnceLock::new() }
        })
    }

    pub fn exclude_file(&self) -> PathBuf {
        self.shared_folder().join("info/exclude")
    }

    pub fn attributes_file(&self) -> PathBuf {
        self.shared_folder().join("info/attributes")
    }

    pub fn index_file(&self) -> PathBuf {
        self.git_folder.join("index")
    }

    /// Whether git tracks the file or submodule at `path`, which lies under the top folder.
    pub fn tracks(&self, path: &Path) -> Result<bool, io::ErrorKind> {
        let Some(index) = self.index.get_or_init(|| self.read_index()).as_ref().map_err(|&kind| kind)? else {
            return Ok(false);
        };
        let parts = path.strip_prefix(&self.top).unwrap_or(path).iter().map(OsStr::as_encoded_bytes);
        Ok(index.entry_range(parts.collect::<Vec<_>>().join(&b'/').as_slice().into()).is_some())
    }

    /// What linked work trees have in common.
    fn shared_folder(&self) -> PathBuf {
        self.git_folder.join(text_of(&self.git_folder.join("commondir")).unwrap_or_default().trim())
    }

    fn read_index(&self) -> Result<Option<gix_index::File>, io::ErrorKind> {
        if !self.index_file().is_file() {
            return Ok(None);
        }
        let config = text_of(&self.shared_folder().join("config")).unwrap_or_default().to_lowercase();
        let is_sha256 = config.lines().any(|line| line.replace([' ', '\t'], "") == "objectformat=sha256");
        let kind = if is_sha256 { hash::Kind::Sha256 } else { hash::Kind::Sha1 };
        let index =
            gix_index::File::at(self.index_file(), kind, false, gix_index::decode::Options::default());
        index.map(Some).map_err(|_| io::ErrorKind::InvalidData)
    }
}

/// The text of a regular file. Reading a FIFO of that name would never end.
pub fn text_of(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| fs::read(path).ok())??;
    Some(String::from_utf8_lossy(&bytes).into())
}
