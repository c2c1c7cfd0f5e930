//! `mojiscope check`.

mod github;
mod json;
mod listing;
mod summary;
mod text;

use std::{
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::Context;
use itertools::Itertools;

use super::{
    guess::{EncodingArg, GuessArgs},
    output,
    status::Status,
};
use crate::{
    batch::{Batch, Checked, Inspected},
    codec::Requested,
    findings::{Code, Severity},
    parallel::{into_result, until_error},
    settings::Settings,
    unicode::visible_path,
};
use listing::Listed;
use summary::Summary;

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders; - is standard input [default: a pipe if there is one, else the current folder]
    paths: Vec<PathBuf>,

    /// Also show notes, which never fail a check
    #[arg(long)]
    notes: bool,

    /// Report only these findings
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    select: Vec<Code>,

    /// Do not report these findings
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    ignore: Vec<Code>,

    /// Fail on files that do not read as this encoding
    #[arg(long, value_name = "ENC")]
    expect: Option<Requested>,

    /// Leave out what matches this .gitignore-style pattern; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Give ignored files every rule, not only the search for BOM errors
    #[arg(long)]
    no_ignore: bool,

    /// Treat named files as if found in a folder: pass over binary and excluded ones, as a hook must
    #[arg(long)]
    as_found: bool,

    /// How many findings of one kind to list for each file [default: 3 as text, else 100]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    show: Option<u32>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = CheckFormat::Text)]
    format: CheckFormat,

    #[command(flatten)]
    encoding: EncodingArg,

    #[command(flatten)]
    guess: GuessArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum CheckFormat {
    /// With the line, and the culprit made visible
    Text,
    /// path:line:column: message
    Concise,
    /// One object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
}

impl CheckFormat {
    fn write(self, out: &mut impl Write, path: &Path, checked: &Checked, is_ignored: bool) -> io::Result<()> {
        Listed::all(path, checked, is_ignored).try_for_each(|listed| match self {
            Self::Text => text::snippet(out, &listed),
            Self::Concise => text::concise(out, &listed),
            Self::Json => json::write(out, &listed),
            Self::Github => github::write(out, &listed),
        })
    }
}

impl Args {
    fn settings(&self) -> Settings {
        let is_selected = |code: &Code| match self.select.as_slice() {
            [] => self.notes || code.severity() > Severity::Note,
            selected => selected.contains(code),
        };
        let codes = Code::all().filter(|code| is_selected(code) && !self.ignore.contains(code)).collect();
        let listed_per_code =
            self.show.unwrap_or(if self.format == CheckFormat::Text { 3 } else { 100 }) as usize;
        Settings {
            expect: self.expect,
            codes,
            codes_are_named: !self.select.is_empty(),
            as_found: self.as_found,
            listed_per_code,
            excludes: self.exclude.clone(),
            no_ignore: self.no_ignore,
            ..self.guess.settings(self.encoding.encoding)
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let batch = Batch::new(args.settings()).context("--exclude")?;
    let default_path = [PathBuf::from(if super::input::is_stdin_fed() { "-" } else { "." })];
    let paths = if args.paths.is_empty() { &default_path } else { args.paths.as_slice() };
    let only_file = paths
        .iter()
        .exactly_one()
        .ok()
        .and_then(|path| path.metadata().ok())
        .filter(std::fs::Metadata::is_file);
    let mut out = output::stdout();
    let is_watched = io::stdout().is_terminal();
    let mut summary = Summary::default();
    let flow = output::with_progress(only_file.map(|file| file.len() as usize), |progress, bar| {
        batch.each(
            paths,
            progress,
            |entry| batch.check(entry, progress),
            |path, inspected| {
                summary.add(inspected.as_ref().ok());
                let (checked, is_ignored) = match inspected {
                    Ok(Inspected::Wholly(checked)) if !checked.report.findings.is_empty() => (checked, false),
                    Ok(Inspected::Ignored(Some(checked))) => (checked, true),
                    Ok(_) => return ControlFlow::Continue(()),
                    Err(error) => {
                        bar.suspend(|| {
                            Status::report(&anyhow::Error::new(error).context(visible_path(&path)))
                        });
                        return ControlFlow::Continue(());
                    }
                };
                until_error(bar.suspend(|| {
                    args.format.write(&mut out, &path, &checked, is_ignored)?;
                    if is_watched { out.flush() } else { Ok(()) }
                }))
            },
        )
    });
    let finished = into_result(flow).and_then(|()| {
        for (path, checked) in batch.check_names() {
            summary.add_names(&checked);
            args.format.write(&mut out, &path, &checked, false)?;
        }
        if args.format != CheckFormat::Json {
            summary.write(&mut out)?;
        }
        out.flush()
    });
    summary.status().unless_failed(finished)
}
