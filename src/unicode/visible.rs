//! Text made safe for a terminal line: nothing in it is invisible, and nothing in it is a command.

use std::{borrow::Cow, fmt::Write, path::Path};

use icu_properties::props::{BinaryProperty, DefaultIgnorableCodePoint, EnumeratedProperty, GeneralCategory};
use unicode_width::UnicodeWidthChar;

/// What a terminal would make of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Takes one cell. The ASCII space counts.
    Narrow,
    /// Takes two cells.
    Wide,
    /// Is drawn on the character before it.
    Combining,
    /// C0, DEL or C1: a command to the terminal.
    Control,
    /// Passes for a space and is none, like the no-break space.
    Blank,
    /// Takes no room or reorders its neighbours: zero-width, bidi controls, variation selectors, the BOM.
    Hidden,
    /// Has no agreed glyph or width: private use, unassigned, or a noncharacter.
    Unknown,
}

impl Look {
    #[inline]
    pub fn of(c: char) -> Self {
        match c {
            ' '..='~' | 'À'..='ɏ' | 'Α'..='Ρ' | 'Σ'..='ҁ' => Self::Narrow,
            '\u{4E00}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' | 'ぁ'..='ゖ' | 'ァ'..='ヾ' => Self::Wide,
            _ => Self::look_up(c),
        }
    }

    fn look_up(c: char) -> Self {
        use GeneralCategory as Category;
        match GeneralCategory::for_char(c) {
            Category::Control => Self::Control,
            Category::SpaceSeparator => Self::Blank,
            Category::Format | Category::LineSeparator | Category::ParagraphSeparator => Self::Hidden,
            Category::PrivateUse | Category::Unassigned => Self::Unknown,
            // The set is slow to search, and holds only marks and the Hangul fillers besides those above.
            Category::NonspacingMark | Category::OtherLetter if DefaultIgnorableCodePoint::for_char(c) => {
                Self::Hidden
            }
            Category::NonspacingMark | Category::EnclosingMark => Self::Combining,
            // The width tables count these with the letter before them, but terminals give each a cell.
            Category::SpacingMark | Category::ModifierLetter if c.width() == Some(0) => Self::Narrow,
            _ => match c.width() {
                Some(1) => Self::Narrow,
                Some(2) => Self::Wide,
                Some(0) => Self::Combining,
                _ => Self::Unknown,
            },
        }
    }
}

/// Writes controls, hidden characters and false spaces as `\n` or `<U+200B>`, and leaves the rest alone.
pub fn visible(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    push_visible(&mut shown, text);
    Cow::Owned(shown)
}

/// Like [`visible`] for bytes that should be UTF-8. Those that are not are written as `\xFF`.
pub fn visible_bytes(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        push_visible(&mut shown, chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02X}");
        }
    }
    shown
}

pub fn visible_path(path: &Path) -> String {
    visible_bytes(path.as_os_str().as_encoded_bytes())
}

fn push_visible(shown: &mut String, text: &str) {
    let mut has_base = false;
    for c in text.chars() {
        let is_drawn = match Look::of(c) {
            Look::Narrow | Look::Wide => true,
            Look::Combining => has_base,
            // The ideographic space is ordinary in CJK text, and twice as wide as what it might pass for.
            Look::Blank => c == '\u{3000}',
            Look::Control | Look::Hidden | Look::Unknown => false,
        };
        has_base = is_drawn && !c.is_whitespace();
        match c {
            _ if is_drawn => shown.push(c),
            '\t' | '\n' | '\r' => shown.extend(c.escape_default()),
            _ => {
                let _ = write!(shown, "<U+{:04X}>", u32::from(c));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_agree_with_the_tables() {
        assert_eq!(('!'..='\u{FFFF}').find(|&c| Look::of(c) != Look::look_up(c)), None);
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        for text in ["plain", "中文\u{3000}かな ｶﾞ", "cafe\u{301}", "สวัสดี", "हिन्दी", "🀄\u{FFFD}"]
        {
            assert_eq!(visible(text), text);
        }
    }

    #[test]
    fn nothing_that_unicode_lets_a_font_skip_is_drawn_as_it_is() {
        for c in ('\0'..=char::MAX).filter(|&c| DefaultIgnorableCodePoint::for_char(c)) {
            assert!(matches!(Look::of(c), Look::Hidden | Look::Unknown), "{c:?}");
        }
    }

    #[test]
    fn what_hides_or_commands_is_spelled_out() {
        assert_eq!(visible("\x1b[2J\r\n\u{9B}"), "<U+001B>[2J\\r\\n<U+009B>");
        assert_eq!(visible("\u{FEFF}a\u{202E}\u{A0}\u{3164}"), "<U+FEFF>a<U+202E><U+00A0><U+3164>");
        assert_eq!(visible("\u{301}❤\u{FE0F}\u{E000}"), "<U+0301>❤<U+FE0F><U+E000>");
        assert_eq!(visible_bytes(b"caf\xE9\x07"), "caf\\xE9<U+0007>");
    }
}
