//! `mojiscope undo`.

use std::{
    io::{self, Write},
    time::{Duration, SystemTime},
};

use indicatif::HumanDuration;

use super::{output, status::Status};
use crate::{
    source::replace::undo::{self, Reversal, UndoError, WritingRun},
    typed::counted,
    unicode::{visible, visible_path},
};

#[derive(clap::Args)]
pub struct Args {
    /// Put the files back; without this, nothing is written
    #[arg(short, long)]
    write: bool,

    /// List the runs that can be undone, the latest first
    #[arg(long, conflicts_with = "write")]
    list: bool,

    /// Count the run as undone even if some files are refused, so that the next undo goes further back
    #[arg(long, requires = "write")]
    skip_refused: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (runs, mut out) = (undo::runs()?, output::stdout());
    let Some(last) = runs.first() else {
        writeln!(out, "Nothing to undo.")?;
        return Status::Fine.unless_failed(out.flush());
    };
    if args.list {
        for run in &runs {
            writeln!(
                out,
                "{}: {}, in {}",
                title(run),
                counted(run.changes()?.len(), "change"),
                visible_path(&run.folder)
            )?;
        }
        return Status::Fine.unless_failed(out.flush());
    }
    let (mut done, mut refused, mut status, mut printed) = (0, 0, Status::Fine, Ok(()));
    last.undo(args.write, |reversal| {
        match &reversal.result {
            Ok(is_due) => done += usize::from(*is_due),
            Err(UndoError::Replace(error)) if !error.is_refusal() => {
                (refused, status) = (refused + 1, Status::Failed);
            }
            Err(_) => (refused, status) = (refused + 1, status.max(Status::Found)),
        }
        // A reader that has seen enough is no reason to leave a run half undone.
        if let Err(error) = row(&mut out, &reversal, args.write) {
            printed = Err(error);
        }
    })?;
    let is_closed = args.write && (refused == 0 || args.skip_refused);
    if is_closed {
        last.close()?;
    }
    let (changes, run) = (counted(done, "change"), title(last));
    let mut summary = if args.write {
        format!("Undid {changes} of {run}.")
    } else {
        format!("Nothing was written; --write undoes {changes} of {run}.")
    };
    if refused > 0 {
        summary = format!(
            "{summary} {} refused; the old content is in {}.",
            counted(refused, "file"),
            visible_path(&last.folder)
        );
        summary += if args.write && !is_closed {
            " This stays the last run, unless you add --skip-refused."
        } else {
            ""
        };
    }
    status.unless_failed(printed.and_then(|()| writeln!(out, "{summary}")).and_then(|()| out.flush()))
}

/// Such as "`convert`, 3 minutes ago".
fn title(run: &WritingRun) -> String {
    let age = (SystemTime::UNIX_EPOCH + Duration::from_nanos(run.heading.time)).elapsed().unwrap_or_default();
    format!("`{}`, {} ago", visible(&run.heading.command), HumanDuration(age))
}

fn row(out: &mut impl Write, Reversal { path, old_name, result }: &Reversal, writes: bool) -> io::Result<()> {
    let path = visible_path(path);
    match (result, old_name) {
        (Ok(false), _) => Ok(()),
        (Ok(true), None) => writeln!(out, "{path}: {}", if writes { "restored" } else { "would restore" }),
        (Ok(true), Some(old)) => {
            let name = visible_path(old.file_name().unwrap_or_default().as_ref());
            writeln!(out, "{path}: {} back to {name}", if writes { "renamed" } else { "would rename" })
        }
        (Err(error), _) => writeln!(out, "{path}: refused: {error}"),
    }
}
