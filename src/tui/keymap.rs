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
    Mended,
    Restart,
    RowWidth,
    Difference(Direction),
    TextView,
    ColourBy,
    Report,
    Search,
    Match(Direction),
    Filter,
    Finding(Direction),
    NonAscii(Direction),
    ListFindings,
    ListStrings,
    Select,
    Copy,
    Explain,
    Fix,
    Replace,
    Save,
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

/// An event, in the terms of the keymap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Do(Action),
    Scroll(Direction),
    Press { x: usize, y: usize },
    Drag { x: usize, y: usize },
}

/// One row of the help.
pub struct Binding {
    /// Each action with its keys' names, which have spaces between. The help shows the first name.
    pub keys: &'static [(&'static str, Action)],
    pub help: &'static str,
    /// What it does in a folder's list, if anything.
    pub in_folder: Option<&'static str>,
}

const fn bind(keys: &'static [(&'static str, Action)], help: &'static str) -> Binding {
    Binding { keys, help, in_folder: None }
}

impl Binding {
    const fn in_folder(self, help: &'static str) -> Self {
        Self { in_folder: Some(help), ..self }
    }

    const fn everywhere(self) -> Self {
        Self { in_folder: Some(self.help), ..self }
    }
}

#[rustfmt::skip]
#[allow(clippy::enum_glob_use)]
pub const SECTIONS: [(&str, &[Binding]); 4] = {
    use Action::*;
    use Motion::*;
    [
        ("Read", &[
            bind(&[("e", PickEncoding)], "pick an encoding").in_folder("each file's encoding"),
            bind(&[(">", CycleEncoding(Forward)), ("<", CycleEncoding(Backward))], "next/previous encoding"),
            bind(&[("c", Compare)], "compare encodings"),
            bind(&[("Tab", CycleColumn(Forward)), ("Shift-Tab", CycleColumn(Backward))], "next/previous column"),
            bind(&[("a", AddColumn), ("x", DropColumn)], "add, drop a column"),
            bind(&[("M", Mended)], "the Mended column"),
            bind(&[("t", TextView)], "text or hex view"),
            bind(&[("u", ColourBy)], "colour the hex as UTF-8"),
            bind(&[("A", Restart)], "start decoding here"),
            bind(&[("=", RowWidth)], "bytes in a row"),
        ]),
        ("Find", &[
            bind(&[("]", Finding(Forward)), ("[", Finding(Backward))], "next/previous finding").everywhere(),
            bind(&[("f", ListFindings), ("s", ListStrings)], "list findings, strings"),
            bind(&[("}", NonAscii(Forward)), ("{", NonAscii(Backward))], "next/previous non-ASCII"),
            bind(&[("d", Difference(Forward)), ("D", Difference(Backward))], "next/previous difference"),
            bind(&[("/", Search)], "search"),
            bind(&[("n", Match(Forward)), ("N", Match(Backward))], "next/previous match"),
            bind(&[("&", Filter)], "show only some lines"),
            bind(&[(":", GoTo)], "go to an offset or line"),
            bind(&[("Backspace", JumpBack)], "back from a jump"),
        ]),
        ("Act", &[
            bind(&[("F", Fix)], "choose and write fixes").in_folder("the fixes of all files"),
            bind(&[("R", Replace)], "replace or delete"),
            bind(&[("W", Save)], "save in another encoding"),
            bind(&[("v", Select), ("y", Copy)], "select, copy"),
            bind(&[("m", Explain)], "explain garbled text"),
            bind(&[("Enter", Accept)], "all about the character").in_folder("open the file"),
            bind(&[("i", Report)], "file report"),
            bind(&[("r", Reload)], "reload").in_folder("scan again"),
            bind(&[("Esc", Close)], "close or cancel").everywhere(),
            bind(&[("? F1", Help), ("q Ctrl-c", Quit)], "help, quit").everywhere(),
            bind(&[("Ctrl-z", Suspend)], "suspend").everywhere(),
        ]),
        ("Move", &[
            bind(&[("l Right", Move(Byte, Forward)), ("h Left", Move(Byte, Backward))], "right, left"),
            bind(&[("j Down", Move(Row, Forward)), ("k Up", Move(Row, Backward))], "down, up").everywhere(),
            bind(&[("w", Move(Character, Forward)), ("b", Move(Character, Backward))], "next/previous character"),
            bind(&[("0 Home", Move(RowEnd, Backward)), ("$ End", Move(RowEnd, Forward))], "start, end of the row"),
            bind(&[("g", Move(FileEnd, Backward)), ("G", Move(FileEnd, Forward))], "start; end, and follow").in_folder("first, last"),
            bind(&[("Space PgDn Ctrl-f", Move(Page, Forward)), ("PgUp Ctrl-b", Move(Page, Backward))], "page down, up").everywhere(),
            bind(&[("Ctrl-d", Move(HalfPage, Forward)), ("Ctrl-u", Move(HalfPage, Backward))], "half a page down, up").everywhere(),
        ]),
    ]
};

const NAMED_KEYS: [(&str, KeyCode); 15] = [
    ("Left", KeyCode::Left),
    ("Right", KeyCode::Right),
    ("Up", KeyCode::Up),
    ("Down", KeyCode::Down),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("PgUp", KeyCode::PageUp),
    ("PgDn", KeyCode::PageDown),
    ("Tab", KeyCode::Tab),
    ("Shift-Tab", KeyCode::BackTab),
    ("Backspace", KeyCode::Backspace),
    ("Enter", KeyCode::Enter),
    ("Esc", KeyCode::Esc),
    ("Space", KeyCode::Char(' ')),
    ("F1", KeyCode::F(1)),
];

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

pub fn action(pressed: KeyEvent) -> Option<Action> {
    let pressed = (pressed.code, pressed.modifiers & KeyModifiers::CONTROL);
    let is_pressed = |name| key_named(name).is_some_and(|key| (key.code, key.modifiers) == pressed);
    let mut keys = SECTIONS.iter().flat_map(|section| section.1).flat_map(|binding| binding.keys);
    keys.find(|(names, _)| names.split(' ').any(is_pressed)).map(|&(_, action)| action)
}

/// The key that the table and the hints call `name`.
pub fn key_named(name: &str) -> Option<KeyEvent> {
    if let Some(&(_, code)) = NAMED_KEYS.iter().find(|(known, _)| *known == name) {
        return Some(code.into());
    }
    let (letter, modifiers) =
        name.strip_prefix("Ctrl-").map_or((name, KeyModifiers::NONE), |rest| (rest, KeyModifiers::CONTROL));
    Some(KeyEvent::new(KeyCode::Char(letter.parse().ok()?), modifiers))
}

/// The character that an event types, if it types one.
pub fn typed(event: &Event) -> Option<char> {
    let key = event.as_key_event()?;
    key.code.as_char().filter(|_| !key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_key_exists_and_has_one_meaning() {
        let keys = SECTIONS.iter().flat_map(|section| section.1).flat_map(|binding| binding.keys);
        assert!(
            keys.flat_map(|(names, _)| names.split(' ')).map(|name| key_named(name).unwrap()).all_unique()
        );
    }

    #[test]
    fn the_manual_lists_exactly_these_keys() {
        let expected = SECTIONS.iter().flat_map(|section| section.1).map(|binding| {
            let names =
                |(names, _): &(&str, Action)| names.split(' ').map(|name| format!("`{name}`")).join(" ");
            format!("| {} | {} |", binding.keys.iter().map(names).join(", "), binding.help)
        });
        let manual = include_str!("../../docs/inspector.md");
        let keys_section = manual.split("\n## ").find(|section| section.starts_with("Keys")).unwrap();
        let mut listed = keys_section.lines().filter(|line| line.starts_with("| `"));
        assert_eq!(listed.join("\n"), expected.collect_vec().join("\n"));
    }
}
