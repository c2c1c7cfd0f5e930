//! Replacing a file so that a crash leaves the whole old one or the whole new one.

mod backups;

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::SystemTime,
};

use atomic_write_file::AtomicWriteFile;
pub use backups::Backups;
use tempfile::TempPath;

use super::Source;

/// A name has at most 255 bytes, and the library adds eight to the target's for its draft.
const LONGEST_PLAIN_NAME: usize = 247;

/// Why a file was left as it is.
#[derive(Debug, thiserror::Error)]
pub enum ReplaceError {
    #[error("it changed after it was read; run the command again")]
    Changed,
    #[error("it is read-only; make it writable first")]
    ReadOnly,
    #[error("it has {0} hard links, and replacing it would split them")]
    HardLinked(u64),
    #[error("it is not a regular file")]
    NotRegular,
    #[error("a new file could not be given the same owner and group")]
    Owner,
    #[error("no backup could be made ({0}); set XDG_STATE_HOME, or go without by --no-backup")]
    Backup(io::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ReplaceError {
    /// Whether we chose not to write, as opposed to trying and failing.
    pub const fn is_refusal(&self) -> bool {
        !matches!(self, Self::Backup(_) | Self::Io(_))
    }
}

/// One state of one file. Take it before reading, so that no change can slip in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    /// The device, the inode and the time of the last change, which no program can set back.
    #[cfg(unix)]
    inode: (u64, u64, i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let metadata = fs::metadata(path)?;
        Ok(Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.dev(), metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        })
    }
}

/// The next content of a file. Until [`Self::commit`] the file is untouched, and dropping this leaves it so.
#[derive(Debug)]
pub struct Draft {
    file: AtomicWriteFile,
    /// Where the file goes on its way to a target whose name is too long to add to.
    stopover: Option<TempPath>,
    target: PathBuf,
    /// Absent when the file is new.
    old: Option<Stamp>,
}

impl Draft {
    /// From now on, any other change to the file makes the commit fail.
    pub fn begin(path: &Path) -> Result<Self, ReplaceError> {
        Self::begin_from(path, None)
    }

    /// Like [`Self::begin`], for content that is made from the file `origin`. If `path` is new, nobody may read it
    /// who may not read that.
    pub fn begin_from(path: &Path, origin: Option<&Metadata>) -> Result<Self, ReplaceError> {
        let target = through_links(path)?;
        let old = stamp_if_present(&target)?;
        let replaced = old.map(|_| Self::check(&target).and_then(|()| Ok(target.metadata()?))).transpose()?;
        let open = |path: &Path| create(path, replaced.as_ref().or(origin));
        if target.file_name().is_none_or(|name| name.len() <= LONGEST_PLAIN_NAME) {
            return Ok(Self { file: open(&target)?, stopover: None, target, old });
        }
        let folder = target.with_file_name("");
        let (file, stopover) = tempfile::Builder::new().rand_bytes(16).make_in(folder, open)?.into_parts();
        Ok(Self { file, stopover: Some(stopover), target, old })
    }

    /// Like [`Self::begin`], for a file that was read earlier and must still be as it was then.
    pub fn resume(path: &Path, read_as: Stamp) -> Result<Self, ReplaceError> {
        let replacement = Self::begin(path)?;
        if replacement.old == Some(read_as) { Ok(replacement) } else { Err(ReplaceError::Changed) }
    }

    /// Whether an existing file may be replaced, as far as can be told without trying.
    pub fn check(path: &Path) -> Result<(), ReplaceError> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(ReplaceError::NotRegular);
        }
        if metadata.permissions().readonly() {
            return Err(ReplaceError::ReadOnly);
        }
        #[cfg(unix)]
        if let links @ 2.. = std::os::unix::fs::MetadataExt::nlink(&metadata) {
            return Err(ReplaceError::HardLinked(links));
        }
        Ok(())
    }

    /// Where the new content goes.
    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// What has been written so far.
    pub fn content(&self) -> io::Result<Source> {
        let file = self.file().try_clone()?;
        let len = file.metadata()?.len();
        Source::mapped(file, len)
    }

    /// Puts the new content in place, durably. Gives the path of the old content's copy, if one was made.
    pub fn commit(self, backups: Option<&Backups>) -> Result<Option<PathBuf>, ReplaceError> {
        let mut copy = None;
        if self.old.is_some() {
            self.ensure_unchanged()?;
            // Renaming needs only the folder's permission, which must not get round the file's.
            let old = File::options().read(true).write(true).open(&self.target).map_err(|error| {
                if error.kind() == ErrorKind::PermissionDenied {
                    ReplaceError::ReadOnly
                } else {
                    error.into()
                }
            })?;
            inherit(&old, &old.metadata()?, self.file())?;
            copy = backups
                .map(|kept| kept.keep(&old, &self.target))
                .transpose()
                .map_err(ReplaceError::Backup)?;
        }
        // The slow part comes first, so that the last look is just before the rename.
        self.file().sync_all()?;
        self.ensure_unchanged()?;
        self.file.commit()?;
        if let Some(stopover) = self.stopover {
            stopover.persist(&self.target).map_err(io::Error::from)?;
            backups::sync_folder(&self.target.with_file_name(""))?;
        }
        Ok(copy)
    }

    fn ensure_unchanged(&self) -> Result<(), ReplaceError> {
        if stamp_if_present(&self.target)? == self.old { Ok(()) } else { Err(ReplaceError::Changed) }
    }
}

impl io::Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn stamp_if_present(path: &Path) -> io::Result<Option<Stamp>> {
    match Stamp::of(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// The absolute path of the file that `path` leads to, which need not exist yet.
fn through_links(path: &Path) -> io::Result<PathBuf> {
    // Resolving takes time in the square of the depth, so a plain path is spared it.
    if !path.is_symlink() && !path.iter().any(|part| part == "..") {
        return std::path::absolute(path);
    }
    match fs::canonicalize(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => match fs::read_link(path) {
            Ok(next) => through_links(&path.with_file_name("").join(next)),
            Err(_) => std::path::absolute(path),
        },
        other => other,
    }
}

/// A draft for `path` that is open to no more users than the file `like` is.
#[cfg(unix)]
fn create(path: &Path, like: Option<&Metadata>) -> io::Result<AtomicWriteFile> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};

    let mode = like.map_or(0o666, |like| like.mode() & 0o066 | 0o600);
    let draft = AtomicWriteFile::options().read(true).mode(mode).open(path)?;
    let given = draft.metadata()?;
    // The members of another group were mere others to that file.
    let narrowed = given.mode() & (0o7707 | (mode & 0o007) << 3);
    if like.is_some_and(|like| like.gid() != given.gid()) && narrowed != given.mode() & 0o7777 {
        draft.set_permissions(fs::Permissions::from_mode(narrowed))?;
    }
    Ok(draft)
}

#[cfg(not(unix))]
fn create(path: &Path, _: Option<&Metadata>) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::options().read(true).open(path)
}

/// Gives the draft the old file's owner, attributes and mode. It comes last, as writing clears set-user-ID.
#[cfg(unix)]
fn inherit(old: &File, metadata: &Metadata, new: &File) -> Result<(), ReplaceError> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let given = new.metadata()?;
    if (given.uid(), given.gid()) != (metadata.uid(), metadata.gid()) {
        fchown(new, Some(metadata.uid()), Some(metadata.gid())).map_err(|_| ReplaceError::Owner)?;
    }
    // An access list that the folder hands down would open the file to more users than it was.
    for name in new.list_xattr().into_iter().flatten().filter(|name| name == "system.posix_acl_access") {
        new.remove_xattr(name)?;
    }
    for name in old.list_xattr().into_iter().flatten() {
        if let Some(value) = old.get_xattr(&name)? {
            // The system sets security labels itself, and may not let us.
            new.set_xattr(&name, &value).or_else(|error| {
                if name.as_encoded_bytes().starts_with(b"security.") { Ok(()) } else { Err(error) }
            })?;
        }
    }
    Ok(new.set_permissions(metadata.permissions())?)
}

#[cfg(not(unix))]
fn inherit(_: &File, metadata: &Metadata, new: &File) -> Result<(), ReplaceError> {
    Ok(new.set_permissions(metadata.permissions())?)
}

#[cfg(all(test, unix))]
mod tests {
    use std::{
        io::Write,
        os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink},
    };

    use super::*;

    fn old_file() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        fs::write(&path, "old").unwrap();
        (folder, path)
    }

    fn draft(path: &Path) -> Result<Draft, ReplaceError> {
        let replacement = Draft::begin(path)?;
        replacement.file().write_all(b"new")?;
        Ok(replacement)
    }

    #[test]
    fn mode_owner_and_attributes_stay() {
        let (_folder, path) = old_file();
        // Only root may give a file away, and only some file systems have attributes.
        chown(&path, Some(1234), Some(5678)).ok();
        xattr::set(&path, "user.origin", b"shop").ok();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o4750)).unwrap();
        let facts = || {
            let metadata = fs::metadata(&path).unwrap();
            (metadata.mode(), metadata.uid(), metadata.gid(), xattr::get(&path, "user.origin").ok())
        };
        let before = facts();
        draft(&path).unwrap().commit(None).unwrap();
        assert_eq!((facts(), fs::read(&path).unwrap()), (before, b"new".to_vec()));
    }

    #[test]
    fn the_longest_name_is_replaced_like_any_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("文".repeat(85));
        fs::write(&path, "old").unwrap();
        chown(&path, Some(1234), Some(5678)).ok();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o750)).unwrap();
        let facts = || fs::metadata(&path).map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
        let before = facts();
        drop(draft(&path).unwrap());
        draft(&path).unwrap().commit(None).unwrap();
        assert_eq!((facts(), fs::read(&path).unwrap()), (before, b"new".to_vec()));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no draft is left behind");
    }

    #[test]
    fn a_symlink_is_written_through_even_when_it_dangles() {
        let (folder, _) = old_file();
        for (link, target) in [("link", "a.txt"), ("dangling", "b.txt")] {
            let link = folder.path().join(link);
            symlink(target, &link).unwrap();
            draft(&link).unwrap().commit(None).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read(folder.path().join(target)).unwrap(), b"new");
        }
    }

    #[test]
    fn a_change_since_the_reading_is_kept() {
        let (folder, path) = old_file();
        let (stamp, replacement) = (Stamp::of(&path).unwrap(), draft(&path).unwrap());
        fs::write(&path, "edited").unwrap();
        assert!(matches!(replacement.commit(None), Err(ReplaceError::Changed)));
        assert!(matches!(Draft::resume(&path, stamp), Err(ReplaceError::Changed)));
        assert_eq!(fs::read(&path).unwrap(), b"edited");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no draft is left behind");
    }

    #[test]
    fn hard_linked_and_read_only_files_are_refused() {
        let (folder, path) = old_file();
        fs::hard_link(&path, folder.path().join("twin")).unwrap();
        assert!(matches!(draft(&path), Err(ReplaceError::HardLinked(2))));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
        assert!(matches!(draft(&path), Err(ReplaceError::ReadOnly)));
    }
}
