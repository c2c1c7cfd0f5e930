//! What each kind of evidence is worth. All are in nats, against about 0 for a common legacy encoding.

/// The model takes letters for more independent than they are, so its odds are divided by this.
pub const TEMPERATURE: f32 = 1.2;
/// A declaration. Templates and servers declare wrongly too often for more.
pub const DECLARED: f32 = 8.0;
/// A language named with `--lang`.
pub const FAVOURED: f32 = 7.0;
/// For one line, the language of the rest of the file.
pub const FILE_LANGUAGE: f32 = 4.0;
/// Cyrillic, Greek or the like in which no two letters stand together.
pub const NO_WORDS: f32 = -6.0;
/// The most that the ASCII words can count against a language.
pub const ASCII_WORDS: f32 = -10.0;
/// The most that one of them can if it may be English, as markup and code are in any file.
pub const ENGLISH_WORD: f32 = -0.5;

/// The rival to every reading: an encoding that we lack, or no text. Then what it pays for its bytes.
pub const UNKNOWN: f32 = -14.0;
pub const UNKNOWN_WORD: f32 = -5.0;
pub const UNKNOWN_NUL: f32 = -1.5;
pub const UNKNOWN_ASCII: f32 = -3.6;
pub const UNKNOWN_BYTE: f32 = -5.6;

/// UTF-8, if the bytes are valid or the file has other UTF-8.
pub const UTF_8: f32 = 5.0;
/// Valid UTF-8 that is like no language.
pub const UNMODELLED_UTF_8: f32 = -9.0;
/// A file of damaged UTF-8 with no sound line, and a damaged line in a UTF-8 file.
pub const DAMAGED_FILE: f32 = -3.0;
pub const DAMAGED_LINE: f32 = 3.0;
/// A line of UTF-8 in a legacy file.
pub const UTF_8_IN_LEGACY: f32 = -10.0;
/// UTF-16 or UTF-32 without a BOM.
pub const WIDE: f32 = -9.0;

/// A line in an encoding that a mixed file is not known to hold: in UTF-8, and in a legacy file.
pub const NEWCOMER: f32 = -5.0;
pub const NEWCOMER_TO_LEGACY: f32 = -30.0;
/// A second legacy encoding in a file. Two Latin pages differ in few letters of a line, so they need less.
pub const SECOND_ENCODING: f32 = -50.0;
pub const SECOND_LATIN_PAGE: f32 = -19.5;
/// The encoding of the line before or after.
pub const NEIGHBOUR: f32 = 2.0;
