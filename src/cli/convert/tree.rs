//! `convert` for folders and several files: one table, and with `--write` the files in place.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anstyle::AnsiColor;
use itertools::Itertools;
use serde::Serialize;

use super::account::Account;
use crate::{
    analysis::Analysis,
    batch::{Batch, Converting, Prospect},
    cli::{
        options::Format,
        output::{self, json_line, rounded},
        status::Status,
    },
    codec::Encoding,
    detect::percent,
    parallel::{into_result, until_error},
    rewrite::{Refusal, Request},
    source::replace::{BATCH_LEN, Prepared, ReplaceError, commit_all},
    typed::{counted, grouped},
    unicode::{visible, visible_path},
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Disposal {
    Convert,
    Converted,
    Right,
    Unsure,
    Refused,
    LeftAlone,
    #[default]
    Skipped,
    Failed,
}

#[derive(Default, Serialize)]
struct Record {
    path: String,
    action: Disposal,
    from: Option<Encoding>,
    /// Other encodings that the file has stretches in.
    also: Vec<Encoding>,
    confidence: Option<f64>,
    reason: Option<String>,
    readings: Vec<ReadingRecord>,
    /// What else changes, such as a declaration.
    notes: Vec<String>,
    backup: Option<String>,
}

#[derive(Serialize)]
struct ReadingRecord {
    encoding: Encoding,
    confidence: f64,
    preview: Option<String>,
}

/// The rows, in the walk's order. One that is to be written waits until it has been.
struct TreeTable<'a, W> {
    batch: &'a Batch,
    format: Format,
    out: W,
    waiting: Vec<(PathBuf, Record, Option<Prepared>)>,
    drafts: usize,
    counts: [usize; 8],
    printed: io::Result<()>,
}

pub fn run(
    batch: &Batch,
    paths: &[PathBuf],
    request: &Request,
    writes: bool,
    format: Format,
) -> anyhow::Result<Status> {
    let out = output::stdout();
    let mut table =
        TreeTable { batch, format, out, waiting: Vec::new(), drafts: 0, counts: [0; 8], printed: Ok(()) };
    let stopped = output::with_file_count(
        || batch.count_files(paths),
        |progress, bar| {
            if writes {
                batch.learn_neighbours(paths);
            }
            let visit = |entry: &crate::batch::Entry| {
                batch.convert(entry, request, writes, |file, prospect| {
                    record(batch, &entry.path, file, prospect, request.to.encoding)
                })
            };
            into_result(batch.each(paths, progress, visit, |path, converting| {
                progress.advance(1);
                let Converting { account, draft } =
                    converting.unwrap_or_else(|error| Converting { account: failure(&error), draft: None });
                table.drafts += usize::from(draft.is_some());
                table.waiting.push((path, account, draft));
                let is_due =
                    table.drafts == 0 || table.drafts == BATCH_LEN || table.waiting.len() > 64 * BATCH_LEN;
                until_error(if is_due { table.flush(|print| bar.suspend(print)) } else { Ok(()) })
            }))
        },
    );
    stopped.and_then(|()| table.flush(|print| print()))?;
    table.finish(request.to.encoding, writes)
}

fn record(batch: &Batch, path: &Path, file: Option<&Analysis>, prospect: &Prospect, to: Encoding) -> Record {
    let detection = file.map(|file| &file.detection);
    let (from, confidence) = detection.and_then(|it| it.encoding.zip(Some(rounded(it.confidence)))).unzip();
    let known = Record { from, confidence, ..Record::default() };
    let quoting = || batch.quoting(path);
    let account = file.map(|file| Account { path, file, to, quoting: &quoting });
    match (prospect, account) {
        (Prospect::Right, _) => Record { action: Disposal::Right, ..known },
        (Prospect::LeftAlone(why), _) => {
            Record { action: Disposal::LeftAlone, reason: Some(why.clone()), ..known }
        }
        (Prospect::Refused(Refusal::Ambiguous(span)), Some(account)) => {
            let readings = account.readings(*span).into_iter().map(|(it, preview)| ReadingRecord {
                encoding: it.encoding,
                confidence: rounded(it.confidence),
                preview,
            });
            Record { action: Disposal::Unsure, readings: readings.collect(), ..known }
        }
        (Prospect::Refused(refusal), Some(account)) => {
            Record { action: Disposal::Refused, reason: Some(account.reason(refusal)), ..known }
        }
        (Prospect::Changes(conversion, converted), Some(account)) => {
            let also = converted
                .stretches
                .shares
                .iter()
                .map(|share| share.encoding)
                .filter(|&it| Some(it) != from)
                .collect();
            Record { action: Disposal::Convert, also, notes: account.notes(conversion, converted), ..known }
        }
        _ => known,
    }
}

fn failure(error: &ReplaceError) -> Record {
    let action = if error.is_refusal() { Disposal::Refused } else { Disposal::Failed };
    Record { action, reason: Some(error.to_string()), ..Record::default() }
}

impl<W: Write> TreeTable<'_, W> {
    /// Commits the waiting drafts, and prints the waiting rows inside `around`.
    fn flush(&mut self, around: impl FnOnce(&mut dyn FnMut())) -> Result<(), ReplaceError> {
        let (rows, drafts): (Vec<_>, Vec<_>) = self
            .waiting
            .drain(..)
            .map(|(path, record, draft)| ((path, record, draft.is_some()), draft))
            .unzip();
        let mut results =
            commit_all(drafts.into_iter().flatten().collect(), self.batch.backups())?.into_iter();
        self.drafts = 0;
        let mut text = Vec::new();
        for (path, mut record, has_draft) in rows {
            match has_draft.then(|| results.next()).flatten() {
                Some(Ok(backup)) => {
                    (record.action, record.backup) =
                        (Disposal::Converted, backup.map(|it| it.to_string_lossy().into()));
                }
                Some(Err(error)) => record = Record { from: record.from, ..failure(&error) },
                None => {}
            }
            self.counts[record.action as usize] += 1;
            match self.format {
                Format::Json => {
                    json_line(&mut text, &Record { path: path.to_string_lossy().into(), ..record })
                }
                Format::Text => row(&mut text, &path, &record),
            }?;
        }
        // A reader that has seen enough is no reason to leave a tree half converted.
        if !text.is_empty() && self.printed.is_ok() {
            around(&mut || self.printed = self.out.write_all(&text).and_then(|()| self.out.flush()));
        }
        Ok(())
    }

    fn finish(mut self, to: Encoding, writes: bool) -> anyhow::Result<Status> {
        let count = |action: Disposal| self.counts[action as usize];
        let mut summary = match count(Disposal::Convert) + count(Disposal::Converted) {
            0 => "Nothing to convert.".to_owned(),
            files if writes => format!("Converted {} to {to}.", counted(files, "file")),
            files => format!("Nothing was written; --write converts {} to {to}.", counted(files, "file")),
        };
        let rest = [
            (Disposal::Right, "already right"),
            (Disposal::Unsure, "unsure"),
            (Disposal::Refused, "refused"),
            (Disposal::LeftAlone, "left alone"),
            (Disposal::Skipped, "binary or special"),
            (Disposal::Failed, "failed"),
        ];
        let rest = rest
            .iter()
            .filter(|(action, _)| count(*action) > 0)
            .map(|(action, words)| format!("{} {words}", grouped(count(*action))))
            .join(", ");
        if !rest.is_empty() {
            summary = format!("{summary} {rest}.");
        }
        if count(Disposal::Unsure) > 0 {
            summary += "\nSettle an unsure file with `mojiscope convert --write -f ENC FILE`, or narrow the choice with --only or --lang.";
        }
        if let Some(folder) = self.batch.backups().and_then(|backups| backups.made()) {
            summary = format!(
                "{summary}\nThe old content is in {}; `mojiscope undo` puts it back.",
                visible_path(folder)
            );
        }
        let status = match (count(Disposal::Failed), count(Disposal::Unsure) + count(Disposal::Refused)) {
            (0, 0) => Status::Fine,
            (0, _) => Status::Found,
            _ => Status::Failed,
        };
        if self.format == Format::Text {
            self.printed = self.printed.and_then(|()| writeln!(self.out, "{summary}"));
        }
        status.unless_failed(self.printed.and_then(|()| self.out.flush()))
    }
}

/// A file that is right, or no text, is only counted.
fn row(out: &mut impl Write, path: &Path, record: &Record) -> io::Result<()> {
    const INDENT: &str = "            ";
    let (words, colour) = match record.action {
        Disposal::Right | Disposal::Skipped => return Ok(()),
        Disposal::Convert => ("convert", AnsiColor::Green),
        Disposal::Converted => ("converted", AnsiColor::Green),
        Disposal::Unsure => ("unsure", AnsiColor::Yellow),
        Disposal::Refused => ("refused", AnsiColor::Red),
        Disposal::Failed => ("failed", AnsiColor::Red),
        Disposal::LeftAlone => ("left alone", AnsiColor::Cyan),
    };
    let (style, from) = (colour.on_default().bold(), record.from.iter().chain(&record.also).join("+"));
    let from = if record.action == Disposal::Unsure { "?" } else { &from };
    let reason = record.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    writeln!(out, "{style}{words:<10}{style:#}  {from:<14}  {}{reason}", visible_path(path))?;
    for ReadingRecord { encoding, confidence, preview } in &record.readings {
        let preview = preview.as_deref().unwrap_or("(not shown)");
        writeln!(out, "{INDENT}{encoding:<14}  {:>4}  {}", percent(*confidence as f32), visible(preview))?;
    }
    record.notes.iter().try_for_each(|note| writeln!(out, "{INDENT}{note}"))
}
