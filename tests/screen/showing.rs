//! A fault shows where it is, and the screen says what is on it.

use std::io::Write;

use crossterm::event::Event;
use mojiscope::{
    codec::Encoding,
    internals::{
        layout::Symbols,
        tui::{Effect, Target, ViewOptions},
    },
};
use ratatui::style::Color;

use crate::{
    driver::{Driver, ERROR, MENDED, WARNING, bytes, file, options, program, sample},
    support::Scratch,
};

fn has_red(driver: &Driver) -> bool {
    driver.cells().iter().flatten().any(|cell| cell.fg == Color::Indexed(197))
}

#[test]
fn only_what_is_garbled_is_tinted_and_its_mended_text_is_beside_it() {
    let mut driver = Driver::new(bytes("1,José\n2,MÃ¼ller\n3,FranÃ§ois\n"));
    assert_eq!(driver.cursor(), 11, "the first wrong byte");
    driver.shows("Ã¼ was ü:  ü → UTF-8 C3 BC → read as windows-1252 Ã ¼ → saved as C3 83 C2 BC").press("t g");
    assert_eq!([WARNING, MENDED].map(|paper| driver.tinted(paper)), ["Ã¼ Ã§", "ü ç"]);
    assert_eq!(driver.text().matches("José").count(), 1);
    driver.press("Tab ] v $ y t M").lacks("Mended").press("M").shows("Müller");
    assert_eq!(driver.effects, [Effect::Copy("üller\n".into())]);
}

#[test]
fn a_file_that_is_garbled_throughout_is_shown_mended_to_its_end() {
    let line = "Le cafÃ© est prÃªt, merci Ã©normÃ©ment.\n";
    Driver::new(bytes(line.repeat(1200) + "DerniÃ¨re ligne.\n")).press("t G").shows("Dernière ligne.");
}

#[test]
fn mojibake_in_escapes_is_tinted_and_shown_mended() {
    let scratch = Scratch::with(&[("a.json", br#"{"name": "Fran\u00c3\u00a7ois"}"#)]);
    let mut driver = Driver::new(file(scratch.path("a.json")));
    assert!(driver.press("t g").shows("\"François\"").tinted(WARNING).contains(r"\u00c3\u00a7"));
}

#[test]
fn the_return_that_breaks_a_script_is_tinted() {
    assert_eq!(Driver::new(bytes("#!/bin/sh\r\necho\r\n")).press("t g").tinted(ERROR), "←");
}

#[test]
fn red_means_broken() {
    let mut driver = Driver::new(sample("subtitle.srt"));
    assert!(!has_red(driver.shows("Big5 colours").shows("u UTF-8 check")));
    assert!(has_red(driver.press("u").shows("UTF-8 colours")));
    assert!(!has_red(&Driver::new(bytes(program()))));
}

#[test]
fn the_title_and_the_verdict_describe_what_is_on_show() {
    let mut driver = Driver::new(sample("subtitle.srt"));
    driver.press("e gbk Enter").shows("shown as GBK").shows("Showing GBK (<1%); it reads best as Big5.");
}

#[test]
fn lines_that_read_alike_appear_once() {
    let mut driver = Driver::new(sample("subtitle.srt"));
    assert_eq!(driver.press("c t").text().matches("00:00:01,200").count(), 1);
    assert_eq!(driver.click("硂").shows("›GBK").cursor(), 34);
}

#[test]
fn a_string_in_binary_data_is_ranked_and_explained_by_itself() {
    for keys in ["e Enter", "c"] {
        let mut driver = Driver::new(bytes(program()));
        driver.press(":0x44 Enter").press(keys).shows("the 24 bytes at 0x3D read best as Shift_JIS");
    }
    Driver::new(bytes(program())).press(":0x44 Enter m").shows("\n ファイルが見つかりません\n");
}

#[test]
fn binary_data_opens_with_its_kind_and_its_strings_and_no_red() {
    let mut driver = Driver::new(bytes(program()));
    driver.shows("ELF file").shows("F·ü·r·").shows("見つかり").press(":0x9 Enter").shows("in no string");
    assert!(!has_red(&driver) && !has_red(driver.press("t")));
    driver.press("t /見つかり Enter").shows("Match 1 of 1").shows("This string is Shift_JIS");
}

#[test]
fn the_list_of_strings_is_filtered_and_leads_to_each_in_its_encoding() {
    let mut driver = Driver::new(bytes([program(), b"\0plain words\0".to_vec()].concat()));
    driver.press("s").shows("plain words").press("Tab").lacks("plain words").shows("Für Elise 月光");
    driver.press("jis").lacks("Elise").press("Backspace Backspace Backspace ELISE").shows("1 of 1");
    driver.press("Esc e gbk Enter s Enter").shows("F·ü·r·").shows("This string is UTF-16LE");
    assert_eq!(driver.cursor(), 0x21);
    driver.press("s zz").shows("None matches").press("Enter").shows("None matches");
}

#[test]
fn a_string_at_the_edge_of_a_block_is_read_whole() {
    let text = Encoding::GBK.encode("这个问题没有答案").unwrap();
    let data = [vec![0; (24 << 10) - 7], text, vec![0; 999]].concat();
    Driver::new(bytes(data)).press(":0x6000 Enter").shows("这个问题").shows("没有答案");
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_lists_its_garbled_names() {
    let scratch = Scratch::with(&[("tree/cafÃ© crÃ¨me/a.txt", b"plain\n")]);
    let mut driver = Driver::new(Target::Folder(scratch.path("tree")));
    driver.shows("1 warning").shows("garbled-name").shows("café crème").lacks(":1:1");
    driver.press("F").shows("`mojiscope fix --names` mends names");
}

#[test]
fn decoding_starts_where_the_user_says() {
    let mut driver = Driver::new(bytes(program()));
    driver
        .press("e utf-16le Enter :0x21 Enter")
        .lacks("U+0046")
        .press("A")
        .shows("U+0046")
        .press("A")
        .lacks("U+0046");
}

#[test]
fn a_cell_of_a_long_line_is_explained_by_itself() {
    Driver::new(sample("dump.sql")).press("/Bj Enter m").shows("\n Björk\n").lacks("INSERT");
}

#[test]
fn a_cluster_is_one_step_and_its_parts_are_counted() {
    let mut driver = Driver::new(bytes("👨\u{200D}👩\u{200D}👧e\u{301}!"));
    driver.press("t").shows("1 of 5 in the emoji \"family: man, woman, girl\"").press("w").shows("2 of 5");
    driver
        .press("l")
        .shows("composed: é U+00E9 LATIN SMALL LETTER E WITH ACUTE")
        .press("l")
        .shows("EXCLAMATION");
}

#[test]
fn no_row_of_a_long_line_ends_halfway() {
    let mut driver = Driver::with(bytes("0123456789".repeat(30_000)), options(), (200, 60));
    for keys in ["t", "PgDn", ":50% Enter", "PgUp k k"] {
        let text = driver.press(keys).text();
        let widths =
            text.lines().skip(3).take(55).map(|row| row.split([' ', '░', '▲', '▼']).map(str::len).max());
        assert!(widths.map(Option::unwrap).all(|width| width > 120), "after {keys}:\n{text}");
    }
}

#[test]
fn plain_marks_and_cjk_widths_are_two_options() {
    let driver = |symbols| Driver::with(bytes("Müller"), ViewOptions { symbols, ..options() }, (80, 24));
    let width = |symbols| {
        let cells = driver(symbols).press("t").cells().concat();
        ratatui::buffer::CellWidth::cell_width(
            cells.iter().find(|cell| cell.symbol().ends_with('ü')).unwrap(),
        )
    };
    assert_eq!([Symbols::Ascii, Symbols::CjkWidths].map(width), [1, 2]);
}

#[test]
fn the_row_width_can_be_set() {
    let mut driver = Driver::new(bytes("0123456789\n".repeat(100)));
    assert_eq!(driver.press("=11 Enter j j").cursor(), 22);
    driver.press("=99 Enter").shows("Only 17 bytes fit").press("=0 Enter").shows("1 to 128");
    assert_eq!(driver.press("= Enter g j").cursor(), 16);
}

#[test]
fn what_looks_clickable_is() {
    let mut driver = Driver::with(sample("orders.csv"), options(), (120, 35));
    driver.click("invalid-bytes").shows("› 5:7").shows("Not valid UTF-8");
    driver.click("Mended").shows("›Mended").click("text  ").shows("t hex");
    driver
        .click("1 error")
        .shows("F fix this one")
        .click("Esc")
        .press("[")
        .click("F mends")
        .shows("Write 2 of 2");
}

#[test]
fn help_has_every_key_on_one_page_and_in_a_folder_only_those_that_work() {
    let mut driver = Driver::new(sample("login.php"));
    driver
        .press("?")
        .shows("choose and write fixes")
        .shows("select, copy")
        .shows("half a page")
        .shows("back from a jump");
    driver.send(&Event::Resize(120, 35));
    driver.shows("byte order mark").lacks("more");
    Driver::new(Target::Folder("tests/samples".into())).press("?").shows("open the file").lacks("compare");
}

#[test]
fn a_log_is_followed_until_the_cursor_moves() {
    let scratch = Scratch::with(&[("app.log", "09:00 服务已启动，监听端口\n".repeat(40).as_bytes())]);
    let append = |line: &[u8]| {
        std::fs::File::options().append(true).open(scratch.path("app.log")).unwrap().write_all(line).unwrap();
    };
    let mut driver = Driver::new(file(scratch.path("app.log")));
    driver.shows("G follow").press("t G").shows("following");
    append(&Encoding::GBK.encode("09:01 数据库连接失败，正在重试\n").unwrap());
    driver.wait_for("41 GBK").shows("41:1 GBK text");
    assert_eq!(driver.tinted(ERROR), "数据库连接失败，正在重试");

    let cursor = driver.press("k").cursor();
    driver.press("F");
    append(&b"09:02 ok\n".repeat(100));
    driver.wait_for("2.35 KiB").shows("1 line of GBK").press("y").shows("still growing");
    assert_eq!(driver.press("Esc").lacks("following").cursor(), cursor);
}
