//! `mojiscope view`: the inspector, or its rows where there is no terminal.

use std::{
    io::{self, IsTerminal},
    path::Path,
    sync::Arc,
};

use anyhow::Context;

use super::{
    Status,
    dump::{self, RowArgs},
    input,
};
use crate::{
    batch::{Batch, is_stdin},
    layout::{Symbols, Theme},
    source::{Input, Source},
    tui::{self, Document, Target, ViewOptions},
    unicode::visible_path,
};

#[derive(clap::Args)]
#[command(mut_arg("file", |arg| arg.help("A file to inspect, a folder to list the findings of, or - for standard input")))]
pub struct Args {
    #[command(flatten)]
    rows: RowArgs,

    /// Draw an emoji sequence as one picture in the text view [default: in Ghostty and iTerm2]
    #[arg(long, conflicts_with_all = ["ascii", "cjk_widths"])]
    join_emoji: bool,
}

pub fn run(Args { rows: args, join_emoji }: &Args) -> anyhow::Result<Status> {
    let folder = args.file.as_deref().filter(|path| !is_stdin(path) && path.is_dir());
    if !io::stdout().is_terminal() {
        if let Some(folder) = folder {
            anyhow::bail!(
                "{}: a folder needs a terminal; `mojiscope check` prints its findings",
                visible_path(folder)
            );
        }
        return dump::dump(args, None);
    }
    let document = if folder.is_some() { None } else { Some(open(args)?) };
    let bytes = document.as_ref().map_or(&[][..], Document::bytes);
    let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let settings = match document.as_ref().and_then(Document::path) {
        Some(path) => Arc::unwrap_or_clone(Batch::new(args.settings())?.settings_for(path, bytes)?),
        None => args.settings(),
    };
    let options = ViewOptions {
        settings,
        compare: args.compared(bytes)?,
        bytes_per_row: args.bytes_per_row(),
        state_folder: None,
        theme: if has_colour { Theme::Colour } else { Theme::Monochrome },
        symbols: match args.symbols() {
            Symbols::Unicode if *join_emoji || joins_emoji() => Symbols::Joined,
            symbols => symbols,
        },
    };
    let start = args.start.map(|start| start.resolve(bytes.len()));
    let target = match document {
        Some(document) => Target::File { document, start },
        None => Target::Folder(folder.map(Path::to_owned).unwrap_or_default()),
    };
    for backup in tui::run(target, options).context("the terminal failed")? {
        super::output::tell(format_args!("{backup}\n"));
    }
    Ok(Status::Fine)
}

/// Most terminals give each part of a sequence its own cells, which would shift the rest of the row.
fn joins_emoji() -> bool {
    std::env::var("TERM_PROGRAM").is_ok_and(|name| ["ghostty", "iTerm.app"].contains(&name.as_str()))
}

fn open(args: &RowArgs) -> anyhow::Result<Document> {
    if let Some((name, input)) = args.literal() {
        return Ok(Document::unnamed(name, input)?);
    }
    match input::path_or_stdin(args.file.as_deref())? {
        path if !is_stdin(path) => Document::open(path).with_context(|| visible_path(path)),
        _ if io::stdin().is_terminal() => {
            anyhow::bail!("standard input is the keyboard; pipe something in, or use --text")
        }
        _ => {
            let input = if args.needs_bytes() { Source::stdin().map(Input::Whole) } else { Input::stdin() };
            input.and_then(|input| Document::unnamed("standard input", input)).context("standard input")
        }
    }
}
