//! What each kind of evidence is worth. `eval/fit/detect` fits these, and writes them to `fitted.rs`.

use crate::language::Borrowing;

/// Log-probabilities in nats, against about 0 for a common legacy encoding.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Weights {
    /// The model takes letters for more independent than they are, so its odds are divided by this.
    pub temperature: f32,
    /// Added to it for one byte of a page, and for one CJK character. With more, each falls away.
    pub heat_of_one_byte: f32,
    pub heat_of_one_character: f32,
    /// Added to it for names, which the model knows less well than words.
    pub heat_of_names: f32,

    /// Words from other languages.
    pub borrowing: Borrowing,
    /// The text is a list of names, each in a language of its own.
    pub names: f32,
    /// Cyrillic, Greek or the like in which no two letters stand together.
    pub no_words: f32,
    /// A Cyrillic letter typed for its Latin twin, and `с` for `c`, which share a key.
    pub look_alike: f32,
    pub look_alike_c: f32,
    /// A common sign that stands by itself, over what it costs in a word.
    pub lone_sign: f32,
    pub lone_copyright: f32,
    /// The most that the ASCII words can count against a language.
    pub ascii_words: f32,
    /// The most that one of them can if it may be English, as markup and code are in any file.
    pub ascii_word: f32,

    /// The rival to every reading: an encoding that we lack, or no text. Then what it pays for its bytes.
    pub unknown: f32,
    pub unknown_word: f32,
    pub unknown_nul: f32,
    pub unknown_ascii: f32,
    pub unknown_byte: f32,
    /// A page that we lack and that is like the best one, and each letter in which it differs.
    pub relative_page: f32,
    pub other_letter: f32,
    /// A file in which any word may be noise, such as mojibake of its own, and each word that is.
    pub noisy_file: f32,
    pub noisy_word: f32,

    /// UTF-8, if the bytes are valid or the file has other UTF-8, and more if they are one character.
    pub utf8: f32,
    pub utf8_character: f32,
    /// That character being all that its line says.
    pub utf8_alone: f32,
    /// Valid UTF-8 that is like no language, and each non-ASCII byte of it.
    pub unmodelled_utf8: f32,
    pub unmodelled_byte: f32,
    /// A file of damaged UTF-8 with no sound line.
    pub damaged_file: f32,
    /// A last byte is a letter, and no stump of UTF-8, if it makes its word no less likely than this.
    pub last_letter: f32,
    /// UTF-16LE without a BOM, and the rarer wide forms.
    pub utf16le: f32,
    pub other_wide: f32,

    /// In a mixed file: a valid line being UTF-8, on top of UTF-8's share of the lines, and an invalid one.
    pub utf8_line: f32,
    pub damaged_line: f32,
    /// A line or a word of UTF-8 in a legacy file.
    pub utf8_in_legacy: f32,
    /// What such words must overcome together, for each nat of the number of words that were tried.
    pub utf8_by_chance: f32,
    /// A line in an encoding that a mixed file is not known to hold.
    pub newcomer: f32,
    /// A line in the encoding of the line before or after it, and in the language of its file.
    pub neighbour: f32,
    pub file_language: f32,
    /// A second legacy encoding in a file. Two Latin pages differ in few letters of a line, so they need less.
    pub second_encoding: f32,
    pub second_latin_page: f32,
    /// How far the main page's prior counts then: a rare one may have won as a compromise between two others.
    pub compromise: f32,
}
