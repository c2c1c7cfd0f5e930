//! `mojiscope: ignore[code]` in a comment, which silences that code on its line.

use memchr::memmem;

use super::{Code, Finding};
use crate::{
    analysis::Analysis,
    readers::{
        Syntax,
        places::{Lexer, Place},
    },
    span::{Offset, Span},
};

const MARK: &str = "mojiscope:";

/// What starts or continues a comment in some language.
const COMMENT_SIGNS: [&str; 12] = ["#", "//", "*", "--", ";", "%", "!", "::", "..", "'", "\" ", "rem "];

/// Each silenced line with its line end, and the code, in order.
pub struct Silences(Vec<(Span, Code)>);

impl Silences {
    pub fn of(file: &Analysis) -> Self {
        /// How much is read on each side of the mark, in bytes.
        const REACH: usize = 2048;
        let (bytes, encoding) = (file.bytes(), file.encoding);
        let (mut found, mut line) = (Vec::new(), Span::default());
        let mut lexer = Lexer::new(bytes, file.reader.syntax);
        // Elsewhere a quote may be an apostrophe.
        let has_strings = encoding.is_ascii_compatible()
            && !(file.reader.syntax == Syntax::None || file.reader.syntax.is_settings());
        for at in memmem::find_iter(bytes, &encoding.encode(MARK).unwrap_or_default()).map(Offset) {
            let text =
                |start, end| encoding.decode_lossy(Span::new(start, end).of(bytes)).to_ascii_lowercase();
            if !line.contains(at) {
                let start = encoding.line_start(bytes, at, usize::MAX).unwrap_or_default();
                let rest = Span::new(at, Offset::end_of(bytes));
                line = Span::new(start, encoding.line_ends(bytes, rest).next().unwrap_or(rest).end);
            }
            let (before, after) =
                (text(at.back(REACH).max(line.start), at), text(at, (at + REACH).min(line.end)));
            let listed = after
                .strip_prefix(MARK)
                .and_then(|rest| rest.trim_start().strip_prefix("ignore[")?.split_once(']'));
            let mut is_in_string = || has_strings && matches!(lexer.place_at(at.0), Place::Quoted(_));
            if let Some((codes, _)) =
                listed.filter(|_| COMMENT_SIGNS.iter().any(|sign| before.contains(sign)) && !is_in_string())
            {
                found.extend(codes.split(',').filter_map(|code| Some((line, code.parse().ok()?))));
            }
        }
        Self(found)
    }

    pub fn cover(&self, finding: &Finding) -> bool {
        let from = &self.0[self.0.partition_point(|(line, _)| line.end <= finding.span.start)..];
        let mut on_line = from.iter().take_while(|(line, _)| line.start <= finding.span.start);
        on_line.any(|&(line, code)| code == finding.code && finding.span.end <= line.end)
    }
}
