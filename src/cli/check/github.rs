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
    let path = visible_path(listed.path);
    // GitHub finds the file only by its real name. It has no escape for other controls, or for bytes that are not UTF-8.
    let real =
        listed.path.to_str().filter(|real| !real.contains(|c: char| c.is_control() && !"\t\r\n".contains(c)));
    let file = escape(real.unwrap_or(&path)).replace(':', "%3A").replace(',', "%2C");
    let message = escape(&format!("{path}:{position}: {}", listed.line()));
    writeln!(
        out,
        "::{level} file={file},line={},col={},title={code}::{message}",
        position.line, position.column
    )
}

/// With no line break, a name or a message cannot start a command of its own.
fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
