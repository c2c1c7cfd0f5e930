//! What the shell can do to a command's outputs: aim them at the input, fill them, or cut the command short.
#![cfg(target_os = "linux")]

mod support;

use std::{
    fs,
    os::unix::{
        fs::{PermissionsExt, chown},
        process::ExitStatusExt,
    },
    process::{Child, Command},
};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use support::{Ran, Scratch};

const LATIN_1: &[u8] = b"Le caf\xE9 est d\xE9j\xE0 ferm\xE9.\n";
const UTF_8: &str = "Le café est déjà fermé.\n";

/// A shell in which `$M` is the program.
fn shell(scratch: &Scratch, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(scratch.path("")).env("M", env!("CARGO_BIN_EXE_mojiscope"));
    command.env("XDG_STATE_HOME", scratch.state());
    command
}

fn run(scratch: &Scratch, script: &str) -> Ran {
    shell(scratch, script).output().unwrap().into()
}

#[test]
fn the_input_is_never_the_output() {
    for command in ["convert", "dump"] {
        for ends in ["a >> a", "a 1<> a", "< a >> a", "link >> a", "a > a"] {
            let scratch = Scratch::with(&[("a", LATIN_1)]);
            fs::hard_link(scratch.path("a"), scratch.path("link")).unwrap();
            let ran = run(&scratch, &format!(r#""$M" {command} {ends}"#));
            assert!(ran.status == 2 && ran.stderr.contains("it is the input"), "{ends}: {}", ran.stderr);
            assert_eq!(scratch.read("a"), if ends == "a > a" { b"" } else { LATIN_1 }, "{ends}");
        }
    }
    let scratch = Scratch::with(&[("a", LATIN_1)]);
    assert_eq!(run(&scratch, r#""$M" convert a -o /dev/fd/3 3>> a"#).status, 2);
    assert_eq!(run(&scratch, r#""$M" convert < /dev/null > /dev/null"#).status, 0);
}

#[test]
fn a_full_standard_error_changes_no_status() {
    let scratch = Scratch::with(&[("a", LATIN_1), ("b", "中文".as_bytes())]);
    for (arguments, status) in [
        ("convert nothing", 2),
        ("check nothing", 2),
        ("detect nothing", 2),
        ("fix nothing", 2),
        ("dump nothing", 2),
        ("--no-such-option", 2),
        ("convert -t latin1 b", 1),
        ("convert a", 0),
        ("convert a > /dev/full", 2),
    ] {
        assert_eq!(run(&scratch, &format!(r#""$M" {arguments} 2> /dev/full"#)).status, status, "{arguments}");
    }
}

#[test]
fn a_new_file_is_no_more_open_than_its_input() {
    for (input, umask, wanted) in
        [(0o600, "022", 0o600), (0o640, "002", 0o640), (0o444, "022", 0o644), (0o666, "027", 0o640)]
    {
        for source in ["a", "< a"] {
            let scratch = Scratch::with(&[("a", LATIN_1)]);
            fs::set_permissions(scratch.path("a"), fs::Permissions::from_mode(input)).unwrap();
            assert_eq!(run(&scratch, &format!(r#"umask {umask}; "$M" convert -o new {source}"#)).status, 0);
            assert_eq!(mode(&scratch, "new"), wanted, "{input:o} {source}");
        }
    }
    let scratch = Scratch::with(&[("a", LATIN_1)]);
    fs::set_permissions(scratch.path("a"), fs::Permissions::from_mode(0o640)).unwrap();
    // Only root may choose any group.
    if chown(scratch.path("a"), None, Some(5678)).is_ok() {
        run(&scratch, r#"umask 022; "$M" convert a -o new"#);
        assert_eq!(mode(&scratch, "new"), 0o600);
    }
}

fn mode(scratch: &Scratch, name: &str) -> u32 {
    scratch.path(name).metadata().unwrap().permissions().mode() & 0o777
}

const LINES: usize = 2_000_000;

/// Sends `signal` to a conversion that has written some of its result and not all.
fn interrupt(scratch: &Scratch, prelude: &str, signal: Signal) -> Child {
    let written = || scratch.path("out").metadata().map_or(0, |metadata| metadata.len() as usize);
    for _ in 0..20 {
        fs::remove_file(scratch.path("out")).ok();
        let script = format!(r#"{prelude} exec "$M" convert -f latin1 big > out"#);
        let mut child = shell(scratch, &script).spawn().unwrap();
        while written() == 0 {
            assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
        }
        if child.try_wait().unwrap().is_some() {
            continue;
        }
        let process = Pid::from_child(&child);
        kill_process(process, Signal::STOP).unwrap();
        let (_, state) = waitpid(Some(process), WaitOptions::UNTRACED).unwrap().unwrap();
        if state.stopped() {
            let is_early = written() < UTF_8.len() * LINES / 2;
            kill_process(process, if is_early { signal } else { Signal::KILL }).unwrap();
            kill_process(process, Signal::CONT).unwrap();
            if is_early {
                return child;
            }
            child.wait().unwrap();
        }
    }
    panic!("the conversion was never caught half done");
}

#[test]
fn a_signal_leaves_no_half_result() {
    let scratch = Scratch::with(&[("big", &LATIN_1.repeat(LINES))]);
    let whole = UTF_8.repeat(LINES).into_bytes();
    for signal in [Signal::TERM, Signal::USR1] {
        let status = interrupt(&scratch, "", signal).wait().unwrap();
        let out = scratch.read("out");
        // On a busy machine the conversion may still finish before the signal is seen.
        assert!(out == whole || (out.is_empty() && status.signal() == Some(signal.as_raw())), "{status}");
    }
    assert!(interrupt(&scratch, "trap '' HUP;", Signal::HUP).wait().unwrap().success(), "as under nohup");
    assert!(scratch.read("out") == whole);
}
