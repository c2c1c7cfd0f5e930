//! How odd two neighbouring characters look: the cheap sign of mojibake.
//!
//! Each character has a [`Class`], and each pair of classes a weight. Healthy pairs weigh less than
//! nothing, and the pairs that misreading leaves behind weigh more. The weights only choose what is
//! worth a search; the language model decides.

use std::sync::{
    LazyLock,
    atomic::{AtomicU8, Ordering::Relaxed},
};

use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory, GeneralCategoryGroup},
};

use super::lost;
use crate::{codec::Encoding, language};

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Class { $($(#[$doc])* $name,)* }
        pub const CLASSES: &[Class] = &[$(Class::$name,)*];
    };
}

classes! {
    /// Not yet worked out. It weighs enough to stop the gate, which then asks for the real class.
    Unknown,
    AsciiLower, AsciiUpper, Space, Question, AsciiOther,
    /// Â, Ã and Ă: the lead bytes of Latin-1's characters in UTF-8.
    LatinLead,
    LatinUpper, LatinLower,
    /// Cyrillic and Greek.
    OtherUpper, OtherLower,
    /// A letter or mark of a script without case.
    Caseless,
    /// เ and ธ, which UTF-8 Thai read as windows-874 repeats.
    ThaiLead, ThaiSecond,
    /// Quotes, dashes and the like, which may touch a letter.
    Punctuation,
    NoBreakSpace,
    /// A sign that some code page holds, and that seldom touches a letter.
    Symbol,
    /// ─ and │, and their doubles.
    Rule, Upright,
    /// The rest of the box drawings, and the shades.
    Corner,
    Private,
    /// Odd wherever it stands: C1 controls, the marks of lost text, and twins that no text uses.
    Damage,
    /// One of the debug fills.
    Fill,
    Kana, HalfKana, Bopomofo, WidePunctuation,
    /// Ideographs from the commonest to the rarest. Those named `Hanzi` are not in Japanese.
    Han1, Han2, Han3, Han4, Han5, Han6,
    Hanzi1, Hanzi2, Hanzi3, Hanzi4,
    Hangul1, Hangul2, Hangul3, Hangul4,
    /// An ideograph or syllable whose two bytes are a common Latin letter in UTF-8, as 茅 is é.
    Twin,
    /// Emoji, and all else that no code page would give.
    Neutral,
}

#[allow(clippy::enum_glob_use)]
use Class::*;

impl Class {
    pub(super) fn of(c: char) -> Self {
        let mut bytes = [0; 4];
        c.encode_utf8(&mut bytes);
        let slot = slot(bytes[0], [bytes[1], bytes[2]]);
        match CLASSES[usize::from(slot.load(Relaxed))] {
            Unknown => {
                let class = Self::work_out(c);
                slot.store(class as u8, Relaxed);
                class
            }
            known => known,
        }
    }

    #[cold]
    fn work_out(c: char) -> Self {
        match c {
            'a'..='z' => AsciiLower,
            'A'..='Z' => AsciiUpper,
            ' ' => Space,
            '?' => Question,
            '\0'..='\x7F' => AsciiOther,
            '\u{80}'..='\u{9F}' => Damage,
            '\u{10000}'.. => Neutral,
            _ if lost::is_mark(c) => Damage,
            _ if lost::is_fill(c) => Fill,
            'Â' | 'Ã' | 'Ă' => LatinLead,
            '\u{A0}' => NoBreakSpace,
            '¡' | '«' | '\u{AD}' | '·' | '»' | '¿' | '–' | '—' | '‘' | '’' | '“' | '”' | '„' | '•' | '…'
            | '‹' | '›' => Punctuation,
            '\u{A1}'..='\u{BF}' | '˘'..='˝' | '∂'..='≥' => Symbol,
            _ if "×÷ƒˆˇ΄΅‚†‡‰⁄ⁿ₧€№™⌐⌠⌡■◊〖ﬁﬂ".contains(c) => Symbol,
            'เ' => ThaiLead,
            'ธ' => ThaiSecond,
            '─' | '═' => Rule,
            '│' | '║' => Upright,
            '─'..='▓' => Corner,
            '\u{3000}'..='〕' | '！'..='～' => WidePunctuation,
            'ぁ'..='ヿ' => Kana,
            'ㄅ'..='ㆎ' => Bopomofo,
            '｡'..='ﾟ' => HalfKana,
            '\u{E000}'..='\u{F8FF}' => Private,
            '㐀'..='鿿' | '가'..='힣' | '\u{F900}'..='\u{FAFF}' => Self::by_frequency(c),
            _ => Self::of_letter(c),
        }
    }

    fn by_frequency(c: char) -> Self {
        if TWINS.contains(c) {
            return if language::char_cost(c) > 13.0 { Damage } else { Twin };
        }
        let rank = |bounds: &[f32]| bounds.partition_point(|&bound| bound < language::char_cost(c));
        if ('가'..='힣').contains(&c) {
            return [Hangul1, Hangul2, Hangul3, Hangul4][rank(&[7.5, 9.5, 11.5])];
        }
        let rank = rank(&[7.0, 8.3, 9.3, 10.5, 12.0]);
        match [Hanzi1, Hanzi2, Hanzi3, Hanzi4].get(rank) {
            Some(&hanzi) if Encoding::SHIFT_JIS.encode_char(c).is_none() => hanzi,
            _ => [Han1, Han2, Han3, Han4, Han5, Han6][rank],
        }
    }

    fn of_letter(c: char) -> Self {
        let category = CodePointMapData::<GeneralCategory>::new().get(c);
        match (c, c.is_uppercase()) {
            (..='ſ', true) => LatinUpper,
            (..='ſ', false) => LatinLower,
            ('Ά'..='ӿ', true) => OtherUpper,
            ('Ά'..='ӿ', false) if c.is_lowercase() => OtherLower,
            ('\u{590}'..='\u{6FF}' | 'ก'..='๛', _)
                if !GeneralCategoryGroup::Punctuation.contains(category) =>
            {
                Caseless
            }
            ('׳' | '׀' | '׃', _) => Caseless,
            _ => Neutral,
        }
    }
}

static TWINS: LazyLock<String> = LazyLock::new(|| {
    let letters: String = ('À'..='ž').filter(|&c| c.is_lowercase() && language::char_cost(c) < 7.0).collect();
    [Encoding::GBK, Encoding::BIG5, Encoding::EUC_KR, Encoding::EUC_JP]
        .map(|reader| reader.decode_lossy(letters.as_bytes()))
        .concat()
});

/// Class numbers, filled in as characters are met, so that a short run pays for no table.
static SLOTS: [AtomicU8; 1 << 17] = [const { AtomicU8::new(Unknown as u8) }; 1 << 17];

/// For each first byte of UTF-8: where its characters' slots begin, and which bits of the next two
/// bytes tell them apart. All characters above U+FFFF share a few slots.
static ROWS: [(u32, u32); 256] = {
    let mut rows = [(0, 0); 256];
    let mut byte = 0u32;
    while byte < 256 {
        rows[byte as usize] = match byte {
            // The lead's four bits fill the gaps that the mask leaves, which keeps the table dense.
            0xE0..=0xEF => ((byte & 0b0011) << 6 | (byte & 0b1100) << 12, 0x3F3F),
            0xC0..=0xDF => (0x1_0100 + (byte & 31) * 64, 0x3F),
            // No character begins here, so any harmless class will do.
            0x80..=0xBF => (0x1_0000 + b' ' as u32, 0),
            _ => (0x1_0000 + byte, 0),
        };
        byte += 1;
    }
    rows
};

/// Where the class of the character that begins with these bytes is kept. It takes no branch.
#[inline]
pub(super) fn slot(lead: u8, next: [u8; 2]) -> &'static AtomicU8 {
    let (start, mask) = ROWS[usize::from(lead)];
    &SLOTS[(start + (u32::from(u16::from_le_bytes(next)) & mask)) as usize % SLOTS.len()]
}
