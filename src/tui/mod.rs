//! The inspector.
//!
//! `keymap` turns an event into an intent, `update` applies it to the `state`, and `view` only reads that state.
//! Anything that depends on the file's size runs as a job on another thread.

mod app;
mod job;
mod keymap;
mod state;
mod terminal;
mod update;
mod view;

use std::{
    io,
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

pub use app::{App, Target};
use crossterm::event::{self, Event};
use itertools::Itertools;
pub use state::{Document, Effect, ViewOptions};
use terminal::Terminal;

/// However fast events come, a frame is drawn this often.
const FRAME: Duration = Duration::from_millis(30);

/// Runs the inspector until the user quits. Returns a line for each backup that a fix made.
pub fn run(target: Target, options: ViewOptions) -> io::Result<Vec<String>> {
    let (sender, events) = mpsc::channel();
    let alarm = sender.clone();
    let waker = Arc::new(move || drop(alarm.send(None)));
    let size = crossterm::terminal::size()?;
    let (mut app, terminal) = thread::scope(|scope| {
        let taking = scope.spawn(Terminal::take);
        (App::early(target, options, size, waker), taking.join().expect("a panic ends the program"))
    });
    let mut terminal = terminal?;
    terminal.draw(&app)?;
    if app.finish_opening() {
        terminal.draw(&app)?;
    }
    thread::spawn(move || {
        let is_hover = |event: &Event| event.as_mouse_event().is_some_and(|mouse| mouse.kind.is_moved());
        let events = std::iter::repeat_with(event::read).filter(|event| !event.as_ref().is_ok_and(is_hover));
        events.take_while_inclusive(Result::is_ok).try_for_each(|event| sender.send(Some(event)))
    });
    loop {
        let first = events.recv_timeout(app.time_to_next_poll()).ok();
        let deadline = Instant::now() + FRAME;
        let mut has_changed = app.poll();
        for event in first.into_iter().chain(events.try_iter()).flatten() {
            has_changed = true;
            match app.update(&event?) {
                Some(Effect::Quit) => return Ok(app.backups()),
                Some(Effect::Suspend) => {
                    terminal.suspend()?;
                    let (width, height) = crossterm::terminal::size()?;
                    app.update(&Event::Resize(width, height));
                }
                Some(Effect::Copy(text)) => terminal.copy(&text)?,
                None => {}
            }
            if Instant::now() > deadline {
                break;
            }
        }
        if has_changed {
            terminal.draw(&app)?;
        }
    }
}
