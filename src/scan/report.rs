//! What a person is shown of one file: the first findings of each kind with their places, and the true counts.

use std::{convert::Infallible, ops::ControlFlow};

use super::{Overview, chunks, file::pending, lines::Locator};
use crate::{
    codec::Encoding,
    detect::{self, Detection},
    findings::{Code, Examiner, Finding, Severity, Subject},
    progress::Progress,
    span::Position,
};

/// What a report keeps.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub codes: Vec<Code>,
    /// Later findings of a code are only counted.
    pub most_per_code: usize,
    pub overview: bool,
}

#[derive(Clone, Debug)]
pub struct Located {
    pub finding: Finding,
    pub position: Position,
}

#[derive(Clone, Debug)]
pub struct Report {
    /// What [`Detection::reading`] gives, or `None` for binary data.
    pub encoding: Option<Encoding>,
    /// In the order of their offsets.
    pub findings: Vec<Located>,
    counts: [usize; Code::COUNT],
    /// Empty unless it was wanted.
    pub overview: Overview,
}

impl Report {
    /// How many findings have this code, listed or not.
    pub fn count(&self, code: Code) -> usize {
        self.counts[code as usize]
    }

    /// How many findings are this grave, listed or not.
    pub fn total(&self, severity: Severity) -> usize {
        Code::all().filter(|code| code.severity() == severity).map(|code| self.count(code)).sum()
    }
}

/// Reads every byte of the subject.
pub fn report(subject: &Subject, wanted: &Wanted, progress: &Progress) -> Report {
    let detection = detect::identify(subject.bytes, subject.hints, &Progress::default());
    let examiner = Examiner::new(*subject, &detection);
    let mut all = Tally::new(subject, wanted);
    let ControlFlow::Continue(()) = chunks::map_in_order(
        pending(&examiner, subject.bytes, detection.encoding, progress),
        |found| Tally::of(subject, wanted, found),
        |part| {
            all.append(part);
            ControlFlow::<Infallible>::Continue(())
        },
    );
    all.finish(subject, &detection)
}

/// A report of findings that are already at hand.
pub(super) fn report_of(
    subject: &Subject,
    detection: &Detection,
    wanted: &Wanted,
    found: impl Iterator<Item = Finding>,
) -> Report {
    Tally::of(subject, wanted, found).finish(subject, detection)
}

struct Tally<'a> {
    wanted: &'a Wanted,
    kept: Vec<Finding>,
    counts: [usize; Code::COUNT],
    /// The latest stretch in another encoding, kept or not: the next block may continue it.
    stretch: Option<Finding>,
    overview: Overview,
}

impl<'a> Tally<'a> {
    fn new(subject: &Subject, wanted: &'a Wanted) -> Self {
        let overview = if wanted.overview { Overview::new(subject.bytes.len()) } else { Overview::default() };
        Self { wanted, kept: Vec::new(), counts: [0; Code::COUNT], stretch: None, overview }
    }

    fn of(subject: &Subject, wanted: &'a Wanted, found: impl Iterator<Item = Finding>) -> Self {
        let mut tally = Self::new(subject, wanted);
        for finding in found.filter(|finding| wanted.codes.contains(&finding.code)) {
            tally.overview.mark_finding(&finding);
            tally.take(finding);
        }
        tally
    }

    fn take(&mut self, finding: Finding) {
        if finding.foreign.is_some() {
            let previous = self.stretch.replace(finding.clone());
            if previous.is_some_and(|previous| {
                previous.foreign == finding.foreign && previous.span.end == finding.span.start
            }) {
                if let Some(start) = self.kept.last_mut().filter(|last| last.span.end == finding.span.start) {
                    start.span.end = finding.span.end;
                }
                return;
            }
        }
        let count = &mut self.counts[finding.code as usize];
        if finding.code == Code::MixedLineEndings && *count > 0 {
            return;
        }
        *count += 1;
        if *count <= self.wanted.most_per_code {
            self.kept.push(finding);
        }
    }

    fn append(&mut self, mut later: Self) {
        for finding in later.kept {
            later.counts[finding.code as usize] -= 1;
            self.take(finding);
        }
        for (count, unlisted) in self.counts.iter_mut().zip(later.counts) {
            *count += unlisted;
        }
        self.stretch = later.stretch;
        self.overview.merge(&later.overview);
    }

    fn finish(mut self, subject: &Subject, detection: &Detection) -> Report {
        let encoding = detection.reading();
        let mut locator = Locator::new(subject.bytes, encoding);
        let locate = |finding: Finding| Located { position: locator.position(finding.span.start), finding };
        self.overview.mark_non_ascii(subject.bytes, encoding);
        Report {
            encoding: detection.encoding.and(Some(encoding)),
            findings: self.kept.into_iter().map(locate).collect(),
            counts: self.counts,
            overview: self.overview,
        }
    }
}
