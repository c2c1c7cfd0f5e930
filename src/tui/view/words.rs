//! Numbers and standings, as the panes word them.

use crate::{
    detect::percent,
    findings::Severity,
    layout::{Line, Reading, Tone},
    span::Span,
    tui::state::{Inspector, LIKELY},
};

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
    let sample = Span::at(knowledge.detection().first_non_ascii.unwrap_or_default(), SAMPLE);
    let has_faults = faults > 0 || reading.units_over(bytes, sample).any(|unit| unit.fault().is_some());
    let (text, tone) = match (has_faults, confidence) {
        _ if bytes.is_empty() => return Line::new(),
        _ if reading.is_mixed() => ("by line".to_owned(), Tone::Good),
        (true, LIKELY..) => ("damaged".to_owned(), Tone::Warning),
        (true, _) => ("invalid".to_owned(), Tone::Error),
        (false, 0.5..) => (percent(confidence), Tone::Good),
        (false, LIKELY..) => (percent(confidence), Tone::Warning),
        (false, _) => (percent(confidence), Tone::Muted),
    };
    Line::new().text(text, tone)
}
