//! The names of emoji, many of which are several code points.

/// A line for each: its characters without U+FE0F, a tab, and its name.
static NAMES: &str = include_str!(concat!(env!("OUT_DIR"), "/emoji.tsv"));

/// The name of the emoji that is all of `text`, with or without its variation selectors.
pub fn emoji_name(text: &str) -> Option<&'static str> {
    let start = format!("\n{}\t", text.replace('\u{FE0F}', ""));
    NAMES[memchr::memmem::find(NAMES.as_bytes(), start.as_bytes())? + start.len()..].lines().next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_is_named_with_any_skin_tone_and_a_part_of_one_is_not() {
        assert_eq!(emoji_name("👩\u{200D}🚀"), Some("woman astronaut"));
        assert_eq!(emoji_name("👍🏽"), Some("thumbs up: medium skin tone"));
        assert_eq!(emoji_name("❤\u{FE0F}"), Some("red heart"));
        assert_eq!(emoji_name("👩\u{200D}"), None);
    }
}
