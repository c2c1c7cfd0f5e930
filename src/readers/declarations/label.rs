//! What a label means to each kind of reader, and how each wants an encoding spelt.

use super::{
    dialects::{EMACS, GETTEXT, ICONV, JAVA, LATEX, Label, LabelTable, PYTHON, RUBY, XML},
    kind::Kind,
};
use crate::{
    codec::{Dialect, Encoding},
    readers::databases::SqlDialect,
};

/// Longer than any encoding's name.
const MAX_LEN: usize = 48;

/// Emacs appends these to say how lines end, and Ruby allows them.
const LINE_ENDS: [&str; 3] = ["-unix", "-dos", "-mac"];

/// How the names begin of real encodings that we lack.
const REAL_ELSEWHERE: &str = "iso2022 csiso2022 iso10646 eucjpms cesu8 armscii mac xmac ebcdic";

/// How the names begin by which Ruby and Emacs say "plain bytes" or "guess".
const NO_CLAIM: [&str; 6] = ["binary", "ascii8bit", "rawtext", "noconversion", "undecided", "preferutf8"];

/// A label as text that is safe to print anywhere.
pub fn printable(written: &[u8]) -> String {
    let written = &written[..written.len().min(MAX_LEN)];
    let text =
        Encoding::UTF_8.decode(written).unwrap_or_else(|| Encoding::WINDOWS_1252.decode_lossy(written));
    // A word processor's quotes become part of the label, and showing them shows the cause.
    text.chars().map(|c| if matches!(c, ' '..='~' | '‘'..='„') { c } else { '?' }).collect()
}

/// Whether a template fills the label in, as in `charset="{{ site.encoding }}"`.
pub fn is_computed(written: &[u8]) -> bool {
    written.iter().any(|byte| b"<{[$%@#&+\\".contains(byte))
}

/// Whether a coding comment's label is a setting that holds in any encoding.
pub fn makes_no_claim(written: &[u8]) -> bool {
    let name = squeeze(&printable(written));
    NO_CLAIM.iter().any(|start| name.starts_with(start))
}

fn table(kind: Kind) -> Option<LabelTable> {
    Some(match kind {
        Kind::Bom
        | Kind::Header
        | Kind::Meta
        | Kind::Css
        | Kind::Mail
        | Kind::Vcard
        | Kind::Sql
        | Kind::Postgres
        | Kind::TexEditor => {
            return None;
        }
        Kind::Jsp => JAVA,
        Kind::Xml => XML,
        Kind::Python | Kind::Coding => PYTHON,
        Kind::Ruby => RUBY,
        Kind::Gettext => GETTEXT,
        Kind::Latex => LATEX,
        Kind::Emacs => EMACS,
        Kind::Rc | Kind::Pod | Kind::VimScript | Kind::Vim => ICONV,
    })
}

fn database(kind: Kind) -> SqlDialect {
    if kind == Kind::Sql { SqlDialect::MySql } else { SqlDialect::Standard }
}

/// The part of a label that its reader looks up.
fn bare(kind: Kind, label: &str) -> String {
    let lower = label.to_ascii_lowercase();
    let extends = |name: &str| format!("{}-", lower.replace('_', "-")).starts_with(name);
    match kind {
        Kind::Python | Kind::Coding | Kind::Emacs if extends("utf-8-") => "utf-8".into(),
        Kind::Python if ["latin-1-", "iso-8859-1-", "iso-latin-1-"].into_iter().any(extends) => {
            "latin-1".into()
        }
        Kind::Ruby | Kind::Coding | Kind::Emacs => {
            LINE_ENDS.iter().find_map(|suffix| lower.strip_suffix(suffix)).unwrap_or(&lower).into()
        }
        Kind::Rc => format!("cp{label}"),
        Kind::TexEditor => lower.trim_end_matches(" unicode").into(),
        _ => lower,
    }
}

/// What the label's reader takes it for, and what it means strictly.
///
/// `wide` is the encoding that the label itself is written in, when that is not ASCII.
pub fn resolve(kind: Kind, label: &str, wide: Option<Encoding>) -> (Option<Encoding>, Option<Encoding>) {
    if let Some(wide) = wide.filter(|&wide| squeeze(web_name(wide)) == squeeze(label)) {
        return (Some(wide), Some(wide));
    }
    if kind.is_for_database() {
        let named = database(kind).charset(label.as_bytes()).and_then(|charset| charset.encoding);
        return (named, named);
    }
    let (web, bare) = (Encoding::for_web_label(label.as_bytes()), bare(kind, label));
    let listed = table(kind).and_then(|table| table.meaning(&bare));
    let elsewhere =
        || [RUBY, EMACS].iter().filter(|_| kind == Kind::Coding).find_map(|table| table.meaning(&bare));
    let named = listed.or_else(elsewhere).or_else(|| bare.parse().ok()).or(web);
    let obeyed = match kind {
        Kind::Meta if label.eq_ignore_ascii_case("x-user-defined") => Some(Encoding::WINDOWS_1252),
        // A label that could be read as ASCII cannot be in UTF-16, so browsers take it for UTF-8.
        Kind::Meta | Kind::Css if wide.is_none() && web.is_some_and(|web| web.code_unit_len() > 1) => {
            Some(Encoding::UTF_8)
        }
        Kind::Header | Kind::Meta | Kind::Css => web,
        Kind::Mail | Kind::Vcard => web.or(named),
        Kind::Python | Kind::Ruby => listed,
        _ => named,
    };
    (obeyed, named)
}

/// Whether the label's reader may well know a label that we do not.
pub fn is_real_elsewhere(kind: Kind, label: &str) -> bool {
    let (bare, name) = (bare(kind, label), squeeze(label));
    let is_numbered =
        |prefix| name.strip_prefix(prefix).is_some_and(|number: &str| number.parse::<u16>().is_ok());
    match kind {
        Kind::Header | Kind::Meta | Kind::Css => label.eq_ignore_ascii_case("x-user-defined"),
        Kind::Python => PYTHON.knows(&bare),
        Kind::Ruby => RUBY.knows(&bare),
        Kind::Coding | Kind::Emacs => [PYTHON, RUBY, EMACS].iter().any(|table| table.knows(&bare)),
        Kind::Jsp | Kind::Xml | Kind::Gettext => {
            ["cp", "ibm"].into_iter().any(is_numbered)
                || label.parse::<Encoding>().is_err_and(|unknown| unknown.is_unsupported)
                || REAL_ELSEWHERE.split(' ').any(|start| name.starts_with(start))
        }
        _ => true,
    }
}

/// How the reader takes text in `encoding` under this label, where that was measured.
pub fn dialect(kind: Kind, label: &str, encoding: Encoding) -> Option<Dialect> {
    let bare = bare(kind, label);
    // gettext warns of a label that is not portable, and then hands it to iconv.
    let unportable = || ICONV.dialect(encoding, &bare).filter(|_| kind == Kind::Gettext);
    table(kind)
        .filter(|_| !kind.is_for_editor() && kind != Kind::Pod)?
        .dialect(encoding, &bare)
        .or_else(unportable)
}

/// The ways to declare `encoding` in place of `old`, the best first. None if the reader cannot read it at all.
///
/// A label `is_for_browser_too` where one will see it as well, as in XHTML.
pub fn options(kind: Kind, old: &str, encoding: Encoding, is_for_browser_too: bool) -> Vec<Label> {
    let plainly = |text: &str| vec![Label { text: text.to_owned(), dialect: encoding.into() }];
    let is_on_web = |label: &str| Encoding::for_web_label(label.as_bytes()).is_some();
    let listed = |suits: &dyn Fn(&str) -> bool| {
        table(kind).map(|table| table.labels(encoding, suits)).unwrap_or_default()
    };
    let (name, is_wide) = (web_name(encoding), encoding.code_unit_len() > 1);
    let mut labels = match kind {
        Kind::Mail | Kind::Vcard if is_wide => Vec::new(),
        Kind::Header | Kind::Meta | Kind::Css | Kind::Mail | Kind::Vcard if !is_on_web(name) => Vec::new(),
        // Browsers have ў and Ў where KOI8-U has two pieces of a box.
        Kind::Header | Kind::Meta | Kind::Css if name == "KOI8-U" => {
            vec![Label { text: name.into(), dialect: Dialect::new(encoding, "AE BE") }]
        }
        // Neither parser reads UTF-32, which has no row.
        Kind::Xml if encoding.code_unit_len() == 2 => plainly(name),
        Kind::Xml => listed(&|label| !is_for_browser_too || is_on_web(label)),
        // The label goes out in the response's header.
        Kind::Jsp => listed(&is_on_web),
        // The resource compiler knows UTF-16 by its BOM, and then ignores the pragma.
        Kind::Rc if encoding == Encoding::UTF_16LE => plainly(old),
        Kind::Sql | Kind::Postgres => database(kind).name_for(encoding).map(plainly).unwrap_or_default(),
        Kind::Rc => code_page(encoding).into_iter().collect(),
        Kind::Pod if encoding.is_ascii_compatible() => {
            plainly(listed(&|_| true).first().map_or(name, |label| &label.text))
        }
        Kind::Emacs | Kind::Vim => {
            Some(listed(&|_| true)).filter(|all| !all.is_empty()).unwrap_or_else(|| plainly(encoding.name()))
        }
        _ if table(kind).is_none() => plainly(name),
        _ if encoding.is_ascii_compatible() => listed(&|_| true),
        _ => Vec::new(),
    };
    if matches!(kind, Kind::Python | Kind::Ruby | Kind::Coding | Kind::Emacs | Kind::VimScript | Kind::Vim) {
        // Python allows Emacs's suffix on this one name.
        let keeps_suffix = kind == Kind::Emacs || encoding == Encoding::UTF_8;
        let suffix =
            LINE_ENDS.into_iter().find(|suffix| keeps_suffix && old.ends_with(suffix)).unwrap_or_default();
        for label in &mut labels {
            label.text = label.text.to_ascii_lowercase() + suffix;
        }
    }
    labels
}

/// The number of the Windows or DOS page that holds `encoding`, as a resource compiler takes it.
fn code_page(encoding: Encoding) -> Option<Label> {
    let mut relatives = std::iter::successors(Some(encoding), |narrow| narrow.wider());
    let is_system_page =
        |number: &u16| matches!(number, 437 | 720..=1258 | 65001) && !matches!(number, 1200 | 1201);
    let number =
        relatives.find_map(|page| page.code_page().filter(|it| is_system_page(it) && !page.is_ebcdic()))?;
    let dialect = ICONV.dialect(encoding, &format!("cp{number}")).unwrap_or_else(|| encoding.into());
    Some(Label { text: number.to_string(), dialect })
}

/// The name that browsers and XML parsers know. It leaves the byte order to the BOM.
fn web_name(encoding: Encoding) -> &'static str {
    match encoding.code_unit_len() {
        2 => "UTF-16",
        4 => "UTF-32",
        _ if encoding == Encoding::CP950 => Encoding::BIG5.name(),
        _ => encoding.name(),
    }
}

fn squeeze(label: &str) -> String {
    label.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
