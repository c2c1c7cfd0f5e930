//! Each command beside its peers.

use std::{fs, time::Duration};

use crate::{
    inputs::{
        ASCII, BIG5, CYRILLIC, EUC_KR, FRENCH, GARBLED, GBK, Inputs, KIB, MB, MIXED, RUSSIAN, SHIFT_JIS,
        UTF_8, UTF_16, WESTERN,
    },
    job::{Job, Output},
    table::{self, race, race_heading, size},
};

pub const LARGE: usize = 256 * MB;

pub fn dump(inputs: &Inputs) {
    race_heading("dump");
    for (content, len, goal) in [
        (GBK, 32 * MB, Some(3.0)),
        (UTF_8, 32 * MB, Some(2.0)),
        (MIXED, 32 * MB, Some(2.0)),
        (GBK, KIB, None),
    ] {
        let on = |line| Job::new(line).on(inputs.file(content, len));
        race(&format!("{}, {}", content.name, size(len)), on("mojiscope dump"), &[on("xxd")], goal);
    }
    let on = |line| Job::new(line).on(inputs.file(GBK, 32 * MB));
    race(
        "GBK in colour, 32 MB",
        on("mojiscope dump --color always"),
        &[on("hexyl --color always")],
        Some(2.0),
    );
    race("three encodings, 32 MB", on("mojiscope dump --compare gbk,big5,utf-8"), &[], None);
}

pub fn detect(inputs: &Inputs) {
    race_heading("detect");
    let tree = inputs.tree(&[GBK, BIG5, SHIFT_JIS, EUC_KR, CYRILLIC, WESTERN, UTF_8, UTF_16], 2000);
    let list = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = list(tree).flat_map(list).collect();
    let on_all = |line| files.iter().fold(Job::new(line), Job::on);
    race("2,000 files in 8 encodings", on_all("mojiscope detect"), &[on_all("chardetect")], Some(3.0));
    for (content, len) in [(GBK, KIB), (GBK, LARGE), (UTF_8, LARGE), (ASCII, LARGE), (MIXED, LARGE)] {
        let ours = Job::new("mojiscope detect").on(inputs.file(content, len));
        race(&format!("{}, {}", content.name, size(len)), ours, &[], None);
    }
    race("each line of GBK, 1 MB", Job::new("mojiscope detect --lines").on(inputs.file(GBK, MB)), &[], None);
}

pub fn check(inputs: &Inputs) {
    race_heading("check");
    let large = [ASCII, UTF_8, RUSSIAN, FRENCH].map(|content| (content, LARGE, Some(2.0)));
    for (content, len, goal) in large.into_iter().chain([(UTF_8, KIB, None)]) {
        let on = |line| Job::new(line).on(inputs.file(content, len));
        race(
            &format!("{}, {}", content.name, size(len)),
            on("mojiscope check --notes"),
            &[on("isutf8")],
            goal,
        );
    }
    // isutf8 stops at the first bad byte, so it is no peer here.
    for content in [GARBLED, MIXED, GBK, CYRILLIC, UTF_16] {
        let ours = Job::new("mojiscope check").on(inputs.file(content, LARGE));
        race(&format!("{}, {}", content.name, size(LARGE)), ours, &[], None);
    }
    let on = |line| Job::new(line).on(inputs.tree(&[ASCII, ASCII, ASCII, UTF_8], 10_000));
    let bom_search = on(r"rg --hidden --encoding none -l (?-u)\xEF\xBB\xBF");
    race("10,000 small files; rg seeks a BOM alone", on("mojiscope check"), &[bom_search], Some(0.67));
}

pub fn explain(inputs: &Inputs) {
    table::heading("explain", &["Input", "mojiscope", "Goal"]);
    for text in [
        "鏂囦欢",
        "CrÃ¨me brÃ»lÃ©e",
        "/search?q=%CC%EC%C6%F8%D4%A4%B1%A8",
        "今天的会议改到下午三点",
        "U+1F004",
    ] {
        let time = crate::job::race(&[Job::new("mojiscope explain").on(text)])[0];
        let figure = table::judged(table::time(time), time <= Duration::from_millis(20));
        table::row(&[&format!("`{text}`"), &figure, "20 ms"]);
    }
    race_heading("explain, from a pipe");
    let line = inputs.scratch("garbled line");
    fs::write(&line, "CrÃ¨me brÃ»lÃ©e\n").unwrap();
    let [ours, peer] = ["mojiscope explain", "ftfy"].map(|command| Job::new(command).piped_from(&line));
    race("one garbled line", ours, &[peer], Some(2.0));
}

pub fn convert(inputs: &Inputs) {
    race_heading("convert");
    let pair = |from: &str, to: &str, is_named| {
        let source = if is_named { format!("-f {from}") } else { String::new() };
        [format!("mojiscope convert {source} -t {to}"), format!("iconv -f {from} -t {to}")]
            .map(|line| Job::new(&line))
    };
    for (content, from, to, goal) in [
        (GBK, "GBK", "UTF-8", 4.0),
        (UTF_8, "UTF-8", "GBK", 3.0),
        (UTF_16, "UTF-16LE", "UTF-8", 2.0),
        (BIG5, "BIG5", "UTF-8", 2.0),
        (SHIFT_JIS, "CP932", "UTF-8", 2.0),
        (EUC_KR, "CP949", "UTF-8", 2.0),
        (CYRILLIC, "CP1251", "UTF-8", 2.0),
        (WESTERN, "CP1252", "UTF-8", 2.0),
    ] {
        let [ours, peer] = pair(from, to, false).map(|job| job.on(inputs.file(content, LARGE)));
        race(&format!("{} (detected) to {to}, 256 MB", content.name), ours, &[peer], Some(goal));
    }
    let gbk = inputs.file(GBK, LARGE);
    let variant = |name, is_named, goal, shape: &dyn Fn(Job) -> Job| {
        let [ours, peer] = pair("GBK", "UTF-8", is_named).map(shape);
        race(name, ours, &[peer], goal);
    };
    variant("GBK (named) to UTF-8, 256 MB", true, Some(4.0), &|job| job.on(&gbk));
    variant("GBK (detected) from a pipe", false, Some(2.0), &|job| job.piped_from(&gbk));
    variant("GBK (detected) into a pipe", false, Some(2.0), &|job| job.on(&gbk).into(Output::Pipe));
    let file = Output::File(inputs.scratch("converted"));
    variant("GBK (detected) into a file", false, Some(2.0), &|job| job.on(&gbk).into(file.clone()));
    variant("GBK (detected), 1 KiB", false, None, &|job| job.on(inputs.file(GBK, KIB)));
    race(
        "UTF-8 with GBK lines, 256 MB",
        Job::new("mojiscope convert").on(inputs.file(MIXED, LARGE)),
        &[],
        None,
    );
    let on = |line| Job::new(line).on(inputs.file(UTF_8, 32 * MB));
    let peer = on("uconv -f utf-8 -t utf-8 -x nfc");
    race("Chinese UTF-8 to NFC, 32 MB", on("mojiscope convert --normalize nfc"), &[peer], Some(2.0));
}

pub fn fix(inputs: &Inputs) {
    race_heading("fix");
    let on = |line| Job::new(line).on(inputs.file(GARBLED, 2 * MB));
    race("preview, garbled lines in 2 MB", on("mojiscope fix --guesses"), &[on("ftfy")], Some(2.0));
    for (content, len) in [(GARBLED, LARGE), (MIXED, LARGE), (UTF_8, KIB)] {
        let ours = Job::new("mojiscope fix --guesses").on(inputs.file(content, len));
        race(&format!("preview, {}, {}", content.name, size(len)), ours, &[], None);
    }
    let copy = inputs.scratch("to mend.txt");
    fs::copy(inputs.file(GARBLED, LARGE), &copy).unwrap();
    let (time, _, heap) =
        Job::new("mojiscope fix --guesses --write --no-backup").on(copy).watch(Duration::from_mins(1));
    table::row(&[
        "write and sync, garbled lines in 256 MB",
        &table::time(time),
        &table::heap(heap),
        "",
        "",
        "",
    ]);
}
