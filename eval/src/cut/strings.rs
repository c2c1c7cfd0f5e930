//! Short strings for `explain`, garbled and healthy.

use super::{
    cutter::{Cutter, Pool},
    misreadings::{Kind, Misreading},
};
use crate::sample::Sample;

/// Some misreadings leave few phrases whole. Drawing anew after one try would all but drop them.
const TRIES: usize = 20;

fn garbled_if(cutter: &mut Cutter, kind: Kind, is_wanted: fn(usize, &str) -> bool) -> Option<Sample> {
    let misreading = Misreading::draw(cutter, &[kind])?;
    (0..TRIES).find_map(|_| {
        let (text, garbled) = misreading.apply(&cutter.phrase(misreading.language)?)?;
        let losses = misreading.losses(&text);
        let is_wanted = misreading.is_lossy() == (losses > 0) && is_wanted(losses, &garbled);
        misreading.sample(text, garbled).filter(|_| is_wanted)
    })
}

pub fn garbled(cutter: &mut Cutter, kind: Kind) -> Option<Sample> {
    garbled_if(cutter, kind, |_, _| true)
}

/// `鏂囦欢涓嶅瓨鍦?`: an odd number of bytes, of which the last was lost.
pub fn without_last_byte(cutter: &mut Cutter) -> Option<Sample> {
    garbled_if(cutter, Kind::LostInCjk, |losses, garbled| losses == 1 && garbled.ends_with(['?', '\u{FFFD}']))
}

/// Healthy and garbled text side by side.
pub fn part_of_line(cutter: &mut Cutter) -> Option<Sample> {
    let misreading = Misreading::draw(cutter, &[Kind::Utf8AsSingleByte])?;
    let (text, garbled) = misreading.apply(&cutter.phrase(misreading.language)?)?;
    let (healthy, between) =
        (cutter.phrase(misreading.language)?, cutter.pick(&[" ", ": ", "\t", " - ", ","])?);
    let is_first = cutter.rng.bool();
    let [text, garbled] = [text, garbled].map(|part| {
        if is_first { format!("{part}{between}{healthy}") } else { format!("{healthy}{between}{part}") }
    });
    misreading.sample(text, garbled)
}

/// From one word to a long sentence, now and then in capitals.
pub fn healthy(cutter: &mut Cutter, languages: Pool) -> Option<Sample> {
    let (language, count) = (cutter.tag(languages)?, cutter.pick(&[1, 2, 4, 8, 16])?);
    let text = cutter.words(language, count)?;
    Some(Sample::healthy(language, if cutter.rng.u8(..10) == 0 { text.to_uppercase() } else { text }))
}
