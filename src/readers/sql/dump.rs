//! A dump, walked once, so that the literals of any part can be had again without starting over.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::{
    charset::{Charset, Dialect},
    walker::{Literal, Walker},
};
use crate::span::{Offset, Span};

/// How far apart the walk's state is kept.
const STRIDE: usize = 32 << 10;

pub struct Dump {
    pub dialect: Dialect,
    /// The label of each `SET NAMES`, with its quotes and any collation, and what it names.
    pub labels: Vec<(Span, Charset)>,
    /// Each with the literal that ends there, which saves reading a long one again.
    stops: Vec<(Walker, Option<Literal>)>,
}

impl Dump {
    /// `see` is shown every literal, in order.
    pub fn read(bytes: &[u8], mut see: impl FnMut(Literal)) -> Self {
        let dialect = Dialect::of(bytes);
        let mut walker = Walker::new(dialect);
        let stop = |walker: &mut Walker, literal| {
            let labels = walker.labels.take();
            let copy = walker.clone();
            walker.labels = labels;
            (copy, literal)
        };
        let (mut stops, mut next_stop) = (vec![stop(&mut walker, None)], Offset(STRIDE));
        while let Some(literal) = walker.step(bytes) {
            literal.into_iter().for_each(&mut see);
            if walker.tokens.at >= next_stop && !walker.is_in_own_part() {
                next_stop = walker.tokens.at + STRIDE;
                stops.push(stop(&mut walker, literal));
            }
        }
        Self { dialect, labels: walker.labels.unwrap_or_default(), stops }
    }

    /// The parts of literals that lie in `within`.
    pub fn literals<'a>(&'a self, bytes: &'a [u8], within: Span) -> impl Iterator<Item = Literal> + 'a {
        let next = self.stops.partition_point(|(walker, _)| walker.tokens.at <= within.start);
        let covers =
            |(_, literal): &&(_, Option<Literal>)| literal.is_some_and(|it| it.span.start <= within.start);
        let (mut walker, first) =
            self.stops.get(next).filter(covers).unwrap_or(&self.stops[next - 1]).clone();
        let steps = std::iter::from_fn(move || {
            (walker.tokens.at < within.end || walker.is_in_own_part()).then(|| walker.step(bytes))?
        });
        first.into_iter().chain(steps.flatten()).filter_map(move |literal| {
            let (start, end) = (literal.span.start.max(within.start), literal.span.end.min(within.end));
            (start < end).then(|| Literal { span: Span::new(start, end), ..literal })
        })
    }
}

/// A quick test that spares most dumps the walk: they are sound UTF-8 and speak of no raw type.
pub fn may_hold_raw_data(bytes: &[u8]) -> bool {
    static TYPES: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let words = ["blob", "binary", "BLOB", "BINARY", "Blob", "Binary", " bit(", " BIT("];
        AhoCorasick::new(words).expect("a few short patterns")
    });
    simdutf8::basic::from_utf8(bytes).is_err() || TYPES.is_match(bytes)
}
