//! What each rule finds and what it leaves alone.

use std::{ops::ControlFlow, path::Path};

use mojiscope::{
    codec::Encoding,
    detect::Hints,
    internals::{
        analysis::Analysis,
        findings::{Code, Finding, Quoting, Severity},
        scan,
        settings::Settings,
        source::Source,
    },
    progress::Progress,
    span::Offset,
};

const CHINESE: &str = "系统找不到指定的文件，请检查路径之后重新尝试。\n";

fn analyse(name: &str, bytes: &[u8], settings: Settings) -> Analysis {
    let settings = Settings { codes: Code::all().collect(), listed_per_code: 100, ..settings };
    Analysis::new(
        Source::from_bytes(bytes.to_vec()).into(),
        Some(Path::new(name)),
        settings.into(),
        &Progress::default(),
    )
}

fn findings_of(file: &Analysis) -> Vec<Finding> {
    let mut found = Vec::new();
    let _ = scan::findings(file, &Progress::default(), |finding| {
        found.push(finding);
        ControlFlow::<()>::Continue(())
    });
    found
}

fn findings(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Finding> {
    findings_of(&analyse(name, bytes.as_ref(), Settings::default()))
}

/// The codes of the errors and warnings, separated by spaces.
fn faults(found: &[Finding]) -> String {
    let grave = found.iter().filter(|finding| finding.code.severity() > Severity::Note);
    grave.map(|finding| finding.code.name()).collect::<Vec<_>>().join(" ")
}

/// Each text gives its faults with every kind of line end, and with none at its end.
#[track_caller]
fn assert_faults(encoding: Encoding, cases: &[(&str, &str, &str)]) {
    for &(name, text, expected) in cases {
        for text in [text.to_owned(), text.replace('\n', "\r\n"), text.trim_end_matches('\n').to_owned()] {
            let mut found = findings(name, encoding.encode(&text).unwrap());
            found.retain(|finding| !matches!(finding.code, Code::CrlfShebang | Code::CrlfBreaksReader));
            assert_eq!(faults(&found), expected, "{name} in {encoding}: {text:?}");
        }
    }
}

#[test]
fn a_bom_is_judged_by_its_reader() {
    assert_faults(
        Encoding::UTF_8,
        &[
            ("run", "\u{FEFF}#! /bin/sh\n", "bom-breaks-shebang"),
            ("INDEX.PHP", "\u{FEFF}<html>\n", "bom-breaks-php"),
            ("handler", "\u{FEFF}<?PHP\nexit;\n", "bom-breaks-php"),
            ("head.inc", "\u{FEFF}<b><?php echo 1 ?></b>\n", "bom-breaks-php"),
            ("boot.php", "\u{FEFF}\n<?php\nexit;\n", "bom-breaks-php space-before-php"),
            ("page.php", "\n<?php echo 1 ?>\n", ""),
            (".env.local", "\u{FEFF}A=1\n", "bom-breaks-reader"),
            ("Main.java", "\u{FEFF}class Main {}\n", "bom-breaks-reader"),
            ("lib.rs", "\u{FEFF}#![no_std]\n", ""),
            ("twice.sh", "\u{FEFF}\u{FEFF}\u{FEFF}#!/bin/sh\n", "bom-breaks-shebang bom-inside"),
            ("strip.py", "text.lstrip('\u{FEFF}')\n", ""),
            ("table.js", "chars = \"ﻼ\u{FEFF}ﻻ\";\n", ""),
            ("strip.js", "t = t.replace(/^\u{FEFF}/, '');\n", ""),
            ("strip.sh", "sed \"s/^\u{FEFF}//\" f\n", ""),
            ("test.py", "x = \"\"\"\n\u{FEFF}id,name\n\"\"\"\n", ""),
            ("joined.py", "x = 'a'\n\u{FEFF}import os\n", "bom-inside"),
            ("rows.json", "{\"\u{FEFF}id\": 1}\n", "bom-inside"),
            ("plain.PS1", "Write-Host 1\n", ""),
            ("Tools.PSM1", "Write-Host 'é'\n", "bom-missing"),
        ],
    );
}

#[test]
fn utf16_breaks_only_some_readers() {
    for encoding in [Encoding::UTF_16LE, Encoding::UTF_16BE, Encoding::UTF_32LE] {
        assert_faults(
            encoding,
            &[
                ("Dockerfile", "\u{FEFF}FROM debian\n", "utf16-breaks-reader"),
                ("tool", "\u{FEFF}#!/bin/sh\necho hi\n", "utf16-breaks-reader"),
                ("setup.ini", "\u{FEFF}[main]\n", ""),
                ("setup.ps1", "\u{FEFF}Write-Host 1\n", ""),
            ],
        );
    }
    let declared =
        findings("a.py", Encoding::UTF_16LE.encode("\u{FEFF}# coding: utf-8\nprint(1)\n").unwrap());
    assert!(faults(&declared) == "utf16-breaks-reader" && declared[0].fix.is_some());
    let unmarked = findings("a.json", Encoding::UTF_16LE.encode("{\"name\": \"value\"}\n").unwrap());
    assert_eq!((faults(&unmarked).as_str(), &unmarked[0].fix), ("utf16-breaks-reader", &None));
}

#[test]
fn invisible_characters_count_where_a_program_reads_them() {
    let found = "invisible-character";
    assert_faults(
        Encoding::UTF_8,
        &[
            ("a.py", "if x:\n\u{A0}\u{A0}y = 1\n", found),
            ("a.py", "is\u{200B}admin = True\n", found),
            ("a.sh", "# it's here\nls |\u{A0}grep x\n", found),
            ("a.rs", "fn f<'a>(x:\u{A0}&'a str) {}\n", found),
            ("a.json", "{\"a\":\u{A0}1}\n", found),
            ("a.c", "/* \u{202E} } if (admin) { */\n", found),
            ("a.php", "<p>a\u{A0}b</p><?php echo\u{A0}1;\n", found),
            (".env", "TOKEN=abc\u{200B}def\n", found),
            (".env", "PORT=80\u{A0}\n", found),
            ("a.yml", "key:\u{A0}value\n", found),
            ("a.yml", "text: |\n  words\nlist:\n  -\u{A0}one\n", found),
            ("a.py", "\"\"\"Doc\n\u{A0}string.\"\"\"\nx = 'a\u{A0}b'  # 5\u{A0}km\n", ""),
            ("a.sh", "cat <<EOF\nPrix\u{A0}: 5\nEOF\n", ""),
            ("a.rs", "let s = r#\"\"a\u{A0}b\"#;\n", ""),
            ("a.js", "s.replace(/\u{200B}/g, '');\u{A0}\n", ""),
            ("a.json", "{\"a\": \"x \\\" y\u{A0}z\"}\n", ""),
            ("a.yml", "title: Prix\u{A0}: 5 euros\nbody: |\n  \u{A0}- indented\n", ""),
            ("a.ini", "name=می\u{200C}روم\n", ""),
            ("a.c", "puts(\"\u{202B}שלום %s\");\n", ""),
            ("fr.properties", "sep=\u{A0}\ncolon=\u{A0}:\n", ""),
            ("fr.yml", "sep: \u{A0}\n", ""),
            ("a.sh", "sed s/\u{A0}/_/g f\n", ""),
            ("a.css", "a{background:url(http://x/y.png);margin:\u{A0}0}\n", found),
            ("a.jsx", "const a = <p>super\u{200B}long\u{AD}word</p>;\n", ""),
            ("a.js", "f(x => is\u{200B}admin < 2);\n", found),
            ("a.md", "one\u{A0}two\u{200B}three\n", ""),
        ],
    );
}

#[test]
fn rules_work_in_the_files_own_encoding() {
    for (encoding, name, text, culprit) in [
        (Encoding::WINDOWS_1252, "a.yml", "# café crème brûlée\nkey:\n\u{A0}a: 1\n", "\u{A0}"),
        (Encoding::UTF_16BE, "a.txt", "\u{FEFF}one\n\u{FEFF}two\n", "\u{FEFF}"),
        (Encoding::UTF_16LE, "a.txt", "\u{FEFF}menu\nthe cafÃ© is open\n", "Ã©"),
        (Encoding::GBK, "a.txt", "用户名称：锟斤拷锟斤拷\n", "锟斤拷锟斤拷"),
        (Encoding::BIG5, "a.php", "<?php\n$text = \"您的資料已經儲存成功\";\n", "功"),
    ] {
        let bytes = encoding.encode(text).unwrap();
        let found = findings(name, &bytes);
        let is_local = |code: Code| code.severity() > Severity::Note && code != Code::LegacyBreaksReader;
        let grave: Vec<_> = found.iter().filter(|finding| is_local(finding.code)).collect();
        assert_eq!(grave.len(), 1, "{found:?}");
        assert!(encoding.decode(grave[0].span.of(&bytes)).unwrap().contains(culprit), "{found:?}");
    }
}

#[test]
fn a_replacement_character_is_no_loss_in_a_file_about_it() {
    assert_faults(
        Encoding::UTF_8,
        &[
            ("a.rs", "// Hello \u{FFFD}World\n", "lost-text"),
            ("a.rs", "// Hello \u{FFFD}World\n\nString::from_utf8_lossy(bytes);\n", ""),
            ("a.js", "a = \"€\u{FFFD}‚ƒ\";\nb = \"x\u{FFFD}ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏ\";\n", ""),
        ],
    );
}

#[test]
fn a_decomposed_letter_is_found_with_its_mark() {
    let cases = [
        ("cafe\u{301}s", "e\u{301}"),
        ("のカ\u{3099}イド", "カ\u{3099}"),
        ("\u{1112}\u{1161}", "\u{1112}\u{1161}"),
    ];
    for ((line, letter), shift) in itertools::iproduct!(cases, 0..300) {
        let text = format!("ガイド कृपया café\n{}{line}\n", "-".repeat(shift));
        let found = findings("a.txt", &text);
        assert_eq!(
            found.iter().map(|at| (at.code, &text[at.span.range()])).collect::<Vec<_>>(),
            [(Code::Decomposed, letter)]
        );
    }
}

#[test]
fn mojibake_is_found_line_by_line_but_not_in_a_table_of_repairs() {
    assert_eq!(faults(&findings("a.txt", "È necessario essere root\ril file non Ã¨ valido\r")), "mojibake");
    assert_faults(
        Encoding::UTF_8,
        &[
            ("a.py", "FIX = {\"Ã©\": \"é\"}\n", ""),
            ("a.py", "print(\"cafÃ©\", \"thé\")\n", "mojibake"),
            ("a.sql", "INSERT INTO t VALUES ('cafÃ©', 'café');\n", "mojibake"),
        ],
    );
}

#[test]
fn no_fix_turns_other_text_or_a_label_wrong() {
    let wide = Encoding::UTF_16LE.encode("\u{FEFF}A=1\r\nHOST=localhost\r\n").unwrap();
    for tail in ["B=SECRET3\n", "B=1\n", "dist/\n", "B=12\r\n"] {
        let found = findings("a.env", [&wide, tail.as_bytes()].concat());
        assert!(
            !found.is_empty() && found.iter().all(|finding| finding.fix.is_none()),
            "{tail:?}: {found:?}"
        );
    }
    let page = Encoding::GBK.encode(&format!("<meta charset=gbk>\n{}", CHINESE.repeat(20))).unwrap();
    let found = findings("a.html", [&page, CHINESE.as_bytes()].concat());
    assert!(faults(&found).contains("mixed-encodings") && found.iter().all(|finding| finding.fix.is_none()));
}

#[test]
fn a_line_of_lost_text_does_not_make_a_gbk_file_mixed() {
    for lost in ["锟斤拷锟斤拷\n", "name: 锟斤拷\n"] {
        let text = [CHINESE.repeat(200), lost.into(), CHINESE.repeat(200)].concat();
        assert_eq!(faults(&findings("a.txt", Encoding::GBK.encode(&text).unwrap())), "lost-text");
    }
}

#[test]
fn a_hidden_backslash_counts_only_where_it_escapes() {
    assert_faults(
        Encoding::SHIFT_JIS,
        &[
            ("a.c", "puts(\"結果を表示します\");\n", "backslash-trail-byte"),
            ("a.c", "/* 結果を表示します */\n", ""),
            ("a.c", "puts(\"結果を表\\示します\");\n", ""),
            ("a.py", "# coding: cp932\nprint(\"表示します 予定表\")\n", ""),
            ("a.txt", "これは送信可能\nです\n", ""),
        ],
    );
}

#[test]
fn only_unpaired_surrogate_escapes_are_lone() {
    assert_faults(
        Encoding::UTF_8,
        &[
            ("a.json", r#"["\uD83D\uDE00", "\\ud83d", "\ud55c"]"#, ""),
            ("a.json", r#"["\ude00\ud83d"]"#, "lone-surrogate lone-surrogate"),
            ("a.jsonl", r#""\\\ud83d\ud83d\ude00""#, "lone-surrogate"),
            ("a.py", r#""\ud83d""#, ""),
        ],
    );
}

#[test]
fn a_missing_shift_is_one_finding_and_is_fixed_only_at_the_end() {
    let in_the_middle = findings("a.txt", b"\x1B$BK\\F|$N<uIU\nplain line\nand more\n");
    assert_eq!(faults(&in_the_middle), "unfinished-shift");
    assert!(in_the_middle.iter().all(|finding| finding.fix.is_none()));
    for end in ["", "\n", "\r\n"] {
        let found = findings("a.txt", [b"\x1B$BK\\F|$N<uIU", end.as_bytes()].concat());
        assert!(found.iter().any(|finding| finding.code == Code::UnfinishedShift && finding.fix.is_some()));
    }
}

#[test]
fn declarations_are_held_against_the_bytes_and_each_other() {
    let page = |label: &str, body: &str| {
        format!("<html><head><meta charset=\"{label}\"></head><body>{body}</body></html>\n")
    };
    let mismatch = "declaration-mismatch";
    assert_faults(
        Encoding::GBK,
        &[
            ("a.html", &page("utf-8", CHINESE), mismatch),
            ("a.html", &page("gb2312", CHINESE), ""),
            ("a.html", &page("gb18030", CHINESE), ""),
            ("a.py", &format!("# coding: utf-8\n# {CHINESE}"), mismatch),
        ],
    );
    assert_faults(
        Encoding::UTF_8,
        &[
            ("a.html", &page("iso-8859-1", "only ASCII"), ""),
            ("a.html", &page("iso-8859-1", "crème brûlée"), mismatch),
            ("a.html", &format!("\u{FEFF}{}", page("gbk", CHINESE)), mismatch),
            ("a.css", "@charset \"utf8x\";\n", "declaration-unknown"),
        ],
    );
    assert_faults(
        Encoding::WINDOWS_1252,
        &[("a.html", &page("latin1", "the chef’s crème"), "declaration-too-narrow")],
    );
    assert_faults(
        Encoding::SHIFT_JIS,
        &[
            ("a.py", "# coding: shift_jis\n# ①午前の部です\n", "declaration-too-narrow"),
            ("a.py", "# coding: cp932\n# ①午前の部です\n", ""),
        ],
    );
    let hints = Hints { content_type: Some("text/html; charset=gbk".into()), ..Hints::default() };
    let found = findings_of(&analyse(
        "-",
        page("utf-8", CHINESE).as_bytes(),
        Settings { hints, ..Settings::default() },
    ));
    assert_eq!(faults(&found), mismatch);
    assert!(
        found[0]
            .problem(Quoting::Allowed)
            .starts_with("The HTTP header says \"gbk\", but the bytes are UTF-8")
    );
}

#[test]
fn an_expected_encoding_must_read_the_same() {
    let gbk = Encoding::GBK.encode(CHINESE).unwrap();
    for (bytes, expect, expected) in [
        (gbk.as_slice(), Encoding::UTF_8, "unexpected-encoding"),
        (&gbk, Encoding::BIG5, "unexpected-encoding"),
        (&gbk, Encoding::GB18030, ""),
        (CHINESE.as_bytes(), Encoding::WINDOWS_1252, "unexpected-encoding"),
        (CHINESE.as_bytes(), Encoding::US_ASCII, "unexpected-encoding"),
        (b"plain\n", Encoding::SHIFT_JIS, ""),
        (b"plain\n", Encoding::UTF_16LE, "unexpected-encoding"),
    ] {
        let file =
            analyse("-", bytes, Settings { expect: expect.name().parse().ok(), ..Settings::default() });
        assert_eq!(faults(&findings_of(&file)), expected, "{expect}");
    }
}

#[test]
fn one_cause_gives_one_finding_across_chunks() {
    let stretch = Encoding::GBK.encode(&CHINESE.repeat(100_000)).unwrap();
    let bytes = [
        CHINESE.repeat(50_000).as_bytes(),
        &stretch,
        CHINESE.replace('\n', "\r\n").repeat(50_000).as_bytes(),
    ]
    .concat();
    let report = scan::report(&analyse("-", &bytes, Settings::default()), &Progress::default());
    let found: Vec<_> =
        report.findings.iter().map(|at| (at.finding.code, at.position.line, at.finding.span.len())).collect();
    assert_eq!(found, [(Code::MixedEncodings, 50_001, stretch.len()), (Code::MixedLineEndings, 150_001, 2)]);
    assert_eq!((report.count(Code::MixedEncodings), report.count(Code::MixedLineEndings)), (1, 1));
}

#[test]
fn a_fault_is_found_wherever_a_chunk_ends() {
    for shift in 0..14 {
        let padding = "x".repeat((192 << 10) - shift);
        assert_eq!(
            faults(&findings("a.json", format!("\"{padding}\\ud83d\\ude00{padding}{padding}\""))),
            "",
            "{shift}"
        );
        assert_eq!(
            faults(&findings("a.json", format!("\"{padding}\\ud83d{padding}{padding}\""))),
            "lone-surrogate",
            "{shift}"
        );
        let pair = [padding.as_bytes(), b"\xED\xA0\xBD\xED\xBA\x9A", padding.repeat(2).as_bytes()].concat();
        assert_eq!(faults(&findings("a.txt", pair)), "invalid-bytes", "{shift}");
    }
}

#[test]
fn random_mixtures_give_ordered_findings_inside_the_file() {
    let names = [
        "a.py", "a.php", "a.yml", "a.json", "a.rs", "a.sh", "a.js", ".env", "a.c", "a.sql", "a.pl", "a.ps1",
        "a.html",
    ];
    let text = "\u{FEFF}|\u{A0}|\u{200B}|\u{202E}|\u{FFFD}|e\u{301}|Ã©|中文|\n|\r|\r\n|\"|'|`|\\|\\ud83d|/*|*/|//|#|#!/bin/sh|<?php|?>|<<E|r#\"|R\"|: |- |=| |a|\x1B$B|\x1B(B|<meta charset=gbk>|\0";
    let pieces: Vec<&[u8]> = text
        .split('|')
        .map(str::as_bytes)
        .chain([&b"\xD6\xD0\xCE\xC4"[..], b"\x94\\", b"\xED\xA0\xBD", b"\xFF\xFE"])
        .collect();
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..20_000 {
        let bytes: Vec<u8> =
            (0..rng.usize(..16)).flat_map(|_| pieces[rng.usize(..pieces.len())]).copied().collect();
        let file = analyse(rng.choice(names).unwrap(), &bytes, Settings::default());
        let report = scan::report_with_overview(&file, &Progress::default());
        assert!(report.findings.is_sorted_by_key(|located| located.finding.span.start), "{bytes:02X?}");
        for scan::Located { finding, .. } in &report.findings {
            assert!(finding.span.end <= Offset::end_of(&bytes), "{bytes:02X?}");
            let main = file.encoding;
            let excerpt = scan::Excerpt::new(&bytes, main, finding.span, finding.stretch.unwrap_or(main));
            let shown =
                [finding.message(Quoting::Allowed), excerpt.before, excerpt.culprit, excerpt.after].concat();
            assert!(!shown.contains(|c: char| c.is_control() || c == '\u{202E}'), "{shown:?}");
        }
    }
}
