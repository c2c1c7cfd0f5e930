//! `F` in a folder: one work list for all its files.

use std::{io, path::Path};

use crossterm::event::Event;
use itertools::Itertools;

use super::worklist;
use crate::{
    analysis::Analysis,
    layout::{Line, Tone},
    progress::Progress,
    readers,
    settings::Settings,
    source::{
        Source,
        replace::{Backups, Stamp},
    },
    tui::{
        keymap,
        state::{Folder, FolderRow, ListedFile, TaskResult, Worklist},
    },
    typed::counted,
    unicode::visible_path,
};

/// Later findings of a code in a file share one row.
const LISTED_PER_CODE: usize = 20;

impl Folder {
    /// The certain fixes are taken, or if there are none the selected finding's.
    pub(super) fn list_fixes(&mut self) {
        if self.job.is_some() {
            return self
                .tell("The scan is still running. F lists the fixes once it has ended.", Tone::Strong);
        }
        let in_files = self.walked.rows.iter().filter(|row| !row.is_about_name());
        let has_names = self.walked.rows.iter().any(FolderRow::is_about_name);
        let found = in_files.filter_map(|row| Some((row, row.content.as_ref().ok()?.1)));
        let files = found.dedup_by(|a, b| a.0.path == b.0.path).map(|(row, quoting)| {
            let shields = [
                (row.is_ignored, "ignored"),
                (readers::is_test_data(row.path.strip_prefix(&self.root).unwrap_or(&row.path)), "test data"),
                (Backups::holds(&row.path), "a backup"),
            ];
            (
                row.path.clone(),
                row.settings.clone().unwrap_or_default(),
                quoting,
                shields.into_iter().find_map(|(is_so, what)| is_so.then_some(what)),
            )
        });
        let files = files.collect_vec();
        let selected = self.walked.rows.get(self.list.selected);
        let selected =
            selected.and_then(|row| Some((row.path.clone(), row.content.as_ref().ok()?.0.finding.clone())));
        self.task.start("Listing the fixes", &self.context.waker, move |progress| {
            let mut list = Worklist::default();
            for (path, settings, quoting, shield) in
                files.into_iter().take_while(|_| !progress.is_cancelled())
            {
                match Stamp::of(&path).and_then(|stamp| Ok((stamp, analyse(&path, &settings)?))) {
                    Ok((stamp, file)) => list.add_file(
                        &file,
                        ListedFile { path, stamp, settings, quoting, obstacle: None, shield },
                        progress,
                    ),
                    Err(error) => {
                        return TaskResult::Missed(format!(
                            "{}: {error}. r scans again.",
                            visible_path(&path)
                        ));
                    }
                }
            }
            if let Some((path, finding)) = selected
                && let Some(file) = list.files.iter().position(|file| file.path == path)
            {
                list.select_finding(file, &finding);
            }
            if list.chores.is_empty() {
                let names = if has_names { " in the files. `mojiscope fix --names` mends names" } else { "" };
                TaskResult::Missed(format!("There is nothing to fix{names}."))
            } else {
                TaskResult::Listed(list)
            }
        });
        self.collect_task();
    }

    /// Returns whether the event was taken.
    pub(super) fn take_typing(&mut self, event: &Event) -> bool {
        let (Some(worklist), Some(key)) = (&mut self.worklist, keymap::typed(event)) else { return false };
        self.notice = None;
        match key {
            'y' if worklist.taken().next().is_none() => {
                self.tell("Nothing is taken. Space takes a fix, and a takes all.", Tone::Warning);
            }
            'y' => self.write_fixes(),
            'n' => self.worklist = None,
            _ => return worklist.take_key(key),
        }
        true
    }

    /// One file that cannot be written stops none of the others.
    fn write_fixes(&mut self) {
        let (Some(list), context) = (self.worklist.take(), self.context.clone()) else { return };
        self.task.start("Writing", &self.context.waker, move |progress| {
            let (backups, mut failures) = (context.new_backups(), Vec::new());
            let (mut files, mut written, mut overlapped) = (0, 0, 0);
            for (index, taken) in &list.taken().cloned().chunk_by(|chore| chore.file) {
                let ListedFile { path, stamp, settings, .. } = &list.files[index];
                let file = analyse(path, settings).map_err(Into::into);
                match file
                    .and_then(|file| worklist::write(&file, *stamp, &taken.collect_vec(), &backups, progress))
                {
                    Ok(picked) => {
                        context.note_backup(path, picked.backup);
                        (files, written, overlapped) =
                            (files + 1, written + picked.written, overlapped + picked.overlapped);
                    }
                    Err(error) => failures.push(format!("{}: {error}", visible_path(path))),
                }
            }
            let next = match failures.first() {
                Some(first) => format!("{} left as found. {first}.", counted(failures.len(), "file")),
                None if overlapped > 0 => {
                    format!("{overlapped} more lay inside another: F lists what is left.")
                }
                None => "Backup paths are printed when you quit.".into(),
            };
            let done = format!("Wrote {} to {}. {next}", counted(written, "change"), counted(files, "file"));
            TaskResult::Written(done, failures.is_empty() && overlapped == 0)
        });
        self.task.is_write = true;
    }

    pub(super) fn collect_task(&mut self) {
        match self.task.collect() {
            Some(TaskResult::Listed(worklist)) => self.worklist = Some(worklist),
            Some(TaskResult::Written(message, is_whole)) => {
                self.walk();
                self.tell(&message, if is_whole { Tone::Strong } else { Tone::Warning });
            }
            Some(TaskResult::Missed(message)) => self.tell(&message, Tone::Warning),
            _ => {}
        }
    }

    fn tell(&mut self, message: &str, tone: Tone) {
        self.notice = Some(Line::new().text(message, tone));
    }
}

fn analyse(path: &Path, settings: &Settings) -> io::Result<Analysis> {
    let settings = Settings { listed_per_code: LISTED_PER_CODE, ..settings.clone() };
    Ok(Analysis::new(Source::open(path)?.into(), Some(path), settings.into(), &Progress::default()))
}
