//! Code pages with one byte for each character.

use std::sync::OnceLock;

use super::{
    Encoding, Fault, UnitKind,
    family::CodePage,
    pages::EBCDIC_CONTROLS,
    unit::{KindAndLen, fault, with_encoding_rs},
};

impl CodePage {
    fn read(self, byte: u8) -> Option<char> {
        let listed =
            |chars: &str, first: u8| chars.chars().nth((byte - first).into()).filter(|&c| c != '\u{FFFD}');
        match self {
            Self::Ebcdic(_) if let Some(&control) = EBCDIC_CONTROLS.get(usize::from(byte)) => {
                Some(control.into())
            }
            Self::Ebcdic(chars) => listed(chars, 0x40),
            _ if byte.is_ascii() => Some(byte.into()),
            Self::Plain(chars) => listed(chars, 0x80),
            Self::Iso(_) if byte < 0xA0 => Some(byte.into()),
            Self::Web(encoding) | Self::Iso(encoding) => with_encoding_rs(encoding, &[byte]),
            Self::Dos(number) => {
                oem_cp::code_table::DECODING_TABLE_CP_MAP.get(&number)?.decode_char_checked(byte)
            }
        }
    }
}

pub struct PageTable {
    chars: [Option<char>; 256],
    has_holes: bool,
}

impl PageTable {
    pub fn of(encoding: Encoding, page: CodePage) -> &'static Self {
        static TABLES: [OnceLock<PageTable>; Encoding::COUNT] = [const { OnceLock::new() }; Encoding::COUNT];
        TABLES[encoding.index()].get_or_init(|| {
            let chars = std::array::from_fn(|byte| page.read(byte as u8));
            Self { chars, has_holes: chars.contains(&None) }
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
