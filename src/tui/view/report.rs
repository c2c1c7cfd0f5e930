//! The file report: what the file is and why, the ranking, its declarations, its stretches and its sizes.

use super::{
    picker::{contrasted, ranked},
    sheet::Sheet,
    title,
};
use crate::{
    detect::percent,
    language::Language,
    layout::{Line, Reading, Tone},
    readers::declarations::{self, Declaration, Kind, Ruling},
    tui::state::{Inspector, Knowledge},
    typed::{counted, grouped},
};

const MOST_ROWS: usize = 8;

fn plain(text: impl AsRef<str>) -> Line {
    Line::new().text(text, Tone::Plain)
}

pub fn report(inspector: &Inspector) -> Sheet {
    let mut sheet = Sheet::new("Report");
    identity(&mut sheet, inspector);
    ranking(&mut sheet, inspector);
    declarations(&mut sheet, &inspector.knowledge);
    stretches(&mut sheet, inspector);
    sizes(&mut sheet, inspector);
    sheet
}

fn identity(sheet: &mut Sheet, inspector: &Inspector) {
    let detection = inspector.knowledge.detection();
    let name = detection.encoding.map_or("binary data", |encoding| encoding.name());
    let mut verdict = Line::new().item(name, Tone::Strong).item(percent(detection.confidence), Tone::Plain);
    for fact in detection.language.map(Language::name).into_iter().chain(title::line_ends(inspector)) {
        verdict = verdict.item(fact, Tone::Plain);
    }
    if detection.ambiguous {
        verdict = verdict.item("the bytes cannot decide", Tone::Warning);
    }
    sheet.field("Detected", verdict);
    if let Some(forced) = inspector.knowledge.forced {
        sheet.field("Checked as", plain(format!("{forced}, as -e says")));
    }
    for (index, evidence) in detection.evidence.iter().enumerate() {
        sheet.field(if index == 0 { "Evidence" } else { "" }, plain(evidence));
    }
}

fn ranking(sheet: &mut Sheet, inspector: &Inspector) {
    let candidates = inspector.knowledge.detection().candidates.iter().take(MOST_ROWS / 2 + 1);
    let Some(name_width) = candidates.clone().map(|candidate| candidate.encoding.name().len()).max() else {
        return;
    };
    sheet.heading("Ranking");
    let (from, ranking) = (inspector.preview_start(), inspector.knowledge.ranking());
    for candidate in candidates {
        let reading = candidate.encoding.into();
        let row = ranked(inspector, &reading, name_width.max(12), false);
        sheet.row(row.append(contrasted(inspector, &reading, &ranking, from)));
    }
}

fn declarations(sheet: &mut Sheet, knowledge: &Knowledge) {
    let declared = &knowledge.detection().declarations;
    if declared.is_empty() {
        return;
    }
    sheet.heading("Declarations");
    for declaration in declared.iter().take(MOST_ROWS) {
        let place = if declaration.kind == Kind::Header {
            String::new()
        } else {
            format!("at 0x{:X}", declaration.span.start)
        };
        sheet.field(&place, declared_line(declaration));
    }
    let ruling =
        |Ruling { declaration, reason }| plain(format!("the {}, because {reason}", declaration.kind));
    if let Some(obeyed) = declarations::obeyed(declared) {
        sheet.field("Obeyed", ruling(obeyed));
    }
    if let Some(obeyed) = declarations::obeyed_by_html4(declared) {
        sheet.field("In HTML 4", ruling(obeyed));
    }
    sheet.field(
        "The bytes are",
        plain(knowledge.detection().encoding.map_or("binary data", |encoding| encoding.name())),
    );
}

fn declared_line(declaration: &Declaration) -> Line {
    let line = plain(format!("{} says ", declaration.kind)).text(&declaration.label, Tone::Strong);
    let line = match declaration.encoding {
        Some(taken) if !taken.name().eq_ignore_ascii_case(&declaration.label) => {
            line.item(format!("read as {taken}"), Tone::Plain)
        }
        None if declaration.is_unknown() => line.item("no such encoding", Tone::Error),
        _ => line,
    };
    if declaration.late { line.item("too late", Tone::Warning) } else { line }
}

fn stretches(sheet: &mut Sheet, inspector: &Inspector) {
    let best = &inspector.knowledge.best;
    let Some(report) = inspector.knowledge.report.as_ref().filter(|_| best.is_mixed()) else { return };
    sheet.heading(&format!("Stretches outside {}", best.encoding));
    for share in report.stretches.shares.iter().take(MOST_ROWS) {
        let Some(first) = best.others().iter().find(|stretch| stretch.encoding == share.encoding) else {
            continue;
        };
        let (bytes, places) = (counted(share.bytes, "byte"), counted(share.stretches, "place"));
        sheet.field(
            share.encoding.name(),
            plain(format!("{bytes} in {places}, from 0x{:X}", first.span.start)),
        );
    }
    if report.stretches.count > Reading::MOST_STRETCHES {
        let limit = format!("Only the first {} are read as such.", grouped(Reading::MOST_STRETCHES));
        sheet.field("", Line::new().text(limit, Tone::Warning));
    }
}

fn sizes(sheet: &mut Sheet, inspector: &Inspector) {
    let len = inspector.bytes().len();
    sheet.heading("Size");
    sheet.field("As it is", plain(counted(len, "byte")));
    let Some(sizes) = inspector.knowledge.sizes else {
        if inspector.knowledge.is_text() {
            sheet.field("Text", Line::new().label("counting…", Tone::Muted));
        }
        return;
    };
    let text = plain(counted(sizes.characters, "character"));
    sheet.field(
        "Text",
        if sizes.faults > 0 {
            text.item(format!("{} left out", counted(sizes.faults, "fault")), Tone::Warning)
        } else {
            text
        },
    );
    for (form, bytes) in
        [("UTF-8", sizes.utf8_bytes), ("UTF-16", 2 * sizes.utf16_units), ("UTF-32", 4 * sizes.characters)]
    {
        let share = format!("{:.0}% of the file", bytes as f64 * 100.0 / len.max(1) as f64);
        sheet.field(&format!("In {form}"), plain(counted(bytes, "byte")).item(share, Tone::Muted));
    }
}
