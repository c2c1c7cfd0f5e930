//! What reading the whole file adds to a verdict that rests on a sample: its stretches and its damage.

use std::ops::ControlFlow;

use crate::{
    codec::{Boundary, Encoding, Unit},
    detect::{self, Detection, Hints, Stretch},
    progress::Progress,
    scan::chunks::{self, Chunk},
    span::{Offset, Span},
};

pub const CHUNK: usize = 1 << 20;
/// Segments past this many are counted and not kept.
const KEPT: usize = 1000;

#[derive(Default)]
pub struct Survey {
    pub segments: Vec<Stretch>,
    pub segment_count: usize,
    last: Option<Stretch>,
    /// How many bytes each encoding holds, in the order that they first appear.
    pub shares: Vec<(Encoding, usize)>,
    pub faults: usize,
    pub first_fault: Option<Unit>,
}

impl Survey {
    pub fn of(bytes: &[u8], detection: &Detection, hints: &Hints, progress: &Progress) -> Self {
        let mut survey = Self::default();
        let Some(main) = detection.encoding else { return survey };
        let work = |chunk: Chunk| {
            let mut part = Self::default();
            for segment in detect::stretches(bytes, chunk.span, detection, hints) {
                let span = segment.span;
                // A stretch of UTF-16 counts its units from its own start.
                let mode = if span.start == chunk.span.start { chunk.start } else { Boundary::START }.mode;
                for fault in segment
                    .encoding
                    .units_from(span.of(bytes), Boundary { offset: Offset::START, mode })
                    .faults()
                {
                    part.first_fault
                        .get_or_insert(Unit { span: Span::within(span.start, fault.span.range()), ..fault });
                    part.faults += 1;
                }
                part.add(segment);
            }
            progress.advance(chunk.span.len());
            part
        };
        let _: ControlFlow<()> =
            chunks::map_in_order(chunks::split(bytes, main, Boundary::START, CHUNK), work, |part| {
                survey.append(part);
                ControlFlow::Continue(())
            });
        survey
    }

    fn add(&mut self, segment: Stretch) {
        self.add_share(segment.encoding, segment.span.len());
        self.segment_count += 1;
        self.segments.extend((self.segment_count <= KEPT).then_some(segment));
        self.last = Some(segment);
    }

    fn add_share(&mut self, encoding: Encoding, len: usize) {
        match self.shares.iter_mut().find(|share| share.0 == encoding) {
            Some(share) => share.1 += len,
            None => self.shares.push((encoding, len)),
        }
    }

    /// Takes in the survey of the next chunk, whose first segment may go on from our last.
    fn append(&mut self, mut next: Self) {
        let reading = |segment: &Stretch| (segment.encoding, segment.ambiguous);
        if self.last.is_some() && self.last.as_ref().map(reading) == next.segments.first().map(reading) {
            let first = next.segments.remove(0);
            next.segment_count -= 1;
            if let Some(kept) = self.segments.get_mut(self.segment_count - 1) {
                kept.span.end = first.span.end;
            }
        }
        self.segments.append(&mut next.segments);
        self.segments.truncate(KEPT);
        self.segment_count += next.segment_count;
        self.last = next.last;
        self.faults += next.faults;
        self.first_fault = self.first_fault.or(next.first_fault);
        for (encoding, len) in next.shares {
            self.add_share(encoding, len);
        }
    }
}
