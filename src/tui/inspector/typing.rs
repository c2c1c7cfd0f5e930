//! Keys that are text, or answers to a question, and so bypass the keymap.

use crossterm::event::{Event, KeyCode};
use tui_input::{Input, InputRequest, backend::crossterm::EventHandler};

use super::{Inspector, Overlay, copy::Format};
use crate::tui::keymap::{self, Action, Step};

/// Longer than any place or search that a person means.
const LONGEST: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Place,
    Search,
    SearchEverywhere,
}

pub struct Prompt {
    pub question: Question,
    pub input: Input,
}

impl Prompt {
    pub fn new(question: Question) -> Self {
        Self { question, input: Input::default() }
    }
}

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
            (Some(Overlay::Prompt(prompt)), Some(KeyCode::Enter), _) => match prompt.question {
                Question::Place => self.go_to(prompt.input.value()),
                question => self.start_search(prompt.input.value(), question == Question::SearchEverywhere),
            },
            (Some(Overlay::Prompt(mut prompt)), code, _) => {
                match (code, prompt.question) {
                    (Some(KeyCode::Tab), Question::Search) => prompt.question = Question::SearchEverywhere,
                    (Some(KeyCode::Tab), Question::SearchEverywhere) => prompt.question = Question::Search,
                    _ => edit(&mut prompt.input, event),
                }
                self.overlay = Some(Overlay::Prompt(prompt));
            }
            (Some(Overlay::Picker(mut picker)), ..)
                if !matches!(
                    action,
                    Some(Action::Accept | Action::Move(Step::Row | Step::Page | Step::RowEnd, _))
                ) =>
            {
                edit(&mut picker.filter, event);
                picker.apply_filter(&self.survey);
                self.overlay = Some(Overlay::Picker(picker));
            }
            (Some(Overlay::CopyMenu), Some(KeyCode::Enter), _) => self.copy(Format::Text),
            (Some(Overlay::CopyMenu), ..) => {
                typed.and_then(Format::for_key).into_iter().for_each(|format| self.copy(format));
            }
            (Some(Overlay::Fix(_, offer)), _, Some('y')) if offer.can_write() => self.write_fix(offer),
            (Some(Overlay::Fix(_, offer)), _, Some('g')) if offer.has_guesses => {
                self.plan_fix(Some(!offer.takes_guesses));
            }
            (Some(Overlay::Fix(..)), _, Some('n')) => self.say("The file was left as it is."),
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
