//! Which files may be quoted. What is printed ends up in CI logs, so secrets and ignored files never are.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use ignore::IncrementalIgnore;

use super::walk::{ignore_rules, repository_of};
use crate::{findings::Quoting, readers};

/// Remembers the ignore files that it has read.
#[derive(Default)]
pub struct Privacy {
    rules_by_root: Mutex<HashMap<PathBuf, IncrementalIgnore>>,
}

impl Privacy {
    pub fn quoting(&self, path: &Path) -> Quoting {
        if readers::is_secret(path) || self.is_ignored(path) { Quoting::Withheld } else { Quoting::Allowed }
    }

    /// Whether an ignore file in any folder above the file, or above its link's target, excludes it.
    fn is_ignored(&self, path: &Path) -> bool {
        let mut rules_by_root = self.rules_by_root.lock().unwrap_or_else(PoisonError::into_inner);
        [std::path::absolute(path), path.canonicalize()].iter().flatten().any(|path| {
            let Some(root) = repository_of(path).or(path.ancestors().last()) else { return false };
            let rules = rules_by_root.entry(root.to_owned()).or_insert_with(|| ignore_rules(root));
            path.strip_prefix(root).is_ok_and(|inside| rules.matched(inside, false).is_ignore())
        })
    }
}
