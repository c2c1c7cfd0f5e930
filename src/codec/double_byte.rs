//! The CJK encodings that mix ASCII with characters of two or more bytes.
//!
//! This file knows the shape of a character; encoding_rs or a chart knows which character a code is. Faults are as
//! long as the WHATWG decoders make them: one never swallows an ASCII byte that could start the next unit.

use std::sync::{
    OnceLock,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use itertools::Either;

use super::{
    CharBytes, Encoding, Fault, UnitKind,
    chart::{self, CodeChart},
    family::Scheme,
    unit::{KindAndLen, cut_short, fault, with_encoding_rs},
    zone::{is_in_cp950, is_in_gb2312},
};

const SCHEMES: usize = Scheme::EucKr as usize + 1;

/// The character of each two-byte code met so far, or 0. Filling on demand keeps start-up free.
type Memo = [AtomicU32; 0x8000];
static MEMOS: [Memo; SCHEMES] = [const { [const { AtomicU32::new(0) }; 0x8000] }; SCHEMES];

/// EUC's prefixes for its second set, such as half-width katakana, and for its third, such as JIS X 0212.
const SECOND_SET: u8 = 0x8E;
const THIRD_SET: u8 = 0x8F;

/// The codes that give a letter and its accent together.
const BIG5_PAIRS: [([u8; 2], char, char); 4] = [
    ([0x88, 0x62], 'Ê', '\u{304}'),
    ([0x88, 0x64], 'Ê', '\u{30C}'),
    ([0x88, 0xA3], 'ê', '\u{304}'),
    ([0x88, 0xA5], 'ê', '\u{30C}'),
];

impl Scheme {
    /// The decoder that knows its codes, unless a chart does.
    pub fn backend(self) -> Option<&'static encoding_rs::Encoding> {
        Some(match self {
            Self::Gb2312 | Self::Gbk => encoding_rs::GBK,
            Self::Gb18030 => encoding_rs::GB18030,
            Self::Cp950 | Self::Big5 => encoding_rs::BIG5,
            Self::ShiftJis => encoding_rs::SHIFT_JIS,
            Self::EucJp => encoding_rs::EUC_JP,
            Self::EucKr => encoding_rs::EUC_KR,
            _ => return None,
        })
    }

    fn chart(self) -> Option<&'static CodeChart> {
        Some(match self {
            Self::ShiftJis2004 => &chart::SHIFT_JIS_2004,
            Self::EucJis2004 => &chart::EUC_JIS_2004,
            Self::EucTw => &chart::EUC_TW,
            Self::Johab => &chart::JOHAB,
            _ => return None,
        })
    }

    pub fn is_gb(self) -> bool {
        matches!(self, Self::Gb2312 | Self::Gbk | Self::Gb18030)
    }

    pub fn is_shift_jis(self) -> bool {
        matches!(self, Self::ShiftJis | Self::ShiftJis2004)
    }

    /// Whether it keeps to EUC's rule that no byte of a longer code is ASCII.
    pub fn is_euc(self) -> bool {
        matches!(self, Self::EucJp | Self::EucJis2004 | Self::EucTw)
    }

    /// The byte with which EUC's codes of more than two bytes start, and their length.
    fn long_form(self) -> Option<(u8, usize)> {
        self.is_euc().then_some(if self == Self::EucTw { (SECOND_SET, 4) } else { (THIRD_SET, 3) })
    }

    #[inline]
    fn is_lead(self, byte: u8) -> bool {
        match self {
            Self::ShiftJis | Self::ShiftJis2004 => matches!(byte, 0x81..=0x9F | 0xE0..=0xFC),
            Self::EucJp | Self::EucJis2004 => matches!(byte, SECOND_SET | THIRD_SET | 0xA1..=0xFE),
            Self::EucTw => matches!(byte, SECOND_SET | 0xA1..=0xFE),
            _ => matches!(byte, 0x81..=0xFE),
        }
    }

    fn is_trail(self, byte: u8) -> bool {
        match self {
            Self::Gb2312 | Self::Gbk | Self::Gb18030 => matches!(byte, 0x40..=0x7E | 0x80..=0xFE),
            Self::Cp950 | Self::Big5 => matches!(byte, 0x40..=0x7E | 0xA1..=0xFE),
            Self::ShiftJis | Self::ShiftJis2004 => matches!(byte, 0x40..=0x7E | 0x80..=0xFC),
            Self::EucJp | Self::EucJis2004 | Self::EucTw => matches!(byte, 0xA1..=0xFE),
            Self::Johab => matches!(byte, 0x31..=0x7E | 0x81..=0xFE),
            Self::EucKr => matches!(byte, 0x41..=0x5A | 0x61..=0x7A | 0x81..=0xFE),
        }
    }

    #[inline]
    fn memo(self, lead: u8, trail: u8) -> &'static AtomicU32 {
        &MEMOS[self as usize][usize::from(u16::from_be_bytes([lead & 0x7F, trail]))]
    }

    #[inline]
    pub fn step(self, bytes: &[u8]) -> KindAndLen {
        match *bytes {
            [byte @ ..0x80, ..] => (UnitKind::Char(byte.into()), 1),
            [lead, trail, ..]
                if let Some(c @ '\x01'..) = char::from_u32(self.memo(lead, trail).load(Relaxed)) =>
            {
                (UnitKind::Char(c), 2)
            }
            _ => self.look_up(bytes),
        }
    }

    /// A count of bytes at the start that are whole characters. It stops early at any code not yet met.
    pub fn sound_prefix(self, bytes: &[u8]) -> usize {
        let is_known =
            |&[lead, trail]: &[u8; 2]| (lead >= 0x80) & (self.memo(lead, trail).load(Relaxed) != 0);
        let mut rest = bytes;
        loop {
            // Four look-ups at once do not wait for each other.
            while let Some((four, after)) = rest.split_first_chunk::<8>()
                && four.as_chunks().0.iter().fold(true, |known, code| known & is_known(code))
            {
                rest = after;
            }
            rest = match rest {
                [..0x80, ..0x80, ..] => &rest[encoding_rs::Encoding::ascii_valid_up_to(rest)..],
                [..0x80, after @ ..] => after,
                [lead, trail, after @ ..] if is_known(&[*lead, *trail]) => after,
                _ => return bytes.len() - rest.len(),
            };
        }
    }

    fn look_up(self, bytes: &[u8]) -> KindAndLen {
        let step = self.read(bytes);
        let (UnitKind::Char(reading), len) = step else { return step };
        let needs = match self {
            Self::Gb2312 | Self::Gbk if len == 4 => Encoding::GB18030,
            Self::Gb2312 if !is_in_gb2312(&bytes[..len]) => Encoding::GBK,
            Self::Cp950 if !is_in_cp950(&bytes[..len]) => Encoding::BIG5,
            _ => {
                if len == 2 {
                    self.memo(bytes[0], bytes[1]).store(reading.into(), Relaxed);
                }
                return step;
            }
        };
        fault(Fault::Outside { reading, needs }, len)
    }

    /// Reads a unit that starts with a byte above 7F, in the widest encoding of the family.
    fn read(self, bytes: &[u8]) -> KindAndLen {
        let len = match *bytes {
            [byte, ..] if !self.is_lead(byte) => 1,
            [first, ref rest @ ..]
                if let Some((lead, len)) = self.long_form()
                    && first == lead
                    && rest.iter().take(len - 2).all(|&byte| self.is_trail(byte)) =>
            {
                if bytes.len() < len {
                    return cut_short(bytes.len(), len);
                }
                len
            }
            [_, b'0'..=b'9', 0x81..=0xFE, b'0'..=b'9', ..] if self.is_gb() => 4,
            [_, b'0'..=b'9', 0x81..=0xFE] | [_, b'0'..=b'9'] if self.is_gb() => {
                return cut_short(bytes.len(), 4);
            }
            [_] => return cut_short(1, 2),
            [lead, trail, ..]
                if self == Self::Big5
                    && let Some(&(_, letter, accent)) =
                        BIG5_PAIRS.iter().find(|pair| pair.0 == [lead, trail]) =>
            {
                return (UnitKind::Pair(letter, accent), 2);
            }
            _ => 2,
        };
        let (code, last) = (&bytes[..len], bytes[len - 1]);
        let by_backend = || Some(UnitKind::Char(with_encoding_rs(self.backend()?, code)?));
        match self.chart().map_or_else(by_backend, |chart| chart.read(code)) {
            Some(kind) => (kind, len),
            None if len == 1 => fault(Fault::BadLead, 1),
            None if len == 4 && self.is_gb() => fault(Fault::Unmapped, 4),
            None => {
                let reason = if self.is_trail(last) { Fault::Unmapped } else { Fault::BadTrail(last) };
                fault(reason, len - usize::from(last.is_ascii()))
            }
        }
    }

    /// A boundary at or before `offset`, if the bytes from `floor` on settle one.
    ///
    /// A byte that is no lead always ends a unit, and the lead bytes after it pair off. Only the longer forms
    /// break that parity; then the answer is the start of their whole run.
    pub fn restart_point(self, bytes: &[u8], offset: usize, floor: usize) -> Option<usize> {
        let pairs_off =
            |byte: u8| self.is_lead(byte) && self.long_form().is_none_or(|(lead, _)| byte != lead);
        let run = bytes[floor..offset].iter().rev().take_while(|&&byte| pairs_off(byte)).count();
        let follows_unit = |at: usize| at == 0 || !self.may_continue(bytes, at - 1);
        if follows_unit(offset - run) {
            return Some(offset - run % 2);
        }
        (floor..offset - run).rfind(|&at| follows_unit(at))
    }

    /// Whether the unit that holds the byte at `at` might go on past it.
    fn may_continue(self, bytes: &[u8], at: usize) -> bool {
        self.is_lead(bytes[at])
            || (self.is_gb()
                && at > 0
                && matches!(
                    bytes[at - 1..],
                    [0x81..=0xFE, b'0'..=b'9', 0x81..=0xFE]
                        | [0x81..=0xFE, b'0'..=b'9', 0x81..=0xFE, b'0'..=b'9', ..]
                ))
    }

    /// The bytes that read back as exactly `c`.
    pub fn encode(self, c: char) -> Option<CharBytes> {
        if let Some(chart) = self.chart().filter(|_| !c.is_ascii()) {
            return chart.encode(c, None);
        }
        let usual = self.web_code(c);
        // 鄧 is both in a vendor's row and in JIS X 0212, and iconv and Python know only the second.
        let is_vendors = self == Self::EucJp && matches!(usual.as_deref(), Some([0xAD | 0xF9..=0xFE, _]));
        if usual.is_none() || is_vendors { self.decode_only_code(c).or(usual) } else { usual }
    }

    /// The one code for a letter and its accent, if there is one.
    pub fn encode_pair(self, letter: char, accent: char) -> Option<CharBytes> {
        match BIG5_PAIRS.iter().find(|pair| self == Self::Big5 && (pair.1, pair.2) == (letter, accent)) {
            Some(pair) => Some(pair.0.into_iter().collect()),
            None => self.chart()?.encode(letter, Some(accent)),
        }
    }

    /// The bytes that a browser writes, if they read back as exactly `c`.
    pub fn web_code(self, c: char) -> Option<CharBytes> {
        if c.is_ascii() {
            return Some([c as u8].into_iter().collect());
        }
        let mut code = [0; 8];
        let mut encoder = self.backend()?.new_encoder();
        let (_, _, len) =
            encoder.encode_from_utf8_without_replacement(c.encode_utf8(&mut [0; 4]), &mut code, true);
        // The web's encoders swap some characters for look-alikes and still report success.
        (len > 0 && self.step(&code[..len]) == (UnitKind::Char(c), len))
            .then(|| code[..len].iter().copied().collect())
    }

    /// Every character outside ASCII with each code that it has, but for gb18030's of four bytes.
    pub fn codes(self) -> impl Iterator<Item = (char, CharBytes)> {
        if let Some(chart) = self.chart() {
            let alone = chart.entries().filter(|((_, accent), _)| accent.is_none());
            return Either::Left(alone.map(|((c, _), code)| (c, chart::code_bytes(code))));
        }
        let prefixes = [None].into_iter().chain((self == Self::EucJp).then_some(Some(THIRD_SET)));
        let codes = itertools::iproduct!(prefixes, 0x80..=0xFE, 0x40..=0xFE);
        Either::Right(codes.filter_map(move |(prefix, lead, trail)| {
            let code: CharBytes = prefix.into_iter().chain([lead, trail]).collect();
            let (UnitKind::Char(c), len) = self.step(&code) else { return None };
            Some((c, code[..len].iter().copied().collect()))
        }))
    }

    /// Looks in the zones that the web reads and never writes: HKSCS, JIS X 0212 and the user-defined rows.
    fn decode_only_code(self, c: char) -> Option<CharBytes> {
        // Each zone is decoded at one go, a code to a line. A map would take milliseconds to build.
        static ZONES: [OnceLock<(Vec<u8>, String)>; SCHEMES] = [const { OnceLock::new() }; SCHEMES];
        let (prefix, leads): (&[u8], _) = match self {
            Self::Big5 => (&[], 0x87..=0xA0),
            Self::ShiftJis if matches!(c, '\u{E000}'..='\u{F8FF}') => (&[], 0xF0..=0xF9),
            Self::EucJp => (&[THIRD_SET], 0xA2..=0xED),
            _ => return None,
        };
        let backend = self.backend()?;
        let (codes, text) = ZONES[self as usize].get_or_init(|| {
            let mut codes = Vec::new();
            for (lead, trail) in
                itertools::iproduct!(leads, (0x40..=0xFE).filter(|&byte| self.is_trail(byte)))
            {
                codes.extend(prefix.iter().chain(&[lead, trail, b'\n']));
            }
            let text = backend.decode_without_bom_handling(&codes).0.into_owned();
            (codes, text)
        });
        let (text, len) = (text.as_bytes(), prefix.len() + 2);
        let mut utf8 = [0; 4];
        let places = memchr::memmem::find_iter(text, c.encode_utf8(&mut utf8).as_bytes());
        let found =
            places.map(|at| &codes[memchr::memchr_iter(b'\n', &text[..at]).count() * (len + 1)..][..len]);
        found
            .filter(|code| self.step(code) == (UnitKind::Char(c), len))
            .last()
            .map(|code| code.iter().copied().collect())
    }
}
