//! A comparison as one object.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{
    cli::output::json_line,
    diff::{Comparison, Extract, Hunk, Side},
    findings::Quoting,
    unicode::name,
};

#[derive(Serialize)]
struct Record<'a> {
    verdict: String,
    summary: String,
    a: Value,
    b: Value,
    first_difference: Option<usize>,
    mojibake: Vec<Value>,
    counts: Vec<Value>,
    places: Vec<Value>,
    changes: LazyHunks<'a>,
}

/// Decodes each change as it is written, since all of them may be as large as the files.
struct LazyHunks<'a>(&'a [Hunk], [Side<'a>; 2], Quoting);

impl Serialize for LazyHunks<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(changes, sides, quoting) = self;
        serializer.collect_seq(changes.iter().map(|Hunk(runs)| {
            let [a, b] = [0, 1].map(|side| {
                let lines =
                    (quoting == Quoting::Allowed).then(|| sides[side].texts(runs[side]).collect::<Vec<_>>());
                json!({"line": runs[side].first, "count": runs[side].count, "lines": lines})
            });
            json!({"a": a, "b": b})
        }))
    }
}

pub fn write(
    out: &mut impl Write,
    comparison: &Comparison,
    sides: [Side; 2],
    quoting: Quoting,
) -> io::Result<()> {
    let [a, b] = sides.map(|side| {
        let (path, encoding) = (
            side.file.path.as_ref().map(|path| path.to_string_lossy()),
            side.file.is_text().then_some(side.encoding),
        );
        json!({"path": path, "encoding": encoding, "bom": side.has_bom(), "length": side.bytes().len()})
    });
    let places = comparison.spots.iter().map(|spot| {
        let is_shown = quoting == Quoting::Allowed || spot.is_short();
        let [a, b] = spot.sides.each_ref().map(|Extract { position, text, .. }| {
            let characters = text.chars().map(|c| json!({"code_point": format!("U+{:04X}", u32::from(c)), "name": name(c)}));
            let characters: Vec<_> = characters.filter(|_| spot.is_short()).collect();
            json!({"line": position.line, "column": position.column, "text": is_shown.then_some(text), "characters": characters})
        });
        json!({"kind": spot.kind, "side": spot.culprit.to_string(), "a": a, "b": b})
    });
    let mojibake = comparison
        .misreadings
        .iter()
        .map(|(side, story)| json!({"side": side.to_string(), "description": story}));
    let counts = comparison
        .counts
        .iter()
        .map(|(side, kind, count)| json!({"side": side.to_string(), "kind": kind, "count": count}));
    let (verdict, details) = comparison.summary();
    let record = Record {
        verdict: comparison.likeness().to_string(),
        summary: format!("{verdict} {details}").trim_end().to_owned(),
        a,
        b,
        first_difference: comparison.first_difference.map(|offset| offset.0),
        mojibake: mojibake.collect(),
        counts: counts.collect(),
        places: places.collect(),
        changes: LazyHunks(&comparison.changes, sides, quoting),
    };
    json_line(out, &record)
}
