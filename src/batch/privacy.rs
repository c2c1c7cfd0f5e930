//! Which files may be quoted. What is printed ends up in CI logs, so secrets and ignored files never are.

use std::{
    collections::HashMap,
    ffi::OsString,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use super::ignored::FolderRules;
use crate::{findings::Quoting, readers};

/// Remembers the folders that it has looked at.
#[derive(Default)]
pub struct Privacy {
    folders: Mutex<Folders>,
}

impl Privacy {
    pub fn quoting(&self, path: &Path) -> Quoting {
        if readers::is_secret(path) || self.is_ignored(path) { Quoting::Withheld } else { Quoting::Allowed }
    }

    /// Whether an ignore file in any folder above the file, or above its link's target, has a rule against it.
    /// A file that was added to git in spite of one may still hold secrets.
    fn is_ignored(&self, path: &Path) -> bool {
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let Ok(path) = std::path::absolute(path) else { return false };
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return false };
        let Roads { as_named, real } = folders.roads(parent);
        let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        let target = target
            .as_ref()
            .and_then(|target| Some((folders.roads(target.parent()?).real, target.file_name()?)));
        [(as_named, name), (real, name)]
            .into_iter()
            .chain(target)
            .any(|(folder, name)| folder.has_rule_against(name.as_ref()))
    }
}

/// A folder as its path spells it, and where that leads through links and `..`.
#[derive(Clone, Default)]
struct Roads {
    as_named: Arc<FolderRules>,
    real: Arc<FolderRules>,
}

/// Resolving each file's path anew would take time in the square of its depth.
#[derive(Default)]
struct Folders(HashMap<OsString, Roads>);

impl Folders {
    fn roads(&mut self, folder: &Path) -> Roads {
        let mut roads = Roads::default();
        let mut unknown = Vec::new();
        for above in folder.ancestors() {
            if let Some(known) = self.0.get(above.as_os_str()) {
                roads = known.clone();
                break;
            }
            unknown.push(above);
        }
        for path in unknown.into_iter().rev() {
            let name: &Path = path.iter().next_back().unwrap_or_default().as_ref();
            let as_named = Arc::new(roads.as_named.descend(name));
            let is_detour = path.is_symlink() || name == "..";
            let real = match is_detour.then(|| path.canonicalize().ok()).flatten() {
                Some(target) => self.roads(&target).real,
                None if Arc::ptr_eq(&roads.as_named, &roads.real) || path.parent().is_none() => {
                    as_named.clone()
                }
                None => roads.real.descend(name).into(),
            };
            // `a/..` is not inside `a`, so no rule against `a` concerns it.
            roads = Roads { as_named: if name == ".." { real.clone() } else { as_named }, real };
            self.0.insert(path.into(), roads.clone());
        }
        roads
    }
}
