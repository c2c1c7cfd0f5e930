//! What opens a string or a comment in each language.

use arrayvec::ArrayVec;

use super::{line, place::Place};
use crate::readers::reader::Syntax::{
    self, Batch, Braces, C, Css, Docker, Go, Java, JavaScript, Json, Make, Markup, OtherScript, Php,
    PowerShell, Python, Rust, Shell, Sql, StandardSql, Table, Toml, TypeScript,
};

/// The text that ends a construct. A longer one is known by its start.
pub type Closer = ArrayVec<u8, 22>;

/// A construct that has begun and not yet ended.
#[derive(Clone, Debug)]
pub enum Open {
    /// A comment to the end of the line.
    Line,
    /// Anything up to the closer.
    Until(Closer, Place),
    /// Lines, up to one that starts with the closer.
    Lines(Closer, Place),
    /// A `/*` comment that can hold others.
    NestingComment,
    String(Quotes),
    Regex,
    /// Code inside a string or markup, up to this bracket.
    Code(u8),
    /// The inside of `<a …>`.
    Tag,
    /// The text of an element.
    Children,
}

#[derive(Clone, Copy, Debug)]
pub struct Quotes {
    pub quote: u8,
    pub is_triple: bool,
    pub spans_lines: bool,
    pub escape: Option<u8>,
    /// Whether `{` alone starts code, as in Python's `f"{a}"`.
    pub is_format: bool,
}

pub fn closer(text: &[u8]) -> Closer {
    text.iter().copied().take(Closer::new().capacity()).collect()
}

pub fn until(text: &[u8], place: Place) -> Open {
    Open::Until(closer(text), place)
}

/// A set of bytes, with the first bytes of the false quotes.
pub const fn stops(bytes: &[u8]) -> [bool; 256] {
    let (mut set, mut next) = ([false; 256], 0);
    while next < bytes.len() {
        set[bytes[next] as usize] = true;
        next += 1;
    }
    (set[0xC2], set[0xE2], set[0xEF]) = (true, true, true);
    set
}

/// The bytes at which anything can open.
pub fn first_bytes(syntax: Syntax) -> &'static [bool; 256] {
    match syntax {
        JavaScript | TypeScript => const { &stops(b"\"'`/<") },
        Php => const { &stops(b"\"'`/#<?") },
        OtherScript => const { &stops(b"\"'`/#<=%q_$") },
        Sql | StandardSql => const { &stops(b"\"'`/#-[F") },
        Shell | Docker | Make | PowerShell => const { &stops(b"\"'`#<\\@") },
        Batch => const { &stops(b"\":rR") },
        _ => const { &stops(b"\"'`/#") },
    }
}

/// What opens at `at`, and the length of its opener. `expects_value` says whether a `/` there could not divide.
pub fn opened(
    text: &[u8],
    at: usize,
    syntax: Syntax,
    expects_value: impl Fn() -> bool,
) -> Option<(Open, usize)> {
    let (before, rest) = text.split_at(at);
    let starts_word = before.last().is_none_or(u8::is_ascii_whitespace);
    let starts_line = || line::is_indentation(text, at);
    let lines = |end: &[u8]| Open::Lines(closer(end), Place::Prose);
    let has_slashes =
        matches!(syntax, C | Java | JavaScript | TypeScript | Rust | Css | Braces | Go | Php | Json);
    Some(match (syntax, rest) {
        (_, [b'"' | b'\'' | b'`', ..]) => return string(before, rest, syntax),
        // An address in `url(...)`.
        (Css, [b'/', b'/', ..]) if before.ends_with(b":") || before.ends_with(b"(") => {
            (until(b")", Place::Prose), 2)
        }
        (_, [b'/', b'/', ..]) if has_slashes => (Open::Line, 2),
        (Rust | Braces, [b'/', b'*', ..]) => (Open::NestingComment, 2),
        (_, [b'/', b'*', ..]) if has_slashes || matches!(syntax, Sql | StandardSql) => {
            (until(b"*/", Place::Prose), 2)
        }
        (JavaScript | TypeScript | OtherScript, [b'/', ..]) if expects_value() => (Open::Regex, 1),
        (JavaScript, [b'<', name @ ..]) if is_element(name) && !before.ends_with(b"<") && expects_value() => {
            (Open::Tag, 1)
        }
        (Php | Python | OtherScript | PowerShell | Make | Toml | Sql, [b'#', ..])
        | (Sql | StandardSql, [b'-', b'-', ..]) => (Open::Line, 1),
        (Shell | Docker, [b'#', ..]) if starts_word => (Open::Line, 1),
        (C | Braces, [b'#', directive @ ..]) if starts_line() => {
            let is_any = |words: &[&str]| {
                words.iter().any(|word| directive.trim_ascii_start().starts_with(word.as_bytes()))
            };
            let has_text = is_any(&["error", "warning", "pragma", "region", "endregion"]);
            (if is_any(&["if 0"]) { lines(b"#e") } else { has_text.then_some(Open::Line)? }, 1)
        }
        (Batch, [b':', b':', ..] | [b'r' | b'R', b'e' | b'E', b'm' | b'M', b' ', ..])
            if starts_word || before.ends_with(b"@") =>
        {
            (Open::Line, 1)
        }
        (PowerShell, [b'<', b'#', ..]) => (until(b"#>", Place::Prose), 2),
        (PowerShell, [b'@', quote @ (b'"' | b'\''), b'\r' | b'\n', ..]) => {
            (until(&[b'\n', *quote, b'@'], Place::Heredoc), 2)
        }
        (Php, [b'?', b'>', ..]) => (until(b"<?", Place::Output), 2),
        (Php, [b'<', b'<', b'<', ..]) => heredoc(text, at, 3, true)?,
        (Shell | Docker, [b'<', b'<', ..]) if !before.ends_with(b"<") => heredoc(text, at, 2, true)?,
        (OtherScript, [b'<', b'<', ..]) => heredoc(text, at, 2, false)?,
        (OtherScript, [b'=', b'a'..=b'z', ..]) if starts_line() => {
            (lines(if rest.starts_with(b"=begin") { b"=end" } else { b"=cut" }), 2)
        }
        (OtherScript, _) if rest.starts_with(b"__END__") || rest.starts_with(b"__DATA__") => {
            (lines(b"\0"), 2)
        }
        (
            OtherScript,
            [b'%', b'q' | b'Q' | b'w' | b'W' | b'i' | b'r', bracket, ..]
            | [b'q', b'q' | b'w' | b'r', bracket, ..],
        ) => (until(&[closing(*bracket)?], Place::Prose), 3),
        (OtherScript, [b'%' | b'q', bracket, ..]) if starts_word => {
            (until(&[closing(*bracket)?], Place::Prose), 2)
        }
        (Sql | StandardSql, [b'[', ..]) if line::after(text, at).contains(&b']') => {
            (until(b"]", Place::Prose), 1)
        }
        (Sql | StandardSql, _) if rest.starts_with(b"FROM stdin") => (lines(b"\\."), 1),
        _ => return None,
    })
}

/// Whether `rest` starts with a quote that is an ordinary character there, after the sign that makes it so.
pub fn is_escaped_quote(rest: &[u8], syntax: Syntax) -> bool {
    matches!(
        (syntax, rest),
        (Shell | Make | Docker, [b'\\', b'"' | b'\'' | b'\\', ..])
            | (OtherScript, [b'$', b'"' | b'\'' | b'`' | b'#', ..])
            | (PowerShell, [b'`', b'"' | b'\'', ..])
    )
}

fn string(before: &[u8], rest: &[u8], syntax: Syntax) -> Option<(Open, usize)> {
    let quote = rest[0];
    let raw = |end: &[u8], len| Some((until(end, Place::Quoted(quote)), len));
    let prefix =
        || before.iter().rev().take(2).take_while(|byte| byte.is_ascii_alphabetic() || b"$@".contains(byte));
    let is_triple = matches!(syntax, Python | Toml | Java | Braces) && rest.starts_with(&[quote; 3]);
    let escape = match (syntax, quote) {
        (Table | Batch, b'\'' | b'`')
        | (Rust | C | Java | Python | Json | Toml | Css | Shell | Make | Docker | PowerShell, b'`') => {
            return None;
        }
        // A lifetime, not a character.
        (Rust, b'\'') if matches!(rest, [_, b'a'..=b'z' | b'A'..=b'Z' | b'_', after, ..] if *after != b'\'') =>
        {
            return None;
        }
        (Rust | Braces, b'"') if before.ends_with(b"#") || (syntax == Rust && before.ends_with(b"r")) => {
            let hashes = before.iter().rev().take(16).take_while(|&&byte| byte == b'#').count();
            let quotes = if is_triple { 3 } else { 1 };
            return raw(&[&rest[..quotes], &before[before.len() - hashes..]].concat(), quotes);
        }
        (C, b'"')
            if before.ends_with(b"R")
                && let Some(len) = rest.iter().take(18).position(|&byte| byte == b'(') =>
        {
            return raw(&[b")", &rest[1..len], b"\""].concat(), len);
        }
        (Table, _) | (Braces | Go | Sql | StandardSql, b'`') => return raw(&[quote], 1),
        (Braces, b'"') if prefix().any(|&byte| byte == b'@') => return raw(b"\"", 1),
        (Shell, b'\'') if before.ends_with(b"$") => Some(b'\\'),
        (StandardSql, b'\'') if before.ends_with(b"E") => Some(b'\\'),
        (Shell | Toml | PowerShell, b'\'') | (StandardSql | Batch | Markup, _) => None,
        (PowerShell, _) => Some(b'`'),
        _ => Some(b'\\'),
    };
    let spans_lines = is_triple
        || quote == b'`'
        || matches!(syntax, Php | Shell | OtherScript | PowerShell | Sql | StandardSql)
        || (syntax, quote) == (Rust, b'"');
    let is_format = match syntax {
        Python => prefix().any(|byte| b"fF".contains(byte)),
        Braces => prefix().any(|&byte| byte == b'$'),
        _ => false,
    };
    Some((
        Open::String(Quotes { quote, is_triple, spans_lines, escape, is_format }),
        if is_triple { 3 } else { 1 },
    ))
}

/// The `<<` at `at` has `len` bytes. In Ruby and Perl, `a << b` is an operator.
fn heredoc(text: &[u8], at: usize, len: usize, allows_space: bool) -> Option<(Open, usize)> {
    let line = line::after(text, at);
    let is_mark = |byte: &&u8| b"-~\"'\\".contains(byte) || (allows_space && **byte == b' ');
    let rest = &line[len + line[len..].iter().take(4).take_while(is_mark).count()..];
    let word =
        &rest[..rest.iter().take_while(|&&byte| byte.is_ascii_alphabetic() || b"_!".contains(&byte)).count()];
    (!word.is_empty()).then(|| (Open::Lines(closer(word), Place::Heredoc), line.len()))
}

fn closing(bracket: u8) -> Option<u8> {
    b"({[".iter().position(|&open| open == bracket).map(|kind| b")}]"[kind])
}

/// Whether what follows a `<` is a JSX element, and no list of types such as `<T,>` or `<T>(`.
fn is_element(rest: &[u8]) -> bool {
    let (name, after) =
        rest.split_at(rest.iter().take(64).take_while(|byte| byte.is_ascii_alphanumeric()).count());
    let is_type = name.first().is_some_and(u8::is_ascii_uppercase)
        && [&b","[..], b">(", b" extends ", b":", b" = "].iter().any(|sign| after.starts_with(sign));
    rest.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'>') && !is_type
}
