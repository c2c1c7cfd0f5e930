//! The inspector, driven as a user would.

use std::{ffi::OsStr, path::Path, time::Duration};

use crate::{
    commands::LARGE,
    inputs::{ASCII, GBK, Inputs, KIB, MIXED, UTF_8},
    job::{self, MOJISCOPE},
    limits::HEAP_CAP,
    table,
    terminal::{FRAME_END, Terminal},
};

const KEY_GOAL: Duration = Duration::from_millis(16);
const HEAP_GOAL: usize = 30_000_000;

/// What is timed, and the keys that do it. The slowest key of a row counts, and each row leaves no pane open.
const ACTIONS: [(&str, &[&str]); 17] = [
    ("move: `l j w b $ 0`", &["l", "j", "w", "b", "$", "0"]),
    ("page: Ctrl-f, Ctrl-b", &["\x06", "\x06", "\x02"]),
    ("ends: `G g`", &["G", "g"]),
    ("mouse: wheel, click", &["\x1B[<65;20;9M", "\x1B[<0;20;9M", "\x1B[<0;20;9m"]),
    ("go to `50%`, and back", &[":", "5", "0", "%", "\r", "\x7F"]),
    ("go to line `L9`", &[":", "L", "9", "\r"]),
    ("picker: `e`, filter", &["e", "b", "i", "\x1B"]),
    ("next encoding: `> <`", &[">", "<"]),
    ("compare: `c a x d`, Tab", &["c", "a", "\t", "x", "\x06", "d", "G", "g", "c"]),
    ("text view: `t`, `G g`", &["t", "\x06", "G", "g", "t"]),
    ("colours, help: `u ?`", &["u", "u", "?", "\x1B"]),
    ("report: `i`", &["i", "\x1B"]),
    ("search with no match", &["/", "z", "q", "z", "\r", "n"]),
    ("findings: `] [ } { f`", &["]", "[", "}", "{", "f", "\x1B"]),
    ("select, copy, explain", &["v", "j", "y", "t", "m", "\x1B", "\x1B"]),
    ("fix preview: `F`", &["F", "\x1B"]),
    ("reload: `r`", &["r"]),
];

fn open(path: &Path) -> Terminal {
    Terminal::run("mojiscope", &[path.as_os_str()])
}

/// The median of several starts.
fn first_frame_of(program: &str, path: &Path, marks: &[&str]) -> Duration {
    let mut times: Vec<_> =
        (0..11).map(|_| Terminal::run(program, &[path.as_os_str()]).until(marks).unwrap()).collect();
    times.sort();
    times[times.len() / 2]
}

pub fn first_frame(inputs: &Inputs) {
    table::heading("First frame at 200x60", &["File", "mojiscope", "hexedit", "Times as long (goal: 2)"]);
    let sized = [(UTF_8, KIB), (GBK, KIB), (GBK, 200 * KIB), (UTF_8, LARGE), (GBK, LARGE), (MIXED, LARGE)];
    let sized = sized
        .map(|(content, len)| (format!("{}, {}", content.name, table::size(len)), inputs.file(content, len)));
    let mut slowest = Duration::ZERO;
    for (name, path) in sized.into_iter().chain([("sparse, 64 GiB".into(), inputs.sparse())]) {
        let ours = first_frame_of("mojiscope", &path, &["0000", FRAME_END]);
        slowest = slowest.max(ours);
        // The mode line, with the offset, is the last that hexedit draws.
        let peer = job::is_installed("hexedit").then(|| first_frame_of("hexedit", &path, &["--0x"]));
        let ratio = peer.map(|peer| ours.div_duration_f64(peer));
        table::row(&[
            name,
            table::time(ours),
            peer.map_or_else(|| "not installed".into(), table::time),
            ratio.map(|ratio| table::judged(format!("{ratio:.1}"), ratio <= 2.0)).unwrap_or_default(),
        ]);
    }
    table::quote("slowest first frame", table::time(slowest));
    let mut folder = open(&inputs.tree(&[ASCII, ASCII, ASCII, UTF_8], 10_000));
    let (first, whole) = (folder.until(&["quit", FRAME_END]).unwrap(), folder.until_rest().unwrap());
    table::row(&["a folder of 10,000 files", &timing(first, whole), "", ""]);
}

/// The slowest answer to an input, and the longest wait for the work that it starts.
#[derive(Clone, Copy, Default)]
struct Timing {
    answer: Duration,
    whole: Duration,
}

impl Timing {
    fn add(&mut self, terminal: &mut Terminal) -> Result<(), String> {
        self.answer = self.answer.max(terminal.until(&[FRAME_END])?);
        self.whole = self.whole.max(terminal.until_rest()?);
        Ok(())
    }

    fn of_keys(terminal: &mut Terminal, keys: &[&str]) -> Result<Self, String> {
        let mut timing = Self::default();
        for key in keys {
            terminal.press(key);
            timing.add(terminal)?;
        }
        Ok(timing)
    }
}

fn timing(answer: Duration, whole: Duration) -> String {
    let figure = table::judged(table::time(answer), answer <= KEY_GOAL);
    if whole > KEY_GOAL.max(answer * 2) { format!("{figure} ({})", table::time(whole)) } else { figure }
}

/// A timing for each row of the table, and the terminal at rest.
fn time_actions(path: &Path) -> Result<(Vec<Timing>, Terminal), String> {
    let mut terminal = open(path);
    terminal.until(&["0000", FRAME_END])?;
    terminal.press("e");
    let mut timings =
        vec![Timing { answer: terminal.until(&["Filter", FRAME_END])?, whole: terminal.until_rest()? }];
    Timing::of_keys(&mut terminal, &["\x1B"])?;
    for (_, keys) in ACTIONS {
        timings.push(Timing::of_keys(&mut terminal, keys)?);
    }
    // Listing the strings of so much text takes a minute, so only the answer is waited for.
    terminal.press("s");
    timings.push(Timing { answer: terminal.until(&["Filter", FRAME_END])?, ..Timing::default() });
    Timing::of_keys(&mut terminal, &["\x1B"])?;
    let mut resizing = Timing::default();
    for cols in [120, 200] {
        terminal.resize(cols);
        resizing.add(&mut terminal)?;
    }
    timings.push(resizing);
    Ok((timings, terminal))
}

pub fn keys(inputs: &Inputs) {
    const IDLE: Duration = Duration::from_secs(1);
    let files = [(GBK, KIB), (UTF_8, LARGE), (GBK, LARGE), (MIXED, LARGE)];
    let mut columns = vec![
        ["`e` during the first scan"]
            .into_iter()
            .chain(ACTIONS.map(|(name, _)| name))
            .chain(["strings: `s`", "resize", "peak heap (goal: 30 MB)", "processor time in an idle second"])
            .map(String::from)
            .collect::<Vec<_>>(),
    ];
    for (content, len) in files {
        let path = inputs.file(content, len);
        let (first, _) = time_actions(&path).unwrap();
        let (second, terminal) = time_actions(&path).unwrap();
        let best =
            first.iter().zip(second).map(|(a, b)| timing(a.answer.min(b.answer), a.whole.min(b.whole)));
        let before = terminal.processor_time();
        std::thread::sleep(IDLE);
        let idle = terminal.processor_time().zip(before).map(|(after, before)| after.saturating_sub(before));
        let heap = table::judged(table::heap(terminal.peak_heap), terminal.peak_heap < Some(HEAP_GOAL));
        columns.push(best.chain([heap, idle.map_or_else(|| "-".into(), table::time)]).collect());
    }
    let names = files.map(|(content, len)| format!("{}, {}", content.name, table::size(len)));
    let headings: Vec<_> = ["Action"].into_iter().chain(names.iter().map(String::as_str)).collect();
    table::heading(
        "Keys at 200x60: the answer (goal: 16 ms), and in brackets the end of background work",
        &headings,
    );
    for row in 0..columns[0].len() {
        table::row(&columns.iter().map(|column| &column[row]).collect::<Vec<_>>());
    }
}

/// The longest that the inspector takes over opening a file or over any of a few keys, under the heap cap.
pub fn survive(path: &Path) -> Result<Duration, String> {
    let script = job::cap_script(HEAP_CAP);
    let mut terminal =
        Terminal::run("sh", &[OsStr::new("-c"), script.as_ref(), MOJISCOPE.as_ref(), path.as_ref()]);
    terminal.until(&["0000", FRAME_END])?;
    let opening = terminal.until_rest()?;
    let keys = ["G", "[", "c", "t", "m", "\x1B", "e", "\x1B", "i", "\x1B", "f", "\x1B", "F"];
    Ok(opening.max(Timing::of_keys(&mut terminal, &keys)?.whole))
}
