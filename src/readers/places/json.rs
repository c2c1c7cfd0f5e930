//! A quick pass over JSON, which is most of the large files that have a syntax and are not ASCII.

use wide::u8x16;

const BLOCK: usize = 64;
/// How many blocks before a doubt are left to the lexer, which judges a false quote by the rest of its line.
const LEFT_BLOCKS: usize = 4;

/// How much of `text`, which starts outside a string, has only ASCII outside its strings. That part ends outside one too.
pub fn sound_len(text: &[u8]) -> usize {
    let (mut is_inside, mut is_escaped, mut ends) = (false, false, [0; LEFT_BLOCKS]);
    for (index, block) in text.as_chunks::<BLOCK>().0.iter().enumerate() {
        let lanes: [u8x16; 4] = bytemuck::pod_read_unaligned(block);
        let mask = |test: &dyn Fn(u8x16) -> u8x16| {
            lanes.iter().rev().fold(0, |mask, &lane| mask << 16 | u64::from(test(lane).to_bitmask()))
        };
        let is = |lane: u8x16, byte| lane.simd_eq(u8x16::splat(byte));

        let mut escaped = u64::from(std::mem::take(&mut is_escaped));
        let mut backslashes = mask(&|lane| is(lane, b'\\')) & !escaped;
        while backslashes != 0 {
            let first = 1 << backslashes.trailing_zeros();
            (escaped, is_escaped) = (escaped | first << 1, first << 1 == 0);
            backslashes &= !(first | first << 1);
        }
        // Each bit becomes the parity of the quotes up to it.
        let quotes = mask(&|lane| is(lane, b'"')) & !escaped;
        let parity = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |parity, shift| parity ^ parity << shift);
        let inside = if is_inside { !parity } else { parity };
        let doubts_outside = mask(&|lane| lane | is(lane, b'/') | is(lane, b'\'') | is(lane, b'\\'));
        if (doubts_outside & !inside) | (mask(&|lane| is(lane, b'\n') | is(lane, b'\r')) & inside) != 0 {
            break;
        }
        is_inside = inside >> 63 != 0;
        let last = ends[LEFT_BLOCKS - 1];
        let end =
            if inside == u64::MAX { last } else { (index + 1) * BLOCK - inside.leading_ones() as usize };
        ends = [ends[1], ends[2], last, end];
    }
    ends[0]
}
