//! `mojiscope strings`.

mod support;

use mojiscope::codec::Encoding;
use support::Scratch;

fn encoded(text: &str, encoding: &str) -> Vec<u8> {
    encoding.parse::<Encoding>().unwrap().encode(text).unwrap()
}

fn noise(len: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| random.u8(..)).collect()
}

/// Each string as `ENCODING text`, after checking that its bytes are that text.
fn listed(bytes: &[u8], options: &[&str]) -> Vec<String> {
    let records = Scratch::new().pipe(&[&["strings", "--format", "json"], options].concat(), bytes).records();
    let line = |record: &serde_json::Value| {
        let [start, len] = ["offset", "length"].map(|field| record[field].as_u64().unwrap() as usize);
        let [name, text] = ["encoding", "text"].map(|field| record[field].as_str().unwrap());
        assert_eq!(name.parse::<Encoding>().unwrap().decode(&bytes[start..start + len]).unwrap(), text);
        assert!((0.0..=1.0).contains(&record["confidence"].as_f64().unwrap()));
        format!("{name} {text}")
    };
    records.iter().map(line).collect()
}

#[test]
fn each_string_has_its_own_encoding_at_any_alignment() {
    let strings = [
        ("US-ASCII", "usage: %s [-v]\tFILE"),
        ("UTF-8", "Größe"),
        ("UTF-8", "გამარჯობა"),
        ("UTF-16LE", "月亮代表我的心"),
        ("UTF-16LE", "Open file"),
        ("UTF-16BE", "Группа крови"),
        ("Shift_JIS", "勇者は%sを手に入れた！"),
        ("GBK", "找不到指定的文件"),
        ("Big5", "找不到指定的檔案"),
        ("EUC-KR", "파일을 찾을 수 없습니다"),
        ("ISO-2022-JP", "日本語のテキスト"),
        ("KOI8-R", "Файл не найден"),
        ("windows-1250", "Nie można znaleźć ścieżki"),
        ("windows-1252", "Datei konnte nicht geöffnet werden"),
    ];
    for padding in [1, 2] {
        let pieces = strings.map(|(name, text)| [vec![0; 2000 + padding], encoded(text, name)].concat());
        assert_eq!(listed(&pieces.concat(), &[]), strings.map(|(name, text)| format!("{name} {text}")));
    }
}

#[test]
fn noise_machine_code_and_tables_give_no_strings() {
    let table: Vec<u8> =
        (0x430..0x450u16).chain(0x8E00..0x8F00).chain(0x41..0x5B).flat_map(u16::to_le_bytes).collect();
    let code = b"\xC3AWAVAUATUSH\x83\xEC\x18\x48\x89\xFB\xE8\x10\0\0\0\x83\xC4\x18[]A\\A]A^A_\xC3";
    assert_eq!(listed(&[&table[..], code].concat(), &[]), [""; 0]);
    assert_eq!(listed(code, &["--all"]), ["US-ASCII AWAVAUATUSH", "US-ASCII []A\\A]A^A_"]);
    assert!(listed(&noise(2 << 20), &["--non-ascii"]).len() <= 2);
}

#[test]
fn a_string_needs_no_terminator() {
    for (name, text) in [("windows-1251", "Звезда по имени Солнце"), ("GBK", "这个问题没有答案")]
    {
        let bytes = [b"\x0BK\xBC*\xA3\xFA+\x98", &encoded(text, name)[..], b"\x81\xFF\xA4\x01"].concat();
        let found = listed(&bytes, &[]);
        assert!(found.len() == 1 && found[0].starts_with(name) && found[0].contains(text), "{found:?}");
    }
}

#[test]
fn strings_nearby_vouch_for_a_short_one() {
    let [short, long] = ["\0\0保存\0\0", "ファイルが見つかりません\0"].map(|text| encoded(text, "Shift_JIS"));
    let far = [&short[..], &[0; 5000], &long].concat();
    assert_eq!(listed(&far, &[]), ["Shift_JIS ファイルが見つかりません"]);
    assert_eq!(
        listed(&[short, long].concat(), &[]),
        ["Shift_JIS 保存", "Shift_JIS ファイルが見つかりません"]
    );
}

#[test]
fn a_length_before_utf16_is_no_character() {
    let bytes = [
        b"\0\x1B".to_vec(),
        encoded("Datei öffnen…", "UTF-16LE"),
        b"\0\x17".to_vec(),
        encoded("Файл открыт", "UTF-16LE"),
    ];
    assert_eq!(listed(&bytes.concat(), &[]), ["UTF-16LE Datei öffnen…", "UTF-16LE Файл открыт"]);
}

#[test]
fn options_narrow_the_list() {
    let wide = encoded("wide text 世界\0", "UTF-32BE");
    let pieces = [
        b"ab\0plain text\0".to_vec(),
        encoded("找不到指定的文件\0", "GBK"),
        wide,
        encoded("Grüße an alle\0", "IBM500"),
    ];
    let bytes = pieces.concat();
    assert_eq!(listed(&bytes, &["--non-ascii"]), ["GBK 找不到指定的文件"]);
    assert_eq!(listed(&bytes, &["-n", "9"]), ["US-ASCII plain text"]);
    assert_eq!(listed(&bytes, &["-n", "2"])[0], "US-ASCII ab");
    assert_eq!(listed(&bytes, &["-e", "cp936"]), ["GBK plain text", "GBK 找不到指定的文件"]);
    assert_eq!(listed(&bytes, &["-e", "utf-32be"]), ["UTF-32BE wide text 世界"]);
    assert_eq!(listed(&bytes, &["-e", "cp500"]), ["IBM500 Grüße an alle"]);
}

#[test]
fn the_headers_of_a_tag_and_a_zip_are_no_part_of_their_strings() {
    let frame = |name: &[u8], kind: &[u8], text: Vec<u8>| {
        [name, &((kind.len() + text.len()) as u32).to_be_bytes(), &[0; 2], kind, &text].concat()
    };
    let mut old_tag = [b"TAG".to_vec(), encoded("Звезда по имени Солнце", "windows-1251")].concat();
    old_tag.resize(128, 0);
    let song = [
        b"ID3\x03\0\0\0\0\0\x7F".to_vec(),
        frame(b"TALB", &[0], encoded("Группа крови", "windows-1251")),
        frame(b"TPE1", &[0], encoded("Motörhead", "windows-1252")),
        frame(b"TIT2", b"\x01\xFF\xFE", encoded("Für Elise", "UTF-16LE")),
        vec![0; 9],
        old_tag,
    ];
    assert_eq!(
        listed(&song.concat(), &[]),
        [
            "windows-1251 Группа крови",
            "windows-1252 Motörhead",
            "UTF-16LE Für Elise",
            "windows-1251 Звезда по имени Солнце"
        ]
    );

    let name = encoded("年度工作报告.txt", "GBK");
    let zip = [
        b"PK\x03\x04\x14\0\0\0\x08",
        &[0; 17][..],
        &[name.len() as u8, 0, 0, 0],
        &name,
        b"K\x04\0PK\x05\x06",
    ];
    assert_eq!(listed(&zip.concat(), &[]), ["GBK 年度工作报告.txt"]);
}

#[test]
fn nothing_in_a_string_is_a_command_to_the_terminal() {
    let scratch =
        Scratch::with(&[("a.bin", "\0\0one\ttwo\x1B[2J\0Привет,\u{202E} дорогой мир\u{9B}\0".as_bytes())]);
    assert_eq!(
        scratch.run(&["strings", "a.bin", "-n", "5"]).text(),
        "00000002  US-ASCII      one\\ttwo\n0000000E  UTF-8         Привет,<U+202E> дорогой мир\n"
    );
    assert_eq!(scratch.pipe(&["strings"], b"").text(), "");
    assert_eq!(scratch.command(&["strings", "missing"]).output().unwrap().status.code(), Some(2));
}

#[test]
fn dump_shows_the_strings_of_binary_data_in_place() {
    let bytes =
        [b"\x01\x02\0\0\0\0\xFF\0".to_vec(), encoded("ファイルがありません\0", "Shift_JIS"), vec![0x90]]
            .concat();
    let ran = Scratch::new().pipe(&["dump"], &bytes);
    let texts: Vec<String> = ran.text().lines().map(|line| line.chars().skip(60).collect()).collect();
    assert_eq!(texts, ["strings", "··⋄⋄⋄⋄·⋄ファイル", "がありません⋄·"]);
}

#[test]
fn a_picture_whose_pixels_are_printable_is_binary() {
    let picture = [&b"P5\n# grey\n8 8\n255\n"[..], &[b'x'; 64]].concat();
    assert!(Scratch::new().pipe(&["detect"], &picture).text().contains("PNM image"));
    assert!(Scratch::new().pipe(&["detect"], b"P5 10 20\n").text().contains("US-ASCII"));
}
