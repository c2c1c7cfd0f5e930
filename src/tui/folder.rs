//! The findings of a whole tree, from which files are opened.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{
    Document,
    app::{Command, Context},
    inspector::{Inspector, Opening},
    job::Job,
    keymap::Action,
    list::List,
    panes,
};
use crate::{
    findings::{Code, Quoting, Severity},
    layout::{Line, Tone},
    scan::{
        Located, Wanted,
        search::Direction,
        tree::{self, Outcome, Visit},
        walk::Excludes,
    },
    source::replace::Stamp,
};

const MOST_ROWS: usize = 10_000;
const LISTED_PER_CODE: usize = 10;
/// How often the walk hands over what it has.
const BATCH_TIME: Duration = Duration::from_millis(50);
/// A small tree is walked before the first frame.
const PATIENCE: Duration = Duration::from_millis(3);

pub struct Folder {
    pub context: Context,
    pub root: PathBuf,
    pub tally: Tally,
    pub list: List,
    pub notice: Option<Line>,
    job: Option<Job<Tally>>,
    /// The state of the file that was last opened.
    opened: Option<Stamp>,
}

#[derive(Default)]
pub struct Tally {
    pub rows: Vec<Row>,
    pub checked: usize,
    /// Ignored files, which are searched only for BOM errors, and binary and special ones.
    pub skipped: usize,
    pub errors: usize,
    pub warnings: usize,
}

pub struct Row {
    pub path: PathBuf,
    pub is_ignored: bool,
    /// A finding, or why the file could not be read.
    pub content: Result<(Located, Quoting), String>,
}

impl Folder {
    pub fn new(root: PathBuf, context: Context) -> Self {
        let mut folder = Self {
            context,
            root,
            tally: Tally::default(),
            list: List::default(),
            notice: None,
            job: None,
            opened: None,
        };
        folder.walk();
        folder
    }

    fn walk(&mut self) {
        let codes = Code::all().filter(|code| code.severity() > Severity::Note).collect();
        let settings = tree::Settings {
            forced: None,
            hints: self.context.settings.hints.clone(),
            expect: None,
            wanted: Wanted { codes, most_per_code: LISTED_PER_CODE, overview: false },
            excludes: Excludes::default(),
            no_ignore: false,
        };
        let roots = [self.root.clone()];
        self.tally = Tally::default();
        self.job = Some(Job::spawn(&self.context.waker, move |progress, outbox| {
            let (mut batch, mut sent) = (Tally::default(), Instant::now());
            let _ = tree::check(&roots, &settings, progress, |visit| {
                batch.add(visit);
                if sent.elapsed() > BATCH_TIME {
                    outbox.send(std::mem::take(&mut batch));
                    sent = Instant::now();
                }
                ControlFlow::<()>::Continue(())
            });
            batch
        }));
        self.poll(Instant::now() + PATIENCE);
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn poll(&mut self, deadline: Instant) {
        for batch in Job::collect(&mut self.job, deadline) {
            self.tally.append(batch);
        }
        self.list.selected = self.list.selected.min(self.tally.rows.len().saturating_sub(1));
    }

    /// Walks again if the file was fixed or edited while it was open.
    pub fn return_from(&mut self, document: &Document) {
        if document.stamp() != self.opened {
            self.walk();
        }
    }

    /// Returns the inspector for a file, if the command opens one.
    pub fn obey(&mut self, command: Command) -> Option<Inspector> {
        self.notice = None;
        let command = match command {
            Command::Do(Action::Reload) => {
                self.walk();
                return None;
            }
            Command::Do(Action::Finding(direction)) => row_step(direction),
            other => other,
        };
        let height = panes::findings_height(self.context.screen);
        let wants_fix = matches!(command, Command::Do(Action::Fix));
        let is_chosen = wants_fix || panes::obey_list(&mut self.list, command, self.tally.rows.len(), height);
        let row = self.tally.rows.get(self.list.selected).filter(|_| is_chosen)?;
        let finding = row.content.as_ref().ok().map(|(located, _)| located.finding.clone());
        let document = Document::open(&row.path)
            .inspect_err(|error| {
                self.notice = Some(Line::new().text(format!("Cannot open it: {error}."), Tone::Warning));
            })
            .ok()?;
        self.opened = document.stamp();
        let opening = Opening { start: finding.map(|finding| finding.span.start), is_from_folder: true };
        let mut inspector = Inspector::new(document, opening, self.context.clone());
        if wants_fix {
            inspector.obey(command);
        }
        Some(inspector)
    }
}

fn row_step(direction: Direction) -> Command {
    Command::Do(Action::Move(super::keymap::Step::Row, direction))
}

impl Tally {
    fn add(&mut self, Visit { path, outcome }: Visit) {
        let (checked, is_ignored) = match outcome {
            Outcome::Checked(checked) => (Some(checked), false),
            Outcome::Ignored(checked) => (checked, true),
            Outcome::Skipped => (None, false),
            Outcome::Failed(error) => {
                return self.rows.push(Row { path, is_ignored: false, content: Err(error.to_string()) });
            }
        };
        let is_checked =
            !is_ignored && checked.as_ref().is_some_and(|checked| checked.report.encoding.is_some());
        *(if is_checked { &mut self.checked } else { &mut self.skipped }) += 1;
        let Some(checked) = checked else { return };
        self.errors += checked.report.total(Severity::Error);
        self.warnings += checked.report.total(Severity::Warning);
        let row = |located| Row { path: path.clone(), is_ignored, content: Ok((located, checked.quoting)) };
        self.rows.extend(checked.report.findings.iter().cloned().map(row));
    }

    fn append(&mut self, later: Self) {
        self.rows.extend(later.rows.into_iter().take(MOST_ROWS - self.rows.len()));
        self.checked += later.checked;
        self.skipped += later.skipped;
        self.errors += later.errors;
        self.warnings += later.warnings;
    }
}
