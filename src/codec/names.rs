//! From what people type, and what pages declare, to an encoding.

use std::{fmt, str::FromStr};

use super::Encoding;

/// Python's and iconv's names, folded. Each line has those of one encoding, which we may lack.
const SYNONYMS: &str = include_str!("tables/synonyms.txt");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEncoding {
    pub name: String,
    pub suggestion: Option<Encoding>,
    /// Python or iconv has an encoding of this name.
    pub is_unsupported: bool,
}

impl std::error::Error for UnknownEncoding {}

impl fmt::Display for UnknownEncoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_unsupported {
            let name = self.name.escape_debug();
            return write!(
                f,
                "the encoding \"{name}\" is not supported; convert it with iconv or Python first"
            );
        }
        write!(f, "no encoding is called \"{}\"; ", self.name.escape_debug())?;
        if let Some((_, suffix)) = self.name.to_ascii_uppercase().split_once("//") {
            return f.write_str(if suffix.contains("TRANSLIT") {
                "in place of iconv's //TRANSLIT, `convert --normalize nfkc --lossy` unfolds ligatures and writes ? for the rest"
            } else {
                "in place of iconv's //IGNORE, `convert --lossy` writes ? for what it cannot carry over"
            });
        }
        match self.suggestion {
            Some(encoding) => write!(f, "did you mean {encoding}?"),
            None => f.write_str("`mojiscope encodings` lists them"),
        }
    }
}

/// A name without the differences that do not matter.
fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(|c| c.to_ascii_lowercase())
}

fn code_page_number(folded: &str) -> Option<u16> {
    let prefixes = ["cp", "ibm", "windows", "win", "ms", "dos", "oem"];
    prefixes.iter().find_map(|prefix| folded.strip_prefix(prefix)).unwrap_or(folded).parse().ok()
}

impl Encoding {
    fn names(self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name()).chain(self.aliases())
    }

    /// The encoding that has this folded name or number in our own table.
    fn called(wanted: &str) -> Option<Self> {
        let number = code_page_number(wanted);
        Self::all()
            .find(|encoding| encoding.names().any(|known| folded(known).eq(wanted.chars())))
            .or_else(|| Self::all().find(|encoding| number.is_some() && encoding.code_page() == number))
    }

    /// What a browser takes a label for: `latin1` is windows-1252 there, and `gb2312` is GBK.
    pub fn for_web_label(label: &[u8]) -> Option<Self> {
        let name = encoding_rs::Encoding::for_label(label)?.name();
        let name = if name == "KOI8-U" { "KOI8-RU" } else { name };
        Self::all().find(|encoding| encoding.name() == name)
    }

    /// Whether `fragment` is part of a name, the code page number or the description, for filtering a list.
    pub fn matches_filter(self, fragment: &str) -> bool {
        let fragment: String = folded(fragment).collect();
        let number = self.code_page().map(|number| format!("cp{number}")).unwrap_or_default();
        let holds = |text: &str| folded(text).collect::<String>().contains(&fragment);
        self.names().any(holds) || holds(&number) || holds(self.description())
    }

    fn nearest(wanted: &str) -> Option<Self> {
        const LEAST_LIKENESS: f64 = 0.6;
        const LONGEST_NAME: usize = 40;
        if wanted.len() > LONGEST_NAME {
            return None;
        }
        let mut best = (LEAST_LIKENESS, None);
        for encoding in Self::all() {
            let number = encoding.code_page().map(|number| format!("cp{number}"));
            for name in encoding.names().map(|name| folded(name).collect()).chain(number) {
                let likeness = strsim::normalized_damerau_levenshtein(wanted, &name);
                if likeness > best.0 {
                    best = (likeness, Some(encoding));
                }
            }
        }
        best.1
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    /// A user who names an encoding means that one, so the web's labels come last.
    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        // `iconv -l` prints each name with two slashes after it.
        let name = name.strip_suffix("//").unwrap_or(name);
        let wanted: String = folded(name).collect();
        let synonyms = || {
            let groups = SYNONYMS.lines().map(|line| line.split(' '));
            groups.filter(|names| names.clone().any(|name| name == wanted)).flatten()
        };
        Self::called(&wanted)
            .or_else(|| synonyms().find_map(Self::called))
            .or_else(|| Self::for_web_label(name.replace('_', "-").as_bytes()))
            .or_else(|| Self::for_web_label(name.as_bytes()))
            .ok_or_else(|| {
                let is_unsupported = synonyms().next().is_some();
                let suggestion = Self::nearest(&wanted).filter(|_| !is_unsupported);
                UnknownEncoding { name: name.to_owned(), suggestion, is_unsupported }
            })
    }
}

/// An encoding as a user names it: `utf-16` and its like leave the byte order to a BOM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requested {
    /// Little-endian where the name does not say.
    pub encoding: Encoding,
    /// Whether the name implies a BOM, so that one must be written.
    pub implies_bom: bool,
}

impl Requested {
    /// The encoding to read `bytes` in.
    pub fn for_reading(self, bytes: &[u8]) -> Encoding {
        let swapped = match self.encoding {
            Encoding::UTF_16LE => Encoding::UTF_16BE,
            Encoding::UTF_32LE => Encoding::UTF_32BE,
            Encoding::UCS_2LE => Encoding::UCS_2BE,
            other => other,
        };
        if self.implies_bom && swapped.bom_len(bytes) > 0 { swapped } else { self.encoding }
    }
}

impl From<Encoding> for Requested {
    fn from(encoding: Encoding) -> Self {
        Self { encoding, implies_bom: false }
    }
}

impl FromStr for Requested {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let with_bom = ["utf16", "u16", "unicode", "utf32", "u32", "ucs2", "utf8sig"];
        let implies_bom = with_bom.iter().any(|known| known.chars().eq(folded(name.trim_end_matches('/'))));
        Ok(Self { encoding: name.parse()?, implies_bom })
    }
}
