//! The real binary in a pseudo-terminal.
#![cfg(unix)]

mod support;

use std::{
    fs,
    io::{Read, Write},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use mojiscope::{
    internals::settings::Settings,
    internals::{
        layout::{Symbols, Theme},
        tui,
    },
};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};
use rustix::process::{Pid, Signal, kill_process};
use support::Scratch;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    raw: Vec<u8>,
    modes_before: String,
}

impl Terminal {
    /// Runs a shell command line, in which `$M` is the binary.
    fn run(scratch: &Scratch, line: &str) -> Self {
        let pair = portable_pty::native_pty_system().openpty(PtySize::default()).unwrap();
        let modes_before = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", line]);
        command.cwd(scratch.path(""));
        command.env("M", env!("CARGO_BIN_EXE_mojiscope"));
        command.env("XDG_STATE_HOME", scratch.state());
        command.env("TERM", "xterm-256color");
        command.env_remove("NO_COLOR");
        let child = pair.slave.spawn_command(command).unwrap();
        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut block = [0; 4096];
            while let Ok(len @ 1..) = reader.read(&mut block) {
                let _ = sender.send(block[..len].to_vec());
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        let parser = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        Self { master: pair.master, child, keyboard, output, parser, raw: Vec::new(), modes_before }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn wait_until(&mut self, what: &str, is_met: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !is_met(self) {
            let Ok(bytes) = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            else {
                panic!("no {what} in\n{}", self.parser.screen().contents());
            };
            self.parser.process(&bytes);
            self.raw.extend(bytes);
        }
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |terminal| terminal.parser.screen().contents().contains(text))
    }

    #[track_caller]
    fn ends_restored(&mut self) -> portable_pty::ExitStatus {
        self.wait_until("ordinary screen", |terminal| {
            let screen = terminal.parser.screen();
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        });
        let status = self.child.wait().unwrap();
        assert_eq!(format!("{:?}", self.master.get_termios()), self.modes_before);
        status
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}

fn script() -> Scratch {
    Scratch::with(&[("run.sh", b"\xEF\xBB\xBF#!/bin/sh\necho hi\n")])
}

#[test]
fn it_draws_answers_keys_resizes_copies_and_quits() {
    let scratch = script();
    let mut terminal = Terminal::run(&scratch, "exec \"$M\" run.sh");
    terminal.shows("U+FEFF").press("w").shows("NUMBER SIGN").press("yh");
    terminal
        .wait_until("OSC 52", |terminal| memchr::memmem::find(&terminal.raw, b"\x1B]52;c;MjM=").is_some());
    terminal.master.resize(PtySize { cols: 50, ..PtySize::default() }).unwrap();
    assert!(terminal.shows("0008  ").press("q").ends_restored().success());
}

#[test]
fn a_signal_restores_the_terminal() {
    for signal in [Signal::TERM, Signal::HUP] {
        let scratch = script();
        let mut terminal = Terminal::run(&scratch, "exec \"$M\" run.sh");
        let id = terminal.shows("q quit").child.process_id().unwrap();
        kill_process(Pid::from_raw(id.cast_signed()).unwrap(), signal).unwrap();
        assert!(terminal.ends_restored().signal().is_some());
    }
}

/// Runs itself in the terminal, since the real binary has no way to make it panic.
#[test]
fn a_panic_on_any_thread_restores_the_terminal() {
    if std::env::var_os("PANICKING_CHILD").is_some() {
        std::thread::spawn(|| panic!("{}", fs::read_to_string("gate").unwrap()));
        let options = tui::ViewOptions {
            settings: Settings::default(),
            compare: Vec::new(),
            bytes_per_row: None,
            state_folder: None,
            theme: Theme::Colour,
            symbols: Symbols::Unicode,
        };
        tui::run(tui::Target::Folder(".".into()), options).unwrap();
    }
    let scratch = script();
    let this = std::env::current_exe().unwrap();
    let line = format!("mkfifo gate; PANICKING_CHILD=1 exec '{}' --nocapture a_panic_on_any", this.display());
    let mut terminal = Terminal::run(&scratch, &line);
    terminal.shows("q quit");
    fs::write(scratch.path("gate"), "a worker failed").unwrap();
    assert_eq!(terminal.ends_restored().exit_code(), 101);
    terminal.shows("a worker failed");
}

#[test]
fn suspending_gives_the_shell_its_terminal_and_fg_takes_it_back() {
    let scratch = script();
    let mut terminal =
        Terminal::run(&scratch, "set -m; cat run.sh | \"$M\"; echo back in the shell; read go; fg");
    terminal.shows("U+FEFF").press("\x1A").shows("back in the shell");
    assert!(!terminal.parser.screen().alternate_screen());
    assert!(terminal.press("\n").shows("U+FEFF").press("q").ends_restored().success());
}

#[test]
fn a_pipe_is_shown_while_it_fills() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::run(&scratch, "mkfifo gate; { echo first; cat gate; } | \"$M\"");
    terminal.shows("first↵").shows("reading");
    fs::write(scratch.path("gate"), "第二\n").unwrap();
    assert!(terminal.shows("UTF-8 throughout").shows("第·二").press("q").ends_restored().success());
}

#[test]
fn a_file_that_grows_is_reloaded_without_a_key() {
    let scratch = Scratch::with(&[("app.log", b"one\n")]);
    let mut terminal = Terminal::run(&scratch, "exec \"$M\" app.log");
    terminal.shows("one↵");
    fs::File::options().append(true).open(scratch.path("app.log")).unwrap().write_all(b"two\n").unwrap();
    terminal.shows("one↵two↵");
}

#[test]
fn a_confirmed_fix_is_written_backed_up_and_reloaded() {
    let scratch = script();
    let mut terminal = Terminal::run(&scratch, "exec \"$M\" .");
    terminal.shows("run.sh:1:1").press("\r").shows("F fixes it").press("F").shows("Write 1 of 1 change?");
    terminal
        .press("y")
        .shows("Wrote 1 change")
        .shows("no faults")
        .press("\x1B")
        .shows("No errors or warnings");
    terminal.press("q").shows("as it was: ").ends_restored();
    assert_eq!(scratch.read("run.sh"), b"#!/bin/sh\necho hi\n");
    assert!(scratch.state().join("mojiscope/backups").exists());
}

#[test]
fn a_teams_rules_hold_in_the_inspector() {
    let scratch = script();
    scratch.write("mojiscope.toml", "ignore = [\"bom-breaks-shebang\"]\n");
    Terminal::run(&scratch, "exec \"$M\" run.sh").shows("no faults");
}

#[test]
fn a_missing_file_gets_one_line_and_status_2() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::run(&scratch, "exec \"$M\" missing.txt");
    assert_eq!(terminal.shows("mojiscope: missing.txt: No such file").ends_restored().exit_code(), 2);
}
