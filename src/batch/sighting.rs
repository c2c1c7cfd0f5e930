//! The paths that a walk sets aside for the rules about names.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use crate::{names, readers, source::replace::Backups};

/// A file or folder whose name is not ASCII, a zip, or a symbolic link.
#[derive(Clone)]
pub struct Sighting {
    pub path: PathBuf,
    /// The named folder that it is, or is in.
    pub root: Option<PathBuf>,
    pub is_link: bool,
    pub is_ignored: bool,
}

impl Sighting {
    pub fn has_odd_name(&self) -> bool {
        has_odd_name(&self.path)
    }

    /// Whether a walk must leave it as it is.
    pub fn is_protected(&self) -> bool {
        let Some(root) = self.root.as_ref().filter(|&root| *root != self.path) else { return false };
        readers::is_test_data(self.path.strip_prefix(root).unwrap_or(&self.path))
            || Backups::holds(&self.path)
    }
}

fn has_odd_name(path: &Path) -> bool {
    path.file_name().is_some_and(|name| !name.is_ascii())
}

#[derive(Default)]
pub struct Sightings(Mutex<Vec<Sighting>>);

impl Sightings {
    pub fn note(&self, path: &Path, root: Option<&Path>, is_link: bool, is_ignored: impl FnOnce() -> bool) {
        if is_link || has_odd_name(path) || names::is_zip(path) {
            let seen =
                Sighting { path: path.into(), root: root.map(Into::into), is_link, is_ignored: is_ignored() };
            self.0.lock().unwrap_or_else(PoisonError::into_inner).push(seen);
        }
    }

    pub fn take(&self) -> Vec<Sighting> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
