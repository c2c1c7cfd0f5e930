//! What every command that takes files does with each of them.

use std::{
    collections::{HashMap, HashSet},
    io,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use super::{
    neighbours::Neighbours,
    privacy::Privacy,
    sighting::Sightings,
    team::{BadConfig, Team},
    walk::{Entry, Excludes, Origin, is_stdin, walk},
};
use crate::{
    analysis::Analysis,
    findings::Quoting,
    parallel,
    progress::Progress,
    settings::Settings,
    source::{Source, replace::Backups},
    unicode::visible_path,
};

pub struct Batch {
    pub settings: Arc<Settings>,
    pub(super) excludes: Excludes,
    team: Arc<Team>,
    privacy: Privacy,
    backups: Option<Backups>,
    /// By the folder that was named. It is read when a file in it first needs them.
    neighbours: Mutex<HashMap<PathBuf, Arc<OnceLock<Neighbours>>>>,
    pub(super) sightings: Sightings,
}

impl Batch {
    pub fn new(settings: Settings) -> Result<Self, ignore::Error> {
        let team = Arc::<Team>::default();
        let excludes = Excludes::new(&settings.excludes, team.clone())?;
        Ok(Self {
            backups: settings.backups.map(|command| Backups::new(command, None)),
            settings: settings.into(),
            excludes,
            team,
            privacy: Privacy::default(),
            neighbours: Mutex::default(),
            sightings: Sightings::default(),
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
        let entries =
            walk(paths, &self.excludes, Some(&self.sightings)).take_while(|_| !progress.is_cancelled());
        let entries = entries.filter_map(|entry| {
            if self.settings.as_found { self.excludes.as_found(entry) } else { Some(entry) }
        });
        // Paths may overlap, or lead to one file through a link, and a file must be replaced only once.
        let (mut taken, may_repeat) = (HashSet::new(), self.settings.edits && paths.len() > 1);
        let entries = entries.filter(move |entry| {
            let may_be_written = || entry.origin != Origin::Special && entry.protection().is_none();
            !may_repeat
                || !may_be_written()
                || entry.path.canonicalize().map_or(true, |real| taken.insert(real))
        });
        // One error stands for all the files under a configuration that makes no sense.
        let mut reported = HashSet::new();
        let entries = entries
            .map(|entry| (self.team.bad_config(&entry.path).filter(|_| !is_stdin(&entry.path)), entry))
            .filter(move |(bad, _)| bad.as_ref().is_none_or(|bad| reported.insert(bad.file.clone())));
        let work = |(bad, entry): (Option<BadConfig>, Entry)| match entry.origin {
            _ if let Some(BadConfig { file, reason }) = bad => (Err(io::Error::other(reason).into()), file),
            Origin::Unreadable(kind) => (Err(io::Error::from(kind).into()), entry.path),
            _ => (visit(&entry), entry.path),
        };
        parallel::map_in_order(self.settings.threads, entries, work, |(result, path)| sink(path, result))
    }

    /// A named `-` is standard input.
    pub fn open(&self, entry: &Entry) -> io::Result<Analysis> {
        let is_piped = entry.origin == Origin::Named && is_stdin(&entry.path);
        let source = if is_piped { Source::stdin() } else { Source::open(&entry.path) }?;
        let settings =
            if is_piped { self.settings.clone() } else { self.settings_for(&entry.path, source.bytes())? };
        let file = Analysis::new(source.into(), Some(&entry.path), settings, &Progress::default());
        // A team's word outranks the neighbours.
        let is_open = || file.hints.usual_encodings.is_empty() && file.is_open_to_evidence();
        let Some(root) = entry.root().filter(|_| is_open()) else { return Ok(file) };
        let hints = self.with_neighbours(root, |neighbours| {
            neighbours.hints_for(&entry.path, file.source.bytes(), &file.settings.hints)
        });
        Ok(match hints {
            Some(hints) => {
                let settings = Settings { hints, ..Settings::clone(&file.settings) };
                Analysis::new(file.source, Some(&entry.path), settings.into(), &Progress::default())
            }
            None => file,
        })
    }

    pub fn count_files(&self, paths: &[PathBuf]) -> usize {
        walk(paths, &self.excludes, None).count()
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
            Neighbours::learn(walk(&[root.to_owned()], &self.excludes, None), &self.settings.hints)
        }))
    }

    /// The user's settings, with what the team's rules say of one file.
    pub fn settings_for(&self, path: &Path, bytes: &[u8]) -> io::Result<Arc<Settings>> {
        match self.team.bad_config(path) {
            Some(BadConfig { file, reason }) => {
                Err(io::Error::other(format!("{}: {reason}", visible_path(&file))))
            }
            None => Ok(self.team.settings_for(path, bytes, &self.settings)),
        }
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
        self.backups.as_ref()
    }
}
