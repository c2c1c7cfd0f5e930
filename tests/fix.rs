//! `mojiscope fix`: what it shows, what it writes, and what it leaves alone.

mod support;

use std::fs;

use mojiscope::codec::Encoding;
use support::{Scratch, assert_snapshot};

const SCRIPT: &[u8] = b"\xEF\xBB\xBF#!/bin/sh\r\necho ready\r\n";
const MENDED: &[u8] = b"#!/bin/sh\necho ready\n";

#[test]
fn a_preview_shows_every_kind_of_change_and_writes_nothing() {
    let log =
        ["09:00 服务已经启动\n".as_bytes(), &Encoding::GBK.encode("09:01 系统找不到指定的文件\n").unwrap()]
            .concat();
    let files: [(&str, &[u8]); 5] = [
        ("deploy.sh", SCRIPT),
        ("bundle.css", "h1 {}\n\u{FEFF}.card {}\n".as_bytes()),
        ("dump.sql", "INSERT INTO dish VALUES ('CrÃ¨me brÃ»lÃ©e');\n".as_bytes()),
        ("service.log", &log),
        ("notes.txt", b"caf\xC3\xA9 cr\xC3\n"),
    ];
    let scratch = Scratch::with(&files);
    let ran = scratch.run(&["fix", "."]);
    assert_eq!(ran.status, 1);
    assert_snapshot("fix_preview", ran.text());
    assert!(files.iter().all(|(name, bytes)| scratch.read(name) == *bytes));
    assert!(!scratch.state().exists());
}

#[test]
fn guesses_wait_for_their_flag_and_a_second_run_changes_nothing() {
    let scratch = Scratch::with(&[("a.sh", SCRIPT), ("menu.txt", "CrÃ¨me brÃ»lÃ©e\n".as_bytes())]);
    assert_eq!(scratch.run(&["fix", "--write", "."]).status, 1);
    assert_eq!((scratch.read("a.sh"), scratch.read("menu.txt")), (MENDED.into(), "CrÃ¨me brÃ»lÃ©e\n".into()));
    assert_eq!(scratch.run(&["fix", "--write", "--guesses", "."]).status, 0);
    assert_eq!(scratch.read("menu.txt"), "Crème brûlée\n".as_bytes());
    assert_eq!(scratch.run(&["fix", "--write", "--guesses", "."]).text(), "Nothing to fix in 2 files.\n");
}

#[test]
fn every_finding_is_fixed_however_many_there_are() {
    let scratch =
        Scratch::with(&[("a.csv", format!("id\n{}", "\u{FEFF}1,row\n".repeat(200_000)).as_bytes())]);
    let ran = scratch.run(&["fix", "--write", "a.csv"]);
    assert!(ran.text().ends_with("Fixed 200,000 findings in 1 file.\n"), "{}", ran.text());
    assert!(scratch.read("a.csv") == format!("id\n{}", "1,row\n".repeat(200_000)).as_bytes());
}

#[test]
fn a_fix_that_uncovers_another_leaves_the_file_clean() {
    let wide = Encoding::UTF_16LE.encode("\u{FEFF}#!/bin/sh\r\necho ready\r\n").unwrap();
    for (bytes, args) in
        [(&wide[..], &[][..]), (&wide, &["-e", "utf-16"]), ("ï»¿#!/bin/sh\r\necho ready\r\n".as_bytes(), &[])]
    {
        let scratch = Scratch::with(&[("run", bytes)]);
        assert_eq!(scratch.run(&[&["fix", "--write", "--guesses", "run"], args].concat()).status, 0);
        assert_eq!(scratch.read("run"), MENDED);
    }
}

#[test]
fn a_harmless_bom_goes_only_when_selected_and_powershells_never() {
    let marked = "\u{FEFF}é\n".as_bytes();
    let scratch = Scratch::with(&[("a.csv", marked), ("a.ps1", marked), ("a.sh", SCRIPT)]);
    scratch.run(&["fix", "--write", "--select", "bom", "."]);
    assert_eq!(["a.csv", "a.ps1", "a.sh"].map(|name| scratch.read(name)), [&marked[3..], marked, SCRIPT]);
}

#[test]
fn ignored_files_and_test_data_are_listed_and_left_unless_named() {
    let protected = ["vendor/a.sh", "src/testdata/a.sh", "Fixtures/a.sh", "a.snap"];
    let scratch = Scratch::with(&protected.map(|name| (name, SCRIPT)));
    scratch.write(".gitignore", "vendor/\n");
    let ran = scratch.run(&["fix", "--write", "."]);
    for name in protected {
        assert!(ran.text().replace('\\', "/").contains(&format!("{name}: left alone")), "{}", ran.text());
        assert_eq!(scratch.read(name), SCRIPT);
    }
    scratch.run(&["fix", "--write", "vendor/a.sh", "src/testdata", "Fixtures/a.sh", "a.snap"]);
    assert_eq!(protected.map(|name| scratch.read(name)), [MENDED; 4]);
}

#[test]
fn a_signed_script_is_never_edited() {
    let script =
        "Write-Host 'é'\r\n# SIG # Begin signature block\r\n# MIIF\r\n# SIG # End signature block\r\n";
    let scratch = Scratch::with(&[("a.ps1", script.as_bytes())]);
    for args in [&["fix", "a.ps1"][..], &["fix", "--write", "a.ps1"]] {
        let ran = scratch.run(args);
        assert!(ran.status == 1 && ran.text().contains("it is signed"), "{}", ran.text());
    }
    assert_eq!(scratch.read("a.ps1"), script.as_bytes());
}

#[test]
fn secrets_and_the_line_of_a_leading_bom_are_never_quoted() {
    let secret = "\u{FEFF}KEY=hunter2\nNAME=hunter2 CrÃ¨me brÃ»lÃ©e\n".as_bytes();
    let scratch =
        Scratch::with(&[(".env.local", secret), ("local.txt", secret), (".gitignore", b"local.txt\n")]);
    scratch.write("a.json", "\u{FEFF}{\"key\": \"hunter2\"}");
    for args in [&[][..], &["--write"]] {
        let ran = scratch.run(&[&["fix", "--guesses", ".env.local", "local.txt", "a.json"], args].concat());
        assert!(ran.text().contains("local.txt:2:"), "{}", ran.text());
        assert!(!ran.text().contains("hunter2") && !ran.text().contains("brûlée"), "{}", ran.text());
    }
}

#[test]
fn one_file_that_cannot_be_mended_does_not_stop_the_others() {
    let scratch = Scratch::with(&[("linked.sh", SCRIPT), ("z.sh", SCRIPT)]);
    fs::hard_link(scratch.path("linked.sh"), scratch.path("twin")).unwrap();
    let ran = scratch.run(&["fix", "--write", "missing.sh", "linked.sh", "z.sh"]);
    assert!(ran.status == 2 && ran.stderr.contains("missing.sh"));
    assert_eq!(scratch.read("z.sh"), MENDED);
    assert!(!cfg!(unix) || (ran.text().contains("2 hard links") && scratch.read("linked.sh") == SCRIPT));
}

#[test]
#[cfg(unix)]
fn the_backup_is_private_plain_and_never_mended_itself() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::with(&[("www/a.sh", SCRIPT)]);
    let ran = scratch.run(&["fix", "--write", "www"]);
    let backup = ran.text().split_once("the old content is in ").unwrap().1.lines().next().unwrap();
    assert!(std::path::Path::new(backup).starts_with(scratch.state()));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!([backup.into(), scratch.state().join("mojiscope/backups")].map(mode), [0o600, 0o700]);
    assert_eq!(fs::read_dir(scratch.path("www")).unwrap().count(), 1);
    scratch.run(&["fix", "--write", ".."]);
    assert_eq!(fs::read(backup).unwrap(), SCRIPT);
}

#[test]
fn nothing_is_overwritten_when_no_backup_can_be_made() {
    let scratch = Scratch::with(&[("a.sh", SCRIPT)]);
    fs::write(scratch.state(), "a file, not a folder").unwrap();
    let ran = scratch.run(&["fix", "--write", "a.sh"]);
    assert!(ran.status == 2 && ran.stderr.contains("--no-backup"), "{}", ran.stderr);
    assert_eq!(scratch.read("a.sh"), SCRIPT);
    assert_eq!(scratch.run(&["fix", "--write", "--no-backup", "a.sh"]).status, 0);
}
