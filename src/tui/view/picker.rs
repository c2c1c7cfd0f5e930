//! The ranked encodings, each with how the text near the cursor reads in it.

use super::{page, words::standing};
use crate::{
    layout::{Line, Reading, Tone, preview},
    tui::state::{Inspector, Picker},
};

const STANDING_WIDTH: usize = 7;
const DESCRIPTION_WIDTH: usize = 36;

pub fn lines(inspector: &Inspector, picker: &Picker) -> Vec<Line> {
    let title = Line::new().text(if picker.adds_column { "Add a column" } else { "Read as" }, Tone::Strong);
    let screen = inspector.screen();
    let name_width = picker.choices.iter().map(|choice| choice.name().len()).max().unwrap_or(0);
    let row = |index: usize| {
        let choice = &picker.choices[index];
        let is_shown = inspector.columns.position(choice).is_some();
        let description = (screen.width >= 110).then(|| {
            let text = if choice.is_mixed() {
                "each stretch in its own encoding"
            } else {
                choice.encoding.description()
            };
            Line::new()
                .text(text, Tone::Muted)
                .fitted(DESCRIPTION_WIDTH, screen.symbols)
                .label(" ", Tone::Plain)
        });
        ranked(inspector, choice, name_width, is_shown)
            .append(description.unwrap_or_default())
            .append(preview(inspector.bytes(), choice, picker.preview_from, screen.width))
    };
    page::list(title, picker.list, picker.choices.len(), screen.page_height(), screen, row)
}

/// A reading's name and standing, in columns.
pub fn ranked(inspector: &Inspector, reading: &Reading, name_width: usize, is_shown: bool) -> Line {
    let name = Line::new()
        .text(format!("{:name_width$}  ", reading.name()), if is_shown { Tone::Accent } else { Tone::Plain });
    name.append(standing(inspector, reading).fitted(STANDING_WIDTH, inspector.screen().symbols))
        .label(" ", Tone::Plain)
}
