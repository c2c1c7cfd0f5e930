//! The last line: a prompt, a notice, progress, or the keys that matter now.

use tui_input::Input;

use super::words::share;
use crate::{
    findings::Code,
    layout::{Line, Tone},
    tui::{
        job::Job,
        state::{Inspector, Offer, Overlay, PromptKind, Screen, Topic, View, place},
    },
};

type Hint = (&'static str, &'static str);

const SCROLL: Hint = ("↑↓", "scroll");
const CLOSE: Hint = ("Esc", "close");

/// As many of `optional` as fit, and then all of `always`.
pub fn hints(optional: &[Hint], always: &[Hint], screen: Screen) -> Line {
    let line_of = |count: usize| {
        optional[..count].iter().chain(always).fold(Line::new(), |line, (key, meaning)| {
            let gap = if line.is_empty() { "" } else { "  " };
            line.label(format!("{gap}{key}"), Tone::Accent).label(format!(" {meaning}"), Tone::Muted)
        })
    };
    let mut lines = (0..=optional.len()).rev().map(line_of);
    lines.find(|line| line.width(screen.symbols) <= screen.inner_width()).unwrap_or_else(|| line_of(0))
}

/// The line, and the caret's place in it if something is being typed.
pub fn of_inspector(inspector: &Inspector) -> (Line, Option<usize>) {
    let screen = inspector.screen();
    let line = match (&inspector.overlay, &inspector.notice, inspector.task.job.as_ref().map(Job::done)) {
        (Some(Overlay::Prompt(kind, input)), ..) => {
            let (label, help) = match kind {
                PromptKind::GoTo => ("Go to", place::EXAMPLES),
                PromptKind::Search => ("Search", "text, 0x EF BB BF or U+FEFF; Tab tries every encoding"),
                PromptKind::SearchEverywhere => ("Search every encoding", "Tab: only this one"),
            };
            return typing(label, input, help, screen);
        }
        (Some(Overlay::Picker(picker)), ..) => {
            return typing(
                "Filter",
                &picker.filter,
                "type a name or number; ↑↓ and Enter pick; Esc closes",
                screen,
            );
        }
        (Some(Overlay::CopyMenu), ..) => Line::new().text("Copy as  ", Tone::Strong).append(hints(
            &[],
            &[("t", "text"), ("h", "hex"), ("e", "escapes")],
            screen,
        )),
        (Some(Overlay::Sheet(Topic::Fix(offer), _)), ..) => fix_hints(offer, screen),
        (_, Some(notice), _) => notice.clone(),
        (Some(Overlay::Findings(_)), ..) => {
            hints(&[("↑↓", "choose"), ("F", "fix")], &[("Enter", "go there"), CLOSE], screen)
        }
        (Some(Overlay::Sheet(..)), ..) => hints(&[SCROLL], &[CLOSE], screen),
        (None, None, Some(done)) => {
            let progress = if done > 0 { share(done, inspector.bytes().len()) } else { String::new() };
            let line = Line::new().label(format!("{}… {progress}  ", inspector.task.label), Tone::Strong);
            if inspector.task.is_write { line } else { line.append(hints(&[], &[("Esc", "cancel")], screen)) }
        }
        (None, None, None) => main_hints(inspector),
    };
    (line, None)
}

fn fix_hints(offer: &Offer, screen: Screen) -> Line {
    let guesses = ("g", if offer.takes_guesses { "no guesses" } else { "add guesses" });
    let keys = [
        offer.target.is_some().then_some(("y", "write")),
        offer.has_guesses.then_some(guesses),
        Some(("Esc", "cancel")),
    ];
    hints(&[SCROLL], &keys.into_iter().flatten().collect::<Vec<_>>(), screen)
}

fn main_hints(inspector: &Inspector) -> Line {
    let other_view = ("t", if inspector.view == View::Hex { "text" } else { "hex" });
    let mut keys = if inspector.selection().is_some() {
        vec![("y", "copy"), ("m", "explain"), ("Esc", "unselect")]
    } else if inspector.columns.is_comparing() {
        vec![
            ("Tab", "column"),
            ("d", "difference"),
            ("c", "single"),
            ("e", "encoding"),
            other_view,
            ("a", "add"),
            ("x", "drop"),
        ]
    } else {
        let mut keys = vec![("e", "encoding"), ("c", "compare"), other_view, ("/", "search")];
        match inspector.knowledge.findings() {
            [] => {}
            [only] => keys.extend((only.finding.code != Code::NotUtf8).then_some(("f", "finding"))),
            _ => keys.extend([("]", "next finding"), ("f", "findings")]),
        }
        keys.extend([("i", "report"), ("m", "explain"), (":", "go to")]);
        keys
    };
    if inspector.is_from_folder && inspector.selection().is_none() {
        keys.insert(0, ("Esc", "back"));
    }
    hints(&keys, &[("?", "help"), ("q", "quit")], inspector.screen())
}

fn typing(label: &str, input: &Input, help: &str, screen: Screen) -> (Line, Option<usize>) {
    let (width, symbols) = (screen.inner_width(), screen.symbols);
    let split = input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at);
    let (before, after) = input.value().split_at(split);
    let line = Line::new()
        .text(format!("{label}: "), Tone::Accent)
        .text(before, Tone::Plain)
        .clipped_at_start(width - 1, symbols);
    let caret = line.width(symbols);
    let line = line.text(after, Tone::Plain);
    let help = Line::new().label(help, Tone::Muted);
    let line = match width.checked_sub(help.width(symbols)).filter(|&x| x > line.width(symbols) + 1) {
        Some(x) => line.fitted(x, symbols).append(help),
        None => line,
    };
    (line, Some(caret))
}
