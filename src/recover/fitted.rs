//! Written by `cargo run --release --example fit-recover`. `weights.rs` says what each number is.

use std::cell::Cell;

use super::weights::RepairWeights;

thread_local! {
    /// Only the fitter sets it, to try other values.
    pub static IN_USE: Cell<&'static RepairWeights> = const { Cell::new(&FITTED) };
}

#[inline]
pub(super) fn weights() -> &'static RepairWeights {
    IN_USE.get()
}

pub static FITTED: RepairWeights = RepairWeights {
    any_repair: 5.00,
    between_words: 5.00,
    cheap_hole: 3.00,
    close_space: 3.00,
    closing_mark: 5.00,
    drawn_again: 4.00,
    dropped_byte: 8.00,
    extra_layer: 1.00,
    fill_temperature: 1.30,
    fluent: 0.35,
    hole: 0.70,
    independence: 0.60,
    inside_word: 12.00,
    list: 8.00,
    listed_again: 0.70,
    listed_from_page: 5.00,
    listed_from_thousands: 10.00,
    listed_in_order: 2.00,
    listed_in_word: 4.00,
    listed_kind: 2.00,
    lone_pair: 3.13,
    lone_sign: 8.00,
    merged_space: 1.00,
    never_listed: 12.00,
    oddest_pair: 6.00,
    other_kind: 3.00,
    other_language: 4.00,
    part_of_line: 2.00,
    part_of_phrase: 4.00,
    part_of_word: 8.00,
    proof: 4.00,
    same_line: 4.00,
    seen_nearby: 3.00,
    sound_latin: 1.00,
    sound_text: 5.00,
    sound_words: 12.00,
    sound_words_in_a_tilde: 8.00,
    spaces_alone: 12.00,
    spaces_for_a0: 4.00,
    swallowed_byte: 2.82,
    telltale_lead: 4.00,
    temperature: 2.00,
    unasked: 2.40,
    unmarked_loss: 10.00,
    unusual_language: 6.00,
    vouched_for: 7.00,
    whole: 16.00,
    whole_is_usual: 1.00,
};
