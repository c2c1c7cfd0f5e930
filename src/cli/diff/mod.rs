//! `mojiscope diff`: why two texts differ that may look the same.

mod json;
mod text;

use std::{ffi::OsString, io::Write, path::Path, sync::Arc};

use anyhow::{Context, ensure};

use super::{
    Status,
    guess::GuessArgs,
    options::{Format, FormatArg},
    output,
};
use crate::{
    analysis::Analysis,
    batch::{Batch, Entry, is_stdin},
    codec::{Encoding, Requested},
    diff::{self, Likeness, Side},
    findings::Quoting,
    progress::Progress,
    readers,
    source::Source,
    unicode::visible_path,
};

#[derive(clap::Args)]
#[command(after_help = format!("\
Examples:
  mojiscope diff expected.txt actual.txt
  mojiscope diff --text 'café' \"$name\"
  git show HEAD:notes.txt | mojiscope diff - notes.txt

Exit status: 0 the same bytes; 1 any difference; 2 could not run, as when more than {} lines
differ, or one that differs is longer than {} MiB.", crate::typed::grouped(diff::MOST_CHANGED_LINES), diff::LONGEST_LINE >> 20))]
pub struct Args {
    /// A file; - is standard input
    a: OsString,
    /// The file to compare it with
    b: OsString,

    /// Take A and B for texts, not for paths
    #[arg(long)]
    text: bool,

    /// The encoding of both, or of A and of B, in place of a guess
    #[arg(short, long, value_name = "ENC[,ENC]", value_delimiter = ',')]
    encoding: Vec<Requested>,

    /// List this many places of each kind; the rest are counted [default: 10, or 100 in JSON]
    #[arg(long, value_name = "COUNT")]
    show: Option<usize>,

    #[command(flatten)]
    guess: GuessArgs,

    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    ensure!(args.encoding.len() <= 2, "-e takes one encoding for both, or one for A and one for B");
    let paths = [&args.a, &args.b].map(|word| (!args.text).then_some(Path::new(word)));
    ensure!(
        !paths.iter().all(|path| path.is_some_and(is_stdin)),
        "only one of A and B can be standard input"
    );
    let files = [args.open(&args.a, args.encoding.first())?, args.open(&args.b, args.encoding.last())?];
    let (sides, format) = (Side::pair([&files[0], &files[1]]), args.format.format);
    let comparison =
        diff::compare(sides, args.show.unwrap_or(if format == Format::Text { 10 } else { 100 }))?;
    files.iter().try_for_each(Analysis::verify)?;

    let has_secrets = paths.into_iter().flatten().any(readers::is_secret);
    let (quoting, mut out) =
        (if has_secrets { Quoting::Withheld } else { Quoting::Allowed }, output::stdout());
    let printed = match format {
        Format::Text => text::write(&mut out, &comparison, sides, quoting),
        Format::Json => json::write(&mut out, &comparison, sides, quoting),
    };
    let status = if comparison.likeness() == Likeness::SameBytes { Status::Fine } else { Status::Found };
    status.unless_failed(printed.and_then(|()| out.flush()))
}

impl Args {
    fn open(&self, word: &OsString, named: Option<&Requested>) -> anyhow::Result<Analysis> {
        if self.text {
            // An argument was text in the terminal, unless it cannot have been.
            let encoding = word.to_str().map(|_| Encoding::UTF_8.into()).or(named.copied());
            let (source, settings) =
                (Source::from_bytes(word.clone().into_encoded_bytes()), self.guess.settings(encoding));
            return Ok(Analysis::new(source.into(), None, Arc::new(settings), &Progress::default()));
        }
        let (path, batch) = (Path::new(word), Batch::new(self.guess.settings(named.copied()))?);
        batch.open(&Entry::named(path)).with_context(|| {
            let hint =
                if path.exists() || is_stdin(path) { "" } else { " (--text compares the words themselves)" };
            format!("{}{hint}", visible_path(path))
        })
    }
}
