//! The encodings that no crate here has, by way of iconv or, where that lacks them, Python.

use std::{
    io::{Seek, Write},
    process::Command,
};

/// Python's names for those that iconv lacks, or knows only in another version.
const IN_PYTHON: [(&str, &str); 7] = [
    ("HZ-GB-2312", "hz"),
    ("IBM424", "cp424"),
    ("IBM875", "cp875"),
    ("IBM1026", "cp1026"),
    ("x-mac-greek", "mac_greek"),
    ("x-mac-icelandic", "mac_iceland"),
    ("x-mac-turkish", "mac_turkish"),
];
const IN_ICONV: [(&str, &str); 6] = [
    ("EUC-JIS-2004", "EUC-JISX0213"),
    ("IBM01140", "IBM1140"),
    ("KZ-1048", "RK1048"),
    ("PTCP154", "PT154"),
    ("Shift_JIS-2004", "SHIFT_JISX0213"),
    ("x-mac-ce", "MAC-CENTRALEUROPE"),
];
const SCRIPT: &str = "import sys; _, old, new = sys.argv
sys.stdout.buffer.write(sys.stdin.buffer.read().decode(old, 'ignore').encode(new, 'ignore'))";

/// The bytes of `text`, less the characters that the encoding lacks.
pub fn encode(text: &str, encoding: &str) -> Option<Vec<u8>> {
    convert(text.as_bytes(), "UTF-8", encoding)
}

/// The text of `bytes`, less any faults.
pub fn decode(bytes: &[u8], encoding: &str) -> Option<String> {
    String::from_utf8(convert(bytes, encoding, "UTF-8")?).ok()
}

fn convert(input: &[u8], from: &str, to: &str) -> Option<Vec<u8>> {
    let is_for_python = IN_PYTHON.iter().any(|(name, _)| [from, to].contains(name));
    let spelt = |name| IN_PYTHON.iter().chain(&IN_ICONV).find(|row| row.0 == name).map_or(name, |row| row.1);
    let (program, arguments) = if is_for_python {
        ("python3", ["-Sc", SCRIPT, spelt(from), spelt(to)])
    } else {
        ("iconv", ["-cf", spelt(from), "-t", spelt(to)])
    };
    let mut file = tempfile::tempfile().ok()?;
    file.write_all(input).and_then(|()| file.rewind()).ok()?;
    Some(Command::new(program).args(arguments).stdin(file).output().ok()?.stdout)
        .filter(|out| !out.is_empty())
}
