//! Reports for all the files under some paths, made in parallel and delivered in the walk's order.

use std::{
    fs::File,
    io::{self, Read},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use super::{
    Excerpt, Privacy, Report, Wanted, chunks, report,
    report::report_of,
    walk::{Entry, Excludes, Origin, walk},
};
use crate::{
    codec::{Encoding, Requested},
    detect::{self, Hints},
    findings::{Code, Examiner, Quoting, Severity, Subject},
    progress::Progress,
    source::Source,
    span::Offset,
};

/// What an ignored file is searched for.
const BOM_ERRORS: [Code; 4] =
    [Code::BomBreaksShebang, Code::BomBreaksPhp, Code::BomBreaksReader, Code::Utf16BreaksReader];

pub struct Settings {
    pub hints: Hints,
    /// Overrides the encoding in `hints`, with each file's own byte order where the name leaves it open.
    pub forced: Option<Requested>,
    pub expect: Option<Encoding>,
    pub wanted: Wanted,
    pub excludes: Excludes,
    /// Whether ignored files get every rule, like any other.
    pub no_ignore: bool,
}

#[derive(Debug)]
pub struct Visit {
    pub path: PathBuf,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub enum Outcome {
    Checked(Box<Checked>),
    /// An ignored file, with any BOM error that it has.
    Ignored(Option<Box<Checked>>),
    /// A link or a special file in a tree.
    Skipped,
    Failed(io::Error),
}

#[derive(Debug)]
pub struct Checked {
    pub report: Report,
    pub quoting: Quoting,
    /// One for each listed finding, where its line may and should be shown.
    pub excerpts: Vec<Option<Excerpt>>,
}

/// Checks every file under `paths`. `-` is standard input.
pub fn check<B>(
    paths: &[PathBuf],
    settings: &Settings,
    progress: &Progress,
    sink: impl FnMut(Visit) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let checker = Checker { settings, progress, privacy: Privacy::default() };
    let entries = walk(paths, &settings.excludes).take_while(|_| !progress.is_cancelled());
    chunks::map_batches_in_order(entries, |entry| checker.visit(entry), sink)
}

struct Checker<'a> {
    settings: &'a Settings,
    progress: &'a Progress,
    privacy: Privacy,
}

impl Checker<'_> {
    fn visit(&self, Entry { path, origin }: Entry) -> Visit {
        let outcome = match origin {
            Origin::Special => Ok(Outcome::Skipped),
            Origin::Unreadable(error) => Err(error),
            Origin::Ignored if !self.settings.no_ignore => self.bom_errors(&path).map(Outcome::Ignored),
            Origin::Ignored | Origin::Found => self.every_rule(&path, false).map(Outcome::Checked),
            Origin::Named => self.every_rule(&path, true).map(Outcome::Checked),
        };
        Visit { path, outcome: outcome.unwrap_or_else(Outcome::Failed) }
    }

    fn every_rule(&self, path: &Path, is_named: bool) -> io::Result<Box<Checked>> {
        let Settings { hints, forced, expect, wanted, .. } = self.settings;
        let source = if is_named && path.as_os_str() == "-" { Source::stdin() } else { Source::open(path) }?;
        let bytes = source.bytes();
        let hints = &Hints {
            encoding: forced.map(|forced| forced.for_reading(bytes)).or(hints.encoding),
            ..hints.clone()
        };
        let notes = wanted.codes.iter().any(|code| code.severity() == Severity::Note);
        let subject = Subject {
            expect: *expect,
            notes,
            must_be_text: is_named,
            ..Subject::new(bytes, Some(path), hints)
        };
        let report = report(&subject, wanted, self.progress);
        let quoting = if report.findings.is_empty() { Quoting::Withheld } else { self.privacy.quoting(path) };
        let excerpts = report.findings.iter().map(|located| {
            let (finding, main) = (&located.finding, report.encoding?);
            // The first line of a file with a BOM is often a setting, and quoting it would show nothing new.
            let is_shown = quoting == Quoting::Allowed
                && finding.span.end > Offset(main.bom_len(bytes))
                && !finding.span.is_empty();
            let is_about_bom = BOM_ERRORS.contains(&finding.code) || finding.code == Code::Bom;
            (is_shown && !is_about_bom)
                .then(|| Excerpt::new(bytes, main, finding.span, finding.foreign.unwrap_or(main)))
        });
        let excerpts = excerpts.collect();
        source.verify()?;
        Ok(Box::new(Checked { report, quoting, excerpts }))
    }

    /// An ignored file that cannot be read is no concern of the check.
    fn bom_errors(&self, path: &Path) -> io::Result<Option<Box<Checked>>> {
        let mut head = [0; 4];
        let len = File::open(path).and_then(|mut file| file.read(&mut head)).unwrap_or(0);
        let Some(encoding) = Encoding::for_bom(&head[..len]) else { return Ok(None) };
        let source = Source::open(path)?;
        let hints = Hints { encoding: Some(encoding), ..Hints::default() };
        let subject = Subject { notes: false, ..Subject::new(source.bytes(), Some(path), &hints) };
        let detection = detect::identify(subject.bytes, &hints, &Progress::default());
        let examiner = Examiner::new(subject, &detection);
        let errors = examiner.whole_file().iter().filter(|finding| BOM_ERRORS.contains(&finding.code));
        let report = report_of(&subject, &detection, &self.settings.wanted, errors.cloned());
        let excerpts = vec![None; report.findings.len()];
        Ok((!excerpts.is_empty()).then(|| Box::new(Checked { report, quoting: Quoting::Withheld, excerpts })))
    }
}
