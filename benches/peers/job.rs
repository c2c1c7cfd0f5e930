//! Running one command, and measuring its time and its heap.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

/// The program under test: this build, unless `$MOJISCOPE` names another to compare it with.
pub static MOJISCOPE: LazyLock<String> =
    LazyLock::new(|| std::env::var("MOJISCOPE").unwrap_or_else(|_| env!("CARGO_BIN_EXE_mojiscope").into()));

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

    /// Runs once. A conversion that is refused has done nothing worth timing; a search may find what it likes.
    fn time(&self) -> Result<Duration, String> {
        let (time, status) = self.run(|_| ());
        let is_search = ["rg", "diff"].contains(&&*self.program)
            || self.args.first().is_some_and(|word| word == "check" || word == "fix" || word == "diff");
        match status.code() {
            Some(0) => Ok(time),
            Some(1) if is_search => Ok(time),
            _ => Err(format!("{}: {status}", self.program)),
        }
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
pub fn race(jobs: &[Job]) -> Result<Vec<Duration>, String> {
    let mut best = vec![Duration::MAX; jobs.len()];
    let mut spent = vec![Duration::ZERO; jobs.len()];
    for round in 0..20 {
        for (index, job) in jobs.iter().enumerate() {
            if round < 2 || spent[index] < Duration::from_millis(600) {
                let time = job.time()?;
                best[index] = best[index].min(time);
                spent[index] += time;
            }
        }
    }
    Ok(best)
}

/// A shell script that limits the heap and then becomes the command in its arguments.
pub fn cap_script(bytes: usize) -> String {
    format!(r#"ulimit -d {} && exec "$0" "$@""#, bytes / 1024)
}

pub fn executable(program: &str) -> &str {
    if program == "mojiscope" { &MOJISCOPE } else { program }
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
