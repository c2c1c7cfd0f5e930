//! The declaration that a file must gain, where its reader would otherwise assume another encoding.

use crate::{
    analysis::Analysis,
    codec::Encoding,
    readers::{Reader, declarations::Kind},
    span::Offset,
};

pub struct Addition {
    pub kind: Kind,
    pub at: Offset,
    /// With `{}` for the label.
    pub template: String,
}

/// What to add to a file that has text outside ASCII, and no declaration of that kind.
pub fn wanted(file: &Analysis, reader: &Reader, to: Encoding) -> Option<Addition> {
    const UNITS: usize = 1024;
    let (bytes, from) = (file.bytes(), file.encoding);
    let has_bom = from.bom_len(bytes) > 0;
    // One `?` for each character outside ASCII, so that a place in the text is a place in the list.
    let units = from.units(bytes).skip(has_bom.into()).take(UNITS);
    let (text, offsets): (String, Vec<_>) =
        units.map(|unit| (unit.char().filter(char::is_ascii).unwrap_or('?'), unit.span.start)).unzip();
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let xml = text
        .split_once("?>")
        .map(|(start, _)| start)
        .filter(|start| start.split_ascii_whitespace().next() == Some("<?xml"));
    let kind = xml.map(|_| Kind::Xml).or(reader.declares_by.first().copied())?;
    let (at, template) = match kind {
        _ if to.code_unit_len() > 1 => return None,
        // These two assume a code page, and the rest UTF-8.
        Kind::Rc | Kind::Jsp if from == to && !has_bom => return None,
        Kind::Rc if is_resource_script(file) => (0, format!("#pragma code_page({{}}){line_end}")),
        Kind::Jsp => (0, "<%@ page pageEncoding=\"{}\" %>".into()),
        _ if to == Encoding::UTF_8 => return None,
        Kind::Ruby if text.lines().take(2).any(asks_for_bytes) => return None,
        Kind::Python | Kind::Ruby => {
            let after_shebang = text.find('\n').filter(|_| text.starts_with("#!")).map_or(0, |end| end + 1);
            (after_shebang, format!("# -*- coding: {{}} -*-{line_end}"))
        }
        Kind::Xml if let Some(opening) = xml => {
            // It must come straight after the version, whose closing quote is the declaration's second.
            let (quote, _) =
                opening.match_indices(['"', '\'']).nth(1).filter(|_| !opening.contains("encoding"))?;
            (quote + 1, " encoding=\"{}\"".into())
        }
        Kind::Xml if text.trim_start().starts_with('<') => {
            (0, format!("<?xml version=\"1.0\" encoding=\"{{}}\"?>{line_end}"))
        }
        _ => return None,
    };
    Some(Addition { kind, at: *offsets.get(at)?, template })
}

/// `# encoding: binary` holds in any encoding.
fn asks_for_bytes(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    line.contains("coding") && (line.contains("binary") || line.contains("ascii-8bit"))
}

/// Many programs end the names of their settings in `.rc` too.
fn is_resource_script(file: &Analysis) -> bool {
    let words = ["STRINGTABLE", "VERSIONINFO", " DIALOG", " MENU", "LANGUAGE LANG_"];
    let mut spellings = words.iter().filter_map(|word| file.encoding.encode(word).ok());
    spellings.any(|word| memchr::memmem::find(file.bytes(), &word).is_some())
}
