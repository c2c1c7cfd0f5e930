//! The one sentence that says whether anything is wrong, where, and what to do.

use super::{details::position, words::tone};
use crate::{
    codec::Encoding,
    detect::percent,
    findings::{Certainty, Code, Finding, Quoting, Severity},
    layout::{Line, Tone},
    tui::inspector::Inspector,
};

pub fn lines(inspector: &Inspector, height: usize) -> Vec<Line> {
    let (width, symbols) = (inspector.screen().inner_width(), inspector.screen().symbols);
    let (sentence, advice) = match subject(inspector) {
        Some(finding) => about(inspector, finding),
        None => (summary(inspector), Line::new()),
    };
    // The advice survives, even where the sentence is cut.
    let mut room = width * height;
    loop {
        let mut rows =
            sentence.clone().clipped(room, symbols).append(advice.clone()).wrapped(width, 0, symbols);
        if rows.len() <= height || room == 0 {
            rows.resize(height, Line::new());
            return rows;
        }
        room -= 1;
    }
}

/// The finding just jumped to, else a fault under the cursor, else the first fault, else a note under the cursor.
fn subject(inspector: &Inspector) -> Option<&Finding> {
    let findings = || inspector.survey.findings().iter().map(|found| &found.finding);
    let is_fault = |finding: &&Finding| finding.code.severity() > Severity::Note;
    let is_here = |finding: &&Finding| {
        finding.span.start == inspector.cursor || finding.span.contains(inspector.cursor)
    };
    (inspector.visited.as_ref().filter(is_here))
        .or_else(|| {
            findings()
                .filter(is_fault)
                .filter(is_here)
                .min_by_key(|finding| (std::cmp::Reverse(finding.code.severity()), finding.span.len()))
        })
        .or_else(|| findings().find(is_fault))
        .or_else(|| findings().filter(is_here).find(|finding| finding.code != Code::NotUtf8))
}

fn about(inspector: &Inspector, finding: &Finding) -> (Line, Line) {
    let start = finding.span.start;
    let listed = inspector.survey.findings().iter().find(|found| found.finding.span.start == start);
    let place = match (listed, position(inspector, start)) {
        (Some(found), _) => found.position.to_string(),
        (None, (Some(line), Some(column))) => format!("{line}:{column}"),
        _ => format!("0x{start:X}"),
    };
    let tone = tone(finding.code.severity());
    let sentence =
        Line::new().text(format!("{place} "), tone).text(finding.problem(Quoting::Allowed), Tone::Plain);
    let key = |words| Line::new().text(" F", Tone::Accent).text(words, Tone::Plain);
    match finding.fix.as_ref().filter(|_| inspector.document.path().is_some()).map(|fix| fix.certainty) {
        Some(Certainty::Certain) => (sentence, key(" fixes it.")),
        Some(Certainty::Guess) => (sentence, key(" offers a fix.")),
        _ => (sentence.text(format!(" {}", finding.remedy), Tone::Plain), Line::new()),
    }
}

fn summary(inspector: &Inspector) -> Line {
    let survey = &inspector.survey;
    let say = |headline: String, tone, rest: &str| Line::new().text(headline, tone).text(rest, Tone::Plain);
    let is_filling = inspector.document.is_filling();
    let encoding = match survey.encoding() {
        _ if inspector.bytes().is_empty() && is_filling => {
            return say("Waiting for input.".into(), Tone::Strong, "");
        }
        _ if inspector.bytes().is_empty() => {
            return say("Empty.".into(), Tone::Strong, " There are no bytes to read.");
        }
        None => return say("Binary data.".into(), Tone::Strong, " It is not text in any encoding."),
        Some(encoding) => encoding,
    };
    if survey.report.is_none() || is_filling {
        return say(format!("{encoding} so far."), Tone::Strong, " The rest is still being read.");
    }
    let best = survey.detection.candidates.first().filter(|_| survey.detection.encoding.is_some());
    let is_utf8 = survey.candidate(Encoding::UTF_8).is_some_and(|utf8| utf8.faults == 0);
    let rest = match best {
        Some(best)
            if !survey.reads_alike(&best.encoding.into(), &encoding.into())
                && survey.detection.encoding != Some(encoding) =>
        {
            format!(" It reads better as {} ({}).", best.encoding, percent(best.confidence))
        }
        _ if encoding == Encoding::US_ASCII => {
            " It reads the same in UTF-8 and in most other encodings.".to_owned()
        }
        _ if encoding == Encoding::UTF_8 || is_utf8 => String::new(),
        _ if encoding.is_ascii_compatible() => " It is not valid UTF-8.".to_owned(),
        _ => " It is not UTF-8.".to_owned(),
    };
    say(format!("{encoding} throughout, no faults."), Tone::Good, &rest)
}
