//! What became of each file, for programs.

use std::{
    borrow::Cow,
    io::{self, Write},
    path::Path,
};

use serde::Serialize;

use crate::{
    batch::Fixed,
    cli::output::json_line,
    rewrite::fix::{Fate, FixError, Plan},
    span::Offset,
};

#[derive(Default, Serialize)]
struct Record<'a> {
    path: Cow<'a, str>,
    action: &'static str,
    reason: Option<String>,
    fixes: usize,
    needs_guesses: usize,
    no_fix: usize,
    findings: Vec<FindingRecord>,
    backup: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
struct FindingRecord {
    code: &'static str,
    offset: Offset,
    length: usize,
    line: usize,
    column: usize,
    message: String,
    fix: &'static str,
}

pub fn write(
    out: &mut impl Write,
    path: &Path,
    fixed: &Result<Fixed, FixError>,
    writes: bool,
) -> io::Result<()> {
    let plain = |action, reason| Record { path: path.to_string_lossy(), action, reason, ..Record::default() };
    let record = match fixed {
        Ok(Fixed::Sound) => plain("right", None),
        Ok(Fixed::Unread) => plain("left-alone", Some("it is ignored".into())),
        Ok(Fixed::LeftAlone(_, what)) => plain("left-alone", Some(format!("it is {what}"))),
        Err(error) => plain(if error.is_refusal() { "refused" } else { "failed" }, Some(error.to_string())),
        Ok(Fixed::Planned { plan, quoting, backup }) => {
            let findings = plan.items.iter().map(|item| FindingRecord {
                code: item.finding.code.name(),
                offset: item.finding.span.start,
                length: item.finding.span.len(),
                line: item.position.line,
                column: item.position.column,
                message: item.finding.message(*quoting),
                fix: match item.fate {
                    Fate::Mended => "taken",
                    Fate::NeedsGuesses => "needs-guesses",
                    Fate::NoFix => "none",
                },
            });
            Record {
                fixes: plan.count(Fate::Mended),
                needs_guesses: plan.count(Fate::NeedsGuesses),
                no_fix: plan.count(Fate::NoFix),
                findings: findings.collect(),
                backup: backup.as_deref().map(Path::to_string_lossy),
                ..plain(action(plan, writes), plan.obstacle.as_ref().map(ToString::to_string))
            }
        }
    };
    json_line(out, &record)
}

fn action(plan: &Plan, writes: bool) -> &'static str {
    match (plan.obstacle.is_some(), plan.count(Fate::Mended) > 0) {
        (true, _) => "refused",
        (_, true) if writes => "fixed",
        (_, true) => "fix",
        _ => "unfixed",
    }
}
