//! Options and value parsers that several commands share.

use crate::{span::Offset, typed::parse_size};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    /// One object a line
    Json,
}

#[derive(clap::Args)]
pub struct FormatArg {
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
}

/// A place as `-s` takes it. The argument needs `allow_hyphen_values`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    At(Offset),
    BeforeEnd(usize),
}

impl Start {
    /// The offset in an input of `len` bytes. It may lie past the end.
    pub fn resolve(self, len: usize) -> Offset {
        match self {
            Self::At(offset) => offset,
            Self::BeforeEnd(distance) => Offset(len).back(distance),
        }
    }
}

impl std::str::FromStr for Start {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.strip_prefix('-').map_or_else(
            || parse_size(text).map(Offset).map(Self::At),
            |rest| parse_size(rest).map(Self::BeforeEnd),
        )
    }
}
