//! Standard output, JSON lines and the progress bar.

use std::{
    fmt::Display,
    io::{self, BufWriter, IsTerminal, Write},
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{progress::Progress, unicode::Look};

/// Buffered, and stripped of colour where colour is not wanted. Flush it to learn of a failed write.
pub fn stdout() -> BufWriter<anstream::AutoStream<io::StdoutLock<'static>>> {
    BufWriter::new(anstream::stdout().lock())
}

/// Writes to standard error. If that fails there is nobody left to tell, and the exit status must still be right.
pub fn tell(message: impl Display) {
    _ = write!(anstream::stderr(), "{message}");
}

/// Asks for larger pipes on both sides. With the usual 64 KiB, bulk data spends its time on waking the other end.
pub fn widen_pipes() {
    #[cfg(target_os = "linux")]
    {
        const LARGEST_UNPRIVILEGED: usize = 1 << 20;
        // It fails where there is no pipe, and that is fine.
        let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), LARGEST_UNPRIVILEGED);
        let _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), LARGEST_UNPRIVILEGED);
    }
}

/// Writes one object and a newline. Characters that a terminal would act on or hide are `\u` escapes.
pub fn json_line(out: &mut impl Write, record: &impl serde::Serialize) -> io::Result<()> {
    record.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, TerminalSafe))?;
    out.write_all(b"\n")
}

/// A confidence to four places, which is more than it is good for.
pub fn rounded(confidence: f32) -> f64 {
    (f64::from(confidence) * 1e4).round() / 1e4
}

struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let mut written = 0;
        for (at, hidden) in fragment.match_indices(|c| matches!(Look::of(c), Look::Control | Look::Hidden)) {
            out.write_all(&fragment.as_bytes()[written..at])?;
            hidden.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            written = at + hidden.len();
        }
        out.write_all(&fragment.as_bytes()[written..])
    }
}

/// Runs `work`, with a bar on standard error if that is a terminal and the work takes long.
///
/// `work` gets the bar too, to print above it with [`ProgressBar::suspend`].
pub fn with_progress<T>(total_bytes: Option<usize>, work: impl FnOnce(&Progress, &ProgressBar) -> T) -> T {
    let template = if total_bytes.is_some() {
        "{wide_bar} {bytes}/{total_bytes} {eta}"
    } else {
        "{spinner} {bytes} read"
    };
    with_bar(template, || total_bytes, work)
}

/// The same, for work that counts files. They are counted only if the bar comes to be shown.
pub fn with_file_count<T>(
    total: impl Fn() -> usize + Sync,
    work: impl FnOnce(&Progress, &ProgressBar) -> T,
) -> T {
    with_bar("{wide_bar} {human_pos}/{human_len} files {eta}", || Some(total()), work)
}

fn with_bar<T>(
    template: &str,
    total: impl Fn() -> Option<usize> + Sync,
    work: impl FnOnce(&Progress, &ProgressBar) -> T,
) -> T {
    const TICK: Duration = Duration::from_millis(200);
    let progress = Progress::default();
    if !io::stderr().is_terminal() {
        return work(&progress, &ProgressBar::hidden());
    }

    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let target = |shown| {
        if shown { indicatif::ProgressDrawTarget::stderr() } else { indicatif::ProgressDrawTarget::hidden() }
    };
    bar.set_draw_target(target(false));
    std::thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        let (progress, bar, total) = (&progress, &bar, &total);
        scope.spawn(move || {
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if bar.is_hidden() {
                    if let Some(total) = total() {
                        bar.set_length(total as u64);
                    }
                    bar.set_draw_target(target(true));
                }
                bar.set_position(progress.done() as u64);
            }
        });
        work(progress, bar)
    })
}
