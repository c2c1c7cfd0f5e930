//! `mojiscope dump`: the inspector's rows, printed.

use std::{
    io::{self, Write},
    ops::ControlFlow,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::Context;

use super::{
    Status,
    guess::{EncodingArg, GuessArgs},
    input,
    options::Start,
};
use crate::{
    analysis::Analysis,
    batch::is_stdin,
    codec::{Encoding, Requested},
    detect,
    layout::{Ansi, GlyphColumn, Grid, Highlight, Line, Reading, RowBlock, Symbols, Tone, print_plain_rows},
    parallel,
    progress::Progress,
    scan::search::Direction,
    settings::Settings,
    source::{Input, Source},
    span::{Offset, Span},
    typed::{parse_hex, parse_size},
    unicode::visible_path,
};

const MOST_COLUMNS: usize = 4;
/// Few enough bytes that their cells stay in the fastest cache.
const PAGE: usize = 2 << 10;
/// What a worker prints at a time.
const BATCH: usize = 64 << 10;

/// What `view` and `dump` share.
#[derive(clap::Args)]
pub struct RowArgs {
    /// The file to read, or - for standard input
    #[arg(conflicts_with_all = ["text", "hex"])]
    pub file: Option<PathBuf>,

    /// Read this text, in UTF-8, instead of a file
    #[arg(long, conflicts_with = "hex", allow_hyphen_values = true)]
    text: Option<std::ffi::OsString>,

    /// Read these bytes instead of a file, such as "EF BB BF"
    #[arg(long, value_name = "BYTES", value_parser = parse_hex)]
    hex: Option<std::vec::Vec<u8>>,

    #[command(flatten)]
    encoding: EncodingArg,

    /// Show two to four encodings side by side
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    compare: Vec<Requested>,

    /// Start here; a negative offset counts from the end
    #[arg(short, long, value_name = "OFFSET", allow_hyphen_values = true)]
    pub start: Option<Start>,

    /// Bytes in a row [default: as many as fit]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=Grid::MOST_BYTES_PER_ROW as i64))]
    width: Option<u8>,

    /// Use only ASCII for marks and rules
    #[arg(long)]
    ascii: bool,

    /// The same, for a terminal that draws ambiguous-width characters such as ü and я two cells wide
    #[arg(long)]
    cjk_widths: bool,

    #[command(flatten)]
    guess: GuessArgs,
}

impl RowArgs {
    /// The bytes of `--text` or `--hex`, and what to call them.
    pub fn literal(&self) -> Option<(&'static str, Input)> {
        let text = self.text.clone().map(|text| ("--text", text.into_encoded_bytes()));
        let (name, bytes) = text.or_else(|| Some(("--hex", self.hex.clone()?)))?;
        Some((name, Input::Whole(Source::from_bytes(bytes))))
    }

    pub fn settings(&self) -> Settings {
        self.guess.settings(self.encoding.encoding)
    }

    pub fn compared(&self, bytes: &[u8]) -> anyhow::Result<Vec<Encoding>> {
        let encodings = self.compare.iter().map(|requested| requested.for_reading(bytes));
        let encodings: Vec<_> = itertools::Itertools::unique(encodings).collect();
        anyhow::ensure!(encodings.len() <= MOST_COLUMNS, "--compare takes at most {MOST_COLUMNS} encodings");
        Ok(encodings)
    }

    /// Whether the options mean nothing without the bytes, as `-s -16` and `-e utf-16` do not.
    pub fn needs_bytes(&self) -> bool {
        self.start.is_some()
            || self.compare.iter().chain(&self.encoding.encoding).any(|requested| requested.implies_bom)
    }

    pub fn symbols(&self) -> Symbols {
        match (self.cjk_widths, self.ascii) {
            (true, _) => Symbols::CjkWidths,
            (_, true) => Symbols::Ascii,
            _ => Symbols::Unicode,
        }
    }

    pub fn bytes_per_row(&self) -> Option<usize> {
        self.width.map(usize::from)
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rows: RowArgs,

    /// Stop after this many bytes
    #[arg(short = 'n', long, value_parser = parse_size)]
    length: Option<usize>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    dump(&args.rows, args.length)
}

pub fn dump(args: &RowArgs, length: Option<usize>) -> anyhow::Result<Status> {
    if args.literal().is_none() {
        let path = input::path_or_stdin(args.file.as_deref())?;
        input::ensure_apart(path, same_file::Handle::stdout()).context("standard output")?;
    }
    let (name, source) = open(args, length)?;
    let source = Arc::new(source);
    let bytes = source.bytes();
    let start = args.start.map_or(Offset::START, |start| start.resolve(bytes.len()));
    anyhow::ensure!(
        start.0 <= bytes.len(),
        "{name}: -s {} is past the end, which is at {}",
        start.0,
        bytes.len()
    );
    let span = Span::new(start, start.ahead(length.unwrap_or(usize::MAX), bytes));

    let mut readings: Vec<Reading> = args.compared(bytes)?.into_iter().map(Reading::from).collect();
    if readings.is_empty() {
        readings.push(best_reading(&source, span, args.settings()));
    }
    let grid = Grid::new(
        args.bytes_per_row().unwrap_or(if readings.len() > 1 { 8 } else { 16 }),
        readings.len(),
        bytes.len(),
    );
    let printer = Printer { bytes, grid, symbols: args.symbols(), spare_columns: Mutex::default() };
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => printer.print(span, readings, Printer::plain_rows),
        _ => printer.print(span, readings, Printer::coloured_rows),
    }?;
    source.verify().context(name)?;
    Ok(Status::Fine)
}

/// With `-n`, an endless input is read only as far as needed.
fn open(args: &RowArgs, length: Option<usize>) -> anyhow::Result<(String, Source)> {
    /// The last character may run on past the last byte asked for.
    const OVERHANG: usize = 3;
    let (name, input) = match args.literal() {
        Some((name, input)) => (name.to_owned(), Ok(input)),
        None => match input::path_or_stdin(args.file.as_deref())? {
            path if is_stdin(path) => ("-".to_owned(), Input::stdin()),
            path => (visible_path(path), Input::open(path)),
        },
    };
    let wanted = match (args.start.unwrap_or(Start::At(Offset::START)), length) {
        (Start::At(start), Some(length)) => start.0.saturating_add(length).saturating_add(OVERHANG),
        _ => usize::MAX,
    };
    let source = input.and_then(|input| input.into_prefix(wanted)).with_context(|| name.clone())?;
    Ok((name, source))
}

/// A small part of a large file must not wait for the rest to be read.
fn best_reading(source: &Arc<Source>, span: Span, settings: Settings) -> Reading {
    const QUICKLY_READ: usize = 16 << 20;
    let (bytes, hints) = (source.bytes(), settings.hints_for(source.bytes()));
    match hints.encoding {
        Some(forced) => forced.into(),
        None if bytes.len() - span.len() > QUICKLY_READ => Reading::detected(&detect::glance(bytes, &hints)),
        None => {
            let settings = Settings { listed_stretches: Reading::MOST_STRETCHES, ..settings };
            let file = Analysis::new(source.clone(), None, settings.into(), &Progress::default());
            Reading::of(&file, &file.stretch_map(&Progress::default()))
        }
    }
}

struct Printer<'a> {
    bytes: &'a [u8],
    grid: Grid,
    symbols: Symbols,
    /// What the workers have learnt of the codes, between their batches.
    spare_columns: Mutex<Vec<Vec<GlyphColumn>>>,
}

impl Printer<'_> {
    fn print<const COLOUR: bool>(
        &self,
        span: Span,
        mut readings: Vec<Reading>,
        rows: fn(&Self, Span, Vec<Reading>, &mut Ansi<COLOUR>),
    ) -> io::Result<()> {
        if span.is_empty() {
            return Ok(());
        }
        // Not through anstream: colour is settled already, and its filter would cost more than the layout.
        let mut out = io::stdout().lock();
        let mut heading = Ansi::<COLOUR>::new(self.symbols);
        heading.put_line(&self.heading(&readings));
        out.write_all(heading.bytes())?;

        let batches = Direction::Forward.blocks(span, self.whole_rows(BATCH)).map(|batch| {
            self.settle(&mut readings, batch);
            (batch, readings.clone())
        });
        let spare_buffers = Mutex::new(Vec::new());
        let spares = || spare_buffers.lock().expect("nothing panics while it holds the lock");
        let print_batch = |(batch, readings): (Span, Vec<Reading>)| {
            let mut ansi = spares().pop().unwrap_or_else(|| Ansi::<COLOUR>::new(self.symbols));
            rows(self, batch, readings, &mut ansi);
            ansi
        };
        let flow = parallel::map_in_order(None, batches, print_batch, |mut rows| {
            let written = out.write_all(rows.bytes());
            rows.clear();
            spares().push(rows);
            written.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        flow.break_value().map_or_else(|| out.flush(), Err)
    }

    fn whole_rows(&self, len: usize) -> usize {
        len.next_multiple_of(self.grid.bytes_per_row)
    }

    /// Carries a known boundary along, so that unbroken text is never read from its start again.
    fn settle(&self, readings: &mut [Reading], span: Span) {
        for reading in readings {
            reading.settle(self.bytes, span.start);
        }
    }

    fn heading(&self, readings: &[Reading]) -> Line {
        readings.iter().enumerate().fold(self.grid.ruler(None), |line, (column, reading)| {
            line.fitted(self.grid.column_x(column), self.symbols).text(reading.name(), Tone::Accent)
        })
    }

    fn plain_rows(&self, batch: Span, mut readings: Vec<Reading>, ansi: &mut Ansi<false>) {
        let spares = || self.spare_columns.lock().expect("nothing panics while it holds the lock");
        let mut columns = spares().pop().unwrap_or_default();
        columns.resize_with(readings.len(), || GlyphColumn::new(self.symbols));
        for span in Direction::Forward.blocks(batch, self.whole_rows(PAGE)) {
            self.settle(&mut readings, span);
            columns
                .iter_mut()
                .zip(&readings)
                .for_each(|(column, reading)| column.read(self.bytes, reading, span));
            print_plain_rows(self.bytes, span, self.grid, &columns, ansi);
        }
        spares().push(columns);
    }

    fn coloured_rows(&self, batch: Span, mut readings: Vec<Reading>, ansi: &mut Ansi<true>) {
        for span in Direction::Forward.blocks(batch, self.whole_rows(PAGE)) {
            self.settle(&mut readings, span);
            let page =
                RowBlock::read(self.bytes, span, self.grid, &readings, Some(&readings[0]), self.symbols);
            for row in 0..page.row_count() {
                // An accent is a second cell in the place of one.
                ansi.line(2 * self.grid.width(), |canvas| page.draw_row(row, canvas, |_, _| Highlight::None));
            }
        }
    }
}
