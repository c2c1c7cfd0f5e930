//! Asking mojiscope, through its documented JSON output.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::Path,
    process::Command,
};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::answer::{Answer, output_of, records_of};
use crate::{charset, groups::Task, outside, sample::Sample};

/// Keeps a command line within every system's limit.
const FILES_AT_ONCE: usize = 2000;

pub fn ask(binary: &Path, task: Task, samples: &[Sample]) -> Result<Vec<Answer>> {
    let binary = binary.canonicalize().with_context(|| format!("cannot find {}", binary.display()))?;
    if let Task::Explain(field) = task {
        return samples.par_iter().map(|sample| explain(&binary, sample, field)).collect();
    }
    if let Task::Rename { in_zip } = task {
        return samples
            .chunks(FILES_AT_ONCE)
            .map(|batch| super::names::ask(&binary, in_zip, batch))
            .flatten_ok()
            .collect();
    }
    if task == Task::Strings {
        return super::strings::ask(&binary, samples);
    }
    if task == Task::DetectInTrees {
        return detect(&Files::in_trees(&binary, samples)?, samples);
    }
    let answer = if task.is_detection() { detect } else { fix };
    let batches = samples.chunks(FILES_AT_ONCE).map(|batch| answer(&Files::new(&binary, batch)?, batch));
    batches.flatten_ok().collect()
}

/// A folder with a file for each sample.
struct Files<'a> {
    binary: &'a Path,
    folder: tempfile::TempDir,
    names: Vec<String>,
    /// What the program is given.
    paths: Vec<String>,
}

impl<'a> Files<'a> {
    /// The files are named one by one, so each is judged alone.
    fn new(binary: &'a Path, samples: &[Sample]) -> Result<Self> {
        Self::under(binary, samples, |_| String::new())
    }

    fn in_trees(binary: &'a Path, samples: &[Sample]) -> Result<Self> {
        Self::under(binary, samples, |sample| format!("{}/{}/", sample.language, sample.encodings[0]))
    }

    fn under(binary: &'a Path, samples: &[Sample], parent: fn(&Sample) -> String) -> Result<Self> {
        let (folder, mut names) = (tempfile::tempdir()?, Vec::new());
        for (index, sample) in samples.iter().enumerate() {
            let name = format!("{}{index}.txt", parent(sample));
            fs::create_dir_all(folder.path().join(parent(sample)))?;
            fs::write(folder.path().join(&name), &sample.input)?;
            names.push(name);
        }
        let paths =
            names.iter().filter_map(|name| name.split('/').next()).unique().map(String::from).collect();
        Ok(Self { binary, folder, names, paths })
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.binary);
        command.args(arguments.split(' ')).args(&self.paths).current_dir(&self.folder);
        command
    }
}

#[derive(Deserialize)]
struct Detection {
    path: String,
    encoding: Option<String>,
    confidence: Option<f64>,
    ambiguous: bool,
    segments: Vec<Stretch>,
}

#[derive(Deserialize)]
struct Stretch {
    offset: usize,
    length: usize,
    encoding: String,
    ambiguous: bool,
}

fn detect(files: &Files, samples: &[Sample]) -> Result<Vec<Answer>> {
    let detections: Vec<Detection> = records_of(&mut files.command("detect --format json"))?;
    let by_path: HashMap<_, _> = detections.iter().map(|detection| (&detection.path, detection)).collect();
    let answers = files.names.iter().zip(samples).map(|(name, sample)| {
        let detection = by_path.get(name).with_context(|| format!("detect said nothing about {name}"))?;
        let stretches = || detection.segments.iter();
        let decode = |stretch: &Stretch| {
            let bytes = sample.input.get(stretch.offset..stretch.offset + stretch.length)?;
            charset::decode(bytes, &stretch.encoding).or_else(|| outside::decode(bytes, &stretch.encoding))
        };
        Ok(Answer {
            text: detection.encoding.as_ref().and_then(|_| stretches().map(decode).collect()),
            reason: stretches().map(|stretch| &stretch.encoding).unique().join("+"),
            // The confidence is in the main encoding alone.
            confidence: detection.confidence.filter(|_| sample.encodings.len() == 1),
            is_ambiguous: detection.ambiguous || stretches().any(|stretch| stretch.ambiguous),
            is_flagged: false,
        })
    });
    answers.collect()
}

fn fix(files: &Files, _: &[Sample]) -> Result<Vec<Answer>> {
    let findings: Vec<Value> = records_of(&mut files.command("check --format json"))?;
    let mojibake = findings.iter().filter(|finding| finding["code"] == "mojibake");
    let flagged: HashSet<_> = mojibake.filter_map(|finding| finding["path"].as_str()).collect();
    output_of(&mut files.command("fix --write --guesses --no-backup --select mojibake"))?;
    let answers = files.names.iter().map(|name| {
        let text = String::from_utf8_lossy(&fs::read(files.folder.path().join(name))?).into();
        Ok(Answer { text: Some(text), is_flagged: flagged.contains(name.as_str()), ..Answer::default() })
    });
    answers.collect()
}

fn explain(binary: &Path, sample: &Sample, field: &str) -> Result<Answer> {
    let input = str::from_utf8(&sample.input)?;
    let records: Vec<Value> =
        records_of(Command::new(binary).args(["explain", "--format", "json", "--", input]))?;
    let record = records.first().with_context(|| format!("explain said nothing about {input:?}"))?;
    let steps = record["steps"].as_array().into_iter().flatten();
    Ok(Answer {
        text: record[field].as_str().map(String::from),
        reason: steps.filter_map(|step| step["description"].as_str()).join("; "),
        // The confidence is in a repair, and not in the characters that fill its holes.
        confidence: record["confidence"].as_f64().filter(|_| field == "text" && record["text"] != input),
        ..Answer::default()
    })
}
