//! Asking `strings` about pages of binary data.

use std::{fs, path::Path, process::Command};

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;

use super::answer::{Answer, records_of};
use crate::sample::Sample;

#[derive(Deserialize)]
struct Record {
    offset: usize,
    encoding: String,
    confidence: f64,
    text: String,
}

/// The pages make one file. A page's answer is its strings outside ASCII, a line for each.
pub fn ask(binary: &Path, samples: &[Sample]) -> Result<Vec<Answer>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, samples.iter().flat_map(|sample| sample.input.iter().copied()).collect_vec())?;
    let mut command = Command::new(binary);
    let records: Vec<Record> =
        records_of(command.args(["strings", "--non-ascii", "--format", "json"]).arg(file.path()))?;
    let (mut records, mut end) = (records.into_iter().peekable(), 0);
    let answers = samples.iter().map(|sample| {
        end += sample.input.len();
        let own = records.peeking_take_while(|record| record.offset < end).collect_vec();
        Answer {
            text: Some(own.iter().map(|record| &record.text).join("\n")),
            reason: own.iter().map(|record| &record.encoding).join("+"),
            confidence: own.iter().map(|record| record.confidence).reduce(f64::max),
            is_ambiguous: own.iter().all(|record| record.confidence < 0.9),
            is_flagged: false,
        }
    });
    Ok(answers.collect())
}
