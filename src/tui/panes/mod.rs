//! Drawing: one file for each pane. A pane reads the state and gives lines.

mod details;
mod findings;
mod fix;
mod footer;
mod help;
mod hex;
pub mod overview;
mod page;
mod picker;
mod regions;
mod report;
mod text;
mod title;
mod verdict;
mod words;

pub use findings::{findings_height, folder};
pub use fix::fix_preview;
pub use help::{help, help_frame};
pub use page::obey_list;
pub use regions::{Regions, Screen};
pub use report::report;

use super::inspector::{Inspector, Overlay, View};
use crate::layout::{Line, Tone};

/// A whole screen.
pub struct Frame {
    pub lines: Vec<Line>,
    pub caret: Option<(usize, usize)>,
}

pub fn too_small(screen: Screen) -> Frame {
    let lines = Line::new().text("Too small. Enlarge it, or q quits.", Tone::Warning).wrapped(
        screen.width.max(1),
        0,
        screen.symbols,
    );
    Frame { lines, caret: None }
}

pub fn inspector(inspector: &Inspector) -> Frame {
    let screen = inspector.screen();
    let body = match &inspector.overlay {
        Some(Overlay::Picker(picker)) => picker::lines(inspector, picker),
        Some(Overlay::Findings(list)) => findings::of_file(inspector, *list),
        Some(Overlay::Report(sheet) | Overlay::Explanation(sheet) | Overlay::Fix(sheet, _)) => {
            page::sheet(sheet, screen)
        }
        Some(Overlay::Prompt(_) | Overlay::CopyMenu) | None => main(inspector),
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
