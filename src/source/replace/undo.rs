//! Putting back what a run changed, from its backups and its manifest.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use super::{
    backups::Backups,
    draft::{BATCH_LEN, Draft, Prepared, ReplaceError, Stamp, commit_all},
    manifest::{self, Deed, Heading},
    nameless,
};
use crate::source::Source;

/// A run that has not been undone.
pub struct WritingRun {
    pub folder: PathBuf,
    pub heading: Heading,
}

/// One change, and what became of putting it back.
pub struct Reversal {
    pub path: PathBuf,
    /// The name that it gets back, if it was renamed.
    pub old_name: Option<PathBuf>,
    /// Whether there was anything to put back. After a kill, or an undo that was cut short, there may not be.
    pub result: Result<bool, UndoError>,
}

#[derive(Debug, thiserror::Error)]
pub enum UndoError {
    #[error("it has changed since")]
    Changed,
    #[error("it is gone")]
    Gone,
    #[error("its old name is taken")]
    Taken,
    #[error("its backup is missing or damaged")]
    NoCopy,
    #[error(transparent)]
    Replace(#[from] ReplaceError),
}

impl From<io::Error> for UndoError {
    fn from(error: io::Error) -> Self {
        if error.kind() == ErrorKind::NotFound { Self::Gone } else { Self::Replace(error.into()) }
    }
}

/// The runs that can be undone, the latest first. A set with no manifest is only plain copies.
pub fn runs() -> io::Result<Vec<WritingRun>> {
    let folders = match fs::read_dir(Backups::default().root()?) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        other => other?,
    };
    let mut runs = Vec::new();
    for folder in folders {
        let folder = folder?.path();
        let path = folder.join(manifest::NAME);
        let named = |error: io::Error| {
            io::Error::new(error.kind(), format!("{}: {error}", crate::unicode::visible_path(&path)))
        };
        if path.is_file()
            && let Some((heading, mut changes)) = manifest::read(&path).map_err(named)?
            && changes.next().is_some()
        {
            runs.push(WritingRun { folder, heading });
        }
    }
    runs.sort_by_key(|run| std::cmp::Reverse(run.heading.time));
    Ok(runs)
}

impl WritingRun {
    pub fn changes(&self) -> io::Result<Vec<Deed>> {
        manifest::read(&self.folder.join(manifest::NAME))?
            .into_iter()
            .flat_map(|(_, changes)| changes)
            .collect()
    }

    /// Goes through the changes from the last to the first. Unless it `writes`, it only says what would happen.
    pub fn undo(&self, writes: bool, mut see: impl FnMut(Reversal)) -> io::Result<()> {
        let (mut waiting, mut folders) = (Vec::new(), BTreeSet::new());
        // In a preview, the renames that would have been undone by now.
        let mut renamed = HashMap::new();
        for change in self.changes()?.iter().rev() {
            match change {
                Deed::Replaced { path, old, new } => {
                    let (copy, path) =
                        (manifest::copy_of(&self.folder, path.path()), whereabouts(path.path(), &renamed));
                    folders.insert(path.with_file_name(""));
                    match restore(&path, &copy, old, new, writes) {
                        Ok((_, Some(draft))) => waiting.push((path, draft)),
                        other => {
                            see(Reversal { path, old_name: None, result: other.map(|(is_due, _)| is_due) });
                        }
                    }
                }
                Deed::Renamed { from, to } => {
                    commit(&mut waiting, &mut see)?;
                    let (old, new) = (whereabouts(from.path(), &renamed), whereabouts(to.path(), &renamed));
                    let result = rename_back(&new, &old, writes);
                    if !writes && matches!(result, Ok(true)) {
                        renamed.insert(from.path().to_owned(), new.clone());
                    }
                    see(Reversal { path: new, old_name: Some(old), result });
                }
            }
            if waiting.len() == BATCH_LEN {
                commit(&mut waiting, &mut see)?;
            }
        }
        commit(&mut waiting, &mut see)?;
        // A kill may have caught a draft between its two names.
        let entries = folders.iter().filter(|_| writes).flat_map(fs::read_dir).flatten().flatten();
        let mut strays = entries
            .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(nameless::PREFIX.as_bytes()));
        strays.try_for_each(|stray| fs::remove_file(stray.path()))
    }

    /// Makes the run before this one the next to undo. The copies stay.
    pub fn close(&self) -> io::Result<()> {
        fs::rename(self.folder.join(manifest::NAME), self.folder.join(".mojiscope-undone.jsonl"))
    }
}

/// Where a path is now, given where it or a folder above it has been renamed to.
fn whereabouts(path: &Path, renamed: &HashMap<PathBuf, PathBuf>) -> PathBuf {
    let moved = path.ancestors().find_map(|old| Some((renamed.get(old)?, path.strip_prefix(old).ok()?)));
    moved.map_or_else(
        || path.to_owned(),
        |(new, inside)| new.components().chain(inside.components()).collect(),
    )
}

/// Says whether the file is due to be restored, and gives its draft if it `writes`.
fn restore(
    path: &Path,
    copy: &Path,
    old: &str,
    new: &str,
    writes: bool,
) -> Result<(bool, Option<Prepared>), UndoError> {
    let stamp = Stamp::of(path)?;
    let now = if path.is_file() { manifest::digest(Source::open(path)?.bytes()) } else { String::new() };
    if now == old {
        return Ok((false, None));
    }
    if now != new {
        return Err(UndoError::Changed);
    }
    let content = Source::open(copy)
        .ok()
        .filter(|copy| manifest::digest(copy.bytes()) == old)
        .ok_or(UndoError::NoCopy)?;
    if !writes {
        return Ok((true, Draft::check(path).map(|()| None)?));
    }
    let mut draft = Draft::resume(path, stamp)?;
    draft.write_all(content.bytes())?;
    Ok((true, Some(draft.prepare(None)?)))
}

fn rename_back(new: &Path, old: &Path, writes: bool) -> Result<bool, UndoError> {
    let exists = |path: &Path| path.symlink_metadata().is_ok();
    match (exists(old), exists(new)) {
        (true, false) => Ok(false),
        (true, true) => Err(UndoError::Taken),
        (false, false) => Err(UndoError::Gone),
        (false, true) if writes => Ok(fs::rename(new, old).map(|()| true)?),
        (false, true) => Ok(true),
    }
}

fn commit(waiting: &mut Vec<(PathBuf, Prepared)>, see: &mut impl FnMut(Reversal)) -> io::Result<()> {
    let (paths, drafts): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
    for (path, result) in paths.into_iter().zip(commit_all(drafts, None).map_err(io::Error::other)?) {
        see(Reversal { path, old_name: None, result: result.map(|_| true).map_err(UndoError::from) });
    }
    Ok(())
}
