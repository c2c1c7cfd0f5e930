//! The one sentence that says whether anything is wrong, where, and what to do.

use std::cmp::Reverse;

use super::{details::position, words::tone};
use crate::{
    codec::Encoding,
    detect::percent,
    findings::{Certainty, Code, Finding, Quoting, Severity},
    layout::{Line, Tone},
    tui::state::Inspector,
};

pub fn lines(inspector: &Inspector, height: usize) -> Vec<Line> {
    let (width, symbols) = (inspector.screen().inner_width(), inspector.screen().symbols);
    let visited = inspector.visited.as_ref().filter(|finding| is_under_cursor(inspector, finding));
    let (sentence, advice) = match (visited, wrong_choice(inspector), subject(inspector)) {
        (None, Some(warning), _) => (warning, Line::new()),
        (None, _, Some(note)) if note.code.severity() == Severity::Note => {
            let (sentence, advice) = about(inspector, note);
            (Line::new().text("No faults. ", Tone::Good).append(sentence), advice)
        }
        (Some(finding), ..) | (.., Some(finding)) => about(inspector, finding),
        (None, None, None) => (summary(inspector), Line::new()),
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

fn is_under_cursor(inspector: &Inspector, finding: &Finding) -> bool {
    finding.span.start == inspector.cursor || finding.span.contains(inspector.cursor)
}

/// Under the wrong `-e`, a healthy file is full of faults, and their fixes would ruin it.
fn wrong_choice(inspector: &Inspector) -> Option<Line> {
    let detection = inspector.knowledge.detection();
    let (forced, detected) = (inspector.knowledge.forced?, detection.encoding?);
    let is_alike = inspector.knowledge.reads_alike(&forced.into(), &detected.into());
    (!is_alike && !detection.ambiguous).then(|| {
        let better = format!("It reads better as {detected} ({}).", percent(detection.confidence));
        Line::new()
            .text(better, Tone::Warning)
            .text(format!(" It is shown and checked as {forced}, as -e says."), Tone::Plain)
    })
}

/// The gravest fault under the cursor, else the first fault, else a note under the cursor.
fn subject(inspector: &Inspector) -> Option<&Finding> {
    let findings = || inspector.knowledge.findings().iter().map(|found| &found.finding);
    let is_fault = |finding: &&Finding| finding.code.severity() > Severity::Note;
    let here = || findings().filter(|finding| is_under_cursor(inspector, finding));
    (here().filter(is_fault).min_by_key(|finding| (Reverse(finding.code.severity()), finding.span.len())))
        .or_else(|| findings().find(is_fault))
        .or_else(|| here().find(|finding| finding.code != Code::NotUtf8))
}

fn about(inspector: &Inspector, finding: &Finding) -> (Line, Line) {
    let start = finding.span.start;
    let listed = inspector.knowledge.findings().iter().find(|found| found.finding.span.start == start);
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
    let knowledge = &inspector.knowledge;
    let say = |headline: String, tone, rest: &str| Line::new().text(headline, tone).text(rest, Tone::Plain);
    let is_filling = inspector.document.is_filling();
    let encoding = match knowledge.encoding() {
        _ if inspector.bytes().is_empty() && is_filling => {
            return say("Waiting for input.".into(), Tone::Strong, "");
        }
        _ if inspector.bytes().is_empty() => {
            return say("Empty.".into(), Tone::Strong, " There are no bytes to read.");
        }
        None => return say("Binary data.".into(), Tone::Strong, " It is not text in any encoding."),
        Some(encoding) => encoding,
    };
    if knowledge.report.is_none() || is_filling {
        return say(format!("{encoding} so far."), Tone::Strong, " The rest is still being read.");
    }
    let is_utf8 = knowledge.report.as_ref().is_some_and(|report| report.count(Code::NotUtf8) == 0)
        || knowledge.candidate(Encoding::UTF_8).is_some_and(|utf8| utf8.faults == 0);
    let rest = match encoding {
        Encoding::US_ASCII => " It reads the same in UTF-8 and in most other encodings.",
        _ if encoding.has_shifts() => " It passes for UTF-8, and then shows as escapes.",
        _ if encoding == Encoding::UTF_8 || is_utf8 => "",
        _ if encoding.is_ascii_compatible() => " It is not valid UTF-8.",
        _ => " It is not UTF-8.",
    };
    say(format!("{encoding} throughout, no faults."), Tone::Good, rest)
}
