//! Verdicts: which encoding, how sure, and why.

use mojiscope::{
    codec::Encoding,
    detect::{self, Detection, Hints},
    language,
    progress::Progress,
};

/// A language, a few sentences in it, and the encodings that they must be recognised in.
const TEXTS: &[(&str, &str, &str)] = &[
    ("zh-Hans", "明天上午十点在三楼会议室开会，请大家准时参加。", "GBK"),
    ("zh-Hant", "明天上午十點在三樓會議室開會，請大家準時參加。", "Big5"),
    ("ja", "明日の会議は午前十時から三階の会議室で行います。", "Shift_JIS EUC-JP ISO-2022-JP"),
    ("ko", "내일 회의는 오전 열 시에 삼 층 회의실에서 열립니다.", "EUC-KR"),
    ("th", "พรุ่งนี้จะมีการประชุมเวลาสิบโมงเช้า กรุณามาให้ตรงเวลา", "windows-874"),
    (
        "ru",
        "Завтра утром состоится собрание. Явка для всех сотрудников обязательна.",
        "windows-1251 KOI8-R IBM866 IBM855 ISO-8859-5 x-mac-cyrillic",
    ),
    ("uk", "Завтра вранці відбудуться збори. Їхня мета є дуже важливою.", "windows-1251 KOI8-U"),
    ("be", "Заўтра раніцай адбудзецца сход усіх супрацоўнікаў.", "windows-1251"),
    (
        "el",
        "Άλλη μία συνάντηση θα γίνει αύριο το πρωί στο γραφείο μας.",
        "windows-1253 ISO-8859-7 IBM737 IBM869",
    ),
    ("he", "הפגישה תתקיים מחר בבוקר במשרדים שלנו בירושלים.", "windows-1255 IBM862"),
    ("he-x-visual", ".םילשוריב ונלש םידרשמב רקובב רחמ םייקתת השיגפה", "ISO-8859-8"),
    ("ar", "سيعقد الاجتماع صباح الغد في مكتب الشركة الجديد.", "windows-1256 ISO-8859-6 IBM720"),
    (
        "tr",
        "Toplantı yarın sabah üçüncü katta başlayacak, lütfen geç kalmayın.",
        "windows-1254 ISO-8859-3 IBM857",
    ),
    (
        "pl",
        "Spotkanie odbędzie się jutro, proszę przyjść wcześniej z książką.",
        "windows-1250 ISO-8859-2 IBM852",
    ),
    ("cs", "Schůzka začne zítra ráno, přijďte prosím všichni včas.", "windows-1250 ISO-8859-2 IBM852"),
    ("ro", "Şedinţa începe mâine dimineaţă şi durează două ore, după cum ştiţi.", "windows-1250"),
    (
        "lt",
        "Susitikimas įvyks rytoj iš ryto, prašome nevėluoti ir atsinešti užrašų.",
        "windows-1257 ISO-8859-4 IBM775",
    ),
    ("et", "Koosolek algab homme hommikul, palun ärge jääge hiljaks ja võtke töö kaasa.", "windows-1257"),
    (
        "fr",
        "La réunion aura lieu à côté de l'église, après le déjeuner.",
        "windows-1252 macintosh IBM850 IBM037",
    ),
    ("fr", "Le cœur de l'œuvre coûte 20 € à la sœur.", "windows-1252 ISO-8859-15"),
    (
        "de",
        "Die Besprechung über die Straßenbahn fällt für heute aus.",
        "windows-1252 macintosh IBM437 IBM500",
    ),
    ("da", "Mødet begynder på lørdag, og der er ændringer i køreplanen.", "windows-1252 IBM865"),
    ("is", "Fundurinn verður á morgun og það þurfa allir að mæta.", "windows-1252 IBM861"),
    ("sq", "Mbledhja do të mbahet nesër në mëngjes për të gjithë.", "windows-1252"),
    ("mt", "Il-laqgħa ssir għada filgħodu, jekk jogħġbok ġib iċ-ċavetta miegħek.", "ISO-8859-3"),
    ("eo", "La kunveno okazos morgaŭ, ĉar ĉiuj ŝatas ĝin ankaŭ.", "ISO-8859-3"),
    ("cy", "Mae'r dŵr yn y tŷ yn oer, ac mae'r gŵr yn siŵr o ddod.", "ISO-8859-14"),
    (
        "vi",
        "Cuô\u{323}c ho\u{323}p se\u{303} bă\u{301}t đâ\u{300}u vào sáng mai ơ\u{309} tâ\u{300}ng ba.",
        "windows-1258",
    ),
];

fn named(name: &str) -> Encoding {
    name.parse().unwrap()
}

fn encoded(text: &str, name: &str) -> Vec<u8> {
    named(name).encode(text).unwrap()
}

fn with(bytes: &[u8], hints: &Hints) -> Detection {
    let detection = detect::detect(bytes, hints, &Progress::default());
    let quick = detect::identify(bytes, hints, &Progress::default());
    assert_eq!((quick.encoding, quick.ambiguous), (detection.encoding, detection.ambiguous));
    assert_eq!(detection.encoding, detection.candidates.first().map(|best| best.encoding));
    detection
}

fn detected(bytes: &[u8]) -> Detection {
    with(bytes, &Hints::default())
}

fn name(bytes: &[u8]) -> &'static str {
    detected(bytes).encoding.map_or("binary", Encoding::name)
}

#[track_caller]
fn assert_says(detection: &Detection, words: &str) {
    assert!(detection.evidence.iter().any(|line| line.contains(words)), "{:#?}", detection.evidence);
}

#[test]
fn a_sentence_gives_its_text_and_its_language() {
    for &(tag, text, legacy) in TEXTS {
        for name in legacy.split(' ').chain(["UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"]) {
            let bytes = encoded(text, name);
            let detection = detected(&bytes);
            let read = detection.encoding.and_then(|encoding| encoding.decode(&bytes));
            assert_eq!(read.as_deref(), Some(text), "{name} taken for {:?}", detection.encoding);
            assert_eq!(detection.language.map(language::Language::tag), Some(tag), "{name}");
            assert!(!detection.ambiguous, "{tag} in {name}: {:?}", &detection.candidates[..2]);
        }
    }
}

#[test]
fn two_characters_or_one_word_are_enough() {
    for (text, encoding) in [
        ("<title>新闻</title>", "GBK"),
        ("臺灣.txt", "Big5"),
        ("請求", "Shift_JIS"),
        ("7,住所,ok\r\n", "EUC-JP"),
        ("사진", "EUC-KR"),
        ("Отчёт", "KOI8-R"),
        ("Łódź", "ISO-8859-2"),
        ("오늘 저녁에 뭐 먹을까요 ㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅠㅠㅠㅠ 내일 회의는 오전입니다", "EUC-KR"),
        ("baker’s", "windows-1252"),
        ("ﾔﾏﾀﾞ ｼｮｳｼﾞ", "Shift_JIS"),
    ] {
        assert_eq!(name(&encoded(text, encoding)), encoding, "{text}");
    }
}

#[test]
fn one_letter_is_said_to_be_undecidable() {
    let detection = detected(b"\xE4");
    assert!(detection.ambiguous && detection.confidence < 0.9);
    assert_says(&detection, "The bytes cannot decide");
    assert!(detection.candidates.is_sorted_by(|a, b| a.confidence >= b.confidence));
    assert!(detection.candidates.iter().map(|one| one.confidence).sum::<f32>() < 1.001);
}

#[test]
fn valid_utf8_is_utf8_in_any_language() {
    for text in ["é", "λ", "ሰላም", "ᏣᎳᎩ", "ɖevi", "Բարև", "ދިވެހި", "ʃə", "( ͡° ͜ʖ ͡°)", "😀", "\u{E000}"]
    {
        let detection = detected(text.as_bytes());
        assert_eq!((detection.encoding, detection.ambiguous), (Some(Encoding::UTF_8), false), "{text}");
    }
}

#[test]
fn a_little_valid_utf8_may_read_far_better_another_way() {
    let detection = detected(&encoded("图纸.dxf", "GBK"));
    let ranked: Vec<_> = detection.candidates.iter().take(2).map(|one| one.encoding).collect();
    assert_eq!((ranked.as_slice(), detection.ambiguous), ([Encoding::GBK, Encoding::UTF_8].as_slice(), true));
}

#[test]
fn damage_is_not_another_encoding() {
    for bytes in [
        &"今天的会议改到下午".as_bytes()[..26],
        &["café ".as_bytes(), b"\xE9 \xE8 \xE0"].concat(),
        &["naïve\n".as_bytes(), b"caf\xC3\n"].concat(),
        b"shipped \xED\xA0\xBD\xED\xBA\x9A",
        b"id\xC0\x80name",
    ] {
        let detection = detected(bytes);
        assert_eq!(
            (detection.encoding, detection.others.as_slice()),
            (Some(Encoding::UTF_8), [].as_slice()),
            "{bytes:x?}"
        );
        assert_says(&detection, "UTF-8 with damage");
    }
    let cut = encoded(TEXTS[0].1, "GBK");
    assert_eq!(name(&cut[..cut.len() - 1]), "GBK");
}

#[test]
fn a_bom_decides_unless_the_bytes_overrule_it() {
    for encoding in ["UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "gb18030"] {
        for text in ["\u{FEFF}", "\u{FEFF}a", "\u{FEFF}汉上下\r\n"] {
            assert_eq!(name(&encoded(text, encoding)), encoding, "{text}");
        }
    }
    let detection = detected(&[b"\xEF\xBB\xBF", &*encoded(TEXTS[0].1, "GBK")].concat());
    assert_eq!(detection.encoding, Some(Encoding::GBK));
    assert_says(&detection, "The BOM says UTF-8, but the bytes overrule it");
    assert_eq!(name(b"\xFF\xFEplain text after all\r\n"), "UTF-8");
}

#[test]
fn ascii_is_ascii_whatever_its_controls() {
    for text in [
        "",
        "plain\n",
        "\x1B[1mbold\x1B(B\x1B[m\n",
        "8=FIX.4.2\x019=65\x0135=A\x0149=SERVER\x01",
        "old\r\n\x1A",
        "id,name\n1,Zoe\0\n2,Ann\n",
    ] {
        assert_eq!(name(text.as_bytes()), "US-ASCII", "{text:?}");
    }
}

#[test]
fn data_is_binary() {
    for len in [16, 4097, 100_000] {
        assert_eq!(detected(&vec![0xFF; len]).encoding, None);
    }
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(40_000).collect();
    let script = "#!/bin/sh\ntail -n +4 \"$0\" | tar xz\n".repeat(250);
    let offsets: Vec<u8> = (0..2000_u32)
        .flat_map(|entry| [40 + entry * 37 % 80, 4000 + entry * 61])
        .flat_map(u32::to_le_bytes)
        .collect();
    let mut tar = vec![0; 512];
    for (at, field) in
        [(0, "notes.txt"), (100, "0000644"), (108, "0001750"), (124, "00000047040"), (257, "ustar")]
    {
        tar[at..at + field.len()].copy_from_slice(field.as_bytes());
    }
    tar.extend(script.as_bytes());
    for bytes in [
        b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x10\x08\x06\0\0\0\x1F\xF3\xFFa".as_slice(),
        b"%PDF-1.4\n1 0 obj\n",
        &[0; 4096],
        &noise,
        &[b"\xFF\xFE", noise.as_slice()].concat(),
        &[script.as_bytes(), &noise].concat(),
        &tar,
        &offsets,
    ] {
        assert_eq!(name(bytes), "binary", "{:x?}", &bytes[..12]);
    }
    assert_eq!(name(&[script.as_bytes(), &[0; 300], script.as_bytes()].concat()), "US-ASCII");
}

#[test]
fn one_deep_byte_is_found_wherever_it_is() {
    let rows = |text: &str, encoding, count| encoded(text, encoding).repeat(count);
    for (filler, late, encoding) in [
        ("1,plain row\n", "2,baker’s tray\n", "windows-1252"),
        ("1,Grüße für später\n", "2,zahlen Sie 5 € bitte\n", "ISO-8859-15"),
        ("1,请大家准时参加\n", "2,表情😀\n", "gb18030"),
        ("1,plain row\n", "2,明日の会議\n", "ISO-2022-JP"),
    ] {
        let bytes =
            [rows(filler, encoding, 71_234), rows(late, encoding, 1), rows(filler, encoding, 9_000)].concat();
        assert_eq!(name(&bytes), encoding);
    }
}

#[test]
fn a_glance_does_not_call_a_large_file_ascii() {
    let bytes = [b"1,plain row\n".repeat(20_000), "é\n".into(), b"1,plain row\n".repeat(80_000)].concat();
    assert_eq!(detect::glance(&bytes, &Hints::default()).encoding, Some(Encoding::UTF_8));
}

#[test]
fn the_narrower_standard_is_said_not_to_be_enough() {
    for (text, encoding, words) in [
        ("欢迎光临喆园茶馆", "GBK", "needs GBK: 喆 is outside GB2312"),
        ("欢迎光临茶馆", "GBK", "fits GB2312"),
        ("欢迎光临喆园茶馆😀", "gb18030", "needs gb18030: 😀 is outside GBK"),
        ("①午前の部です", "Shift_JIS", "needs CP932: ①"),
        ("오늘 저녁은 똠양꿍입니다", "EUC-KR", "needs CP949: 똠"),
        ("It’s a café", "windows-1252", "needs windows-1252: ’ is outside ISO-8859-1"),
    ] {
        assert_says(&detected(&encoded(text, encoding)), words);
    }
}

#[test]
fn hints_and_declarations_steer_a_close_call_only() {
    let best = |bytes: &[u8], hints| with(bytes, &hints).encoding.unwrap().name();
    let lang = |tags: &str| Hints { languages: tags.parse().unwrap(), ..Hints::default() };
    let only =
        |names: &[&str]| Hints { only: names.iter().map(|name| named(name)).collect(), ..Hints::default() };
    let header = |value: &str| Hints { content_type: Some(value.into()), ..Hints::default() };
    assert_eq!(best(b"\xB0\xA1", lang("ko")), "EUC-KR");
    assert_eq!(best(b"\xB0\xA1", lang("zh")), "GBK");
    assert_eq!(best(b"\xB0\xA1", header("text/plain; charset=gb2312")), "GBK");
    assert_eq!(best(b"caf\xE9", only(&["ISO-8859-1", "Big5"])), "ISO-8859-1");
    assert_eq!(best("café".as_bytes(), only(&["GBK", "Big5"])), "GBK");
    assert_eq!(best(b"plain", only(&["KOI8-R"])), "KOI8-R");
    assert_eq!(best(b"caf\xE9", Hints { encoding: Some(Encoding::BIG5), ..Hints::default() }), "Big5");

    let page = encoded(&format!("<meta charset=big5><p>{}", TEXTS[0].1), "GBK");
    assert_eq!(best(&page, lang("ko")), "GBK");
    assert_says(&detected(&page), "says big5, but the bytes overrule it");
}

#[test]
fn a_foreign_name_or_a_table_of_letters_does_not_overrule_a_declaration() {
    let page = encoded("<meta charset=iso-8859-1><p>Fix a leak in the parser (Jan Pokorný)", "ISO-8859-1");
    assert_eq!(name(&page), "windows-1252");
    let table: Vec<u8> =
        b"# coding: iso-8859-5\nsigns = '".iter().copied().chain((0xA1..=0xFF).step_by(3)).collect();
    assert_eq!(name(&table), "ISO-8859-5");
}

#[test]
fn text_in_no_known_encoding_gets_no_confidence() {
    let mut random = fastrand::Rng::with_seed(2);
    let bytes: Vec<u8> = (0..3000).map(|at| if at % 40 == 39 { b'\n' } else { random.u8(0x80..) }).collect();
    let detection = detected(&bytes);
    assert!(detection.ambiguous && detection.confidence < 0.01);
    assert_says(&detection, "No reading is much like any language");
}

#[test]
fn one_detection_gives_the_named_encoding_and_the_guess() {
    let bytes = encoded(TEXTS[0].1, "GBK");
    let detection = with(&bytes, &Hints { encoding: Some(Encoding::BIG5), ..Hints::default() });
    assert_eq!((detection.encoding, detection.guessed()), (Some(Encoding::BIG5), &detected(&bytes)));
}

#[test]
fn an_ambiguous_answer_is_never_shown_as_sure() {
    let detection = detected(&encoded("图纸", "GBK"));
    assert!(detection.ambiguous && detection.confidence < detect::SURE);
    assert!(detection.candidates.is_sorted_by(|a, b| a.confidence >= b.confidence));
}

#[test]
fn keys_and_escapes_are_in_no_language() {
    for text in ["title=Caf\\u00e9 cr\\u00e8me\nsave=\\u4fdd\\u5b58\n", "db.pwd=dd\nwd=y\n", "dd"] {
        assert_eq!(detected(text.as_bytes()).language, None, "{text}");
    }
}

#[test]
fn a_stray_byte_does_not_hide_a_shifted_encoding() {
    for text in ["会議", &"明日の会議は午前十時から行います。".repeat(20)] {
        let sound = encoded(text, "ISO-2022-JP");
        for place in [0, 5, sound.len() - 3, sound.len()] {
            assert_eq!(name(&[&sound[..place], b"\xFF", &sound[place..]].concat()), "ISO-2022-JP", "{place}");
        }
    }
}

#[test]
fn a_known_format_is_named() {
    let kind = |bytes: &[u8]| detected(bytes).binary_kind.map(|kind| kind.to_string());
    let gzip = b"\x1F\x8B\x08\0\0\0\0\0\0\x03\xCB\xC8\xE4\x02\0\x7A\x7A\x6F\xED\x03\0\0\0";
    for (bytes, wanted) in [
        (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x10".as_slice(), "PNG image"),
        (b"PK\x03\x04\x0A\0\0\0\0\0\x21\x58\x21\x58\0\0\0\0\0\0\0\0\0\0\0\0\x01\0\0\0a", "ZIP file"),
        (b"ID3\x03\0\0\0\0\0\x0FTIT2\0\0\0\x05\0\0\0Song", "MP3 audio"),
        (b"%PDF-1.4\n1 0 obj\n", "PDF file"),
        (gzip, "gzip file"),
    ] {
        assert_eq!(kind(bytes).as_deref(), Some(wanted));
    }
    assert_says(&detected(gzip), "gzip -dc FILE | mojiscope detect");
    assert_eq!((kind(b"BMW and MZ are makes\n"), kind(b"ID3 is a kind of tag\n")), (None, None));
}

#[test]
fn each_name_in_a_list_has_its_own_language() {
    for (names, encoding) in [
        ("Nièvre Žirovnica Šiauliai Mladá Bács-Kiskun Drôme Småland Córdoba", "windows-1252"),
        ("Corrèze Šentjur Bodø Pará Isère Jönköping", "windows-1252"),
        ("Timişoara Córdoba Děčín Köln Kraśnik Győr", "windows-1250"),
    ] {
        let rows: String = names.split(' ').flat_map(|name| ["7,Leeds\r\n8,", name, "\r\n"]).collect();
        let detection = detected(&encoded(&rows, encoding));
        assert_eq!((detection.encoding, detection.others.len()), (Some(named(encoding)), 0), "{names}");
    }
}

#[test]
fn a_look_alike_in_a_latin_name_is_cyrillic() {
    for text in [
        "int pending_requеsts = 0;",
        "// the сamera follows",
        "load(dwСachedLineNum);",
        "////////////////////////////////\n\t\t\tLоadable,\n",
    ] {
        for encoding in ["UTF-8", "windows-1251"] {
            assert_eq!(name(&encoded(text, encoding)), encoding, "{text}");
        }
    }
    for text in ["et voilà", "This was written by Anna Möller."] {
        assert_eq!(name(&encoded(text, "windows-1252")), "windows-1252");
    }
}

#[test]
fn signs_are_no_evidence_for_a_rare_page() {
    let rule = format!("//{}\n", "¯".repeat(60));
    for text in
        [&rule, "// Copyright© 2003 the authors\n", "// © 2003 the authors\n", "a grid of 3 × 4 cells\n"]
    {
        assert_eq!(name(&encoded(text, "windows-1252")), "windows-1252", "{text}");
    }
    let bytes = [encoded(&rule, "windows-1252"), encoded("// список материалов\n", "windows-1251")].concat();
    assert_eq!((name(&bytes), detected(&bytes).others.len()), ("windows-1251", 0));
}

#[test]
fn one_byte_does_not_overrule_a_declaration() {
    for word in [b"caf\xE9".as_slice(), b"M\xFCller", b"item_\xF1amera", b"R\xC3"] {
        let bytes = [b"<?xml version='1.0' encoding='windows-1251'?>\n<a>", word, b"</a>"].concat();
        assert_eq!(name(&bytes), "windows-1251", "{}", word.escape_ascii());
    }
}

#[test]
fn what_is_not_utf8_is_the_other_named_encoding() {
    let hints = Hints { only: vec![Encoding::UTF_8, Encoding::WINDOWS_1251], ..Hints::default() };
    for bytes in [b"L\xEEadable".as_slice(), b"caf\xC3", b"x\xFAq\xBD\xB3z\xDA"] {
        let detection = with(bytes, &hints);
        assert_eq!((detection.encoding, detection.ambiguous), (Some(Encoding::WINDOWS_1251), false));
    }
    assert_eq!(with("café".as_bytes(), &hints).encoding, Some(Encoding::UTF_8));
}
