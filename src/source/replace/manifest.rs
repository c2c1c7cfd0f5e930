//! The record of what one run changed: a line of JSON for its version, and one for each change.
//!
//! A change is on disk here before it is made, so the record holds after a kill. It may then list one that was not.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

pub const NAME: &str = ".mojiscope-undo.jsonl";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Heading {
    version: u32,
    /// When the run first wrote, in nanoseconds since 1970.
    pub time: u64,
    pub command: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Deed {
    /// The digests are of the content before and after.
    Replaced {
        path: StoredPath,
        old: String,
        new: String,
    },
    Renamed {
        from: StoredPath,
        to: StoredPath,
    },
}

/// A path as text, or as the system has it if it is no text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum StoredPath {
    Text(String),
    Raw(OsString),
}

impl StoredPath {
    pub fn of(path: &Path) -> Self {
        path.to_str().map_or_else(|| Self::Raw(path.into()), |text| Self::Text(text.into()))
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Text(text) => text.as_ref(),
            Self::Raw(raw) => raw.as_ref(),
        }
    }
}

impl Heading {
    pub fn new(command: &str, time: u64) -> Self {
        Self { version: VERSION, time, command: command.into() }
    }
}

/// XXH3's 128 bits, in hex.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

pub fn line(record: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(record).expect("a record is plain data");
    line.push(b'\n');
    line
}

/// Where the set in `folder` keeps the old content of the file at the absolute `path`.
pub fn copy_of(folder: &Path, path: &Path) -> PathBuf {
    let parts = path.components().filter(|part| matches!(part, std::path::Component::Normal(_)));
    folder.components().chain(parts).collect()
}

/// The heading, and the changes in the order that they were made. `None` if the run was killed before it had any.
pub fn read(path: &Path) -> io::Result<Option<(Heading, impl Iterator<Item = io::Result<Deed>> + use<>)>> {
    let mut reader = BufReader::new(File::open(path)?);
    // A last line with no end was cut by a kill, before its change was made.
    let mut lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line).map(|_| line.ends_with(b"\n").then_some(line)).transpose()
    });
    let Some(first) = lines.next().transpose()? else { return Ok(None) };
    if serde_json::from_slice::<serde_json::Value>(&first)?["version"] != VERSION {
        return Err(io::Error::other("a later version of mojiscope wrote it"));
    }
    Ok(Some((serde_json::from_slice(&first)?, lines.map(|line| Ok(serde_json::from_slice(&line?)?)))))
}
