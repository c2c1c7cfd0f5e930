//! The parameters of mail and HTTP headers (RFC 2231): `filename*=utf-8''%E4%B8%AD`, continued by `*0*` and `*1*`.

use std::ops::Range;

use itertools::Itertools;

use super::{
    encoded_words::charset_named,
    escape::{Peeled, Value, digits, scan},
    resolve::resolve,
};
use crate::detect::Hints;

const LAYER: &str = "an RFC 2231 parameter";

struct Section<'a> {
    span: Range<usize>,
    name: &'a str,
    number: usize,
    /// Whether its value is percent-encoded.
    is_extended: bool,
    value: &'a str,
}

/// Takes the first parameter. The next round takes any other.
pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    let mut sections = text.match_indices('=').filter_map(|(at, _)| section(text, at));
    let Some(first) = sections.next() else {
        return decode(text.trim(), hints).filter(|_| text.contains('%'));
    };
    let (name, mut span) = (first.name, first.span.clone());
    let continues = |next: &Section| {
        let follows =
            text.get(span.end..next.span.start).is_some_and(|gap| gap.trim() == ";") && next.name == name;
        span.end = if follows { next.span.end } else { span.end };
        follows
    };
    let mut sections = [first].into_iter().chain(sections.take_while(continues)).collect_vec();
    sections.sort_by_key(|section| section.number);
    let has_charset = sections[0].is_extended;
    (sections[0].number == 0 && (has_charset || sections.len() > 1)).then_some(())?;
    let escaped = |section: &Section| {
        if section.is_extended { section.value.into() } else { section.value.replace('%', "%25") }
    };
    let value = format!("{}{}", if has_charset { "" } else { "''" }, sections.iter().map(escaped).join(""));
    let peeled = decode(&value, hints)?;
    Some(Peeled {
        text: format!("{}{name}={}{}", &text[..span.start], peeled.text, &text[span.end..]),
        ..peeled
    })
}

/// `value` is `charset'language'text`. A charset that does not fit the bytes is passed over.
fn decode(value: &str, hints: &Hints) -> Option<Peeled> {
    let (label, language, text) = value.splitn(3, '\'').collect_tuple()?;
    let charset = if label.is_empty() { None } else { Some(charset_named(label)?) };
    (language.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-') && value != "''")
        .then_some(())?;
    let (escapes, _) = scan(text, b'%', |at| Some((3, Value::Byte(digits(text, at + 1, 2, 16)? as u8))));
    let named =
        resolve(LAYER, text, &escapes, &Hints { encoding: hints.encoding.or(charset), ..hints.clone() });
    let peeled = if named.has_leftovers { resolve(LAYER, text, &escapes, hints) } else { named };
    Some(Peeled { is_of_url: true, ..peeled })
}

/// The `name*=value`, `name*1=value` or `name*1*=value` whose equals sign is at `at`.
fn section(text: &str, at: usize) -> Option<Section<'_>> {
    let start = text[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "*-_".contains(c)).len();
    let (name, marks) = text[start..at].split_once('*').filter(|(name, _)| !name.is_empty())?;
    let number = if marks.is_empty() { 0 } else { marks.trim_end_matches('*').parse().ok()? };
    let rest = &text[at + 1..];
    let (value, quotes) = match rest.strip_prefix('"') {
        Some(quoted) => (quoted.split_once('"')?.0, 2),
        None => (rest.split([';', ' ', '\t', '\r', '\n']).next()?, 0),
    };
    let is_extended = text[..at].ends_with('*');
    Some(Section { span: start..at + 1 + value.len() + quotes, name, number, is_extended, value })
}
