//! What is known of the whole file. It starts as a glance, and a job fills it in.

use std::{
    ops::ControlFlow,
    path::Path,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use itertools::Itertools;

use super::{context::Context, document::Document, lookout::Lookout, sizes::Sizes};
use crate::{
    analysis::{Analysis, StretchMap, lines::LineIndex},
    codec::{Encoding, ascii_len},
    detect::{self, Candidate, Detection},
    findings::{Code, Finding, Severity},
    layout::{Mend, Reading},
    progress::Progress,
    scan::{self, Located, Report, search::Direction},
    settings::Settings,
    source::replace::Stamp,
    span::{Offset, Span},
    tui::job::Job,
};

const LISTED_PER_CODE: usize = 1000;
/// A reading less likely than this is shown as no real rival.
pub const LIKELY: f32 = 0.005;
/// How far a key may look without a job.
pub const GLANCE: usize = 256 << 10;

pub struct Knowledge {
    /// The scan makes it, and every other job waits for it.
    pub analysis: Arc<OnceLock<Analysis>>,
    /// The state and the length of the file that was analysed. It may have grown since.
    pub stamp: Option<Stamp>,
    pub len: usize,
    /// The analysis's, or until then a glance's.
    detection: Arc<Detection>,
    /// What `-e` names.
    pub forced: Option<Encoding>,
    pub best: Reading,
    /// The length of the longest name among the encodings of its stretches.
    pub longest_name: usize,
    pub report: Option<Arc<Report>>,
    /// Every finding in a part of the file, where the report lists only some.
    nearby: (Span, Vec<Finding>),
    lookout: Option<Lookout>,
    /// What the mojibake among the findings should be.
    mends: Arc<[Mend]>,
    /// A string of a binary file, or a selection, and what it is in. The ranking is its while there is one.
    pub local: Option<(Span, Detection)>,
    pub sizes: Option<Sizes>,
    lines: Option<Lines>,
    job: Option<Job<News>>,
    /// The job's progress when the pass for findings began.
    progress_base: Option<usize>,
}

struct Lines {
    index: Arc<LineIndex>,
    encoding: Encoding,
    len: usize,
}

enum News {
    Detected(Arc<Detection>, Reading),
    Indexed(Option<Lines>, usize),
    Scanned(Arc<Report>, Reading),
}

impl Knowledge {
    /// A small file is detected before this returns, and a large one glanced at.
    pub fn start(document: &Document, context: &Context) -> Self {
        let (bytes, hints) = (document.bytes(), context.options.settings.hints_for(document.bytes()));
        let is_small = bytes.len() <= GLANCE;
        let detection = if is_small { Detection::default() } else { detect::glance(bytes, &hints) };
        let mut knowledge = Self {
            analysis: Arc::default(),
            stamp: None,
            len: 0,
            best: hints.encoding.map_or_else(|| Reading::detected(&detection), Reading::from),
            detection: detection.into(),
            forced: hints.encoding,
            longest_name: 0,
            report: None,
            nearby: Default::default(),
            lookout: None,
            mends: Arc::default(),
            local: None,
            sizes: None,
            lines: None,
            job: None,
            progress_base: None,
        };
        knowledge.renew(document, context);
        if is_small {
            let file = knowledge.analysis.wait();
            (knowledge.detection, knowledge.best) =
                (file.detection.clone(), Reading::of(file, &StretchMap::default()));
        }
        knowledge
    }

    /// Whether the file has so few lines that even its first frame can wait for the scan.
    pub fn is_tiny(&self) -> bool {
        self.len <= GLANCE / 16
    }

    /// Waits for the scan of a small file.
    pub fn await_scan(&mut self) {
        // A large file is not polled at all: if its result came in time, the first cursor would depend on timing.
        if self.len <= GLANCE {
            // A few lines are always waited for, so that they open the same way on a busy machine.
            self.poll(Instant::now() + Duration::from_millis(if self.is_tiny() { 10_000 } else { 250 }));
        }
    }

    /// Scans a file that has grown. What is known stays until it is replaced.
    pub fn renew(&mut self, document: &Document, context: &Context) {
        let (source, path) = (document.source.clone(), document.path().map(Path::to_owned));
        let is_wanted =
            |code: &Code| code.severity() == Severity::Note || context.options.settings.codes.contains(code);
        let settings = Settings {
            evidence: true,
            codes: Code::all().filter(is_wanted).collect(),
            listed_per_code: LISTED_PER_CODE,
            listed_stretches: Reading::MOST_STRETCHES,
            ..context.options.settings.clone()
        };
        (self.analysis, self.stamp, self.len) = (Arc::default(), document.stamp(), source.bytes().len());
        (self.progress_base, self.sizes) = (None, None);
        let analysis = self.analysis.clone();
        self.job = Some(Job::spawn(&context.waker, move |progress, outbox| {
            let file =
                analysis.get_or_init(|| Analysis::new(source, path.as_deref(), settings.into(), progress));
            let (bytes, encoding) = (file.bytes(), file.encoding);
            outbox.send(News::Detected(file.detection.clone(), Reading::of(file, &StretchMap::default())));
            // A disk image has no lines, and reading it all would only churn the cache.
            let index = file.is_text().then(|| LineIndex::build(bytes, encoding, progress)).flatten();
            let lines = index.map(|index| Lines { index: Arc::new(index), encoding, len: bytes.len() });
            outbox.send(News::Indexed(lines, progress.done()));
            let report = scan::report_with_overview(file, progress);
            let best = Reading::of(file, &report.stretches);
            News::Scanned(report.into(), best)
        }));
    }

    /// Returns whether the best reading or the mends were replaced.
    pub fn poll(&mut self, deadline: Instant) -> bool {
        let (mut best, had_mends, mut has_findings) = (None, self.has_mends(), false);
        if let Some(nearby) = self.lookout.as_mut().and_then(Lookout::collect) {
            (self.nearby, has_findings) = (nearby, true);
        }
        for news in Job::collect(&mut self.job, deadline) {
            match news {
                News::Detected(detection, reading) => {
                    (self.detection, best) = (detection, (!self.best.is_mixed()).then_some(reading));
                }
                News::Indexed(lines, done) => (self.lines, self.progress_base) = (lines, Some(done)),
                News::Scanned(report, reading) => {
                    let names = report.stretches.shares.iter().map(|share| share.encoding.name().len());
                    self.longest_name = names.max().unwrap_or(0);
                    (self.report, best, has_findings) = (Some(report), Some(reading), true);
                    (self.nearby.0, self.lookout) = (Span::default(), None);
                }
            }
        }
        let best = best.filter(|best| best.is_mixed() || best.name() != self.best.name());
        let is_replaced = best.map(|best| (self.best, self.sizes) = (best, None)).is_some();
        if has_findings {
            let known = self.findings().iter().map(|found| &found.finding).chain(&self.nearby.1);
            let mends = known.filter_map(|finding| mend_of(finding, self.best.encoding));
            self.mends =
                mends.sorted_by_key(|mend| mend.span).dedup_by(|a, b| b.span.start < a.span.end).collect();
        }
        is_replaced || (has_findings && (had_mends || self.has_mends()))
    }

    /// Starts a search for the findings around `visible`, if the report does not list them all.
    pub fn look_around(&mut self, visible: Span, context: &Context) {
        const MARGIN: usize = 16 << 10;
        let is_known = self.nearby.0.start <= visible.start && visible.end <= self.nearby.0.end;
        if is_known || self.is_busy() || self.unlisted_from().is_none_or(|unlisted| visible.end <= unlisted) {
            return;
        }
        let codes = self.capped_codes().collect();
        let start =
            || Lookout::start(self.analysis.wait().with_settings(|it| it.codes = codes), &context.waker);
        self.lookout
            .get_or_insert_with(start)
            .ask(Span::new(visible.start.back(MARGIN), visible.end + MARGIN));
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some() || self.lookout.as_ref().is_some_and(Lookout::is_busy)
    }

    pub fn has_mends(&self) -> bool {
        !self.mends.is_empty()
    }

    pub fn mended(&self) -> Reading {
        self.best.mended(self.mends.clone())
    }

    /// What the bytes say, whatever `-e` does, so that the ranking can show that another encoding fits better.
    pub fn detection(&self) -> &Detection {
        self.detection.guessed()
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// The bytes scanned so far, while the job runs.
    pub fn done(&self) -> Option<usize> {
        let done = self.job.as_ref()?.done();
        Some(self.progress_base.map_or(0, |base| done - base))
    }

    pub fn is_text(&self) -> bool {
        self.detection.encoding.is_some()
    }

    /// The file's encoding as `-e` or detection names it.
    pub fn encoding(&self) -> Option<Encoding> {
        self.detection.encoding
    }

    pub fn findings(&self) -> &[Located] {
        self.report.as_ref().map_or(&[], |report| &report.findings)
    }

    /// The listed errors and warnings.
    pub fn faults(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings().iter().map(|found| &found.finding).filter(|it| it.code.severity() > Severity::Note)
    }

    /// That a file is not UTF-8 is in the verdict already.
    pub fn findings_worth_listing(&self) -> bool {
        self.findings().iter().any(|found| found.finding.code != Code::NotUtf8)
    }

    pub fn index_of(&self, finding: &Finding) -> Option<usize> {
        self.findings().iter().position(|found| {
            (found.finding.code, found.finding.span.start) == (finding.code, finding.span.start)
        })
    }

    /// The findings that touch `span`, listed or nearby. One may come twice.
    pub fn findings_over(&self, span: Span) -> impl Iterator<Item = &Finding> {
        let known = self.findings().iter().map(|found| &found.finding).chain(&self.nearby.1);
        known.filter(move |it| it.span.start < span.end && span.start < it.span.end.max(it.span.start + 1))
    }

    fn capped_codes(&self) -> impl Iterator<Item = Code> {
        // A file that is garbled throughout has one finding in the report, which stands for all its lines.
        let is_folded = |found: &Located| found.finding.series.is_some() && found.finding.recovery.is_some();
        Code::all().filter(move |&code| {
            let is_capped = self.report.as_ref().is_some_and(|report| report.count(code) > LISTED_PER_CODE);
            is_capped || (code == Code::Mojibake && self.findings().iter().any(is_folded))
        })
    }

    /// From here on, some findings are counted and not listed.
    pub fn unlisted_from(&self) -> Option<Offset> {
        let last_listed = self.capped_codes().filter_map(|code| {
            self.findings()
                .iter()
                .filter(|found| found.finding.code == code)
                .find_or_last(|found| found.finding.series.is_some() && found.finding.stretch.is_none())
        });
        last_listed.map(|found| found.finding.span.start).min()
    }

    /// The line index, if it reaches `offset` and its line ends are those of `encoding`.
    pub fn lines(&self, encoding: Encoding, offset: Offset) -> Option<&Arc<LineIndex>> {
        let is_alike = |lines: &&Lines| lines.encoding.encode_char('\n') == encoding.encode_char('\n');
        self.lines.as_ref().filter(|lines| offset.0 <= lines.len).filter(is_alike).map(|lines| &lines.index)
    }

    /// The detection that the ranking comes from.
    pub fn ranked(&self) -> &Detection {
        self.local.as_ref().map_or(self.detection(), |(_, local)| local)
    }

    /// The candidate that gives the same text as `encoding`.
    pub fn candidate(&self, encoding: Encoding) -> Option<&Candidate> {
        let mut candidates = self.ranked().candidates.iter();
        if self.ranked().encoding == Some(Encoding::US_ASCII) && encoding.is_ascii_compatible() {
            return candidates.next();
        }
        candidates.find(|candidate| candidate.encoding == encoding || candidate.alike.contains(&encoding))
    }

    pub fn reads_alike(&self, one: &Reading, other: &Reading) -> bool {
        let reading = |reading: &Reading| {
            self.candidate(reading.encoding)
                .filter(|_| reading.is_plain())
                .map_or(reading.name(), |it| it.encoding.name())
        };
        reading(one) == reading(other)
    }

    /// Every reading: the best, the candidates that differ, and then the rest.
    ///
    /// Among the unlikely ones, the best with no fault goes first, and then UTF-8, which readers assume.
    pub fn ranking(&self) -> Vec<Reading> {
        const USUAL: [Encoding; 3] = [Encoding::WINDOWS_1252, Encoding::GBK, Encoding::UTF_16LE];
        let candidates = &self.ranked().candidates;
        let (likely, unlikely) =
            candidates.split_at(candidates.iter().take_while(|it| it.confidence >= LIKELY).count());
        let leading = likely.iter().chain(unlikely.iter().find(|it| it.faults == 0)).map(|it| it.encoding);
        let rest = unlikely.iter().map(|it| it.encoding).chain(USUAL).chain(Encoding::all());
        let encodings = leading.chain([Encoding::UTF_8]).chain(rest);
        // A string in binary data may start at any offset.
        let restart = self.local.as_ref().filter(|_| !self.is_text()).map(|(span, _)| span.start);
        let mut readings = encodings.map(|encoding| Reading::from(encoding).restarted(restart)).collect_vec();
        if self.local.is_none() || !self.best.is_plain() {
            readings.insert(usize::from(self.local.is_some()), self.best.clone());
        }
        readings.into_iter().unique_by(Reading::name).collect()
    }
}

fn mend_of(finding: &Finding, encoding: Encoding) -> Option<Mend> {
    let run = finding.recovery.as_ref()?;
    Some(Mend::new(finding.span, encoding, run.mended().unwrap_or(&run.text).to_owned(), run.misreadings()))
}

/// The first byte of a finding that is wrong. A line in another encoding may well start with ASCII.
pub fn first_wrong_byte(bytes: &[u8], finding: &Finding) -> Offset {
    let may_start_soundly =
        finding.recovery.is_some() || finding.stretch.is_some_and(Encoding::is_ascii_compatible);
    let first = first_non_ascii(bytes, finding.span.start.min(Offset::end_of(bytes)));
    first.filter(|&first| may_start_soundly && finding.span.contains(first)).unwrap_or(finding.span.start)
}

/// The finding that `direction` meets first in `within`, listed or not.
pub fn nearest_finding(
    file: &Analysis,
    within: Span,
    direction: Direction,
    progress: &Progress,
) -> Option<Finding> {
    let mut nearest = None;
    let _ = scan::findings(file, progress, |finding| {
        let is_inside = within.contains(finding.span.start);
        let is_done = finding.span.start >= within.end || (is_inside && direction == Direction::Forward);
        if is_inside {
            nearest = Some(finding);
        }
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    nearest
}

/// The first byte above 7F within a glance of `from`.
pub fn first_non_ascii(bytes: &[u8], from: Offset) -> Option<Offset> {
    let window = Span::new(from, from.ahead(GLANCE, bytes)).of(bytes);
    Some(ascii_len(window)).filter(|&at| at < window.len()).map(|at| from + at)
}
