//! `F` and `R`: list the changes, and write those taken only on a yes.

use std::collections::HashMap;

use itertools::Itertools;

use super::worklist;
use crate::{
    findings::{Certainty, Edit, Finding, Quoting, Substitute},
    scan::search::code_points,
    tui::state::{Chore, Inspector, ListedFile, PromptKind, Remedy, TaskResult, Worklist},
    typed::{counted, parse_hex},
};

const ONLY_FILES: &str = "Only a file can be changed in place. W saves this input as one.";
const GROWING: &str = "The file is still growing. Stop what writes to it, then press r.";

/// Why the list is opened.
enum Occasion {
    Plain,
    Chosen(Finding),
    Replacing(Edit, String),
}

impl Inspector {
    /// If a finding was `chosen`, only its fix is taken.
    pub(super) fn list_fixes(&mut self, chosen: Option<Finding>) {
        self.open_worklist(chosen.map_or(Occasion::Plain, Occasion::Chosen));
    }

    fn open_worklist(&mut self, occasion: Occasion) {
        let (Some(path), Some(stamp)) = (self.document.path(), self.knowledge.stamp) else {
            return self.say(ONLY_FILES);
        };
        let listed = ListedFile {
            path: path.to_owned(),
            stamp,
            settings: self.context.options.settings.clone().into(),
            quoting: Quoting::Allowed,
            obstacle: None,
            shield: None,
        };
        let analysis = self.knowledge.analysis.clone();
        let choices: HashMap<_, _> =
            self.worklist.chores.iter().map(|chore| (chore.identity(), chore.is_taken)).collect();
        let (mut own, here) = (self.worklist.own().cloned().collect_vec(), self.finding_here().cloned());
        self.start_task("Listing the fixes", move |_, progress| {
            let (file, mut list) = (analysis.wait(), Worklist::default());
            list.add_file(file, listed, progress);
            if list.taken().next().is_none() {
                list.toggle(|_, chore, _| chore.certainty() == Some(Certainty::Guess));
            }
            if !choices.is_empty() || !matches!(occasion, Occasion::Plain) {
                let keeps = !matches!(occasion, Occasion::Chosen(_));
                for chore in &mut list.chores {
                    chore.is_taken = keeps && choices.get(&chore.identity()) == Some(&true);
                }
            }
            let mut selected =
                here.and_then(|here| list.chores.iter().find(|it| it.covers(&here))).map(Chore::identity);
            match occasion {
                Occasion::Plain => {}
                Occasion::Chosen(finding) => {
                    list.select_finding(0, &finding);
                    selected = Some((Some(finding.code), finding.span.start, false));
                }
                Occasion::Replacing(edit, text) => {
                    own.retain(|earlier| !earlier.span().overlaps(edit.span));
                    own.push(Chore::own(file, edit, text));
                    selected = own.last().map(Chore::identity);
                }
            }
            list.chores.extend(own);
            list.chores.sort_by_key(|chore| (matches!(chore.remedy, Remedy::Rest(_)), chore.span().start));
            list.list.selected =
                list.chores.iter().position(|chore| Some(chore.identity()) == selected).unwrap_or(0);
            if list.chores.is_empty() {
                return TaskResult::Missed(
                    "There are no errors or warnings to fix. R replaces what you select.".into(),
                );
            }
            TaskResult::Listed(list)
        });
    }

    pub(super) fn go_to_chore(&mut self, row: usize) {
        let chore = &self.worklist.chores[row];
        self.finish(
            chore.finding().cloned().map_or(TaskResult::Arrived(chore.span().start), TaskResult::Reached),
        );
    }

    pub(super) fn ask_replacement(&mut self) {
        if self.document.path().is_some() { self.ask(PromptKind::Replace) } else { self.say(ONLY_FILES) }
    }

    /// `0x` bytes replace exactly what is selected, and so does nothing. Text replaces whole characters.
    pub(super) fn replace(&mut self, input: &str) {
        if self.knowledge.len != self.bytes().len() {
            return self.warn(GROWING);
        }
        let (bytes, reading) = (self.bytes(), self.columns.focused());
        let encoding = reading.stretch_at(bytes, self.chosen().start).encoding;
        let text = code_points(input).unwrap_or_else(|| input.to_owned());
        let (span, new) = match input.strip_prefix("0x").map(parse_hex) {
            Some(Ok(new)) => (self.chosen(), new),
            Some(Err(reason)) => return self.warn(format!("After 0x, {reason}.")),
            None if encoding.has_shifts() => {
                return self.warn(format!(
                    "In {encoding} a byte's meaning depends on the shift before it: type 0x and bytes."
                ));
            }
            None if text.is_empty() => (self.chosen(), Vec::new()),
            None => match encoding.encode(&text) {
                Ok(new) => (self.whole_characters(self.chosen()), new),
                Err(_) => {
                    return self
                        .warn(format!("{encoding} cannot hold \"{text}\". W saves the file as UTF-8."));
                }
            },
        };
        self.anchor = None;
        let text = encoding.decode(&new).unwrap_or_else(|| new.escape_ascii().to_string());
        self.open_worklist(Occasion::Replacing(Edit { span, substitute: Substitute::Bytes(new) }, text));
    }

    /// Returns whether the list stays open.
    pub(super) fn write_fixes(&mut self) -> bool {
        let (taken, stamp) = (self.worklist.taken().cloned().collect_vec(), self.worklist.files[0].stamp);
        if let Some(obstacle) = &self.worklist.files[0].obstacle {
            self.warn(format!("This file cannot be written: {obstacle}."));
        } else if taken.is_empty() {
            self.warn("Nothing is taken. Space takes a fix, and a takes all.");
        } else if self.document.stamp() != Some(stamp) {
            self.warn(GROWING);
        } else {
            let (analysis, context) = (self.knowledge.analysis.clone(), self.context.clone());
            let path = self.worklist.files[0].path.clone();
            self.start_task("Writing", move |_, progress| {
                match worklist::write(analysis.wait(), stamp, &taken, &context.new_backups(), progress) {
                    Ok(picked) => {
                        context.note_backup(&path, picked.backup);
                        let next = match picked.overlapped {
                            0 => "The backup's path is printed when you quit.".into(),
                            count => format!("{count} more lay inside another: F lists what is left."),
                        };
                        TaskResult::Written(
                            format!("Wrote {}. {next}", counted(picked.written, "change")),
                            picked.overlapped == 0,
                        )
                    }
                    Err(error) => TaskResult::Missed(format!("The file was left as it is: {error}.")),
                }
            });
            self.task.is_write = true;
            return false;
        }
        true
    }
}
