//! How a unit looks: one cell for each of its bytes, so that text lines up with hex.

use std::sync::{
    OnceLock,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use super::{Cell, Reading, Shape, Symbols, Tone};
use crate::{
    codec::{Encoding, Unit, UnitKind},
    span::{Offset, Span},
    unicode::Look,
};

/// The longest unit of any encoding.
pub(super) const LONGEST: usize = 6;

/// Fills the bytes of a character that its symbol does not need.
pub(super) const FILLER: char = '·';

/// A cell for each byte of `span`.
pub(super) fn read(bytes: &[u8], reading: &Reading, span: Span, symbols: Symbols) -> Vec<Cell> {
    // Units hang over both ends of the span.
    let mut slots = vec![Cell::sign(FILLER, Tone::Muted); span.len() + 2 * LONGEST];
    for stretch in reading.stretches(bytes, span) {
        let (text, encoding, base) = (stretch.span.of(bytes), stretch.encoding, stretch.span.start);
        let end = Offset(span.end.min(stretch.span.end) - base);
        if reading.is_of_strings() && stretch.ambiguous {
            let shown = Span::new(base.max(span.start), base + end.0);
            let slots = slots[shown.start + LONGEST - span.start..].iter_mut();
            slots.zip(shown.of(bytes)).for_each(|(slot, &byte)| *slot = between_strings(byte));
            continue;
        }
        let memo = WideMemo::of(encoding);
        let mut next = reading.start_in(bytes, stretch, span.start);
        let (mut shades, mut units) = (Shades::default(), encoding.lined_units_from(text, next));
        while next.offset < end {
            let slots = &mut slots[base + next.offset.0 + LONGEST - span.start..];
            let copied = memo.map_or(0, |memo| {
                memo.copy(Span::new(next.offset, end).of(text), next.offset, slots, &mut shades)
            });
            if copied > 0 {
                next.offset += copied;
                continue;
            }
            if units.boundary().offset != next.offset {
                units = encoding.lined_units_from(text, next);
            }
            let Some(unit) = units.next() else { break };
            next = units.boundary();
            let tones = shades.next(unit.span, unit.char().is_some_and(|c| !c.is_ascii()));
            fill(slots, unit, tones, symbols);
            if let (Some(memo), &[lead, trail], Some(c)) = (memo, unit.span.of(text), unit.char())
                && Look::of(c) == Look::Wide
            {
                memo.entry(lead, trail).store(c.into(), Relaxed);
            }
        }
    }
    slots.drain(..LONGEST);
    slots.truncate(span.len());
    for mend in reading.mends_over(span) {
        for &unit in mend.units(bytes) {
            let cells = unit.char().map(|_| aligned(unit, symbols)).into_iter().flatten();
            let cells = cells.chain(std::iter::repeat(Cell::sign(FILLER, Tone::Muted)));
            for (offset, cell) in
                unit.span.range().map(Offset).zip(cells).filter(|&(at, _)| span.contains(at))
            {
                slots[offset - span.start] = cell;
            }
        }
    }
    slots
}

/// In binary data, what is no string recedes.
#[inline]
pub(super) fn between_strings(byte: u8) -> Cell {
    match byte {
        0 => Cell::sign('⋄', Tone::Faint),
        b' '..=b'~' => Cell::sign(byte.into(), Tone::Muted),
        _ => Cell::sign(FILLER, Tone::Muted),
    }
}

/// The wide character of each two-byte code met so far, or 0. It makes a coloured `dump` of CJK text three times as fast.
struct WideMemo(Box<[AtomicU32]>);

impl WideMemo {
    /// Only where a byte at a boundary means the same whatever came before it.
    fn of(encoding: Encoding) -> Option<&'static Self> {
        static MEMOS: [OnceLock<WideMemo>; Encoding::COUNT] = [const { OnceLock::new() }; Encoding::COUNT];
        let len = if encoding == Encoding::UTF_8 || encoding.is_single_byte() { 1 } else { 0x8000 };
        let empty = || Self((0..len).map(|_| AtomicU32::new(0)).collect());
        encoding.is_ascii_compatible().then(|| MEMOS[encoding.index()].get_or_init(empty))
    }

    /// Encodings with no wide two-byte codes have one entry, which stays 0.
    #[inline]
    fn entry(&self, lead: u8, trail: u8) -> &AtomicU32 {
        &self.0[usize::from(u16::from_be_bytes([lead, trail])) & (self.0.len() - 1)]
    }

    /// Fills slots for as long as `text` is printable ASCII or known codes, and returns how many.
    #[inline]
    fn copy(&self, text: &[u8], offset: Offset, slots: &mut [Cell], shades: &mut Shades) -> usize {
        let mut at = 0;
        loop {
            match text[at..] {
                [byte @ b' '..=b'~', ..] => {
                    *shades = Shades::default();
                    slots[at] = printable(byte.into());
                    at += 1;
                }
                [lead @ 0x80..=0xFF, trail, ..]
                    if let Some(c @ '\x01'..) = char::from_u32(self.entry(lead, trail).load(Relaxed)) =>
                {
                    let (lead, continuation) = shades.next(Span::at(offset + at, 2), true);
                    slots[at] = Cell::new(c, Shape::Wide, lead);
                    slots[at + 1] = Cell::new(FILLER, Shape::Covered, continuation);
                    at += 2;
                }
                _ => return at,
            }
        }
    }
}

/// Gives neighbouring characters different shades, which stay the same as the view scrolls.
#[derive(Default)]
struct Shades {
    was_other: Option<bool>,
}

impl Shades {
    /// The tones of the unit's first byte and of the rest.
    #[inline]
    fn next(&mut self, unit: Span, is_shaded: bool) -> (Tone, Tone) {
        let by_place = || (unit.start.0 / unit.len()) % 2 == 1;
        self.was_other = is_shaded.then(|| self.was_other.map_or_else(by_place, |was_other| !was_other));
        if self.was_other == Some(true) {
            (Tone::OtherLead, Tone::OtherContinuation)
        } else {
            (Tone::Lead, Tone::Continuation)
        }
    }
}

/// The commonest units are written in place.
#[inline]
fn fill(slots: &mut [Cell], unit: Unit, (lead, continuation): (Tone, Tone), symbols: Symbols) {
    match (unit.kind, unit.span.len()) {
        (UnitKind::Fault(_), 1) => slots[0] = Cell::sign('×', Tone::Invalid),
        (UnitKind::Char(c), len @ (2 | 3)) if Look::of(c) == Look::Wide => {
            slots[0] = Cell::new(c, Shape::Wide, lead);
            slots[1] = Cell::new(FILLER, Shape::Covered, continuation);
            slots[2..len].fill(Cell::sign(FILLER, continuation));
        }
        (UnitKind::Char(c @ ' '..='~'), len) => {
            slots[0] = printable(c);
            slots[1..len].fill(Cell::sign(FILLER, Tone::Muted));
        }
        (UnitKind::Char(c), len) if symbols != Symbols::CjkWidths && Look::of(c) == Look::Narrow => {
            slots[0] = Cell::new(c, Shape::Narrow, lead);
            slots[1..len].fill(Cell::sign(FILLER, continuation));
        }
        _ => {
            for (slot, cell) in slots.iter_mut().zip(aligned(unit, symbols)) {
                let tone = match cell.style.tone {
                    Tone::Lead => lead,
                    Tone::Continuation => continuation,
                    other => other,
                };
                *slot = Cell { style: tone.into(), ..cell };
            }
        }
    }
}

#[inline(never)]
pub(super) fn aligned(unit: Unit, symbols: Symbols) -> [Cell; LONGEST] {
    let mut cells = cells(unit);
    if symbols == Symbols::CjkWidths && cells[0].shape == Shape::Narrow && cells[0].width(symbols) == 2 {
        if unit.span.len() == 1 || matches!(unit.kind, UnitKind::Pair(..)) {
            // There is no spare byte for a character that this terminal draws wide.
            cells[0] = Cell::sign('▯', Tone::Lead);
        } else {
            (cells[0].shape, cells[1].shape) = (Shape::Wide, Shape::Covered);
        }
    }
    cells
}

#[inline]
fn printable(c: char) -> Cell {
    Cell::sign(c, if c == ' ' { Tone::Whitespace } else { Tone::Plain })
}

/// Only as many of these count as the unit has bytes.
pub(super) fn cells(unit: Unit) -> [Cell; LONGEST] {
    let filler = Cell::sign(FILLER, Tone::Continuation);
    let letter = |c, shape| Cell::new(c, shape, Tone::Lead);
    let ascii = |cell| padded(&[cell], Cell::sign(FILLER, Tone::Muted));
    let c = match unit.kind {
        UnitKind::Char(c @ ' '..='~') => return ascii(printable(c)),
        UnitKind::Pair(base, accent) if Look::of(base) != Look::Wide => {
            return padded(&[letter(base, Shape::Narrow), letter(accent, Shape::Accent)], filler);
        }
        UnitKind::Char(c) | UnitKind::Pair(c, _) => c,
        UnitKind::Shift(_) => return [Cell::sign('»', Tone::Control); LONGEST],
        UnitKind::Fault(_) => return [Cell::sign('×', Tone::Invalid); LONGEST],
    };
    let first = match Look::of(c) {
        Look::Wide if unit.span.len() > 1 => {
            return padded(&[letter(c, Shape::Wide), Cell { shape: Shape::Covered, ..filler }], filler);
        }
        Look::Narrow => letter(c, Shape::Narrow),
        Look::Combining => letter(c, Shape::Accent),
        Look::Wide | Look::Unknown => letter('▯', Shape::Sign),
        Look::Blank => Cell::sign('␣', Tone::Whitespace),
        Look::Control => return ascii(control(c)),
        Look::Hidden => return hidden(c, unit.span.len()).map(|symbol| Cell::sign(symbol, Tone::Hidden)),
    };
    padded(&[first], filler)
}

fn padded<T: Copy>(start: &[T], filler: T) -> [T; LONGEST] {
    std::array::from_fn(|at| start.get(at).copied().unwrap_or(filler))
}

fn control(c: char) -> Cell {
    match c {
        '\n' => Cell::sign('↵', Tone::Whitespace),
        '\r' => Cell::sign('←', Tone::Whitespace),
        '\t' => Cell::sign('→', Tone::Whitespace),
        '\0' => Cell::sign('⋄', Tone::Control),
        _ => Cell::sign('•', Tone::Control),
    }
}

/// A hidden character's initials, where its bytes leave room for them.
fn hidden(c: char, len: usize) -> [char; LONGEST] {
    let initials = match c {
        _ if len < 3 => return padded(&['◊'], FILLER),
        '\u{FEFF}' => b"BOM",
        '\u{200B}' => b"ZWS",
        '\u{200D}' => b"ZWJ",
        '\u{200E}' => b"LRM",
        '\u{200F}' => b"RLM",
        '\u{202A}' => b"LRE",
        '\u{202B}' => b"RLE",
        '\u{202C}' => b"PDF",
        '\u{202D}' => b"LRO",
        '\u{202E}' => b"RLO",
        '\u{2066}' => b"LRI",
        '\u{2067}' => b"RLI",
        '\u{2068}' => b"FSI",
        '\u{2069}' => b"PDI",
        _ => return padded(&['◊'], FILLER),
    };
    padded(&initials.map(char::from), FILLER)
}
