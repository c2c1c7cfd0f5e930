//! `mojiscope convert`: what it writes, and what it refuses.

mod support;

use std::{fs, path::Path};

use mojiscope::{
    codec::Encoding,
    detect::Hints,
    internals::{
        analysis::Analysis,
        normalize::Form,
        rewrite::{Conversion, Request},
        settings::Settings,
        source::Source,
    },
    progress::Progress,
};
use support::Scratch;

const CHINESE: &str = "欢迎光临，本店今天正常营业\n";
const LOG: &str = "09:01 系统找不到指定的文件，网络连接已经断开\n";

fn gbk(text: &str) -> Vec<u8> {
    Encoding::GBK.encode(text).unwrap()
}

fn convert(bytes: &[u8], from: Encoding, to: Encoding, form: Option<Form>) -> Vec<u8> {
    let settings = Settings {
        hints: Hints { encoding: Some(from), ..Hints::default() },
        as_text: true,
        ..Settings::default()
    };
    let file =
        Analysis::new(Source::from_bytes(bytes.to_vec()).into(), None, settings.into(), &Progress::default());
    let request = Request { form, keep_declaration: true, ..Request::to(to.into()) };
    let mut out = Vec::new();
    let conversion = Conversion::plan(&file, &request).unwrap();
    conversion
        .write(&mut out, &Progress::default())
        .unwrap_or_else(|stop| panic!("{from} to {to}: {stop:?}"));
    out
}

/// The result for a file of this name, as text in `to`.
fn converted(name: &str, bytes: &[u8], to: &str, args: &[&str]) -> String {
    let ran = Scratch::with(&[(name, bytes)]).run(&[&["convert", name, "-t", to], args].concat());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    to.parse::<Encoding>().unwrap().decode(&ran.stdout).unwrap()
}

fn refusal(bytes: &[u8], args: &[&str]) -> String {
    let ran = Scratch::with(&[("a.txt", bytes)]).run(&[&["convert", "a.txt"], args].concat());
    assert_eq!((ran.status, ran.stdout.len()), (1, 0), "{}", ran.stderr);
    ran.stderr
}

#[test]
fn every_encoding_round_trips_its_whole_repertoire() {
    let mut rng = fastrand::Rng::with_seed(6);
    for encoding in Encoding::all() {
        let everything = ('\0'..='\u{FFFF}').chain('\u{1F300}'..'\u{1F400}').chain('\u{20000}'..'\u{20400}');
        let mut repertoire: Vec<_> =
            everything.filter(|&c| c != '\u{FEFF}' && encoding.encode_char(c).is_some()).collect();
        rng.shuffle(&mut repertoire);
        // Long enough to be cut into several chunks.
        let text: String = repertoire.iter().cycle().take(400_000).collect();
        let bytes = encoding.encode(&text).unwrap();
        for pivot in [Encoding::UTF_8, *rng.choice(&[Encoding::UTF_16BE, Encoding::UTF_32LE]).unwrap()] {
            let there = convert(&bytes, encoding, pivot, None);
            assert!(pivot.decode(&there).unwrap() == text, "{encoding} to {pivot}");
            assert!(convert(&there, pivot, encoding, None) == bytes, "{pivot} to {encoding}");
        }
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn output_is_the_same_as_iconvs() {
    let same_name = "UTF-16LE UTF-16BE UTF-32LE UTF-32BE UCS-2LE US-ASCII GB2312 GBK gb18030 EUC-JP ISO-2022-JP \
        windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 windows-1256 windows-1257 windows-874 \
        ISO-8859-1 ISO-8859-2 ISO-8859-3 ISO-8859-4 ISO-8859-5 ISO-8859-6 ISO-8859-7 ISO-8859-8 ISO-8859-9 \
        ISO-8859-10 ISO-8859-11 ISO-8859-13 ISO-8859-14 ISO-8859-15 ISO-8859-16 KOI8-R KOI8-U KOI8-RU CP437 CP737 CP775 CP850 \
        CP852 CP855 CP857 CP858 CP860 CP861 CP862 CP863 CP865 CP866 CP869 IBM037 IBM500 CP932 CP949 CP950";
    // Letters are what every definition of an encoding agrees on.
    let scripts = [' '..='~', 'À'..='ž', 'Α'..='џ', 'א'..='ت', 'ก'..='ฮ', '一'..='龥', '가'..='힣'];
    let scratch = Scratch::new();
    let iconv = |from, to, input: &[u8]| {
        scratch.write("input", input);
        let mut command = std::process::Command::new("iconv");
        command.args(["-c", "-f", from, "-t", to]).arg(scratch.path("input")).output().unwrap().stdout
    };
    for name in same_name.split_whitespace() {
        let encoding: Encoding = name.parse().unwrap();
        let ours = scripts.iter().cloned().flatten().filter(|&c| encoding.encode_char(c).is_some());
        let lines: String = ours.flat_map(|c| [c, '\n']).collect();
        let shared = iconv(name, "UTF-8", &iconv("UTF-8", name, lines.as_bytes()));
        let theirs = iconv("UTF-8", name, &shared);
        assert!(shared.len() * 2 > lines.len(), "{name}: iconv lacks most of it");
        assert!(convert(&theirs, encoding, Encoding::UTF_8, None) == shared, "from {name}");
        assert!(convert(&shared, Encoding::UTF_8, encoding, None) == theirs, "to {name}");
    }
}

#[test]
fn what_an_encoder_would_change_silently_is_refused() {
    for (to, c) in
        [("sjis", '¥'), ("sjis", '−'), ("euc-jp", '‾'), ("iso-2022-jp", '−'), ("gb18030", '\u{E78D}')]
    {
        let message = refusal(format!("one\r\n日本{c}").as_bytes(), &["-f", "utf-8", "-t", to]);
        assert!(message.starts_with("a.txt:2:3: "), "{message}");
        assert!(message.contains(&format!("U+{:04X}", u32::from(c))), "{message}");
    }
}

#[test]
fn a_late_refusal_leaves_no_output_anywhere() {
    let bytes = [CHINESE.repeat(100_000).as_bytes(), b"\xE4\xB8\xAD\xE6\x96\n"].concat();
    assert!(refusal(&bytes, &[]).starts_with("a.txt:100001:2: E6 96 is not UTF-8 (cut short"));

    let scratch = Scratch::with(&[("a.txt", &bytes), ("old.txt", b"old")]);
    let redirected = fs::File::create(scratch.path("redirected")).unwrap();
    assert_eq!(
        scratch.command(&["convert", "a.txt"]).stdout(redirected).output().unwrap().status.code(),
        Some(1)
    );
    let appended = fs::File::options().append(true).open(scratch.path("old.txt")).unwrap();
    assert_eq!(
        scratch.command(&["convert", "a.txt"]).stdout(appended).output().unwrap().status.code(),
        Some(1)
    );
    for output in ["old.txt", "new.txt"] {
        assert_eq!(scratch.run(&["convert", "a.txt", "-o", output]).status, 1);
    }
    assert_eq!((scratch.read("redirected"), scratch.read("old.txt")), (vec![], b"old".to_vec()));
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 3);
}

#[test]
fn lossy_substitutes_and_counts() {
    let ran = Scratch::new().pipe(
        &["convert", "-f", "utf-8", "-t", "latin1", "--lossy"],
        b"\xC3\xA9\xFF\xE4\xB8\xAD\xE2\x82\xAC",
    );
    assert_eq!((ran.status, &ran.stdout[..]), (0, &b"\xE9???"[..]));
    let counts = "1 invalid sequence became ? and 2 characters with no ISO-8859-1 form became ?";
    assert_eq!(ran.stderr, format!("-:1:2: {counts}; the first is here\n"));
}

#[test]
fn binary_and_ambiguous_input_is_refused() {
    let noise: Vec<_> = (0..4000_u32).flat_map(|n| (n * n).to_le_bytes()).collect();
    assert!(refusal(&noise, &[]).contains("binary"));
    let message = refusal(&gbk("open D:/work/图纸-2.dxf\n"), &[]);
    assert!(["图纸", "ͼ", "-f"].iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn stretches_are_converted_each_in_its_own_encoding() {
    let text = CHINESE.repeat(20_000);
    let appended = Encoding::UTF_16LE.encode("\u{FEFF}scratch/\r\n").unwrap();
    let bytes = [text.as_bytes(), &gbk(&LOG.repeat(3)), text.as_bytes(), &appended].concat();
    let ran = Scratch::new().pipe(&["convert"], &bytes);
    assert!(ran.text() == format!("{text}{LOG}{LOG}{LOG}{text}scratch/\r\n"), "{}", ran.stderr);
    assert!(
        ran.stderr.starts_with("-: read as 4 stretches: 2 in UTF-8, 1 in UTF-16LE, 1 in GBK\n"),
        "{}",
        ran.stderr
    );
    assert!(ran.stderr.contains("from line 20001, 135 bytes: GBK"), "{}", ran.stderr);
}

#[test]
fn a_long_stretch_of_appended_utf16_survives_being_cut_into_chunks() {
    let (start, rest) = (CHINESE.repeat(30_000), "10:03 Setup failed: 磁盘已满\r\n".repeat(20_000));
    let bytes = [start.as_bytes(), &Encoding::UTF_16LE.encode(&rest).unwrap()].concat();
    assert!(converted("a.log", &bytes, "utf-8", &[]) == start + &rest);
}

#[test]
fn declarations_follow_the_conversion() {
    for (name, old, to, new) in [
        (
            "a.html",
            "<meta http-equiv=Content-Type content='text/html; charset=gb2312'>",
            "utf-8",
            "<meta http-equiv=Content-Type content='text/html; charset=UTF-8'>",
        ),
        (
            "a.xml",
            "<?xml version='1.0' encoding='GBK'?>",
            "utf-16be",
            "\u{FEFF}<?xml version='1.0' encoding='UTF-16'?>",
        ),
        ("a.css", "@charset \"gbk\";", "gb18030", "@charset \"gb18030\";"),
        ("a.py", "# -*- coding: gbk -*-\n", "utf-8", "# -*- coding: utf-8 -*-\n"),
        ("a.py", "#!/usr/bin/python\r\n", "gb2312", "#!/usr/bin/python\r\n# -*- coding: gb2312 -*-\r\n"),
        (
            "a.xml",
            "<?xml version='1.0' standalone='yes'?>",
            "gbk",
            "<?xml version='1.0' encoding=\"GBK\" standalone='yes'?>",
        ),
        ("a.md", "Write `<meta charset=gbk>`.", "utf-8", "Write `<meta charset=gbk>`."),
    ] {
        let bytes = gbk(&format!("{old}{CHINESE}"));
        assert_eq!(converted(name, &bytes, to, &["-f", "gbk"]), format!("{new}{CHINESE}"));
        let kept = converted(name, &bytes, to, &["-f", "gbk", "--keep-declaration"]);
        assert_eq!(kept.trim_start_matches('\u{FEFF}'), format!("{old}{CHINESE}"));
    }
    for (text, label) in [("日本", "Shift_JIS"), ("①", "windows-31j")] {
        let document = |label| format!("<?xml version='1.0' encoding='{label}'?><a>{text}</a>");
        assert_eq!(converted("a.xml", document("UTF-8").as_bytes(), "sjis", &[]), document(label));
    }
    let wide = Encoding::UTF_16BE.encode("\u{FEFF}<?xml version='1.0' encoding='utf-16'?><茶/>").unwrap();
    assert_eq!(converted("a.xml", &wide, "utf-8", &[]), "<?xml version='1.0' encoding='UTF-8'?><茶/>");
}

#[test]
fn a_bom_is_written_only_for_those_who_ask_or_need_it() {
    let marked = format!("\u{FEFF}{CHINESE}");
    let has_bom = |name, bytes: &[u8], to, args| converted(name, bytes, to, args).starts_with('\u{FEFF}');
    assert!(!has_bom("a.txt", marked.as_bytes(), "utf-8", &[]));
    assert!(!has_bom("a.txt", marked.as_bytes(), "utf-16le", &[]));
    assert!(!has_bom("a.ps1", &gbk(&format!("#!/usr/bin/env pwsh\n{CHINESE}")), "utf-8", &[]));
    assert!(has_bom("a.PS1", &gbk(CHINESE), "utf-8", &[]));
    assert!(has_bom("a.html", "\u{FEFF}<!doctype html>茶".as_bytes(), "utf-8", &[]));
    assert_eq!(converted("a.txt", marked.as_bytes(), "utf-16", &[]), marked);
    assert_eq!(converted("a.txt", marked.as_bytes(), "utf-8", &["--bom"]), marked);
    assert_eq!(Scratch::new().pipe(&["convert", "-t", "gbk", "--bom"], b"a").status, 2);
}

#[test]
fn normalizing_does_not_depend_on_where_chunks_are_cut() {
    for padding in 0..3 {
        let line = |cluster: &str| " ".repeat(padding) + &cluster.repeat(400_000);
        let normal = convert(line("e\u{301}").as_bytes(), Encoding::UTF_8, Encoding::UTF_8, Some(Form::Nfc));
        assert!(normal == line("é").as_bytes());
    }
    assert_eq!(converted("a.txt", "ｶﾞ①".as_bytes(), "sjis", &["-f", "utf-8", "--normalize", "nfkc"]), "ガ1");
    let endless = format!("e{}", "\u{301}".repeat(2000));
    assert!(refusal(endless.as_bytes(), &["-f", "utf-8", "--normalize", "nfd"]).contains("combining marks"));
}

#[test]
fn iso_2022_jp_returns_to_ascii_and_never_shifts_twice_in_a_row() {
    let to_jis = |text: &str| convert(text.as_bytes(), Encoding::UTF_8, Encoding::ISO_2022_JP, None);
    assert_eq!(to_jis("日\r\n本"), b"\x1B$BF|\x1B(B\r\n\x1B$BK\\\x1B(B");
    let endless = "日本".repeat(300_000);
    assert!(encoding_rs::ISO_2022_JP.decode_without_bom_handling(&to_jis(&endless)).0 == endless);
}

#[test]
fn only_an_overwritten_input_is_backed_up() {
    let scratch = Scratch::with(&[("a.txt", &gbk(CHINESE)), ("b.txt", b"old")]);
    assert_eq!(scratch.run(&["convert", "a.txt", "-o", "b.txt"]).status, 0);
    assert_eq!(scratch.run(&["convert", "b.txt", "-o", "b.txt", "--no-backup"]).status, 0);
    assert!(!scratch.state().exists());

    let ran = scratch.run(&["convert", "a.txt", "-o", "./a.txt"]);
    let backup = Path::new(ran.stderr.split_once("the old content is in ").unwrap().1.trim_end());
    assert!(backup.starts_with(scratch.state()));
    assert_eq!((fs::read(backup).unwrap(), scratch.read("a.txt")), (gbk(CHINESE), CHINESE.into()));
}

#[test]
fn symbols_beside_numbers_survive_any_number_of_rows() {
    for form in "£#.50|#°C|#°F|#¢|#×5 cm|#±2|#½ in|§#|¥#|JP¥#|#m²|€#|# €|# µg|© 20#|Acme® #|“#”".split('|')
    {
        for rows in [1, 2, 50] {
            let text = (1..=rows)
                .map(|row| format!("item,{}\n", form.replace('#', &row.to_string())))
                .collect::<Vec<_>>()
                .concat();
            assert_eq!(
                converted("a.csv", &Encoding::WINDOWS_1252.encode(&text).unwrap(), "UTF-8", &[]),
                text
            );
        }
    }
    assert_eq!(
        converted("a.csv", b"Zo\xC3\xAB\ntea,\xA31.50\npie,\xA32.50\n", "UTF-8", &[]),
        "Zoë\ntea,£1.50\npie,£2.50\n"
    );
}

#[test]
fn a_cut_character_is_damage_and_a_last_letter_is_not() {
    for bytes in [
        &b"M\xC3\xBCller\nR\xC3\nK\xC3\xB6ln\n"[..],
        b"1,M\xC3\xBCller,x\r\n2,Gr\xC3,y\r\n",
        b"\xE4\xB8\xAD\xE6\x96\x87\xE9\xA2\x98\niPhone\xE6\n",
        b"it ends at the dash \xE2\x80",
        b"well done \xF0\x9F\x8E\nnext\n",
        b"caf\xC3",
    ] {
        assert!(refusal(bytes, &[]).contains("is not UTF-8 (cut short"), "{bytes:?}");
    }
    for first in ["Müller\n", "中文问题\n"] {
        let bytes = [first.as_bytes(), b"caf\xE9\nJos\xE9\n"].concat();
        assert_eq!(converted("a.txt", &bytes, "UTF-8", &[]), format!("{first}café\nJosé\n"));
    }
}

#[test]
fn two_single_byte_pages_are_split() {
    let german = "Die Größe der Datei ist ungültig\nBitte wählen Sie einen Namen für das Gerät\n";
    for (page, text) in [
        ("IBM850", "Aktualisierungen für Müller\n"),
        ("windows-1251", "Не удаётся найти указанный файл\nСоединение с сервером потеряно\n"),
    ] {
        let second = page.parse::<Encoding>().unwrap().encode(text).unwrap();
        let bytes = [Encoding::WINDOWS_1252.encode(german).unwrap(), second].concat();
        assert_eq!(converted("a.txt", &bytes, "UTF-8", &[]), format!("{german}{text}"));
    }
    let bytes = b"Erreur syst\xE8me inconnue\nm\xE9moire \xE9puis\xE9e\nnie mo\xBFna zmieni\xE6 nazwy\n";
    let text = "Erreur système inconnue\nmémoire épuisée\nnie można zmienić nazwy\n";
    assert_eq!(converted("a.txt", bytes, "UTF-8", &[]), text);
}

#[test]
fn a_sound_file_with_odd_lines_is_read_as_one() {
    let table = "Kopie mit Anhängen\nzuständige Abteilung\nä ä â â à à á á ã ã å å æ æ\né è ë ê\ní ì î ï\nÓ ó Ò ò Ô ô Ö ö Ø ø\n";
    for (page, text) in [("windows-1252", table), ("windows-1253", "Άκυρη κανονική έκφραση\n")]
    {
        let bytes = page.parse::<Encoding>().unwrap().encode(text).unwrap();
        assert_eq!(converted("a.txt", &bytes, "UTF-8", &[]), text);
    }
}

#[test]
fn a_refusal_says_where_the_doubt_comes_from() {
    let said = refusal(b"Le fichier a \xE9t\xE9 cr\xE9\xE9\n\xCE\xB4\xD6\xAA\n", &[]);
    assert!(
        said.starts_with("a.txt:2:1: these bytes read best as GBK, but they are valid UTF-8 too"),
        "{said}"
    );
    let said = refusal(b"CAF\xC9\x92s\n", &[]);
    assert!(said.contains("valid UTF-8 too") && !said.contains("99%"), "{said}");
    let said = refusal("中文".as_bytes(), &["--only", "gbk"]);
    assert!(said.contains("too little like text in GBK"), "{said}");
}

#[test]
fn a_bom_that_breaks_the_reader_is_warned_of() {
    for (name, text, warning) in [
        ("run", "#!/bin/sh\n", "run: warning: BOM before #!"),
        ("a.php", "<?php\n", "a.php: warning: BOM before <?php"),
        ("a.csv", "a,b\n", ""),
    ] {
        let ran = Scratch::with(&[(name, text.as_bytes())]).run(&["convert", name, "--bom"]);
        assert_eq!((ran.status, ran.stderr.is_empty()), (0, warning.is_empty()));
        assert!(ran.stderr.starts_with(warning), "{}", ran.stderr);
    }
}

#[test]
fn curly_quotes_around_a_label_are_shown_and_replaced() {
    let page = "<meta charset=”utf-8”><p>Grüße aus Köln</p>\n";
    for bytes in [page.as_bytes(), &Encoding::WINDOWS_1252.encode(page).unwrap()] {
        let report = Scratch::with(&[("a.html", bytes)]).run(&["check", "a.html"]).stdout;
        let report = String::from_utf8(report).unwrap();
        assert!(report.contains("”utf-8”") && report.contains("quotes are curly"), "{report}");
        assert_eq!(converted("a.html", bytes, "UTF-8", &[]), page.replace("”utf-8”", "UTF-8"));
    }
}
