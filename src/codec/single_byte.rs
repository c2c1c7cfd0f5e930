//! Code pages with one byte for each character.

use std::sync::OnceLock;

use super::{
    Encoding, Fault, UnitKind,
    unit::{Step, fault},
};

/// Where a page's characters come from.
#[derive(Clone, Copy)]
pub enum Page {
    Ascii,
    Web(&'static encoding_rs::Encoding),
    /// The ISO page that this Windows page grew from: the same, but with controls at 80-9F.
    Iso(&'static encoding_rs::Encoding),
    Dos(u16),
    Ebcdic037,
    Ebcdic500,
}

/// IBM's code page 37 is a permutation of ISO-8859-1.
const EBCDIC_037: &[u8; 256] = b"\
    \x00\x01\x02\x03\x9C\x09\x86\x7F\x97\x8D\x8E\x0B\x0C\x0D\x0E\x0F\
    \x10\x11\x12\x13\x9D\x85\x08\x87\x18\x19\x92\x8F\x1C\x1D\x1E\x1F\
    \x80\x81\x82\x83\x84\x0A\x17\x1B\x88\x89\x8A\x8B\x8C\x05\x06\x07\
    \x90\x91\x16\x93\x94\x95\x96\x04\x98\x99\x9A\x9B\x14\x15\x9E\x1A\
    \x20\xA0\xE2\xE4\xE0\xE1\xE3\xE5\xE7\xF1\xA2\x2E\x3C\x28\x2B\x7C\
    \x26\xE9\xEA\xEB\xE8\xED\xEE\xEF\xEC\xDF\x21\x24\x2A\x29\x3B\xAC\
    \x2D\x2F\xC2\xC4\xC0\xC1\xC3\xC5\xC7\xD1\xA6\x2C\x25\x5F\x3E\x3F\
    \xF8\xC9\xCA\xCB\xC8\xCD\xCE\xCF\xCC\x60\x3A\x23\x40\x27\x3D\x22\
    \xD8\x61\x62\x63\x64\x65\x66\x67\x68\x69\xAB\xBB\xF0\xFD\xFE\xB1\
    \xB0\x6A\x6B\x6C\x6D\x6E\x6F\x70\x71\x72\xAA\xBA\xE6\xB8\xC6\xA4\
    \xB5\x7E\x73\x74\x75\x76\x77\x78\x79\x7A\xA1\xBF\xD0\xDD\xDE\xAE\
    \x5E\xA3\xA5\xB7\xA9\xA7\xB6\xBC\xBD\xBE\x5B\x5D\xAF\xA8\xB4\xD7\
    \x7B\x41\x42\x43\x44\x45\x46\x47\x48\x49\xAD\xF4\xF6\xF2\xF3\xF5\
    \x7D\x4A\x4B\x4C\x4D\x4E\x4F\x50\x51\x52\xB9\xFB\xFC\xF9\xFA\xFF\
    \x5C\xF7\x53\x54\x55\x56\x57\x58\x59\x5A\xB2\xD4\xD6\xD2\xD3\xD5\
    \x30\x31\x32\x33\x34\x35\x36\x37\x38\x39\xB3\xDB\xDC\xD9\xDA\x9F";

/// Where code page 500 differs from 37.
const EBCDIC_500: [(u8, char); 7] =
    [(0x4A, '['), (0x4F, '!'), (0x5A, ']'), (0x5F, '^'), (0xB0, '¢'), (0xBA, '¬'), (0xBB, '|')];

impl Page {
    pub fn extends_ascii(self) -> bool {
        !matches!(self, Self::Ebcdic037 | Self::Ebcdic500)
    }

    fn read(self, byte: u8) -> Option<char> {
        match self {
            Self::Ebcdic037 => Some(EBCDIC_037[usize::from(byte)].into()),
            Self::Ebcdic500 => {
                EBCDIC_500.iter().find(|&&(at, _)| at == byte).map(|&(_, c)| c).or(Self::Ebcdic037.read(byte))
            }
            _ if byte.is_ascii() => Some(byte.into()),
            Self::Ascii => None,
            Self::Iso(_) if byte < 0xA0 => Some(byte.into()),
            Self::Web(encoding) | Self::Iso(encoding) => super::decode::with_encoding_rs(encoding, &[byte]),
            Self::Dos(number) => {
                oem_cp::code_table::DECODING_TABLE_CP_MAP.get(&number)?.decode_char_checked(byte)
            }
        }
    }
}

pub struct Table {
    chars: [Option<char>; 256],
    has_holes: bool,
}

impl Table {
    pub fn of(encoding: Encoding, page: Page) -> &'static Self {
        static TABLES: [OnceLock<Table>; Encoding::COUNT] = [const { OnceLock::new() }; Encoding::COUNT];
        TABLES[encoding.index()].get_or_init(|| {
            let chars = std::array::from_fn(|byte| page.read(byte as u8));
            Self { chars, has_holes: chars.contains(&None) }
        })
    }

    #[inline]
    pub fn step(&self, byte: u8) -> Step {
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
