//! Running the real binary in a scratch folder.

// Each test program uses only some of this.
#![allow(dead_code)]

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

/// A working folder, with a home and a state folder of its own beside it.
pub struct Scratch(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        fs::create_dir(scratch.path("")).unwrap();
        scratch
    }

    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let scratch = Self::new();
        for (name, bytes) in files {
            scratch.write(name, bytes);
        }
        scratch
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn state(&self) -> PathBuf {
        self.0.path().join("state")
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mojiscope"));
        command.args(args).current_dir(self.path("")).stdin(Stdio::null());
        command.env("HOME", self.0.path()).env("XDG_STATE_HOME", self.state()).env("NO_COLOR", "1");
        command.env_remove("XDG_CONFIG_HOME").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }

    pub fn pipe(&self, args: &[&str], input: &[u8]) -> Ran {
        let mut command = self.command(args);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A command may refuse before it has read everything.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap().into()
        })
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let stderr = String::from_utf8(output.stderr).unwrap();
        Self { status: output.status.code().expect("killed by a signal"), stdout: output.stdout, stderr }
    }
}

impl Ran {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    pub fn records(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Runs git in the working folder, with the program on its path and none of the user's settings.
pub fn git(scratch: &Scratch, arguments: &str) -> String {
    let ours = Path::new(env!("CARGO_BIN_EXE_mojiscope")).with_file_name("");
    let path = std::env::join_paths(
        [ours].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    );
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
    let output =
        command.current_dir(scratch.path("")).env_clear().env("PATH", path.unwrap()).output().unwrap();
    assert!(output.status.success(), "git {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// Compares `text` with `snapshots/<name>.snap`.
pub fn assert_snapshot(name: &str, text: &str) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots");
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

/// One entry of `tests/cases.json`: a small file, and the right answer of each command.
#[derive(serde::Deserialize)]
pub struct Case {
    pub name: String,
    pub file: String,
    hex: String,
    #[serde(default)]
    rows_before: usize,
    pub check: Option<Value>,
    pub detect: Option<Value>,
    pub explain: Option<Value>,
    pub convert: Option<Value>,
    pub fix: Option<Value>,
}

impl Case {
    pub fn all() -> Vec<Self> {
        serde_json::from_str(include_str!("../cases.json")).unwrap()
    }

    pub fn bytes(&self) -> Vec<u8> {
        [b"1,plain row\n".repeat(self.rows_before), hex::decode(&self.hex).unwrap()].concat()
    }

    pub fn scratch(&self) -> Scratch {
        Scratch::with(&[(&self.file, &self.bytes())])
    }
}
