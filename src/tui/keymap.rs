//! The keys, as one table that also prints the help.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEventKind};

use crate::scan::search::Direction::{self, Backward, Forward};

/// How many rows one notch of the wheel scrolls.
pub const WHEEL_ROWS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Motion, Direction),
    GoTo,
    JumpBack,
    PickEncoding,
    CycleEncoding(Direction),
    Compare,
    CycleColumn(Direction),
    AddColumn,
    DropColumn,
    Difference(Direction),
    TextView,
    ColourBy,
    Report,
    Search,
    Match(Direction),
    Finding(Direction),
    NonAscii(Direction),
    ListFindings,
    Select,
    Copy,
    Explain,
    Fix,
    Reload,
    Accept,
    Help,
    Close,
    Suspend,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Byte,
    Character,
    Row,
    RowEnd,
    HalfPage,
    Page,
    FileEnd,
}

pub struct Binding {
    /// The names that [`name`] gives, with spaces between.
    pub keys: &'static str,
    action: Action,
    pub help: &'static str,
}

const fn bind(keys: &'static str, action: Action, help: &'static str) -> Binding {
    Binding { keys, action, help }
}

pub const SECTIONS: [(&str, &[Binding]); 4] = [
    (
        "Read",
        &[
            bind("e", Action::PickEncoding, "pick an encoding"),
            bind(">", Action::CycleEncoding(Forward), "next encoding"),
            bind("<", Action::CycleEncoding(Backward), "previous encoding"),
            bind("c", Action::Compare, "compare encodings"),
            bind("Tab", Action::CycleColumn(Forward), "next column"),
            bind("Shift-Tab", Action::CycleColumn(Backward), "previous column"),
            bind("a", Action::AddColumn, "add a column"),
            bind("x", Action::DropColumn, "drop the column"),
            bind("t", Action::TextView, "text view"),
            bind("u", Action::ColourBy, "colour by UTF-8 or column"),
            bind("i", Action::Report, "file report"),
        ],
    ),
    (
        "Find",
        &[
            bind("]", Action::Finding(Forward), "next finding"),
            bind("[", Action::Finding(Backward), "previous finding"),
            bind("f", Action::ListFindings, "list the findings"),
            bind("}", Action::NonAscii(Forward), "next non-ASCII run"),
            bind("{", Action::NonAscii(Backward), "previous non-ASCII run"),
            bind("d", Action::Difference(Forward), "next difference"),
            bind("D", Action::Difference(Backward), "previous difference"),
            bind("/", Action::Search, "search"),
            bind("n", Action::Match(Forward), "next match"),
            bind("N", Action::Match(Backward), "previous match"),
            bind(":", Action::GoTo, "go to an offset or line"),
            bind("Backspace", Action::JumpBack, "back from a jump"),
        ],
    ),
    (
        "Act",
        &[
            bind("v", Action::Select, "select"),
            bind("y", Action::Copy, "copy text, hex or escapes"),
            bind("m", Action::Explain, "explain selection or line"),
            bind("F", Action::Fix, "preview the fix"),
            bind("r", Action::Reload, "reload"),
            bind("Enter", Action::Accept, "choose from a list"),
            bind("Esc", Action::Close, "close or cancel"),
            bind("? F1", Action::Help, "help"),
            bind("Ctrl-z", Action::Suspend, "suspend"),
            bind("q Ctrl-c", Action::Quit, "quit"),
        ],
    ),
    (
        "Move",
        &[
            bind("l Right", Action::Move(Motion::Byte, Forward), "next byte"),
            bind("h Left", Action::Move(Motion::Byte, Backward), "previous byte"),
            bind("j Down", Action::Move(Motion::Row, Forward), "next row"),
            bind("k Up", Action::Move(Motion::Row, Backward), "previous row"),
            bind("w", Action::Move(Motion::Character, Forward), "next character"),
            bind("b", Action::Move(Motion::Character, Backward), "previous character"),
            bind("0 Home", Action::Move(Motion::RowEnd, Backward), "start of the row"),
            bind("$ End", Action::Move(Motion::RowEnd, Forward), "end of the row"),
            bind("g", Action::Move(Motion::FileEnd, Backward), "start of the file"),
            bind("G", Action::Move(Motion::FileEnd, Forward), "end of the file"),
            bind("PgDn Ctrl-f", Action::Move(Motion::Page, Forward), "page down"),
            bind("PgUp Ctrl-b", Action::Move(Motion::Page, Backward), "page up"),
            bind("Ctrl-d", Action::Move(Motion::HalfPage, Forward), "half a page down"),
            bind("Ctrl-u", Action::Move(Motion::HalfPage, Backward), "half a page up"),
        ],
    ),
];

/// An event, in the terms of the keymap.
#[derive(Clone, Copy)]
pub enum Intent {
    Do(Action),
    Scroll(Direction),
    Press { x: usize, y: usize },
    Drag { x: usize, y: usize },
}

pub fn intent(event: &Event) -> Option<Intent> {
    match event {
        Event::Key(key) => action(*key).map(Intent::Do),
        Event::Mouse(mouse) => {
            let (x, y) = (mouse.column.into(), mouse.row.into());
            match mouse.kind {
                MouseEventKind::ScrollDown => Some(Intent::Scroll(Forward)),
                MouseEventKind::ScrollUp => Some(Intent::Scroll(Backward)),
                MouseEventKind::Down(button) if button.is_left() => Some(Intent::Press { x, y }),
                MouseEventKind::Drag(button) if button.is_left() => Some(Intent::Drag { x, y }),
                _ => None,
            }
        }
        _ => None,
    }
}

pub fn action(key: KeyEvent) -> Option<Action> {
    let name = name(key)?;
    let mut bindings = SECTIONS.iter().flat_map(|section| section.1);
    bindings.find(|binding| binding.keys.split(' ').any(|key| key == name)).map(|binding| binding.action)
}

/// The character that a key types, if it types one.
pub fn typed(key: KeyEvent) -> Option<char> {
    key.code.as_char().filter(|_| !key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT))
}

fn name(key: KeyEvent) -> Option<String> {
    let name = match key.code {
        KeyCode::Char(c) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            return Some(format!("Ctrl-{c}"));
        }
        KeyCode::Char(c) => return Some(c.to_string()),
        KeyCode::F(number) => return Some(format!("F{number}")),
        KeyCode::Left => "Left",
        KeyCode::Right => "Right",
        KeyCode::Up => "Up",
        KeyCode::Down => "Down",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::Tab => "Tab",
        KeyCode::BackTab => "Shift-Tab",
        KeyCode::Backspace => "Backspace",
        KeyCode::Enter => "Enter",
        KeyCode::Esc => "Esc",
        _ => return None,
    };
    Some(name.to_owned())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let keys = SECTIONS.iter().flat_map(|section| section.1).flat_map(|binding| binding.keys.split(' '));
        assert_eq!(keys.duplicates().collect_vec(), [""; 0]);
    }

    #[test]
    fn the_manual_lists_exactly_these_keys() {
        let expected = SECTIONS.iter().flat_map(|section| section.1).map(|binding| {
            format!(
                "| {} | {} |",
                binding.keys.split(' ').map(|key| format!("`{key}`")).join(", "),
                binding.help
            )
        });
        let manual = include_str!("../../docs/inspector.md");
        let keys_section = manual.split("\n## ").find(|section| section.starts_with("Keys")).unwrap();
        let listed = keys_section.lines().filter(|line| line.starts_with("| `"));
        assert_eq!(listed.collect_vec(), expected.collect_vec());
    }
}
