//! Findings for programs: one object a line.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use super::listing::Listed;
use crate::{cli::output, span::Offset};

#[derive(serde::Serialize)]
struct Record<'a> {
    path: Cow<'a, str>,
    code: &'static str,
    severity: String,
    offset: Offset,
    length: usize,
    line: usize,
    column: usize,
    message: String,
    fix: Option<String>,
    count: usize,
    ignored: bool,
}

pub fn write(out: &mut impl Write, listed: &Listed) -> io::Result<()> {
    let Listed { finding, position, .. } = *listed;
    let record = Record {
        path: listed.path.to_string_lossy(),
        code: finding.code.name(),
        severity: finding.code.severity().to_string(),
        offset: finding.span.start,
        length: finding.span.len(),
        line: position.line,
        column: position.column,
        message: finding.message(listed.quoting),
        fix: finding.fix.as_ref().map(|fix| fix.certainty.to_string()),
        count: listed.total,
        ignored: listed.is_ignored,
    };
    output::json_line(out, &record)
}
