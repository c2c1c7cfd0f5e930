//! An encoding as another program reads it.

use std::ops::RangeInclusive;

use super::{Encoding, Unit};

/// Where a program's table differs from ours: Python's `euc_jp` lacks ①, and has 〜 where we have ～.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub encoding: Encoding,
    /// In rising order. A code is its bytes as a big-endian number.
    lacking: Vec<RangeInclusive<u64>>,
    /// Codes that read as another character; `None` where several programs do not agree on which.
    swapped: Vec<(u64, Option<char>)>,
}

impl From<Encoding> for Dialect {
    fn from(encoding: Encoding) -> Self {
        Self { encoding, lacking: Vec::new(), swapped: Vec::new() }
    }
}

impl Dialect {
    /// `differences` are in hex: `A8BF` or `ADA1-ADFC` for what it lacks, `A1C1=301C` or `A1BD=?` for a swap.
    pub fn new(encoding: Encoding, differences: &str) -> Self {
        let hex = |digits| u64::from_str_radix(digits, 16).ok();
        let mut dialect = Self::from(encoding);
        for word in differences.split_ascii_whitespace() {
            if let Some((code, c)) = word.split_once('=') {
                dialect
                    .swapped
                    .extend(hex(code).map(|code| (code, hex(c).and_then(|c| char::from_u32(c as u32)))));
            } else {
                let (first, last) = word.split_once('-').unwrap_or((word, word));
                dialect.lacking.extend(hex(first).zip(hex(last)).map(|(first, last)| first..=last));
            }
        }
        dialect
    }

    pub fn is_ours(&self) -> bool {
        self.lacking.is_empty() && self.swapped.is_empty()
    }

    /// Whether the program rejects, or has some unrelated character for, the `code` that we read as `ours`.
    pub fn lacks(&self, code: &[u8], ours: char) -> bool {
        let code = self.number(code, ours);
        let next = self.lacking.get(self.lacking.partition_point(|range| *range.end() < code));
        next.is_some_and(|range| range.contains(&code))
    }

    /// What the program makes of the `code` that we read as `ours`, if that is known.
    pub fn read(&self, code: &[u8], ours: char) -> Option<char> {
        let number = self.number(code, ours);
        let swap = self.swapped.iter().find(|swap| swap.0 == number);
        swap.map_or_else(|| (!self.lacks(code, ours)).then_some(ours), |swap| swap.1)
    }

    /// The character that we must encode for the program to read `wanted`.
    pub fn stand_in(&self, wanted: char) -> Option<char> {
        let swaps = self.swapped.iter().filter(|swap| swap.1 == Some(wanted));
        let ours = swaps.filter_map(|(number, _)| {
            self.encoding
                .units(&number.to_be_bytes()[number.leading_zeros() as usize / 8..])
                .find_map(Unit::char)
        });
        let is_read_so =
            |&c: &char| self.encoding.encode_char(c).is_some_and(|code| self.read(&code, c) == Some(wanted));
        [wanted].into_iter().chain(ours).find(is_read_so)
    }

    /// Bytes mean nothing without their shift, so there the number includes it.
    fn number(&self, code: &[u8], ours: char) -> u64 {
        let shifted = self.encoding.has_shifts().then(|| self.encoding.encode_char(ours)).flatten();
        shifted.as_deref().unwrap_or(code).iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }
}
