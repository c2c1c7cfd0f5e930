//! Declarations that are statements of the file's own language: JSP, SQL, resource scripts, LaTeX, POD and Vim script.

use std::ops::Range;

use itertools::Itertools;
use memchr::memmem;

use super::{
    head::{lines, name_at, past, quoted_value, skip_blanks, skip_while, starts_with_any_case},
    html::charset_parameter,
    kind::{Claim, Kind},
    label,
};

/// What the page directives say of the file's bytes, and whether the page is sent in that encoding too.
pub fn jsp(text: &[u8]) -> (Vec<Claim>, bool) {
    let is_commented = |at: usize| memmem::rfind(&text[..at], b"<%--") > memmem::rfind(&text[..at], b"--%>");
    let starts = memmem::find_iter(text, b"<%@").merge(memmem::find_iter(text, b"<jsp:directive."));
    let directives: Vec<_> = starts.take(64).filter_map(|at| Some(at..past(text, at, b">")?)).collect();
    let find = |name: &[u8], label_in: &dyn Fn(Range<usize>) -> Option<Range<usize>>| {
        let claims = directives.iter().filter_map(|span| {
            let label = label_in(quoted_value(text, span.clone(), name)?)?;
            let is_real = !label::is_computed(&text[label.clone()]) && !is_commented(span.start);
            is_real.then(|| Claim::new(Kind::Jsp, span.clone(), label))
        });
        claims.collect::<Vec<_>>()
    };
    let mut page = find(b"pageEncoding", &Some);
    let response = find(b"contentType", &|value| charset_parameter(text, value));
    let meaning =
        |claim: &Claim| label::resolve(Kind::Jsp, &label::printable(&text[claim.label.clone()]), None).1;
    let is_sent_so =
        page.first().zip(response.first()).is_none_or(|(page, sent)| meaning(page) == meaning(sent));
    page.extend(response.into_iter().filter(|_| is_sent_so));
    (page, is_sent_so)
}

/// The statements that name a connection's encoding, bare or in the comment that MySQL runs.
pub fn connection_encodings(text: &[u8], kind: Kind) -> impl Iterator<Item = Claim> {
    let openings: &[&[u8]] = match kind {
        Kind::Sql => &[b"SET NAMES ", b"\\C "],
        _ => &[b"SET client_encoding TO ", b"SET client_encoding", b"\\encoding "],
    };
    lines(text).filter_map(move |line| {
        let text = &text[..line.end];
        let is_versioned = text[line.start..].starts_with(b"/*!");
        let start = skip_while(text, line.start, |byte| {
            byte == b' ' || (is_versioned && b"/*!0123456789".contains(&byte))
        });
        // psql's `\c` connects to a database.
        let opening = openings.iter().find(|opening| {
            starts_with_any_case(&text[start..], opening) && !text[start..].starts_with(b"\\c")
        })?;
        let label = name_at(text, skip_while(text, start + opening.len(), |byte| b" ='\"".contains(&byte)))?;
        let is_known = label::resolve(kind, &label::printable(&text[label.clone()]), None).0.is_some();
        is_known.then_some(Claim::new(kind, start..label.end, label))
    })
}

/// `=encoding latin1`. The code around the documentation is read as bytes, whatever it says.
pub fn pod_encoding(text: &[u8]) -> Option<Claim> {
    const COMMAND: &[u8] = b"=encoding ";
    let line = lines(text).find(|line| text[line.clone()].starts_with(COMMAND))?;
    let label = name_at(text, skip_blanks(&text[..line.end], line.start + COMMAND.len()))?;
    Some(Claim { idle: true, ..Claim::new(Kind::Pod, line, label) })
}

/// Each `#pragma code_page(936)`, which holds until the next. Visual Studio keeps copies of them in strings.
pub fn code_pages(text: &[u8]) -> Vec<Claim> {
    let pragmas = memmem::find_iter(text, b"code_page").filter_map(|word| {
        let hash =
            text[..word].trim_ascii_end().strip_suffix(b"pragma")?.trim_ascii_end().strip_suffix(b"#")?.len();
        let open = skip_blanks(text, word + b"code_page".len());
        let start = skip_blanks(text, open + text[open..].starts_with(b"(").then_some(1)?);
        let label = start..skip_while(text, start, |byte| byte.is_ascii_digit());
        let is_obeyed = text[..hash]
            .iter()
            .rfind(|byte| !b" \t".contains(byte))
            .is_none_or(|byte| b"\r\n".contains(byte));
        (!label.is_empty())
            .then_some(Claim { idle: !is_obeyed, ..Claim::new(Kind::Rc, hash..label.end, label) })
    });
    let (mut found, mut end): (Vec<_>, _) = (pragmas.collect(), text.len());
    for claim in found.iter_mut().rev().filter(|claim| !claim.idle) {
        let mut governed = text[claim.span.end..end].split(|&byte| byte == b'\n');
        claim.idle = governed.all(|line| line.is_ascii() || line.trim_ascii_start().starts_with(b"//"));
        end = claim.span.start;
    }
    found
}

/// Each line of LaTeX without its comment, up to the first verbatim text.
fn latex_lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let code =
        lines(text).map(|line| line.start..skip_while(&text[..line.end], line.start, |byte| byte != b'%'));
    let quotes = [&b"\\begin{verbatim"[..], b"\\begin{lstlisting", b"\\begin{minted", b"\\verb"];
    code.take_while(move |line| quotes.iter().all(|quote| memmem::find(&text[line.clone()], quote).is_none()))
}

/// `\usepackage[latin1]{inputenc}`, whose last option counts, and `\inputencoding{latin1}`.
pub fn input_encodings(text: &[u8]) -> Vec<Claim> {
    let in_line = |line: Range<usize>| {
        let text = &text[..line.end];
        let start = past(text, line.start, b"\\inputencoding{").or_else(|| {
            let package = past(text, line.start, b"inputen")?;
            let open = line.start + memchr::memrchr(b'[', &text[line.start..package])?;
            let close = past(&text[..package], open, b"]")?;
            let command = text[line.start..open].trim_ascii_end();
            let is_loaded = command.ends_with(b"\\usepackage") || command.ends_with(b"\\RequirePackage");
            let is_its_option =
                matches!(text[close..package].trim_ascii_start(), b"{inputen" | b"{luainputen");
            let last = open + memchr::memrchr2(b'[', b',', &text[open..close])?;
            (is_loaded && is_its_option).then(|| skip_blanks(text, last + 1))
        })?;
        Some(Claim::new(Kind::Latex, line, name_at(text, start)?))
    };
    latex_lines(text).filter_map(in_line).collect()
}

/// Where the CJK package or ctex is told of a legacy encoding, which also picks their fonts.
pub fn latex_font_encoding(text: &[u8]) -> Option<usize> {
    let has = |line: &Range<usize>, part: &[u8]| memmem::find(&text[line.clone()], part).is_some();
    let mut named = latex_lines(text)
        .filter(|line| has(line, b"\\begin{CJK") || (has(line, b"{ctex") && has(line, b"GBK")));
    named.find(|line| !has(line, b"UTF8")).map(|line| line.start)
}

/// `scriptencoding cp932`, which may be cut down to `scripte`.
pub fn script_encoding(text: &[u8]) -> Option<Claim> {
    lines(text).find_map(|line| {
        let text = &text[..line.end];
        let command = name_at(text, skip_blanks(text, line.start))?;
        (command.len() >= b"scripte".len() && b"scriptencoding".starts_with(&text[command.clone()]))
            .then_some(())?;
        Some(Claim::new(Kind::VimScript, line, name_at(text, skip_blanks(text, command.end))?))
    })
}
