//! Scores as the Markdown that stands in the docs.

use itertools::Itertools;

use crate::{
    groups::{Group, Task},
    score::{Mark, Score},
};

/// The edges of the rows of a calibration table, in percent.
const CONFIDENCES: [f64; 8] = [0.0, 50.0, 70.0, 85.0, 95.0, 99.0, 99.9, 100.0];

pub struct Scored {
    pub group: &'static Group,
    pub ours: Score,
    /// The peer's name and score.
    pub peer: Option<(String, Score)>,
}

/// Each table that the scores fill, with its name.
pub fn tables(scores: &[Scored]) -> Vec<(String, String)> {
    let tables = scores.chunk_by(|a, b| a.group.task.table() == b.group.task.table());
    let named = tables.flat_map(|scores| {
        let name = scores[0].group.task.table();
        let calibration = calibration(scores).filter(|_| name != Task::DetectSurely.table());
        [(name.to_owned(), accuracy(scores))]
            .into_iter()
            .chain(calibration.map(|table| (format!("{name} calibration"), table)))
    });
    named.collect()
}

/// Single figures for running text, named `GROUP`, `GROUP peer` and `GROUP samples`.
pub fn figures(scores: &[Scored]) -> Vec<(String, String)> {
    let figures = scores.iter().flat_map(|Scored { group, ours, peer }| {
        let peer = peer.iter().map(|(_, score)| (" peer", right(score.marks.iter())));
        let own = [("", right(ours.marks.iter())), (" samples", count(ours.marks.len()))];
        own.into_iter().chain(peer).map(|(suffix, figure)| (format!("{}{suffix}", group.name), figure))
    });
    figures.collect()
}

fn accuracy(scores: &[Scored]) -> String {
    let first = &scores[0];
    let harm = if first.group.task.is_detection() { "Wrong and sure" } else { "Wrongly changed" };
    let mut heading = ["Group", "Input", "Samples", "Right", harm].map(String::from).to_vec();
    heading.extend(first.peer.iter().map(|(name, _)| format!("Right in {name}")));
    let mut rows = vec![heading];
    for Scored { group, ours, peer } in scores {
        let peer = peer.as_ref().map(|(_, score)| right(score.marks.iter()));
        rows.push(row(
            &format!("`{}`", group.name),
            group.description,
            &ours.marks.iter().collect_vec(),
            peer,
        ));
    }
    let healthy = scores.iter().flat_map(|scored| &scored.ours.healthy_rows).collect_vec();
    if !healthy.is_empty() {
        let peers = scores.iter().filter_map(|scored| scored.peer.as_ref());
        let peer = first.peer.is_some().then(|| right(peers.flat_map(|(_, score)| &score.healthy_rows)));
        rows.push(row("", "the healthy rows, lines and fields beside those", &healthy, peer));
    }
    markdown(&rows)
}

fn row(name: &str, description: &str, marks: &[&Mark], peer: Option<String>) -> Vec<String> {
    let harmed = count(marks.iter().filter(|mark| mark.is_harmful).count());
    let cells = [name.into(), description.into(), count(marks.len()), right(marks.iter().copied()), harmed];
    cells.into_iter().chain(peer).collect()
}

fn calibration(scores: &[Scored]) -> Option<String> {
    let claims = scores.iter().flat_map(|scored| &scored.ours.marks).filter_map(|mark| mark.claim);
    let bands = claims.into_group_map_by(|(confidence, _)| {
        CONFIDENCES[1..CONFIDENCES.len() - 1].partition_point(|&edge| edge <= confidence * 100.0)
    });
    let mut rows =
        vec![["Confidence given", "Answers", "Their mean confidence", "Right"].map(String::from).to_vec()];
    for (band, claims) in bands.into_iter().sorted_by_key(|&(band, _)| band) {
        let mean = claims.iter().map(|(confidence, _)| confidence).sum::<f64>() / claims.len() as f64;
        rows.push(vec![
            format!("{}% to {}%", CONFIDENCES[band], CONFIDENCES[band + 1]),
            count(claims.len()),
            percent(mean),
            percent(share(claims.iter().map(|&(_, is_right)| is_right))),
        ]);
    }
    (rows.len() > 1).then(|| markdown(&rows))
}

fn right<'a>(marks: impl Iterator<Item = &'a Mark>) -> String {
    percent(share(marks.map(|mark| mark.is_right)))
}

fn share(outcomes: impl Iterator<Item = bool>) -> f64 {
    let (hits, all) = outcomes.fold((0, 0), |(hits, all), is_hit| (hits + u32::from(is_hit), all + 1));
    f64::from(hits) / f64::from(all)
}

/// Only a perfect score reads 100%.
fn percent(share: f64) -> String {
    match share {
        1.0.. => "100%".into(),
        0.9995.. => format!("{:.2}%", (share * 100.0).min(99.99)),
        _ => format!("{:.1}%", share * 100.0),
    }
}

fn count(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}

fn markdown(rows: &[Vec<String>]) -> String {
    let mut lines = rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect_vec();
    lines.insert(1, format!("|{}\n", "---|".repeat(rows[0].len())));
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_miss_is_never_rounded_away() {
        assert_eq!([1.0, 0.999_999, 0.9996, 0.986].map(percent), ["100%", "99.99%", "99.96%", "98.6%"]);
        assert_eq!(count(1_002_030), "1,002,030");
    }
}
