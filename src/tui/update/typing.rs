//! Keys that are text, or answers to a question, and so bypass the keymap.

use crossterm::event::{Event, KeyCode};
use tui_input::{Input, InputRequest, backend::crossterm::EventHandler};

use super::copy::CopyAs;
use crate::tui::{
    keymap::{self, Action, Motion},
    state::{Criterion, Inspector, Overlay, PickFor, Prompt, PromptKind, Topic},
};

/// Longer than any place, name or search that a person means.
const LONGEST: usize = 1024;

impl Inspector {
    /// Returns whether the event was taken.
    pub fn take_typing(&mut self, event: &Event) -> bool {
        let (key, typed) = (event.as_key_event(), keymap::typed(event));
        let action = key.and_then(keymap::action).filter(|_| typed.is_none());
        let is_input = key.is_some() || event.is_paste();
        if !is_input || matches!(action, Some(Action::Close | Action::Help | Action::Suspend | Action::Quit))
        {
            return false;
        }
        let is_list_key = matches!(
            action,
            Some(Action::Accept | Action::Move(Motion::Row | Motion::Page | Motion::RowEnd, _))
        );
        let notice = self.notice.take();
        match (self.overlay.take(), key.map(|key| key.code), typed) {
            (Some(Overlay::Prompt(prompt)), Some(KeyCode::Enter), _) => self.answer(prompt),
            (
                Some(Overlay::Prompt(prompt @ Prompt { kind: PromptKind::Save(_), .. })),
                Some(KeyCode::Tab),
                _,
            ) => {
                self.open_picker(PickFor::Saving(prompt));
            }
            (Some(Overlay::Prompt(mut prompt)), ..) => {
                self.edit_prompt(&mut prompt, event);
                self.overlay = Some(Overlay::Prompt(prompt));
            }
            (Some(Overlay::Picker(mut picker)), ..) if !is_list_key => {
                edit(&mut picker.filter, event);
                picker.apply_filter(&self.knowledge);
                self.overlay = Some(Overlay::Picker(picker));
            }
            (Some(Overlay::Strings), code, _) if !is_list_key => {
                let before = self.strings.filter.value().to_owned();
                edit(&mut self.strings.filter, event);
                self.strings.only_non_ascii ^= code == Some(KeyCode::Tab);
                if code == Some(KeyCode::Tab) || self.strings.filter.value() != before {
                    self.refill_strings();
                }
                self.overlay = Some(Overlay::Strings);
            }
            (Some(Overlay::CopyMenu), Some(KeyCode::Enter), _) => self.copy(CopyAs::Text),
            (Some(Overlay::CopyMenu), ..) => {
                typed.and_then(CopyAs::for_key).into_iter().for_each(|format| self.copy(format));
            }
            (Some(Overlay::FilterMenu), _, Some('f')) => self.start_filter(Criterion::Findings),
            (Some(Overlay::FilterMenu), _, Some('n')) => self.start_filter(Criterion::NonAscii),
            (Some(Overlay::FilterMenu), _, Some('/')) => self.ask(PromptKind::Filter),
            (Some(Overlay::FilterMenu), _, Some('a' | '&')) => self.filter = None,
            (Some(Overlay::FilterMenu), ..) => {}
            (Some(Overlay::Worklist), _, Some('y')) => {
                self.overlay = self.write_fixes().then_some(Overlay::Worklist);
            }
            (Some(Overlay::Worklist), _, Some(key)) if self.worklist.take_key(key) => {
                self.overlay = Some(Overlay::Worklist);
            }
            (Some(Overlay::Sheet(Topic::Overwrite(asked), _)), _, Some('y')) => {
                self.save(asked.path, asked.to, Some(asked.stamp));
            }
            (Some(Overlay::Worklist | Overlay::Sheet(Topic::Overwrite(_), _)), _, Some('n')) => {
                self.say("The file was left as it is.");
            }
            (overlay, ..) => {
                (self.overlay, self.notice) = (overlay, notice);
                return false;
            }
        }
        self.after_input();
        true
    }

    fn answer(&mut self, Prompt { kind, input, .. }: Prompt) {
        let input = input.value();
        match kind {
            PromptKind::GoTo => self.go_to(input),
            PromptKind::Search | PromptKind::SearchEverywhere => {
                self.start_search(input, kind == PromptKind::SearchEverywhere);
            }
            PromptKind::Filter => self.filter_by_text(input),
            PromptKind::RowWidth => self.set_row_width(input),
            PromptKind::Replace => self.replace(input),
            PromptKind::Save(to) => self.save_or_ask(input, to),
        }
    }

    fn edit_prompt(&self, prompt: &mut Prompt, event: &Event) {
        let is_search =
            matches!(prompt.kind, PromptKind::Search | PromptKind::SearchEverywhere | PromptKind::Filter);
        match (event.as_key_event().map(|key| key.code), prompt.kind) {
            (Some(KeyCode::Tab), PromptKind::Search) => prompt.kind = PromptKind::SearchEverywhere,
            (Some(KeyCode::Tab), PromptKind::SearchEverywhere) => prompt.kind = PromptKind::Search,
            (Some(code @ (KeyCode::Up | KeyCode::Down)), _) if is_search => {
                let back =
                    if code == KeyCode::Up { prompt.recalled + 1 } else { prompt.recalled.saturating_sub(1) };
                prompt.recalled = back.min(self.history.len());
                prompt.input = self
                    .history
                    .get(self.history.len() - prompt.recalled)
                    .cloned()
                    .unwrap_or_default()
                    .into();
            }
            _ => {
                if std::mem::take(&mut prompt.is_offered)
                    && (event.is_paste() || keymap::typed(event).is_some())
                {
                    prompt.input.reset();
                }
                edit(&mut prompt.input, event);
            }
        }
    }
}

fn edit(input: &mut Input, event: &Event) {
    let typed = keymap::typed(event).map(String::from);
    match event.as_paste_event().map(|pasted| pasted.trim_end_matches(['\r', '\n'])).or(typed.as_deref()) {
        Some(text) => {
            for c in text.chars().take(LONGEST.saturating_sub(input.value().chars().count())) {
                input.handle(InputRequest::InsertChar(c));
            }
        }
        None => drop(input.handle_event(event)),
    }
}
