//! One JSON object for each file.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use serde::Serialize;

use super::Outcome;
use crate::{
    cli::output::{json_line, rounded},
    codec::Encoding,
    detect::declarations::{self, Kind, Ruling},
    language::Language,
    span::Offset,
};

/// How many readings are listed without `--all`.
const LISTED: usize = 5;
const PREVIEW_CHARS: usize = 60;

#[derive(Serialize)]
struct Record<'a> {
    path: Cow<'a, str>,
    encoding: Option<Encoding>,
    confidence: f64,
    ambiguous: bool,
    language: Option<&'static str>,
    candidates: Vec<Candidate<'a>>,
    evidence: &'a [String],
    faults: usize,
    segment_count: usize,
    segments: Vec<Segment>,
    declarations: Vec<Declaration<'a>>,
}

#[derive(Serialize)]
struct Candidate<'a> {
    encoding: Encoding,
    confidence: f64,
    alike: &'a [Encoding],
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<String>,
}

#[derive(Serialize)]
struct Segment {
    offset: Offset,
    length: usize,
    encoding: Encoding,
    ambiguous: bool,
}

#[derive(Serialize)]
struct Declaration<'a> {
    kind: Kind,
    /// Null for the HTTP header, which is not in the file.
    offset: Option<usize>,
    label: &'a str,
    encoding: Option<Encoding>,
    /// Why readers obey this one, if they do.
    obeyed: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    obeyed_by_html4: Option<&'static str>,
}

pub fn write(out: &mut impl Write, outcome: &Outcome<'_>, all: bool) -> io::Result<()> {
    let Outcome { path, detection, survey, .. } = outcome;
    let preview = |encoding: Encoding| {
        let units = encoding.units(outcome.telling_line(encoding));
        units
            .flat_map(|unit| unit.chars().chain(unit.fault().map(|_| '\u{FFFD}')))
            .take(PREVIEW_CHARS)
            .collect()
    };
    let candidates =
        detection.candidates.iter().take(if all { usize::MAX } else { LISTED }).map(|one| Candidate {
            encoding: one.encoding,
            confidence: rounded(one.confidence),
            alike: &one.alike,
            preview: all.then(|| preview(one.encoding)),
        });
    let segments = survey.segments.iter().map(|segment| Segment {
        offset: segment.span.start,
        length: segment.span.len(),
        encoding: segment.encoding,
        ambiguous: segment.ambiguous,
    });
    let declarations = detection.declarations.iter().map(|one| {
        let reason =
            |ruling: Option<Ruling<'_>>| ruling.filter(|it| it.declaration == one).map(|it| it.reason);
        Declaration {
            kind: one.kind,
            offset: (one.kind != Kind::Header).then_some(one.span.start.0),
            label: &one.label,
            encoding: one.encoding,
            obeyed: reason(declarations::obeyed(&detection.declarations)),
            obeyed_by_html4: reason(declarations::obeyed_by_html4(&detection.declarations)),
        }
    });
    let record = Record {
        path: path.to_string_lossy(),
        encoding: detection.encoding,
        confidence: rounded(detection.confidence),
        ambiguous: detection.ambiguous,
        language: detection.language.map(Language::tag),
        candidates: candidates.collect(),
        evidence: &detection.evidence,
        faults: survey.faults,
        segment_count: survey.segment_count,
        segments: segments.collect(),
        declarations: declarations.take(super::MOST_DECLARATIONS).collect(),
    };
    json_line(out, &record)
}
