//! `mojiscope explain`, through the binary.

mod support;

use serde_json::{Value, json};
use support::{Scratch, assert_snapshot};

fn record(args: &[&str]) -> Value {
    Scratch::new().run(&[&["explain", "--format", "json"], args].concat()).records().remove(0)
}

fn piped(input: &[u8]) -> Value {
    Scratch::new().pipe(&["explain", "--format", "json"], input).records().remove(0)
}

#[test]
fn the_report_gives_the_reading_then_the_steps_then_the_characters() {
    for (name, input) in [
        ("explain_layers", "caf&Atilde;&copy; %E2%80%94 cr&Atilde;&uml;me"),
        ("explain_table", "鏁版嵁搴撹繛鎺?"),
        ("explain_code_point", "U+1F004"),
        ("explain_oddities", "\u{202A}C:\\Users\\Rene\u{301}\\con\u{FB01}g –-all “pаth” ⼈"),
        ("explain_lost", "锟斤拷锟斤拷 and 烫烫烫, in a line that is too long for a table"),
    ] {
        assert_snapshot(name, Scratch::new().run(&["explain", input]).text());
    }
}

#[test]
fn json_has_each_step_with_its_bytes() {
    let found = record(&["浣犲ソ"]);
    assert_eq!((&found["input"], &found["text"]), (&json!("浣犲ソ"), &json!("你好")));
    assert_eq!(
        found["steps"],
        json!([{"description": "UTF-8 was read as GBK", "bytes": "E4 BD A0 E5 A5 BD", "text": "你好"}])
    );
    assert!(found["confidence"].as_f64().unwrap() > 0.9);
    assert_eq!(found["characters"][0]["code_point"], "U+4F60");
}

#[test]
fn healthy_text_is_its_own_reading() {
    let found = record(&["déjà", "vu"]);
    assert_eq!((&found["text"], &found["steps"]), (&json!("déjà vu"), &json!([])));
}

#[test]
fn oddities_are_named_and_the_plain_form_is_offered() {
    for (input, kind, plain) in [
        ("\u{202A}C:\\用户\\a.txt", "left-to-right embedding", "C:\\用户\\a.txt"),
        ("Rene\u{301}", "decomposed letter", "René"),
        ("\u{1112}\u{1161}\u{11AB}", "decomposed letter", "한"),
        ("brew –-cache", "typographic dash", "brew --cache"),
        ("the ﬁle", "ligature", "the file"),
        ("⼈⼝和⻄方", "radical", "人口和西方"),
        ("раураl.com", "Cyrillic look-alike", "paypal.com"),
        ("Mосква", "Latin look-alike", "Москва"),
        ("12\u{202F}000", "narrow no-break space", "12 000"),
        ("\u{FEFF}id", "BOM", "id"),
        ("ok\r", "control character", "ok"),
        ("𝐁𝐨𝐥𝐝 ＡＢＣ", "mathematical letter", "Bold ABC"),
        ("print（1）", "full-width sign", "print(1)"),
        ("print（“你好，世界”）", "full-width sign", "print(\"你好，世界\")"),
        ("a【0】", "look-alike sign", "a[0]"),
        ("hi\u{E0068}\u{E0069}", "tag character", "hi"),
        ("a%E2%80%8Bb", "zero width space", "ab"),
    ] {
        let found = record(&["--", input]);
        assert_eq!(
            (&found["oddities"][0]["kind"], &found["alternatives"][0]["text"]),
            (&json!(kind), &json!(plain))
        );
    }
    for text in [
        "你好，世界！“是”",
        "Windows 无法访问（错误）。",
        "می\u{200C}روم",
        "👩\u{200D}🚀 ❤\u{FE0F}",
        "שלום\u{200F}!",
        "«Да» — нет",
        "x² × ½ μs",
    ] {
        assert_eq!(record(&[text])["oddities"], json!([]), "{text}");
    }
}

#[test]
fn what_check_says_of_a_file_is_said_too() {
    assert_eq!(piped(b"#!/bin/sh\r\necho\r\n")["findings"][0]["code"], "crlf-shebang");
    assert!(record(&[r"cut \ud83d"])["losses"][0].as_str().unwrap().contains("half of a surrogate pair"));
}

#[test]
fn each_line_of_a_list_is_read_in_its_own_encoding() {
    let list = ["résumé.txt\n".as_bytes(), b"\xBB\xE1\xD2\xE9\xBC\xC7\xC2\xBC.doc\nplain\n"].concat();
    assert_eq!(piped(&list)["text"], "résumé.txt\n会议记录.doc\nplain\n");
}

#[test]
fn bytes_are_detected_unless_an_encoding_is_named() {
    let found = record(&["--hex", "B3 6F AF 5A A4 F5 A8 AE"]);
    assert_eq!(found["text"], "這班火車");
    assert_eq!(record(&["--hex", "C4 E3", "-e", "windows-1251"])["text"], "Дг");
    assert_eq!(record(&["%C4%E3", "-e", "gbk"])["text"], "你");
    assert!(!record(&["%C4%E3"])["alternatives"].as_array().unwrap().is_empty());
}

#[test]
fn standard_input_is_text_or_bytes() {
    assert_eq!(piped("cafÃ©\r\n".as_bytes())["text"], "café");
    assert_eq!(piped(b"\xFF\xFEo\0k\0")["text"], "\u{FEFF}ok");
    assert_eq!(piped(b"")["text"], "");
    let lines = "naïve\ncafÃ© crÃ¨me\n璇峰湪鍛ㄤ簲涔嬪墠鎻愪氦\n".repeat(40);
    assert_eq!(
        piped(lines.as_bytes())["text"],
        "naïve\ncafé crème\n请在周五之前提交\n".repeat(40).trim_end()
    );
}

#[test]
fn code_points_may_be_several_or_a_surrogate_pair() {
    assert_eq!(record(&["u+4e2d, U+6587"])["text"], "中文");
    assert_eq!(record(&["U+D83C", "U+DC04"])["text"], "🀄");
    let ran = Scratch::new().run(&["explain", "U+110000"]);
    assert!(ran.status == 2 && ran.stderr.contains("past U+10FFFF"), "{}", ran.stderr);
}

#[test]
fn a_lone_surrogate_is_described() {
    let ran = Scratch::new().run(&["explain", "U+D800"]);
    assert!(ran.status == 0 && ran.text().contains("U+D800 is a high surrogate"), "{}", ran.text());
    let record = record(&["U+41", "U+DCE9"]);
    assert_eq!(record["text"], "A");
    assert!(record["losses"][0].as_str().unwrap().contains("ED B3 A9"));
}

#[test]
fn controls_in_the_reading_never_reach_the_terminal() {
    for format in ["text", "json"] {
        let ran = Scratch::new().run(&["explain", "--format", format, "%1B%5B2J%E2%80%AEtxt%C2%9B"]);
        assert!(!ran.text().contains(['\x1B', '\u{202E}', '\u{9B}']), "{}", ran.text());
    }
}

#[test]
fn input_past_the_limit_is_refused_with_a_way_out() {
    let ran = Scratch::new().pipe(&["explain"], &vec![b'a'; (64 << 10) + 1]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("64 KiB") && ran.stderr.contains("mojiscope check"), "{}", ran.stderr);
}
