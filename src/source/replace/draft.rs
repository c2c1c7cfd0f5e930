//! Replacing a file so that a crash leaves the whole old one or the whole new one.

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{
    backups::Backups,
    durable,
    manifest::{self, Deed, StoredPath},
    nameless::Nameless,
};
use crate::source::Source;

/// How many drafts to commit together. Each holds two files open, and a process may often have only 1,024.
pub const BATCH_LEN: usize = if cfg!(target_os = "linux") { 256 } else { 64 };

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
    file: Nameless,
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
        Ok(Self { file: create(&target.with_file_name(""), replaced.as_ref().or(origin))?, target, old })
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
        &self.file.file
    }

    /// What has been written so far.
    pub fn content(&self) -> io::Result<Source> {
        let file = self.file().try_clone()?;
        let len = file.metadata()?.len();
        Source::mapped(file, len)
    }

    /// Puts the new content in place, durably. Gives the path of the old content's copy, if one was made.
    pub fn commit(self, backups: Option<&Backups>) -> Result<Option<PathBuf>, ReplaceError> {
        commit_all(vec![self.prepare(backups)?], backups)?.remove(0)
    }

    /// Does the part of a commit that needs no wait for the disk.
    pub fn prepare(self, backups: Option<&Backups>) -> Result<Prepared, ReplaceError> {
        if self.old.is_none() {
            return Ok(Prepared { draft: self, backup: None });
        }
        self.ensure_unchanged()?;
        // Renaming needs only the folder's permission, which must not get round the file's.
        let old = File::options().read(true).write(true).open(&self.target).map_err(|error| {
            if error.kind() == ErrorKind::PermissionDenied { ReplaceError::ReadOnly } else { error.into() }
        })?;
        inherit(&old, &old.metadata()?, self.file())?;
        let keep = |backups: &Backups| {
            let old = Source::open(&self.target)?;
            let copy = backups.keep(old.bytes(), &self.target)?;
            let (path, new) = (StoredPath::of(&self.target), manifest::digest(self.content()?.bytes()));
            Ok((Deed::Replaced { path, old: manifest::digest(old.bytes()), new }, copy))
        };
        Ok(Prepared { backup: backups.map(keep).transpose().map_err(ReplaceError::Backup)?, draft: self })
    }

    fn ensure_unchanged(&self) -> Result<(), ReplaceError> {
        if stamp_if_present(&self.target)? == self.old { Ok(()) } else { Err(ReplaceError::Changed) }
    }
}

/// A draft that is whole, with the old content's copy.
pub struct Prepared {
    draft: Draft,
    backup: Option<(Deed, (PathBuf, File))>,
}

/// Puts drafts in place once they and their backups are all on disk. Gives each one's backup, or why it stayed out.
pub fn commit_all(
    drafts: Vec<Prepared>,
    backups: Option<&Backups>,
) -> Result<Vec<Result<Option<PathBuf>, ReplaceError>>, ReplaceError> {
    let (changes, copies): (Vec<_>, Vec<_>) =
        drafts.iter().filter_map(|it| it.backup.as_ref()).map(|(change, copy)| (change, copy)).unzip();
    if let Some(backups) = backups.filter(|_| !changes.is_empty()) {
        backups.note(&changes, &copies).map_err(ReplaceError::Backup)?;
    }
    let folders: Vec<_> = drafts.iter().map(|it| it.draft.target.with_file_name("")).collect();
    durable::sync(
        &drafts.iter().map(|it| it.draft.file()).collect::<Vec<_>>(),
        folders.iter().map(PathBuf::as_path),
    )?;
    let put = |Prepared { draft, backup }| {
        // The slow part has come first, so that the last look is just before the rename.
        draft.ensure_unchanged()?;
        draft.file.replace(&draft.target)?;
        Ok(backup.map(|(_, (copy, _))| copy))
    };
    let results = drafts.into_iter().map(put).collect();
    durable::sync(&[], folders.iter().map(PathBuf::as_path))?;
    Ok(results)
}

impl io::Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.file.flush()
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

/// A draft in `folder` that is open to no more users than the file `like` is.
#[cfg(unix)]
fn create(folder: &Path, like: Option<&Metadata>) -> io::Result<Nameless> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let mode = like.map_or(0o666, |like| like.mode() & 0o066 | 0o600);
    let draft = Nameless::create(folder, mode)?;
    let given = draft.file.metadata()?;
    // The members of another group were mere others to that file.
    let narrowed = given.mode() & (0o7707 | (mode & 0o007) << 3);
    if like.is_some_and(|like| like.gid() != given.gid()) && narrowed != given.mode() & 0o7777 {
        draft.file.set_permissions(fs::Permissions::from_mode(narrowed))?;
    }
    Ok(draft)
}

#[cfg(not(unix))]
fn create(folder: &Path, _: Option<&Metadata>) -> io::Result<Nameless> {
    Nameless::create(folder, 0o666)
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
