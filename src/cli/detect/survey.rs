//! What reading the whole file adds to a verdict that rests on a sample: its stretches and its damage.

use std::ops::ControlFlow;

use crate::{
    codec::{Boundary, Encoding, Unit},
    detect::{self, Detection, Hints, Segment},
    progress::Progress,
    scan::chunks::{self, Chunk},
};

pub const CHUNK: usize = 1 << 20;
/// Segments past this many are counted and not kept.
const KEPT: usize = 1000;

#[derive(Default)]
pub struct Survey {
    pub segments: Vec<Segment>,
    pub segment_count: usize,
    last: Option<Segment>,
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
            for segment in detect::segments(chunk.span.of(bytes), detection, hints) {
                let span = segment.span.shifted(chunk.span.start);
                // A stretch of UTF-16 counts its units from its own start.
                let mode = if span.start == chunk.span.start { chunk.start } else { Boundary::at(0) }.mode;
                for fault in
                    segment.encoding.units_from(span.of(bytes), Boundary { offset: 0, mode }).faults()
                {
                    part.first_fault.get_or_insert(Unit { span: fault.span.shifted(span.start), ..fault });
                    part.faults += 1;
                }
                part.segments.push(Segment { span, ..segment });
            }
            progress.advance(chunk.span.len());
            part
        };
        let _: ControlFlow<()> =
            chunks::map_in_order(chunks::split(bytes, main, Boundary::at(0), CHUNK), work, |part| {
                survey.faults += part.faults;
                survey.first_fault = survey.first_fault.or(part.first_fault);
                for segment in part.segments {
                    survey.add(segment);
                }
                ControlFlow::Continue(())
            });
        survey
    }

    fn add(&mut self, segment: Segment) {
        match self.shares.iter_mut().find(|(encoding, _)| *encoding == segment.encoding) {
            Some((_, len)) => *len += segment.span.len(),
            None => self.shares.push((segment.encoding, segment.span.len())),
        }
        let last = self.last.replace(segment);
        if last.is_some_and(|last| (last.encoding, last.ambiguous) == (segment.encoding, segment.ambiguous)) {
            if let Some(kept) = self.segments.get_mut(self.segment_count - 1) {
                kept.span.end = segment.span.end;
            }
        } else {
            self.segment_count += 1;
            self.segments.extend((self.segment_count <= KEPT).then_some(segment));
        }
    }
}
