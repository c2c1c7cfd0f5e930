//! How far a string reaches in one encoding, judged by its characters alone and by what stands at its ends.

use std::ops::Range;

use super::{
    found::{is_printable, is_textual},
    weights::RANDOM_BYTE,
};
use crate::{
    codec::{Boundary, Encoding, Mode, Unit, UnitKind},
    detect::rough_cost,
    span::{Offset, Span},
};

/// What stands next to a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edge {
    Other,
    /// Such as a length.
    Control,
    /// A NUL, a line end, a BOM or the end of the data.
    Terminator,
}

impl Edge {
    #[inline]
    pub fn of_byte(byte: Option<&u8>) -> Self {
        match byte {
            None | Some(b'\0' | b'\n' | b'\r') => Self::Terminator,
            Some(..b' ' | 0x7F) => Self::Control,
            Some(_) => Self::Other,
        }
    }

    fn of_unit(unit: Option<Unit>) -> Self {
        match unit.map(|unit| unit.kind) {
            None | Some(UnitKind::Char('\u{FEFF}')) => Self::Terminator,
            Some(UnitKind::Char(c @ ..='\x7F')) => Self::of_byte(Some(&(c as u8))),
            Some(_) => Self::Other,
        }
    }

    /// What stands before `at` and what stands at it, where a string in `encoding` would start or end.
    pub fn before(bytes: &[u8], at: usize, encoding: Encoding) -> Self {
        if encoding.is_ascii_compatible() {
            let has_bom = bytes[..at].ends_with(b"\xEF\xBB\xBF");
            return Self::of_byte(bytes.get(at.wrapping_sub(1)).filter(|_| !has_bom));
        }
        let Some(before) = at.checked_sub(encoding.code_unit_len()) else { return Self::Terminator };
        // A byte of flags or of length may stand before UTF-16.
        let of_last_byte = Self::of_byte(bytes.get(at - 1)).min(Self::Control);
        let of_unit = Self::of_unit(encoding.lined_units_from(&bytes[before..at], Boundary::START).next());
        if is_nul_and_length(&bytes[before..], encoding) {
            Self::Terminator
        } else {
            of_unit.max(of_last_byte)
        }
    }

    pub fn after(bytes: &[u8], at: usize, encoding: Encoding) -> Self {
        let rest = &bytes[at..];
        if encoding.is_ascii_compatible() {
            return Self::of_byte(rest.first());
        }
        let unit = encoding
            .lined_units_from(rest, Boundary::START)
            .next()
            .filter(|_| rest.len() >= encoding.code_unit_len());
        Self::of_unit(unit.filter(|&unit| !is_separator(rest, unit, encoding)))
    }

    /// How much likelier a string is for it, from 0 to 1.
    #[inline]
    pub fn share(self) -> f32 {
        [0.0, 0.4, 1.0][self as usize]
    }
}

/// Whether the first character may as well be the NUL of the string before and a length or a flag, as in .NET.
pub fn is_nul_and_length(bytes: &[u8], encoding: Encoding) -> bool {
    encoding == Encoding::UTF_16LE && bytes[0] == 0
}

/// Whether it is surely those two bytes, since as a character it is rare. `一` and `最` are not.
#[inline]
fn is_separator(bytes: &[u8], unit: Unit, encoding: Encoding) -> bool {
    is_nul_and_length(unit.span.of(bytes), encoding) && gain_of(unit) < 0.0
}

/// What a string may lose on its characters, in nats, to reach a terminator.
const TO_TERMINATOR: f32 = 9.0;
/// A string whose gain has fallen this far below its peak has ended.
const FALL: f32 = 14.0;

/// A byte of ASCII always gains a little, so that a rule of `=====` stays with its heading.
const ASCII_GAIN: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Extent {
    pub span: Span,
    pub encoding: Encoding,
    /// By how many nats its characters cost less than as many bytes of noise.
    pub gain: f32,
}

/// The parts of `range` that are most like strings. Decoding starts at its start.
pub fn extents(bytes: &[u8], range: Range<usize>, encoding: Encoding, mut visit: impl FnMut(Extent)) {
    let (text, has_plain_ascii) = (&bytes[..range.end], encoding.is_ascii_compatible());
    let units_from = |at| encoding.units_from(text, Boundary::at(at));
    let (mut units, mut run) = (units_from(Offset(range.start)), Vec::with_capacity(32));
    while let Some(unit) = units.next() {
        if !is_textual(unit.kind) || is_separator(bytes, unit, encoding) {
            best_parts(bytes, &mut run, encoding, &mut visit);
            if units.boundary().mode != Mode::INITIAL {
                // A shift that noise happened to spell must not hide the strings after it.
                units = units_from(unit.span.end);
            }
        } else if has_plain_ascii && is_printable(text[unit.span.start]) {
            let ascii = unit.span.start.rest(text).iter().take_while(|&&byte| is_printable(byte));
            let span = Span::at(unit.span.start, ascii.count());
            run.push((span, ASCII_GAIN * span.len() as f32, true));
            units = units_from(span.end);
        } else {
            run.push((unit.span, gain_of(unit), units.boundary().mode == Mode::INITIAL));
        }
    }
    best_parts(bytes, &mut run, encoding, &mut visit);
}

#[inline]
fn gain_of(unit: Unit) -> f32 {
    match unit.char() {
        Some(c) if !c.is_ascii() => RANDOM_BYTE * unit.span.len() as f32 - rough_cost(c),
        _ => ASCII_GAIN * unit.span.len() as f32,
    }
}

/// Empties a run of text. Each piece of it has its gain, and whether a string could start after it.
fn best_parts(
    bytes: &[u8],
    run: &mut Vec<(Span, f32, bool)>,
    encoding: Encoding,
    visit: &mut impl FnMut(Extent),
) {
    let Some((first, last)) = run.first().zip(run.last()).map(|(first, last)| (first.0.start, last.0.end))
    else {
        return;
    };
    let mut lead = TO_TERMINATOR * Edge::before(bytes, first.0, encoding).share();
    let tail = TO_TERMINATOR * Edge::after(bytes, last.0, encoding).share();
    let empty_at = |start| Extent { span: Span::at(start, 0), encoding, gain: 0.0 };
    let (mut current, mut best) = (empty_at(first), None::<Extent>);
    for (span, gain, may_restart) in run.drain(..) {
        current =
            Extent { span: Span::new(current.span.start, span.end), gain: current.gain + gain, encoding };
        let peak = best.map_or(0.0, |best| best.gain);
        if current.gain + if span.end == last { tail } else { 0.0 } > peak {
            best = Some(current);
        } else if may_restart && (current.gain + lead < 0.0 || current.gain < peak - FALL) {
            best.take().into_iter().for_each(&mut *visit);
            (current, lead) = (empty_at(span.end), 0.0);
        }
    }
    best.into_iter().for_each(visit);
}
