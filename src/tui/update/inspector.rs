//! Opening a file, and what each intent does to it.

use crate::{
    layout::{Line, Tone},
    span::Offset,
    tui::{
        keymap::{Action, Intent},
        state::{
            Context, Document, Inspector, Knowledge, Overlay, PickFor, PromptKind, ReadingColumns,
            StringList, Task, TaskResult, Topic, View, Worklist, scrolled, seek::Sought,
        },
    },
    typed::counted,
};

impl Inspector {
    /// [`Self::finish_opening`] must come before any key.
    pub fn open(mut document: Document, start: Option<Offset>, context: Context) -> Self {
        let change = document.poll(&context.waker);
        let knowledge = Knowledge::start(&document, &context);
        let mut inspector = Self {
            columns: ReadingColumns::new(&knowledge, &context.options),
            bytes_per_row: context.options.bytes_per_row,
            context,
            start,
            is_from_folder: false,
            document,
            knowledge,
            view: View::Hex,
            colours_as_utf8: false,
            filter: None,
            cursor: Offset::START,
            top: Offset::START,
            bottom: Offset::START,
            follows: false,
            has_grown: false,
            anchor: None,
            visited: None,
            jumps: Vec::new(),
            searcher: None,
            marking: None,
            history: Vec::new(),
            worklist: Worklist::default(),
            strings: StringList::default(),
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
        inspector
    }

    /// Puts the cursor on the first fault of a small file. `waits` is false for a frame that cannot wait for that.
    pub fn finish_opening(&mut self, waits: bool) {
        if waits {
            self.knowledge.await_scan();
        }
        self.follow_knowledge();
        self.top = Offset::START;
        self.place_first_cursor();
    }

    pub fn handle(&mut self, intent: Intent) {
        self.notice = None;
        let cursor = self.cursor;
        let followed = std::mem::take(&mut self.follows);
        match (self.overlay.take(), intent) {
            (Some(Overlay::Picker(picker)), Intent::Do(Action::Close)) => self.close_picker(picker.purpose),
            (Some(_), Intent::Do(Action::Close)) => {}
            (Some(overlay), _) => self.handle_in(overlay, intent),
            (None, Intent::Do(action)) => self.act(action),
            (None, Intent::Scroll(direction)) => self.scroll_by_wheel(direction),
            (None, Intent::Press { x, y }) => self.press(x, y),
            (None, Intent::Drag { x, y }) => self.drag(x, y),
        }
        self.follows |= followed && self.cursor == cursor && !matches!(intent, Intent::Scroll(_));
        self.after_input();
    }

    pub(super) fn after_input(&mut self) {
        self.collect_task();
        self.follow_cursor();
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Move(motion, direction) => self.step(motion, direction),
            Action::GoTo => self.ask(PromptKind::GoTo),
            Action::JumpBack => self.jump_back(),
            Action::PickEncoding => self.open_picker(PickFor::Reading),
            Action::CycleEncoding(direction) => {
                self.rank_at_cursor();
                self.columns.cycle(&self.knowledge, direction);
            }
            Action::Compare => {
                self.rank_at_cursor();
                self.columns.toggle_comparison(&self.knowledge, self.context.screen.width);
            }
            Action::CycleColumn(direction) => self.columns.cycle_focus(direction),
            Action::AddColumn if self.columns.is_full() => self.say("Four columns is the most. x drops one."),
            Action::AddColumn => self.open_picker(PickFor::NewColumn),
            Action::DropColumn if self.columns.is_comparing() || self.columns.focused().is_mended() => {
                self.columns.remove(self.columns.focus);
            }
            Action::Difference(direction) if self.columns.readings.len() > 1 => {
                self.seek_run(Sought::Difference, direction);
            }
            Action::DropColumn | Action::Difference(_) => {
                self.say("There is only one encoding on show. c compares encodings.");
            }
            Action::Mended if self.knowledge.has_mends() => self.columns.toggle_mended(&self.knowledge),
            Action::Mended => self.say("No mojibake was found, so there is nothing to show mended."),
            Action::RowWidth => self.ask(PromptKind::RowWidth),
            Action::TextView => self.show(if self.view == View::Hex { View::Text } else { View::Hex }),
            Action::ColourBy => {
                self.colours_as_utf8 = !self.colours_as_utf8 || self.view == View::Text;
                self.show(View::Hex);
            }
            Action::Report => self.open_report(),
            Action::Search => self.ask(PromptKind::Search),
            Action::Match(direction) => self.seek_match(direction, false),
            Action::Finding(direction) => self.seek_finding(direction),
            Action::NonAscii(direction) => self.seek_run(Sought::NonAscii, direction),
            Action::ListFindings => self.list_findings(),
            Action::Reload => self.reload(),
            Action::Close if self.task.is_running() => self.cancel_task(),
            Action::Close if self.anchor.is_some() => self.anchor = None,
            Action::Close => (self.marking, self.filter) = (None, None),
            Action::Help | Action::Suspend | Action::Quit => {}
            _ if self.bytes().is_empty() => self.say("There are no bytes."),
            Action::Accept => self.overlay = Some(Overlay::Sheet(Topic::Character, 0)),
            Action::ListStrings => self.list_strings(),
            Action::Restart => self.restart_decoding(),
            Action::Filter => self.overlay = Some(Overlay::FilterMenu),
            Action::Select => self.anchor = self.anchor.xor(Some(self.cursor)),
            Action::Copy => self.overlay = Some(Overlay::CopyMenu),
            Action::Explain => self.explain(),
            Action::Fix => self.list_fixes(None),
            Action::Replace => self.ask_replacement(),
            Action::Save => self.ask_where_to_save(),
        }
    }

    /// The overlay stays open unless the intent finishes with it.
    fn handle_in(&mut self, mut overlay: Overlay, intent: Intent) {
        let screen = self.screen();
        match (&mut overlay, intent) {
            (Overlay::Findings(_), Intent::Do(Action::ListFindings))
            | (Overlay::Worklist, Intent::Do(Action::Fix))
            | (Overlay::Sheet(Topic::Report, _), Intent::Do(Action::Report))
            | (Overlay::Sheet(Topic::Character, _), Intent::Do(Action::Accept))
            | (Overlay::Sheet(Topic::Explanation(..), _), Intent::Do(Action::Explain))
            | (Overlay::CopyMenu | Overlay::FilterMenu, Intent::Press { .. }) => return,
            (Overlay::Findings(list), Intent::Do(Action::Fix)) => {
                return self.list_fixes(
                    self.knowledge.findings().get(list.selected).map(|found| found.finding.clone()),
                );
            }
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
            (Overlay::Strings, _) => {
                if let Some(string) = self.choose_string(intent) {
                    return self.go_to_string(string);
                }
            }
            (Overlay::Worklist, Intent::Do(Action::Reload)) => return self.list_fixes(None),
            (Overlay::Worklist, _) => {
                if let Some(row) = self.worklist.handle(intent, screen) {
                    return self.go_to_chore(row);
                }
            }
            (Overlay::Picker(picker), _) => {
                if picker.list.handle(intent, picker.choices.len(), screen.page_height()) {
                    let Overlay::Picker(picker) = overlay else { return };
                    return self.choose(picker);
                }
            }
            (Overlay::Sheet(_, scroll), _) => *scroll = scrolled(*scroll, intent, screen.page_height()),
            (Overlay::Prompt(_) | Overlay::CopyMenu | Overlay::FilterMenu, _) => {}
        }
        self.overlay = Some(overlay);
    }

    /// The hex view shows every byte, so it ends a filter.
    pub(super) fn show(&mut self, view: View) {
        if self.filter.take_if(|_| view == View::Hex).is_some() && !self.task.is_writing() {
            // A growing file may be being filtered again.
            self.task = Task::default();
        }
        if std::mem::replace(&mut self.view, view) != view && !self.follows {
            self.bring_into_view();
        }
    }

    /// While the warning is still on show, a second try succeeds.
    pub(super) fn may_leave(&mut self) -> bool {
        let count = self.worklist.own().count();
        let warning = format!(
            "{} not written: F lists it. Press again to leave without.",
            counted(count, "replacement")
        );
        let was_warned = self.notice.as_ref().is_some_and(|notice| notice.to_string() == warning);
        self.overlay.take_if(|_| count > 0);
        self.notice = (count > 0).then(|| Line::new().text(warning, Tone::Warning));
        count == 0 || was_warned
    }

    pub(super) fn ask(&mut self, kind: PromptKind) {
        self.overlay = Some(Overlay::prompt(kind, String::new()));
    }

    pub(super) fn say(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Line::new().text(text, Tone::Strong));
    }

    pub(super) fn warn(&mut self, text: impl AsRef<str>) {
        self.notice = Some(Line::new().text(text, Tone::Warning));
    }
}
