//! Undoing one misreading: text back to the reader's bytes, and those bytes read as the writer meant.
//!
//! The result comes in clusters, so that a garbled run can be cut out of healthy text. Nothing here judges.

use std::ops::Range;

use super::{
    chain::Writer,
    fitted::weights,
    misreader::{Misreader, ReadFrom},
};
use crate::{
    codec::{Encoding, UnitKind, cesu8_pair},
    language::char_cost,
};

/// Marks a place where bytes are missing.
pub(super) const HOLE: char = char::REPLACEMENT_CHARACTER;

/// Placeholders among the bytes. No encoding takes them as trail bytes.
pub(super) const LOST: u8 = 0x1A;
const FOREIGN: u8 = 0x00;

const NO_CHARACTER: f32 = 30.0;
/// A closer choice between two codes is left to the judge, which sees the words.
const CLEARLY_COMMONER: f32 = 2.0;
/// Text with fewer characters outside ASCII than this is not taken to end in half of one.
const LONG_ENOUGH_TO_CUT: usize = 8;

/// A text as the bytes that a reader got.
#[derive(Clone, Default)]
pub(super) struct Unread {
    pub bytes: Vec<u8>,
    /// For each byte, and for the end, where its character starts in the text.
    origins: Vec<usize>,
    /// The first byte of each character outside ASCII.
    starts: Vec<usize>,
    /// Where the reader gives the same character for a second code, and that code.
    second_codes: Vec<(usize, [u8; 2])>,
    is_single_byte: bool,
}

/// The shortest run of garbled text that stands for whole characters.
#[derive(Clone)]
pub(super) struct Cluster {
    pub garbled: Range<usize>,
    /// Its place in [`Undone::text`].
    pub undone: Range<usize>,
    /// Whether a character that this misreading cannot have made lies between it and the cluster before.
    pub after_obstacle: bool,
    /// What its holes cost, in nats.
    pub doubt: f32,
    /// Whether its last byte is a space taken for A0.
    pub ends_in_space: bool,
}

/// The text with every cluster undone, and all else as it was.
#[derive(Default)]
pub(super) struct Undone {
    pub text: String,
    pub clusters: Vec<Cluster>,
    /// The bytes behind each U+FFFD of the clusters, and behind each †, which may be settled as one.
    pub holes: Vec<Range<usize>>,
}

impl Undone {
    /// The clusters that no obstacle parts.
    pub fn runs(&self) -> impl Iterator<Item = &[Cluster]> {
        self.clusters.chunk_by(|_, next| !next.after_obstacle)
    }
}

/// What some bytes turn out to be.
enum Decoded {
    Char(char),
    Hole,
    /// A character whose last bytes are missing, with nothing in their place.
    Cut,
}

impl Unread {
    /// `None` when the reader cannot have given any character of the text.
    pub fn new(text: &str, reader: Misreader) -> Option<Self> {
        let is_code =
            |c: char| !c.is_ascii() && matches!(reader.code(c), ReadFrom::One(_) | ReadFrom::Two(_));
        if !text.chars().any(is_code) {
            return None;
        }
        let mut unread = Self {
            bytes: Vec::with_capacity(text.len()),
            origins: Vec::with_capacity(text.len() + 1),
            starts: Vec::with_capacity(text.len() / 2),
            second_codes: Vec::new(),
            is_single_byte: reader.encoding().is_single_byte(),
        };
        for (at, c) in text.char_indices() {
            if c.is_ascii() {
                unread.bytes.push(c as u8);
            } else {
                unread.starts.push(unread.bytes.len());
                match reader.code(c) {
                    ReadFrom::One(byte) => unread.bytes.push(byte),
                    ReadFrom::Two(bytes) => {
                        unread
                            .second_codes
                            .extend(reader.second_code(c, bytes).map(|code| (unread.bytes.len(), code)));
                        unread.bytes.extend(bytes);
                        unread.origins.push(at);
                    }
                    ReadFrom::Lost => unread.bytes.push(LOST),
                    ReadFrom::Foreign => unread.bytes.push(FOREIGN),
                }
            }
            unread.origins.push(at);
        }
        unread.origins.push(text.len());
        Some(unread)
    }

    /// The bytes that were not lost.
    pub fn surviving(&self) -> Vec<u8> {
        self.bytes.iter().copied().filter(|byte| !matches!(*byte, LOST | FOREIGN)).collect()
    }

    /// `text` is what these bytes were made from.
    pub fn undo(&self, text: &str, writer: Writer) -> Undone {
        let mut undone = Undone {
            text: String::with_capacity(text.len()),
            clusters: Vec::with_capacity(self.starts.len()),
            holes: Vec::new(),
        };
        self.undo_into(text, writer, &mut undone);
        undone
    }

    /// The same, in the memory of an earlier result.
    pub fn undo_into(&self, text: &str, writer: Writer, undone: &mut Undone) {
        // One such character is settled by trying both readers, but several may each need a different one.
        if self.second_codes.len() > 1 && writer.encoding() != Encoding::UTF_8 {
            return self.with_likelier_codes(writer.encoding()).undo_into(text, writer, undone);
        }
        undone.text.clear();
        undone.clusters.clear();
        undone.holes.clear();
        let (mut next, mut after_obstacle) = (0, false);
        for &start in &self.starts {
            if start < next {
                continue;
            }
            undone.text += &text[self.origins[next]..self.origins[start]];
            let (mark, holes) = (undone.text.len(), undone.holes.len());
            if let Some((end, doubt)) = self.read_cluster(start, writer.encoding(), undone) {
                undone.clusters.push(Cluster {
                    garbled: self.origins[start]..self.origins[end],
                    undone: mark..undone.text.len(),
                    after_obstacle: std::mem::take(&mut after_obstacle),
                    doubt,
                    ends_in_space: self.is_single_byte && self.bytes[end - 1] == b' ',
                });
                next = end;
            } else {
                undone.text.truncate(mark);
                undone.holes.truncate(holes);
                (next, after_obstacle) = (start, true);
            }
        }
        undone.text += &text[self.origins[next]..];
    }

    /// Takes each second code that gives clearly commoner characters than the first.
    fn with_likelier_codes(&self, writer: Encoding) -> Self {
        let mut settled = Self { second_codes: Vec::new(), ..self.clone() };
        let mut start = 0;
        for &(at, second) in &self.second_codes {
            let before =
                writer.units(&settled.bytes[start..]).take_while(|unit| start + unit.span.range().end <= at);
            start += before.last().map_or(0, |unit| unit.span.range().end);
            let cost = |bytes: &[u8]| -> f32 {
                let touched =
                    writer.units(&bytes[start..]).take_while(|unit| start + unit.span.range().start < at + 2);
                touched.map(|unit| unit.char().map_or(NO_CHARACTER, char_cost)).sum()
            };
            let first = cost(&settled.bytes);
            settled.bytes[at..at + 2].copy_from_slice(&second);
            if cost(&settled.bytes) > first - CLEARLY_COMMONER {
                settled.bytes[at..at + 2].copy_from_slice(&self.bytes[at..at + 2]);
            }
        }
        settled
    }

    /// Reads characters until one ends where a garbled character ends. Gives that end and the doubt.
    fn read_cluster(&self, start: usize, writer: Encoding, undone: &mut Undone) -> Option<(usize, f32)> {
        let (mut at, mut doubt) = (start, 0.0);
        loop {
            let bytes = &self.bytes[at..];
            let (token, len) = match (bytes[0], writer) {
                (FOREIGN, _) => return None,
                (_, Encoding::UTF_8) => self.read_utf8(bytes)?,
                _ => self.read_legacy(bytes, writer)?,
            };
            let surviving = bytes[..len].iter().filter(|&&byte| byte != LOST).count() as f32;
            let (c, cost) = match token {
                Decoded::Char(c) => (c, 0.0),
                Decoded::Hole => (HOLE, weights().swallowed_byte * surviving),
                Decoded::Cut => (HOLE, weights().swallowed_byte * surviving + weights().unmarked_loss),
            };
            doubt += cost;
            undone.text.push(c);
            if matches!(c, HOLE | '†') {
                undone.holes.push(at..at + len);
            }
            at += len;
            if self.origins[at] != self.origins[at - 1] {
                return Some((at, doubt));
            }
        }
    }

    fn read_legacy(&self, bytes: &[u8], writer: Encoding) -> Option<(Decoded, usize)> {
        if bytes[0] == LOST {
            // The bytes that Windows' pages leave unassigned are all lead bytes in CJK.
            let took_trail = self.is_single_byte
                && !writer.is_single_byte()
                && bytes.get(1).is_some_and(|&next| next >= 0x40 || next == LOST);
            return Some((Decoded::Hole, 1 + usize::from(took_trail)));
        }
        let unit = writer.units(bytes).next()?;
        match unit.kind {
            UnitKind::Char('\u{80}'..='\u{9F}') => None,
            UnitKind::Char(c) => Some((Decoded::Char(c), unit.span.len())),
            _ if !writer.is_single_byte() && matches!(bytes.get(1), Some(&(LOST | b'?'))) => {
                Some((Decoded::Hole, 2))
            }
            // A limit on length cut the text inside a character.
            _ if !writer.is_single_byte() && bytes.len() == 1 && self.starts.len() > LONG_ENOUGH_TO_CUT => {
                Some((Decoded::Cut, 1))
            }
            _ => None,
        }
    }

    fn read_utf8(&self, bytes: &[u8]) -> Option<(Decoded, usize)> {
        let is_continuation = |byte: u8| byte & 0xC0 == 0x80;
        let orphans = |from: usize| bytes[from..].iter().take(3).take_while(|&&b| is_continuation(b)).count();
        let len = match bytes[0] {
            // No page loses lead bytes, but a double-byte reader does.
            LOST | b'?' if !self.is_single_byte && orphans(1) > 0 => {
                return Some((Decoded::Hole, 1 + orphans(1)));
            }
            LOST => return Some((Decoded::Hole, 1)),
            byte @ ..0x80 => return Some((Decoded::Char(byte.into()), 1)),
            // Java writes NUL this way.
            0xC0 if bytes.get(1) == Some(&0x80) => return Some((Decoded::Char('\0'), 2)),
            // An editor straightened the „ of â„¢, or the quotation mark that ends a dash's bytes.
            0xE2 if bytes.starts_with(b"\xE2\"\xA2") => return Some((Decoded::Char('™'), 3)),
            0xE2 if self.is_single_byte && bytes.starts_with(b"\xE2\x80\"") => {
                return Some((Decoded::Hole, 3));
            }
            0xC2..=0xDF => 2,
            0xE0..=0xEF => 3,
            0xF0..=0xF4 => 4,
            _ => return None,
        };
        let mut code = [bytes[0]; 4];
        let (mut is_whole, mut real) = (true, 1);
        for (at, byte) in code.iter_mut().enumerate().take(len).skip(1) {
            *byte = match bytes.get(at) {
                Some(&byte) if is_continuation(byte) => {
                    real += 1;
                    byte
                }
                // HTML and much else turns a no-break space into a space. Twice in a character is too much.
                Some(b' ') if self.is_single_byte && real == at => 0xA0,
                Some(&(LOST | b'?')) if self.is_single_byte => {
                    is_whole = false;
                    0xA0
                }
                // A double-byte reader loses one byte or two, so the next character may have lost its lead.
                Some(&(LOST | b'?')) => {
                    let orphans = orphans(at + 1);
                    return Some((
                        Decoded::Hole,
                        if at + 1 + orphans <= len { at + 1 + orphans } else { at },
                    ));
                }
                // Some software drops what it cannot read. Where a byte is a character, a short sequence
                // is more often chance, unless it opens as punctuation and emoji do, or a limit on length cut the text there.
                _ if real == at
                    && (!self.is_single_byte
                        || matches!(bytes, [0xE2, 0x80, ..] | [0xF0, 0x9F, ..])
                        || (at == bytes.len() && self.starts.len() > LONG_ENOUGH_TO_CUT)) =>
                {
                    return Some((Decoded::Cut, at));
                }
                _ => return None,
            };
        }
        if !is_whole {
            return Some((Decoded::Hole, len));
        }
        match str::from_utf8(&code[..len]) {
            Ok(c) => c.chars().next().map(|c| (Decoded::Char(c), len)),
            Err(_) => cesu8_pair(
                &bytes.iter().take(6).map(|&byte| if byte == b' ' { 0xA0 } else { byte }).collect::<Vec<_>>(),
            )
            .map(|c| (Decoded::Char(c), 6)),
        }
    }
}

pub(super) fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
