//! Snapshots of each pane and mode, with their colours.

use mojiscope::internals::{
    layout::{Symbols, Theme},
    tui::{Target, ViewOptions},
};

use crate::{
    driver::{Driver, bytes, options, program, sample},
    support::assert_snapshot,
};

const USUAL: (u16, u16) = (80, 24);
const SIZES: [(u16, u16); 3] = [USUAL, (120, 35), (40, 10)];

fn snapshot(name: &str, target: Target, options: ViewOptions, size: (u16, u16), keys: &str) {
    let picture = Driver::with(target, options, size).press(keys).picture();
    assert_snapshot(&format!("screen_{name}_{}x{}", size.0, size.1), &picture);
}

#[test]
fn every_pane_at_three_sizes() {
    let scenes = [
        ("hex", "login.php", ""),
        ("compare", "subtitle.srt", "c"),
        ("text", "subtitle.srt", "c t"),
        ("picker", "subtitle.srt", "e"),
        ("report", "page.html", "i"),
        ("findings", "orders.csv", "f"),
        ("explanation", "orders.csv", "m"),
        ("mended", "orders.csv", ""),
        ("fix", "dump.sql", "F j Space"),
        ("help", "login.php", "?"),
    ];
    for size in SIZES {
        for (name, file, keys) in scenes {
            snapshot(name, sample(file), options(), size, keys);
        }
        snapshot("folder", Target::Folder("tests/samples".into()), options(), size, "");
    }
}

#[test]
fn every_mode() {
    let scenes = [
        ("hidden_characters", "characters.txt", "g :6 Enter"),
        ("hidden_characters_as_text", "characters.txt", "t"),
        ("fault", "orders.csv", "/0xC32C Enter"),
        ("mixed", "server.log", ""),
        ("mixed_as_text", "server.log", "t"),
        ("coloured_as_utf8", "subtitle.srt", "u"),
        ("mended_as_text", "dump.sql", "t"),
        ("other_reading", "subtitle.srt", "e gbk Enter"),
        ("save", "subtitle.srt", "W"),
        ("save_picker", "subtitle.srt", "W Tab utf"),
        ("overwrite", "subtitle.srt", "W tests/samples/subtitle.srt Enter"),
        ("replace", "orders.csv", "] R é"),
        ("replacement_listed", "orders.csv", "] R é Enter"),
        ("replacement_waiting", "orders.csv", "] R é Enter Esc h"),
        ("fix_stretch", "server.log", "F"),
        ("matches", "subtitle.srt", "t /re:\\d+,\\d+ Enter n"),
        ("filter_menu", "subtitle.srt", "&"),
        ("filtered", "subtitle.srt", "& n"),
        ("following", "server.log", "t G"),
        ("row_width", "login.php", "=12 Enter"),
        ("character", "characters.txt", "/U+0301 Enter Enter"),
        ("legend", "login.php", "? Space"),
        ("selection", "login.php", "j v j l y"),
        ("prompt", "login.php", "/登录"),
    ];
    for (name, file, keys) in scenes {
        snapshot(name, sample(file), options(), USUAL, keys);
    }
    for (name, keys) in [("folder_fix", "F"), ("folder_help", "?"), ("folder_encodings", "e")] {
        snapshot(name, Target::Folder("tests/samples".into()), options(), USUAL, keys);
    }
    for (name, keys) in [
        ("binary", ""),
        ("strings", "s"),
        ("binary_picker", ":0x44 Enter e"),
        ("odd_offset", "/elise Tab Enter"),
    ] {
        snapshot(name, bytes(program()), options(), USUAL, keys);
    }
    let joined = ViewOptions { symbols: Symbols::Joined, ..options() };
    snapshot("emoji", bytes("Crew: 👩\u{200D}🚀 and ❤\u{FE0F}\n"), joined, USUAL, "t w");
    snapshot("empty", bytes(""), options(), USUAL, "");
}

#[test]
fn without_colour_and_without_unicode_marks() {
    snapshot(
        "no_colour",
        sample("orders.csv"),
        ViewOptions { theme: Theme::Monochrome, ..options() },
        USUAL,
        "",
    );
    snapshot(
        "ascii",
        sample("characters.txt"),
        ViewOptions { symbols: Symbols::Ascii, ..options() },
        USUAL,
        "",
    );
}

#[test]
fn with_ascii_marks_an_ascii_file_gives_only_ascii() {
    for keys in ["", "t", "i", "?", "? G", "/", ":", "v l y", "m"] {
        let options = ViewOptions { symbols: Symbols::Ascii, ..options() };
        let mut driver = Driver::with(bytes("plain\ttext\r\n".repeat(40)), options, USUAL);
        let text = driver.press(keys).text();
        assert!(text.is_ascii(), "after {keys:?}:\n{text}");
    }
}
