//! The encoded words of mail headers (RFC 2047): `=?charset?B?...?=` and `=?charset?Q?...?=`.

use std::ops::Range;

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use itertools::Itertools;

use super::{escape::Peeled, resolve::charsets_of};
use crate::{codec::Encoding, detect::Hints};

/// Mailers drop the padding often enough.
pub(super) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

struct EncodedWord {
    span: Range<usize>,
    /// `None` for a label such as `unknown-8bit`, or a vendor's.
    charset: Option<Encoding>,
    bytes: Vec<u8>,
    was_split: bool,
}

pub(super) fn peel(text: &str, hints: &Hints) -> Option<Peeled> {
    let only_blanks = |start: usize, end: usize| text[start..end].trim_ascii().is_empty();
    // The standard forbids splitting a character between words, and mailers do it all the same.
    let words = words(text).coalesce(|mut first, second| {
        if first.charset == second.charset
            && only_blanks(first.span.end, second.span.start)
            && first.charset.is_none_or(|charset| charset.decode(&first.bytes).is_none())
        {
            first.bytes.extend(second.bytes);
            Ok(EncodedWord { span: first.span.start..second.span.end, was_split: true, ..first })
        } else {
            Err((first, second))
        }
    });

    let mut peeled = Peeled { layer: "RFC 2047 encoded words", confidence: 1.0, ..Peeled::default() };
    let mut end = 0;
    for word in words {
        let decoded = if let Some(decoded) = word.charset.and_then(|charset| charset.decode(&word.bytes)) {
            peeled.charset = word.charset;
            if word.was_split {
                peeled.remark = Some("a character is split between two words");
            }
            decoded
        } else {
            let (charset, confidence) = charsets_of(&word.bytes, hints)[0];
            let Some(decoded) = charset.decode(&word.bytes).filter(|text| !text.contains(char::is_control))
            else {
                continue;
            };
            peeled.charset = Some(charset);
            peeled.confidence = peeled.confidence.min(confidence);
            peeled.remark = Some(if word.charset.is_some() {
                "the charset that the word names does not fit its bytes"
            } else {
                "the word names an unknown charset"
            });
            decoded
        };
        // Blanks between two words only fold the header.
        if end == 0 || !only_blanks(end, word.span.start) {
            peeled.text += &text[end..word.span.start];
        }
        peeled.text += &decoded;
        peeled.bytes.extend(word.bytes);
        end = word.span.end;
    }
    peeled.text += &text[end..];
    (end > 0).then_some(peeled)
}

/// What mail and browsers take a label for.
pub(super) fn charset_named(label: &str) -> Option<Encoding> {
    Encoding::for_web_label(label.as_bytes()).or_else(|| label.parse().ok())
}

fn words(text: &str) -> impl Iterator<Item = EncodedWord> {
    let mut end = 0;
    text.match_indices("=?").filter_map(move |(at, _)| {
        let word = (at >= end).then(|| read(text, at))??;
        end = word.span.end;
        Some(word)
    })
}

fn read(text: &str, at: usize) -> Option<EncodedWord> {
    let (label, form, payload, rest) = text[at + 2..].splitn(4, '?').collect_tuple()?;
    if !rest.starts_with('=') || form.len() != 1 || payload.contains('\n') || label.len() < 2 {
        return None;
    }
    // RFC 2231 lets a language follow the charset.
    let charset = charset_named(label.split('*').next()?);
    let bytes = match form {
        "B" | "b" => BASE64.decode(payload).ok()?,
        "Q" | "q" => {
            quoted_printable::decode(payload.replace(['_', ' '], "=20"), quoted_printable::ParseMode::Robust)
                .ok()
                .filter(|_| payload.is_ascii())?
        }
        _ => return None,
    };
    Some(EncodedWord { span: at..text.len() - rest.len() + 1, charset, bytes, was_split: false })
}
