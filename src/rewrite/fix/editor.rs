//! Copying a file with edits made, and with the serialized lengths around them kept right.

use std::io::{self, Write};

use itertools::Itertools;

use super::plan::FixError;
use crate::{
    analysis::{Analysis, grid},
    codec::{Boundary, Encoding},
    findings::{Edit, Substitute},
    readers::serialized::{Counted, Lengths},
    rewrite::{buffer::Buffer, splice, transcode::Transcoder},
    span::{Offset, Span},
};

pub struct Editor<'a, W> {
    file: &'a Analysis,
    out: W,
    to_utf8: Transcoder,
    lengths: Lengths<'a>,
    /// Everything before this has been written.
    written: Offset,
    /// The next counted string that no edit has passed.
    counted: Option<Counted>,
    /// The edits that are not yet wholly written, in order.
    waiting: Vec<Edit>,
    pub recounted: usize,
}

impl<'a, W: Write> Editor<'a, W> {
    pub fn new(file: &'a Analysis, out: W) -> Result<Self, FixError> {
        let lengths = Lengths::new(file.bytes(), file.encoding);
        let counted = lengths.first_in(Span::all(file.bytes()))?;
        let to_utf8 = Transcoder::new(Encoding::UTF_8, None, false);
        Ok(Self {
            file,
            out,
            to_utf8,
            lengths,
            written: Offset::START,
            counted,
            waiting: Vec::new(),
            recounted: 0,
        })
    }

    /// Edits come in order and do not overlap.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), FixError> {
        self.write_up_to(edit.span.start)?;
        match (&edit.substitute, self.counted) {
            (Substitute::Bytes(new), Some(counted)) if counted.digits.start < edit.span.end => {
                self.waiting.extend(between_delimiters(edit.span, edit.span.of(self.file.bytes()), new));
            }
            _ => self.waiting.push(edit.clone()),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(W, usize), FixError> {
        let end = Offset::end_of(self.file.bytes());
        self.write_up_to(end)?;
        // What is added at the very end starts nowhere before it.
        for edit in &self.waiting {
            if let Substitute::Bytes(new) = &edit.substitute
                && edit.span.start == end
            {
                self.out.write_all(new)?;
            }
        }
        Ok((self.out, self.recounted))
    }

    /// Writes as far towards `end` as no later edit can change a length.
    fn write_up_to(&mut self, end: Offset) -> Result<(), FixError> {
        let (file, to_utf8) = (self.file, &self.to_utf8);
        while let Some(counted) = self.counted.filter(|counted| counted.content.end <= end) {
            let Counted { digits, content, .. } = counted;
            self.counted = self.lengths.first_in(Span::new(content.end, Offset::end_of(file.bytes())))?;
            let (waiting, mut failure) = (&self.waiting, Ok(()));
            if overlapping(waiting, content).is_empty() {
                continue;
            }
            let is_converted = waiting.iter().any(|edit| matches!(edit.substitute, Substitute::Utf8From(_)));
            let mut rewrite = |span, out: &mut Vec<u8>| {
                if let Err(error) = copy(file, to_utf8, waiting, span, out) {
                    failure = Err(error);
                }
            };
            let changes = self.lengths.recount(
                counted,
                if is_converted { Encoding::UTF_8 } else { file.encoding },
                &mut rewrite,
            )?;
            failure?;
            // An edit that spans a length, or the end of what it measures, leaves no way to count.
            let spans = |edit: &Edit, at: Offset| {
                matches!(edit.substitute, Substitute::Bytes(_)) && edit.span.start < at && at < edit.span.end
            };
            let mut edges = changes.iter().map(|change| change.0.end).chain([digits.end, content.end]);
            if edges.any(|at| overlapping(waiting, Span::at(at, 1)).iter().any(|edit| spans(edit, at))) {
                return Err(FixError::Uncountable);
            }
            for (digits, len) in changes {
                copy(file, to_utf8, waiting, Span::new(self.written, digits.start), &mut self.out)?;
                self.out.write_all(len.as_bytes())?;
                (self.written, self.recounted) = (digits.end, self.recounted + 1);
            }
        }
        let end = self.counted.map_or(end, |counted| end.min(counted.digits.start)).max(self.written);
        copy(file, to_utf8, &self.waiting, Span::new(self.written, end), &mut self.out)?;
        self.written = end;
        self.waiting
            .drain(..self.waiting.partition_point(|edit| edit.span.start < end && edit.span.end <= end));
        Ok(())
    }
}

fn overlapping(edits: &[Edit], within: Span) -> &[Edit] {
    let first = edits.partition_point(|edit| edit.span.start < within.start && edit.span.end <= within.start);
    &edits[first..edits.partition_point(|edit| edit.span.start < within.end).max(first)]
}

/// Writes what `within` becomes. New bytes are written with the part that holds the start of their edit.
fn copy(
    file: &Analysis,
    to_utf8: &Transcoder,
    edits: &[Edit],
    within: Span,
    out: &mut impl Write,
) -> io::Result<()> {
    let (bytes, mut at) = (file.source.bytes(), within.start);
    for Edit { span, substitute } in overlapping(edits, within) {
        let part = Span::new(span.start.max(at), span.end.min(within.end));
        out.write_all(Span::new(at, part.start).of(bytes))?;
        at = part.end;
        match *substitute {
            Substitute::Bytes(ref new) if span.start == part.start => out.write_all(new)?,
            Substitute::Bytes(_) => {}
            Substitute::WithoutReturns => {
                part.of(bytes).split(|&byte| byte == b'\r').try_for_each(|line| out.write_all(line))?;
            }
            Substitute::Utf8From(from) => {
                let mut text =
                    part.start + if part.start == span.start { from.bom_len(part.of(bytes)) } else { 0 };
                for raw in splice::raw_data(file, part).map(|raw| raw.span).chain([Span::at(part.end, 0)]) {
                    write_converted(Span::new(text, raw.start.max(text)).of(bytes), from, to_utf8, out)?;
                    out.write_all(raw.of(bytes))?;
                    text = raw.end;
                }
            }
        }
    }
    out.write_all(Span::new(at, within.end).of(bytes))
}

fn write_converted(old: &[u8], from: Encoding, to: &Transcoder, out: &mut impl Write) -> io::Result<()> {
    let mut buffer = Buffer::default();
    grid::cuts(old, from, Boundary::START, grid::CHUNK_LEN).try_for_each(|(start, end)| {
        buffer.truncate(0);
        to.transcode(end.before(old), from, start, &mut buffer)
            .map_err(|_| io::Error::other("it changed while it was read"))?;
        out.write_all(buffer.bytes())
    })
}

/// Splits an edit at the signs that end a length or a string, which a repair leaves in place, and trims each part to
/// what it changes.
fn between_delimiters(span: Span, old: &[u8], new: &[u8]) -> Vec<Edit> {
    let is_delimiter = |byte: &u8| matches!(byte, b'"' | b':');
    let are_aligned =
        old.iter().filter(|byte| is_delimiter(byte)).eq(new.iter().filter(|byte| is_delimiter(byte)));
    let is_cut = |byte: &u8| are_aligned && is_delimiter(byte);
    let mut at = span.start;
    let parts = old.split(is_cut).zip_eq(new.split(is_cut)).filter_map(|(old, new)| {
        let start = at;
        at += old.len() + 1;
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count().min(old.len().saturating_sub(1));
        let (old, new) = (&old[head..], &new[head..]);
        // A part that only adds must keep a byte, or it would lie outside the string that it ends.
        let tail = old
            .iter()
            .rev()
            .zip(new.iter().rev())
            .take_while(|(a, b)| a == b)
            .count()
            .min(old.len().saturating_sub(1));
        let substitute = Substitute::Bytes(new[..new.len() - tail].to_vec());
        (old != new).then(|| Edit { span: Span::at(start + head, old.len() - tail), substitute })
    });
    parts.collect()
}
