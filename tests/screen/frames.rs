//! Snapshots of each pane and mode, with their colours.

use mojiscope::internals::{
    layout::{Symbols, Theme},
    tui::{Target, ViewOptions},
};

use crate::{
    driver::{Driver, bytes, options, sample},
    support::assert_snapshot,
};

const USUAL: (u16, u16) = (80, 24);
const SIZES: [(u16, u16); 3] = [USUAL, (160, 30), (40, 10)];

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
        ("fix", "orders.csv", "F"),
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
        ("coloured_by_column", "subtitle.srt", "u"),
        ("selection", "login.php", "j v j l y"),
        ("prompt", "login.php", "/登录"),
    ];
    for (name, file, keys) in scenes {
        snapshot(name, sample(file), options(), USUAL, keys);
    }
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
