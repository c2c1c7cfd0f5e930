//! What lies on the bytes on screen: findings, replacements, matches and the selection.

use itertools::Itertools;

use crate::{
    codec::Encoding,
    findings::{Finding, Severity},
    layout::{Highlight, Line, Reading, Tone},
    scan::search::LEAD_IN,
    span::{Offset, Span},
    tui::state::{Inspector, Regions, first_wrong_byte},
};

/// A highlight for each byte of a span.
#[derive(Clone)]
pub struct Tints {
    span: Span,
    highlights: Vec<Highlight>,
}

impl Tints {
    fn range(&self, span: Span) -> std::ops::Range<usize> {
        let index = |offset: Offset| offset.clamp(self.span.start, self.span.end) - self.span.start;
        index(span.start)..index(span.end)
    }

    fn paint(&mut self, span: Span, highlight: Highlight) {
        let range = self.range(span);
        self.highlights[range].iter_mut().for_each(|old| *old = highlight.max(*old));
    }

    /// The topmost highlight on any byte of `span`.
    pub fn over(&self, span: Span) -> Highlight {
        self.highlights[self.range(span)].iter().copied().max().unwrap_or_default()
    }
}

/// The marks on rows that follow each other in the file.
pub struct Marks {
    findings: Tints,
    pub columns: Vec<Tints>,
}

impl Marks {
    pub fn of(inspector: &Inspector, span: Span) -> Self {
        let mut findings = Tints { span, highlights: vec![Highlight::None; span.len()] };
        inspector
            .knowledge
            .findings_over(span)
            .for_each(|finding| paint_finding(&mut findings, inspector, finding));
        inspector.worklist.own().for_each(|chore| findings.paint(chore.span(), Highlight::Edited));
        let column = |reading: &Reading| {
            let mut layer = findings.clone();
            for mend in reading.mends_over(span) {
                let range = layer.range(mend.span);
                let garbled = layer.highlights[range].iter_mut().filter(|old| **old == Highlight::Warning);
                garbled.for_each(|old| *old = Highlight::Mended);
            }
            if let Some(searcher) = inspector.searcher.as_ref().filter(|_| inspector.marking.is_some()) {
                let within = Span::new(span.start.back(LEAD_IN), span.end);
                let matches = searcher.matches_on_screen(inspector.bytes(), reading, within);
                for span in matches {
                    layer.paint(span, Highlight::Match);
                }
            }
            inspector.selection().into_iter().for_each(|span| layer.paint(span, Highlight::Selection));
            layer
        };
        Self { columns: inspector.columns.readings.iter().map(column).collect(), findings }
    }

    /// What the gutter shows for a row.
    pub fn sign(&self, row: Span, regions: &Regions) -> Line {
        let (sign, tone) = match self.findings.over(row) {
            Highlight::Error => ("!", Tone::Error),
            Highlight::Warning => ("!", Tone::Warning),
            Highlight::Edited => ("*", Tone::Accent),
            _ => ("", Tone::Plain),
        };
        Line::new().label(format!("{sign:0$.0$}", regions.mark_width), tone)
    }
}

fn paint_finding(layer: &mut Tints, inspector: &Inspector, finding: &Finding) {
    let (bytes, Span { start, end }) = (inspector.bytes(), finding.span);
    let highlight = match finding.code.severity() {
        Severity::Error => Highlight::Error,
        Severity::Warning => Highlight::Warning,
        Severity::Note => return,
    };
    let encoding = finding.stretch.or(finding.recovery.as_ref().map(|_| inspector.knowledge.best.encoding));
    // Garbled text may be all escapes, as \u00c3\u00a9 is in JSON.
    let has_non_ascii = || bytes.get(first_wrong_byte(bytes, finding).0).is_some_and(|byte| !byte.is_ascii());
    if encoding.is_some_and(Encoding::is_ascii_compatible) && (finding.stretch.is_some() || has_non_ascii()) {
        // The ASCII in garbled text, or in a line of another encoding, is sound. A space between words is tinted too.
        let shown = Span::new(start.max(layer.span.start), end.min(layer.span.end));
        let wrong = inspector
            .knowledge
            .best
            .units_over(bytes, shown)
            .map(|unit| unit.span)
            .filter(|span| !span.of(bytes).is_ascii());
        let words = wrong.coalesce(|a, b| {
            if Span::new(a.end, b.start).of(bytes) == b" " {
                Ok(Span::new(a.start, b.end))
            } else {
                Err((a, b))
            }
        });
        words.for_each(|span| layer.paint(span, highlight));
    } else {
        layer.paint(Span::new(start, end.max(start + 1)), highlight);
    }
}

/// In a mixed file, the encoding of a row. One that is not the file's main encoding stands out.
pub fn encoding_of_row(inspector: &Inspector, regions: &Regions, row: Span) -> Line {
    let best = &inspector.knowledge.best;
    let other = best.stretches(inspector.bytes(), row).find(|stretch| stretch.encoding != best.encoding);
    let name = other.map_or(Line::new().text(best.encoding.name(), Tone::Muted), |it| {
        Line::new().text(it.encoding.name(), Tone::Warning)
    });
    name.fitted(regions.name_width, inspector.screen().symbols)
}
