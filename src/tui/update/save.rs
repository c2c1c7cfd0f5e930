//! `W`: save the file, pipe or selection in another encoding.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::copy::text_of;
use crate::{
    analysis::{Analysis, lines::Locator},
    codec::{Encoding, Requested},
    layout::{Reading, hex},
    progress::Progress,
    rewrite::{Cause, Conversion, Loss, Refusal, Request, Stop},
    settings::Settings,
    source::{
        Source,
        replace::{Draft, ReplaceError, Stamp},
    },
    span::{Offset, Span},
    tui::state::{Inspector, Overlay, Overwrite, PromptKind, TaskResult, Topic},
    unicode::visible_path,
};

/// A selection is copied into memory.
const LONGEST_SELECTION: usize = 8 << 20;

impl Inspector {
    pub(super) fn ask_where_to_save(&mut self) {
        if self.columns.focused().is_mended() {
            return self.say("F writes the mended text. To save in another encoding, Tab to its column.");
        }
        if self.document.is_filling() && self.anchor.is_none() {
            return self.say("The pipe is still filling. Wait for its end, or select a part with v.");
        }
        let to = Requested { encoding: Encoding::UTF_8, implies_bom: false };
        self.overlay = Some(Overlay::prompt(PromptKind::Save(to), self.offered_name(to)));
    }

    /// `menu.txt` gives `menu.utf8.txt` beside it, or `menu.utf8-2.txt` if that is taken. In a folder's file it
    /// offers the file itself, since a tree is converted in place.
    pub(super) fn offered_name(&self, to: Requested) -> String {
        let path =
            self.document.path().filter(|path| path.to_str().is_some()).unwrap_or(Path::new("saved.txt"));
        if self.is_from_folder && self.anchor.is_none() && Some(path) == self.document.path() {
            return path.display().to_string();
        }
        let part = if self.anchor.is_some() { "part." } else { "" };
        let tag = to.encoding.name().to_lowercase().replace(['-', '_'], "");
        let ending = path.extension().map(|ending| format!(".{}", ending.display())).unwrap_or_default();
        let numbers = std::iter::once(String::new()).chain((2..100).map(|number| format!("-{number}")));
        let mut names = numbers.map(|number| path.with_extension(format!("{part}{tag}{number}{ending}")));
        names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default().display().to_string()
    }

    pub(super) fn save_or_ask(&mut self, name: &str, to: Requested) {
        let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| name.into());
        match (Stamp::of(&path), Draft::check(&path)) {
            _ if name.is_empty() => self.say("Nothing was saved."),
            (Err(_), _) => self.save(path, to, None),
            (_, Err(error)) => self.warn(format!("{} was left as it is: {error}.", visible_path(&path))),
            (Ok(stamp), Ok(())) => {
                let len = path.metadata().map_or(0, |metadata| metadata.len() as usize);
                let is_own_file = self.document.path().is_some_and(|own| Stamp::of(own).ok() == Some(stamp));
                self.overlay = Some(Overlay::Sheet(
                    Topic::Overwrite(Overwrite { path, to, stamp, len, is_own_file }),
                    0,
                ));
            }
        }
    }

    /// `existing` is the state of the file that the user agreed to overwrite.
    pub(super) fn save(&mut self, path: PathBuf, to: Requested, existing: Option<Stamp>) {
        let (reading, selection) =
            (self.columns.focused().clone(), self.selection().map(|span| self.whole_characters(span)));
        if selection.is_some_and(|span| span.len() > LONGEST_SELECTION) {
            return self.warn(format!(
                "W takes at most {} MiB of selection. Without one it saves the whole file.",
                LONGEST_SELECTION >> 20
            ));
        }
        let is_own_file =
            existing.is_some() && self.document.path().is_some_and(|own| Stamp::of(own).ok() == existing);
        if is_own_file && self.document.stamp() != existing {
            return self.warn("The file has changed since it was read, and was left as it is.");
        }
        let (source, own_path) = (self.document.source.clone(), self.document.path().map(Path::to_owned));
        let (analysis, context) = (self.knowledge.analysis.clone(), self.context.clone());
        let is_analysed =
            self.knowledge.len == self.bytes().len() && reading.name() == self.knowledge.best.name();
        self.anchor = None;
        self.start_task("Saving", move |bytes, progress| {
            let settings = &context.options.settings;
            if let Some(fault) =
                selection.and_then(|span| reading.units_over(bytes, span).find(|unit| unit.fault().is_some()))
            {
                return TaskResult::Missed(format!(
                    "Not saved: the selection has invalid bytes at 0x{:X}.",
                    fault.span.start
                ));
            }
            let file = match selection {
                Some(span) => part(bytes, &reading, span, own_path.as_deref(), settings),
                // Where detection is unsure, the user has looked and decided.
                None if is_analysed && analysis.wait().is_text() && !analysis.wait().detection.ambiguous => {
                    analysis.wait().clone()
                }
                None => Analysis::new(
                    source,
                    own_path.as_deref(),
                    read_as(&reading, settings).into(),
                    &Progress::default(),
                ),
            };
            let (name, from) = (visible_path(&path), reading.name());
            let overwrites_input = is_own_file && selection.is_none();
            let request = Request { output: Some(path.clone()), overwrites_input, ..Request::to(to) };
            let saved = convert(&file, &path, &request, existing, progress).and_then(|draft| {
                let commit = |draft: Draft| draft.commit(Some(&context.new_backups())).map_err(failure);
                draft.map(commit).transpose()
            });
            match saved {
                Ok(None) => {
                    TaskResult::Saved(format!("{name} is {} already, and was not rewritten.", to.encoding))
                }
                Ok(Some(backup)) => {
                    let kept =
                        if backup.is_some() { " The backup's path is printed when you quit." } else { "" };
                    context.note_backup(&path, backup);
                    let message = format!("Saved {name}: {from} as {}.{kept}", to.encoding);
                    if is_own_file { TaskResult::Converted(message) } else { TaskResult::Saved(message) }
                }
                Err(Stop::Io(error)) => TaskResult::Missed(format!("Not saved: {name}: {error}.")),
                Err(Stop::Refused(refusal)) => TaskResult::Missed(format!(
                    "Not saved: {}.",
                    reason(&file, refusal, to.encoding, selection.is_none())
                )),
            }
        });
        self.task.is_write = true;
    }
}

fn read_as(reading: &Reading, settings: &Settings) -> Settings {
    let encoding = (!reading.is_mixed() && !reading.is_of_strings())
        .then_some(Requested { encoding: reading.encoding, implies_bom: false });
    Settings { encoding, ..settings.clone() }
}

/// The selected text as a file of its own.
fn part(bytes: &[u8], reading: &Reading, span: Span, path: Option<&Path>, settings: &Settings) -> Analysis {
    let stretch = reading.stretch_at(bytes, span.start);
    let stands_alone = span.end <= stretch.span.end && !stretch.encoding.has_shifts();
    // What starts inside a shift or crosses stretches can be decoded only by the reading.
    let (content, encoding) = if stands_alone {
        (span.of(bytes).to_vec(), stretch.encoding)
    } else {
        (text_of(reading.units_over(bytes, span)).into_bytes(), Encoding::UTF_8)
    };
    let settings = read_as(&encoding.into(), settings).into();
    Analysis::new(Source::from_bytes(content).into(), path, settings, &Progress::default())
}

fn failure(error: ReplaceError) -> Stop {
    Stop::Io(io::Error::other(error))
}

/// The result, ready to commit, unless it would replace the input with the same bytes.
fn convert(
    file: &Analysis,
    path: &Path,
    request: &Request,
    existing: Option<Stamp>,
    progress: &Progress,
) -> Result<Option<Draft>, Stop> {
    let origin = file.path.as_deref().and_then(|origin| origin.metadata().ok());
    let mut draft = Draft::begin_from(path, origin.as_ref()).map_err(failure)?;
    if Stamp::of(path).ok() != existing {
        return Err(failure(ReplaceError::Changed));
    }
    let converted = Conversion::plan(file, request)?.write(&mut draft, progress)?;
    file.verify().map_err(Stop::Io)?;
    Ok((!(request.overwrites_input && converted.is_unchanged)).then_some(draft))
}

/// In the terms of the keys, where `convert` speaks of its options.
fn reason(file: &Analysis, refusal: Refusal, to: Encoding, is_whole_file: bool) -> String {
    let position = |offset: Offset| Locator::new(file.bytes(), file.encoding).position(offset);
    let place = |offset| if is_whole_file { format!(" at {}", position(offset)) } else { String::new() };
    match refusal {
        Refusal::Reader { reason, .. } => format!("mojiscope convert refuses it, since {reason}"),
        Refusal::Binary => "it is binary data; v selects the text in it".into(),
        Refusal::Ambiguous(span) => {
            format!("the encoding{} is unsure; v selects it, and e picks one", place(span.start))
        }
        Refusal::Loss(Loss { span, cause: Cause::Unmappable(c), .. }) => {
            format!("{to} has no {c}{}", place(span.start))
        }
        Refusal::Loss(Loss { span, from, .. }) => {
            format!(
                "{}{} is not {from}; e picks another encoding",
                hex(span.of(file.bytes())),
                place(span.start)
            )
        }
    }
}
