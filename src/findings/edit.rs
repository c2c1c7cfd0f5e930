//! The change that mends a finding.

use crate::{codec::Encoding, span::Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub certainty: Certainty,
    pub edit: Edit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Certainty {
    /// Follows from the bytes.
    Certain,
    /// Rests on the language model or on intent.
    Guess,
    /// Safe for the bytes, but only the user knows who reads the file: its code must be selected by name.
    OnRequest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub substitute: Substitute,
}

/// What takes the place of an edit's span. Those that may be as long as the file are described, not held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Substitute {
    Bytes(Vec<u8>),
    /// The same bytes with no CR.
    WithoutReturns,
    /// The same text in UTF-8, less a leading BOM. The span is sound in this encoding.
    Utf8From(Encoding),
}
