//! What every command that takes files does with each of them.

use std::{
    collections::HashMap,
    io,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use super::{
    neighbours::Neighbours,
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
    /// By the folder that was named. It is read when a file in it first needs them.
    neighbours: Mutex<HashMap<PathBuf, Arc<OnceLock<Neighbours>>>>,
}

impl Batch {
    pub fn new(settings: Settings) -> Result<Self, ignore::Error> {
        let excludes = Excludes::new(&settings.excludes)?;
        Ok(Self {
            settings: settings.into(),
            excludes,
            privacy: Privacy::default(),
            backups: Backups::default(),
            neighbours: Mutex::default(),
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
        let file =
            Analysis::new(source.into(), Some(&entry.path), self.settings.clone(), &Progress::default());
        let Some(root) = entry.root().filter(|_| file.is_open_to_evidence()) else { return Ok(file) };
        let hints =
            self.with_neighbours(root, |neighbours| neighbours.hints_for(&entry.path, &file.settings.hints));
        Ok(match hints {
            Some(hints) => {
                let settings = Settings { hints, ..Settings::clone(&file.settings) };
                Analysis::new(file.source, Some(&entry.path), settings.into(), &Progress::default())
            }
            None => file,
        })
    }

    pub fn count_files(&self, paths: &[PathBuf]) -> usize {
        walk(paths, &self.excludes).count()
    }

    /// Reads the folders among `paths` now, since writing will change what their files say.
    pub fn learn_neighbours(&self, paths: &[PathBuf]) {
        paths.iter().filter(|path| path.is_dir()).for_each(|root| self.with_neighbours(root, |_| ()));
    }

    fn with_neighbours<T>(&self, root: &Path, ask: impl FnOnce(&Neighbours) -> T) -> T {
        let known = self
            .neighbours
            .lock()
            .expect("a look-up does not panic")
            .entry(root.to_owned())
            .or_default()
            .clone();
        ask(known.get_or_init(|| {
            Neighbours::learn(walk(&[root.to_owned()], &self.excludes), &self.settings.hints)
        }))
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
