//! The last line: a prompt, a notice, progress, or the keys that matter now.

use tui_input::Input;

use super::{
    hints::{ALWAYS, CANCEL, CLOSE, Hint, after, hints, joined, progress},
    words::target_name,
    worklist,
};
use crate::{
    codec::Encoding,
    layout::{Highlight, Line, Tone},
    tui::state::{Inspector, Overlay, Prompt, PromptKind, Screen, Topic, View, place},
    typed::{counted, grouped},
};

/// The line, and the caret's place in it if something is being typed.
pub fn of_inspector(inspector: &Inspector) -> (Line, Option<usize>) {
    let screen = inspector.screen();
    let menu = |title: &str, keys: &[Hint]| after(Line::new().text(title, Tone::Strong), keys, &[], screen);
    let line = match (&inspector.overlay, &inspector.notice) {
        (Some(Overlay::Prompt(prompt)), _) => return self::prompt(inspector, prompt),
        (Some(Overlay::Picker(picker)), _) => {
            return typing(
                "Filter",
                &picker.filter,
                false,
                "a name or number",
                &[("↑↓", "choose"), ("Enter", "pick"), CLOSE],
                screen,
            );
        }
        (Some(Overlay::Strings), _) => {
            let narrow = ("Tab", if inspector.strings.only_non_ascii { "all" } else { "non-ASCII" });
            let keys = [("Enter", "go there"), narrow, CLOSE];
            return typing("Filter", &inspector.strings.filter, false, "text or an encoding", &keys, screen);
        }
        (Some(Overlay::CopyMenu), _) => {
            menu("Copy as  ", &[("t", "text"), ("h", "hex"), ("e", "escapes"), CANCEL])
        }
        (Some(Overlay::FilterMenu), _) => menu(
            "Only lines with  ",
            &[("f", "findings"), ("n", "non-ASCII"), ("/", "a match"), ("a", "all lines"), CANCEL],
        ),
        (_, Some(notice)) => notice.clone(),
        (Some(Overlay::Worklist), _) => worklist::footer(&inspector.worklist, screen),
        (Some(Overlay::Findings(_)), _) => {
            hints(&[("↑↓", "choose"), ("F", "fix this one")], &[("Enter", "go there"), CLOSE], screen)
        }
        (Some(Overlay::Sheet(Topic::Overwrite(_), _)), _) => {
            hints(&[], &[("y", "overwrite"), CANCEL], screen)
        }
        (Some(Overlay::Sheet(..)), _) => hints(&[("↑↓", "scroll")], &[CLOSE], screen),
        (None, None) => progress(&inspector.task, inspector.bytes().len(), screen)
            .unwrap_or_else(|| main_hints(inspector)),
    };
    (line, None)
}

fn main_hints(inspector: &Inspector) -> Line {
    let (knowledge, columns, screen) = (&inspector.knowledge, &inspector.columns, inspector.screen());
    let (focused, is_text_view) = (columns.focused(), inspector.view == View::Text);
    if inspector.selection().is_some() {
        let keys = [("y", "copy"), ("R", "replace"), ("m", "explain"), ("W", "save"), ("e", "encoding")];
        return hints(&keys, &[("Esc", "unselect"), ALWAYS[0]], screen);
    }
    if let Some(marking) =
        inspector.marking.as_ref().filter(|it| it.count.as_ref().is_none_or(|count| count.total > 0))
    {
        let words = match &marking.count {
            None => Line::new().label("Counting…", Tone::Muted),
            Some(count) => Line::new().text(
                match count.starts.binary_search(&inspector.cursor) {
                    Ok(index) => format!("Match {} of {}", grouped(index + 1), grouped(count.total)),
                    Err(_) => {
                        format!("{} match{}", grouped(count.total), if count.total == 1 { "" } else { "es" })
                    }
                },
                Tone::Strong,
            ),
        };
        let keys = [("n", "next"), ("N", "previous"), ("Esc", "clear"), ("&", "filter"), ("/", "search")];
        return after(words.label("  ", Tone::Plain), &keys, &ALWAYS, screen);
    }
    let is_file = inspector.document.path().is_some();
    let is_live = inspector.has_grown || inspector.document.is_filling() || inspector.document.is_log();
    let has_fixes =
        knowledge.faults().any(|finding| finding.fix.is_some()) || inspector.worklist.own().next().is_some();
    let needs_hand = inspector.finding_here().is_some_and(|finding| finding.fix.is_none());
    let is_utf8 = focused.is_mended() || (focused.encoding == Encoding::UTF_8 && !focused.is_mixed());
    let (is_comparing, has_faults) = (columns.is_comparing(), knowledge.faults().next().is_some());
    let keys = [
        (inspector.filter.is_some(), ("Esc", "all lines")),
        (inspector.is_from_folder && inspector.filter.is_none(), ("Esc", "back")),
        (is_live && !inspector.follows, ("G", "follow")),
        (is_comparing, ("Tab", "column")),
        (!knowledge.is_text(), ("s", "strings")),
        (is_file && has_fixes && !is_comparing, ("F", "fix")),
        (is_file && needs_hand && !is_comparing, ("R", "replace")),
        (knowledge.faults().nth(1).is_some() && !is_comparing, ("]", "next")),
        (!is_comparing && !has_faults, ("c", "compare")),
        (!is_utf8 && knowledge.is_text() && !has_fixes, ("W", "save")),
        (true, ("t", if is_text_view { "hex" } else { "text" })),
        (is_comparing, ("d", "difference")),
        (is_comparing, ("c", "single")),
        (knowledge.has_mends() && !is_comparing, ("M", "mended")),
        (
            !is_text_view && inspector.colours_as_utf8 && (!is_utf8 || !knowledge.is_text()),
            ("u", "own colours"),
        ),
        (
            !is_text_view && !inspector.colours_as_utf8 && (!is_utf8 || !knowledge.is_text()),
            ("u", "UTF-8 check"),
        ),
        (is_text_view && inspector.filter.is_none() && !is_comparing, ("&", "filter")),
        (!has_faults || is_comparing, ("e", "encoding")),
        (!is_comparing, ("/", "search")),
        (knowledge.findings_worth_listing(), ("f", "findings")),
        (has_faults && !is_comparing, ("e", "encoding")),
        (has_faults && !is_comparing, ("c", "compare")),
        (is_comparing, ("a", "add")),
        (is_comparing, ("x", "drop")),
        (true, ("i", "report")),
        (true, ("m", "explain")),
        (true, ("v", "select")),
        (true, (":", "go to")),
    ];
    let keys: Vec<_> = keys.into_iter().filter_map(|(applies, hint)| applies.then_some(hint)).collect();
    hints(&keys, &ALWAYS, screen)
}

fn prompt(inspector: &Inspector, prompt: &Prompt) -> (Line, Option<usize>) {
    const QUERIES: &str = "text, re:regex, 0x EF ?? BF, U+FEFF";
    let history = &[("↑", "history")][..usize::from(!inspector.history.is_empty())];
    let (label, help, keys): (String, _, Vec<Hint>) = match prompt.kind {
        PromptKind::GoTo => ("Go to".into(), place::EXAMPLES, Vec::new()),
        PromptKind::Search => ("Search".into(), QUERIES, [&[("Tab", "any encoding")], history].concat()),
        PromptKind::SearchEverywhere => {
            ("Search every encoding".into(), "", [&[("Tab", "only this one")], history].concat())
        }
        PromptKind::Filter => ("Lines that match".into(), QUERIES, history.to_vec()),
        PromptKind::RowWidth => {
            ("Bytes in a row".into(), "a number, or nothing to fit the screen", Vec::new())
        }
        PromptKind::Replace => {
            let label = format!("Replace {} with", counted(inspector.chosen().len(), "byte"));
            (label, "text, 0x C3 A9, U+00E9, or nothing to delete", Vec::new())
        }
        PromptKind::Save(to) => (
            format!("Save as {}", target_name(to)),
            "",
            vec![("Enter", "save"), ("Tab", "other encoding"), CANCEL],
        ),
    };
    typing(&label, &prompt.input, prompt.is_offered, help, &keys, inspector.screen())
}

fn typing(
    label: &str,
    input: &Input,
    is_offered: bool,
    help: &str,
    keys: &[Hint],
    screen: Screen,
) -> (Line, Option<usize>) {
    let (width, symbols) = (screen.inner_width(), screen.symbols);
    let split = input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at);
    let (before, after) = input.value().split_at(split);
    let style = Tone::Plain.under(if is_offered { Highlight::Selection } else { Highlight::None });
    let label = Line::new().text(format!("{label}: "), Tone::Accent).clipped(width / 2 + 8, symbols);
    // An offered name gives way to the keys, which say what to do with it.
    let reserved = if is_offered && width >= 70 { joined(keys.iter().take(2)).width(symbols) + 2 } else { 1 };
    let before = Line::new()
        .text(before, style)
        .clipped_at_start(width.saturating_sub(label.width(symbols) + reserved), symbols);
    let line = label.append(before);
    let caret = line.width(symbols);
    let line = line.text(after, style);
    let with_help = |count: usize| {
        Line::new()
            .label(help, Tone::Muted)
            .label(if count > 0 && !help.is_empty() { "  " } else { "" }, Tone::Plain)
            .append(joined(&keys[..count]))
    };
    let counts = || (1..=keys.len()).rev();
    let mut notes =
        counts().map(with_help).chain(counts().map(|count| joined(&keys[..count]))).chain([with_help(0)]);
    let note = notes.find(|note| line.width(symbols) + 2 + note.width(symbols) <= width);
    let line = match note {
        Some(note) => line.fitted(width - note.width(symbols), symbols).append(note),
        None => line,
    };
    (line.clipped(width + 1, symbols), Some(caret))
}
