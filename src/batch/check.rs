//! Checking one file of a batch.

use std::{
    fs::File,
    io::{self, Read},
    path::PathBuf,
    sync::Arc,
};

use super::{
    driver::Batch,
    walk::{Entry, Origin},
};
use crate::{
    analysis::Analysis,
    codec::Encoding,
    detect::Detection,
    findings::{self, Code, Examiner, Quoting},
    progress::Progress,
    scan::{self, Counter, Excerpt, Located, Report},
    settings::Settings,
    source::Source,
};

/// What an ignored file is searched for.
const BOM_ERRORS: [Code; 4] =
    [Code::BomBreaksShebang, Code::BomBreaksPhp, Code::BomBreaksReader, Code::Utf16BreaksReader];

/// How far a file was looked into.
pub enum Inspected {
    Wholly(Box<Checked>),
    /// An ignored file, with any BOM error that it has.
    Ignored(Option<Box<Checked>>),
    /// A link or a special file in a tree.
    Skipped,
}

pub struct Checked {
    pub is_text: bool,
    /// What the file was read with, and what it was found to be.
    pub settings: Arc<Settings>,
    pub detection: Arc<Detection>,
    pub report: Report,
    pub quoting: Quoting,
    /// One for each listed finding, where its line may and should be shown.
    pub excerpts: Vec<Option<Excerpt>>,
}

impl Batch {
    pub fn check(&self, entry: &Entry, progress: &Progress) -> io::Result<Inspected> {
        if entry.origin == Origin::Special {
            return Ok(Inspected::Skipped);
        }
        if entry.origin == Origin::Ignored && !self.settings.no_ignore {
            return self.bom_errors(entry).map(Inspected::Ignored);
        }
        self.read(entry, |file| {
            let report = if entry.origin == Origin::Named && !file.is_text() {
                report_of(
                    file,
                    Examiner::new(file).whole_file().iter().cloned().chain(findings::not_text(file)),
                )
            } else {
                scan::report(file, progress)
            };
            let quoting =
                if report.findings.is_empty() { Quoting::Withheld } else { self.quoting(&entry.path) };
            Inspected::Wholly(checked(file, report, quoting))
        })
    }

    /// What is wrong with the names that the walks so far have met, by path.
    pub fn check_names(&self) -> impl Iterator<Item = (PathBuf, Box<Checked>)> {
        self.name_findings().into_iter().filter_map(|(path, found)| {
            // A name has no place in a file, so its findings stand at the start of an empty one.
            let empty = Analysis::new(
                Source::from_bytes(Vec::new()).into(),
                None,
                self.name_settings(&path).into(),
                &Progress::default(),
            );
            let report =
                Some(report_of(&empty, found.into_iter())).filter(|report| !report.findings.is_empty())?;
            let checked = checked(&empty, report, self.quoting(&path));
            Some((path, checked))
        })
    }

    /// An ignored file that cannot be read is no concern of the check.
    fn bom_errors(&self, entry: &Entry) -> io::Result<Option<Box<Checked>>> {
        let mut head = [0; 4];
        let len = File::open(&entry.path).and_then(|mut file| file.read(&mut head)).unwrap_or(0);
        if Encoding::for_bom(&head[..len]).is_none() {
            return Ok(None);
        }
        self.read(entry, |file| {
            let file = file.with_settings(|settings| settings.codes.retain(|code| BOM_ERRORS.contains(code)));
            let report = report_of(&file, Examiner::new(&file).whole_file().iter().cloned());
            (!report.findings.is_empty()).then(|| checked(&file, report, Quoting::Withheld))
        })
    }
}

fn report_of(file: &Analysis, found: impl Iterator<Item = findings::Finding>) -> Report {
    let mut counter = Counter::new(file);
    found
        .filter(|finding| file.settings.codes.contains(&finding.code))
        .for_each(|finding| _ = counter.add(finding));
    counter.finish()
}

fn checked(file: &Analysis, report: Report, quoting: Quoting) -> Box<Checked> {
    let excerpt = |Located { finding, .. }: &Located| {
        Excerpt::of(file, finding).filter(|_| quoting == Quoting::Allowed)
    };
    let excerpts = report.findings.iter().map(excerpt).collect();
    Box::new(Checked {
        is_text: file.is_text(),
        settings: file.settings.clone(),
        detection: file.detection.clone(),
        report,
        quoting,
        excerpts,
    })
}
