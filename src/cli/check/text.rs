//! Findings for people: compiler-style snippets, or one line each.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::AnsiColor;

use super::listing::Listed;
use crate::{
    findings::{Certainty, Severity},
    scan::Excerpt,
    unicode::visible_path,
};

pub fn concise(out: &mut impl Write, listed: &Listed) -> io::Result<()> {
    let (code, path) = (listed.finding.code, visible_path(listed.path));
    let colour = match code.severity() {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Cyan,
    };
    let style = colour.on_default().bold();
    writeln!(
        out,
        "{path}:{}: {style}{}[{code}]{style:#}: {}",
        listed.position,
        code.severity(),
        listed.line()
    )
}

pub fn snippet(out: &mut impl Write, listed: &Listed) -> io::Result<()> {
    let Listed { finding, position, .. } = *listed;
    let severity = finding.code.severity();
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    // The place goes in the heading, since the excerpt's columns are not the file's.
    let heading = level.with_name(format!("{}:{position}: {severity}", visible_path(listed.path)));
    let title = heading.primary_title(finding.problem(listed.quoting)).id(finding.code.name());
    let source = listed.excerpt.map(|Excerpt { before, culprit, after }| {
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + culprit.len());
        Snippet::source(format!("{before}{culprit}{after}")).line_start(position.line).annotation(mark)
    });
    let command = fix_command(listed).map(|command| format!(" Run: {command}")).unwrap_or_default();
    let group = Group::with_title(title)
        .elements(source)
        .element(Level::HELP.message(format!("{}{command}", finding.remedy)))
        .elements(listed.aside().map(|aside| Level::NOTE.message(aside)));
    writeln!(out, "{}\n", Renderer::styled().render(&[group]))
}

/// A command that is safe to paste into a shell. A guess is previewed, not written.
fn fix_command(listed: &Listed) -> Option<String> {
    let options = match listed.finding.fix.as_ref()?.certainty {
        Certainty::Certain => "--write".to_owned(),
        Certainty::Guess => "--guesses".to_owned(),
        Certainty::OnRequest => format!("--select {}", listed.finding.code),
    };
    let path = listed.path.to_str().filter(|&path| path != "-" && visible_path(listed.path) == path)?;
    let end_of_options = if path.starts_with('-') { " --" } else { "" };
    Some(format!("mojiscope fix {options}{end_of_options} {}", shlex::try_quote(path).ok()?))
}
