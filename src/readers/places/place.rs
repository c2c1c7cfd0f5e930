//! What a place in a file is to its reader.

/// What the syntax makes of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Names, keywords, indentation and separators.
    Code,
    /// A bare word of a command line, which may be an option, a file's name or text.
    Argument,
    /// A value with no spaces, such as a URL or a key, where a pasted zero-width character does harm.
    Token,
    /// A typographic quote that was meant to open or close a string.
    FalseQuote,
    /// A string between these quotes.
    Quoted(u8),
    Heredoc,
    /// What PHP sends as it stands, outside its tags.
    Output,
    /// Comments, sentences, and strings of rarer forms.
    Prose,
}

impl Place {
    /// Whether the reader takes what is there for syntax, a name or a setting.
    pub fn is_read(self) -> bool {
        matches!(self, Self::Code | Self::Argument | Self::Token | Self::FalseQuote)
    }
}

/// Whether a character stands alone in quotes, as it does in text that speaks of it.
pub fn is_quoted_alone(before: &str, after: &str) -> bool {
    ['"', '\'', '`'].into_iter().any(|quote| before.ends_with(quote) && after.starts_with(quote))
}
