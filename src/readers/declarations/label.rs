//! What a label means to each kind of reader, and how each wants an encoding spelt.

use super::Kind;
use crate::codec::Encoding;

/// Longer than any encoding's name.
const MAX_LEN: usize = 48;

/// Emacs appends these to say how lines end and whether there is a BOM; `-sig` is Python's.
const SUFFIXES: [&str; 7] = ["-unix", "-dos", "-mac", "-with-signature", "-auto", "-emacs", "-sig"];

/// Names that only Emacs, Python or Ruby use.
const COMMENT_ALIASES: [(&str, &str); 10] = [
    ("iso-latin-1", "ISO-8859-1"),
    ("iso-latin-2", "ISO-8859-2"),
    ("iso-latin-9", "ISO-8859-15"),
    ("chinese-iso-8bit", "GB2312"),
    ("chinese-gbk", "GBK"),
    ("chinese-big5", "Big5"),
    ("euc-japan", "EUC-JP"),
    ("japanese-iso-8bit", "EUC-JP"),
    ("japanese-shift-jis", "Shift_JIS"),
    ("mule-utf-8", "UTF-8"),
];

/// How the names begin of real encodings that we lack.
const REAL_ELSEWHERE: &str = "iso2022 csiso2022 hz euctw eucjis eucjpms shiftjis2004 shiftjisx0213 johab utf7 \
    cesu8 viscii tcvn armscii georgian koi8t kz1048 ptcp154 hproman8 mac xmac ebcdic idna punycode \
    unicodeescape rawunicodeescape emacsmule ctext";

/// How the names begin by which Ruby and Emacs say "plain bytes" or "guess".
const NO_CLAIM: [&str; 6] = ["binary", "ascii8bit", "rawtext", "noconversion", "undecided", "preferutf8"];

/// Python's names for what we mean; its `shift_jis`, `euc-kr` and `big5` are narrower than ours.
const PYTHON_NAMES: [(&str, &str); 6] = [
    ("Shift_JIS", "cp932"),
    ("EUC-KR", "cp949"),
    ("Big5", "cp950"),
    ("windows-874", "cp874"),
    ("x-mac-cyrillic", "mac-cyrillic"),
    ("ISO-8859-8-I", "iso-8859-8"),
];

impl Kind {
    /// The label that declares `encoding` in this place, if its reader has one.
    pub fn label_for(self, encoding: Encoding) -> Option<String> {
        spell(self, "", encoding)
    }
}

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

/// What the label's reader takes it for, and what it means strictly.
///
/// `wide` is the encoding that the label itself is written in, when that is not ASCII.
pub fn resolve(kind: Kind, label: &str, wide: Option<Encoding>) -> (Option<Encoding>, Option<Encoding>) {
    if let Some(wide) = wide.filter(|&wide| family(wide).is_some_and(|name| squeeze(name) == squeeze(label)))
    {
        return (Some(wide), Some(wide));
    }
    let web = Encoding::for_web_label(label.as_bytes());
    let named = if kind == Kind::Coding { in_comment(label) } else { by_name(label) }.or(web);
    let obeyed = match kind {
        Kind::Meta if label.eq_ignore_ascii_case("x-user-defined") => Some(Encoding::WINDOWS_1252),
        // A label that could be read as ASCII cannot be in UTF-16, so browsers take it for UTF-8.
        Kind::Meta | Kind::Css if wide.is_none() && web.is_some_and(|web| web.code_unit_len() > 1) => {
            Some(Encoding::UTF_8)
        }
        Kind::Header | Kind::Meta | Kind::Css => web,
        Kind::Bom | Kind::Xml | Kind::Coding | Kind::Gettext => named,
    };
    (obeyed, named)
}

pub fn is_real_elsewhere(kind: Kind, label: &str) -> bool {
    if is_for_browser(kind) {
        return encoding_rs::Encoding::for_label(label.as_bytes()).is_some();
    }
    let name = squeeze(label);
    let is_code_page = ["cp", "ibm"]
        .iter()
        .any(|prefix| name.strip_prefix(prefix).is_some_and(|number| number.parse::<u16>().is_ok()));
    is_code_page || REAL_ELSEWHERE.split(' ').any(|start| name.starts_with(start))
}

/// The label to write in place of `old`, if this kind of reader can read `encoding` at all.
pub fn spell(kind: Kind, old: &str, encoding: Encoding) -> Option<String> {
    let name = family(encoding).unwrap_or(encoding.name());
    match kind {
        Kind::Coding | Kind::Gettext if !encoding.is_ascii_compatible() => None,
        Kind::Coding if encoding == Encoding::UTF_8 => {
            // Python allows Emacs's line-end suffix on this name, though not on most.
            Some(format!(
                "utf-8{}",
                SUFFIXES[..3].iter().find(|&suffix| old.ends_with(suffix)).unwrap_or(&"")
            ))
        }
        Kind::Coding => Some(match PYTHON_NAMES.iter().find(|(ours, _)| *ours == name) {
            Some((_, python)) => (*python).to_owned(),
            None if name.starts_with("IBM") => format!("cp{}", encoding.code_page()?),
            None => name.to_ascii_lowercase(),
        }),
        _ if is_for_browser(kind) => Encoding::for_web_label(name.as_bytes()).map(|_| name.to_owned()),
        _ => Some(name.to_owned()),
    }
}

fn is_for_browser(kind: Kind) -> bool {
    matches!(kind, Kind::Header | Kind::Meta | Kind::Css)
}

/// The name that leaves the byte order to the BOM.
fn family(encoding: Encoding) -> Option<&'static str> {
    match encoding.code_unit_len() {
        2 => Some("UTF-16"),
        4 => Some("UTF-32"),
        _ => None,
    }
}

fn by_name(label: &str) -> Option<Encoding> {
    label.parse().ok()
}

fn in_comment(label: &str) -> Option<Encoding> {
    let label = label.to_ascii_lowercase().replace('_', "-");
    let bare = SUFFIXES.iter().fold(label.as_str(), |name, suffix| name.strip_suffix(suffix).unwrap_or(name));
    by_name(COMMENT_ALIASES.iter().find(|(alias, _)| *alias == bare).map_or(bare, |(_, name)| name))
}

fn squeeze(label: &str) -> String {
    label.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
