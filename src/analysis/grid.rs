//! Cutting a file into chunks that can be worked on apart.

use memchr::{memchr, memchr2, memmem};

use crate::{
    codec::{Boundary, Encoding},
    detect::Stretch,
    normalize::{Form, MAX_CLUSTER, mark_after},
    span::{Offset, Span},
};

/// A chunk, and what it is converted to, stay in a core's own cache.
pub const CHUNK_LEN: usize = 128 << 10;
/// A longer line, or run of appended UTF-16, may be cut.
const LONGEST_WHOLE: usize = 64 << 10;
/// Detection looks this far from a NUL for the start of appended UTF-16.
const NEAR_NUL: usize = 2 << 10;

/// A cell of the grid, with the stretches that tile it.
pub struct Chunk<'a> {
    pub start: Boundary,
    pub span: Span,
    pub stretches: Vec<Stretch>,
    /// The text, if it is all sound UTF-8, as most is.
    pub plain: Option<&'a str>,
}

impl Chunk<'_> {
    /// Where decoding starts for one of the stretches. Only the first can begin inside a shift.
    pub fn start_of(&self, stretch: &Stretch, main: Encoding) -> Boundary {
        let continues = stretch.span.start == self.span.start && stretch.encoding == main;
        if continues { self.start } else { Boundary::at(stretch.span.start) }
    }
}

/// The start and the end of each chunk from `from` on. All but the last have at least about `len` bytes.
pub fn cuts(
    bytes: &[u8],
    encoding: Encoding,
    from: Boundary,
    len: usize,
) -> impl Iterator<Item = (Boundary, Offset)> + Send {
    let mut next = from;
    std::iter::from_fn(move || {
        let start = Some(next).filter(|start| start.offset < Offset::end_of(bytes))?;
        next = cut(bytes, encoding, start, start.offset.ahead(len, bytes));
        Some((start, next.offset))
    })
}

fn cut(bytes: &[u8], encoding: Encoding, known: Boundary, from: Offset) -> Boundary {
    let ahead = Span::new(from, from.ahead(LONGEST_WHOLE, bytes));
    let is_last = ahead.end == Offset::end_of(bytes);
    let boundary = |offset| encoding.boundary_from(bytes, known, offset);
    let line_starts = || encoding.line_ends(bytes, ahead).map(|line_end| line_end.end);
    let is_clear_of_nuls = |after: &Offset| {
        memchr(0, Span::new(after.back(NEAR_NUL), after.ahead(NEAR_NUL, bytes)).of(bytes)).is_none()
    };
    // Narrow text and UTF-16 are told apart by what came before, so a cut keeps away from where they may meet.
    let (width, is_little) = (encoding.code_unit_len(), encoding.is_little_endian());
    let (feed, len): (&[u8], _) =
        if width == 1 { (b"\n\0", 2) } else { (b"\0\n\0", 2 + usize::from(is_little)) };
    let stays_wide = |after: &Offset| {
        let next = Span::new(*after, after.ahead(NEAR_NUL, bytes)).of(bytes);
        memchr2(0, b'\n', next).is_some_and(|at| next[at] == 0 || next.get(at + 1) == Some(&0))
    };
    let clear = line_starts().take_while(|_| width != 2).find(|after| width == 4 || is_clear_of_nuls(after));
    if let Some(after) = clear {
        return boundary(after);
    }
    if is_last {
        return Boundary::at(ahead.end);
    }
    // UTF-16 that follows narrow text may lie at an odd offset.
    let mut wide_line_starts = memmem::find_iter(ahead.of(bytes), feed).map(|at| from + at + len);
    if let Some(after) = wide_line_starts.find(stays_wide).filter(|_| width < 4) {
        return Boundary::at(after);
    }
    if let Some(after) = line_starts().next() {
        return boundary(after);
    }
    // Between fields or words, so that a garbled run stays whole, and never between a letter and its accent.
    let window = ahead.of(bytes);
    let gap = (window.iter().position(|byte| b"\t,;\"<>".contains(byte)))
        .or_else(|| memchr(b' ', window))
        .or_else(|| window.iter().position(u8::is_ascii));
    let start = boundary(gap.map_or(ahead.end, |gap| from + gap + 1));
    let units = encoding.units_from(start.offset.ahead(8 * MAX_CLUSTER, bytes).before(bytes), start);
    let past_marks =
        std::iter::successors(Some(units), |units| Some(mark_after(units.clone(), Form::Nfkc)?.1));
    past_marks.take(MAX_CLUSTER + 1).last().map_or(known, |units| units.boundary())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_hold_the_same_units_as_the_whole() {
        let text = "一行文字\r\n".repeat(5) + &"中文".repeat(LONGEST_WHOLE) + "end\r";
        for encoding in Encoding::all().filter(|encoding| encoding.encode_char('中').is_some()) {
            let bytes = encoding.encode(&text).unwrap();
            for len in [5000, LONGEST_WHOLE + 1] {
                let chunks = cuts(&bytes, encoding, Boundary::default(), len);
                let units = chunks.flat_map(|(start, end)| encoding.units_from(end.before(&bytes), start));
                assert!(units.eq(encoding.units(&bytes)), "{encoding} in chunks of {len}");
            }
        }
    }
}
