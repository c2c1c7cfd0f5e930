//! Which labels real programs know, and where they read an encoding otherwise than we do.
//!
//! `tests/real-readers/dialects.py` measures the programs and writes the tables, all but LaTeX's. A row has our
//! encoding, or `-` for one that we lack; its labels, of which those after `~` name a relative; and what
//! [`Dialect::new`] takes. An encoding's rows and a row's labels stand in the order of preference.

use crate::codec::{Dialect, Encoding};

#[derive(Clone, Copy)]
pub struct LabelTable {
    rows: &'static str,
    /// Whether `_` is as good as `-`.
    is_lenient: bool,
}

pub const PYTHON: LabelTable = LabelTable { rows: include_str!("dialects/python.tsv"), is_lenient: true };
pub const RUBY: LabelTable = strict(include_str!("dialects/ruby.tsv"));
pub const EMACS: LabelTable = strict(include_str!("dialects/emacs.tsv"));
pub const ICONV: LabelTable = strict(include_str!("dialects/iconv.tsv"));
/// The part of iconv's labels that gettext calls portable.
pub const GETTEXT: LabelTable = strict(include_str!("dialects/gettext.tsv"));
pub const JAVA: LabelTable = strict(include_str!("dialects/java.tsv"));
/// Java's parser and libxml2 together.
pub const XML: LabelTable = strict(include_str!("dialects/xml.tsv"));
pub const LATEX: LabelTable = strict(include_str!("dialects/latex.tsv"));

const fn strict(rows: &'static str) -> LabelTable {
    LabelTable { rows, is_lenient: false }
}

/// A way to declare an encoding, and how the reader then takes it.
pub struct Label {
    pub text: String,
    pub dialect: Dialect,
}

impl LabelTable {
    fn rows(self) -> impl Iterator<Item = [&'static str; 3]> {
        self.rows.lines().map(|row| {
            let mut fields = row.split('\t');
            [(); 3].map(|()| fields.next().unwrap_or_default())
        })
    }

    fn is_same(self, known: &str, label: &str) -> bool {
        let fold = |byte: u8| if self.is_lenient && byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
        known.bytes().map(fold).eq(label.bytes().map(fold))
    }

    fn owner(self, label: &str) -> Option<&'static str> {
        let lists = |labels: &str| labels.split(' ').any(|known| self.is_same(known, label));
        self.rows().find(|[_, labels, _]| !label.starts_with('~') && lists(labels)).map(|[name, ..]| name)
    }

    pub fn knows(self, label: &str) -> bool {
        self.owner(label).is_some()
    }

    pub fn meaning(self, label: &str) -> Option<Encoding> {
        self.owner(label).filter(|&name| name != "-").map(Encoding::named)
    }

    /// The first label that `suits` of each row for `encoding`.
    pub fn labels(self, encoding: Encoding, suits: impl Fn(&str) -> bool) -> Vec<Label> {
        let rows = self.rows().filter(|[name, ..]| *name == encoding.name());
        rows.filter_map(|[_, labels, differences]| {
            let text =
                labels.split(' ').map(|label| label.trim_start_matches('~')).find(|label| suits(label))?;
            Some(Label { text: text.to_owned(), dialect: Dialect::new(encoding, differences) })
        })
        .collect()
    }

    /// How the program reads text in `encoding` that is declared as `label`.
    pub fn dialect(self, encoding: Encoding, label: &str) -> Option<Dialect> {
        self.labels(encoding, |known| self.is_same(known, label)).pop().map(|found| found.dialect)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_names_one_of_our_encodings() {
        for table in [PYTHON, RUBY, EMACS, ICONV, GETTEXT, JAVA, XML, LATEX] {
            for [name, labels, _] in table.rows() {
                assert!(name == "-" || Encoding::all().any(|known| known.name() == name), "{name}");
                assert!(!labels.is_empty(), "{name}");
            }
        }
    }
}
