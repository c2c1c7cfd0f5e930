//! One claim about a file's encoding.

use super::{kind::Kind, label};
use crate::{
    codec::{Dialect, Encoding},
    span::Span,
};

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
    /// A `<meta>` that is not wholly inside the bytes that a browser scans first.
    pub late: bool,
    /// Nothing in the file is read by it, as with a `<meta>` in XHTML.
    pub idle: bool,
}

impl Declaration {
    /// Whether its reader rejects the label. A real encoding that we lack, such as EUC-TW, is not unknown.
    pub fn is_unknown(&self) -> bool {
        self.encoding.is_none() && !label::is_real_elsewhere(self.kind, &self.label)
    }

    /// How its reader takes text in `encoding` under this label, where that was measured.
    pub fn dialect(&self, encoding: Encoding) -> Option<Dialect> {
        label::dialect(self.kind, &self.label, encoding)
    }
}
