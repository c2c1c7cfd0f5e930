//! Text that an encoding holds only under another spelling, which Unicode counts as the same text.

use unicode_normalization::UnicodeNormalization;

use super::{CharBytes, Encoding, family::ByteFamily};
use crate::span::Offset;

const TONES: [char; 5] = ['\u{300}', '\u{301}', '\u{303}', '\u{309}', '\u{323}'];

impl Encoding {
    /// Whether most accented letters are spelt as a letter and a combining tone, as in windows-1258.
    pub fn has_combining_tones(self) -> bool {
        self == const { Self::named("windows-1258") }
    }

    /// The bytes of a letter and a tone that make `c`: ệ is ê and a dot below.
    pub fn encode_with_tone(self, c: char) -> Option<CharBytes> {
        TONES.into_iter().filter(|_| self.has_combining_tones()).find_map(|tone| {
            let spelling: String = c.nfd().filter(|&part| part != tone).nfc().chain([tone]).collect();
            spelling.nfc().eq([c]).then(|| self.encode(&spelling).ok()?.as_slice().try_into().ok())?
        })
    }

    /// The code to put in place of the last of `written`, where a letter and `accent` have one only together.
    pub fn merge_accent(self, written: &[u8], accent: char) -> Option<CharBytes> {
        const REACH: usize = 4096;
        let ByteFamily::DoubleByte(scheme) = self.family() else { return None };
        let start = Offset(written.len().checked_sub(2)?);
        let code = scheme.encode_pair(self.units(start.rest(written)).next()?.char()?, accent)?;
        // The two bytes may only look like the letter, if the first ends another character.
        (self.boundary_near(written, start, REACH)?.offset == start).then_some(code)
    }
}
