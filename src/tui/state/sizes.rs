//! How much text a file holds, for the report.

use std::ops::ControlFlow;

use crate::{
    analysis::grid,
    codec::{Boundary, Encoding},
    detect::Stretch,
    layout::Reading,
    parallel,
    progress::Progress,
    span::{Offset, Span},
};

/// A leading BOM is not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sizes {
    pub characters: usize,
    pub faults: usize,
    pub utf8_bytes: usize,
    pub utf16_units: usize,
}

impl Sizes {
    pub fn measure(bytes: &[u8], reading: &Reading, progress: &Progress) -> Self {
        let mut total = Self::default();
        let stretches = reading.stretches(bytes, Span::all(bytes));
        for Stretch { span, encoding, .. } in stretches.take_while(|_| !progress.is_cancelled()) {
            let text = span.of(bytes);
            let from =
                Boundary::at(Offset(if span.start == Offset::START { encoding.bom_len(text) } else { 0 }));
            let chunks =
                grid::cuts(text, encoding, from, grid::CHUNK_LEN).take_while(|_| !progress.is_cancelled());
            let _ = parallel::map_in_order(
                None,
                chunks,
                |chunk| Self::of(text, encoding, chunk),
                |part| {
                    total.characters += part.characters;
                    total.faults += part.faults;
                    total.utf8_bytes += part.utf8_bytes;
                    total.utf16_units += part.utf16_units;
                    ControlFlow::<()>::Continue(())
                },
            );
        }
        total
    }

    fn of(bytes: &[u8], encoding: Encoding, (start, end): (Boundary, Offset)) -> Self {
        let raw = Span::new(start.offset, end).of(bytes);
        if (encoding == Encoding::UTF_8 || (encoding.is_ascii_compatible() && raw.is_ascii()))
            && let Ok(text) = simdutf8::basic::from_utf8(raw)
        {
            let characters = text.chars().count();
            // Summed in single bytes, which vectorises.
            let four_byte_leads =
                |block: &[u8]| usize::from(block.iter().map(|&byte| u8::from(byte >= 0xF0)).sum::<u8>());
            let pairs: usize = raw.chunks(128).map(four_byte_leads).sum();
            return Self { characters, faults: 0, utf8_bytes: raw.len(), utf16_units: characters + pairs };
        }
        let mut sizes = Self::default();
        for unit in encoding.units_from(end.before(bytes), start) {
            sizes.faults += usize::from(unit.fault().is_some());
            unit.chars().for_each(|c| {
                sizes.characters += 1;
                sizes.utf8_bytes += c.len_utf8();
                sizes.utf16_units += c.len_utf16();
            });
        }
        sizes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_has_the_same_sizes_in_any_encoding() {
        for encoding in [Encoding::UTF_8, Encoding::UTF_16BE, Encoding::GB18030] {
            let bytes = encoding.encode("\u{FEFF}aé中🀄").unwrap();
            let expected = Sizes { characters: 4, faults: 0, utf8_bytes: 10, utf16_units: 5 };
            assert_eq!(
                Sizes::measure(&bytes, &encoding.into(), &Progress::default()),
                expected,
                "{encoding}"
            );
        }
    }
}
