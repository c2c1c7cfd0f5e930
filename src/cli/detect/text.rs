//! A line for each file, and the reasons under it.

use std::io::{self, Write};

use itertools::Itertools;

use super::description::{Description, MOST_DECLARATIONS};
use crate::readers::declarations::{self, Declaration, Kind, Ruling};
use crate::{
    codec::Encoding,
    detect::{Candidate, percent},
    layout::{self, Line, Symbols, Tone, write_ansi},
    span::Offset,
    typed::counted,
    unicode::visible_path,
};

const STRETCHES_SHOWN: usize = 10;
const PREVIEW_WIDTH: usize = 48;

pub fn write(out: &mut impl Write, file: &Description<'_>, with_reasons: bool, all: bool) -> io::Result<()> {
    let mut lines = vec![headline(file)];
    if with_reasons {
        lines.extend(file.detection.evidence.iter().map(|reason| indented().text(reason, Tone::Plain)));
        lines.extend(damage(file));
        lines.extend(declared(&file.detection.declarations));
        lines.extend(stretches(file));
    }
    if all {
        lines.extend(file.detection.candidates.iter().map(|candidate| reading(file, candidate)));
    }
    lines.iter().try_for_each(|line| write_ansi(out, line))
}

fn indented() -> Line {
    Line::new().label("  ", Tone::Plain)
}

fn headline(file: &Description<'_>) -> Line {
    let Description { path, detection, stretches, .. } = file;
    let mut line = Line::new().text(visible_path(path), Tone::Strong).label(": ", Tone::Plain);
    let Some(encoding) = detection.encoding else {
        let kind = detection.binary_kind.map(|kind| format!(" ({kind})")).unwrap_or_default();
        return line.label(format!("binary{kind}"), Tone::Muted);
    };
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
    let others = stretches.shares.iter().filter(|other| other.encoding != encoding);
    let share = |len: usize| percent(len as f32 / file.bytes.len() as f32);
    let others =
        others.map(|other| format!("{} ({} of the bytes)", other.encoding, share(other.bytes))).join(", ");
    if !others.is_empty() {
        line = line.item(format!("mixed with {others}"), Tone::Error);
    }
    if file.faults > 0 {
        line = line.item(counted(file.faults, "fault"), Tone::Error);
    }
    line
}

fn damage(file: &Description<'_>) -> Option<Line> {
    let unit = file.first_fault?;
    Some(
        indented()
            .text(format!("The first fault is at {:#X}, {}.", unit.span.start, unit.fault()?), Tone::Plain),
    )
}

fn declared(all: &[Declaration]) -> impl Iterator<Item = Line> {
    let (today, html4) = (declarations::obeyed(all), declarations::obeyed_by_html4(all));
    // The evidence has said all there is to say about a BOM on its own.
    let is_worth_listing = all.iter().any(|one| one.kind != Kind::Bom);
    all.iter().take(MOST_DECLARATIONS).filter(move |_| is_worth_listing).map(move |one| {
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

fn stretches(file: &Description<'_>) -> Vec<Line> {
    let stretches = &file.stretches;
    if stretches.count < 2 {
        return Vec::new();
    }
    let shown = stretches.listed.iter().take(STRETCHES_SHOWN).map(|stretch| {
        let name = format!("{}{}", stretch.encoding, if stretch.ambiguous { "?" } else { "" });
        let place = format!("{:08X}-{:08X}  ", stretch.span.start, stretch.span.end - 1);
        let line = indented().label(place, Tone::Muted).label(format!("{name:15} "), Tone::Plain);
        line.append(preview(stretch.span.of(file.bytes), stretch.encoding))
    });
    let more = stretches.count.checked_sub(STRETCHES_SHOWN).filter(|&more| more > 0);
    shown.chain(more.map(|more| indented().label(format!("and {more} more"), Tone::Muted))).collect()
}

fn reading(file: &Description<'_>, candidate: &Candidate) -> Line {
    let &Candidate { encoding, confidence, faults, .. } = candidate;
    let (state, tone) = match faults {
        1.. if confidence < 0.005 => ("invalid".to_owned(), Tone::Muted),
        _ => (percent(confidence), if confidence < 0.005 { Tone::Muted } else { Tone::Strong }),
    };
    let line = indented().label(format!("{encoding:15}{state:>8}  "), tone);
    let line = line.append(preview(file.telling_line(encoding), encoding));
    match candidate.alike.len() {
        0 => line,
        more => line.label(format!("  ({more} more alike)"), Tone::Muted),
    }
}

fn preview(bytes: &[u8], encoding: Encoding) -> Line {
    layout::preview(bytes, &encoding.into(), Offset::START, PREVIEW_WIDTH)
        .clipped(PREVIEW_WIDTH, Symbols::Unicode)
}
