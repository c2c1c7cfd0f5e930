//! A spelling that is the same for texts that look the same.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::unicode::{Look, is_invisible, push_outline};

/// Remembers the characters that it has met.
#[derive(Default)]
pub struct Outlines(HashMap<char, String>);

impl Outlines {
    /// What cannot be seen is left out, and a false space is a space.
    pub fn push(&mut self, text: &str, out: &mut String) {
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t')) {
            return out.push_str(text);
        }
        for c in text.nfd() {
            out.push_str(self.0.entry(c).or_insert_with(|| {
                let mut outline = String::new();
                match Look::of(c) {
                    Look::Control | Look::Hidden if c != '\t' => {}
                    _ if is_invisible(c) => outline.push(' '),
                    _ => push_outline(c, &mut outline),
                }
                outline
            }));
        }
    }

    /// A hash that is equal for lines that may look the same. Blanks and hyphens vary in number, and are left out.
    pub fn key(&mut self, line: &str) -> u64 {
        let mut outline = String::with_capacity(line.len());
        self.push(line, &mut outline);
        let mut bytes = outline.into_bytes();
        bytes.retain(|byte| !b" \t-".contains(byte));
        xxhash_rust::xxh3::xxh3_64(&bytes)
    }
}
