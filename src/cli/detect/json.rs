//! One JSON object for each file.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use serde::Serialize;

use super::description::{Description, MOST_DECLARATIONS};
use crate::{
    cli::output::{json_line, rounded},
    codec::Encoding,
    language::Language,
    readers::declarations::{self, Kind, Ruling},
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
    candidates: Vec<CandidateRecord<'a>>,
    evidence: &'a [String],
    faults: usize,
    segment_count: usize,
    segments: Vec<StretchRecord>,
    declarations: Vec<DeclarationRecord<'a>>,
}

#[derive(Serialize)]
struct CandidateRecord<'a> {
    encoding: Encoding,
    confidence: f64,
    alike: &'a [Encoding],
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<String>,
}

#[derive(Serialize)]
struct StretchRecord {
    offset: Offset,
    length: usize,
    encoding: Encoding,
    ambiguous: bool,
}

#[derive(Serialize)]
struct DeclarationRecord<'a> {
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

pub fn write(out: &mut impl Write, file: &Description<'_>, all: bool) -> io::Result<()> {
    let Description { path, detection, stretches, .. } = file;
    let preview = |encoding: Encoding| {
        let units = encoding.units(file.telling_line(encoding));
        units
            .flat_map(|unit| unit.chars().chain(unit.fault().map(|_| '\u{FFFD}')))
            .take(PREVIEW_CHARS)
            .collect()
    };
    let candidates =
        detection.candidates.iter().take(if all { usize::MAX } else { LISTED }).map(|one| CandidateRecord {
            encoding: one.encoding,
            confidence: rounded(one.confidence),
            alike: &one.alike,
            preview: all.then(|| preview(one.encoding)),
        });
    let segments = stretches.listed.iter().map(|stretch| StretchRecord {
        offset: stretch.span.start,
        length: stretch.span.len(),
        encoding: stretch.encoding,
        ambiguous: stretch.ambiguous,
    });
    let declarations = detection.declarations.iter().map(|one| {
        let reason =
            |ruling: Option<Ruling<'_>>| ruling.filter(|it| it.declaration == one).map(|it| it.reason);
        DeclarationRecord {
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
        faults: file.faults,
        segment_count: stretches.count,
        segments: segments.collect(),
        declarations: declarations.take(MOST_DECLARATIONS).collect(),
    };
    json_line(out, &record)
}
