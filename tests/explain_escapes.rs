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
        ("%u4E2D%20%E9%E8", "中 éè"),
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
        (r"\u0131\xe7\u0131k", "ıçık"),
        (r"\u00e9\n\f", "é\n\x0C"),
        (r"Gr\'fc\'dfe", "Grüße"),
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
        ("caf=C3=A9 cr= \r\n=C3=A8me", "café crème"),
        ("=?unknown-8bit?Q?caf=C3=A9?=", "café"),
        ("a soft line br=\neak", "a soft line break"),
    ]);
}

#[test]
fn header_parameters() {
    assert_peeled(&[
        ("filename*=iso-8859-2''%E8.txt", "filename=č.txt"),
        ("attachment; filename*=UTF-8'en'a+%E2%82%AC.pdf; size=1", "attachment; filename=a+€.pdf; size=1"),
        ("name*1*=%B8%AD;\r\n name*0*=utf-8''%E4;\r\n name*2=\" 5%.txt\"", "name=中 5%.txt"),
        ("koi8-r''%C4%C1", "да"),
    ]);
}

#[test]
fn what_tools_print_for_bytes() {
    assert_peeled(&[
        ("<E4><BF><AE><E5><A4><8D> bug", "修复 bug"),
        ("Author: J<F6>rg M<FC>ller <j@example.org>", "Author: Jörg Müller <j@example.org>"),
        ("caf<e9>", "café"),
        ("5<B0>C", "5°C"),
        ("cafM-i", "café"),
        ("<U+4E2D><U+0001F30A> a<200b>b", "中🌊 a\u{200B}b"),
        ("cafM-CM-) M-bM-^@M-^S", "café –"),
        (r"b'caf\xc3\xa9\n'", "café\n"),
        (r#"bytearray(b"it's \xd6\xd0\xce\xc4")"#, "it's 中文"),
        (r"b'h\x00i\x00 \x00t\x00h\x00e\x00r\x00e\x00'", "hi there"),
        (r"'caf\udcc3\udca9' \ud83d\udca9", "'café' 💩"),
        (r"\udcd6\udcd0\udcce\udcc4.txt", "中文.txt"),
        (r"'caf'$'\303\251''.txt'", "café.txt"),
        ("First_x0020_Name", "First Name"),
        ("caf#U00e9.txt", "café.txt"),
        ("https://xn--mnchen-3ya.de/ xn--fiqs8s", "https://münchen.de/ 中国"),
    ]);
}

#[test]
fn seven_bit_japanese() {
    assert_peeled(&[
        ("Re: $B%F%9%H(B 1 $B$G$9(B", "Re: テスト 1 です"),
        ("^[$B2q5D^[(B", "会議"),
        ("?$B$3$s$K$A$O?(B", "こんにちは"),
        ("\x1B$B$3$s\x1B(J", "こん"),
        ("$B$3$s$K$A$O", "こんにちは"),
        ("=1B$B%F%9%H%A!<%`=1B(B", "テストチーム"),
        (r"\x1b$B$3$s\x1b(B", "こん"),
        ("%1B$B$3$s%1B(B", "こん"),
        ("=?CP50220?B?GyRCJDMkcxsoQg==?=", "こん"),
    ]);
}

#[test]
fn utf7_and_hz() {
    assert_peeled(&[
        ("INBOX.Entw&APw-rfe", "INBOX.Entwürfe"),
        ("[Gmail]/&BB4EQgQ,BEAEMAQyBDsENQQ9BD0ESwQ1-", "[Gmail]/Отправленные"),
        ("&XfJT0ZAB- R&-D", "已发送 R&D"),
        ("&g0l6Pw-", "草稿"),
        ("&AMk-l&AOk-ments", "Éléments"),
        ("caf+AOk- 1 +- 1", "café 1 + 1"),
        ("+ADw-b+AD4-", "<b>"),
        ("~{VPND~} text", "中文 text"),
    ]);
}

#[test]
fn bare_bytes_that_are_plainly_text() {
    assert_peeled(&[
        ("SGVsbG8=", "Hello"),
        ("5Lit5paH", "中文"),
        ("eyJhbGciOiJIUzI1NiJ9", r#"{"alg":"HS256"}"#),
        ("z/Do4uXyLCDs6PA=", "Привет, мир"),
        ("RwBlAHQALQBEAGEAdABlAA==", "Get-Date"),
        ("5LuK5aSp55qE5Lya6K6u\r\n5pS55Yiw5LiL5Y2I", "今天的会议改到下午"),
        ("cn:: SsO2cmcgTcO8bGxlcg==", "cn:: Jörg Müller"),
        ("48656c6c6f20776f726c64", "Hello world"),
        ("C3 A9", "é"),
        ("w6k=", "é"),
        ("D6 D0 CE C4", "中文"),
        ("E4B8ADE69687", "中文"),
        ("D6 D0 CE C4 B2 E2 CA D4", "中文测试"),
        (r"\x636166c3a9", "café"),
        ("<Buffer e4 b8 ad>", "中"),
        ("[-28, -72, -83]", "中"),
        ("436166C383C2A9", "Café"),
    ]);
}

#[test]
fn hashes_keys_and_numbers_are_not_taken_for_text() {
    let mut random = fastrand::Rng::with_seed(3);
    for len in (0..3000).map(|round| [8, 10, 12, 16, 20, 32, 40][round % 7]) {
        for radix in [10, 16, 62] {
            let mut digit = || if radix == 62 { random.alphanumeric() } else { random.digit(radix) };
            let key: String = (0..len).map(|_| digit()).collect();
            assert_peeled(&[(&key, &key)]);
        }
    }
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
        "R&Dev-ops a=1&foo-bar C+abc-d",
        "<dd>a</dd> List<E1> press <F1> in <2020>",
        "echo $BASE_DIR $BUILD(B) $B",
        "M-x butterfly",
        "a*=2; b*=c",
        "deadbeef",
        "password",
        "ICANON",
        "0x200a",
        "[1, 2, 3]",
        "00:1A:2B:3C:4D:5E",
        "x = \n  1",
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
    let pieces: Vec<_> = "% %u \\ \\u \\x \\U { } & &# x ; = =? ?= ?B? ?Q? utf-8 gbk \r\n \n + ? / : C D83D DE00 E4 B8 25 5C 0 3 é 中 amp _ < > M- ^ ' b' $B (B $' *= *0*= '' xn-- - _x udce9 AOk".split(' ').collect();
    for _ in 0..5000 {
        let input: String = (0..random.usize(1..14)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let found = recover::explain(&input, &Hints::default()).unwrap();
        assert_eq!(&found.text, found.steps.last().map_or(&input, |step| &step.text));
    }
}
