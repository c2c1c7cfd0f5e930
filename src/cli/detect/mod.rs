//! `mojiscope detect`.

mod description;
mod json;
mod lines;
mod text;

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use super::{
    guess::{EncodingArg, GuessArgs},
    input,
    options::{Format, FormatArg},
    output,
    status::Status,
};
use crate::{
    analysis::Analysis,
    batch::{Batch, Entry},
    parallel::{into_result, until_error},
    progress::Progress,
    settings::Settings,
    unicode::visible_path,
};
use description::Description;

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders; - or none is standard input
    #[arg(value_name = "PATH")]
    files: Vec<PathBuf>,

    /// Show the whole ranking with a preview of each reading, and the evidence for every file
    #[arg(long, conflicts_with = "lines")]
    all: bool,

    /// Judge each line, as for a list of names
    #[arg(long)]
    lines: bool,

    #[command(flatten)]
    encoding: EncodingArg,

    #[command(flatten)]
    guess: GuessArgs,

    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let stdin = || input::path_or_stdin(None).map(|path| vec![path.to_owned()]);
    let paths = if args.files.is_empty() { stdin()? } else { args.files.clone() };
    let is_alone = matches!(&paths[..], [path] if !path.is_dir());
    let usual = args.guess.settings(args.encoding.encoding);
    let batch = Batch::new(Settings { evidence: !args.lines, listed_stretches: 1000, ..usual })?;
    let (mut out, mut status) = (output::stdout(), Status::Fine);
    let mut report =
        |path: &Path, error| status = Status::report(&anyhow::Error::new(error).context(visible_path(path)));
    if args.lines {
        for path in &paths {
            match batch.read(&Entry::named(path), |file| {
                lines::print(&mut out, args.format.format, path, file, !is_alone)
            }) {
                Ok(printed) => printed?,
                Err(error) => report(path, error),
            }
        }
    } else {
        let is_watched = io::stdout().is_terminal();
        into_result(output::with_progress(None, |progress, bar| {
            let visit = |entry: &Entry| {
                if entry.is_wanted() {
                    batch.read(entry, |file| {
                        let is_left_out = entry.root().is_some() && file.settings.is_called_binary();
                        if is_left_out {
                            Ok(Vec::new())
                        } else {
                            args.describe(&entry.path, file, is_alone, progress)
                        }
                    })?
                } else {
                    Ok(Vec::new())
                }
            };
            batch.each(&paths, progress, visit, |path, description| {
                until_error(bar.suspend(|| match description {
                    Ok(description) if is_watched => out.write_all(&description).and_then(|()| out.flush()),
                    Ok(description) => out.write_all(&description),
                    Err(error) => out.flush().map(|()| report(&path, error)),
                }))
            })
        }))?;
    }
    out.flush()?;
    Ok(status)
}

impl Args {
    /// What to print for one file.
    fn describe(
        &self,
        path: &Path,
        file: &Analysis,
        is_alone: bool,
        progress: &Progress,
    ) -> io::Result<Vec<u8>> {
        let (description, mut out) = (Description::of(path, file, progress), Vec::new());
        match self.format.format {
            Format::Json => json::write(&mut out, &description, self.all),
            Format::Text => text::write(&mut out, &description, is_alone || self.all, self.all),
        }
        .map(|()| out)
    }
}
