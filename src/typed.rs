//! Numbers and bytes as people type and read them.

/// Reads a size or an offset: `4096`, `0x1000` or `4KiB`.
pub fn parse_size(text: &str) -> Result<usize, String> {
    let text = text.trim();
    let size = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => parse_size::parse_size(text).ok(),
    };
    size.and_then(|size| size.try_into().ok())
        .ok_or_else(|| "expected a number such as 4096, 0x1000 or 4KiB".into())
}

/// Reads bytes as people write them: `EF BB BF`, `efbbbf`, `0xEF, 0xBB` or `\xEF\xBB`.
pub fn parse_hex(text: &str) -> Result<Vec<u8>, String> {
    let digits = text.to_ascii_lowercase().replace("0x", " ").replace("\\x", " ");
    let groups = digits.split(|c: char| c.is_whitespace() || matches!(c, ',' | ':' | '-'));
    let bytes = groups.map(hex::decode).collect::<Result<Vec<_>, _>>();
    bytes.map(|groups| groups.concat()).map_err(|_| "expected pairs of hex digits, such as EF BB BF".into())
}

/// `1,234`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// `1 file`, `12 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `2 errors, 1 note`, leaving out what there is none of.
pub fn counted_list(counts: &[(usize, &str)]) -> String {
    let present = counts.iter().filter(|(count, _)| *count > 0);
    present.map(|&(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_hex_and_units() {
        for text in ["4096", "0x1000", "4KiB", " 4 kib"] {
            assert_eq!(parse_size(text), Ok(4096));
        }
        assert!(parse_size("four").is_err());
    }

    #[test]
    fn hex_takes_the_usual_spellings() {
        for text in ["E0 BB BF", "e0bbbf", "0xE0, 0xBB,0xBF", r"\xe0\xbb\xbf", "0x E0-BB-BF\n"] {
            assert_eq!(parse_hex(text), Ok(vec![0xE0, 0xBB, 0xBF]));
        }
        assert!(parse_hex("E BB").is_err());
    }
}
