//! The evaluation's groups, cut from the small text in `eval/quick.txt`, must reach these scores.
//!
//! `cargo run -p eval -- --quick --scale 0.1 -v GROUP` lists a group's misses.

use std::path::Path;

use eval::{groups::GROUPS, score, text::Corpus};

const SCALE: f64 = 0.1;

/// The least percentage right and the most samples harmed, for the groups that are not perfect.
const ALLOWED: &[(&str, f64, usize)] = &[
    ("cjk-1", 75.0, 7),
    ("cjk-2", 98.0, 3),
    ("cjk-2-in-ascii", 97.0, 1),
    ("kanji-2", 91.0, 4),
    ("words-1", 96.5, 0),
    ("tiny-files", 92.0, 0),
    ("english-files", 90.0, 0),
    ("single-byte-mixup", 96.0, 0),
    ("latin-mixup", 55.0, 0),
    ("lone-name", 95.0, 1),
    ("lone-name-zip", 95.0, 0),
    ("names-latin", 96.0, 0),
    ("lone-name-latin", 85.0, 1),
    ("lone-name-latin-zip", 80.0, 1),
    ("tiny-trees", 96.0, 1),
    ("vendored-trees", 96.0, 1),
    ("names-mojibake", 96.0, 0),
    ("planted-cjk-6", 96.0, 2),
    ("planted-cjk-3", 70.0, 2),
    ("planted-words-4", 95.0, 2),
    ("planted-words-1", 55.0, 2),
    ("bare-noise", 90.0, 1),
    // These are the programs of the system that runs the test, and some have text of their own.
    ("bare-programs", 50.0, 4),
    ("lost-bytes", 90.0, 2),
    ("lost-last-byte", 60.0, 7),
    ("lost-in-cjk", 50.0, 9),
    ("whole-latin", 75.0, 0),
    ("rows-latin", 70.0, 0),
    ("rows-lost", 35.0, 0),
];

fn reaches_its_scores(table: &str) {
    let corpus = Corpus::quick();
    let mut shortfalls = Vec::new();
    for group in GROUPS.iter().filter(|group| group.task.table() == table && !group.needs_programs()) {
        let samples = group.samples(&corpus, SCALE);
        assert!(!samples.is_empty(), "{} has no samples", group.name);
        let score =
            score::of_mojiscope(Path::new(env!("CARGO_BIN_EXE_mojiscope")), group.task, &samples).unwrap();
        let allowed = ALLOWED.iter().find(|(name, ..)| *name == group.name);
        let (least_right, most_harmed) = allowed.map_or((100.0, 0), |&(_, right, harmed)| (right, harmed));
        let harmed = score.misses().filter(|mark| mark.is_harmful).count();
        if score.right() < least_right || harmed > most_harmed {
            shortfalls.push(format!("{}: {:.1}% right and {harmed} harmed", group.name, score.right()));
            shortfalls.extend(score.misses().take(5).map(|mark| format!("    {}", mark.miss)));
        }
    }
    assert!(shortfalls.is_empty(), "{}", shortfalls.join("\n"));
}

#[test]
fn short_strings_and_files_are_detected() {
    reaches_its_scores("detection");
}

#[test]
fn the_small_files_of_a_folder_are_detected() {
    reaches_its_scores("folders");
}

#[test]
fn garbled_strings_are_recovered_and_healthy_ones_are_left() {
    reaches_its_scores("recovery");
}

#[test]
fn garbled_documents_are_mended_and_healthy_ones_are_left() {
    reaches_its_scores("documents");
}

#[test]
#[cfg(target_os = "linux")]
fn strings_are_found_in_programs_and_noise() {
    reaches_its_scores("strings");
}

#[test]
#[cfg(target_os = "linux")]
fn garbled_names_are_mended_and_healthy_ones_are_left() {
    reaches_its_scores("names");
}
