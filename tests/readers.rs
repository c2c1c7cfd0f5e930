//! What each reader is known to break on, and what is therefore reported, mended, kept or refused.

mod support;

use mojiscope::codec::Encoding;
use support::Scratch;

/// Each finding as `code:fix`, and the file after `fix --write`.
fn checked(name: &str, bytes: &[u8]) -> (String, Vec<u8>) {
    let scratch = Scratch::with(&[(name, bytes)]);
    let records = scratch.run(&["check", "--format", "json", name]).records();
    let found = records
        .iter()
        .map(|it| format!("{}:{}", it["code"].as_str().unwrap(), it["fix"].as_str().unwrap_or("none")));
    scratch.run(&["fix", "--write", name]);
    (found.collect::<Vec<_>>().join(" "), scratch.read(name))
}

#[track_caller]
fn assert_found(encoding: Encoding, cases: &[(&str, &str, &str)]) {
    for (name, text, expected) in cases {
        let bytes = encoding.encode(text).unwrap();
        let (found, after) = checked(name, &bytes);
        assert_eq!(found, *expected, "{name}: {text:?}");
        assert_eq!(after != bytes, expected.contains("certain"), "{name}: {text:?}");
    }
}

#[test]
fn a_leading_bom_is_an_error_only_where_the_reader_breaks() {
    let (certain, guess) = ("bom-breaks-reader:certain", "bom-breaks-reader:guess");
    assert_found(
        Encoding::UTF_8,
        &[
            (".envrc", "\u{FEFF}export A=1\n", certain),
            ("SETUP.CFG", "\u{FEFF}[metadata]\n", certain),
            ("go.mod", "\u{FEFF}module a\n", certain),
            ("de.po", "\u{FEFF}msgid \"\"\nmsgstr \"\"\n", certain),
            ("sum.awk", "\u{FEFF}END { print NR }\n", certain),
            ("start.CMD", "\u{FEFF}@echo off\r\n", certain),
            ("a.ini", "\u{FEFF}[a]\n", certain),
            ("a.ini", "\u{FEFF}[a]\nname=Größe\n", guess),
            ("Cargo.toml", "\u{FEFF}[package]\n", ""),
            ("php.ini", "\u{FEFF}[PHP]\n", ""),
            ("a.patch", "\u{FEFF}--- a\n+++ b\n+\u{FEFF}x\n", ""),
        ],
    );
}

#[test]
fn removing_an_inner_bom_is_certain_only_where_it_breaks_code() {
    let (certain, guess) = ("bom-inside:certain", "bom-inside:guess");
    let template = format!("const a = `\n\u{FEFF}id`;\n{}", "// filler\n".repeat(1 << 20));
    let docstring = format!("a = '''\n\u{FEFF}id'''\n{}", "# filler\n".repeat(1 << 20));
    assert_found(
        Encoding::UTF_8,
        &[
            ("a.c", "int a;\n\u{FEFF}int b;\n", certain),
            ("a.jsonl", "{}\n\u{FEFF}{}\n", certain),
            (".gitignore", "a\n\u{FEFF}b\n", certain),
            ("a.go", "package a\n// x\u{FEFF}y\n", guess),
            ("a.csv", "1,it's\n\u{FEFF}2,b\n", certain),
            ("a.csv", "1,\"a\n\u{FEFF}b\"\n", guess),
            ("notes.txt", "a\n\u{FEFF}b\n", guess),
            ("data.ser", "s:6:\"a\n\u{FEFF}b\";", guess),
            ("a.php", "<?php $a = 1 ?>\n\u{FEFF}name\n", guess),
            ("a.php", "<?php echo \"\n\u{FEFF}name\";\n", ""),
            ("a.js", "let a\n\u{FEFF}let b\n", ""),
            ("a.js", &template, ""),
            ("a.py", &docstring, ""),
            ("export", "blob\nmark :1\ndata 7\na\n\u{FEFF}b\n", ""),
            ("state", "(lp0\nS'a'\np1\n\u{FEFF}a.", ""),
        ],
    );
}

#[test]
fn crlf_is_reported_where_it_breaks_and_mended_no_further_than_is_safe() {
    assert_found(
        Encoding::UTF_8,
        &[
            (".bashrc", "# settings\r\nalias l=ls\r\n", "crlf-breaks-reader:certain"),
            ("a.sh", "# only a comment\r\n", ""),
            ("a.sh", "cat <<END\nHTTP/1.1 200 OK\r\nEND\n", ""),
            ("a.sh", "echo a\necho b\r\n", "crlf-breaks-reader:none"),
            ("run", "#!/usr/bin/env -S bash -e\r\necho a\r\n", "crlf-breaks-reader:certain"),
            ("run", "#!/usr/bin/env -S python3 -u\r\nprint(1)\r\n", ""),
            ("run", "#!/usr/bin/perl -w\r\nprint 1;\r\n", ""),
            ("run", "#!/usr/bin/python3 -u\r\nprint(1)\r\n", "crlf-shebang:certain"),
        ],
    );
    let script = "#!/usr/bin/perl\r\nprint <DATA>;\r\n__DATA__\r\nOK\r\n";
    assert_eq!(checked("serve", script.as_bytes()).1, script.replacen('\r', "", 1).as_bytes());
}

#[test]
fn xml_json_and_php_are_held_to_what_they_allow() {
    let control = "control-breaks-reader:none";
    assert_found(
        Encoding::UTF_8,
        &[
            ("a.json", "{\"a\": \"tab\there\"}", control),
            ("a.json", "{\n\t\"a\":\t1 // it's \"x\ty\n}", ""),
            ("a.svg", "<svg>page one\x0Cpage two</svg>", control),
            ("feed", "\r\n<?xml version=\"1.0\"?><a/>", "space-before-xml:guess"),
            ("a.html", "\n<?xml version=\"1.0\"?><html></html>", ""),
            ("a.php", "<?php\r\n$a = 1;\r\n?>\r\n", ""),
            ("a.php", "<?php $a = 1; ?> ", "space-after-php:guess"),
            ("a.php", "<?php if ($a) { ?>\nyes\n<?php } ?>\n\n", ""),
            ("A.java", "class A { int a\u{200B}b; }\n", ""),
            ("a.rs", "fn\u{200E} main() {}\n", ""),
        ],
    );
    assert_found(
        Encoding::UTF_16LE,
        &[
            ("a.xml", "\u{FEFF}<a>one page of text\x08</a>", control),
            ("A.java", "\u{FEFF}class A {}\n", "utf16-breaks-reader:certain"),
            ("a.bat", "\u{FEFF}echo Größe\r\n", "utf16-breaks-reader:guess"),
            ("a.c", "\u{FEFF}int a;\n", ""),
        ],
    );
}

#[test]
fn an_undeclared_legacy_encoding_fails_where_utf8_is_assumed() {
    let found = "legacy-breaks-reader:guess";
    assert_found(
        Encoding::WINDOWS_1252,
        &[
            ("a.py", "print('Crème brûlée')\n", found),
            ("a.py", "# coding: cp1252\nprint('Crème brûlée')\n", ""),
            ("a.yml", "dessert: Crème brûlée\n", found),
            ("a.go", "// Crème brûlée\npackage a\n", found),
            ("a.xml", "<a>Crème brûlée</a>\n", found),
            ("a.xml", "<?xml version='1.0' encoding='windows-1252'?><a>Crème brûlée</a>\n", ""),
            ("a.c", "// Crème brûlée\n", ""),
        ],
    );
}

#[test]
fn a_picture_in_a_list_of_files_is_only_a_note() {
    let scratch = Scratch::with(&[
        ("logo.png", b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0"),
        ("a.c", b"int a;\n"),
    ]);
    assert_eq!(scratch.run(&["check", "logo.png", "a.c"]).status, 0);
    assert_eq!(
        scratch.run(&["check", "--notes", "--format", "json", "logo.png"]).records()[0]["code"],
        "binary"
    );
}

#[test]
fn a_bom_that_the_reader_needs_stays_and_a_right_file_is_not_rewritten() {
    for (name, text, keeps) in [
        ("a.cpp", "L\"你好\"", true),
        ("a.CSV", "名,1", true),
        ("a.cpp", "int a;", false),
        ("a.txt", "你好", false),
    ] {
        let marked = format!("\u{FEFF}{text}");
        for encoding in [Encoding::UTF_8, Encoding::UTF_16LE] {
            let scratch = Scratch::with(&[(name, &encoding.encode(&marked).unwrap())]);
            assert_eq!(scratch.run(&["convert", name]).text(), if keeps { &marked } else { text });
            assert_eq!(scratch.run(&["convert", name, "--no-bom"]).text(), text);
            let said = scratch.run(&["convert", name, "-o", name]).stderr;
            let is_right = keeps && encoding == Encoding::UTF_8;
            assert_eq!(
                (said.contains("not rewritten"), scratch.state().exists()),
                (is_right, !is_right),
                "{said}"
            );
        }
    }
}

/// The result, or the refusal.
fn converted(name: &str, bytes: &[u8], args: &[&str]) -> Result<Vec<u8>, String> {
    let ran = Scratch::with(&[(name, bytes)]).run(&[&["convert", name], args].concat());
    if ran.status == 0 { Ok(ran.stdout) } else { Err(ran.stderr) }
}

#[test]
fn a_backslash_that_protected_a_trail_byte_goes_or_the_file_is_refused() {
    let from_sjis = |name, text: &str| {
        converted(name, &Encoding::SHIFT_JIS.encode(text).unwrap(), &["-f", "sjis"])
            .map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let php = "<?php // C:\\表\\a\necho \"表\\示\", '予定表\\', \"表\\\\n\" ?>表\\";
    assert_eq!(
        from_sjis("a.php", php).unwrap(),
        "<?php // C:\\表\\a\necho \"表示\", '予定表', \"表\\n\" ?>表\\"
    );
    assert_eq!(from_sjis("a.c", "puts(\"予定表\\n\");").unwrap(), "puts(\"予定表\\n\");");
    assert_eq!(from_sjis("A.java", "\"予定表\\\"\"").unwrap(), "\"予定表\\\"\"");
    for name in ["a.c", "a.pl", "a.sql"] {
        assert!(from_sjis(name, "x(\"表\\示\");").unwrap_err().contains(":1:5: this backslash"), "{name}");
    }
    assert!(
        converted("a.php", "<?php echo '予定表';".as_bytes(), &["-t", "sjis"])
            .unwrap_err()
            .contains("ends in byte 5C")
    );
    assert!(converted("a.php", "<?php echo '表示';".as_bytes(), &["-t", "sjis"]).is_ok());
}

#[test]
fn signed_and_counted_files_are_not_converted() {
    let legacy = |text| Encoding::WINDOWS_1252.encode(text).unwrap();
    let script = legacy(
        "'Crème brûlée'\r\n# SIG # Begin signature block\r\n# MIIF\r\n# SIG # End signature block\r\n",
    );
    assert!(converted("a.ps1", &script, &["-o", "a.ps1"]).unwrap_err().contains("signed"));
    assert!(converted("a.ps1", &script, &["--as-text"]).is_ok());
    assert!(
        converted("export", &legacy("blob\nmark :1\ndata 13\nCrème brûlée\n"), &[])
            .unwrap_err()
            .contains("counts its bytes")
    );

    let patch = "--- a\n+++ b\n-CrÃ¨me brÃ»lÃ©e\n+dessert\n";
    assert_eq!(checked("change", patch.as_bytes()).0, "mojibake:none");
}

#[test]
fn sound_utf8_is_not_overwritten_by_a_misreading_and_secrets_are_not_quoted() {
    let text = "// Не удалось открыть файл\n";
    assert!(
        converted("u.c", text.as_bytes(), &["-f", "cp1251", "-o", "u.c"])
            .unwrap_err()
            .contains("sound UTF-8 already")
    );
    let refusal =
        converted(".env", b"PASSWORD=hunter\xE8\xF8\n", &["--only", "cp1250,cp1252,cp1257"]).unwrap_err();
    assert!(!refusal.contains("hunter") && refusal.contains("-f ENC"), "{refusal}");
}
