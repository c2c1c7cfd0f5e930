//! Running the rules over every byte of one file.

use std::ops::ControlFlow::{self, Continue};

use crate::{
    analysis::{Analysis, Chunk, StretchMap},
    findings::{Examiner, Finding},
    progress::Progress,
};

/// Hands `sink` every finding of the file in the order of their offsets, however many there are.
pub fn findings<B>(
    file: &Analysis,
    progress: &Progress,
    mut sink: impl FnMut(Finding) -> ControlFlow<B>,
) -> ControlFlow<B, StretchMap> {
    by_chunk(file, progress, |_| (), |found, ()| found.into_iter().try_for_each(&mut sink))
}

/// The same, a chunk at a time. `sift` runs on the workers, and may drop findings that are in no series.
pub(super) fn by_chunk<S: Send, B>(
    file: &Analysis,
    progress: &Progress,
    sift: impl Fn(&mut Vec<Finding>) -> S + Sync,
    mut sink: impl FnMut(Vec<Finding>, S) -> ControlFlow<B>,
) -> ControlFlow<B, StretchMap> {
    let examiner = Examiner::new(file);
    examiner.prepare(progress);
    let sifted = |mut found| (sift(&mut found), found);
    if !file.is_text() {
        let (dropped, found) = sifted(examiner.whole_file().to_vec());
        sink(found, dropped)?;
    }
    let work = |chunk: &Chunk| sifted(examiner.examine(chunk, progress));
    file.each_chunk(progress, work, |(dropped, mut found), stretches| {
        for finding in found.iter_mut().filter(|finding| finding.stretch.is_some()) {
            let place = stretches.partition_point(|stretch| stretch.span.end < finding.span.end);
            finding.series = Some(stretches[place].span.start);
        }
        sink(found, dropped)?;
        Continue(())
    })
}
