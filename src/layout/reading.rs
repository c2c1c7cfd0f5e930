//! A way to read a file: in one encoding, or with each stretch of a mixed file or string of binary data in its own.

use std::{iter, sync::Arc};

use super::{in_place::StringsInPlace, mend::Mend};
use crate::{
    analysis::{Analysis, StretchMap},
    codec::{Boundary, Encoding, Unit},
    detect::{Detection, Stretch},
    span::{Offset, Span},
};

/// How far back a boundary is sought while someone waits.
const REACH: usize = 32 << 10;

/// Each stretch is decoded as if it were the whole file.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The encoding of everything outside the other stretches.
    pub encoding: Encoding,
    others: Arc<Vec<Stretch>>,
    /// Set for binary data, in place of the other stretches.
    strings: Option<Arc<StringsInPlace>>,
    /// A boundary found by looking back further than [`REACH`].
    anchor: Option<Boundary>,
    /// Decoding starts afresh here, as it must for UTF-16 at an odd offset.
    pub restart: Option<Offset>,
    /// Set in the Mended reading: what replaces the garbled text, in order.
    mends: Option<Arc<[Mend]>>,
}

impl From<Encoding> for Reading {
    fn from(encoding: Encoding) -> Self {
        Self::mixed(encoding, Vec::new())
    }
}

impl Reading {
    /// Later stretches of a mixed file are read in its main encoding.
    pub const MOST_STRETCHES: usize = 200_000;

    /// `others` is in order and does not overlap.
    fn mixed(encoding: Encoding, others: Vec<Stretch>) -> Self {
        Self { encoding, others: Arc::new(others), strings: None, anchor: None, restart: None, mends: None }
    }

    /// Each stretch in its own encoding.
    pub fn of(file: &Analysis, stretches: &StretchMap) -> Self {
        if !file.is_text() {
            return Self::detected(&file.detection);
        }
        Self::mixed(file.encoding, stretches.listed.iter().filter(|it| !file.is_main(it)).copied().collect())
    }

    /// In the main encoding, or string by string where there is none.
    pub fn detected(detection: &Detection) -> Self {
        Self { strings: detection.encoding.is_none().then(Arc::default), ..detection.reading().into() }
    }

    pub fn is_of_strings(&self) -> bool {
        self.strings.is_some()
    }

    /// The string of binary data that holds `offset`.
    pub fn string_at(&self, bytes: &[u8], offset: Offset) -> Option<Stretch> {
        Some(self.strings.as_ref()?.stretch_at(bytes, offset)).filter(|stretch| !stretch.ambiguous)
    }

    pub fn others(&self) -> &[Stretch] {
        &self.others
    }

    pub fn is_mixed(&self) -> bool {
        !self.others.is_empty()
    }

    pub fn name(&self) -> &'static str {
        match self.mends {
            Some(_) => "Mended",
            None if self.is_of_strings() => "strings",
            None if self.is_mixed() => "mixed",
            None => self.encoding.name(),
        }
    }

    /// This reading with its mojibake undone.
    #[must_use]
    pub fn mended(&self, mends: Arc<[Mend]>) -> Self {
        Self { mends: Some(mends), ..self.clone() }
    }

    #[must_use]
    pub fn unmended(&self) -> Self {
        Self { mends: None, ..self.clone() }
    }

    #[must_use]
    pub fn restarted(&self, restart: Option<Offset>) -> Self {
        Self { restart, anchor: None, ..self.clone() }
    }

    pub fn is_mended(&self) -> bool {
        self.mends.is_some()
    }

    /// Whether it is one encoding and no more, so that its name says all.
    pub fn is_plain(&self) -> bool {
        !self.is_mixed() && !self.is_mended() && !self.is_of_strings()
    }

    pub fn mends_over(&self, span: Span) -> impl Iterator<Item = &Mend> {
        let mends = self.mends.as_deref().unwrap_or_default();
        let rest = &mends[mends.partition_point(|mend| mend.span.end <= span.start)..];
        rest.iter().take_while(move |mend| mend.span.start < span.end)
    }

    pub fn stretch_at(&self, bytes: &[u8], offset: Offset) -> Stretch {
        let mut stretch = self.whole_stretch_at(bytes, offset);
        if let Some(restart) = self.restart.filter(|&restart| stretch.span.contains(restart)) {
            *(if offset < restart { &mut stretch.span.end } else { &mut stretch.span.start }) = restart;
        }
        stretch
    }

    fn whole_stretch_at(&self, bytes: &[u8], offset: Offset) -> Stretch {
        if let Some(strings) = &self.strings {
            return strings.stretch_at(bytes, offset);
        }
        let index = self.others.partition_point(|stretch| stretch.span.end <= offset);
        match self.others.get(index) {
            Some(&next) if next.span.contains(offset) => next,
            next => {
                let start = index.checked_sub(1).map_or(Offset::START, |before| self.others[before].span.end);
                let end = next.map_or(Offset::end_of(bytes), |next| next.span.start);
                Stretch { span: Span::new(start, end), encoding: self.encoding, ambiguous: false }
            }
        }
    }

    /// Whether units at `offset` are certain. If not they are a guess, until [`Self::settle`] has run.
    pub fn is_settled(&self, bytes: &[u8], offset: Offset) -> bool {
        self.boundary(bytes, self.stretch_at(bytes, offset), offset).is_some()
    }

    /// Makes units certain from `offset` to a little after it. This may read back to the start of the file, or to
    /// where it last ran.
    pub fn settle(&mut self, bytes: &[u8], offset: Offset) {
        if self.is_of_strings() {
            return;
        }
        let Stretch { span, encoding, .. } = self.stretch_at(bytes, offset);
        let known = self.anchor_in(span).unwrap_or_default();
        let found = encoding.boundary_from(span.of(bytes), known, Offset(offset - span.start));
        self.anchor = Some(Boundary { offset: span.start + found.offset.0, ..found });
    }

    /// Like [`Self::settle`], with room to scroll back.
    pub fn settle_around(&mut self, bytes: &[u8], offset: Offset) {
        self.settle(bytes, offset.back(REACH).max(self.stretch_at(bytes, offset).span.start));
    }

    /// Takes over what a copy of this reading settled.
    pub fn learn_from(&mut self, settled: &Self) {
        if (self.encoding, self.restart) == (settled.encoding, settled.restart)
            && Arc::ptr_eq(&self.others, &settled.others)
        {
            self.anchor = settled.anchor;
        }
    }

    /// The unit that holds `offset`.
    pub fn unit_at(&self, bytes: &[u8], offset: Offset) -> Option<Unit> {
        self.units(bytes, offset).next()
    }

    /// The units from the one that holds `offset` to the end of the file.
    pub fn units<'a>(&'a self, bytes: &'a [u8], offset: Offset) -> impl Iterator<Item = Unit> + 'a {
        let mut mends = self.mends_over(Span::new(offset, Offset::end_of(bytes))).peekable();
        let (mut decoded, mut mended, mut mended_until) =
            (self.decoded(bytes, offset), [].iter(), Offset::START);
        iter::from_fn(move || {
            if let Some(&unit) = mended.next() {
                return Some(unit);
            }
            let unit = decoded.find(|unit| unit.span.end > mended_until)?;
            let Some(mend) = mends.next_if(|mend| mend.span.start < unit.span.end) else { return Some(unit) };
            let units = mend.units(bytes);
            mended = units[units.partition_point(|unit| unit.span.end <= offset)..].iter();
            mended_until = mend.span.end;
            mended.next().copied()
        })
    }

    fn decoded<'a>(&'a self, bytes: &'a [u8], offset: Offset) -> impl Iterator<Item = Unit> + 'a {
        self.stretches(bytes, Span::new(offset, Offset::end_of(bytes).max(offset))).flat_map(move |stretch| {
            let units =
                stretch.encoding.units_from(stretch.span.of(bytes), self.start_in(bytes, stretch, offset));
            units.map(move |unit| Unit { span: Span::within(stretch.span.start, unit.span.range()), ..unit })
        })
    }

    /// The units that overlap `span`.
    pub fn units_over<'a>(&'a self, bytes: &'a [u8], span: Span) -> impl Iterator<Item = Unit> + 'a {
        self.units(bytes, span.start).take_while(move |unit| unit.span.start < span.end)
    }

    /// The stretches that overlap `span`.
    pub fn stretches<'a>(&'a self, bytes: &'a [u8], span: Span) -> impl Iterator<Item = Stretch> + 'a {
        let at = move |offset| {
            (offset < span.end.min(Offset::end_of(bytes))).then(|| self.stretch_at(bytes, offset))
        };
        iter::successors(at(span.start), move |last| at(last.span.end))
    }

    /// The start of the stretch's unit that holds `offset`, or of its first. Counts from the start of the stretch.
    pub fn start_in(&self, bytes: &[u8], stretch: Stretch, offset: Offset) -> Boundary {
        let inside = offset.back(stretch.span.start.0);
        let guess = || {
            stretch.encoding.boundary_after(
                stretch.span.of(bytes),
                Boundary::at(Offset(inside.0 & !1)),
                inside,
            )
        };
        self.boundary(bytes, stretch, stretch.span.start + inside.0).unwrap_or_else(guess)
    }

    /// Counts from the start of the span.
    fn anchor_in(&self, span: Span) -> Option<Boundary> {
        let anchor = self.anchor.filter(|anchor| span.contains(anchor.offset))?;
        Some(Boundary { offset: Offset(anchor.offset - span.start), ..anchor })
    }

    /// Counts from the start of the stretch.
    fn boundary(
        &self,
        bytes: &[u8],
        Stretch { span, encoding, .. }: Stretch,
        offset: Offset,
    ) -> Option<Boundary> {
        let (bytes, offset) = (span.of(bytes), Offset(offset - span.start));
        let known =
            self.anchor_in(span).filter(|known| (known.offset..known.offset + 2 * REACH).contains(&offset));
        let reach = known.map_or(REACH, |known| REACH.min(offset - known.offset));
        encoding
            .boundary_near(bytes, offset, reach)
            .or_else(|| Some(encoding.boundary_from(bytes, known?, offset)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unbroken_text_is_a_guess_until_it_is_settled() {
        let gbk = [b"a", &b"\xB0\xA1".repeat(4 * REACH)[..]].concat();
        let jis = [b"\x1B$B", &b"0!".repeat(4 * REACH)[..]].concat();
        for (bytes, encoding, expected) in [(gbk, Encoding::GBK, '啊'), (jis, Encoding::ISO_2022_JP, '亜')]
        {
            let mut reading = Reading::from(encoding);
            for offset in [3 * REACH, 7 * REACH, 2 * REACH].map(Offset) {
                assert!(!reading.is_settled(&bytes, offset));
                reading.settle(&bytes, offset);
                assert!(reading.is_settled(&bytes, offset));
                let unit = reading.unit_at(&bytes, offset).unwrap();
                assert_eq!((unit.span, unit.char()), (Span::at(offset - 1, 2), Some(expected)));
            }
        }
    }

    #[test]
    fn each_stretch_is_read_in_its_own_encoding_at_any_alignment() {
        let bytes = b"\xC3\xA9\nh\0i\0\xB0\xA1!";
        let stretch =
            |at, len, encoding| Stretch { span: Span::at(Offset(at), len), encoding, ambiguous: false };
        let reading = Reading::mixed(
            Encoding::UTF_8,
            vec![stretch(3, 4, Encoding::UTF_16LE), stretch(7, 2, Encoding::GBK)],
        );
        let text = |offset| reading.units(bytes, Offset(offset)).filter_map(Unit::char).collect::<String>();
        assert_eq!([1, 4, 8, 9, 10].map(text), ["é\nhi啊!", "hi啊!", "啊!", "!", ""]);
    }
}
