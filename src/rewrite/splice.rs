//! The places where a conversion writes something other than the text that it reads.

use crate::{
    analysis::{Analysis, Chunk},
    codec::LineEnd,
    readers::sql::{Content, Literal},
    span::Span,
};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Splice {
    pub span: Span,
    /// What takes the span's place. `None` keeps its very bytes.
    pub text: Option<String>,
}

impl Splice {
    pub fn text(span: Span, text: String) -> Self {
        Self { span, text: Some(text) }
    }
}

/// The parts of `within` that a dump does not hold as text in its own encoding.
pub fn raw_data(file: &Analysis, within: Span) -> impl Iterator<Item = Splice> {
    let is_raw =
        |literal: &Literal| matches!(literal.content, Content::Raw | Content::Own(_) | Content::Suspect);
    let raw =
        file.dump().into_iter().flat_map(move |dump| dump.literals(file.source.bytes(), within, is_raw));
    raw.map(|literal| Splice { span: literal.span, text: None })
}

/// Those of some ordered splices that touch a chunk.
pub fn touching<'a>(splices: &'a [Splice], chunk: &Chunk) -> &'a [Splice] {
    let Span { start, end } = chunk.span;
    let first = splices.partition_point(|splice| splice.span.start < start && splice.span.end <= start);
    &splices[first..splices.partition_point(|splice| splice.span.start < end).max(first)]
}

/// The line ends of a chunk that are not of the kind that is `wanted`.
pub fn line_ends<'a>(
    file: &'a Analysis,
    chunk: &'a Chunk,
    wanted: LineEnd,
) -> impl Iterator<Item = Splice> + 'a {
    let text = if wanted == LineEnd::CrLf { "\r\n" } else { "\n" };
    chunk.stretches.iter().flat_map(move |stretch| {
        // Appended UTF-16 may lie at an odd offset, so its units count from its own start.
        let (own, encoding) = (stretch.span.of(file.bytes()), stretch.encoding);
        let is_text = move |end: &Span| !encoding.continues_line(end.start.before(own));
        let odd = encoding
            .line_ends(own, Span::all(own))
            .filter(move |end| encoding.line_end_kind(end.of(own)) != wanted && is_text(end));
        odd.map(move |end| Splice::text(Span::within(stretch.span.start, end.range()), text.into()))
    })
}
