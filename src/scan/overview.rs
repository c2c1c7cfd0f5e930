//! Where in a file the findings and the non-ASCII text lie, in a fixed number of parts.

use crate::{
    codec::Encoding,
    findings::{Finding, Severity},
    span::Span,
};

const MOST_PARTS: usize = 1024;

/// The most notable thing in a part of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    #[default]
    Plain,
    NonAscii,
    Finding(Severity),
}

#[derive(Clone, Debug, Default)]
pub struct Overview {
    part_len: usize,
    marks: Vec<Mark>,
}

impl Overview {
    pub(super) fn new(file_len: usize) -> Self {
        // A multiple of four, so that parts start on code units.
        let part_len = file_len.div_ceil(MOST_PARTS).max(1).next_multiple_of(4);
        Self { part_len, marks: vec![Mark::Plain; file_len.div_ceil(part_len)] }
    }

    /// The most notable thing in or next to `span`.
    pub fn mark(&self, span: Span) -> Mark {
        self.marks[self.parts(span)].iter().copied().max().unwrap_or_default()
    }

    fn parts(&self, span: Span) -> std::ops::Range<usize> {
        let part = |offset: usize| offset / self.part_len.max(1);
        part(span.start.0).min(self.marks.len())
            ..(part((span.end.max(span.start + 1) - 1).0) + 1).min(self.marks.len())
    }

    pub(super) fn mark_findings(&mut self, findings: &[Finding]) {
        for finding in findings {
            let parts = self.parts(finding.span);
            for mark in &mut self.marks[parts] {
                *mark = Mark::Finding(finding.code.severity()).max(*mark);
            }
        }
    }

    pub(super) fn mark_non_ascii(&mut self, bytes: &[u8], encoding: Encoding) {
        let parts = self.marks.iter_mut().zip(bytes.chunks(self.part_len.max(1)));
        for (mark, part) in parts.filter(|(mark, _)| **mark == Mark::Plain) {
            let is_ascii = match encoding {
                _ if encoding.is_ascii_compatible() => part.is_ascii(),
                _ => encoding.units(part).all(|unit| unit.char().is_some_and(|c| c.is_ascii())),
            };
            *mark = if is_ascii { Mark::Plain } else { Mark::NonAscii };
        }
    }
}
