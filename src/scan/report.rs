//! What a person is shown of one file: the first findings of each kind with their places, and the true counts.

use std::{convert::Infallible, ops::ControlFlow::Continue, sync::Mutex};

use super::{findings::by_chunk, overview::Overview};
use crate::{
    analysis::{Analysis, StretchMap, lines::Locator},
    findings::{Code, Finding, Severity},
    progress::Progress,
    span::{Offset, Position},
};

#[derive(Clone, Debug)]
pub struct Located {
    pub finding: Finding,
    pub position: Position,
}

#[derive(Clone, Debug)]
pub struct Report {
    /// In the order of their offsets.
    pub findings: Vec<Located>,
    counts: [usize; Code::COUNT],
    pub stretches: StretchMap,
    /// Empty unless it was asked for.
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

/// Reads every byte of the file.
pub fn report(file: &Analysis, progress: &Progress) -> Report {
    report_seeing(file, progress, |_| ())
}

pub fn report_with_overview(file: &Analysis, progress: &Progress) -> Report {
    const SOUND: &str = "marking does not panic";
    let overview = Mutex::new(Overview::new(if file.is_text() { file.bytes().len() } else { 0 }));
    let report = report_seeing(file, progress, |found| overview.lock().expect(SOUND).mark_findings(found));
    let mut overview = overview.into_inner().expect(SOUND);
    overview.mark_non_ascii(file.bytes(), file.encoding);
    Report { overview, ..report }
}

/// `see` is shown every finding, listed or not, from any thread.
fn report_seeing(file: &Analysis, progress: &Progress, see: impl Fn(&[Finding]) + Sync) -> Report {
    let sift = |found: &mut Vec<Finding>| {
        see(found);
        let mut counts = [0; Code::COUNT];
        found.retain(|finding| {
            counts[finding.code as usize] += usize::from(finding.series.is_none());
            finding.series.is_some() || counts[finding.code as usize] <= file.settings.listed_per_code
        });
        counts.map(|count| count.saturating_sub(file.settings.listed_per_code))
    };
    let mut counter = Counter::new(file);
    let Continue(stretches) = by_chunk::<_, Infallible>(file, progress, sift, |found, dropped| {
        for finding in found {
            counter.add(finding);
        }
        counter.counts.iter_mut().zip(dropped).for_each(|(count, dropped)| *count += dropped);
        Continue(())
    });
    Report { stretches, ..counter.finish() }
}

/// Counts findings that come in order, each series as one, and keeps the first few of each code.
pub struct Counter<'a> {
    file: &'a Analysis,
    kept: Vec<Finding>,
    counts: [usize; Code::COUNT],
    /// The latest series of each code, and its place in `kept`.
    series: [Option<(Offset, Option<usize>)>; Code::COUNT],
}

impl<'a> Counter<'a> {
    pub fn new(file: &'a Analysis) -> Self {
        Self { file, kept: Vec::new(), counts: [0; Code::COUNT], series: [None; Code::COUNT] }
    }

    /// Says whether the finding counted, which it does not if it continues a series.
    pub fn add(&mut self, finding: Finding) -> bool {
        let code = finding.code as usize;
        if let Some((_, place)) = self.series[code].filter(|(series, _)| Some(*series) == finding.series) {
            if let Some(place) = place.filter(|_| finding.stretch.is_some()) {
                self.kept[place].span.end = finding.span.end;
            }
            return false;
        }
        self.counts[code] += 1;
        let place = (self.counts[code] <= self.file.settings.listed_per_code).then_some(self.kept.len());
        self.series[code] = finding.series.map(|series| (series, place)).or(self.series[code]);
        self.kept.extend(place.map(|_| finding));
        true
    }

    pub fn finish(self) -> Report {
        let mut locator = Locator::new(self.file.bytes(), self.file.encoding);
        let locate = |finding: Finding| Located { position: locator.position(finding.span.start), finding };
        let findings = self.kept.into_iter().map(locate).collect();
        Report {
            findings,
            counts: self.counts,
            stretches: StretchMap::default(),
            overview: Overview::default(),
        }
    }
}
