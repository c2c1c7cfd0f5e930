//! UTF-7 (`+AOk-`), and the form of it that IMAP gives the names of folders (`&AOk-`).

use super::{escape::Peeled, resolve::is_likelier};
use crate::{codec::Encoding, detect::Hints};

pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    peel_runs(text, '&', "IMAP's modified UTF-7", hints).or_else(|| peel_runs(text, '+', "UTF-7", hints))
}

/// An encoder escapes every `mark`, so each must open a sound run.
fn peel_runs(text: &str, mark: char, layer: &'static str, hints: &Hints) -> Option<Peeled> {
    let is_imap = mark == '&';
    let is_digit = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == if is_imap { ',' } else { '/' };
    let (mut decoded, mut rest, mut is_closed) = (String::new(), text, false);
    while let Some((before, run)) = rest.split_once(mark) {
        let (digits, after) = run.split_at(run.find(|c| !is_digit(c)).unwrap_or(run.len()));
        let closed = after.strip_prefix('-');
        (closed.is_some() || !(is_imap || digits.is_empty())).then_some(())?;
        let value = match digits {
            "" => mark.to_string(),
            _ => Encoding::UTF_7.decode(format!("+{}-", digits.replace(',', "/")).as_bytes())?,
        };
        is_closed |= closed.is_some() && !digits.is_empty();
        decoded.extend([before, &value]);
        rest = closed.unwrap_or(after);
    }
    decoded += rest;
    (is_closed && is_likelier(&decoded, text, hints)).then(|| Peeled {
        layer,
        text: decoded,
        confidence: 1.0,
        ..Peeled::default()
    })
}
