//! What a converted file needs so that its reader still reads it right: new labels, and sometimes a BOM.

use std::cell::LazyCell;

use crate::{
    analysis::Analysis,
    codec::{Encoding, Unit},
    readers::declarations::{self, Declaration, Kind},
    readers::{BomNeed, Reader},
    span::{Offset, Span},
};

/// A change to a declaration, in the offsets of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relabel {
    pub kind: Kind,
    /// Empty where a declaration is added.
    pub span: Span,
    pub old: Option<String>,
    pub new: String,
    /// What takes the span's place.
    pub(super) text: String,
    /// False if this kind of reader cannot read the target under any label.
    pub is_readable: bool,
}

/// The file's own declarations, without those that are only an accident of another reading.
pub fn declared(file: &Analysis) -> Vec<Declaration> {
    let is_own = |d: &&Declaration| {
        d.kind > Kind::Header && file.encoding.decode_lossy(d.label_span.of(file.bytes())) == d.label
    };
    file.detection.declarations.iter().filter(is_own).cloned().collect()
}

/// The changes that make `declared` name `to`, in the order of their offsets.
pub fn relabels(
    bytes: &[u8],
    reader: &Reader,
    declared: &[Declaration],
    from: Encoding,
    to: Encoding,
) -> Vec<Relabel> {
    let extension = LazyCell::new(|| extension_needed(bytes, from, to));
    let exact_label = |kind| match (kind, to) {
        (Kind::Xml | Kind::Gettext, _) | (Kind::Coding, Encoding::BIG5) => extension.map(str::to_owned),
        _ => None,
    };
    let mut changes = Vec::new();
    for declaration in declared {
        let (kind, span, old) = (declaration.kind, declaration.label_span, &declaration.label);
        let exact = exact_label(kind);
        let is_right = exact.is_none() && declaration.named == Some(to) && declaration.encoding.is_some();
        let label = exact.or_else(|| declaration.label_for(to));
        let new = label.clone().unwrap_or_else(|| to.to_string());
        if !is_right && new != *old {
            let is_readable = label.is_some();
            changes.push(Relabel { kind, span, old: Some(old.clone()), text: new.clone(), new, is_readable });
        }
    }
    // XML and Python are UTF-8 unless they say otherwise.
    let is_ascii = || from.is_ascii_compatible() && to.is_ascii_compatible() && bytes.is_ascii();
    if to.bom().is_none_or(|_| to == Encoding::GB18030)
        && declared.iter().all(|d| !matches!(d.kind, Kind::Xml | Kind::Coding))
    {
        let label_for = |kind: Kind| exact_label(kind).or_else(|| kind.label_for(to));
        changes.extend(addition(&Opening::of(bytes, from), reader, label_for).filter(|_| !is_ascii()));
    }
    changes.sort_by_key(|change| change.span);
    changes
}

/// Whether the converted file's reader could tell its encoding only by a BOM.
pub fn needs_bom(file: &Analysis, reader: &Reader, declared: &[Declaration], to: Encoding) -> bool {
    let (bytes, from, opening) = (file.bytes(), file.encoding, &file.opening);
    let is_powershell = reader.bom_need(opening) == BomNeed::Always;
    let is_undeclared_page =
        || declared.iter().all(|d| d.kind != Kind::Meta) && declarations::is_html_document(bytes);
    match to {
        Encoding::UTF_8 if from.bom_len(bytes) > 0 => {
            let is_ascii = || from.units(bytes).skip(1).all(|unit| unit.char().is_some_and(|c| c.is_ascii()));
            is_powershell
                || is_undeclared_page()
                || (reader.bom_need(opening) == BomNeed::IfPresent && !is_ascii())
        }
        Encoding::UTF_8 => is_powershell && !(from.is_ascii_compatible() && bytes.is_ascii()),
        _ if to.code_unit_len() > 1 => {
            let is_markup = declared.iter().any(|d| matches!(d.kind, Kind::Meta | Kind::Xml | Kind::Css));
            is_powershell || is_markup || opening.starts_with("<?xml") || is_undeclared_page()
        }
        _ => false,
    }
}

/// The vendor's extension of `to` that the text needs. Browsers include it under the plain name; XML parsers
/// and gettext do not.
fn extension_needed(bytes: &[u8], from: Encoding, to: Encoding) -> Option<&'static str> {
    if !to.has_vendor_zones() {
        return None;
    }
    let mut is_seen = vec![false; char::MAX as usize + 1];
    let distinct = from
        .units(bytes)
        .flat_map(Unit::chars)
        .filter(|&c| !std::mem::replace(&mut is_seen[c as usize], true));
    let needs = distinct.filter_map(|c| Some(to.zone(&to.encode_char(c)?)?.extension?.needs));
    // HKSCS holds the other extensions of Big5, and a label must be one that we can read back.
    needs.filter(|name| name.parse() == Ok(to)).max_by_key(|name| name.contains("HKSCS"))
}

fn addition(
    opening: &Opening,
    reader: &Reader,
    label_for: impl Fn(Kind) -> Option<String>,
) -> Option<Relabel> {
    let text = &opening.text;

    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let shebang =
        text.split_inclusive('\n').next().filter(|line| line.starts_with("#!") && line.ends_with('\n'));
    let is_python = reader.declares_by == Some(Kind::Coding);
    let kind = if is_python { Kind::Coding } else { Kind::Xml };
    if !is_python && !text.starts_with('<') {
        return None;
    }
    let new = label_for(kind)?;
    let (at, text) = if is_python {
        (shebang.map_or(0, str::len), format!("# -*- coding: {new} -*-{line_end}"))
    } else if text.starts_with("<?xml ") {
        // It must come straight after the version, whose closing quote is the declaration's second.
        let (quote, _) = text[..text.find("?>")?].match_indices(['"', '\'']).nth(1)?;
        (quote + 1, format!(" encoding=\"{new}\""))
    } else if reader.declares_by == Some(Kind::Xml) {
        (0, format!("<?xml version=\"1.0\" encoding=\"{new}\"?>{line_end}"))
    } else {
        return None;
    };
    Some(Relabel {
        kind,
        span: Span::at(*opening.offsets.get(at)?, 0),
        old: None,
        new,
        text,
        is_readable: true,
    })
}

/// The first characters after the BOM, with a `?` for each that is not ASCII, and where each starts.
struct Opening {
    text: String,
    offsets: Vec<Offset>,
}

impl Opening {
    fn of(bytes: &[u8], from: Encoding) -> Self {
        const UNITS: usize = 512;
        let units = from.units(bytes).skip(usize::from(from.bom_len(bytes) > 0)).take(UNITS);
        let (text, offsets) =
            units.map(|unit| (unit.char().filter(char::is_ascii).unwrap_or('?'), unit.span.start)).unzip();
        Self { text, offsets }
    }
}
