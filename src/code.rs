//! The kinds of finding, and how grave each is.

use std::{fmt, str::FromStr};

use Severity::{Error, Note, Warning};

/// Notes never fail a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Code {
    BomBreaksShebang,
    BomBreaksPhp,
    BomBreaksReader,
    BomInside,
    BomMissing,
    Bom,
    CrlfShebang,
    CrlfBreaksReader,
    SpaceBeforePhp,
    SpaceAfterPhp,
    SpaceBeforeXml,
    ControlBreaksReader,
    Utf16BreaksReader,
    LegacyBreaksReader,
    Binary,
    InvalidBytes,
    MixedEncodings,
    NotUtf8,
    UnexpectedEncoding,
    AmbiguousEncoding,
    UnfinishedShift,
    BackslashTrailByte,
    Mojibake,
    LostText,
    Unchecked,
    LoneSurrogate,
    InvisibleCharacter,
    LookAlike,
    Decomposed,
    MixedLineEndings,
    DeclarationMismatch,
    DeclarationUnknown,
    DeclarationTooNarrow,
    DeclarationLate,
    DeclarationRepeated,
    DeclarationMissing,
    GarbledName,
    NameCollision,
}

/// In the order of the enum.
const CODES: &[(Code, &str, Severity)] = &[
    (Code::BomBreaksShebang, "bom-breaks-shebang", Error),
    (Code::BomBreaksPhp, "bom-breaks-php", Error),
    (Code::BomBreaksReader, "bom-breaks-reader", Error),
    (Code::BomInside, "bom-inside", Warning),
    (Code::BomMissing, "bom-missing", Warning),
    (Code::Bom, "bom", Note),
    (Code::CrlfShebang, "crlf-shebang", Error),
    (Code::CrlfBreaksReader, "crlf-breaks-reader", Error),
    (Code::SpaceBeforePhp, "space-before-php", Warning),
    (Code::SpaceAfterPhp, "space-after-php", Warning),
    (Code::SpaceBeforeXml, "space-before-xml", Warning),
    (Code::ControlBreaksReader, "control-breaks-reader", Error),
    (Code::Utf16BreaksReader, "utf16-breaks-reader", Error),
    (Code::LegacyBreaksReader, "legacy-breaks-reader", Error),
    (Code::Binary, "binary", Note),
    (Code::InvalidBytes, "invalid-bytes", Error),
    (Code::MixedEncodings, "mixed-encodings", Error),
    (Code::NotUtf8, "not-utf8", Note),
    (Code::UnexpectedEncoding, "unexpected-encoding", Error),
    (Code::AmbiguousEncoding, "ambiguous-encoding", Note),
    (Code::UnfinishedShift, "unfinished-shift", Warning),
    (Code::BackslashTrailByte, "backslash-trail-byte", Warning),
    (Code::Mojibake, "mojibake", Warning),
    (Code::LostText, "lost-text", Warning),
    (Code::Unchecked, "unchecked", Warning),
    (Code::LoneSurrogate, "lone-surrogate", Warning),
    (Code::InvisibleCharacter, "invisible-character", Warning),
    (Code::LookAlike, "look-alike", Warning),
    (Code::Decomposed, "decomposed", Note),
    (Code::MixedLineEndings, "mixed-line-endings", Note),
    (Code::DeclarationMismatch, "declaration-mismatch", Error),
    (Code::DeclarationUnknown, "declaration-unknown", Error),
    (Code::DeclarationTooNarrow, "declaration-too-narrow", Warning),
    (Code::DeclarationLate, "declaration-late", Warning),
    (Code::DeclarationRepeated, "declaration-repeated", Warning),
    (Code::DeclarationMissing, "declaration-missing", Note),
    (Code::GarbledName, "garbled-name", Warning),
    (Code::NameCollision, "name-collision", Warning),
];

impl Code {
    pub const COUNT: usize = CODES.len();

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        CODES.iter().map(|&(code, ..)| code)
    }

    pub fn name(self) -> &'static str {
        CODES[self as usize].1
    }

    pub fn severity(self) -> Severity {
        CODES[self as usize].2
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim().to_ascii_lowercase().replace('_', "-");
        Self::all().find(|code| code.name() == name).ok_or_else(|| {
            let likeness = |code: &Self| strsim::jaro_winkler(&name, code.name());
            let nearest = Self::all().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(Self::Bom);
            format!("no finding has this code; did you mean {nearest}?")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_has_its_own_row() {
        assert!(Code::all().all(|code| code.name().parse() == Ok(code)));
        assert!("mojibak".parse::<Code>().unwrap_err().ends_with("did you mean mojibake?"));
    }
}
