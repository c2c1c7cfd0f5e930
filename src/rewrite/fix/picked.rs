//! Writing only the fixes that the user picked, with the user's own edits.
//!
//! There is one round, since what a fix uncovers has not been seen yet.

use std::{ops::ControlFlow::Continue, path::PathBuf};

use super::{
    plan::FixError,
    rounds::{self, EditSink},
};
use crate::{
    analysis::Analysis,
    findings::{Edit, Finding},
    parallel::{into_result, until_error},
    progress::Progress,
    scan::{self, Counter},
    source::replace::{Backups, Stamp},
    span::Offset,
};

#[derive(Debug, Default)]
pub struct Picked {
    pub written: usize,
    /// Fixes that were left because they overlap an earlier fix or one of the user's edits.
    pub overlapped: usize,
    pub backup: Option<PathBuf>,
}

/// Edits a file that was read when it had the `stamp`. The `own` edits are in order and do not overlap.
///
/// After an error the file is as it was.
pub fn apply_picked(
    file: &Analysis,
    stamp: Stamp,
    is_picked: impl Fn(&Finding) -> bool,
    own: &[Edit],
    backups: Option<&Backups>,
    progress: &Progress,
) -> Result<Picked, FixError> {
    let (mut picked, mut is_first_round) = (Picked { written: own.len(), ..Picked::default() }, true);
    let round = |file: &Analysis, edit: EditSink| {
        if !std::mem::take(&mut is_first_round) {
            return Ok(());
        }
        let (mut own, mut counter, mut edited_until) =
            (own.iter().peekable(), Counter::new(file), Offset::START);
        into_result(scan::findings(file, progress, |finding| {
            let Some(fix) = finding.fix.as_ref().filter(|_| is_picked(&finding)) else { return Continue(()) };
            let span = fix.edit.span;
            while let Some(earlier) = own.next_if(|own| own.span.start <= span.start) {
                edited_until = earlier.span.end;
                until_error(edit(earlier))?;
            }
            if span.start < edited_until || own.peek().is_some_and(|own| own.span.start < span.end) {
                picked.overlapped += 1;
            } else {
                edited_until = span.end;
                until_error(edit(&fix.edit))?;
                picked.written += usize::from(counter.add(finding));
            }
            Continue(())
        }))?;
        own.try_for_each(edit)?;
        if progress.is_cancelled() { Err(FixError::Cancelled) } else { Ok(()) }
    };
    picked.backup = rounds::write(file, stamp, backups, progress, round)?.0;
    Ok(picked)
}
