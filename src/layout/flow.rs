//! Text as a reader would see it, not aligned with its bytes.

use unicode_segmentation::UnicodeSegmentation;

use super::{Canvas, Cell, Highlight, Line, Reading, Shape, Symbols, Tone, slots};
use crate::{
    codec::{Unit, UnitKind},
    span::{Offset, Span},
    unicode::{self, Look},
};

/// The longest emoji sequence has ten characters. A longer pile of accents is cut.
const LONGEST_CLUSTER: usize = 12;

/// Whether `next` is part of the same grapheme cluster. CR and LF stay apart, since a CR may be a fault.
pub(super) fn joins(cluster: &[Unit], next: Unit) -> bool {
    let may_join = next.char().is_some_and(|c| c >= '\u{300}' && !('一'..='鿿').contains(&c));
    may_join && (1..LONGEST_CLUSTER).contains(&cluster.len()) && cluster[0].char().is_some() && {
        let text: String = cluster.iter().chain([&next]).flat_map(|unit| unit.chars()).collect();
        text.graphemes(true).nth(1).is_none()
    }
}

pub fn clusters(mut units: &[Unit]) -> impl Iterator<Item = &[Unit]> {
    std::iter::from_fn(move || {
        let len =
            (1..=units.len()).find(|&len| units.get(len).is_none_or(|&next| !joins(&units[..len], next)))?;
        units.split_off(..len)
    })
}

/// Adds a grapheme cluster to the end of a line.
pub fn flow(line: &mut Line, cluster: &[Unit], symbols: Symbols, highlight: Highlight) {
    let chars = || cluster.iter().flat_map(|unit| unit.chars());
    if symbols == Symbols::Joined
        && cluster.len() > 1
        && unicode::emoji_name(&chars().collect::<String>()).is_some()
    {
        let shapes = [Shape::Wide].into_iter().chain(std::iter::repeat(Shape::Accent));
        return chars()
            .zip(shapes)
            .for_each(|(c, shape)| line.put(Cell::new(c, shape, Tone::Plain.under(highlight))));
    }
    // A joiner is ordinary in an emoji or a Persian word, and suspect after an ASCII letter.
    let expects_joiners = cluster.len() > 1
        && chars().next().is_some_and(|base| !base.is_ascii() && Look::of(base) != Look::Hidden);
    let mut has_base = false;
    let mut put = |cell: Cell| {
        let tone = if cell.style.tone == Tone::Lead { Tone::Plain } else { cell.style.tone };
        if cell.shape == Shape::Accent && !has_base {
            line.put(Cell::new('◌', Shape::Sign, tone.under(highlight)));
        }
        has_base = tone == Tone::Plain;
        line.put(Cell { style: tone.under(highlight), ..cell });
    };
    for &unit in cluster {
        match unit.kind {
            UnitKind::Shift(_) if highlight == Highlight::None => {}
            UnitKind::Shift(_) => put(Cell::sign('»', Tone::Control)),
            UnitKind::Char('\t') => "→   ".chars().for_each(|c| put(Cell::sign(c, Tone::Whitespace))),
            UnitKind::Char(c) if Look::of(c) == Look::Hidden && expects_joiners => {
                put(Cell::sign('◊', Tone::Muted));
            }
            UnitKind::Char(c) if Look::of(c) == Look::Hidden => {
                format!("‹{}›", hidden_name(c)).chars().for_each(|c| put(Cell::sign(c, Tone::Hidden)));
            }
            UnitKind::Fault(_) => unit.span.range().for_each(|_| put(Cell::sign('×', Tone::Invalid))),
            UnitKind::Char(_) => put(slots::cells(unit)[0]),
            UnitKind::Pair(..) => {
                unit.chars().for_each(|c| put(slots::cells(Unit { kind: UnitKind::Char(c), ..unit })[0]));
            }
        }
    }
}

pub(super) fn hidden_name(c: char) -> String {
    if c == '\u{FEFF}' { "BOM".into() } else { unicode::name(c).to_lowercase() }
}

/// Units as one line. `highlight` is asked of each cluster.
pub fn flowed(units: &[Unit], symbols: Symbols, highlight: impl Fn(Span) -> Highlight) -> Line {
    let mut line = Line::new();
    clusters(units).for_each(|cluster| flow(&mut line, cluster, symbols, highlight(span_of(cluster))));
    line
}

/// The bytes of some units, of which there is at least one.
pub fn span_of(units: &[Unit]) -> Span {
    Span::new(units[0].span.start, units[units.len() - 1].span.end)
}

pub(super) fn width_of(units: &[Unit], symbols: Symbols) -> usize {
    match units {
        [] => 0,
        [Unit { kind: UnitKind::Char(' '..='~') | UnitKind::Shift(_), .. }] => 1,
        [Unit { kind: UnitKind::Char('一'..='鿿'), .. }] => 2,
        _ => flowed(units, symbols, |_| Highlight::None).width(symbols),
    }
}

/// How the bytes from `offset` on read, in about `width` cells or until they end.
pub fn preview(bytes: &[u8], reading: &Reading, offset: Offset, width: usize) -> Line {
    let units: Vec<_> = reading.units(bytes, offset).take(width + 1).collect();
    flowed(&units, Symbols::Unicode, |_| Highlight::None)
}

/// A preview of `span` in which what `rival` reads the same way is dim.
pub fn contrast(bytes: &[u8], reading: &Reading, rival: &Reading, span: Span, width: usize) -> Line {
    let units: Vec<_> = reading.units_over(bytes, span).take(width + 1).collect();
    let theirs: Vec<_> = rival.units_over(bytes, span).take(4 * width).collect();
    clusters(&units).fold(Line::new(), |line, cluster| {
        let text = flowed(cluster, Symbols::Unicode, |_| Highlight::None);
        let is_alike = theirs
            .binary_search_by_key(&cluster[0].span, |unit| unit.span)
            .is_ok_and(|at| theirs[at] == cluster[0]);
        line.append(if is_alike && cluster[0].fault().is_none() { text.toned(Tone::Muted) } else { text })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::Encoding;

    fn line(bytes: &[u8], symbols: Symbols) -> Line {
        flowed(&Encoding::UTF_8.units(bytes).collect::<Vec<_>>(), symbols, |_| Highlight::None)
    }

    #[test]
    fn nothing_is_hidden() {
        let bytes = [b"\xFF", "\u{FEFF}e\u{301}·\x1B\u{301}\u{A0}a\u{200D}\r\n".as_bytes()].concat();
        assert_eq!(
            line(&bytes, Symbols::Unicode).to_string(),
            "×‹BOM›e\u{301}·•◌\u{301}␣a‹zero width joiner›←↵"
        );
    }

    #[test]
    fn an_emoji_sequence_is_whole_only_where_the_terminal_joins_it() {
        let text = "👩\u{200D}🚀❤\u{FE0F}";
        let joined = line(text.as_bytes(), Symbols::Joined);
        assert_eq!((joined.to_string().as_str(), joined.width(Symbols::Joined)), (text, 4));
        assert_eq!(line(text.as_bytes(), Symbols::Unicode).to_string(), "👩◊🚀❤◊");
    }
}
