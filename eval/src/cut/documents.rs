//! UTF-8 files for `check` and `fix`, garbled and healthy.

use itertools::Itertools;

use super::{
    cutter::{Cutter, Pool},
    misreadings::{Kind, Misreading, OUTSIDE_LATIN_PAGES},
};
use crate::sample::Sample;

/// What stands between the fields of a long line, as in a SQL dump.
pub const BETWEEN_FIELDS: &str = "\"),(\"";

const HAYSTACK_BYTES: usize = 2_000_000;

/// Up to `count` short rows, each as it was typed and as it was misread.
fn misread_rows(cutter: &mut Cutter, misreading: &Misreading, count: usize) -> Vec<(String, String)> {
    let rows = cutter.rows(misreading.language, 2..=9).take(count * 20);
    rows.filter_map(|row| misreading.apply(&row)).take(count).collect()
}

/// Joins rows into a document, unless the misreading hardly shows in them. Turkish in windows-1254 read as
/// windows-1252 shows; German in windows-1252 read as ISO-8859-1 does not.
fn join(misreading: &Misreading, rows: &[(String, String)], between: &str) -> Option<Sample> {
    let changed = rows.iter().filter(|(text, garbled)| text != garbled).count();
    let (text, garbled): (Vec<_>, Vec<_>) = rows.iter().cloned().unzip();
    misreading.sample(text.join(between) + "\n", garbled.join(between) + "\n").filter(|_| changed >= 3)
}

/// A file that was misread as a whole.
pub fn whole(cutter: &mut Cutter, kinds: &[Kind]) -> Option<Sample> {
    let (misreading, count) = (Misreading::draw(cutter, kinds)?, cutter.pick(&[20, 60, 250])?);
    let rows = misread_rows(cutter, &misreading, count);
    let plain_rows = rows.iter().filter(|(text, garbled)| text == garbled).count();
    join(&misreading, &rows, "\n").filter(|_| plain_rows * 10 <= rows.len() * 9)
}

/// `count` rows, of which one in `one_in` was misread.
fn some_rows(
    cutter: &mut Cutter,
    kinds: &[Kind],
    count: usize,
    one_in: u32,
    between: &str,
) -> Option<Sample> {
    let misreading = Misreading::draw(cutter, kinds)?;
    let mut rows = misread_rows(cutter, &misreading, count);
    for (text, garbled) in &mut rows {
        if cutter.rng.u32(..one_in) > 0 {
            garbled.clone_from(text);
        }
    }
    join(&misreading, &rows, between)
}

/// A table to which a faulty program added some rows.
pub fn rows(cutter: &mut Cutter, kinds: &[Kind]) -> Option<Sample> {
    let one_in = cutter.pick(&[2, 5, 10])?;
    some_rows(cutter, kinds, 150, one_in, "\n")
}

pub fn one_long_line(cutter: &mut Cutter) -> Option<Sample> {
    let (kinds, one_in) =
        ([Kind::Utf8AsSingleByte, Kind::TwoLayers, Kind::AlphabetMixup], cutter.pick(&[3, 20, 100])?);
    some_rows(cutter, &kinds, 4000, one_in, BETWEEN_FIELDS)
}

/// Twenty garbled lines in as much healthy text as the language has, up to 2 MB.
pub fn needles(cutter: &mut Cutter) -> Option<Sample> {
    let misreading = Misreading::draw(cutter, OUTSIDE_LATIN_PAGES)?;
    let needles = misread_rows(cutter, &misreading, 20);
    let mut len = 0;
    let haystack = cutter.sound_lines(misreading.language).take_while(|line| {
        len += line.len();
        len < HAYSTACK_BYTES
    });
    let mut rows: Vec<_> = haystack.map(|line| (line.to_owned(), line.to_owned())).collect();
    for needle in needles {
        rows.insert(cutter.rng.usize(..=rows.len()), needle);
    }
    join(&misreading, &rows, "\n")
}

pub fn healthy(cutter: &mut Cutter, languages: Pool) -> Option<Sample> {
    let (language, count) = (cutter.tag(languages)?, cutter.pick(&[10, 60, 300])?);
    let text = match languages {
        Pool::Modelled => cutter.sound_lines(language).take(count).join("\n"),
        // With its markup and its English keywords, a small wiki's text would hardly be in its language.
        Pool::Unmodelled | Pool::Places => cutter.prose(language).take(count).join("\n"),
    };
    (!text.is_ascii()).then(|| Sample::healthy(language, text + "\n"))
}
