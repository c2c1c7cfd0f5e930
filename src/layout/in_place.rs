//! The strings of binary data as stretches, found block by block as they are asked for.

use std::{collections::VecDeque, sync::Mutex};

use crate::{
    codec::Encoding,
    detect::Stretch,
    span::{Offset, Span},
    strings,
};

/// Small enough for a frame to wait for, and for no stretch to be so long that its boundaries need settling.
const BLOCK: usize = 24 << 10;
const REMEMBERED: usize = 32;

/// The stretches of the latest blocks, with the length of the data that they were found in.
#[derive(Debug, Default)]
pub struct StringsInPlace(Mutex<VecDeque<(usize, Span, Vec<Stretch>)>>);

impl StringsInPlace {
    /// What lies between strings is ambiguous ASCII, and ends with its block.
    pub fn stretch_at(&self, bytes: &[u8], offset: Offset) -> Stretch {
        let blocks = || self.0.lock().expect("nothing panics while it holds the lock");
        let holding =
            |stretches: &[Stretch]| stretches[stretches.partition_point(|it| it.span.end <= offset)];
        if offset.0 >= bytes.len() {
            return gap(Offset::end_of(bytes), Offset::end_of(bytes));
        }
        if let Some((.., known)) =
            blocks().iter().find(|(len, span, _)| *len == bytes.len() && span.contains(offset))
        {
            return holding(known);
        }
        let (span, stretches) = block_at(bytes, offset);
        let (found, mut blocks) = (holding(&stretches), blocks());
        blocks.truncate(REMEMBERED - 1);
        blocks.push_front((bytes.len(), span, stretches));
        found
    }
}

fn gap(start: Offset, end: Offset) -> Stretch {
    Stretch { span: Span::new(start, end), encoding: Encoding::US_ASCII, ambiguous: true }
}

/// The block that holds `offset`, and the stretches that tile it.
fn block_at(bytes: &[u8], offset: Offset) -> (Span, Vec<Stretch>) {
    // A string that lies across the grid goes with the earlier block.
    let edge = |index: usize| {
        let at = Offset::START.ahead(index * BLOCK, bytes);
        let across = (0 < at.0 && at.0 < bytes.len()).then(|| strings::within(bytes, Span::at(at, 0)).next());
        across.flatten().map_or(at, |found| found.span.end)
    };
    let index = offset.0 / BLOCK;
    let near = edge(index);
    let block =
        if offset < near { Span::new(edge(index - 1), near) } else { Span::new(near, edge(index + 1)) };

    let (mut stretches, mut done) = (Vec::new(), block.start);
    for found in strings::within(bytes, block) {
        let span = Span::new(found.span.start.max(done), found.span.end.min(block.end));
        stretches
            .extend([gap(done, span.start), Stretch { span, encoding: found.encoding, ambiguous: false }]);
        done = span.end;
    }
    stretches.push(gap(done, block.end));
    (block, stretches)
}
