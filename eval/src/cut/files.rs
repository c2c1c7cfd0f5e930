//! Files whose encoding is to be detected: documents, source code and lists.

use itertools::Itertools;

use super::{cutter::Cutter, short::encoded};
use crate::{charset, languages::Language, sample::Sample, text::PLACES};

const CODE: [&str; 5] = [
    "#include \"buffer.h\"",
    "static int retry_count = 3;",
    "if (index >= table->size) return NULL;",
    "void update_position(float delta);",
    "for (i = 0; i < count; i++) total += weight[i];",
];

/// Up to `count` of the lines that `encoding` can hold, as they would be typed in it.
fn typed(lines: impl Iterator<Item = impl AsRef<str>>, encoding: &str, count: usize) -> Vec<String> {
    lines.take(count * 4).filter_map(|line| charset::typed_in(line.as_ref(), encoding)).take(count).collect()
}

/// A document of 5 to 100 lines.
pub fn document(cutter: &mut Cutter, encodings: fn(&Language) -> &'static [&'static str]) -> Option<Sample> {
    let language = cutter.language(|_| true)?;
    let (encoding, count) = (cutter.pick(encodings(language))?, cutter.pick(&[5, 20, 100])?);
    let (lines, end) =
        (typed(cutter.sound_lines(language.tag), encoding, count), cutter.pick(&["\n", "\r\n"])?);
    encoded(language.tag, encoding, &(lines.join(end) + end))
}

/// UTF-8 with a few lines in a legacy encoding, as when two programs write to one log.
pub fn mixed(cutter: &mut Cutter) -> Option<Sample> {
    let language = cutter.language(|_| true)?;
    let encoding = cutter.pick(language.usual_encodings)?;
    let mut sample = Sample::new(language.tag, &["UTF-8", encoding], [], String::new());
    let lines = typed(cutter.rows(language.tag, 3..=12), encoding, 40);
    let start = cutter.rng.choice(1..lines.len())?;
    let legacy = start..start + cutter.rng.usize(1..=5);
    for (index, line) in lines.into_iter().map(|line| line + "\n").enumerate() {
        sample
            .input
            .extend(charset::encode(&line, if legacy.contains(&index) { encoding } else { "UTF-8" })?);
        sample.text += &line;
    }
    (sample.input != sample.text.as_bytes()).then_some(sample)
}

/// Source code with `comments` comments of `words` words each.
pub fn source(cutter: &mut Cutter, comments: usize, words: usize) -> Option<Sample> {
    let language = cutter.language(|_| true)?;
    let encoding = cutter.pick(language.usual_encodings)?;
    let lines = (0..comments)
        .map(|_| Some(format!("// {}\n{}\n", cutter.words(language.tag, words)?, cutter.pick(&CODE)?)));
    encoded(language.tag, encoding, &lines.collect::<Option<String>>()?)
}

/// English source code in which only a sign or a name is not ASCII.
pub fn english_source(cutter: &mut Cutter) -> Option<Sample> {
    let place = cutter.words(PLACES, 1)?;
    let notes =
        ["© 2004", "at 25°C", "±0.5", "§ 4.2", "10 µs", "£20", "3 × 4", "1990–1995", "m²", &place, &place];
    let note = if cutter.rng.bool() { cutter.pick(&notes)?.to_owned() } else { cutter.phrase("en")? };
    let comment = cutter.rows("en", 3..=8).find(|row| row.is_ascii())?;
    encoded("en", "windows-1252", &format!("/* {comment}\n * {note} */\n{}\n", cutter.pick(&CODE)?))
}

/// A project's own file or, one time in five, that of a Western library in its tree.
pub fn own_or_vendored(cutter: &mut Cutter) -> Option<Sample> {
    let own = source(cutter, 1, 2)?;
    Some(if cutter.rng.u8(..5) == 0 {
        Sample { language: own.language, ..english_source(cutter)? }
    } else {
        own
    })
}

/// A table of places from many countries, so that no one language fits it.
pub fn name_list(cutter: &mut Cutter) -> Option<Sample> {
    let (encoding, count) =
        (cutter.pick(&["windows-1252", "windows-1252", "windows-1250"])?, cutter.pick(&[20, 100, 400])?);
    let names = (0..count * 2).filter_map(|_| cutter.prose(PLACES).next()).unique();
    let rows = names.filter(|name| charset::encode(name, encoding).is_some()).take(count).enumerate();
    let rows = rows.map(|(index, name)| format!("{index};{name}\r\n")).join("");
    encoded(PLACES, encoding, &format!("number;city\r\n{rows}"))
}
