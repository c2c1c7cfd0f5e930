//! Fits detection's weights on the evaluation's `fit` part, and writes `src/detect/fitted.rs`.
//!
//! `cargo run --release --example fit-detect -- [PASSES [WEIGHT...]]`

mod samples;

use anyhow::Result;
use eval::{
    descent::{Descent, LEAST_CHANCE, surprise},
    text::{Cache, Part},
};
use itertools::Itertools;
use mojiscope::{
    detect::{
        self, Detection, Hints,
        fitting::{FITTED, Weights, identify_with},
    },
    span::Span,
};

use samples::Labelled;

/// On top of the log loss, for wrong text that `convert` would write.
const HARM: f64 = 4.0;

fn main() -> Result<()> {
    let samples = &samples::all(&Cache::open()?.corpus(Part::Fit)?);
    Descent { samples, group: |sample| sample.group, loss, least_gain: 0.7, file: "src/detect/fitted.rs" }
        .run(&FITTED)
}

fn loss(sample: &Labelled, weights: &'static Weights) -> f64 {
    let (bytes, hints) = (&sample.bytes, Hints::default());
    let detection = identify_with(bytes, weights);
    let stretches = detect::stretches(bytes, Span::all(bytes), &detection, &hints).collect_vec();
    let read: String = stretches.iter().map(|one| one.encoding.decode_lossy(one.span.of(bytes))).collect();
    let is_doubted =
        detection.ambiguous || stretches.iter().any(|one| one.ambiguous) || read.contains('\u{FFFD}');
    let harm = if is_doubted || Some(&read) == sample.text.as_ref() { 0.0 } else { HARM };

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
