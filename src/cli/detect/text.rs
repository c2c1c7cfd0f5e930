//! A line for each file, and the reasons under it.

use std::io::{self, Write};

use itertools::Itertools;

use super::Outcome;
use crate::{
    codec::Encoding,
    detect::{
        Candidate,
        declarations::{self, Declaration, Kind, Ruling},
        percent,
    },
    layout::{self, Line, Symbols, Tone, write_ansi},
    span::Offset,
    typed::counted,
    unicode::visible_path,
};

const SEGMENTS_SHOWN: usize = 10;
const PREVIEW_WIDTH: usize = 48;

pub fn write(out: &mut impl Write, outcome: &Outcome<'_>, with_reasons: bool, all: bool) -> io::Result<()> {
    let mut lines = vec![headline(outcome)];
    if with_reasons {
        lines.extend(outcome.detection.evidence.iter().map(|reason| indented().text(reason, Tone::Plain)));
        lines.extend(damage(outcome));
        lines.extend(declared(&outcome.detection.declarations));
        lines.extend(stretches(outcome));
    }
    if all {
        lines.extend(outcome.detection.candidates.iter().map(|candidate| reading(outcome, candidate)));
    }
    lines.iter().try_for_each(|line| write_ansi(out, line))
}

fn indented() -> Line {
    Line::new().label("  ", Tone::Plain)
}

fn headline(outcome: &Outcome<'_>) -> Line {
    let Outcome { path, detection, survey, .. } = outcome;
    let mut line = Line::new().text(visible_path(path), Tone::Strong).label(": ", Tone::Plain);
    let Some(encoding) = detection.encoding else { return line.label("binary", Tone::Muted) };
    let tone = if detection.ambiguous { Tone::Warning } else { Tone::Good };
    line = line.label(format!("{encoding} {}", percent(detection.confidence)), tone);
    if let Some(language) = detection.language {
        line = line.item(language.name(), Tone::Plain);
    }
    if detection.ambiguous {
        let rival = detection.candidates.get(1).filter(|rival| rival.confidence >= 0.005);
        let rival = rival.map(|rival| format!(", or {} {}", rival.encoding, percent(rival.confidence)));
        line = line.item(format!("ambiguous{}", rival.unwrap_or_default()), Tone::Warning);
    }
    let others = survey.shares.iter().filter(|(other, _)| *other != encoding);
    let share = |len: usize| percent(len as f32 / outcome.bytes.len() as f32);
    let others = others.map(|&(other, len)| format!("{other} ({} of the bytes)", share(len))).join(", ");
    if !others.is_empty() {
        line = line.item(format!("mixed with {others}"), Tone::Error);
    }
    if survey.faults > 0 {
        line = line.item(counted(survey.faults, "fault"), Tone::Error);
    }
    line
}

fn damage(outcome: &Outcome<'_>) -> Option<Line> {
    let unit = outcome.survey.first_fault?;
    Some(
        indented()
            .text(format!("The first fault is at {:#X}, {}.", unit.span.start, unit.fault()?), Tone::Plain),
    )
}

fn declared(all: &[Declaration]) -> impl Iterator<Item = Line> {
    let (today, html4) = (declarations::obeyed(all), declarations::obeyed_by_html4(all));
    // The evidence has said all there is to say about a BOM on its own.
    let is_worth_listing = all.iter().any(|one| one.kind != Kind::Bom);
    all.iter().take(super::MOST_DECLARATIONS).filter(move |_| is_worth_listing).map(move |one| {
        let place =
            if one.kind == Kind::Header { String::new() } else { format!(" at {:#X}", one.span.start) };
        let taken = match one.encoding {
            Some(encoding) if encoding.name().eq_ignore_ascii_case(&one.label) => String::new(),
            Some(encoding) => format!(", read as {encoding}"),
            None if one.is_unknown() => ", which its reader does not know".to_owned(),
            None => ", which mojiscope cannot read".to_owned(),
        };
        let reason =
            |ruling: Option<Ruling<'_>>| ruling.filter(|it| it.declaration == one).map(|it| it.reason);
        let fate = match (reason(today), reason(html4)) {
            (Some(reason), _) => format!("obeyed, because {reason}"),
            (None, Some(reason)) => format!("obeyed only under the old rules, because {reason}"),
            (None, None) => "not obeyed".to_owned(),
        };
        let heading = indented().label(format!("{}{place}: ", one.kind), Tone::Muted);
        heading.text(format!("{}{taken}; {fate}.", one.label), Tone::Plain)
    })
}

fn stretches(outcome: &Outcome<'_>) -> Vec<Line> {
    let survey = &outcome.survey;
    if survey.segment_count < 2 {
        return Vec::new();
    }
    let shown = survey.segments.iter().take(SEGMENTS_SHOWN).map(|segment| {
        let name = format!("{}{}", segment.encoding, if segment.ambiguous { "?" } else { "" });
        let place = format!("{:08X}-{:08X}  ", segment.span.start, segment.span.end - 1);
        let line = indented().label(place, Tone::Muted).label(format!("{name:15} "), Tone::Plain);
        line.append(preview(segment.span.of(outcome.bytes), segment.encoding))
    });
    let more = survey.segment_count.checked_sub(SEGMENTS_SHOWN).filter(|&more| more > 0);
    shown.chain(more.map(|more| indented().label(format!("and {more} more"), Tone::Muted))).collect()
}

fn reading(outcome: &Outcome<'_>, candidate: &Candidate) -> Line {
    let &Candidate { encoding, confidence, faults, .. } = candidate;
    let (state, tone) = match faults {
        1.. if confidence < 0.005 => ("invalid".to_owned(), Tone::Muted),
        _ => (percent(confidence), if confidence < 0.005 { Tone::Muted } else { Tone::Strong }),
    };
    let line = indented().label(format!("{encoding:15}{state:>8}  "), tone);
    let line = line.append(preview(outcome.telling_line(encoding), encoding));
    match candidate.alike.len() {
        0 => line,
        more => line.label(format!("  ({more} more alike)"), Tone::Muted),
    }
}

fn preview(bytes: &[u8], encoding: Encoding) -> Line {
    layout::preview(bytes, &encoding.into(), Offset::START, PREVIEW_WIDTH)
        .clipped(PREVIEW_WIDTH, Symbols::Unicode)
}
