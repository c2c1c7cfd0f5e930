//! Whether a file bears out what is claimed of its encoding.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{file::Analysis, grid::Chunk};
use crate::{
    codec::{Boundary, Encoding, Unit},
    detect::{self, Candidate, Detection, Hints},
    progress::Progress,
    readers::declarations::Kind,
    span::{Offset, Span},
};

/// A reading that detection gives this much is not ruled out by the bytes, so a claim of it stands.
const CREDIBLE: f32 = 0.005;

/// The first unit that ASCII would not read the same way.
pub fn first_beyond_ascii(bytes: &[u8], encoding: Encoding) -> Option<Unit> {
    encoding.units_from(bytes, Boundary::at(Offset(encoding.ascii_len(bytes)))).next()
}

impl Analysis {
    /// The first bytes that `claimed` would get wrong, unless the file may well be in that encoding.
    pub fn first_misread_by(&self, claimed: Encoding) -> Option<Span> {
        let bytes = self.bytes();
        let is_rival = |candidate: &Candidate| {
            candidate.confidence >= CREDIBLE
                && (candidate.encoding == claimed || candidate.alike.contains(&claimed))
        };
        let is_credible = self.detection.candidates.iter().any(is_rival)
            || (claimed == Encoding::UTF_8 && self.encoding.is_ascii_compatible());
        if claimed == self.encoding || (is_credible && claimed.first_fault(bytes).is_none()) {
            return None;
        }
        let same_start = [claimed, self.encoding]
            .map(|encoding| first_beyond_ascii(bytes, encoding).map(|unit| unit.span.start));
        let start = Boundary::at(same_start.into_iter().flatten().min()?);
        let mut pairs = self.encoding.units_from(bytes, start).zip(claimed.units_from(bytes, start));
        // Where both fail the file is damaged, which has its own finding.
        let differ =
            |(own, theirs): &(Unit, Unit)| own.span != theirs.span || !own.chars().eq(theirs.chars());
        pairs.find(differ).map(|(own, _)| own.span)
    }

    /// Whether what is usual around the file could change its encoding, or that of a stretch.
    pub fn is_open_to_evidence(&self) -> bool {
        const BEYOND_DOUBT: f32 = 0.9999;
        let detection = &self.detection;
        let is_doubtful = detection.candidates.first().is_some_and(|best| best.confidence < BEYOND_DOUBT);
        let first = detection
            .first_non_ascii
            .and_then(|at| self.encoding.units_from(self.bytes(), Boundary::at(at)).next());
        let is_damaged = self.encoding == Encoding::UTF_8 && first.is_some_and(|unit| unit.fault().is_some());
        self.hints.encoding.is_none()
            && (is_doubtful || detection.ambiguous || !detection.others.is_empty() || is_damaged)
    }

    /// Whether another encoding was named for text that is sound UTF-8, and not by chance.
    pub fn is_utf8_misnamed(&self) -> bool {
        let bytes = self.bytes();
        let is_in_doubt = self.hints.encoding.is_some_and(|named| named != Encoding::UTF_8)
            && !bytes.is_ascii()
            && Encoding::UTF_8.first_fault(bytes).is_none();
        is_in_doubt
            && detect::glance(bytes, &Hints::default())
                .encoding
                .is_none_or(|found| found == Encoding::UTF_8 || found == Encoding::US_ASCII)
    }

    /// What the file plainly is, where that is not what the user named for a whole batch: binary data, or Unicode.
    pub fn in_spite_of_name(&self) -> Option<Detection> {
        let is_steered = self.hints.encoding.is_some() || !self.hints.only.is_empty();
        let unicode =
            [Encoding::UTF_8, Encoding::UTF_16LE, Encoding::UTF_16BE, Encoding::UTF_32LE, Encoding::UTF_32BE];
        let hints = || Hints {
            only: [&unicode[..], &[Encoding::US_ASCII, self.encoding]].concat(),
            ..Hints::default()
        };
        let own = is_steered.then(|| detect::identify(self.bytes(), &hints(), &Progress::default()))?;
        let is_other = |found| {
            unicode.contains(&found) && self.encoding.wider() != Some(found) && found != self.encoding
        };
        let is_ascii = |found: Encoding| found.ascii_len(self.bytes()) == self.bytes().len();
        own.encoding.is_none_or(|found| is_other(found) && !own.ambiguous && !is_ascii(found)).then_some(own)
    }

    /// Each character of the file once. This reads every byte.
    pub fn distinct_chars(&self) -> Vec<char> {
        let is_seen: Vec<_> = (0..=char::MAX as u32).map(|_| AtomicBool::new(false)).collect();
        let is_new =
            |&c: &char| !is_seen[c as usize].load(Relaxed) && !is_seen[c as usize].swap(true, Relaxed);
        let in_chunk = |chunk: &Chunk| -> Vec<_> {
            if let Some(text) = chunk.plain {
                return text.chars().filter(is_new).collect();
            }
            let units = chunk.stretches.iter().flat_map(|stretch| {
                let encoding = if self.is_main(stretch) { self.encoding } else { stretch.encoding };
                encoding
                    .units_from(stretch.span.end.before(self.bytes()), chunk.start_of(stretch, self.encoding))
            });
            units.filter_map(Unit::char).filter(is_new).collect()
        };
        let mut chars = Vec::new();
        self.fold_chunks(&Progress::default(), in_chunk, |more, _| chars.extend(more));
        chars
    }

    /// Whether text that is turned into UTF-8 would belie a label in the file. Only `convert` rewrites labels.
    pub fn declares_other_than_utf8(&self) -> bool {
        let mut labels =
            self.detection.declarations.iter().filter(|declaration| declaration.kind > Kind::Header);
        labels.any(|declaration| declaration.named != Some(Encoding::UTF_8))
    }
}
