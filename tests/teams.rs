//! `.editorconfig`, `.gitattributes`, `mojiscope.toml`, comments that silence, and the recipes for git.

mod support;

use mojiscope::codec::Encoding;
use support::{Scratch, git};

const BOM: &str = "\u{FEFF}";
const GARBLED: &str = "FranÃ§ois habite Ã\u{A0} OrlÃ©ans";
const MANUAL: &str = include_str!("../docs/teams.md");

fn encoded(name: &str, text: &str) -> Vec<u8> {
    name.parse::<Encoding>().unwrap().encode(text).unwrap()
}

/// Each finding as `path code`.
fn found(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let ran = scratch.run(&[&["check", "--format", "json"], arguments].concat());
    assert_eq!(ran.stderr, "");
    let word = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    ran.records().iter().map(|record| word(&record["path"]) + " " + &word(&record["code"])).collect()
}

fn example(language: &str) -> &'static str {
    MANUAL.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

#[test]
fn a_charset_is_held_against_the_file_but_never_against_its_reader() {
    let marked = |text: &str| format!("{BOM}{text}").into_bytes();
    for (charset, name, bytes, breaks) in [
        ("utf-8", "a.txt", "Größe".into(), false),
        ("utf-8", "a.txt", encoded("latin1", "Größe der Straße"), true),
        ("utf-8", "a.txt", marked("Größe"), true),
        ("utf-8", "a.ps1", marked("'Größe'"), false),
        ("utf-8", "a.csv", marked("Größe"), false),
        ("utf-8", "a.csv", marked("size"), true),
        ("utf-8", "a.png", b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR".into(), false),
        ("UTF-8-BOM", "a.txt", "size".into(), true),
        ("utf-8-bom", "a.txt", marked("size"), false),
        ("utf-8-bom", "a.txt", Vec::new(), false),
        ("utf-8-bom", "a.sh", "#!/bin/sh\n".into(), false),
        ("latin1", "a.txt", encoded("cp1252", "the chef’s crème brûlée"), false),
        ("latin1", "a.txt", "the crème brûlée".into(), true),
        ("utf-16le", "a.txt", encoded("utf-16le", "\u{FEFF}size"), false),
        ("utf-16le", "a.txt", "size".into(), true),
        ("unset", "a.txt", marked("Größe"), false),
    ] {
        let rules = format!("{BOM}root = true\r\nnonsense\r\n[a.*]\r\nCharset = {charset}");
        let scratch = Scratch::with(&[(".editorconfig", rules.as_bytes()), (name, &bytes)]);
        let expected = breaks.then(|| format!("{name} unexpected-encoding"));
        assert_eq!(
            found(&scratch, &[".", "--exclude", ".editorconfig"]),
            expected.as_slice(),
            "{charset}: {bytes:02X?}"
        );
    }
}

#[test]
fn nearer_rules_win_however_the_path_is_spelt() {
    let marked = format!("{BOM}text");
    let scratch = Scratch::with(&[
        (".editorconfig", b"[*.txt]\ncharset = utf-8\n[src/{win,dos}/**.txt]\ncharset = utf-8-bom\n"),
        ("vendor/.editorconfig", b"root = true\n"),
        ("src/a.txt", marked.as_bytes()),
        ("src/win/a.txt", marked.as_bytes()),
        ("src/win/b.txt", b"text"),
        ("vendor/a.txt", marked.as_bytes()),
    ]);
    assert_eq!(
        found(&scratch, &["."]),
        ["src/a.txt unexpected-encoding", "src/win/b.txt unexpected-encoding"]
    );
    assert_eq!(found(&scratch, &["vendor/../src/win"]), ["vendor/../src/win/b.txt unexpected-encoding"]);
    assert_eq!(found(&scratch, &["src/a.txt", "--expect", "utf-8"]), [""; 0]);
    assert_eq!(scratch.run(&["fix", "--write", "--guesses", "."]).status, 0);
    assert_eq!(
        [scratch.read("src/a.txt"), scratch.read("src/win/b.txt")],
        ["text".as_bytes(), marked.as_bytes()]
    );
}

#[test]
fn gits_attributes_say_what_is_binary_and_what_it_re_encodes() {
    let wide = encoded("utf-16be", "\u{FEFF}print('Größe')\n");
    let attributes = b"[attr]blob binary\n*.dat blob\nown.dat -binary\n*.py working-tree-encoding=UTF-16\n*.ini working-tree-encoding=UTF-16LE\n";
    let scratch = Scratch::with(&[
        (".editorconfig", b"[*]\ncharset = utf-8\n"),
        (".gitattributes", attributes),
        ("a.dat", GARBLED.as_bytes()),
        ("a.ini", &encoded("utf-16le", "\u{FEFF}[a]\n")),
        ("a.py", &wide),
        ("b.py", b"print(1)\n"),
        ("own.dat", GARBLED.as_bytes()),
        ("sub/.gitattributes", b"/a.txt binary\n"),
        ("sub/a.txt", GARBLED.as_bytes()),
        ("sub/b.txt", GARBLED.as_bytes()),
    ]);
    git(&scratch, "init");
    scratch.write(".git/info/attributes", "sub/b.txt binary\n");
    let expected = [
        "a.ini unexpected-encoding",
        "a.py utf16-breaks-reader",
        "b.py unexpected-encoding",
        "own.dat mojibake",
    ];
    assert_eq!(found(&scratch, &["."]), expected);
    assert!(!scratch.run(&["detect", "."]).text().contains("a.dat"));
    scratch.run(&["fix", "--write", "--guesses", "."]);
    let ran = scratch.run(&["convert", "a.py", "-o", "a.py"]);
    assert!(ran.status == 1 && ran.stderr.contains("working-tree-encoding"), "{}", ran.stderr);
    assert_eq!((scratch.read("a.py"), scratch.read("a.dat")), (wide, GARBLED.into()));
}

#[test]
fn converting_a_folder_keeps_to_the_rules() {
    let (text, korean) = ("Größe der Straße", b"\xB0\xA1");
    let legacy = encoded("latin1", text);
    let scratch = Scratch::with(&[
        (".editorconfig", b"[old.txt]\ncharset = latin1\n[bom.txt]\ncharset = utf-8-bom\n"),
        (".gitattributes", b"*.dat binary\nko.txt working-tree-encoding=EUC-KR\n"),
        ("a.dat", &legacy),
        ("bom.txt", &legacy),
        ("free.txt", &legacy),
        ("ko.txt", korean),
        ("old.txt", &legacy),
    ]);
    assert_eq!(scratch.run(&["convert", "ko.txt"]).text(), "가");
    let ran = scratch.run(&["convert", "--write", "."]);
    for reason in [
        ".gitattributes calls it binary",
        ".gitattributes gives it EUC-KR",
        ".editorconfig gives it ISO-8859-1",
    ] {
        assert!(ran.status == 0 && ran.text().contains(reason), "{}", ran.text());
    }
    let expected: [&[u8]; 5] =
        [&legacy, &[BOM, text].concat().into_bytes(), text.as_bytes(), korean, &legacy];
    assert_eq!(
        ["a.dat", "bom.txt", "free.txt", "ko.txt", "old.txt"].map(|name| scratch.read(name)),
        expected
    );
}

#[test]
fn the_manuals_configuration_does_what_it_says_and_flags_win() {
    let garbled = GARBLED.as_bytes();
    let scratch = Scratch::with(&[
        ("app/mojiscope.toml", example("toml").as_bytes()),
        ("app/a.txt", garbled),
        ("app/nfd.txt", "cafe\u{301}".as_bytes()),
        ("app/old/a.txt", garbled),
        ("app/tests/data/deep/a.txt", garbled),
        ("app/tests/own/mojiscope.toml", b""),
        ("app/tests/own/old/a.txt", garbled),
    ]);
    assert_eq!(
        found(&scratch, &["--notes", "."]),
        ["app/a.txt mojibake", "app/tests/own/old/a.txt mojibake"]
    );
    assert_eq!(found(&scratch, &["app/tests/data"]), [""; 0]);
    assert_eq!(found(&scratch, &["app/tests/data", "--select", "mojibake"]).len(), 1);
    assert_eq!(found(&scratch, &["app/old/a.txt"]).len(), 1);
    scratch.run(&["fix", "--write", "--guesses", "app/tests/data/deep/a.txt"]);
    assert_eq!(scratch.read("app/tests/data/deep/a.txt"), garbled);
}

#[test]
fn the_configured_language_settles_a_close_call() {
    let scratch = Scratch::with(&[
        ("mojiscope.toml", b"lang = ['ko']\n[paths.'ru*']\nlang = ['ru']\n"),
        ("a.txt", b"\xB0\xA1"),
        ("ru.txt", b"\xE4\xE0"),
    ]);
    let detected = |arguments: &[&str]| {
        scratch.run(&[&["detect", "--format", "json"], arguments].concat()).records()[0]["encoding"].clone()
    };
    assert_eq!(
        [detected(&["a.txt"]), detected(&["a.txt", "--lang", "zh-Hans"]), detected(&["ru.txt"])],
        ["EUC-KR", "GBK", "windows-1251"]
    );
}

#[test]
fn a_wrong_configuration_is_one_clear_error_and_changes_nothing() {
    for (config, words) in [
        ("\nexlude = []", "line 2: unknown field `exlude`, expected one of `exclude`"),
        ("ignore = ['mojibak']", "did you mean mojibake?"),
        ("[paths.a]\nexclude = []", "line 2: unknown field `exclude`"),
        ("ignore = 'bom'", "expected a sequence"),
        ("exclude = ['[z-a]']", "[z-a]"),
        ("\"\\u001b[2J\" = 1", "<U+001B>"),
    ] {
        let script = format!("{BOM}#!/bin/sh\n");
        let scratch = Scratch::with(&[
            ("mojiscope.toml", config.as_bytes()),
            ("a.sh", script.as_bytes()),
            ("b.txt", b""),
        ]);
        for command in [&["check", "."][..], &["fix", "--write", "."], &["convert", "a.sh"]] {
            let ran = scratch.run(command);
            let said = ran.text().to_owned() + &ran.stderr;
            assert_eq!((ran.status, said.matches("mojiscope.toml").count()), (2, 1), "{said}");
            assert!(said.contains(words), "{said}");
        }
        assert_eq!(scratch.read("a.sh"), script.as_bytes());
    }
}

#[test]
fn a_comment_silences_its_own_line_and_codes() {
    let mark = "mojiscope: ignore[lost-text, mojibake]";
    for (name, encoding, text, count) in [
        ("a.py", "utf-8", example("python").to_owned(), 0),
        ("a.md", "utf-8", format!("Don't write {GARBLED} <!-- {mark} -->\r\n"), 0),
        ("a.yml", "utf-8", format!("it's: {GARBLED} # {mark}"), 0),
        ("a.sql", "utf-8", format!("SELECT '{GARBLED}'; -- {mark}\n"), 0),
        ("a.c", "utf-16le", format!("{BOM}puts(\"{GARBLED}\"); /* {mark} */\n"), 0),
        ("a.py", "utf-8", format!("a = '{GARBLED}' # {mark}\n\nb = 1\nc = '{GARBLED}'\n"), 1),
        ("a.py", "utf-8", format!("a = '{GARBLED}' # mojiscope: ignore[bom]\n"), 1),
        ("a.py", "utf-8", format!("a = ['{GARBLED}', '# {mark}']\n"), 1),
        ("a.txt", "utf-8", format!("{GARBLED} {mark}\n"), 1),
    ] {
        let bytes = encoded(encoding, &text);
        let scratch = Scratch::with(&[(name, &bytes)]);
        assert_eq!(found(&scratch, &[name, "--select", "mojibake"]).len(), count, "{text}");
        scratch.run(&["fix", "--write", "--guesses", "--select", "mojibake", name]);
        assert_eq!(scratch.read(name) == bytes, count == 0, "{text}");
    }
}

#[test]
fn the_hook_sees_utf16_and_passes_over_what_a_walk_would() {
    let hook = include_str!("../.pre-commit-hooks.yaml");
    assert!(hook.contains("entry: mojiscope check --as-found --\n") && hook.contains("types: [file]"));
    let scratch = Scratch::with(&[
        ("mojiscope.toml", b"exclude = ['old/']"),
        ("old/deep/a.txt", GARBLED.as_bytes()),
        ("a.bin", &(0..=255).collect::<Vec<u8>>()),
        (".env", &encoded("utf-16le", "\u{FEFF}KEY=1\n")),
    ]);
    assert_eq!(
        found(&scratch, &["--as-found", "--", "old/deep/a.txt", "a.bin", ".env"]),
        [".env utf16-breaks-reader"]
    );
}

#[test]
fn the_manuals_textconv_never_fails_a_diff() {
    let scratch = Scratch::with(&[(".gitattributes", b"*.txt diff=decoded\n")]);
    git(&scratch, "init");
    scratch.write(".git/config", [&scratch.read(".git/config"), example("ini").as_bytes()].concat());
    for (name, bytes) in [
        ("-wide one.txt", encoded("utf-16le", "\u{FEFF}Größe\n")),
        ("legacy.txt", encoded("gbk", "系统找不到指定的文件\n")),
        ("damaged.txt", ["Größe Straße".as_bytes(), b"\xE4\xB8\n"].concat()),
        ("ambiguous.txt", b"\xB0\xA1".into()),
        ("binary.txt", (0..=255).collect()),
        ("empty.txt", Vec::new()),
    ] {
        scratch.write(name, bytes);
    }
    git(&scratch, "add .");
    let diff = git(&scratch, "diff --cached");
    assert!(
        ["+Größe\n", "+系统找不到指定的文件\n", "+Größe Straße", "+++ b/ambiguous.txt"]
            .iter()
            .all(|line| diff.contains(line)),
        "{diff}"
    );
}
