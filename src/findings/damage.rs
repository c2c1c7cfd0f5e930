//! Bytes that are no character, and shifts that are never undone.

use arrayvec::ArrayVec;
use itertools::Itertools;

use super::{Certainty, Code, Finding, Quoting, examiner::File};
use crate::{
    codec::{Boundary, Encoding, Fault, Mode, Unit, UnitKind},
    span::{Offset, Span},
};

/// The character that two surrogates stand for, as CESU-8 and Java write it: three bytes for each half.
fn cesu8_pair(first: Unit, second: Unit) -> Option<char> {
    let (Fault::Surrogate(high), Fault::Surrogate(low)) = (first.fault()?, second.fault()?) else {
        return None;
    };
    char::decode_utf16([high, low])
        .next()?
        .ok()
        .filter(|_| first.span.len() == 3 && first.span.end == second.span.start)
}

/// A finding for each CESU-8 pair and for each run of other faults.
pub fn invalid_bytes(file: &File, faults: &[Unit], found: &mut Vec<Finding>) {
    let pair_at = |units: &[Unit]| units.first_chunk().and_then(|&[first, second]| cesu8_pair(first, second));
    let mut rest = faults;
    while let Some(&first) = rest.first() {
        if let Some(c) = pair_at(rest) {
            found.push(cesu8(Span::new(first.span.start, rest[1].span.end), c));
            rest = &rest[2..];
            continue;
        }
        let joins =
            |&at: &usize| rest[at].span.start == rest[at - 1].span.end && pair_at(&rest[at..]).is_none();
        let count = 1 + (1..rest.len()).take_while(joins).count();
        found.extend(first.fault().map(|fault| run(file, first.span, fault, rest[count - 1].span.end)));
        rest = &rest[count..];
    }
}

fn cesu8(span: Span, c: char) -> Finding {
    let problem = move |quoting: Quoting| {
        let what = quoting.choose(format!("U+{:04X}", u32::from(c)), "A character");
        format!("{what} is written as two surrogates, as CESU-8 and Java do: strict UTF-8 readers reject it.")
    };
    Finding::new(Code::InvalidBytes, span, problem, "Write it as one four-byte character.")
        .replaced_by(c.to_string(), Certainty::Guess)
}

fn run(file: &File, first: Span, fault: Fault, end: Offset) -> Finding {
    let (encoding, more) = (file.encoding, end - first.end);
    let code: ArrayVec<u8, 4> = first.of(file.subject.bytes).iter().copied().take(4).collect();
    let problem = move |quoting: Quoting| {
        let discreet = format!("Not {encoding} ({})", fault.label());
        let what =
            quoting.choose(format!("{:02X} is not {encoding} ({fault})", code.iter().format(" ")), &discreet);
        let more = match more {
            0 => String::new(),
            1 => ", nor is the next byte".into(),
            _ => format!(", nor are the next {more} bytes"),
        };
        format!("{what}{more}: strict readers stop here, and others show U+FFFD.")
    };
    let remedy = match fault {
        _ if file.detection.ambiguous => "The encoding is only a guess: name it with -e if you know it.",
        Fault::Overlong(0) => "This is Java's modified UTF-8 for NUL; read it with DataInput.readUTF.",
        Fault::CutShort { have: 2.., .. } => {
            "Restore the text from its source, and cut at characters, not at bytes."
        }
        Fault::Outside { .. } => "Read the file in the wider encoding.",
        _ => "Retype the character or restore it from its source.",
    };
    Finding::new(Code::InvalidBytes, Span::new(first.start, end), problem, remedy)
}

/// ISO-2022-JP must return to ASCII or JIS-Roman before each line's end and the file's.
///
/// The faults that follow from a missing return are taken out of `faults`.
pub fn unfinished_shifts(
    file: &File,
    start: Boundary,
    end: Offset,
    faults: &mut Vec<Unit>,
    found: &mut Vec<Finding>,
) {
    let bytes = file.subject.bytes;
    let is_shifted = |mode| matches!(mode, Mode::TwoByte | Mode::Katakana);
    let follows_line_end = start.offset > Offset::START && matches!(bytes[start.offset - 1], b'\r' | b'\n');
    let (mut mode, mut last) = (start.mode, Span::at(start.offset, 0));
    let mut overrun = is_shifted(mode) && follows_line_end;
    faults.clear();
    for unit in Encoding::ISO_2022_JP.units_from(end.before(bytes), start) {
        match unit.kind {
            UnitKind::Shift(to) => (mode, overrun) = (to, false),
            _ if overrun => {}
            _ if is_shifted(mode) && matches!(unit.span.of(bytes), b"\r" | b"\n") => {
                found.push(unfinished(bytes, last, mode));
                overrun = true;
            }
            UnitKind::Fault(_) => faults.push(unit),
            _ => {}
        }
        last = unit.span;
    }
    if end == Offset::end_of(bytes) && is_shifted(mode) && !overrun {
        found.push(unfinished(bytes, last, mode));
    }
}

fn unfinished(bytes: &[u8], last: Span, mode: Mode) -> Finding {
    let ends_file = matches!(last.end.rest(bytes), [] | [b'\n' | b'\r'] | [b'\r', b'\n']);
    let (place, victim) = if ends_file { ("file", "anything appended") } else { ("line", "the next line") };
    let problem = format!("The {place} ends while shifted to {mode}: {victim} is read as Japanese too.");
    let finding = Finding::plain(Code::UnfinishedShift, last, problem, "Add ESC ( B here.");
    // After half a character the text was cut, and closing the shift would hide that.
    let is_whole = mode == Mode::Katakana || last.len() > 1;
    if ends_file && is_whole {
        finding.replaced_by([last.of(bytes), Mode::Ascii.escape()].concat(), Certainty::Certain)
    } else {
        finding
    }
}
