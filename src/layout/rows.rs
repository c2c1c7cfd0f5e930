//! Rows of an offset, hex bytes, and a text column for each reading.
#![expect(clippy::inline_always, reason = "`dump` is fast only while its canvas stays in registers")]

use arrayvec::ArrayVec;

use super::{Ansi, Canvas, Cell, GlyphColumn, Highlight, Line, Reading, Shape, Style, Symbols, Tone, slots};
use crate::span::{Offset, Span};

/// Hex bytes stand in groups of this many.
const GROUP: usize = 8;
/// A text column is widened to this, if there is room, so that its heading fits.
const HEADING_WIDTH: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Hex,
    Text(usize),
}

/// Where everything in a row goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub bytes_per_row: usize,
    offset_digits: usize,
    /// Between the offset, the hex and the text.
    gap: usize,
    columns: usize,
    /// At least one more than `bytes_per_row`: the spare cell takes a wide character that starts at a row's end.
    column_width: usize,
}

impl Grid {
    pub const MOST_BYTES_PER_ROW: usize = 128;

    pub fn new(bytes_per_row: usize, columns: usize, file_len: usize) -> Self {
        let offset_digits = digits(file_len).max(8);
        let column_width = (bytes_per_row + 1).max(if columns > 1 { HEADING_WIDTH } else { 0 });
        Self { bytes_per_row, offset_digits, gap: 2, columns, column_width }
    }

    /// The grid with the longest rows that fit in `width`, of `wanted` bytes if they do.
    /// There is a column for each of the `headings`' widths.
    pub fn fitting(width: usize, headings: &[usize], file_len: usize, wanted: Option<usize>) -> Self {
        let squeezed = |bytes_per_row| {
            let mut grid = Self::new(bytes_per_row, headings.len(), file_len);
            grid.column_width = headings.iter().copied().fold(grid.column_width, usize::max);
            let narrow_to = |grid: &mut Self, least: usize| {
                while grid.width() > width && grid.column_width > least.max(bytes_per_row + 1) {
                    grid.column_width -= 1;
                }
            };
            narrow_to(&mut grid, HEADING_WIDTH);
            if grid.width() > width {
                grid.offset_digits = digits(file_len).next_multiple_of(2).max(4);
            }
            narrow_to(&mut grid, 0);
            grid.gap -= usize::from(grid.width() > width);
            grid
        };
        let lengths = wanted.map_or_else(|| vec![32, 16, 8, 4, 2], |wanted| (2..=wanted).rev().collect());
        lengths.into_iter().map(squeezed).find(|grid| grid.width() <= width).unwrap_or_else(|| squeezed(1))
    }

    pub fn width(self) -> usize {
        self.column_x(self.columns) - 1
    }

    pub fn column_width(self) -> usize {
        self.column_width
    }

    pub fn column_x(self, column: usize) -> usize {
        self.hex_x(self.bytes_per_row - 1) + 2 + self.gap + column * (self.column_width + 1)
    }

    fn hex_x(self, byte: usize) -> usize {
        self.offset_digits + self.gap + 3 * byte + byte / GROUP
    }

    /// An offset as the rows show it.
    #[inline]
    pub fn offset_label(self, offset: Offset) -> ArrayVec<u8, 16> {
        let digits = (offset.0 as u64).to_be_bytes().map(hex_pair);
        digits.as_flattened()[16 - self.offset_digits..].try_into().unwrap_or_default()
    }

    /// The pane at `x`, and which of the row's bytes is nearest.
    pub fn locate(self, x: usize) -> (Pane, usize) {
        match (0..self.columns).rfind(|&column| self.column_x(column) <= x) {
            Some(column) => (Pane::Text(column), (x - self.column_x(column)).min(self.bytes_per_row - 1)),
            None => (Pane::Hex, (0..self.bytes_per_row).rfind(|&byte| self.hex_x(byte) <= x).unwrap_or(0)),
        }
    }

    /// The numbers over the hex bytes, as wide as everything left of the first text column.
    pub fn ruler(self, marked: Option<usize>) -> Line {
        let title = if self.offset_digits < 6 { "" } else { "offset" };
        let mut line = Line::new().label(title, Tone::Muted);
        for byte in 0..self.bytes_per_row {
            line.put_blanks(self.hex_x(byte) - line.cells().len());
            let tone = if marked == Some(byte) { Tone::Accent } else { Tone::Muted };
            line.put_ascii(&hex_pair(byte as u8), tone.into());
        }
        line.put_blanks(self.gap);
        line
    }
}

fn digits(file_len: usize) -> usize {
    file_len.saturating_sub(1).max(1).ilog2() as usize / 4 + 1
}

#[inline]
fn hex_pair(byte: u8) -> [u8; 2] {
    const PAIRS: [[u8; 2]; 256] = {
        let digits = b"0123456789ABCDEF";
        let mut pairs = [[0; 2]; 256];
        let mut byte = 0;
        while byte < 256 {
            pairs[byte] = [digits[byte / 16], digits[byte % 16]];
            byte += 1;
        }
        pairs
    };
    PAIRS[usize::from(byte)]
}

/// A span of a file, decoded once for all its rows.
pub struct RowBlock<'a> {
    grid: Grid,
    start: Offset,
    bytes: &'a [u8],
    /// The cells whose tones colour the hex. Empty where there is no colour.
    roles: Vec<Cell>,
    columns: Vec<Vec<Cell>>,
}

impl<'a> RowBlock<'a> {
    pub fn read(
        bytes: &'a [u8],
        span: Span,
        grid: Grid,
        readings: &[Reading],
        colour_by: Option<&Reading>,
        symbols: Symbols,
    ) -> Self {
        let read = |reading| slots::read(bytes, reading, span, symbols);
        Self {
            grid,
            start: span.start,
            bytes: span.of(bytes),
            roles: colour_by.map(read).unwrap_or_default(),
            columns: readings.iter().map(read).collect(),
        }
    }

    pub fn row_count(&self) -> usize {
        self.bytes.len().div_ceil(self.grid.bytes_per_row)
    }

    #[inline(always)]
    pub fn draw_row(
        &self,
        row: usize,
        canvas: &mut impl Canvas,
        highlight: impl Fn(Pane, Offset) -> Highlight,
    ) {
        let grid = self.grid;
        let first = row * grid.bytes_per_row;
        let range = first..(first + grid.bytes_per_row).min(self.bytes.len());
        let offset = self.start + first;

        draw_offset(grid, offset, canvas);

        let roles = self.roles.get(range.clone()).unwrap_or_default();
        let style = |index: usize| {
            let tone = roles.get(index).map_or(Tone::Plain, |role| role.style.tone);
            tone.under(highlight(Pane::Hex, offset + index))
        };
        draw_hex(&self.bytes[range.clone()], canvas, style);

        let mut x = grid.hex_x(range.len() - 1) + 2;
        for (column, cells) in self.columns.iter().enumerate() {
            canvas.put_blanks(grid.column_x(column) - x);
            let highlight = |index| highlight(Pane::Text(column), offset + index);
            x = grid.column_x(column) + draw_text(&cells[range.clone()], canvas, highlight);
        }
    }
}

/// The same rows with no colour, of the span that the columns have read.
pub fn print_plain_rows(
    bytes: &[u8],
    span: Span,
    grid: Grid,
    columns: &[GlyphColumn],
    ansi: &mut Ansi<false>,
) {
    let most_cells = grid.width() + GlyphColumn::ROOM / 4;
    for (first, row) in (0..).step_by(grid.bytes_per_row).zip(span.of(bytes).chunks(grid.bytes_per_row)) {
        ansi.line(most_cells, |canvas| {
            draw_offset(grid, span.start + first, canvas);
            match <&[u8; 2 * GROUP]>::try_from(row) {
                // In the usual row every digit has a fixed place.
                Ok(row) => canvas.fill(|text: &mut [u8; 6 * GROUP]| {
                    *text = [b' '; 6 * GROUP];
                    for (index, &byte) in row.iter().enumerate() {
                        text[3 * index + index / GROUP..][..2].copy_from_slice(&hex_pair(byte));
                    }
                    text.len()
                }),
                Err(_) => draw_hex(row, canvas, |_| Style::default()),
            }
            let mut x = grid.hex_x(row.len() - 1) + 2;
            for (index, column) in columns.iter().enumerate() {
                canvas.put_blanks(grid.column_x(index) - x);
                canvas.fill(|text| {
                    let (len, width) = column.print(first..first + row.len(), text);
                    x = grid.column_x(index) + width;
                    len
                });
            }
        });
    }
}

#[inline(always)]
fn draw_offset(grid: Grid, offset: Offset, canvas: &mut impl Canvas) {
    match u32::try_from(offset.0) {
        // A copy of known length needs no call.
        Ok(offset) if grid.offset_digits == 8 => {
            canvas.put_ascii(offset.to_be_bytes().map(hex_pair).as_flattened(), Tone::Muted.into());
        }
        _ => canvas.put_ascii(&grid.offset_label(offset), Tone::Muted.into()),
    }
    canvas.put_blanks(grid.gap);
}

#[inline(always)]
fn draw_hex(bytes: &[u8], canvas: &mut impl Canvas, style: impl Fn(usize) -> Style) {
    for (index, &byte) in bytes.iter().enumerate() {
        if index > 0 {
            let gap = gap_between(style(index - 1), style(index));
            canvas.put_ascii(b" ", gap);
            if index % GROUP == 0 {
                canvas.put_ascii(b" ", gap);
            }
        }
        canvas.put_ascii(&hex_pair(byte), style(index));
    }
}

/// A highlight runs on through the gaps inside it, so that it reads as one band.
#[inline]
fn gap_between(left: Style, right: Style) -> Style {
    match (left.highlight, right.highlight) {
        (Highlight::None, Highlight::None) if left.tone == Tone::Hidden && left == right => left,
        (Highlight::None, _) | (_, Highlight::None) => Style::default(),
        (left, right) => Tone::Plain.under(left.min(right)),
    }
}

/// Returns the width drawn.
#[inline(always)]
fn draw_text(cells: &[Cell], canvas: &mut impl Canvas, highlight: impl Fn(usize) -> Highlight) -> usize {
    let mut index = 0;
    while let Some(&cell) = cells.get(index) {
        // Fillers recede, so that the text reads as text.
        let is_filler = matches!(cell.style.tone, Tone::Continuation | Tone::OtherContinuation);
        let style = if is_filler { Tone::Muted } else { cell.style.tone }.under(highlight(index));
        match cell.shape {
            Shape::Wide => {
                canvas.put(Cell { style, ..cell });
                index += 1;
            }
            // Its character was drawn at the end of the row above.
            Shape::Covered => canvas.put(Cell::new(slots::FILLER, Shape::Sign, style)),
            Shape::Accent => {
                canvas.put(Cell::new('◌', Shape::Sign, style));
                canvas.put(Cell { style, ..cell });
            }
            _ => canvas.put(Cell { style, ..cell }),
        }
        index += 1;
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::Encoding;

    fn row(page: &RowBlock, index: usize) -> Line {
        let mut line = Line::new();
        page.draw_row(index, &mut line, |_, _| Highlight::None);
        line
    }

    #[test]
    fn every_character_is_drawn_once_wherever_the_rows_break() {
        let text = "中a文é🀄한";
        for encoding in [Encoding::UTF_8, Encoding::GB18030, Encoding::UTF_16BE, Encoding::UTF_32LE] {
            for padding in 0..8 {
                let bytes = encoding.encode(&format!("{}{text}", " ".repeat(padding))).unwrap();
                let grid = Grid::new(4, 1, bytes.len());
                let mut drawn = String::new();
                // A page for each row, as when the view has scrolled.
                for start in (0..bytes.len()).step_by(4) {
                    let span = Span::new(Offset(start), Offset::end_of(&bytes));
                    let page = RowBlock::read(&bytes, span, grid, &[encoding.into()], None, Symbols::Unicode);
                    drawn.extend(row(&page, 0).to_string().chars().skip(grid.column_x(0)));
                }
                assert_eq!(drawn.replace([' ', slots::FILLER], ""), text, "{encoding} after {padding}");
            }
        }
    }

    #[test]
    fn columns_stay_in_line_on_any_bytes() {
        let mut random = fastrand::Rng::with_seed(7);
        let bytes: Vec<u8> = (0..4096).map(|_| random.u8(..)).collect();
        let grid = Grid::new(8, 2, bytes.len());
        for (encoding, symbols) in
            itertools::iproduct!(Encoding::all(), [Symbols::Unicode, Symbols::CjkWidths])
        {
            let readings = [encoding.into(), Encoding::US_ASCII.into()];
            let page = RowBlock::read(&bytes, Span::all(&bytes), grid, &readings, None, symbols);
            for index in 0..page.row_count() {
                assert_eq!(row(&page, index).width(symbols), grid.column_x(1) + 8, "{encoding} row {index}");
            }
        }
    }

    #[test]
    fn codes_met_before_are_drawn_as_they_were_the_first_time() {
        let mut random = fastrand::Rng::with_seed(9);
        let bytes: Vec<u8> = (0..1 << 16).map(|_| random.u8(0x30..)).collect();
        for encoding in
            [Encoding::GB2312, Encoding::EUC_JP, Encoding::SHIFT_JIS, Encoding::BIG5, Encoding::GB18030]
        {
            let slots = || slots::read(&bytes, &encoding.into(), Span::all(&bytes), Symbols::Unicode);
            let (first, second) = (slots(), slots());
            assert!(first == second, "{encoding}");
            for unit in encoding.units(&bytes) {
                assert_eq!(
                    second[unit.span.start.0].symbol,
                    slots::cells(unit)[0].symbol,
                    "{encoding} {unit:?}"
                );
            }
        }
    }

    #[test]
    fn plain_rows_are_the_same_as_styled_ones() {
        let mut random = fastrand::Rng::with_seed(11);
        let text = "中a文é🀄한e\u{301}\u{FEFF}ｶﾞя\n\0 ".repeat(9);
        let mut bytes: Vec<u8> = (0..2000).map(|_| random.u8(..)).collect::<Vec<_>>().repeat(2);
        for encoding in [Encoding::UTF_8, Encoding::GB18030, Encoding::UTF_16LE] {
            bytes.extend(encoding.encode(&text).unwrap());
        }
        let of_strings = Reading::detected(&crate::detect::Detection::default());
        let all_symbols = [Symbols::Unicode, Symbols::Ascii, Symbols::CjkWidths].into_iter().cycle();
        let readings = Encoding::all().map(Reading::from).chain([of_strings]);
        for (reading, symbols) in readings.zip(all_symbols) {
            let (readings, span) = ([reading.clone(), reading], Span::new(Offset(3), Offset::end_of(&bytes)));
            let grid = Grid::new(random.usize(1..20), 2, bytes.len());
            let (mut plain, mut styled) = (Ansi::new(symbols), Ansi::<false>::new(symbols));
            let mut columns = [(); 2].map(|()| GlyphColumn::new(symbols));
            for column in &mut columns {
                column.read(&bytes, &readings[0], span);
            }
            print_plain_rows(&bytes, span, grid, &columns, &mut plain);
            let page = RowBlock::read(&bytes, span, grid, &readings, None, symbols);
            (0..page.row_count()).for_each(|index| styled.put_line(&row(&page, index)));
            assert!(plain.bytes() == styled.bytes(), "{} with {symbols:?}", readings[0].name());
        }
    }

    #[test]
    fn three_readings_fit_in_eighty_columns() {
        assert_eq!(
            [1, 2, 3, 4].map(|columns| Grid::fitting(78, &vec![0; columns], 64 << 30, None).bytes_per_row),
            [16, 8, 8, 8]
        );
    }
}
