//! One thing that is wrong, where it is, and how to mend it.

use std::{borrow::Cow, fmt, sync::Arc};

use super::{Certainty, Code, Edit, Fix, Substitute};
use crate::{
    codec::Encoding,
    recover::Run,
    span::{Offset, Span},
    unicode::visible,
};

#[derive(Clone)]
pub struct Finding {
    pub code: Code,
    pub span: Span,
    /// Set where the span is not in the file's main encoding.
    pub stretch: Option<Encoding>,
    /// The findings of a code that have the same series are reported as one, and each keeps its own fix.
    pub series: Option<Offset>,
    /// What to do, as an order: "Remove the BOM."
    pub remedy: Cow<'static, str>,
    pub fix: Option<Fix>,
    /// What garbled text should be, and how it broke. It is there even where it is too unsure for a fix.
    pub recovery: Option<Arc<Run>>,
    /// Worded on demand, since a file can have millions of findings and only a few are shown.
    problem: Arc<dyn Fn(Quoting) -> String + Send + Sync>,
}

impl Finding {
    /// `problem` says what is there and what it breaks. It must pass all of the file's contents through
    /// [`Quoting`].
    pub(crate) fn new(
        code: Code,
        span: Span,
        problem: impl Fn(Quoting) -> String + Send + Sync + 'static,
        remedy: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            code,
            span,
            stretch: None,
            series: None,
            remedy: remedy.into(),
            fix: None,
            recovery: None,
            problem: Arc::new(problem),
        }
    }

    /// A finding whose words hold nothing from the file.
    pub(super) fn plain(
        code: Code,
        span: Span,
        problem: impl fmt::Display + Send + Sync + 'static,
        remedy: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self::new(code, span, move |_| problem.to_string(), remedy)
    }

    pub(super) fn in_series(self, series: Offset) -> Self {
        Self { series: Some(series), ..self }
    }

    pub(super) fn with_fix(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }

    pub(super) fn without_fix(self, remedy: impl Into<Cow<'static, str>>) -> Self {
        if self.fix.is_none() { self } else { Self { fix: None, remedy: remedy.into(), ..self } }
    }

    /// Adds the fix that puts `bytes` in place of the finding's own span.
    pub(super) fn replaced_by(self, bytes: impl Into<Vec<u8>>, certainty: Certainty) -> Self {
        let edit = Edit { span: self.span, substitute: Substitute::Bytes(bytes.into()) };
        self.with_fix(Some(Fix { certainty, edit }))
    }

    /// What is there and what it breaks, safe to print.
    pub fn problem(&self, quoting: Quoting) -> String {
        (self.problem)(quoting)
    }

    /// The problem, then the remedy.
    pub fn message(&self, quoting: Quoting) -> String {
        format!("{} {}", self.problem(quoting), self.remedy)
    }
}

impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}: {}", self.code, self.span.range(), self.message(Quoting::Withheld))
    }
}

/// Whether a message may repeat what the file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Allowed,
    Withheld,
}

impl Quoting {
    /// Text from the file: in quotes, made visible and kept short.
    pub(super) fn text(self, text: &str) -> String {
        const MOST_CHARS: usize = 40;
        let text = text.trim_matches([' ', '\t', '\r', '\n']);
        let shown = &text[..text.char_indices().nth(MOST_CHARS).map_or(text.len(), |(at, _)| at)];
        let more = if shown.len() < text.len() { "…" } else { "" };
        self.choose(format!("\"{}{more}\"", visible(shown)), "(not shown)")
    }

    /// Words that give away contents, or the ones to use in their place.
    pub(crate) fn choose(self, revealing: String, discreet: &str) -> String {
        if self == Self::Allowed { revealing } else { discreet.to_owned() }
    }
}
