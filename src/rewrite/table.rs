//! The bulk path of transcoding: from a character's bytes straight to the target's, by one look-up.
//!
//! A table starts empty and knows nothing of any encoding's characters. It stops at whatever it has not
//! seen, the unit decoder deals with that spot, and the table learns the answer. So it costs little to set
//! up, and it cannot disagree with the units.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    block::{
        BLOCK, Block, EveryNth, NO_KEY, SetBits, Starts, after_leads, is_lead, mask, padded, pair_key,
        swapped_pair_key, utf8_key, utf32_key,
    },
    buffer::{Buffer, WINDOW, Window},
    long_codes::LongCodes,
};
use crate::codec::{CodeShape, Encoding, Mode};

/// The longest code that an entry holds.
const MAX_CODE: usize = 4;

/// How many characters are looked up before any is stored.
const BATCH: usize = 8;

/// Up to this many bytes above 7F, a block counts as ASCII with exceptions.
const SPARSE: u32 = 8;

/// Set in every entry that has been learnt.
const KNOWN: u64 = 1 << 48;

/// Lengths are summed with [`KNOWN`] still on top of them, and this remainder takes it off again.
const LENGTHS: usize = (KNOWN >> 32) as usize;

pub struct CodeTable {
    shape: CodeShape,
    copies_ascii: bool,
    /// A code in the low half and its length in the high half; 0 until learnt. Workers that learn an entry
    /// at the same time store the same value.
    entries: Box<[AtomicU64; 1 << 16]>,
    long_codes: LongCodes,
}

impl CodeTable {
    pub fn new(from: Encoding, mode: Mode, to: Encoding) -> Self {
        let entries: Box<[_]> = (0..=u16::MAX).map(|_| AtomicU64::new(0)).collect();
        Self {
            shape: from.shape(mode),
            copies_ascii: [from, to]
                .iter()
                .all(|one| one.is_ascii_compatible() && !one.has_letters_for_controls()),
            entries: entries.try_into().expect("there is an entry for each key"),
            long_codes: LongCodes::new(),
        }
    }

    /// Remembers that the first `len` bytes of `input` are one character, which is written as `code`.
    pub fn learn(&self, input: &[u8], len: usize, code: &[u8]) {
        let block = padded(&input[..input.len().min(4)]);
        let key = match (self.shape, len) {
            _ if code.len() > MAX_CODE => return,
            (CodeShape::OneByte, 1) => Some(block[0].into()),
            (CodeShape::TwoBytes { big_endian: true }, 2) => Some(pair_key(&block, 0)),
            (CodeShape::TwoBytes { big_endian: false }, 2) => Some(swapped_pair_key(&block, 0)),
            (CodeShape::FourBytes { big_endian }, _) => {
                Some(utf32_key(&block, 0, big_endian)).filter(|&key| key != NO_KEY)
            }
            (CodeShape::LeadAndTrail { kana }, _) if len == 1 + usize::from(is_lead(block[0], kana)) => {
                Some(pair_key(&block, 0))
            }
            (CodeShape::Utf8, ..4) => Some(utf8_key(&block, 0)),
            _ => None,
        };
        if let Some(key) = key {
            let mut entry = [0; 8];
            entry[..code.len()].copy_from_slice(code);
            entry[MAX_CODE] = code.len() as u8;
            self.entries[usize::from(key)].store(u64::from_le_bytes(entry) | KNOWN, Relaxed);
        } else if let Ok(character) = input[..len].try_into() {
            self.long_codes.learn(character, code);
        }
    }

    /// Transcodes up to the first character that is not in the table, and gives the count of bytes read.
    ///
    /// UTF-8 must be valid: its keys do not tell.
    pub fn run(&self, input: &[u8], out: &mut Buffer) -> usize {
        let mut read = 0;
        loop {
            read += self.run_keyed(&input[read..], out);
            match self.long_codes.run(&input[read..], out) {
                0 => return read,
                more => read += more,
            }
        }
    }

    fn run_keyed(&self, input: &[u8], out: &mut Buffer) -> usize {
        match self.shape {
            CodeShape::OneByte => self.run_fixed::<1>(input, out, |block, at| block[at].into()),
            CodeShape::TwoBytes { big_endian: true } => self.run_fixed::<2>(input, out, pair_key),
            CodeShape::TwoBytes { big_endian: false } => self.run_fixed::<2>(input, out, swapped_pair_key),
            CodeShape::FourBytes { big_endian } => {
                self.run_fixed::<4>(input, out, |block, at| utf32_key(block, at, big_endian))
            }
            CodeShape::LeadAndTrail { kana: false } => self.run_varied(input, out, pair_key, |block| {
                after_leads(mask(block, |byte| is_lead(byte, false)))
            }),
            CodeShape::LeadAndTrail { kana: true } => self.run_varied(input, out, pair_key, |block| {
                after_leads(mask(block, |byte| is_lead(byte, true)))
            }),
            // The next block may begin with continuation bytes, which start nothing there either.
            CodeShape::Utf8 => self
                .run_varied(input, out, utf8_key, |block| (mask(block, |byte| byte & 0xC0 != 0x80), BLOCK)),
        }
    }

    fn run_fixed<const WIDTH: usize>(
        &self,
        input: &[u8],
        out: &mut Buffer,
        key: impl Fn(&Block, usize) -> u16,
    ) -> usize {
        each_block(&input[..input.len() - input.len() % WIDTH], out, |block, len, window| {
            let key = |at| key(block, at);
            match self.sparse(block).filter(|_| WIDTH == 1) {
                Some(high) => self.copy_between(block, high, u64::MAX, len, key, window),
                None => self.look_up(EveryNth::<WIDTH>(0), len / WIDTH, len, key, window),
            }
        })
    }

    /// `starts` gives a bit for each character that starts in a block, and where the next block begins.
    /// Walking those bits takes no branch that depends on the script, which would often be mispredicted.
    fn run_varied(
        &self,
        input: &[u8],
        out: &mut Buffer,
        key: impl Fn(&Block, usize) -> u16,
        starts: impl Fn(&Block) -> (u64, usize),
    ) -> usize {
        each_block(input, out, |block, len, window| {
            let (bits, end) = starts(block);
            let (end, key) = (if len < BLOCK { len } else { end }, |at| key(block, at));
            if let Some(high) = self.sparse(block) {
                return self.copy_between(block, high & bits, bits, end, key, window);
            }
            let bits = bits & (u64::MAX >> (BLOCK - len));
            self.look_up(SetBits(bits), bits.count_ones() as usize, end, key, window)
        })
    }

    /// A bit for each byte above 7F, if there are so few that the ASCII between them is best copied.
    fn sparse(&self, block: &Block) -> Option<u64> {
        let high = self.copies_ascii.then(|| mask(block, |byte| byte >= 0x80))?;
        (high == 0 || high.count_ones() <= SPARSE).then_some(high)
    }

    /// Looks up the characters at the bits of `wanted`, and copies the ASCII around them.
    fn copy_between(
        &self,
        block: &Block,
        mut wanted: u64,
        starts: u64,
        end: usize,
        key: impl Fn(usize) -> u16,
        window: &mut Window,
    ) -> BlockDone {
        let (mut read, mut written) = (starts.trailing_zeros() as usize, 0);
        loop {
            // A copy of fixed length is the fastest. What it brings too much is overwritten.
            window[written % WINDOW..][..BLOCK].copy_from_slice(&block[read % BLOCK..][..BLOCK]);
            if wanted == 0 {
                return BlockDone {
                    read: end,
                    written: written + end.min(BLOCK).saturating_sub(read),
                    is_stuck: false,
                };
            }
            let at = wanted.trailing_zeros() as usize;
            written += at - read;
            let entry = self.entries[usize::from(key(at))].load(Relaxed);
            if entry == 0 {
                return BlockDone { read: at, written, is_stuck: true };
            }
            written += store(entry, written, window) % LENGTHS;
            read = (starts & (!1 << at)).trailing_zeros() as usize;
            wanted &= wanted - 1;
        }
    }

    /// Transcodes some or all of the `count` characters that lie before `end` in a block.
    ///
    /// Where to store a code depends on the look-up before it, and a processor that guards against Spectre
    /// holds every load back until earlier stores have their addresses. Looking up a batch before storing
    /// any of it pays that wait once.
    fn look_up(
        &self,
        mut starts: impl Starts,
        count: usize,
        end: usize,
        key: impl Fn(usize) -> u16,
        window: &mut Window,
    ) -> BlockDone {
        let (entries, mut written) = (&*self.entries, 0);
        let entry_at = |at| entries[usize::from(key(at))].load(Relaxed);
        let mut left = count;
        while left >= BATCH {
            let mut ahead = starts;
            let batch: [u64; BATCH] = std::array::from_fn(|_| entry_at(ahead.take()));
            if batch.iter().fold(KNOWN, |all, entry| all & entry) == 0 {
                break;
            }
            for entry in batch {
                written += store(entry, written, window);
            }
            (starts, left) = (ahead, left - BATCH);
        }
        // Less than a batch is left for the next block to start with.
        if (1..BATCH).contains(&left) && left < count {
            return BlockDone { read: starts.take(), written: written % LENGTHS, is_stuck: false };
        }
        for _ in 0..left {
            let at = starts.take();
            match entry_at(at) {
                0 => return BlockDone { read: at, written: written % LENGTHS, is_stuck: true },
                entry => written += store(entry, written, window),
            }
        }
        BlockDone { read: end, written: written % LENGTHS, is_stuck: false }
    }
}

/// Hands `transcode` each block, with the count of its bytes that are input. Gives the count of bytes read.
fn each_block(
    input: &[u8],
    out: &mut Buffer,
    transcode: impl Fn(&Block, usize, &mut Window) -> BlockDone,
) -> usize {
    let (mut read, mut last) = (0, None);
    while let Some(rest @ [_, ..]) = input.get(read..) {
        let block = rest.first_chunk().unwrap_or_else(|| last.insert(padded(rest)));
        let step = transcode(block, rest.len().min(BLOCK), out.window());
        out.advance(step.written);
        read += step.read;
        if step.is_stuck {
            return read;
        }
    }
    input.len()
}

/// Writes an entry's code at `at`, and gives its length with [`KNOWN`] on top.
fn store(entry: u64, at: usize, window: &mut Window) -> usize {
    // The remainder lets the compiler drop the bounds check.
    window[at % WINDOW..][..MAX_CODE].copy_from_slice(&(entry as u32).to_le_bytes());
    (entry >> 32) as usize
}

/// What one block came to.
struct BlockDone {
    read: usize,
    written: usize,
    /// The character after those that were read is not in the table.
    is_stuck: bool,
}
