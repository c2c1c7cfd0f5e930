//! `mojiscope detect`.

mod json;
mod lines;
mod survey;
mod text;

use std::{
    io::{self, IsTerminal, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::{
    Status,
    guess::{EncodingArg, GuessArgs},
    input,
    options::{Format, FormatArg},
    output,
};
use crate::{
    codec::Encoding,
    detect::{self, Detection, Hints},
    progress::Progress,
    scan::chunks::map_batches_in_order,
    span::{Offset, Span},
    unicode::visible_path,
};
use survey::Survey;

/// A page that is nothing but `<meta>` tags has no more than this many listed.
const MOST_DECLARATIONS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The files; - or none is standard input
    #[arg(value_name = "FILE")]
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

/// All that is known about one file.
struct Outcome<'a> {
    path: &'a Path,
    bytes: &'a [u8],
    detection: Detection,
    survey: Survey,
}

impl Outcome<'_> {
    /// The first line on which the readings differ, from just before its first non-ASCII byte.
    fn telling_line(&self, encoding: Encoding) -> &[u8] {
        const LEAD_IN: usize = 12;
        let hit = self.detection.first_non_ascii.unwrap_or(Offset::START);
        let line = encoding.line_around(self.bytes, hit, 256);
        let start = Offset(hit.back(LEAD_IN).0.next_multiple_of(encoding.code_unit_len()));
        Span::new(start.clamp(line.start, line.end), line.end).of(self.bytes)
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let paths = match args.files.as_slice() {
        [] => vec![input::path_or_stdin(None)?],
        files => files.iter().map(PathBuf::as_path).collect(),
    };
    let mut out = output::stdout();
    let mut status = Status::Fine;
    if args.lines {
        for &path in &paths {
            match input::open(path) {
                Ok(source) => lines::print(&mut out, args, path, &source, paths.len() > 1)?,
                Err(error) => status = Status::report(&error),
            }
        }
    } else {
        let is_watched = io::stdout().is_terminal();
        let flow = output::with_progress(None, |progress, bar| {
            let work = |path: &&Path| args.describe(path, paths.len() == 1, progress);
            map_batches_in_order(paths.iter(), work, |description| {
                let written = bar.suspend(|| match description {
                    Ok(description) if is_watched => out.write_all(&description).and_then(|()| out.flush()),
                    Ok(description) => out.write_all(&description),
                    Err(error) => out.flush().map(|()| status = Status::report(&error)),
                });
                written.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            })
        });
        if let ControlFlow::Break(error) = flow {
            return Err(error.into());
        }
    }
    out.flush()?;
    Ok(status)
}

impl Args {
    fn hints(&self, bytes: &[u8]) -> Hints {
        self.guess.hints_for(bytes, self.encoding.encoding)
    }

    /// What to print for one file.
    fn describe(&self, path: &Path, is_alone: bool, progress: &Progress) -> anyhow::Result<Vec<u8>> {
        let source = input::open(path)?;
        let bytes = source.bytes();
        let hints = self.hints(bytes);
        let detection = detect::detect(bytes, &hints, &Progress::default());
        let survey = Survey::of(bytes, &detection, &hints, progress);
        let outcome = Outcome { path, bytes, detection, survey };
        let mut description = Vec::new();
        match self.format.format {
            Format::Json => json::write(&mut description, &outcome, self.all)?,
            Format::Text => text::write(&mut description, &outcome, is_alone || self.all, self.all)?,
        }
        source.verify().with_context(|| visible_path(path))?;
        Ok(description)
    }
}
