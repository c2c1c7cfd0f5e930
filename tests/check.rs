//! `mojiscope check` on trees: what it visits, what it prints, and what it keeps to itself.

mod support;

use support::{Scratch, assert_snapshot};

const BOM_PHP: &[u8] = b"\xEF\xBB\xBF<?php $password = 'hunter2';\n";
const GARBLED: &[u8] = "PASSWORD=hunter2 cafÃ© crÃ¨me\n".as_bytes();

fn paths(scratch: &Scratch, options: &[&str]) -> Vec<String> {
    let records = scratch.run(&[&["check", "--format", "json"], options].concat()).records();
    records.iter().map(|record| record["path"].as_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn a_healthy_tree_gets_one_line() {
    let image = b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x10\x08\x06\0\0\0\x1F\xF3\xFFa";
    let scratch = Scratch::with(&[
        ("a.txt", "naïve\n".as_bytes()),
        ("empty", b""),
        ("a.png", image),
        (".git/a.php", BOM_PHP),
    ]);
    let ran = scratch.run(&["check"]);
    assert_eq!((ran.status, ran.text()), (0, "No faults in 2 files. Skipped 1 binary file.\n"));
    scratch.write("data", b"\x01\x02\0\0\xFF\x03\0\x04");
    assert_eq!(
        paths(&scratch, &["a.png", "data"]),
        ["data"],
        "a named file of no known kind has one finding"
    );
}

#[test]
fn the_order_is_stable() {
    let scratch = Scratch::new();
    let names: Vec<_> = (0..300).map(|n| format!("d{}/f{n:03}.php", n / 100)).collect();
    names.iter().rev().for_each(|name| scratch.write(name, BOM_PHP));
    assert_eq!(paths(&scratch, &[]), names);
    assert_eq!(paths(&scratch, &["--exclude", "d1", "--exclude", "d2/f2[0-8]*", "."]).len(), 110);
}

#[test]
fn ignored_files_are_searched_for_bom_errors_and_fail_nothing() {
    let scratch = Scratch::with(&[
        (".gitignore", b"vendor/\n*.log\n"),
        ("vendor/lib.php", BOM_PHP),
        ("a.log", GARBLED),
    ]);
    let ran = scratch.run(&["check"]);
    assert_eq!(ran.status, 0);
    assert_snapshot("check_ignored", ran.text());
    assert_eq!(paths(&scratch, &["--no-ignore"]), ["a.log", "vendor/lib.php"]);
    assert_eq!(scratch.run(&["check", "vendor"]).status, 1);
}

#[test]
fn secrets_and_ignored_files_are_never_quoted() {
    let files = [
        (".env.local", GARBLED),
        ("conf/local.txt", GARBLED),
        ("a.php", BOM_PHP),
        ("prod.env", b"A=hunter2\xE2\x80 \xC3\xA9\n"),
    ];
    for marker in [".git/HEAD", "README"] {
        let scratch = Scratch::with(&files);
        scratch.write(marker, "");
        scratch.write(".gitignore", "/conf\n");
        for format in ["text", "concise", "json", "github"] {
            for paths in [&["--no-ignore", "."][..], &["conf"], &["conf/../conf/local.txt", ".env.local"]] {
                let ran = scratch.run(&[&["check", "--format", format], paths].concat());
                assert_eq!(ran.status, 1);
                assert!(
                    !["hunter2", "caf", "crè", "E2"].iter().any(|secret| ran.text().contains(secret)),
                    "{}",
                    ran.text()
                );
            }
        }
    }
}

#[test]
fn repeats_are_capped_with_the_true_count() {
    let scratch = Scratch::with(&[("a.txt", &b"caf\xC3\xA9 \xE4\xB8\n".repeat(1000))]);
    let formats = ["text", "concise", "json", "github"];
    let outputs =
        formats.map(|format| scratch.run(&["check", "--show", "1", "--format", format]).text().to_owned());
    assert_snapshot("check_formats", &outputs.join("\n"));
    assert_eq!(paths(&scratch, &[]).len(), 100);
}

#[test]
fn select_and_ignore_choose_the_codes() {
    let scratch = Scratch::with(&[("a.php", BOM_PHP), ("b.csv", b"\xEF\xBB\xBFa,b\n"), ("c.txt", GARBLED)]);
    assert_eq!(paths(&scratch, &["--select", "bom,bom-breaks-php"]), ["a.php", "b.csv"]);
    assert_eq!(scratch.run(&["check", "--notes", "--ignore", "mojibake,bom-breaks-php"]).status, 0);
    let ran = scratch.run(&["check", "--select", "mojibaek"]);
    assert!(ran.status == 2 && ran.stderr.contains("did you mean mojibake?"));
}

#[test]
fn a_mistyped_command_or_a_misplaced_option_is_named() {
    let scratch = Scratch::with(&[("a.php", BOM_PHP)]);
    assert!(scratch.run(&["chek", "."]).stderr.contains("did you mean `check`?"));
    assert!(scratch.run(&["-e", "gbk", "check"]).stderr.contains("must come after `check`"));
    assert_eq!(scratch.run(&["--color", "never", "check"]).status, 1);
}

#[test]
fn a_missing_file_does_not_stop_the_others() {
    let ran = Scratch::with(&[("a.php", BOM_PHP)]).run(&["check", "gone.txt", "a.php"]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.starts_with("mojiscope: gone.txt: ") && ran.text().contains("bom-breaks-php"));
}

#[test]
#[cfg(unix)]
fn a_pipe_is_checked_but_an_empty_one_means_the_folder() {
    let scratch = Scratch::with(&[("a.php", BOM_PHP)]);
    assert_eq!(scratch.pipe(&["check", "--format", "json"], GARBLED).records()[0]["path"], "-");
    assert_eq!(scratch.pipe(&["check", "--format", "json"], b"").records()[0]["path"], "a.php");
}

#[test]
#[cfg(target_os = "linux")]
fn loops_fifos_and_hostile_names_do_no_harm() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let scratch = Scratch::new();
    scratch.write(OsStr::from_bytes(b"a\xFF\x1B[2J\n::error::x,%.php"), BOM_PHP);
    std::os::unix::fs::symlink(".", scratch.path("loop")).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, scratch.path("fifo"), rustix::fs::Mode::RUSR).unwrap();
    for (format, lines) in [("concise", 3), ("json", 2), ("github", 3)] {
        let ran = scratch.run(&["check", "--format", format]);
        assert_eq!((ran.status, ran.text().lines().count()), (1, lines), "{}", ran.text());
        assert!(!ran.text().contains('\x1B'));
    }
    assert!(scratch.run(&["check"]).text().ends_with("Skipped 2 links or special files.\n"));
}
