//! Lists of findings: a file's, a tree's, and the short one beside the rows.

use super::{
    encodings, hints,
    page::{self, Frame},
    title,
    words::{change, tone},
    worklist,
};
use crate::{
    findings::{Finding, Quoting, Severity},
    layout::{Line, Tone},
    scan::{Excerpt, Located},
    tui::state::{Folder, FolderRow, Inspector, List, Regions, Screen},
    typed::counted,
    unicode::visible_path,
};

fn severity(finding: &Finding) -> Line {
    let severity = finding.code.severity();
    Line::new().text(format!("{:8}", severity.to_string()), tone(severity))
}

fn message(finding: &Finding, quoting: Quoting, remark: &str, screen: Screen) -> Vec<Line> {
    let code = Line::new().text(finding.code.name(), tone(finding.code.severity()));
    let mut lines =
        vec![page::rule(code, Line::new().text(remark, Tone::Muted), screen.inner_width(), screen)];
    lines.extend(Line::new().text(finding.message(quoting), Tone::Plain).wrapped(
        screen.inner_width(),
        0,
        screen.symbols,
    ));
    lines
}

pub fn of_file(inspector: &Inspector, list: List) -> Vec<Line> {
    let (screen, findings) = (inspector.screen(), inspector.knowledge.findings());
    let place_width = findings
        .iter()
        .map(|found| digits(found.position.line) + digits(found.position.column))
        .max()
        .unwrap_or(0)
        + 3;
    let row = |index: usize| {
        let Located { finding, position } = &findings[index];
        let place = format!("{:place_width$}", position.to_string());
        let room = screen.inner_width().saturating_sub(10 + place_width);
        let problem = || Line::new().text(finding.problem(Quoting::Allowed), Tone::Plain);
        let words = if finding.recovery.is_some() { gist(inspector, finding, room) } else { problem() };
        severity(finding).text(place, Tone::Muted).append(words)
    };
    let mut title = Line::new().text("Findings", Tone::Strong);
    if let Some(report) = &inspector.knowledge.report {
        let total: usize =
            [Severity::Error, Severity::Warning, Severity::Note].map(|it| report.total(it)).iter().sum();
        if total > findings.len() {
            title = title
                .item(format!("the first of {}; ] reaches the rest", counted(total, "finding")), Tone::Plain);
        }
    }
    let mut lines = page::list(title, list, findings.len(), screen.findings_height(), screen, row);
    lines.extend(
        findings
            .get(list.selected)
            .into_iter()
            .flat_map(|found| message(&found.finding, Quoting::Allowed, "", screen)),
    );
    lines
}

fn digits(number: usize) -> usize {
    number.max(1).ilog10() as usize + 1
}

/// A row for each finding around the cursor. The verdict has the current one in full.
pub fn beside(inspector: &Inspector, regions: &Regions) -> Vec<Line> {
    let (screen, findings, width) = (inspector.screen(), inspector.knowledge.findings(), regions.side_width);
    let shown = regions.side_findings(inspector);
    if shown.is_empty() {
        return Vec::new();
    }
    let current = inspector.current_finding().and_then(|finding| inspector.knowledge.index_of(finding));
    let extent = format!("{} to {} of {}", shown.start + 1, shown.end, findings.len());
    let extent = Line::new().text(if shown.len() < findings.len() { &extent } else { "" }, Tone::Muted);
    let place_width =
        findings[shown.clone()].iter().map(|found| found.position.to_string().len()).max().unwrap_or(0);
    let rows = shown.map(|index| {
        let Located { finding, position } = &findings[index];
        let place = Line::new()
            .text(format!("{:place_width$} ", position.to_string()), tone(finding.code.severity()));
        let row = place.append(gist(inspector, finding, width.saturating_sub(place_width + 3)));
        page::row(row, current == Some(index), width, screen)
    });
    std::iter::once(page::rule(Line::new().text("Findings", Tone::Strong), extent, width, screen))
        .chain(rows)
        .collect()
}

/// What tells a finding from its like.
fn gist(inspector: &Inspector, finding: &Finding, width: usize) -> Line {
    let (bytes, main) = (inspector.bytes(), inspector.knowledge.best.encoding);
    let excerpt = || Excerpt::new(bytes, main, finding.span, finding.stretch.unwrap_or(main));
    match (&finding.recovery, finding.stretch) {
        (Some(run), _) => change(
            &excerpt(),
            &run.mended().unwrap_or(&run.text).chars().take(width).collect::<String>(),
            width,
            inspector.screen().symbols,
        ),
        (_, Some(encoding)) => {
            Line::new().text(format!("{encoding} "), Tone::Plain).text(excerpt().culprit, Tone::Muted)
        }
        _ => Line::new().text(finding.code.name(), Tone::Plain),
    }
}

pub fn folder(folder: &Folder) -> Frame {
    let (screen, walked) = (folder.context.screen, &folder.walked);
    let mut facts = vec![format!("{} checked", counted(walked.checked, "file"))];
    facts.extend((walked.skipped > 0).then(|| format!("{} ignored or not text", walked.skipped)));
    facts.extend((walked.unsure > 0).then(|| format!("{} unsure", walked.unsure)));
    let status = if folder.job.is_some() {
        "scanning…".to_owned()
    } else {
        title::tally(walked.errors, walked.warnings, 0)
    };
    let bar = title::bar(&visible_path(&folder.root), &facts, &status, screen);

    let message_line = || folder.notice.clone().or_else(|| hints::progress(&folder.task, 0, screen));
    if let Some(list) = &folder.worklist {
        let footer = message_line().unwrap_or_else(|| worklist::footer(list, screen));
        return page::frame(bar, worklist::lines(list, Some(&folder.root), screen), &footer, screen);
    }
    if let Some(list) = folder.file_list {
        let keys = [("Enter", "open"), ("↑↓", "choose"), ("Esc", "findings")];
        let footer = message_line().unwrap_or_else(|| hints::hints(&keys, &hints::ALWAYS, screen));
        return page::frame(bar, encodings::lines(folder, list), &footer, screen);
    }
    let row = |index: usize| folder_row(folder, &walked.rows[index]);
    let title = Line::new().text("Findings", Tone::Strong);
    let mut body = page::list(title, folder.list, walked.rows.len(), screen.findings_height(), screen, row);
    let keys = match walked.rows.get(folder.list.selected) {
        Some(FolderRow { content, is_ignored, .. }) => {
            let remark = if *is_ignored { "in an ignored file" } else { "" };
            body.extend(
                content
                    .iter()
                    .flat_map(|(located, quoting)| message(&located.finding, *quoting, remark, screen)),
            );
            &[("Enter", "open"), ("↑↓", "choose"), ("F", "fix"), ("e", "encodings"), ("r", "scan again")][..]
        }
        None if folder.job.is_some() => &[],
        None => {
            body.push(Line::new().text("No errors or warnings.", Tone::Good));
            &[("e", "encodings"), ("r", "scan again")]
        }
    };
    let footer = message_line().unwrap_or_else(|| hints::hints(keys, &hints::ALWAYS, screen));
    page::frame(bar, body, &footer, screen)
}

fn folder_row(folder: &Folder, row: &FolderRow) -> Line {
    let screen = folder.context.screen;
    let path = Line::new()
        .text(visible_path(row.path.strip_prefix(&folder.root).unwrap_or(&row.path)), Tone::Strong);
    let path = path.clipped_at_start(screen.width * 3 / 5 - 4, screen.symbols);
    match &row.content {
        Ok((Located { finding, position }, quoting)) => severity(finding)
            .append(path)
            .text(if row.is_about_name() { "  ".into() } else { format!(":{position}  ") }, Tone::Muted)
            .text(finding.problem(*quoting), Tone::Plain),
        Err(reason) => {
            Line::new().text("unread  ", Tone::Warning).append(path).text(format!("  {reason}"), Tone::Plain)
        }
    }
}
