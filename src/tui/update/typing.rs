//! Keys that are text, or answers to a kind, and so bypass the keymap.

use crossterm::event::{Event, KeyCode};
use tui_input::{Input, InputRequest, backend::crossterm::EventHandler};

use super::copy::CopyAs;
use crate::tui::{
    keymap::{self, Action, Motion},
    state::{Inspector, Overlay, PromptKind, Topic},
};

/// Longer than any place or search that a person means.
const LONGEST: usize = 1024;

impl Inspector {
    /// Returns whether the event was taken.
    pub fn take_typing(&mut self, event: &Event) -> bool {
        let key = event.as_key_event();
        let typed = key.and_then(keymap::typed);
        let action = key.and_then(keymap::action).filter(|_| typed.is_none());
        let is_input = key.is_some() || event.is_paste();
        if !is_input || matches!(action, Some(Action::Close | Action::Help | Action::Suspend | Action::Quit))
        {
            return false;
        }
        match (self.overlay.take(), key.map(|key| key.code), typed) {
            (Some(Overlay::Prompt(kind, input)), Some(KeyCode::Enter), _) => match kind {
                PromptKind::GoTo => self.go_to(input.value()),
                _ => self.start_search(input.value(), kind == PromptKind::SearchEverywhere),
            },
            (Some(Overlay::Prompt(mut kind, mut input)), code, _) => {
                match (code, kind) {
                    (Some(KeyCode::Tab), PromptKind::Search) => kind = PromptKind::SearchEverywhere,
                    (Some(KeyCode::Tab), PromptKind::SearchEverywhere) => kind = PromptKind::Search,
                    _ => edit(&mut input, event),
                }
                self.overlay = Some(Overlay::Prompt(kind, input));
            }
            (Some(Overlay::Picker(mut picker)), ..)
                if !matches!(
                    action,
                    Some(Action::Accept | Action::Move(Motion::Row | Motion::Page | Motion::RowEnd, _))
                ) =>
            {
                edit(&mut picker.filter, event);
                picker.apply_filter(&self.knowledge);
                self.overlay = Some(Overlay::Picker(picker));
            }
            (Some(Overlay::CopyMenu), Some(KeyCode::Enter), _) => self.copy(CopyAs::Text),
            (Some(Overlay::CopyMenu), ..) => {
                typed.and_then(CopyAs::for_key).into_iter().for_each(|format| self.copy(format));
            }
            (Some(Overlay::Sheet(Topic::Fix(offer), _)), _, Some('y')) if offer.target.is_some() => {
                self.write_fix(*offer);
            }
            (Some(Overlay::Sheet(Topic::Fix(offer), _)), _, Some('g')) if offer.has_guesses => {
                self.plan_fix(Some(!offer.takes_guesses));
            }
            (Some(Overlay::Sheet(Topic::Fix(_), _)), _, Some('n')) => self.say("The file was left as it is."),
            (overlay, ..) => {
                self.overlay = overlay;
                return false;
            }
        }
        self.after_input();
        true
    }
}

fn edit(input: &mut Input, event: &Event) {
    let typed = event.as_key_event().and_then(keymap::typed).map(String::from);
    match event.as_paste_event().map(|pasted| pasted.trim_end_matches(['\r', '\n'])).or(typed.as_deref()) {
        Some(text) => {
            for c in text.chars().take(LONGEST.saturating_sub(input.value().chars().count())) {
                input.handle(InputRequest::InsertChar(c));
            }
        }
        None => drop(input.handle_event(event)),
    }
}
