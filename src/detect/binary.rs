//! Telling data from text.

use std::fmt;

use memchr::memchr;

use super::{
    fragment::Fragment,
    wide::{self, Texture},
};
use crate::codec::Encoding;

const HEAD: usize = 8 << 10;
/// Formats announce themselves this early, and some hold plain text after that.
const OPENING: usize = 512;
const WINDOW: usize = 1 << 10;

/// Formats that can pass for text for a long way, though changing a byte breaks them.
const SIGNATURES: [&[u8]; 2] = [b"%PDF-", b"!<arch>\n"];

/// A binary format that is known by its first bytes. It prints as `PNG image` or `gzip file`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BinaryKind(infer::Type);

impl BinaryKind {
    pub(super) fn of(data: &[u8]) -> Option<Self> {
        let netpbm =
            infer::Type::new(infer::MatcherType::Image, "image/x-portable-anymap", "pnm", is_raw_netpbm);
        (is_raw_netpbm(data).then_some(netpbm))
            .or_else(|| infer::get(&data[..data.len().min(HEAD)]))
            .filter(|kind| kind.matcher_type() != infer::MatcherType::Text)
            .map(Self)
    }

    /// The program whose `-dc` unpacks it, if it is one compressed file.
    pub fn decompressor(self) -> Option<&'static str> {
        let programs = [("gz", "gzip"), ("bz2", "bzip2"), ("xz", "xz"), ("zst", "zstd")];
        programs
            .into_iter()
            .find(|&(extension, _)| extension == self.0.extension())
            .map(|(_, program)| program)
    }
}

impl fmt::Display for BinaryKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.decompressor().map_or_else(|| self.0.extension().to_uppercase(), str::to_owned);
        let noun = ["image", "audio", "video"].into_iter().find(|noun| self.0.mime_type().starts_with(noun));
        write!(f, "{name} {}", noun.unwrap_or("file"))
    }
}

/// `P4`, `P5` or `P6`, a width and a height. The pixels after them are bytes, which may all be printable.
fn is_raw_netpbm(bytes: &[u8]) -> bool {
    let [b'P', b'4'..=b'6', b' ' | b'\n' | b'\r', header @ ..] = &bytes[..bytes.len().min(OPENING)] else {
        return false;
    };
    let lines = header.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"#"));
    let words = lines.flat_map(|line| line.split(u8::is_ascii_whitespace)).filter(|word| !word.is_empty());
    let mut numbers = words.map(|word| str::from_utf8(word).ok()?.parse::<usize>().ok());
    // Text that only starts so, such as `P5 10 20`, is too short for its pixels.
    let pixels = numbers.next().flatten().zip(numbers.next().flatten()).map(|(x, y)| x.saturating_mul(y));
    pixels.is_some_and(|pixels| pixels > 0 && bytes.len() > pixels / if bytes[1] == b'4' { 8 } else { 1 })
}

pub enum Nature {
    /// Text with one byte for each ASCII character, and perhaps stretches of UTF-16.
    Narrow {
        appended: Option<Encoding>,
    },
    Binary(Sign),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Signature,
    /// Control bytes, the first of them here.
    Controls(usize),
    /// Almost nothing but FF.
    Erased,
}

/// What bytes are that are not UTF-16, UTF-32 or EBCDIC throughout.
pub fn nature(bytes: &[u8]) -> Nature {
    if SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) || is_raw_netpbm(bytes) {
        return Nature::Binary(Sign::Signature);
    }
    let head = &bytes[..bytes.len().min(HEAD)];
    if head.len() >= 16 && 8 * memchr::memchr_iter(0xFF, head).count() > 7 * head.len() {
        return Nature::Binary(Sign::Erased);
    }
    let (mut appended, mut at) = (None, 0);
    let mut narrow = Vec::new();
    while let Some(nul) = memchr(0, &head[at..]).map(|nul| at + nul) {
        let Some((stretch, encoding)) = wide::stretch_around(head, at, nul, nul) else { break };
        narrow.extend(&head[at..stretch.start]);
        (appended, at) = (Some(encoding), stretch.end);
    }
    let narrow = if appended.is_some() {
        // The head may end in the first bytes of a stretch.
        narrow.extend(if head.len() - at > 8 || bytes.len() <= HEAD { &head[at..] } else { &[] });
        &narrow
    } else {
        head
    };
    if is_data(narrow) || is_data(&narrow[..narrow.len().min(OPENING)]) {
        return Nature::Binary(Sign::Controls(
            at + head[at..].iter().position(|&byte| is_control(byte)).unwrap_or(0),
        ));
    }

    // A script may carry an archive. Holes of NULs say nothing, since logs get them too.
    let places = (1..4).map(|quarter| bytes.len() / 4 * quarter).filter(|&place| place >= HEAD);
    let mut payloads = places.filter_map(|place| {
        let window = &bytes[place..place + WINDOW];
        let first = window.iter().position(|&byte| is_control(byte) && byte != 0)?;
        let is_wide = |skip| Texture::of(&window[skip..], Encoding::UTF_16LE).may_be_text();
        (is_data(window) && !is_wide(0) && !is_wide(1)).then_some(place + first)
    });
    match (payloads.next(), payloads.next()) {
        (Some(first), Some(_)) => Nature::Binary(Sign::Controls(first)),
        _ => Nature::Narrow { appended },
    }
}

/// Controls that text has no use for. The bell, backspace, end-of-file mark and escape do turn up.
pub fn is_control(byte: u8) -> bool {
    // 00-06, 10-19 and 1C-1F, in a form that the compiler can test many bytes at a time with.
    (byte < 7) | (byte.wrapping_sub(0x10) < 10) | (byte.wrapping_sub(0x1C) < 4)
}

fn is_data(bytes: &[u8]) -> bool {
    if bytes.iter().fold(0, |any, &byte| any | u8::from(is_control(byte))) == 0 {
        return false;
    }
    let is_utf8 = || Fragment { bytes, is_cut: true }.is_utf8();
    let controls = bytes.iter().filter(|&&byte| is_control(byte)).count();
    let nuls = memchr::memchr_iter(0, bytes).count();
    if nuls == 0 {
        // Some text formats separate their fields with controls.
        return controls > 1 && controls * if is_utf8() { 3 } else { 25 } > bytes.len();
    }
    let runs = bytes.chunk_by(|a, b| (*a == 0) == (*b == 0)).filter(|run| run[0] == 0).count();
    let others = controls - nuls;
    // One stray NUL, as after a field that C wrote, does not make valid UTF-8 data.
    let runs = runs - usize::from(others == 0 && nuls == 1 && is_utf8());
    let filler = nuls + memchr::memchr_iter(0xFF, bytes).count();
    2 * filler > bytes.len() || 100 * (runs + others) > bytes.len() - filler
}
