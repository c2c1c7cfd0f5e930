//! What every command that takes files does with each of them.

use std::{
    io,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    privacy::Privacy,
    walk::{Entry, Excludes, Origin, is_stdin, walk},
};
use crate::{
    analysis::Analysis,
    findings::Quoting,
    parallel,
    progress::Progress,
    settings::Settings,
    source::{Source, replace::Backups},
};

pub struct Batch {
    pub settings: Arc<Settings>,
    excludes: Excludes,
    privacy: Privacy,
    backups: Backups,
}

impl Batch {
    pub fn new(settings: Settings) -> Result<Self, ignore::Error> {
        let excludes = Excludes::new(&settings.excludes)?;
        Ok(Self {
            settings: settings.into(),
            excludes,
            privacy: Privacy::default(),
            backups: Backups::default(),
        })
    }

    /// Visits the files under `paths` in parallel, and hands the results to `sink` in the walk's order.
    pub fn each<T: Send, E: From<io::Error> + Send, B>(
        &self,
        paths: &[PathBuf],
        progress: &Progress,
        visit: impl Fn(&Entry) -> Result<T, E> + Sync,
        mut sink: impl FnMut(PathBuf, Result<T, E>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let entries = walk(paths, &self.excludes).take_while(|_| !progress.is_cancelled());
        let work = |entry: Entry| match entry.origin {
            Origin::Unreadable(kind) => (Err(io::Error::from(kind).into()), entry.path),
            _ => (visit(&entry), entry.path),
        };
        parallel::map_in_order(self.settings.threads, entries, work, |(result, path)| sink(path, result))
    }

    /// A named `-` is standard input.
    pub fn open(&self, entry: &Entry) -> io::Result<Analysis> {
        let is_piped = entry.origin == Origin::Named && is_stdin(&entry.path);
        let source = if is_piped { Source::stdin() } else { Source::open(&entry.path) }?;
        Ok(Analysis::new(source.into(), Some(&entry.path), self.settings.clone(), &Progress::default()))
    }

    /// Opens a file for `work`, and fails if it shrank meanwhile.
    pub fn read<T>(&self, entry: &Entry, work: impl FnOnce(&Analysis) -> T) -> io::Result<T> {
        let file = self.open(entry)?;
        let result = work(&file);
        file.verify().map(|()| result)
    }

    pub fn quoting(&self, path: &Path) -> Quoting {
        self.privacy.quoting(path)
    }

    pub fn backups(&self) -> Option<&Backups> {
        self.settings.backups.then_some(&self.backups)
    }
}
