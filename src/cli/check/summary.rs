//! The last line of a check: what was found, and what was not looked at.

use std::io::{self, Write};

use crate::{
    batch::{Checked, Inspected},
    cli::status::Status,
    findings::Severity,
    typed::{counted, counted_list},
};

#[derive(Default)]
pub struct Summary {
    checked: usize,
    with_findings: usize,
    errors: usize,
    warnings: usize,
    notes: usize,
    names: usize,
    binary: usize,
    special: usize,
    ignored: usize,
    ignored_with_errors: usize,
    failed: usize,
}

impl Summary {
    /// `None` is a file that could not be read.
    pub fn add(&mut self, inspected: Option<&Inspected>) {
        match inspected {
            Some(Inspected::Wholly(checked)) if checked.report.findings.is_empty() => {
                *(if checked.is_text { &mut self.checked } else { &mut self.binary }) += 1;
            }
            Some(Inspected::Wholly(checked)) => {
                self.checked += 1;
                self.with_findings += 1;
                self.errors += checked.report.total(Severity::Error);
                self.warnings += checked.report.total(Severity::Warning);
                self.notes += checked.report.total(Severity::Note);
            }
            Some(Inspected::Ignored(found)) => {
                self.ignored += 1;
                self.ignored_with_errors += usize::from(found.is_some());
            }
            Some(Inspected::Skipped) => self.special += 1,
            None => self.failed += 1,
        }
    }

    pub fn add_names(&mut self, checked: &Checked) {
        self.names += checked.report.total(Severity::Warning);
    }

    pub fn status(&self) -> Status {
        match (self.failed, self.errors + self.warnings + self.names) {
            (0, 0) => Status::Fine,
            (0, _) => Status::Found,
            _ => Status::Failed,
        }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let files = counted(self.checked, "file");
        match counted_list(&[(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")]) {
            found if found.is_empty() && self.names > 0 => write!(out, "No faults inside {files}.")?,
            found if found.is_empty() => write!(out, "No faults in {files}.")?,
            found if self.checked == 1 => write!(out, "{found} in {files}.")?,
            found => write!(out, "{found} in {} of {files}.", self.with_findings)?,
        }
        if self.names > 0 {
            write!(out, " {} about names.", counted(self.names, "warning"))?;
        }
        let skipped = counted_list(&[(self.binary, "binary file"), (self.special, "link or special file")]);
        if !skipped.is_empty() {
            write!(out, " Skipped {}.", skipped.replace("link or special files", "links or special files"))?;
        }
        if self.ignored > 0 {
            let found = Some(self.ignored_with_errors)
                .filter(|&count| count > 0)
                .map_or("none".into(), |count| count.to_string());
            write!(
                out,
                " Searched {} only for BOM errors: {found} found.",
                counted(self.ignored, "ignored file")
            )?;
        }
        if self.failed > 0 {
            write!(out, " Could not read {}.", counted(self.failed, "path"))?;
        }
        writeln!(out)
    }
}
