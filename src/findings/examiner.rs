//! Runs the selected rules: those about the whole file once, and the rest on each chunk.

use std::sync::OnceLock;

use super::{
    Code, Finding, Severity, bom,
    characters::Characters,
    damage, declaration, encoding, escape, form, garbled,
    passage::{self, Passage},
    required, script,
    silence::Silences,
    syntax,
};
#[allow(clippy::enum_glob_use)]
use crate::code::Code::*;
use crate::{
    analysis::{Analysis, Chunk},
    codec::{Boundary, LineEnd},
    progress::Progress,
    readers::{Syntax, places::Place},
    span::{Offset, Span},
};

/// The codes that a rule can give, and the rule.
type Rule = (&'static [Code], fn(&Analysis) -> Option<Finding>);

const LEADING_BOM: Rule = (&[BomBreaksShebang, BomBreaksPhp, BomBreaksReader, BomMissing, Bom], bom::leading);
const CRLF: Rule = (&[CrlfShebang, CrlfBreaksReader], script::crlf);
const ANY_TEXT: &[Rule] = &[
    CRLF,
    (&[Mojibake], garbled::saved_twice),
    (&[SpaceBeforePhp], script::space_before_php),
    (&[SpaceAfterPhp], script::space_after_php),
    (&[SpaceBeforeXml], syntax::space_before_xml),
    (&[UnexpectedEncoding], required::unexpected),
    (&[Utf16BreaksReader], bom::wide_text),
];
/// These pass over a file in an encoding that its reader cannot read at all: converting it is the one remedy.
const READABLE_TEXT: &[Rule] = &[
    LEADING_BOM,
    (&[AmbiguousEncoding], encoding::ambiguous),
    (&[NotUtf8, LegacyBreaksReader], encoding::not_utf8),
    (&[ControlBreaksReader], syntax::control),
];
const DECLARATIONS: &[Code] = &[
    DeclarationMismatch,
    DeclarationUnknown,
    DeclarationTooNarrow,
    DeclarationLate,
    DeclarationRepeated,
    DeclarationMissing,
];

pub struct Examiner<'a> {
    file: &'a Analysis,
    whole_file: Vec<Finding>,
    characters: Characters,
    usual_line_end: Option<LineEnd>,
    silences: OnceLock<Silences>,
    garbled: garbled::GarbledText,
    quoted_boms: OnceLock<Vec<(Offset, Place)>>,
}

impl<'a> Examiner<'a> {
    pub fn new(file: &'a Analysis) -> Self {
        let wants = |code| file.is_text() && file.settings.wants_any(&[code]);
        Self {
            file,
            whole_file: about_whole_file(file),
            characters: Characters::default(),
            usual_line_end: wants(MixedLineEndings).then(|| form::first_line_end(file)).flatten(),
            silences: OnceLock::new(),
            garbled: garbled::GarbledText::default(),
            quoted_boms: OnceLock::new(),
        }
    }

    /// The findings that need no pass over the chunks. They are all that binary data has.
    pub fn whole_file(&self) -> &[Finding] {
        &self.whole_file
    }

    /// Does beforehand what every chunk would wait for. It changes no finding.
    pub fn prepare(&self, progress: &Progress) {
        if self.file.is_text() && self.wants(&[Mojibake, LostText]) {
            self.garbled.prepare(self.file, progress);
        }
    }

    /// The findings that start in a chunk, in order.
    pub fn examine(&self, chunk: &Chunk, progress: &Progress) -> Vec<Finding> {
        let file = self.file;
        let mut found: Vec<_> =
            self.whole_file.iter().filter(|it| chunk.span.contains(it.span.start)).cloned().collect();
        if self.wants(&[InvisibleCharacter, LookAlike]) {
            self.characters.examine(file, chunk, &mut found);
        }
        let unmarked =
            if self.wants(&[InvalidBytes, MixedEncodings]) { file.unmarked_data(chunk) } else { Vec::new() };
        for stretch in &chunk.stretches {
            // A BOM that the text belies is a declaration's finding.
            let is_bom = stretch.span == Span::first(stretch.encoding.bom_len(file.bytes()));
            if file.is_main(stretch) {
                self.examine_syntax(stretch.span, &mut found);
                if chunk.plain.is_none() {
                    self.examine_bytes(chunk.start_of(stretch, file.encoding), stretch.span.end, &mut found);
                }
            } else if self.wants(&[MixedEncodings]) && !is_bom {
                let mixed = encoding::mixed(file, stretch);
                let next_data = unmarked.get(unmarked.partition_point(|data| data.end <= stretch.span.start));
                let has_data = next_data.is_some_and(|data| data.start < stretch.span.end);
                found.push(if has_data {
                    mixed.without_fix("Mend the string that reads as no language first.")
                } else {
                    mixed
                });
            }
        }
        found.extend(unmarked.into_iter().map(damage::unmarked_data));
        if self.wants(&[BomInside, Mojibake, LostText, Decomposed]) {
            passage::each_in(file, chunk, |passage| self.examine_text(chunk, passage, progress, &mut found));
        }
        found.retain(|finding| {
            self.wants(&[finding.code]) && !self.silences.get_or_init(|| Silences::of(file)).cover(finding)
        });
        if let Some(what) = file.reader.verbatim {
            found = found
                .into_iter()
                .map(|finding| {
                    finding.without_fix(format!("It is {what}, so mend the files that it was made from."))
                })
                .collect();
        }
        found.sort_by_key(|finding| finding.span.start);
        found
    }

    fn wants(&self, codes: &[Code]) -> bool {
        self.file.settings.wants_any(codes)
    }

    /// The rules that apply to ASCII too.
    fn examine_syntax(&self, span: Span, found: &mut Vec<Finding>) {
        found.extend(self.usual_line_end.and_then(|usual| form::odd_line_end(self.file, usual, span)));
        if self.wants(&[LostText]) {
            garbled::question_marks(self.file, span, found);
        }
        if self.file.reader.syntax == Syntax::Json && self.wants(&[LoneSurrogate]) {
            escape::lone_surrogates(self.file, span, found);
        }
    }

    /// Examines a stretch in the main encoding that may have faults.
    fn examine_bytes(&self, start: Boundary, end: Offset, found: &mut Vec<Finding>) {
        let (file, encoding) = (self.file, self.file.encoding);
        let bytes = end.before(file.bytes());
        if encoding.is_ascii_compatible() && start.offset.rest(bytes).is_ascii() {
            return;
        }
        if self.wants(&[BackslashTrailByte]) {
            escape::backslash_trail_bytes(file, Span::new(start.offset, end), found);
        }
        let mut faults: Vec<_> = encoding.units_from(bytes, start).faults().collect();

        if encoding.has_shifts() {
            damage::unfinished_shifts(file, start, end, &mut faults, found);
        }
        if self.wants(&[InvalidBytes]) {
            damage::invalid_bytes(file, &faults, found);
        }
    }

    fn examine_text(&self, chunk: &Chunk, passage: &Passage, progress: &Progress, found: &mut Vec<Finding>) {
        if self.wants(&[BomInside]) && self.file.reader.verbatim.is_none() {
            bom::inside(self.file, passage, &self.quoted_boms, found);
        }
        if self.wants(&[Mojibake, LostText]) {
            self.garbled.examine(self.file, chunk, passage, progress, found);
        }
        if self.wants(&[Decomposed]) {
            form::decomposed(passage, found);
        }
    }
}

fn about_whole_file(file: &Analysis) -> Vec<Finding> {
    let run = |rules: &[Rule]| -> Vec<_> {
        rules
            .iter()
            .filter(|(codes, _)| file.settings.wants_any(codes))
            .filter_map(|(_, rule)| rule(file))
            .collect()
    };
    // An installer is a script with binary data behind it, and its first line matters all the same.
    let mut found = run(if file.is_text() { ANY_TEXT } else { &[LEADING_BOM, CRLF] });
    if file.is_text() && (file.encoding.code_unit_len() == 1 || file.reader.wide(&file.opening).is_none()) {
        found.extend(if file.settings.wants_any(DECLARATIONS) { declaration::all(file) } else { Vec::new() });
        found.extend(run(READABLE_TEXT));
    }
    found.retain(|it| {
        file.settings.wants_any(&[it.code]) && (file.is_text() || it.code.severity() == Severity::Error)
    });
    found.sort_by_key(|finding| finding.span.start);
    found.into_iter().map(|finding| required::within_rules(file, finding)).collect()
}
