//! What is known of the whole file. It starts as a glance, and a job fills it in.

use std::{
    ops::ControlFlow,
    path::Path,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use itertools::Itertools;

use super::{context::Context, document::Document, sizes::Sizes};
use crate::{
    analysis::{Analysis, lines::LineIndex},
    codec::{Encoding, ascii_len},
    detect::{self, Candidate, Detection},
    findings::{Code, Finding},
    layout::Reading,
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
    pub report: Option<Report>,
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
    Detected(Arc<Detection>, Encoding),
    Indexed(Option<Lines>, usize),
    Scanned(Box<Report>, Reading),
}

impl Knowledge {
    /// A small file is scanned before this returns, so that the first frame has the verdict.
    pub fn start(document: &Document, context: &Context) -> Self {
        let (bytes, hints) = (document.bytes(), context.options.settings.hints_for(document.bytes()));
        let is_small = bytes.len() <= GLANCE;
        let detection = if is_small { Detection::default() } else { detect::glance(bytes, &hints) };
        let mut knowledge = Self {
            analysis: Arc::default(),
            stamp: None,
            len: 0,
            best: hints.encoding.unwrap_or(detection.reading()).into(),
            detection: detection.into(),
            forced: hints.encoding,
            report: None,
            sizes: None,
            lines: None,
            job: None,
            progress_base: None,
        };
        knowledge.renew(document, context);
        // A large file is not polled at all: if its result came in time, the first cursor would depend on timing.
        if is_small {
            knowledge.analysis.wait();
            knowledge.poll(Instant::now() + Duration::from_millis(250));
        }
        knowledge
    }

    /// Scans a file that has grown. What is known stays until it is replaced.
    pub fn renew(&mut self, document: &Document, context: &Context) {
        let (source, path) = (document.source.clone(), document.path().map(Path::to_owned));
        let settings = Settings {
            evidence: true,
            codes: Code::all().collect(),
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
            outbox.send(News::Detected(file.detection.clone(), encoding));
            // A disk image has no lines, and reading it all would only churn the cache.
            let index = file.is_text().then(|| LineIndex::build(bytes, encoding, progress)).flatten();
            let lines = index.map(|index| Lines { index: Arc::new(index), encoding, len: bytes.len() });
            outbox.send(News::Indexed(lines, progress.done()));
            let report = scan::report_with_overview(file, progress);
            let best = Reading::of(file, &report.stretches);
            News::Scanned(report.into(), best)
        }));
    }

    /// Returns whether the best reading was replaced.
    pub fn poll(&mut self, deadline: Instant) -> bool {
        let mut best = None;
        for news in Job::collect(&mut self.job, deadline) {
            match news {
                News::Detected(detection, encoding) => {
                    (self.detection, best) = (detection, (!self.best.is_mixed()).then(|| encoding.into()));
                }
                News::Indexed(lines, done) => (self.lines, self.progress_base) = (lines, Some(done)),
                News::Scanned(report, reading) => (self.report, best) = (Some(*report), Some(reading)),
            }
        }
        let best = best.filter(|best| best.is_mixed() || best.name() != self.best.name());
        best.map(|best| (self.best, self.sizes) = (best, None)).is_some()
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

    /// From here on, some findings are counted and not listed.
    pub fn unlisted_from(&self) -> Option<Offset> {
        let report = self.report.as_ref()?;
        let capped = Code::all().filter(|&code| report.count(code) > LISTED_PER_CODE);
        let last_listed =
            capped.filter_map(|code| report.findings.iter().rfind(|found| found.finding.code == code));
        last_listed.map(|found| found.finding.span.start).min()
    }

    /// The line index, if it reaches `offset` and its line ends are those of `encoding`.
    pub fn lines(&self, encoding: Encoding, offset: Offset) -> Option<&Arc<LineIndex>> {
        let is_alike = |lines: &&Lines| lines.encoding.encode_char('\n') == encoding.encode_char('\n');
        self.lines.as_ref().filter(|lines| offset.0 <= lines.len).filter(is_alike).map(|lines| &lines.index)
    }

    /// The candidate that gives the same text as `encoding`.
    pub fn candidate(&self, encoding: Encoding) -> Option<&Candidate> {
        let mut candidates = self.detection().candidates.iter();
        if self.detection().encoding == Some(Encoding::US_ASCII) && encoding.is_ascii_compatible() {
            return candidates.next();
        }
        candidates.find(|candidate| candidate.encoding == encoding || candidate.alike.contains(&encoding))
    }

    pub fn reads_alike(&self, one: &Reading, other: &Reading) -> bool {
        let reading = |reading: &Reading| {
            self.candidate(reading.encoding)
                .filter(|_| !reading.is_mixed())
                .map_or(reading.name(), |it| it.encoding.name())
        };
        reading(one) == reading(other)
    }

    /// Every reading: the best, the candidates that differ, and then the rest.
    ///
    /// Among the unlikely ones, the best with no fault goes first, and then UTF-8, which readers assume.
    pub fn ranking(&self) -> Vec<Reading> {
        const USUAL: [Encoding; 3] = [Encoding::WINDOWS_1252, Encoding::GBK, Encoding::UTF_16LE];
        let candidates = &self.detection().candidates;
        let (likely, unlikely) =
            candidates.split_at(candidates.iter().take_while(|it| it.confidence >= LIKELY).count());
        let leading = likely.iter().chain(unlikely.iter().find(|it| it.faults == 0)).map(|it| it.encoding);
        let rest = unlikely.iter().map(|it| it.encoding).chain(USUAL).chain(Encoding::all());
        let encodings = leading.chain([Encoding::UTF_8]).chain(rest);
        std::iter::once(self.best.clone())
            .chain(encodings.map(Reading::from))
            .unique_by(Reading::name)
            .collect()
    }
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
