//! Searching and filtering.

use std::fmt::Write;

use mojiscope::codec::Encoding;

use crate::driver::{Driver, MATCH, bytes, program, sample};

#[test]
fn every_match_on_screen_is_marked_and_all_are_counted() {
    let mut driver =
        Driver::new(bytes(format!("x Café CAFÉ cafe\u{301}\n{}café", "filler\n".repeat(50_000))));
    driver.press("t g /café Enter").shows("Match 1 of 4").press("n").shows("Match 2 of 4");
    assert_eq!(driver.press("g").tinted(MATCH), "Café CAFÉ cafe\u{301}");
    assert_eq!(driver.press("Esc").tinted(MATCH), "");
    driver.press("/Café Enter").shows("Match 1 of 1").press("/ Up Up").shows("Search: café");
}

#[test]
fn a_miss_says_what_to_try() {
    let mut driver = Driver::new(sample("login.php"));
    driver.press("/EF Space BB Space BF Enter").shows("search for 0x EF BB BF");
    driver.press("/0xEF??BF Enter").shows("Match 1 of 1");
    driver
        .press("/sess.*start Enter")
        .shows("search for re:sess.*start")
        .press("/re:sess.*start Enter")
        .shows("line 3");
    driver.press("/HEADER Enter").shows("lower case").press("/zzz Enter").shows("Tab in the prompt");
    driver.press("/re:(a Enter").shows("no regular expression: unclosed group");
}

#[test]
fn utf16_is_found_at_an_odd_offset_and_then_read_from_there() {
    assert_eq!(Driver::new(bytes(program())).press("/elise Enter").cursor(), 0x29);
    // This is too short to count as a string.
    let mut driver = Driver::new(bytes([&[1, 0, 0, 0, 2].repeat(8)[..], b"\x01E\0l\0i\0\x01\0"].concat()));
    driver.press("/eli Tab Enter").shows("Found in UTF-16LE").shows("LATIN CAPITAL LETTER E");
    for keys in ["", "n", "N"] {
        assert_eq!(driver.press(keys).shows("shown as UTF-16LE").cursor(), 0x29);
    }
}

#[test]
fn halves_of_two_characters_are_no_match_in_a_utf16_file() {
    let text = Encoding::UTF_16LE.encode("\u{FEFF}中文").unwrap();
    Driver::new(bytes(text)).press("/U+874E Enter").shows("No match");
}

#[test]
fn mended_text_is_found_while_its_column_is_on_show() {
    Driver::new(sample("orders.csv")).press("g /besançon Enter").shows("Found in Mended").shows("line 3");
}

#[test]
fn a_filter_leaves_only_some_lines_and_keys_stay_on_them() {
    let mut text = String::new();
    for line in 1..=3000 {
        let words = match line {
            700 => "MÃ¼ller",
            _ if line % 100 == 0 => "José",
            _ => "plain",
        };
        writeln!(text, "{line} {words}").unwrap();
    }
    let mut driver = Driver::new(bytes(text));
    driver.press("g & n").shows("filtered").lacks("plain").shows("line 100,");
    driver.press("j").shows("line 200,").press("0 h").shows("line 100,").press("G").shows("line 3,000,");
    driver.press("k PgUp").lacks("plain").press("& f").shows("line 700,").lacks("José");
    driver.press("& /re:^299\\d Enter").shows("2990 plain").lacks("2989");
    driver
        .press("Esc")
        .shows("2989")
        .press("& /nowhere Enter")
        .shows("No line matches")
        .press("j k G Esc")
        .shows("3000 José");
    driver.press("& n :L5 Enter").shows("5 plain").lacks("filtered");
}
