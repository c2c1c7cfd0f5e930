//! Whole folders: neighbours as evidence, converting in place, and undoing it.

mod support;

use std::{fs, thread, time::Duration};

use mojiscope::codec::Encoding;
use serde_json::Value;
use support::Scratch;

const RUSSIAN: [&str; 4] = [
    "// Не удалось открыть файл настроек\n",
    "// Проверяем размер буфера перед записью\n",
    "// Возвращает число прочитанных строк\n",
    "// Этот список обновляется каждую секунду\n",
];
const FRENCH: &str = "// Crème brûlée à emporter, s'il vous plaît\n";

fn encoded(name: &str, text: &str) -> Vec<u8> {
    name.parse::<Encoding>().unwrap().encode(text).unwrap()
}

fn russian_tree() -> Scratch {
    let scratch = Scratch::new();
    for (index, text) in RUSSIAN.iter().enumerate() {
        scratch.write(format!("src/{index}.c"), encoded("cp1251", text));
    }
    scratch
}

/// A field of each file's object, by the file's path.
fn by_path(records: &[Value], field: &str) -> Vec<String> {
    records
        .iter()
        .map(|it| format!("{} {}", it["path"].as_str().unwrap(), it[field].as_str().unwrap_or("-")))
        .collect()
}

#[test]
fn a_file_with_one_odd_byte_follows_its_nearest_neighbours() {
    let scratch = russian_tree();
    let odd = b"int n; // \xE8 more\n";
    scratch.write("src/deep/odd.c", odd);
    scratch.write("src/french.c", encoded("cp1252", FRENCH));
    scratch.write("vendor/odd.c", odd);
    for name in ["a", "b", "c", "d", "e"] {
        scratch.write(format!("vendor/{name}.c"), encoded("cp1252", FRENCH));
    }
    scratch.write("src/deep/sure.c", encoded("cp1251", RUSSIAN[0]));
    let found = by_path(&scratch.run(&["detect", "--format", "json", "."]).records(), "encoding");
    for expected in ["src/deep/odd.c windows-1251", "src/french.c windows-1252", "vendor/odd.c windows-1252"]
    {
        assert!(found.contains(&expected.to_owned()), "{expected}: {found:?}");
    }
    let alone = |path| scratch.run(&["detect", "--format", "json", path]).records()[0]["encoding"].clone();
    assert_eq!(alone("src/deep/odd.c"), alone("vendor/odd.c"), "a file that is named is judged alone");
}

#[test]
fn a_tree_is_previewed_then_converted_and_a_second_run_changes_nothing() {
    let scratch = russian_tree();
    let untouched: [(&str, &[u8]); 10] = [
        (".gitignore", b"build/\n"),
        ("a.patch", &encoded("cp1251", RUSSIAN[0])),
        ("ascii.py", b"# coding: cp1251\n"),
        ("build/out.txt", &encoded("cp1251", RUSSIAN[0])),
        ("logo.png", b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0"),
        ("marked.txt", "\u{FEFF}готово\n".as_bytes()),
        ("ru.properties", &encoded("cp1251", RUSSIAN[1])),
        ("start.bat", &encoded("cp866", RUSSIAN[2])),
        ("testdata/old.txt", &encoded("cp1251", RUSSIAN[3])),
        ("utf8.txt", RUSSIAN[0].as_bytes()),
    ];
    for (name, bytes) in &untouched {
        scratch.write(name, bytes);
    }
    let preview = scratch.run(&["convert", "."]);
    support::assert_snapshot("convert_tree", preview.text());
    assert_eq!(
        (preview.status, scratch.read("src/0.c"), scratch.state().exists()),
        (0, encoded("cp1251", RUSSIAN[0]), false)
    );

    let written = scratch.run(&["convert", "--write", "--format", "json", "."]);
    let actions = by_path(&written.records(), "action");
    assert!(
        actions.contains(&"src/3.c converted".into()) && actions.contains(&"utf8.txt right".into()),
        "{actions:?}"
    );
    (0..4).for_each(|index| assert_eq!(scratch.read(format!("src/{index}.c")), RUSSIAN[index].as_bytes()));
    for (name, bytes) in &untouched {
        assert_eq!(scratch.read(name), *bytes, "{name}");
    }
    assert!(
        scratch
            .run(&["convert", "--write", "."])
            .text()
            .contains("Nothing to convert. 8 already right, 5 left alone")
    );
    assert_eq!(fs::read_dir(scratch.state().join("mojiscope/backups")).unwrap().count(), 1);
}

#[test]
fn what_is_unsure_or_refused_stays_and_fails_the_run() {
    let damaged = ["系统找不到指定的文件，请检查路径".as_bytes(), b"\xFF\n"].concat();
    let scratch =
        Scratch::with(&[("a.txt", b"\xE8\n"), ("b.txt", &damaged), ("c.txt", &encoded("cp1252", FRENCH))]);
    let ran = scratch.run(&[
        "convert",
        "--write",
        "--format",
        "json",
        "--only",
        "utf-8,cp1250,cp1251,cp1252,cp1253,cp1257",
        "a.txt",
        "b.txt",
        "c.txt",
    ]);
    assert_eq!(
        (ran.status, by_path(&ran.records(), "action")),
        (1, ["a.txt unsure", "b.txt refused", "c.txt converted"].map(String::from).into())
    );
    assert!(ran.records()[0]["readings"].as_array().unwrap().len() > 1);
    assert_eq!(scratch.read("b.txt"), damaged);
    assert_eq!(scratch.run(&["convert", "--write", "missing"]).status, 2);
}

#[test]
fn a_policy_gives_way_where_it_would_break_the_reader() {
    let files: [(&str, &[u8]); 5] = [
        ("a.txt", b"a\nb\r\nc\r"),
        ("a.sh", b"ls\n"),
        ("a.bat", b"dir\r\n"),
        ("a.ser", b"s:3:\"a\nb\";"),
        ("a.ps1", "\u{FEFF}'é'\n".as_bytes()),
    ];
    let after = |args: &[&str]| {
        let scratch = Scratch::with(&files);
        let said = scratch.run(&[&["convert", "--write", "."], args].concat()).text().to_owned();
        (files.map(|(name, _)| String::from_utf8(scratch.read(name)).unwrap()), said)
    };
    let (texts, said) = after(&["--newline", "crlf", "--bom"]);
    assert_eq!(
        texts,
        ["\u{FEFF}a\r\nb\r\nc\r\n", "ls\n", "dir\r\n", "\u{FEFF}s:3:\"a\nb\";", "\u{FEFF}'é'\r\n"]
    );
    assert!(
        said.contains("a.sh: a BOM would break its reader") && said.contains("lengths count its line ends"),
        "{said}"
    );
    let (texts, _) = after(&["--newline", "LF", "--no-bom"]);
    assert_eq!(texts, ["a\nb\nc\n", "ls\n", "dir\r\n", "s:3:\"a\nb\";", "\u{FEFF}'é'\n"]);
}

#[test]
fn undo_goes_back_run_by_run_and_refuses_what_has_changed() {
    let scratch = russian_tree();
    scratch.write("run.sh", "\u{FEFF}#!/bin/sh\n");
    let fixed = scratch.run(&["fix", "--write", "--format", "json", "run.sh"]).records();
    assert_eq!((&fixed[0]["action"], &fixed[0]["fixes"]), (&"fixed".into(), &1.into()));
    scratch.run(&["convert", "--write", "src"]);
    assert_eq!(scratch.run(&["undo", "--list"]).text().lines().count(), 2);
    assert!(scratch.run(&["undo"]).text().contains("--write undoes 4 changes of `convert`"));
    assert_eq!(scratch.read("src/0.c"), RUSSIAN[0].as_bytes());

    scratch.write("src/1.c", "edited");
    let ran = scratch.run(&["undo", "--write"]);
    assert!(ran.status == 1 && ran.text().contains("1.c: refused: it has changed since"), "{}", ran.text());
    assert_eq!(
        (scratch.read("src/0.c"), scratch.read("src/1.c")),
        (encoded("cp1251", RUSSIAN[0]), b"edited".to_vec())
    );
    assert_eq!(scratch.run(&["undo", "--write", "--skip-refused"]).status, 1);
    assert_eq!(scratch.read("run.sh"), b"#!/bin/sh\n");

    assert_eq!(scratch.run(&["undo", "--write"]).status, 0);
    assert_eq!(scratch.read("run.sh"), "\u{FEFF}#!/bin/sh\n".as_bytes());
    scratch.run(&["fix", "--write", "--no-backup", "run.sh"]);
    assert_eq!(scratch.run(&["undo", "--write"]).text(), "Nothing to undo.\n");
}

#[test]
fn stored_backups_of_every_version_open() {
    let scratch = Scratch::with(&[("new/a.txt", "café\n".as_bytes())]);
    let (sets, folder) = (scratch.state().join("mojiscope/backups"), scratch.path(""));
    let inside = folder
        .components()
        .filter(|part| matches!(part, std::path::Component::Normal(_)))
        .collect::<std::path::PathBuf>();
    for set in ["1700000000-plain", "1700000001-first"] {
        fs::create_dir_all(sets.join(set).join(&inside).join("old")).unwrap();
        fs::write(sets.join(set).join(&inside).join("old/a.txt"), b"caf\xE9\n").unwrap();
    }
    let manifest = include_str!("undo-v1.jsonl").replace("/FOLDER/", folder.to_str().unwrap());
    fs::write(sets.join("1700000001-first/.mojiscope-undo.jsonl"), manifest + "{\"replaced\":{\"pa").unwrap();
    assert!(scratch.run(&["undo"]).text().contains("--write undoes 2 changes"));
    assert_eq!(scratch.run(&["undo", "--write"]).status, 0);
    assert_eq!(scratch.read("old/a.txt"), b"caf\xE9\n");
    assert_eq!(scratch.run(&["undo"]).text(), "Nothing to undo.\n", "a set of plain copies is left as it is");
}

#[test]
fn a_kill_at_any_moment_leaves_whole_files_and_undo_restores_them() {
    const FILES: usize = 700;
    let (scratch, mut rng) = (Scratch::new(), fastrand::Rng::with_seed(14));
    let (name, text) = (
        |index| format!("{}/{index}.c", index % 7),
        |index: usize| format!("{}{index}\n", RUSSIAN[index % 4]),
    );
    (0..FILES).for_each(|index| scratch.write(name(index), encoded("cp1251", &text(index))));
    let is_old = |index| scratch.read(name(index)) == encoded("cp1251", &text(index));
    for _ in 0..5 {
        let mut child = scratch
            .command(&["convert", "--write", "-f", "cp1251", "."])
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        // Some time after one of the files has been replaced, so that the kill falls among the writes.
        let watched = rng.usize(..FILES);
        while is_old(watched) && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(200));
        }
        thread::sleep(Duration::from_micros(rng.u64(..3000)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!((0..FILES).all(|index| is_old(index) || scratch.read(name(index)) == text(index).as_bytes()));
        assert_eq!(scratch.run(&["undo", "--write"]).status, 0);
        assert!((0..FILES).all(is_old));
        assert_eq!(
            (0..7)
                .map(|folder| fs::read_dir(scratch.path(folder.to_string())).unwrap().count())
                .sum::<usize>(),
            FILES
        );
    }
}

#[test]
fn a_named_encoding_spoils_no_file_that_plainly_has_another() {
    let legacy = encoded("cp1252", FRENCH);
    let others: [(&str, &[u8]); 5] = [
        ("logo.png", b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\xE9"),
        ("data.bin", &(0..=255).collect::<Vec<u8>>()),
        ("wide.txt", &encoded("utf-16le", "\u{FEFF}Größe\n")),
        ("mixed.txt", &["Größe der Straße\n".as_bytes(), &legacy].concat()),
        ("sound.txt", FRENCH.as_bytes()),
    ];
    for arguments in [
        &["convert", "--write", "-f", "cp1252", "."][..],
        &["convert", "--write", "--only", "cp1252", "."],
        &["convert", "--write", "-f", "cp1252", "a.c", "logo.png", "wide.txt", "mixed.txt", "sound.txt"],
        &["fix", "--write", "--guesses", "-e", "cp1252", "."],
    ] {
        let scratch = Scratch::with(&others);
        scratch.write("a.c", &legacy);
        let ran = scratch.run(arguments);
        assert!(
            others.iter().all(|&(name, bytes)| scratch.read(name) == bytes),
            "{arguments:?}: {}",
            ran.text()
        );
        assert_eq!(scratch.read("a.c") == FRENCH.as_bytes(), arguments[0] == "convert", "{}", ran.text());
    }
}

#[test]
fn a_file_that_several_paths_lead_to_is_written_once() {
    let scratch = Scratch::with(&[("src/a.c", &encoded("cp1252", FRENCH)), ("src/run", b"#!/bin/sh\r\n")]);
    for command in ["convert", "fix"] {
        let ran = scratch.run(&[command, "--write", "src", "./src/a.c", "src/../src/run", "."]);
        assert_eq!(ran.status, 0, "{}{}", ran.text(), ran.stderr);
    }
    assert_eq!([scratch.read("src/a.c"), scratch.read("src/run")], [FRENCH.as_bytes(), b"#!/bin/sh\n"]);
}

#[test]
fn formats_that_would_not_follow_a_conversion_stay_as_they_are() {
    let signed = "<a>{}<Signature xmlns='http://www.w3.org/2000/09/xmldsig#'><SignatureValue>AA</SignatureValue></Signature></a>";
    let forms = [
        ("a.vbs", "MsgBox \"{}\""),
        ("a.asp", "<%@ CodePage=1252 %>{}"),
        ("a.rtf", "{\\rtf1\\ansi {}}"),
        ("a.eps", "%!PS\n({}) show"),
        ("a.torrent", "d4:name45:{}e"),
        ("a.phar", "<?php echo '{}'; __HALT_COMPILER(); ?>GBMB"),
        ("a.eml", "DKIM-Signature: v=1\nContent-Type: text/plain; charset=latin1\n\n{}"),
        ("a.xml", signed),
    ];
    for (name, form) in forms {
        let bytes = encoded("cp1252", &form.replace("{}", FRENCH));
        let scratch = Scratch::with(&[(name, &bytes)]);
        let ran = scratch.run(&["convert", "--write", "."]);
        assert!(ran.text().starts_with("left alone") && scratch.read(name) == bytes, "{}", ran.text());
    }
    let scratch = Scratch::with(&[("Makefile", b"all:\n\ttrue\n")]);
    assert!(scratch.run(&["convert", "--write", "--newline", "crlf", "."]).text().starts_with("left alone"));
}

#[test]
fn copies_of_one_line_are_no_evidence_for_each_other() {
    let candidates = |copies: usize| {
        let scratch = Scratch::new();
        for index in 0..copies {
            scratch.write(format!("{index}.c"), b"// the knob\x92s range\n");
        }
        scratch.run(&["detect", "--format", "json", "."]).records()[0]["candidates"].clone()
    };
    let alone = candidates(1);
    assert!(alone.as_array().is_some_and(|all| all.len() > 1));
    assert_eq!(candidates(9), alone);
}
