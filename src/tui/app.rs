//! The interface without its terminal: events in, frames out.

use std::{path::PathBuf, sync::Arc, time::Duration};

use crossterm::event::Event;
use ratatui::buffer::Buffer;

use super::{
    job::Waker,
    state::{Context, Document, Effect, Folder, Inspector, Screen, State, ViewOptions, WATCH_TICK},
    view,
};
use crate::span::Offset;

/// How often progress is redrawn.
const BUSY_TICK: Duration = Duration::from_millis(100);

/// What to show.
pub enum Target {
    File { document: Document, start: Option<Offset> },
    Folder(PathBuf),
}

pub struct App(State);

impl App {
    #[cfg(feature = "internals")]
    pub fn new(target: Target, options: ViewOptions, size: (u16, u16), waker: Waker) -> Self {
        let mut app = Self::early(target, options, size, waker);
        app.finish_opening();
        app
    }

    /// Ready for a first frame, but for no key until [`Self::finish_opening`].
    pub(super) fn early(
        target: Target,
        options: ViewOptions,
        (width, height): (u16, u16),
        waker: Waker,
    ) -> Self {
        let screen = Screen { width: width.into(), height: height.into(), symbols: options.symbols };
        let context = Context { options, screen, waker, backups: Arc::default() };
        let mut state = State { context: context.clone(), folder: None, inspector: None, help: None };
        match target {
            Target::Folder(root) => state.folder = Some(Folder::open(root, context)),
            Target::File { document, start } => {
                let inspector = state.inspector.insert(Inspector::open(document, start, context));
                inspector.finish_opening(inspector.knowledge.is_tiny());
            }
        }
        Self(state)
    }

    /// Returns whether to redraw.
    pub(super) fn finish_opening(&mut self) -> bool {
        let early = self.0.inspector.as_mut().filter(|inspector| !inspector.knowledge.is_tiny());
        early.map(|inspector| inspector.finish_opening(true)).is_some()
    }

    pub fn update(&mut self, event: &Event) -> Option<Effect> {
        let effect = self.0.update(view::key_clicked(&self.0, event).as_ref().unwrap_or(event));
        // Only the view knows how many rows a sheet wraps to.
        let last = view::last_scroll(&self.0);
        self.0.scroll_mut().into_iter().for_each(|scroll| *scroll = last.min(*scroll));
        effect
    }

    /// Takes in what jobs have found and what happened to the file. Returns whether to redraw.
    pub fn poll(&mut self) -> bool {
        self.0.poll()
    }

    pub(super) fn backups(&self) -> Vec<String> {
        self.0.context.backups.lock().expect("a panic ends the program").clone()
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_busy()
    }

    pub(super) fn time_to_next_poll(&self) -> Duration {
        match &self.0.inspector {
            _ if self.is_busy() => BUSY_TICK,
            Some(inspector) if inspector.follows && inspector.has_grown => WATCH_TICK / 4,
            Some(inspector) if inspector.document.path().is_some() => WATCH_TICK,
            _ => Duration::MAX,
        }
    }

    /// Draws a frame, and returns where the text caret is if something is being typed.
    pub fn draw(&self, buffer: &mut Buffer) -> Option<(u16, u16)> {
        view::draw(&self.0, buffer)
    }
}
