//! What a conversion must not do to a file, for its reader's sake.

use super::splice::{self, Splice};
use crate::{
    analysis::{Analysis, Chunk, Spoilt},
    codec::{Encoding, LineEnd},
    readers::{
        self, Reader, Syntax,
        places::{Lexer, Place},
        serialized::Lengths,
    },
    settings::Required,
    span::Span,
};

/// A place, and why the result would not work there, with the way out.
pub type Objection = (Span, String);

/// Why not a byte of the file may change.
pub fn frozen(file: &Analysis) -> Option<String> {
    let why = match file.reader.verbatim.filter(|_| file.reader.is_counted) {
        _ if file.settings.as_text => return None,
        Some(what) => format!("it is {what}, which counts its bytes, so it would no longer load"),
        None if readers::is_signed(file.bytes()) => {
            "it is signed, and any change would break the signature".into()
        }
        None => return None,
    };
    Some(why + "; --as-text converts it all the same")
}

/// What giving the file other line ends would break.
pub fn newline_harm(file: &Analysis, reader: &Reader, wanted: LineEnd) -> Option<&'static str> {
    let (bytes, lengths) = (file.bytes(), Lengths::new(file.bytes(), file.encoding));
    let all = Span::all(bytes);
    file.encoding
        .line_ends(bytes, all)
        .find(|end| file.encoding.line_end_kind(end.of(bytes)) != wanted)
        .filter(|_| !file.settings.as_text)?;
    let has_line_end = |span: Span| memchr::memchr2(b'\r', b'\n', span.of(bytes)).is_some();
    let next = |from| lengths.first_in(Span::new(from, all.end)).ok().flatten();
    let mut counted = std::iter::successors(next(all.start), |last| next(last.content.end));
    match wanted {
        _ if reader.verbatim.is_some() => Some("its line ends are part of what it quotes"),
        _ if counted.any(|it| has_line_end(it.content)) => Some("its serialized lengths count its line ends"),
        _ if splice::raw_data(file, all).any(|raw| has_line_end(raw.span)) => {
            Some("its BLOBs hold line ends")
        }
        LineEnd::CrLf
            if reader.crlf.is_some()
                || reader.syntax == Syntax::Make
                || readers::shebang(&file.opening).is_some() =>
        {
            Some("a CR would break the script")
        }
        LineEnd::CrLf => None,
        _ => reader.lf,
    }
}

/// Why the file must not be overwritten with text in `to`, if git re-encodes it on commit.
pub fn garbled_by_git(file: &Analysis, to: Encoding, has_bom: bool) -> Option<String> {
    let Required { encoding, bom, .. } =
        file.settings.required.filter(|rule| rule.source == Required::GITATTRIBUTES)?;
    let required = encoding.filter(|&required| required != Encoding::UTF_8 && !file.settings.as_text)?;
    let is_other_order = has_bom && to.code_unit_len() > 1 && to.code_unit_len() == required.code_unit_len();
    let fits = (to == required || is_other_order) && bom.is_none_or(|wanted| wanted == has_bom);
    let with = if bom == Some(true) { " with a BOM" } else { "" };
    (!fits).then(|| {
        format!("git reads it as {required}{with}, and would garble the commit; change its working-tree-encoding in .gitattributes first")
    })
}

/// The backslashes that only escaped the second byte of a character, and must go when that byte does.
pub fn protective_backslashes(
    file: &Analysis,
    within: Span,
    from: Encoding,
) -> Result<Vec<Splice>, Objection> {
    let (bytes, syntax) = (file.bytes(), file.reader.syntax);
    let (mut lexer, mut dropped) = (Lexer::new(bytes, syntax), Vec::new());
    for backslash in file.doubled_trail_bytes(within, from) {
        // MSVC decodes first, so that in C this is the `\n` or the `\\` that it seems to be.
        let is_escape = syntax == Syntax::C
            && matches!(backslash.end.rest(bytes), [b'n' | b'r' | b't' | b'0' | b'\\', ..]);
        let is_line_end_or_tab = matches!(backslash.end.rest(bytes), [b'n' | b'r' | b't', ..]);
        match (syntax, lexer.place_at(backslash.start.0)) {
            // Under zend.multibyte, "機能\n" ends a line. Read as bytes it prints an n, which nobody meant.
            (Syntax::Php, Place::Quoted(quote)) if quote != b'"' || !is_line_end_or_tab => {
                dropped.push(Splice::text(backslash, String::new()));
            }
            (Syntax::C | Syntax::Php | Syntax::Shell | Syntax::Sql, Place::Prose | Place::Output)
            | (Syntax::Shell, Place::Quoted(b'\'')) => {}
            _ if is_escape => {}
            _ => {
                let reason = "this backslash may be there only to escape the byte 5C in the character before it, and would \
                              then change the text; remove it if so, or keep it with --as-text";
                return Err((backslash, reason.into()));
            }
        }
    }
    Ok(dropped)
}

/// The first place in a chunk where the result, in `to`, would not work for `reader`.
pub fn objection(
    file: &Analysis,
    reader: &Reader,
    chunk: &Chunk,
    to: Encoding,
    relabels: bool,
) -> Option<Objection> {
    let exposed = file.exposes_trail_bytes(reader, to);
    for stretch in &chunk.stretches {
        let from = if file.is_main(stretch) { file.encoding } else { stretch.encoding };
        if from == to || (from.is_ascii_compatible() && stretch.span.of(file.bytes()).is_ascii()) {
            continue;
        }
        if exposed
            && let Some((unit, harm)) = file.harmful_trail_bytes(reader, stretch.span, from, to).first()
        {
            let reason = format!(
                "in {to} this character ends in byte 5C, and a compiler that reads bytes {harm}; --as-text writes it all the same"
            );
            return Some((unit.span, reason));
        }
        // The main encoding's are dealt with beforehand, since they take the whole file's syntax.
        if from != file.encoding
            && file.exposes_trail_bytes(file.reader, from)
            && let Some(backslash) = file.doubled_trail_bytes(stretch.span, from).next()
        {
            return Some((
                backslash,
                format!(
                    "this backslash may only escape a byte of the {from} before it; remove it if so, or keep it with --as-text"
                ),
            ));
        }
    }
    // The server finds a string's escapes by the connection's characters, even in a BLOB.
    if file.encoding != to && (file.encoding.has_ascii_trail_bytes() || to.has_ascii_trail_bytes()) {
        let source = file.source.bytes();
        let may_pair = |raw: &Splice| {
            memchr::memchr_iter(b'\\', raw.span.of(source))
                .any(|at| !source[(raw.span.start + at).back(1)].is_ascii())
        };
        if let Some(raw) = splice::raw_data(file, chunk.span).find(may_pair) {
            return Some((
                raw.span,
                format!(
                    "this BLOB's backslashes would be read otherwise in {to}; dump again with --hex-blob"
                ),
            ));
        }
    }
    let (span, spoilt) = if relabels {
        file.first_spoilt(chunk, Some(to))?
    } else {
        (*file.unmarked_data(chunk).first()?, Spoilt::NoLanguage)
    };
    Some((span, spoilt.to_string()))
}
