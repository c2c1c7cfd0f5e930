//! Characters that cannot be seen, where they change what code or configuration means.
//!
//! Prose, emoji and scripts such as Persian need them, so one counts only where both the syntax and its ASCII
//! neighbours say that a program will read it.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::{Certainty, Code, Finding, bidi, passage::Passage};
use crate::{
    analysis::Analysis,
    codec::Boundary,
    readers::{
        Syntax,
        places::{CLOSERS, FALSE_SPACES, OPENERS, Place, ZERO_WIDTH, is_invisible, places},
    },
    span::{Offset, Span},
    unicode::Facts,
};

/// A larger file was generated, not typed, and following its syntax would hold up the rest.
const LARGEST_SOURCE: usize = 8 << 20;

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
pub fn find(file: &Analysis) -> Vec<Hit> {
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let all = [FALSE_SPACES, ZERO_WIDTH, OPENERS, CLOSERS].concat();
        let mut builder = AhoCorasick::builder();
        let builder = builder.match_kind(aho_corasick::MatchKind::LeftmostFirst);
        builder.build(all.chars().map(String::from)).expect("a few short patterns")
    });
    let bytes = file.bytes();
    let is_prose = matches!(file.reader.syntax, Syntax::None | Syntax::Table);
    if is_prose || bytes.len() > LARGEST_SOURCE || (file.encoding.is_ascii_compatible() && bytes.is_ascii()) {
        return Vec::new();
    }
    let passage = Passage::new(bytes, file.encoding, Boundary::START);
    let text = &*passage.text;
    let mut place_at = places(text, file.reader.syntax);
    let mut in_file = passage.placer();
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
            Place::Code if is_space => run.1 && file.reader.false_space.is_some(),
            Place::Code => {
                run.1
                    && !(file.reader.ignores)(
                        text[..found.start()].chars().next_back().unwrap_or(' '),
                        character,
                    )
            }
            Place::Token => run.1 && !is_space && character != '\u{AD}',
            _ => false,
        };
        (harms || reorders).then(|| {
            let span = in_file(found.range());
            Hit { offset: span.start.0 as u32, len: span.len() as u8, character, reorders }
        })
    });
    hits.collect()
}

/// Whether the neighbours are ASCII, and do not make a pattern for the character, as in `s/ /_/`.
fn is_among_ascii(before: &str, after: &str) -> bool {
    before.chars().next_back().is_none_or(|c| c.is_ascii() || c == '\u{FEFF}')
        && after.chars().next().is_none_or(|c| c.is_ascii())
        && !(before.ends_with('/') && after.starts_with('/'))
}

/// One finding for each run of the same character.
pub fn findings<'a>(file: &'a Analysis, hits: &'a [Hit]) -> impl Iterator<Item = Finding> + 'a {
    let adjacent = |a: &Hit, b: &Hit| a.character == b.character && a.offset + u32::from(a.len) == b.offset;
    hits.chunk_by(adjacent).map(|run| {
        let Hit { offset, len, character, reorders } = run[0];
        let is_space = FALSE_SPACES.contains(character);
        let consequence = match file.reader.false_space {
            _ if reorders => "it reorders the line on screen, so what people read is not what runs",
            Some(harm) if is_space => harm,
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
