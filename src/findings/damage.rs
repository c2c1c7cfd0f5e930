//! Bytes that are no character, and shifts that are never undone.

use arrayvec::ArrayVec;
use itertools::Itertools;

use super::{Certainty, Code, Finding, Quoting};
use crate::{
    analysis::Analysis,
    codec::{self, Boundary, Encoding, Fault, Mode, Unit, UnitKind},
    span::{Offset, Span},
};

/// A finding for each CESU-8 pair and for each run of other faults.
pub fn invalid_bytes(file: &Analysis, faults: &[Unit], found: &mut Vec<Finding>) {
    let is_utf8 = file.encoding == Encoding::UTF_8;
    let pair_at = |units: &[Unit]| {
        let [first, _] = units.first_chunk().filter(|_| is_utf8)?;
        codec::cesu8_pair(first.span.start.rest(file.bytes()))
    };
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

pub fn unmarked_data(span: Span) -> Finding {
    let problem = "This string reads as no language: in a text column it loads garbled, or not at all.";
    Finding::plain(
        Code::InvalidBytes,
        span,
        problem,
        "If it is a BLOB, put _binary before it, or dump again with --hex-blob.",
    )
}

fn cesu8(span: Span, c: char) -> Finding {
    let problem = move |quoting: Quoting| {
        let what = quoting.choose(format!("U+{:04X}", u32::from(c)), "A character");
        format!("{what} is written as two surrogates, as CESU-8 and Java do: strict UTF-8 readers reject it.")
    };
    Finding::new(Code::InvalidBytes, span, problem, "Write it as one four-byte character.")
        .replaced_by(c.to_string(), Certainty::Guess)
}

fn run(file: &Analysis, first: Span, fault: Fault, end: Offset) -> Finding {
    let (encoding, more) = (file.encoding, end - first.end);
    let code: ArrayVec<u8, 4> = first.of(file.bytes()).iter().copied().take(4).collect();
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

/// An encoding with shifts must shift back before each line's end and the file's.
///
/// The faults that follow from a missing return are taken out of `faults`.
pub fn unfinished_shifts(
    file: &Analysis,
    start: Boundary,
    end: Offset,
    faults: &mut Vec<Unit>,
    found: &mut Vec<Finding>,
) {
    let bytes = file.bytes();
    let is_shifted = |mode: Mode| mode.owed_shift().is_some();
    let follows_line_end = start.offset > Offset::START && matches!(bytes[start.offset - 1], b'\r' | b'\n');
    let (mut mode, mut last) = (start.mode, Span::at(start.offset, 0));
    let mut overrun = is_shifted(mode) && follows_line_end;
    faults.clear();
    let mut units = file.encoding.units_from(end.before(bytes), start);
    while let Some(unit) = units.next() {
        match unit.kind {
            UnitKind::Shift(_) => overrun = false,
            _ if overrun => {}
            _ if is_shifted(mode) && matches!(unit.span.of(bytes), b"\r" | b"\n") => {
                found.extend(unfinished(bytes, last, mode));
                overrun = true;
            }
            UnitKind::Fault(_) => faults.push(unit),
            _ => {}
        }
        (mode, last) = (units.boundary().mode, unit.span);
        overrun &= is_shifted(mode);
    }
    if end == Offset::end_of(bytes) && !overrun {
        found.extend(unfinished(bytes, last, mode));
    }
}

fn unfinished(bytes: &[u8], last: Span, mode: Mode) -> Option<Finding> {
    let (shift, written) = mode.owed_shift()?;
    let ends_file = matches!(last.end.rest(bytes), [] | [b'\n' | b'\r'] | [b'\r', b'\n']);
    let (place, victim) = if ends_file { ("file", "anything appended") } else { ("line", "the next line") };
    let problem = format!("The {place} ends while shifted to {mode}: {victim} is misread.");
    let finding = Finding::plain(Code::UnfinishedShift, last, problem, format!("Add {written} here."));
    // After half a character the text was cut, and closing the shift would hide that.
    let is_whole = last.len() >= mode.char_len();
    Some(if ends_file && is_whole {
        finding.replaced_by([last.of(bytes), shift].concat(), Certainty::Certain)
    } else {
        finding
    })
}
