//! What spoils the opening of a script, other than a BOM.

use memchr::memmem;

use super::{Certainty, Code, Edit, Finding, Fix, Substitute};
use crate::{
    analysis::Analysis,
    codec::Encoding,
    readers::{self, Syntax},
    span::{Offset, Span},
};

/// `#!/bin/sh` and then CR: the kernel takes everything up to the LF.
pub fn crlf_shebang(file: &Analysis) -> Option<Finding> {
    let bytes = file.bytes();
    let line = readers::shebang(&file.opening)
        .filter(|line| line.starts_with('/') && file.encoding.is_ascii_compatible())?;
    let at = memchr::memchr2(b'\r', b'\n', bytes).map(Offset).filter(|&at| bytes[at] == b'\r')?;
    let problem = if line.trim_end().contains([' ', '\t']) {
        "CR ends the #! line: it joins the last word, so the interpreter is not found or gets a bad option."
    } else {
        "CR ends the #! line: it joins the interpreter's name, so the script fails with \"not found\"."
    };
    let rest = Span::new(at, Offset::end_of(bytes));
    // A script that carries a payload, or mixes line ends, may need its other CRs.
    let is_all_crlf = || Encoding::UTF_8.line_ends(bytes, rest).all(|end| end.len() == 2);
    let fix = (file.is_text() && !bytes.contains(&0) && is_all_crlf() && file.is_sound()).then_some(Fix {
        certainty: Certainty::Certain,
        edit: Edit { span: rest, substitute: Substitute::WithoutReturns },
    });
    let remedy = if fix.is_some() {
        "Save the script with LF line ends."
    } else {
        "End the script's own lines with LF."
    };
    Some(Finding::plain(Code::CrlfShebang, Span::at(at, 1), problem, remedy).with_fix(fix))
}

/// A file with a closing tag is a template, where output is the purpose.
pub fn space_before_php(file: &Analysis) -> Option<Finding> {
    let bytes = file.bytes();
    let len = readers::php_tag_offset(&file.opening).filter(|&len| len > 0)?;
    let is_code = file.reader.syntax == Syntax::Php
        && file.encoding.is_ascii_compatible()
        && memmem::find(bytes, b"?>").is_none();
    is_code.then(|| {
        let start = bytes.iter().position(u8::is_ascii_whitespace).unwrap_or_default();
        let problem = "Whitespace before <?php: PHP sends it as output, so header() fails with \"headers already sent\".";
        Finding::plain(Code::SpaceBeforePhp, Span::at(Offset(start), len), problem, "Remove it.").replaced_by([], Certainty::Guess)
    })
}
