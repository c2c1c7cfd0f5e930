//! Applying the edits that findings carry.
//!
//! One edit can uncover another finding, so the work goes in rounds: each reads the last one's result, until
//! a round finds nothing to change. Edits are streamed and never all held.

mod plan;
mod protected;

use std::{
    io::{self, BufWriter, Write},
    ops::ControlFlow::{Break, Continue},
    path::{Path, PathBuf},
};

pub use plan::{Choice, Fate, Item, Plan};
pub use protected::is_fixture;

use crate::{
    codec::Encoding,
    findings::{self, Edit, Subject},
    progress::Progress,
    scan,
    source::{
        Source,
        replace::{Backups, ReplaceError, Replacement, Stamp},
    },
    span::{Offset, Span},
};
use plan::Round;

/// Real files settle in two or three.
const MAX_ROUNDS: usize = 8;

/// Up to this size a preview plays out the later rounds too, in memory.
const REHEARSAL_LIMIT: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum FixError {
    #[error("it is signed, and any edit would break the signature")]
    Signed,
    #[error("its fixes still uncover others after {MAX_ROUNDS} rounds; --select applies one kind at a time")]
    Unsettled,
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Replace(#[from] ReplaceError),
}

impl FixError {
    /// Whether we chose not to write, as opposed to trying and failing.
    pub const fn is_refusal(&self) -> bool {
        if let Self::Replace(error) = self { error.is_refusal() } else { true }
    }
}

impl From<io::Error> for FixError {
    fn from(error: io::Error) -> Self {
        Self::Replace(error.into())
    }
}

/// What [`apply`] would do, with any reason that it would refuse. Nothing is written.
pub fn plan(subject: &Subject, choice: &Choice, progress: &Progress) -> Plan {
    let mut plan = Plan::default();
    let settled = if subject.bytes.len() <= REHEARSAL_LIMIT {
        settle(subject, choice, progress, &mut plan, || Ok(Vec::new())).map(drop)
    } else {
        play(subject, choice, progress, &mut plan, |_| Ok(()))
    };
    if plan.count(Fate::Mended) > 0 {
        let is_replaceable = || subject.path.map_or(Err(ReplaceError::NotRegular), Replacement::check);
        plan.obstacle = settled.and_then(|()| unsigned(subject)).and_then(|()| Ok(is_replaceable()?)).err();
    }
    plan
}

/// Mends the file at `path`, from which the subject was read when it had the `stamp`.
///
/// Gives what was done, and the path of the backup if one was made. After an error the file is as it was.
pub fn apply(
    subject: &Subject,
    (path, stamp): (&Path, Stamp),
    choice: &Choice,
    backups: Option<&Backups>,
    progress: &Progress,
) -> Result<(Plan, Option<PathBuf>), FixError> {
    let mut plan = Plan::default();
    let begin = || {
        unsigned(subject)?;
        Ok(BufWriter::with_capacity(1 << 16, Replacement::resume(path, stamp)?))
    };
    let Some(draft) = settle(subject, choice, progress, &mut plan, begin)? else { return Ok((plan, None)) };
    let (replacement, _) = draft.into_parts();
    Ok((plan, replacement.commit(backups)?))
}

fn unsigned(subject: &Subject) -> Result<(), FixError> {
    if protected::is_signed(subject.bytes) { Err(FixError::Signed) } else { Ok(()) }
}

/// Where a round writes its result.
trait Draft: Write {
    /// All that was written.
    fn content(&mut self) -> io::Result<Source>;
}

impl Draft for Vec<u8> {
    fn content(&mut self) -> io::Result<Source> {
        Ok(Source::from_bytes(std::mem::take(self)))
    }
}

impl Draft for BufWriter<Replacement> {
    fn content(&mut self) -> io::Result<Source> {
        self.flush()?;
        self.get_ref().content()
    }
}

/// Plays rounds until one changes nothing. Gives the last draft, if there was anything to change.
fn settle<D: Draft>(
    subject: &Subject,
    choice: &Choice,
    progress: &Progress,
    plan: &mut Plan,
    mut begin: impl FnMut() -> Result<D, FixError>,
) -> Result<Option<D>, FixError> {
    let mut last: Option<(Source, D)> = None;
    let mut hints = subject.hints.clone();
    for _ in 0..MAX_ROUNDS {
        let bytes = last.as_ref().map_or(subject.bytes, |(content, _)| content.bytes());
        let (mut draft, mut copied, mut is_now_utf8) = (None, Offset::START, false);
        play(&Subject { bytes, hints: &hints, ..*subject }, choice, progress, plan, |edit| {
            let out = match &mut draft {
                Some(out) => out,
                None => draft.insert(begin()?),
            };
            out.write_all(Span::new(copied, edit.span.start).of(bytes))?;
            copied = edit.span.end;
            is_now_utf8 |= matches!(edit.replacement, findings::Replacement::Utf8From(_));
            Ok(edit.write(bytes, out)?)
        })?;
        let Some(mut draft) = draft else { return Ok(last.map(|(_, draft)| draft)) };
        draft.write_all(copied.rest(bytes))?;
        // The encoding that the user named was that of the file as it stood.
        hints.encoding = hints.encoding.map(|named| if is_now_utf8 { Encoding::UTF_8 } else { named });
        last = Some((draft.content()?, draft));
    }
    Err(FixError::Unsettled)
}

/// One round: hands `edit` the chosen edits in order. One that overlaps an earlier one waits for the next round.
fn play(
    subject: &Subject,
    choice: &Choice,
    progress: &Progress,
    plan: &mut Plan,
    mut edit: impl FnMut(&Edit) -> Result<(), FixError>,
) -> Result<(), FixError> {
    let subject = &Subject { notes: choice.wants_notes(), ..*subject };
    let mut round = Round::new(choice, plan);
    let mut edited_until = Offset::START;
    let flow = scan::findings(subject, progress, |finding| {
        let Some(fate) = choice.fate(&finding) else { return Continue(()) };
        if let Some(fix) = finding.fix.as_ref().filter(|_| fate == Fate::Mended) {
            if fix.edit.span.start < edited_until {
                return Continue(());
            }
            edited_until = fix.edit.span.end;
            edit(&fix.edit).map_or_else(Break, Continue)?;
        }
        round.add(finding, fate);
        Continue(())
    });
    round.finish(subject);
    match flow {
        Break(error) => Err(error),
        Continue(()) if progress.is_cancelled() => Err(FixError::Cancelled),
        Continue(()) => Ok(()),
    }
}
