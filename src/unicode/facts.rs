//! What the Unicode Character Database says of a code point.

use icu_properties::{
    PropertyNamesLong, PropertyNamesShort,
    props::{
        BinaryProperty, EastAsianWidth, EnumeratedProperty, GeneralCategory, NoncharacterCodePoint, Script,
        UnifiedIdeograph,
    },
};

use super::Look;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facts {
    /// The character's name. Controls go by their usual alias, and the nameless by what they are.
    pub name: String,
    pub plane: u8,
    pub plane_name: &'static str,
    pub block: Option<&'static str>,
    pub script: String,
    /// The general category's two letters, such as `Lo`.
    pub category: &'static str,
    /// The general category in words, such as "letter".
    pub kind: String,
    pub width: Width,
}

/// How many terminal cells a character takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Width {
    #[strum(to_string = "zero width")]
    Zero,
    Narrow,
    Wide,
    /// One cell, or two on a terminal set to CJK widths.
    #[strum(to_string = "ambiguous width")]
    Ambiguous,
}

impl Facts {
    pub fn of(c: char) -> Self {
        let plane = (u32::from(c) >> 16) as u8;
        let category = GeneralCategory::for_char(c);
        Self {
            name: name(c),
            plane,
            plane_name: plane_name(plane),
            block: unicode_blocks::find_unicode_block(c).map(|block| block.name()),
            script: PropertyNamesLong::new().get(Script::for_char(c)).unwrap_or("Unknown").replace('_', " "),
            category: PropertyNamesShort::new().get(category).unwrap_or("Cn"),
            kind: match category {
                GeneralCategory::OtherLetter => "letter".into(),
                GeneralCategory::OtherSymbol => "symbol".into(),
                GeneralCategory::OtherPunctuation => "punctuation".into(),
                GeneralCategory::Format => "format character".into(),
                _ => PropertyNamesLong::new()
                    .get(category)
                    .unwrap_or_default()
                    .replace('_', " ")
                    .to_lowercase(),
            },
            width: Width::of(c),
        }
    }
}

impl Width {
    pub fn of(c: char) -> Self {
        match (Look::of(c), EastAsianWidth::for_char(c)) {
            (Look::Combining | Look::Control | Look::Hidden, _) => Self::Zero,
            (Look::Wide, _) | (_, EastAsianWidth::Wide | EastAsianWidth::Fullwidth) => Self::Wide,
            (_, EastAsianWidth::Ambiguous) => Self::Ambiguous,
            _ => Self::Narrow,
        }
    }
}

pub fn name(c: char) -> String {
    let nameless = match GeneralCategory::for_char(c) {
        GeneralCategory::Control => control_name(c),
        GeneralCategory::PrivateUse => "(private use)",
        _ if NoncharacterCodePoint::for_char(c) => "(noncharacter)",
        GeneralCategory::Unassigned => "(unassigned)",
        _ => {
            let listed = unicode_names2::name(c).map(|name| name.to_string());
            return listed
                .or_else(|| numbered_name(c))
                .or_else(|| added_name(c))
                .unwrap_or("(no name)".into());
        }
    };
    nameless.to_owned()
}

/// Ideographs are named by their script and their number.
fn numbered_name(c: char) -> Option<String> {
    let kind = match c {
        _ if UnifiedIdeograph::for_char(c) => "CJK UNIFIED IDEOGRAPH",
        '\u{17000}'..='\u{187FF}' | '\u{18D00}'..='\u{18D7F}' => "TANGUT IDEOGRAPH",
        '\u{18B00}'..='\u{18CFF}' => "KHITAN SMALL SCRIPT CHARACTER",
        '\u{18E00}'..='\u{1919F}' => "JURCHEN CHARACTER",
        '\u{3D000}'..='\u{3FC3F}' => "SMALL SEAL CHARACTER",
        _ => return None,
    };
    Some(format!("{kind}-{:04X}", u32::from(c)))
}

/// The other facts are Unicode 18's, and the library's names end with Unicode 17. The list has those added since.
fn added_name(c: char) -> Option<String> {
    let code = format!("{:04X} ", u32::from(c));
    include_str!("added_names.txt").lines().find_map(|line| line.strip_prefix(&code)).map(String::from)
}

fn plane_name(plane: u8) -> &'static str {
    match plane {
        0 => "Basic Multilingual",
        1 => "Supplementary Multilingual",
        2 => "Supplementary Ideographic",
        3 => "Tertiary Ideographic",
        14 => "Supplementary Special-purpose",
        15 | 16 => "Private Use",
        _ => "unassigned",
    }
}

/// Controls have no name of their own. These are their aliases in Unicode's NameAliases.txt.
fn control_name(c: char) -> &'static str {
    #[rustfmt::skip]
    const C0: [&str; 32] = [
        "NULL", "START OF HEADING", "START OF TEXT", "END OF TEXT", "END OF TRANSMISSION", "ENQUIRY",
        "ACKNOWLEDGE", "ALERT", "BACKSPACE", "CHARACTER TABULATION", "LINE FEED", "LINE TABULATION", "FORM FEED",
        "CARRIAGE RETURN", "SHIFT OUT", "SHIFT IN", "DATA LINK ESCAPE", "DEVICE CONTROL ONE", "DEVICE CONTROL TWO",
        "DEVICE CONTROL THREE", "DEVICE CONTROL FOUR", "NEGATIVE ACKNOWLEDGE", "SYNCHRONOUS IDLE",
        "END OF TRANSMISSION BLOCK", "CANCEL", "END OF MEDIUM", "SUBSTITUTE", "ESCAPE", "FILE SEPARATOR",
        "GROUP SEPARATOR", "RECORD SEPARATOR", "UNIT SEPARATOR",
    ];
    #[rustfmt::skip]
    const DELETE_AND_C1: [&str; 33] = [
        "DELETE", "PADDING CHARACTER", "HIGH OCTET PRESET", "BREAK PERMITTED HERE", "NO BREAK HERE", "INDEX",
        "NEXT LINE", "START OF SELECTED AREA", "END OF SELECTED AREA", "CHARACTER TABULATION SET",
        "CHARACTER TABULATION WITH JUSTIFICATION", "LINE TABULATION SET", "PARTIAL LINE FORWARD",
        "PARTIAL LINE BACKWARD", "REVERSE LINE FEED", "SINGLE SHIFT TWO", "SINGLE SHIFT THREE",
        "DEVICE CONTROL STRING", "PRIVATE USE ONE", "PRIVATE USE TWO", "SET TRANSMIT STATE", "CANCEL CHARACTER",
        "MESSAGE WAITING", "START OF GUARDED AREA", "END OF GUARDED AREA", "START OF STRING",
        "SINGLE GRAPHIC CHARACTER INTRODUCER", "SINGLE CHARACTER INTRODUCER", "CONTROL SEQUENCE INTRODUCER",
        "STRING TERMINATOR", "OPERATING SYSTEM COMMAND", "PRIVACY MESSAGE", "APPLICATION PROGRAM COMMAND",
    ];
    match c as usize {
        code @ ..0x20 => C0[code],
        code => DELETE_AND_C1[code - 0x7F],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_outside_the_bmp() {
        let expected = Facts {
            name: "MAHJONG TILE RED DRAGON".into(),
            plane: 1,
            plane_name: "Supplementary Multilingual",
            block: Some("Mahjong Tiles"),
            script: "Common".into(),
            category: "So",
            kind: "symbol".into(),
            width: Width::Wide,
        };
        assert_eq!(Facts::of('🀄'), expected);
    }

    #[test]
    fn every_assigned_character_has_its_name() {
        let is_nameless = |&c: &char| name(c) == "(no name)";
        assert_eq!(('\0'..=char::MAX).find(is_nameless), None);
        let names = ['\u{20C3}', '\u{17000}', '\u{2B81E}'].map(|c| Facts::of(c).name);
        assert_eq!(names, ["UAE DIRHAM SIGN", "TANGUT IDEOGRAPH-17000", "CJK UNIFIED IDEOGRAPH-2B81E"]);
    }

    #[test]
    fn the_nameless_are_still_called_something() {
        let names = ['\n', '\x7F', '\u{85}', '\u{9F}', '\u{E000}', '\u{FFFE}', '\u{50000}']
            .map(|c| Facts::of(c).name);
        let expected = [
            "LINE FEED",
            "DELETE",
            "NEXT LINE",
            "APPLICATION PROGRAM COMMAND",
            "(private use)",
            "(noncharacter)",
            "(unassigned)",
        ];
        assert_eq!(names, expected);
    }
}
