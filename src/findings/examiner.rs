//! Runs the rules: those about the whole file once, and the rest on each chunk.

use std::sync::OnceLock;

use super::{
    Finding, Severity, Subject, bom, damage, declaration, encoding, escape, form, garbled, invisible,
    role::Role, script, stretch::Stretch,
};
use crate::{
    codec::{Boundary, Encoding, LineEnd},
    detect::{self, Detection, declarations::Kind},
    recover::Finder,
    span::{Offset, Span},
};

/// Enough for a shebang, and for the blank lines before a PHP tag.
const OPENING_LEN: usize = 1024;

/// What every rule may know.
pub struct File<'a> {
    pub subject: Subject<'a>,
    pub detection: &'a Detection,
    /// The main encoding; UTF-8 for binary data.
    pub encoding: Encoding,
    pub role: Role,
    /// The first text, after any BOMs.
    pub opening: String,
    /// Worked out when the first U+FFFD is met.
    pub is_about_decoding: OnceLock<bool>,
    /// Worked out when the first BOM inside the file is met.
    pub quoted_boms: OnceLock<Vec<Offset>>,
}

impl File<'_> {
    /// Whether the whole file reads without a fault. This reads every byte.
    pub fn is_sound(&self) -> bool {
        self.encoding.first_fault(self.subject.bytes).is_none()
    }

    /// Whether some stretch is in another encoding. This reads every byte.
    pub fn is_mixed(&self) -> bool {
        let mut segments = detect::stretches(
            self.subject.bytes,
            Span::all(self.subject.bytes),
            self.detection,
            self.subject.hints,
        );
        segments.any(|segment| Some(segment.encoding) != self.detection.encoding)
    }

    /// Whether text that is turned into UTF-8 would belie a label in the file. Only `convert` rewrites labels.
    pub fn declares_other_than_utf8(&self) -> bool {
        let mut labels =
            self.detection.declarations.iter().filter(|declaration| declaration.kind > Kind::Header);
        labels.any(|declaration| declaration.named != Some(Encoding::UTF_8))
    }
}

pub struct Examiner<'a> {
    file: File<'a>,
    whole_file: Vec<Finding>,
    invisible: Vec<invisible::Hit>,
    usual_line_end: Option<LineEnd>,
}

impl<'a> Examiner<'a> {
    pub fn new(subject: Subject<'a>, detection: &'a Detection) -> Self {
        let bytes = subject.bytes;
        let encoding = subject.hints.encoding.unwrap_or_else(|| detection.reading());
        let opening = opening(bytes, encoding);
        let file = File {
            subject,
            detection,
            encoding,
            role: Role::of(subject.path, &opening),
            opening,
            is_about_decoding: OnceLock::new(),
            quoted_boms: OnceLock::new(),
        };
        let is_text = detection.encoding.is_some();
        let mut whole_file = if is_text { about_text(&file) } else { about_binary(&file) };
        whole_file.retain(|finding| subject.notes || finding.code.severity() > Severity::Note);
        whole_file.sort_by_key(|finding| finding.span.start);
        Self {
            whole_file,
            invisible: if is_text { invisible::find(&file) } else { Vec::new() },
            usual_line_end: (is_text && subject.notes).then(|| form::first_line_end(&file)).flatten(),
            file,
        }
    }

    /// The findings that need no pass over the file. They are all that binary data has.
    pub fn whole_file(&self) -> &[Finding] {
        &self.whole_file
    }

    /// A reader for one run of chunks. It keeps what it learns about the file's mojibake.
    pub fn reader(&self) -> Reader<'_> {
        Reader { examiner: self, finder: Finder::new(self.file.subject.hints, self.file.subject.bytes.len()) }
    }
}

pub struct Reader<'a> {
    examiner: &'a Examiner<'a>,
    finder: Finder,
}

impl Reader<'_> {
    /// The findings that start from `start` up to `end`, in order. Both are boundaries, at line ends if possible.
    pub fn examine(&mut self, start: Boundary, end: Offset) -> Vec<Finding> {
        let Examiner { file, whole_file, invisible, .. } = self.examiner;
        let chunk = Span::new(start.offset, end);
        let mut found: Vec<_> =
            whole_file.iter().filter(|finding| chunk.contains(finding.span.start)).cloned().collect();
        let first_hit =
            |offset: Offset| invisible.partition_point(|hit| Offset(hit.offset as usize) < offset);
        found.extend(invisible::findings(file, &invisible[first_hit(chunk.start)..first_hit(end)]));
        match detect::as_plain_utf8(file.subject.bytes, chunk, file.detection) {
            Some(text) => {
                self.examine_syntax(chunk, &mut found);
                if !text.is_ascii() {
                    self.examine_text(&Stretch::verbatim(text, chunk.start), &mut found);
                }
            }
            None => self.examine_segments(start, chunk, &mut found),
        }
        found.sort_by_key(|finding| finding.span.start);
        found
    }

    fn examine_segments(&mut self, start: Boundary, chunk: Span, found: &mut Vec<Finding>) {
        let file = &self.examiner.file;
        for segment in detect::stretches(file.subject.bytes, chunk, file.detection, file.subject.hints) {
            if Some(segment.encoding) == file.detection.encoding || segment.encoding == file.encoding {
                let from =
                    if segment.span.start == chunk.start { start } else { Boundary::at(segment.span.start) };
                self.examine_native(from, segment.span.end, found);
            } else if segment.span != Span::first(segment.encoding.bom_len(file.subject.bytes)) {
                // A BOM that the text belies is a declaration's finding, not a stretch.
                found.push(encoding::mixed(file, &segment));
            }
        }
    }

    /// The rules that apply to ASCII too.
    fn examine_syntax(&self, segment: Span, found: &mut Vec<Finding>) {
        let Examiner { file, usual_line_end, .. } = self.examiner;
        found.extend(usual_line_end.and_then(|usual| form::odd_line_end(file, usual, segment)));
        if file.role == Role::Json {
            escape::lone_surrogates(file, segment, found);
        }
    }

    /// Examines a segment in the main encoding.
    fn examine_native(&mut self, start: Boundary, end: Offset, found: &mut Vec<Finding>) {
        let file = &self.examiner.file;
        let (bytes, segment) = (end.before(file.subject.bytes), Span::new(start.offset, end));
        self.examine_syntax(segment, found);
        if file.encoding.is_ascii_compatible() && segment.of(bytes).is_ascii() {
            return;
        }
        // Python decodes a file by its coding comment before it looks for escapes.
        let is_decoded_first = file.role == Role::Python && !file.detection.declarations.is_empty();
        if file.encoding.has_ascii_trail_bytes() && file.role.has_backslash_escapes() && !is_decoded_first {
            escape::backslash_trail_bytes(file, segment, found);
        }
        let mut faults: Vec<_> = file.encoding.units_from(bytes, start).faults().collect();
        let mut from = start;
        for gap in faults.iter().map(|fault| fault.span).chain([Span::at(end, 0)]) {
            if !(file.encoding.is_ascii_compatible()
                && Span::new(from.offset, gap.start).of(bytes).is_ascii())
            {
                self.examine_text(&Stretch::new(gap.start.before(bytes), file.encoding, from), found);
            }
            from = file.encoding.resume(bytes, from, gap.end);
        }
        if file.encoding.has_shifts() {
            damage::unfinished_shifts(file, start, end, &mut faults, found);
        }
        damage::invalid_bytes(file, &faults, found);
    }

    fn examine_text(&mut self, stretch: &Stretch, found: &mut Vec<Finding>) {
        let file = &self.examiner.file;
        bom::inside(file, stretch, found);
        garbled::mojibake_and_losses(file, stretch, &mut self.finder, found);
        if file.subject.notes {
            form::decomposed(stretch, found);
        }
    }
}

fn opening(bytes: &[u8], encoding: Encoding) -> String {
    let head = &bytes[..bytes.len().min(OPENING_LEN)];
    // Rules look only at ASCII here, and a UTF-8 BOM may have been put before text in another encoding.
    let text = if encoding.is_ascii_compatible() {
        encoding_rs::UTF_8.decode_without_bom_handling(head).0
    } else {
        encoding.decode_lossy(head).into()
    };
    text.trim_start_matches('\u{FEFF}').to_owned()
}

fn about_text(file: &File) -> Vec<Finding> {
    let mut found: Vec<_> = [script::crlf_shebang, script::space_before_php, encoding::unexpected]
        .iter()
        .filter_map(|rule| rule(file))
        .collect();
    // Converting it is the one remedy, whatever its BOM and its declarations say.
    if let Some(wide) = bom::wide_text(file) {
        found.push(wide);
        return found;
    }
    found.extend(declaration::all(file));
    found.extend(bom::leading(file));
    if file.subject.notes {
        found.extend(encoding::ambiguous(file));
        if file.subject.expect.is_none() {
            found.extend(encoding::not_utf8(file));
        }
    }
    found
}

/// An installer is a script with binary data behind it, and its first line matters all the same.
fn about_binary(file: &File) -> Vec<Finding> {
    let bom = bom::leading(file).filter(|finding| finding.code.severity() == Severity::Error);
    let not_text = file.subject.must_be_text.then(|| encoding::not_text(file)).flatten();
    [bom, script::crlf_shebang(file), not_text].into_iter().flatten().collect()
}
