//! Fits a struct of weights by coordinate descent, and writes it as Rust.
//!
//! Each weight in turn moves while that lowers the loss, starting from today's values. A fitter's arguments are
//! `[PASSES [WEIGHT...]]`.

use std::{fmt::Write, fs};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::docs::repository;

/// No answer is charged as if it had given the right text less chance than this.
pub const LEAST_CHANCE: f64 = 1e-4;
/// Of the samples with less loss than this, one stands for many.
const EASY: f64 = 3e-4;
const EASY_ONE_IN: usize = 24;

/// The log loss of giving this chance to what is right.
pub fn surprise(chance: f32) -> f64 {
    -f64::from(chance).max(LEAST_CHANCE).ln()
}

pub struct Descent<'a, S, W: 'static> {
    /// Those of a group stand together.
    pub samples: &'a [S],
    pub group: fn(&S) -> &str,
    pub loss: fn(&S, &'static W) -> f64,
    /// A step must gain this much, so that a weight which few samples test stays where it is.
    pub least_gain: f64,
    /// The source file that ends in the weights, from the top of the repository.
    pub file: &'a str,
}

impl<S: Sync, W: Serialize + DeserializeOwned + Sync> Descent<'_, S, W> {
    pub fn run(&self, start: &W) -> Result<()> {
        let passes = std::env::args().nth(1).map_or(Ok(3), |passes| passes.parse())?;
        let chosen = std::env::args().skip(2).map(|name| format!("/{name}")).collect_vec();
        let mut weights = serde_json::to_value(start)?;
        for pass in 0..passes {
            let losses = self.report(&weights)?;
            let mut least_of_all: f64 = losses.iter().sum();
            let kept = self.samples.iter().zip(losses).enumerate().filter_map(|(index, (sample, loss))| {
                let stands_for = if loss < EASY { EASY_ONE_IN } else { 1 };
                (index % stands_for == pass % stands_for).then_some((sample, stands_for as f64))
            });
            let kept = kept.collect_vec();
            let total = |weights: &Value| -> Result<f64> {
                let weights = leaked(weights)?;
                let losses: Vec<_> =
                    kept.par_iter().map(|(sample, times)| times * (self.loss)(sample, weights)).collect();
                Ok(losses.iter().sum())
            };
            let mut least = total(&weights)?;
            for name in if chosen.is_empty() { pointers(&weights, "") } else { chosen.clone() } {
                let start = weights.pointer(&name).and_then(Value::as_f64).context("a weight is a number")?;
                let unmoved = (weights.clone(), least);
                let step = (0.1 + start.abs() / 6.0) / (1.0 + pass as f64 / 2.0);
                for step in [step, -step] {
                    let before = least;
                    for value in (1..=4).map(|count| start + step * f64::from(count)) {
                        let mut moved = weights.clone();
                        *moved.pointer_mut(&name).context("a weight is there")? =
                            ((value * 100.0).round() / 100.0).into();
                        match total(&moved)? {
                            loss if loss < least - self.least_gain => (weights, least) = (moved, loss),
                            _ => break,
                        }
                    }
                    if least < before {
                        break;
                    }
                }
                // The easy samples that were left out may have turned hard.
                if least < unmoved.1 {
                    match self.losses(&weights)?.iter().sum() {
                        loss if loss < least_of_all - self.least_gain => least_of_all = loss,
                        _ => (weights, least) = unmoved,
                    }
                }
            }
            self.write(&weights)?;
        }
        self.report(&weights).map(|_| ())
    }

    fn losses(&self, weights: &Value) -> Result<Vec<f64>> {
        let weights = leaked(weights)?;
        Ok(self.samples.par_iter().map(|sample| (self.loss)(sample, weights)).collect())
    }

    /// Prints the loss of each group, and gives that of each sample.
    fn report(&self, weights: &Value) -> Result<Vec<f64>> {
        let losses = self.losses(weights)?;
        let groups = self.samples.iter().zip(&losses).chunk_by(|(sample, _)| (self.group)(sample));
        let mut totals = groups
            .into_iter()
            .map(|(name, group)| format!("{name} {:.0}", group.map(|(_, loss)| loss).sum::<f64>()));
        println!("{}\n", totals.join(", "));
        Ok(losses)
    }

    /// Replaces the numbers of the last static in the file.
    fn write(&self, weights: &Value) -> Result<()> {
        let path = repository().join(self.file);
        let old = fs::read_to_string(&path)?;
        let (head, body) = old.split_at(old.rfind("pub static").context("the file has its weights")?);
        let mut new = head.to_owned();
        let mut pointer = String::new();
        for line in body.lines() {
            match line.split_once(": ").filter(|_| line.starts_with(' ')) {
                Some((name, value)) if value.ends_with('{') => pointer = format!("/{}", name.trim()),
                Some((name, _)) => {
                    let value =
                        weights.pointer(&format!("{pointer}/{}", name.trim())).and_then(Value::as_f64);
                    writeln!(new, "{name}: {:.2},", value.context("a weight is a number")?)?;
                    continue;
                }
                None => pointer.clear(),
            }
            new.extend([line, "\n"]);
        }
        Ok(fs::write(path, new)?)
    }
}

/// The program keeps its weights for good, and a run makes only a few hundred sets.
fn leaked<W: DeserializeOwned>(weights: &Value) -> Result<&'static W> {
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
