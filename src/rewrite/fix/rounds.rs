//! One edit can uncover another finding, so the work goes in rounds: each reads the last one's result, until
//! a round finds nothing to change. Edits are streamed and never all held.

use std::{
    io::{self, BufWriter, Write},
    ops::ControlFlow::Continue,
    path::PathBuf,
    sync::Arc,
};

use super::{
    editor::Editor,
    plan::{Fate, FixError, MAX_ROUNDS, Plan},
};
use crate::{
    analysis::{Analysis, lines::Locator},
    codec::Encoding,
    findings::{Edit, Substitute},
    parallel::{into_result, until_error},
    progress::Progress,
    readers,
    scan::{self, Counter},
    source::{
        Source,
        replace::{Backups, Draft, ReplaceError, Stamp},
    },
    span::{Offset, Span},
};

/// Up to this size a preview plays out the later rounds too, in memory.
const REHEARSAL_LIMIT: usize = 4 << 20;

/// What [`apply`] would do, with any reason that it would refuse. Nothing is written.
pub fn plan(file: &Analysis, progress: &Progress) -> Plan {
    let mut plan = Plan::default();
    let settled = if file.bytes().len() <= REHEARSAL_LIMIT {
        let settled =
            settle(file, progress, |file, edit| play(file, progress, &mut plan, edit), || Ok(Vec::new()));
        settled.map(|(_, recounted)| plan.recounted = recounted)
    } else {
        play(file, progress, &mut plan, |_| Ok(()))
    };
    if plan.count(Fate::Mended) > 0 {
        plan.obstacle = settled.and_then(|()| check_writable(file)).err();
    }
    plan
}

/// Mends a file that was read when it had the `stamp`.
///
/// Gives what was done, and the path of the backup if one was made. After an error the file is as it was.
pub fn apply(
    file: &Analysis,
    stamp: Stamp,
    backups: Option<&Backups>,
    progress: &Progress,
) -> Result<(Plan, Option<PathBuf>), FixError> {
    let mut plan = Plan::default();
    let (backup, recounted) =
        write(file, stamp, backups, progress, |file, edit| play(file, progress, &mut plan, edit))?;
    plan.recounted = recounted;
    Ok((plan, backup))
}

/// Why no edit could be written, as far as can be told without trying.
pub fn check_writable(file: &Analysis) -> Result<(), FixError> {
    unsigned(file)?;
    Ok(file.path.as_deref().map_or(Err(ReplaceError::NotRegular), Draft::check)?)
}

/// Takes the edits of one round, in order.
pub(super) type EditSink<'a> = &'a mut dyn FnMut(&Edit) -> Result<(), FixError>;

/// Replaces the file with what the rounds make of it. Gives the path of the backup, and how many lengths changed.
pub(super) fn write(
    file: &Analysis,
    stamp: Stamp,
    backups: Option<&Backups>,
    progress: &Progress,
    round: impl FnMut(&Analysis, EditSink) -> Result<(), FixError>,
) -> Result<(Option<PathBuf>, usize), FixError> {
    let path = file.path.as_deref().ok_or(ReplaceError::NotRegular)?;
    let begin = || {
        unsigned(file)?;
        Ok(BufWriter::with_capacity(1 << 16, Draft::resume(path, stamp)?))
    };
    let (Some(draft), recounted) = settle(file, progress, round, begin)? else { return Ok((None, 0)) };
    Ok((draft.into_parts().0.commit(backups)?, recounted))
}

fn unsigned(file: &Analysis) -> Result<(), FixError> {
    if readers::is_signed(file.bytes()) { Err(FixError::Signed) } else { Ok(()) }
}

/// Where a round writes its result, for the next to read.
trait Rereadable: Write {
    fn content(&mut self) -> io::Result<Source>;
}

impl Rereadable for Vec<u8> {
    fn content(&mut self) -> io::Result<Source> {
        Ok(Source::from_bytes(std::mem::take(self)))
    }
}

impl Rereadable for BufWriter<Draft> {
    fn content(&mut self) -> io::Result<Source> {
        self.flush()?;
        self.get_ref().content()
    }
}

/// Plays rounds until one changes nothing. Gives the last result, if there was anything to change, and how
/// many serialized lengths were brought up to date.
fn settle<R: Rereadable>(
    file: &Analysis,
    progress: &Progress,
    mut round: impl FnMut(&Analysis, EditSink) -> Result<(), FixError>,
    mut begin: impl FnMut() -> Result<R, FixError>,
) -> Result<(Option<R>, usize), FixError> {
    let (mut file, mut last) = (file.clone(), None);
    let (mut has_changed_text, mut recounted) = (false, 0);
    for _ in 0..MAX_ROUNDS {
        let (mut editor, mut settings) = (None, file.settings.clone());
        round(&file, &mut |edit| {
            if matches!(edit.substitute, Substitute::Utf8From(_)) {
                // The encoding that the user named was that of the file as it stood.
                Arc::make_mut(&mut settings).rename_encoding(Encoding::UTF_8);
            }
            has_changed_text |= !matches!(&edit.substitute, Substitute::Bytes(new) if new.is_ascii());
            match &mut editor {
                Some(editor) => editor,
                None => editor.insert(Editor::new(&file, begin()?)?),
            }
            .apply(edit)
        })?;
        file.verify()?;
        let Some(editor) = editor else {
            return if has_changed_text { loads_whole(&file, progress) } else { Ok(()) }
                .map(|()| (last, recounted));
        };
        let (mut result, more) = editor.finish()?;
        recounted += more;
        file = Analysis::new(result.content()?.into(), file.path.as_deref(), settings, &Progress::default());
        last = Some(result);
    }
    Err(FixError::Unsettled)
}

/// Fails if a mended dump's text would not arrive in the database as it now reads.
fn loads_whole(file: &Analysis, progress: &Progress) -> Result<(), FixError> {
    if file.dump().is_none() {
        return Ok(());
    }
    let flow = file.each_chunk(
        progress,
        |chunk| file.first_spoilt(chunk, None),
        |spoilt, _| until_error(spoilt.map_or(Ok(()), Err)),
    );
    let locate = |span: Span| Locator::new(file.bytes(), file.encoding).position(span.start).line;
    into_result(flow).map(drop).map_err(|(span, spoilt)| FixError::Spoilt(locate(span), spoilt))
}

/// One round: hands `edit` the chosen edits in order. One that overlaps an earlier one waits for the next round.
fn play(
    file: &Analysis,
    progress: &Progress,
    plan: &mut Plan,
    mut edit: impl FnMut(&Edit) -> Result<(), FixError>,
) -> Result<(), FixError> {
    let (mut counter, mut counts, mut edited_until) = (Counter::new(file), [0; 3], Offset::START);
    let flow = scan::findings(file, progress, |finding| {
        let fate = Fate::of(&finding, &file.settings);
        if let Some(fix) = finding.fix.as_ref().filter(|_| fate == Fate::Mended) {
            if fix.edit.span.start < edited_until {
                return Continue(());
            }
            edited_until = fix.edit.span.end;
            until_error(edit(&fix.edit))?;
        }
        counts[fate as usize] += usize::from(counter.add(finding));
        Continue(())
    });
    plan.add_round(file, counter.finish(), counts);
    into_result(flow)?;
    if progress.is_cancelled() { Err(FixError::Cancelled) } else { Ok(()) }
}
