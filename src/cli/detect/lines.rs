//! `--lines`: a verdict on each line.

use std::{
    borrow::Cow,
    io::{self, Write},
    ops::ControlFlow,
    path::Path,
};

use anyhow::Context;
use itertools::Itertools;
use serde::Serialize;

use super::{Args, survey::CHUNK};
use crate::{
    cli::{
        options::Format,
        output::{json_line, rounded},
    },
    codec::{Boundary, Encoding},
    detect::{self, LineVerdict, percent},
    progress::Progress,
    scan::chunks::{self, Chunk},
    source::Source,
    span::{Offset, Span},
    unicode::{visible, visible_path},
};

/// A longer line is shown only this far.
const SHOWN: usize = 4096;

#[derive(Serialize)]
struct Record<'a> {
    path: &'a Cow<'a, str>,
    line: usize,
    offset: Offset,
    length: usize,
    encoding: Encoding,
    confidence: f64,
    text: &'a str,
}

pub fn print(
    out: &mut impl Write,
    args: &Args,
    path: &Path,
    source: &Source,
    with_name: bool,
) -> anyhow::Result<()> {
    let bytes = source.bytes();
    let hints = args.hints(bytes);
    let detection = detect::identify(bytes, &hints, &Progress::default());
    let (name, shown_name) = (path.to_string_lossy(), visible_path(path));
    let Some(main) = detection.encoding else {
        return Ok(match args.format.format {
            Format::Text => writeln!(out, "{shown_name}: binary"),
            Format::Json => json_line(out, &serde_json::json!({ "path": name, "encoding": null })),
        }?);
    };
    let prefix = if with_name { format!("{shown_name}:") } else { String::new() };

    let mut next_line = 1;
    // A line that is longer than a chunk is still one line.
    let join = |chunk: Chunk, next: Chunk| {
        let cut = chunk.span.end;
        let ends_line = main.line_ends(bytes, Span::new(cut.back(4), cut)).next().is_some();
        if ends_line {
            Err((chunk, next))
        } else {
            Ok(Chunk { span: Span::new(chunk.span.start, next.span.end), ..chunk })
        }
    };
    let numbered = chunks::split(bytes, main, Boundary::START, CHUNK / 8).coalesce(join).map(|chunk| {
        let first = next_line;
        next_line += main.count_line_ends(bytes, chunk.span);
        (first, chunk)
    });
    let work = |(first, chunk): (usize, Chunk)| {
        let mut rows = Vec::new();
        for (LineVerdict { span, encoding, confidence }, line) in
            detect::lines(bytes, chunk.span, &detection, &hints).zip(first..)
        {
            let text = encoding.decode_lossy(&span.of(bytes)[..span.len().min(SHOWN)]);
            let (offset, length) = (span.start, span.len());
            match args.format.format {
                Format::Text => {
                    writeln!(rows, "{prefix}{line}\t{encoding}\t{}\t{}", percent(confidence), visible(&text))
                }
                Format::Json => {
                    let confidence = rounded(confidence);
                    json_line(
                        &mut rows,
                        &Record { path: &name, line, offset, length, encoding, confidence, text: &text },
                    )
                }
            }?;
        }
        io::Result::Ok(rows)
    };
    let write = |rows: io::Result<Vec<u8>>| {
        rows.and_then(|rows| out.write_all(&rows)).map_or_else(ControlFlow::Break, ControlFlow::Continue)
    };
    if let ControlFlow::Break(error) = chunks::map_in_order(numbered, work, write) {
        return Err(error.into());
    }
    source.verify().context(shown_name)
}
