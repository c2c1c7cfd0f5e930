//! The inspector without a terminal: keys in, frames out.

use std::{fmt::Write, path::Path, sync::Arc, thread, time::Duration};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use mojiscope::codec::Encoding;
use mojiscope::{
    internals::settings::Settings,
    internals::{
        layout::{Symbols, Theme},
        source::{Input, Source},
        tui::{App, Document, Effect, Target, ViewOptions},
    },
};
use ratatui::{
    buffer::{Buffer, Cell, CellWidth},
    layout::Rect,
    style::{Color, Modifier},
};
use unicode_width::UnicodeWidthStr;

/// Backgrounds, for [`Driver::tinted`].
pub const ERROR: u8 = 124;
pub const WARNING: u8 = 130;
pub const MENDED: u8 = 28;
pub const MATCH: u8 = 183;

pub struct Driver {
    app: App,
    size: (u16, u16),
    pub effects: Vec<Effect>,
}

pub fn options() -> ViewOptions {
    ViewOptions {
        settings: Settings::default(),
        compare: Vec::new(),
        bytes_per_row: None,
        state_folder: None,
        theme: Theme::Colour,
        symbols: Symbols::Unicode,
    }
}

pub fn file(path: impl AsRef<Path>) -> Target {
    Target::File { document: Document::open(path.as_ref()).unwrap(), start: None }
}

pub fn sample(name: &str) -> Target {
    file(format!("tests/samples/{name}"))
}

pub fn bytes(bytes: impl Into<Vec<u8>>) -> Target {
    let input = Input::Whole(Source::from_bytes(bytes.into()));
    Target::File { document: Document::unnamed("bytes", input).unwrap(), start: None }
}

/// Binary data with UTF-16 at offset 0x21, and Shift_JIS at 0x3D.
pub fn program() -> Vec<u8> {
    let noise = |len: u8| {
        (0..len)
            .map(|index| index.wrapping_mul(149) % 3 * index.wrapping_mul(37).wrapping_shr(1))
            .collect::<Vec<_>>()
    };
    let title = Encoding::UTF_16LE.encode("Für Elise 月光").unwrap();
    let message = Encoding::SHIFT_JIS.encode("ファイルが見つかりません").unwrap();
    [b"\x7FELF".to_vec(), noise(28), vec![1], title, vec![0, 0, 2, 0], message, vec![0], noise(200)].concat()
}

impl Driver {
    pub fn new(target: Target) -> Self {
        Self::with(target, options(), (80, 24))
    }

    pub fn with(target: Target, options: ViewOptions, size: (u16, u16)) -> Self {
        let mut driver =
            Self { app: App::new(target, options, size, Arc::new(|| ())), size, effects: Vec::new() };
        driver.wait();
        driver
    }

    /// Until every job has ended.
    pub fn wait(&mut self) {
        self.app.poll();
        while self.app.is_busy() {
            thread::sleep(Duration::from_millis(1));
            self.app.poll();
        }
    }

    /// Does not wait for the jobs that it starts.
    pub fn send(&mut self, event: &Event) {
        if let Event::Resize(width, height) = *event {
            self.size = (width, height);
        }
        self.app.poll();
        self.effects.extend(self.app.update(event));
    }

    /// Words are typed letter by letter, except the names of keys, such as `Enter` and `Ctrl-f`.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for event in keys.split(' ').flat_map(events) {
            self.send(&event);
            self.wait();
        }
        self
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.send(&Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self.wait();
        self
    }

    /// Each row's cells, less those that a wide character covers.
    pub fn cells(&self) -> Vec<Vec<Cell>> {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.app.draw(&mut buffer);
        let row = |cells: &[Cell]| {
            let starts =
                std::iter::successors(Some(0), |&x| Some(x + usize::from(cells.get(x)?.cell_width())));
            starts.filter_map(|x| cells.get(x).cloned()).collect()
        };
        buffer.content.chunks(usize::from(self.size.0).max(1)).map(row).collect()
    }

    pub fn text(&self) -> String {
        let row =
            |cells: Vec<Cell>| cells.iter().map(symbol).collect::<String>().trim_end().to_owned() + "\n";
        self.cells().into_iter().map(row).collect()
    }

    /// The offset that the details' rule names.
    pub fn cursor(&self) -> usize {
        let text = self.text();
        let digits = text.split_once("─ 0x").expect(&text).1.split(' ').next().unwrap();
        usize::from_str_radix(digits, 16).unwrap()
    }

    #[track_caller]
    pub fn shows(&mut self, wanted: &str) -> &mut Self {
        assert!(self.text().contains(wanted), "no {wanted:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, unwanted: &str) -> &mut Self {
        assert!(!self.text().contains(unwanted), "{unwanted:?} in\n{}", self.text());
        self
    }

    /// Clicks the first cell of the first place that shows `text`.
    #[track_caller]
    pub fn click(&mut self, text: &str) -> &mut Self {
        let frame = self.text();
        let (row, before) = frame
            .lines()
            .enumerate()
            .find_map(|(row, line)| Some((row, line.split_once(text)?.0)))
            .expect(&frame);
        self.mouse(MouseEventKind::Down(MouseButton::Left), before.width() as u16, row as u16)
    }

    /// The text of the cells that have this background, with a space where they do not touch.
    pub fn tinted(&self, paper: u8) -> String {
        let rows = self.cells();
        let runs = rows
            .iter()
            .flat_map(|row| row.split(|cell| cell.bg != Color::Indexed(paper)))
            .filter(|run| !run.is_empty());
        runs.map(|run| run.iter().map(symbol).collect::<String>()).collect::<Vec<_>>().join(" ")
    }

    /// Until a change to the file has been noticed.
    #[track_caller]
    pub fn wait_for(&mut self, wanted: &str) -> &mut Self {
        for _ in 0..3000 {
            self.wait();
            if self.text().contains(wanted) {
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }
        self.shows(wanted)
    }

    /// The text, then a letter for each cell's style, then what the letters mean.
    pub fn picture(&self) -> String {
        let mut styles = vec![(Color::Reset, Color::Reset, Modifier::empty())];
        let letter =
            |index: usize| char::from(b".abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"[index]);
        let mut picture = self.text() + "\n";
        for row in self.cells() {
            let mut letters = String::new();
            for cell in row {
                let style = (cell.fg, cell.bg, cell.modifier);
                if !styles.contains(&style) {
                    styles.push(style);
                }
                let index = styles.iter().position(|known| *known == style).unwrap();
                letters.extend(std::iter::repeat_n(letter(index), cell.cell_width().into()));
            }
            writeln!(picture, "|{}", letters.trim_end_matches('.')).unwrap();
        }
        for (index, (ink, paper, modifier)) in styles.iter().enumerate().skip(1) {
            write!(picture, "\n{}: {ink} on {paper}, {modifier:?}", letter(index)).unwrap();
        }
        picture
    }
}

/// Without the blanks and backspaces by which an ambiguous character claims two cells.
pub fn symbol(cell: &Cell) -> &str {
    cell.symbol().strip_prefix("  \x08\x08").unwrap_or(cell.symbol())
}

pub fn events(word: &str) -> Vec<Event> {
    let key = |code, modifiers| Event::Key(KeyEvent::new(code, modifiers));
    let code = match word {
        "Enter" => KeyCode::Enter,
        "Esc" => KeyCode::Esc,
        "Tab" => KeyCode::Tab,
        "Backspace" => KeyCode::Backspace,
        "Up" => KeyCode::Up,
        "Down" => KeyCode::Down,
        "Left" => KeyCode::Left,
        "Right" => KeyCode::Right,
        "PgUp" => KeyCode::PageUp,
        "PgDn" => KeyCode::PageDown,
        "Space" => KeyCode::Char(' '),
        "F1" => KeyCode::F(1),
        _ => {
            let (letters, modifiers) = word
                .strip_prefix("Ctrl-")
                .map_or((word, KeyModifiers::NONE), |rest| (rest, KeyModifiers::CONTROL));
            return letters.chars().map(|c| key(KeyCode::Char(c), modifiers)).collect();
        }
    };
    vec![key(code, KeyModifiers::NONE)]
}
