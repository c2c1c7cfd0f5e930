//! What each kind of evidence is worth. `eval/fit/recover` fits these, and writes them to `fitted.rs`.

/// Costs and gains in nats, unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct RepairWeights {
    /// The model is surer than it has a right to be; dividing by this gives honest confidences. Then the same for a hole.
    pub temperature: f32,
    pub fill_temperature: f32,

    /// What any repair must gain, since most text is healthy, and how much more in a file, which nobody has called garbled.
    pub any_repair: f32,
    pub unasked: f32,
    /// Each further layer, and how much more if it is of another kind.
    pub extra_layer: f32,
    pub other_kind: f32,
    /// How much cheaper a misreading is once it has been found nearby.
    pub seen_nearby: f32,
    /// Mojibake usually takes all of a line, and nearly always all of a word. In Chinese a cut may well be between words.
    pub part_of_line: f32,
    pub part_of_word: f32,
    pub part_of_phrase: f32,
    /// A legacy encoding's text that is not in one of that encoding's languages.
    pub unusual_language: f32,

    /// Each hole, each byte that survives in it, and a loss that left no mark. Or any text would improve by turning into holes.
    pub hole: f32,
    pub swallowed_byte: f32,
    pub unmarked_loss: f32,
    /// Spaces that are taken for A0, and the same when nothing else is garbled.
    pub spaces_for_a0: f32,
    pub spaces_alone: f32,
    /// Such a space having swallowed a real one, and being a real one after a dropped byte. A closer choice is not written.
    pub merged_space: f32,
    pub dropped_byte: f32,
    pub close_space: f32,
    /// What a closing quotation mark gains in a hole while its partner is open.
    pub closing_mark: f32,

    /// Text that the gate does not find odd. Turkmen `ýa` is healthy, although it looks like a misread Latin page.
    pub sound_text: f32,
    pub sound_latin: f32,
    /// Words with a closing mark after them, which are often UTF-8 by chance, and the same if one ends in `Ã`.
    pub sound_words: f32,
    pub sound_words_in_a_tilde: f32,
    /// A sign by itself, as in `°C`, and two characters that touch no word, as in `√π`.
    pub lone_sign: f32,
    pub lone_pair: f32,

    /// A letter that is changed so many times counts as this power of that number.
    pub independence: f32,
    /// A lead byte of UTF-8 that reads `Â` or `Ã`, of all the letters that a list may put before a sign.
    pub telltale_lead: f32,

    /// The text as it stands being a list, a table or a drawing. Then each character of it, by what came before.
    pub list: f32,
    pub listed_again: f32,
    pub listed_in_order: f32,
    pub drawn_again: f32,
    pub listed_from_page: f32,
    pub listed_from_thousands: f32,
    pub never_listed: f32,
    /// A change to another kind of character there, and a listed one that touches a word.
    pub listed_kind: f32,
    pub listed_in_word: f32,

    /// For the cheap cost: a hole, the most for a character with the pattern of UTF-8, and the most that oddness adds.
    pub cheap_hole: f32,
    pub vouched_for: f32,
    pub oddest_pair: f32,
    /// For the same: a run that begins or ends between words, and inside one.
    pub between_words: f32,
    pub inside_word: f32,

    /// The odds of a cell in a file that is garbled as a whole, and how much likelier that is than any one other share.
    pub whole: f32,
    pub whole_is_usual: f32,

    /// What it gains when another of its line is garbled in the same way, and loses when it is not in the file's language.
    pub same_line: f32,
    pub other_language: f32,
    /// What a chain must gain beyond its own cost when no line shows it alone.
    pub proof: f32,
    /// How much better than the pooled model a language must explain each letter for the text to be in it.
    pub fluent: f32,
}
