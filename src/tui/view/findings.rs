//! Lists of findings: a file's, a tree's, and the short one beside the rows.

use super::{
    footer,
    page::{self, Frame},
    title,
    words::tone,
};
use crate::{
    findings::{Finding, Quoting, Severity},
    layout::{Line, Tone},
    scan::Located,
    tui::state::{Folder, FolderRow, Inspector, List, Screen},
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
        severity(finding).text(place, Tone::Muted).text(finding.problem(Quoting::Allowed), Tone::Plain)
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

/// The findings from the top of the view on, as many as fit.
pub fn beside(inspector: &Inspector, width: usize, height: usize) -> Vec<Line> {
    let (screen, findings) = (inspector.screen(), inspector.knowledge.findings());
    let Some(last) = findings.len().checked_sub(1) else { return Vec::new() };
    let first = findings.partition_point(|found| found.finding.span.start < inspector.top).min(last);
    let rule = page::rule(Line::new().text("Findings", Tone::Strong), Line::new(), width, screen);
    let entries = findings[first..].iter().flat_map(|Located { finding, position }| {
        let place = Line::new().text(format!("{position} "), tone(finding.code.severity()));
        place.text(finding.message(Quoting::Allowed), Tone::Plain).wrapped(width, 2, screen.symbols)
    });
    std::iter::once(rule).chain(entries).take(height).collect()
}

pub fn folder(folder: &Folder) -> Frame {
    let (screen, walked) = (folder.context.screen, &folder.walked);
    let mut facts = vec![format!("{} checked", counted(walked.checked, "file"))];
    facts.extend((walked.skipped > 0).then(|| format!("{} ignored or not text", walked.skipped)));
    let status = if folder.is_busy() {
        "scanning…".to_owned()
    } else {
        title::tally(walked.errors, walked.warnings, 0)
    };
    let bar = title::bar(&visible_path(&folder.root), &facts, &status, screen);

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
            &[("Enter", "open"), ("↑↓", "choose"), ("F", "fix"), ("r", "scan again")][..]
        }
        None if folder.is_busy() => &[],
        None => {
            body.push(Line::new().text("No errors or warnings.", Tone::Good));
            &[("r", "scan again")]
        }
    };
    let footer =
        folder.notice.clone().unwrap_or_else(|| footer::hints(keys, &[("?", "help"), ("q", "quit")], screen));
    page::frame(bar, body, footer, screen)
}

fn folder_row(folder: &Folder, row: &FolderRow) -> Line {
    let screen = folder.context.screen;
    let path = Line::new()
        .text(visible_path(row.path.strip_prefix(&folder.root).unwrap_or(&row.path)), Tone::Strong);
    let path = path.clipped_at_start(screen.width * 3 / 5 - 4, screen.symbols);
    match &row.content {
        Ok((Located { finding, position }, quoting)) => severity(finding)
            .append(path)
            .text(format!(":{position}  "), Tone::Muted)
            .text(finding.problem(*quoting), Tone::Plain),
        Err(reason) => {
            Line::new().text("unread  ", Tone::Warning).append(path).text(format!("  {reason}"), Tone::Plain)
        }
    }
}
