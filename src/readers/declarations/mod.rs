//! What a file and its HTTP header claim its encoding to be, and which claim is obeyed.
//!
//! Only the file's first [`PAGE_REACH`] characters and its last few thousand bytes are ever read.

mod comment;
mod head;
mod html;
mod kind;
mod label;
mod prolog;
mod ruling;

pub use kind::Kind;
pub use ruling::{Ruling, obeyed, obeyed_by_html4};

use crate::{codec::Encoding, span::Span};
use head::Head;
use kind::Claim;

/// A browser looks for a `<meta>` in this many bytes before it starts to parse.
pub const PRESCAN_LEN: usize = 1024;

/// How far a late `<meta>` is sought, in characters.
const PAGE_REACH: usize = 512 << 10;

/// How far every other declaration is sought, in characters.
const OPENING_REACH: usize = 8 << 10;

/// One claim about the encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub kind: Kind,
    /// The whole tag, rule or comment. Empty for the HTTP header, which is not in the file.
    pub span: Span,
    pub label_span: Span,
    /// The name as written, in printable ASCII.
    pub label: String,
    /// What its reader takes the label for: to a browser, `gb2312` is GBK and `cp932` is nothing.
    pub encoding: Option<Encoding>,
    /// What the label means strictly.
    pub named: Option<Encoding>,
    /// A `<meta>` that is not wholly inside the first [`PRESCAN_LEN`] bytes.
    pub late: bool,
}

impl Declaration {
    /// Whether its reader rejects the label. A real encoding that we lack, such as EUC-TW, is not unknown.
    pub fn is_unknown(&self) -> bool {
        self.encoding.is_none() && !label::is_real_elsewhere(self.kind, &self.label)
    }

    /// Like [`Kind::label_for`], but keeps what else this label says.
    pub fn label_for(&self, encoding: Encoding) -> Option<String> {
        label::spell(self.kind, &self.label, encoding)
    }
}

/// Every declaration: the header's first, then the file's in the order of their offsets.
pub fn read(bytes: &[u8], content_type: Option<&str>) -> Vec<Declaration> {
    let mut found: Vec<_> = content_type.and_then(header).into_iter().chain(bom(bytes)).collect();
    let opening = Head::new(bytes, OPENING_REACH);
    let text = opening.text();
    let first = prolog::xml(text)
        .or_else(|| prolog::css(text))
        .or_else(|| prolog::gettext(text))
        .or_else(|| comment::in_first_lines(text));
    found.extend(first.map(|claim| declare(&claim, &opening)));

    let served_as_html = content_type.is_some_and(|value| value.to_ascii_lowercase().contains("html"));
    if served_as_html || html::opens_like_markup(text) || html::ends_like_a_page(bytes) {
        let page = Head::new(bytes, PAGE_REACH);
        found.extend(html::metas(page.text()).iter().map(|claim| declare(claim, &page)));
    }
    if opening.wide_encoding().is_none() && found.iter().all(|known| known.kind != Kind::Coding) {
        let tail = Head::tail(bytes, comment::LOCAL_VARIABLES_REACH);
        found.extend(comment::in_local_variables(tail.text()).map(|claim| declare(&claim, &tail)));
    }
    found.sort_by_key(|declaration| (declaration.kind != Kind::Header, declaration.span.start));
    found
}

/// Whether the file is a whole HTML document as a browser gets it: not a fragment, and not a template
/// whose head is filled in later.
pub fn is_html_document(bytes: &[u8]) -> bool {
    html::is_finished_page(Head::new(bytes, OPENING_REACH).text())
}

fn header(content_type: &str) -> Option<Declaration> {
    let value = content_type.as_bytes();
    let label = label::printable(&value[html::charset_parameter(value, 0..value.len())?]);
    let (encoding, named) = label::resolve(Kind::Header, &label, None);
    let nowhere = Span::default();
    Some(Declaration {
        kind: Kind::Header,
        span: nowhere,
        label_span: nowhere,
        label,
        encoding,
        named,
        late: false,
    })
}

fn bom(bytes: &[u8]) -> Option<Declaration> {
    let encoding = Encoding::for_bom(bytes)?;
    let span = Span::first(encoding.bom()?.len());
    Some(Declaration {
        kind: Kind::Bom,
        span,
        label_span: span,
        label: encoding.name().to_owned(),
        encoding: Some(encoding),
        named: Some(encoding),
        late: false,
    })
}

fn declare(claim: &Claim, head: &Head) -> Declaration {
    let label = label::printable(&head.text()[claim.label.clone()]);
    let (encoding, named) = label::resolve(claim.kind, &label, head.wide_encoding());
    let span = head.in_file(&claim.span);
    Declaration {
        kind: claim.kind,
        span,
        label_span: head.in_file(&claim.label),
        label,
        encoding,
        named,
        late: claim.kind == Kind::Meta && span.end.0 > PRESCAN_LEN,
    }
}
