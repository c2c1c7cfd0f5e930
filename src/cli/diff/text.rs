//! A comparison for people: the verdict, each place with its code points, and then the lines that changed.

use std::{
    io::{self, IsTerminal, Write},
    ops::Range,
};

use itertools::Itertools;

use crate::{
    diff::{Comparison, Extract, Hunk, Likeness, LineRun, Side, Spot, Which, differing},
    findings::Quoting,
    layout::{Line, Symbols, Tone, write_ansi},
    typed::{counted, grouped},
    unicode::{name, named, visible_path},
};

/// The most cells of its line that stand on each side of a place.
const CONTEXT: usize = 20;
/// A longer line is shown only around its change, in bytes.
const LONGEST_WHOLE: usize = 1000;
const SYMBOLS: Symbols = Symbols::Unicode;

pub fn write(
    out: &mut impl Write,
    comparison: &Comparison,
    sides: [Side; 2],
    quoting: Quoting,
) -> io::Result<()> {
    let (verdict, details) = comparison.summary();
    let tone = match comparison.likeness() {
        Likeness::SameBytes | Likeness::SameText => Tone::Good,
        _ => Tone::Warning,
    };
    let gap = if details.is_empty() { "" } else { " " };
    let summary = Line::new().text(verdict, tone).text(format!("{gap}{details}"), Tone::Strong);
    // A script finds all of it on the first line.
    let width = io::stdout()
        .is_terminal()
        .then(crossterm::terminal::size)
        .and_then(Result::ok)
        .filter(|size| size.0 > 0);
    for line in summary.wrapped(width.map_or(usize::MAX, |size| size.0.into()), 0, SYMBOLS) {
        write_ansi(out, &line)?;
    }

    let unlisted = comparison.counts.iter().map(|it| it.2).sum::<usize>() - comparison.spots.len();
    let more = (unlisted > 0).then(|| {
        Line::new().label(
            format!("{} not listed; --show lists more of each kind.", counted(unlisted, "place")),
            Tone::Muted,
        )
    });
    let places = comparison.spots.iter().map(|spot| place(spot, quoting));
    let inputs = (comparison.likeness() != Likeness::SameBytes).then(|| inputs(sides)).flatten();
    for section in inputs.into_iter().chain(places).chain(more.map(|line| vec![line])) {
        writeln!(out)?;
        section.iter().try_for_each(|line| write_ansi(out, line))?;
    }
    if !comparison.changes.is_empty() {
        writeln!(out)?;
    }
    comparison.changes.iter().try_for_each(|change| write_change(out, change, sides, quoting))
}

fn label(side: Which) -> Line {
    Line::new().label(format!("  {side}  "), Tone::Accent)
}

/// Both rows, with their second columns in line.
fn aligned(rows: [(Line, Line); 2]) -> impl Iterator<Item = Line> {
    let width = rows.iter().map(|row| row.0.width(SYMBOLS)).max().unwrap_or(0);
    Which::BOTH.into_iter().zip(rows).map(move |(side, (first, second))| {
        let gap = if width > 0 { 3 } else { 0 };
        label(side).append(if second.is_empty() {
            first
        } else {
            first.fitted(width + gap, SYMBOLS).append(second)
        })
    })
}

fn inputs(sides: [Side; 2]) -> Option<Vec<Line>> {
    let row = |side: Side| {
        let bom = if side.has_bom() { " with BOM" } else { "" };
        let encoding = if side.file.is_text() { format!("{}{bom}", side.encoding) } else { "binary".into() };
        let facts =
            Line::new().text(encoding, Tone::Muted).item(counted(side.bytes().len(), "byte"), Tone::Muted);
        Some((Line::new().text(visible_path(side.file.path.as_ref()?), Tone::Plain), facts))
    };
    Some(aligned([row(sides[0])?, row(sides[1])?]).collect())
}

fn place(spot: &Spot, quoting: Quoting) -> Vec<Line> {
    let [a, b] = spot.sides.each_ref().map(|side| side.position);
    let at = if a.line == b.line {
        spot.sides[spot.culprit as usize].position.to_string()
    } else {
        format!("A {a}, B {b}")
    };
    let heading = Line::new()
        .label(at, Tone::Strong)
        .label(format!("  {} in {}", spot.kind, spot.culprit), Tone::Plain);
    let rows = Which::BOTH.map(|side| {
        let Extract { before, text, after, .. } = &spot.sides[side as usize];
        let tone = if side == spot.culprit { Tone::Warning } else { Tone::Good };
        let excerpt = Line::new()
            .text(before, Tone::Plain)
            .clipped_at_start(CONTEXT, SYMBOLS)
            .text(text, tone)
            .append(Line::new().text(after, Tone::Plain).clipped(CONTEXT, SYMBOLS));
        let names = if spot.is_short() { code_points(text) } else { Line::new() };
        (if quoting == Quoting::Allowed { excerpt } else { Line::new() }, names)
    });
    [heading].into_iter().chain(aligned(rows)).collect()
}

fn code_points(text: &str) -> Line {
    let parts = text.chars().dedup_with_count().map(|(count, c)| {
        let times = if count > 1 { format!(" × {count}") } else { String::new() };
        Line::new().label(format!("U+{:04X} ", u32::from(c)), Tone::Note).label(name(c) + &times, Tone::Muted)
    });
    let joined = parts.reduce(|line, part| line.label(" + ", Tone::Plain).append(part));
    joined.unwrap_or_else(|| Line::new().label("nothing", Tone::Muted))
}

/// In the unified format, with no context. Where lines replace as many, what differs in each is marked.
fn write_change(
    out: &mut impl Write,
    Hunk(runs): &Hunk,
    sides: [Side; 2],
    quoting: Quoting,
) -> io::Result<()> {
    let range = |LineRun { first, count, .. }| match count {
        0 => format!("{},0", first - 1),
        1 => first.to_string(),
        _ => format!("{first},{count}"),
    };
    let heading = Line::new().label(format!("@@ -{} +{} @@", range(runs[0]), range(runs[1])), Tone::Note);
    if quoting == Quoting::Withheld {
        return write_ansi(out, &heading.label(" (not shown)", Tone::Muted));
    }
    write_ansi(out, &heading)?;
    let texts = |side: usize| sides[side].texts(runs[side]);
    for (side, sign, tone) in [(0, "-", Tone::Error), (1, "+", Tone::Good)] {
        let mut others = (runs[0].count == runs[1].count).then(|| texts(1 - side)).into_iter().flatten();
        for text in texts(side) {
            let marked = others.next().map(|other| differing([&text, &other])[0].clone());
            let marked = marked.unwrap_or(0..text.len());
            write_ansi(out, &Line::new().label(sign, tone).append(changed_line(&text, marked, tone)))?;
        }
    }
    // `l` for `I` looks the same in many fonts.
    if let (Ok(a), Ok(b)) = (texts(0).exactly_one(), texts(1).exactly_one())
        && let [in_a, in_b] = differing([&a, &b])
        && let (Ok(old), Ok(new)) = (a[in_a.clone()].parse::<char>(), b[in_b].parse::<char>())
        && (!(old.is_ascii() && new.is_ascii())
            || ["Il1|", "O0", "'`"].iter().any(|set| set.contains(old) && set.contains(new)))
    {
        let column = grouped(a[..in_a.start].chars().count() + 1);
        write_ansi(
            out,
            &Line::new()
                .text(format!("  column {column}: {} became {}", named(old), named(new)), Tone::Muted),
        )?;
    }
    Ok(())
}

fn changed_line(text: &str, marked: Range<usize>, tone: Tone) -> Line {
    let start = if text.len() > LONGEST_WHOLE {
        text.floor_char_boundary(marked.start.saturating_sub(4 * CONTEXT))
    } else {
        0
    };
    let end = text.floor_char_boundary(if text.len() > LONGEST_WHOLE {
        (marked.end + 4 * CONTEXT).clamp(400, start + LONGEST_WHOLE)
    } else {
        text.len()
    });
    let dots = |is_cut| if is_cut { "…" } else { "" };
    Line::new()
        .label(dots(start > 0), Tone::Muted)
        .text(&text[start..marked.start], Tone::Plain)
        .text(&text[marked.start..marked.end.min(end)], tone)
        .text(&text[marked.end.min(end)..end], Tone::Plain)
        .label(dots(end < text.len()), Tone::Muted)
}
