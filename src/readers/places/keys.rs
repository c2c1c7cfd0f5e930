//! Files that are lines of keys and values, where a value may be a sentence.

use super::place::{Place, is_invisible};
use crate::{codec::Encoding, readers::reader::Syntax, span::Span};

/// A line, and where its parts begin.
#[derive(Default)]
struct KeyLine {
    end: usize,
    /// Indentation, key and separator end here.
    code_end: usize,
    /// The value without the invisible characters at its end, which are code again.
    value_end: usize,
    value: Option<Place>,
}

/// Says what each offset is. Offsets must come in rising order.
pub fn places(text: &str, syntax: Syntax) -> impl FnMut(usize) -> Place {
    let ends = Encoding::UTF_8.line_ends(text.as_bytes(), Span::first(text.len()));
    let mut ends = ends.map(Span::range).chain(std::iter::once(text.len()..text.len()));
    let (mut line, mut start) = (KeyLine::default(), 0);
    // The indentation of the YAML line that opened a block of text.
    let mut block_parent = None;
    move |offset| {
        while line.end <= offset
            && let Some(end) = ends.next()
        {
            let content = &text[start..end.start];
            let indent = content.len() - content.trim_start_matches(' ').len();
            block_parent = block_parent.filter(|&parent| indent > parent || indent == content.len());
            line = if block_parent.is_some() { KeyLine::default() } else { parse(content, start, syntax) };
            if syntax == Syntax::Yaml && block_parent.is_none() && opens_block(content) {
                block_parent = Some(indent);
            }
            (line.end, start) = (end.end, end.end);
        }
        match line.value {
            Some(_) if offset < line.code_end => Place::Code,
            Some(Place::Token) if offset >= line.value_end => Place::Code,
            Some(place) => place,
            None => Place::Prose,
        }
    }
}

fn opens_block(line: &str) -> bool {
    let bare = line.trim_end().trim_end_matches(['+', '-', '1', '2', '3', '4']);
    bare.strip_suffix(['|', '>']).is_some_and(|before| before.ends_with(' '))
}

fn parse(line: &str, start: usize, syntax: Syntax) -> KeyLine {
    let is_blank = |c: char| c.is_ascii_whitespace() || is_invisible(c) || c == '\u{FEFF}';
    let is_key = |key: &str| {
        let name = key.trim_matches(is_blank);
        let name = name.strip_prefix("export").map_or(name, |name| name.trim_matches(is_blank));
        name.chars().all(|c| {
            c.is_ascii_graphic() || (is_invisible(c) && (syntax != Syntax::Yaml || !c.is_whitespace()))
        })
    };
    let body = line.trim_start_matches(is_blank);
    let value = match syntax {
        _ if body.starts_with(['#', ';']) => None,
        Syntax::Patterns => Some(body),
        Syntax::Yaml => {
            let item = body.strip_prefix('-').filter(|rest| rest.starts_with(is_blank));
            let pair = item.unwrap_or(body).split_once(':');
            let value = pair.filter(|(key, value)| is_key(key) && value.chars().next().is_none_or(is_blank));
            value.map(|(_, value)| value).or(item).or(body.is_empty().then_some(body))
        }
        _ if body.starts_with('[') => Some(body),
        _ => body.split_once('=').filter(|(key, _)| is_key(key)).map(|(_, value)| value),
    };
    let Some(padded) = value else { return KeyLine::default() };
    let value = padded.trim_matches(is_blank);
    let is_token = value.contains(|c: char| c.is_ascii_alphanumeric())
        && value.chars().all(|c| c.is_ascii_graphic() || (is_invisible(c) && !c.is_whitespace()));
    let padded_start = start + line.len() - padded.len();
    let value_start = start + line.len() - padded.trim_start_matches(is_blank).len();
    // A translation may begin with a no-break space, or be one. YAML needs a real space first.
    let code_end = if is_token { value_start } else { padded_start + usize::from(syntax == Syntax::Yaml) };
    let place = if is_token { Place::Token } else { Place::Prose };
    KeyLine { end: 0, code_end, value_end: value_start + value.len(), value: Some(place) }
}
