//! A full disk or a kill leaves the whole old file or the whole new one, for `fix` and `convert -o` alike.
#![cfg(unix)]

mod support;

use std::{
    fs,
    process::{Command, Stdio},
    time::Instant,
};

use support::Scratch;

const COMMANDS: [&[&str]; 2] = [&["fix", "--write", "a.json"], &["convert", "a.json", "-o", "a.json"]];

/// The content before and after either command: both drop the BOM.
fn contents() -> (Vec<u8>, Vec<u8>) {
    let new = "{\"city\": \"Zürich\"}\n".repeat(200_000);
    (format!("\u{FEFF}{new}").into(), new.into())
}

/// A limit on file size makes a write fail part way as a full disk does, and needs no privileges.
#[test]
fn a_disk_that_fills_leaves_the_old_file() {
    let (old, _) = contents();
    for args in COMMANDS {
        let scratch = Scratch::with(&[("a.json", &old)]);
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            r#"trap '' XFSZ; ulimit -f 1000; exec "$0" "$@""#,
            env!("CARGO_BIN_EXE_mojiscope"),
        ]);
        let ran = shell
            .args(args)
            .current_dir(scratch.path(""))
            .env("XDG_STATE_HOME", scratch.state())
            .output()
            .unwrap();
        assert_eq!(ran.status.code(), Some(2), "{ran:?}");
        assert!(scratch.read("a.json") == old);
        assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1, "no draft is left behind");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_is_an_error() {
    let full = fs::File::create("/dev/full").unwrap();
    let ran =
        Scratch::with(&[("a.txt", b"text")]).command(&["convert", "a.txt"]).stdout(full).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
}

#[test]
fn a_kill_at_any_moment_leaves_one_whole_file() {
    const MOMENTS: u32 = 20;
    let (old, new) = contents();
    for args in COMMANDS {
        let scratch = Scratch::with(&[("a.json", &old)]);
        let start = Instant::now();
        assert_eq!(scratch.run(args).status, 0);
        let whole_run = start.elapsed();
        assert!(scratch.read("a.json") == new);
        for moment in 0..=MOMENTS {
            scratch.write("a.json", &old);
            let mut child =
                scratch.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(whole_run * moment / MOMENTS);
            child.kill().unwrap();
            child.wait().unwrap();
            let left = scratch.read("a.json");
            assert!(left == old || left == new, "{args:?} killed at {moment} of {MOMENTS}");
        }
    }
}
