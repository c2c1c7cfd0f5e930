//! Characters that cannot be seen, where they change what code or configuration means.
//!
//! Prose, emoji and scripts such as Persian need them, so one counts only where both the syntax and its ASCII
//! neighbours say that a program will read it.

mod bidi;
mod code;
mod settings;

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::{Certainty, Code, Finding, examiner::File, role::Role, stretch::Stretch};
use crate::{
    codec::Boundary,
    span::{Offset, Span},
    unicode::Facts,
};

/// A larger file was generated, not typed, and following its syntax would hold up the rest.
const LARGEST_SOURCE: usize = 8 << 20;

const FALSE_SPACES: &str = "\u{A0}\u{2002}\u{2003}\u{2007}\u{2008}\u{2009}\u{200A}\u{202F}\u{205F}\u{3000}";
const ZERO_WIDTH: &str = "\u{AD}\u{200B}\u{200C}\u{200D}\u{200E}\u{200F}\u{2060}\u{3164}";

fn is_invisible(c: char) -> bool {
    !c.is_ascii()
        && [FALSE_SPACES, ZERO_WIDTH, bidi::OPENERS, bidi::CLOSERS].iter().any(|set| set.contains(c))
}

/// What the syntax makes of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    /// Names, keywords, indentation and separators.
    Code,
    /// A value with no spaces, such as a URL or a key, where a pasted zero-width character does harm.
    Token,
    /// Strings, comments and sentences.
    Prose,
}

/// One harmful character. Kept small, since a file can hold millions.
#[derive(Clone, Copy)]
pub struct Hit {
    pub offset: u32,
    len: u8,
    character: char,
    /// It turns the rest of its line around, whatever the syntax there.
    reorders: bool,
}

/// The harmful characters of the whole file, in order.
pub fn find(file: &File) -> Vec<Hit> {
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let all = [FALSE_SPACES, ZERO_WIDTH, bidi::OPENERS, bidi::CLOSERS].concat();
        let mut builder = AhoCorasick::builder();
        let builder = builder.match_kind(aho_corasick::MatchKind::LeftmostFirst);
        builder.build(all.chars().map(String::from)).expect("a few short patterns")
    });
    let bytes = file.subject.bytes;
    let is_prose = matches!(file.role, Role::Other | Role::Table);
    if is_prose || bytes.len() > LARGEST_SOURCE || (file.encoding.is_ascii_compatible() && bytes.is_ascii()) {
        return Vec::new();
    }
    let stretch = Stretch::new(bytes, file.encoding, Boundary::START);
    let text = &*stretch.text;
    let mut place_at: Box<dyn FnMut(usize) -> Place> = match code::Lexer::new(text, file.role) {
        Some(mut lexer) => Box::new(move |at| lexer.place_at(at)),
        None => Box::new(settings::places(text, file.role)),
    };
    let mut in_file = stretch.placer();
    let mut reorders_at = bidi::reorderings(text);
    let mut run = (0, false);
    let hits = SEARCH.find_iter(text).filter_map(|found| {
        let character = text[found.range()].chars().next()?;
        if found.start() >= run.0 {
            let after = text[found.start()..].trim_start_matches(is_invisible);
            run = (text.len() - after.len(), is_among_ascii(&text[..found.start()], after));
        }
        let reorders = reorders_at(found.start(), character);
        let is_space = FALSE_SPACES.contains(character);
        let harms = match place_at(found.start()) {
            Place::Code if is_space => run.1 && !allows_false_spaces(file),
            Place::Code => run.1,
            Place::Token => run.1 && !is_space && character != '\u{AD}',
            Place::Prose => false,
        };
        (harms || reorders).then(|| {
            let span = in_file(found.range());
            Hit { offset: span.start.0 as u32, len: span.len() as u8, character, reorders }
        })
    });
    hits.collect()
}

/// The offsets of the BOMs that a program holds in its strings and comments.
pub fn quoted_boms(file: &File) -> Vec<Offset> {
    let bytes = file.subject.bytes;
    if !file.role.is_program() || file.role == Role::Php || bytes.len() > LARGEST_SOURCE {
        return Vec::new();
    }
    let stretch = Stretch::new(bytes, file.encoding, Boundary::START);
    let Some(mut lexer) = code::Lexer::new(&stretch.text, file.role) else { return Vec::new() };
    let mut in_file = stretch.placer();
    let quoted = stretch.text.match_indices('\u{FEFF}').filter(|&(at, _)| lexer.place_at(at) == Place::Prose);
    quoted.map(|(at, bom)| in_file(at..at + bom.len()).start).collect()
}

/// Whether a character stands alone in quotes, as it does in text that speaks of it.
pub fn is_quoted_alone(before: &str, after: &str) -> bool {
    ['"', '\'', '`'].into_iter().any(|quote| before.ends_with(quote) && after.starts_with(quote))
}

/// These languages take any Unicode space for a space.
fn allows_false_spaces(file: &File) -> bool {
    matches!(file.role, Role::JavaScript | Role::PowerShell)
}

/// Whether the neighbours are ASCII, and do not make a pattern for the character, as in `s/ /_/`.
fn is_among_ascii(before: &str, after: &str) -> bool {
    before.chars().next_back().is_none_or(|c| c.is_ascii() || c == '\u{FEFF}')
        && after.chars().next().is_none_or(|c| c.is_ascii())
        && !(before.ends_with('/') && after.starts_with('/'))
}

/// One finding for each run of the same character.
pub fn findings<'a>(file: &'a File, hits: &'a [Hit]) -> impl Iterator<Item = Finding> + 'a {
    let adjacent = |a: &Hit, b: &Hit| a.character == b.character && a.offset + u32::from(a.len) == b.offset;
    hits.chunk_by(adjacent).map(|run| {
        let Hit { offset, len, character, reorders } = run[0];
        let is_space = FALSE_SPACES.contains(character);
        let consequence = match file.role {
            _ if reorders => "it reorders the line on screen, so what people read is not what runs",
            Role::Yaml if is_space => "YAML takes it for part of the key or value, not for a space",
            Role::Shell | Role::Docker | Role::Make if is_space => {
                "the shell takes it for part of a word, not for a space"
            }
            _ if is_space => "it looks like a space, but the file's reader does not take it for one",
            _ => "it cannot be seen, but makes this a different name or value",
        };
        let problem = move |_| {
            format!("{} (U+{:04X}): {consequence}.", Facts::of(character).name, u32::from(character))
        };
        let (remedy, new) = if is_space {
            ("Replace it with a space.", " ".repeat(run.len()))
        } else {
            ("Remove it.", String::new())
        };
        Finding::new(
            Code::InvisibleCharacter,
            Span::at(Offset(offset as usize), usize::from(len) * run.len()),
            problem,
            remedy,
        )
        .replaced_by(file.encoding.encode(&new).unwrap_or_default(), Certainty::Guess)
    })
}
