//! Mapping mixed files into stretches.

use itertools::Itertools;
use mojiscope::{
    codec::Encoding,
    detect::{self, Hints, Stretch},
    progress::Progress,
    span::{Offset, Span},
};

type Part = (&'static str, &'static str);

/// With only ASCII between them, two like stretches are one.
fn joined(bytes: &[u8], hints: &Hints) -> Vec<Stretch> {
    let detection = detect::identify(bytes, hints, &Progress::default());
    let mut joined: Vec<Stretch> = Vec::new();
    for next in detect::stretches(bytes, Span::all(bytes), &detection, hints) {
        match &mut joined[..] {
            [.., like, gap]
                if like.encoding == next.encoding
                    && Some(gap.encoding) == detection.encoding
                    && gap.span.of(bytes).is_ascii()
                    && next.encoding.code_unit_len() == 1
                    && gap.encoding.code_unit_len() == 1 =>
            {
                like.span.end = next.span.end;
                joined.pop();
            }
            _ => joined.push(next),
        }
    }
    joined
}

/// Joins stretches, each in its own encoding, and checks that they come apart again.
#[track_caller]
fn assert_found(stretches: &[Part]) {
    let encode = |(name, text): &Part| name.parse::<Encoding>().unwrap().encode(text).unwrap();
    let bytes: Vec<u8> = stretches.iter().flat_map(encode).collect();
    let found = joined(&bytes, &Hints::default());
    let read: Vec<_> = found
        .iter()
        .map(|one| (one.encoding.name(), one.encoding.decode_lossy(one.span.of(&bytes))))
        .collect();
    let wanted: Vec<_> = stretches.iter().map(|&(name, text)| (name, text.to_owned())).collect();
    assert!(read == wanted, "{:?}", read.iter().zip(&wanted).find(|(read, wanted)| read != wanted));
    assert!(found.iter().all(|one| !one.ambiguous));
}

fn repeated(text: &str, times: usize) -> &'static str {
    text.repeat(times).leak()
}

#[test]
fn lines_in_a_legacy_encoding_stand_out_from_utf8() {
    for end in ["\n", "\r\n", "\r"] {
        let line = |text: &str| -> &'static str { text.replace('\n', end).leak() };
        assert_found(&[
            ("UTF-8", line("服务已经启动\nplain\n")),
            ("GBK", line("系统找不到指定的文件\nplain\n图纸\n网络连接已经断开\n")),
            ("UTF-8", line("plain\n正在重新读取配置\n")),
            ("GBK", "再见"),
        ]);
    }
    assert_found(&[("UTF-8", "1,Zoë\n"), ("windows-1252", "2,José\n"), ("UTF-8", "3,Ann\n")]);
}

#[test]
fn a_line_that_the_sample_misses_is_still_found() {
    let (chinese, french) = ("正在重新读取配置文件\n", "déjà réglé à côté\n");
    assert_found(&[
        ("UTF-8", repeated(french, 50_500)),
        ("windows-1252", french),
        ("UTF-8", repeated(french, 9000)),
    ]);
    assert_found(&[("GBK", repeated(chinese, 50_500)), ("UTF-8", chinese), ("GBK", repeated(chinese, 9000))]);
}

#[test]
fn a_new_encoding_on_every_line_is_followed_to_the_end() {
    let lines = [
        ("UTF-8", "服务已经启动\n"),
        ("GBK", "系统找不到指定的文件\n"),
        ("Big5", "系統找不到指定的檔案\n"),
        ("Shift_JIS", "ファイルが見つかりません\n"),
        ("KOI8-R", "Не удаётся найти указанный файл\n"),
        ("windows-1251", "Не удаётся найти указанный файл\n"),
        ("EUC-KR", "파일을 찾을 수 없습니다\n"),
    ];
    assert_found(&lines.repeat(200));
}

#[test]
fn two_legacy_encodings_are_told_apart() {
    assert_found(&[
        ("GBK", "系统找不到指定的文件\n网络连接已经断开\n请稍后重新尝试登录\n"),
        ("Big5", "這班火車幾點會到台南？大概還要一個小時\n"),
        ("GBK", "正在重新读取配置\n"),
    ]);
}

#[test]
fn appended_utf16_is_found_from_either_side() {
    assert_found(&[("UTF-8", "target/\n"), ("UTF-16LE", "scratch/\r\n\r\nold/\r\n"), ("UTF-8", "notes/\n")]);
    assert_found(&[("UTF-8", "target/"), ("UTF-16LE", "scratch/\r\n")]);
    assert_found(&[("UTF-8", "café\n"), ("UTF-16LE", "\u{FEFF}上午的会议已经结束\r\n")]);
    assert_found(&[("UTF-8", "log\n"), ("UTF-16LE", "上午的会议已经结束\r\n")]);
    assert_found(&[
        ("UTF-16LE", "\u{FEFF}started\r\n"),
        ("UTF-8", "copied\r\ndone.\r\n"),
        ("UTF-16LE", "stopped\r\n"),
    ]);
}

#[test]
fn a_japanese_mail_stands_out_in_a_utf8_mailbox() {
    assert_found(&[
        ("UTF-8", "Subject: Grüße\n\n"),
        ("ISO-2022-JP", "本日の受付は\n\n終了しました\n"),
        ("UTF-8", "-- \n"),
    ]);
}

#[test]
fn a_sound_file_is_never_split() {
    // Each has lines that are valid UTF-8, or that look like narrow text, by chance.
    assert_found(&[("GBK", "系统找不到指定的文件\n图纸\n一\n位\n茅\n为什么\n学习\n目录\n")]);
    assert_found(&[("windows-874", "พรุ่งนี้จะมีการประชุม\nรถ\n")]);
    assert_found(&[("UTF-16LE", "\u{FEFF}第一行\n汉上繁华\n你好上\nਸਤ ਸ੍ਰੀ ਅਕਾਲ\nあいう《え》\n")]);
    assert_found(&[("UTF-16BE", "\u{FEFF}第一行\n汉上繁华\n你好上\nਸਤ ਸ੍ਰੀ ਅਕਾਲ\nあいう《え》\n")]);
    assert_found(&[("IBM866", "╔══════════╗\n║ Главное меню ║\n╚══════════╝\nВыберите нужный пункт\n")]);
    assert_found(&[("UTF-8", "Привет\nͼֽ\n中文\n\x1B[1mbold\x1B(B\n")]);
}

#[test]
fn damage_stays_in_the_main_encoding() {
    let bytes = [
        "第一行文字\n".as_bytes(),
        &"第二行文字".as_bytes()[..14],
        b"\ncaf\xC3\nna\xC3\xAFve \xE9 caf\xC3\n",
    ]
    .concat();
    assert_eq!(joined(&bytes, &Hints::default()).len(), 1);
}

#[test]
fn a_stray_character_leans_on_the_language_of_its_file_and_stays_in_doubt() {
    let bytes = ["服务已经启动，等待连接\n".as_bytes(), b"x \xB2\xE8\n"].concat();
    let stray = joined(&bytes, &Hints::default())[1];
    assert_eq!((stray.encoding, stray.ambiguous), (Encoding::GBK, true));
}

#[test]
fn a_named_encoding_covers_everything() {
    let hints = Hints { encoding: Some(Encoding::UTF_8), ..Hints::default() };
    assert_eq!(joined(b"Zo\xC3\xAB\nJos\xE9\n", &hints).len(), 1);
}

#[test]
fn stretches_and_lines_tile_any_bytes() {
    const FRAGMENTS: &[&[u8]] = &[
        b"\n",
        b"\r\n",
        b"\r",
        b"\0",
        b"\n\0",
        b"a\0b\0",
        b"\0a\0b\0\n",
        b"\xFF\xFE",
        b"\xFE\xFF",
        b"\xEF\xBB\xBF",
        b"\x1B$B",
        b"\x1B(B",
        b"plain words ",
        b"\xD6\xD0\xCE\xC4",
        b"\xE4\xB8\xAD",
        b"\xC3\xA9",
        b"\xC0\x80",
        b"\xED\xA0\xBD\xED\xBA\x9A",
        b"\x81\x30\x81\x30",
        b"@\xC1\x85\x93@",
        b"<meta charset=gbk>",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3000 {
        let kinds: Vec<_> = random.choose_multiple(FRAGMENTS, 5);
        let mut bytes = Vec::new();
        for _ in 0..random.usize(..40) {
            let stray = [random.u8(..)];
            bytes.extend(if random.u8(..12) == 0 { &stray } else { **random.choice(&kinds).unwrap() });
        }
        let bytes = bytes.repeat(if random.u8(..40) == 0 { 700 } else { 1 });
        let count = if random.u8(..4) == 0 { random.usize(1..3) } else { 0 };
        let hints = Hints { only: random.choose_multiple(Encoding::all(), count), ..Hints::default() };
        let detection = detect::glance(&bytes, &hints);
        assert!((0.0..=1.0).contains(&detection.confidence) && !detection.evidence.is_empty(), "{bytes:x?}");

        let mut end = 0;
        for stretch in detect::stretches(&bytes, Span::all(&bytes), &detection, &hints) {
            assert!(stretch.span.start.0 == end && !stretch.span.is_empty(), "{bytes:x?}");
            end = stretch.span.end.0;
        }
        assert_eq!(end, if detection.encoding.is_some() { bytes.len() } else { 0 });
        assert!(
            detect::lines(&bytes, Span::all(&bytes), &detection, &hints).map(|line| line.span).is_sorted()
        );
    }
}

/// Lines of a few kinds: sound, cut short, or too short to tell.
fn mixed_and_damaged(random: &mut fastrand::Rng, count: usize) -> Vec<u8> {
    const LINES: &[Part] = &[
        ("UTF-8", "服务已经启动，等待连接"),
        ("UTF-8", "déjà réglé à côté"),
        ("UTF-8", "plain"),
        ("GBK", "系统找不到指定的文件"),
        ("GBK", "图纸"),
        ("Big5", "系統找不到指定的檔案"),
        ("Shift_JIS", "ファイルが見つかりません"),
        ("ISO-2022-JP", "本日の受付は終了しました"),
        ("windows-1251", "Не удаётся найти указанный файл"),
        ("windows-1252", "crème brûlée au café"),
        ("windows-1250", "Schůzka začne zítra ráno"),
        ("UTF-16LE", "上午的会议 has ended"),
        ("UTF-16BE", "started"),
    ];
    let kinds = random.choose_multiple(LINES, 3);
    let end = *random.choice(&["\n", "\r\n", "\r"]).unwrap();
    let mut bytes = Vec::new();
    for _ in 0..count {
        let (name, text) = **random.choice(&kinds).unwrap();
        let encode = |text: &str| name.parse::<Encoding>().unwrap().encode(text).unwrap();
        let start = bytes.len();
        bytes.extend(encode(&text.chars().skip(random.usize(..8)).collect::<String>()));
        match random.u8(..12) {
            0 => bytes.truncate(random.usize(start..=bytes.len())),
            1 => bytes.push(random.u8(0x80..)),
            2 if count > 1000 && random.u8(..) == 0 => bytes.extend(encode(&format!("{text},").repeat(4000))),
            _ => {}
        }
        bytes.extend(encode(end));
    }
    bytes
}

#[test]
fn a_file_has_the_same_stretches_however_it_is_cut() {
    let mut random = fastrand::Rng::with_seed(11);
    let (hints, mut mixed_files) = (Hints::default(), 0);
    for round in 0..300 {
        let is_large = round % 25 == 0;
        let bytes = mixed_and_damaged(&mut random, if is_large { 9000 } else { 30 });
        let detection = detect::identify(&bytes, &hints, &Progress::default());
        let found = |cuts: Vec<Offset>| {
            let edges = [Offset::START].into_iter().chain(cuts).chain([Offset::end_of(&bytes)]);
            let parts = edges.tuple_windows().flat_map(|(start, end)| {
                let span = Span::new(start, end);
                let found = detect::stretches(&bytes, span, &detection, &hints).collect_vec();
                let is_plain = detect::as_plain_utf8(&bytes, span, &detection).is_some();
                assert!(!is_plain || found.iter().all(|one| Some(one.encoding) == detection.encoding));
                found
            });
            // Which side ASCII falls on is for whoever joins the stretches to say.
            let telling = |one: Stretch| one.span.range().map(move |at| (at, one.encoding, one.ambiguous));
            parts.flat_map(telling).filter(|&(at, ..)| matches!(bytes[at], 0 | 0x1B | 0x80..)).collect_vec()
        };
        let whole = found(Vec::new());
        let line_ends = detection.reading().line_ends(&bytes, Span::all(&bytes)).map(|end| end.end);
        assert!(found(line_ends.step_by(if is_large { 701 } else { 1 }).collect()) == whole, "round {round}");
        let anywhere = (0..4).map(|_| Offset(random.usize(..bytes.len()))).sorted();
        let is_inside_crlf = |cut: &Offset| cut.before(&bytes).ends_with(b"\r");
        assert!(found(anywhere.filter(|cut| !is_inside_crlf(cut)).collect()) == whole, "round {round}");
        mixed_files += usize::from(!whole.iter().map(|one| one.1).all_equal());
    }
    assert!(mixed_files > 150, "{mixed_files}");
}

#[test]
fn only_the_named_encodings_are_used() {
    let lines = [
        ("GBK", "系统找不到指定的文件\n"),
        ("UTF-8", "服务已经启动\nplain\n"),
        ("ISO-2022-JP", "本日\n"),
        ("UTF-16LE", "stopped\r\n"),
    ];
    let bytes = lines.map(|(name, text)| name.parse::<Encoding>().unwrap().encode(text).unwrap()).concat();
    for only in [vec![Encoding::GBK], vec![Encoding::GBK, Encoding::BIG5], vec![Encoding::UTF_8]] {
        let hints = Hints { only, ..Hints::default() };
        let detection = detect::detect(&bytes, &hints, &Progress::default());
        let of_lines = detect::lines(&bytes, Span::all(&bytes), &detection, &hints).map(|line| line.encoding);
        let used = joined(&bytes, &hints).into_iter().map(|one| one.encoding).chain(of_lines).collect_vec();
        assert!(used.len() > 5 && used.iter().all(|one| hints.only.contains(one)), "{used:?}");
    }
}

#[test]
fn whole_words_in_a_legacy_encoding_are_a_stretch_within_their_line() {
    assert_found(&[
        ("UTF-8", "(1,'Zürich Straße'),(2,'"),
        ("windows-1252", "crème brûlée au café"),
        ("UTF-8", "');\n"),
    ]);
    assert_found(&[
        ("UTF-8", "服务已经启动，等待连接 error: "),
        ("GBK", "系统找不到指定的文件"),
        ("UTF-8", " 正在重试\n"),
    ]);
}

#[test]
fn utf8_that_runs_into_legacy_text_is_not_read_as_it() {
    let gbk = Encoding::GBK.encode("系统找不到指定的文件，请稍后重新尝试登录\n").unwrap();
    let bytes = ["服务已经启动\n发生错误".as_bytes(), &gbk].concat();
    assert_eq!(joined(&bytes, &Hints::default()).len(), 1);
}

#[test]
fn a_short_line_follows_its_neighbours() {
    let sentence = "今天的天气很好，我们一起去公园散步。\n";
    for short in ["住址\n", "谢谢\n", "小时\n"] {
        assert_found(&[("UTF-8", sentence), ("GBK", [sentence, short, sentence].concat().leak())]);
    }
}

#[test]
fn lines_of_noise_are_damage_and_are_not_ranked_one_by_one() {
    let mut random = fastrand::Rng::with_seed(5);
    for len in [3, 20] {
        let mut bytes = "服务已经启动，等待连接\n".repeat(20).into_bytes();
        bytes.extend(
            (1..2000 * (len + 1)).map(|at| if at % (len + 1) == 0 { b'\n' } else { random.u8(0x80..) }),
        );
        assert!(joined(&bytes, &Hints::default()).len() < 200, "{len}");
    }
}

#[test]
fn a_legacy_line_after_appended_utf16_is_not_more_of_it() {
    for line in ["系统找不到指定的文件\n", "1 系统找不到指定的文件.\n"] {
        assert_found(&[("UTF-8", "服务已经启动\n"), ("UTF-16LE", "stopped\n"), ("GBK", line)]);
    }
}

#[test]
fn a_legacy_character_is_not_taken_for_a_lone_accent() {
    assert_found(&[
        ("UTF-8", "服务已经启动\n"),
        ("GBK", "系统找不到指定的文件\n同 parenb cs7\n网络连接已经断开\n"),
    ]);
}

#[test]
fn a_first_ideograph_whose_bytes_are_ascii_is_still_utf16() {
    for text in ["第 12 章 维护和更新\n本章讲述如何更新系统。\n", "第 3 节 配置网络\n请先检查连接。\n"]
    {
        let bytes = Encoding::UTF_16LE.encode(text).unwrap();
        let encodings = joined(&bytes, &Hints::default()).iter().map(|it| it.encoding).collect_vec();
        assert_eq!(encodings, [Encoding::UTF_16LE], "{text}");
    }
}

#[test]
fn appended_utf16_stays_in_step_through_long_lines_and_rare_ideographs() {
    // The first byte of 上 is a narrow line feed.
    let long = "我们在路上看见很多人正在排队等车".repeat(40) + "\n";
    for lines in [long.repeat(100), "蓁蓁薿薿，騤騤鞞琫。\n".repeat(6000)] {
        let appended = Encoding::UTF_16LE.encode(&("Log of today\n".to_owned() + &lines)).unwrap();
        let bytes = [b"The service has started.\n", &appended[..]].concat();
        let encodings = joined(&bytes, &Hints::default()).iter().map(|it| it.encoding).dedup().collect_vec();
        assert_eq!(encodings[1..], [Encoding::UTF_16LE]);
    }
}
