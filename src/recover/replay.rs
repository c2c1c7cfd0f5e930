//! Undoes a chain that is already known, on all of a cell.

use super::{
    chain::Misreading,
    fields::next_high,
    judge::Judge,
    misreader::ReadFrom,
    propose::{Repair, cut_out, shaky_ends},
    undo::Unread,
};
use crate::detect::Hints;

/// The repair, and whether a word at its edge may be healthy. `None` if the chain cannot have given all of the cell.
pub(super) fn replay(cell: &str, chain: &[Misreading], hints: &Hints) -> Option<(Repair, bool)> {
    let (mut repair, is_shaky) = undo_all(cell, chain[0], hints)?;
    for &misreading in &chain[1..] {
        let (inner, _) = undo_all(&repair.text, misreading, hints)?;
        repair.text.replace_range(inner.span, &inner.text);
        repair.chain.push(misreading);
        repair.doubt += inner.doubt;
        repair.is_doubtful |= inner.is_doubtful;
    }
    Some((repair, is_shaky))
}

fn undo_all(text: &str, misreading: Misreading, hints: &Hints) -> Option<(Repair, bool)> {
    // Most healthy cells are turned away here, before anything is allocated.
    match misreading.reader.code(text[next_high(text, 0)?..].chars().next()?) {
        ReadFrom::Foreign => return None,
        ReadFrom::One(0x80..0xC0 | 0xF5..) if misreading.is_utf8_as_page() => return None,
        _ => {}
    }
    let undone = Unread::new(text, misreading.reader)?.undo(text, misreading.writer);
    let clusters = &undone.clusters;
    if !text[clusters.last()?.garbled.end..].is_ascii()
        || clusters.iter().any(|cluster| cluster.after_obstacle)
    {
        return None;
    }
    let mut repair = cut_out(text, &undone.text, clusters, misreading);
    Judge::new(text, hints).settle_spaces(&mut repair);
    Some((repair, misreading.is_utf8_as_page() && shaky_ends(text, clusters) != [false; 2]))
}
