//! Converting a whole input, stretch by stretch, on all cores.

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Mutex,
};

use super::{
    buffer::Buffer,
    relabel::{self, Relabel},
    transcode::{Loss, Losses, Transcoder},
};
use crate::{
    analysis::{Analysis, Chunk, StretchMap},
    code::Code,
    codec::{Boundary, Encoding, Requested, UnitKind},
    detect::Stretch,
    normalize::Form,
    parallel::{into_result, until_error},
    progress::Progress,
    readers::{self, Reader},
    span::{Offset, Span},
};

/// What a file is to become.
#[derive(Clone)]
pub struct Request {
    /// Where the result goes. Its name says who will read it, if the input's does not.
    pub output: Option<PathBuf>,
    pub to: Requested,
    pub bom: bool,
    pub form: Option<Form>,
    pub lossy: bool,
    pub keep_declaration: bool,
}

impl Request {
    pub const fn to(to: Requested) -> Self {
        Self { output: None, to, bom: false, form: None, lossy: false, keep_declaration: false }
    }
}

/// Why there is no result.
#[derive(Debug)]
pub enum Stop {
    Refused(Refusal),
    Io(io::Error),
}

/// Why the input cannot be converted as asked.
#[derive(Debug)]
pub enum Refusal {
    Binary,
    /// Close readings of these bytes differ.
    Ambiguous(Span),
    Loss(Loss),
}

/// What a finished conversion met.
pub struct Converted {
    pub stretches: StretchMap,
    pub losses: Losses,
}

/// A conversion that is worked out and ready to write, as often as wanted.
pub struct Conversion<'a> {
    file: &'a Analysis,
    to: Encoding,
    pub relabels: Vec<Relabel>,
    writes_bom: bool,
    /// What the BOM that was asked for breaks.
    pub bom_harm: Option<&'static str>,
    transcoder: Transcoder,
}

impl<'a> Conversion<'a> {
    pub fn plan(file: &'a Analysis, request: &Request) -> Result<Self, Stop> {
        if !file.is_text() {
            return Err(Stop::Refused(Refusal::Binary));
        }
        if file.detection.ambiguous {
            return Err(Stop::Refused(Refusal::Ambiguous(Span::all(file.bytes()))));
        }
        let (bytes, from, to) = (file.bytes(), file.encoding, request.to.encoding);
        let reader = request.output.as_deref().map(|output| readers::reader_of(Some(output), &file.opening));
        let reader: &Reader = reader.filter(|reader| reader.is_known()).unwrap_or(file.reader);
        let declared = relabel::declared(file);
        let writes_bom =
            request.bom || request.to.implies_bom || relabel::needs_bom(file, reader, &declared, to);
        let relabels = if request.keep_declaration {
            Vec::new()
        } else {
            relabel::relabels(bytes, reader, &declared, from, to)
        };
        let (code, harm) = reader.bom(&file.opening);
        let bom_harm = (request.bom && code != Code::Bom).then_some(harm);
        let transcoder = Transcoder::new(to, request.form, request.lossy);
        Ok(Self { file, to, relabels, writes_bom, bom_harm, transcoder })
    }

    /// Writes the result. After a [`Stop`], what was written is only a part.
    pub fn write(&self, out: &mut dyn Write, progress: &Progress) -> Result<Converted, Stop> {
        let mut joint = Joint { out, to: self.to, owed: &[] };
        joint.write(self.to.bom().filter(|_| self.writes_bom).unwrap_or_default()).map_err(Stop::Io)?;
        let (mut losses, spare_buffers) = (Losses::default(), Mutex::new(Vec::new()));
        let spare = || spare_buffers.lock().expect("pushing and popping do not panic");
        let work = |chunk: &Chunk| {
            let (mut out, mut losses) = (spare().pop().unwrap_or_default(), Losses::default());
            for stretch in &chunk.stretches {
                if stretch.ambiguous {
                    return Err(Refusal::Ambiguous(stretch.span));
                }
                self.convert(chunk, stretch, &mut out, &mut losses).map_err(Refusal::Loss)?;
            }
            Ok((out, losses))
        };
        let mut deliver = |converted: Result<(Buffer, Losses), Refusal>| {
            let (mut out, more_losses) = converted.map_err(Stop::Refused)?;
            joint.write(out.bytes()).map_err(Stop::Io)?;
            losses.add(more_losses);
            out.truncate(0);
            spare().push(out);
            Ok(())
        };
        let stretches = self.file.each_chunk(progress, work, |converted, _| until_error(deliver(converted)));
        let stretches = into_result(stretches)?;
        joint.finish().map_err(Stop::Io)?;
        Ok(Converted { stretches, losses })
    }

    fn convert(
        &self,
        chunk: &Chunk,
        stretch: &Stretch,
        out: &mut Buffer,
        losses: &mut Losses,
    ) -> Result<(), Loss> {
        let (bytes, Stretch { span, encoding, .. }) = (self.file.bytes(), *stretch);
        let is_main = self.file.is_main(stretch);
        let encoding = if is_main { self.file.encoding } else { encoding };
        let mut put = |bytes: &[u8], encoding, start| {
            self.transcoder.transcode(bytes, encoding, start, out).map(|more| losses.add(more))
        };
        let start = |offset| encoding.resume(bytes, chunk.start_of(stretch, self.file.encoding), offset);
        // A file that was appended brought its own BOM.
        let may_have_bom = !is_main || span.start == Offset::START;
        let mut at = span.start + if may_have_bom { encoding.bom_len(span.of(bytes)) } else { 0 };
        for relabel in
            self.relabels.iter().skip_while(|r| r.span.start < span.start && r.span.end <= span.start)
        {
            if relabel.span.start >= span.end {
                break;
            }
            // A label that a cut divides is written by the side that has its start.
            if relabel.span.start >= at {
                put(relabel.span.start.before(bytes), encoding, start(at))?;
                put(relabel.text.as_bytes(), Encoding::UTF_8, Boundary::START)?;
            }
            at = relabel.span.end.min(span.end);
        }
        put(span.end.before(bytes), encoding, start(at))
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
