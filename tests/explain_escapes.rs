//! Escape layers: alone, nested, over mojibake, malformed, and not escapes at all.

use mojiscope::{
    detect::Hints,
    recover::{self, TooMuch},
};

fn assert_peeled(cases: &[(&str, &str)]) {
    let answers = cases
        .iter()
        .map(|&(input, text)| (input, recover::explain(input, &Hints::default()).unwrap().text, text));
    let wrong: Vec<_> = answers.filter(|(_, found, text)| found != text).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn percent_encoding() {
    assert_peeled(&[
        ("my%20file.txt", "my file.txt"),
        ("50%25", "50%"),
        ("%e4%b8%ad%F0%9F%8C%8A", "中🌊"),
        ("caf%E9", "café"),
        ("%CC%EC%C6%F8%D4%A4%B1%A8", "天气预报"),
        ("%83e%83X%83g%83t%83%40%83C%83%8B", "テストファイル"),
        ("%CF%F0%E8%E2%E5%F2%20%EC%E8%F0", "Привет мир"),
        ("%1B%24B%24%33%24%73%1B%28B", "こん"),
        ("%u5730%uD83D%uDDFA%20caf%E9", "地🗺 café"),
    ]);
}

#[test]
fn plus_is_a_space_only_in_a_query() {
    assert_peeled(&[
        ("/a+b/%C3%A9?q=c+d#e+f", "/a+b/é?q=c d#e+f"),
        ("/find?q=C%2B%2B+guide", "/find?q=C++ guide"),
        ("/find?q=red+tea", "/find?q=red tea"),
        ("name=Ren%C3%A9+Roy&x=1", "name=René Roy&x=1"),
        ("1+1%20is%202", "1+1 is 2"),
        ("mailto:a@example.org?subject=1+1%3D2", "mailto:a@example.org?subject=1+1=2"),
    ]);
}

#[test]
fn backslash_escapes() {
    assert_peeled(&[
        (r"\u6e2f \ud83d\udea2 \U0001F30A \u{1F004}", "港 🚢 🌊 🀄"),
        (r#"\"caf\u00e9\"\n"#, "\"café\"\n"),
        (r"\xe4\xb8\xad\xe6\x96\x87", "中文"),
        (r"\xd6\xd0\xce\xc4\xb2\xe2\xca\xd4", "中文测试"),
        (r"caf\xe9", "café"),
        (r"\346\226\207\346\241\243.md", "文档.md"),
        (r"C:\new\u4e2d\dir", r"C:\new中\dir"),
    ]);
}

#[test]
fn html_entities() {
    assert_peeled(&[
        ("caf&eacute; &#20013;&#x6587; &lt;b&gt;", "café 中文 <b>"),
        ("1&#150;2", "1–2"),
        ("&#55357;&#56832;", "😀"),
    ]);
}

#[test]
fn mail() {
    assert_peeled(&[
        ("Subject: =?gb2312?B?1tDOxA==?= test", "Subject: 中文 test"),
        ("=?ISO-8859-1?Q?Andr=E9_Roy?= <a@example.org>", "André Roy <a@example.org>"),
        ("=?utf-8?q?caf=C3?=\r\n =?utf-8?q?=A9?=", "café"),
        ("=?ISO-2022-JP?B?GyRCJDMbKEI=?= =?ISO-2022-JP?B?GyRCJHMbKEI=?=", "こん"),
        ("=?utf-8*en?b?w6k?=", "é"),
        ("=E4=B8=AD=E6=\r\n=96=87 a=3Db", "中文 a=b"),
        ("Gr=FC=DFe aus K=F6ln", "Grüße aus Köln"),
        ("un caf=E9 noir", "un café noir"),
        ("a soft line br=\neak", "a soft line break"),
    ]);
}

#[test]
fn layers_nest_and_lie_over_mojibake() {
    assert_peeled(&[
        ("%2525E6%2525B5%25258B", "测"),
        ("&amp;amp;eacute;", "é"),
        (r"\\u4e2d\\u6587", "中文"),
        ("%5Cu4e2d%26%2325991%3B", "中文"),
        (r"\u00e4\u00b8\u00ad\u00e6\u0096\u0087", "中文"),
        ("caf%C3%83%C2%A9", "café"),
        ("=?utf-8?B?Y2Fmw4PCqQ==?=", "café"),
    ]);
}

#[test]
fn a_malformed_escape_stays_as_typed() {
    assert_peeled(&[
        ("%E4%B8%AD%ZZ%2", "中%ZZ%2"),
        ("%E4%B8%AD%E6%96", "中%E6%96"),
        ("%E4%B8%AD%E6", "中%E6"),
        (r"\u4e2d\ud83d \u12", r"中\ud83d \u12"),
        ("&eacute;&nosuch;&#x110000;&#0;", "é&nosuch;&#x110000;&#0;"),
    ]);
}

#[test]
fn what_only_looks_like_an_escape_must_not_change() {
    let texts = [
        "100% sure, 5+5, C++",
        "100%effective and 50%de plus",
        "printf(\"%5d %02x %2f\")",
        r"cd %CD% && echo %DATE%\%APPDATA%",
        r"C:\x64\new\2021\300",
        r"C:\users\u1234\new",
        "printf(\"%02d %20s\")",
        r"s/(a)(b)/\2\1/ and a\nb",
        "AT&T; a=1&copy=2",
        "color=FF8800 key=F1 x=10",
        "id=AB",
        "aGVsbG8=\nd29ybGQ=\n",
        "=?nosuch?B?AAAA?= =?utf-8?B?***?=",
        "is it C++?",
    ];
    assert_peeled(&texts.map(|text| (text, text)));
}

#[test]
fn deep_nesting_is_refused() {
    let nested =
        |depth: usize| recover::explain(&format!("a%{}20b", "25".repeat(depth - 1)), &Hints::default());
    assert_eq!(nested(8).unwrap().text, "a b");
    assert_eq!(nested(9), Err(TooMuch::TooDeep));
}

#[test]
fn any_jumble_of_escapes_ends_in_its_last_step() {
    let mut random = fastrand::Rng::with_seed(9);
    let pieces: Vec<_> = "% %u \\ \\u \\x \\U { } & &# x ; = =? ?= ?B? ?Q? utf-8 gbk \r\n \n + ? / : C D83D DE00 E4 B8 25 5C 0 3 é 中 amp _".split(' ').collect();
    for _ in 0..5000 {
        let input: String = (0..random.usize(1..14)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let found = recover::explain(&input, &Hints::default()).unwrap();
        assert_eq!(&found.text, found.steps.last().map_or(&input, |step| &step.text));
    }
}
