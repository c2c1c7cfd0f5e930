//! Text that is gone: what stands in its place, and why nothing brings it back.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, MatchKind};
use itertools::Itertools;

use super::fields::{LONGEST, cell_around};

/// A run of a line where text was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LostText {
    pub span: Range<usize>,
    pub cause: LossCause,
}

/// How text was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LossCause {
    /// U+FFFD.
    Replaced,
    /// U+FFFD saved as UTF-8, then read as another encoding.
    ReplacedThenMisread { mark: &'static str, reader: &'static str },
    /// Bytes CC.
    StackFill,
    /// Bytes CD.
    HeapFill,
    /// Letters that an encoder had no bytes for.
    QuestionMarks,
}

impl std::fmt::Display for LossCause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const GONE: &str = "the bytes that it replaced were never saved";
        const NEVER: &str = "no text was ever stored there";
        match self {
            Self::Replaced => {
                write!(f, "U+FFFD stands where a decoder met bytes that it could not read; {GONE}")
            }
            Self::ReplacedThenMisread { mark, reader } => {
                write!(f, "{mark} is U+FFFD, saved as UTF-8 and then read as {reader}; {GONE}")
            }
            Self::QuestionMarks => {
                write!(
                    f,
                    "? stands inside words where an encoder had no bytes for a letter; the letters were never saved"
                )
            }
            Self::StackFill => {
                write!(f, "烫烫烫 is bytes CC read as GBK, MSVC's debug fill for unset stack memory; {NEVER}")
            }
            Self::HeapFill => {
                write!(f, "屯屯屯 is bytes CD read as GBK, MSVC's debug fill for unset heap memory; {NEVER}")
            }
        }
    }
}

const fn misread(mark: &'static str, reader: &'static str) -> (&'static str, LossCause) {
    (mark, LossCause::ReplacedThenMisread { mark, reader })
}

pub const MARKS: [(&str, LossCause); 8] = [
    ("\u{FFFD}", LossCause::Replaced),
    misread("锟斤拷", "GBK"),
    misread("嚙踝蕭", "Big5"),
    misread("占쏙옙", "EUC-KR"),
    misread("ï¿½", "windows-1252"),
    misread("пїЅ", "windows-1251"),
    ("烫烫烫", LossCause::StackFill),
    ("屯屯屯", LossCause::HeapFill),
];

/// Marks this close together are one loss: stray characters survive between them by chance.
const NEAR: usize = 16;

fn is_fill(c: char) -> bool {
    matches!(c, '烫' | '屯')
}

static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    // Of the kinds of match, only the leftmost ones are searched with SIMD.
    let marks = MARKS.map(|(mark, _)| mark);
    AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(marks).expect("a few short patterns")
});

/// The places in `line` where text was lost, in order.
pub(super) fn lost_text(line: &str) -> impl Iterator<Item = LostText> {
    let mut marks = FINDER
        .find_iter(line)
        .map(|found| LostText { span: found.range(), cause: MARKS[found.pattern()].1 })
        .peekable();
    std::iter::from_fn(move || {
        let mut loss = marks.next()?;
        while let Some(next) =
            marks.next_if(|next| next.cause == loss.cause && next.span.start <= loss.span.end + NEAR)
        {
            loss.span.end = next.span.end;
        }
        // A fill need not be a multiple of three long.
        let rest = &line[loss.span.end..];
        let fill = line[..loss.span.end].chars().next_back().filter(|&c| is_fill(c));
        loss.span.end += fill.map_or(0, |fill| rest.len() - rest.trim_start_matches(fill).len());
        Some(loss)
    })
    .filter(|loss| !is_mention(line, &loss.span))
}

/// Whether the text speaks of U+FFFD, as code and manuals about encodings do, and has lost nothing.
fn is_mention(line: &str, span: &Range<usize>) -> bool {
    const REACH: usize = 120;
    let (before, after) = (&line[..span.start], &line[span.end..]);
    let is_quoted = [('\'', '\''), ('"', '"'), ('`', '`'), ('(', ')'), ('[', ']'), ('‘', '’'), ('“', '”')]
        .iter()
        .any(|&(open, close)| before.ends_with(open) && after.starts_with(close));
    let around = &line.as_bytes()[span.start.saturating_sub(REACH)..line.len().min(span.end + REACH)];
    let names =
        |name: &str| around.windows(name.len()).any(|word| word.eq_ignore_ascii_case(name.as_bytes()));
    (is_quoted && &line[span.clone()] == "\u{FFFD}") || names("fffd") || names("replacement char")
}

/// The cells in which letters have become question marks, as in `zosta?a wys?ana`.
///
/// One such word may be a pattern, an address or a missing space, so it takes two different ones, in plain prose.
pub fn question_marks(bytes: &[u8]) -> impl Iterator<Item = LostText> {
    let is_in_word = move |&at: &usize| {
        at > 0 && bytes[at - 1].is_ascii_alphabetic() && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
    };
    let mut done = 0;
    memchr::memchr_iter(b'?', bytes).filter(is_in_word).filter_map(move |at| {
        let cell = (at >= done).then(|| cell_around(bytes, at, LONGEST))?;
        let start = cell.start.max(std::mem::replace(&mut done, cell.end));
        let text = str::from_utf8(&bytes[start..cell.end]).ok()?;
        let words = text.split(' ').map(|word| word.trim_matches(['"', '\'', '.', ',', '!', ':', '(', ')']));
        let (first, second) = words.filter(|word| has_lost_letters(word)).unique().next_tuple()?;
        let span = start + text.find(first)?..start + text.rfind(second)? + second.len();
        let is_prose = !text.contains(['\\', '|', '*', '^', '$', '[', '{', '+', '`', '=']);
        is_prose.then_some(LostText { span, cause: LossCause::QuestionMarks })
    })
}

fn has_lost_letters(word: &str) -> bool {
    let small = word.strip_prefix(char::is_uppercase).unwrap_or(word);
    word.len() > 3
        && small.chars().all(|c| c.is_lowercase() || c == '?')
        && word.trim_matches('?').contains('?')
}
