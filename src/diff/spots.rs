//! The places at which two lines that look the same are spelt differently.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::{comparison::Which, outline::Outlines};
use crate::unicode::{Disguise, OddText, first_cluster, is_invisible, noun};

pub const LOST: &str = "lost character";
const BLANKS: [char; 2] = [' ', '\t'];
const LOSS_MARKS: [char; 2] = ['?', '\u{FFFD}'];

/// A place in each line.
pub type Ranges = [Range<usize>; 2];

pub fn common_len(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 1 << 10;
    let blocks = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    blocks + a[blocks..].iter().zip(&b[blocks..]).take_while(|(a, b)| a == b).count()
}

/// What is left of two lines without their common start and end.
pub fn differing([a, b]: [&str; 2]) -> Ranges {
    let start = a.floor_char_boundary(common_len(a.as_bytes(), b.as_bytes()));
    let same = a[start..].chars().rev().zip(b[start..].chars().rev()).take_while(|(a, b)| a == b);
    let end: usize = same.map(|(c, _)| c.len_utf8()).sum();
    [start..a.len() - end, start..b.len() - end]
}

/// `None` if the lines differ to the eye.
pub fn spots(lines: [&str; 2], outlines: &mut Outlines) -> Option<Vec<Ranges>> {
    let (mut at, mut found) = ([0, 0], Vec::new());
    loop {
        let rests = [0, 1].map(|side| &lines[side][at[side]..]);
        let pieces = rests.map(first_cluster);
        let lens = match pieces {
            ["", ""] => return Some(found),
            [a, b] if a == b => [a.len(); 2],
            _ => {
                let lens = alike_lens(rests, pieces, outlines)?;
                found.push([0, 1].map(|side| at[side]..at[side] + lens[side]));
                lens
            }
        };
        at = [at[0] + lens[0], at[1] + lens[1]];
    }
}

/// The lengths of the shortest starts of two texts that look the same.
fn alike_lens(rests: [&str; 2], pieces: [&str; 2], outlines: &mut Outlines) -> Option<[usize; 2]> {
    let mut shapes = pieces.map(|piece| {
        let mut shape = String::new();
        outlines.push(piece, &mut shape);
        shape
    });
    let mut lens = pieces.map(str::len);
    let leading = |side: usize, set: [char; 2]| rests[side].len() - rests[side].trim_start_matches(set).len();
    for (own, other) in [(0, 1), (1, 0)] {
        let ordered =
            |own_len, other_len| Some(if own == 0 { [own_len, other_len] } else { [other_len, own_len] });
        if pieces[own] == "\x1B"
            && let Some(colour_code) = OddText::at(rests[own], 0)
        {
            return ordered(colour_code.span.len(), 0);
        } else if lens[own] > 0
            && (shapes[own].is_empty() || (lens[other] == 0 && shapes[own].trim().is_empty()))
        {
            return ordered(lens[own], 0);
        } else if pieces[own] == "\t" && pieces[other] == " " {
            return ordered(leading(own, BLANKS), leading(other, BLANKS));
        } else if matches!(pieces[own], "–" | "—")
            && rests[other].starts_with("--")
            && !rests[own][lens[own]..].starts_with(['-', '–', '—'])
        {
            return ordered(lens[own], 2);
        } else if pieces[own].starts_with(LOSS_MARKS)
            && !pieces[other].is_ascii()
            && shapes[own] != shapes[other]
        {
            // A mark may stand for a character or for each of its bytes.
            let (marks, next) = rests[own].split_at(leading(own, LOSS_MARKS));
            let lost = rests[other]
                .chars()
                .take(marks.chars().count())
                .take_while(|&c| !c.is_ascii() && !next.starts_with(c));
            return ordered(marks.len(), lost.map(char::len_utf8).sum());
        }
    }
    // One piece may look like several, as ﬁ does.
    while shapes[0] != shapes[1] {
        let short = usize::from(shapes[1].len() < shapes[0].len());
        let next = first_cluster(&rests[short][lens[short]..]);
        (!next.is_empty() && shapes[1 - short].starts_with(&shapes[short])).then_some(())?;
        outlines.push(next, &mut shapes[short]);
        lens[short] += next.len();
    }
    Some(lens)
}

/// The side with the odder spelling, and what that is called.
pub fn blame(lines: [&str; 2], ranges: &Ranges) -> (Which, String) {
    let texts = [0, 1].map(|side| &lines[side][ranges[side].clone()]);
    let judged = |side: usize| -> (u8, String) {
        let (text, other, at) = (texts[side], texts[1 - side], ranges[side].start);
        let Some(first) = text.chars().next() else { return (0, String::new()) };
        // Each character of a long run is a spot, so none may look to the run's end.
        let near = &lines[side][..lines[side].ceil_char_boundary(at + 128)];
        let oddity = OddText::decomposed(near, at)
            .filter(|_| text.nfc().eq(other.nfc()))
            .or_else(|| OddText::at(near, at));
        match oddity {
            _ if LOSS_MARKS.contains(&first)
                && !other.is_ascii()
                && !other.starts_with(['？', '︖', '﹖']) =>
            {
                (5, LOST.into())
            }
            Some(oddity) => (4, noun(text, oddity.disguise)),
            None if is_invisible(first) => (4, noun(text, Disguise::Hidden)),
            None if first == '\t' => (3, if other.is_empty() { "trailing tab" } else { "tab" }.into()),
            None if first == ' ' && other.is_empty() => (3, "trailing space".into()),
            None => (
                1 + u8::from(!text.is_ascii()) + u8::from(!text.chars().eq(text.nfkc())),
                noun(text, Disguise::Letter),
            ),
        }
    };
    let (a, b) = (judged(0), judged(1));
    if a.0 > b.0 { (Which::A, a.1) } else { (Which::B, b.1) }
}
