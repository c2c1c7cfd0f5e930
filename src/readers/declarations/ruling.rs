//! Which of several declarations is obeyed, and why.

use super::{declaration::Declaration, kind::Kind};
use crate::codec::Encoding;

/// The declaration that a reader goes by. It always has an `encoding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruling<'a> {
    pub declaration: &'a Declaration,
    /// A clause that can follow "because".
    pub reason: &'static str,
}

/// What a browser of today, or the file's own compiler or parser, obeys.
pub fn obeyed(declarations: &[Declaration]) -> Option<Ruling<'_>> {
    let is_for_browser = declarations.iter().any(|d| d.kind.is_for_browser());
    // Browsers know no BOM but UTF-8's and UTF-16's.
    let is_known = |d: &Declaration| {
        d.kind != Kind::Bom
            || !is_for_browser
            || [Encoding::UTF_8, Encoding::UTF_16LE, Encoding::UTF_16BE].map(Some).contains(&d.encoding)
    };
    let declaration = first_by_precedence(declarations.iter().filter(|d| is_known(d)))?;
    let metas = declarations.iter().filter(|d| d.kind == Kind::Meta && d.encoding.is_some()).count();
    let reason = match declaration.kind {
        Kind::Bom => "a BOM outranks every other declaration",
        Kind::Header => "the HTTP header outranks everything but a BOM",
        Kind::Meta if declaration.late => {
            "a browser that meets a late <meta> may start again, though until then it guesses"
        }
        Kind::Meta if metas > 1 => "the first <meta> with a known label wins",
        Kind::Xml if metas > 0 => "in XHTML the XML declaration outranks a <meta>",
        Kind::Meta | Kind::Xml | Kind::Css => "no BOM or HTTP header outranks it",
        Kind::Python | Kind::Ruby | Kind::Coding => {
            "interpreters and editors read the file as its comment says"
        }
        Kind::Gettext => "gettext reads a catalogue as its header says",
        Kind::Jsp => "the server reads a page as its directive says",
        Kind::Pod => "perldoc reads the documentation as the command says",
        Kind::Sql | Kind::Postgres => "the database reads what follows as the statement says",
        Kind::Rc => "the resource compiler reads what follows as the pragma says",
        Kind::Latex => "LaTeX reads the document as inputenc is told",
        Kind::Mail | Kind::Vcard => "the program that opens it goes by that label",
        Kind::VimScript => "Vim reads the rest of the script as the command says",
        Kind::Emacs | Kind::TexEditor => "the editor opens the file as its comment says",
        Kind::Vim => "Vim saves the file as its modeline says",
    };
    Some(Ruling { declaration, reason })
}

/// What HTML 4 obeys, where that is another encoding than [`obeyed`] gives.
pub fn obeyed_by_html4(declarations: &[Declaration]) -> Option<Ruling<'_>> {
    let declaration =
        first_by_precedence(declarations.iter().filter(|d| matches!(d.kind, Kind::Header | Kind::Meta)))?;
    let reason = match declaration.kind {
        Kind::Header => "HTML 4 puts the HTTP header first and has no rule for a BOM",
        _ => "HTML 4 has no rule for a BOM",
    };
    (obeyed(declarations)?.declaration.encoding != declaration.encoding)
        .then_some(Ruling { declaration, reason })
}

fn first_by_precedence<'a>(declarations: impl Iterator<Item = &'a Declaration>) -> Option<&'a Declaration> {
    declarations.filter(|d| d.encoding.is_some() && !d.idle).min_by_key(|d| (d.kind, d.span.start))
}
