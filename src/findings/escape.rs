//! Backslash escapes that go wrong: one hidden in a character, and half of a surrogate pair.

use memchr::memmem;

use super::{Code, Finding, Quoting};
use crate::{
    analysis::Analysis,
    codec::{Boundary, Unit},
    span::{Offset, Span},
};

/// A character whose second byte is 5C, where a reader of bytes would see an escape: Shift_JIS 能, Big5 功.
pub fn backslash_trail_bytes(file: &Analysis, within: Span, found: &mut Vec<Finding>) {
    let encoding = file.encoding;
    if !file.exposes_trail_bytes(file.reader, encoding) {
        return;
    }
    for (unit, consequence) in file.harmful_trail_bytes(file.reader, within, encoding, encoding) {
        let problem = move |quoting: Quoting| {
            let what = quoting.choose(unit.chars().collect(), "A character");
            format!(
                "{what} ends in byte 5C, a backslash: a compiler that does not know {encoding} {consequence}."
            )
        };
        found.push(Finding::new(Code::BackslashTrailByte, unit.span, problem, "Convert the file to UTF-8."));
    }
}

/// A JSON `\u` escape that is half of a surrogate pair, as when a string was cut inside an emoji.
pub fn lone_surrogates(file: &Analysis, within: Span, found: &mut Vec<Finding>) {
    let (bytes, encoding) = (file.bytes(), file.encoding);
    let width = encoding.code_unit_len();
    let len = r"\uD800".len() * width;
    let chars_at = |at: Offset| encoding.units_from(bytes, Boundary::at(at)).map_while(Unit::char);
    let half_at = |at: Offset| {
        let mut chars = chars_at(at);
        chars.by_ref().take(2).eq(['\\', 'u']).then_some(())?;
        let value = (0..4).try_fold(0, |value, _| Some(value << 4 | chars.next()?.to_digit(16)?))?;
        let backslashes = (0..at.0)
            .rev()
            .skip(width - 1)
            .step_by(width)
            .take_while(|&at| chars_at(Offset(at)).next() == Some('\\'));
        (backslashes.count() % 2 == 0)
            .then_some(value & 0xFC00)
            .filter(|half| matches!(half, 0xD800 | 0xDC00))
    };
    // An escape that starts in this block may end in the next.
    let reach = Span::new(within.start, within.end.ahead(2 * width, bytes)).of(bytes);
    for prefix in [r"\ud", r"\uD"].iter().filter_map(|prefix| encoding.encode(prefix).ok()) {
        for at in
            memmem::find_iter(reach, &prefix).map(|hit| within.start + hit).filter(|at| at.0 % width == 0)
        {
            let is_lone = match half_at(at) {
                Some(0xD800) => half_at(at + len) != Some(0xDC00),
                Some(_) => at.0.checked_sub(len).map(Offset).and_then(half_at) != Some(0xD800),
                None => false,
            };
            if is_lone {
                let problem = "This \\u escape is half of a surrogate pair: the string cannot be written as UTF-8, \
                               so PostgreSQL and strict JSON readers reject it.";
                let remedy = "Restore the other half or remove this one, and cut strings at characters.";
                found.push(Finding::plain(Code::LoneSurrogate, Span::at(at, len), problem, remedy));
            }
        }
    }
}
