//! Running the rules over every byte of one file.

use std::ops::ControlFlow;

use super::chunks::{self, Chunk};
use crate::{
    codec::{Boundary, Encoding},
    detect,
    findings::{Code, Examiner, Finding, Subject},
    progress::Progress,
};

/// What a worker takes at a time.
const CHUNK: usize = 2 << 20;

/// Every rule passes over a block while it is still in the cache.
const BLOCK: usize = 64 << 10;

/// The findings of one chunk, found as they are asked for.
pub(super) type Pending<'a> = Box<dyn Iterator<Item = Finding> + Send + 'a>;

/// Hands `sink` every finding of the file in the order of their offsets, however many there are.
pub fn findings<B>(
    subject: &Subject,
    progress: &Progress,
    mut sink: impl FnMut(Finding) -> ControlFlow<B>,
) -> ControlFlow<B> {
    /// A chunk may have a finding for every other byte. Past this many, the rest wait until they are wanted.
    const MOST_AHEAD: usize = 32_000;
    let detection = detect::identify(subject.bytes, subject.hints, &Progress::default());
    let examiner = Examiner::new(*subject, &detection);
    let mut has_odd_line_end = false;
    let mut is_repeat = |finding: &Finding| {
        finding.code == Code::MixedLineEndings && std::mem::replace(&mut has_odd_line_end, true)
    };
    chunks::map_in_order(
        pending(&examiner, subject.bytes, detection.encoding, progress),
        |mut rest| (rest.by_ref().take(MOST_AHEAD).collect::<Vec<_>>(), rest),
        |(ahead, rest)| {
            ahead.into_iter().chain(rest).filter(|finding| !is_repeat(finding)).try_for_each(&mut sink)
        },
    )
}

/// The work of examining a file, in pieces that may run on any thread. `encoding` is `None` for binary data.
pub(super) fn pending<'a>(
    examiner: &'a Examiner,
    bytes: &'a [u8],
    encoding: Option<Encoding>,
    progress: &'a Progress,
) -> Box<dyn Iterator<Item = Pending<'a>> + Send + 'a> {
    let Some(encoding) = encoding else {
        progress.advance(bytes.len());
        return Box::new(std::iter::once(Box::new(examiner.whole_file().iter().cloned()) as Pending));
    };
    let examine = move |chunk: Chunk| {
        let mut reader = examiner.reader();
        let blocks = chunks::split(chunk.span.end.before(bytes), encoding, chunk.start, BLOCK);
        Box::new(blocks.take_while(|_| !progress.is_cancelled()).flat_map(move |block| {
            progress.advance(block.span.len());
            reader.examine(block.start, block.span.end)
        })) as Pending
    };
    let chunks = chunks::split(bytes, encoding, Boundary::START, CHUNK);
    Box::new(chunks.take_while(|_| !progress.is_cancelled()).map(examine))
}
