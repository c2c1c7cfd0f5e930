//! The lists in the manual are the program's own.

mod support;

use mojiscope::internals::findings::Code;
use support::Scratch;

#[test]
fn the_page_on_findings_has_every_code_with_its_severity() {
    let rows = include_str!("../docs/findings.md")
        .lines()
        .filter(|line| line.starts_with("| `") && line.matches(" | ").count() == 3);
    let listed: Vec<_> = rows.map(|row| row.split(" | ").take(2).collect::<Vec<_>>().join(" ")).collect();
    let real: Vec<_> = Code::all().map(|code| format!("| `{code}` {}", code.severity())).collect();
    assert_eq!(listed, real);
}

#[test]
fn the_page_on_encodings_has_what_the_command_prints() {
    let ran = Scratch::new().run(&["encodings"]);
    assert!(include_str!("../docs/encodings.md").contains(ran.text()), "paste this in:\n{}", ran.text());
}

#[test]
fn the_manual_and_the_man_page_have_every_option() {
    let scratch = Scratch::new();
    let manual = [
        include_str!("../docs/commands.md"),
        include_str!("../docs/rewriting.md"),
        include_str!("../docs/folders.md"),
    ]
    .concat();
    let man_page = scratch.run(&["generate", "man"]).text().replace("\\-", "-");
    for command in [
        "view",
        "dump",
        "strings",
        "detect",
        "check",
        "explain",
        "diff",
        "convert",
        "fix",
        "undo",
        "encodings",
    ] {
        let help = scratch.run(&[command, "-h"]);
        let rows = help.text().lines().map(str::trim).filter(|line| line.starts_with('-'));
        let options = rows.filter_map(|row| row.split([' ', ',']).next());
        for option in options.filter(|&option| option != "-h") {
            assert!(manual.contains(option), "{command} {option}");
            assert!(man_page.contains(option), "{command} {option}");
        }
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Scratch::new().run(&["generate", "completions", shell]).text().contains("convert"));
    }
}
