//! The preview of a fix: each change with its line before and after, and what will remain.

use super::{sheet::Sheet, words::tone};
use crate::{
    findings::{Certainty, Quoting},
    layout::{Line, Tone},
    rewrite::fix::{Fate, Item, Plan},
    typed::counted,
};

pub fn fix_preview(plan: &Plan) -> Sheet {
    let mut sheet = Sheet::new("Fix");
    let headline = match (&plan.obstacle, plan.count(Fate::Mended)) {
        (Some(obstacle), _) => {
            Line::new().text(format!("This file cannot be written: {obstacle}."), Tone::Error)
        }
        (None, 0) => Line::new().text("Nothing here can be fixed automatically.", Tone::Warning),
        (None, count) => Line::new()
            .text(format!("Fix {}?", counted(count, "finding")), Tone::Strong)
            .text(" A private copy of the file is kept first.", Tone::Plain),
    };
    sheet.paragraph(headline, 0);
    for item in &plan.items {
        sheet.gap();
        add(&mut sheet, item);
    }
    if plan.unlisted() > 0 {
        sheet.heading(&format!("And {} more.", plan.unlisted()));
    }
    sheet
}

fn add(sheet: &mut Sheet, Item { finding, fate, position, change }: &Item) {
    let is_guess = finding.fix.as_ref().is_some_and(|fix| fix.certainty == Certainty::Guess);
    let (fate_words, fate_tone) = match fate {
        Fate::Mended if is_guess => ("a guess: check it", Tone::Warning),
        Fate::Mended => ("certain", Tone::Good),
        Fate::NeedsGuesses => ("left: its fix is a guess", Tone::Muted),
        Fate::NoFix => ("left: mend it by hand", Tone::Muted),
    };
    let heading =
        Line::new().text(format!("{position} {}", finding.code.name()), tone(finding.code.severity()));
    sheet.paragraph(heading.item(fate_words, fate_tone), 2);
    sheet.paragraph(Line::new().text(format!("  {}", finding.message(Quoting::Allowed)), Tone::Plain), 2);
    if let Some((excerpt, new)) = change.as_ref().filter(|_| *fate == Fate::Mended) {
        for (sign, middle, tone) in [("  - ", &excerpt.culprit, Tone::Error), ("  + ", new, Tone::Good)] {
            let line = Line::new().label(sign, tone).text(&excerpt.before, Tone::Plain);
            sheet.paragraph(line.text(middle, tone).text(&excerpt.after, Tone::Plain), 4);
        }
    }
}
