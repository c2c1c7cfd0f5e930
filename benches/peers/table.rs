//! Markdown tables, printed a row at a time and kept for the docs.

use std::{cell::RefCell, time::Duration};

use itertools::Itertools;

use crate::{
    inputs::MB,
    job::{self, Job},
};

thread_local! {
    static PRINTED: RefCell<String> = RefCell::default();
    static FIGURES: RefCell<Vec<(String, String)>> = RefCell::default();
}

fn print(line: &str) {
    println!("{line}");
    PRINTED.with_borrow_mut(|printed| printed.extend([line, "\n"]));
}

/// Keeps a figure that the README quotes.
pub fn quote(name: &str, figure: String) {
    FIGURES.with_borrow_mut(|figures| figures.push((name.to_owned(), figure)));
}

/// Keeps the least and the greatest of some ratios for the README.
pub fn quote_range(name: &str, ratios: impl IntoIterator<Item = Option<f64>>) {
    if let Some((least, most)) = ratios.into_iter().flatten().minmax_by(f64::total_cmp).into_option() {
        quote(name, format!("{} to {}", ratio(least), ratio(most)));
    }
}

/// What was printed since the last call, under the name of the `part`, and the figures that were kept.
pub fn take(part: &str) -> Vec<(String, String)> {
    [FIGURES.take(), vec![(part.to_owned(), PRINTED.take())]].concat()
}

pub fn heading(title: &str, columns: &[&str]) {
    print(&format!("\n### {title}\n"));
    row(columns);
    print(&format!("|{}", "---|".repeat(columns.len())));
}

pub fn row(cells: &[impl AsRef<str>]) {
    print(&format!("| {} |", cells.iter().map(AsRef::as_ref).join(" | ")));
}

fn ratio(ratio: f64) -> String {
    if ratio < 1.0 { format!("{ratio:.2}") } else { format!("{ratio:.1}") }
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1000.0 {
        ms @ ..10.0 => format!("{ms:.1} ms"),
        ms => format!("{ms:.0} ms"),
    }
}

pub fn size(bytes: usize) -> String {
    match bytes {
        ..100_000 => format!("{} KiB", bytes >> 10),
        _ if bytes.is_multiple_of(MB) => format!("{} MB", bytes / MB),
        _ => format!("{:.1} MB", bytes as f64 / MB as f64),
    }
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

/// Times our job beside its peers, and gives how many times as fast as the fastest it is. `goal` is what that should be.
pub fn race(name: &str, ours: Job, peers: &[Job], goal: Option<f64>) -> Option<f64> {
    let (present, absent): (Vec<_>, Vec<_>) = peers.iter().cloned().partition(Job::is_installed);
    let (_, _, peak) = ours.watch(Duration::from_mins(1));
    let jobs = [vec![ours], present].concat();
    let times = match job::race(&jobs) {
        Ok(times) => times,
        Err(failure) => {
            row(&[name, &judged(failure, false), "", "", "", ""]);
            return None;
        }
    };
    let figures =
        jobs.iter().zip(&times).skip(1).map(|(peer, &taken)| format!("{} {}", peer.program, time(taken)));
    let skipped = absent.iter().map(|peer| format!("{} is not installed", peer.program));
    let lead = times[1..].iter().min().map(|fastest| fastest.div_duration_f64(times[0]));
    row(&[
        name.to_owned(),
        time(times[0]),
        // A process this brief is gone before its heap can be read.
        heap(peak.filter(|_| times[0] > Duration::from_millis(5))),
        figures.chain(skipped).join(", "),
        lead.map(|lead| judged(ratio(lead), goal.is_none_or(|goal| lead >= goal))).unwrap_or_default(),
        goal.map(|goal| goal.to_string()).unwrap_or_default(),
    ]);
    lead
}
