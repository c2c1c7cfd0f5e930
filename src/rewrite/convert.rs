//! Converting a whole input, stretch by stretch, on all cores.

use std::{
    io::{self, Write},
    ops::ControlFlow::{Break, Continue},
    path::Path,
    sync::Mutex,
};

use itertools::Either;

use super::{
    buffer::Buffer,
    normalize::{Form, MAX_CLUSTER},
    relabel::{self, Relabel},
    stretches::Stretches,
    transcode::{Loss, Losses, Transcoder, mark_after},
};
use crate::{
    codec::{Boundary, Encoding, Requested, UnitKind},
    detect::{self, Detection, Hints, Stretch},
    progress::Progress,
    scan::chunks::{self, Chunk},
    span::{Offset, Span},
};

/// Small enough that a chunk and its conversion stay in a core's own cache.
const CHUNK: usize = 256 << 10;

/// What the user asks for.
#[derive(Clone)]
pub struct Request {
    /// The source is detected unless this forces one.
    pub hints: Hints,
    pub to: Requested,
    pub bom: bool,
    pub form: Option<Form>,
    pub lossy: bool,
    pub keep_declaration: bool,
}

/// Why there is no result.
#[derive(Debug)]
pub enum Stop {
    Refused(Refusal),
    Io(io::Error),
}

/// Why the input cannot be converted as asked. `main` is its main encoding, in which lines are counted.
#[derive(Debug)]
pub enum Refusal {
    Binary,
    /// Close readings of these bytes differ.
    Ambiguous {
        span: Span,
        main: Encoding,
    },
    Loss {
        loss: Loss,
        main: Encoding,
    },
}

/// What a finished conversion met.
#[derive(Debug, Default)]
pub struct Outcome {
    pub stretches: Stretches,
    pub losses: Losses,
}

/// A conversion that is worked out and ready to write, as often as wanted.
pub struct Conversion<'a> {
    bytes: &'a [u8],
    request: &'a Request,
    from: Encoding,
    /// Absent when the source is named, which makes the whole input one stretch.
    detection: Option<Detection>,
    relabels: Vec<Relabel>,
    writes_bom: bool,
    bom_harm: Option<&'static str>,
    transcoder: Transcoder,
}

struct Converted {
    out: Buffer,
    stretches: Vec<Stretch>,
    losses: Losses,
}

impl<'a> Conversion<'a> {
    /// The `names` of the input and the output tell who will read the result.
    pub fn plan(bytes: &'a [u8], names: &[&Path], request: &'a Request) -> Result<Self, Stop> {
        let detection = request
            .hints
            .encoding
            .is_none()
            .then(|| detect::identify(bytes, &request.hints, &Progress::default()));
        let from = request
            .hints
            .encoding
            .or_else(|| detection.as_ref().filter(|found| found.encoding.is_some()).map(Detection::reading))
            .ok_or(Stop::Refused(Refusal::Binary))?;
        if detection.as_ref().is_some_and(|detection| detection.ambiguous) {
            return Err(Stop::Refused(Refusal::Ambiguous { span: Span::all(bytes), main: from }));
        }
        let to = request.to.encoding;
        let declared = relabel::declared(bytes, from);
        let writes_bom =
            request.bom || request.to.implies_bom || relabel::needs_bom(bytes, names, &declared, from, to);
        let relabels = if request.keep_declaration {
            Vec::new()
        } else {
            relabel::relabels(bytes, names, &declared, from, to)
        };
        let transcoder = Transcoder::new(to, request.form, request.lossy);
        let bom_harm = request.bom.then(|| relabel::broken_by_bom(bytes, names, from)).flatten();
        Ok(Self { bytes, request, from, detection, relabels, writes_bom, bom_harm, transcoder })
    }

    /// The input's main encoding.
    pub const fn source(&self) -> Encoding {
        self.from
    }

    /// What the BOM that was asked for breaks.
    pub const fn bom_harm(&self) -> Option<&'static str> {
        self.bom_harm
    }

    pub fn relabels(&self) -> &[Relabel] {
        &self.relabels
    }

    /// Writes the result. After a [`Stop`], what was written is only a part.
    pub fn write(&self, out: &mut dyn Write, progress: &Progress) -> Result<Outcome, Stop> {
        let to = self.request.to.encoding;
        let mut joint = Joint { out, to, owed: &[] };
        joint.write(to.bom().filter(|_| self.writes_bom).unwrap_or_default()).map_err(Stop::Io)?;
        let mut outcome = Outcome::default();
        let spare_buffers = Mutex::new(Vec::new());
        let spare = || spare_buffers.lock().expect("pushing and popping do not panic");
        let work = |chunk: Chunk| {
            let buffer = spare().pop().unwrap_or_default();
            progress.advance(chunk.span.len());
            self.convert(chunk, buffer)
        };
        let mut deliver = |converted: Result<Converted, Refusal>| {
            let Converted { mut out, stretches, losses } = converted.map_err(Stop::Refused)?;
            joint.write(out.bytes()).map_err(Stop::Io)?;
            for stretch in stretches {
                outcome.stretches.add(stretch.span, stretch.encoding);
            }
            outcome.losses.add(losses);
            out.truncate(0);
            spare().push(out);
            Ok(())
        };
        let flow = chunks::map_in_order(self.chunks(), work, |converted| {
            deliver(converted).map_or_else(Break, Continue)
        });
        flow.break_value().map_or(Ok(()), Err)?;
        joint.finish().map_err(Stop::Io)?;
        Ok(outcome)
    }

    fn chunks(&self) -> impl Iterator<Item = Chunk> + Send {
        let mut next = Boundary::at(Offset(self.from.bom_len(self.bytes)));
        std::iter::from_fn(move || {
            let Chunk { start, span } = chunks::split(self.bytes, self.from, next, CHUNK).next()?;
            next = self.past_marks(self.from.resume(self.bytes, start, span.end));
            Some(Chunk { start, span: Span::new(span.start, next.offset) })
        })
    }

    /// Moves a cut past the marks that must be normalized together with the character before it.
    fn past_marks(&self, cut: Boundary) -> Boundary {
        let Some(form) = self.request.form else { return cut };
        let marks = std::iter::successors(Some(self.from.units_from(self.bytes, cut)), |units| {
            mark_after(units.clone(), form).map(|(_, after)| after)
        });
        marks.take(MAX_CLUSTER + 1).last().map_or(cut, |units| units.boundary())
    }

    fn convert(&self, chunk: Chunk, out: Buffer) -> Result<Converted, Refusal> {
        let mut done = Converted { out, stretches: Vec::new(), losses: Losses::default() };
        let stretches = match &self.detection {
            None => Either::Left(
                [Stretch { span: chunk.span, encoding: self.from, ambiguous: false }].into_iter(),
            ),
            Some(detection) => {
                Either::Right(detect::stretches(self.bytes, chunk.span, detection, &self.request.hints))
            }
        };
        for stretch in stretches {
            if stretch.ambiguous {
                return Err(Refusal::Ambiguous { span: stretch.span, main: self.from });
            }
            self.convert_stretch(chunk.start, &stretch, &mut done)
                .map_err(|loss| Refusal::Loss { loss, main: self.from })?;
            done.stretches.push(stretch);
        }
        Ok(done)
    }

    fn convert_stretch(&self, chunk: Boundary, stretch: &Stretch, done: &mut Converted) -> Result<(), Loss> {
        let Stretch { span, encoding, .. } = *stretch;
        let mut put = |bytes: &[u8], encoding, start| {
            self.transcoder
                .transcode(bytes, encoding, start, &mut done.out)
                .map(|losses| done.losses.add(losses))
        };
        let is_main = encoding == self.from;
        let start =
            |offset| if is_main { self.from.resume(self.bytes, chunk, offset) } else { Boundary::at(offset) };
        // A file that was appended brought its own BOM.
        let mut at = span.start + if is_main { 0 } else { encoding.bom_len(span.of(self.bytes)) };
        for relabel in
            self.relabels.iter().skip_while(|r| r.span.start < span.start && r.span.end <= span.start)
        {
            if relabel.span.start >= span.end {
                break;
            }
            // A label that a cut divides is written by the side that has its start.
            if relabel.span.start >= at {
                put(relabel.span.start.before(self.bytes), encoding, start(at))?;
                put(relabel.text.as_bytes(), Encoding::UTF_8, Boundary::START)?;
            }
            at = relabel.span.end.min(span.end);
        }
        put(span.end.before(self.bytes), encoding, start(at))
    }
}

/// Joins converted chunks. Each returns to ASCII at its end, and browsers reject two escapes in a row, so
/// that return is written only if the next chunk does not begin with a shift of its own.
struct Joint<'a> {
    out: &'a mut dyn Write,
    to: Encoding,
    owed: &'static [u8],
}

impl Joint<'_> {
    fn write(&mut self, chunk: &[u8]) -> io::Result<()> {
        let Some(first) = self.to.units(chunk).next() else { return Ok(()) };
        if !matches!(first.kind, UnitKind::Shift(_)) {
            self.out.write_all(self.owed)?;
        }
        self.owed = self.to.closing_shift(chunk);
        self.out.write_all(&chunk[..chunk.len() - self.owed.len()])
    }

    fn finish(self) -> io::Result<()> {
        self.out.write_all(self.owed)?;
        self.out.flush()
    }
}
