//! `mojiscope strings`: the text inside any file.

use std::{
    fmt,
    io::{self, BufWriter, IsTerminal, Write},
    path::PathBuf,
};

use anyhow::Context;
use itertools::Itertools;

use super::{
    Status, input,
    options::{Format, FormatArg},
    output,
};
use crate::{
    batch::is_stdin,
    codec::{Encoding, Requested},
    layout::{Grid, Theme, Tone},
    parallel,
    progress::Progress,
    source::Source,
    span::Offset,
    strings::{self, FoundString, Wanted},
    typed::counted,
    unicode::{visible, visible_path},
};

/// As wide as `windows-1252`.
const NAME_WIDTH: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// The file to read, or - for standard input
    file: Option<PathBuf>,

    /// Look for strings in this encoding only; it may be any, such as UTF-32LE or IBM1047
    #[arg(short, long, value_name = "ENC")]
    encoding: Option<Requested>,

    /// The fewest characters in a string [default: 4, or 2 in CJK]
    #[arg(short = 'n', long, value_name = "MIN", value_parser = clap::value_parser!(u32).range(1..))]
    min_length: Option<u32>,

    /// Leave out the strings that are all ASCII
    #[arg(long)]
    non_ascii: bool,

    /// Also list the runs of ASCII that are more like machine code or noise
    #[arg(short, long, conflicts_with = "non_ascii")]
    all: bool,

    #[command(flatten)]
    format: FormatArg,
}

#[derive(serde::Serialize)]
struct Record<'a> {
    offset: Offset,
    length: usize,
    encoding: Encoding,
    confidence: f64,
    text: StringText<'a>,
}

/// It is decoded as it is written, since one string may be as long as the file.
struct StringText<'a>(FoundString, &'a [u8]);

impl StringText<'_> {
    fn each_piece<E>(&self, mut take: impl FnMut(&str) -> Result<(), E>) -> Result<(), E> {
        let Self(found, bytes) = *self;
        match str::from_utf8(found.span.of(bytes)) {
            Ok(text) if found.is_plain() => take(text),
            _ => found
                .chars(bytes)
                .chunks(1 << 16)
                .into_iter()
                .try_for_each(|piece| take(&piece.collect::<String>())),
        }
    }
}

impl fmt::Display for StringText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.each_piece(|piece| f.write_str(piece))
    }
}

impl serde::Serialize for StringText<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let path = input::path_or_stdin(args.file.as_deref())?;
    input::ensure_apart(path, same_file::Handle::stdout()).context("standard output")?;
    let source = if is_stdin(path) { Source::stdin() } else { Source::open(path) };
    let source = source.with_context(|| visible_path(path))?;
    let bytes = source.bytes();
    let wanted = Wanted {
        encoding: args.encoding.map(|requested| requested.for_reading(bytes)),
        min_chars: args.min_length.map(|least| least as usize),
        only_non_ascii: args.non_ascii,
        with_noise: args.all,
    };

    // Not through anstream, whose filter would cost more than the search.
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let listing = StringListing::new(bytes);
    let left_out = parallel::into_result(strings::each(bytes, wanted, &Progress::default(), |found| {
        parallel::until_error(match args.format.format {
            Format::Text => listing.write(&mut out, found),
            Format::Json => output::json_line(&mut out, &record(found, bytes)),
        })
    }))?;
    out.flush()?;
    source.verify().with_context(|| visible_path(path))?;
    if left_out > 0 && io::stderr().is_terminal() {
        output::tell(format_args!(
            "Left out as noise: {} of ASCII. --all lists them.\n",
            counted(left_out, "run")
        ));
    }
    Ok(Status::Fine)
}

fn record(found: FoundString, bytes: &[u8]) -> Record<'_> {
    let FoundString { span, encoding, confidence, .. } = found;
    let (confidence, text) = (output::rounded(confidence), StringText(found, bytes));
    Record { offset: span.start, length: span.len(), encoding, confidence, text }
}

struct StringListing<'a> {
    bytes: &'a [u8],
    grid: Grid,
    /// The escapes that start the offset and end the encoding; empty without colour.
    muted: [String; 2],
}

impl<'a> StringListing<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let has_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        let style =
            if has_colour { Theme::Colour.resolve(Tone::Muted.into()) } else { anstyle::Style::new() };
        Self { bytes, grid: Grid::new(1, 1, bytes.len()), muted: [format!("{style}"), format!("{style:#}")] }
    }

    fn write(&self, out: &mut impl Write, found: FoundString) -> io::Result<()> {
        let (name, blanks) = (found.encoding.name().as_bytes(), [b' '; NAME_WIDTH + 2]);
        let (offset, padding) =
            (self.grid.offset_label(found.span.start), &blanks[name.len().min(NAME_WIDTH)..]);
        for part in [self.muted[0].as_bytes(), &offset, b"  ", name, self.muted[1].as_bytes(), padding] {
            out.write_all(part)?;
        }
        if found.is_plain() {
            for (index, part) in found.span.of(self.bytes).split(|&byte| byte == b'\t').enumerate() {
                out.write_all(if index > 0 { b"\\t" } else { b"" })?;
                out.write_all(part)?;
            }
        } else {
            StringText(found, self.bytes).each_piece(|piece| out.write_all(visible(piece).as_bytes()))?;
        }
        out.write_all(b"\n")
    }
}
