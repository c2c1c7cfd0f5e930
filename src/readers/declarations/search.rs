//! Finding the declarations that a file's reader would find.

use data_url::mime::Mime;
use itertools::Itertools;

use super::{
    comment,
    declaration::Declaration,
    directive,
    head::{Head, lines, starts_with_any_case},
    html,
    kind::{Claim, Kind},
    label, message, prolog,
};
use crate::{
    codec::Encoding,
    span::{Offset, Span},
};

/// A browser looks for a `<meta>` in this many bytes before it starts to parse.
pub const PRESCAN_LEN: usize = 1024;

/// How far declarations with no fixed place are sought, in characters, unless all are needed.
const PAGE_REACH: usize = 512 << 10;

/// How far those at the top of a file are sought.
const OPENING_REACH: usize = 8 << 10;

/// The header's declaration, then the file's in the order of their offsets.
///
/// `kinds` are those that the file's reader obeys. With `None`, the file's looks decide. Only its first 512 KiB and
/// its last few thousand bytes are read.
pub fn read(bytes: &[u8], kinds: Option<&'static [Kind]>, content_type: Option<&str>) -> Vec<Declaration> {
    let mime = content_type.and_then(|value| value.parse::<Mime>().ok());
    let opening = Head::new(bytes, OPENING_REACH);
    let kinds = mime
        .as_ref()
        .and_then(kinds_served_as)
        .or(kinds)
        .unwrap_or_else(|| kinds_by_looks(opening.text(), bytes));
    let outside = mime.as_ref().and_then(header).into_iter().chain(bom(bytes));
    outside.chain(in_text(bytes, &opening, kinds, PAGE_REACH)).collect()
}

/// All that a conversion must know of a file's declarations.
pub struct Declared {
    /// Every one in the file's text, in order.
    pub all: Vec<Declaration>,
    /// A place where new labels would not be enough, and why.
    pub obstacle: Option<(Offset, &'static str)>,
    /// The `7bit` of a mail's header.
    pub seven_bit_promise: Option<Span>,
}

impl Declared {
    /// Like [`read`], but this may read every byte.
    pub fn in_whole(bytes: &[u8], kinds: Option<&'static [Kind]>, content_type: Option<&str>) -> Self {
        let opening = Head::new(bytes, OPENING_REACH);
        let served = content_type.and_then(|value| kinds_served_as(&value.parse().ok()?));
        let kinds = served.or(kinds).unwrap_or_else(|| kinds_by_looks(opening.text(), bytes));
        let whole = || Head::new(bytes, usize::MAX);
        let fonts = "the CJK fonts are chosen by this encoding, so new ones must be chosen by hand";
        let obstacle = match kinds.first() {
            Some(Kind::Mail) => message::mail_obstacle(whole().text()),
            Some(Kind::Vcard) => message::vcard_obstacle(whole().text()),
            Some(Kind::Latex) => directive::latex_font_encoding(whole().text()).map(|at| (at, fonts)),
            _ => None,
        };
        let promise =
            kinds.contains(&Kind::Mail).then(|| message::seven_bit_promise(whole().text())).flatten();
        Self {
            all: in_text(bytes, &opening, kinds, usize::MAX),
            obstacle: obstacle.map(|(at, why)| (opening.in_file(&(at..at)).start, why)),
            seven_bit_promise: promise.map(|word| opening.in_file(&word)),
        }
    }
}

/// Whether the file is a whole HTML document as a browser gets it: not a fragment, and not a template
/// whose head is filled in later.
pub fn is_html_document(bytes: &[u8]) -> bool {
    html::is_finished_page(Head::new(bytes, OPENING_REACH).text())
}

fn kinds_served_as(mime: &Mime) -> Option<&'static [Kind]> {
    Some(match (&*mime.type_, &*mime.subtype) {
        ("text", "html") => &[Kind::Meta, Kind::Xml],
        ("text", "css") => &[Kind::Css],
        (_, subtype) if subtype == "xml" || subtype.ends_with("+xml") => &[Kind::Xml, Kind::Meta],
        _ => return None,
    })
}

fn kinds_by_looks(text: &[u8], bytes: &[u8]) -> &'static [Kind] {
    let is_comment = |line: &[u8]| line.is_empty() || line.starts_with(b"%") || line.starts_with(b"//");
    let first =
        lines(text).map(|line| text[line].trim_ascii()).find(|line| !is_comment(line)).unwrap_or_default();
    match first {
        [b'<', b'%', b'@' | b'-', ..] => &[Kind::Jsp, Kind::Meta],
        _ if starts_with_any_case(first, b"BEGIN:V") => &[Kind::Vcard],
        _ if first.starts_with(b"\\documentclass") => &[Kind::Latex, Kind::TexEditor],
        _ if first.starts_with(b"#pragma") || first.starts_with(b"#include") => &[Kind::Rc],
        _ if message::looks_like_mail(text) => &[Kind::Mail],
        _ if html::opens_like_markup(text) || html::ends_like_a_page(bytes) => {
            &[Kind::Meta, Kind::Xml, Kind::Coding]
        }
        _ => &[Kind::Css, Kind::Gettext, Kind::Coding],
    }
}

fn in_text(bytes: &[u8], opening: &Head, kinds: &[Kind], reach: usize) -> Vec<Declaration> {
    let (top, mut claims, mut has_own_metas) = (opening.text(), Vec::new(), true);
    // Only these repeat all through a file.
    let reach = if matches!(kinds, [Kind::Rc | Kind::Vcard | Kind::Sql, ..]) { reach } else { PAGE_REACH };
    let page = std::cell::LazyCell::new(|| Head::new(bytes, reach));
    for &kind in kinds.iter().chain(&[Kind::Emacs, Kind::Vim]) {
        match kind {
            Kind::Bom | Kind::Header => {}
            Kind::Jsp => {
                let (directives, is_sent_so) = directive::jsp(page.text());
                claims.extend(directives);
                has_own_metas = is_sent_so;
            }
            Kind::Meta if !has_own_metas => {}
            // An XML parser never looks at a <meta>.
            Kind::Meta => claims.extend(
                html::metas(page.text())
                    .into_iter()
                    .map(|meta| Claim { idle: kinds[0] == Kind::Xml, ..meta }),
            ),
            Kind::Xml => claims.extend(prolog::xml(top)),
            Kind::Css => claims.extend(prolog::css(top)),
            Kind::Gettext if kinds[0] == kind => claims.extend(prolog::gettext(page.text())),
            Kind::Gettext => claims.extend(prolog::gettext(top)),
            Kind::Python | Kind::Ruby | Kind::Coding | Kind::Emacs => {
                claims.extend(comment::in_first_lines(top, kind));
            }
            Kind::Rc => claims.extend(
                directive::code_pages(page.text())
                    .into_iter()
                    .map(|pragma| Claim { idle: pragma.idle || opening.wide_encoding().is_some(), ..pragma }),
            ),
            // Only a narrow dump has its statements followed elsewhere.
            Kind::Sql | Kind::Postgres if opening.wide_encoding().is_some() => {
                claims.extend(directive::connection_encodings(page.text(), kind));
            }
            Kind::Sql | Kind::Postgres => claims.extend(directive::connection_encodings(top, kind)),
            Kind::Pod => claims.extend(directive::pod_encoding(page.text())),
            Kind::Latex => claims.extend(directive::input_encodings(page.text())),
            Kind::Mail => claims.extend(message::mail(page.text())),
            Kind::Vcard => claims.extend(message::vcard(page.text())),
            Kind::VimScript => claims.extend(directive::script_encoding(page.text())),
            Kind::TexEditor => claims.extend(comment::for_tex_editor(top)),
            Kind::Vim => claims.extend(comment::modelines(top, false)),
        }
    }
    let mut found: Vec<_> = claims
        .iter()
        .map(|claim| declare(claim, if claim.label.end <= top.len() { opening } else { &page }))
        .collect();
    let tail = Head::tail(bytes, comment::TAIL_REACH, opening);
    let at_end =
        comment::modelines(tail.text(), true).into_iter().chain(comment::in_local_variables(tail.text()));
    found.extend(at_end.map(|claim| declare(&claim, &tail)));
    // One label may serve two readers, as in `# vim: set fileencoding=gbk :` for Python. The first counts.
    found.sort_by_key(|declaration| declaration.label_span.start);
    found.into_iter().dedup_by(|first, next| first.label_span.start == next.label_span.start).collect()
}

fn header(mime: &Mime) -> Option<Declaration> {
    let label = label::printable(mime.get_parameter("charset")?.trim_ascii().as_bytes());
    let (encoding, named) = label::resolve(Kind::Header, &label, None);
    let span = Span::default();
    Some(Declaration {
        kind: Kind::Header,
        span,
        label_span: span,
        label,
        encoding,
        named,
        late: false,
        idle: false,
    })
}

fn bom(bytes: &[u8]) -> Option<Declaration> {
    let encoding = Encoding::for_bom(bytes)?;
    let (span, label, named) = (Span::first(encoding.bom()?.len()), encoding.to_string(), Some(encoding));
    Some(Declaration {
        kind: Kind::Bom,
        span,
        label_span: span,
        label,
        encoding: named,
        named,
        late: false,
        idle: false,
    })
}

fn declare(claim: &Claim, head: &Head) -> Declaration {
    let (span, label_span) = (head.in_file(&claim.span), head.in_file(&claim.label));
    let label = label::printable(&head.text()[claim.label.clone()]);
    let (encoding, named) = label::resolve(claim.kind, &label, head.wide_encoding());
    let late = claim.kind == Kind::Meta && span.end.0 > PRESCAN_LEN;
    Declaration { kind: claim.kind, span, label_span, label, encoding, named, late, idle: claim.idle }
}
