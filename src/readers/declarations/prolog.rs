//! Declarations with a fixed place at the top of a file: XML's, CSS's and gettext's.

use super::{
    head::{past, quoted_value, skip_blanks, skip_while},
    html::charset_parameter,
    kind::{Claim, Kind},
    label,
};

/// `<?xml version="1.0" encoding="GBK"?>`
pub fn xml(text: &[u8]) -> Option<Claim> {
    let start = skip_blanks(text, 0);
    text[start..].strip_prefix(b"<?xml")?.first().filter(|byte| byte.is_ascii_whitespace())?;
    let end = past(text, start, b">")?;
    let label = quoted_value(text, start..end, b"encoding")?;
    (!label::is_computed(&text[label.clone()])).then_some(Claim::new(Kind::Xml, start..end, label))
}

/// `@charset "GBK";`, which counts only when spelt exactly so.
pub fn css(text: &[u8]) -> Option<Claim> {
    const OPENING: &[u8] = b"@charset \"";
    text.strip_prefix(OPENING)?;
    let label = OPENING.len()..skip_while(text, OPENING.len(), |byte| !b"\";\n".contains(&byte));
    text[label.end..].strip_prefix(b"\";")?;
    (!label::is_computed(&text[label.clone()])).then_some(Claim::new(Kind::Css, 0..label.end + 2, label))
}

/// `"Content-Type: text/plain; charset=GBK\n"`, in the entry that follows a catalogue's opening comments.
pub fn gettext(text: &[u8]) -> Option<Claim> {
    let mut entry = skip_blanks(text, 0);
    while text.get(entry) == Some(&b'#') {
        entry = skip_blanks(text, past(text, entry, b"\n")?);
    }
    text[entry..].strip_prefix(b"msgid \"\"")?;
    let field = b"\"Content-Type:";
    let start = past(text, entry, field)? - field.len();
    let end = skip_while(text, start + 1, |byte| !b"\\\"\n".contains(&byte));
    let label = charset_parameter(text, start..end)?;
    // Templates hold this placeholder until a translator fills it in.
    (&text[label.clone()] != b"CHARSET").then_some(Claim::new(Kind::Gettext, start + 1..end, label))
}
