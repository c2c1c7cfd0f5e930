//! Numbers and standings, as the panes word them.

use crate::{
    detect::percent,
    findings::Severity,
    layout::{Line, Reading, Tone},
    span::Span,
    tui::{inspector::Inspector, survey::LIKELY},
};

/// `1,234`.
pub fn grouped(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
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
    /// How much is read of an encoding that detection did not rank.
    const SAMPLE: usize = 2 << 10;
    let (survey, bytes) = (&inspector.survey, inspector.bytes());
    let (text, tone) = match survey.candidate(reading.encoding) {
        _ if bytes.is_empty() => return Line::new(),
        _ if reading.is_mixed() => ("by stretch".to_owned(), Tone::Good),
        Some(it) if it.faults > 0 && it.confidence >= LIKELY => ("damaged".to_owned(), Tone::Warning),
        Some(it) if it.faults > 0 => ("invalid".to_owned(), Tone::Error),
        Some(it) if it.confidence >= 0.5 => (percent(it.confidence), Tone::Good),
        Some(it) => {
            (percent(it.confidence), if it.confidence >= LIKELY { Tone::Warning } else { Tone::Muted })
        }
        None => {
            let start = survey.detection.first_non_ascii.unwrap_or(0);
            if reading.units_over(bytes, Span::at(start, SAMPLE)).any(|unit| unit.fault().is_some()) {
                ("invalid".to_owned(), Tone::Error)
            } else {
                (percent(0.0), Tone::Muted)
            }
        }
    };
    Line::new().text(text, tone)
}
