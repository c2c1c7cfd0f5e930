//! What the user asked for, resolved once from the flags.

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
    /// The findings to look for. No other rule runs.
    pub codes: Vec<Code>,
    /// Later findings of a code, and later stretches, are only counted.
    pub listed_per_code: usize,
    pub listed_stretches: usize,
    /// Whether to apply the fixes that rest on the model or on intent.
    pub guesses: bool,
    pub backups: bool,
    /// Patterns, as in `.gitignore`, for what a walk leaves out altogether.
    pub excludes: Vec<String>,
    /// Whether ignored files get every rule, like any other.
    pub no_ignore: bool,
    /// The two below change no answer, and a test holds them to that.
    pub chunk_len: Option<usize>,
    pub threads: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hints: Hints::default(),
            encoding: None,
            evidence: false,
            as_text: false,
            expect: None,
            codes: Code::all().filter(|code| code.severity() > Severity::Note).collect(),
            listed_per_code: 10,
            listed_stretches: 12,
            guesses: false,
            backups: true,
            excludes: Vec::new(),
            no_ignore: false,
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

    pub fn wants_any(&self, codes: &[Code]) -> bool {
        codes.iter().any(|code| self.codes.contains(code))
    }
}
