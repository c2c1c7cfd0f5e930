//! What the user asked for, resolved from the flags, and for each file from its team's rules.

use crate::{
    code::{Code, Severity},
    codec::{Encoding, Requested},
    detect::Hints,
};

#[derive(Clone, Debug)]
#[allow(clippy::struct_excessive_bools)]
pub struct Settings {
    pub hints: Hints,
    /// Overrides the guess, with each file's own byte order where the name leaves it open.
    pub encoding: Option<Requested>,
    /// Whether detection gives its reasons and every runner-up, which takes longer.
    pub evidence: bool,
    /// Whether to know nothing of who reads a file.
    pub as_text: bool,
    pub expect: Option<Requested>,
    /// What the team's rules ask of this file.
    pub required: Option<Required>,
    /// The findings to look for. No other rule runs.
    pub codes: Vec<Code>,
    /// Whether the user named them, so that no configuration takes any away.
    pub codes_are_named: bool,
    /// Later findings of a code, and later stretches, are only counted.
    pub listed_per_code: usize,
    pub listed_stretches: usize,
    /// Whether to apply the fixes that rest on the model or on intent.
    pub guesses: bool,
    /// Whether the command edits files, or previews doing so.
    pub edits: bool,
    /// The name of the command that `undo` shows for the run. Without one, no backups are made.
    pub backups: Option<&'static str>,
    /// Patterns, as in `.gitignore`, for what a walk leaves out altogether.
    pub excludes: Vec<String>,
    /// Whether ignored files get every rule, like any other.
    pub no_ignore: bool,
    /// Whether a named file is treated as one that a walk has found.
    pub as_found: bool,
    /// The two below change no answer, and a test holds them to that.
    pub chunk_len: Option<usize>,
    pub threads: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Required {
    /// `None` for a file that is called binary.
    pub encoding: Option<Encoding>,
    /// Whether a BOM is required, banned, or left open.
    pub bom: Option<bool>,
    /// The name of the file that says so.
    pub source: &'static str,
}

impl Required {
    pub const EDITORCONFIG: &str = ".editorconfig";
    pub const GITATTRIBUTES: &str = ".gitattributes";
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hints: Hints::default(),
            encoding: None,
            evidence: false,
            as_text: false,
            expect: None,
            required: None,
            codes_are_named: false,
            codes: Code::all().filter(|code| code.severity() > Severity::Note).collect(),
            listed_per_code: 10,
            listed_stretches: 12,
            guesses: false,
            edits: false,
            backups: Some("fix"),
            excludes: Vec::new(),
            no_ignore: false,
            as_found: false,
            chunk_len: None,
            threads: None,
        }
    }
}

impl Settings {
    /// The hints for one input, with the encoding that was named for it.
    pub fn hints_for(&self, bytes: &[u8]) -> Hints {
        let named = self.encoding.map(|named| named.for_reading(bytes));
        Hints { encoding: named.or(self.hints.encoding), ..self.hints.clone() }
    }

    /// Changes the encoding that was named, if one was.
    pub fn rename_encoding(&mut self, encoding: Encoding) {
        self.hints.encoding =
            self.encoding.take().map(|named| named.encoding).or(self.hints.encoding).and(Some(encoding));
    }

    /// No finding is about a file that the team calls binary, and a legacy encoding counts as if declared.
    pub fn require(&mut self, required: Required) {
        self.required = Some(required);
        self.codes.retain(|_| required.encoding.is_some());
        let legacy = required
            .encoding
            .filter(|&encoding| encoding != Encoding::UTF_8 && encoding.is_ascii_compatible());
        self.hints.usual_encodings =
            std::iter::successors(legacy, |narrow| narrow.wider()).map(|one| (one, 3000.0)).collect();
    }

    pub fn is_called_binary(&self) -> bool {
        self.required.is_some_and(|required| required.encoding.is_none())
    }

    pub fn wants_any(&self, codes: &[Code]) -> bool {
        codes.iter().any(|code| self.codes.contains(code))
    }
}
