//! Walking a tree, and opening its files.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    batch::{Batch, Checked, Inspected},
    findings::Severity,
    layout::{Line, Tone},
    settings::Settings,
    span::Offset,
    tui::{
        job::Job,
        keymap::{Action, Intent, Motion},
        state::{Context, Document, Folder, FolderFile, FolderRow, Inspector, List, Task, Walked},
    },
};

const MOST_ROWS: usize = 10_000;
const LISTED_PER_CODE: usize = 10;
/// How often the walk hands over what it has.
const BATCH_TIME: Duration = Duration::from_millis(50);
/// A small tree is walked before the first frame.
const PATIENCE: Duration = Duration::from_millis(3);

impl Folder {
    pub fn open(root: PathBuf, context: Context) -> Self {
        let mut folder = Self {
            context,
            root,
            walked: Walked::default(),
            list: List::default(),
            file_list: None,
            worklist: None,
            task: Task::default(),
            notice: None,
            job: None,
            opened: None,
        };
        folder.walk();
        folder
    }

    pub(super) fn walk(&mut self) {
        let settings = Settings { listed_per_code: LISTED_PER_CODE, ..self.context.options.settings.clone() };
        let files = Batch::new(settings).expect("there are no patterns to be wrong");
        let roots = [self.root.clone()];
        (self.walked, self.worklist) = (Walked::default(), None);
        self.job = Some(Job::spawn(&self.context.waker, move |progress, outbox| {
            let (mut batch, mut sent) = (Walked::default(), Instant::now());
            let _ = files.each(
                &roots,
                progress,
                |entry| files.check(entry, progress),
                |path, inspected| {
                    batch.add(path, inspected);
                    if sent.elapsed() > BATCH_TIME {
                        outbox.send(std::mem::take(&mut batch));
                        sent = Instant::now();
                    }
                    ControlFlow::<()>::Continue(())
                },
            );
            for (path, checked) in files.check_names().take_while(|_| !progress.is_cancelled()) {
                batch.add_findings(&path, &checked, false);
            }
            batch
        }));
        self.poll(Instant::now() + PATIENCE);
    }

    pub fn poll(&mut self, deadline: Instant) {
        for batch in Job::collect(&mut self.job, deadline) {
            self.walked.append(batch);
        }
        self.list.selected = self.list.selected.min(self.walked.rows.len().saturating_sub(1));
        if let Some(list) = self.file_list.as_mut().filter(|_| self.job.is_none()) {
            list.selected = list.selected.min(self.walked.files.len().saturating_sub(1));
        }
        self.collect_task();
    }

    /// Walks again if the file was fixed or edited while it was open.
    pub fn return_from(&mut self, document: &Document) {
        if document.stamp() != self.opened {
            self.walk();
        }
    }

    /// Returns the inspector for a file, if the intent opens one.
    pub fn handle(&mut self, intent: Intent) -> Option<Inspector> {
        self.notice = None;
        let intent = match intent {
            Intent::Do(Action::Finding(direction)) => Intent::Do(Action::Move(Motion::Row, direction)),
            other => other,
        };
        let screen = self.context.screen;
        match (intent, &mut self.worklist) {
            _ if self.task.is_writing() => {}
            (Intent::Do(Action::Reload), _) => self.walk(),
            (Intent::Do(Action::PickEncoding), None) => {
                self.file_list = self.file_list.xor(Some(List::default()));
            }
            (Intent::Do(Action::Close), None) if !self.task.is_running() => self.file_list = None,
            (Intent::Do(Action::Close), _) | (Intent::Do(Action::Fix), Some(_)) => {
                (self.worklist, self.task) = (None, Task::default());
            }
            (Intent::Do(Action::Fix), None) => self.list_fixes(),
            (_, Some(worklist)) => {
                let row = worklist.handle(intent, screen)?;
                let chore = &worklist.chores[row];
                let (file, start) = (&worklist.files[chore.file], chore.span().start);
                let (path, settings) = (file.path.clone(), file.settings.clone());
                return self.inspect(&path, Some(start), Some(settings));
            }
            (_, None) if let Some(list) = &mut self.file_list => {
                let is_chosen = list.handle(intent, self.walked.files.len(), screen.page_height());
                let file = self.walked.files.get(list.selected).filter(|_| is_chosen)?;
                let is_unsure = !file.rivals.is_empty();
                let mut inspector = self.inspect(&file.path.clone(), None, Some(file.settings.clone()))?;
                if is_unsure {
                    inspector.handle(Intent::Do(Action::Compare));
                    inspector.handle(Intent::Do(Action::TextView));
                }
                return Some(inspector);
            }
            (_, None) => {
                let is_chosen = self.list.handle(intent, self.walked.rows.len(), screen.findings_height());
                let row = self.walked.rows.get(self.list.selected).filter(|_| is_chosen)?;
                if row.is_about_name() {
                    return self.inspect(&row.path.clone(), None, None);
                }
                let start = row.content.as_ref().ok().map(|(located, _)| located.finding.span.start);
                return self.inspect(&row.path.clone(), start, row.settings.clone());
            }
        }
        None
    }

    fn inspect(
        &mut self,
        path: &Path,
        start: Option<Offset>,
        settings: Option<Arc<Settings>>,
    ) -> Option<Inspector> {
        let document = Document::open(path)
            .inspect_err(|error| {
                self.notice = Some(Line::new().text(format!("Cannot open it: {error}."), Tone::Warning));
            })
            .ok()?;
        self.opened = document.stamp();
        let mut context = self.context.clone();
        if let Some(settings) = settings {
            context.options.settings = Arc::unwrap_or_clone(settings);
        }
        let mut inspector = Inspector::open(document, start, context);
        inspector.is_from_folder = true;
        inspector.finish_opening(true);
        Some(inspector)
    }
}

impl Walked {
    fn add(&mut self, path: PathBuf, inspected: std::io::Result<Inspected>) {
        let (checked, is_ignored) = match inspected {
            Ok(Inspected::Wholly(checked)) => (Some(checked), false),
            Ok(Inspected::Ignored(checked)) => (checked, true),
            Ok(Inspected::Skipped) => (None, false),
            Err(error) => {
                return self.rows.push(FolderRow {
                    path,
                    is_ignored: false,
                    settings: None,
                    content: Err(error.to_string()),
                });
            }
        };
        let is_checked = !is_ignored && checked.as_ref().is_some_and(|checked| checked.is_text);
        *(if is_checked { &mut self.checked } else { &mut self.skipped }) += 1;
        let Some(checked) = checked else { return };
        self.add_findings(&path, &checked, is_ignored);
        if let Some(encoding) = checked.detection.encoding.filter(|_| is_checked) {
            let rivals =
                checked.detection.candidates.iter().take(if checked.detection.ambiguous { 2 } else { 0 });
            let rivals: Vec<_> = rivals.map(|rival| (rival.encoding, rival.confidence)).collect();
            *(if rivals.is_empty() {
                self.encodings.entry(encoding).or_default()
            } else {
                &mut self.unsure
            }) += 1;
            self.files.push(FolderFile { path, settings: checked.settings.clone(), encoding, rivals });
        }
    }

    fn add_findings(&mut self, path: &Path, checked: &Checked, is_ignored: bool) {
        self.errors += checked.report.total(Severity::Error);
        self.warnings += checked.report.total(Severity::Warning);
        let row = |located| FolderRow {
            path: path.to_owned(),
            is_ignored,
            settings: Some(checked.settings.clone()),
            content: Ok((located, checked.quoting)),
        };
        self.rows.extend(checked.report.findings.iter().cloned().map(row));
    }

    fn append(&mut self, later: Self) {
        self.rows.extend(later.rows.into_iter().take(MOST_ROWS - self.rows.len()));
        self.files.extend(later.files);
        self.files.sort_by_key(|file| (file.rivals.is_empty(), file.is_utf8()));
        self.files.truncate(MOST_ROWS);
        for (encoding, count) in later.encodings {
            *self.encodings.entry(encoding).or_default() += count;
        }
        self.unsure += later.unsure;
        self.checked += later.checked;
        self.skipped += later.skipped;
        self.errors += later.errors;
        self.warnings += later.warnings;
    }
}
