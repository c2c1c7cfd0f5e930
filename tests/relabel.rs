//! What `convert` writes for each kind of declaration, and what `check` makes of them.
//!
//! `tests/real-readers/declarations.py` puts the same samples to the real programs.

mod support;

use mojiscope::codec::Encoding;
use support::Scratch;

/// One entry of `relabel.json`. It has `new` if it converts, and else `refusal`.
#[derive(serde::Deserialize)]
struct Sample {
    file: String,
    from: String,
    old: String,
    to: String,
    new: Option<String>,
    refusal: Option<String>,
}

fn encoded(text: &str, encoding: &str) -> Vec<u8> {
    encoding.parse::<Encoding>().unwrap().encode(text).unwrap()
}

#[test]
fn each_declaration_follows_the_conversion_or_it_is_refused() {
    let samples: Vec<Sample> = serde_json::from_str(include_str!("relabel.json")).unwrap();
    for Sample { file, from, old, to, new, refusal } in samples {
        let scratch = Scratch::with(&[(&file, &encoded(&old, &from))]);
        let ran = scratch.run(&["convert", &file, "-f", &from, "-t", &to]);
        let Some(new) = new else {
            assert!(ran.status == 1 && ran.stderr.contains(&refusal.unwrap()), "{old}: {}", ran.stderr);
            assert_eq!(
                scratch.run(&["convert", &file, "-f", &from, "-t", &to, "--keep-declaration"]).status,
                0
            );
            continue;
        };
        let written = to.parse::<Encoding>().unwrap().decode_lossy(&ran.stdout);
        assert_eq!((ran.status, written), (0, new), "{file} to {to}: {}", ran.stderr);

        scratch.write(&file, &ran.stdout);
        let report = scratch.run(&["check", "-e", &to, &file]);
        assert!(!report.text().contains("declaration-"), "{}", report.text());
        assert_eq!(scratch.run(&["convert", &file, "-f", &to, "-t", &to]).stdout, ran.stdout, "{file} twice");
    }
}

#[test]
fn the_name_of_the_output_says_who_reads_a_pipe() {
    let scratch = Scratch::new();
    scratch.pipe(&["convert", "-t", "big5", "-o", "b.py"], "print(\"我の店①\")".as_bytes());
    assert_eq!(scratch.read("b.py"), encoded("# -*- coding: big5-hkscs -*-\nprint(\"我の店①\")", "big5"));
}

#[test]
fn a_backslash_that_may_start_a_line_end_is_not_taken_for_protection() {
    let ran = Scratch::with(&[("a.php", &encoded("<?php echo \"新しい機能\\n\";", "sjis"))])
        .run(&["convert", "a.php"]);
    assert!(ran.status == 1 && ran.stderr.contains("this backslash"), "{}", ran.stderr);
}

#[test]
fn parts_that_declare_different_encodings_are_not_guessed_at() {
    let chinese = encoded("#pragma code_page(936)\n1 \"打开文件并保存所有的更改\"\n", "gbk");
    let script = [&chinese[..], b"#pragma code_page(1252)\n2 \"Gr\xF6\xDFe\"\n"].concat();
    let ran = Scratch::with(&[("app.rc", &script)]).run(&["convert", "app.rc"]);
    assert!(
        ran.status == 1 && ran.stderr.starts_with("app.rc:3:1: the file changes from 936 to 1252"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_label_is_judged_by_the_reader_that_the_file_has() {
    let xml = |label| format!("<?xml version='1.0' encoding='{label}'?><a>①午前の部です</a>");
    for (file, encoding, text, words) in [
        ("a.py", "utf-8", "# coding: windows-874\n", "Did you mean cp874?"),
        ("a.py", "utf-8", "# coding: utf8mb4\n", "Did you mean utf-8?"),
        ("a.py", "utf-8", "# coding: iso8859_15\n", ""),
        ("a.py", "utf-8", "# coding: cp856\n", ""),
        ("a.py", "big5", "# coding: cp950\n# 我的商店①歡迎光臨\n", "Declare big5-hkscs"),
        ("a.rb", "utf-8", "# encoding: utf8\n", "Did you mean utf-8?"),
        ("a.rb", "utf-8", "# encoding: macintosh\n", "Did you mean macroman?"),
        ("a.rb", "utf-8", "# frozen_string_literal: true\n# encoding: gbk\n# 中文\n", ""),
        ("a.xml", "sjis", &xml("CP932"), "Declare windows-31j"),
        ("a.xml", "sjis", &xml("windows-31j"), ""),
        ("a.html", "utf-8", "<meta charset=iso-2022-kr>", "one U+FFFD for the whole page"),
        (
            "a.xhtml",
            "utf-8",
            "<?xml version='1.0' encoding='utf-8'?><html><meta charset='gbk'/>中文",
            "outranks",
        ),
        ("a.c", "utf-8", "// 中文\n// vim: fenc=gbk\n", "the next :w"),
        ("a.sql", "utf-8", "/*!40101 SET NAMES latin1 */;\nSELECT '中文';\n", "Declare utf8mb4"),
        ("a.sql", "utf-8", "-- SET NAMES latin1\nSET NAMES 'utf8';\nSELECT '中文';\n", ""),
        (
            "a.vim",
            "latin2",
            "scriptencoding latin2\nloadkeymap\n[ š\n{ Š\n] đ\n} Đ\n; č\n: Č\n' ć\n@ Ć\n| Ž\n",
            "",
        ),
        ("a.vim", "utf-8", "scriptencoding latin2\necho 'čaša'\n", "Declare utf-8"),
        ("a.md", "utf-8", "# Encoding: GBK\n\n中文\n", ""),
        ("a.md", "utf-8", "<meta charset=gbk>\n\n中文\n", ""),
        ("a.sh", "utf-8", "#!/bin/sh\n# coding: nonsense\necho 中文\n", ""),
    ] {
        let report =
            Scratch::with(&[(file, &encoded(text, encoding))]).run(&["check", "--format", "json", file]);
        let is_right =
            if words.is_empty() { report.stdout.is_empty() } else { report.text().contains(words) };
        assert!(is_right, "{text}: {}", report.text());
    }
}

#[test]
fn text_that_has_only_another_spelling_is_written_so() {
    let written =
        |to, text: &str| Scratch::new().pipe(&["convert", "-f", "utf-8", "-t", to], text.as_bytes()).stdout;
    for text in ["Việt á", "Vie\u{323}\u{302}t a\u{301}"] {
        assert_eq!(written("windows-1258", text), b"Vi\xEA\xF2t \xE1");
    }
    assert_eq!(written("big5", "Ê\u{304}Êê\u{30C}"), b"\x88\x62\x88\x66\x88\xA5");
}

#[test]
fn iconvs_habits_get_a_line_that_names_our_way() {
    for (argument, way) in [
        ("-c", "--lossy"),
        ("-l", "mojiscope encodings"),
        ("-tgbk//IGNORE", "--lossy"),
        ("-tascii//translit", "nfkc"),
    ] {
        let ran = Scratch::new().run(&["convert", argument]);
        assert!(
            ran.status == 2 && ran.stderr.contains("in place of iconv's") && ran.stderr.contains(way),
            "{}",
            ran.stderr
        );
    }
}
