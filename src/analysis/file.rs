//! What is known of one file, and the pass over its chunks that everything else is built on.

use std::{
    convert::Infallible,
    io,
    ops::ControlFlow::{self, Continue},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use super::{
    grid::{self, Chunk},
    raw_data,
    stretch_map::{Joiner, StretchMap},
};
use crate::{
    codec::{Boundary, Encoding},
    detect::{self, Detection, Hints, Stretch},
    parallel,
    progress::Progress,
    readers::{
        self, Reader, Syntax,
        sql::{self, Dump, Literal},
    },
    recover::Finder,
    settings::Settings,
    source::Source,
    span::{Offset, Span},
};

/// Cloning shares the bytes and the detection.
#[derive(Clone)]
pub struct Analysis {
    pub source: Arc<Source>,
    pub path: Option<PathBuf>,
    pub settings: Arc<Settings>,
    pub hints: Hints,
    pub detection: Arc<Detection>,
    /// The main encoding; UTF-8 for binary data, and for ASCII unless that was named.
    pub encoding: Encoding,
    pub reader: &'static Reader,
    /// The first text, after any BOMs.
    pub opening: String,
    dump: Arc<OnceLock<Dump>>,
    finder: Arc<OnceLock<Arc<Finder>>>,
    /// A copy with a dump's raw data blanked, if it has any.
    text: Arc<io::Result<Option<Source>>>,
}

impl Analysis {
    /// `progress` is only for cancelling, after which the analysis must be dropped.
    pub fn new(
        source: Arc<Source>,
        path: Option<&Path>,
        settings: Arc<Settings>,
        progress: &Progress,
    ) -> Self {
        let mut bytes = source.bytes();
        let reader_in = |bytes, encoding| {
            let opening = readers::opening(bytes, encoding);
            (
                if settings.as_text {
                    readers::reader_of(None, "")
                } else {
                    readers::reader_of(path, &opening)
                },
                opening,
            )
        };
        // The reader says which declarations count, and those steer detection.
        let (reader, opening) = reader_in(bytes, Encoding::UTF_8);
        let hints = Hints { declares_by: reader.declarations(), ..settings.hints_for(bytes) };

        let is_dump = reader.syntax == Syntax::Sql
            && !bytes.iter().take(4).any(|&byte| matches!(byte, 0 | 0xFE | 0xFF));
        let (dump, text) = if is_dump && sql::may_hold_raw_data(bytes) {
            let (dump, text) = raw_data::read_dump(bytes);
            (dump.into(), text)
        } else {
            (OnceLock::new(), Ok(None))
        };
        if let Ok(Some(text)) = &text {
            bytes = text.bytes();
        }
        let detect = if settings.evidence { detect::detect } else { detect::identify };
        let detection = Arc::new(detect(bytes, &hints, progress));
        let encoding = hints.encoding.unwrap_or_else(|| detection.reading());
        let (reader, opening) =
            if encoding.is_ascii_compatible() { (reader, opening) } else { reader_in(bytes, encoding) };
        let (dump, text) = (Arc::new(dump), Arc::new(text));
        Self {
            source,
            path: path.map(Path::to_owned),
            settings,
            hints,
            detection,
            encoding,
            reader,
            opening,
            dump,
            finder: Arc::default(),
            text,
        }
    }

    /// The same file, with other findings or fixes wanted. What steers detection must stay.
    #[must_use]
    pub fn with_settings(&self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut changed = self.clone();
        change(Arc::make_mut(&mut changed.settings));
        changed
    }

    /// The bytes to judge as text. In a dump, raw data is blanked here, and only `source` has it.
    pub fn bytes(&self) -> &[u8] {
        if let Ok(Some(text)) = &*self.text { text.bytes() } else { self.source.bytes() }
    }

    /// Fails if the bytes could not all be read. Call it before trusting a result.
    pub fn verify(&self) -> io::Result<()> {
        match &*self.text {
            Err(error) => Err(io::Error::new(
                error.kind(),
                format!("cannot keep a copy of the dump in TMPDIR: {error}"),
            )),
            Ok(_) => self.source.verify(),
        }
    }

    /// The file as a dump, if it is SQL that a server can read. The first call may read every byte.
    pub fn dump(&self) -> Option<&Dump> {
        let is_dump = self.reader.syntax == Syntax::Sql && self.encoding.is_ascii_compatible();
        is_dump.then(|| self.dump.get_or_init(|| Dump::read(self.source.bytes(), |_| ())))
    }

    /// What was learnt of the file's mojibake. It is kept for later passes, unless this one was cancelled.
    pub fn finder(&self, progress: &Progress, learn: impl FnOnce() -> Finder) -> Arc<Finder> {
        let finder = self.finder.get().cloned().unwrap_or_else(|| learn().into());
        if progress.is_cancelled() { finder } else { self.finder.get_or_init(|| finder).clone() }
    }

    /// The dump, if it may have raw data or text that is not UTF-8.
    pub fn mixed_dump(&self) -> Option<&Dump> {
        self.dump.get()
    }

    /// The parts of `within` that [`Self::bytes`] has blanked.
    pub fn blanks(&self, within: Span) -> impl Iterator<Item = Span> {
        let (dump, source) =
            (self.dump.get().filter(|_| matches!(*self.text, Ok(Some(_)))), self.source.bytes());
        dump.into_iter()
            .flat_map(move |dump| dump.literals(source, within, Literal::is_apart))
            .map(|literal| literal.span)
    }

    /// The chunk from `start` to `end`, which are cuts of the grid.
    pub fn chunk(&self, start: Boundary, end: Offset) -> Chunk<'_> {
        let (bytes, span) = (self.bytes(), Span::new(start.offset, end));
        let plain = detect::as_plain_utf8(bytes, span, &self.detection);
        let stretches = match plain.and(self.detection.encoding) {
            Some(encoding) => vec![Stretch { span, encoding, ambiguous: false }],
            None => detect::stretches(bytes, span, &self.detection, &self.hints).collect(),
        };
        Chunk { start, span, stretches, plain }
    }

    /// The cuts of the grid from one of them on.
    pub fn cuts(&self, from: Boundary) -> impl Iterator<Item = (Boundary, Offset)> + Send {
        grid::cuts(self.bytes(), self.encoding, from, self.settings.chunk_len.unwrap_or(grid::CHUNK_LEN))
    }

    pub fn is_text(&self) -> bool {
        self.detection.encoding.is_some()
    }

    pub fn is_main(&self, stretch: &Stretch) -> bool {
        stretch.encoding == self.encoding || Some(stretch.encoding) == self.detection.encoding
    }

    /// Whether the whole file reads in the main encoding without a fault. This reads every byte.
    pub fn is_sound(&self) -> bool {
        self.encoding.first_fault(self.bytes()).is_none()
    }

    /// This reads every byte.
    pub fn stretch_map(&self, progress: &Progress) -> StretchMap {
        self.fold_chunks(progress, |_| (), |(), _| ())
    }

    /// [`Self::each_chunk`] for a sink that never stops.
    pub fn fold_chunks<R: Send>(
        &self,
        progress: &Progress,
        work: impl Fn(&Chunk) -> R + Sync,
        mut sink: impl FnMut(R, &[Stretch]),
    ) -> StretchMap {
        let Continue(map) = self.each_chunk::<R, Infallible>(progress, work, |result, stretches| {
            sink(result, stretches);
            Continue(())
        });
        map
    }

    /// The chunks that overlap `span`. Their stretches are not joined.
    pub fn chunks_over(&self, span: Span) -> impl Iterator<Item = Chunk<'_>> {
        let cuts = self
            .cuts(Boundary::START)
            .take_while(move |(start, _)| self.is_text() && start.offset < span.end);
        cuts.filter(move |&(_, end)| end > span.start).map(|(start, end)| self.chunk(start, end))
    }

    /// Runs `work` on every chunk in parallel, and hands the results to `sink` in order. Binary data has none.
    ///
    /// `sink` also gets the chunk's stretches, each reaching back to the start of the stretch that it continues.
    pub fn each_chunk<R: Send, B>(
        &self,
        progress: &Progress,
        work: impl Fn(&Chunk) -> R + Sync,
        mut sink: impl FnMut(R, &[Stretch]) -> ControlFlow<B>,
    ) -> ControlFlow<B, StretchMap> {
        let bytes = self.bytes();
        let Some(main) = self.detection.encoding else {
            progress.advance(bytes.len());
            return Continue(StretchMap::default());
        };
        let work = |(start, end)| {
            let chunk = self.chunk(start, end);
            progress.advance(chunk.span.len());
            (work(&chunk), chunk.stretches)
        };
        let mut joiner = Joiner::new(bytes, main, self.settings.listed_stretches);
        let cuts = self.cuts(Boundary::START).take_while(|_| !progress.is_cancelled());
        parallel::map_in_order(self.settings.threads, cuts, work, |(result, mut stretches)| {
            for stretch in &mut stretches {
                stretch.span.start = joiner.push(*stretch);
            }
            sink(result, &stretches)
        })?;
        Continue(joiner.finish())
    }
}
