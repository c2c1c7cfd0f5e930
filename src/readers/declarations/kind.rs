//! The kinds of declaration.

use std::{fmt, ops::Range};

/// Where a claim is made. The order is that of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Bom,
    /// The `charset` of the HTTP `Content-Type` header.
    Header,
    /// A JSP's `pageEncoding`, or the `charset` of its `contentType`.
    Jsp,
    Meta,
    Xml,
    Css,
    /// A `coding:` comment, as Python reads it.
    #[serde(rename = "coding")]
    Python,
    /// The same as Ruby reads it.
    #[serde(rename = "coding")]
    Ruby,
    /// The same in a file whose reader is not known.
    Coding,
    /// The header entry of a gettext catalogue.
    Gettext,
    /// MySQL's `SET NAMES`, or its client's `\C`.
    Sql,
    /// PostgreSQL's `SET client_encoding`, or psql's `\encoding`.
    #[serde(rename = "sql")]
    Postgres,
    /// `#pragma code_page` in a Windows resource script.
    Rc,
    /// The option of LaTeX's `inputenc`.
    Latex,
    /// The `charset` of a mail's `Content-Type`.
    Mail,
    /// The `CHARSET` of a property in a vCard or vCalendar.
    Vcard,
    /// `=encoding` in Perl's documentation. It says nothing of the code.
    Pod,
    /// `scriptencoding` in a Vim script.
    VimScript,
    /// `-*- coding: -*-`, or the same among the local variables.
    #[serde(rename = "coding")]
    Emacs,
    /// `% !TEX encoding =`.
    TexEditor,
    /// `fileencoding=` in a modeline.
    Vim,
}

impl Kind {
    pub fn is_for_browser(self) -> bool {
        matches!(self, Self::Header | Self::Meta | Self::Css)
    }

    pub fn is_for_database(self) -> bool {
        matches!(self, Self::Sql | Self::Postgres)
    }

    /// Whether only an editor reads it, so that it may stand in any file and cannot stop a conversion.
    pub fn is_for_editor(self) -> bool {
        self >= Self::Emacs
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bom => "BOM",
            Self::Header => "HTTP header",
            Self::Jsp => "page directive",
            Self::Meta => "<meta>",
            Self::Xml => "XML declaration",
            Self::Css => "@charset rule",
            Self::Python | Self::Ruby | Self::Coding | Self::Emacs => "coding comment",
            Self::Gettext => "gettext header",
            Self::Sql => "SET NAMES statement",
            Self::Postgres => "client_encoding setting",
            Self::Pod => "=encoding command",
            Self::Rc => "#pragma code_page",
            Self::Latex => "inputenc option",
            Self::Mail => "mail header",
            Self::Vcard => "CHARSET parameter",
            Self::VimScript => "scriptencoding command",
            Self::TexEditor => "!TEX comment",
            Self::Vim => "Vim modeline",
        })
    }
}

/// A declaration as a parser finds it, in the positions of the `Head`.
pub struct Claim {
    pub kind: Kind,
    pub span: Range<usize>,
    pub label: Range<usize>,
    pub idle: bool,
}

impl Claim {
    pub const fn new(kind: Kind, span: Range<usize>, label: Range<usize>) -> Self {
        Self { kind, span, label, idle: false }
    }
}
