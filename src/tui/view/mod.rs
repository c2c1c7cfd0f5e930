//! Drawing: one file for each pane. A pane reads the state and gives lines.

mod details;
mod findings;
mod fix;
mod footer;
mod help;
mod hex;
mod overview;
mod page;
mod paint;
mod picker;
mod report;
mod sheet;
mod text;
mod title;
mod verdict;
mod words;

use ratatui::buffer::Buffer;

use self::{page::Frame, sheet::Sheet};
use super::state::{Inspector, Overlay, Regions, Screen, State, Topic, View};
use crate::layout::{Line, Tone};

/// Returns where the text caret is, if something is being typed.
pub fn draw(state: &State, buffer: &mut Buffer) -> Option<(u16, u16)> {
    let screen = state.context.screen;
    let frame = match (state.help, &state.inspector, &state.folder) {
        _ if screen.is_too_small() => too_small(screen),
        (Some(scroll), ..) => help::frame(scroll, screen),
        (_, Some(open), _) => inspector(open),
        (_, None, folder) => findings::folder(folder.as_ref()?),
    };
    paint::paint(buffer, &frame.lines, state.context.options.theme, screen.symbols);
    frame.caret.map(|(x, y)| (x as u16, y as u16))
}

/// How far the sheet on top can be scrolled.
pub fn last_scroll(state: &State) -> usize {
    let screen = state.context.screen;
    let sheet = match state.inspector.as_ref().map(|inspector| (inspector, &inspector.overlay)) {
        _ if state.help.is_some() => help::help(screen),
        Some((inspector, Some(Overlay::Sheet(topic, _)))) => sheet(inspector, topic),
        _ => return 0,
    };
    sheet.rows(screen).len().saturating_sub(screen.page_height())
}

fn sheet(inspector: &Inspector, topic: &Topic) -> Sheet {
    match topic {
        Topic::Report => report::report(inspector),
        Topic::Explanation(input, explanation) => sheet::explanation(input, explanation, inspector.screen()),
        Topic::Fix(offer) => fix::fix_preview(&offer.plan),
    }
}

fn too_small(screen: Screen) -> Frame {
    let lines = Line::new().text("Too small. Enlarge it, or q quits.", Tone::Warning).wrapped(
        screen.width.max(1),
        0,
        screen.symbols,
    );
    Frame { lines, caret: None }
}

fn inspector(inspector: &Inspector) -> Frame {
    let screen = inspector.screen();
    let body = match &inspector.overlay {
        Some(Overlay::Picker(picker)) => picker::lines(inspector, picker),
        Some(Overlay::Findings(list)) => findings::of_file(inspector, *list),
        Some(Overlay::Sheet(topic, scroll)) => sheet(inspector, topic).lines(*scroll, screen),
        Some(Overlay::Prompt(..) | Overlay::CopyMenu) | None => main(inspector),
    };
    let (footer, caret_x) = footer::of_inspector(inspector);
    Frame {
        caret: caret_x.map(|x| (x + 1, screen.height - 1)),
        ..page::frame(title::of_inspector(inspector), body, footer, screen)
    }
}

/// Everything between the title and the footer, when no page covers it.
fn main(inspector: &Inspector) -> Vec<Line> {
    let (screen, regions) = (inspector.screen(), Regions::of(inspector));
    let mut rows = match inspector.view {
        View::Hex => hex::lines(inspector, &regions),
        View::Text => text::lines(inspector, &regions),
    };
    rows.resize(regions.heading_height + regions.body_height, Line::new());
    let strip =
        std::iter::repeat_n(Line::new(), regions.heading_height).chain(overview::strip(inspector, &regions));
    let mut side = details::beside(inspector, &regions).into_iter();

    let mut lines = verdict::lines(inspector, regions.verdict_height);
    lines.extend(rows.into_iter().zip(strip).map(|(row, mark)| {
        let line =
            row.fitted(regions.overview_x() - 1, screen.symbols).append(mark.fitted(3, screen.symbols));
        line.append(side.next().unwrap_or_default())
    }));
    lines.extend(details::below(inspector, &regions));
    lines
}
