//! Mail and vCards, whose labels may speak of text that is wrapped in ASCII, and that no conversion touches.

use std::ops::Range;

use super::{
    head::{find_any_case, lines, name_at, skip_blanks, starts_with_any_case},
    html::charset_parameter,
    kind::{Claim, Kind},
};

fn is_wrapped(parameters: &[u8]) -> bool {
    [&b"quoted-printable"[..], b"base64"].iter().any(|name| find_any_case(parameters, name).is_some())
}

/// The value of a mail's header, with the lines that continue it.
fn header(text: &[u8], name: &[u8]) -> Option<Range<usize>> {
    let mut headers = lines(text).take_while(|line| !line.is_empty());
    let first = headers.find(|line| starts_with_any_case(&text[line.clone()], name))?;
    let last = headers.take_while(|line| b" \t".contains(&text[line.start])).last();
    let end = last.map_or(first.end, |line| line.end);
    Some(skip_blanks(&text[..end], first.start + name.len())..end)
}

pub fn looks_like_mail(text: &[u8]) -> bool {
    let opens_with_header = name_at(text, 0).is_some_and(|name| text.get(name.end) == Some(&b':'));
    let has = |name: &[u8]| header(text, name).is_some();
    opens_with_header && (has(b"MIME-Version:") || (has(b"Subject:") && has(b"Content-Type:")))
}

/// The charset of a mail whose body is text as it stands.
pub fn mail(text: &[u8]) -> Option<Claim> {
    let value = header(text, b"Content-Type:")
        .filter(|value| starts_with_any_case(&text[value.clone()], b"text/"))?;
    let label = charset_parameter(text, value.clone())?;
    let is_raw =
        header(text, b"Content-Transfer-Encoding:").is_none_or(|wrapping| !is_wrapped(&text[wrapping]));
    is_raw.then_some(Claim::new(Kind::Mail, value, label))
}

/// The word by which a mail promises to have no byte above 7F.
pub fn seven_bit_promise(text: &[u8]) -> Option<Range<usize>> {
    let word = name_at(text, header(text, b"Content-Transfer-Encoding:")?.start)?;
    text[word.clone()].eq_ignore_ascii_case(b"7bit").then_some(word)
}

/// Why a new charset would not be enough for this mail.
pub fn mail_obstacle(text: &[u8]) -> Option<(usize, &'static str)> {
    let mut types = lines(text).filter(|line| starts_with_any_case(&text[line.clone()], b"Content-Type:"));
    let about_body = [&b"Content-Length:"[..], b"Content-MD5:"];
    if let Some(second) = types.nth(1) {
        Some((second.start, "the mail has several parts, each with an encoding of its own"))
    } else if let Some(value) = about_body.iter().find_map(|name| header(text, name)) {
        Some((value.start, "this header measures the mail's bytes, and would no longer fit them"))
    } else {
        mail(text).is_none().then_some((0, "the mail has no charset that would follow its text"))
    }
}

/// Each property that has a `CHARSET`, and whether its value is wrapped.
fn properties(text: &[u8]) -> impl Iterator<Item = (Claim, bool)> {
    const PARAMETER: &[u8] = b";CHARSET=";
    lines(text).filter(|line| !line.is_empty() && !b" \t".contains(&text[line.start])).filter_map(|line| {
        let parameters = &text[line.start..][..memchr::memchr(b':', &text[line.clone()])?];
        let start = line.start + find_any_case(parameters, PARAMETER)? + PARAMETER.len();
        let label = name_at(text, start + usize::from(text[start] == b'"'))?;
        let idle = text[line.clone()].iter().all(|&byte| matches!(byte, b' '..=b'~'));
        Some((Claim { idle, ..Claim::new(Kind::Vcard, line, label) }, is_wrapped(parameters)))
    })
}

pub fn vcard(text: &[u8]) -> Vec<Claim> {
    properties(text).filter(|(_, is_wrapped)| !is_wrapped).map(|(claim, _)| claim).collect()
}

pub fn vcard_obstacle(text: &[u8]) -> Option<(usize, &'static str)> {
    let (claim, _) = properties(text).find(|(claim, is_wrapped)| *is_wrapped && !claim.idle)?;
    Some((
        claim.span.start,
        "this value is partly quoted-printable, so one CHARSET would have to cover two encodings",
    ))
}
