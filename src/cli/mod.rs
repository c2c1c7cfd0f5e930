//! The command line: one file for each command.

mod check;
mod convert;
mod detect;
mod diff;
mod dump;
mod encodings;
mod explain;
mod fix;
mod generate;
mod guess;
mod input;
mod options;
mod output;
mod status;
mod strings;
mod undo;
mod usage;
mod view;

use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use status::Status;

const AFTER_HELP: &str = "\
Examples:
  mojiscope ep01.srt --compare gbk,big5,utf-8
  mojiscope check .
  mojiscope explain 'cafÃ©'
  mojiscope convert old.txt -o new.txt

Exit status: 0 fine; 1 faults or differences found, or a conversion refused; 2 could not run.";

/// What a file's bytes are, how they read under any encoding, and what is wrong with them
#[derive(Parser)]
#[command(version, override_usage = "mojiscope [OPTIONS] [FILE]\n       mojiscope <COMMAND> [OPTIONS]", max_term_width = 110, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    view: view::Args,

    /// When to colour the output
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Open a file or a folder's findings in the inspector (the default)
    View(view::Args),
    /// Print rows of hex and decoded text
    Dump(dump::Args),
    /// List the text inside any file, each string in its own encoding
    Strings(strings::Args),
    /// Rank the encodings that a file may be in
    Detect(detect::Args),
    /// Report what is wrong in files and trees, and what it breaks
    Check(check::Args),
    /// Recover garbled or escaped text, or describe a code point
    Explain(explain::Args),
    /// Say why two texts differ that may look the same
    Diff(diff::Args),
    /// Convert a file, or a whole folder, to another encoding without loss
    Convert(convert::Args),
    /// Preview or apply the fixes that `check` offers
    Fix(fix::Args),
    /// Put back what the last writing run changed
    Undo(undo::Args),
    /// List the encodings, with their aliases and code page numbers
    Encodings(encodings::Args),
    /// Print shell completions or the man page
    Generate(generate::Args),
}

/// Runs the command that the process was given.
pub fn run() -> ExitCode {
    let cli = usage::parse::<Cli>();
    match cli.color {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();
    if matches!(cli.command, Some(Command::Convert(_) | Command::Dump(_) | Command::Strings(_))) {
        output::widen_pipes();
    }
    Status::exit_code(match cli.command.unwrap_or(Command::View(cli.view)) {
        Command::View(args) => view::run(&args),
        Command::Dump(args) => dump::run(&args),
        Command::Strings(args) => strings::run(&args),
        Command::Detect(args) => detect::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Undo(args) => undo::run(&args),
        Command::Encodings(args) => encodings::run(&args),
        Command::Generate(args) => generate::run(&args, Cli::command()),
    })
}
