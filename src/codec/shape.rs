//! What can be told of bytes without decoding them.

use arrayvec::ArrayVec;

use super::{Encoding, Mode, family::ByteFamily, iso2022_jp, seven_bit::SHIFT_OUT};

/// How to find where characters start, without knowing what they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeShape {
    OneByte,
    TwoBytes {
        big_endian: bool,
    },
    FourBytes {
        big_endian: bool,
    },
    /// A byte above 7F takes the next with it, unless it is one of the one-byte `kana` at A0-DF.
    LeadAndTrail {
        kana: bool,
    },
    Utf8,
}

impl Encoding {
    /// The shape of all but the rare longer characters, such as gb18030's and UTF-16's of four bytes.
    pub fn shape(self, mode: Mode) -> CodeShape {
        let big_endian = !self.is_little_endian();
        match self.family() {
            ByteFamily::Utf8 => CodeShape::Utf8,
            ByteFamily::DoubleByte(scheme) => CodeShape::LeadAndTrail { kana: scheme.is_shift_jis() },
            _ => match self.code_unit_len() * mode.char_len() {
                1 => CodeShape::OneByte,
                2 => CodeShape::TwoBytes { big_endian },
                _ => CodeShape::FourBytes { big_endian },
            },
        }
    }

    /// How many bytes at the start read in this encoding as they do in ASCII.
    pub fn ascii_len(self, bytes: &[u8]) -> usize {
        match self.family() {
            ByteFamily::Shifted(shifting) => shifting.ascii_len(bytes),
            _ if self.has_letters_for_controls() => {
                self.units(bytes).take_while(|unit| unit.char().is_some_and(|c| c.is_ascii())).count()
            }
            _ if self.is_ascii_compatible() => ascii_len(bytes),
            _ => 0,
        }
    }
}

/// How many bytes at the start are below 80.
pub fn ascii_len(bytes: &[u8]) -> usize {
    encoding_rs::Encoding::ascii_valid_up_to(bytes)
}

/// Whether a byte is a character of its own in every encoding that extends ASCII, bar Johab's signs and hanja.
pub fn is_gap(byte: u8) -> bool {
    matches!(byte, 0..b'0' | b':'..=b'?')
}

/// Whether a byte is a control that is no space, line end or shift in any encoding built on ASCII.
pub fn is_idle_control(byte: u8) -> bool {
    matches!(byte, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F)
}

/// Each place where a shift leaves ASCII, with the encoding that has that shift.
///
/// A shift back to ASCII proves nothing: terminals use `ESC ( B` too.
pub fn shifts_out(bytes: &[u8]) -> impl Iterator<Item = (usize, Encoding)> {
    memchr::memchr_iter(iso2022_jp::ESCAPE, bytes).filter_map(|at| Some((at, shift_out(&bytes[at..])?)))
}

/// The encoding whose shift out of ASCII `bytes` start with.
pub fn shift_out(bytes: &[u8]) -> Option<Encoding> {
    iso2022_jp::shift(bytes)?.owed_shift().map(|_| Encoding::ISO_2022_JP)
}

/// The encodings that may start shifting at the first `+`, `~` or SO. Other text has those bytes too, so
/// [`shifts_out`] does not seek them. It takes one pass, and most text is ruled out at once: `C++` is not UTF-7.
pub fn plain_shifts(bytes: &[u8]) -> impl Iterator<Item = Encoding> {
    let mut sought =
        ArrayVec::from([(b'+', Encoding::UTF_7), (b'~', Encoding::HZ), (SHIFT_OUT, Encoding::ISO_2022_KR)]);
    let mut rest = bytes;
    let firsts = std::iter::from_fn(move || {
        let (first, last) = (sought.first()?.0, sought.last()?.0);
        rest = &rest[memchr::memchr3(first, sought[sought.len() / 2].0, last, rest)?..];
        let (_, encoding) = sought.remove(sought.iter().position(|one| one.0 == rest[0])?);
        Some(encoding.units(rest).take(2).all(|unit| unit.fault().is_none()).then_some(encoding))
    });
    firsts.flatten()
}

/// The first NUL or shift out of ASCII: where bytes that are valid UTF-8 may yet be another encoding.
pub fn first_nul_or_shift(bytes: &[u8]) -> Option<usize> {
    memchr::memchr2_iter(0, iso2022_jp::ESCAPE, bytes)
        .find(|&at| bytes[at] == 0 || shift_out(&bytes[at..]).is_some())
}

/// The encoding that the first lines announce and we cannot read, and the announcement as people write it.
pub fn unreadable_announced(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let opening = &bytes[..bytes.len().min(4096)];
    memchr::memchr_iter(iso2022_jp::ESCAPE, opening).find_map(|at| match opening[at + 1..] {
        [b'$', b')', b'A', ..] => Some(("ISO-2022-CN", "ESC $ ) A")),
        [b'$', b')', b'G', ..] => Some(("ISO-2022-CN", "ESC $ ) G")),
        _ => None,
    })
}
