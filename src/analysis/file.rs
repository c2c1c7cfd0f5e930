//! What is known of one file, and the pass over its chunks that everything else is built on.

use std::{
    convert::Infallible,
    ops::ControlFlow::{self, Continue},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    grid::{self, Chunk},
    stretch_map::{Joiner, StretchMap},
};
use crate::{
    codec::{Boundary, Encoding},
    detect::{self, Detection, Hints, Stretch},
    parallel,
    progress::Progress,
    readers::{self, Reader},
    settings::Settings,
    source::Source,
    span::Span,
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
}

impl Analysis {
    /// `progress` is only for cancelling, after which the analysis must be dropped.
    pub fn new(
        source: Arc<Source>,
        path: Option<&Path>,
        settings: Arc<Settings>,
        progress: &Progress,
    ) -> Self {
        let (bytes, hints) = (source.bytes(), settings.hints_for(source.bytes()));
        let detect = if settings.evidence { detect::detect } else { detect::identify };
        let detection = Arc::new(detect(bytes, &hints, progress));
        let encoding = hints.encoding.unwrap_or_else(|| detection.reading());
        let opening = readers::opening(bytes, encoding);
        let reader = readers::reader_of(path, &opening);
        Self { source, path: path.map(Path::to_owned), settings, hints, detection, encoding, reader, opening }
    }

    /// The same file, with other findings or fixes wanted. What steers detection must stay.
    #[must_use]
    pub fn with_settings(&self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut changed = self.clone();
        change(Arc::make_mut(&mut changed.settings));
        changed
    }

    pub fn bytes(&self) -> &[u8] {
        self.source.bytes()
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
        let cuts = grid::cuts(
            bytes,
            self.encoding,
            Boundary::default(),
            self.settings.chunk_len.unwrap_or(grid::CHUNK_LEN),
        );
        let work = |(start, end): (Boundary, _)| {
            let span = Span::new(start.offset, end);
            let plain = detect::as_plain_utf8(bytes, span, &self.detection);
            let stretches = match plain {
                Some(_) => vec![Stretch { span, encoding: main, ambiguous: false }],
                None => detect::stretches(bytes, span, &self.detection, &self.hints).collect(),
            };
            let chunk = Chunk { start, span, stretches, plain };
            progress.advance(span.len());
            (work(&chunk), chunk.stretches)
        };
        let mut joiner = Joiner::new(bytes, main, self.settings.listed_stretches);
        let cuts = cuts.take_while(|_| !progress.is_cancelled());
        parallel::map_in_order(self.settings.threads, cuts, work, |(result, mut stretches)| {
            for stretch in &mut stretches {
                stretch.span.start = joiner.push(*stretch);
            }
            sink(result, &stretches)
        })?;
        Continue(joiner.finish())
    }
}
