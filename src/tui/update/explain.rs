//! `m`: what garbled or escaped text should be.

use super::copy::text_of;
use crate::{
    detect::Hints,
    recover,
    span::{Offset, Span},
    tui::state::{Inspector, TaskResult, Topic},
};

/// How much of a long line is looked at on each side of the cursor.
const LINE_REACH: usize = 2 << 10;
/// A line with more characters is a dump or minified code, and only a field of it is explained.
const LONGEST_WHOLE_LINE: usize = 120;

impl Inspector {
    /// Text that reads without a fault is explained as it reads. Otherwise its bytes are.
    pub(super) fn explain(&mut self) {
        let (bytes, reading) = (self.bytes(), self.columns.focused().unmended());
        let span = self.selection().unwrap_or_else(|| self.text_to_explain());
        if span.is_empty() {
            return self.say("There is no text at the cursor.");
        }
        if span.len() > recover::MAX_LEN {
            return self
                .warn(format!("m takes at most {} KiB. F mends the whole file.", recover::MAX_LEN >> 10));
        }
        let is_sound = reading.units_over(bytes, span).all(|unit| unit.fault().is_none());
        let shown = text_of(reading.units_over(bytes, span));
        let hints = Hints { encoding: None, ..self.context.options.settings.hints.clone() };
        self.start_task("Explaining", move |bytes, _| {
            let explained = if is_sound {
                recover::explain(&shown, &hints)
            } else {
                recover::explain_bytes(span.of(bytes), &hints)
            };
            match explained {
                Ok(explanation) => TaskResult::Opened(Topic::Explanation(shown, explanation.into())),
                Err(refusal) => TaskResult::Missed(refusal.to_string()),
            }
        });
    }

    fn text_to_explain(&self) -> Span {
        let (bytes, reading) = (self.bytes(), self.columns.focused().unmended());
        if !self.knowledge.is_text() {
            return self.string_here();
        }
        let stretch = reading.stretch_at(bytes, self.cursor);
        let line = stretch.encoding.line_around(
            stretch.span.of(bytes),
            Offset(self.cursor - stretch.span.start),
            LINE_REACH,
        );
        let line = Span::within(stretch.span.start, line.range());
        if reading.units_over(bytes, line).count() <= LONGEST_WHOLE_LINE {
            return line;
        }
        let delimiters = || {
            let units = reading.units_over(bytes, line);
            units
                .filter(|unit| matches!(unit.char(), Some('\'' | '"' | ',' | '\t' | '<' | '>')))
                .map(|unit| unit.span)
        };
        let start = delimiters()
            .take_while(|span| span.start <= self.cursor)
            .last()
            .map_or(line.start, |span| span.end);
        let end = delimiters().find(|span| span.start >= start).map_or(line.end, |span| span.start);
        Span::new(start, end.max(start))
    }
}
