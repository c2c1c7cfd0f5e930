//! Findings as workflow commands, which GitHub Actions shows on the changed lines.

use std::io::{self, Write};

use super::listing::Listed;
use crate::{findings::Severity, unicode::visible_path};

pub fn write(out: &mut impl Write, listed: &Listed) -> io::Result<()> {
    let (code, position) = (listed.finding.code, listed.position);
    let level = match code.severity() {
        Severity::Error if !listed.is_ignored => "error",
        Severity::Warning => "warning",
        _ => "notice",
    };
    // Line breaks are already spelt out in both, so neither can start a command of its own.
    let path = visible_path(listed.path);
    let file = escape(&path).replace(':', "%3A").replace(',', "%2C");
    let message = escape(&format!("{path}:{position}: {}", listed.line()));
    writeln!(
        out,
        "::{level} file={file},line={},col={},title={code}::{message}",
        position.line, position.column
    )
}

fn escape(text: &str) -> String {
    text.replace('%', "%25")
}
