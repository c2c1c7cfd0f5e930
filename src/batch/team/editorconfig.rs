//! The `charset` of `.editorconfig` files.

use std::path::{Path, PathBuf};

use ec4rs::{ConfigParser, Section};

use crate::{batch::repository::text_of, codec::Encoding, settings::Required};

pub struct EditorConfig {
    folder: PathBuf,
    /// Whether the files above it are void.
    pub is_root: bool,
    /// Only those with a `charset`.
    sections: Vec<Section>,
}

impl EditorConfig {
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let text = text_of(&folder.join(".editorconfig"))?;
        // Editors pass over a line that makes no sense, where the library would give up.
        let lines = text.trim_start_matches('\u{FEFF}').split(['\r', '\n']);
        let sound: Vec<_> = lines.filter(|line| ConfigParser::new(line.as_bytes()).is_ok()).collect();
        let sound = sound.join("\n");
        let parser = ConfigParser::new(sound.as_bytes()).ok()?;
        let is_root = parser.is_root;
        let sections = parser.flatten().filter(|section| charset(section).is_some()).collect();
        Some(Self { folder: folder.to_owned(), is_root, sections })
    }

    /// The value for a file under the folder, as written.
    pub fn charset_of(&self, file: &Path) -> Option<&str> {
        let inside = file.strip_prefix(&self.folder).ok()?;
        charset(self.sections.iter().rfind(|section| section.applies_to(inside))?)
    }
}

fn charset(section: &Section) -> Option<&str> {
    section.props().get_raw_for_key("charset").into_option()
}

/// What a value asks for. `unset` asks for nothing.
pub fn required(charset: &str) -> Option<Required> {
    let (encoding, bom) = match charset.to_ascii_lowercase().as_str() {
        "utf-8" => (Encoding::UTF_8, Some(false)),
        "utf-8-bom" => (Encoding::UTF_8, Some(true)),
        // The specification has only five values, but IntelliJ and others take any name.
        other => (other.parse().ok()?, None),
    };
    Some(Required { encoding: Some(encoding), bom, source: Required::EDITORCONFIG })
}
