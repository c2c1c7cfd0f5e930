//! `mojiscope fix`.

mod json;
mod listing;
mod names;

use std::{
    io::{self, Write},
    ops::ControlFlow::{Break, Continue},
    path::PathBuf,
};

use super::{
    guess::GuessArgs,
    options::{Format, FormatArg},
    output::{self, with_progress},
    status::Status,
};
use crate::{
    batch::{Batch, Fixed, is_stdin},
    codec::Requested,
    findings::Code,
    settings::Settings,
};
use listing::Listing;

#[derive(clap::Args)]
#[allow(clippy::struct_excessive_bools)]
pub struct Args {
    /// Files and folders. In a folder, ignored files and test data are listed and left alone
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Apply the fixes that are certain; without this, nothing is written
    #[arg(short, long)]
    write: bool,

    /// Include the fixes that rest on the language model or on intent
    #[arg(long)]
    guesses: bool,

    /// Mend the names of files, on disk and in zips, and nothing else
    #[arg(long, conflicts_with = "select")]
    names: bool,

    /// Only these findings, separated by commas; `bom` removes harmless BOMs too
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    select: Vec<Code>,

    /// Leave out paths that match, as a line of .gitignore would
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// How many findings of each kind to show for a file; all are fixed
    #[arg(long, value_name = "COUNT", default_value_t = 10)]
    show: usize,

    /// Keep no copy of the files that are overwritten
    #[arg(long)]
    no_backup: bool,

    /// Read the files in this encoding
    #[arg(short, long, value_name = "ENC")]
    encoding: Option<Requested>,

    #[command(flatten)]
    guess: GuessArgs,
    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    anyhow::ensure!(
        !args.paths.iter().any(|path| is_stdin(path)),
        "fix edits files in place; `mojiscope explain` and `mojiscope convert` read standard input"
    );
    let usual = args.guess.settings(args.encoding);
    let batch = Batch::new(Settings {
        codes: if args.select.is_empty() { usual.codes.clone() } else { args.select.clone() },
        codes_are_named: !args.select.is_empty(),
        listed_per_code: args.show,
        guesses: args.guesses,
        edits: true,
        backups: (!args.no_backup).then_some("fix"),
        excludes: args.exclude.clone(),
        ..usual
    })?;
    if args.names {
        return names::run(&batch, &args.paths, args.write);
    }
    let mut listing = Listing::new(args.write);
    let mut out = output::stdout();
    let mut printed = Ok(());
    let is_json = args.format.format == Format::Json;
    let _ = with_progress(None, |progress, bar| {
        if args.write {
            batch.learn_neighbours(&args.paths);
        }
        batch.each(
            &args.paths,
            progress,
            |entry| batch.fix(entry, args.write, progress),
            |path, fixed| {
                if matches!(fixed, Ok(Fixed::Sound)) && !is_json {
                    listing.add_sound();
                    return Continue(());
                }
                let print = || {
                    if is_json {
                        listing
                            .add(&mut io::sink(), &path, &fixed)
                            .and_then(|()| json::write(&mut out, &path, &fixed, args.write))
                    } else {
                        listing.add(&mut out, &path, &fixed).and_then(|()| out.flush())
                    }
                };
                if let Err(error) = bar.suspend(print) {
                    printed = Err(error);
                }
                // A reader that has seen enough is no reason to leave a tree half mended.
                if printed.is_err() && !args.write { Break(()) } else { Continue(()) }
            },
        )
    });
    listing.status().unless_failed(
        printed
            .and_then(|()| if is_json { Ok(()) } else { listing.summarize(&mut out) })
            .and_then(|()| out.flush()),
    )
}
