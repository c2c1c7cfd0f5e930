//! Text to bytes. A character is written only if its bytes read back as that character.

use arrayvec::ArrayVec;

use super::{Encoding, Mode, iso2022, single_byte::Table, table::Family};

/// One character's bytes. The longest is ISO-2022-JP's: two bytes between two escapes.
pub type CharBytes = ArrayVec<u8, 8>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("U+{:04X} has no {encoding} form", u32::from(*.character))]
pub struct Unmappable {
    pub character: char,
    pub encoding: Encoding,
}

/// Writes characters one after another, keeping ISO-2022-JP's shift state.
#[derive(Clone, Copy)]
pub struct Encoder {
    encoding: Encoding,
    mode: Mode,
}

impl Encoder {
    /// The bytes for the next character, after any shift that it needs.
    ///
    /// Line ends are ASCII, so ISO-2022-JP returns to ASCII before each.
    pub fn encode(&mut self, c: char) -> Result<CharBytes, Unmappable> {
        let encoding = self.encoding;
        match encoding.family() {
            Family::Utf8 => Some(c.encode_utf8(&mut [0; 4]).bytes().collect()),
            Family::Wide(form) => form.encode(c),
            Family::SingleByte(page) => {
                Table::of(encoding, page).encode(c).map(|byte| [byte].into_iter().collect())
            }
            Family::DoubleByte(scheme) => scheme.encode(c),
            Family::Iso2022Jp => iso2022::encode(c)
                .map(|(mode, code)| self.shift_to(mode).iter().copied().chain(code).collect()),
        }
        .ok_or(Unmappable { character: c, encoding })
    }

    /// The bytes that end the text: a return to ASCII, if one is due.
    pub fn finish(&mut self) -> &'static [u8] {
        self.shift_to(Mode::Ascii)
    }

    fn shift_to(&mut self, mode: Mode) -> &'static [u8] {
        if std::mem::replace(&mut self.mode, mode) == mode { &[] } else { mode.escape() }
    }
}

impl Encoding {
    pub fn encoder(self) -> Encoder {
        Encoder { encoding: self, mode: Mode::Ascii }
    }

    /// The bytes of a text that is only this character.
    pub fn encode_char(self, c: char) -> Option<CharBytes> {
        let mut encoder = self.encoder();
        let mut code = encoder.encode(c).ok()?;
        code.extend(encoder.finish().iter().copied());
        Some(code)
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>, Unmappable> {
        let mut encoder = self.encoder();
        let mut bytes = Vec::with_capacity(text.len());
        for c in text.chars() {
            bytes.extend(encoder.encode(c)?);
        }
        bytes.extend(encoder.finish());
        Ok(bytes)
    }
}
