//! A piece of a line around a place, with nothing in it invisible.

use std::fmt::Write;

use crate::{
    analysis::Analysis,
    codec::{Boundary, Encoding, Unit, UnitKind},
    findings::{Code, Finding},
    span::{Offset, Span},
    unicode::visible,
};

/// How many bytes of the line are shown on each side.
const CONTEXT: usize = 48;
/// How many characters of the place itself are shown.
const MOST_UNITS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub before: String,
    pub culprit: String,
    pub after: String,
}

impl Excerpt {
    /// The line of a finding. One about the leading BOM has none: that line is often a setting, and shows nothing new.
    pub fn of(file: &Analysis, finding: &Finding) -> Option<Self> {
        let (bytes, main) = (file.bytes(), file.encoding);
        let bom_len = Encoding::for_bom(bytes).map_or(0, |marked| marked.bom_len(bytes));
        let is_shown = file.is_text()
            && finding.span.end > Offset(bom_len)
            && !finding.span.is_empty()
            && finding.code != Code::Utf16BreaksReader;
        is_shown.then(|| Self::new(bytes, main, finding.span, finding.stretch.unwrap_or(main)))
    }

    /// `span` is read as `own`, and the rest of its line as `main`.
    pub fn new(bytes: &[u8], main: Encoding, span: Span, own: Encoding) -> Self {
        let reach = CONTEXT * main.code_unit_len();
        let start =
            main.line_around(bytes, span.start, reach).start.max(Offset(main.bom_len(bytes))).min(span.start);
        let cut = if main.line_start(bytes, span.start, reach).is_some() { "" } else { "…" };
        let from = |encoding: Encoding, offset| {
            encoding.resume(bytes, if own == main { Boundary::START } else { Boundary::at(offset) }, offset)
        };
        let before = main.lined_units_from(span.start.before(bytes), from(main, start));
        let is_line_end = |unit: &Unit| matches!(unit.char(), Some('\r' | '\n'));

        let mut inside = own.lined_units_from(span.end.before(bytes), from(own, span.start)).peekable();
        // A line end is shown where it is the culprit, and ends the excerpt otherwise.
        let shows_line_ends = inside.peek().is_some_and(is_line_end);
        let shown: Vec<_> =
            std::iter::from_fn(|| inside.next_if(|unit| shows_line_ends || !is_line_end(unit)))
                .take(MOST_UNITS)
                .collect();
        let after = match inside.peek() {
            Some(unit) if is_line_end(unit) => String::new(),
            Some(_) => "…".into(),
            None if shows_line_ends => String::new(),
            None => {
                let mut rest = main
                    .lined_units_from(bytes, from(main, span.end))
                    .take_while(|unit| !is_line_end(unit))
                    .peekable();
                let text = spell(
                    bytes,
                    std::iter::from_fn(|| rest.next_if(|unit| unit.span.end <= span.end + reach)),
                );
                text + if rest.peek().is_some() { "…" } else { "" }
            }
        };
        Self {
            before: cut.to_owned() + &spell(bytes, before),
            culprit: spell(bytes, shown.into_iter()),
            after,
        }
    }
}

fn spell(bytes: &[u8], units: impl Iterator<Item = Unit>) -> String {
    let mut text = String::new();
    for unit in units {
        match unit.kind {
            UnitKind::Fault(_) => {
                unit.span.of(bytes).iter().for_each(|byte| _ = write!(text, "\\x{byte:02X}"));
            }
            UnitKind::Char('\t') => text.push(' '),
            _ => text.extend(unit.chars()),
        }
    }
    visible(&text).into_owned()
}
