//! The decoders that misread text, run backwards: from a character to the bytes that it was read from.
//!
//! Real decoders differ from the standards where a code is unassigned, and garbled text is full of such
//! codes. Each quirk here is what Windows, a browser, Python or Java gives for them.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use crate::codec::{Encoding, Unit};

/// A row of [`MISREADERS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Misreader(u8);

/// What a character was read from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReadFrom {
    One(u8),
    Two([u8; 2]),
    /// The reader's sign for bytes that it could not read.
    Lost,
    /// The reader never gives this character.
    Foreign,
}

/// Goes before the encoding's own table.
type Quirk = fn(char) -> Option<ReadFrom>;

const fn page(name: &str, rarity: f32) -> (Encoding, f32, Quirk) {
    (Encoding::named(name), rarity, |_| None)
}

/// Each decoder with its rarity in nats. Of two that give the same bytes, the first is named.
const MISREADERS: [(Encoding, f32, Quirk); 32] = [
    page("ISO-8859-1", 0.0),
    page("windows-1252", 0.0),
    (Encoding::GBK, 1.0, gbk),
    (Encoding::GB18030, 1.5, gbk),
    page("windows-1251", 2.0),
    (Encoding::SHIFT_JIS, 2.0, shift_jis),
    (Encoding::SHIFT_JIS, 2.5, shift_jis_nec),
    (Encoding::BIG5, 2.5, big5),
    (Encoding::BIG5, 3.0, big5_with_kana),
    (Encoding::EUC_KR, 2.5, euc_kr),
    page("macintosh", 2.5),
    page("IBM437", 2.5),
    page("windows-1250", 3.0),
    page("IBM866", 3.0),
    page("KOI8-R", 3.0),
    page("IBM850", 3.5),
    page("EUC-JP", 7.0),
    page("windows-1254", 4.0),
    page("windows-1256", 4.0),
    page("ISO-8859-2", 4.5),
    page("ISO-8859-15", 4.5),
    page("windows-1253", 5.0),
    page("windows-1257", 5.0),
    page("windows-874", 5.0),
    page("IBM852", 5.5),
    page("windows-1255", 6.0),
    page("KOI8-U", 6.0),
    page("windows-1258", 6.0),
    page("ISO-8859-5", 7.0),
    page("x-mac-cyrillic", 7.0),
    page("UTF-8", 8.0),
    (Encoding::UTF_16LE, 18.0, ascii_as_utf16),
];

impl Misreader {
    pub const WINDOWS_1252: Self = Self(1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..MISREADERS.len() as u8).map(Self)
    }

    pub fn encoding(self) -> Encoding {
        MISREADERS[usize::from(self.0)].0
    }

    pub fn rarity(self) -> f32 {
        MISREADERS[usize::from(self.0)].1
    }

    /// Whether software falls back on it everywhere, whatever the user's language.
    pub fn is_worldwide(self) -> bool {
        matches!(self.encoding().name(), "ISO-8859-1" | "windows-1252" | "IBM437" | "macintosh" | "UTF-8")
    }

    /// The bytes behind a character that is not ASCII.
    pub fn code(self, c: char) -> ReadFrom {
        const UNKNOWN: u16 = 0;
        const LOST: u16 = 1;
        const FOREIGN: u16 = 2;
        // A search asks every reader about every character, so the answers are kept.
        static KNOWN: [[AtomicU16; MISREADERS.len()]; 0x1_0000] =
            [const { [const { AtomicU16::new(UNKNOWN) }; MISREADERS.len()] }; 0x1_0000];

        let Some(known) = KNOWN.get(c as usize) else { return self.look_up(c) };
        let known = &known[usize::from(self.0)];
        match known.load(Relaxed) {
            UNKNOWN => {
                let code = self.look_up(c);
                let packed = match code {
                    ReadFrom::One(byte) => byte.into(),
                    ReadFrom::Two(bytes) => u16::from_be_bytes(bytes),
                    ReadFrom::Lost => LOST,
                    ReadFrom::Foreign => FOREIGN,
                };
                known.store(packed, Relaxed);
                code
            }
            LOST => ReadFrom::Lost,
            FOREIGN => ReadFrom::Foreign,
            byte @ ..0x100 => ReadFrom::One(byte as u8),
            bytes => ReadFrom::Two(bytes.to_be_bytes()),
        }
    }

    fn look_up(self, c: char) -> ReadFrom {
        let (encoding, _, quirk) = MISREADERS[usize::from(self.0)];
        if c == char::REPLACEMENT_CHARACTER {
            return ReadFrom::Lost;
        }
        quirk(c).or_else(|| standard(encoding, c)).unwrap_or_else(|| match u8::try_from(c) {
            // It gets mixed with ISO-8859-1, so a C1 control may stand for any such byte.
            Ok(byte @ ..0xA0) if encoding == Encoding::WINDOWS_1252 => ReadFrom::One(byte),
            // Lenient decoders pass an unassigned byte through.
            Ok(byte) if encoding.is_single_byte() && encoding.decode(&[byte]).is_none() => {
                ReadFrom::One(byte)
            }
            _ => ReadFrom::Foreign,
        })
    }
}

fn standard(encoding: Encoding, c: char) -> Option<ReadFrom> {
    code_of(&encoding.encode_char(c)?)
}

fn code_of(bytes: &[u8]) -> Option<ReadFrom> {
    match *bytes {
        [byte @ 0x80..=0xFF] => Some(ReadFrom::One(byte)),
        [lead @ 0x80..=0xFF, trail] => Some(ReadFrom::Two([lead, trail])),
        _ => None,
    }
}

fn gbk(c: char) -> Option<ReadFrom> {
    match c {
        '\u{E5E5}' => Some(ReadFrom::Two([0xA3, 0xA0])),
        '\u{E7C7}' => Some(ReadFrom::Two([0xA8, 0xBC])),
        '\u{F8F5}' => Some(ReadFrom::One(0xFF)),
        // Codes that were private use until GB18030-2022. The web's encoder still takes them.
        '\u{E78D}'..='\u{E864}' => code_of(&encoding_rs::GBK.encode(c.encode_utf8(&mut [0; 4])).0),
        _ => None,
    }
}

fn shift_jis(c: char) -> Option<ReadFrom> {
    match c {
        '\u{F8F0}' => Some(ReadFrom::One(0xA0)),
        '\u{F8F1}'..='\u{F8F3}' => Some(ReadFrom::One(0xFD + (c as u32 - 0xF8F1) as u8)),
        _ => None,
    }
}

/// IBM's kanji have a second set of codes in NEC's rows, and Windows writes ・ for what it cannot read.
fn shift_jis_nec(c: char) -> Option<ReadFrom> {
    match standard(Encoding::SHIFT_JIS, c) {
        _ if c == '・' => Some(ReadFrom::Lost),
        Some(ReadFrom::Two([0xFA..=0xFC, _])) => itertools::iproduct!(0xED..=0xEE, 0x40..=0xFC)
            .map(<[u8; 2]>::from)
            .find(|code| Encoding::SHIFT_JIS.units(code).next().and_then(Unit::char) == Some(c))
            .map(ReadFrom::Two),
        _ => shift_jis(c),
    }
}

/// The code that lies `index` places after trail byte 40 of the row `lead`.
fn big5_code(lead: u8, index: u32) -> ReadFrom {
    const ROW: u32 = 157;
    let cell = (index % ROW) as u8;
    ReadFrom::Two([lead + (index / ROW) as u8, cell + if cell < 63 { 0x40 } else { 0x62 }])
}

/// Windows gives private use for the four user-defined zones.
fn big5(c: char) -> Option<ReadFrom> {
    match c as u32 {
        code @ 0xE000..=0xE310 => Some(big5_code(0xFA, code - 0xE000)),
        code @ 0xE311..=0xEEB7 => Some(big5_code(0x8E, code - 0xE311)),
        code @ 0xEEB8..=0xF6B0 => Some(big5_code(0x81, code - 0xEEB8)),
        code @ 0xF6B1..=0xF848 => Some(big5_code(0xC6, code - 0xF6B1 + 63)),
        _ => None,
    }
}

/// Unicode's old BIG5.TXT, which Python and Java follow, has its own order for the codes from C6A1.
fn big5_with_kana(c: char) -> Option<ReadFrom> {
    #[rustfmt::skip]
    const ORDER: [(char, char); 13] = [
        ('ヾ', 'ヾ'), ('ゝ', 'ゞ'), ('々', '々'), ('ぁ', 'ん'), ('ァ', 'ヶ'), ('Д', 'Е'), ('Ё', 'Ё'),
        ('Ж', 'М'), ('У', 'е'), ('ё', 'ё'), ('ж', 'я'), ('①', '⑩'), ('⑴', '⑽'),
    ];
    let index = ORDER.iter().flat_map(|&(first, last)| first..=last).position(|listed| listed == c)?;
    Some(big5_code(0xC6, index as u32 + 63))
}

/// Windows gives private use for the two user-defined rows.
fn euc_kr(c: char) -> Option<ReadFrom> {
    match c as u32 {
        code @ 0xE000..=0xE05D => Some(ReadFrom::Two([0xC9, 0xA1 + (code - 0xE000) as u8])),
        code @ 0xE05E..=0xE0BB => Some(ReadFrom::Two([0xFE, 0xA1 + (code - 0xE05E) as u8])),
        _ => None,
    }
}

/// Only ASCII is looked for behind UTF-16: any other bytes would fit any character.
#[allow(clippy::unnecessary_wraps)]
fn ascii_as_utf16(c: char) -> Option<ReadFrom> {
    let bytes = u16::try_from(c).map(u16::to_le_bytes).ok();
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    Some(bytes.filter(|bytes| bytes.iter().all(is_text)).map_or(ReadFrom::Foreign, ReadFrom::Two))
}
