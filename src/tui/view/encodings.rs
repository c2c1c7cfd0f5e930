//! The text files of a folder, each with its encoding.

use std::cmp::Reverse;

use itertools::Itertools;

use super::page;
use crate::{
    detect::percent,
    layout::{Line, Tone},
    tui::state::{Folder, FolderFile, List},
    typed::grouped,
    unicode::visible_path,
};

pub fn lines(folder: &Folder, list: List) -> Vec<Line> {
    let (screen, walked) = (folder.context.screen, &folder.walked);
    let unsure = (walked.unsure > 0).then(|| format!("{} unsure", grouped(walked.unsure)));
    let commonest_first = walked.encodings.iter().sorted_by_key(|&(_, count)| Reverse(count));
    let counts = commonest_first.map(|(encoding, &count)| format!("{} {encoding}", grouped(count)));
    let title = Line::new()
        .text("Encodings", Tone::Strong)
        .item(unsure.into_iter().chain(counts).join(", "), Tone::Plain);

    let name = |file: &FolderFile| {
        let path = visible_path(file.path.strip_prefix(&folder.root).unwrap_or(&file.path));
        Line::new().text(path, Tone::Plain).clipped_at_start(screen.width / 2, screen.symbols)
    };
    let shown = &walked.files[list.visible(walked.files.len(), screen.page_height())];
    let name_width = shown.iter().map(|file| name(file).width(screen.symbols)).max().unwrap_or(0) + 2;
    let row = |index: usize| {
        let file = &walked.files[index];
        let line = name(file).fitted(name_width, screen.symbols);
        if file.rivals.is_empty() {
            return line.text(file.encoding.name(), if file.is_utf8() { Tone::Muted } else { Tone::Note });
        }
        let rivals =
            file.rivals.iter().map(|&(encoding, confidence)| format!("{encoding} {}", percent(confidence)));
        line.text("unsure: ", Tone::Warning).text(rivals.format(" or ").to_string(), Tone::Plain)
    };
    page::list(title, list, walked.files.len(), screen.page_height(), screen, row)
}
