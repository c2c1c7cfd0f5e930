//! An explanation as lines for a person: the reading first, then how it was reached.

use itertools::Itertools;

use super::{Details, Line, Symbols, Tone, hex};
use crate::{
    analysis::lines::Locator,
    codec::Encoding,
    detect::percent,
    findings::{Finding, Quoting},
    recover::Explanation,
    span::Offset,
    typed::counted,
    unicode::{Facts, OddText, visible},
};

/// How many bytes of a step are shown.
const SHOWN_BYTES: usize = 30;
const SHOWN_ODDITIES: usize = 12;
/// Text of up to this many characters gets a table of them.
const SHORT: usize = 32;
/// Up to this many characters get the whole details pane each.
const DETAILED: usize = 3;

/// The reading and the table may be wider than `width`.
pub fn lines(input: &str, explanation: &Explanation, findings: &[Finding], width: usize) -> Vec<Line> {
    let mut lines = explanation.text.lines().map(|line| Line::new().text(line, Tone::Strong)).collect_vec();
    let sections = [
        verdict(input, explanation, findings, width),
        steps(input, explanation, width),
        oddities(explanation, width),
        alternatives(explanation, width),
        characters(&listed(explanation), width),
    ];
    for section in sections.into_iter().filter(|section| !section.is_empty()) {
        lines.push(Line::new());
        lines.extend(section);
    }
    lines
}

fn verdict(input: &str, explanation: &Explanation, findings: &[Finding], width: usize) -> Vec<Line> {
    let Explanation { text, filled, steps, confidence, losses, .. } = explanation;
    let headline = match (steps.len(), losses.is_empty()) {
        (0, true) if !explanation.oddities.is_empty() => {
            Some(Line::new().label("Not garbled, but some characters are not what they seem.", Tone::Warning))
        }
        (0, true) if input == text && findings.is_empty() => {
            Some(Line::new().label("Nothing here looks garbled or escaped.", Tone::Good))
        }
        (0, _) => None,
        (count, is_whole) => {
            let (outcome, tone) =
                if is_whole { ("Recovered", Tone::Good) } else { ("Recovered in part", Tone::Warning) };
            let steps = counted(count, "step");
            Some(
                Line::new()
                    .label(outcome, tone)
                    .item(steps, Tone::Plain)
                    .item(format!("confidence {}", percent(*confidence)), Tone::Plain),
            )
        }
    };
    let losses = losses.iter().flat_map(|loss| {
        Line::new().label("Lost: ", Tone::Warning).text(format!("{loss}."), Tone::Plain).wrapped(
            width,
            6,
            Symbols::Unicode,
        )
    });
    let guess = (filled != text).then(|| {
        Line::new().label("Guess: ", Tone::Warning).text(filled, Tone::Plain).wrapped(
            width,
            7,
            Symbols::Unicode,
        )
    });
    let faults = findings.iter().flat_map(|finding| {
        Line::new()
            .label("Fault: ", Tone::Warning)
            .text(finding.message(Quoting::Allowed), Tone::Plain)
            .wrapped(width, 7, Symbols::Unicode)
    });
    headline.into_iter().chain(faults).chain(losses).chain(guess.into_iter().flatten()).collect()
}

fn field(label: &str, value: &str, width: usize) -> Line {
    Line::new()
        .label(format!("{label:>8}  "), Tone::Muted)
        .text(value, Tone::Plain)
        .clipped(width + 10, Symbols::Unicode)
}

fn steps(input: &str, explanation: &Explanation, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    if !explanation.steps.is_empty() {
        lines.push(field("input", input, width));
    }
    for (number, step) in (1..).zip(&explanation.steps) {
        lines.push(
            Line::new().label(format!("{number}. "), Tone::Accent).text(&step.description, Tone::Strong),
        );
        match step.bytes.split_at(step.bytes.len().min(SHOWN_BYTES)) {
            ([], _) => {}
            (all, []) => lines.push(field("bytes", &hex(all), width)),
            (first, rest) => lines.push(
                field("bytes", &hex(first), width).label(format!(" and {} more", rest.len()), Tone::Muted),
            ),
        }
        lines.push(field("text", &step.text, width));
    }
    lines
}

/// Each distinct oddity with the first place where it stands, and then the plain form.
fn oddities(explanation: &Explanation, width: usize) -> Vec<Line> {
    let Explanation { text, oddities, .. } = explanation;
    let Some(plain) = explanation.plain() else { return Vec::new() };
    let counts = oddities.iter().counts_by(|oddity| &oddity.found);
    let rows = oddities.iter().unique_by(|oddity| &oddity.found).take(SHOWN_ODDITIES).flat_map(|oddity| {
        let position = Locator::new(text.as_bytes(), Encoding::UTF_8).position(Offset(oddity.span.start));
        let row = Line::new()
            .label(format!("{:>8}  ", position.to_string()), Tone::Muted)
            .text(oddity.to_string(), Tone::Plain);
        let count = counts[&oddity.found];
        let row = if count > 1 { row.item(counted(count, "time"), Tone::Muted) } else { row };
        row.wrapped(width + 10, 10, Symbols::Unicode)
    });
    let more = counts
        .len()
        .checked_sub(SHOWN_ODDITIES + 1)
        .map(|more| field("", &format!("and {} more", more + 1), width));
    // It is there to be copied, so it is never clipped.
    let plain = plain.lines().zip(["plain"].into_iter().chain(std::iter::repeat("")));
    let plain = plain.map(|(line, label)| field(label, "", width).text(line, Tone::Good));
    [Line::new().label("Odd characters", Tone::Strong)]
        .into_iter()
        .chain(rows)
        .chain(more)
        .chain(plain)
        .collect()
}

fn alternatives(explanation: &Explanation, width: usize) -> Vec<Line> {
    let rows = explanation.alternatives.iter().map(|other| {
        let text = Line::new().text(&other.text, Tone::Plain).clipped(width / 2, Symbols::Unicode);
        field(&percent(other.confidence), "", width).append(text).item(&other.description, Tone::Muted)
    });
    let heading = (rows.len() > 0).then(|| Line::new().label("Other readings", Tone::Strong));
    heading.into_iter().chain(rows).collect()
}

/// The characters worth a row, each once: in long text only the odd ones. Plain ASCII is listed only when there is little else to say.
pub fn listed(Explanation { text, oddities, .. }: &Explanation) -> Vec<char> {
    let is_plain = |c: &char| matches!(c, ' '..='~');
    if text.chars().nth(SHORT).is_some() {
        return oddities
            .iter()
            .map(OddText::character)
            .filter(|c| !is_plain(c))
            .unique()
            .take(SHOWN_ODDITIES)
            .collect();
    }
    let wants_plain = text.len() <= SHORT / 2 && text.chars().all(|c| is_plain(&c));
    text.chars().filter(|c| wants_plain || !is_plain(c)).unique().collect()
}

pub fn utf8(c: char) -> String {
    hex(c.encode_utf8(&mut [0; 4]).as_bytes())
}

pub fn utf16(c: char) -> String {
    format!("{:04X}", c.encode_utf16(&mut [0; 2]).iter().format(" "))
}

fn characters(chars: &[char], width: usize) -> Vec<Line> {
    if chars.len() <= DETAILED {
        let panes = chars.iter().map(|&c| Details::of_char(c).rows(width, usize::MAX, Symbols::Unicode));
        return Itertools::intersperse(panes, vec![Line::new()]).flatten().collect();
    }
    let heading = ["", "code", "UTF-8", "UTF-16", "plane", "cat", "script", "width", "name", "block"];
    let rows = chars.iter().map(|&c| {
        let facts = Facts::of(c);
        // The code stands beside it, so a character that has no glyph needs no stand-in.
        let glyph = Some(c.to_string()).filter(|glyph| visible(glyph) == *glyph).unwrap_or_default();
        let (code, block) = (format!("U+{:04X}", u32::from(c)), facts.block.unwrap_or_default().to_owned());
        let (plane, category, width) =
            (facts.plane.to_string(), facts.category.to_owned(), facts.width.to_string());
        [glyph, code, utf8(c), utf16(c), plane, category, facts.script, width, facts.name, block]
            .map(|cell| Line::new().text(cell, Tone::Plain))
    });
    let table =
        [heading.map(|title| Line::new().label(title, Tone::Muted))].into_iter().chain(rows).collect_vec();
    let widths = (0..heading.len())
        .map(|column| table.iter().map(|row| row[column].width(Symbols::Unicode)).max().unwrap_or(0))
        .collect_vec();
    let joined = |[cells @ .., last]: [Line; 10]| {
        let padded =
            cells.into_iter().zip(&widths).map(|(cell, width)| cell.fitted(width + 2, Symbols::Unicode));
        padded.fold(Line::new(), Line::append).append(last)
    };
    table.into_iter().map(joined).collect()
}
