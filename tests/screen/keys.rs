//! What each key does.

use crossterm::event::{MouseButton::Left, MouseEventKind};
use mojiscope::{
    codec::Encoding,
    detect::Hints,
    internals::settings::Settings,
    internals::tui::{Effect, Target, ViewOptions},
};

use crate::{
    driver::{Driver, ERROR, bytes, file, options, sample},
    support::Scratch,
};

/// Presses each group of keys in turn, and checks where the cursor is after it.
#[track_caller]
fn walk(driver: &mut Driver, steps: &[(&str, usize)]) {
    for &(keys, offset) in steps {
        assert_eq!(driver.press(keys).cursor(), offset, "after {keys}:\n{}", driver.text());
    }
}

fn forced(target: Target, encoding: Encoding) -> Driver {
    let hints = Hints { encoding: Some(encoding), ..Hints::default() };
    Driver::with(
        target,
        ViewOptions { settings: Settings { hints, ..Settings::default() }, ..options() },
        (80, 24),
    )
}

#[test]
fn movement_in_the_hex_view() {
    let mut driver = Driver::new(bytes("a中文".to_owned() + &"0123456789\n".repeat(100)));
    walk(
        &mut driver,
        &[("", 1), ("w", 4), ("l", 5), ("b", 4), ("b b b", 0), ("j Right", 17), ("$", 31), ("0", 16)],
    );
    walk(
        &mut driver,
        &[
            ("PgDn", 256),
            ("Ctrl-u", 128),
            ("Space", 368),
            ("Ctrl-b Ctrl-b", 0),
            ("G", 1106),
            ("l j w", 1106),
            ("g k h", 0),
        ],
    );
}

#[test]
fn movement_in_the_text_view_keeps_its_column() {
    let mut driver = Driver::new(bytes("中文字\nabcdef\n\nlast"));
    walk(&mut driver, &[("t l l", 6), ("j", 14), ("k", 6), ("$", 9), ("j j", 17), ("j $", 21), ("h", 20)]);
}

#[test]
fn going_to_a_place_and_back() {
    let mut driver = Driver::new(bytes("0123456789\n".repeat(100)));
    walk(&mut driver, &[(":0x20 Enter", 32), (":+16 Enter", 48), (":50% Enter", 550), (":L3 Enter", 22)]);
    walk(&mut driver, &[("Backspace", 550), ("Backspace Backspace", 32), (":L101 Enter", 32)]);
    driver.shows("ends before line 101").press(":zz Enter").shows("is no place");
    driver.press(":9999 Enter").shows("past the end");
}

#[test]
fn searching_wraps_and_can_try_every_encoding() {
    let mut driver = Driver::new(bytes("one 中 two 中 three"));
    walk(&mut driver, &[("g /U+4E2D Enter", 4), ("n", 12), ("n", 4), ("N", 12), ("/0x74 Enter", 16)]);

    let mut driver = forced(sample("subtitle.srt"), Encoding::UTF_8);
    driver.press("/火車 Enter").shows("No match").press("/火車 Tab Enter").shows("Found in Big5");
    assert_eq!(driver.cursor(), 38);
}

#[test]
fn a_mixed_file_is_read_and_searched_stretch_by_stretch() {
    let mut driver = Driver::new(sample("server.log"));
    driver.press("t").shows("收到第一个请求").shows("数据库连接失败");
    driver.press("g /连接 Enter").shows("line 3, column 13").press("n").shows("line 4, column 10");
}

#[test]
fn runs_and_differences() {
    let text = format!("aé中b{}ü", "x".repeat(100_000));
    let mut driver = Driver::new(bytes(text.clone()));
    walk(
        &mut driver,
        &[("g }", 1), ("}", 100_007), ("}", 1), ("{", 100_007), ("{", 1), ("c d", 100_007), ("D", 1)],
    );
    walk(
        &mut forced(bytes(Encoding::UTF_16BE.encode(&text).unwrap()), Encoding::UTF_16BE),
        &[("", 2), ("}", 200_008)],
    );
}

#[test]
fn picking_and_comparing_encodings() {
    let mut driver = Driver::new(sample("subtitle.srt"));
    driver
        .shows("這 U+9019")
        .press("e 936 Enter")
        .shows("硂 U+7842")
        .press("e big5 Enter")
        .shows("這 U+9019");
    driver.press("> <").shows("這 U+9019").press("a utf8 Enter").shows("Not valid UTF-8");
    driver
        .press("Tab")
        .shows("這 U+9019")
        .press("x")
        .shows("Not valid UTF-8")
        .press("x")
        .shows("only one encoding");
    driver
        .press("c a Enter a")
        .shows("Four columns is the most")
        .press("e nonsense Enter")
        .shows("No encoding matches");
}

#[test]
fn a_wrong_choice_of_encoding_is_named_before_the_faults_that_it_makes() {
    forced(sample("subtitle.srt"), Encoding::GBK).shows("It reads better as Big5");
    forced(sample("subtitle.srt"), Encoding::BIG5).shows("Big5 throughout");
    forced(bytes("plain\n"), Encoding::GBK).shows("GBK throughout, no faults.\n").shows("GBK 100%");
}

#[test]
fn copying_in_each_form() {
    let mut driver = forced(bytes(b"\xF0\x9F\x80\x84\"\xFF\n"), Encoding::UTF_8);
    driver.press("g y t v G y h g v G y e");
    let expected = ["🀄", "F0 9F 80 84 22 FF 0A", r#"\uD83C\uDC04\"\xFF\n"#];
    assert_eq!(driver.effects, expected.map(|text| Effect::Copy(text.into())));
}

#[test]
fn the_clipboards_limit_is_on_the_text_that_is_sent() {
    let mut driver = Driver::new(bytes("a".repeat(30_000)));
    assert_eq!(driver.press("v G y h").shows("As hex that is 87 KiB").effects, []);
    assert_eq!(driver.press("y t").effects.len(), 1);
}

#[test]
fn the_mouse_places_selects_and_scrolls() {
    let mut driver = Driver::new(bytes("0123456789\n".repeat(100)));
    assert_eq!(driver.mouse(MouseEventKind::Down(Left), 12, 4).cursor(), 17);
    driver.mouse(MouseEventKind::Drag(Left), 62, 5).shows("19 bytes selected");
    assert_eq!(driver.press("Esc").mouse(MouseEventKind::ScrollDown, 0, 0).cursor(), 51);
    assert_eq!(driver.mouse(MouseEventKind::Down(Left), 79, 16).cursor(), 1015);
}

#[test]
fn findings_are_reached_even_past_those_listed() {
    let line = b"sound \xC3\xA9, cut \xE4\xB8.\n";
    let mut driver = Driver::new(bytes(line.repeat(1500)));
    let fault = |index: usize| index * line.len() + 14;
    walk(&mut driver, &[("", fault(0)), ("]", fault(1)), ("f j Enter", fault(2)), ("[", fault(1))]);
    walk(&mut driver, &[("G [", fault(1499)), ("[", fault(1498)), ("]", fault(1499))]);
    assert!(driver.shows("1500:14").tinted(ERROR).contains("E4 B8"));
    walk(&mut driver, &[("]", fault(0)), ("[", fault(1499)), ("G ]", fault(0))]);
}

#[test]
fn unbroken_text_is_read_rightly_after_a_jump() {
    let text = [b"a", &b"\xB0\xA1".repeat(1 << 20)[..]].concat();
    let mut driver = forced(bytes(text), Encoding::GBK);
    for keys in ["G", ":50% Enter", "t PgUp"] {
        driver.press(keys).shows("啊 U+554A");
        assert!(!driver.text().contains("provisional"));
    }
}

#[test]
fn a_late_result_changes_the_verdict_and_not_the_cursor() {
    let text = ["é plain\n".repeat(100_000).as_bytes(), b"\xC3\xA9 \xE4\xB8.\n"].concat();
    let mut driver = Driver::new(bytes(text));
    assert_eq!(driver.shows("100001:3").cursor(), 0);
}

#[test]
fn a_folder_opens_a_file_at_its_fault_and_esc_returns() {
    let scratch = Scratch::with(&[("a.php", b"<?php\n"), ("lib/b.txt", b"\xC3\xA9\n\xC3\xA9 \xE4\xB8.\n")]);
    let mut driver = Driver::new(Target::Folder(scratch.path("")));
    assert_eq!(driver.shows("2 files checked").press("Enter").cursor(), 6);
    driver.press("v Esc").shows("line 2").press("Esc").shows("b.txt:2:3");
    scratch.write("lib/b.txt", "mended\n");
    driver.press("r").shows("No errors or warnings");
}

#[test]
fn a_declined_fix_writes_nothing() {
    let script = b"\xEF\xBB\xBF#!/bin/sh\n";
    let scratch = Scratch::with(&[("run.sh", script)]);
    Driver::new(file(scratch.path("run.sh")))
        .shows("F fixes it")
        .press("F")
        .shows("Write 1 of 1 change?")
        .press("Enter F n");
    assert_eq!(scratch.read("run.sh"), script);
    Driver::new(bytes(script)).press("F").shows("Only a file can be changed");
}

#[test]
#[cfg(unix)]
fn a_mapped_file_that_shrinks_is_reloaded() {
    let scratch = Scratch::with(&[("big.log", "a line\n".repeat(400_000).as_bytes())]);
    let mut driver = Driver::new(file(scratch.path("big.log")));
    driver.press("G");
    scratch.write("big.log", "short\n");
    driver.text();
    driver.wait();
    assert_eq!(driver.shows("The file shrank").cursor(), 5);
}

#[test]
fn quitting_works_anywhere_but_in_a_prompt() {
    let mut driver = Driver::new(sample("login.php"));
    driver.press("/q Esc e q Esc");
    assert_eq!(driver.effects, []);
    driver.press("/ Ctrl-c Ctrl-z Esc F1").shows("Keys and legend").press("q");
    assert_eq!(driver.effects, [Effect::Quit, Effect::Suspend, Effect::Quit]);
}
