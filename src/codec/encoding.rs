//! A handle on one row of the table.

use std::fmt;

use super::{
    family::{ByteFamily, CodePage, Scheme},
    table::{EncodingRow, ROWS},
};

/// An encoding. Parse one from a name, or take one of the constants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Encoding(u8);

impl Encoding {
    pub const UTF_8: Self = Self::named("UTF-8");
    pub const UTF_16LE: Self = Self::named("UTF-16LE");
    pub const UTF_16BE: Self = Self::named("UTF-16BE");
    pub const UTF_32LE: Self = Self::named("UTF-32LE");
    pub const UTF_32BE: Self = Self::named("UTF-32BE");
    pub const UCS_2LE: Self = Self::named("UCS-2LE");
    pub const UCS_2BE: Self = Self::named("UCS-2BE");
    pub const UTF_7: Self = Self::named("UTF-7");
    pub const US_ASCII: Self = Self::named("US-ASCII");
    pub const GB2312: Self = Self::named("GB2312");
    pub const GBK: Self = Self::named("GBK");
    pub const GB18030: Self = Self::named("gb18030");
    pub const CP950: Self = Self::named("CP950");
    pub const BIG5: Self = Self::named("Big5");
    pub const SHIFT_JIS: Self = Self::named("Shift_JIS");
    pub const EUC_JP: Self = Self::named("EUC-JP");
    pub const ISO_2022_JP: Self = Self::named("ISO-2022-JP");
    pub const EUC_KR: Self = Self::named("EUC-KR");
    pub const ISO_2022_KR: Self = Self::named("ISO-2022-KR");
    pub const HZ: Self = Self::named("HZ-GB-2312");
    pub const ISO_8859_1: Self = Self::named("ISO-8859-1");
    pub const WINDOWS_1251: Self = Self::named("windows-1251");
    pub const WINDOWS_1252: Self = Self::named("windows-1252");

    /// The encoding with exactly this output name. For constants, where a wrong name fails the build;
    /// parse what a user types instead.
    pub const fn named(name: &str) -> Self {
        let mut index = 0;
        while !ROWS[index].name.eq_ignore_ascii_case(name) {
            index += 1;
        }
        Self(index as u8)
    }

    /// How many encodings there are.
    pub const COUNT: usize = ROWS.len();

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The place in [`Self::all`], for tables with an entry for each encoding.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    fn row(self) -> &'static EncodingRow {
        &ROWS[self.index()]
    }

    pub(super) fn family(self) -> ByteFamily {
        self.row().family
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn aliases(self) -> impl Iterator<Item = &'static str> {
        self.row().aliases.split_ascii_whitespace()
    }

    pub fn code_page(self) -> Option<u16> {
        Some(self.row().code_page).filter(|&number| number != 0)
    }

    /// Who uses it, in a few words.
    pub fn description(self) -> &'static str {
        self.row().description
    }

    /// U+FEFF in this encoding, where it has one.
    pub fn bom(self) -> Option<&'static [u8]> {
        match self {
            Self::UTF_8 => Some(b"\xEF\xBB\xBF"),
            Self::UTF_16LE | Self::UCS_2LE => Some(b"\xFF\xFE"),
            Self::UTF_16BE | Self::UCS_2BE => Some(b"\xFE\xFF"),
            Self::UTF_32LE => Some(b"\xFF\xFE\0\0"),
            Self::UTF_32BE => Some(b"\0\0\xFE\xFF"),
            Self::UTF_7 => Some(b"+/v8-"),
            Self::GB18030 => Some(b"\x84\x31\x95\x33"),
            _ => None,
        }
    }

    /// The length of this encoding's BOM if `bytes` start with it, else 0.
    pub fn bom_len(self, bytes: &[u8]) -> usize {
        self.bom().filter(|bom| bytes.starts_with(bom)).map_or(0, <[u8]>::len)
    }

    /// The encoding whose BOM `bytes` start with.
    pub fn for_bom(bytes: &[u8]) -> Option<Self> {
        // UTF-32LE goes first because its BOM starts with UTF-16LE's.
        [
            Self::UTF_8,
            Self::UTF_32LE,
            Self::UTF_32BE,
            Self::UTF_16LE,
            Self::UTF_16BE,
            Self::GB18030,
            Self::UTF_7,
        ]
        .into_iter()
        .find(|encoding| encoding.bom_len(bytes) > 0)
    }

    /// Whether every byte below 80 that starts a unit is that ASCII character, bar [a few
    /// controls](Self::has_letters_for_controls).
    pub fn is_ascii_compatible(self) -> bool {
        match self.family() {
            ByteFamily::Utf8 | ByteFamily::DoubleByte(_) => true,
            ByteFamily::SingleByte(page) => !matches!(page, CodePage::Ebcdic(_)),
            ByteFamily::Wide(_) | ByteFamily::Shifted(_) => false,
        }
    }

    /// Whether rare capitals take the place of some controls that text has no use for, as in the Vietnamese pages.
    pub fn has_letters_for_controls(self) -> bool {
        matches!(self.family(), ByteFamily::SingleByte(CodePage::Crowded(_)))
    }

    /// Whether a shift sets the meaning of the bytes after it. Such text has seven bits, so it is valid UTF-8.
    pub fn has_shifts(self) -> bool {
        matches!(self.family(), ByteFamily::Shifted(_))
    }

    pub fn is_ebcdic(self) -> bool {
        matches!(self.family(), ByteFamily::SingleByte(CodePage::Ebcdic(_)))
    }

    /// Whether code units have several bytes, of which the lowest comes first.
    pub fn is_little_endian(self) -> bool {
        self.bom().is_some_and(|bom| bom[0] == 0xFF)
    }

    pub fn is_single_byte(self) -> bool {
        matches!(self.family(), ByteFamily::SingleByte(_))
    }

    /// Whether the second byte of a character may look like an ASCII letter or sign.
    pub fn has_ascii_trail_bytes(self) -> bool {
        matches!(self.family(), ByteFamily::DoubleByte(scheme) if !scheme.is_euc())
    }

    /// Every unit starts at a multiple of this: 2 in UTF-16, 4 in UTF-32, else 1.
    pub fn code_unit_len(self) -> usize {
        if let ByteFamily::Wide(form) = self.family() { form.code_unit_len() } else { 1 }
    }

    /// The encoding whose characters this one keeps, though it has new ones in place of the vendors' extensions.
    pub fn older_edition(self) -> Option<Self> {
        match self.family() {
            ByteFamily::DoubleByte(Scheme::ShiftJis2004) => Some(Self::SHIFT_JIS),
            ByteFamily::DoubleByte(Scheme::EucJis2004) => Some(Self::EUC_JP),
            _ => None,
        }
    }

    /// The next larger encoding that reads this one's text alike and is often meant by its name.
    pub fn wider(self) -> Option<Self> {
        Some(match self.name() {
            "GB2312" => Self::GBK,
            "GBK" => Self::GB18030,
            "CP950" => Self::BIG5,
            "UCS-2LE" => Self::UTF_16LE,
            "UCS-2BE" => Self::UTF_16BE,
            "US-ASCII" => Self::ISO_8859_1,
            "ISO-8859-1" => Self::WINDOWS_1252,
            "ISO-8859-9" => const { Self::named("windows-1254") },
            "ISO-8859-11" => const { Self::named("windows-874") },
            _ => return None,
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl serde::Serialize for Encoding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
