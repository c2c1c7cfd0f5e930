//! A bounded account of which parts of an input were read in which encoding.

use std::collections::BTreeMap;

use crate::{codec::Encoding, span::Span};

/// How many stretches are remembered one by one.
const LISTED: usize = 12;

#[derive(Debug, Default)]
pub struct Stretches {
    /// The first few.
    pub listed: Vec<(Span, Encoding)>,
    /// How many there are in each encoding.
    pub counts: BTreeMap<Encoding, usize>,
    last: Option<Encoding>,
    total: usize,
}

impl Stretches {
    /// Takes the next part of the input, which may continue the last stretch.
    pub(super) fn add(&mut self, span: Span, encoding: Encoding) {
        if self.last.replace(encoding) != Some(encoding) {
            self.total += 1;
            *self.counts.entry(encoding).or_default() += 1;
            if self.total <= LISTED {
                self.listed.push((span, encoding));
            }
        } else if let Some((open, _)) = self.listed.get_mut(self.total - 1) {
            open.end = span.end;
        }
    }

    pub const fn total(&self) -> usize {
        self.total
    }
}
