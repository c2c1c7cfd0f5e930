//! The named regions of the CJK encodings, and which of them a vendor added.

use super::{
    Encoding,
    family::{ByteFamily, Scheme},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone {
    pub name: &'static str,
    /// Set where a decoder for the plain standard would stop.
    pub extension: Option<Extension>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extension {
    /// The standard that has the zone, such as CP932.
    pub needs: &'static str,
    /// The narrower standard that lacks it.
    pub outside: &'static str,
}

const fn standard(name: &'static str) -> Zone {
    Zone { name, extension: None }
}

const fn added(name: &'static str, needs: &'static str, outside: &'static str) -> Zone {
    Zone { name, extension: Some(Extension { needs, outside }) }
}

impl Encoding {
    /// Whether our table holds zones that a vendor added, and the plain standard of this name lacks.
    pub fn has_vendor_zones(self) -> bool {
        match self.family() {
            ByteFamily::DoubleByte(scheme) => !scheme.is_gb() && scheme.backend().is_some(),
            _ => self == Self::ISO_2022_JP,
        }
    }

    /// The zone of one character, given its bytes. ASCII has none.
    pub fn zone(self, code: &[u8]) -> Option<Zone> {
        match (self.family(), code) {
            (_, &[row, _]) if self == Self::ISO_2022_JP => {
                Some(jis_row(row.wrapping_sub(0x20), "CP50220", "plain ISO-2022-JP"))
            }
            (ByteFamily::DoubleByte(scheme), [0x80..=0xFF, ..]) => match scheme {
                Scheme::Gb2312 | Scheme::Gbk | Scheme::Gb18030 => Some(gb(code)),
                Scheme::Cp950 | Scheme::Big5 => big5(code),
                Scheme::ShiftJis => shift_jis(code),
                Scheme::EucJp => euc_jp(code),
                Scheme::EucKr => euc_kr(code),
                Scheme::ShiftJis2004 | Scheme::EucJis2004 => Some(jis_x_0213(code, scheme)),
                Scheme::EucTw => Some(euc_tw(code)),
                Scheme::Johab => Some(standard(if code[0] < 0xD8 {
                    "Johab hangul"
                } else {
                    "KS X 1001 symbols and hanja"
                })),
            },
            _ => None,
        }
    }
}

pub(super) fn is_in_gb2312(code: &[u8]) -> bool {
    matches!(
        code,
        [0xA1 | 0xA3 | 0xB0..=0xD6 | 0xD8..=0xF7, 0xA1..=0xFE]
            | [0xA2, 0xB1..=0xE2 | 0xE5..=0xEE | 0xF1..=0xFC]
            | [0xA4, 0xA1..=0xF3]
            | [0xA5, 0xA1..=0xF6]
            | [0xA6, 0xA1..=0xB8 | 0xC1..=0xD8]
            | [0xA7, 0xA1..=0xC1 | 0xD1..=0xF1]
            | [0xA8, 0xA1..=0xBA | 0xC5..=0xE9]
            | [0xA9, 0xA4..=0xEF]
            | [0xD7, 0xA1..=0xF9]
    )
}

/// Windows leaves the rest of Big5's extensions to private use.
pub(super) fn is_in_cp950(code: &[u8]) -> bool {
    matches!(code, [0xA1 | 0xA2 | 0xA4..=0xC5 | 0xC9..=0xF9, _] | [0xA3, ..=0xBF | 0xE1] | [0xC6, ..=0x7E])
}

fn gb(code: &[u8]) -> Zone {
    match code {
        [..=0xA9, _] if is_in_gb2312(code) => standard("GB2312 symbols"),
        [..=0xD7, _] if is_in_gb2312(code) => standard("GB2312 level 1"),
        _ if is_in_gb2312(code) => standard("GB2312 level 2"),
        [_, _, _, _] => added("gb18030 four-byte", "gb18030", "GBK"),
        [0xAA..=0xAF | 0xF8..=0xFE, 0xA1..=0xFE] | [0xA1..=0xA7, ..=0xA0] => {
            added("user-defined", "GBK", "GB2312")
        }
        _ => added("GBK extension", "GBK", "GB2312"),
    }
}

fn big5(code: &[u8]) -> Option<Zone> {
    Some(match u16::from_be_bytes(code.try_into().ok()?) {
        0xA140..=0xA3FE => standard("Big5 symbols"),
        0xA440..=0xC67E => standard("Big5 level 1"),
        0xC940..=0xF9D5 => standard("Big5 level 2"),
        0xC6A1..=0xC8FE => added("ETEN extension", "Big5-ETEN", "plain Big5"),
        0xF9D6..=0xF9FE => added("ETEN extension", "CP950", "plain Big5"),
        _ => added("HKSCS", "Big5-HKSCS", "CP950"),
    })
}

fn jis_row(row: u8, vendor: &'static str, plain: &'static str) -> Zone {
    match row {
        ..=12 => standard("JIS X 0208 symbols and kana"),
        13..=15 => added("NEC row 13", vendor, plain),
        16..=47 => standard("JIS X 0208 level 1"),
        48..=84 => standard("JIS X 0208 level 2"),
        85..=94 => added("NEC-selected IBM extension", vendor, plain),
        95..=114 => added("user-defined", vendor, plain),
        115.. => added("IBM extension", vendor, plain),
    }
}

const HALF_WIDTH_KATAKANA: Zone = standard("half-width katakana");

fn shift_jis(code: &[u8]) -> Option<Zone> {
    match *code {
        [0xA1..=0xDF] => Some(HALF_WIDTH_KATAKANA),
        [lead @ (0x81..=0x9F | 0xE0..=0xFC), trail] => {
            // Each lead byte holds two rows.
            let row_pair = lead - if lead < 0xA0 { 0x81 } else { 0xC1 };
            Some(jis_row(row_pair * 2 + 1 + u8::from(trail >= 0x9F), "CP932", "plain Shift_JIS"))
        }
        _ => None,
    }
}

fn euc_jp(code: &[u8]) -> Option<Zone> {
    match *code {
        [0x8E, _] => Some(HALF_WIDTH_KATAKANA),
        [0x8F, _, _] => Some(standard("JIS X 0212")),
        [lead @ 0xA1..=0xFE, _] => Some(jis_row(lead - 0xA0, "CP51932", "plain EUC-JP")),
        _ => None,
    }
}

fn jis_x_0213(code: &[u8], scheme: Scheme) -> Zone {
    match (code, scheme.is_euc()) {
        ([_], _) | ([0x8E, _], true) => HALF_WIDTH_KATAKANA,
        ([_, _, _], _) | ([0xF0..=0xFF, _], false) => standard("JIS X 0213 plane 2"),
        _ => standard("JIS X 0213 plane 1"),
    }
}

fn euc_tw(code: &[u8]) -> Zone {
    standard(match code {
        [0x8E, 0xA2, ..] => "CNS 11643 plane 2",
        [0x8E, 0xA3..=0xFF, ..] => "CNS 11643 planes 3 to 15",
        _ => "CNS 11643 plane 1",
    })
}

fn euc_kr(code: &[u8]) -> Option<Zone> {
    match code {
        [0xA1..=0xAF, 0xA1..=0xFE] => Some(standard("KS X 1001 symbols")),
        [0xB0..=0xC8, 0xA1..=0xFE] => Some(standard("KS X 1001 hangul")),
        [0xC9..=0xFE, 0xA1..=0xFE] => Some(standard("KS X 1001 hanja")),
        [_, _] => Some(added("Unified Hangul Code", "CP949", "plain EUC-KR")),
        _ => None,
    }
}
