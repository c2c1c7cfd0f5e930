//! The model file, read in place.
//!
//! Each language's back-off model is stored as a sum: a letter's log-probability is minus its cost in
//! a language that has never seen it, plus one weight for each known n-gram that ends in it. One look-up
//! therefore serves every language. In order, the file holds:
//!
//! | Part | Size | Content |
//! |---|---|---|
//! | foreign costs | [`PLANE`] bytes | each letter's cost in a language that lacks it |
//! | least costs | [`PLANE`] bytes | each character's cost in the language that likes it best |
//! | index | [`BUCKETS`] + 1 offsets of 3 bytes | where each bucket's records start |
//! | records | the rest | fingerprint (2 bytes), count, then that many (language, weight) pairs |
//!
//! A count of [`DENSE`] stands for one weight for every lane instead. Numbers are little-endian.

static FILE: &[u8] = include_bytes!("../../model/language.bin");

/// Stands for the start and the end of a word in an n-gram.
pub const BOUNDARY: u16 = b' ' as u16;
/// Costs and weights are counted in these parts of a nat.
pub const PER_NAT: f32 = 8.0;
/// The longest n-gram.
pub const ORDER: usize = 4;
pub const LANES: usize = 64;
pub const PLANE: usize = 1 << 16;
pub const BUCKETS: usize = 1 << 17;
pub const DENSE: u8 = u8::MAX;

const INDEX: usize = 2 * PLANE;
const RECORDS: usize = INDEX + 3 * (BUCKETS + 1);

/// A log-probability for each language.
pub(super) type Lanes = [i16; LANES];

/// Up to [`ORDER`] letters, the last in the low 16 bits.
pub type Gram = u64;

/// The last `order` letters of an n-gram.
pub fn suffix(gram: Gram, order: usize) -> Gram {
    gram & u64::MAX >> (64 - 16 * order)
}

/// An n-gram's bucket, and the fingerprint that tells it from the others there.
pub fn place(gram: Gram) -> (usize, [u8; 2]) {
    let product = u128::from(gram) * 0x9E37_79B9_7F4A_7C15;
    let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    ((hash >> (64 - BUCKETS.ilog2())) as usize, ((hash >> 24) as u16).to_le_bytes())
}

#[inline]
pub(super) fn nats(parts: i32) -> f32 {
    parts as f32 / PER_NAT
}

pub(super) const fn parts(nats: f32) -> i32 {
    (nats * PER_NAT + 0.5) as i32
}

#[inline]
pub(super) fn first_unit(c: char) -> u16 {
    c.encode_utf16(&mut [0; 2])[0]
}

#[inline]
pub(super) fn least_cost(c: char) -> i32 {
    FILE[PLANE + usize::from(first_unit(c))].into()
}

/// The log-probability of a word, with its end, in every language.
pub(super) fn weigh(letters: &[u16]) -> Lanes {
    let mut lanes = [0; LANES];
    let mut foreign = 0;
    let mut history = Gram::from(BOUNDARY);
    // An n-gram is stored only if its prefix and suffix are, which bounds the look-ups on both sides.
    let mut matched = 1;
    for &letter in letters.iter().chain(&[BOUNDARY]) {
        foreign += i16::from(FILE[usize::from(letter)]);
        history = history << 16 | Gram::from(letter);
        let longest = ORDER.min(matched + 1);
        // Finding every bucket before reading any lets their cache misses overlap.
        let places: [_; ORDER] =
            std::array::from_fn(|shorter| bucket(suffix(history, longest.min(shorter + 1))));
        matched = 0;
        while matched < longest && add_weights(places[matched], &mut lanes) {
            matched += 1;
        }
    }
    lanes.map(|lane| lane - foreign)
}

/// The log-probability of a letter out of context, in every language.
pub(super) fn weigh_letter(letter: u16) -> Lanes {
    let mut lanes = [-i16::from(FILE[usize::from(letter)]); LANES];
    add_weights(bucket(letter.into()), &mut lanes);
    lanes
}

/// The records among which an n-gram would be, and its fingerprint.
#[inline]
fn bucket(gram: Gram) -> (&'static [u8], [u8; 2]) {
    let (bucket, fingerprint) = place(gram);
    let offsets =
        u64::from_le_bytes(*FILE[INDEX + 3 * bucket..].first_chunk().expect("records follow the index"));
    let (start, end) = (offsets as usize & 0xFF_FFFF, (offsets >> 24) as usize & 0xFF_FFFF);
    (&FILE[RECORDS + start..RECORDS + end], fingerprint)
}

/// Adds an n-gram's weights, and says whether any language has it.
#[inline]
fn add_weights((mut records, fingerprint): (&[u8], [u8; 2]), lanes: &mut Lanes) -> bool {
    while let [low, high, count, rest @ ..] = records {
        let (weights, others) = rest.split_at(if *count == DENSE { LANES } else { 2 * usize::from(*count) });
        if [*low, *high] == fingerprint {
            if *count == DENSE {
                for (lane, weight) in lanes.iter_mut().zip(&weights[..LANES]) {
                    *lane += i16::from(weight.cast_signed());
                }
            } else {
                for [language, weight] in weights.as_chunks().0 {
                    lanes[usize::from(*language) % LANES] += i16::from(weight.cast_signed());
                }
            }
            return true;
        }
        records = others;
    }
    false
}
