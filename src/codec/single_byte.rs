//! Code pages with one byte for each character.

use std::sync::OnceLock;

use super::{
    Encoding, Fault, UnitKind,
    family::CodePage,
    unit::{KindAndLen, fault, with_encoding_rs},
};

pub const EBCDIC_LF: u8 = 0x25;
pub const EBCDIC_NL: u8 = 0x15;

impl CodePage {
    fn chars(self) -> [Option<char>; 256] {
        let mut listed = match self {
            Self::Plain(chars) | Self::Crowded(chars) | Self::Ebcdic(chars) => chars.chars(),
            _ => "".chars(),
        };
        let mut next_listed = || listed.next().filter(|&c| c != char::REPLACEMENT_CHARACTER);
        std::array::from_fn(|index| index as u8).map(|byte| match self {
            Self::Crowded(_) | Self::Ebcdic(_) => next_listed(),
            _ if byte.is_ascii() => Some(byte.into()),
            Self::Plain(_) => next_listed(),
            Self::Iso(_) if byte < 0xA0 => Some(byte.into()),
            Self::Web(encoding) | Self::Iso(encoding) => with_encoding_rs(encoding, &[byte]),
            Self::Dos(number) => {
                oem_cp::code_table::DECODING_TABLE_CP_MAP.get(&number)?.decode_char_checked(byte)
            }
        })
    }
}

pub struct PageTable {
    chars: [Option<char>; 256],
    has_holes: bool,
}

impl PageTable {
    pub fn of(encoding: Encoding, page: CodePage) -> &'static Self {
        static TABLES: [OnceLock<Box<PageTable>>; Encoding::COUNT] =
            [const { OnceLock::new() }; Encoding::COUNT];
        TABLES[encoding.index()].get_or_init(|| {
            let chars = page.chars();
            Box::new(Self { chars, has_holes: chars.contains(&None) })
        })
    }

    #[inline]
    pub fn step(&self, byte: u8) -> KindAndLen {
        self.chars[usize::from(byte)].map_or(fault(Fault::Unmapped, 1), |c| (UnitKind::Char(c), 1))
    }

    /// How many bytes at the start are characters.
    pub fn sound_prefix(&self, bytes: &[u8]) -> usize {
        if !self.has_holes {
            return bytes.len();
        }
        bytes.iter().position(|&byte| self.chars[usize::from(byte)].is_none()).unwrap_or(bytes.len())
    }

    pub fn encode(&self, c: char) -> Option<u8> {
        let unmoved = u8::try_from(c).ok().filter(|&byte| self.chars[usize::from(byte)] == Some(c));
        unmoved.or_else(|| self.chars.iter().rposition(|&entry| entry == Some(c)).map(|byte| byte as u8))
    }
}
