//! The files under some paths, in a stable order, each with how it was come by.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use ignore::{
    WalkBuilder,
    gitignore::{Gitignore, GitignoreBuilder},
};
use itertools::{Either, Itertools};

use super::{ignored::FolderRules, sighting::Sightings, team::Team};
use crate::{readers, source::replace::Backups};

const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".svn", ".jj"];

pub struct Entry {
    pub path: PathBuf,
    pub origin: Origin,
    /// How many of the path's last parts lie inside the folder that was named.
    depth: usize,
}

impl Entry {
    pub fn named(path: &Path) -> Self {
        Self { path: path.to_owned(), origin: Origin::Named, depth: 0 }
    }

    /// Whether it is neither ignored nor a special file in a tree.
    pub fn is_wanted(&self) -> bool {
        matches!(self.origin, Origin::Named | Origin::Found)
    }

    /// The folder that was named, if this was found in one.
    pub fn root(&self) -> Option<&Path> {
        let root = self.path.ancestors().nth(self.depth).filter(|_| self.depth > 0)?;
        Some(if root.as_os_str().is_empty() { Path::new(".") } else { root })
    }

    /// What the file is, if a walk must not write to it.
    pub fn protection(&self) -> Option<&'static str> {
        let inside = || {
            self.path.iter().skip(self.path.iter().count().saturating_sub(self.depth)).collect::<PathBuf>()
        };
        match self.origin {
            Origin::Ignored => Some("ignored"),
            Origin::Found if readers::is_test_data(&inside()) => Some("test data"),
            Origin::Found if Backups::holds(&self.path) => Some("a backup"),
            _ => None,
        }
    }

    /// Such a file is build output or data, and not worth reading only to list it.
    pub fn is_ignored_and_large(&self) -> bool {
        self.origin == Origin::Ignored && self.path.metadata().is_ok_and(|it| it.len() > 1 << 20)
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Given by the user, so it may be anything that can be opened.
    Named,
    /// A regular file in a tree.
    Found,
    /// A regular file in a tree that an ignore file excludes.
    Ignored,
    /// A symbolic link, a FIFO, a socket or a device in a tree. It must not be opened.
    Special,
    Unreadable(io::ErrorKind),
}

/// Patterns, as in `.gitignore`, for what a walk leaves out altogether: the user's, and the team's.
#[derive(Clone)]
pub struct Excludes(Gitignore, Arc<Team>);

impl Excludes {
    pub fn new(globs: &[String], team: Arc<Team>) -> Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new("");
        for glob in globs {
            builder.add_line(None, glob.strip_prefix("./").unwrap_or(glob))?;
        }
        Ok(Self(builder.build()?, team))
    }

    /// What a walk would have made of a named file: nothing, if it is left out.
    pub fn as_found(&self, entry: Entry) -> Option<Entry> {
        let path = &entry.path;
        if entry.origin != Origin::Named || !path.is_file() {
            return Some(entry);
        }
        let mut on_the_way = path.ancestors().enumerate();
        let is_left_out = self.1.excludes_on_the_way(path)
            || on_the_way.any(|(up, path)| self.0.matched(path, up > 0).is_ignore());
        let origin = if path.is_symlink() { Origin::Special } else { Origin::Found };
        (!is_left_out).then_some(Entry { origin, ..entry })
    }

    /// A pattern may count from the tree's root or from the current folder.
    fn matches(&self, root: &Path, path: &Path, is_folder: bool) -> bool {
        self.1.excludes(path, is_folder)
            || !self.0.is_empty()
                && [path, path.strip_prefix(root).unwrap_or(path)]
                    .iter()
                    .any(|path| self.0.matched(path, is_folder).is_ignore())
    }
}

/// Dotfiles are included, version control folders are not, and links inside a tree are not followed.
pub fn walk<'a>(
    paths: &'a [PathBuf],
    excludes: &'a Excludes,
    sightings: Option<&'a Sightings>,
) -> impl Iterator<Item = Entry> + Send + 'a {
    paths.iter().unique().flat_map(move |path| {
        let is_folder = path.is_dir() && !is_stdin(path);
        if let Some(sightings) = sightings
            && let Ok(metadata) = path.symlink_metadata()
        {
            sightings.note(path, is_folder.then_some(path), metadata.is_symlink(), || false);
        }
        if is_folder {
            Either::Left(tree(path, excludes, sightings))
        } else {
            Either::Right(std::iter::once(Entry::named(path)))
        }
    })
}

fn tree(
    root: &Path,
    excludes: &Excludes,
    sightings: Option<&Sightings>,
) -> impl Iterator<Item = Entry> + Send {
    // The folders that the walk is in, by depth.
    let mut folders = vec![FolderRules::named(root)];
    let mut unreadable_indexes = HashSet::new();
    let (owned_root, excludes) = (root.to_owned(), excludes.clone());
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !VERSION_CONTROL.iter().any(|name| entry.file_name() == *name)
            && !excludes.matches(&owned_root, entry.path(), is_folder)
    };
    let mut builder = WalkBuilder::new(root);
    builder
        .standard_filters(false)
        .filter_entry(is_wanted)
        .sort_by_file_path(|a, b| a.as_os_str().cmp(b.as_os_str()));
    builder.build().filter_map(move |found| {
        let entry = match found {
            Ok(entry) => entry,
            Err(error) => return Some(unreadable(root, error)),
        };
        let (kind, depth) = (entry.file_type()?, entry.depth());
        let (folder, name) = (folders.get(depth.checked_sub(1)?)?, entry.file_name().as_ref());
        let path = if root.as_os_str() == "." { entry.path().strip_prefix(root).ok()? } else { entry.path() };
        if let Some(sightings) = sightings {
            sightings.note(path, Some(root), kind.is_symlink(), || {
                folder.ignores(name, kind.is_dir()) != Ok(false)
            });
        }
        if kind.is_dir() {
            let entered = folder.enter(name);
            folders.splice(depth.., [entered]);
            return None;
        }
        let origin = match kind.is_file().then(|| folder.ignores(name, false)) {
            None => Origin::Special,
            Some(Ok(false)) => Origin::Found,
            // Without the index, a tracked file could pass unchecked. One error says so for them all.
            Some(Err((index, kind))) if unreadable_indexes.insert(index.clone()) => {
                return Some(Entry { path: index, origin: Origin::Unreadable(kind), depth: 0 });
            }
            Some(_) => Origin::Ignored,
        };
        Some(Entry { path: path.to_owned(), origin, depth })
    })
}

fn unreadable(root: &Path, error: ignore::Error) -> Entry {
    let path = if let ignore::Error::WithPath { path, .. } = &error { path.clone() } else { root.to_owned() };
    // The library's own message repeats the path, and not in a safe form.
    let kind = error.into_io_error().map_or(io::ErrorKind::Other, |error| error.kind());
    Entry { path, origin: Origin::Unreadable(kind), depth: 0 }
}
