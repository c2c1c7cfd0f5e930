//! Findings for people: compiler-style snippets, or one line each.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::AnsiColor;

use super::listing::Listed;
use crate::{
    findings::{Certainty, Severity},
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
    let level = match finding.code.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(finding.problem(listed.quoting)).id(finding.code.name());
    // The place is given apart from the excerpt, whose columns are not the file's.
    let origin = Origin::path(visible_path(listed.path)).line(position.line).char_column(position.column);
    let mut group = Group::with_title(title).element(origin);
    if let Some(excerpt) = listed.excerpt {
        let culprit = excerpt.before.len()..excerpt.before.len() + excerpt.culprit.len();
        let line = format!("{}{}{}", excerpt.before, excerpt.culprit, excerpt.after);
        group = group.element(
            Snippet::source(line).line_start(position.line).annotation(AnnotationKind::Primary.span(culprit)),
        );
    }
    let command = finding.fix.as_ref().map(|fix| match fix.certainty {
        Certainty::Certain => " `mojiscope fix --write` does it.".to_owned(),
        Certainty::Guess => " `mojiscope fix --guesses` previews it.".to_owned(),
        Certainty::OnRequest => format!(" `mojiscope fix --select {}` previews it.", finding.code),
    });
    group = group.element(Level::HELP.message(format!("{}{}", finding.remedy, command.unwrap_or_default())));
    group = group.elements(listed.aside().map(|aside| Level::NOTE.message(aside)));
    writeln!(out, "{}\n", Renderer::styled().render(&[group]))
}
