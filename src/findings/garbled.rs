//! Text that was misread and saved, and text that is gone.

use std::{
    borrow::Cow,
    ops::Range,
    sync::{Arc, LazyLock, OnceLock},
};

use aho_corasick::AhoCorasick;

use super::{
    Certainty, Code, Finding, Quoting,
    passage::{self, Passage},
};
use crate::{
    analysis::{Analysis, Chunk},
    codec::{Boundary, Encoding},
    progress::Progress,
    readers::Escaping,
    recover::{self, Finder, Flaw, Garbling, LossCause, Run},
    span::{Offset, Span},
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
    let bytes = file.bytes();
    // The escape in `schlie\ufffden` is the loss itself.
    let is_loss = |term: &aho_corasick::Match| match (&bytes[..term.start()], bytes.get(term.end())) {
        ([.., before, b'\\'], Some(after)) => {
            before.is_ascii_alphabetic() || after.is_ascii_alphabetic() || *after == b'\\'
        }
        _ => false,
    };
    bytes.len() <= LARGEST_WRITTEN_FILE
        && TERMS.find_iter(bytes).any(|term| file.reader.escaping != Escaping::Unicode || !is_loss(&term))
}

/// What the rules here know about one file. Each part is worked out when it is first needed, so ASCII pays for none.
#[derive(Default)]
pub struct GarbledText {
    finder: OnceLock<Arc<Finder>>,
    is_about_decoding: OnceLock<bool>,
}

impl GarbledText {
    /// Learns a file that is known to need it, before its chunks are handed to threads that would only wait.
    pub fn prepare(&self, file: &Analysis, progress: &Progress) {
        if file.detection.first_non_ascii.is_some()
            && file.cuts(Boundary::START).nth(1).is_some()
            && is_judged(file)
        {
            self.finder.get_or_init(|| file.finder(progress, || learn(file, None, progress)));
        }
    }

    /// `passage` is one of `chunk`'s.
    pub fn examine(
        &self,
        file: &Analysis,
        chunk: &Chunk,
        passage: &Passage,
        progress: &Progress,
        found: &mut Vec<Finding>,
    ) {
        if !is_judged(file) {
            return;
        }
        let finder = self.finder.get_or_init(|| file.finder(progress, || learn(file, Some(chunk), progress)));
        let (text, bom) = without_bom(passage);
        let Garbling { runs, mut losses, unchecked } = finder.examine(text, passage.start.0);
        let placer = || {
            let mut place = passage.placer();
            move |range: &Range<usize>| place(range.start + bom..range.end + bom)
        };

        losses.retain(|loss| {
            loss.cause != LossCause::Replaced
                || !*self.is_about_decoding.get_or_init(|| {
                    (file.reader.is_program && finder.has_table_with_gaps()) || discusses_replacement(file)
                })
        });
        let mut place = placer();
        found.extend(losses.iter().map(|loss| lost(place(&loss.span), loss.cause)));

        let mut place = placer();
        let faulty = runs.into_iter().filter(|run| !(file.reader.is_program && is_repair_rule(text, run)));
        found.extend(faulty.map(|run| {
            let spelt =
                run.mended().and_then(|new| passage.respell(run.span.start + bom..run.span.end + bom, new));
            mojibake(file, place(&run.span), spelt.as_deref(), finder.is_of_whole_file(&run), run)
        }));

        let mut place = placer();
        found.extend(unchecked.iter().map(|field| {
            let problem = "From here on, some lines that look odd were not searched for mojibake: the file has too many.";
            Finding::plain(Code::Unchecked, place(field), problem, "Split the file, and check the parts.")
                .in_series(Offset::START)
        }));
    }
}

/// Read in a guessed page, sound text may well look garbled, and that it is ambiguous is a finding already.
fn is_judged(file: &Analysis) -> bool {
    !file.detection.ambiguous || file.hints.encoding.is_some() || file.encoding == Encoding::UTF_8
}

/// Reads all of the file, of which `at_hand` is one chunk.
fn learn(file: &Analysis, at_hand: Option<&Chunk>, progress: &Progress) -> Finder {
    Finder::learn(&file.hints, |visit| {
        let read = |chunk: &Chunk| {
            passage::each_in(file, chunk, |passage| visit(without_bom(passage).0, passage.start.0));
        };
        if let Some(whole) = at_hand.filter(|chunk| chunk.span == Span::all(file.bytes())) {
            return read(whole);
        }
        // This pass is no part of the progress that is shown.
        let own = Progress::default();
        file.fold_chunks(
            &own,
            |chunk| if progress.is_cancelled() { own.cancel() } else { read(chunk) },
            |(), _| (),
        );
    })
}

/// The text, and the length of the BOM before it. No misreading gives one, so it would clear the first line.
fn without_bom<'a>(passage: &'a Passage) -> (&'a str, usize) {
    let text = if passage.start == Offset::START {
        passage.text.trim_start_matches('\u{FEFF}')
    } else {
        &passage.text
    };
    (text, passage.text.len() - text.len())
}

/// Letters that became `?`. In a program, such words are patterns and conditions.
pub fn question_marks(file: &Analysis, span: Span, found: &mut Vec<Finding>) {
    if !file.reader.is_program && file.encoding.is_ascii_compatible() {
        let losses = recover::question_marks(span.of(file.bytes()));
        found.extend(losses.map(|loss| lost(Span::within(span.start, loss.span), loss.cause)));
    }
}

/// UTF-16 that was read a byte at a time and saved again, as PowerShell does with the output of some programs.
pub fn saved_twice(file: &Analysis) -> Option<Finding> {
    let is_spaced = file.encoding.code_unit_len() == 2 && recover::has_nul_after_each_letter(&file.opening);
    let start = Offset(file.encoding.bom_len(file.bytes()));
    let problem = "A NUL follows each letter: UTF-16 was read a byte at a time, and saved as UTF-16 again. No search finds the words.";
    let remedy = "Save the program's output again, with its encoding named.";
    is_spaced.then(|| Finding::plain(Code::Mojibake, Span::at(start, 4), problem, remedy))
}

fn lost(span: Span, cause: LossCause) -> Finding {
    Finding::new(Code::LostText, span, move |_| format!("{cause}."), "Restore the text from its source.")
}

/// Whether a line of code has the right text beside the garbled one, as a test or a table of repairs does.
fn is_repair_rule(text: &str, run: &Run) -> bool {
    const REACH: usize = 200;
    let before = &text[text.floor_char_boundary(run.span.start.saturating_sub(REACH))..run.span.start];
    let after = &text[run.span.end..text.floor_char_boundary(run.span.end + REACH)];
    let mended = run.filled.as_ref().unwrap_or(&run.text);
    let is_quoted = |rest: &str| {
        rest.match_indices(mended).any(|(at, _)| {
            ['"', '\'']
                .iter()
                .any(|&quote| rest[..at].ends_with(quote) && rest[at + mended.len()..].starts_with(quote))
        })
    };
    !mended.is_empty() && before.rsplit('\n').take(1).chain(after.split('\n').take(1)).any(is_quoted)
}

fn mojibake(file: &Analysis, span: Span, spelt: Option<&str>, is_of_whole: bool, run: Run) -> Finding {
    // The shift state around a span is not known here. And a legacy page might hold some lines of a file but not others.
    let must_convert = file.encoding.has_shifts()
        || (is_of_whole && file.encoding.bom().is_none() && run.chain[0].is_of_latin_page());
    let mended = spelt.filter(|_| !must_convert).and_then(|text| file.encoding.encode(text).ok());
    let remedy = match (&mended, run.flaw) {
        (Some(_), _) if run.text.is_empty() => "Remove it.".into(),
        (Some(_), _) => "Put the recovered text in its place.".into(),
        (None, None) if spelt.is_none() => "Mend it by hand, since the repair would move a quote.".into(),
        (None, None) => "Convert the file to UTF-8, then fix it.".into(),
        (None, Some(flaw)) => Cow::from(format!("Restore the text from its source: {flaw}.")),
    };
    // A line with a flaw of its own is listed by itself, since `fix` leaves it.
    let is_of_whole = is_of_whole && (mended.is_some() || must_convert || run.flaw == Some(Flaw::Elsewhere));
    let run = Arc::new(run);
    let recovery = Some(run.clone());
    let problem = move |quoting: Quoting| {
        let (story, text) = (run.story(), quoting.text(run.mended().unwrap_or(&run.text)));
        let guess = match &run.filled {
            Some(_) if run.flaw.is_none() => {
                " Bytes were lost, but only one character fits each hole.".to_owned()
            }
            Some(filled) if *filled != run.text => {
                format!(" A guess at the lost bytes gives {}.", quoting.text(filled))
            }
            _ => String::new(),
        };
        match () {
            () if is_of_whole => {
                format!("The whole file is mojibake: {story}, and the result was saved. This was {text}.")
            }
            () if run.text.is_empty() => {
                format!("A BOM has become visible text: {story}, and the result was saved.")
            }
            () => format!(
                "Mojibake for {text}: {story}. The result was saved, so every reader shows it garbled.{guess}"
            ),
        }
    };
    let mut finding = Finding::new(Code::Mojibake, span, problem, remedy);
    (finding.recovery, finding.series) = (recovery, is_of_whole.then_some(Offset::START));
    match mended {
        Some(bytes) => finding.replaced_by(bytes, Certainty::Guess),
        None => finding,
    }
}
