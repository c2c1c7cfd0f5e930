//! What is known of the whole file. It starts as a glance, and a job fills it in.

use std::{
    ops::ControlFlow,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use itertools::Itertools;

use super::{context::Context, document::Document, sizes::Sizes};
use crate::{
    analysis::{Analysis, lines::LineIndex},
    codec::Encoding,
    detect::{self, Candidate, Detection, Hints},
    findings::{Code, Finding},
    layout::Reading,
    progress::Progress,
    scan::{self, Located, Report, search::Direction},
    settings::Settings,
    span::{Offset, Span},
    tui::job::{Job, Outbox},
};

const LISTED_PER_CODE: usize = 1000;
/// A reading less likely than this is shown as no real rival.
pub const LIKELY: f32 = 0.005;
const WHOLLY_GLANCED: usize = 16 << 10;
/// How far a key may look without a job.
pub const GLANCE: usize = 256 << 10;

pub struct Knowledge {
    /// Made without `-e`, so that the ranking can say that another encoding fits better.
    pub detection: Detection,
    forced: Option<Encoding>,
    pub best: Reading,
    pub report: Option<Report>,
    pub sizes: Option<Sizes>,
    lines: Option<Lines>,
    job: Option<Job<News>>,
    /// The length of the file that was surveyed. It may have grown since.
    pub len: usize,
    /// The job's progress when the pass for findings began.
    progress_base: Option<usize>,
}

struct Lines {
    index: Arc<LineIndex>,
    encoding: Encoding,
    len: usize,
}

enum News {
    Detected(Box<Detection>),
    Indexed(Option<Lines>, usize),
    Scanned(Box<Report>, Reading),
    Cancelled,
}

impl Knowledge {
    /// A small file is surveyed before this returns, so that the first frame has the verdict.
    pub fn start(document: &Document, context: &Context) -> Self {
        let hints = &context.options.hints;
        let detection = detect::glance(document.bytes(), &Hints { encoding: None, ..hints.clone() });
        let mut knowledge = Self {
            best: main_reading(&detection, hints.encoding),
            detection,
            forced: hints.encoding,
            report: None,
            sizes: None,
            lines: None,
            job: None,
            len: 0,
            progress_base: None,
        };
        knowledge.renew(document, context);
        // A large file is not polled at all: if its result came in time, the first cursor would depend on timing.
        if knowledge.len <= GLANCE {
            knowledge.poll(Instant::now() + Duration::from_millis(250));
        }
        knowledge
    }

    /// Surveys a file that has grown. What is known stays until it is replaced.
    pub fn renew(&mut self, document: &Document, context: &Context) {
        let (source, path) = (document.source.clone(), document.path().map(Path::to_owned));
        let hints = context.options.hints.clone();
        // A glance has read all of a small file, and the first frame is waiting.
        let glanced =
            (self.len == 0 && source.bytes().len() <= WHOLLY_GLANCED).then(|| self.detection.clone());
        (self.len, self.progress_base, self.sizes) = (source.bytes().len(), None, None);
        self.job = Some(Job::spawn(&context.waker, move |progress, outbox| {
            run(&analyse(source, path.as_deref(), hints), glanced, progress, outbox)
                .unwrap_or(News::Cancelled)
        }));
    }

    /// Returns whether the best reading was replaced.
    pub fn poll(&mut self, deadline: Instant) -> bool {
        let mut is_replaced = false;
        for news in Job::collect(&mut self.job, deadline) {
            let best = match news {
                News::Detected(detection) => {
                    self.detection = *detection;
                    Some(main_reading(&self.detection, self.forced)).filter(|_| !self.best.is_mixed())
                }
                News::Indexed(lines, done) => {
                    (self.lines, self.progress_base) = (lines, Some(done));
                    None
                }
                News::Scanned(report, best) => {
                    self.report = Some(*report);
                    Some(best)
                }
                News::Cancelled => None,
            };
            if let Some(best) = best.filter(|best| best.is_mixed() || best.name() != self.best.name()) {
                (self.best, self.sizes, is_replaced) = (best, None, true);
            }
        }
        is_replaced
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
        self.forced.or(self.detection.encoding).is_some()
    }

    /// The file's encoding as `-e` or detection names it.
    pub fn encoding(&self) -> Option<Encoding> {
        self.forced.or(self.detection.encoding)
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
        let mut candidates = self.detection.candidates.iter();
        if self.detection.encoding == Some(Encoding::US_ASCII) && encoding.is_ascii_compatible() {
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
        let candidates = &self.detection.candidates;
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

fn main_reading(detection: &Detection, forced: Option<Encoding>) -> Reading {
    forced.unwrap_or(detection.reading()).into()
}

pub fn analyse(source: Arc<crate::source::Source>, path: Option<&Path>, hints: Hints) -> Analysis {
    let settings = Settings {
        hints,
        codes: Code::all().collect(),
        listed_per_code: LISTED_PER_CODE,
        ..Settings::default()
    };
    Analysis::new(source, path, settings.into(), &Progress::default())
}

fn run(
    subject: &Analysis,
    glanced: Option<Detection>,
    progress: &Progress,
    outbox: &Outbox<News>,
) -> Option<News> {
    let (bytes, hints) = (subject.bytes(), &subject.hints);
    let go_on = || (!progress.is_cancelled()).then_some(());
    let detection = glanced
        .unwrap_or_else(|| detect::detect(bytes, &Hints { encoding: None, ..hints.clone() }, progress));
    go_on()?;
    outbox.send(News::Detected(Box::new(detection.clone())));

    // A disk image has no lines and no text to map, and reading it all would only churn the cache.
    let is_text = hints.encoding.or(detection.encoding).is_some();
    let encoding = main_reading(&detection, hints.encoding).encoding;
    let index = is_text.then(|| LineIndex::build(bytes, encoding, progress)).flatten();
    let lines = index.map(|index| Lines { index: Arc::new(index), encoding, len: bytes.len() });
    go_on()?;
    outbox.send(News::Indexed(lines, progress.done()));

    let report = scan::report_with_overview(subject, progress);
    let is_mixed = report.count(Code::MixedEncodings) > 0 && hints.encoding.is_none();
    let best =
        if is_mixed { Reading::by_stretch(bytes, &detection, hints, progress) } else { encoding.into() };
    Some(News::Scanned(Box::new(report), best))
}

/// The finding that `direction` meets first in `within`, listed or not.
pub fn nearest_finding(
    subject: &Analysis,
    within: Span,
    direction: Direction,
    progress: &Progress,
) -> Option<Finding> {
    let mut nearest = None;
    let _ = scan::findings(subject, progress, |finding| {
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
    Some(encoding_rs::Encoding::ascii_valid_up_to(window)).filter(|&at| at < window.len()).map(|at| from + at)
}
