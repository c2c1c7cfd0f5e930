//! Numbers and standings, as the panes word them.

use crate::{
    codec::Requested,
    detect::percent,
    findings::Severity,
    layout::{Line, Reading, Symbols, Tone},
    scan::Excerpt,
    span::Span,
    tui::state::{Inspector, LIKELY},
};

pub fn target_name(to: Requested) -> String {
    format!("{}{}", to.encoding, if to.implies_bom { " with BOM" } else { "" })
}

/// `FranÃ§ois → François`: a change, with the rest of the words that it touches.
pub fn change(excerpt: &Excerpt, new: &str, width: usize, symbols: Symbols) -> Line {
    let is_word = |c: &char| c.is_alphanumeric();
    let before: Vec<char> = excerpt.before.chars().rev().take_while(is_word).take(12).collect();
    let before: String = before.into_iter().rev().collect();
    let after: String = excerpt.after.chars().take_while(is_word).take(12).collect();
    let side = |middle: &str, tone| {
        Line::new().text(&before, Tone::Plain).text(middle, tone).text(&after, Tone::Plain)
    };
    let new = Some(side(new, Tone::Good))
        .filter(|line| !line.is_empty())
        .unwrap_or(Line::new().text("nothing", Tone::Muted));
    let room = width.saturating_sub(3);
    let old = side(&excerpt.culprit, Tone::Warning)
        .label(if excerpt.after == "…" { "…" } else { "" }, Tone::Warning)
        .clipped(room.saturating_sub(new.width(symbols)).max(room / 2), symbols);
    old.label(" → ", Tone::Muted).append(new)
}

/// A column's name, and its standing if that is wanted and fits.
pub fn heading(inspector: &Inspector, column: usize, width: usize, with_standing: bool) -> Line {
    let (columns, symbols) = (&inspector.columns, inspector.screen().symbols);
    let (reading, is_focus) = (&columns.readings[column], column == columns.focus);
    let name = if reading.is_mended() || reading.is_of_strings() {
        reading.name()
    } else {
        reading.stretch_at(inspector.bytes(), inspector.cursor).encoding.name()
    };
    let pointer = if is_focus && columns.readings.len() > 1 && width > name.len() { "›" } else { "" };
    let name = Line::new()
        .label(pointer, Tone::Accent)
        .text(name, if is_focus { Tone::Accent } else { Tone::Plain });
    let both =
        with_standing.then(|| name.clone().label(" ", Tone::Plain).append(standing(inspector, reading)));
    both.filter(|both| both.width(symbols) <= width).unwrap_or(name)
}

pub fn size(bytes: usize) -> String {
    indicatif::HumanBytes(bytes as u64).to_string()
}

/// How far work on a whole file has got.
pub fn share(done: usize, len: usize) -> String {
    format!("{}%", (done as f64 * 100.0 / len.max(1) as f64).min(99.0) as usize)
}

pub fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Error => Tone::Error,
        Severity::Warning => Tone::Warning,
        Severity::Note => Tone::Note,
    }
}

/// A reading's confidence, or its faults.
pub fn standing(inspector: &Inspector, reading: &Reading) -> Line {
    /// Detection counts faults only in the words that it compared, and only for the encodings that it ranked.
    const SAMPLE: usize = 2 << 10;
    let (knowledge, bytes) = (&inspector.knowledge, inspector.bytes());
    let (confidence, faults) =
        knowledge.candidate(reading.encoding).map_or((0.0, 0), |it| (it.confidence, it.faults));
    let first = knowledge.detection().first_non_ascii.unwrap_or_default();
    let sample = knowledge.local.as_ref().map_or(Span::at(first, SAMPLE), |(span, _)| *span);
    let has_faults = faults > 0 || reading.units_over(bytes, sample).any(|unit| unit.fault().is_some());
    let (text, tone) = match (has_faults, confidence) {
        _ if bytes.is_empty()
            || reading.is_mended()
            || reading.is_of_strings()
            || knowledge.ranked().encoding.is_none() =>
        {
            return Line::new();
        }
        _ if reading.is_mixed() => ("here".to_owned(), Tone::Muted),
        (true, LIKELY..) => ("damaged".to_owned(), Tone::Warning),
        (true, _) => ("invalid".to_owned(), Tone::Error),
        (false, 0.5..) => (percent(confidence), Tone::Good),
        (false, LIKELY..) => (percent(confidence), Tone::Warning),
        (false, _) => (percent(confidence), Tone::Muted),
    };
    Line::new().text(text, tone)
}
