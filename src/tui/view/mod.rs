//! Drawing: one file for each pane. A pane reads the state and gives lines.

mod details;
mod encodings;
mod findings;
mod footer;
mod help;
mod hex;
mod hints;
mod marks;
mod page;
mod paint;
mod picker;
mod report;
mod scroll_bar;
mod sheet;
mod strings;
mod text;
mod title;
mod verdict;
mod words;
mod worklist;

use crossterm::event::Event;
use ratatui::buffer::Buffer;

use self::{page::Frame, sheet::Sheet};
use super::keymap::{self, Intent};
use super::state::{Inspector, Overlay, Regions, Screen, State, Topic, View};
use crate::layout::{Line, Tone};

/// Returns where the text caret is, if something is being typed.
pub fn draw(state: &State, buffer: &mut Buffer) -> Option<(u16, u16)> {
    let frame = frame(state)?;
    paint::paint(buffer, &frame.lines, state.context.options.theme, state.context.screen.symbols);
    frame.caret.map(|(x, y)| (x as u16, y as u16))
}

fn frame(state: &State) -> Option<Frame> {
    Some(match (state.help, &state.inspector, &state.folder) {
        _ if state.context.screen.is_too_small() => too_small(state.context.screen),
        (Some(scroll), ..) => help::frame(state, scroll),
        (_, Some(open), _) => inspector(open),
        (_, None, folder) => findings::folder(folder.as_ref()?),
    })
}

/// The key that a click on its name, or on the hint after its name, stands for.
pub fn key_clicked(state: &State, event: &Event) -> Option<Event> {
    let Some(Intent::Press { x, y }) = event.as_mouse_event().and_then(|_| keymap::intent(event)) else {
        return None;
    };
    let (frame, mut left) = (frame(state)?, 0);
    let mut key: Option<String> = None;
    for run in frame.lines.get(y)?.cells().chunk_by(|cell, next| cell.style == next.style) {
        key = match run[0].style.tone {
            Tone::Key => Some(run.iter().map(|cell| cell.symbol).collect()),
            Tone::Muted => key,
            _ => None,
        };
        left += run.iter().map(|cell| cell.width(state.context.screen.symbols)).sum::<usize>();
        if x < left {
            return keymap::key_named(&key?).map(Event::Key);
        }
    }
    None
}

/// How far the sheet on top can be scrolled.
pub fn last_scroll(state: &State) -> usize {
    let screen = state.context.screen;
    let sheet = match state.inspector.as_ref().map(|inspector| (inspector, &inspector.overlay)) {
        _ if state.help.is_some() => help::help(state),
        Some((inspector, Some(Overlay::Sheet(topic, _)))) => sheet(inspector, topic),
        _ => return 0,
    };
    sheet.rows(screen).len().saturating_sub(screen.page_height())
}

fn sheet(inspector: &Inspector, topic: &Topic) -> Sheet {
    match topic {
        Topic::Report => report::report(inspector),
        Topic::Explanation(input, explanation) => sheet::explanation(input, explanation, inspector.screen()),
        Topic::Character => sheet::character(inspector),
        Topic::Overwrite(asked) => sheet::overwrite(inspector, asked),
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
        Some(Overlay::Strings) => strings::lines(inspector),
        Some(Overlay::Sheet(topic, scroll)) => sheet(inspector, topic).lines(*scroll, screen),
        Some(Overlay::Worklist) => worklist::lines(&inspector.worklist, None, screen),
        Some(Overlay::Prompt(_) | Overlay::CopyMenu | Overlay::FilterMenu) | None => main(inspector),
    };
    let (footer, caret_x) = footer::of_inspector(inspector);
    Frame {
        caret: caret_x.map(|x| (x + 1, screen.height - 1)),
        ..page::frame(title::of_inspector(inspector), body, &footer, screen)
    }
}

/// Everything between the title and the footer, when no page covers it.
fn main(inspector: &Inspector) -> Vec<Line> {
    let (screen, regions) = (inspector.screen(), Regions::of(inspector));
    let mut rows = match inspector.view {
        View::Hex => hex::lines(inspector, &regions),
        View::Text => text::lines(inspector, &regions),
    };
    if !inspector.shows_faults() {
        rows = rows.into_iter().map(Line::without_alarm).collect();
    }
    rows.resize(regions.heading_height + regions.body_height, Line::new());
    let bar = std::iter::repeat_n(Line::new(), regions.heading_height)
        .chain(scroll_bar::cells(inspector, &regions));
    let strip = bar.chain(std::iter::repeat(Line::new()));
    let mut side = details::beside(inspector, &regions).into_iter();

    let mut lines = verdict::lines(inspector, regions.verdict_height);
    lines.extend(rows.into_iter().zip(strip).map(|(row, mark)| {
        let line =
            row.fitted(regions.scroll_bar_x() - 1, screen.symbols).append(mark.fitted(2, screen.symbols));
        line.append(side.next().unwrap_or_default())
    }));
    lines.extend(details::below(inspector, &regions));
    lines
}
