//! The state of one open file, and what each action does to it.

mod choose;
mod columns;
mod copy;
mod errand;
mod fix;
mod jump;
mod movement;
mod place;
mod refresh;
mod seek;
mod typing;

pub use choose::Picker;
pub use columns::Columns;
pub use errand::Errand;
use errand::Outcome;
pub use fix::Offer;
pub use place::EXAMPLES as PLACE_EXAMPLES;
pub use typing::{Prompt, Question};

use super::{
    Document, Effect,
    app::{Command, Context},
    job::Job,
    keymap::Action,
    list::List,
    panes::{self, Screen},
    sheet::Sheet,
    sizes::Sizes,
    survey::Survey,
};
use crate::{
    findings::Finding,
    layout::{Line, Reading, Tone},
    span::{Offset, Span},
};

#[derive(Clone, Copy)]
pub struct Opening {
    /// Where the cursor goes. Without it, to the first thing worth a look.
    pub start: Option<Offset>,
    pub is_from_folder: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Hex,
    Text,
}

/// What has the keys, when the rows do not.
pub enum Overlay {
    Prompt(Prompt),
    CopyMenu,
    Picker(Picker),
    Findings(List),
    Report(Sheet),
    Explanation(Sheet),
    Fix(Sheet, Offer),
}

pub struct Inspector {
    pub context: Context,
    pub opening: Opening,
    pub document: Document,
    pub survey: Survey,
    pub columns: Columns,
    pub view: View,
    pub colours_by_focus: bool,
    pub cursor: Offset,
    /// Where the first row on screen starts.
    pub top: Offset,
    /// The selection's other end.
    anchor: Option<Offset>,
    /// The last match, lit until the next key.
    found: Option<Span>,
    /// The finding last jumped to, which is the verdict while the cursor stays there.
    pub visited: Option<Finding>,
    jumps: Vec<Offset>,
    search: Option<seek::Search>,
    pub overlay: Option<Overlay>,
    /// Shown in place of the key hints until the next key.
    pub notice: Option<Line>,
    pub effect: Option<Effect>,
    /// The one job that the user is waiting for.
    pub errand: Errand,
    settling: Option<Job<Vec<Reading>>>,
    measuring: Option<Job<Sizes>>,
}

impl Inspector {
    pub fn new(mut document: Document, opening: Opening, context: Context) -> Self {
        let change = document.poll(&context.waker);
        let survey = Survey::start(&document, &context);
        let mut inspector = Self {
            columns: Columns::new(&survey, &context.settings),
            context,
            opening,
            document,
            survey,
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
            errand: Errand::NONE,
            settling: None,
            measuring: None,
        };
        if let Some(change) = change {
            inspector.announce(&change);
        }
        inspector.place_first_cursor();
        inspector
    }

    pub fn bytes(&self) -> &[u8] {
        self.document.bytes()
    }

    pub fn screen(&self) -> Screen {
        self.context.screen
    }

    /// The bytes from the anchor to the cursor, both included.
    pub fn selection(&self) -> Option<Span> {
        let anchor = self.anchor?;
        let (start, last) = (anchor.min(self.cursor), anchor.max(self.cursor));
        (last.0 < self.bytes().len()).then(|| Span::new(start, last + 1))
    }

    /// What is lit: the selection, or else the match just found.
    pub fn marked(&self) -> Option<Span> {
        self.selection().or(self.found)
    }

    pub fn has_something_to_close(&self) -> bool {
        self.overlay.is_some() || self.anchor.is_some() || self.errand.is_running()
    }

    pub fn resize(&mut self, screen: Screen) {
        self.context.screen = screen;
        self.refresh_report();
        self.follow_cursor();
    }

    pub fn obey(&mut self, command: Command) {
        (self.notice, self.found) = (None, None);
        match (self.overlay.take(), command) {
            (Some(_), Command::Do(Action::Close)) => {}
            (Some(overlay), _) => self.obey_in(overlay, command),
            (None, Command::Do(action)) => self.act(action),
            (None, Command::Scroll(direction)) => self.scroll_by_wheel(direction),
            (None, Command::Press { x, y }) => self.press(x, y),
            (None, Command::Drag { x, y }) => self.drag(x, y),
        }
        self.after_input();
    }

    fn after_input(&mut self) {
        self.collect_errand();
        self.follow_cursor();
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Move(step, direction) => self.step(step, direction),
            Action::GoTo => self.overlay = Some(Overlay::Prompt(Prompt::new(Question::Place))),
            Action::JumpBack => self.jump_back(),
            Action::PickEncoding => self.open_picker(false),
            Action::CycleEncoding(direction) => self.columns.cycle(&self.survey, direction),
            Action::Compare => self.columns.toggle_comparison(&self.survey, self.context.screen.width),
            Action::CycleColumn(direction) => self.columns.cycle_focus(direction),
            Action::AddColumn if self.columns.is_full() => self.say("Four columns is the most. x drops one."),
            Action::AddColumn => self.open_picker(true),
            Action::DropColumn | Action::Difference(_) if !self.columns.is_comparing() => {
                self.say("There is only one column. c compares encodings.");
            }
            Action::DropColumn => self.columns.drop_focused(),
            Action::Difference(direction) => self.seek_run(seek::Run::Difference, direction),
            Action::TextView => self.view = if self.view == View::Hex { View::Text } else { View::Hex },
            Action::ColourBy => self.colours_by_focus = !self.colours_by_focus,
            Action::Report => self.open_report(),
            Action::Search => self.overlay = Some(Overlay::Prompt(Prompt::new(Question::Search))),
            Action::Match(direction) => self.seek_match(direction, false),
            Action::Finding(direction) => self.seek_finding(direction),
            Action::NonAscii(direction) => self.seek_run(seek::Run::NonAscii, direction),
            Action::ListFindings => self.list_findings(),
            Action::Select | Action::Copy | Action::Explain if self.bytes().is_empty() => {
                self.say("There are no bytes.");
            }
            Action::Select => self.anchor = self.anchor.xor(Some(self.cursor)),
            Action::Copy => self.overlay = Some(Overlay::CopyMenu),
            Action::Explain => self.explain(),
            Action::Fix => self.plan_fix(None),
            Action::Reload => self.reload(),
            Action::Close if self.errand.is_running() => self.cancel_errand(),
            Action::Close => self.anchor = None,
            Action::Accept | Action::Help | Action::Suspend | Action::Quit => {}
        }
    }

    /// The overlay stays open unless the command finishes with it.
    fn obey_in(&mut self, mut overlay: Overlay, command: Command) {
        let screen = self.screen();
        match (&mut overlay, command) {
            (Overlay::Findings(_), Command::Do(Action::ListFindings))
            | (Overlay::Report(_), Command::Do(Action::Report))
            | (Overlay::Explanation(_), Command::Do(Action::Explain)) => return,
            (Overlay::Findings(_) | Overlay::Report(_) | Overlay::Explanation(_), Command::Do(action))
                if matches!(action, Action::Fix | Action::PickEncoding | Action::Compare) =>
            {
                return self.act(action);
            }
            (Overlay::Findings(list), _) => {
                let findings = self.survey.findings();
                if panes::obey_list(list, command, findings.len(), panes::findings_height(screen)) {
                    let chosen =
                        findings.get(list.selected).map(|found| Outcome::Reached(found.finding.clone()));
                    return chosen.into_iter().for_each(|chosen| self.finish(chosen));
                }
            }
            (Overlay::Picker(picker), _) => {
                if panes::obey_list(&mut picker.list, command, picker.choices.len(), screen.page_height()) {
                    return self.choose(picker);
                }
            }
            (Overlay::Report(sheet) | Overlay::Explanation(sheet) | Overlay::Fix(sheet, _), _) => {
                sheet.obey(command, screen);
            }
            (Overlay::Prompt(_) | Overlay::CopyMenu, _) => {}
        }
        self.overlay = Some(overlay);
    }

    fn say(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Line::new().text(text, Tone::Strong));
    }

    fn warn(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Line::new().text(text, Tone::Warning));
    }
}
