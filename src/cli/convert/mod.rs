//! `mojiscope convert`.

mod account;
mod destination;
mod tree;

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{
    guess::GuessArgs,
    input,
    options::{Format, FormatArg},
    output::{tell, with_progress},
    status::Status,
};
use crate::{
    analysis::Analysis,
    batch::{Batch, Entry, is_stdin},
    codec::{LineEnd, Requested},
    normalize::Form,
    rewrite::{BomPolicy, Conversion, Request, Stop},
    settings::Settings,
    source::replace::{ReplaceError, Stamp},
    unicode::visible_path,
};
use account::Account;
use destination::Destination;

#[derive(clap::Args)]
#[allow(clippy::struct_excessive_bools)]
pub struct Args {
    /// A file to print converted, or standard input if absent or `-`; several paths or a folder are previewed
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Convert the files in place
    #[arg(short, long, conflicts_with = "output")]
    write: bool,

    /// The encoding to read, for the whole input [default: detected, stretch by stretch]
    #[arg(short, long, visible_alias = "from-code", short_alias = 'e', value_name = "ENC")]
    from: Option<Requested>,

    /// The encoding to write; `utf-16` and `utf-32` are little-endian with a BOM
    #[arg(short, long, visible_alias = "to-code", value_name = "ENC", default_value = "UTF-8")]
    to: Requested,

    /// Write this file, whole or not at all; it may be the input
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Start the result with a BOM
    #[arg(long)]
    bom: bool,

    /// Write no BOM, even one that the file has and its reader needs
    #[arg(long, conflicts_with = "bom")]
    no_bom: bool,

    /// End every line so, unless that would break the file's reader
    #[arg(long, value_name = "KIND", ignore_case = true, value_parser = PossibleValuesParser::new(["lf", "crlf"]).map(line_end))]
    newline: Option<LineEnd>,

    /// Leave out paths that match, as a line of .gitignore would
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Apply a Unicode normalization form
    #[arg(long, value_name = "FORM", ignore_case = true)]
    normalize: Option<Form>,

    /// Substitute for what cannot be carried over, instead of refusing
    #[arg(long)]
    lossy: bool,

    /// Leave the file's <meta>, XML, CSS or coding declaration as it is
    #[arg(long)]
    keep_declaration: bool,

    /// Convert every byte as plain text, with no regard for the program that will read it
    #[arg(long)]
    as_text: bool,

    /// Keep no copy of an input that is overwritten
    #[arg(long)]
    no_backup: bool,

    #[command(flatten)]
    guess: GuessArgs,

    #[command(flatten)]
    format: FormatArg,
}

#[allow(clippy::needless_pass_by_value)]
fn line_end(name: String) -> LineEnd {
    if name.eq_ignore_ascii_case("crlf") { LineEnd::CrLf } else { LineEnd::Lf }
}

impl Args {
    fn settings(&self) -> Settings {
        Settings {
            backups: (!self.no_backup).then_some("convert"),
            edits: true,
            as_text: self.as_text,
            excludes: self.exclude.clone(),
            ..self.guess.settings(self.from)
        }
    }

    fn request(&self) -> Request {
        let bom = match (self.bom, self.no_bom) {
            (true, _) => BomPolicy::Always,
            (_, true) => BomPolicy::Never,
            _ => BomPolicy::AsNeeded,
        };
        Request {
            bom,
            newline: self.newline,
            form: self.normalize,
            lossy: self.lossy,
            keep_declaration: self.keep_declaration,
            ..Request::to(self.to)
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let to = args.to.encoding;
    anyhow::ensure!(!args.bom || to.bom().is_some(), "{to} has no BOM; leave out --bom");
    let is_for_many = args.paths.len() > 1 || args.paths.iter().any(|path| !is_stdin(path) && path.is_dir());
    if is_for_many || args.write || args.format.format == Format::Json {
        anyhow::ensure!(
            args.output.is_none(),
            "-o takes one file, and no --format; --write converts several in place"
        );
        let are_files = !args.paths.is_empty() && !args.paths.iter().any(|path| is_stdin(path));
        anyhow::ensure!(are_files, "name the files or folders to convert in place; standard input cannot be");
        let request = Request { is_for_many: true, overwrites_input: true, ..args.request() };
        return tree::run(
            &Batch::new(args.settings())?,
            &args.paths,
            &request,
            args.write,
            args.format.format,
        );
    }
    let path = input::path_or_stdin(args.paths.first().map(PathBuf::as_path))?;
    let output = args.output.as_deref().filter(|&output| output != "-" && output != "/dev/stdout");
    match convert(args, path, output) {
        Err(error) if error.downcast_ref().is_some_and(ReplaceError::is_refusal) => {
            tell(format_args!("{error:#}\n"));
            Ok(Status::Found)
        }
        other => other,
    }
}

fn convert(args: &Args, path: &Path, output: Option<&Path>) -> anyhow::Result<Status> {
    let cannot_write = || match output {
        Some(output) => format!("{}: not written", visible_path(output)),
        None => "standard output".to_owned(),
    };
    // Opened first, so that a file that is both input and output cannot change unnoticed in between.
    let mut destination = Destination::open(path, output, args.to.encoding).with_context(cannot_write)?;
    let is_same_file =
        output.is_some_and(|output| path.is_file() && Stamp::of(path).ok() == Stamp::of(output).ok());
    // What comes through a pipe may well have come from the output file.
    let overwrites_input = is_same_file || (output.is_some() && (is_stdin(path) || !path.is_file()));
    let usual = args.settings();
    let batch = Batch::new(Settings { backups: usual.backups.filter(|_| overwrites_input), ..usual })?;
    let file: Analysis = batch.open(&Entry::named(path)).with_context(|| visible_path(path))?;
    let request =
        Request { output: output.map(Path::to_owned), overwrites_input: is_same_file, ..args.request() };

    let rehearses = destination.needs_rehearsal();
    let result = with_progress(Some(file.bytes().len() * (1 + usize::from(rehearses))), |progress, bar| {
        let conversion = Conversion::plan(&file, &request)?;
        if rehearses {
            conversion.write(&mut io::sink(), progress)?;
        }
        let converted = match &mut destination {
            Destination::Terminal(screen) => bar.suspend(|| conversion.write(screen, progress)),
            other => conversion.write(other.writer(), progress),
        }?;
        Ok((conversion, converted))
    });
    file.verify().with_context(|| visible_path(path))?;
    let account = Account { path, file: &file, to: args.to.encoding, quoting: &|| batch.quoting(path) };
    match result {
        Ok((_, converted)) if is_same_file && converted.is_unchanged => {
            tell(format_args!("{}: already {}; not rewritten\n", visible_path(path), args.to.encoding));
            Ok(Status::Fine)
        }
        Ok((conversion, converted)) => {
            let backup = destination.commit(batch.backups()).with_context(cannot_write)?;
            tell(account.of_success(&conversion, &converted, backup.as_deref()));
            Ok(Status::Fine)
        }
        Err(Stop::Io(error)) => Err(error).with_context(cannot_write),
        Err(Stop::Refused(refusal)) => {
            drop(destination);
            tell(account.of_refusal(&refusal));
            Ok(Status::Found)
        }
    }
}
