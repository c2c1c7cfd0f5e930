//! A verdict on every line, for lists whose entries come from anywhere.

use itertools::{Either, Itertools};

use super::{
    detection::Detection,
    hints::Hints,
    judge::{Learnt, LineJudge},
    priors::Priors,
    stretches::stretches,
};
use crate::{
    codec::{Encoding, shifts_out},
    span::{Offset, Span},
};

/// The encoding of one line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineVerdict {
    /// Without the line end.
    pub span: Span,
    /// What it reads best in.
    pub encoding: Encoding,
    /// The chance that this gives the right text, from 0 to 1.
    pub confidence: f32,
}

/// Judges each line `within` the file that `detection` is of.
///
/// Unlike [`stretches`], this takes any line for what it reads as best. The encodings that the file is
/// known to hold only have a head start.
pub fn lines<'a>(
    bytes: &'a [u8],
    within: Span,
    detection: &'a Detection,
    hints: &Hints,
) -> impl Iterator<Item = LineVerdict> + use<'a> {
    let (main, candidates, is_named) =
        (detection.reading(), Priors::of(hints, &[], detection.weights), hints.encoding.is_some());
    let known: Vec<_> =
        detection.others.iter().copied().chain((!detection.ambiguous).then_some(main)).collect();
    let usual = if candidates.has(Encoding::UTF_8) { Encoding::UTF_8 } else { main };
    let mut judge = LineJudge::new(&candidates, usual, &known, Learnt { lines: [0, 0], ..detection.learnt });
    // Only UTF-16 has line ends of its own, so only it calls for the stretches.
    let parts = if main.code_unit_len() > 1 || memchr::memchr(0, within.of(bytes)).is_some() {
        let is_wide = |encoding: Encoding| encoding.code_unit_len() > 1;
        let parts =
            stretches(bytes, within, detection, hints).map(|stretch| (stretch.span, stretch.encoding));
        Either::Left(parts.coalesce(move |one, next| {
            if is_wide(one.1) || is_wide(next.1) {
                Err((one, next))
            } else {
                Ok((Span::new(one.0.start, next.0.end), one.1))
            }
        }))
    } else {
        Either::Right(std::iter::once((within, main)))
    };
    let lines = parts.flat_map(move |(span, encoding)| {
        split(span.of(bytes), encoding).map(move |line| (Span::within(span.start, line.range()), encoding))
    });
    lines.map(move |(span, around)| {
        let line = span.of(bytes);
        let (encoding, confidence) = if is_named {
            (detection.encoding.unwrap_or(main), 1.0)
        } else if !around.is_ascii_compatible() {
            (around, 1.0)
        } else if line.is_ascii() {
            let mut fitting = shifts_out(line).map(|(_, shifted)| shifted).chain([Encoding::US_ASCII]);
            (fitting.find(|&one| candidates.has(one)).unwrap_or(main), 1.0)
        } else {
            judge.judge(bytes, span.range())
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
