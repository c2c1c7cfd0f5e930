//! What events and finished jobs do to the state. Nothing here draws.

mod choose;
mod copy;
mod explain;
mod fix;
mod folder;
mod folder_fix;
mod inspector;
mod jump;
mod mouse;
mod movement;
mod refresh;
mod save;
mod search;
mod strings;
mod task;
mod typing;
mod worklist;

use std::time::Instant;

use crossterm::event::{Event, KeyEventKind};

use super::{
    keymap::{self, Action, Intent},
    state::{Effect, Inspector, Screen, State, Task, scrolled},
};

impl State {
    pub fn update(&mut self, event: &Event) -> Option<Effect> {
        match event {
            Event::Resize(width, height) => self.resize((*width).into(), (*height).into()),
            Event::Key(key) if key.kind == KeyEventKind::Release => return None,
            _ => {}
        }
        let is_taken = self.help.is_none()
            && match (&mut self.inspector, &mut self.folder) {
                (Some(inspector), _) => inspector.take_typing(event),
                (None, folder) => folder.as_mut().is_some_and(|folder| folder.take_typing(event)),
            };
        if is_taken {
            return self.inspector.as_mut()?.effect.take();
        }
        match keymap::intent(event)? {
            Intent::Do(Action::Quit) => return self.may_leave().then_some(Effect::Quit),
            Intent::Do(Action::Suspend) => return Some(Effect::Suspend),
            Intent::Do(Action::Help | Action::Close) if self.help.is_some() => self.help = None,
            Intent::Do(Action::Help) => self.help = Some(0),
            intent => self.dispatch(intent),
        }
        None
    }

    /// A write is waited for. The first try to leave replacements that are not written only says so.
    fn may_leave(&mut self) -> bool {
        self.folder
            .iter_mut()
            .map(|folder| &mut folder.task)
            .chain(self.inspector.iter_mut().map(|it| &mut it.task))
            .for_each(Task::finish_write);
        let may = self.inspector.as_mut().is_none_or(Inspector::may_leave);
        self.help.take_if(|_| !may);
        may
    }

    fn dispatch(&mut self, intent: Intent) {
        match (&mut self.help, &mut self.inspector, &mut self.folder) {
            (Some(scroll), ..) => *scroll = scrolled(*scroll, intent, self.context.screen.page_height()),
            (_, Some(inspector), Some(folder))
                if intent == Intent::Do(Action::Close) && !inspector.has_something_to_close() =>
            {
                if inspector.may_leave() {
                    folder.return_from(&inspector.document);
                    self.inspector = None;
                }
            }
            (_, Some(inspector), _) => inspector.handle(intent),
            (_, None, folder) => self.inspector = folder.as_mut().and_then(|folder| folder.handle(intent)),
        }
    }

    fn resize(&mut self, width: usize, height: usize) {
        self.context.screen = Screen { width, height, ..self.context.screen };
        if let Some(folder) = &mut self.folder {
            folder.context.screen = self.context.screen;
        }
        if let Some(inspector) = &mut self.inspector {
            inspector.context.screen = self.context.screen;
            inspector.follow_cursor();
        }
    }

    pub fn poll(&mut self) -> bool {
        let was_busy = self.is_busy();
        if let Some(folder) = &mut self.folder {
            folder.poll(Instant::now());
        }
        self.inspector.as_mut().is_some_and(Inspector::poll) || was_busy
    }
}
