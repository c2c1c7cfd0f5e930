//! A file's first text, which says who reads it where its name does not.

use crate::codec::Encoding;

/// The first text, after any BOMs. Only its ASCII can be relied on.
pub fn opening(bytes: &[u8], encoding: Encoding) -> String {
    /// Enough for a shebang, and for the blank lines before a PHP tag.
    const LEN: usize = 1024;
    let head = &bytes[..bytes.len().min(LEN)];

    if !encoding.is_ascii_compatible() {
        return encoding.decode_lossy(head).trim_start_matches('\u{FEFF}').to_owned();
    }
    // A UTF-8 BOM may have been put before text in another encoding.
    let boms = head.chunks(3).take_while(|&three| three == "\u{FEFF}".as_bytes()).count();
    let head = &head[3 * boms..];
    match str::from_utf8(head) {
        Ok(text) => text.to_owned(),
        Err(_) => head.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '\u{FFFD}' }).collect(),
    }
}

/// What follows `#!` on the first line. Rust's `#![` is no shebang.
pub fn shebang(opening: &str) -> Option<&str> {
    let line = opening.strip_prefix("#!")?.split(['\r', '\n']).next()?.trim_start_matches([' ', '\t']);
    (!line.is_empty() && !line.starts_with('[')).then_some(line)
}

/// Where PHP's opening tag is, if only whitespace comes before it.
pub fn php_tag_offset(opening: &str) -> Option<usize> {
    let code = opening.trim_ascii_start();
    code.get(..5).filter(|tag| tag.eq_ignore_ascii_case("<?php")).map(|_| opening.len() - code.len())
}
