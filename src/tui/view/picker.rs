//! The ranked encodings, each with how the text near the cursor reads in it.

use super::{page, words::standing};
use crate::{
    layout::{Line, Reading, Tone, contrast},
    span::{Offset, Span},
    tui::state::{Inspector, PickFor, Picker},
    typed::counted,
};

const STANDING_WIDTH: usize = 7;
const DESCRIPTION_WIDTH: usize = 36;

pub fn lines(inspector: &Inspector, picker: &Picker) -> Vec<Line> {
    let (title, is_saving) = match picker.purpose {
        PickFor::Reading => ("Read as", false),
        PickFor::NewColumn => ("Add a column", false),
        PickFor::Saving(_) => ("Save as", true),
    };
    let title = match inspector.knowledge.local.as_ref().filter(|_| !is_saving) {
        Some((span, _)) => Line::new().text(title, Tone::Strong).item(
            format!("ranked by the {} at 0x{:X}", counted(span.len(), "byte"), span.start),
            Tone::Plain,
        ),
        None => Line::new().text(title, Tone::Strong),
    };
    let ranking = inspector.knowledge.ranking();
    let screen = inspector.screen();
    let name_width = picker.choices.iter().map(|choice| choice.name().len()).max().unwrap_or(0);
    let row = |index: usize| {
        let choice = &picker.choices[index];
        if is_saving {
            return Line::new()
                .text(format!("{:name_width$}  ", choice.name()), Tone::Plain)
                .text(choice.encoding.description(), Tone::Muted);
        }
        let is_shown = inspector.columns.position(choice).is_some();
        let description = (screen.width >= 110).then(|| {
            let text = match choice {
                _ if choice.is_mixed() => "each stretch in its own encoding",
                _ if choice.is_of_strings() => "each string in its own encoding",
                _ => choice.encoding.description(),
            };
            Line::new()
                .text(text, Tone::Muted)
                .fitted(DESCRIPTION_WIDTH, screen.symbols)
                .label(" ", Tone::Plain)
        });
        ranked(inspector, choice, name_width, is_shown)
            .append(description.unwrap_or_default())
            .append(contrasted(inspector, choice, &ranking, picker.preview_from))
    };
    page::list(title, picker.list, picker.choices.len(), screen.page_height(), screen, row)
}

/// A preview that is bright where it differs from the best reading, and the best's where it differs from the second.
pub fn contrasted(inspector: &Inspector, reading: &Reading, ranking: &[Reading], from: Offset) -> Line {
    let rival = &ranking[usize::from(reading.name() == ranking[0].name())];
    let end =
        inspector.knowledge.local.as_ref().map_or(Offset::end_of(inspector.bytes()), |(span, _)| span.end);
    contrast(inspector.bytes(), reading, rival, Span::new(from, end.max(from)), inspector.screen().width)
}

/// A reading's name and standing, in columns.
pub fn ranked(inspector: &Inspector, reading: &Reading, name_width: usize, is_shown: bool) -> Line {
    let name = Line::new()
        .text(format!("{:name_width$}  ", reading.name()), if is_shown { Tone::Accent } else { Tone::Plain });
    let standing =
        if reading.is_plain() { standing(inspector, reading) } else { Line::new().text("best", Tone::Good) };
    name.append(standing.fitted(STANDING_WIDTH, inspector.screen().symbols)).label(" ", Tone::Plain)
}
