//! SQL dumps and serialized data: what is written loads as the original did. `real-readers/dumps.py` confirms it.

mod support;

use mojiscope::codec::Encoding;
use support::{Ran, Scratch};

fn encoded(name: &str, text: &str) -> Vec<u8> {
    name.parse::<Encoding>().unwrap().encode(text).unwrap()
}

fn garbled(text: &str) -> String {
    Encoding::WINDOWS_1252.decode_lossy(text.as_bytes())
}

fn serialized(text: &str) -> String {
    format!("s:{}:\"{text}\";", text.len())
}

fn in_sql(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('\'', r"\'").replace('\n', r"\n")
}

fn convert(name: &str, bytes: &[u8], args: &[&str]) -> Ran {
    Scratch::with(&[(name, bytes)]).run(&[&["convert", name], args].concat())
}

#[track_caller]
fn converted(name: &str, bytes: &[u8], args: &[&str]) -> Vec<u8> {
    let ran = convert(name, bytes, args);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

#[track_caller]
fn assert_refused(name: &str, bytes: &[u8], args: &[&str], reason: &str) {
    let ran = convert(name, bytes, args);
    assert!(ran.status == 1 && ran.stdout.is_empty() && ran.stderr.contains(reason), "{}", ran.stderr);
}

/// The file after `fix --write --guesses`, and what that printed.
fn fixed(name: &str, bytes: &[u8]) -> (Vec<u8>, String) {
    let scratch = Scratch::with(&[(name, bytes)]);
    let ran = scratch.run(&["fix", "--write", "--guesses", name]);
    (scratch.read(name), ran.text().to_owned())
}

const BLOB: &[u8] = b"\x89PNG\\r\\n\\Z\\0\x01\xFF\\'\xD8\xE0\\\\";

/// A dump with a text and a BLOB in each row, and a comment that mysqldump always writes in UTF-8.
fn dump(names: &str, table: &str, text: &[u8], marker: &str) -> Vec<u8> {
    let head = format!(
        "-- MariaDB dump\n/*!40101 SET NAMES {names} */;\n/*!40101 SET @saved_cs_client = @@character_set_client */;\n\
         /*!40101 SET character_set_client = utf8mb4 */;\nCREATE TABLE `t` (\n  `id` int(11),\n  `text` longtext COMMENT 'légende',\n  \
         `data` blob,\n  PRIMARY KEY (`id`)\n) ENGINE=InnoDB DEFAULT CHARSET={table};\n\
         /*!40101 SET character_set_client = @saved_cs_client */;\nINSERT INTO `t` VALUES "
    );
    let row = |id: &[u8], data: &[u8]| {
        [b"(", id, b",'", text, b"',", marker.as_bytes(), b"'", data, b"')"].concat()
    };
    [head.as_bytes(), &row(b"1", BLOB), b",", &row(b"2", b"caf\xE9 \xC3\x83\xC2\xA9"), b";\n"].concat()
}

#[test]
fn raw_data_keeps_its_bytes_and_raises_no_finding() {
    const TEXT: &str = "Crème brûlée à emporter";
    for marker in ["", "_binary "] {
        let sound = dump("utf8mb4", "utf8mb4", TEXT.as_bytes(), marker);
        assert_eq!(
            Scratch::with(&[("d.sql", &sound)]).run(&["check", "--notes"]).text(),
            "No faults in 1 file.\n"
        );
        assert_eq!(fixed("d.sql", &dump("utf8mb4", "utf8mb4", garbled(TEXT).as_bytes(), marker)).0, sound);
        let legacy = dump("latin1", "latin1", &encoded("cp1252", TEXT), marker);
        let expected = dump("utf8mb4", "latin1", TEXT.as_bytes(), marker);
        assert_eq!(converted("d.sql", &legacy, &[]), expected);
        assert_eq!(
            Scratch::new().pipe(&["convert"], &legacy).stdout,
            expected,
            "a pipe is known by its first line"
        );
    }
}

#[test]
fn raw_data_survives_at_any_size_and_in_a_line_that_fix_converts() {
    let rows = |name: &[u8]| {
        let row = [b"INSERT INTO t VALUES ('", name, b"',_binary '", &BLOB.repeat(30_000), b"');\n"].concat();
        ["INSERT INTO t VALUES ('Größe und Gewicht für Köln');\n".as_bytes(), &row.repeat(3)].concat()
    };
    let (mixed, sound) =
        (rows(&encoded("cp1252", "Crème brûlée à emporter")), rows("Crème brûlée à emporter".as_bytes()));
    assert!(converted("d.sql", &mixed, &[]) == sound);
    assert!(fixed("d.sql", &mixed).0 == sound);
}

#[test]
fn bytes_that_read_as_no_language_are_refused() {
    for data in [BLOB, b"\xC0\xA8\xE9\xF4", b"\x9F\x86\xD0\x81\x88L}e\x9A/\xEA\xA0\xC5Z\xD0"] {
        for names in ["UTF-8", "cp1252"] {
            let text = encoded(
                names,
                "INSERT INTO t VALUES ('Größe und Gewicht für Köln');\nINSERT INTO t VALUES ('Crème brûlée');\n",
            );
            let bytes = [&text, &b"INSERT INTO l VALUES ('"[..], data, b"');\n"].concat();
            let ran = convert("d.sql", &bytes, &[]);
            assert!(ran.status == 1 && ran.stdout.is_empty(), "{names} {data:02X?}: {}", ran.stderr);
            assert_eq!(fixed("d.sql", &bytes).0, bytes);
        }
    }
    assert_refused(
        "d.sql",
        &[b"INSERT INTO l VALUES ('", BLOB, b"');\n"].concat(),
        &[],
        "d.sql:1:24: this string reads as no language",
    );
}

#[test]
fn a_dump_that_would_load_as_question_marks_is_refused() {
    const TEXT: &str = "Не удалось открыть файл настроек";
    let russian = encoded("cp1251", TEXT);
    assert_refused(
        "d.sql",
        &dump("latin1", "latin1", &russian, ""),
        &[],
        "the dump says latin1, but this string is windows-1251",
    );
    assert_refused("d.sql", &dump("latin1", "latin1", TEXT.as_bytes(), ""), &[], "but this string is UTF-8");
    let unnamed =
        [b"CREATE TABLE t (a text) CHARSET=latin1;\nINSERT INTO t (a) VALUES ('", &russian[..], b"');\n"]
            .concat();
    assert_refused("d.sql", &unnamed, &[], "goes through latin1, which cannot hold it");
    assert_eq!(
        converted("d.sql", &dump("cp1251", "cp1251", &russian, ""), &[]),
        dump("utf8mb4", "cp1251", TEXT.as_bytes(), "")
    );

    for (table, text) in [("latin1", TEXT), ("utf8mb3", "Très bien reçu 😀 à bientôt")] {
        let bytes = dump("utf8mb4", table, garbled(text).as_bytes(), "");
        let (after, said) = fixed("d.sql", &bytes);
        assert!(after == bytes && said.contains(&format!("goes through {table}")), "{said}");
    }
}

#[test]
fn every_way_to_name_the_connection_follows() {
    for (old, new) in [
        ("SET NAMES 'latin1' COLLATE 'latin1_swedish_ci';", "SET NAMES 'utf8mb4';"),
        ("set character set LATIN1;", "set character set utf8mb4;"),
        ("SET client_encoding = 'WIN1252';", "SET client_encoding = 'UTF8';"),
        ("-- SET NAMES latin1;", "-- SET NAMES latin1;"),
    ] {
        let rows = "\r\nINSERT INTO t VALUES ('Crème brûlée; SET NAMES latin1;');";
        assert_eq!(
            converted("d.SQL", &encoded("cp1252", &format!("{old}{rows}")), &[]),
            format!("{new}{rows}").as_bytes()
        );
    }
    let japanese = "SET NAMES sjis;\nINSERT INTO t VALUES ('一覧の表','予定表\\n表示します');\n";
    assert_eq!(
        converted("d.sql", &encoded("sjis", japanese), &[]),
        japanese.replace("sjis", "utf8mb4").as_bytes()
    );
    let blob = [&encoded("sjis", japanese)[..], b"INSERT INTO t VALUES (_binary '\x95\\n');"].concat();
    assert_refused("d.sql", &blob, &[], "--hex-blob");
    assert_refused(
        "d.sql",
        "SET NAMES utf8;\nSELECT 'é';".as_bytes(),
        &["-t", "cp437"],
        "cannot be sent IBM437",
    );
}

type Wrap = fn(&str) -> String;

/// A string, the same inside a serialized array inside a string, and an object that serializes itself.
fn nested(text: &str, count: impl Fn(&str) -> usize) -> String {
    let string = |text: &str| format!("s:{}:\"{text}\";", count(text));
    let inner = format!("a:1:{{i:0;{}}}", string(text));
    format!("a:3:{{i:0;{}i:1;{}i:2;C:3:\"Box\":{}:{{{inner}}}}}", string(text), string(&inner), count(&inner))
}

#[test]
fn serialized_lengths_stay_right_inside_any_quoting() {
    // 99 characters, so that the inner length gains a digit.
    let text = format!("{:<99}", "L'été à \"Orléans\":\nCrème brûlée; thé & café");
    let wrappings: [(&str, Wrap); 6] = [
        ("a.txt", str::to_owned),
        ("a.sql", |data| format!("INSERT INTO t VALUES ('{}');\n", in_sql(data))),
        ("b.sql", |data| {
            format!("PRAGMA foreign_keys=OFF;\nINSERT INTO t VALUES ('{}');\n", data.replace('\'', "''"))
        }),
        ("a.csv", |data| format!("7,\"{}\"\n", data.replace('"', "\"\""))),
        ("c.sql", |data| {
            format!("INSERT INTO t VALUES ('{}');\n", in_sql(&serde_json::to_string(data).unwrap()))
        }),
        ("a.html", |data| format!("<p>{}</p>\n", data.replace('&', "&amp;").replace('"', "&quot;"))),
    ];
    for (name, wrap) in wrappings {
        let right = wrap(&nested(&text, str::len));
        let legacy = encoded("cp1252", &wrap(&nested(&text, |text| text.chars().count())));
        let ran = convert(name, &legacy, &["-f", "cp1252"]);
        assert_eq!(ran.text(), right, "{name}");
        assert!(ran.stderr.contains("5 PHP-serialized lengths; from now on"), "{}", ran.stderr);
        assert_eq!(converted(name, right.as_bytes(), &["-t", "cp1252"]), legacy, "{name}");
        let (after, said) = fixed(name, wrap(&nested(&garbled(&text), str::len)).as_bytes());
        assert_eq!(String::from_utf8(after).unwrap(), right, "{name}: {said}");
    }
}

#[test]
fn a_length_that_was_stale_is_left_and_one_across_chunks_follows() {
    // As a site wrote it through a latin1 connection: it is right again once the text is.
    let right = serialized("Café de la Gare à Orléans");
    assert_eq!(fixed("a.txt", garbled(&right).as_bytes()).0, right.as_bytes());

    let text = "Crème brûlée à emporter, s'il vous plaît.\n".repeat(9000);
    let legacy = encoded("cp1252", &nested(&text, |text| text.chars().count()));
    assert!(converted("a.txt", &legacy, &[]) == nested(&text, str::len).as_bytes());
}

#[test]
fn lengths_that_nest_without_end_are_refused() {
    let deep = (0..40).fold("Crème brûlée à emporter".to_owned(), |inner, _| serialized(&inner));
    assert_refused("a.txt", deep.as_bytes(), &["-t", "cp1252"], "nest more than 16 deep");
}

#[test]
fn a_repair_works_on_the_value_of_a_string() {
    let text = "ソフトの表示を確認してください";
    let misread = "cp437".parse::<Encoding>().unwrap().decode_lossy(&encoded("sjis", text));
    let json = |text: &str| {
        format!(
            "{{\"a\": {}, \"b\": \"C:\\\\new\\/\"}}\n",
            serde_json::to_string(&format!("\"{text}\"\n")).unwrap()
        )
    };
    assert_eq!(fixed("a.json", json(&misread).as_bytes()).0, json(text).as_bytes());
    let sql = |text: &str| format!("INSERT INTO t VALUES ('{}');\n", in_sql(text));
    assert_eq!(fixed("a.sql", sql(&misread).as_bytes()).0, sql(text).as_bytes());

    let escaped = br#"{"name": "Cr\u00c3\u00a8me br\u00c3\u00bbl\u00c3\u00a9e \u00f0\u009f\u0098\u0080"}"#;
    assert_eq!(fixed("a.json", escaped).0, br#"{"name": "Cr\u00e8me br\u00fbl\u00e9e \ud83d\ude00"}"#);
    assert_eq!(
        fixed("a.properties", br"dessert=Cr\u00C3\u00A8me br\u00C3\u00BBl\u00C3\u00A9e").0,
        br"dessert=Cr\u00E8me br\u00FBl\u00E9e"
    );
}
