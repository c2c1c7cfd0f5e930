//! The kinds of declaration.

use std::{fmt, ops::Range};

/// Where a claim is made. The order is that of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Bom,
    /// The `charset` of the HTTP `Content-Type` header.
    Header,
    Meta,
    Xml,
    Css,
    /// A `coding:` comment, as Python, Ruby and Emacs read it.
    Coding,
    /// The header entry of a gettext catalogue.
    Gettext,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bom => "BOM",
            Self::Header => "HTTP header",
            Self::Meta => "<meta>",
            Self::Xml => "XML declaration",
            Self::Css => "@charset rule",
            Self::Coding => "coding comment",
            Self::Gettext => "gettext header",
        })
    }
}

/// A declaration as a parser finds it, in the positions of the `Head`.
pub struct Claim {
    pub kind: Kind,
    pub span: Range<usize>,
    pub label: Range<usize>,
}
