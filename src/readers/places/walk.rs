//! The places of a text in any syntax, a part at a time.

use super::{
    code::Lexer,
    keys::{Continued, KeyLexer},
    line,
    openers::Open,
    place::Place,
};
use crate::{readers::reader::Syntax, unicode::is_invisible};

/// What is open between two parts of a file. The default is that of its start.
#[derive(Clone, Debug, Default)]
pub struct Nesting {
    code: Option<Vec<Open>>,
    keys: Option<Continued>,
}

pub struct Places<'a> {
    text: &'a str,
    syntax: Syntax,
    /// The `#!` line is a comment to the reader, and a command to the kernel.
    shebang_len: usize,
    lexer: AnyLexer<'a>,
}

enum AnyLexer<'a> {
    Code(Lexer<'a>),
    Keys(KeyLexer<'a>),
}

impl<'a> Places<'a> {
    pub fn new(text: &'a str, syntax: Syntax, nesting: Nesting) -> Self {
        let has_shebang = nesting.code.is_none() && !syntax.is_settings() && text.starts_with("#!/");
        let shebang_len = if has_shebang { line::after(text.as_bytes(), 0).len() } else { 0 };
        let lexer = match nesting.code {
            _ if syntax.is_settings() => AnyLexer::Keys(KeyLexer::resume(text, syntax, nesting.keys)),
            Some(open) => AnyLexer::Code(Lexer::resume(text.as_bytes(), syntax, open).skimming()),
            None => AnyLexer::Code(Lexer::new(text.as_bytes(), syntax).skimming()),
        };
        Self { text, syntax, shebang_len, lexer }
    }

    /// What the next part of the file starts in.
    pub fn finish(self) -> Nesting {
        match self.lexer {
            AnyLexer::Code(lexer) => Nesting { code: Some(lexer.finish()), keys: None },
            AnyLexer::Keys(lexer) => Nesting { code: None, keys: lexer.finish() },
        }
    }

    /// What the character at `at`, which is not ASCII, is, and an offset up to which the rest is no more [read](Place::is_read) than it.
    /// Offsets must come in rising order.
    pub fn at(&mut self, at: usize) -> (Place, usize) {
        if at < self.shebang_len {
            return (Place::Argument, self.shebang_len);
        }
        let (end, place) = match &mut self.lexer {
            AnyLexer::Code(lexer) => lexer.token_at(at),
            AnyLexer::Keys(lexer) => lexer.token_at(at),
        };
        let place = if place == Place::Code && self.syntax.is_commands() { Place::Argument } else { place };
        let is_doubtful = match place {
            Place::Argument => self.is_printed(at),
            Place::Code if self.syntax == Syntax::Markup => true,
            Place::Code | Place::FalseQuote => self.syntax == Syntax::OtherScript && self.may_be_quoted(at),
            _ => false,
        };
        if is_doubtful { (Place::Prose, at + 1) } else { (place, end) }
    }

    /// Whether this is text for `echo`. A false space before a `|` or `>` is not.
    fn is_printed(&self, at: usize) -> bool {
        let next = self.text[at..].chars().take(8).find(|&c| !is_invisible(c));
        line::message(self.text.as_bytes(), at).is_some() && !next.is_some_and(|c| "|>&;".contains(c))
    }

    /// Perl and Ruby have more ways to quote than are followed, such as `tr/a/b/`, so a line must show none.
    fn may_be_quoted(&self, at: usize) -> bool {
        let before = line::before(self.text.as_bytes(), at);
        let first_false = (0..before.len()).find(|&at| line::false_quote(&before[at..]).is_some());
        let before = &before[..first_false.unwrap_or(before.len())];
        let is_open = |quote: &u8| memchr::memchr_iter(*quote, before).count() % 2 == 1;
        b"\"'".iter().any(is_open) || before.iter().any(|byte| b"/%~?".contains(byte))
    }
}
