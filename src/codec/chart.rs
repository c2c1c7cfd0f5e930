//! The codes of the multi-byte encodings that no dependency has, read in place.
//!
//! `tables/generate.py` writes the files. Each starts with the least and the greatest byte that a code may end in,
//! and goes on in rows, in rising order. A row has the bytes before a code's last, and then a character for each last
//! byte, or 0. Each of these is a big-endian number of three bytes. Above a character's 20 bits is its accent, if any.

use std::{collections::HashMap, sync::OnceLock};

use super::{CharBytes, UnitKind};

/// JIS X 0213 has one code for か゚, which is two characters in Unicode.
const ACCENTS: [char; 5] = ['\u{309A}', '\u{300}', '\u{301}', '\u{2E5}', '\u{2E9}'];

pub static EUC_TW: CodeChart = CodeChart::new(include_bytes!("tables/euc-tw.bin"));
pub static JOHAB: CodeChart = CodeChart::new(include_bytes!("tables/johab.bin"));
pub static SHIFT_JIS_2004: CodeChart = CodeChart::new(include_bytes!("tables/shift_jisx0213.bin"));
pub static EUC_JIS_2004: CodeChart = CodeChart::new(include_bytes!("tables/euc-jisx0213.bin"));

pub struct CodeChart {
    file: &'static [u8],
    /// Built when text is first written.
    codes: OnceLock<HashMap<(char, Option<char>), u32>>,
}

impl CodeChart {
    const fn new(file: &'static [u8]) -> Self {
        Self { file, codes: OnceLock::new() }
    }

    fn rows(&self) -> std::slice::ChunksExact<'static, [u8; 3]> {
        self.file[2..].as_chunks().0.chunks_exact(usize::from(self.file[1] - self.file[0]) + 2)
    }

    /// What a whole code of up to four bytes stands for.
    pub fn read(&self, code: &[u8]) -> Option<UnitKind> {
        let (last, start) = code.split_last()?;
        let (mut low, mut high) = (0, self.rows().len());
        while low < high {
            let middle = low.midpoint(high);
            let row = self.rows().nth(middle)?;
            match number(&row[0]).cmp(&number(start)) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => {
                    let (c, accent) = text(*row.get(usize::from(last.checked_sub(self.file[0])?) + 1)?)?;
                    return Some(accent.map_or(UnitKind::Char(c), |accent| UnitKind::Pair(c, accent)));
                }
            }
        }
        None
    }

    /// Every code in rising order, with its character and accent.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = ((char, Option<char>), u32)> {
        self.rows().flat_map(|row| {
            let codes = row[1..].iter().zip(self.file[0]..=self.file[1]);
            codes.filter_map(|(&entry, last)| Some((text(entry)?, number(&row[0]) << 8 | u32::from(last))))
        })
    }

    /// The lowest code for a character, or for it and an accent together.
    pub fn encode(&self, c: char, accent: Option<char>) -> Option<CharBytes> {
        self.codes.get_or_init(|| self.entries().rev().collect()).get(&(c, accent)).copied().map(code_bytes)
    }
}

pub fn code_bytes(code: u32) -> CharBytes {
    code.to_be_bytes().into_iter().skip_while(|&byte| byte == 0).collect()
}

fn number(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

fn text(entry: [u8; 3]) -> Option<(char, Option<char>)> {
    let c = char::from_u32(number(&entry) & 0xF_FFFF).filter(|&c| c != '\0')?;
    Some((c, ACCENTS.get(usize::from(entry[0] >> 4).wrapping_sub(1)).copied()))
}
