//! The bytes on show, where they came from, and whether they have changed since.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use crate::{
    source::{Input, Source, Spool, Stream, replace::Stamp},
    tui::job::{Job, Waker},
    unicode::visible_path,
};

/// How often an open file is checked for changes.
pub const WATCH_TICK: Duration = Duration::from_secs(1);
/// How often a filling pipe is shown afresh.
const REFRESH: Duration = Duration::from_millis(80);
/// The first frame waits this long for a pipe to end, which most do.
const PIPE_PATIENCE: Duration = Duration::from_millis(40);

pub struct Document {
    pub name: String,
    pub source: Arc<Source>,
    supply: Supply,
    loaded: Instant,
}

enum Supply {
    Fixed,
    /// The stamp is absent once the file has gone.
    File(PathBuf, Option<Stamp>),
    Pipe(Feed),
}

struct Feed {
    spool: Arc<Spool>,
    unstarted: Option<Stream>,
    copying: Option<Job<io::Result<()>>>,
    has_grown: Arc<AtomicBool>,
}

pub enum Change {
    /// More came down the pipe.
    Filled,
    Grew,
    Shrank,
    Rewritten,
    /// The old bytes stay on show.
    Failed(io::Error),
}

impl Document {
    pub fn open(path: &Path) -> io::Result<Self> {
        let stamp = Stamp::of(path)?;
        Self::new(visible_path(path), Input::open(path)?, Supply::File(path.to_owned(), Some(stamp)))
    }

    /// An input that cannot be opened again, such as standard input or `--text`.
    pub fn unnamed(description: &str, input: Input) -> io::Result<Self> {
        Self::new(description.to_owned(), input, Supply::Fixed)
    }

    fn new(name: String, input: Input, supply: Supply) -> io::Result<Self> {
        let (source, supply) = match input {
            Input::Whole(source) => (source, supply),
            Input::Stream(stream) => {
                let spool = Arc::new(Spool::new()?);
                let feed = Feed { spool, unstarted: Some(stream), copying: None, has_grown: Arc::default() };
                (Source::from_bytes(Vec::new()), Supply::Pipe(feed))
            }
        };
        Ok(Self { name, source: Arc::new(source), supply, loaded: Instant::now() })
    }

    pub fn bytes(&self) -> &[u8] {
        self.source.bytes()
    }

    pub fn path(&self) -> Option<&Path> {
        if let Supply::File(path, _) = &self.supply { Some(path) } else { None }
    }

    /// The state of the file that these bytes were read from.
    pub fn stamp(&self) -> Option<Stamp> {
        if let Supply::File(_, stamp) = self.supply { stamp } else { None }
    }

    pub fn is_log(&self) -> bool {
        self.path()
            .is_some_and(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("log")))
    }

    pub fn is_filling(&self) -> bool {
        matches!(&self.supply, Supply::Pipe(feed) if feed.copying.is_some())
    }

    /// Whether bytes have arrived that are not yet on show.
    pub fn is_behind(&self) -> bool {
        matches!(&self.supply, Supply::Pipe(feed) if feed.has_grown.load(SeqCst))
    }

    /// Takes in any change to the input. The first call starts a pipe.
    pub fn poll(&mut self, waker: &Waker) -> Option<Change> {
        let age = self.loaded.elapsed();
        match &mut self.supply {
            Supply::Fixed => None,
            Supply::Pipe(feed) => {
                let (source, change) = feed.poll(waker, age >= REFRESH)?;
                if let Some(source) = source {
                    (self.source, self.loaded) = (Arc::new(source), Instant::now());
                }
                Some(change)
            }
            Supply::File(path, stamp) => {
                // A growing log is reloaded at intervals. A mapped file that was truncated is reloaded at once.
                let is_due = age >= WATCH_TICK / 5 || self.source.verify().is_err();
                (is_due && Stamp::of(path).ok() != *stamp).then(|| self.reload())?
            }
        }
    }

    /// `None` if this is no file.
    pub fn reload(&mut self) -> Option<Change> {
        let Supply::File(path, stamp) = &mut self.supply else { return None };
        self.loaded = Instant::now();
        *stamp = Stamp::of(path).ok();
        Some(match Input::open_whole(path) {
            Err(error) => Change::Failed(error),
            Ok(source) => {
                let old = std::mem::replace(&mut self.source, Arc::new(source));
                match self.bytes().len().cmp(&old.bytes().len()) {
                    std::cmp::Ordering::Less => Change::Shrank,
                    std::cmp::Ordering::Greater if old.verify().is_ok() => Change::Grew,
                    _ => Change::Rewritten,
                }
            }
        })
    }
}

impl Feed {
    fn poll(&mut self, waker: &Waker, is_due: bool) -> Option<(Option<Source>, Change)> {
        let is_first = self.unstarted.is_some();
        if let Some(stream) = self.unstarted.take() {
            let (spool, has_grown, wake) = (self.spool.clone(), self.has_grown.clone(), waker.clone());
            let on_growth = move || {
                if !has_grown.swap(true, SeqCst) {
                    wake();
                }
            };
            self.copying = Some(Job::spawn(waker, move |_, _| spool.fill(stream, on_growth)));
        }
        let was_copying = self.copying.is_some();
        let patience = if is_first { PIPE_PATIENCE } else { Duration::ZERO };
        let ending = Job::collect(&mut self.copying, Instant::now() + patience).pop();
        let has_ended = ending.is_some() || (was_copying && self.copying.is_none());
        if !(has_ended || is_first || (is_due && self.has_grown.load(SeqCst))) {
            return None;
        }
        self.has_grown.store(false, SeqCst);
        Some(match (self.spool.snapshot(), ending) {
            (Err(error), _) => (None, Change::Failed(error)),
            (Ok(source), Some(Err(error))) => (Some(source), Change::Failed(error)),
            (Ok(source), _) => (Some(source), Change::Filled),
        })
    }
}
