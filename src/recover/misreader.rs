//! The decoders that misread text, run backwards: from a character to the bytes that it was read from.
//!
//! Real decoders differ from the standards where a code is unassigned, and garbled text is full of such
//! codes. Each quirk here is what Windows, a browser, Python or Java gives for them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::codec::{Encoding, Unit};

/// A row of [`MISREADERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

struct MisreaderRow {
    encoding: Encoding,
    /// In nats.
    rarity: f32,
    quirk: Quirk,
    /// The private-use character that .NET gives for the page's first unassigned byte from A0 on. The others follow.
    first_private: u32,
    /// The one encoding that is looked for behind it.
    only_writer: Option<Encoding>,
    /// What happened, where "A was read as B" does not say it.
    story: Option<&'static str>,
}

const fn page(name: &str, rarity: f32) -> MisreaderRow {
    let encoding = Encoding::named(name);
    MisreaderRow { encoding, rarity, quirk: |_| None, first_private: 0, only_writer: None, story: None }
}

const fn quirky(name: &str, rarity: f32, quirk: Quirk) -> MisreaderRow {
    MisreaderRow { quirk, ..page(name, rarity) }
}

const fn gappy(name: &str, rarity: f32, first_private: u32) -> MisreaderRow {
    MisreaderRow { first_private, ..page(name, rarity) }
}

const fn of_utf8(name: &str, rarity: f32, quirk: Quirk, story: &'static str) -> MisreaderRow {
    MisreaderRow { only_writer: Some(Encoding::UTF_8), story: Some(story), ..quirky(name, rarity, quirk) }
}

/// Of two decoders that give the same bytes, the first is named.
static MISREADERS: [MisreaderRow; 35] = [
    page("ISO-8859-1", 0.0),
    page("windows-1252", 0.0),
    quirky("GBK", 1.0, gbk),
    quirky("gb18030", 1.5, gbk),
    page("windows-1251", 2.0),
    quirky("Shift_JIS", 2.0, shift_jis),
    quirky("Shift_JIS", 2.5, shift_jis_nec),
    quirky("Big5", 2.5, big5),
    quirky("Big5", 3.0, big5_with_kana),
    quirky("EUC-KR", 2.5, euc_kr),
    quirky("macintosh", 2.5, |c| (c == '\u{2126}').then_some(ReadFrom::One(0xBD))),
    page("IBM437", 2.5),
    page("windows-1250", 3.0),
    page("IBM866", 3.0),
    page("KOI8-R", 3.0),
    page("IBM850", 3.5),
    quirky("EUC-JP", 7.0, euc_jp),
    page("windows-1254", 4.0),
    page("windows-1256", 4.0),
    page("ISO-8859-2", 4.5),
    page("ISO-8859-15", 4.5),
    gappy("windows-1253", 5.0, 0xF8F9),
    gappy("windows-1257", 5.0, 0xF8FC),
    gappy("windows-874", 5.0, 0xF8C1),
    page("IBM852", 5.5),
    gappy("windows-1255", 6.0, 0xF88D),
    page("KOI8-U", 6.0),
    page("windows-1258", 6.0),
    page("ISO-8859-5", 7.0),
    page("x-mac-cyrillic", 7.0),
    page("ISO-8859-6", 8.0),
    // Only short Chinese text is often valid UTF-8 by chance.
    MisreaderRow { only_writer: Some(Encoding::GBK), ..page("UTF-8", 4.0) },
    of_utf8("UTF-16LE", 18.0, ascii_as_utf16, "UTF-8 was read as UTF-16LE"),
    of_utf8("UTF-16BE", 10.0, swapped_utf16, "UTF-16 was read in the other byte order"),
    of_utf8("ISO-8859-1", 7.0, byte_token, "UTF-8 was spelt as the byte-level tokens of a language model"),
];

impl Misreader {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..MISREADERS.len() as u8).map(Self)
    }

    pub fn encoding(self) -> Encoding {
        self.row().encoding
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn rarity(self) -> f32 {
        self.row().rarity
    }

    fn row(self) -> &'static MisreaderRow {
        &MISREADERS[usize::from(self.0)]
    }

    /// The other decoder of the same double-byte encoding.
    pub fn sibling(self) -> Option<Self> {
        let encoding = Some(self.encoding()).filter(|encoding| !encoding.is_single_byte())?;
        Self::all().find(|&other| other != self && other.encoding() == encoding)
    }

    /// The other code that is read as `c`, if `code` is in one of the two sets of rows that hold IBM's kanji.
    pub fn second_code(self, c: char, code: [u8; 2]) -> Option<[u8; 2]> {
        let is_doubled =
            matches!(code[0], 0xED | 0xEE | 0xFA..=0xFC) && self.encoding() == Encoding::SHIFT_JIS;
        match is_doubled.then(|| self.sibling())??.code(c) {
            ReadFrom::Two(second) if second != code => Some(second),
            _ => None,
        }
    }

    pub fn only_writer(self) -> Option<Encoding> {
        self.row().only_writer
    }

    pub fn story(self) -> Option<&'static str> {
        self.row().story
    }

    pub fn is_tokeniser(self) -> bool {
        self.encoding() == Encoding::ISO_8859_1 && self.story().is_some()
    }

    pub fn is_western(self) -> bool {
        matches!(self.encoding(), Encoding::WINDOWS_1252 | Encoding::ISO_8859_1)
    }

    /// Whether a strict decoder of this single-byte page has no character for the byte.
    pub fn refuses(self, byte: u8) -> bool {
        self.encoding().units(&[byte]).next().and_then(Unit::char).is_none_or(char::is_control)
    }

    /// Whether software falls back on it everywhere, whatever the user's language.
    pub fn is_worldwide(self) -> bool {
        matches!(self.encoding().name(), "ISO-8859-1" | "windows-1252" | "IBM437" | "macintosh" | "UTF-8")
    }

    /// The bytes behind a character that is not ASCII.
    pub fn code(self, c: char) -> ReadFrom {
        const LOST: u16 = 1;
        const FOREIGN: u16 = 2;
        // A search asks every reader about every character, so the latest answers are kept, each under its question.
        static KNOWN: [AtomicU64; 1 << 14] = [const { AtomicU64::new(0) }; 1 << 14];

        let question = u64::from(c) << 8 | u64::from(self.0);
        let known = &KNOWN[(c as usize + 0x1C5 * usize::from(self.0)) % KNOWN.len()];
        let answer = known.load(Relaxed);
        if answer >> 16 != question {
            let code = self.look_up(c);
            let packed = match code {
                ReadFrom::One(byte) => byte.into(),
                ReadFrom::Two(bytes) => u16::from_be_bytes(bytes),
                ReadFrom::Lost => LOST,
                ReadFrom::Foreign => FOREIGN,
            };
            known.store(question << 16 | u64::from(packed), Relaxed);
            return code;
        }
        match answer as u16 {
            LOST => ReadFrom::Lost,
            FOREIGN => ReadFrom::Foreign,
            byte @ ..0x100 => ReadFrom::One(byte as u8),
            bytes => ReadFrom::Two(bytes.to_be_bytes()),
        }
    }

    #[cold]
    fn look_up(self, c: char) -> ReadFrom {
        let &MisreaderRow { encoding, quirk, first_private, .. } = self.row();
        if c == char::REPLACEMENT_CHARACTER {
            return ReadFrom::Lost;
        }
        let private = || {
            let place =
                u32::from(c).checked_sub(first_private).filter(|&place| first_private > 0 && place < 16)?;
            (0xA0..=0xFF).filter(|&byte| self.refuses(byte)).nth(place as usize).map(ReadFrom::One)
        };
        quirk(c).or_else(private).or_else(|| standard(encoding, c)).unwrap_or_else(|| match u8::try_from(c) {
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

/// Its three-byte codes are not looked for.
#[allow(clippy::unnecessary_wraps)]
fn euc_jp(c: char) -> Option<ReadFrom> {
    Some(code_of(&encoding_rs::EUC_JP.encode(c.encode_utf8(&mut [0; 4])).0).unwrap_or(ReadFrom::Foreign))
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

/// Only the alphabets below U+0800 are looked for, and are given as UTF-8.
#[allow(clippy::unnecessary_wraps)]
fn swapped_utf16(c: char) -> Option<ReadFrom> {
    let swapped = u16::try_from(c).ok().and_then(|unit| char::from_u32(unit.swap_bytes().into()));
    Some(match *swapped.unwrap_or_default().encode_utf8(&mut [0; 4]).as_bytes() {
        [byte] if byte.is_ascii_graphic() || byte.is_ascii_whitespace() => ReadFrom::One(byte),
        [lead, trail] => ReadFrom::Two([lead, trail]),
        _ => ReadFrom::Foreign,
    })
}

/// GPT-2's tokeniser spells the bytes that Latin-1 does not print as the letters from U+0100 on, so a space is Ġ.
fn byte_token(c: char) -> Option<ReadFrom> {
    match c {
        'Ċ' | 'Ġ' => Some(ReadFrom::One(c as u8)),
        'Ģ'..='ł' => Some(ReadFrom::One(0x80 + (c as u32 - 'Ģ' as u32) as u8)),
        'Ń' => Some(ReadFrom::One(0xAD)),
        ..='\u{A0}' | '\u{AD}' => Some(ReadFrom::Foreign),
        _ => None,
    }
}
