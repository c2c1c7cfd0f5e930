//! The misreadings that lead from one known text to another. With both at hand, no language model is needed.

use itertools::Itertools;

use super::{
    chain::{Chain, Misreading, Writer, all_misreadings},
    propose::is_distinct,
    undo::{HOLE, Unread},
};

/// How many characters are tried, before a chain is tried on the whole text.
const HEAD: usize = 24;
/// Each layer but the innermost is UTF-8.
const MOST_LAYERS: usize = 3;

/// The chain that turns `sound` into `garbled`. If one is `known`, no other is tried.
pub fn chain_between(sound: &str, garbled: &str, known: Option<&Chain>) -> Option<Chain> {
    let start =
        sound.chars().zip(garbled.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
    // A character may begin its own garbled form, as Ã does `Ãƒ`, and a sound start of the line may be left as it was.
    let starts = [0, sound[..start].trim_end_matches(|c: char| !c.is_ascii()).len()];
    starts.into_iter().dedup().find_map(|start| {
        let (sound, garbled) = (&sound[start..], &garbled[start..]);
        match known {
            Some(chain) => undone(garbled, chain).filter(|text| is_alike(text, sound)).map(|_| chain.clone()),
            None => search(sound, garbled, MOST_LAYERS)
                .filter(|chain| start == 0 || chain[chain.len() - 1].writer == Writer::UTF_8),
        }
    })
}

/// The text before the chain befell it, with U+FFFD where bytes were lost.
pub fn undone(garbled: &str, chain: &[Misreading]) -> Option<String> {
    chain.iter().try_fold(garbled.to_owned(), |text, layer| {
        Some(Unread::new(&text, layer.reader)?.undo(&text, layer.writer).text)
    })
}

fn search(sound: &str, garbled: &str, layers: usize) -> Option<Chain> {
    let from = |text: &str| text.find(|c: char| !c.is_ascii());
    let (first, start) = (sound[from(sound)?..].chars().next()?, from(garbled)?);
    let head: String = garbled[start..].chars().take(HEAD).collect();
    // One wrong accent is explained by some rare pair of pages, and is a typing error all the same.
    let evidence = 6.0
        + 4.0
            * sound.chars().filter(|&c| !c.is_ascii()).take(HEAD).filter(|&c| !garbled.contains(c)).count()
                as f32;
    let (mut best, mut outer): (Option<Misreading>, Vec<Misreading>) = (None, Vec::new());
    for (reader, misreadings) in &all_misreadings().chunk_by(|misreading| misreading.reader) {
        let Some(unread) = Unread::new(&head, reader).filter(|_| is_distinct(reader, garbled)) else {
            continue;
        };
        for misreading in misreadings.filter(|misreading| misreading.cost() <= evidence) {
            let text = unread.undo(&head, misreading.writer).text;
            if text.starts_with([first, HOLE])
                && best.is_none_or(|best| misreading.cost() < best.cost())
                && undone(garbled, &[misreading]).is_some_and(|text| is_alike(&text, sound))
            {
                best = Some(misreading);
            }
            let is_whole =
                text.chars().count() < head.chars().count() && !text.trim_end_matches(HOLE).contains(HOLE);
            outer.extend((misreading.is_utf8_as_page() && is_whole && layers > 1).then_some(misreading));
        }
    }
    outer.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
    best.map(|only| [only].into_iter().collect()).or_else(|| {
        outer.into_iter().take(2).find_map(|outer| {
            Some([outer].into_iter().chain(search(sound, &undone(garbled, &[outer])?, layers - 1)?).collect())
        })
    })
}

/// Whether a text is the sound one, but for holes. Most of what is not ASCII must have come back.
fn is_alike(text: &str, sound: &str) -> bool {
    let holes = text.matches(HOLE).count();
    let mut chars = text.chars().zip_longest(sound.chars());
    text == sound
        || (2 * holes <= sound.chars().filter(|c| !c.is_ascii()).count()
            && chars.all(|pair| {
                pair.both().is_some_and(|(own, sound)| own == sound || (own == HOLE && !sound.is_ascii()))
            }))
}
