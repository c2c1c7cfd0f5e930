//! git's `binary` and `working-tree-encoding`.

use std::path::Path;

use gix_attributes::{
    Search, StateRef,
    glob::{pattern::Case, search::pattern::List},
    search::{Attributes, MetadataCollection, Outcome},
};

use crate::{batch::repository::text_of, codec::Requested, settings::Required};

const NAMES: [&str; 2] = ["binary", "working-tree-encoding"];

/// The attribute files that hold in a folder.
#[derive(Clone, Default)]
pub struct GitAttributes {
    search: Search,
    names: MetadataCollection,
    /// Whether any of them names one of ours. Most name neither, and then no path need be matched.
    matters: bool,
}

impl GitAttributes {
    /// With the patterns of `file` on top, which count from `folder`.
    pub fn with(&self, file: &Path, folder: &Path) -> Option<Self> {
        let text = text_of(file)?;
        let list = List::from_bytes(
            text.as_bytes(),
            folder.join(".gitattributes"),
            folder.ancestors().last(),
            Attributes,
        );
        let mut more = self.clone();
        more.search.add_pattern_list(list.ok()?, &mut more.names, true);
        more.matters |= NAMES.iter().any(|name| text.contains(name));
        Some(more)
    }

    /// `file` is a real path, and `bytes` say which byte order a plain `UTF-16` stands for.
    pub fn required(&self, file: &Path, bytes: &[u8]) -> Option<Required> {
        let inside = file.strip_prefix(file.ancestors().last()?).ok().filter(|_| self.matters)?;
        let path = inside.iter().map(std::ffi::OsStr::as_encoded_bytes).collect::<Vec<_>>().join(&b'/');
        let mut found = Outcome::default();
        found.initialize_with_selection(&self.names, NAMES);
        self.search.pattern_matching_relative_path(
            path.as_slice().into(),
            Case::Sensitive,
            Some(false),
            &mut found,
        );
        let mut states = found.iter_selected().map(|found| found.assignment.state);
        match (states.next()?, states.next()?) {
            // git converts even a file that it calls binary.
            (_, StateRef::Value(name)) => in_working_tree(&name.as_bstr().to_string(), bytes),
            (StateRef::Set, _) => {
                Some(Required { encoding: None, bom: None, source: Required::GITATTRIBUTES })
            }
            _ => None,
        }
    }
}

/// git wants a BOM in `UTF-16` and `UTF-16LE-BOM`, and rejects one in `UTF-16LE`.
fn in_working_tree(name: &str, bytes: &[u8]) -> Option<Required> {
    let name = name.to_ascii_uppercase();
    let marked = name.strip_suffix("-BOM");
    let requested: Requested = marked.unwrap_or(&name).parse().ok()?;
    let encoding = requested.for_reading(bytes);
    let bom = name.starts_with("UTF").then_some(marked.is_some() || requested.implies_bom);
    Some(Required {
        encoding: Some(encoding),
        bom: bom.filter(|_| encoding.code_unit_len() > 1),
        source: Required::GITATTRIBUTES,
    })
}
