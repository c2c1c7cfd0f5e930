//! Shift states.

use std::fmt;

/// The character set that a shift has put in force. An encoding without shifts stays in the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode(u8);

/// Each mode's name, the shift to it, and the length of its characters.
const MODES: [(&str, &[u8], usize); 4] = [
    ("ASCII", b"\x1B(B", 1),
    ("JIS-Roman", b"\x1B(J", 1),
    ("half-width katakana", b"\x1B(I", 1),
    ("JIS X 0208", b"\x1B$B", 2),
];

impl Mode {
    /// The mode in which every text starts and should end.
    pub const INITIAL: Self = Self(0);
    pub(super) const ROMAN: Self = Self(1);
    pub(super) const KATAKANA: Self = Self(2);
    pub(super) const TWO_BYTE: Self = Self(3);

    pub const COUNT: usize = MODES.len();

    /// For tables with an entry for each mode.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn shift(self) -> &'static [u8] {
        MODES[self.index()].1
    }

    /// How many bytes a character has in this mode of an encoding with shifts.
    pub fn char_len(self) -> usize {
        MODES[self.index()].2
    }

    /// The shift that must come before a line ends in this mode, if any, and how people write it.
    pub fn owed_shift(self) -> Option<(&'static [u8], &'static str)> {
        matches!(self, Self::KATAKANA | Self::TWO_BYTE).then(|| (Self::INITIAL.shift(), "ESC ( B"))
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MODES[self.index()].0)
    }
}
