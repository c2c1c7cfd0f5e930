//! Shift states.

use std::fmt;

/// What a shift has put in force. An encoding without shifts stays in the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode {
    set: u8,
    /// In UTF-7: how many bits of the last byte belong to the next character, and their value.
    pub(super) carry: (u8, u8),
}

/// A mode's name, the length of its characters, the shift to it, the shift back, and how people write that.
type ModeRow = (&'static str, usize, &'static [u8], &'static [u8], &'static str);

const MODES: [ModeRow; 7] = [
    ("ASCII", 1, b"", b"", ""),
    ("JIS-Roman", 1, b"\x1B(J", b"\x1B(B", ""),
    ("half-width katakana", 1, b"\x1B(I", b"\x1B(B", "ESC ( B"),
    ("JIS X 0208", 2, b"\x1B$B", b"\x1B(B", "ESC ( B"),
    ("KS X 1001", 2, b"\x0E", b"\x0F", "SI (0F)"),
    ("GB2312", 2, b"~{", b"~}", "~}"),
    ("base64", 1, b"+", b"-", ""),
];

impl Mode {
    /// The mode in which every text starts and should end.
    pub const INITIAL: Self = Self::of(0);
    pub(super) const ROMAN: Self = Self::of(1);
    pub(super) const KATAKANA: Self = Self::of(2);
    pub(super) const JAPANESE: Self = Self::of(3);
    pub(super) const KOREAN: Self = Self::of(4);
    pub(super) const CHINESE: Self = Self::of(5);
    pub(super) const BASE64: Self = Self::of(6);

    pub const COUNT: usize = MODES.len();

    const fn of(set: u8) -> Self {
        Self { set, carry: (0, 0) }
    }

    /// For tables with an entry for each mode. Carried bits make no difference.
    pub const fn index(self) -> usize {
        self.set as usize
    }

    /// The shift from this mode to another of its encoding.
    pub(super) fn shift_to(self, next: Self) -> &'static [u8] {
        match next {
            _ if next.set == self.set => &[],
            Self::INITIAL => MODES[self.index()].3,
            _ => MODES[next.index()].2,
        }
    }

    /// How many bytes a character has in this mode of an encoding with shifts, at least.
    pub fn char_len(self) -> usize {
        MODES[self.index()].1
    }

    /// The shift that must come before a line ends in this mode, if any, and how people write it.
    pub fn owed_shift(self) -> Option<(&'static [u8], &'static str)> {
        let (.., shift, written) = MODES[self.index()];
        (!written.is_empty()).then_some((shift, written))
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MODES[self.index()].0)
    }
}
