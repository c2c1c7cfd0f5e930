//! `mojiscope dump`, and `view` where there is no terminal.

mod support;

use std::{io::Read, process::Stdio};

use mojiscope::codec::Encoding;
use support::{Scratch, assert_snapshot};

fn samples() -> Scratch {
    Scratch::with(&[
        ("subtitle.srt", include_bytes!("samples/subtitle.srt")),
        ("server.log", include_bytes!("samples/server.log")),
        ("characters.txt", include_bytes!("samples/characters.txt")),
    ])
}

#[test]
fn rows_in_each_form() {
    let scratch = samples();
    for (name, args) in [
        ("detected", "subtitle.srt"),
        ("mixed", "server.log"),
        ("compared", "subtitle.srt --compare big5,gbk,utf-8 -s 0x21 -n 24"),
        ("ascii", "characters.txt --ascii"),
        ("cjk_widths", "characters.txt --cjk-widths"),
        ("width", "subtitle.srt --width 12 -n 96"),
        ("coloured", "--hex EFBBBF41E4B8ADE69687FF0A -e utf8 --color always"),
    ] {
        let ran = scratch.run(&format!("dump {args}").split(' ').collect::<Vec<_>>());
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
        assert_snapshot(&format!("dump_{name}"), &ran.text().replace('\x1B', "␛"));
    }
}

#[test]
fn a_file_a_pipe_and_view_without_a_terminal_agree() {
    let scratch = samples();
    let dumped = scratch.run(&["dump", "subtitle.srt"]).stdout;
    assert_eq!(scratch.run(&["subtitle.srt"]).stdout, dumped);
    assert_eq!(scratch.pipe(&["dump"], &scratch.read("subtitle.srt")).stdout, dumped);
    assert_eq!(scratch.pipe(&["view", "-"], &scratch.read("subtitle.srt")).stdout, dumped);
}

#[test]
fn colour_changes_nothing_but_the_colours() {
    let scratch = samples();
    let coloured = scratch.run(&["dump", "characters.txt", "--color", "always"]);
    let plain = scratch.run(&["dump", "characters.txt"]);
    assert_eq!(anstream::adapter::strip_str(coloured.text()).to_string(), plain.text());
}

#[test]
fn no_character_is_lost_between_batches_or_after_a_far_start() {
    let text = "x".to_owned() + &"日本語".repeat(70_000);
    for encoding in [Encoding::GBK, Encoding::ISO_2022_JP, Encoding::UTF_8] {
        let scratch = Scratch::with(&[("long", &encoding.encode(&text).unwrap())]);
        let shown = |start| {
            let ran = scratch.run(&["dump", "long", "-e", encoding.name(), "-s", start]);
            let rows = ran.text().lines().skip(1).map(|row| &row[60..]);
            rows.flat_map(str::chars).filter(|c| !"·»".contains(*c)).collect::<String>()
        };
        assert!(shown("0") == text, "{encoding}");
        for start in ["-100", "-101"] {
            let tail = shown(start);
            assert!(tail.len() > 90 && text.ends_with(&tail), "{encoding} from {start}: {tail}");
        }
    }
}

#[test]
fn bad_usage_gets_one_line_and_status_2() {
    let scratch = samples();
    for (args, reason) in [
        (&["dump", "missing"][..], "missing: "),
        (&["dump", "subtitle.srt", "-s", "1MiB"], "past the end"),
        (&["dump", "subtitle.srt", "--compare", "gbk,big5,utf8,sjis,euc-kr"], "at most 4"),
        (&["."], "mojiscope check"),
    ] {
        let ran = scratch.run(args);
        assert!(
            ran.status == 2 && ran.stderr.contains(reason) && ran.stderr.lines().count() == 1,
            "{}",
            ran.stderr
        );
    }
}

#[test]
#[cfg(unix)]
fn a_length_bounds_an_endless_input() {
    let ran = Scratch::new().run(&["dump", "/dev/zero", "-n", "32"]);
    assert_eq!((ran.status, ran.text().lines().count()), (0, 3));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::with(&[("long", &vec![b'a'; 4 << 20])]);
    let mut child = scratch.command(&["dump", "long"]).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert!(child.wait().unwrap().success());
}
