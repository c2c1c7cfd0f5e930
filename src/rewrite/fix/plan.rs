//! The account of what becomes of each finding.

use std::io;

use crate::{
    analysis::{Analysis, Spoilt},
    codec::Encoding,
    findings::{Certainty, Edit, Finding, Substitute},
    readers::serialized::Tangled,
    scan::{Excerpt, Located, Report},
    settings::Settings,
    source::replace::ReplaceError,
    span::{Position, Span},
};

/// Real files settle in two or three.
pub const MAX_ROUNDS: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum FixError {
    #[error("it is signed, and any edit would break the signature")]
    Signed,
    #[error("its fixes still uncover others after {MAX_ROUNDS} rounds; --select applies one kind at a time")]
    Unsettled,
    #[error("on line {0}, once mended, {1}")]
    Spoilt(usize, Spoilt),
    #[error("a fix spans the edge of a PHP-serialized string, so its length cannot be kept right")]
    Uncountable,
    #[error(transparent)]
    Tangled(#[from] Tangled),
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Replace(#[from] ReplaceError),
}

impl FixError {
    /// Whether we chose not to write, as opposed to trying and failing.
    pub const fn is_refusal(&self) -> bool {
        if let Self::Replace(error) = self { error.is_refusal() } else { true }
    }
}

impl From<io::Error> for FixError {
    fn from(error: io::Error) -> Self {
        Self::Replace(error.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Mended,
    NeedsGuesses,
    NoFix,
}

impl Fate {
    /// A fix that is only given on request belongs to a note, which is not looked for unless it was selected.
    pub(super) fn of(finding: &Finding, settings: &Settings) -> Self {
        match finding.fix.as_ref().map(|fix| fix.certainty) {
            Some(Certainty::Guess) if !settings.guesses => Self::NeedsGuesses,
            Some(_) => Self::Mended,
            None => Self::NoFix,
        }
    }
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
    /// How many PHP-serialized lengths follow the edits.
    pub recounted: usize,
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

    /// What the last round left, this one has found again.
    pub(super) fn add_round(&mut self, file: &Analysis, report: Report, mut counts: [usize; 3]) {
        counts[Fate::Mended as usize] += self.count(Fate::Mended);
        self.counts = counts;
        self.items.retain(|item| item.fate == Fate::Mended);
        self.items.extend(report.findings.into_iter().map(|Located { finding, position }| Item {
            fate: Fate::of(&finding, &file.settings),
            change: change(file, &finding),
            finding,
            position,
        }));
    }
}

fn change(file: &Analysis, finding: &Finding) -> Option<(Excerpt, String)> {
    /// More than an excerpt shows, and a whole number of any code unit.
    const SAMPLE_LEN: usize = 256;
    let (bytes, main, Edit { span, substitute }) = (file.bytes(), file.encoding, &finding.fix.as_ref()?.edit);
    // Only to learn whether the line is one to show.
    Excerpt::of(file, finding)?;
    let new = match substitute {
        Substitute::Bytes(new) => new.clone(),
        Substitute::WithoutReturns => Vec::new(),
        Substitute::Utf8From(encoding) if finding.stretch.is_some() => {
            let sample = &span.of(bytes)[..span.len().min(SAMPLE_LEN)];
            encoding.decode_lossy(&sample[encoding.bom_len(sample)..]).into_bytes()
        }
        Substitute::Utf8From(_) => return None,
    };
    // Shifts are no text, so what adds one shows only as plain bytes.
    let read_as = if main.has_shifts() { Encoding::US_ASCII } else { main };
    let new = Excerpt::new(&new, read_as, Span::first(new.len()), read_as);
    Some((Excerpt::new(bytes, read_as, finding.span, read_as), new.culprit + &new.after))
}
