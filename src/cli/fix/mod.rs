//! `mojiscope fix`.

mod listing;

use std::{
    io::Write,
    ops::ControlFlow::{Break, Continue},
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::{
    Status,
    guess::GuessArgs,
    input,
    output::{self, with_progress},
};
use crate::{
    codec::Requested,
    findings::{Code, Quoting, Subject},
    progress::Progress,
    rewrite::fix::{self, Choice, Fate, FixError, Plan},
    scan::{
        Privacy, chunks,
        walk::{Entry, Excludes, Origin, walk},
    },
    source::{
        Source,
        replace::{Backups, ReplaceError, Stamp},
    },
};
use listing::Listing;

/// A larger ignored file is build output or data, and not worth reading only to list it.
const IGNORED_LIMIT: u64 = 1 << 20;

#[derive(clap::Args)]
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
}

/// What became of a file that has findings.
enum Outcome {
    /// Planned, or with `--write` done.
    Planned {
        plan: Plan,
        quoting: Quoting,
        backup: Option<PathBuf>,
    },
    /// It has this many fixes, and is what the words say.
    LeftAlone(usize, &'static str),
    /// It is ignored and large.
    Unread,
    Failed(FixError),
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    anyhow::ensure!(
        !args.paths.iter().any(|path| input::is_stdin(path)),
        "fix edits files in place; `mojiscope explain` and `mojiscope convert` read standard input"
    );
    let excludes = Excludes::new(&args.exclude)?;
    let mender = Mender {
        args,
        choice: Choice { guesses: args.guesses, codes: args.select.clone(), most_listed: args.show },
        backups: Backups::default(),
        privacy: Privacy::default(),
    };
    let mut listing = Listing::new(args.write);
    let mut out = output::stdout();
    let entries = args.paths.iter().unique().flat_map(|root| {
        walk(std::slice::from_ref(root), &excludes).map(move |entry| (root.as_path(), entry))
    });
    let mut printed = Ok(());
    let _ = with_progress(None, |progress, bar| {
        let visit = |(root, entry)| mender.visit(root, entry, progress);
        chunks::map_batches_in_order(entries, visit, |(path, outcome)| {
            let Some(outcome) = outcome else {
                listing.add_sound();
                return Continue(());
            };
            if let Err(error) =
                bar.suspend(|| listing.add(&mut out, &path, &outcome).and_then(|()| out.flush()))
            {
                printed = Err(error);
            }
            // A reader that has seen enough is no reason to leave a tree half mended.
            if printed.is_err() && !args.write { Break(()) } else { Continue(()) }
        })
    });
    listing
        .status()
        .unless_failed(printed.and_then(|()| listing.summarize(&mut out)).and_then(|()| out.flush()))
}

struct Mender<'a> {
    args: &'a Args,
    choice: Choice,
    backups: Backups,
    privacy: Privacy,
}

impl Mender<'_> {
    fn visit(
        &self,
        root: &Path,
        Entry { path, origin }: Entry,
        progress: &Progress,
    ) -> (PathBuf, Option<Outcome>) {
        let outcome = match origin {
            Origin::Special => Ok(None),
            Origin::Unreadable(error) => Err(error.into()),
            Origin::Ignored if path.metadata().is_ok_and(|found| found.len() > IGNORED_LIMIT) => {
                Ok(Some(Outcome::Unread))
            }
            // An ignored file that cannot be read is of no concern.
            Origin::Ignored => Ok(self.leave_alone(&path, "ignored", progress).unwrap_or_default()),
            Origin::Found if fix::is_fixture(path.strip_prefix(root).unwrap_or(&path)) => {
                self.leave_alone(&path, "test data", progress)
            }
            Origin::Found if Backups::holds(&path) => self.leave_alone(&path, "a backup", progress),
            Origin::Found | Origin::Named => self.mend(&path, progress),
        };
        (path, outcome.unwrap_or_else(|error| Some(Outcome::Failed(error))))
    }

    fn leave_alone(
        &self,
        path: &Path,
        what: &'static str,
        progress: &Progress,
    ) -> Result<Option<Outcome>, FixError> {
        let choice = Choice { guesses: true, most_listed: 0, ..self.choice.clone() };
        let fixes =
            self.read(path, |subject, _| Ok(fix::plan(subject, &choice, progress).count(Fate::Mended)))?;
        Ok((fixes > 0).then_some(Outcome::LeftAlone(fixes, what)))
    }

    fn mend(&self, path: &Path, progress: &Progress) -> Result<Option<Outcome>, FixError> {
        let backups = Some(&self.backups).filter(|_| !self.args.no_backup);
        let (plan, backup) = self.read(path, |subject, stamp| {
            if self.args.write {
                fix::apply(subject, (path, stamp), &self.choice, backups, progress)
            } else {
                Ok((fix::plan(subject, &self.choice, progress), None))
            }
        })?;
        let has_findings = plan.items.len() + plan.unlisted() > 0;
        Ok(has_findings.then(|| Outcome::Planned { plan, quoting: self.privacy.quoting(path), backup }))
    }

    fn read<T>(
        &self,
        path: &Path,
        work: impl FnOnce(&Subject, Stamp) -> Result<T, FixError>,
    ) -> Result<T, FixError> {
        let stamp = Stamp::of(path)?;
        if !path.is_file() {
            return Err(ReplaceError::NotRegular.into());
        }
        let source = Source::open(path)?;
        let hints = self.args.guess.hints_for(source.bytes(), self.args.encoding);
        let result = work(&Subject::new(source.bytes(), Some(path), &hints), stamp)?;
        source.verify()?;
        Ok(result)
    }
}
