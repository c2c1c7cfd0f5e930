//! The whole interface: a file's inspector, a folder's findings, or the one on top of the other.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use crossterm::event::{Event, KeyEventKind, MouseEventKind};
use ratatui::buffer::Buffer;

use super::{
    Document,
    folder::Folder,
    inspector::{Inspector, Opening},
    job::Waker,
    keymap::{self, Action, Step},
    list::WHEEL_ROWS,
    paint::paint,
    panes::{self, Screen},
    sheet::Sheet,
};
use crate::{
    codec::Encoding,
    detect::Hints,
    layout::{Symbols, Theme},
    scan::search::Direction,
    span::Offset,
};

/// How often progress is redrawn.
const BUSY_TICK: Duration = Duration::from_millis(100);
/// How often an open file is checked for changes.
pub(super) const WATCH_TICK: Duration = Duration::from_secs(1);

/// What to show.
pub enum Target {
    File { document: Document, start: Option<Offset> },
    Folder(PathBuf),
}

#[derive(Clone)]
pub struct Settings {
    pub hints: Hints,
    /// Encodings to compare from the start.
    pub compare: Vec<Encoding>,
    pub theme: Theme,
    pub symbols: Symbols,
}

/// What only the terminal can do.
#[derive(Debug, PartialEq, Eq)]
pub enum Effect {
    Quit,
    Suspend,
    Copy(String),
}

/// What every part of the interface may need.
#[derive(Clone)]
pub(super) struct Context {
    pub settings: Settings,
    pub screen: Screen,
    pub waker: Waker,
    /// A line for each file that was fixed, saying where its old content is.
    pub backups: Arc<Mutex<Vec<String>>>,
}

/// An event, in the terms of the keymap.
#[derive(Clone, Copy)]
pub(super) enum Command {
    Do(Action),
    Scroll(Direction),
    Press { x: usize, y: usize },
    Drag { x: usize, y: usize },
}

pub struct App {
    context: Context,
    folder: Option<Folder>,
    inspector: Option<Inspector>,
    help: Option<Sheet>,
}

impl App {
    pub fn new(target: Target, settings: Settings, (width, height): (u16, u16), waker: Waker) -> Self {
        let screen = Screen { width: width.into(), height: height.into(), symbols: settings.symbols };
        let context = Context { settings, screen, waker, backups: Arc::default() };
        let (folder, inspector) = match target {
            Target::Folder(root) => (Some(Folder::new(root, context.clone())), None),
            Target::File { document, start } => (
                None,
                Some(Inspector::new(document, Opening { start, is_from_folder: false }, context.clone())),
            ),
        };
        Self { context, folder, inspector, help: None }
    }

    pub fn update(&mut self, event: &Event) -> Option<Effect> {
        match event {
            Event::Resize(width, height) => self.resize((*width).into(), (*height).into()),
            Event::Key(key) if key.kind == KeyEventKind::Release => return None,
            _ => {}
        }
        if self.help.is_none()
            && self.inspector.as_mut().is_some_and(|inspector| inspector.take_typing(event))
        {
            return self.inspector.as_mut()?.effect.take();
        }
        match command(event)? {
            Command::Do(Action::Quit) => return Some(Effect::Quit),
            Command::Do(Action::Suspend) => return Some(Effect::Suspend),
            Command::Do(Action::Help | Action::Close) if self.help.is_some() => self.help = None,
            Command::Do(Action::Help) => self.help = Some(panes::help(self.context.screen)),
            command => self.dispatch(command),
        }
        None
    }

    fn dispatch(&mut self, command: Command) {
        match (&mut self.help, &mut self.inspector, &mut self.folder) {
            (Some(help), ..) => help.obey(command, self.context.screen),
            (_, Some(inspector), Some(folder))
                if matches!(command, Command::Do(Action::Close)) && !inspector.has_something_to_close() =>
            {
                folder.return_from(&inspector.document);
                self.inspector = None;
            }
            (_, Some(inspector), _) => inspector.obey(command),
            (_, None, Some(folder)) => self.inspector = folder.obey(command),
            (_, None, None) => {}
        }
    }

    fn resize(&mut self, width: usize, height: usize) {
        let screen = Screen { width, height, ..self.context.screen };
        self.context.screen = screen;
        self.help = self.help.take().map(|_| panes::help(screen));
        if let Some(folder) = &mut self.folder {
            folder.context.screen = screen;
        }
        if let Some(inspector) = &mut self.inspector {
            inspector.resize(screen);
        }
    }

    /// Takes in what jobs have found and what happened to the file. Returns whether to redraw.
    pub fn poll(&mut self) -> bool {
        let was_busy = self.is_busy();
        if let Some(folder) = &mut self.folder {
            folder.poll(Instant::now());
        }
        self.inspector.as_mut().is_some_and(Inspector::poll) || was_busy
    }

    pub(super) fn backups(&self) -> Vec<String> {
        self.context.backups.lock().expect("a panic ends the program").clone()
    }

    pub fn is_busy(&self) -> bool {
        self.folder.as_ref().is_some_and(Folder::is_busy)
            || self.inspector.as_ref().is_some_and(Inspector::is_busy)
    }

    pub(super) fn time_to_next_poll(&self) -> Duration {
        match &self.inspector {
            _ if self.is_busy() => BUSY_TICK,
            Some(inspector) if inspector.document.path().is_some() => WATCH_TICK,
            _ => Duration::MAX,
        }
    }

    /// Draws a frame, and returns where the text caret is if something is being typed.
    pub fn draw(&self, buffer: &mut Buffer) -> Option<(u16, u16)> {
        let screen = self.context.screen;
        let frame = match (&self.help, &self.inspector, &self.folder) {
            _ if screen.is_too_small() => panes::too_small(screen),
            (Some(help), ..) => panes::help_frame(help, screen),
            (_, Some(inspector), _) => panes::inspector(inspector),
            (_, None, folder) => panes::folder(folder.as_ref()?),
        };
        paint(buffer, &frame.lines, self.context.settings.theme, screen.symbols);
        frame.caret.map(|(x, y)| (x as u16, y as u16))
    }
}

fn command(event: &Event) -> Option<Command> {
    match event {
        Event::Key(key) => keymap::action(*key).map(Command::Do),
        Event::Mouse(mouse) => {
            let (x, y) = (mouse.column.into(), mouse.row.into());
            match mouse.kind {
                MouseEventKind::ScrollDown => Some(Command::Scroll(Direction::Forward)),
                MouseEventKind::ScrollUp => Some(Command::Scroll(Direction::Backward)),
                MouseEventKind::Down(button) if button.is_left() => Some(Command::Press { x, y }),
                MouseEventKind::Drag(button) if button.is_left() => Some(Command::Drag { x, y }),
                _ => None,
            }
        }
        _ => None,
    }
}

impl Command {
    /// The steps that this command makes in a list or on a page.
    pub(super) fn steps(self) -> impl Iterator<Item = (Step, Direction)> {
        let (step, direction, count) = match self {
            Self::Do(Action::Move(step, direction)) => (step, direction, 1),
            Self::Scroll(direction) => (Step::Row, direction, WHEEL_ROWS),
            _ => (Step::Row, Direction::Forward, 0),
        };
        std::iter::repeat_n((step, direction), count)
    }
}
