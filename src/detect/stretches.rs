//! Mapping a file into stretches by encoding.

use memchr::{memchr, memchr2, memrchr2};

use super::{
    Detection, Hints, SURE,
    binary::is_control,
    judge::LineJudge,
    sample::{ESCAPE, Excerpt, ascii_len, is_shift},
    utf8, wide,
};
use crate::readers::declarations::Kind;
use crate::{
    codec::Encoding,
    span::{Offset, Span},
};

/// A stretch of whole lines in one encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub span: Span,
    pub encoding: Encoding,
    /// The stretch is not in the main encoding, and which it is in is a close call.
    pub ambiguous: bool,
}

/// The stretches that tile `within`, in order. Binary data has none.
///
/// `bytes` is the whole file that `detection` is of. Damage stays in the main
/// encoding, and so do ASCII lines unless they lie between two lines of the same other encoding.
pub fn stretches<'a>(
    bytes: &'a [u8],
    within: Span,
    detection: &Detection,
    hints: &'a Hints,
) -> impl Iterator<Item = Stretch> + use<'a> {
    let main = detection.encoding.unwrap_or(Encoding::UTF_8);
    let bytes = if detection.encoding.is_some() { within.of(bytes) } else { &[] };
    let mut strays = Strays::new(bytes, main, detection, hints).peekable();
    let mut done = Offset::START;
    std::iter::from_fn(move || {
        let next_start = strays.peek().map_or(Offset::end_of(bytes), |stray| stray.span.start);
        let mut segment = Stretch { span: Span::new(done, next_start), encoding: main, ambiguous: false };
        if segment.span.is_empty() {
            segment = strays.next()?;
            while let Some(next) = strays.next_if(|next| continues(segment, *next, bytes)) {
                segment.span.end = next.span.end;
            }
        }
        done = segment.span.end;
        Some(Stretch { span: Span::within(within.start, segment.span.range()), ..segment })
    })
}

/// The text, if the bytes `within` are sound UTF-8 in which [`stretches`] would find nothing else. Most files are.
pub fn as_plain_utf8<'a>(bytes: &'a [u8], within: Span, detection: &Detection) -> Option<&'a str> {
    let bytes = within.of(bytes);
    let text = match detection.encoding.filter(|_| detection.others.is_empty())? {
        Encoding::UTF_8 => simdutf8::basic::from_utf8(bytes).ok()?,
        Encoding::US_ASCII => simdutf8::basic::from_utf8(bytes).ok().filter(|text| text.is_ascii())?,
        _ => return None,
    };
    memchr2(0, ESCAPE, bytes).is_none().then_some(text)
}

fn continues(segment: Stretch, next: Stretch, bytes: &[u8]) -> bool {
    let gap = Span::new(segment.span.end, next.span.start).of(bytes);
    (segment.encoding, segment.ambiguous) == (next.encoding, next.ambiguous)
        && match segment.encoding {
            Encoding::ISO_2022_JP => gap.is_ascii() && memchr(ESCAPE, gap).is_none(),
            encoding => gap.is_empty() || (encoding.is_ascii_compatible() && gap.is_ascii()),
        }
}

/// The lines and stretches that are not in the main encoding.
struct Strays<'a> {
    bytes: &'a [u8],
    main: Encoding,
    hints: &'a Hints,
    judge: LineJudge<'a>,
    /// Whether every line with non-ASCII bytes is judged, and not only those that are UTF-8 in a legacy
    /// file or the other way round.
    is_mixed: bool,
    /// A BOM that is not the main encoding's, if the file starts with one.
    bom: Option<Encoding>,
    /// The start of the first line not yet looked at.
    at: usize,
    /// The next doubtful byte, NUL and shift. Each is searched for again only once it is passed.
    doubt: Option<usize>,
    mark: Option<usize>,
}

impl<'a> Strays<'a> {
    fn new(bytes: &'a [u8], main: Encoding, detection: &Detection, hints: &'a Hints) -> Self {
        let is_unicode = main == Encoding::UTF_8 || main == Encoding::US_ASCII || main.code_unit_len() > 1;
        let judge = LineJudge::new(
            if is_unicode { Encoding::UTF_8 } else { main },
            &detection.others,
            detection.language,
            detection.leads,
            hints,
            bytes.len(),
        );
        let has_bom = detection.declarations.iter().any(|declaration| declaration.kind == Kind::Bom);
        let can_mix = hints.encoding.is_none() && (main.is_ascii_compatible() || main.code_unit_len() == 2);
        Self {
            bytes,
            main,
            hints,
            is_mixed: judge.knows_legacy() > usize::from(!is_unicode),
            judge,
            bom: Encoding::for_bom(bytes).filter(|bom| has_bom && detection.others.contains(bom)),
            at: if can_mix { 0 } else { bytes.len() },
            doubt: None,
            mark: None,
        }
    }

    fn is_utf8(&self) -> bool {
        self.main == Encoding::UTF_8 || self.main == Encoding::US_ASCII
    }

    /// The next byte that may belong to another narrow encoding, or the end.
    fn next_doubt(&mut self) -> usize {
        let (at, rest) = (self.at, &self.bytes[self.at..]);
        let found = self.doubt.filter(|&doubt| doubt >= at).unwrap_or_else(|| {
            at + if self.is_utf8() && !self.is_mixed {
                simdutf8::compat::from_utf8(rest).map_or_else(|error| error.valid_up_to(), str::len)
            } else {
                ascii_len(rest)
            }
        });
        *self.doubt.insert(found)
    }

    /// The next NUL or ISO-2022-JP shift, or the end.
    fn next_mark(&mut self) -> usize {
        let (at, rest) = (self.at, &self.bytes[self.at..]);
        let found = self.mark.filter(|&mark| mark >= at).unwrap_or_else(|| {
            let mut marks = memchr::memchr2_iter(0, ESCAPE, rest);
            at + marks.find(|&hit| rest[hit] == 0 || is_shift(&rest[hit..])).unwrap_or(rest.len())
        });
        *self.mark.insert(found)
    }

    fn line_start(&self, offset: usize) -> usize {
        memrchr2(b'\n', b'\r', &self.bytes[self.at..offset]).map_or(self.at, |end| self.at + end + 1)
    }

    /// Where the line that holds `offset` ends, after its line end.
    fn line_end(&self, offset: usize) -> usize {
        let rest = &self.bytes[offset..];
        offset
            + memchr2(b'\n', b'\r', rest)
                .map_or(rest.len(), |end| end + 1 + usize::from(rest[end..].starts_with(b"\r\n")))
    }

    fn next_in_narrow(&mut self) -> Option<Stretch> {
        loop {
            let (doubt, mark) = (self.next_doubt(), self.next_mark());
            let offset = Some(doubt.min(mark)).filter(|&offset| offset < self.bytes.len())?;
            if mark - offset < wide::LINE_REACH
                && self.bytes.get(mark) == Some(&0)
                && let Some((span, encoding)) = wide::stretch_around(self.bytes, self.at, offset, mark)
                && self.hints.allow(encoding)
            {
                return Some(Stretch { span, encoding, ambiguous: false });
            }
            let end = self.line_end(offset);
            let ruling = if doubt >= end {
                let is_shifted =
                    self.bytes[mark] == ESCAPE && self.bytes[self.line_start(offset)..end].is_ascii();
                (is_shifted && self.hints.allow(Encoding::ISO_2022_JP))
                    .then_some((Encoding::ISO_2022_JP, 1.0))
            } else if self.is_utf8() || self.is_mixed {
                let line = &self.bytes[self.line_start(offset)..end];
                let is_data = line.iter().filter(|&&byte| is_control(byte)).count() * 16 > line.len();
                (!is_data).then(|| self.judge.judge(line))
            } else {
                let may_be_utf8 =
                    utf8::is_sound_start(&self.bytes[doubt..end]) && self.hints.allow(Encoding::UTF_8);
                may_be_utf8
                    .then(|| &self.bytes[self.line_start(offset)..end])
                    .filter(|line| utf8::is_sound(Excerpt::whole(line)))
                    .map(|line| self.judge.judge(line))
            };
            let is_main = |encoding| encoding == self.main || (encoding == Encoding::UTF_8 && self.is_utf8());
            if let Some((encoding, confidence)) = ruling.filter(|&(encoding, _)| !is_main(encoding)) {
                return Some(Stretch {
                    span: Span::new(Offset(self.line_start(offset)), Offset(end)),
                    encoding,
                    ambiguous: confidence < SURE,
                });
            }
            self.at = end;
        }
    }

    /// The next narrow line in UTF-16, such as `cmd` appends to what PowerShell wrote.
    fn next_in_wide(&mut self) -> Option<Stretch> {
        let follows_narrow = self.at > 0 && wide::starts_narrow(&self.bytes[self.at..], self.main);
        let start = if follows_narrow { self.at } else { wide::stretch_end(self.bytes, self.at, self.main) };
        let rest = Some(&self.bytes[start..]).filter(|rest| !rest.is_empty())?;
        let line = &rest[..memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)];
        let (encoding, confidence) = self.judge.judge(line);
        Some(Stretch { span: Span::at(Offset(start), line.len()), encoding, ambiguous: confidence < SURE })
    }
}

impl Iterator for Strays<'_> {
    type Item = Stretch;

    fn next(&mut self) -> Option<Stretch> {
        if self.at == self.bytes.len() {
            return None;
        }
        let stray = match self.bom.take() {
            Some(encoding) => {
                Stretch { span: Span::first(encoding.bom_len(self.bytes)), encoding, ambiguous: false }
            }
            None if self.main.is_ascii_compatible() => self.next_in_narrow()?,
            None => self.next_in_wide()?,
        };
        self.at = stray.span.end.0;
        Some(stray)
    }
}
