//! The title bar: what the file is, and how much is wrong with it.

use super::words::{share, size};
use crate::{
    findings::{Code, Severity},
    layout::{Line, Tone},
    span::Span,
    tui::state::{GLANCE, Inspector, Screen},
    typed::counted_list,
};

/// The name, as many of the facts as fit, and the status at the right if it fits too.
pub fn bar(name: &str, facts: &[String], status: &str, screen: Screen) -> Line {
    let (width, symbols) = (screen.inner_width(), screen.symbols);
    let extended = |line: &Line, fact| line.clone().item(fact, Tone::Bar);
    let status = Line::new().label(status, Tone::Bar);
    // The folders in a path give way to the facts, and the file's own name does not.
    let own_name = Line::new().text(name.rsplit('/').next().unwrap_or(name), Tone::Bar).width(symbols) + 2;
    let wanted = facts.iter().map(|fact| fact.chars().count() + 3).sum::<usize>() + status.width(symbols) + 2;
    let room = width.saturating_sub(wanted).max(own_name.min(width * 3 / 5));
    let whole = Line::new().text(name, Tone::Bar);
    let endings =
        name.match_indices('/').map(|(at, _)| Line::new().label("…", Tone::Bar).text(&name[at..], Tone::Bar));
    let fitting = std::iter::once(whole.clone()).chain(endings).find(|line| line.width(symbols) <= room);
    let mut line = fitting.unwrap_or_else(|| whole.clipped_at_start(room, symbols));
    for (index, fact) in facts.iter().enumerate() {
        // The size and the encoding matter more than the status.
        let reserved = if index < 2 { 0 } else { status.width(symbols) + 2 };
        if extended(&line, fact).width(symbols) + reserved <= width {
            line = extended(&line, fact);
        }
    }
    let free = width - line.width(symbols);
    let status = if status.width(symbols) + 2 <= free { status } else { Line::new() };
    let gap = " ".repeat(free - status.width(symbols));
    Line::new().label(" ", Tone::Bar).append(line).label(gap, Tone::Bar).append(status).label(" ", Tone::Bar)
}

pub fn tally(errors: usize, warnings: usize, notes: usize) -> String {
    counted_list(&[(errors, "error"), (warnings, "warning"), (notes, "note")])
}

pub fn of_inspector(inspector: &Inspector) -> Line {
    let knowledge = &inspector.knowledge;
    let mut facts = vec![size(inspector.bytes().len())];
    if !inspector.bytes().is_empty() {
        let (focused, best) = (inspector.columns.focused().unmended(), &knowledge.best);
        let is_best = focused.name() == best.name();
        facts.push(if is_best { encoding(inspector) } else { format!("shown as {}", focused.name()) });
        let is_as_detected = is_best && knowledge.encoding() == knowledge.detection().encoding;
        facts.extend(
            knowledge
                .detection()
                .language
                .filter(|_| is_as_detected)
                .map(|language| language.name().to_owned()),
        );
        facts.extend(line_ends(inspector).map(str::to_owned));
    }
    let status = match (knowledge.done(), &knowledge.report) {
        _ if inspector.document.is_filling() => "reading…".to_owned(),
        (Some(done), None) => format!("scanning {}", share(done, knowledge.len)),
        (_, Some(report)) => {
            // The verdict already says what that note does.
            let notes = report.total(Severity::Note) - report.count(Code::NotUtf8);
            tally(report.total(Severity::Error), report.total(Severity::Warning), notes)
        }
        (None, None) => String::new(),
    };
    let remarks = [
        inspector.filter.as_ref().map(|_| "filtered".to_owned()),
        (inspector.follows
            && (inspector.has_grown || inspector.document.is_filling() || inspector.document.is_log()))
        .then(|| "following".to_owned()),
        Some(status).filter(|status| !status.is_empty()),
    ];
    bar(
        &inspector.document.name,
        &facts,
        &remarks.into_iter().flatten().collect::<Vec<_>>().join(", "),
        inspector.screen(),
    )
}

fn encoding(inspector: &Inspector) -> String {
    let best = &inspector.knowledge.best;
    let Some(encoding) = inspector.knowledge.encoding() else {
        return inspector
            .knowledge
            .detection()
            .binary_kind
            .map_or("binary".to_owned(), |kind| kind.to_string());
    };
    match (best.others().first(), encoding.code_page()) {
        (Some(other), _) if best.others().iter().all(|stretch| stretch.encoding == other.encoding) => {
            format!("{} and {}", best.encoding, other.encoding)
        }
        (Some(_), _) => format!("{} and others", best.encoding),
        _ if encoding.bom_len(inspector.bytes()) > 0 => format!("{encoding} with BOM"),
        // Windows knows the CJK encodings by number.
        (_, Some(page @ 932..=950)) if inspector.screen().width >= 60 => format!("{encoding} (cp{page})"),
        _ => encoding.to_string(),
    }
}

pub fn line_ends(inspector: &Inspector) -> Option<&'static str> {
    let (knowledge, bytes) = (&inspector.knowledge, inspector.bytes());
    if knowledge.report.as_ref().is_some_and(|report| report.count(Code::MixedLineEndings) > 0) {
        return Some("mixed line ends");
    }
    let encoding = knowledge.encoding()?;
    let first = encoding.line_ends(bytes, Span::first(bytes.len().min(GLANCE))).next()?;
    Some(encoding.line_end_kind(first.of(bytes)).name())
}
