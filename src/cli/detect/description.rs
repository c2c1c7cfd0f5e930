//! All that `detect` says of one file: the verdict, and the stretches and the damage that reading all of it adds.

use std::path::Path;

use crate::{
    analysis::{Analysis, Chunk, StretchMap},
    codec::{Encoding, Unit},
    detect::Detection,
    progress::Progress,
    span::{Offset, Span},
};

/// A page that is nothing but `<meta>` tags has no more than this many listed.
pub const MOST_DECLARATIONS: usize = 20;

pub struct Description<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub detection: &'a Detection,
    pub stretches: StretchMap,
    pub faults: usize,
    pub first_fault: Option<Unit>,
}

impl<'a> Description<'a> {
    pub fn of(path: &'a Path, file: &'a Analysis, progress: &Progress) -> Self {
        let (bytes, mut faults, mut first_fault) = (file.bytes(), 0, None);
        let work = |chunk: &Chunk| {
            let stretches = chunk.stretches.iter().filter(|_| chunk.plain.is_none());
            let found = stretches.flat_map(|stretch| {
                stretch
                    .encoding
                    .units_from(stretch.span.end.before(bytes), chunk.start_of(stretch, file.encoding))
                    .faults()
            });
            found.fold((0, None), |(count, first), fault| (count + 1, first.or(Some(fault))))
        };
        let stretches = file.fold_chunks(progress, work, |(count, first), _| {
            (faults, first_fault) = (faults + count, first_fault.or(first));
        });
        Self { path, bytes, detection: &file.detection, stretches, faults, first_fault }
    }

    /// The first line on which the readings differ, from just before its first non-ASCII byte.
    pub fn telling_line(&self, encoding: Encoding) -> &[u8] {
        const LEAD_IN: usize = 12;
        let hit = self.detection.first_non_ascii.unwrap_or(Offset::START);
        let line = encoding.line_around(self.bytes, hit, 256);
        let start = Offset(hit.back(LEAD_IN).0.next_multiple_of(encoding.code_unit_len()));
        Span::new(start.clamp(line.start, line.end), line.end).of(self.bytes)
    }
}
