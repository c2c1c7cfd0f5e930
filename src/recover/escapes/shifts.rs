//! Seven-bit Japanese whose ESC bytes were dropped or spelt out, `$B$3$s(B`, and seven-bit Chinese, `~{VPND~}`.

use super::{escape::Peeled, resolve::is_likelier};
use crate::{
    codec::{Encoding, shift_out},
    detect::Hints,
};

/// What terminals, pagers and mailers leave in place of ESC.
const TRACES: [&str; 12] =
    ["\x1B", "^[", "<ESC>", "[ESC]", "ESC", "<1B>", "<1b>", "␛", "←", "\u{FFFD}", "・", "?"];
/// These are escapes, which their own layer takes off together with the others in the text.
const ESCAPED: [&str; 6] = ["=1b", "%1b", "\\x1b", "\\u001b", "\\033", "\\e"];

pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    let mut peeled = Peeled { layer: "the 7-bit form", confidence: 1.0, ..Peeled::default() };
    let mut end = 0;
    for (at, _) in text.match_indices('$') {
        let Some(before) = text.get(end..at) else { continue };
        let Some(charset) =
            text.get(at..at + 2).and_then(|shift| shift_out(&[b"\x1B", shift.as_bytes()].concat()))
        else {
            continue;
        };
        let tail = before[before.floor_char_boundary(before.len().saturating_sub(6))..].to_ascii_lowercase();
        if ESCAPED.iter().any(|escape| tail.ends_with(escape)) {
            return None;
        }
        let (len, trace, closer) = extent(&text[at + 2..], before);
        let bytes = [b"\x1B", &text.as_bytes()[at..at + 2 + len], b"\x1B(B"].concat();
        let Some(decoded) = charset.decode(&bytes).filter(|decoded| !decoded.is_empty()) else { continue };
        // `$BASE_DIR` is no Japanese. With no shift back, only kana show that it is.
        let kana = decoded.chars().filter(|c| matches!(c, 'ぁ'..='ヶ')).count();
        let is_variable = text[at + 2..][..len].bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        if (closer > 0 || kana > 1)
            && !(is_variable && trace.is_empty())
            && is_likelier(&decoded, &text[at..at + 2 + len + closer], hints)
        {
            peeled.text.extend([before.strip_suffix(trace).unwrap_or(before), &decoded]);
            peeled.remark = (trace != "\x1B").then_some("its ESC bytes were lost");
            peeled.charset = Some(charset);
            peeled.bytes.extend(bytes);
            end = at + 2 + len + closer;
        }
    }
    peeled.text += &text[end..];
    (end > 0).then_some(peeled)
}

pub(super) fn peel_hz(text: &str, hints: &Hints) -> Option<Peeled> {
    let decoded = text.contains("~{").then(|| Encoding::HZ.decode(text.as_bytes()))??;
    is_likelier(&decoded, text, hints).then(|| Peeled {
        layer: "HZ",
        text: decoded,
        confidence: 1.0,
        ..Peeled::default()
    })
}

/// The length of the pairs that `rest` starts with, what stands for ESC, and the length of the shift back to ASCII.
fn extent(rest: &str, before: &str) -> (usize, &'static str, usize) {
    /// No line of mail is longer.
    const LONGEST: usize = 1000;
    let traces = || TRACES.into_iter().chain([" "]).filter(|trace| before.ends_with(trace)).chain([""]);
    let mut len = 0;
    loop {
        let closes = |trace: &&str| {
            rest[len..]
                .strip_prefix(trace)
                .is_some_and(|shift| shift.starts_with("(B") || shift.starts_with("(J"))
        };
        if let Some(trace) = traces().find(closes) {
            return (len, trace, trace.len() + 2);
        }
        match rest.as_bytes()[len..] {
            [b'!'..=b'~', b'!'..=b'~', ..] if len < LONGEST => len += 2,
            _ => return (len, TRACES[..7].iter().find(|trace| before.ends_with(*trace)).unwrap_or(&""), 0),
        }
    }
}
