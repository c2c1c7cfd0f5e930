//! UTF-16, UCS-2 and UTF-32.

use super::{
    CharBytes, Encoding, Fault,
    family::{ByteOrder, WideForm},
    unit::{KindAndLen, cut_short, fault, scalar},
};

impl ByteOrder {
    #[inline]
    pub(super) fn read16(self, bytes: &[u8]) -> Option<u16> {
        let pair = *bytes.first_chunk()?;
        Some(if self == Self::Little { u16::from_le_bytes(pair) } else { u16::from_be_bytes(pair) })
    }
}

impl WideForm {
    pub fn code_unit_len(self) -> usize {
        if let Self::Utf32(_) = self { 4 } else { 2 }
    }

    #[inline]
    pub fn step(self, bytes: &[u8]) -> KindAndLen {
        let order = match (self, bytes.first_chunk()) {
            (Self::Utf32(_), None) => return cut_short(bytes.len(), 4),
            (Self::Utf32(ByteOrder::Little), Some(&quad)) => return scalar(u32::from_le_bytes(quad), 4),
            (Self::Utf32(ByteOrder::Big), Some(&quad)) => return scalar(u32::from_be_bytes(quad), 4),
            (Self::Utf16(order) | Self::Ucs2(order), _) => order,
        };
        let Some(first) = order.read16(bytes) else { return cut_short(1, 2) };
        if first & 0xFC00 == 0xD800
            && let Some(second) = order.read16(&bytes[2..])
            && let Some(Ok(reading)) = char::decode_utf16([first, second]).next()
        {
            let needs = if order == ByteOrder::Little { Encoding::UTF_16LE } else { Encoding::UTF_16BE };
            return match self {
                Self::Ucs2(_) => fault(Fault::Outside { reading, needs }, 4),
                _ => scalar(reading.into(), 4),
            };
        }
        scalar(first.into(), 2)
    }

    /// A count of bytes at the start that are whole characters. It stops early at any surrogate.
    pub fn sound_prefix(self, bytes: &[u8]) -> usize {
        const BLOCK: usize = 64;
        let (Self::Utf16(order) | Self::Ucs2(order)) = self else { return 0 };
        let mask = if order == ByteOrder::Little { [0, 0xF8] } else { [0xF8, 0] };
        let (mask, surrogate) = (u16::from_ne_bytes(mask), u16::from_ne_bytes(mask.map(|byte| byte & 0xD8)));
        let is_plain = |block: &&[u8; BLOCK]| {
            block
                .as_chunks()
                .0
                .iter()
                .fold(true, |plain, &pair| plain & (u16::from_ne_bytes(pair) & mask != surrogate))
        };
        bytes.as_chunks().0.iter().take_while(is_plain).count() * BLOCK
    }

    /// A boundary at most three bytes before `offset`.
    pub fn restart_point(self, bytes: &[u8], offset: usize) -> usize {
        let aligned = offset - offset % self.code_unit_len();
        let ends_pair = self.code_unit_len() == 2 && aligned >= 2 && self.step(&bytes[aligned - 2..]).1 == 4;
        if ends_pair { aligned - 2 } else { aligned }
    }

    pub fn encode(self, c: char) -> Option<CharBytes> {
        Some(match self {
            Self::Ucs2(_) if c.len_utf16() > 1 => return None,
            Self::Utf32(ByteOrder::Little) => u32::from(c).to_le_bytes().into_iter().collect(),
            Self::Utf32(ByteOrder::Big) => u32::from(c).to_be_bytes().into_iter().collect(),
            Self::Utf16(order) | Self::Ucs2(order) => {
                let write = if order == ByteOrder::Little { u16::to_le_bytes } else { u16::to_be_bytes };
                c.encode_utf16(&mut [0; 2]).iter().copied().flat_map(write).collect()
            }
        })
    }
}
