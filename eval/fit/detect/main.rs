//! Fits detection's weights on the evaluation's `fit` part, and writes `src/detect/fitted.rs`.
//!
//! Each weight in turn moves while that lowers the log loss of the right text, starting from today's values.
//! `cargo run --release --example fit-detect -- [PASSES [WEIGHT...]]`

mod samples;

use std::fs;

use anyhow::{Context, Result};
use eval::text::{Cache, Part};
use itertools::Itertools;
use mojiscope::{
    detect::{
        self, Detection, Hints,
        fitting::{FITTED, Weights, identify_with},
    },
    span::Span,
};
use rayon::prelude::*;
use samples::Labelled;
use serde_json::Value;

/// No answer is charged as if it had given the right text less chance than this.
const LEAST_CHANCE: f64 = 1e-4;
/// On top of the log loss, for wrong text that `convert` would write.
const HARM: f64 = 4.0;
/// Of the samples with less loss than this, one stands for many.
const EASY: f64 = 3e-4;
const EASY_ONE_IN: usize = 24;
/// A step must gain this much, so that a weight which no sample tests stays where it is.
const LEAST_GAIN: f64 = 0.7;

fn main() -> Result<()> {
    let passes = std::env::args().nth(1).map_or(Ok(3), |passes| passes.parse())?;
    let chosen = std::env::args().skip(2).map(|name| format!("/{name}")).collect_vec();
    let samples = samples::all(&Cache::open()?.corpus(Part::Fit)?);
    let mut weights = serde_json::to_value(FITTED)?;
    for pass in 0..passes {
        let current = leaked(&weights)?;
        report(&samples, current);
        let is_easy = samples.par_iter().map(|sample| loss(sample, current) < EASY).collect::<Vec<_>>();
        let kept = samples.iter().zip(is_easy).enumerate().filter_map(|(index, (sample, is_easy))| {
            let stands_for = if is_easy { EASY_ONE_IN } else { 1 };
            (index % stands_for == pass % stands_for).then_some((sample, stands_for as f64))
        });
        let kept = kept.collect_vec();
        let total = |weights: &Value| -> Result<f64> {
            let weights = leaked(weights)?;
            let losses: Vec<_> =
                kept.par_iter().map(|(sample, times)| times * loss(sample, weights)).collect();
            Ok(losses.iter().sum())
        };
        let mut least = total(&weights)?;
        for name in if chosen.is_empty() { pointers(&weights, "") } else { chosen.clone() } {
            let start = weights.pointer(&name).and_then(Value::as_f64).context("a weight is a number")?;
            let step = (0.1 + start.abs() / 6.0) / (1.0 + pass as f64 / 2.0);
            for step in [step, -step] {
                let before = least;
                for value in (1..=4).map(|count| start + step * f64::from(count)) {
                    let mut moved = weights.clone();
                    *moved.pointer_mut(&name).context("a weight is there")? =
                        ((value * 100.0).round() / 100.0).into();
                    match total(&moved)? {
                        loss if loss < least - LEAST_GAIN => (weights, least) = (moved, loss),
                        _ => break,
                    }
                }
                if least < before {
                    break;
                }
            }
        }
        write(&weights)?;
    }
    report(&samples, leaked(&weights)?);
    Ok(())
}

/// A detection keeps its weights for good, and a run makes only a few hundred sets.
fn leaked(weights: &Value) -> Result<&'static Weights> {
    Ok(Box::leak(Box::new(serde_json::from_value(weights.clone())?)))
}

fn pointers(value: &Value, path: &str) -> Vec<String> {
    match value.as_object() {
        Some(fields) => {
            fields.iter().flat_map(|(name, field)| pointers(field, &format!("{path}/{name}"))).collect()
        }
        None => vec![path.to_owned()],
    }
}

fn loss(sample: &Labelled, weights: &'static Weights) -> f64 {
    let (bytes, hints) = (&sample.bytes, Hints::default());
    let detection = identify_with(bytes, weights);
    let stretches = detect::stretches(bytes, Span::all(bytes), &detection, &hints).collect_vec();
    let read: String = stretches.iter().map(|one| one.encoding.decode_lossy(one.span.of(bytes))).collect();
    let is_doubted =
        detection.ambiguous || stretches.iter().any(|one| one.ambiguous) || read.contains('\u{FFFD}');
    let harm = if is_doubted || Some(&read) == sample.text.as_ref() { 0.0 } else { HARM };
    let surprise = |chance: f32| -f64::from(chance).max(LEAST_CHANCE).ln();
    sample.weight() * (harm + chances(sample, &detection).into_iter().map(surprise).sum::<f64>())
}

/// The chance that was given to the right text: of each line in a mixed file, and otherwise of the whole.
fn chances(sample: &Labelled, detection: &Detection) -> Vec<f32> {
    let (bytes, candidates) = (&sample.bytes, detection.candidates.iter());
    match &sample.text {
        None => vec![1.0 - candidates.map(|one| one.confidence).sum::<f32>()],
        Some(text) if sample.is_mixed => {
            let lines = detect::lines(bytes, Span::all(bytes), detection, &Hints::default());
            let chance = |(line, text): (detect::LineVerdict, &str)| {
                let is_right = line.encoding.decode_lossy(line.span.of(bytes)) == text;
                if is_right { line.confidence } else { (1.0 - line.confidence) / 2.0 }
            };
            lines.zip(text.lines()).map(chance).collect()
        }
        Some(text) => {
            let likely = candidates.filter(|one| f64::from(one.confidence) > LEAST_CHANCE);
            vec![
                likely
                    .filter(|one| one.encoding.decode_lossy(bytes) == *text)
                    .map(|one| one.confidence)
                    .sum(),
            ]
        }
    }
}

fn report(samples: &[Labelled], weights: &'static Weights) {
    let groups = samples.chunk_by(|a, b| a.group == b.group);
    let total = |group: &[Labelled]| group.par_iter().map(|sample| loss(sample, weights)).sum::<f64>();
    println!("{}\n", groups.map(|group| format!("{} {:.0}", group[0].group, total(group))).join(", "));
}

fn write(weights: &Value) -> Result<()> {
    fn fields(value: &Value, indent: &str) -> String {
        let field = |(name, value): (&String, &Value)| match value.as_f64() {
            Some(number) => format!("{indent}{name}: {number:.2},\n"),
            None => {
                format!("{indent}{name}: Borrowing {{\n{}{indent}}},\n", fields(value, &indent.repeat(2)))
            }
        };
        value.as_object().into_iter().flatten().map(field).collect()
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/detect/fitted.rs");
    let old = fs::read_to_string(path)?;
    let (head, _) = old.split_once("Weights {\n").context("the file has its weights")?;
    Ok(fs::write(path, format!("{head}Weights {{\n{}}};\n", fields(weights, "    ")))?)
}
