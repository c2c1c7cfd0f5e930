//! A file against the encoding that `--expect` or the team's rules ask for.

use super::{Certainty, Code, Finding, Substitute};
use crate::{
    analysis::Analysis,
    codec::Encoding,
    readers::{BomNeed, declarations},
    settings::Required,
    span::Span,
};

pub fn unexpected(file: &Analysis) -> Option<Finding> {
    if let Some(expected) = file.settings.expect {
        return other_encoding(file, expected.for_reading(file.bytes()), "expected");
    }
    let Required { encoding, bom, source } = file.settings.required?;
    // Editors that are told latin1 write windows-1252.
    let is_editors = source == Required::EDITORCONFIG && file.encoding == Encoding::WINDOWS_1252;
    let required = encoding.filter(|&encoding| !(is_editors && encoding == Encoding::ISO_8859_1))?;
    other_encoding(file, required, &format!("{source} requires"))
        .or_else(|| other_bom(file, required, bom?, source))
}

fn other_encoding(file: &Analysis, wanted: Encoding, why: &str) -> Option<Finding> {
    let span = file.first_misread_by(wanted)?;
    let problem =
        format!("The file is {}, not {wanted} as {why}: {wanted} misreads it from here.", file.encoding);
    Some(Finding::plain(
        Code::UnexpectedEncoding,
        span,
        problem,
        format!("Run `mojiscope convert -t {wanted}`."),
    ))
}

/// No rule can ask for a BOM that breaks the reader, or ban one that it needs.
fn other_bom(file: &Analysis, encoding: Encoding, wants_bom: bool, source: &str) -> Option<Finding> {
    let (bytes, reader) = (file.bytes(), file.reader);
    let span = Span::first(encoding.bom_len(bytes));
    if wants_bom != span.is_empty() || bytes.is_empty() || reader.verbatim.is_some() {
        return None;
    }
    let (is_utf8, need) = (encoding == Encoding::UTF_8, reader.bom_need(&file.opening));
    let is_ascii = || span.end.rest(bytes).is_ascii();
    let finding = |problem: &str, remedy| {
        Finding::plain(Code::UnexpectedEncoding, span, format!("The file has {problem} {source}."), remedy)
    };
    if wants_bom {
        let missing = finding("no BOM, which is required by", "Add one.");
        return match need {
            _ if is_utf8 && reader.bom(&file.opening).0 != Code::Bom => None,
            // The finding about the reader's own need adds it.
            BomNeed::Always if is_utf8 && !is_ascii() => Some(missing),
            _ if encoding.first_fault(bytes).is_some() => Some(missing),
            _ => Some(missing.replaced_by(encoding.bom()?, Certainty::Guess)),
        };
    }
    let is_only_declaration =
        || file.detection.declarations.len() == 1 && declarations::is_html_document(bytes);
    let is_needed =
        need == BomNeed::Always || (need == BomNeed::IfPresent && !is_ascii()) || is_only_declaration();
    (!is_utf8 || !is_needed)
        .then(|| finding("a BOM, which is banned by", "Remove it.").replaced_by([], Certainty::Guess))
}

/// Takes away a fix that would put the file at odds with the rules. git would then garble it on commit.
pub fn within_rules(file: &Analysis, finding: Finding) -> Finding {
    let (Some(Required { encoding: Some(required), bom, source }), Some(fix)) =
        (file.settings.required, &finding.fix)
    else {
        return finding;
    };
    let recodes = matches!(fix.edit.substitute, Substitute::Utf8From(_)) && required != Encoding::UTF_8;
    if recodes || (finding.code == Code::Bom && bom == Some(true)) {
        return finding.without_fix(format!("It is as {source} requires, so change that first."));
    }
    finding
}
