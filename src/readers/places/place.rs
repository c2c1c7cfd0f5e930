//! What a place in a file is to its reader, and the characters that can hide there.

/// What the syntax makes of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Names, keywords, indentation and separators.
    Code,
    /// A value with no spaces, such as a URL or a key, where a pasted zero-width character does harm.
    Token,
    /// A string between these quotes.
    Quoted(u8),
    Heredoc,
    /// What PHP sends as it stands, outside its tags.
    Output,
    /// Comments, sentences, and strings of rarer forms.
    Prose,
}

pub const OPENERS: &str = "\u{202A}\u{202B}\u{202D}\u{202E}\u{2066}\u{2067}\u{2068}";
pub const CLOSERS: &str = "\u{202C}\u{2069}";
pub const FALSE_SPACES: &str =
    "\u{A0}\u{2002}\u{2003}\u{2007}\u{2008}\u{2009}\u{200A}\u{202F}\u{205F}\u{3000}";
pub const ZERO_WIDTH: &str = "\u{AD}\u{200B}\u{200C}\u{200D}\u{200E}\u{200F}\u{2060}\u{3164}";

pub fn is_invisible(c: char) -> bool {
    !c.is_ascii() && [FALSE_SPACES, ZERO_WIDTH, OPENERS, CLOSERS].iter().any(|set| set.contains(c))
}

/// Whether a character stands alone in quotes, as it does in text that speaks of it.
pub fn is_quoted_alone(before: &str, after: &str) -> bool {
    ['"', '\'', '`'].into_iter().any(|quote| before.ends_with(quote) && after.starts_with(quote))
}
