//! Finding the running text in each kind of package.

use std::{fs, io, path::Path};

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use itertools::Itertools;
use walkdir::WalkDir;

use super::corpus::PLACES;
use crate::languages;

pub struct Document {
    /// The kind of writing, such as `stories`.
    pub genre: &'static str,
    /// The same in every translation, so that all of them fall in one part.
    pub name: String,
    pub language: String,
    pub text: String,
}

/// The documents of a package that was unpacked into `root`.
pub fn read(package: &str, root: &Path) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for entry in WalkDir::new(root.join("usr/share")).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let found = read_file(package, entry.path(), &entry.path().strip_prefix(root)?.to_string_lossy());
            documents.extend(found.with_context(|| format!("{package}: {}", entry.path().display()))?);
        }
    }
    Ok(documents)
}

fn read_file(package: &str, path: &Path, inner_path: &str) -> Result<Vec<Document>> {
    let folders: Vec<_> = inner_path.split('/').skip(2).collect();
    let (file, folders) = folders.split_last().context("no name")?;
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let whole = |text: String| vec![(stem.to_owned(), text)];
    let text = || fs::read_to_string(path);
    let (genre, locale, named_texts) = match (folders, extension) {
        (["mediawiki", .., "i18n"] | ["mediawiki", .., "i18n", _], "json") => {
            ("wiki", stem, messages(&text()?)?)
        }
        (["games", "wesnoth", .., locale, "LC_MESSAGES"], "mo") => {
            ("stories", *locale, whole(translations(&fs::read(path)?).context("not a catalogue")?))
        }
        (["help", locale, _], "page") => ("help", *locale, whole(paragraphs(&text()?)?)),
        (["doc", "debian-handbook", "html", locale], "html") => {
            ("book", *locale, whole(paragraphs(&text()?)?))
        }
        (["man", locale, _], "gz") => ("manuals", *locale, whole(manual_page(path))),
        // One of the Czech files is Slovak. The pattern leaves out `es/off`, which is meant to offend.
        (["games", "fortunes"] | ["games", "fortunes", _], _)
            if extension != "dat" && stem != "klasik-sk" =>
        {
            let locale = match package.trim_start_matches("fortunes-") {
                "br" => "pt",
                "zh" => "zh_CN",
                other => other,
            };
            ("sayings", locale, sayings(&text().unwrap_or_default()))
        }
        (["libtimezonemap", "ui"], "txt") if stem == "cities15000" => ("names", PLACES, cities(&text()?)),
        _ => return Ok(Vec::new()),
    };
    let documents = named_texts.into_iter().filter_map(|(name, text)| {
        Some(Document { genre, name, language: languages::tag_of(locale)?, text })
    });
    Ok(documents.collect())
}

/// MediaWiki's messages. Those whose keys start with the same word belong to one page, and are one document.
fn messages(json: &str) -> Result<Vec<(String, String)>> {
    let messages: serde_json::Map<_, _> = serde_json::from_str(json)?;
    let named = messages.iter().filter_map(|(key, message)| {
        Some((key.split(['-', '_']).next()?.to_owned(), message.as_str()?.to_owned()))
    });
    Ok(named.collect())
}

/// The translated strings of a little-endian gettext catalogue, less its header.
fn translations(catalogue: &[u8]) -> Option<String> {
    let number = |at: usize| Some(u32::from_le_bytes(*catalogue.get(at..)?.first_chunk()?) as usize);
    let (count, table) = (number(8)?, number(16)?);
    let strings = (1..count).map(|index| {
        let (len, start) = (number(table + 8 * index)?, number(table + 8 * index + 4)?);
        str::from_utf8(catalogue.get(start..start + len)?).ok()
    });
    Some(strings.collect::<Option<Vec<_>>>()?.join("\n").replace('\0', "\n"))
}

/// The paragraphs and titles of a Mallard or XHTML page, one on each line.
fn paragraphs(xml: &str) -> Result<String> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let page = roxmltree::Document::parse_with_options(xml, options)?;
    let blocks = page.descendants().filter(|node| {
        ["p", "title", "desc"].contains(&node.tag_name().name()) || node.attribute("class") == Some("para")
    });
    let mut lines = blocks.map(|block| {
        let text: String =
            block.descendants().filter(roxmltree::Node::is_text).filter_map(|node| node.text()).collect();
        text.split_ascii_whitespace().join(" ")
    });
    Ok(lines.join("\n"))
}

/// A manual page without its requests and font changes. One that is not UTF-8 is empty.
fn manual_page(path: &Path) -> String {
    let roff =
        fs::File::open(path).and_then(|file| io::read_to_string(GzDecoder::new(file))).unwrap_or_default();
    let text = roff.lines().filter(|line| !line.starts_with(['.', '\''])).join("\n").replace(r"\-", "-");
    [r"\fB", r"\fI", r"\fP", r"\fR", r"\&", r"\,", r"\/"]
        .iter()
        .fold(text, |text, mark| text.replace(mark, ""))
}

/// Each saying is a document of its own.
fn sayings(fortunes: &str) -> Vec<(String, String)> {
    without_colours(fortunes).split("\n%\n").map(|saying| (saying.to_owned(), saying.to_owned())).collect()
}

fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1B[");
    let first = pieces.next();
    first
        .into_iter()
        .chain(pieces.map(|piece| piece.split_once('m').map_or(piece, |(_, rest)| rest)))
        .collect()
}

/// GeoNames' cities. Each province is a document.
fn cities(table: &str) -> Vec<(String, String)> {
    let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>()).filter(|row| row.len() > 10);
    rows.map(|row| (format!("{} {}", row[8], row[10]), row[1].to_owned())).collect()
}
