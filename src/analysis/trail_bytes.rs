//! Characters whose second byte is 5C, which a reader of bytes takes for a backslash: Shift_JIS 能, Big5 功.

use super::file::Analysis;
use crate::{
    codec::{Boundary, Encoding, Unit},
    readers::{Reader, Syntax},
    span::Span,
};

impl Analysis {
    /// Whether `reader` would meet such bytes in `encoding`. A dump's `SET NAMES` makes the server decode first.
    pub fn exposes_trail_bytes(&self, reader: &Reader, encoding: Encoding) -> bool {
        encoding.has_ascii_trail_bytes()
            && reader.reads_bytes
            && self.dump().is_none_or(|dump| dump.labels.is_empty())
    }

    /// Each character in `within` that ends in 5C when it is written in `written`, with the harm that it does there.
    pub fn harmful_trail_bytes(
        &self,
        reader: &Reader,
        within: Span,
        read: Encoding,
        written: Encoding,
    ) -> Vec<(Unit, &'static str)> {
        let (bytes, mut found, mut quote) = (self.bytes(), Vec::new(), None);
        let mut units = read.units_from(within.end.before(bytes), Boundary::at(within.start)).peekable();
        while let Some(unit) = units.next() {
            let Some(c) = unit.char() else { continue };
            match c {
                '\r' | '\n' => quote = None,
                '"' | '\'' if quote.is_none_or(|open| open == c) => quote = quote.xor(Some(c)),
                '\\' => _ = units.next_if(|next| matches!(next.char(), Some('"' | '\'' | '\\'))),
                _ => {}
            }
            let Some(next) = units.peek().copied().and_then(Unit::char).filter(|_| !c.is_ascii()) else {
                continue;
            };
            let harm = match next {
                '\r' | '\n' if matches!(reader.syntax, Syntax::C | Syntax::Make) => {
                    "joins the next line to this one, and a comment swallows it"
                }
                '"' | '\'' => "takes the quote after it as escaped, so the string does not end",
                'a'..='z' | 'A'..='Z' | '0'..='9' | '$' if quote.is_some() => {
                    "takes what follows for an escape, which changes the string"
                }
                '\u{80}'.. if quote.is_some() && reader.syntax != Syntax::Php => {
                    "takes what follows for an escape, which changes the string"
                }
                '\\' if read != written && quote.is_some() => {
                    "takes the backslash after it as escaped, which changes the string"
                }
                '\\' => "",
                _ => continue,
            };
            let is_trail = |code: &[u8]| matches!(code, [_, b'\\']);
            if if read == written {
                is_trail(unit.span.of(bytes))
            } else {
                written.encode_char(c).is_some_and(|code| is_trail(&code))
            } {
                // Doubling the byte is the usual cure.
                if harm.is_empty() { _ = units.next() } else { found.push((unit, harm)) }
            }
        }
        found
    }

    /// The backslashes in `within` that follow such a character, and may be there only to escape its byte.
    pub fn doubled_trail_bytes(&self, within: Span, encoding: Encoding) -> impl Iterator<Item = Span> {
        let (bytes, mut known) = (self.bytes(), Boundary::at(within.start));
        memchr::memmem::find_iter(within.of(bytes), br"\\").filter_map(move |at| {
            let trail = within.start + at;
            known = encoding.boundary_from(bytes, known, trail);
            (known.offset < trail).then(|| Span::at(trail + 1, 1))
        })
    }
}
