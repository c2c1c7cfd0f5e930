//! Mapping a file into stretches by encoding.

use std::{ops::Range, vec};

use itertools::Itertools;
use memchr::{memchr, memchr2, memrchr2};

use super::{
    binary::is_control, candidate::SURE, detection::Detection, fragment::Fragment, hints::Hints,
    judge::LineJudge, priors::Priors, restart, wide,
};
use crate::{
    codec::{Encoding, ascii_len, first_nul_or_shift, shifts_out},
    span::{Offset, Span},
};

/// A run of a file in one encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// Where it lies in the file.
    pub span: Span,
    /// What it is written in.
    pub encoding: Encoding,
    /// The stretch is not in the main encoding, and which it is in is a close call.
    pub ambiguous: bool,
}

/// The stretches that tile `within`, in order. Binary data has none.
///
/// `bytes` is the whole file that `detection` is of. A byte's encoding does not depend on `within`. Damage and
/// ASCII lines are in the main encoding.
pub fn stretches<'a>(
    bytes: &'a [u8],
    within: Span,
    detection: &'a Detection,
    hints: &Hints,
) -> impl Iterator<Item = Stretch> + use<'a> {
    let main = detection.encoding.unwrap_or(Encoding::UTF_8);
    let end = if detection.encoding.is_some() { within.end } else { within.start };
    let can_mix = hints.encoding.is_none() && (main.is_ascii_compatible() || main.code_unit_len() == 2);
    let search = (can_mix && within.start < end).then(|| StretchSearch::new(bytes, within, detection, hints));
    let clip = move |other: Stretch| {
        let span = Span::new(other.span.start.max(within.start), other.span.end.min(end));
        (span.start < span.end).then_some(Stretch { span, ..other })
    };
    let join = |one: Stretch, next: Stretch| {
        let is_like = one.span.end == next.span.start && Stretch { span: one.span, ..next } == one;
        if is_like {
            Ok(Stretch { span: Span::new(one.span.start, next.span.end), ..one })
        } else {
            Err((one, next))
        }
    };
    let mut others = search.into_iter().flatten().filter_map(clip).coalesce(join).peekable();
    let mut done = within.start;
    std::iter::from_fn(move || {
        let next_start = others.peek().map_or(end, |other| other.span.start);
        let own = Stretch { span: Span::new(done, next_start), encoding: main, ambiguous: false };
        let stretch = if own.span.is_empty() { others.next()? } else { own };
        done = stretch.span.end;
        Some(stretch)
    })
}

/// The text `within`, if it is sound UTF-8 in which [`stretches`] would find nothing else. Most is.
pub fn as_plain_utf8<'a>(bytes: &'a [u8], within: Span, detection: &Detection) -> Option<&'a str> {
    let main = detection
        .encoding
        .filter(|_| detection.others.is_empty() && detection.reading() == Encoding::UTF_8)?;
    let text = simdutf8::basic::from_utf8(within.of(bytes)).ok()?;
    let (start, end) = (within.start.0, within.end.0);
    let floor = restart::around(bytes, start, detection).start;
    let ceiling = restart::around(bytes, end.saturating_sub(1), detection).end.max(end);
    // A line that the span cuts is judged whole.
    let rest_of_lines = [
        line_start(bytes, floor, start)..start,
        end..line_end(&bytes[..ceiling], end.saturating_sub(1)).max(end),
    ];
    let is_plain = (main == Encoding::UTF_8 || text.is_ascii())
        && first_nul_or_shift(&bytes[floor..ceiling]).is_none()
        && rest_of_lines.into_iter().all(|rest| is_utf8(&bytes[rest]));
    is_plain.then_some(text)
}

fn is_utf8(bytes: &[u8]) -> bool {
    Fragment::whole(bytes).is_utf8()
}

fn line_start(bytes: &[u8], floor: usize, offset: usize) -> usize {
    memrchr2(b'\n', b'\r', &bytes[floor..offset]).map_or(floor, |end| floor + end + 1)
}

/// Where the line that holds `offset` ends, after its line end.
fn line_end(bytes: &[u8], offset: usize) -> usize {
    let rest = &bytes[offset..];
    let after = |end: usize| end + 1 + usize::from(rest[end..].starts_with(b"\r\n"));
    offset + memchr2(b'\n', b'\r', rest).map_or(rest.len(), after)
}

/// Finds the lines and stretches that are not in the main encoding.
struct StretchSearch<'a> {
    bytes: &'a [u8],
    detection: &'a Detection,
    candidates: Priors,
    judge: LineJudge<'a>,
    /// From the first line not yet looked at to the next restart.
    ahead: Range<usize>,
    end: usize,
    /// The next byte that may be in another narrow encoding, and the next NUL or shift. Each is sought again
    /// only once it is passed.
    doubt: Option<usize>,
    mark: Option<usize>,
    /// The legacy words of the last line that have not been given yet.
    in_line: vec::IntoIter<(Fragment<'a>, Encoding, f32)>,
}

impl<'a> StretchSearch<'a> {
    fn new(bytes: &'a [u8], within: Span, detection: &'a Detection, hints: &Hints) -> Self {
        let main = detection.reading();
        let candidates =
            Priors { file_language: detection.language, ..Priors::of(hints, &[], detection.weights) };
        let narrow = if main.is_ascii_compatible() { main } else { Encoding::UTF_8 };
        let judge = LineJudge::new(&candidates, narrow, &detection.others, detection.learnt);
        let mut ahead = restart::around(bytes, within.start.0, detection);
        // Without UTF-16, no line depends on how the one before it was read.
        if ahead.start < within.start.0 && main == narrow && memchr(0, &bytes[ahead.clone()]).is_none() {
            ahead.start = line_start(bytes, ahead.start, within.start.0);
        }
        Self {
            bytes,
            detection,
            candidates,
            judge,
            ahead,
            end: within.end.0,
            doubt: None,
            mark: None,
            in_line: vec::IntoIter::default(),
        }
    }

    /// UTF-16 that runs on past a restart need not prove itself again, as a line of rare characters could not.
    fn continued_wide(&self) -> Option<(Range<usize>, Encoding, f32)> {
        let (bytes, at) = (&self.bytes[..self.ahead.end], self.ahead.start);
        let has_ended_line = |wide: &Encoding| {
            wide.code_unit_len() == 2
                && wide.encode_char('\n').is_some_and(|feed| bytes[..at].ends_with(&feed))
        };
        let wide = self.detection.others.iter().copied().find(has_ended_line)?;
        let goes_on = !wide::starts_narrow(&bytes[at..], wide) && memchr(0, &bytes[at..]).is_some();
        goes_on.then(|| (at..wide::stretch_end(bytes, at, wide), wide, 1.0))
    }

    fn next_in_narrow(&mut self) -> Option<(Range<usize>, Encoding, f32)> {
        let (bytes, main) = (&self.bytes[..self.ahead.end], self.detection.reading());
        let is_mixed = self.judge.is_mixed();
        loop {
            let (at, rest) = (self.ahead.start, &bytes[self.ahead.start..]);
            let plain_len = || match main {
                Encoding::UTF_8 if !is_mixed => {
                    simdutf8::compat::from_utf8(rest).map_or_else(|error| error.valid_up_to(), str::len)
                }
                _ => ascii_len(rest),
            };
            self.doubt.take_if(|doubt| *doubt < at);
            self.mark.take_if(|mark| *mark < at);
            let doubt = *self.doubt.get_or_insert_with(|| at + plain_len());
            let mark = *self.mark.get_or_insert_with(|| at + first_nul_or_shift(rest).unwrap_or(rest.len()));
            let offset = Some(doubt.min(mark)).filter(|&offset| offset < bytes.len())?;
            if mark - offset < wide::LINE_REACH
                && bytes.get(mark) == Some(&0)
                && let Some((range, encoding)) = wide::stretch_around(bytes, at, offset, mark)
            {
                return Some((range, encoding, 1.0));
            }
            let end = line_end(bytes, offset);
            self.ahead.start = end;
            // In a plain legacy file only UTF-8 is sought, and most lines fail at their first character.
            let is_doubtful =
                doubt < end && (main == Encoding::UTF_8 || is_mixed || is_utf8(&bytes[doubt..end]));
            if !is_doubtful && mark >= end {
                continue;
            }
            let line = line_start(bytes, at, offset)..end;
            let text = &bytes[line.clone()];
            let shift = shifts_out(text).next().filter(|_| text.is_ascii() || !is_utf8(text));
            if let Some((_, shifted)) = shift {
                return Some((line, shifted, 1.0));
            }
            let is_data = || text.iter().filter(|&&byte| is_control(byte)).count() * 16 > text.len();
            let ruling = is_doubtful.then(|| self.judge.judge(self.bytes, line.clone()));
            if let Some((encoding, confidence)) = ruling.filter(|ruling| ruling.0 != main && !is_data()) {
                return Some((line, encoding, confidence));
            }
            if is_doubtful && main == Encoding::UTF_8 && !is_utf8(text) && !is_data() {
                self.in_line = self.judge.legacy_runs(Fragment::whole(text)).into_iter();
                if self.in_line.len() > 0 {
                    // An empty stretch, which is dropped, lets those words go first.
                    return Some((end..end, main, 1.0));
                }
            }
        }
    }

    /// The next narrow line in UTF-16, such as `cmd` appends to what PowerShell wrote.
    fn next_in_wide(&mut self) -> Option<(Range<usize>, Encoding, f32)> {
        let (bytes, at, main) = (&self.bytes[..self.ahead.end], self.ahead.start, self.detection.reading());
        let follows_narrow = at > 0 && wide::stays_narrow(&bytes[at..], main);
        let start = if follows_narrow { at } else { wide::stretch_end(bytes, at, main) };
        let rest = Some(&bytes[start..]).filter(|rest| !rest.is_empty())?;
        let line = start..start + memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        let (encoding, confidence) = self.judge.judge(self.bytes, line.clone());
        Some((line, encoding, confidence))
    }
}

impl Iterator for StretchSearch<'_> {
    type Item = Stretch;

    fn next(&mut self) -> Option<Stretch> {
        if let Some((words, encoding, _)) = self.in_line.next() {
            let span = Span::within(Offset::START, words.place_in(self.bytes));
            return Some(Stretch { span, encoding, ambiguous: false });
        }
        while self.ahead.start < self.end {
            if self.ahead.is_empty() {
                self.ahead.end = restart::around(self.bytes, self.ahead.start, self.detection).end;
                (self.doubt, self.mark) = (None, None);
            }
            // A BOM that the text belies is a stretch of its own.
            let is_belied = |bom: &Encoding| self.ahead.start == 0 && self.detection.others.contains(bom);
            let found = match Encoding::for_bom(self.bytes).filter(is_belied) {
                Some(bom) => Some((0..bom.bom_len(self.bytes), bom, 1.0)),
                None if self.detection.reading().is_ascii_compatible() => {
                    self.continued_wide().or_else(|| self.next_in_narrow())
                }
                None => self.next_in_wide(),
            };
            self.ahead.start = found.as_ref().map_or(self.ahead.end, |(range, ..)| range.end);
            if let Some((range, encoding, confidence)) = found.filter(|one| self.candidates.has(one.1)) {
                let span = Span::within(Offset::START, range);
                return Some(Stretch { span, encoding, ambiguous: confidence < SURE });
            }
        }
        None
    }
}
