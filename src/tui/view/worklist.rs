//! The work list: a row for each fix, and under the rows the selected one in full.

use std::path::Path;

use itertools::Itertools;

use super::{
    hints::{Hint, hints},
    page,
    words::{change, tone},
};
use crate::{
    findings::Certainty,
    layout::{Highlight, Line, Tone},
    tui::state::{Chore, Outline, Screen, Worklist},
    typed::counted,
    unicode::visible_path,
};

/// In a folder's list, each row names its file from the `root`.
pub fn lines(worklist: &Worklist, root: Option<&Path>, screen: Screen) -> Vec<Line> {
    let (chores, symbols) = (&worklist.chores, screen.symbols);
    let place = |chore: &Chore| {
        let path = &worklist.files[chore.file].path;
        let name = root.map(|root| format!("{}:", visible_path(path.strip_prefix(root).unwrap_or(path))));
        let place = Line::new()
            .text(name.unwrap_or_default(), Tone::Strong)
            .text(chore.position.to_string(), Tone::Muted);
        place.clipped_at_start(screen.width * 2 / 5, symbols)
    };
    let shown = &chores[worklist.list.visible(chores.len(), screen.worklist_height())];
    let place_width = shown.iter().map(|chore| place(chore).width(symbols)).max().unwrap_or(0) + 2;
    let row = |index: usize| {
        let chore = &chores[index];
        let tick = match (chore.is_taken, worklist.can_take(chore)) {
            (true, _) => Line::new().label("[", Tone::Muted).label("✓", Tone::Good).label("] ", Tone::Muted),
            (false, can_take) => Line::new().label(if can_take { "[ ] " } else { "    " }, Tone::Muted),
        };
        let remark = remark(worklist, chore);
        let space = screen.inner_width().saturating_sub(3 + remark.width(symbols));
        let line = tick.append(place(chore).fitted(place_width, symbols)).append(outline(
            chore,
            space.saturating_sub(4 + place_width),
            screen,
        ));
        if screen.width < 60 {
            line
        } else {
            line.fitted(space, symbols).label(" ", Tone::Plain).append(remark)
        }
    };
    let mut lines = page::list(
        headline(worklist, screen),
        worklist.list,
        chores.len(),
        screen.worklist_height(),
        screen,
        row,
    );
    lines.extend(
        chores.get(worklist.list.selected).into_iter().flat_map(|chore| in_full(worklist, chore, screen)),
    );
    lines
}

fn headline(worklist: &Worklist, screen: Screen) -> Line {
    let offered = worklist.chores.iter().filter(|chore| worklist.can_take(chore)).count();
    let (taken, files) = (worklist.taken().count(), worklist.taken().map(|chore| chore.file).dedup().count());
    let line = match (offered, &worklist.files[..]) {
        (0, [file]) if let Some(obstacle) = &file.obstacle => {
            return Line::new().text(format!("This file cannot be written: {obstacle}"), Tone::Error);
        }
        (0, _) => return Line::new().text("Nothing here can be fixed automatically", Tone::Warning),
        (_, [_]) => {
            Line::new().text(format!("Write {taken} of {}?", counted(offered, "change")), Tone::Strong)
        }
        _ => Line::new().text(
            format!("Write {taken} of {} to {}?", counted(offered, "change"), counted(files, "file")),
            Tone::Strong,
        ),
    };
    line.text(if screen.width < 70 { "" } else { " A backup is kept first." }, Tone::Plain)
}

fn remark(worklist: &Worklist, chore: &Chore) -> Line {
    let file = &worklist.files[chore.file];
    let (words, tone) = match (chore.certainty(), file.shield) {
        (None, _) => ("by hand", Tone::Muted),
        _ if file.obstacle.is_some() => ("unwritable", Tone::Error),
        (_, Some(shield)) => (shield, Tone::Muted),
        _ if chore.finding().is_none() => ("yours", Tone::Accent),
        (Some(Certainty::Guess), _) => ("guess", Tone::Warning),
        _ => ("certain", Tone::Good),
    };
    Line::new().text(words, tone)
}

fn outline(chore: &Chore, width: usize, screen: Screen) -> Line {
    match &chore.outline {
        Outline::Swap(excerpt, new) => change(excerpt, new, width, screen.symbols),
        Outline::Words(words, sample) => {
            let colon = if sample.is_empty() { "" } else { ": " };
            Line::new()
                .text(words, Tone::Plain)
                .text(colon, Tone::Plain)
                .text(sample.lines().next().unwrap_or_default(), Tone::Good)
        }
    }
}

fn in_full(worklist: &Worklist, chore: &Chore, screen: Screen) -> Vec<Line> {
    let (file, width, symbols) = (&worklist.files[chore.file], screen.inner_width(), screen.symbols);
    let title = chore.finding().map_or(Line::new().text("your replacement", Tone::Accent), |finding| {
        Line::new().text(finding.code.name(), tone(finding.code.severity()))
    });
    let obstacle = Line::new().text(file.obstacle.as_deref().unwrap_or_default(), Tone::Error);
    let mut lines = vec![page::rule(title, obstacle, width, screen)];
    if let Outline::Swap(excerpt, new) = &chore.outline {
        let before = Line::new().text(&excerpt.before, Tone::Plain).clipped_at_start(width / 3, symbols);
        for (sign, middle, tone, highlight) in [
            ("- ", &excerpt.culprit, Tone::Warning, Highlight::Warning),
            ("+ ", new, Tone::Good, Highlight::Mended),
        ] {
            let line = Line::new()
                .label(sign, tone)
                .append(before.clone())
                .text(middle, Tone::Plain.under(highlight));
            lines.push(line.text(&excerpt.after, Tone::Plain).clipped(width, symbols));
        }
    }
    if let Outline::Words(_, sample) = &chore.outline {
        let added =
            |line| Line::new().label("+ ", Tone::Good).text(line, Tone::Plain).clipped(width, symbols);
        lines.extend(sample.lines().map(added));
    }
    let message = chore.finding().map(|finding| Line::new().text(finding.message(file.quoting), Tone::Plain));
    lines.extend(message.into_iter().flat_map(|message| message.wrapped(width, 0, symbols)));
    lines
}

pub fn footer(worklist: &Worklist, screen: Screen) -> Line {
    let can_take = |chore: &&Chore| worklist.can_take(chore);
    let selected = worklist.chores.get(worklist.list.selected).filter(can_take);
    let offered = || worklist.chores.iter().filter(can_take);
    let kinds = offered().map(|chore| chore.certainty() == Some(Certainty::Guess)).dedup().count();
    let keys: [Option<Hint>; 5] = [
        selected.map(|chore| ("Space", if chore.is_taken { "leave" } else { "take" })),
        (worklist.chores.len() > 1).then_some(("↑↓", "choose")),
        offered().nth(1).map(|_| ("a", if offered().all(|chore| chore.is_taken) { "none" } else { "all" })),
        (kinds > 1).then_some(("g", "guesses")),
        Some(("Enter", "go there")),
    ];
    let always = [worklist.taken().next().map(|_| ("y", "write")), Some(("Esc", "close"))];
    hints(&keys.into_iter().flatten().collect_vec(), &always.into_iter().flatten().collect_vec(), screen)
}
