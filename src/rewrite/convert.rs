//! Converting a whole input, stretch by stretch, on all cores.

use std::{io::Write, sync::Mutex};

use itertools::Itertools;

use super::{
    buffer::Buffer,
    guards::{self, Objection},
    joint::Joint,
    relabel::{self, Relabel, Relabelling},
    request::{BomPolicy, Converted, Refusal, Request, Stop},
    splice::{self, Splice},
    transcode::{Loss, Losses, Transcoder},
};
use crate::{
    analysis::{Analysis, Chunk, Spoilt},
    code::Code,
    codec::{Boundary, Encoding, LineEnd},
    parallel::{into_result, until_error},
    progress::Progress,
    readers::{
        self, BomNeed, Reader,
        serialized::{Lengths, Tangled},
    },
    span::{Offset, Span},
};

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
    newline: Option<LineEnd>,
    /// Why a policy that was asked for was not applied.
    pub spared: Option<&'static str>,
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

        let (code, harm) = reader.bom(&file.opening);
        let (writes_bom, spared) = bom(file, reader, request);
        let harmed = request.newline.and_then(|newline| guards::newline_harm(file, reader, newline));
        if let Some(reason) =
            guards::garbled_by_git(file, to, writes_bom).filter(|_| request.overwrites_input)
        {
            return Err(refuse((Span::default(), reason)));
        }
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
        Ok(Self {
            newline: request.newline.filter(|_| harmed.is_none()),
            spared: spared.or(harmed),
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
            bom_harm: (request.bom == BomPolicy::Always && writes_bom && code != Code::Bom).then_some(harm),
            transcoder: Transcoder::new(to, request.form, request.lossy).between(before, after),
        })
    }

    /// Whether the first line ends in EBCDIC's NL, and will do so outside EBCDIC too.
    pub fn keeps_nl(&self) -> bool {
        let (bytes, from) = (self.file.bytes(), self.file.encoding);
        let first_end = || from.line_ends(bytes, Span::all(bytes)).next();
        from.is_ebcdic()
            && !self.to.is_ebcdic()
            && self.newline.is_none()
            && first_end().is_some_and(|end| from.line_end_kind(end.of(bytes)) == LineEnd::Nl)
    }

    /// Writes the result. After a [`Stop`], what was written is only a part.
    pub fn write(&self, out: &mut dyn Write, progress: &Progress) -> Result<Converted, Stop> {
        let (source, lengths) =
            (self.file.source.bytes(), Lengths::new(self.file.bytes(), self.file.encoding));
        let mut joint = Joint::new(out, self.to, source);
        joint.write(self.to.bom().filter(|_| self.writes_bom).unwrap_or_default()).map_err(Stop::Io)?;
        joint.write(if source.is_empty() { &[] } else { self.to.header() }).map_err(Stop::Io)?;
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
            splices.extend(
                self.newline.into_iter().flat_map(|newline| splice::line_ends(self.file, chunk, newline)),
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

/// Whether the result starts with a BOM, and why that is not what was asked for.
fn bom(file: &Analysis, reader: &Reader, request: &Request) -> (bool, Option<&'static str>) {
    let (bytes, from, to, code) =
        (file.bytes(), file.encoding, request.to.encoding, reader.bom(&file.opening).0);
    let (has_bom, needs_bom) =
        (from.bom_len(bytes) > 0, || relabel::needs_bom(file, reader, &relabel::declared(file), to));
    let is_required = request.overwrites_input
        && code == Code::Bom
        && file.settings.required.is_some_and(|rule| (rule.encoding, rule.bom) == (Some(to), Some(true)));
    match request.bom {
        BomPolicy::AsNeeded if request.is_for_many && from == to => (has_bom || request.to.implies_bom, None),
        BomPolicy::AsNeeded => (request.to.implies_bom || is_required || needs_bom(), None),
        BomPolicy::Always if request.is_for_many && code != Code::Bom => {
            (false, Some("a BOM would break its reader"))
        }
        BomPolicy::Never
            if request.is_for_many
                && reader.bom_need(&file.opening) != BomNeed::IfPresent
                && !bytes[from.bom_len(bytes)..].is_ascii()
                && needs_bom() =>
        {
            (true, Some("its reader needs the BOM"))
        }
        policy => (policy == BomPolicy::Always, None),
    }
}
