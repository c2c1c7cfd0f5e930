//! Which parts of a file are in which encoding. This is the only place that joins stretches.

use crate::{codec::Encoding, detect::Stretch, span::Offset};

#[derive(Clone, Debug, Default)]
pub struct StretchMap {
    /// The first few, which tile the start of the file.
    pub listed: Vec<Stretch>,
    pub count: usize,
    /// In the order that the encodings first appear.
    pub shares: Vec<Share>,
}

/// How much of a file is in one encoding.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub encoding: Encoding,
    pub stretches: usize,
    pub bytes: usize,
}

/// Builds the map from the stretches of each chunk. Two like stretches with only ASCII between them are one.
pub(super) struct Joiner<'a> {
    bytes: &'a [u8],
    main: Encoding,
    most_listed: usize,
    map: StretchMap,
    open: Option<Stretch>,
    /// The ASCII after the open stretch, which belongs to it only if another like it follows.
    gap: Option<Stretch>,
}

impl<'a> Joiner<'a> {
    pub fn new(bytes: &'a [u8], main: Encoding, most_listed: usize) -> Self {
        Self { bytes, main, most_listed, map: StretchMap::default(), open: None, gap: None }
    }

    /// Takes the next stretch, and gives the start of the one that it is so far part of.
    pub fn push(&mut self, mut next: Stretch) -> Offset {
        let is_like = |other: &Stretch| (other.encoding, other.ambiguous) == (next.encoding, next.ambiguous);
        if let Some(open) = self.open.as_mut().filter(|open| is_like(open)) {
            (open.span.end, self.gap) = (next.span.end, None);
            return open.span.start;
        }
        let text = next.span.of(self.bytes);
        let is_ascii_in = |encoding: Encoding| encoding.ascii_len(text) == text.len();
        let is_gap = next.encoding == self.main
            && self.open.is_some_and(|open| is_ascii_in(open.encoding) && is_ascii_in(self.main));
        next.span.start = self.gap.take_if(|gap| is_like(gap)).unwrap_or(next).span.start;
        if is_gap {
            self.gap = Some(next);
        } else {
            self.close();
            self.open = Some(next);
        }
        next.span.start
    }

    pub fn finish(mut self) -> StretchMap {
        self.close();
        self.map
    }

    fn close(&mut self) {
        let StretchMap { listed, count, shares } = &mut self.map;
        for stretch @ Stretch { span, encoding, .. } in self.open.take().into_iter().chain(self.gap.take()) {
            *count += 1;
            listed.extend((*count <= self.most_listed).then_some(stretch));
            match shares.iter_mut().find(|share| share.encoding == encoding) {
                Some(share) => {
                    (share.stretches, share.bytes) = (share.stretches + 1, share.bytes + span.len());
                }
                None => shares.push(Share { encoding, stretches: 1, bytes: span.len() }),
            }
        }
    }
}
