//! The one sentence that says whether anything is wrong, where, and what to do.

use itertools::Itertools;

use super::{
    details::position,
    words::{standing, tone},
};
use crate::{
    codec::Encoding,
    detect::percent,
    findings::{Certainty, Code, Finding, Quoting, Severity},
    layout::{Line, Tone},
    tui::state::{Criterion, Inspector, LIKELY, LineFilter, MOST_RUNS},
    typed::{counted, grouped},
};

/// What is so, and the way on. The way on survives where the first part is cut.
type Sentence = (Line, Line);

pub fn lines(inspector: &Inspector, height: usize) -> Vec<Line> {
    let (width, symbols) = (inspector.screen().inner_width(), inspector.screen().symbols);
    let is_visiting = inspector.visited.is_some() && inspector.finding_here().is_some();
    let instead = (inspector.filter.as_ref().and_then(filter_limit))
        .or_else(|| wrong_choice(inspector).filter(|_| !is_visiting))
        .or_else(|| other_reading(inspector).filter(|_| !is_visiting));
    let finding = inspector.current_finding().filter(|_| instead.is_none());
    let is_unsure = inspector.knowledge.detection().ambiguous && inspector.knowledge.forced.is_none();
    let (sentence, advice) = match (instead, finding) {
        (Some(sentence), _) => sentence,
        (_, Some(finding)) if finding.code.severity() > Severity::Note || is_visiting => {
            about(inspector, finding)
        }
        (_, Some(note)) if !is_unsure && inspector.knowledge.report.is_some() => {
            let (sentence, advice) = about(inspector, note);
            (Line::new().text("No faults. ", Tone::Good).append(sentence), advice)
        }
        _ => summary(inspector),
    };
    let count = finding.map(|finding| ordinal(inspector, finding)).unwrap_or_default();
    let count = Line::new().text(if width < 60 { "" } else { &count }, Tone::Muted);
    let spare = count.width(symbols) + if count.is_empty() { 0 } else { 2 };
    let mut room = width * height;
    loop {
        let mut rows =
            sentence.clone().clipped(room, symbols).append(advice.clone()).wrapped(width, 0, symbols);
        rows.resize(rows.len().max(height), Line::new());
        let place = rows.iter().position(|row| row.width(symbols) + spare <= width);
        if (rows.len() == height && place.is_some()) || room == 0 {
            rows.truncate(height);
            if let Some(row) = rows.get_mut(place.unwrap_or(height)).filter(|_| spare > 0) {
                *row = row.clone().fitted(width - count.width(symbols), symbols).append(count);
            }
            return rows;
        }
        room -= 1;
    }
}

fn say(headline: impl AsRef<str>, tone: Tone, rest: impl AsRef<str>) -> Line {
    Line::new().text(headline, tone).text(rest, Tone::Plain)
}

fn key(key: &str, words: &str) -> Line {
    Line::new().label(" ", Tone::Plain).label(key, Tone::Key).text(format!(" {words}"), Tone::Plain)
}

/// `2 of 14`, among the errors and warnings.
fn ordinal(inspector: &Inspector, finding: &Finding) -> String {
    let knowledge = &inspector.knowledge;
    let total =
        knowledge.report.as_ref().map_or(0, |it| it.total(Severity::Error) + it.total(Severity::Warning));
    let index = knowledge
        .faults()
        .position(|other| (other.code, other.span.start) == (finding.code, finding.span.start));
    let is_known =
        total > 1 && knowledge.unlisted_from().is_none_or(|unlisted| finding.span.start <= unlisted);
    index
        .filter(|_| is_known)
        .map(|index| format!("{} of {}", grouped(index + 1), grouped(total)))
        .unwrap_or_default()
}

fn filter_limit(filter: &LineFilter) -> Option<Sentence> {
    let words = match (filter.lines.len(), &filter.criterion) {
        (0, Criterion::Findings) => "No line has an error or a warning.".to_owned(),
        (0, Criterion::NonAscii) => "No line has non-ASCII text.".to_owned(),
        (0, Criterion::Matches(searcher)) => format!("No line matches \"{}\".", searcher.input),
        (MOST_RUNS, _) => format!("Only the first {} places are shown.", grouped(MOST_RUNS)),
        _ => return None,
    };
    Some((say(words, Tone::Warning, ""), key("Esc", "shows all lines.")))
}

/// Under the wrong `-e`, a healthy file is full of faults, and their fixes would ruin it.
fn wrong_choice(inspector: &Inspector) -> Option<Sentence> {
    let detection = inspector.knowledge.detection();
    let (forced, detected) = (inspector.knowledge.forced?, detection.encoding?);
    let is_alike = inspector.knowledge.reads_alike(&forced.into(), &detected.into());
    let is_on_show = inspector.columns.focused().encoding == forced && inspector.knowledge.local.is_none();
    (!is_alike && !detection.ambiguous && is_on_show).then(|| {
        let better = format!("It reads better as {detected} ({}).", percent(detection.confidence));
        (
            say(better, Tone::Warning, format!(" It is shown and checked as {forced}, as -e says.")),
            Line::new(),
        )
    })
}

/// Where the focused column is not the file's best reading, or the ranking is of a part.
fn other_reading(inspector: &Inspector) -> Option<Sentence> {
    let (knowledge, focused) = (&inspector.knowledge, inspector.columns.focused().unmended());
    let showing = Line::new().text(format!("Showing {}", focused.name()), Tone::Strong);
    let standing = standing(inspector, &focused);
    let showing = if standing.is_empty() {
        showing
    } else {
        showing.text(" (", Tone::Plain).append(standing).text(")", Tone::Plain)
    };
    let rest = match (&knowledge.local, knowledge.detection().encoding) {
        _ if focused.is_of_strings() => return None,
        (Some((span, local)), _) => format!(
            "; the {} at 0x{:X} read best as {}.",
            counted(span.len(), "byte"),
            span.start,
            local.encoding?
        ),
        _ if focused.name() == knowledge.best.name() || inspector.bytes().is_empty() => return None,
        (None, None) => "; as a whole it is binary data.".into(),
        _ if knowledge.best.is_mixed() => "; it is in more than one encoding.".into(),
        (None, Some(best)) if best == focused.encoding => ", which fits better than what -e names.".into(),
        (None, Some(best)) if knowledge.reads_alike(&focused, &best.into()) => {
            format!("; it reads the same as {best}.")
        }
        (None, Some(best)) => format!("; it reads best as {best}."),
    };
    let is_credible = knowledge.local.is_none()
        && knowledge.candidate(focused.encoding).is_some_and(|it| it.confidence >= LIKELY);
    let advice = if is_credible && focused.encoding != Encoding::UTF_8 {
        key("W", "saves it as UTF-8.")
    } else {
        Line::new()
    };
    Some((showing.text(rest, Tone::Plain), advice))
}

fn about(inspector: &Inspector, finding: &Finding) -> Sentence {
    let (knowledge, start) = (&inspector.knowledge, finding.span.start);
    let place = match (knowledge.index_of(finding), position(inspector, start)) {
        (Some(index), _) => knowledge.findings()[index].position.to_string(),
        (None, (Some(line), Some(column))) => format!("{line}:{column}"),
        _ => format!("0x{start:X}"),
    };
    let sentence = Line::new().text(format!("{place} "), tone(finding.code.severity()));
    let recovery = finding.recovery.as_ref().filter(|run| !run.text.is_empty());
    let sentence = match recovery {
        Some(run) => {
            let text = Line::new()
                .text(run.mended().unwrap_or(&run.text).chars().take(80).collect::<String>(), Tone::Good);
            sentence
                .text(
                    format!(
                        "{}{}: ",
                        run.story(),
                        if finding.series.is_some() { ", throughout the file" } else { "" }
                    ),
                    Tone::Plain,
                )
                .append(text.clipped(40, inspector.screen().symbols))
                .text(".", Tone::Plain)
        }
        None => sentence.text(finding.problem(Quoting::Allowed), Tone::Plain),
    };
    let is_file = inspector.document.path().is_some();
    match finding
        .fix
        .as_ref()
        .filter(|_| is_file && finding.code.severity() > Severity::Note)
        .map(|fix| fix.certainty)
    {
        Some(_) if recovery.is_some() => (sentence, key("F", "mends it.")),
        Some(Certainty::Certain) => (sentence, key("F", "fixes it.")),
        Some(_) => (sentence, key("F", "offers a fix.")),
        None if finding.code == Code::NotUtf8 => (sentence, key("W", "saves it as UTF-8.")),
        None if is_file && matches!(finding.code, Code::InvalidBytes | Code::LostText) => {
            (sentence, key("R", "retypes it."))
        }
        None => (sentence.text(format!(" {}", finding.remedy), Tone::Plain), Line::new()),
    }
}

fn about_binary_data(inspector: &Inspector) -> Sentence {
    let knowledge = &inspector.knowledge;
    let kind = knowledge.detection().binary_kind.map(|kind| format!(": {kind}")).unwrap_or_default();
    let string = knowledge.best.string_at(inspector.bytes(), inspector.cursor);
    let here = string.map(|string| format!(" This string is {}.", string.encoding)).unwrap_or_default();
    (say(format!("Binary data{kind}."), Tone::Strong, here), key("s", "lists the strings."))
}

fn summary(inspector: &Inspector) -> Sentence {
    let (knowledge, is_filling) = (&inspector.knowledge, inspector.document.is_filling());
    let alone = |headline: &str, rest| (say(headline, Tone::Strong, rest), Line::new());
    let encoding = match knowledge.encoding() {
        _ if inspector.bytes().is_empty() && is_filling => return alone("Waiting for input.", ""),
        _ if inspector.bytes().is_empty() => return alone("Empty.", " There are no bytes to read."),
        None => return about_binary_data(inspector),
        Some(encoding) => encoding,
    };
    if knowledge.report.is_none() || is_filling {
        return alone(&format!("{encoding} so far."), " The rest is still being read.");
    }
    if knowledge.detection().ambiguous && knowledge.forced.is_none() {
        let rivals = knowledge
            .detection()
            .candidates
            .iter()
            .take(2)
            .map(|it| format!("{} ({})", it.encoding, percent(it.confidence)));
        return (
            say("Unsure:", Tone::Warning, format!(" {}.", rivals.format(" or "))),
            key("c", "compares them."),
        );
    }
    let is_utf8 = knowledge.report.as_ref().is_some_and(|report| report.count(Code::NotUtf8) == 0)
        || knowledge.candidate(Encoding::UTF_8).is_some_and(|utf8| utf8.faults == 0);
    let headline = format!("{encoding} throughout, no faults.");
    match encoding {
        Encoding::US_ASCII => {
            (say(headline, Tone::Good, " It reads the same in UTF-8 and most others."), Line::new())
        }
        _ if !encoding.has_shifts() && (encoding == Encoding::UTF_8 || is_utf8) => {
            (say(headline, Tone::Good, ""), Line::new())
        }
        _ => (say(headline, Tone::Good, " It is not UTF-8:"), key("W", "converts it.")),
    }
}
