//! Opening a file, and what each intent does to it.

use tui_input::Input;

use crate::{
    layout::{Line, Tone},
    span::Offset,
    tui::{
        keymap::{Action, Intent},
        state::{
            Columns, Context, Document, Inspector, Knowledge, Overlay, PromptKind, Task, TaskResult, Topic,
            View, scrolled, seek::Sought,
        },
    },
};

impl Inspector {
    pub fn open(mut document: Document, start: Option<Offset>, context: Context) -> Self {
        let change = document.poll(&context.waker);
        let knowledge = Knowledge::start(&document, &context);
        let mut inspector = Self {
            columns: Columns::new(&knowledge, &context.options),
            context,
            start,
            is_from_folder: false,
            document,
            knowledge,
            view: View::Hex,
            colours_by_focus: false,
            cursor: Offset::START,
            top: Offset::START,
            anchor: None,
            found: None,
            visited: None,
            jumps: Vec::new(),
            search: None,
            overlay: None,
            notice: None,
            effect: None,
            task: Task::default(),
            settling: None,
            measuring: None,
        };
        if let Some(change) = change {
            inspector.announce(&change);
        }
        inspector.place_first_cursor();
        inspector
    }

    pub fn handle(&mut self, intent: Intent) {
        (self.notice, self.found) = (None, None);
        match (self.overlay.take(), intent) {
            (Some(_), Intent::Do(Action::Close)) => {}
            (Some(overlay), _) => self.handle_in(overlay, intent),
            (None, Intent::Do(action)) => self.act(action),
            (None, Intent::Scroll(direction)) => self.scroll_by_wheel(direction),
            (None, Intent::Press { x, y }) => self.press(x, y),
            (None, Intent::Drag { x, y }) => self.drag(x, y),
        }
        self.after_input();
    }

    pub(super) fn after_input(&mut self) {
        self.collect_task();
        self.follow_cursor();
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Move(step, direction) => self.step(step, direction),
            Action::GoTo => self.overlay = Some(Overlay::Prompt(PromptKind::GoTo, Input::default())),
            Action::JumpBack => self.jump_back(),
            Action::PickEncoding => self.open_picker(false),
            Action::CycleEncoding(direction) => self.columns.cycle(&self.knowledge, direction),
            Action::Compare => self.columns.toggle_comparison(&self.knowledge, self.context.screen.width),
            Action::CycleColumn(direction) => self.columns.cycle_focus(direction),
            Action::AddColumn if self.columns.is_full() => self.say("Four columns is the most. x drops one."),
            Action::AddColumn => self.open_picker(true),
            Action::DropColumn | Action::Difference(_) if !self.columns.is_comparing() => {
                self.say("There is only one column. c compares encodings.");
            }
            Action::DropColumn => self.columns.drop_focused(),
            Action::Difference(direction) => self.seek_run(Sought::Difference, direction),
            Action::TextView => self.view = if self.view == View::Hex { View::Text } else { View::Hex },
            Action::ColourBy => self.colours_by_focus = !self.colours_by_focus,
            Action::Report => self.open_report(),
            Action::Search => self.overlay = Some(Overlay::Prompt(PromptKind::Search, Input::default())),
            Action::Match(direction) => self.seek_match(direction, false),
            Action::Finding(direction) => self.seek_finding(direction),
            Action::NonAscii(direction) => self.seek_run(Sought::NonAscii, direction),
            Action::ListFindings => self.list_findings(),
            Action::Select | Action::Copy | Action::Explain if self.bytes().is_empty() => {
                self.say("There are no bytes.");
            }
            Action::Select => self.anchor = self.anchor.xor(Some(self.cursor)),
            Action::Copy => self.overlay = Some(Overlay::CopyMenu),
            Action::Explain => self.explain(),
            Action::Fix => self.plan_fix(None),
            Action::Reload => self.reload(),
            Action::Close if self.task.is_running() => self.cancel_task(),
            Action::Close => self.anchor = None,
            Action::Accept | Action::Help | Action::Suspend | Action::Quit => {}
        }
    }

    /// The overlay stays open unless the intent finishes with it.
    fn handle_in(&mut self, mut overlay: Overlay, intent: Intent) {
        let screen = self.screen();
        match (&mut overlay, intent) {
            (Overlay::Findings(_), Intent::Do(Action::ListFindings))
            | (Overlay::Sheet(Topic::Report, _), Intent::Do(Action::Report))
            | (Overlay::Sheet(Topic::Explanation(..), _), Intent::Do(Action::Explain)) => return,
            (
                Overlay::Findings(_) | Overlay::Sheet(Topic::Report | Topic::Explanation(..), _),
                Intent::Do(action),
            ) if matches!(action, Action::Fix | Action::PickEncoding | Action::Compare) => {
                return self.act(action);
            }
            (Overlay::Findings(list), _) => {
                let findings = self.knowledge.findings();
                if list.handle(intent, findings.len(), screen.findings_height()) {
                    let chosen =
                        findings.get(list.selected).map(|found| TaskResult::Reached(found.finding.clone()));
                    return chosen.into_iter().for_each(|chosen| self.finish(chosen));
                }
            }
            (Overlay::Picker(picker), _) => {
                if picker.list.handle(intent, picker.choices.len(), screen.page_height()) {
                    return self.choose(picker);
                }
            }
            (Overlay::Sheet(_, scroll), _) => *scroll = scrolled(*scroll, intent, screen.page_height()),
            (Overlay::Prompt(..) | Overlay::CopyMenu, _) => {}
        }
        self.overlay = Some(overlay);
    }

    pub(super) fn say(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Line::new().text(text, Tone::Strong));
    }

    pub(super) fn warn(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Line::new().text(text, Tone::Warning));
    }
}
