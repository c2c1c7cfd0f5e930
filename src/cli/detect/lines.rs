//! `--lines`: a verdict on each line.

use std::{
    borrow::Cow,
    io::{self, Write},
    path::Path,
};

use itertools::Itertools;
use serde::Serialize;

use crate::{
    analysis::{Analysis, grid},
    cli::{
        options::Format,
        output::{json_line, rounded},
    },
    codec::{Boundary, Encoding},
    detect::{self, LineVerdict, percent},
    parallel::{into_result, map_in_order, until_error},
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
    format: Format,
    path: &Path,
    file: &Analysis,
    with_name: bool,
) -> io::Result<()> {
    let (bytes, detection) = (file.bytes(), &file.detection);
    let (name, shown_name) = (path.to_string_lossy(), visible_path(path));
    let Some(main) = detection.encoding else {
        return match format {
            Format::Text => writeln!(out, "{shown_name}: binary"),
            Format::Json => json_line(out, &serde_json::json!({ "path": name, "encoding": null })),
        };
    };
    let prefix = if with_name { format!("{shown_name}:") } else { String::new() };

    let mut next_line = 1;
    // A line that is longer than a chunk is still one line.
    let join = |chunk: Span, next: Span| {
        let ends_line = main.line_ends(bytes, Span::new(chunk.end.back(4), chunk.end)).next().is_some();
        if ends_line { Err((chunk, next)) } else { Ok(Span::new(chunk.start, next.end)) }
    };
    let chunks = grid::cuts(bytes, main, Boundary::START, grid::CHUNK_LEN)
        .map(|(start, end)| Span::new(start.offset, end));
    let numbered = chunks.coalesce(join).map(|chunk| {
        let first = next_line;
        next_line += main.count_line_ends(bytes, chunk);
        (first, chunk)
    });
    let work = |(first, chunk): (usize, Span)| {
        let mut rows = Vec::new();
        for (LineVerdict { span, encoding, confidence }, line) in
            detect::lines(bytes, chunk, detection, &file.hints).zip(first..)
        {
            let text = encoding.decode_lossy(&span.of(bytes)[..span.len().min(SHOWN)]);
            let (offset, length) = (span.start, span.len());
            match format {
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
    into_result(map_in_order(None, numbered, work, |rows| {
        until_error(rows.and_then(|rows| out.write_all(&rows)))
    }))
}
