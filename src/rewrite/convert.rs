//! Converting a whole input, stretch by stretch, on all cores.

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Mutex,
};

use itertools::Itertools;

use super::{
    buffer::Buffer,
    guards::{self, Objection},
    relabel::{self, Relabel, Relabelling},
    splice::{self, Splice},
    transcode::{Loss, Losses, Transcoder},
};
use crate::{
    analysis::{Analysis, Chunk, Spoilt, StretchMap},
    code::Code,
    codec::{Boundary, Encoding, Requested, UnitKind},
    normalize::Form,
    parallel::{into_result, until_error},
    progress::Progress,
    readers::{
        self, Reader,
        serialized::{Lengths, Tangled},
    },
    span::{Offset, Span},
};

/// What a file is to become.
#[derive(Clone)]
pub struct Request {
    /// Where the result goes. Its name says who will read it, if the input's does not.
    pub output: Option<PathBuf>,
    pub to: Requested,
    /// Whether the result takes the place of the input.
    pub overwrites_input: bool,
    pub bom: BomPolicy,
    pub form: Option<Form>,
    pub lossy: bool,
    pub keep_declaration: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BomPolicy {
    /// Only where the target's name or the file's reader calls for one.
    AsNeeded,
    Always,
    Never,
}

impl Request {
    pub const fn to(to: Requested) -> Self {
        Self {
            output: None,
            to,
            overwrites_input: false,
            bom: BomPolicy::AsNeeded,
            form: None,
            lossy: false,
            keep_declaration: false,
        }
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
    /// The result would not work where the original did. The reason names the way out.
    Reader {
        span: Span,
        reason: String,
    },
}

/// What a finished conversion met.
pub struct Converted {
    pub stretches: StretchMap,
    pub losses: Losses,
    /// How many PHP-serialized lengths were brought up to date.
    pub recounted: usize,
    /// The result is the input, byte for byte.
    pub is_unchanged: bool,
}

/// A conversion that is worked out and ready to write, as often as wanted.
pub struct Conversion<'a> {
    file: &'a Analysis,
    reader: &'static Reader,
    to: Encoding,
    keeps_declaration: bool,
    /// Why the result must be the input, byte for byte.
    frozen: Option<String>,
    /// Whether text in the main encoding may change.
    changes_main: bool,
    /// In order.
    splices: Vec<Splice>,
    /// The label of each `SET NAMES` that changes, with the old name and the new.
    pub names: Vec<(Span, &'static str, &'static str)>,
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
        let refuse = |(span, reason)| Stop::Refused(Refusal::Reader { span, reason });
        file.verify().map_err(Stop::Io)?;
        if request.overwrites_input && file.is_utf8_misnamed() {
            let reason = format!(
                "it is sound UTF-8 already, which reading it as {from} would garble; leave out -f, or write to another file"
            );
            return Err(refuse((Span::default(), reason)));
        }
        let reader = request.output.as_deref().map(|output| readers::reader_of(Some(output), &file.opening));
        let reader =
            reader.filter(|reader| reader.is_known() && !file.settings.as_text).unwrap_or(file.reader);
        let keeps_declaration = request.keep_declaration || file.settings.as_text;
        let declared = relabel::declared(file);
        let writes_bom = match request.bom {
            BomPolicy::AsNeeded => request.to.implies_bom || relabel::needs_bom(file, reader, &declared, to),
            policy => policy == BomPolicy::Always,
        };
        let overridable =
            |(span, reason)| refuse((span, format!("{reason}; --keep-declaration converts it all the same")));
        let Relabelling { changes: relabels, before, after } = if keeps_declaration {
            Relabelling::none(to)
        } else {
            Relabelling::plan(file, reader, to).map_err(overridable)?
        };
        let names = if keeps_declaration { Vec::new() } else { new_names(file, to).map_err(refuse)? };
        let mut splices: Vec<_> = relabels.iter().map(|it| Splice::text(it.span, it.text.clone())).collect();
        splices.extend(names.iter().map(|&(span, _, new)| {
            let quote = if span.of(bytes).starts_with(b"'") { "'" } else { "" };
            Splice::text(span, format!("{quote}{new}{quote}"))
        }));
        if from != to && file.exposes_trail_bytes(file.reader, from) {
            splices.extend(guards::protective_backslashes(file, Span::all(bytes), from).map_err(refuse)?);
        }
        splices.sort_unstable();
        let (code, harm) = reader.bom(&file.opening);
        Ok(Self {
            file,
            reader,
            to,
            keeps_declaration,
            frozen: guards::frozen(file),
            changes_main: from != to || request.form.is_some(),
            splices,
            names,
            relabels,
            writes_bom,
            bom_harm: (request.bom == BomPolicy::Always && code != Code::Bom).then_some(harm),
            transcoder: Transcoder::new(to, request.form, request.lossy).between(before, after),
        })
    }

    /// Writes the result. After a [`Stop`], what was written is only a part.
    pub fn write(&self, out: &mut dyn Write, progress: &Progress) -> Result<Converted, Stop> {
        let (source, lengths) =
            (self.file.source.bytes(), Lengths::new(self.file.bytes(), self.file.encoding));
        let mut joint = Joint { out, to: self.to, owed: &[], unmatched: Some(source) };
        joint.write(self.to.bom().filter(|_| self.writes_bom).unwrap_or_default()).map_err(Stop::Io)?;
        let (mut losses, mut recounted, spare_buffers) = (Losses::default(), 0, Mutex::new(Vec::new()));
        let spare = || spare_buffers.lock().expect("pushing and popping do not panic");
        let work = |chunk: &Chunk| {
            if let Some(stretch) = chunk.stretches.iter().find(|stretch| stretch.ambiguous) {
                let data =
                    self.file.unmarked_data(chunk).into_iter().find(|data| stretch.span.contains(data.start));
                return Err(data.map_or(Refusal::Ambiguous(stretch.span), |span| Refusal::Reader {
                    span,
                    reason: Spoilt::NoLanguage.to_string(),
                }));
            }
            if let Some((span, reason)) =
                guards::objection(self.file, self.reader, chunk, self.to, !self.keeps_declaration)
            {
                return Err(Refusal::Reader { span, reason });
            }
            let mut splices = self.new_lengths(&lengths, chunk).map_err(|tangled| Refusal::Reader {
                span: Span::default(),
                reason: format!("{tangled}; --as-text leaves them as they are"),
            })?;
            let recounted = splices.len();
            splices.extend(
                splice::touching(&self.splices, chunk)
                    .iter()
                    .cloned()
                    .chain(splice::raw_data(self.file, chunk.span)),
            );
            splices.sort_unstable();
            let mut out = spare().pop().unwrap_or_default();
            let losses = self.convert(chunk, chunk.span, &splices, &mut out).map_err(Refusal::Loss)?;
            Ok((out, losses, recounted))
        };
        let mut deliver = |converted: Result<(Buffer, Losses, usize), Refusal>| {
            let (mut out, more_losses, more_recounted) = converted.map_err(Stop::Refused)?;
            joint.write(out.bytes()).map_err(Stop::Io)?;
            losses.add(more_losses);
            recounted += more_recounted;
            out.truncate(0);
            spare().push(out);
            Ok(())
        };
        let stretches = into_result(
            self.file.each_chunk(progress, work, |converted, _| until_error(deliver(converted))),
        )?;
        let is_unchanged = joint.finish().map_err(Stop::Io)?;
        match self.frozen.clone().filter(|_| !is_unchanged) {
            Some(reason) => Err(Stop::Refused(Refusal::Reader { span: Span::default(), reason })),
            None => Ok(Converted { stretches, losses, recounted, is_unchanged }),
        }
    }

    /// The serialized lengths in a chunk that the conversion changes.
    fn new_lengths(&self, lengths: &Lengths, chunk: &Chunk) -> Result<Vec<Splice>, Tangled> {
        let (file, mut splices, mut from) = (self.file, Vec::new(), chunk.span.start);
        if self.to.code_unit_len() > 1 || file.settings.as_text {
            return Ok(splices);
        }
        let mut buffer = Buffer::default();
        while let Some(counted) = lengths.first_in(Span::new(from, chunk.span.end))? {
            from = counted.content.end.min(chunk.span.end);
            let (content, is_plain) =
                (counted.content.of(file.bytes()), !self.changes_main && chunk.plain.is_some());
            if file.encoding.ascii_len(content) == content.len()
                || (is_plain && counted.content.end <= chunk.span.end)
            {
                continue;
            }
            let next = file.encoding.resume(file.bytes(), chunk.start, chunk.span.end);
            let later = file
                .cuts(next)
                .take_while(|_| counted.content.end > chunk.span.end)
                .take_while(|(start, _)| start.offset < counted.content.end);
            let later: Vec<_> = later.map(|(start, end)| file.chunk(start, end)).collect();
            let changes = lengths.recount(counted, self.to, &mut |span, out| {
                for chunk in std::iter::once(chunk).chain(&later) {
                    buffer.truncate(0);
                    // What cannot be carried over is refused when its own chunk is written.
                    _ = self.convert(chunk, span, splice::touching(&self.splices, chunk), &mut buffer);
                    out.extend(buffer.bytes());
                }
            })?;
            let own = changes.into_iter().filter(|(digits, _)| chunk.span.contains(digits.start));
            splices.extend(own.map(|(digits, len)| Splice::text(digits, len)));
        }
        Ok(splices)
    }

    /// Converts the part of a chunk that lies in `within`.
    fn convert(
        &self,
        chunk: &Chunk,
        within: Span,
        splices: &[Splice],
        out: &mut Buffer,
    ) -> Result<Losses, Loss> {
        let (bytes, mut losses) = (self.file.bytes(), Losses::default());
        let stretches = &chunk.stretches[chunk.stretches.partition_point(|it| it.span.end <= within.start)..];
        for stretch in stretches.iter().take_while(|it| it.span.start < within.end) {
            let is_main = self.file.is_main(stretch);
            let encoding = if is_main { self.file.encoding } else { stretch.encoding };
            let mut put = |bytes: &[u8], encoding, start, out: &mut Buffer| {
                self.transcoder.transcode(bytes, encoding, start, out).map(|more| losses.add(more))
            };
            let start = |offset| encoding.resume(bytes, chunk.start_of(stretch, self.file.encoding), offset);
            // A file that was appended brought its own BOM.
            let may_have_bom = !is_main || stretch.span.start == Offset::START;
            let bom_len = if may_have_bom { encoding.bom_len(stretch.span.of(bytes)) } else { 0 };
            let (mut at, end) =
                (within.start.max(stretch.span.start + bom_len), within.end.min(stretch.span.end));
            let first = splices.partition_point(|splice| splice.span.start < at && splice.span.end <= at);
            for Splice { span, text } in splices[first..].iter().take_while(|splice| splice.span.start < end)
            {
                put(span.start.max(at).before(bytes), encoding, start(at), out)?;
                match text {
                    None => out.extend(
                        Span::new(span.start.max(at), span.end.min(end)).of(self.file.source.bytes()),
                    ),
                    // A label that a cut divides is written by the side that has its start.
                    Some(text) if span.start >= at => {
                        put(text.as_bytes(), Encoding::UTF_8, Boundary::START, out)?;
                    }
                    Some(_) => {}
                }
                at = span.end.clamp(at, end.max(at));
            }
            put(end.before(bytes), encoding, start(at), out)?;
        }
        Ok(losses)
    }
}

/// What each `SET NAMES` of a dump must say in `to`.
fn new_names(file: &Analysis, to: Encoding) -> Result<Vec<(Span, &'static str, &'static str)>, Objection> {
    let Some(dump) = file.dump() else { return Ok(Vec::new()) };
    let stale = dump.labels.iter().filter(|(_, old)| old.encoding != Some(to) && !old.is_binary());
    let renamed = stale.map(|&(span, old)| {
        let new = dump
            .dialect
            .name_for(to)
            .ok_or_else(|| (span, format!("the database cannot be sent {to}; choose another -t")))?;
        Ok((span, old.name, new))
    });
    renamed.filter_ok(|(_, old, new)| old != new).collect()
}

/// Joins converted chunks. Each returns to ASCII at its end, and browsers reject two escapes in a row, so
/// that return is written only if the next chunk does not begin with a shift of its own.
struct Joint<'a> {
    out: &'a mut dyn Write,
    to: Encoding,
    owed: &'static [u8],
    /// The rest of the input, as long as the output has been the same.
    unmatched: Option<&'a [u8]>,
}

impl Joint<'_> {
    fn write(&mut self, chunk: &[u8]) -> io::Result<()> {
        let Some(first) = self.to.units(chunk).next() else { return Ok(()) };
        if !matches!(first.kind, UnitKind::Shift(_)) {
            self.put(self.owed)?;
        }
        self.owed = self.to.closing_shift(chunk);
        self.put(&chunk[..chunk.len() - self.owed.len()])
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unmatched = self.unmatched.and_then(|rest| rest.strip_prefix(bytes));
        self.out.write_all(bytes)
    }

    /// Says whether the output was the input over again.
    fn finish(mut self) -> io::Result<bool> {
        self.put(self.owed)?;
        self.out.flush().map(|()| self.unmatched.is_some_and(<[u8]>::is_empty))
    }
}
