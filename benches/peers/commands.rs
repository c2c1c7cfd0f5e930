//! Each command beside its peers.

use std::{fs, path::Path, time::Duration};

use crate::{
    inputs::{
        ASCII, BIG5, CYRILLIC, Content, EUC_KR, GARBLED, GBK, HARD, Inputs, KIB, LANGUAGES, MB, MIXED,
        SHIFT_JIS, UTF_8, UTF_16, WESTERN,
    },
    job::{Job, Output},
    table::{self, race, race_heading, size},
};

pub const LARGE: usize = 256 * MB;

/// Races `mojiscope COMMAND`, and the peer if there is one, on a file. With no `len` it is the content unrepeated.
fn race_on(
    inputs: &Inputs,
    (content, len): (Content, Option<usize>),
    remark: &str,
    command: &str,
    peer: Option<(&str, Option<f64>)>,
) -> Option<f64> {
    let len = len.unwrap_or_else(|| inputs.unrepeated(content));
    let on = |line: &str| Job::new(line).on(inputs.file(content, len));
    let name = format!("{}{remark}, {}", content.name, size(len));
    let goal = peer.and_then(|(_, goal)| goal);
    race(&name, on(&format!("mojiscope {command}")), peer.map(|(line, _)| on(line)).as_slice(), goal)
}

pub fn dump(inputs: &Inputs) {
    race_heading("dump");
    for content in [GBK, UTF_8, UTF_16, CYRILLIC, MIXED] {
        race_on(inputs, (content, None), "", "dump", Some(("xxd", Some(3.0))));
    }
    race_on(inputs, (GBK, Some(KIB)), "", "dump", Some(("xxd", None)));
    race_on(
        inputs,
        (GBK, None),
        " in colour",
        "dump --color always",
        Some(("hexyl --color always", Some(2.0))),
    );
    race_on(inputs, (GBK, None), " in three columns", "dump --compare gbk,big5,utf-8", None);
}

/// GNU `strings` looks for ASCII alone.
pub fn strings(inputs: &Inputs) {
    race_heading("strings");
    let beside_gnu = |name: &str, path: &Path, goal| {
        let name = format!("{name}, {}", size(fs::metadata(path).map_or(0, |file| file.len() as usize)));
        race(&name, Job::new("mojiscope strings").on(path), &[Job::new("strings").on(path)], goal)
    };
    for program in ["bash", "perl", "git", "python3"] {
        beside_gnu(program, &Path::new("/usr/bin").join(program), Some(1.0));
    }
    beside_gnu("cargo", Path::new(env!("CARGO")), Some(2.0));
    beside_gnu("random bytes", &inputs.file(HARD[0], LARGE), Some(2.0));
    race_on(inputs, (GBK, None), "", "strings", None);
}

pub fn detect(inputs: &Inputs) {
    race_heading("detect");
    let tree = inputs.tree(&[GBK, BIG5, SHIFT_JIS, EUC_KR, CYRILLIC, WESTERN, UTF_8, UTF_16], 2000);
    let list = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = list(tree).flat_map(list).collect();
    let on_all = |line| files.iter().fold(Job::new(line), Job::on);
    race("2,000 files in 8 encodings", on_all("mojiscope detect"), &[on_all("chardetect")], Some(3.0));
    race_on(inputs, (GBK, Some(KIB)), "", "detect", None);
    for content in [GBK, UTF_8, ASCII, MIXED] {
        race_on(inputs, (content, Some(LARGE)), "", "detect", None);
    }
    race_on(inputs, (GBK, Some(MB)), ", each line", "detect --lines", None);
}

pub fn check(inputs: &Inputs) {
    race_heading("check");
    let beside_isutf8 = |file, goal| race_on(inputs, file, "", "check --notes", Some(("isutf8", goal)));
    table::quote_range(
        "check beside isutf8",
        LANGUAGES.map(|content| beside_isutf8((content, None), Some(2.0))),
    );
    beside_isutf8((ASCII, Some(LARGE)), Some(2.0));
    beside_isutf8((UTF_8, Some(LARGE)), Some(2.0));
    beside_isutf8((UTF_8, Some(KIB)), None);
    // isutf8 has no work to match here: it stops at the first bad byte, and sees no mojibake.
    for content in [GARBLED, MIXED, GBK, CYRILLIC, UTF_16] {
        race_on(inputs, (content, None), "", "check", None);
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
        let time = crate::job::race(&[Job::new("mojiscope explain").on(text)]).unwrap()[0];
        let figure = table::judged(table::time(time), time <= Duration::from_millis(20));
        table::row(&[&format!("`{text}`"), &figure, "20 ms"]);
    }
    race_heading("explain, from a pipe");
    let line = inputs.scratch("garbled line");
    fs::write(&line, "CrÃ¨me brÃ»lÃ©e\n").unwrap();
    let [ours, peer] = ["mojiscope explain", "ftfy"].map(|command| Job::new(command).piped_from(&line));
    race("one garbled line", ours, &[peer], Some(2.0));
}

pub fn diff(inputs: &Inputs) {
    race_heading("diff");
    let beside_diff =
        |(content, len): (Content, usize), remark: &str, change: fn(usize, &[u8]) -> Vec<u8>, goal| {
            let (original, copy) = (inputs.file(content, len), inputs.scratch("changed.txt"));
            let bytes = fs::read(&original).unwrap();
            let lines = bytes.split_inclusive(|&byte| byte == b'\n').zip(1..);
            fs::write(&copy, lines.flat_map(|(line, number)| change(number, line)).collect::<Vec<_>>())
                .unwrap();
            let [ours, peer] = ["mojiscope diff", "diff"].map(|line| Job::new(line).on(&original).on(&copy));
            race(&format!("{}, {}, {remark}", content.name, size(len)), ours, &[peer], goal);
        };
    let edit = |number, line: &[u8]| [if number % 10_000 == 7 { &b"new "[..] } else { b"" }, line].concat();
    let crlf =
        |_, line: &[u8]| line.strip_suffix(b"\n").map_or(line.to_vec(), |text| [text, b"\r\n"].concat());
    for file in [(UTF_8, inputs.unrepeated(UTF_8)), (GBK, inputs.unrepeated(GBK)), (ASCII, LARGE)] {
        beside_diff(file, "one line in 10,000 changed", edit, Some(2.0));
    }
    beside_diff((UTF_8, inputs.unrepeated(UTF_8)), "beside its CRLF form", crlf, Some(2.0));
    beside_diff((UTF_8, KIB), "one line changed", edit, None);
}

pub fn convert(inputs: &Inputs) {
    race_heading("convert");
    let detected = [
        (GBK, "GBK", "UTF-8", 4.0),
        (UTF_8, "UTF-8", "GBK", 3.0),
        (UTF_16, "UTF-16LE", "UTF-8", 2.0),
        (BIG5, "CP950", "UTF-8", 2.0),
        (SHIFT_JIS, "CP932", "UTF-8", 2.0),
        (EUC_KR, "CP949", "UTF-8", 2.0),
        (CYRILLIC, "CP1251", "UTF-8", 2.0),
        (WESTERN, "CP1252", "UTF-8", 2.0),
    ];
    let beside_iconv = |(content, from, to, goal), len| {
        let (command, peer) = (format!("convert -t {to}"), format!("iconv -f {from} -t {to}"));
        race_on(inputs, (content, len), &format!(" (detected) to {to}"), &command, Some((&peer, Some(goal))))
    };
    table::quote_range("convert beside iconv", detected.map(|job| beside_iconv(job, None)));
    for &job in &detected[..3] {
        beside_iconv(job, Some(LARGE));
    }
    let gbk = inputs.file(GBK, LARGE);
    let variant = |name, options, goal, shape: &dyn Fn(Job) -> Job| {
        let lines = [&format!("mojiscope convert {options}"), "iconv -f GBK -t UTF-8"];
        let [ours, peer] = lines.map(Job::new).map(shape);
        race(name, ours, &[peer], goal);
    };
    variant("GBK (named) to UTF-8, 256 MB", "-f GBK", Some(4.0), &|job| job.on(&gbk));
    variant("GBK (detected) from a pipe, 256 MB", "", Some(2.0), &|job| job.piped_from(&gbk));
    variant("GBK (detected) into a pipe, 256 MB", "", Some(2.0), &|job| job.on(&gbk).into(Output::Pipe));
    let file = Output::File(inputs.scratch("converted"));
    variant("GBK (detected) into a file, 256 MB", "", Some(2.0), &|job| job.on(&gbk).into(file.clone()));
    variant("GBK (detected), 1 KiB", "", None, &|job| job.on(inputs.file(GBK, KIB)));
    race_on(inputs, (MIXED, None), "", "convert", None);
    let peer = ("uconv -f utf-8 -t utf-8 -x nfc", Some(2.0));
    race_on(inputs, (UTF_8, None), " to NFC", "convert --normalize nfc", Some(peer));
}

pub fn fix(inputs: &Inputs) {
    race_heading("fix");
    race_on(inputs, (GARBLED, None), " (preview)", "fix --guesses", Some(("ftfy", Some(2.0))));
    for file in [(GARBLED, Some(LARGE)), (MIXED, None), (UTF_8, Some(KIB))] {
        race_on(inputs, file, " (preview)", "fix --guesses", None);
    }
    let copy = inputs.scratch("to mend.txt");
    fs::copy(inputs.file(GARBLED, LARGE), &copy).unwrap();
    let (time, _, heap) =
        Job::new("mojiscope fix --guesses --write --no-backup").on(copy).watch(Duration::from_mins(1));
    table::row(&[
        "English with garbled lines (write and sync), 256 MB",
        &table::time(time),
        &table::heap(heap),
        "",
        "",
        "",
    ]);
}
