//! Asking chardet and ftfy, through `peers.py`.

use std::{io::Write, process::Command};

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::answer::{Answer, output_of, records_of};
use crate::{charset, groups::Task, sample::Sample};

const ADVICE: &str = "the peers did not answer; try `pip install -r eval/requirements.txt`";

fn peer(task: Task) -> Command {
    let mut command = Command::new("python3");
    command.args([
        "-c",
        include_str!("../../peers.py"),
        if task.is_detection() { "chardet" } else { "ftfy" },
    ]);
    command
}

/// Such as `ftfy 6.3.1`.
pub fn peer_name(task: Task) -> Result<String> {
    let name = output_of(&mut peer(task))?;
    ensure!(!name.is_empty(), ADVICE);
    Ok(name.trim().to_owned())
}

#[derive(Deserialize)]
struct Reply {
    text: Option<String>,
    encoding: Option<String>,
}

pub fn ask(task: Task, samples: &[Sample]) -> Result<Vec<Answer>> {
    let mut inputs = tempfile::NamedTempFile::new()?;
    for sample in samples {
        inputs.write_all((hex::encode(&sample.input) + "\n").as_bytes())?;
    }
    let replies: Vec<Reply> = records_of(peer(task).arg(inputs.path()))?;
    ensure!(replies.len() == samples.len(), ADVICE);
    let answers = replies.into_iter().zip(samples).map(|(Reply { text, encoding }, sample)| {
        // A peer is right if Python's table for its answer gives the text, or the web's does.
        let as_on_the_web = encoding.as_ref().and_then(|name| charset::decode(&sample.input, name));
        Answer {
            is_flagged: text.as_ref().is_some_and(|text| text.as_bytes() != sample.input),
            text: as_on_the_web.filter(|text| *text == sample.text).or(text),
            reason: encoding.unwrap_or_default(),
            ..Answer::default()
        }
    });
    Ok(answers.collect())
}
