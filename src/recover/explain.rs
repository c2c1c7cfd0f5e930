//! The whole story of a pasted text: its escape layers, its misreadings and what is lost.

use itertools::Itertools;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{
    chain::{Misreading, all_misreadings, in_words},
    escapes::{self, Peeled},
    fields::LONGEST,
    finder::Finder,
    lost::{LossCause, lost_text, question_marks},
    propose::{Repair, apply},
    run::{Flaw, Run, runs},
    search::{Found, Search, Searched},
    undo::{HOLE, Unread, shifted},
};
use crate::{
    codec::Encoding,
    detect::{self, Hints},
    progress::Progress,
    span::{Offset, Span},
    typed::counted,
    unicode::{Disguise, OddText, oddities},
};

/// The most bytes that are explained.
pub const MAX_LEN: usize = 64 << 10;
/// The most escape layers that are peeled.
pub const MAX_NESTING: usize = 8;

/// The most confidence that half a repair has.
const PARTIAL: f32 = 0.5;
const MAX_ALTERNATIVES: usize = 4;
/// Runners-up less likely than this are noise.
const WORTH_SHOWING: f32 = 1e-4;

/// The best reading of a text, and how it was reached.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// The input itself when nothing is wrong. U+FFFD marks each hole.
    pub text: String,
    /// The text with the likeliest character in each hole. That is a guess.
    pub filled: String,
    /// What was undone, outermost first.
    pub steps: Vec<Layer>,
    pub confidence: f32,
    /// The runners-up, best first.
    pub alternatives: Vec<Alternative>,
    /// What cannot come back, and why: one sentence for each cause.
    pub losses: Vec<String>,
    /// The characters of `text` that are not what they seem.
    pub oddities: Vec<OddText>,
}

/// One layer taken off.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Such as "UTF-8 was read as GBK".
    pub description: String,
    /// The bytes behind the part that changed. Empty for escapes that name characters.
    pub bytes: Vec<u8>,
    /// The whole text after this step.
    pub text: String,
}

/// Another reading of the whole input.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    pub text: String,
    pub description: String,
    pub confidence: f32,
}

/// Input past a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooMuch {
    #[error("explain takes at most {} KiB; for a file use `mojiscope check` and `mojiscope fix`", MAX_LEN >> 10)]
    TooLong,
    #[error(
        "escapes are nested more than {MAX_NESTING} deep; for a file use `mojiscope check` and `mojiscope fix`"
    )]
    TooDeep,
}

/// Explains text. `hints.encoding` names the charset of escaped bytes.
pub fn explain(input: &str, hints: &Hints) -> Result<Explanation, TooMuch> {
    if input.len() > MAX_LEN {
        return Err(TooMuch::TooLong);
    }
    Explanation::of_sound(input.to_owned()).completed(hints)
}

/// Explains bytes, which are first decoded as `hints.encoding` or as detection says.
pub fn explain_bytes(bytes: &[u8], hints: &Hints) -> Result<Explanation, TooMuch> {
    if bytes.len() > MAX_LEN {
        return Err(TooMuch::TooLong);
    }
    let detection = detect::glance(bytes, hints);
    let encoding = hints.encoding.or(detection.encoding).unwrap_or(Encoding::UTF_8);
    if let Some(by_line) = hints.encoding.is_none().then(|| read_by_line(bytes, encoding, hints)).flatten() {
        return by_line.completed(hints);
    }
    let text = encoding.decode_lossy(bytes);
    let describe = |encoding: Encoding| format!("the bytes are {encoding}");
    let mut explanation = Explanation::of_sound(text.clone());
    if hints.encoding.is_none() {
        explanation.confidence = detection.confidence;
        let others = detection.candidates.iter().map(|candidate| Alternative {
            text: candidate.encoding.decode_lossy(bytes),
            description: describe(candidate.encoding),
            confidence: candidate.confidence,
        });
        explanation.alternatives = others.filter(|other| other.text != text).collect();
    }
    if let Some(unit) = encoding.first_fault(bytes)
        && let Some(fault) = unit.fault()
    {
        explanation.losses.push(format!(
            "U+FFFD marks bytes that are not {encoding}, first at offset {}: {fault}",
            unit.span.start.0
        ));
    }
    let description = match detection.encoding.or(hints.encoding) {
        Some(_) => describe(encoding),
        None => "the bytes are not text in any encoding; shown as UTF-8".to_owned(),
    };
    explanation.steps.push(Layer { description, bytes: bytes.to_vec(), text });
    explanation.completed(&Hints { encoding: None, ..hints.clone() })
}

/// Each line in its own encoding, as a list of names needs. `None` if that changes nothing.
fn read_by_line(bytes: &[u8], main: Encoding, hints: &Hints) -> Option<Explanation> {
    (main.is_ascii_compatible() && bytes.trim_ascii().contains(&b'\n') && !bytes.contains(&0))
        .then_some(())?;
    let detection = detect::identify(bytes, hints, &Progress::default());
    let (mut text, mut end, mut confidence, mut used) = (String::new(), Offset::START, 1.0f32, Vec::new());
    for line in detect::lines(bytes, Span::all(bytes), &detection, hints)
        .filter(|line| line.encoding != Encoding::US_ASCII)
    {
        text += &main.decode_lossy(Span::new(end, line.span.start).of(bytes));
        text += &line.encoding.decode_lossy(line.span.of(bytes));
        (end, confidence) = (line.span.end, confidence.min(line.confidence));
        used.push(line.encoding);
    }
    text += &main.decode_lossy(end.rest(bytes));
    let description = format!("the lines are {}", used.iter().unique().join(", "));
    let steps = vec![Layer { description, bytes: bytes.to_vec(), text: text.clone() }];
    (text != main.decode_lossy(bytes)).then(|| Explanation {
        steps,
        confidence,
        ..Explanation::of_sound(text)
    })
}

impl Explanation {
    /// The text with each oddity as what it seems to be, if it has any.
    pub fn plain(&self) -> Option<String> {
        let (mut plain, mut end) = (String::new(), 0);
        for oddity in &self.oddities {
            plain.extend([&self.text[end..oddity.span.start], &oddity.plain]);
            end = oddity.span.end;
        }
        (end > 0).then(|| plain + &self.text[end..])
    }

    /// For text that has nothing wrong.
    pub fn of_sound(text: String) -> Self {
        Self { filled: text.clone(), text, confidence: 1.0, ..Self::default() }
    }

    fn completed(mut self, hints: &Hints) -> Result<Self, TooMuch> {
        self.peel(hints)?;
        self.compose(hints);
        if has_nul_after_each_letter(&self.text) {
            self.text.retain(|c| c != '\0');
            let description = "UTF-16 was read a byte at a time".to_owned();
            self.steps.push(Layer { description, bytes: Vec::new(), text: self.text.clone() });
        }
        self.filled.clone_from(&self.text);
        let layers = self.steps.len();
        self.undo_misreadings(hints);
        let is_explained = !self.losses.is_empty();
        let causes = lost_text(&self.text)
            .chain(question_marks(self.text.as_bytes()).filter(|_| !is_explained))
            .map(|loss| loss.cause);
        let causes = causes.filter(|&cause| !(is_explained && cause == LossCause::Replaced));
        self.losses.extend(causes.map(|cause| cause.to_string()).unique());

        if escapes::has_lone_surrogate(&self.text) {
            self.losses.push(
                "a \\u escape is half of a surrogate pair, as when a string is cut inside an emoji"
                    .to_owned(),
            );
        }
        // The ’ that `â€™` has turned out to be needs no more words.
        let is_news = |oddity: &OddText| self.steps.len() == layers || oddity.disguise != Disguise::Sign;
        self.oddities = oddities(&self.text).filter(is_news).collect();

        self.alternatives.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        self.alternatives = std::mem::take(&mut self.alternatives)
            .into_iter()
            .filter(|other| other.text != self.text && other.confidence >= WORTH_SHOWING)
            .unique_by(|other| other.text.clone())
            .take(MAX_ALTERNATIVES)
            .collect();
        Ok(self)
    }

    fn peel(&mut self, hints: &Hints) -> Result<(), TooMuch> {
        let (mut depth, mut may_have_plus, mut finished) = (0, true, Vec::new());
        while let Some(peeled) = escapes::peel(&self.text, &finished, hints)
            .or_else(|| may_have_plus.then(|| escapes::peel_plus_signs(&self.text, hints))?)
        {
            depth += 1;
            if depth > MAX_NESTING {
                return Err(TooMuch::TooDeep);
            }
            may_have_plus &= !peeled.is_of_url;
            // On their own, the leftovers would pass for text in another charset.
            finished.extend(peeled.has_leftovers.then_some(peeled.layer));
            self.add_other_charsets(&peeled, hints);
            let charset = peeled.charset.map(|charset| format!(" of {charset} bytes")).unwrap_or_default();
            let remark = peeled.remark.map(|remark| format!("; {remark}")).unwrap_or_default();
            self.confidence *= peeled.confidence;
            self.text.clone_from(&peeled.text);
            let description = format!("{}{charset}{remark}", peeled.layer);
            self.steps.push(Layer { description, bytes: peeled.bytes, text: peeled.text });
        }
        Ok(())
    }

    /// The runners-up when the charset of escaped bytes was a guess.
    fn add_other_charsets(&mut self, peeled: &Peeled, hints: &Hints) {
        for &(charset, confidence) in peeled.other_charsets.iter().take(MAX_ALTERNATIVES) {
            if let Some(other) =
                escapes::peel(&self.text, &[], &Hints { encoding: Some(charset), ..hints.clone() })
            {
                let description = format!("{} of {charset} bytes", other.layer);
                self.alternatives.push(Alternative { text: other.text, description, confidence });
            }
        }
    }

    /// Puts accents back on their letters, if that shows mojibake. macOS takes them off in file names.
    fn compose(&mut self, hints: &Hints) {
        if !self.text.contains(is_combining_mark) {
            return;
        }
        let composed: String = self.text.nfc().collect();
        let is_new = |found: &Found| !self.text.contains(&composed[found.repair.span.clone()]);
        if composed != self.text && search(&composed, hints).found.iter().any(is_new) {
            self.text.clone_from(&composed);
            self.steps.push(Layer {
                description: "letters were split from their accents (NFD)".to_owned(),
                bytes: Vec::new(),
                text: composed,
            });
        }
    }

    fn undo_misreadings(&mut self, hints: &Hints) {
        let input = self.text.clone();
        let Searched { mut found, rejected } = search(&input, hints);
        // 锟斤拷 says more than the two holes that it would become.
        found.retain(|Found { repair, .. }| {
            repair.chain[0].reader.encoding().is_single_byte() || repair.recovers_something()
        });
        let repairs = found.iter().map(|found| &found.repair).collect_vec();
        let alternative = |repairs: &[&Repair], changed: &Repair, confidence: f32| Alternative {
            text: apply(&input, repairs.iter().map(|repair| (*repair, repair.text.as_str()))),
            description: in_words(&changed.chain),
            confidence: confidence * self.confidence,
        };
        let Some(least_sure) = found.iter().map(|found| found.confidence).reduce(f32::min) else {
            if let Some((repair, confidence)) = rejected.filter(|&(_, confidence)| confidence >= 0.02) {
                self.alternatives.push(alternative(&[&repair], &repair, confidence));
                self.confidence *= 1.0 - confidence;
            }
            return;
        };
        for (index, found) in found.iter().enumerate() {
            for (rival, confidence) in &found.rivals {
                let mut others = repairs.clone();
                others[index] = rival;
                others.retain(|other| {
                    std::ptr::eq(*other, rival)
                        || other.span.end <= rival.span.start
                        || rival.span.end <= other.span.start
                });
                others.sort_by_key(|other| other.span.start);
                self.alternatives.push(alternative(&others, rival, *confidence));
            }
        }
        self.confidence *= least_sure;
        self.add_steps(&input, &repairs);
        let runs = runs(&input, &found);
        let filled = repairs
            .iter()
            .zip(&runs)
            .map(|(repair, run)| (*repair, run.filled.as_ref().unwrap_or(&repair.text).as_str()));
        self.filled = apply(&input, filled);
        let is_partial = |run: &Run| run.flaw.filter(|flaw| matches!(flaw, Flaw::Remains | Flaw::RareSign));
        if let Some(flaw) = runs.iter().find_map(is_partial) {
            self.confidence = self.confidence.min(PARTIAL);
            self.losses.push(flaw.to_string());
        }

        let holes: usize = repairs.iter().map(|repair| repair.text.matches(HOLE).count()).sum();
        if holes > 0 {
            let marks = counted(holes, "hole");
            self.losses.push(format!("U+FFFD marks {marks}: a decoder replaced or dropped bytes that it could not read, and they were never saved"));
        }
    }

    /// One step for each layer of each chain. Runs with the same chain share their steps.
    fn add_steps(&mut self, input: &str, repairs: &[&Repair]) {
        let mut stages = repairs.iter().map(|repair| input[repair.span.clone()].to_owned()).collect_vec();
        for chain in repairs.iter().map(|repair| &repair.chain).unique() {
            for (layer, misreading) in chain.iter().enumerate() {
                let mut bytes = Vec::new();
                for (repair, stage) in
                    repairs.iter().zip(&mut stages).filter(|(repair, _)| repair.chain == *chain)
                {
                    let (behind, undone) = undo_layer(stage, *misreading);
                    bytes.extend(behind);
                    *stage = if layer + 1 == chain.len() { repair.text.clone() } else { undone };
                }
                self.text = apply(input, repairs.iter().copied().zip(stages.iter().map(String::as_str)));
                self.steps.push(Layer {
                    description: misreading.to_string(),
                    bytes,
                    text: self.text.clone(),
                });
            }
        }
    }
}

/// One short line gets the full search, however healthy it looks. Longer text is learnt as a file is.
fn search(text: &str, hints: &Hints) -> Searched {
    let mut alone = Searched::default();
    if text.len() <= LONGEST && !text.is_ascii() && !text.trim().contains('\n') {
        let wanted = all_misreadings().filter(|misreading| misreading.is_allowed(hints)).collect_vec();
        alone = Search { hints, wanted: &wanted, seen: &[], caution: 0.0 }.run(text);
        // The search may recover only the words of a Latin page that look odd.
        if !alone.found.iter().all(|found| found.repair.chain[0].is_of_latin_page()) {
            return alone;
        }
    }
    let finder = Finder::with_caution(hints, 0.0, |visit| visit(text, 0));
    if !finder.has_lessons() && (alone.rejected.is_some() || !alone.found.is_empty()) {
        return alone;
    }
    let found = finder.fields(text, 0).into_iter().flat_map(|field| {
        let (found, _) = finder.find(&text[field.clone()]);
        found.into_iter().update(move |found| found.repair.span = shifted(&found.repair.span, field.start))
    });
    Searched { found: found.collect(), rejected: None }
}

/// The bytes behind `text`, and what they should have been read as.
fn undo_layer(text: &str, misreading: Misreading) -> (Vec<u8>, String) {
    Unread::new(text, misreading.reader).map_or_else(
        || (Vec::new(), text.to_owned()),
        |unread| (unread.surviving(), unread.undo(text, misreading.writer).text),
    )
}

/// Whether the first line is ASCII in UTF-16 that was read a byte at a time.
pub fn has_nul_after_each_letter(text: &str) -> bool {
    let line = text.bytes().take_while(|byte| !b"\r\n".contains(byte));
    let pairs = line.tuples().map(|(letter, nul)| (b' '..=b'~').contains(&letter) && nul == 0).collect_vec();
    pairs.len() >= 4 && !pairs.contains(&false)
}
