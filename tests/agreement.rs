//! Every command sees the same stretches, whatever the size of the chunks and the number of threads.

mod support;

use std::io;

use mojiscope::{
    codec::Encoding,
    detect::Stretch,
    internals::{
        analysis::Analysis,
        findings::{Code, Finding},
        rewrite::{Conversion, Request, fix},
        scan,
        settings::Settings,
        source::Source,
    },
    progress::Progress,
    span::Span,
};
use support::Scratch;

const LINES: &[(&str, &[&str])] = &[
    ("UTF-8", &["订单已经发货，请注意查收。", "Größe und Gewicht prüfen", "é"]),
    ("GBK", &["系统找不到指定的文件。", "12,张伟,北京", "请稍后重试"]),
    ("windows-1251", &["Не удалось открыть файл настроек", "7,Москва,да"]),
    ("Shift_JIS", &["ファイルが見つかりません。", "設定を保存しました"]),
    ("windows-1252", &["Crème brûlée à emporter", "Müller"]),
    ("ISO-2022-JP", &["明日の会議は三時からです。"]),
    ("UTF-16LE", &["the service has stopped", "restarting in five seconds"]),
    ("US-ASCII", &["id,name,city", "", "all is well"]),
];
const DAMAGE: &[&[u8]] = &[b"\xFF", b"\xE4\xB8", b"\xED\xA0\xBD\xED\xBA\x9A", b"\xC3"];

/// Runs of lines in two or three encodings and ASCII, with some damage.
fn mixed_file(rng: &mut fastrand::Rng) -> Vec<u8> {
    let kinds = [rng.usize(..2), rng.usize(..LINES.len()), rng.usize(..LINES.len()), LINES.len() - 1];
    let (line_end, mut bytes) = (rng.choice(["\n", "\r\n"]).unwrap(), Vec::new());
    for _ in 0..rng.usize(2..14) {
        let (name, lines) = LINES[rng.choice(kinds).unwrap()];
        for _ in 0..rng.usize(1..6) {
            if rng.u8(..25) == 0 {
                bytes.extend(*rng.choice(DAMAGE).unwrap());
            }
            let line = format!("{}{line_end}", rng.choice(lines).unwrap());
            bytes.extend(name.parse::<Encoding>().unwrap().encode(&line).unwrap());
        }
    }
    bytes
}

fn analyse(bytes: &[u8], chunk_len: Option<usize>, threads: usize) -> Analysis {
    let settings = Settings {
        chunk_len,
        threads: Some(threads),
        codes: vec![Code::MixedEncodings],
        listed_per_code: usize::MAX,
        listed_stretches: usize::MAX,
        ..Settings::default()
    };
    Analysis::new(Source::from_bytes(bytes.to_vec()).into(), None, settings.into(), &Progress::default())
}

fn named<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<(Span, Option<Encoding>)> {
    findings.map(|finding| (finding.span, finding.stretch)).collect()
}

/// The stretches and the text of a conversion, unless a stretch is too doubtful to convert.
fn converted(file: &Analysis) -> Option<(Vec<Stretch>, Vec<u8>)> {
    let request = Request { lossy: true, ..Request::to(Encoding::UTF_8.into()) };
    let mut text = Vec::new();
    let conversion = Conversion::plan(file, &request).ok()?;
    let stretches = conversion.write(&mut text as &mut dyn io::Write, &Progress::default()).ok()?.stretches;
    Some((stretches.listed, text))
}

#[test]
fn check_convert_fix_and_the_inspector_agree_on_any_grid() {
    let (mut rng, progress) = (fastrand::Rng::with_seed(10), Progress::default());
    let (mut mixed, mut conversions) = (0, 0);
    for _ in 0..120 {
        let bytes = mixed_file(&mut rng);
        let whole = analyse(&bytes, None, 1);
        let (stretches, conversion) = (whole.stretch_map(&progress).listed, converted(&whole));
        let others = stretches.iter().filter(|stretch| !whole.is_main(stretch));
        let others: Vec<_> = others.map(|stretch| (stretch.span, Some(stretch.encoding))).collect();
        mixed += usize::from(others.len() > 1);
        conversions += usize::from(conversion.is_some());
        assert!(conversion.as_ref().is_none_or(|(seen, _)| *seen == stretches));
        for (chunk_len, threads) in [(1, 1), (rng.usize(20..200), 2), (rng.usize(200..900), 5)] {
            let file = analyse(&bytes, Some(chunk_len), threads);
            let about = format!("in chunks of {chunk_len}: {}", bytes.escape_ascii());
            // The inspector shows the stretches of this report, and `check` its findings.
            let report = scan::report_with_overview(&file, &progress);
            assert_eq!(report.stretches.listed, stretches, "{about}");
            assert_eq!(named(report.findings.iter().map(|located| &located.finding)), others, "{about}");
            assert_eq!(
                named(fix::plan(&file, &progress).items.iter().map(|item| &item.finding)),
                others,
                "{about}"
            );
            assert_eq!(converted(&file), conversion, "{about}");
        }
    }
    assert!(mixed > 40 && conversions > 40, "{mixed} mixed, {conversions} converted");
}

#[test]
fn the_commands_count_the_same_stretches_in_a_file_of_many_chunks() {
    let gbk = Encoding::GBK.encode("7,系统找不到指定的文件\n").unwrap();
    let gbk_rows = [&gbk[..], &b"8,plain row\n".repeat(9000)].concat().repeat(12);
    let bytes = ["9,订单已经发货\n".as_bytes(), &gbk_rows].concat().repeat(2);
    let scratch = Scratch::with(&[("rows.csv", &bytes)]);
    let detected = &scratch.run(&["detect", "--format", "json", "rows.csv"]).records()[0];
    let in_gbk =
        detected["segments"].as_array().unwrap().iter().filter(|stretch| stretch["encoding"] == "GBK");
    let place = |record: &serde_json::Value| (record["offset"].clone(), record["length"].clone());
    let places: Vec<_> = in_gbk.map(place).collect();
    assert_eq!(places.len(), 2);
    let checked = scratch.run(&["check", "--format", "json", "rows.csv"]).records();
    assert_eq!(checked.iter().map(place).collect::<Vec<_>>(), places);
    assert!(scratch.run(&["convert", "rows.csv"]).stderr.contains("3 in UTF-8, 2 in GBK"));
    assert!(scratch.run(&["fix", "--guesses", "rows.csv"]).text().contains("fixes 2 findings"));
}
