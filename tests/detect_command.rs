//! `mojiscope detect` as a user runs it.

mod support;

use mojiscope::codec::Encoding;
use serde_json::json;
use support::{Scratch, assert_snapshot};

fn gbk(text: &str) -> Vec<u8> {
    Encoding::GBK.encode(text).unwrap()
}

fn samples() -> Scratch {
    let page = "<html><head><meta charset=\"gb2312\"></head><body><h1>欢迎光临喆园茶馆</h1></body></html>\n";
    Scratch::with(&[
        ("page.html", &gbk(page)),
        ("service.log", &["09:00 服务已经启动\n".into(), gbk("09:01 系统找不到指定的文件\n")].concat()),
        ("cut.txt", &"请带上打印好的材料".as_bytes()[..26]),
        ("plain.txt", b"Nothing here but the usual English words.\n"),
        ("data.bin", b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"),
        ("name.txt", &gbk("图纸")),
    ])
}

#[test]
fn many_files_get_a_line_each_and_one_gets_its_reasons() {
    let scratch = samples();
    let names = ["page.html", "service.log", "cut.txt", "plain.txt", "data.bin", "name.txt"];
    let mut shown = scratch.run(&[&["detect"], names.as_slice()].concat()).text().to_owned();
    for name in names {
        shown += "\n";
        shown += scratch.run(&["detect", name]).text();
    }
    shown += "\n";
    shown += scratch.run(&["detect", "page.html", "--content-type", "text/html; charset=utf-8"]).text();
    assert_snapshot("detect", &shown);
}

#[test]
fn all_previews_each_reading() {
    let ran = samples().run(&["detect", "--all", "--only", "gbk,big5,utf-8,euc-kr", "page.html"]);
    assert_snapshot("detect-all", ran.text());
}

#[test]
fn json_has_the_ranking_the_segments_and_the_declarations() {
    let records =
        samples().run(&["detect", "--format", "json", "page.html", "service.log", "data.bin"]).records();
    let [page, log, data] = records.as_slice() else { panic!("{records:?}") };
    assert_eq!(
        (&page["path"], &page["encoding"], &page["language"]),
        (&json!("page.html"), &json!("GBK"), &json!("zh-Hans"))
    );
    assert_eq!(page["candidates"][0], json!({ "encoding": "GBK", "confidence": 1.0, "alike": ["gb18030"] }));
    let obeyed = "no BOM or HTTP header outranks it";
    assert_eq!(
        page["declarations"],
        json!([{ "kind": "meta", "offset": 12, "label": "gb2312", "encoding": "GBK", "obeyed": obeyed }])
    );
    assert_eq!(
        log["segments"],
        json!([
            { "offset": 0, "length": 25, "encoding": "UTF-8", "ambiguous": false },
            { "offset": 25, "length": 27, "encoding": "GBK", "ambiguous": false },
        ])
    );
    assert_eq!((&data["encoding"], &data["candidates"]), (&json!(null), &json!([])));
}

#[test]
fn a_sound_file_of_many_chunks_is_one_segment() {
    let bytes = gbk("系统找不到指定的文件\n").repeat(160_000);
    let records = Scratch::new().pipe(&["detect", "--format", "json"], &bytes).records();
    assert_eq!(
        records[0]["segments"],
        json!([{ "offset": 0, "length": bytes.len(), "encoding": "GBK", "ambiguous": false }])
    );
}

#[test]
fn lines_are_judged_one_by_one() {
    let names = [
        ("GBK", "会议记录.doc\n"),
        ("US-ASCII", "notes.txt\r\n"),
        ("Shift_JIS", "請求書の控え.xls\n"),
        ("UTF-8", "résumé.pdf\n"),
        ("IBM866", "Договор аренды.rtf"),
    ];
    let list: Vec<u8> = names
        .iter()
        .flat_map(|(name, text)| name.parse::<Encoding>().unwrap().encode(text).unwrap())
        .collect();
    let records = Scratch::new().pipe(&["detect", "--lines", "--format", "json"], &list).records();
    let found: Vec<_> =
        records.iter().map(|record| json!([record["line"], record["encoding"], record["text"]])).collect();
    let wanted: Vec<_> =
        (1..).zip(names).map(|(line, (name, text))| json!([line, name, text.trim_end()])).collect();
    assert_eq!(found, wanted);
    let text = Scratch::new().pipe(&["detect", "--lines"], &list).text().to_owned();
    assert_eq!(text.lines().nth(1), Some("2\tUS-ASCII\t100%\tnotes.txt"));
}

#[test]
fn a_very_long_line_is_one_line() {
    let bytes = gbk("系统找不到指定的文件").repeat(40_000);
    let records = Scratch::new().pipe(&["detect", "--lines", "--format", "json"], &bytes).records();
    let found: Vec<_> = records.iter().map(|record| json!([record["encoding"], record["length"]])).collect();
    assert_eq!(found, [json!(["GBK", bytes.len()])]);
}

#[test]
fn an_unreadable_file_does_not_stop_the_others() {
    for extra in [None, Some("--lines")] {
        let args: Vec<_> = ["detect", "missing", "plain.txt"].into_iter().chain(extra).collect();
        let ran = samples().run(&args);
        assert_eq!(ran.status, 2);
        assert!(ran.stderr.starts_with("mojiscope: missing: ") && ran.text().starts_with("plain.txt:"));
    }
}

#[test]
fn an_unknown_language_is_a_usage_error() {
    let ran = samples().run(&["detect", "--lang", "elvish", "plain.txt"]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("no model for the language \"elvish\""), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn names_and_contents_cannot_reach_the_terminal_raw() {
    let scratch = Scratch::with(&[("a\x1B[2Jb", b"caf\xE9\x1B]0;title\x07 \x9B2J\n")]);
    for flags in [["--all", "--format=text"], ["--all", "--format=json"], ["--lines", "--format=text"]] {
        let ran = scratch.run(&[&["detect", "a\x1B[2Jb"], flags.as_slice()].concat());
        assert!(
            ran.text().contains("caf") && !ran.text().contains(['\x1B', '\x07', '\u{9B}']),
            "{}",
            ran.text()
        );
    }
}

#[test]
fn appended_utf16_does_not_change_the_language() {
    let wide = mojiscope::codec::Encoding::UTF_16LE.encode("\u{FEFF}appended line\r\n").unwrap();
    let bytes = [b"the build has started\r\n".as_slice(), &wide].concat();
    assert_eq!(Scratch::new().pipe(&["detect", "--format", "json"], &bytes).records()[0]["language"], "en");
}
