//! A verdict on every line, for lists whose entries come from anywhere.

use itertools::Either;

use super::{
    Detection, Hints, Stretch,
    judge::LineJudge,
    sample::{ESCAPE, is_shift},
    stretches,
};
use crate::{
    codec::Encoding,
    span::{Offset, Span},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineVerdict {
    /// Without the line end.
    pub span: Span,
    pub encoding: Encoding,
    pub confidence: f32,
}

/// Judges each line `within` the file that `detection` is of.
///
/// Unlike [`stretches`], this takes any line for what it reads as best. The encodings that the file is
/// known to hold only have a head start.
pub fn lines<'a>(
    bytes: &'a [u8],
    within: Span,
    detection: &Detection,
    hints: &'a Hints,
) -> impl Iterator<Item = LineVerdict> + use<'a> {
    let main = detection.encoding.unwrap_or(Encoding::UTF_8);
    let known: Vec<_> =
        detection.others.iter().copied().chain((!detection.ambiguous).then_some(main)).collect();
    let mut judge = LineJudge::new(Encoding::UTF_8, &known, None, detection.leads, hints, within.len());
    // Only UTF-16 has line ends of its own, so only a NUL calls for the stretches.
    let stretches = if memchr::memchr(0, within.of(bytes)).is_some() {
        Either::Left(stretches(bytes, within, detection, hints))
    } else {
        Either::Right(std::iter::once(Stretch { span: within, encoding: main, ambiguous: false }))
    };
    let lines = stretches.flat_map(move |stretch| {
        split(stretch.span.of(bytes), stretch.encoding)
            .map(move |line| (Span::within(stretch.span.start, line.range()), stretch.encoding))
    });
    lines.map(move |(span, around)| {
        let line = span.of(bytes);
        let (encoding, confidence) = if hints.encoding.is_some() || !around.is_ascii_compatible() {
            (around, 1.0)
        } else if !line.is_ascii() {
            judge.judge(line)
        } else if memchr::memchr_iter(ESCAPE, line).any(|hit| is_shift(&line[hit..])) {
            (Encoding::ISO_2022_JP, 1.0)
        } else {
            (Encoding::US_ASCII, 1.0)
        };
        LineVerdict { span, encoding, confidence }
    })
}

fn split(bytes: &[u8], encoding: Encoding) -> impl Iterator<Item = Span> {
    let mut line_ends = encoding.line_ends(bytes, Span::all(bytes));
    let mut start = Offset::START;
    std::iter::from_fn(move || {
        let end =
            line_ends.next().or((start.0 < bytes.len()).then_some(Span::at(Offset::end_of(bytes), 0)))?;
        Some(Span::new(std::mem::replace(&mut start, end.end), end.start))
    })
}
