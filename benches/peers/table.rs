//! Markdown tables, printed a row at a time.

use std::time::Duration;

use crate::{
    inputs::MB,
    job::{self, Job},
};

pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n");
    row(columns);
    println!("|{}", "---|".repeat(columns.len()));
}

pub fn row(cells: &[impl AsRef<str>]) {
    println!("| {} |", cells.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" | "));
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1000.0 {
        ms @ ..10.0 => format!("{ms:.1} ms"),
        ms => format!("{ms:.0} ms"),
    }
}

pub fn size(bytes: usize) -> String {
    if bytes < MB { format!("{} KiB", bytes >> 10) } else { format!("{} MB", bytes / MB) }
}

pub fn heap(bytes: Option<usize>) -> String {
    bytes.map_or_else(|| "-".into(), |bytes| format!("{} MB", bytes.div_ceil(MB)))
}

/// Says so when a figure misses its goal, so that a miss can be searched for.
pub fn judged(figure: String, is_met: bool) -> String {
    if is_met { figure } else { format!("**{figure} (missed)**") }
}

pub fn race_heading(title: &str) {
    heading(title, &["Job", "mojiscope", "Heap", "Peer", "Times as fast", "Goal"]);
}

/// Times our job beside its peers. `goal` is how many times as fast as the fastest it should be.
pub fn race(name: &str, ours: Job, peers: &[Job], goal: Option<f64>) {
    let (present, absent): (Vec<_>, Vec<_>) = peers.iter().cloned().partition(Job::is_installed);
    let (_, _, peak) = ours.watch(Duration::from_mins(1));
    let jobs = [vec![ours], present].concat();
    let times = job::race(&jobs);
    let figures =
        jobs.iter().zip(&times).skip(1).map(|(peer, &taken)| format!("{} {}", peer.program, time(taken)));
    let skipped = absent.iter().map(|peer| format!("{} is not installed", peer.program));
    let ratio = times[1..].iter().min().map(|fastest| fastest.div_duration_f64(times[0]));
    row(&[
        name.to_owned(),
        time(times[0]),
        // A process this brief is gone before its heap can be read.
        heap(peak.filter(|_| times[0] > Duration::from_millis(5))),
        figures.chain(skipped).collect::<Vec<_>>().join(", "),
        ratio
            .map(|ratio| judged(format!("{ratio:.1}"), goal.is_none_or(|goal| ratio >= goal)))
            .unwrap_or_default(),
        goal.map(|goal| goal.to_string()).unwrap_or_default(),
    ]);
}
