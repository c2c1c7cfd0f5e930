//! Line ends and whitespace that spoil a script.

use memchr::memmem;

use super::{Certainty, Code, Edit, Finding, Fix, Substitute};
use crate::{
    analysis::Analysis,
    codec::Encoding,
    readers::{
        self, Syntax,
        places::{Lexer, Place},
    },
    span::{Offset, Span},
};

/// A CR that the kernel takes into the `#!` line, or the shell into a word.
pub fn crlf(file: &Analysis) -> Option<Finding> {
    let bytes = Some(file.bytes()).filter(|_| file.encoding.is_ascii_compatible())?;
    let (code, at, problem) = if let Some((at, problem)) = broken_shebang(file) {
        (Code::CrlfShebang, at, problem.to_owned())
    } else {
        let (consequence, mut lexer) =
            (file.reader.crlf.filter(|_| file.is_text())?, Lexer::new(bytes, file.reader.syntax));
        // A comment takes its CR with it, and a here-document or a string may want one.
        let mut is_in_code = |at: usize| {
            (at == 0 || lexer.place_at(at - 1) != Place::Prose) && lexer.place_at(at) == Place::Code
        };
        let at = memmem::find_iter(bytes, b"\r\n").find(|&at| is_in_code(at))?;
        (Code::CrlfBreaksReader, Offset(at), format!("The line ends in CRLF: {consequence}."))
    };
    let ends = || Encoding::UTF_8.line_ends(bytes, Span::all(bytes));
    let is_plain =
        file.is_text() && !bytes.contains(&0) && ends().all(|end| end.len() == 2) && file.is_sound();
    // In PHP's strings and Perl's data a CR is meant to stay. Python and JavaScript read CRLF as LF.
    let edit = if file.reader.crlf.is_some()
        || matches!(
            file.reader.syntax,
            Syntax::Python | Syntax::JavaScript | Syntax::TypeScript | Syntax::Make
        ) {
        // A script that carries a payload, or mixes line ends, may need its other CRs.
        ends().next().filter(|_| is_plain).map(|first| {
            (Span::new(first.start, Offset::end_of(bytes)), "Save the script with LF line ends.")
        })
    } else {
        at.rest(bytes)
            .starts_with(b"\r\n")
            .then_some((Span::at(at, 1), "End the #! line with LF."))
            .filter(|_| file.is_text())
    };
    let fix = edit.map(|(span, _)| Fix {
        certainty: Certainty::Certain,
        edit: Edit { span, substitute: Substitute::WithoutReturns },
    });
    let remedy = edit.map_or("End the script's own lines with LF.", |(_, remedy)| remedy);
    Some(Finding::plain(code, Span::at(at, 1), problem, remedy).with_fix(fix))
}

/// The kernel takes everything up to the LF.
fn broken_shebang(file: &Analysis) -> Option<(Offset, &'static str)> {
    let (bytes, line) = (file.bytes(), readers::shebang(&file.opening).filter(|line| line.starts_with('/'))?);
    let at = memchr::memchr2(b'\r', b'\n', bytes).map(Offset).filter(|&at| bytes[at] == b'\r')?;
    let (program, argument) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let (program, argument) = (program.rsplit('/').next()?, argument.trim_start());
    // `env -S` splits at a CR, and Perl and Ruby pass over one after a switch.
    let passes_over = (program == "env" && argument.starts_with("-S"))
        || ((program.starts_with("perl") || program.starts_with("ruby")) && argument.starts_with('-'));
    let problem = if argument.is_empty() {
        "CR ends the #! line: it joins the interpreter's name, so the script fails with \"not found\"."
    } else {
        "CR ends the #! line: it joins the last word, so the interpreter is not found or gets a bad option."
    };
    (!passes_over || !at.rest(bytes).starts_with(b"\r\n")).then_some((at, problem))
}

/// PHP swallows one line end after `?>`, and sends the rest.
pub fn space_after_php(file: &Analysis) -> Option<Finding> {
    let bytes = file.bytes();
    readers::php_tag_offset(&file.opening).filter(|_| file.reader.syntax == Syntax::Php)?;
    let code = bytes.trim_ascii_end();
    let after = &bytes[code.len()..];
    let sent = [&b"\r\n"[..], b"\n", b"\r"]
        .iter()
        .find_map(|line_end| after.strip_prefix(*line_end))
        .unwrap_or(after);
    (!sent.is_empty() && memmem::find(code.strip_suffix(b"?>")?, b"?>").is_none()).then(|| {
        let problem =
            "Whitespace after ?>: PHP sends it as output, so a header() after this file is included fails.";
        let span = Span::at(Offset(bytes.len() - sent.len()), sent.len());
        Finding::plain(Code::SpaceAfterPhp, span, problem, "Remove it.").replaced_by([], Certainty::Guess)
    })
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
