//! The keys, from the keymap's own table, and the legend.

use itertools::Itertools;

use super::{
    hints,
    page::{self, Frame},
    scroll_bar,
    sheet::Sheet,
    title,
};
use crate::{
    findings::Severity,
    layout::{Highlight, Line, Style, Tone},
    scan::Mark,
    tui::{
        keymap::SECTIONS,
        state::{Screen, State},
    },
};

const KEY_WIDTH: usize = 14;
const COLUMN_WIDTH: usize = 39;

/// A folder's help has only the keys that work there. The keys come first, and the legend with them if it fits.
pub fn help(state: &State) -> Sheet {
    let (screen, is_folder) = (state.context.screen, state.inspector.is_none());
    let keys = SECTIONS.map(|(title, bindings)| {
        let rows = bindings.iter().filter_map(|binding| {
            let names = binding.keys.iter().filter_map(|(names, _)| names.split(' ').next()).join(" ");
            Some((
                Line::new().label(names, Tone::Accent),
                if is_folder { binding.in_folder? } else { binding.help },
            ))
        });
        block(title, rows, screen)
    });
    let [read, find, act, moves] = keys;
    let legend = if is_folder {
        [Vec::new(), Vec::new()]
    } else {
        [block("Colours", colours(), screen), block("Marks", marks(), screen)]
    };
    let gap = if screen.page_height() > 21 || screen.width < 80 || is_folder {
        vec![Line::new()]
    } else {
        Vec::new()
    };
    let stacked = |blocks: [Vec<Line>; 2]| {
        blocks.into_iter().filter(|block| !block.is_empty()).collect_vec().join(&gap[..])
    };
    let (left, right) = (stacked([read, find]), stacked([act, moves]));
    let bands = match screen.inner_width() / COLUMN_WIDTH {
        3.. => vec![vec![left, right, stacked(legend)]],
        2 => vec![vec![left, right], legend.into()],
        _ => [left, right, stacked(legend)].map(|column| vec![column]).into(),
    };

    let mut sheet = Sheet::new(if is_folder { "Keys" } else { "Keys and legend" });
    for band in bands.iter().filter(|band| !band[0].is_empty()) {
        sheet.gap();
        for row in 0..band.iter().map(Vec::len).max().unwrap_or(0) {
            let cells = band.iter().map(|block| block.get(row).cloned().unwrap_or_default());
            sheet.row(cells.enumerate().fold(Line::new(), |line, (column, cell)| {
                line.fitted(column * COLUMN_WIDTH, screen.symbols).append(cell)
            }));
        }
    }
    sheet
}

pub fn frame(state: &State, scroll: usize) -> Frame {
    let (screen, sheet) = (state.context.screen, help(state));
    let bar = title::bar(concat!("mojiscope ", env!("CARGO_PKG_VERSION")), &[], "", screen);
    let has_more = scroll + screen.page_height() < sheet.rows(screen).len();
    let keys = [("Space", "more, and the legend")].into_iter().filter(|_| has_more);
    let keys = keys.chain((has_more || scroll > 0).then_some(("↑↓", "scroll"))).collect_vec();
    let footer = hints::hints(&keys, &[("Esc", "close"), ("q", "quit")], screen);
    page::frame(bar, sheet.lines(scroll, screen), &footer, screen)
}

/// Empty if there are no rows.
fn block(title: &str, rows: impl IntoIterator<Item = (Line, &'static str)>, screen: Screen) -> Vec<Line> {
    let mut rows = rows
        .into_iter()
        .map(|(key, meaning)| key.fitted(KEY_WIDTH, screen.symbols).label(meaning, Tone::Plain))
        .peekable();
    rows.peek().map(|_| Line::new().text(title, Tone::Strong)).into_iter().chain(rows).collect()
}

fn samples<S: Into<Style> + Copy>(parts: &[(&str, S)]) -> Line {
    parts.iter().fold(Line::new(), |line, &(text, style)| line.label(text, style).label(" ", Tone::Plain))
}

fn colours() -> [(Line, &'static str); 9] {
    let tinted = |text, highlight| (text, Tone::Plain.under(highlight));
    [
        (samples(&[("20 0A", Tone::Whitespace)]), "whitespace"),
        (samples(&[("00 1B", Tone::Control)]), "control"),
        (samples(&[("E4", Tone::Lead), ("E6", Tone::OtherLead)]), "first byte; shades vary"),
        (samples(&[("B8", Tone::Continuation), ("96", Tone::OtherContinuation)]), "rest of the character"),
        (samples(&[("EF BB BF", Tone::Hidden)]), "hidden character"),
        (samples(&[("FF", Tone::Invalid), ("×", Tone::Invalid)]), "invalid in the encoding"),
        (
            samples(&[tinted("error", Highlight::Error), tinted("warning", Highlight::Warning)]),
            "findings; ! marks a row",
        ),
        (
            samples(&[tinted("mended", Highlight::Mended), tinted("yours", Highlight::Edited)]),
            "not yet written",
        ),
        (samples(&[tinted("match", Highlight::Match)]), "found by the search"),
    ]
}

fn marks() -> [(Line, &'static str); 11] {
    let hidden =
        |names: &[&'static str]| samples(&names.iter().map(|&name| (name, Tone::Hidden)).collect_vec());
    let bar = |mark| scroll_bar::symbol(mark, false);
    [
        (samples(&[("↵ ← → ␣", Tone::Whitespace)]), "LF, CR, tab, odd space"),
        (samples(&[("⋄ • »", Tone::Control)]), "NUL, control, shift"),
        (samples(&[("◌ ▯", Tone::Lead)]), "combining, no glyph"),
        (samples(&[("·", Tone::Muted)]), "rest of a character"),
        (hidden(&["BOM"]), "byte order mark"),
        (hidden(&["ZWS", "ZWJ"]), "zero-width space, joiner"),
        (hidden(&["RLO", "LRI", "PDF"]), "writing direction"),
        (hidden(&["◊"]), "other hidden character"),
        (samples(&[scroll_bar::symbol(Mark::Plain, true)]), "scroll bar: on screen"),
        (samples(&[bar(Mark::NonAscii)]), "scroll bar: non-ASCII"),
        (
            samples(&[bar(Mark::Finding(Severity::Error)), bar(Mark::Finding(Severity::Warning))]),
            "scroll bar: findings",
        ),
    ]
}
