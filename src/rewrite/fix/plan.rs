//! Which fixes are wanted, and the account of what becomes of each finding.

use super::FixError;
use crate::{
    codec::Encoding,
    detect,
    findings::{Certainty, Code, Edit, Finding, Replacement, Severity, Subject},
    progress::Progress,
    scan::{Excerpt, lines::Locator},
    span::{Offset, Position, Span},
};

/// Which fixes to apply.
#[derive(Clone, Debug)]
pub struct Choice {
    /// Whether to apply those that rest on the model or on intent.
    pub guesses: bool,
    /// The codes that were named; if none, all but the notes.
    pub codes: Vec<Code>,
    /// Later findings of a code are only counted.
    pub most_listed: usize,
}

impl Choice {
    pub(super) fn wants_notes(&self) -> bool {
        self.codes.iter().any(|code| code.severity() == Severity::Note)
    }

    /// `None` for a finding that is of no concern.
    pub(super) fn fate(&self, finding: &Finding) -> Option<Fate> {
        let is_named = self.codes.contains(&finding.code);
        let is_wanted = is_named || (self.codes.is_empty() && finding.code.severity() > Severity::Note);
        is_wanted.then(|| match finding.fix.as_ref().map(|fix| fix.certainty) {
            Some(Certainty::Certain) => Fate::Mended,
            Some(Certainty::OnRequest) if is_named => Fate::Mended,
            Some(Certainty::Guess) if self.guesses => Fate::Mended,
            Some(Certainty::Guess) => Fate::NeedsGuesses,
            Some(Certainty::OnRequest) | None => Fate::NoFix,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Mended,
    NeedsGuesses,
    NoFix,
}

/// One finding, as a preview shows it.
#[derive(Clone, Debug)]
pub struct Item {
    pub finding: Finding,
    pub fate: Fate,
    /// In the text as it stood when the finding came to light.
    pub position: Position,
    /// The place in its line, and what the fix puts there. It quotes the file, so mind whose eyes it is for.
    pub change: Option<(Excerpt, String)>,
}

/// What fixing a file comes to.
#[derive(Debug, Default)]
pub struct Plan {
    /// The first few findings of each code: those that are mended, then those that remain.
    pub items: Vec<Item>,
    /// Why the edits cannot be written.
    pub obstacle: Option<FixError>,
    counts: [usize; 3],
}

impl Plan {
    /// How many findings have this fate, listed or not.
    pub const fn count(&self, fate: Fate) -> usize {
        self.counts[fate as usize]
    }

    /// How many findings are counted but not listed.
    pub fn unlisted(&self) -> usize {
        self.counts.iter().sum::<usize>() - self.items.len()
    }
}

/// Adds one round's findings to a plan.
pub(super) struct Round<'a> {
    plan: &'a mut Plan,
    most_listed: usize,
    listed: Vec<(Finding, Fate)>,
    listed_by_code: [usize; Code::COUNT],
    /// The end and the encoding of the latest foreign stretch, which the next finding may continue.
    stretch: Option<(Offset, Encoding, Fate)>,
}

impl<'a> Round<'a> {
    /// What the last round left, this one will find again.
    pub fn new(choice: &Choice, plan: &'a mut Plan) -> Self {
        plan.items.retain(|item| item.fate == Fate::Mended);
        plan.counts = [plan.count(Fate::Mended), 0, 0];
        Self {
            plan,
            most_listed: choice.most_listed,
            listed: Vec::new(),
            listed_by_code: [0; Code::COUNT],
            stretch: None,
        }
    }

    pub fn add(&mut self, finding: Finding, fate: Fate) {
        if let Some(encoding) = finding.foreign
            && self.stretch.replace((finding.span.end, encoding, fate))
                == Some((finding.span.start, encoding, fate))
        {
            return;
        }
        self.plan.counts[fate as usize] += 1;
        let listed = &mut self.listed_by_code[finding.code as usize];
        if *listed < self.most_listed {
            *listed += 1;
            self.listed.push((finding, fate));
        }
    }

    pub fn finish(self, subject: &Subject) {
        if self.listed.is_empty() {
            return;
        }
        let bytes = subject.bytes;
        let main = detect::identify(bytes, subject.hints, &Progress::default()).reading();
        let mut locator = Locator::new(bytes, main);
        self.plan.items.extend(self.listed.into_iter().map(|(finding, fate)| Item {
            position: locator.position(finding.span.start),
            change: change(bytes, main, &finding),
            finding,
            fate,
        }));
    }
}

/// A finding about the leading BOM quotes no line: the first line is often a setting, and shows nothing new.
fn change(bytes: &[u8], main: Encoding, finding: &Finding) -> Option<(Excerpt, String)> {
    /// More than an excerpt shows, and a whole number of any code unit.
    const SAMPLE_LEN: usize = 256;
    let Edit { span, replacement } =
        &finding.fix.as_ref().filter(|_| finding.span.end > Offset(main.bom_len(bytes)))?.edit;
    let new = match replacement {
        Replacement::Bytes(new) => new.clone(),
        Replacement::WithoutReturns => Vec::new(),
        Replacement::Utf8From(encoding) if finding.foreign.is_some() => {
            let sample = &span.of(bytes)[..span.len().min(SAMPLE_LEN)];
            encoding.decode_lossy(&sample[encoding.bom_len(sample)..]).into_bytes()
        }
        Replacement::Utf8From(_) => return None,
    };
    // Shifts are no text, so what adds one shows only as plain bytes.
    let read_as = if main.has_shifts() { Encoding::US_ASCII } else { main };
    let new = Excerpt::new(&new, read_as, Span::first(new.len()), read_as);
    Some((Excerpt::new(bytes, read_as, finding.span, read_as), new.culprit + &new.after))
}
