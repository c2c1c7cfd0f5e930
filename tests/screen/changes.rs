//! What `F`, `R` and `W` write, and what they refuse to.

use mojiscope::{
    codec::Encoding,
    internals::tui::{Effect, Target, ViewOptions},
};

use crate::{
    driver::{Driver, bytes, file, options},
    support::Scratch,
};

const SUBTITLE: &[u8] = include_bytes!("../samples/subtitle.srt");
const GARBLED: &str = "1,MÃ¼ller\n2,José\n3,FranÃ§ois\n4,PeÃ±a\n";

/// Backups go to the scratch folder.
fn drive(scratch: &Scratch, target: Target) -> Driver {
    Driver::with(target, ViewOptions { state_folder: Some(scratch.state()), ..options() }, (120, 24))
}

fn open(name: &str, content: impl AsRef<[u8]>) -> (Scratch, Driver) {
    let scratch = Scratch::with(&[(name, content.as_ref())]);
    let driver = drive(&scratch, file(scratch.path(name)));
    (scratch, driver)
}

fn text(scratch: &Scratch, name: &str) -> String {
    String::from_utf8(scratch.read(name)).unwrap()
}

fn backups(scratch: &Scratch) -> Vec<Vec<u8>> {
    let files = ignore::WalkBuilder::new(scratch.state())
        .hidden(false)
        .build()
        .flatten()
        .filter(|entry| entry.path().parent().is_some_and(|folder| folder.ends_with("work")));
    files.map(|entry| std::fs::read(entry.path()).unwrap()).collect()
}

#[test]
fn a_fix_that_is_left_stays_as_it_was() {
    let (scratch, mut driver) = open("names.csv", GARBLED);
    driver.press("F").shows("3:3  FranÃ§ois → François").press("j Space").shows("Write 2 of 3");
    driver
        .press("Enter")
        .shows("line 3")
        .press("F")
        .shows("Write 2 of 3")
        .press("y")
        .shows("Wrote 2 changes");
    assert_eq!(text(&scratch, "names.csv"), "1,Müller\n2,José\n3,FranÃ§ois\n4,Peña\n");
    assert_eq!(backups(&scratch), [GARBLED.as_bytes()]);
}

#[test]
fn the_cells_of_one_insert_are_taken_and_left_one_by_one() {
    let (scratch, mut driver) = open("dump.sql", include_str!("../samples/dump.sql"));
    driver.press("F").shows("Write 8 of 8").press("j Space y").shows("Wrote 7 changes").shows("1 warning");
    assert!(
        text(&scratch, "dump.sql")
            .contains("(2,'Müller','KÃ¶ln'),(3,'Smith','Leeds'),(4,'François','Besançon')")
    );
}

#[test]
fn a_serialized_length_follows_only_the_fixes_that_are_taken() {
    let row = |name: &str, city: &str| {
        let (name_len, city_len) = (name.len(), city.len());
        format!(
            "INSERT INTO t VALUES ('a:2:{{i:0;s:{name_len}:\"{name}\";i:1;s:{city_len}:\"{city}\";}}');\n"
        )
    };
    let (scratch, mut driver) = open("dump.sql", row("MÃ¼ller", "KÃ¶ln"));
    driver.press("F j Space y");
    assert_eq!(text(&scratch, "dump.sql"), row("Müller", "KÃ¶ln"));
}

#[test]
fn from_the_list_of_findings_only_the_chosen_one_is_taken() {
    let (scratch, mut driver) = open("names.csv", GARBLED);
    driver.press("f j F Space y").shows("Nothing is taken").click("[ ] 3:3").press("y");
    assert_eq!(text(&scratch, "names.csv"), GARBLED.replace("Ã§", "ç"));
}

#[test]
fn fixes_past_those_listed_are_one_row() {
    let content = "sound é\nMÃ¼ller\n".repeat(1005);
    for (keys, left) in [("F y", 0), ("F G Space y", 5)] {
        let (scratch, mut driver) = open("names.txt", &content);
        driver.press("F G").shows("And 5 more mojibake findings").press("Esc").press(keys);
        assert_eq!(text(&scratch, "names.txt").matches("MÃ¼ller").count(), left);
    }
}

#[test]
fn a_stretch_is_one_row_that_counts_its_lines() {
    let (start, line) = ("服务已启动，监听端口\n".repeat(30_000), "数据库连接失败，正在重试\n");
    let appended = Encoding::UTF_16LE.encode("appended by a script\r\n").unwrap();
    let content =
        [start.as_bytes(), &Encoding::GBK.encode(&line.repeat(8000)).unwrap(), "好\n".as_bytes(), &appended];
    let (scratch, mut driver) = open("app.log", content.concat());
    driver
        .press("F")
        .shows("8,000 lines of GBK to UTF-8: 数据库")
        .shows("1 line of UTF-16LE to UTF-8: appended by");
    driver.lacks("U+0000").press("y").shows("Wrote 2 changes");
    assert!(text(&scratch, "app.log") == format!("{start}{}好\nappended by a script\r\n", line.repeat(8000)));
}

#[test]
fn replacements_are_text_bytes_or_nothing() {
    let (scratch, mut driver) = open("a.txt", b"Jos\xC3, Zo\xC3\xAB and x\n");
    driver
        .press("R é Enter")
        .shows("Jos\\xC3 → José")
        .press("Esc /and Enter v l l l R Enter Esc /x Enter R 0x2121 Enter");
    driver.shows("Write 3 of 3").press("y");
    assert_eq!(text(&scratch, "a.txt"), "José, Zoë !!\n");
}

#[test]
fn a_replacement_is_in_the_files_encoding_and_wins_over_a_fix() {
    let (scratch, mut driver) = open("a.srt", SUBTITLE);
    driver.press("R 🀄 Enter").shows("Big5 cannot hold").press("R 那 Enter y");
    assert_eq!(
        Encoding::BIG5.decode(&scratch.read("a.srt")),
        Encoding::BIG5.decode(SUBTITLE).map(|it| it.replace('這', "那"))
    );

    let (scratch, mut driver) = open("names.csv", GARBLED);
    driver.press("v l l l R ue Enter a y").shows("1 more lay inside another");
    assert_eq!(text(&scratch, "names.csv"), "1,Mueller\n2,José\n3,François\n4,Peña\n");
}

#[test]
fn leaving_with_a_replacement_unwritten_takes_two_presses() {
    let (_scratch, mut driver) = open("a.txt", "abc\n");
    assert_eq!(driver.press("R x Enter q").shows("1 replacement not written").effects, []);
    assert_eq!(driver.press("q").effects, [Effect::Quit]);
}

#[test]
fn a_replacement_is_dropped_when_the_file_changes_under_it() {
    let (scratch, mut driver) = open("a.txt", "abc\n");
    driver.press("R x Enter");
    scratch.write("a.txt", "new line\nabc\n");
    driver.wait_for("are dropped").press("y r y");
    assert_eq!(text(&scratch, "a.txt"), "new line\nabc\n");
}

#[test]
fn a_file_that_changed_behind_the_list_is_not_written() {
    let (scratch, mut driver) = open("names.csv", GARBLED);
    driver.press("F");
    scratch.write("names.csv", "other\n");
    driver.press("y");
    assert_eq!(text(&scratch, "names.csv"), "other\n");
}

#[test]
fn a_folder_is_one_list_and_its_test_data_is_not_taken() {
    let php: &[u8] = b"\xEF\xBB\xBF<?php\n";
    let scratch = Scratch::with(&[
        ("site/a.php", php),
        ("site/b.php", php),
        ("site/c.php", php),
        ("site/testdata/d.php", php),
    ]);
    let mut driver = drive(&scratch, Target::Folder(scratch.path("site")));
    driver.press("F").shows("Write 3 of 4 changes to 3 files?").shows("test data").press("j Space y");
    driver.shows("Wrote 2 changes to 2 files").shows("2 errors");
    let has_bom = ["a", "b", "c", "testdata/d"].map(|name| scratch.read(format!("site/{name}.php")) == php);
    assert_eq!(has_bom, [false, true, false, true]);
}

#[test]
fn an_unsure_file_of_a_folder_is_compared_and_settled() {
    let scratch = Scratch::with(&[("tree/a.txt", b"plain\n"), ("tree/b.txt", b"\xC1\xF5\xB7\xBC\n")]);
    let mut driver = drive(&scratch, Target::Folder(scratch.path("tree")));
    driver.press("e").shows("1 unsure").shows("› b.txt").shows("US-ASCII").press("Enter").shows("Tab column");
    driver
        .press("e gbk Enter W Enter")
        .shows("the file on show")
        .press("y Esc")
        .lacks("unsure")
        .shows("1 UTF-8");
    assert_eq!(text(&scratch, "tree/b.txt"), "刘芳\n");
}

#[test]
fn a_file_is_saved_as_it_is_read_under_the_name_offered() {
    let (scratch, mut driver) = open("a.srt", SUBTITLE);
    let expected = Encoding::BIG5.decode(SUBTITLE).unwrap();
    driver.press("W Enter").shows("Saved").press("W Enter W Tab utf-16 Enter Enter v w w W Enter");
    assert_eq!([text(&scratch, "a.utf8.srt"), text(&scratch, "a.utf8-2.srt")], [&*expected; 2]);
    assert_eq!(
        scratch.read("a.utf16le.srt"),
        Encoding::UTF_16LE.encode(&format!("\u{FEFF}{expected}")).unwrap()
    );
    assert_eq!(text(&scratch, "a.part.utf8.srt"), "這班火");
    assert_eq!((scratch.read("a.srt"), backups(&scratch).len()), (SUBTITLE.to_vec(), 0));
}

#[test]
fn a_pipe_is_saved_and_a_loss_is_refused() {
    let scratch = Scratch::new();
    let name = scratch.path("out.txt").display().to_string();
    let mut driver = drive(&scratch, bytes(SUBTITLE));
    driver.press(&format!("W {name} Tab 1252 Enter Enter")).shows("Not saved").shows("這");
    driver.press(&format!("e utf-8 Enter W {name} Enter")).shows("Not saved");
    assert!(!scratch.path("out.txt").exists());
    driver.press(&format!("e big5 Enter W {name} Enter"));
    assert!(text(&scratch, "out.txt").contains("這班火車"));
}

#[test]
fn overwriting_takes_a_preview_a_yes_and_a_backup() {
    let (scratch, mut driver) = open("a.srt", SUBTITLE);
    let ask = format!("W {} Enter", scratch.path("a.srt").display());
    driver.press(&ask).shows("the file on show").shows("這班火車").press("Enter n");
    assert_eq!(scratch.read("a.srt"), SUBTITLE);
    driver.press(&ask).press("y").shows("UTF-8 throughout");
    assert_eq!(
        (text(&scratch, "a.srt"), backups(&scratch)),
        (Encoding::BIG5.decode(SUBTITLE).unwrap(), vec![SUBTITLE.to_vec()])
    );
}
