//! The fault cases in `cases.json`, each through every command that it has an answer for.

mod support;

use std::fmt::Write;

use mojiscope::codec::{Encoding, Requested};
use serde_json::Value;
use support::{Case, assert_snapshot};

fn cases_with(answer: fn(&Case) -> &Option<Value>) -> impl Iterator<Item = (Value, Case)> {
    Case::all().into_iter().filter_map(move |case| Some((answer(&case).clone()?, case)))
}

#[test]
fn check_finds_each_fault_and_no_other_error() {
    let mut messages = String::new();
    for (want, case) in cases_with(|case| &case.check) {
        let scratch = case.scratch();
        let ran = scratch.run(&["check", "--notes", "--format", "json", "."]);
        assert_eq!(want["exit"], ran.status, "{}: {}", case.name, ran.text());
        if let Some(fields) = want["finding"].as_object() {
            let matches = |record: &Value| fields.iter().all(|(field, value)| record[field] == *value);
            assert!(ran.records().iter().any(matches), "{}: {}", case.name, ran.text());
        }
        writeln!(messages, "=== {}\n{}", case.name, scratch.run(&["check", "--notes"]).text()).unwrap();
    }
    assert_snapshot("check_cases", &messages);
}

#[test]
fn detect_ranks_the_true_reading() {
    for (want, case) in cases_with(|case| &case.detect) {
        let bytes = case.bytes();
        let read = |name: &Value| -> String {
            let encoding: Encoding = name.as_str().unwrap().parse::<Requested>().unwrap().for_reading(&bytes);
            encoding.decode_lossy(&bytes)
        };
        let record = case.scratch().run(&["detect", "--format", "json", &case.file]).records().remove(0);
        let ranked = record["candidates"]
            .as_array()
            .unwrap()
            .iter()
            .take(want["within"].as_u64().unwrap_or(1) as usize);
        let readings: Vec<_> = ranked.map(|candidate| read(&candidate["encoding"])).collect();
        assert!(readings.contains(&read(&want["encoding"])), "{}: {record}", case.name);
    }
}

#[test]
fn explain_recovers_the_text() {
    for (want, case) in cases_with(|case| &case.explain) {
        let ran = case.scratch().run(&["explain", "--format", "json", "--", want["input"].as_str().unwrap()]);
        assert_eq!(ran.records()[0]["text"], want["text"], "{}", case.name);
    }
}

#[test]
fn convert_is_lossless_or_refuses() {
    for (want, case) in cases_with(|case| &case.convert) {
        let options = want["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let ran = case
            .scratch()
            .run(&["convert"].into_iter().chain(options).chain([&*case.file]).collect::<Vec<_>>());
        match want["refusal"].as_str() {
            Some(words) => {
                assert!(ran.status == 1 && ran.stderr.contains(words), "{}: {}", case.name, ran.stderr);
            }
            None if want["or_refusal"] == true && ran.status == 1 => assert!(ran.text().is_empty()),
            None if let Some(hex) = want["hex"].as_str() => {
                assert_eq!((ran.status, &*hex::encode(&ran.stdout)), (0, hex), "{}", case.name);
            }
            None if let Some(part) = want["has"][0].as_str() => {
                let text = String::from_utf8_lossy(&ran.stdout).to_lowercase();
                assert!(ran.status == 0 && text.contains(part), "{}: {text}", case.name);
            }
            None => {
                assert_eq!((ran.status, ran.text()), (0, want["text"].as_str().unwrap()), "{}", case.name);
            }
        }
    }
}

#[test]
fn fix_previews_then_mends_and_a_second_run_changes_nothing() {
    for (want, case) in cases_with(|case| &case.fix) {
        let scratch = case.scratch();
        assert!(scratch.run(&["fix", "--guesses", &case.file]).status < 2);
        assert_eq!(scratch.read(&case.file), case.bytes(), "{}", case.name);
        let mended = want["text"].as_str().map_or_else(|| case.bytes(), Vec::from);
        for _ in 0..2 {
            assert!(scratch.run(&["fix", "--write", "--guesses", &case.file]).status < 2);
            assert_eq!(scratch.read(&case.file), mended, "{}", case.name);
        }
    }
}
