//! A dump, walked once, so that the literals of any part can be had again without starting over.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::walker::{Literal, Walker};
use crate::{
    readers::databases::{Charset, SqlDialect},
    span::{Offset, Span},
};

/// How far apart the walk's state is kept.
const STRIDE: usize = 32 << 10;

pub struct Dump {
    pub dialect: SqlDialect,
    /// The label of each `SET NAMES`, with its quotes and any collation, and what it names.
    pub labels: Vec<(Span, Charset)>,
    /// One literal of each kind that the dump has, which shows when a walk would find nothing.
    kinds: Vec<Literal>,
    /// Each with the literal that ends there, which saves reading a long one again.
    stops: Vec<(Walker, Option<Literal>)>,
}

impl Dump {
    /// `see` is shown every literal, in order.
    pub fn read(bytes: &[u8], mut see: impl FnMut(Literal)) -> Self {
        let dialect = SqlDialect::of(bytes);
        let mut walker = Walker::new(dialect);
        let stop = |walker: &mut Walker, literal| {
            let labels = walker.labels.take();
            let copy = walker.clone();
            walker.labels = labels;
            (copy, literal)
        };
        let (mut stops, mut next_stop) = (vec![stop(&mut walker, None)], Offset(STRIDE));
        let mut kinds = Vec::new();
        while let Some(literal) = walker.step(bytes) {
            if let Some(literal) = literal {
                let is_known = kinds
                    .iter()
                    .any(|known: &Literal| (known.content, known.names) == (literal.content, literal.names));
                kinds.extend((!is_known).then_some(literal));
                see(literal);
            }
            if walker.tokens.at >= next_stop && !walker.is_in_own_part() {
                next_stop = walker.tokens.at + STRIDE;
                stops.push(stop(&mut walker, literal));
            }
        }
        Self { dialect, labels: walker.labels.unwrap_or_default(), kinds, stops }
    }

    /// The parts that lie in `within` of the literals that are wanted. `is_wanted` must not look at the span.
    pub fn literals<'a>(
        &'a self,
        bytes: &'a [u8],
        within: Span,
        is_wanted: impl Fn(&Literal) -> bool + 'a,
    ) -> impl Iterator<Item = Literal> + 'a {
        let within = if self.kinds.iter().any(&is_wanted) { within } else { Span::default() };
        let next = self.stops.partition_point(|(walker, _)| walker.tokens.at <= within.start);
        let covers =
            |(_, literal): &&(_, Option<Literal>)| literal.is_some_and(|it| it.span.start <= within.start);
        let (mut walker, first) =
            self.stops.get(next).filter(covers).unwrap_or(&self.stops[next - 1]).clone();
        let steps = std::iter::from_fn(move || {
            (walker.tokens.at < within.end || walker.is_in_own_part()).then(|| walker.step(bytes))?
        });
        first.into_iter().chain(steps.flatten()).filter(is_wanted).filter_map(move |literal| {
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
