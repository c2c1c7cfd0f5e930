//! Running the rules over every byte of one file.

use std::ops::ControlFlow;

use super::chunks::{self, Chunk};
use crate::{
    codec::Boundary,
    detect::{self, Detection},
    findings::{Code, Examiner, Finding, Subject},
    progress::Progress,
};

/// Every rule passes over a block while it is still in the cache.
const BLOCK: usize = 64 << 10;

/// Hands `sink` every finding of the file in the order of their offsets, however many there are.
pub fn findings<B>(
    subject: &Subject,
    progress: &Progress,
    mut sink: impl FnMut(Finding) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let detection = detect::identify(subject.bytes, subject.hints, &Progress::default());
    let mut has_odd_line_end = false;
    let mut is_repeat = |finding: &Finding| {
        finding.code == Code::MixedLineEndings && std::mem::replace(&mut has_odd_line_end, true)
    };
    // Each waiting result may hold a finding for every other byte, so the chunks are small.
    fold_chunks(subject, &detection, BLOCK / 2, progress, Vec::new, Vec::push, |found| {
        found.into_iter().filter(|finding| !is_repeat(finding)).try_for_each(&mut sink)
    })
}

/// Folds each chunk's findings on a worker thread, and hands the results to `sink` in order.
pub(super) fn fold_chunks<T: Send, B>(
    subject: &Subject,
    detection: &Detection,
    chunk_len: usize,
    progress: &Progress,
    empty: impl Fn() -> T + Sync,
    add: impl Fn(&mut T, Finding) + Sync,
    mut sink: impl FnMut(T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let examiner = Examiner::new(*subject, detection);
    let Some(encoding) = detection.encoding else {
        let mut folded = empty();
        examiner.whole_file().iter().for_each(|finding| add(&mut folded, finding.clone()));
        progress.advance(subject.bytes.len());
        return sink(folded);
    };
    let fold = |chunk: Chunk| {
        let (mut reader, mut folded) = (examiner.reader(), empty());
        for block in chunks::split(&subject.bytes[..chunk.span.end], encoding, chunk.start, BLOCK) {
            reader
                .examine(block.start, block.span.end)
                .into_iter()
                .for_each(|finding| add(&mut folded, finding));
        }
        progress.advance(chunk.span.len());
        folded
    };
    let chunks = chunks::split(subject.bytes, encoding, Boundary::at(0), chunk_len);
    chunks::map_in_order(chunks.take_while(|_| !progress.is_cancelled()), fold, sink)
}
