//! Running one command, and measuring its time and its heap.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

pub const MOJISCOPE: &str = env!("CARGO_BIN_EXE_mojiscope");

/// Where a command's standard output goes.
#[derive(Clone)]
pub enum Output {
    Discarded,
    Pipe,
    File(PathBuf),
}

#[derive(Clone)]
pub struct Job {
    pub program: String,
    args: Vec<OsString>,
    piped_from: Option<PathBuf>,
    output: Output,
}

impl Job {
    /// A command line split at its spaces; `mojiscope` is the build under test.
    pub fn new(line: &str) -> Self {
        let mut words = line.split_whitespace();
        let program = words.next().unwrap().to_owned();
        Self {
            program,
            args: words.map(OsString::from).collect(),
            piped_from: None,
            output: Output::Discarded,
        }
    }

    pub fn on(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.args.push(argument.as_ref().to_owned());
        self
    }

    pub fn piped_from(self, path: &Path) -> Self {
        Self { piped_from: Some(path.to_owned()), ..self }
    }

    pub fn into(self, output: Output) -> Self {
        Self { output, ..self }
    }

    pub fn is_installed(&self) -> bool {
        is_installed(&self.program)
    }

    /// Runs once. Any status but 0 or 1 means that nothing worth timing was done.
    pub fn time(&self) -> Duration {
        let (time, status) = self.run(|_| ());
        assert!(matches!(status.code(), Some(0 | 1)), "{} {:?}: {status}", self.program, self.args);
        time
    }

    /// Runs once, and gives the largest heap seen as well.
    pub fn watch(&self, limit: Duration) -> (Duration, ExitStatus, Option<usize>) {
        let mut peak = None;
        let (time, status) = self.run(|child| {
            let start = Instant::now();
            while child.try_wait().unwrap().is_none() {
                peak = peak.max(heap(child.id()));
                if start.elapsed() > limit {
                    child.kill().unwrap();
                }
                thread::sleep(Duration::from_millis(1));
            }
        });
        (time, status, peak)
    }

    /// The same command under a limit on its heap.
    pub fn capped(self, bytes: usize) -> Self {
        let mut args = vec!["-c".into(), cap_script(bytes).into(), executable(&self.program).into()];
        args.extend(self.args);
        Self { program: "sh".into(), args, ..self }
    }

    fn run(&self, meanwhile: impl FnOnce(&mut Child)) -> (Duration, ExitStatus) {
        let mut command = Command::new(executable(&self.program));
        command.args(&self.args).stderr(Stdio::null());
        command.stdout(match &self.output {
            Output::Discarded => Stdio::null(),
            Output::Pipe => Stdio::piped(),
            Output::File(path) => {
                // Some file systems flush a file that is truncated and written again.
                fs::remove_file(path).ok();
                File::create_new(path).unwrap().into()
            }
        });
        let start = Instant::now();
        let mut feeder = self
            .piped_from
            .as_ref()
            .map(|path| Command::new("cat").arg(path).stdout(Stdio::piped()).spawn().unwrap());
        command.stdin(feeder.as_mut().map_or_else(Stdio::null, |cat| cat.stdout.take().unwrap().into()));
        let mut child = command.spawn().unwrap();
        drop(command);
        let drain = child.stdout.take().map(|pipe| {
            thread::spawn(move || io::copy(&mut io::BufReader::with_capacity(1 << 17, pipe), &mut io::sink()))
        });
        meanwhile(&mut child);
        let status = child.wait().unwrap();
        if let Some(drain) = drain {
            drain.join().unwrap().unwrap();
        }
        let time = start.elapsed();
        if let Some(mut cat) = feeder {
            cat.wait().unwrap();
        }
        (time, status)
    }
}

/// The best time of each job. They take turns, so that a busy spell slows all alike.
pub fn race(jobs: &[Job]) -> Vec<Duration> {
    let mut best = vec![Duration::MAX; jobs.len()];
    let mut spent = vec![Duration::ZERO; jobs.len()];
    for round in 0..20 {
        for (index, job) in jobs.iter().enumerate() {
            if round < 2 || spent[index] < Duration::from_millis(600) {
                let time = job.time();
                best[index] = best[index].min(time);
                spent[index] += time;
            }
        }
    }
    best
}

/// A shell script that limits the heap and then becomes the command in its arguments.
pub fn cap_script(bytes: usize) -> String {
    format!(r#"ulimit -d {} && exec "$0" "$@""#, bytes / 1024)
}

pub fn executable(program: &str) -> &str {
    if program == "mojiscope" { MOJISCOPE } else { program }
}

pub fn is_installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(executable(program)).is_file())
}

/// A process's resident memory without its mapped files, where the system tells.
pub fn heap(process: u32) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kib: usize = status.split_once("RssAnon:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kib * 1024)
}
