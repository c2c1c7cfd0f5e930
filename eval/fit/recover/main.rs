//! Fits recovery's weights on the evaluation's `fit` part, and writes `src/recover/fitted.rs`.
//!
//! `cargo run --release --example fit-recover -- [PASSES [WEIGHT...]]`

mod samples;

use anyhow::Result;
use eval::{
    descent::{Descent, surprise},
    text::{Cache, Part},
};
use mojiscope::{
    detect::Hints,
    recover::{
        Finder, explain,
        fitting::{FITTED, IN_USE, RepairWeights},
    },
};
use samples::{Asked, Labelled};

/// What a line that is written wrongly costs, where one that is left garbled costs 1. So a repair pays from 99% on.
const HARM: f64 = 99.0;
/// A false finding, which writes nothing.
const FALSE_ALARM: f64 = 30.0;
/// How many lines a whole file counts as.
const FILE: f64 = 8.0;
/// The confidence that `explain` gives at most.
const SUREST: f32 = 0.999;

fn main() -> Result<()> {
    let samples = &samples::all(&Cache::open()?.corpus(Part::Fit)?);
    Descent { samples, group: |sample| sample.group, loss, least_gain: 4.0, file: "src/recover/fitted.rs" }
        .run(&FITTED)
}

fn loss(sample: &Labelled, weights: &'static RepairWeights) -> f64 {
    IN_USE.set(weights);
    let Labelled { input, text, .. } = sample;
    let learnt = |known: &str| Finder::learn(&Hints::default(), |visit| visit(known, 0));
    match sample.asked {
        Asked::Line => explaining(input, text) + fixing(&learnt(""), input, text),
        Asked::Rows => {
            let finder = learnt(input);
            input.lines().zip(text.lines()).map(|(input, text)| fixing(&finder, input, text)).sum()
        }
        Asked::File => FILE * fixing(&learnt(input), input, text).min(FALSE_ALARM),
    }
}

/// The log loss of the right text. Most of what people paste is garbled, but telling them so of healthy text is worse.
fn explaining(input: &str, text: &str) -> f64 {
    const HEALTHY: f64 = 5.0;
    let Ok(explanation) = explain(input, &Hints::default()) else { return 0.0 };
    // A hole may stand for any character.
    let is_right = |answer: &str| {
        answer.chars().count() == text.chars().count()
            && answer.chars().zip(text.chars()).all(|(given, right)| given == right || given == '\u{FFFD}')
    };
    let others = explanation.alternatives.iter().filter(|other| is_right(&other.text));
    let chance = match others.map(|other| other.confidence).sum::<f32>() {
        _ if is_right(&explanation.text) => explanation.confidence,
        _ if input == text => 1.0 - explanation.confidence,
        // What was lost cannot always be placed, and a line that fell short by far is not listed.
        chance => chance.max(0.01),
    };
    surprise((chance / SUREST).min(1.0)) * if input == text { HEALTHY } else { 1.0 }
}

fn fixing(finder: &Finder, input: &str, text: &str) -> f64 {
    let runs = finder.examine(input, 0).runs;
    let mut written = input.to_owned();
    for run in runs.iter().rev() {
        if let Some(mended) = run.mended() {
            written.replace_range(run.span.clone(), mended);
        }
    }
    match () {
        () if written != text && written != input => HARM,
        () if input == text && !runs.is_empty() => FALSE_ALARM,
        () if written == text => 0.0,
        // A line that is reported is half the way.
        () => 1.0 + f64::from(runs.is_empty()),
    }
}
