//! What XML and JSON forbid outright.

use super::{Certainty, Code, Finding};
use crate::{
    analysis::Analysis,
    readers::{
        Syntax,
        places::{Lexer, Place},
    },
    span::{Offset, Span},
};

/// The first control character that the reader stops at.
pub fn control(file: &Analysis) -> Option<Finding> {
    const BLOCK: usize = 256;
    let (bytes, consequence) = (file.bytes(), file.reader.control?);
    #[allow(clippy::needless_bitwise_bool)]
    let is_forbidden = |byte: u8| (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r');
    let (span, value) = if file.encoding.is_ascii_compatible() {
        // With no early exit, the compiler tests many bytes at a time.
        let block = bytes
            .chunks(BLOCK)
            .position(|block| block.iter().fold(false, |any, &byte| any | is_forbidden(byte)));
        let first = block.and_then(|block| (block * BLOCK..bytes.len()).find(|&at| is_forbidden(bytes[at])));
        let at = tab_in_string(file, &bytes[..first.unwrap_or(bytes.len())]).or(first)?;
        (Span::at(Offset(at), 1), bytes[at])
    } else {
        let mut values =
            file.encoding.units(bytes).filter_map(|unit| Some((unit.span, u8::try_from(unit.char()?).ok()?)));
        values.find(|&(_, value)| is_forbidden(value))?
    };
    let problem = format!("Control character U+{value:04X}: {consequence}.");
    let remedy = if file.reader.syntax == Syntax::Json {
        format!("Remove it, or write \\u{value:04x}.")
    } else {
        "Remove it.".into()
    };
    Some(Finding::plain(Code::ControlBreaksReader, span, problem, remedy))
}

fn tab_in_string(file: &Analysis, bytes: &[u8]) -> Option<usize> {
    let mut lexer = (file.reader.syntax == Syntax::Json).then(|| Lexer::new(bytes, Syntax::Json))?;
    let is_indentation = |at: usize| at == 0 || matches!(bytes[at - 1], b'\t' | b'\n' | b'\r');
    memchr::memchr_iter(b'\t', bytes)
        .find(|&at| !is_indentation(at) && lexer.place_at(at) == Place::Quoted(b'"'))
}

pub fn space_before_xml(file: &Analysis) -> Option<Finding> {
    let markup = file.opening.trim_ascii_start();
    let spaces = Some(file.opening.len() - markup.len()).filter(|&len| len > 0)?;
    (markup.starts_with("<?xml ") && file.reader.control.is_some()).then(|| {
        let span =
            Span::at(Offset(file.encoding.bom_len(file.bytes())), spaces * file.encoding.code_unit_len());
        let problem =
            "Whitespace before <?xml: parsers allow the declaration only at the very start, and stop.";
        Finding::plain(Code::SpaceBeforeXml, span, problem, "Remove it.").replaced_by([], Certainty::Guess)
    })
}
