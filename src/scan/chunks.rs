//! Cutting a file into pieces, and working on pieces in parallel with the results in order.

use std::{
    num::NonZero,
    ops::ControlFlow,
    sync::{Mutex, mpsc},
    thread,
};

use crate::{
    codec::{Boundary, Encoding},
    span::{Offset, Span},
};

/// Whole characters, and whole lines unless a line is longer than a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chunk {
    pub start: Boundary,
    pub span: Span,
}

/// Chunks of `size` to twice `size` bytes that tile the input from `from`; the last may be shorter.
pub fn split(
    bytes: &[u8],
    encoding: Encoding,
    from: Boundary,
    size: usize,
) -> impl Iterator<Item = Chunk> + Send {
    let mut next = from;
    std::iter::from_fn(move || {
        let start = Some(next).filter(|start| start.offset < Offset::end_of(bytes))?;
        let ahead = Span::new(start.offset.ahead(size, bytes), start.offset.ahead(2 * size, bytes));
        let cut =
            after_line_end(bytes, encoding, ahead).or_else(|| after_gap(bytes, ahead)).unwrap_or(ahead.end);
        next = (encoding.boundary_near(bytes, cut, cut - start.offset + 1))
            .unwrap_or_else(|| encoding.boundary_after(bytes, start, cut));
        Some(Chunk { start, span: Span::new(start.offset, next.offset) })
    })
}

fn after_line_end(bytes: &[u8], encoding: Encoding, within: Span) -> Option<Offset> {
    const NEAR: usize = 256;
    let after = encoding.line_ends(bytes, within).next()?.end;
    let around = Span::new(after.back(NEAR), after.ahead(NEAR, bytes)).of(bytes);
    if encoding.code_unit_len() > 1 || !around.contains(&0) {
        return Some(after);
    }
    // UTF-16LE was appended here, and its line feed is two bytes long.
    Some(memchr::memmem::find(within.of(bytes), b"\n\0").map_or(after, |at| within.start + at + 2))
}

/// A place in a very long line where no word is cut, so that a garbled run or a surrogate pair stays whole.
fn after_gap(bytes: &[u8], within: Span) -> Option<Offset> {
    // The last chunk may as well take the rest.
    let window = Some(within.of(bytes)).filter(|_| within.end < Offset::end_of(bytes))?;
    let gap = memchr::memchr2(b',', b' ', window).or_else(|| window.iter().position(u8::is_ascii));
    gap.map(|gap| within.start + gap + 1)
}

/// Runs `work` on every item, on all cores, and hands the results to `sink` in the items' order.
///
/// Only a few results for each core wait at a time, so memory stays bounded. A single item costs no thread.
pub fn map_in_order<T: Send, R: Send, B>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    mut sink: impl FnMut(R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut items = items.fuse().peekable();
    let Some(first) = items.next() else { return ControlFlow::Continue(()) };
    if items.peek().is_none() {
        return sink(work(first));
    }
    let workers = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_WORKERS);
    let items = Mutex::new(std::iter::once(first).chain(items));
    thread::scope(|scope| {
        let (tickets, in_order) = mpsc::sync_channel(2 * workers);
        for _ in 0..workers {
            let (tickets, items, work) = (tickets.clone(), &items, &work);
            // The ticket is queued while the lock is held, which is what keeps the order.
            let take = move || {
                let mut items = items.lock().ok()?;
                let (item, (result, ticket)) = (items.next()?, mpsc::sync_channel(1));
                tickets.send(ticket).ok().map(|()| (item, result))
            };
            scope.spawn(move || {
                while let Some((item, result)) = take() {
                    let _ = result.send(work(item));
                }
            });
        }
        drop(tickets);
        in_order.into_iter().map_while(|ticket| ticket.recv().ok()).try_for_each(&mut sink)
    })
}

/// Like [`map_in_order`] for many small items, such as files: handing one to a worker costs as much as the work.
pub fn map_batches_in_order<T: Send, R: Send, B>(
    mut items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    mut sink: impl FnMut(R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    const LARGEST_BATCH: usize = 128;
    // The first batches are small, so that a few large files still spread over the cores and show at once.
    let sizes = (0..).map(|index: usize| (index / 2).clamp(1, LARGEST_BATCH));
    let batches = sizes.map(move |size| items.by_ref().take(size).collect::<Vec<_>>());
    map_in_order(
        batches.take_while(|batch| !batch.is_empty()),
        |batch| batch.into_iter().map(&work).collect::<Vec<_>>(),
        |results| results.into_iter().try_for_each(&mut sink),
    )
}

/// Memory bandwidth runs out before this many cores do, and each worker adds to the heap.
const MOST_WORKERS: usize = 8;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_hold_the_same_units_as_the_whole() {
        let text = "一行文字\r\n".repeat(5) + &"中文".repeat(40) + "end\r";
        for encoding in [Encoding::UTF_8, Encoding::GBK, Encoding::UTF_16BE, Encoding::ISO_2022_JP] {
            let bytes = encoding.encode(&text).unwrap();
            for size in 4..40 {
                let chunks = split(&bytes, encoding, Boundary::START, size);
                let units =
                    chunks.flat_map(|chunk| encoding.units_from(chunk.span.end.before(&bytes), chunk.start));
                assert!(units.eq(encoding.units(&bytes)), "{encoding} in chunks of {size}");
            }
        }
    }

    #[test]
    fn results_keep_their_order_and_the_sink_can_stop_an_endless_input() {
        let mut seen = Vec::new();
        let flow = map_in_order(
            0..,
            |n: usize| n * 2,
            |n| {
                seen.push(n);
                if seen.len() == 500 { ControlFlow::Break("enough") } else { ControlFlow::Continue(()) }
            },
        );
        assert_eq!(flow, ControlFlow::Break("enough"));
        assert!(seen.into_iter().eq((0..1000).step_by(2)));
    }
}
