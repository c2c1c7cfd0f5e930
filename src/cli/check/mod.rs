//! `mojiscope check`.

mod github;
mod json;
mod listing;
mod summary;
mod text;

use std::{
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    path::PathBuf,
};

use anyhow::Context;
use itertools::Itertools;

use super::{
    Status,
    guess::{EncodingArg, GuessArgs},
    output,
};
use crate::{
    codec::Encoding,
    findings::{Code, Severity},
    scan::{
        Wanted,
        tree::{self, Outcome, Settings, Visit},
        walk::Excludes,
    },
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
    expect: Option<Encoding>,

    /// Leave out what matches this .gitignore-style pattern; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Give ignored files every rule, not only the search for BOM errors
    #[arg(long)]
    no_ignore: bool,

    /// How many findings of one kind to list for each file [default: 3 as text, else 100]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..))]
    show: Option<u32>,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    encoding: EncodingArg,

    #[command(flatten)]
    guess: GuessArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// With the line, and the culprit made visible
    Text,
    /// path:line:column: message
    Concise,
    /// One object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
}

impl Args {
    fn settings(&self) -> anyhow::Result<Settings> {
        let is_selected = |code: &Code| match self.select.as_slice() {
            [] => self.notes || code.severity() > Severity::Note,
            selected => selected.contains(code),
        };
        let codes = Code::all().filter(|code| is_selected(code) && !self.ignore.contains(code)).collect();
        let most_per_code = self.show.unwrap_or(if self.format == Format::Text { 3 } else { 100 }) as usize;
        Ok(Settings {
            hints: self.guess.hints(),
            forced: self.encoding.encoding,
            expect: self.expect,
            wanted: Wanted { codes, most_per_code, overview: false },
            excludes: Excludes::new(&self.exclude).context("--exclude")?,
            no_ignore: self.no_ignore,
        })
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let settings = args.settings()?;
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
        tree::check(paths, &settings, progress, |visit| {
            summary.add(&visit.outcome);
            if !has_news(&visit.outcome) {
                return ControlFlow::Continue(());
            }
            let printed = bar.suspend(|| {
                print(&mut out, visit, args.format)?;
                if is_watched { out.flush() } else { Ok(()) }
            });
            printed.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        })
    });
    let finished = flow.break_value().map_or(Ok(()), Err).and_then(|()| {
        if args.format != Format::Json {
            summary.write(&mut out)?;
        }
        out.flush()
    });
    summary.status().unless_failed(finished)
}

fn has_news(outcome: &Outcome) -> bool {
    match outcome {
        Outcome::Checked(checked) => !checked.report.findings.is_empty(),
        Outcome::Ignored(found) => found.is_some(),
        Outcome::Skipped => false,
        Outcome::Failed(_) => true,
    }
}

fn print(out: &mut impl Write, Visit { path, outcome }: Visit, format: Format) -> io::Result<()> {
    let (checked, is_ignored) = match outcome {
        Outcome::Checked(checked) => (checked, false),
        Outcome::Ignored(Some(checked)) => (checked, true),
        Outcome::Ignored(None) | Outcome::Skipped => return Ok(()),
        Outcome::Failed(error) => {
            Status::report(&anyhow::Error::new(error).context(visible_path(&path)));
            return Ok(());
        }
    };
    Listed::all(&path, &checked, is_ignored).try_for_each(|listed| match format {
        Format::Text => text::snippet(out, &listed),
        Format::Concise => text::concise(out, &listed),
        Format::Json => json::write(out, &listed),
        Format::Github => github::write(out, &listed),
    })
}
