//! How cost grows with size, and what hostile files do to it.

use std::time::Duration;

use crate::{
    inputs::{GARBLED, GBK, HARD, Inputs, MB, MIXED, UTF_8},
    inspector,
    job::{self, Job},
    table,
};

pub const HEAP_CAP: usize = 256 * MB;
pub const PATIENCE: Duration = Duration::from_secs(5);

pub fn scaling(inputs: &Inputs) {
    let contents = [UTF_8, GBK, MIXED, GARBLED];
    let columns = [vec!["Command"], contents.map(|content| content.name).to_vec()].concat();
    table::heading("Time for the text ten times over, divided by the time for it once", &columns);
    for command in ["dump", "detect", "check", "convert", "fix --guesses"] {
        let cells = contents.map(|content| {
            let on = |len| Job::new(&format!("mojiscope {command}")).on(inputs.file(content, len));
            let len = inputs.unrepeated(content);
            let growth = job::race(&[on(len), on(10 * len)]).map(|times| times[1].div_duration_f64(times[0]));
            growth.map_or_else(
                |failure| table::judged(failure, false),
                |growth| table::judged(format!("{growth:.1}"), growth <= 10.0),
            )
        });
        table::row(&[&[format!("`{command}`")][..], &cells].concat());
    }
}

pub fn hard(inputs: &Inputs) {
    let commands = [
        "dump",
        "strings",
        "detect",
        "check --notes",
        "explain",
        "convert",
        "convert --lossy -f utf-8 -t gbk",
        "fix --guesses --write --no-backup",
    ];
    let columns = [
        "Input",
        "dump",
        "strings",
        "detect",
        "check",
        "explain",
        "convert",
        "convert --lossy",
        "fix --write",
        "view",
    ];
    table::heading("Hard input: 20 MB under a 256 MB heap cap", &columns);
    for content in HARD {
        let path = inputs.file(content, 20 * MB);
        let mut cells = vec![content.name.to_owned()];
        let viewed = inspector::survive(&path);
        cells.extend(commands.map(|command| {
            let job = Job::new(&format!("mojiscope {command}"));
            let job = if command == "explain" { job.piped_from(&path) } else { job.on(&path) };
            let (time, status, _) = job.capped(HEAP_CAP).watch(PATIENCE * 2);
            // A refusal is an answer; a panic or a signal is not.
            outcome(if matches!(status.code(), Some(0..=2)) { Ok(time) } else { Err(status.to_string()) })
        }));
        cells.push(outcome(viewed));
        table::row(&cells);
    }
}

fn outcome(result: Result<Duration, String>) -> String {
    match result {
        Ok(time) => table::judged(table::time(time), time <= PATIENCE),
        Err(failure) => table::judged(failure, false),
    }
}
