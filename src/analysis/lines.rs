//! From offsets to lines and columns, and back.

use rayon::prelude::*;

use crate::{
    codec::{Boundary, Encoding},
    progress::Progress,
    span::{Offset, Position, Span},
};

/// The line number at the start of each block of a file. Its size is bounded, whatever the file's.
#[derive(Debug)]
pub struct LineIndex {
    encoding: Encoding,
    block_len: usize,
    /// One more entry than there are blocks: the last is the last line's number.
    first_lines: Vec<usize>,
}

impl LineIndex {
    /// Reads the whole file. `None` if it was cancelled.
    pub fn build(bytes: &[u8], encoding: Encoding, progress: &Progress) -> Option<Self> {
        let block_len = (bytes.len() >> 17).next_power_of_two().max(1 << 16);
        let mut first_lines = vec![1];
        for start in (0..bytes.len()).step_by(block_len).map(Offset) {
            if progress.is_cancelled() {
                return None;
            }
            let block = Span::new(start, start.ahead(block_len, bytes));
            first_lines.push(first_lines[first_lines.len() - 1] + encoding.count_line_ends(bytes, block));
            progress.advance(block.len());
        }
        Some(Self { encoding, block_len, first_lines })
    }

    /// The number of the line that holds `offset`.
    pub fn line_at(&self, bytes: &[u8], offset: Offset) -> usize {
        let block = offset.0 / self.block_len;
        self.first_lines[block]
            + self.encoding.count_line_ends(bytes, Span::new(Offset(block * self.block_len), offset))
    }

    /// Where line `line` starts, if the file has that many.
    pub fn start_of(&self, bytes: &[u8], line: usize) -> Option<Offset> {
        let Some(block) = self.first_lines.partition_point(|&first| first < line).checked_sub(1) else {
            return Some(Offset::START);
        };
        let rest = Span::new(Offset::START.ahead(block * self.block_len, bytes), Offset::end_of(bytes));
        self.encoding.line_ends(bytes, rest).nth(line - self.first_lines[block] - 1).map(|end| end.end)
    }
}

/// How many columns the bytes in `span` take: one for each character or fault, none for a leading BOM.
pub fn count_columns(bytes: &[u8], encoding: Encoding, span: Span) -> usize {
    let start = span.start.max(Offset(encoding.bom_len(bytes))).min(span.end);
    if encoding == Encoding::UTF_8
        && let Ok(text) = simdutf8::basic::from_utf8(Span::new(start, span.end).of(bytes))
    {
        return text.chars().count();
    }
    let from = encoding.resume(bytes, Boundary::START, start);
    let units = encoding.units_from(span.end.before(bytes), from);
    units.filter(|unit| unit.char().is_some() || unit.fault().is_some()).count()
}

/// Gives the positions of offsets. Asked in rising order, it reads each byte once.
pub struct Locator<'a> {
    bytes: &'a [u8],
    encoding: Encoding,
    offset: Offset,
    position: Position,
}

impl<'a> Locator<'a> {
    pub fn new(bytes: &'a [u8], encoding: Encoding) -> Self {
        Self { bytes, encoding, offset: Offset::START, position: Position { line: 1, column: 1 } }
    }

    pub fn position(&mut self, offset: Offset) -> Position {
        if offset < self.offset {
            *self = Self::new(self.bytes, self.encoding);
        }
        let mut gap = Span::new(self.offset, offset);
        if let Some(last_end) = self.encoding.line_ends(self.bytes, gap).next_back() {
            self.position = Position { line: self.position.line + self.count_line_ends(gap), column: 1 };
            gap.start = last_end.end.min(offset);
        }
        self.position.column += count_columns(self.bytes, self.encoding, gap);
        self.offset = offset;
        self.position
    }

    fn count_line_ends(&self, gap: Span) -> usize {
        const BLOCK: usize = 4 << 20;
        let count = |start: Offset| {
            self.encoding.count_line_ends(self.bytes, Span::new(start, (start + BLOCK).min(gap.end)))
        };
        if gap.len() <= BLOCK {
            count(gap.start)
        } else {
            gap.range().into_par_iter().step_by(BLOCK).map(Offset).map(count).sum()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_counts_once_in_every_encoding() {
        for encoding in [Encoding::UTF_8, Encoding::UTF_16LE, Encoding::UTF_32BE, Encoding::named("IBM037")] {
            for end in ["\n", "\r\n", "\r"] {
                let before = encoding.encode(&format!("one{end}{end}thr")).unwrap();
                let bytes = [before.clone(), encoding.encode(&format!("ée{end}")).unwrap()].concat();
                assert_eq!(
                    Locator::new(&bytes, encoding).position(Offset(before.len())),
                    Position { line: 3, column: 4 }
                );
                let line = encoding.line_around(&bytes, Offset(before.len()), 100);
                assert_eq!(encoding.decode(line.of(&bytes)).unwrap(), "thrée");
            }
        }
    }

    #[test]
    fn a_byte_inside_a_wide_character_ends_no_line_and_a_bom_takes_no_column() {
        let bytes = Encoding::UTF_16LE.encode("\u{FEFF}上不\u{0A05}x").unwrap();
        assert_eq!(
            Locator::new(&bytes, Encoding::UTF_16LE).position(Offset(8)),
            Position { line: 1, column: 4 }
        );
    }

    #[test]
    fn the_second_byte_of_a_wide_line_feed_is_still_on_its_line() {
        let bytes = Encoding::UTF_16LE.encode("a\nb").unwrap();
        let index = LineIndex::build(&bytes, Encoding::UTF_16LE, &Progress::default()).unwrap();
        assert_eq!([2, 3, 4].map(|offset| index.line_at(&bytes, Offset(offset))), [1, 1, 2]);
        let appended = b"one\nb\0\n\0three";
        assert_eq!(
            Locator::new(appended, Encoding::UTF_8).position(Offset(8)),
            Position { line: 3, column: 1 }
        );
    }

    #[test]
    fn the_index_goes_both_ways_across_blocks() {
        let bytes = b"abcde\r\n".repeat(40_000);
        let index = LineIndex::build(&bytes, Encoding::UTF_8, &Progress::default()).unwrap();
        for line in [1, 2, 9363, 9364, 18_725, 18_726, 40_001] {
            assert_eq!(index.start_of(&bytes, line), Some(Offset((line - 1) * 7)));
            assert_eq!(index.line_at(&bytes, Offset((line - 1) * 7)), line);
        }
        assert_eq!(index.start_of(&bytes, 40_002), None);
    }
}
