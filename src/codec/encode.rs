//! Text to bytes. A character is written only if its bytes read back as that character.

use super::{
    CharBytes, Encoding, Mode, family::ByteFamily, seven_bit::KOREAN_HEADER, single_byte::PageTable, utf7,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("U+{:04X} has no {encoding} form", u32::from(*.character))]
pub struct Unmappable {
    pub character: char,
    pub encoding: Encoding,
}

/// Writes characters one after another, keeping the shift state.
#[derive(Clone, Copy)]
pub struct Encoder {
    encoding: Encoding,
    mode: Mode,
}

impl Encoder {
    /// The bytes for the next character, after any shift that it needs.
    ///
    /// Line ends are ASCII, so an encoding with shifts returns to ASCII before each.
    pub fn encode(&mut self, c: char) -> Result<CharBytes, Unmappable> {
        let encoding = self.encoding;
        match encoding.family() {
            ByteFamily::Utf8 => Some(c.encode_utf8(&mut [0; 4]).bytes().collect()),
            ByteFamily::Wide(form) => form.encode(c),
            ByteFamily::SingleByte(page) => {
                PageTable::of(encoding, page).encode(c).map(|byte| [byte].into_iter().collect())
            }
            ByteFamily::DoubleByte(scheme) => scheme.encode(c),
            ByteFamily::Shifted(shifting) => shifting
                .encode(c, self.mode)
                .map(|(mode, code)| self.shift_to(mode).into_iter().chain(code).collect()),
        }
        .ok_or(Unmappable { character: c, encoding })
    }

    /// The mode that the bytes so far have left in force.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The bytes that end the text: a return to ASCII, if one is due.
    pub fn finish(&mut self) -> CharBytes {
        self.shift_to(Mode::INITIAL)
    }

    fn shift_to(&mut self, mode: Mode) -> CharBytes {
        let old = std::mem::replace(&mut self.mode, mode);
        let owed_bits = utf7::flush(old).filter(|_| mode == Mode::INITIAL);
        owed_bits.into_iter().chain(old.shift_to(mode).iter().copied()).collect()
    }
}

impl Encoding {
    pub fn encoder(self) -> Encoder {
        Encoder { encoding: self, mode: Mode::INITIAL }
    }

    /// What must come once before any text, and is no character: ISO-2022-KR's `ESC $ ) C`.
    pub fn header(self) -> &'static [u8] {
        if self == Self::ISO_2022_KR { KOREAN_HEADER } else { &[] }
    }

    /// The shift with which [`Encoder::finish`] ended `encoded`, if any other shift can take its place.
    pub fn closing_shift(self, encoded: &[u8]) -> &'static [u8] {
        Some(Mode::JAPANESE.shift_to(Mode::INITIAL))
            .filter(|shift| self == Self::ISO_2022_JP && encoded.ends_with(shift))
            .unwrap_or_default()
    }

    /// Whether [`Self::encode`] gives the only bytes that read as `text`. NEC and IBM each gave 纊 a code.
    pub fn has_one_spelling(self, text: &str) -> bool {
        match self.family() {
            _ if text.is_ascii() => true,
            ByteFamily::DoubleByte(scheme) => {
                !scheme.codes().any(|(c, code)| text.contains(c) && scheme.encode(c) != Some(code))
            }
            _ => !self.has_shifts(),
        }
    }

    /// The bytes of this character, between any shifts that it needs.
    pub fn encode_char(self, c: char) -> Option<CharBytes> {
        let mut encoder = self.encoder();
        let mut code = encoder.encode(c).ok()?;
        code.extend(encoder.finish());
        Some(code)
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>, Unmappable> {
        let mut encoder = self.encoder();
        let mut bytes = Vec::with_capacity(text.len());
        bytes.extend(if text.is_empty() { &[] } else { self.header() });
        for c in text.chars() {
            bytes.extend(encoder.encode(c)?);
        }
        bytes.extend(encoder.finish());
        Ok(bytes)
    }
}
