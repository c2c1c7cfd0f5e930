//! `mojiscope diff`, through the binary.

mod support;

use std::fmt::Write;

use mojiscope::codec::Encoding;
use serde_json::{Value, json};
use support::{Ran, Scratch, assert_snapshot};

fn diff(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>, options: &[&str]) -> Ran {
    Scratch::with(&[("a.txt", a.as_ref()), ("b.txt", b.as_ref())])
        .run(&[&["diff", "a.txt", "b.txt"], options].concat())
}

fn record(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> Value {
    diff(a, b, &["--format", "json"]).records().remove(0)
}

fn assert_summaries(rows: &[(&str, &str, &str)]) {
    let found = rows.iter().map(|&(a, b, right)| (a, b, record(a, b)["summary"].clone(), right));
    let wrong: Vec<_> = found.filter(|(_, _, summary, right)| summary != right).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_report_leads_with_the_verdict_and_then_shows_each_place() {
    let a = "Menu\nCafé crème\nPrix : 5 €\nnaïve\n";
    let b = "\u{FEFF}Menu\r\nCafe\u{301} cre\u{300}me\r\nPrix\u{A0}: 5 €\r\nnai\u{308}ve\r\n";
    assert_snapshot("diff_same_text", diff(a, b, &[]).text());
    let changed = "Menu\nCafÃ© crÃ¨me\nPrix : 6 €\nnaïve\nthé";
    assert_snapshot("diff_changes", diff(a, changed, &[]).text());
    assert_snapshot(
        "diff_words",
        Scratch::new().run(&["diff", "--text", "paypal 中", "pаypal\u{200B} 中"]).text(),
    );
}

#[test]
fn the_status_is_0_for_equal_bytes_1_for_any_difference_and_2_for_trouble() {
    assert_eq!(
        [diff("a\n", "a\n", &[]).status, diff("a\n", "a\r\n", &[]).status, diff("", "a", &[]).status],
        [0, 1, 1]
    );
    let scratch = Scratch::with(&[("a", b"x\n")]);
    assert_eq!(scratch.pipe(&["diff", "-", "a"], b"x\n").status, 0);
    for args in [["diff", "a", "missing"], ["diff", "-", "-"], ["diff", "a", "."]] {
        assert_eq!(scratch.run(&args).status, 2, "{args:?}");
    }
}

#[test]
fn what_looks_the_same_is_counted_on_the_side_that_has_it() {
    assert_summaries(&[
        ("the ﬁle ⼈", "the file 人", "The same text. A has 1 ligature and 1 radical."),
        ("\u{1112}\u{1161}\u{11AB}", "한", "The same text. A has 1 decomposed letter."),
        ("say \"a\" --all", "say “a” —all", "The same text. B has 2 curly quotes and 1 typographic dash."),
        ("Mосква", "Москва", "The same text. A has 1 Latin look-alike."),
        ("a\u{200B}b\n", "ab  \n", "The same text. A has 1 zero width space. B has 2 trailing spaces."),
        ("\tx\n", "    x", "The same text. A has 1 tab. B has no final newline."),
        ("a\nb\nc\n", "a\nb\r\nc\n", "The same text. B has 1 CRLF line end."),
        ("a\rb\r", "a\nb\n", "The same text. A has CR line ends."),
        ("ガ 5μm", "ｶﾞ 5µm", "The same text. B has 1 half-width form and 1 look-alike sign."),
        ("ok", "\x1B[32mok\x1B[0m", "The same text. B has 2 control characters."),
        ("\u{FEFF}", "", "The same text. A has a BOM."),
    ]);
}

#[test]
fn what_can_be_seen_is_a_change() {
    for (a, b) in [
        ("x²", "x2"),
        ("café", "cafè"),
        ("café", "cafe"),
        ("modern", "modem"),
        ("a b", "a  b"),
        ("да", "до"),
        ("10", "lO"),
    ] {
        assert_eq!(record(a, b)["verdict"], "different-text", "{a} {b}");
    }
    assert!(diff("paypal", "paypaI", &[]).text().contains("U+0049 LATIN CAPITAL LETTER I"));
}

#[test]
fn each_side_is_read_in_its_own_encoding() {
    let text = "id,name\n1,系统找不到指定的文件\n";
    for (name, bom) in [("GBK", ""), ("UTF-16LE", "\u{FEFF}")] {
        let found = record(text, Encoding::named(name).encode(&format!("{bom}{text}")).unwrap());
        let summary = found["summary"].as_str().unwrap();
        assert!(summary.starts_with(&format!("The same text. A is in UTF-8 and B in {name}.")), "{found}");
    }
    assert_eq!(record("Gdańsk\n", b"Gda\xF1sk\n")["verdict"], "same-text", "the other side settles a doubt");
    assert!(diff("Дг", b"\xC4\xE3", &["-e", "utf-8,gbk"]).text().contains("你"));
    let mixed = ["订单已经发货，请注意查收。\n".as_bytes(), &Encoding::GBK.encode(text).unwrap()].concat();
    assert_eq!(
        record(format!("订单已经发货，请注意查收。\n{text}"), mixed)["summary"],
        "The same text. B has 1 GBK line."
    );
    assert_eq!(record(b"\x89PNG\r\n\x1A\n\0\0\0a", b"\x89PNG\r\n\x1A\n\0\0\0b")["first_difference"], 11);
}

#[test]
fn one_side_may_be_mojibake_of_the_other() {
    assert_summaries(&[
        (
            "café\nà",
            "cafÃ©\nÃ\u{A0}",
            "B is mojibake of A: UTF-8 was read as windows-1252. B has 2 garbled lines.",
        ),
        ("浣犲ソ", "你好", "A is mojibake of B: UTF-8 was read as GBK. A has 1 garbled line."),
        ("é", "ÃƒÂ©", "B is mojibake of A: UTF-8 was read as windows-1252, twice. B has 1 garbled line."),
        (
            "Привет",
            "Ïðèâåò",
            "B is mojibake of A: windows-1251 was read as windows-1252. B has 1 garbled line.",
        ),
        (
            "Zoë, café",
            "Zoë, cafÃ©",
            "B is mojibake of A: UTF-8 was read as windows-1252. B has 1 garbled line.",
        ),
        (
            "Спасибо",
            "Ð¡Ð¿Ð°Ñ?Ð¸Ð±Ð¾",
            "B is mojibake of A: UTF-8 was read as windows-1252. B has 1 garbled line.",
        ),
        (
            "été",
            "?t\u{FFFD}",
            "B is mojibake of A: characters were replaced, and cannot come back. B has 2 lost characters.",
        ),
    ]);
    let found = record("été\nhiver\nNoël\n", "new\nÃ©tÃ©\nhiver\nNoÃ«l\n");
    assert_eq!(
        (&found["counts"][0]["count"], found["changes"].as_array().unwrap().len()),
        (&json!(2), 1),
        "{found}"
    );
}

#[test]
fn the_changes_turn_a_into_b() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..60 {
        let line = |random: &mut fastrand::Rng| {
            format!("line {}", random.usize(..if round % 2 == 0 { 5 } else { 5000 }))
        };
        let a: Vec<_> = (0..random.usize(..3000)).map(|_| line(&mut random)).collect();
        let mut b = a.clone();
        for _ in 0..random.usize(1..12) {
            let (at, most) = (random.usize(..=b.len()), *random.choice(&[2, 5, 700]).unwrap());
            let end = (at + random.usize(..most)).min(b.len());
            b.splice(at..end, (0..random.usize(..most)).map(|_| line(&mut random)).collect::<Vec<_>>());
        }
        let join = |lines: &[String], end| lines.iter().fold(String::new(), |text, line| text + line + end);
        let encoding = [Encoding::UTF_8, Encoding::UTF_16BE][round % 3 / 2];
        let found = record(
            join(&a, "\n"),
            encoding.encode(&format!("\u{FEFF}{}", join(&b, ["\n", "\r\n"][round % 5 / 4]))).unwrap(),
        );
        let mut patched = a;
        for change in found["changes"].as_array().unwrap().iter().rev() {
            let [first, count] = ["line", "count"].map(|field| change["a"][field].as_u64().unwrap() as usize);
            let new =
                change["b"]["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap().to_owned());
            patched.splice(first - 1..first - 1 + count, new);
        }
        assert!(patched == b, "round {round}");
    }
}

#[test]
fn boilerplate_does_not_hide_a_long_insertion() {
    let records = |ids: std::ops::Range<usize>| {
        ids.fold(String::new(), |text, id| format!("{text}id {id}\n{}", "a\nb\nc\nd\n".repeat(3)))
    };
    let found = record(records(0..900), records(0..5) + &records(5000..5200) + &records(5..900));
    assert_eq!(found["summary"], "Different text: 2,600 lines added.");
}

#[test]
fn any_two_jumbles_are_told_apart() {
    let mut random = fastrand::Rng::with_seed(5);
    let pieces = [
        "a", " ", "\t", "\n", "\r", "\r\n", "é", "e\u{301}", "Ã©", "?", "\u{FFFD}", "-", "—", "ﬁ", "f", "i",
        "\u{200B}", "\u{A0}", "中", "\u{FEFF}", "\x1B",
    ];
    for _ in 0..400 {
        let a: Vec<_> = (0..random.usize(1..8)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let b: Vec<_> = a
            .iter()
            .map(|&piece| if random.u8(..4) == 0 { *random.choice(&pieces).unwrap() } else { piece })
            .collect();
        let (a, b) = (a.concat(), b.concat());
        let ran = Scratch::new().run(&["diff", "--text", "--", &a, &b]);
        assert_eq!(ran.status, i32::from(a != b), "{a:?} {b:?}: {}", ran.stderr);
        assert!(!ran.text().starts_with("The same text.\n") && !ran.text().contains('\x1B'), "{a:?} {b:?}");
    }
}

#[test]
fn secrets_are_not_quoted() {
    let scratch = Scratch::with(&[
        (".env", b"KEY=hunter2\nB=old\n"),
        ("new", "KEY=hunter2\u{200B}\nB=fresh\n".as_bytes()),
    ]);
    for format in ["text", "json"] {
        let ran = scratch.run(&["diff", "--format", format, ".env", "new"]);
        assert!(
            ran.text().contains("U+200B") && !ran.text().contains("hunter") && !ran.text().contains("fresh"),
            "{}",
            ran.text()
        );
    }
}

#[test]
fn input_past_a_limit_is_refused_with_the_limit() {
    let numbers = |prefix| {
        (0..260_000).fold(String::new(), |mut text, number| {
            writeln!(text, "{prefix}{number}").map(|()| text).unwrap()
        })
    };
    let many = diff(numbers("a"), numbers("b"), &[]);
    assert!(many.status == 2 && many.stderr.contains("250,000 lines"), "{}", many.stderr);
    let long = "word ".repeat(2 << 20);
    assert!(diff(&long, format!("{long}!"), &[]).stderr.contains("8 MiB"));
    assert_eq!(
        record(format!("a\n{long}\nb\n"), format!("A\n{long}\nb\n"))["changes"].as_array().unwrap().len(),
        1
    );
}
