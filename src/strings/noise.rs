//! What bytes cost if they are not the text that we take them for. Text must cost less than any of these.

use wide::f32x4;

use super::weights::{self, RANDOM_BYTE};

/// What it costs that bytes are a table, in nats.
const TABLE: f32 = 5.0;
/// In a column of a table, what a byte costs by the number of bits in its distance from the byte above.
/// The column stays the same, counts, wanders, or is random.
const COLUMNS: [[f32; 4]; 9] = [
    [0.2, 2.0, 3.0, RANDOM_BYTE],
    [3.2, 1.4, 3.4, RANDOM_BYTE],
    [4.8, 3.0, 3.6, RANDOM_BYTE],
    [6.2, 4.4, 3.8, RANDOM_BYTE],
    [7.0, 5.6, 4.2, RANDOM_BYTE],
    [7.7, 6.8, 5.0, RANDOM_BYTE],
    [8.4, 7.9, 6.8, RANDOM_BYTE],
    [9.0, 8.8, 8.2, RANDOM_BYTE],
    [9.0, 8.8, 8.2, RANDOM_BYTE],
];
static BY_DISTANCE: [f32x4; 256] = {
    let (mut costs, mut distance) = ([f32x4::ZERO; 256], 0);
    while distance < 256 {
        let bits = 8 - (distance as u8).cast_signed().unsigned_abs().leading_zeros();
        costs[distance] = f32x4::from_array(COLUMNS[bits as usize]);
        distance += 1;
    }
    costs
};

/// What the bytes at `places` cost, in nats: as noise, as machine code, as ASCII text or as a table.
pub fn cost(bytes: &[u8], places: &[usize]) -> f32 {
    if places.is_empty() {
        return 0.0;
    }
    let pairs = || places.iter().map(|&at| [at.checked_sub(1).map_or(0, |before| bytes[before]), bytes[at]]);
    let as_code = weights::nats(pairs().map(weights::code_cost).sum());
    let is_printable = pairs().all(|[_, byte]| matches!(byte, b' '..=b'~'));
    let as_ascii = is_printable.then(|| weights::nats(pairs().map(weights::ascii_cost).sum()));
    as_code.min(as_ascii.unwrap_or(f32::MAX)).min(cost_as_numbers(bytes, places))
}

/// What they cost as noise, or as a table with entries of a usual length. There are fewer than 256 places.
pub fn cost_as_numbers(bytes: &[u8], places: &[usize]) -> f32 {
    let tables = [as_table::<1>, as_table::<2>, as_table::<3>, as_table::<4>, as_table::<8>, as_few_values];
    tables.iter().map(|cost| TABLE + cost(bytes, places)).fold(RANDOM_BYTE * places.len() as f32, f32::min)
}

fn as_table<const ENTRY: usize>(bytes: &[u8], places: &[usize]) -> f32 {
    /// What it costs to say which kind a column is, unless it is random.
    const KIND: f32 = 1.0;
    let mut columns = [f32x4::from_array([KIND, KIND, KIND, 0.0]); ENTRY];
    for &at in places {
        let above = bytes.get(at.wrapping_sub(ENTRY)).copied().unwrap_or(0);
        columns[at % ENTRY] += BY_DISTANCE[usize::from(bytes[at].wrapping_sub(above))];
    }
    columns.iter().map(|sums| sums.to_array().into_iter().fold(f32::MAX, f32::min)).sum()
}

/// As a table of two-byte entries in which a few values come again and again, in any order.
fn as_few_values(bytes: &[u8], places: &[usize]) -> f32 {
    /// A new value is as likely as one that has come this many times.
    const NEW: f64 = 3.0;
    let (mut counts, mut seen, mut chance) = ([[0u8; 256]; 2], [0.0; 2], 1.0);
    for &at in places {
        let count = &mut counts[at % 2][usize::from(bytes[at])];
        chance *= (f64::from(*count) + NEW / 256.0) / (seen[at % 2] + NEW);
        (*count, seen[at % 2]) = (*count + 1, seen[at % 2] + 1.0);
    }
    -chance.ln() as f32
}
