//! Which files `.gitignore` and `.ignore` exclude. Each folder's rules are read once and handed down.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

use super::repository::{Repository, text_of};

/// What excludes a path. An `.ignore` file outranks git's.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Exclusion {
    #[default]
    None,
    Git,
    IgnoreFile,
}

/// A folder, by its real path, and the rules that hold in it. The nearest rules come last.
#[derive(Clone, Default)]
pub struct FolderRules {
    path: PathBuf,
    git_rules: Vec<Arc<Gitignore>>,
    ignore_rules: Vec<Arc<Gitignore>>,
    repository: Option<Arc<Repository>>,
    exclusion: Exclusion,
}

/// The index that could not be read, and why.
pub type UnreadableIndex = (PathBuf, io::ErrorKind);

impl FolderRules {
    /// A folder that the user named, and so wants whatever the rules say of it. The rules of the folders above
    /// it hold only inside a repository.
    pub fn named(path: &Path) -> Self {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let reached = real.iter().fold(Self::default(), |above, name| above.descend(name.as_ref()));
        let folder = if reached.repository.is_some() { reached } else { Self::default().descend(&real) };
        Self { exclusion: Exclusion::None, ..folder }
    }

    /// A folder on the way to a named path. A repository there has only its own rules, even under a home folder
    /// that ignores `*`.
    pub fn descend(&self, name: &Path) -> Self {
        self.child(name, || true)
    }

    /// A folder that a walk has met. A clone in an ignored folder stays ignored, unless it is a submodule.
    pub fn enter(&self, name: &Path) -> Self {
        self.child(name, || self.ignores(name, true) == Ok(false))
    }

    fn child(&self, name: &Path, has_own_rules: impl FnOnce() -> bool) -> Self {
        let path = self.path.join(name);
        let mut child = Self { exclusion: self.exclusion_of(&path, true), path, ..self.clone() };
        let git_file = |file: &Path| rules(&child.path, &without_alternatives(&text_of(file)?));
        if let Some(repository) = Repository::at(&child.path).filter(|_| has_own_rules()) {
            let files = [gitconfig_excludes_path(), Some(repository.exclude_file())];
            child.git_rules = files.iter().flatten().filter_map(|file| git_file(file)).collect();
            child.repository = Some(repository.into());
            child.exclusion = Exclusion::None;
        }
        child.git_rules.extend(git_file(&child.path.join(".gitignore")));
        child
            .ignore_rules
            .extend(text_of(&child.path.join(".ignore")).and_then(|text| rules(&child.path, &text)));
        child
    }

    /// Whether a rule matches the file, tracked or not.
    pub fn has_rule_against(&self, name: &Path) -> bool {
        self.exclusion_of(&self.path.join(name), false) != Exclusion::None
    }

    /// Whether a rule matches and takes effect: git ignores nothing that it tracks.
    pub fn ignores(&self, name: &Path, is_folder: bool) -> Result<bool, UnreadableIndex> {
        if self.git_rules.is_empty() && self.ignore_rules.is_empty() {
            return Ok(false);
        }
        let path = self.path.join(name);
        match (self.exclusion_of(&path, is_folder), &self.repository) {
            (Exclusion::Git, Some(repository)) => repository
                .tracks(&path)
                .map(|is_tracked| !is_tracked)
                .map_err(|kind| (repository.index_file(), kind)),
            (exclusion, _) => Ok(exclusion != Exclusion::None),
        }
    }

    /// No rule can take back the exclusion of a folder above.
    fn exclusion_of(&self, path: &Path, is_folder: bool) -> Exclusion {
        let verdict = |rules: &[Arc<Gitignore>], exclusion| {
            let found = rules
                .iter()
                .rev()
                .map(|file| file.matched(path, is_folder))
                .find(|found| !found.is_none())?;
            Some(if found.is_ignore() { exclusion } else { Exclusion::None })
        };
        let own = verdict(&self.ignore_rules, Exclusion::IgnoreFile)
            .or_else(|| verdict(&self.git_rules, Exclusion::Git));
        self.exclusion.max(own.unwrap_or_default())
    }
}

/// A pattern that makes no sense matches nothing, as in git.
fn rules(folder: &Path, text: &str) -> Option<Arc<Gitignore>> {
    let mut builder = GitignoreBuilder::new(folder);
    for line in text.trim_start_matches('\u{FEFF}').lines() {
        _ = builder.add_line(None, line);
    }
    builder.build().ok().filter(|rules| !rules.is_empty()).map(Arc::new)
}

/// To git, `*.{php,js}` names a file with braces. The library would take it for two patterns.
fn without_alternatives(patterns: &str) -> String {
    let mut escaped = String::new();
    let mut chars = patterns.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => escaped.extend([c].into_iter().chain(chars.next())),
            '{' | '}' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
