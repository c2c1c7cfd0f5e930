//! Text that was misread and saved, and text that is gone.

use std::sync::{Arc, LazyLock, OnceLock};

use aho_corasick::AhoCorasick;

use super::{Certainty, Code, Finding, Quoting, passage::Passage};
use crate::{
    analysis::Analysis,
    recover::{self, Finder, LossCause, Run},
    span::Span,
};

/// Whether the file is code or a manual about failed decoding, where U+FFFD is the example and not a loss.
fn discusses_replacement(file: &Analysis) -> bool {
    const LARGEST_WRITTEN_FILE: usize = 1 << 20;
    static TERMS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let terms = [
            "U+FFFD",
            "uFFFD",
            "{FFFD}",
            "0xFFFD",
            "replacement char",
            "replacement codepoint",
            "replacement_char",
            "utf8_lossy",
        ];
        AhoCorasick::builder().ascii_case_insensitive(true).build(terms).expect("a few short patterns")
    });
    file.bytes().len() <= LARGEST_WRITTEN_FILE && TERMS.is_match(file.bytes())
}

/// `is_about_decoding` is worked out when the first U+FFFD of the file is met.
pub fn mojibake_and_losses(
    file: &Analysis,
    passage: &Passage,
    finder: &mut Finder,
    is_about_decoding: &OnceLock<bool>,
    found: &mut Vec<Finding>,
) {
    let (mut place_run, mut place_loss) = (passage.placer(), passage.placer());
    for line in recover::suspects(passage.text.as_bytes()) {
        let text = &passage.text[line.clone()];
        let runs = finder.garbled_runs(text);
        for loss in recover::lost_text(text) {
            // A hole in a garbled run has the same cause as the run.
            let next_run = runs.get(runs.partition_point(|run| run.span.end < loss.span.start));
            let is_apart = next_run.is_none_or(|run| run.span.start > loss.span.end);
            if is_apart
                && !(loss.cause == LossCause::Replaced
                    && *is_about_decoding.get_or_init(|| discusses_replacement(file)))
            {
                let problem = move |_| format!("{}.", loss.cause);
                let span = place_loss(line.start + loss.span.start..line.start + loss.span.end);
                found.push(Finding::new(Code::LostText, span, problem, "Restore the text from its source."));
            }
        }
        let faulty = runs.into_iter().filter(|run| !(file.reader.is_program && is_repair_rule(text, run)));
        found.extend(faulty.map(|run| {
            let range = line.start + run.span.start..line.start + run.span.end;
            let spelt = passage.respell(range.clone(), &run.text);
            mojibake(file, place_run(range), spelt, run)
        }));
    }
}

/// Whether a line of code has the right text beside the garbled one, as a test or a table of repairs does.
fn is_repair_rule(line: &str, run: &Run) -> bool {
    const LONGEST_WRITTEN_LINE: usize = 400;
    line.len() <= LONGEST_WRITTEN_LINE
        && !run.text.is_empty()
        && [&line[..run.span.start], &line[run.span.end..]]
            .iter()
            .any(|rest| ['"', '\''].iter().any(|quote| rest.contains(&format!("{quote}{}{quote}", run.text))))
}

fn mojibake(file: &Analysis, span: Span, spelt: Option<String>, run: Run) -> Finding {
    let run = Arc::new(run);
    let (recovery, text) = (Some(run.clone()), &run.text);
    let whole = run.whole && spelt.is_some();
    // The shift state around a span is not known here, so an encoding with shifts gets no fix.
    let mended = (whole && !file.encoding.has_shifts()).then(|| file.encoding.encode(&spelt?).ok()).flatten();
    let remedy = match (&mended, whole) {
        (Some(_), _) if text.is_empty() => "Remove it.",
        (Some(_), _) => "Put the recovered text in its place.",
        (None, true) => "Convert the file to UTF-8, then fix it.",
        (None, false) => "The recovery is partial or unsure, so restore the text from its source.",
    };
    let problem = move |quoting: Quoting| {
        let Run { text, chain, .. } = &*run;
        if text.is_empty() {
            format!("A BOM has become visible text: {chain}, and the result was saved.")
        } else {
            format!(
                "Mojibake for {}: {chain}. The result was saved, so every reader shows it garbled.",
                quoting.text(text)
            )
        }
    };
    let mut finding = Finding::new(Code::Mojibake, span, problem, remedy);
    finding.recovery = recovery;
    match mended {
        Some(bytes) => finding.replaced_by(bytes, Certainty::Guess),
        None => finding,
    }
}
