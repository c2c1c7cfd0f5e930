//! The fixes of a file or a folder as a list, in which each can be taken or left.

use std::{ops::ControlFlow, path::PathBuf, sync::Arc};

use itertools::Itertools;

use super::list::List;
use crate::{
    analysis::{Analysis, lines::Locator},
    findings::{Certainty, Code, Edit, Finding, Quoting, Severity, Substitute},
    progress::Progress,
    rewrite::fix,
    scan::{self, Excerpt},
    settings::Settings,
    source::replace::Stamp,
    span::{Offset, Position, Span},
    typed::counted,
};

/// More than a row shows, and a whole number of any code unit.
const SAMPLE_LEN: usize = 256;

#[derive(Default)]
pub struct Worklist {
    pub files: Vec<ListedFile>,
    pub chores: Vec<Chore>,
    pub list: List,
}

pub struct ListedFile {
    pub path: PathBuf,
    /// The file as it was listed. It is written only if it is still so.
    pub stamp: Stamp,
    /// It is read with the same settings again, so that the same findings are found.
    pub settings: Arc<Settings>,
    pub quoting: Quoting,
    /// Why nothing can be written to it.
    pub obstacle: Option<String>,
    /// What it is, if `fix` leaves it alone in a folder: "test data".
    pub shield: Option<&'static str>,
}

/// One row.
#[derive(Clone)]
pub struct Chore {
    pub file: usize,
    pub remedy: Remedy,
    pub position: Position,
    pub outline: Outline,
    pub is_taken: bool,
}

#[derive(Clone)]
pub enum Remedy {
    /// Its fix, if it has one.
    Finding(Finding),
    /// The fixes of all the findings that have this one's code and come after it, which are too many to list.
    Rest(Finding),
    /// What `R` asked for.
    Own(Edit),
}

/// How a row shows its change.
#[derive(Clone)]
pub enum Outline {
    /// The place in its line, and the text that replaces it.
    Swap(Excerpt, String),
    /// What is done, and the first lines of the result.
    Words(String, String),
}

impl Chore {
    pub fn own(file: &Analysis, edit: Edit, new: String) -> Self {
        let position = Locator::new(file.bytes(), file.encoding).position(edit.span.start);
        let outline =
            Outline::Swap(Excerpt::new(file.source.bytes(), file.encoding, edit.span, file.encoding), new);
        Self { file: 0, remedy: Remedy::Own(edit), position, outline, is_taken: true }
    }

    pub fn finding(&self) -> Option<&Finding> {
        match &self.remedy {
            Remedy::Finding(finding) | Remedy::Rest(finding) => Some(finding),
            Remedy::Own(_) => None,
        }
    }

    pub fn span(&self) -> Span {
        match &self.remedy {
            Remedy::Finding(finding) | Remedy::Rest(finding) => finding.span,
            Remedy::Own(edit) => edit.span,
        }
    }

    /// `None` if there is no fix.
    pub fn certainty(&self) -> Option<Certainty> {
        match &self.remedy {
            Remedy::Finding(finding) => Some(finding.fix.as_ref()?.certainty),
            Remedy::Rest(last) => Some(last.fix.as_ref().map_or(Certainty::Guess, |fix| fix.certainty)),
            Remedy::Own(_) => Some(Certainty::Certain),
        }
    }

    /// What tells it from the other rows of its file, when the list is made again.
    pub fn identity(&self) -> (Option<Code>, Offset, bool) {
        (
            self.finding().map(|finding| finding.code),
            self.span().start,
            matches!(self.remedy, Remedy::Rest(_)),
        )
    }

    /// Whether the row stands for this finding. A stretch comes as one finding for each chunk.
    pub fn covers(&self, other: &Finding) -> bool {
        let start = other.span.start;
        match &self.remedy {
            Remedy::Finding(own) => {
                own.code == other.code
                    && (start == own.span.start || (own.stretch.is_some() && own.span.contains(start)))
            }
            Remedy::Rest(last) => {
                last.code == other.code && start > last.span.start && start >= last.span.end
            }
            Remedy::Own(_) => false,
        }
    }
}

impl Worklist {
    /// Adds a row for each error and warning of a file, with the certain fixes taken. This reads every byte.
    pub fn add_file(&mut self, file: &Analysis, mut listed: ListedFile, progress: &Progress) {
        listed.obstacle = fix::check_writable(file).err().map(|error| error.to_string());
        let (index, first) = (self.files.len(), self.chores.len());
        let mut locator = Locator::new(file.bytes(), file.encoding);
        for (finding, rest) in faults(file, progress) {
            let position = locator.position(finding.span.start);
            let mut add = |remedy, outline| {
                self.chores.push(Chore { file: index, remedy, position, outline, is_taken: false });
            };
            add(Remedy::Finding(finding.clone()), outline(file, &finding, listed.quoting));
            if rest > 0 {
                let words = format!(
                    "And {} after this, not listed",
                    counted(rest, &format!("more {} finding", finding.code))
                );
                add(Remedy::Rest(finding), Outline::Words(words, String::new()));
            }
        }
        for chore in &mut self.chores[first..] {
            let is_free = listed.obstacle.is_none() && listed.shield.is_none();
            chore.is_taken = is_free && chore.certainty() == Some(Certainty::Certain);
        }
        self.files.push(listed);
    }

    pub fn can_take(&self, chore: &Chore) -> bool {
        chore.certainty().is_some() && self.files[chore.file].obstacle.is_none()
    }

    /// Takes the rows that `is_meant` picks, or leaves them if they are all taken.
    pub fn toggle(&mut self, is_meant: impl Fn(usize, &Chore, &ListedFile) -> bool) {
        let meant = |&row: &usize| {
            self.can_take(&self.chores[row])
                && is_meant(row, &self.chores[row], &self.files[self.chores[row].file])
        };
        let rows: Vec<_> = (0..self.chores.len()).filter(meant).collect();
        let takes = rows.iter().any(|&row| !self.chores[row].is_taken);
        for row in rows {
            self.chores[row].is_taken = takes;
        }
    }

    pub fn taken(&self) -> impl Iterator<Item = &Chore> + Clone {
        self.chores.iter().filter(|chore| chore.is_taken)
    }

    /// The user's own replacements that wait to be written.
    pub fn own(&self) -> impl Iterator<Item = &Chore> + Clone {
        self.taken().filter(|chore| matches!(chore.remedy, Remedy::Own(_)))
    }
}

/// The first few of each code. The last of those comes with the number of later ones that have a fix.
fn faults(file: &Analysis, progress: &Progress) -> Vec<(Finding, usize)> {
    let file = file.with_settings(|settings| settings.codes.retain(|code| code.severity() > Severity::Note));
    let mut listed: Vec<(Finding, usize)> = Vec::new();
    let (mut counts, mut latest, mut stretch) = ([0; Code::COUNT], [0; Code::COUNT], None);
    let _ = scan::findings(&file, progress, |finding| {
        let code = finding.code as usize;
        if finding.stretch.is_some() && std::mem::replace(&mut stretch, finding.series) == finding.series {
            let (start, _) = &mut listed[latest[code]];
            start.span.end = if start.series == finding.series { finding.span.end } else { start.span.end };
        } else if counts[code] < file.settings.listed_per_code {
            (counts[code], latest[code]) = (counts[code] + 1, listed.len());
            listed.push((finding, 0));
        } else {
            listed[latest[code]].1 += usize::from(finding.fix.is_some());
        }
        ControlFlow::<()>::Continue(())
    });
    listed
}

fn outline(file: &Analysis, finding: &Finding, quoting: Quoting) -> Outline {
    let words = |words: &str| Outline::Words(words.trim_end_matches('.').to_owned(), String::new());
    let Some(fix) = &finding.fix else { return words(&finding.problem(quoting)) };
    let excerpt =
        Excerpt::of(file, finding).filter(|_| quoting == Quoting::Allowed && fix.edit.span == finding.span);
    match (&fix.edit.substitute, excerpt) {
        (&Substitute::Utf8From(encoding), _) => {
            let span = if finding.stretch.is_some() { finding.span } else { fix.edit.span };
            let old = span.of(file.bytes());
            let lines = 1 + encoding
                .count_line_ends(old, Span::first(old.len().saturating_sub(encoding.code_unit_len())));
            let sample = &old[encoding.bom_len(old)..old.len().min(SAMPLE_LEN)];
            let text = encoding.decode_lossy(if quoting == Quoting::Allowed { sample } else { &[] });
            let first_lines = text.lines().filter(|line| !line.trim().is_empty()).take(3).join("\n");
            Outline::Words(format!("{} of {encoding} to UTF-8", counted(lines, "line")), first_lines)
        }
        (Substitute::Bytes(new), Some(excerpt)) if !file.encoding.has_shifts() => {
            Outline::Swap(excerpt, file.encoding.decode_lossy(&new[..new.len().min(SAMPLE_LEN)]))
        }
        _ => words(&finding.remedy),
    }
}
