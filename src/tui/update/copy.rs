//! Copying the selection, or the character under the cursor.

use std::fmt::Write;

use crate::{
    codec::{Unit, UnitKind},
    layout::hex,
    tui::state::{Effect, Inspector},
    typed::counted,
};

/// Of the text that is sent. Terminals refuse or cut a much longer clipboard sequence.
const MOST_BYTES: usize = 64 << 10;

#[derive(Clone, Copy)]
pub enum CopyAs {
    Text,
    Hex,
    Escapes,
}

impl CopyAs {
    pub fn for_key(key: char) -> Option<Self> {
        match key {
            't' | 'y' => Some(Self::Text),
            'h' => Some(Self::Hex),
            'e' => Some(Self::Escapes),
            _ => None,
        }
    }
}

impl Inspector {
    pub(super) fn copy(&mut self, format: CopyAs) {
        let (bytes, reading) = (self.bytes(), self.columns.focused());
        let span = self.chosen();
        let too_much =
            format!("The clipboard takes at most {} KiB. W saves a selection as a file.", MOST_BYTES >> 10);
        if span.len() > MOST_BYTES {
            return self.warn(too_much);
        }
        let units = || reading.units_over(bytes, span);
        let (text, how) = match format {
            CopyAs::Hex => (hex(span.of(bytes)), "hex"),
            CopyAs::Escapes => (escaped(units(), bytes), "escapes"),
            CopyAs::Text if units().any(|unit| unit.fault().is_some()) => {
                (text_of(units()), "text, with U+FFFD for each fault")
            }
            CopyAs::Text => (text_of(units()), "text"),
        };
        if text.len() > MOST_BYTES {
            return self.warn(format!("As {how} that is {} KiB. {too_much}", text.len() >> 10));
        }
        self.say(format!("Sent {} to the terminal's clipboard as {how}.", counted(span.len(), "byte")));
        self.effect = Some(Effect::Copy(text));
        self.anchor = None;
    }
}

pub fn text_of(units: impl Iterator<Item = Unit>) -> String {
    units.flat_map(|unit| unit.chars().chain(unit.fault().map(|_| char::REPLACEMENT_CHARACTER))).collect()
}

/// Characters as JSON and JavaScript write them, and faults as bytes.
fn escaped(units: impl Iterator<Item = Unit>, bytes: &[u8]) -> String {
    let mut text = String::new();
    for unit in units {
        let _ = match unit.kind {
            UnitKind::Fault(_) => {
                unit.span.of(bytes).iter().try_for_each(|byte| write!(text, "\\x{byte:02X}"))
            }
            UnitKind::Char(c @ ('\t' | '\n' | '\r' | ' '..='~')) if c != '\'' => {
                write!(text, "{}", c.escape_default())
            }
            UnitKind::Char('\'') => text.write_char('\''),
            _ => unit
                .chars()
                .collect::<String>()
                .encode_utf16()
                .try_for_each(|half| write!(text, "\\u{half:04X}")),
        };
    }
    text
}
