//! What a converted file needs so that its reader gets the same text: new labels, and sometimes a BOM.

use std::{cell::LazyCell, collections::HashMap};

use itertools::Itertools;
use memchr::memmem;

use super::{addition, guards::Objection};
use crate::{
    analysis::Analysis,
    codec::{Dialect, Encoding},
    readers::{
        BomNeed, Reader,
        declarations::{self, Declaration, Declared, Kind, Label},
    },
    span::Span,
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
}

pub struct Relabelling {
    /// In the order of their offsets.
    pub changes: Vec<Relabel>,
    /// How the reader took the input under its label, and how it will take the result.
    pub before: Option<Dialect>,
    pub after: Dialect,
}

impl Relabelling {
    pub fn none(to: Encoding) -> Self {
        Self { changes: Vec::new(), before: None, after: to.into() }
    }

    pub fn plan(file: &Analysis, reader: &Reader, to: Encoding) -> Result<Self, Objection> {
        let mut declared =
            Declared::in_whole(file.bytes(), reader.declarations(), file.hints.content_type.as_deref());
        // A narrow dump's labels are found with its statements, but for the client's own commands.
        let is_left = |declaration: &Declaration| {
            let is_command = declaration.span.of(file.bytes()).starts_with(b"\\");
            declaration.kind.is_for_database() && file.dump().is_some() && !is_command
        };
        declared.all.retain(|declaration| is_own(file, declaration) && !is_left(declaration));
        let stays_ascii =
            LazyCell::new(|| to == Encoding::US_ASCII || (to.ascii_len(b"a") == 1 && is_ascii(file)));
        if let Some(objection) = objection(file, reader, &declared, to).filter(|_| !*stays_ascii) {
            return Err(objection);
        }
        let for_programs = declared.all.iter().filter(|declaration| !declaration.kind.is_for_editor());
        let main = for_programs.min_by_key(|declaration| (declaration.idle, declaration.kind));
        let before = main.and_then(|main| main.dialect(file.encoding));
        let chars = LazyCell::new(|| distinct_chars(file, before.as_ref()));
        let has_meta = declared.all.iter().any(|declaration| declaration.kind == Kind::Meta);
        let best = |kind, old: &str, kept: Option<Label>| {
            let options: Vec<_> =
                kept.into_iter().chain(declarations::labels_for(kind, old, to, has_meta)).collect();
            let is_choice = !options.iter().map(|label| &label.dialect).all_equal();
            let misses =
                |label: &Label| chars.iter().filter(|&&c| label.dialect.stand_in(c).is_none()).count();
            options.into_iter().min_by_key(|label| if is_choice { misses(label) } else { 0 })
        };
        let unreadable = |kind: Kind| format!("no {kind} would let the file's reader read {to}");

        let (mut plan, mut chosen) = (Self::none(to), HashMap::new());
        for declaration in &declared.all {
            let Declaration { kind, label_span: span, label: ref old, .. } = *declaration;
            let kept = kept_label(declaration, to);
            // Bytes that stay need no label better than one that reads them all.
            let reads_all = |dialect: &Dialect| {
                dialect.is_ours()
                    || !chars.iter().any(|&c| to.encode_char(c).is_some_and(|code| dialect.lacks(&code, c)))
            };
            if file.encoding == to && kept.as_ref().is_some_and(|label| reads_all(&label.dialect)) {
                continue;
            }
            let new = match chosen.entry((kind, old)).or_insert_with(|| best(kind, old, kept)) {
                Some(label) if main == Some(declaration) => {
                    (plan.before, plan.after) = (before.clone(), label.dialect.clone());
                    label.text.clone()
                }
                Some(label) => label.text.clone(),
                None if main == Some(declaration) => return Err((span, unreadable(kind))),
                None => to.to_string(),
            };
            if !new.eq_ignore_ascii_case(old) {
                plan.changes.push(Relabel { kind, span, old: Some(old.clone()), text: new.clone(), new });
            }
        }
        let missing = addition::wanted(file, reader, to)
            .filter(|wanted| declared.all.iter().all(|one| one.kind != wanted.kind));
        if let Some(wanted) = missing.filter(|_| !*stays_ascii) {
            let label = best(wanted.kind, "", None)
                .ok_or_else(|| (Span::at(wanted.at, 0), unreadable(wanted.kind)))?;
            let (span, text) = (Span::at(wanted.at, 0), wanted.template.replace("{}", &label.text));
            plan.changes.push(Relabel { kind: wanted.kind, span, old: None, new: label.text, text });
            plan.after = if main.is_none() { label.dialect } else { plan.after };
        }
        if let Some(span) = declared.seven_bit_promise.filter(|_| !to.has_shifts() && !*stays_ascii) {
            let new = "8bit".to_owned();
            plan.changes.push(Relabel {
                kind: Kind::Mail,
                span,
                old: Some("7bit".into()),
                text: new.clone(),
                new,
            });
        }
        plan.changes.sort_by_key(|change| change.span);
        Ok(plan)
    }
}

/// The declaration's label, if its reader takes it for `to` already.
fn kept_label(declaration: &Declaration, to: Encoding) -> Option<Label> {
    let is_named = declaration.named == Some(to) && declaration.encoding.is_some();
    let is_unmeasured =
        declaration.kind.is_for_browser() || declaration.kind.is_for_editor() || to.bom().is_some();
    let is_readable = !declarations::labels_for(declaration.kind, "", to, false).is_empty();
    let dialect = declaration.dialect(to).or_else(|| is_unmeasured.then(|| to.into()))?;
    (is_named && is_readable).then(|| Label { text: declaration.label.clone(), dialect })
}

/// Why no label could make text in `to` work for the reader.
fn objection(file: &Analysis, reader: &Reader, declared: &Declared, to: Encoding) -> Option<Objection> {
    let at_start = |reason| Some((Span::default(), reason));
    let widest = |one: &Declaration| std::iter::successors(one.named, |narrow| narrow.wider()).last();
    let mut parts = declared.all.iter().filter(|one| matches!(one.kind, Kind::Rc | Kind::Vcard) && !one.idle);
    if let Some(first) = parts.next().filter(|_| file.hints.encoding.is_none())
        && let Some(other) = parts.find(|one| widest(one) != widest(first))
    {
        let (old, new) = (&first.label, &other.label);
        return Some((
            other.span,
            format!("the file changes from {old} to {new} here; convert each part by itself, with -f"),
        ));
    }
    if let Some((at, reason)) = declared.obstacle.filter(|_| file.encoding != to || !file.is_sound()) {
        return Some((Span::at(at, 0), reason.to_owned()));
    }
    let is_undeclared = declared.all.iter().all(|one| one.kind.is_for_editor());
    let own_kind =
        reader.declares_by.first().copied().filter(|&kind| !kind.is_for_browser() && !kind.is_for_database());
    let is_legacy = to != Encoding::UTF_8 && to.code_unit_len() == 1;
    match (reader.wide(&file.opening), reader.legacy, own_kind) {
        _ if file.encoding == to => None,
        (Some(harm), ..) if to.code_unit_len() > 1 => at_start(format!("in {to}, {harm}")),
        (_, Some(harm), None) if is_legacy && is_undeclared => at_start(format!("it cannot be {to}: {harm}")),
        (.., Some(kind))
            if !to.is_ascii_compatible() && declarations::labels_for(kind, "", to, false).is_empty() =>
        {
            at_start(format!("the file's reader cannot read {to}"))
        }
        (.., Some(Kind::Pod))
            if is_legacy
                && file.encoding == Encoding::UTF_8
                && memmem::find(file.bytes(), b"use utf8;").is_some() =>
        {
            at_start("`use utf8` makes Perl read it as UTF-8".into())
        }
        (.., Some(Kind::Latex))
            if is_legacy
                && is_undeclared
                && file.encoding == Encoding::UTF_8
                && file.opening.contains("\\documentclass") =>
        {
            at_start(
                "LaTeX assumes UTF-8, and the document has no inputenc option that could say otherwise"
                    .into(),
            )
        }
        _ => None,
    }
}

fn is_ascii(file: &Analysis) -> bool {
    let (bytes, encoding) = (file.bytes(), file.encoding);
    let text = &bytes[encoding.bom_len(bytes)..];
    encoding.units(&text[encoding.ascii_len(text)..]).all(|unit| unit.char().is_some_and(|c| c.is_ascii()))
}

/// Each character of the file once, as its reader takes it.
fn distinct_chars(file: &Analysis, dialect: Option<&Dialect>) -> Vec<char> {
    let as_read =
        |c| dialect.and_then(|dialect| dialect.read(&dialect.encoding.encode_char(c)?, c)).unwrap_or(c);
    file.distinct_chars().into_iter().map(as_read).collect()
}

/// Whether the declaration is in the file's text, and no accident of another reading.
fn is_own(file: &Analysis, declaration: &Declaration) -> bool {
    declaration.kind > Kind::Header
        && file.encoding.decode_lossy(declaration.label_span.of(file.bytes())) == declaration.label
}

pub fn declared(file: &Analysis) -> Vec<Declaration> {
    file.detection.declarations.iter().filter(|declaration| is_own(file, declaration)).cloned().collect()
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
            let knows_by_bom = matches!(reader.declares_by, [Kind::Xml | Kind::Rc, ..]);
            is_powershell || is_markup || knows_by_bom || opening.starts_with("<?xml") || is_undeclared_page()
        }
        _ => false,
    }
}
