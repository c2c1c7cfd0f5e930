//! One finding with all that any format prints of it.

use std::path::Path;

use crate::{
    batch::Checked,
    findings::{Code, Finding, Quoting},
    scan::Excerpt,
    span::Position,
    typed::{counted, grouped},
};

pub struct Listed<'a> {
    pub path: &'a Path,
    pub finding: &'a Finding,
    pub position: Position,
    pub excerpt: Option<&'a Excerpt>,
    pub quoting: Quoting,
    /// It is in an ignored file, so it does not fail the check.
    pub is_ignored: bool,
    /// How many findings of its code the file has.
    pub total: usize,
    /// How many of those come after it and are not listed. Only the last listed one has any.
    pub unlisted: usize,
}

impl<'a> Listed<'a> {
    pub fn all(path: &'a Path, checked: &'a Checked, is_ignored: bool) -> impl Iterator<Item = Self> {
        let mut last_of_code = [(0, 0); Code::COUNT];
        for (index, located) in checked.report.findings.iter().enumerate() {
            let (last, listed) = &mut last_of_code[located.finding.code as usize];
            (*last, *listed) = (index, *listed + 1);
        }
        checked.report.findings.iter().zip(&checked.excerpts).enumerate().map(
            move |(index, (located, excerpt))| {
                let total = checked.report.count(located.finding.code);
                let (last, listed) = last_of_code[located.finding.code as usize];
                Self {
                    path,
                    finding: &located.finding,
                    position: located.position,
                    excerpt: excerpt.as_ref(),
                    quoting: checked.quoting,
                    is_ignored,
                    total,
                    unlisted: if index == last { total - listed } else { 0 },
                }
            },
        )
    }

    /// What a reader should know besides the finding itself.
    pub fn aside(&self) -> Option<String> {
        match self.unlisted {
            _ if self.is_ignored => Some("The file is ignored, so this does not fail the check.".into()),
            0 => None,
            more => Some(format!(
                "The file has {} like this, {} in all.",
                counted(more, "more finding"),
                grouped(self.total)
            )),
        }
    }

    /// The whole message on one line.
    pub fn line(&self) -> String {
        self.aside().iter().fold(self.finding.message(self.quoting), |message, aside| message + " " + aside)
    }
}
