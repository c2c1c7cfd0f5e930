//! A program in a pseudo-terminal of 200x60, with the time of everything that it draws.

use std::{
    ffi::OsStr,
    fs,
    io::{Read, Write},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use memchr::memmem;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use crate::job;

const SIZE: PtySize = PtySize { rows: 60, cols: 200, pixel_width: 0, pixel_height: 0 };
const GIVE_UP: Duration = Duration::from_secs(20);

/// The inspector ends each frame by showing or hiding the cursor.
pub const FRAME_END: &str = "\x1B[?25";

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<(Instant, Vec<u8>)>,
    /// When the program was started or last given input.
    since: Instant,
    last_output: Instant,
    pub peak_heap: Option<usize>,
}

impl Terminal {
    pub fn run(program: &str, args: &[&OsStr]) -> Self {
        let pair = portable_pty::native_pty_system().openpty(SIZE).unwrap();
        let mut command = CommandBuilder::new(job::executable(program));
        command.args(args);
        command.env("TERM", "xterm-256color");
        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut block = vec![0; 1 << 16];
            while let Ok(len @ 1..) = reader.read(&mut block) {
                let _ = sender.send((Instant::now(), block[..len].to_vec()));
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        // Spawning returns once the program is loaded, so this leaves out only the cost of forking the benchmark.
        let since = Instant::now();
        Self { master: pair.master, child, keyboard, output, since, last_output: since, peak_heap: None }
    }

    pub fn press(&mut self, keys: &str) {
        self.since = Instant::now();
        // A program that has died shows in the wait that follows.
        let _ = self.keyboard.write_all(keys.as_bytes());
    }

    pub fn resize(&mut self, cols: u16) {
        self.since = Instant::now();
        self.master.resize(PtySize { cols, ..SIZE }).unwrap();
    }

    /// The time from the last input until `marks` have been written, one after another.
    pub fn until(&mut self, marks: &[&str]) -> Result<Duration, String> {
        let mut seen = Vec::new();
        for mark in marks {
            let at = loop {
                if let Some(at) = memmem::find(&seen, mark.as_bytes()) {
                    break at;
                }
                let (time, bytes) = self.output.recv_timeout(GIVE_UP).map_err(|_| self.failure())?;
                self.last_output = time;
                seen.extend(bytes);
            };
            seen.drain(..at + mark.len());
        }
        Ok(self.last_output.saturating_duration_since(self.since))
    }

    /// The time from the last input to the last thing drawn before the program comes to rest.
    pub fn until_rest(&mut self) -> Result<Duration, String> {
        const GLANCE: Duration = Duration::from_millis(4);
        const GLANCES_AT_REST: usize = 8;
        let mut quiet = 0;
        while quiet < GLANCES_AT_REST {
            self.peak_heap = self.peak_heap.max(self.child.process_id().and_then(job::heap));
            quiet += 1;
            match self.output.recv_timeout(GLANCE) {
                Ok((time, _)) => (self.last_output, quiet) = (time, 0),
                Err(mpsc::RecvTimeoutError::Disconnected) => return Err(self.failure()),
                Err(_) if self.threads("stat").any(|stat| stat.contains(") R ") || stat.contains(") D ")) => {
                    quiet = 0;
                }
                Err(_) => {}
            }
            if self.since.elapsed() > GIVE_UP {
                return Err(self.failure());
            }
        }
        Ok(self.last_output.saturating_duration_since(self.since))
    }

    /// The processor time used so far by the threads that are still there, where the system tells.
    pub fn processor_time(&self) -> Option<Duration> {
        let nanoseconds =
            self.threads("schedstat").filter_map(|line| line.split(' ').next()?.parse::<u64>().ok());
        nanoseconds.reduce(|sum, more| sum + more).map(Duration::from_nanos)
    }

    /// One of Linux's status files for each thread.
    fn threads(&self, file: &'static str) -> impl Iterator<Item = String> {
        let threads = self.child.process_id().and_then(|id| fs::read_dir(format!("/proc/{id}/task")).ok());
        threads
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(move |thread| fs::read_to_string(thread.path().join(file)).ok())
    }

    fn failure(&mut self) -> String {
        self.child.try_wait().ok().flatten().map_or_else(|| "no answer".into(), |status| status.to_string())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
