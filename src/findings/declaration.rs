//! Declared encodings that disagree with the bytes or with each other, or that no reader will find.

use super::{Code, Finding, Quoting};
use crate::{
    analysis::Analysis,
    codec::{Encoding, Unit},
    readers::declarations::{self, Declaration, Kind, PRESCAN_LEN, Ruling},
    span::Span,
    unicode::visible,
};

/// Labels that name a vendor's superset, though we read them with the same table as the plain standard.
const VENDOR_MARKS: [&str; 7] = ["cp", "windows", "ms", "hkscs", "uhc", "5601", "9"];

pub fn all(file: &Analysis) -> Vec<Finding> {
    let declared = &file.detection.declarations;
    let ruling = declarations::obeyed(declared);
    let metas = || declared.iter().filter(|declaration| declaration.kind == Kind::Meta && !declaration.idle);
    let mut found: Vec<_> = declared
        .iter()
        .filter(|declaration| declaration.is_unknown() && !declaration.idle)
        .map(|d| unknown(file, d))
        .collect();
    if let Some(ruling) = ruling {
        found.extend(too_narrow(file, ruling.declaration).or_else(|| contradicted(file, ruling)));
        found.extend(declared.iter().filter_map(|loser| overruled(file, loser, ruling)));
    }
    // With a BOM or a header, a browser never needs the <meta>.
    if ruling.is_none_or(|ruling| ruling.declaration.kind > Kind::Header) {
        found.extend(metas().next().filter(|meta| meta.late).map(late));
    }
    found.extend(metas().nth(1).map(repeated));
    if declared.is_empty()
        && file.settings.wants_any(&[Code::DeclarationMissing])
        && declarations::is_html_document(file.bytes())
    {
        let problem = "The page declares no encoding: unless the server sends one, browsers guess.";
        let remedy = format!("Put <meta charset=\"{}\"> first in <head>.", file.encoding);
        found.push(Finding::plain(Code::DeclarationMissing, Span::default(), problem, remedy));
    }
    found
}

/// `<meta> says "gbk"`. Where contents are withheld, our own name for the encoding stands in.
fn says(declaration: &Declaration) -> impl Fn(Quoting) -> String + use<> {
    let Declaration { kind, label, named, .. } = declaration.clone();
    move |quoting| match named {
        Some(named) if kind == Kind::Bom || quoting == Quoting::Withheld => format!("{kind} says {named}"),
        _ => format!("{kind} says {}", quoting.text(&label)),
    }
}

/// The label by which this kind of reader knows `encoding`, or else our name.
fn spelt(kind: Kind, encoding: Encoding) -> String {
    let labels = declarations::labels_for(kind, "", encoding, false);
    labels.into_iter().next().map_or_else(|| encoding.to_string(), |label| label.text)
}

fn unknown(file: &Analysis, declaration: &Declaration) -> Finding {
    let says = says(declaration);
    let meant = declaration.label.parse::<Encoding>().map_or_else(|error| error.suggestion, Some);
    let consequence = match declaration.kind {
        // Such as ISO-2022-KR, which browsers dropped because it could hide markup.
        kind if kind.is_for_browser()
            && encoding_rs::Encoding::for_label(declaration.label.as_bytes()).is_some() =>
        {
            "browsers refuse that encoding, and show one U+FFFD for the whole page"
        }
        Kind::Header | Kind::Meta | Kind::Css => {
            "browsers do not know that name, so they ignore it and guess"
        }
        _ => "its reader knows no such encoding, and stops",
    };
    let remedy = match meant {
        _ if declaration.label.contains(|c| matches!(c, '‘'..='„')) => {
            "Its quotes are curly, so they count as part of the name; write straight ones.".to_owned()
        }
        Some(meant) => format!("Did you mean {}?", spelt(declaration.kind, meant)),
        None => format!("The file reads as {}; say that.", spelt(declaration.kind, file.encoding)),
    };
    Finding::new(
        Code::DeclarationUnknown,
        declaration.label_span,
        move |q| format!("The {}: {consequence}.", says(q)),
        remedy,
    )
}

/// The declaration that wins, against the bytes.
fn contradicted(file: &Analysis, Ruling { declaration, reason }: Ruling) -> Option<Finding> {
    let (actual, obeyed) = (file.encoding, declaration.encoding?);
    let named = declaration.named.unwrap_or(obeyed);
    // Vim's keymaps are tables of letters, in which no guess can tell one page from another.
    if declaration.kind == Kind::VimScript && actual.is_single_byte() && obeyed.is_single_byte() {
        return None;
    }
    // A browser reads "utf-16" in a <meta> as UTF-8, which saves the page but is not what it says.
    let is_saved = file.first_misread_by(obeyed).is_none();
    if is_saved && named.code_unit_len() == actual.code_unit_len() {
        return None;
    }
    let says = says(declaration);
    let consequence = match obeyed {
        _ if is_saved => "browsers ignore the label, and other readers fail".to_owned(),
        _ if declaration.kind == Kind::Vim => "the next :w in Vim converts the file".to_owned(),
        _ if obeyed.code_unit_len() != actual.code_unit_len() => "a strict reader stops at once".to_owned(),
        _ => format!("the text comes out garbled. The {} is obeyed because {reason}", declaration.kind),
    };
    let remedy = match declaration.kind {
        Kind::Bom => "Remove the BOM, or convert the text to match it.".to_owned(),
        Kind::Header => format!("Have the server send charset={actual}, or convert the file to {named}."),
        _ => format!("Declare {}, or convert the file to {named}.", spelt(declaration.kind, actual)),
    };
    let problem = move |quoting| format!("The {}, but the bytes are {actual}: {consequence}.", says(quoting));
    Some(Finding::new(Code::DeclarationMismatch, declaration.label_span, problem, remedy))
}

/// A declaration that loses to one of another kind, and says something else.
fn overruled(
    file: &Analysis,
    loser: &Declaration,
    Ruling { declaration: winner, reason }: Ruling,
) -> Option<Finding> {
    let widest = |encoding: Encoding| std::iter::successors(Some(encoding), |narrow| narrow.wider()).last();
    let (lost, won) = (loser.encoding?, winner.encoding?);
    let is_byte_order_only = lost.code_unit_len() > 1 && lost.code_unit_len() == won.code_unit_len();
    // If the winner is the wrong one, it has the finding.
    if loser.kind == winner.kind
        || widest(lost) == widest(won)
        || is_byte_order_only
        || file.first_misread_by(won).is_some()
    {
        return None;
    }
    let (loser_says, winner_says, kind) = (says(loser), says(winner), loser.kind);
    let problem = move |quoting| {
        let claims = format!("The {} and the {}", loser_says(quoting), winner_says(quoting));
        format!("{claims}: {reason}, but a reader that sees only the {kind} misreads the file.")
    };
    Some(Finding::new(Code::DeclarationMismatch, loser.label_span, problem, format!("Make both say {won}.")))
}

/// The first character that the declared standard lacks and its wider relative has, with a label that holds it.
fn first_outside(file: &Analysis, declaration: &Declaration) -> Option<(char, Option<String>)> {
    let (bytes, named) = (file.bytes(), declaration.named?);
    let holding = |encoding: Encoding, c: char| {
        let mut labels = declarations::labels_for(declaration.kind, "", encoding, false).into_iter();
        (c, labels.find(|label| label.dialect.stand_in(c) == Some(c)).map(|label| label.text))
    };
    let relatives = || std::iter::successors(named.wider(), |narrow| narrow.wider());
    let needed =
        relatives().find(|&wide| wide.first_fault(bytes).is_none() && file.first_misread_by(wide).is_none());
    if let Some(needed) = needed {
        let mut pairs = needed.units(bytes).zip(named.units(bytes));
        return Some(holding(needed, pairs.find(|(wide, narrow)| wide != narrow)?.0.char()?));
    }
    if let Some(dialect) = declaration.dialect(file.encoding) {
        let can_lack = !dialect.is_ours() && !file.encoding.is_single_byte();
        let mut chars =
            file.encoding.units(bytes).filter_map(|unit| Some((unit.char()?, unit.span.of(bytes))));
        let (c, _) = can_lack.then(|| chars.find(|&(c, code)| !c.is_ascii() && dialect.lacks(code, c)))??;
        return Some(holding(file.encoding, c));
    }
    let label = declaration.label.to_ascii_lowercase();
    if named != file.encoding
        || named.wider().is_some()
        || VENDOR_MARKS.iter().any(|mark| label.contains(mark))
    {
        return None;
    }
    let outside =
        |unit: Unit| Some((unit.char()?, Some(named.zone(unit.span.of(bytes))?.extension?.needs.to_owned())));
    named.has_vendor_zones().then(|| named.units(bytes).find_map(outside))?
}

fn too_narrow(file: &Analysis, declaration: &Declaration) -> Option<Finding> {
    // An editor keeps what it cannot read, and a database's tables were not measured.
    (!declaration.kind.is_for_editor() && !declaration.kind.is_for_database()).then_some(())?;
    let (c, label) = first_outside(file, declaration)?;
    let needs = label.clone().unwrap_or_else(|| "Unicode".into());
    let says = says(declaration);
    let consequence = match declaration.kind {
        Kind::Header | Kind::Meta | Kind::Css => {
            "browsers cope, but strict decoders stop at it or misread it"
        }
        _ => "strict decoders stop at it or misread it",
    };
    let problem = move |quoting: Quoting| {
        let what =
            quoting.choose(format!("{} (U+{:04X})", visible(&c.to_string()), u32::from(c)), "a character");
        format!("The {}, but {what} needs {needs}: {consequence}.", says(quoting))
    };
    // Browsers have no label for most vendor supersets.
    let is_known = |label: &String| {
        !declaration.kind.is_for_browser() || Encoding::for_web_label(label.as_bytes()).is_some()
    };
    let remedy = match label.filter(is_known) {
        Some(label) => format!("Declare {label}, or convert the file to UTF-8."),
        None => "Convert the file to UTF-8.".into(),
    };
    Some(Finding::new(Code::DeclarationTooNarrow, declaration.label_span, problem, remedy))
}

fn late(meta: &Declaration) -> Finding {
    let problem = format!(
        "The <meta> charset ends at byte {}, past the first {PRESCAN_LEN}: browsers guess until then, and may keep the guess.",
        meta.span.end.0
    );
    Finding::plain(Code::DeclarationLate, meta.span, problem, "Move it to the start of <head>.")
}

fn repeated(second: &Declaration) -> Finding {
    let says = says(second);
    let problem = move |quoting| {
        format!("A second {}: the first one wins, so changing this one does nothing.", says(quoting))
    };
    Finding::new(Code::DeclarationRepeated, second.span, problem, "Keep only the right one.")
}
