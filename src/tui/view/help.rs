//! The keys, from the keymap's own table, and the legend.

use super::{
    footer, overview,
    page::{self, Frame},
    sheet::Sheet,
    title,
};
use crate::{
    findings::Severity,
    layout::{Line, Tone},
    scan::Mark,
    tui::{keymap::SECTIONS, state::Screen},
};

const KEY_WIDTH: usize = 12;
const COLUMN_WIDTH: usize = 39;

pub fn help(screen: Screen) -> Sheet {
    let keys = SECTIONS.map(|(title, bindings)| {
        let rows =
            bindings.iter().map(|binding| (Line::new().label(binding.keys, Tone::Accent), binding.help));
        block(title, rows, screen)
    });
    let [read, find, act, moves] = keys;
    let (colours, marks) = (block("Colours in the hex", colours(), screen), block("Marks", marks(), screen));
    let columns = (screen.inner_width() / COLUMN_WIDTH).clamp(1, 3);
    // The legend should show without scrolling.
    let blocks = if columns == 3 {
        [read, find, act, colours, marks, moves]
    } else {
        [read, find, colours, marks, act, moves]
    };

    let mut sheet = Sheet::new("Keys and legend");
    for band in blocks.chunks(columns) {
        sheet.gap();
        for row in 0..band.iter().map(Vec::len).max().unwrap_or(0) {
            let cells = band.iter().map(|block| block.get(row).cloned().unwrap_or_default());
            let columns = cells.enumerate();
            sheet.row(columns.fold(Line::new(), |line, (column, cell)| {
                line.fitted(column * COLUMN_WIDTH, screen.symbols).append(cell)
            }));
        }
    }
    sheet
}

pub fn frame(scroll: usize, screen: Screen) -> Frame {
    let bar = title::bar(concat!("mojiscope ", env!("CARGO_PKG_VERSION")), &[], "", screen);
    let footer = footer::hints(&[("↑↓", "scroll")], &[("Esc", "close"), ("q", "quit")], screen);
    page::frame(bar, help(screen).lines(scroll, screen), footer, screen)
}

fn block(title: &str, rows: impl IntoIterator<Item = (Line, &'static str)>, screen: Screen) -> Vec<Line> {
    let rows = rows
        .into_iter()
        .map(|(key, meaning)| key.fitted(KEY_WIDTH, screen.symbols).label(meaning, Tone::Plain));
    std::iter::once(Line::new().text(title, Tone::Strong)).chain(rows).collect()
}

fn samples(parts: &[(&str, Tone)]) -> Line {
    parts.iter().fold(Line::new(), |line, &(text, tone)| line.label(text, tone).label(" ", Tone::Plain))
}

fn colours() -> [(Line, &'static str); 7] {
    [
        (samples(&[("41", Tone::Plain)]), "ASCII"),
        (samples(&[("20 0A", Tone::Whitespace)]), "whitespace"),
        (samples(&[("00 1B", Tone::Control)]), "control"),
        (samples(&[("E4", Tone::Lead), ("E6", Tone::OtherLead)]), "lead; shades alternate"),
        (samples(&[("B8", Tone::Continuation), ("96", Tone::OtherContinuation)]), "continuation"),
        (samples(&[("EF BB BF", Tone::Hidden)]), "BOM or hidden character"),
        (samples(&[("FF", Tone::Invalid)]), "invalid"),
    ]
}

fn marks() -> [(Line, &'static str); 8] {
    let lead = Tone::Lead;
    [
        (samples(&[("↵ ← → ␣", Tone::Whitespace)]), "LF, CR, tab, odd space"),
        (samples(&[("⋄ • »", Tone::Control)]), "NUL, control, shift"),
        (samples(&[("BOM", Tone::Hidden), ("ZWS", Tone::Hidden), ("◊", Tone::Hidden)]), "hidden characters"),
        (samples(&[("◌", lead), ("▯", lead)]), "combining, no glyph"),
        (samples(&[("·", Tone::Muted)]), "rest of a character"),
        (samples(&[("×", Tone::Invalid)]), "fault in that encoding"),
        (samples(&[overview::symbol(Mark::NonAscii)]), "strip: non-ASCII text"),
        (samples(&[overview::symbol(Mark::Finding(Severity::Error))]), "strip: error or warning"),
    ]
}
